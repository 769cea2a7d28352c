#include "parse/json/metadata.h"

#include "parse/json/plain_tokens.h"
#include "parse/lines.h"

/* A key that starts with a digit, or `columns`, may be part of a table. */
bool is_metadata_key(span name)
{
    return name.length > 0 && name.length <= LONGEST_KEY && !is_digit(*name.at) &&
           !span_is(name, "columns");
}

verdict_spelling verdicts_under(span name)
{
    return is_named_like_answer(name) ? WORD_OR_DIGIT_VERDICTS : WORD_VERDICTS;
}

static inline const char *take_digits(const char *at, const char *end)
{
    int64_t ignored;
    at = take_integer(at, end, &ignored);
    while (at && at < end && is_digit(*at))
        at++;
    return at;
}

static inline const char *take_number(const char *at, const char *end)
{
    at = take_digits(at + (*at == '-'), end);
    if (at && at < end && *at == '.')
        at = take_digits(at + 1, end);
    if (at && end - at > 1 && to_lower(*at) == 'e')
        at = take_digits(at + 1 + (at[1] == '-' || at[1] == '+'), end);
    return at;
}

static inline const char *take_string(const char *at, const char *end, const kernel *with)
{
    for (at++; (at = with->find_on_line(at, end, '"', '\\')) < end && *at == '\\'; at += 2)
        if (end - at < 2 || is_line_end(at[1]))
            return NULL;
    return at < end && *at == '"' ? at + 1 : NULL;
}

static inline const char *take_any_scalar(const char *at, const char *end, const kernel *with,
                                          verdict_spelling spelling, bool *has_verdict)
{
    if (at == end)
        return NULL;
    answer ignored;
    bool is_string = *at == '"';
    const char *next = is_string        ? take_string(at, end, with)
                       : *at == 'n'     ? take_text(at, end, "null")
                       : is_letter(*at) ? take_verdict(at, end, &ignored)
                                        : take_number(at, end);
    if (next) {
        span text = span_between(at + is_string, next - is_string);
        *has_verdict |= spelling >= (text.length == 1 ? WORD_OR_DIGIT_VERDICTS : WORD_VERDICTS) &&
                        !(text.length > 1 && is_digit(*text.at)) && is_verdict_like(text);
    }
    return next;
}

const char *take_leaf(const char *at, const char *end, const kernel *with,
                      verdict_spelling spelling, bool *has_verdict)
{
    *has_verdict = false;
    if (at == end || *at != '[')
        return take_any_scalar(at, end, with, spelling, has_verdict);
    at = skip_spaces(at + 1, end);
    for (const char *next = at < end && *at == ']' ? NULL : at; next; next = take(at, end, ','))
        if (!(at = take_any_scalar(next, end, with, spelling, has_verdict)))
            return NULL;
    return take_text(skip_spaces(at, end), end, "]");
}

/* How many bytes are the same, of at most `length`. */
static inline size_t common_length(const char *a, const char *b, size_t length)
{
    size_t same = 0;
    for (; same + 8 <= length; same += 8)
        if (load_le64(a + same) != load_le64(b + same))
            return same + lowest_bit(load_le64(a + same) ^ load_le64(b + same)) / 8;
    while (same < length && a[same] == b[same])
        same++;
    return same;
}

static const char *take_by_stencil(const char *at, const char *end, const kernel *with,
                                   const stencil *last)
{
    const stencil_leaf *leaf = last->leaves;
    const stencil_leaf *leaves_end = leaf + last->leaf_count;
    for (size_t done = 0; last->length > 0; done = leaf++->end) {
        size_t left = last->length - done;
        size_t same = common_length(at, last->text + done,
                                    left < (size_t)(end - at) ? left : (size_t)(end - at));
        if (same == left)
            return at + same;
        while (leaf < leaves_end && leaf->end < done + same)
            leaf++;
        bool has_verdict;
        if (leaf == leaves_end || leaf->start > done + same ||
            !(at = take_leaf(at + (leaf->start - done), end, with, leaf->spelling, &has_verdict)) ||
            has_verdict != leaf->has_verdict)
            break;
    }
    return NULL;
}

/* A walk through objects and lists of objects, which notes their leaves in a stencil. */
typedef struct descent {
    const parse_rules *rules;
    const char *start;
    const char *end;
    stencil *made;
    size_t objects;
    unsigned depth;
    uint64_t lists; /* a bit for each open level, the innermost lowest: set if it is a list */
} descent;

/* Takes a key, and its value if that is a leaf. */
static const char *take_member(descent *self, const char *at, bool *is_whole)
{
    span name;
    if (!(at = take_key(at, self->end, &name)) || !is_metadata_key(name))
        return NULL;
    key role = key_named(&self->rules->names, name).key;
    if (role == KEY_TREE || role == KEY_EXPECTED || is_input_key(role))
        return NULL;
    *is_whole = !opens_level(at, self->end);
    if (!*is_whole)
        return at;
    stencil *made = self->made;
    stencil_leaf leaf = {(uint16_t)(at - self->start),
                         .spelling =
                             (uint8_t)(role == KEY_OTHER ? verdicts_under(name) : NO_VERDICTS)};
    at = take_leaf(at, self->end, self->rules->kernel, leaf.spelling, &leaf.has_verdict);
    if (!at || (leaf.has_verdict && !add_verdict_name(&made->verdicts, name)))
        return NULL;
    leaf.end = (uint16_t)(at - self->start);
    if (made->leaf_count < STENCIL_LEAVES)
        made->leaves[made->leaf_count++] = leaf;
    return at;
}

/* The walker gives rows to objects that look like records, if a value has very many. */
static const char *open_level(descent *self, const char *at, bool *is_whole)
{
    enum { MOST_OBJECTS = 256, MOST_LEVELS = 64 };
    if (!opens_level(at, self->end) || (self->lists & 1 && *at == '[') ||
        ++self->objects > MOST_OBJECTS || self->depth++ == MOST_LEVELS)
        return NULL;
    self->lists = self->lists << 1 | (*at == '[');
    at = skip_spaces(at + 1, self->end);
    *is_whole = at < self->end && *at == '}';
    return *is_whole || self->lists & 1 ? at : take_member(self, at, is_whole);
}

static const char *descend(descent *self)
{
    const char *at = self->start;
    bool is_whole = false; /* a value has just ended */
    while (at && (self->depth > 0 || !is_whole)) {
        const char *next = is_whole ? take(at, self->end, ',') : NULL;
        if (!is_whole) {
            at = open_level(self, at, &is_whole);
        } else if (next) {
            is_whole = false;
            at = self->lists & 1 ? next : take_member(self, next, &is_whole);
        } else {
            at = take_text(skip_spaces(at, self->end), self->end, self->lists & 1 ? "]" : "}");
            self->lists >>= 1;
            self->depth--;
        }
    }
    return at;
}

static const char *take_anew(const char *at, const char *end, const parse_rules *rules,
                             stencil *made)
{
    made->length = made->leaf_count = made->verdicts.count = 0;
    const char *next = descend(&(descent){.rules = rules, .start = at, .end = end, .made = made});
    if (!next || next - at > STENCIL_LENGTH)
        return next;
    made->length = (size_t)(next - at);
    memcpy(made->text, at, made->length);
    for (size_t i = 0; i < made->verdicts.count; i++)
        made->verdicts.of[i].at = made->text + (made->verdicts.of[i].at - at);
    return next;
}

const char *take_nested(const char *at, const char *end, const parse_rules *rules, stencil *last,
                        verdict_names *found)
{
    const char *next = take_by_stencil(at, end, rules->kernel, last);
    if (!next)
        next = take_anew(at, end, rules, last);
    for (size_t i = 0; next && i < last->verdicts.count; i++)
        if (!add_verdict_name(found, last->verdicts.of[i]))
            return NULL;
    return next;
}
