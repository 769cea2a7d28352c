#include "parse/json/tokenizer.h"

#include "base/number.h"
#include "base/utf8.h"
#include "parse/array.h"
#include "parse/lines.h"

/* Reads an escape such as \u00e9, with this letter and so many digits. */
static bool read_code(const char **at, const char *end, char letter, int digits, uint32_t *code)
{
    if (end - *at < 2 + digits || (*at)[0] != '\\' || (*at)[1] != letter)
        return false;
    *code = 0;
    for (int i = 0; i < digits; i++) {
        char c = to_lower((*at)[2 + i]);
        if (!is_digit(c) && (c < 'a' || c > 'f'))
            return false;
        *code = *code << 4 | (uint32_t)(is_digit(c) ? c - '0' : c - 'a' + 10);
    }
    *at += 2 + digits;
    return true;
}

bool json_read_character(const char **at, const char *end, uint32_t *character)
{
    if (!read_code(at, end, 'u', 4, character))
        return read_code(at, end, 'x', 2, character) || read_code(at, end, 'U', 8, character);
    const char *next = *at;
    uint32_t low;
    if (is_high_surrogate(*character) && read_code(&next, end, 'u', 4, &low) &&
        is_low_surrogate(low)) {
        *character = join_surrogates(*character, low);
        *at = next;
    }
    return true;
}

span json_unescape(span inside, char *to)
{
    static const char letters[] = "\"'\\/bfnrt";
    static const char meanings[] = "\"'\\/\b\f\n\r\t";
    const char *start = to;
    const char *end = span_end(inside);
    for (const char *at = inside.at; at < end;) {
        const char *escape = memchr(at, '\\', (size_t)(end - at));
        size_t plain = (size_t)((escape ? escape : end) - at);
        memmove(to, at, plain);
        to += plain;
        if ((at += plain) == end)
            break;
        const char *letter = end - at > 1 ? memchr(letters, at[1], sizeof letters - 1) : NULL;
        uint32_t character;
        if (letter) {
            *to++ = meanings[letter - letters];
            at += 2;
        } else if (json_read_character(&at, end, &character)) {
            to = utf8_write(to, character);
        } else {
            *to++ = *at++;
        }
    }
    return span_between(start, to);
}

span json_text(span written, arena *memory)
{
    if (!is_json_string(written))
        return written;
    span inside = json_inside(written);
    if (!memchr(inside.at, '\\', inside.length))
        return inside;
    char *room = arena_take(memory, inside.length, 1);
    return room ? json_unescape(inside, room) : (span){0};
}

typedef struct tokenizer {
    const json_request *request;
    const char *end;
    json_tape tape;
    json_node *open; /* the innermost, or NULL */
    size_t depth;
} tokenizer;

/* Each step returns where the next starts, or NULL once it has set the tape's ending. */
static const char *stop(tokenizer *self, json_ending ending, const char *at)
{
    self->tape.ending = ending;
    self->tape.end = at;
    return NULL;
}

static const char *complain(tokenizer *self, const char *complaint, const char *at, size_t length)
{
    self->tape.complaint = complaint;
    self->tape.found = length > 0 ? (span){at, length} : (span){0};
    return stop(self, JSON_BROKEN, at);
}

/* In an array, a # that stands alone is a missing child. */
static bool starts_comment(const char *at, const char *end)
{
    if (*at != '#')
        return *at == '/' || *at == '`' || *at == '~';
    at = skip_spaces(at + 1, end);
    return at == end || !is_one_of(*at, ",])");
}

const char *json_skip_filler(const kernel *with, const char *at, const char *end, bool is_whole,
                             uint64_t *comments)
{
    for (;;) {
        while (at < end && is_space(*at))
            at++;
        at = at < end && (unsigned char)*at >= 0x80 ? skip_blanks(at, end) : at;
        if (at == end || !starts_comment(at, end))
            return at;
        const char *line_end = find_line_end(with, at, end);
        if (line_end == end && !is_whole)
            return at;
        ++*comments;
        at = line_end;
    }
}

static inline const char *skip_filler(tokenizer *self, const char *at)
{
    const char *end = self->end;
    while (at < end && is_space(*at))
        at++;
    if (at < end && (is_digit(*at) || *at == '"' || *at == ',' || *at == ':' || *at == '[' ||
                     *at == ']' || *at == '{' || *at == '}'))
        return at;
    at = json_skip_filler(self->request->kernel, at, end, self->request->is_whole,
                          &self->tape.comments);
    return at == end || starts_comment(at, end) ? stop(self, JSON_CUT_SHORT, end) : at;
}

const char *json_skip(json_skipper *self, const kernel *with, const char *at, const char *end)
{
    while (at < end) {
        if (self->is_escaped) {
            self->is_escaped = false;
        } else if ((at = self->quote ? with->find_on_line(at, end, self->quote, '\\')
                                     : with->find_nesting(at, end)) == end) {
            break;
        } else if (self->quote) {
            self->is_escaped = *at == '\\';
            self->quote = (char)(self->is_escaped ? self->quote : '\0');
        } else if (is_quote(*at)) {
            self->quote = *at;
        } else {
            self->depth = closer_of(*at) ? self->depth + 1 : self->depth - 1;
        }
        at++;
        if (self->depth == 0 && !self->quote)
            return at;
    }
    return NULL;
}

static inline const char *take_string(tokenizer *self, const char *start)
{
    enum { SHORT_STRING = 8 }; /* not worth a call */
    const char *end = self->end;
    const char *at = start + 1;
    while (at < end && at - start <= SHORT_STRING && *at > '\'' && *at != '\\')
        at++;
    while (at < end && *at != *start) {
        if (is_line_end(*at))
            return complain(self, "a string has no closing quote", at, 0);
        at += *at == '\\' && end - at > 1 && !is_line_end(at[1]) ? 2 : 1;
        at = self->request->kernel->find_on_line(at, end, *start, '\\');
    }
    return at < end ? at + 1 : stop(self, JSON_CUT_SHORT, end);
}

/* A name goes on through its brackets, as in np.int64(3). */
static inline const char *take_word(tokenizer *self, const char *start)
{
    const char *at = start;
    while (at < self->end && is_digit(*at))
        at++;
    for (size_t wrappers = 0; at < self->end && *at != ','; at++) {
        if (is_digit(*at) || is_letter(*at))
            continue;
        if (is_letter(*start) && (*at == '(' || (*at == ')' && wrappers > 0)))
            wrappers = *at == '(' ? wrappers + 1 : wrappers - 1;
        else if (is_one_of(*at, ":[]{}()\"'") || blank_length(at, self->end) > 0)
            break;
    }
    return at < self->end || self->request->is_whole ? at : stop(self, JSON_CUT_SHORT, at);
}

static bool is_literal(span word)
{
    static const char *const constants[] = {"true", "false",    "null", "none",      "nan",
                                            "inf",  "infinity", "-inf", "-infinity", "#"};
    int64_t value;
    word = unwrapped(word);
    return number_parse(word, &value) != NUMBER_NONE || span_starts_with(word, "np.") ||
           span_find(word, constants, COUNT_OF(constants)) >= 0;
}

static inline unsigned table_part_named(span name)
{
    return span_is(name, "columns")   ? ROLE_COLUMNS
           : span_is(name, "data")    ? ROLE_DATA
           : span_is(name, "inputs")  ? ROLE_INPUTS
           : span_is(name, "outputs") ? ROLE_OUTPUTS
                                      : KEY_OTHER;
}

static void find_role(const own_names *names, json_node *member)
{
    char room[JSON_LONGEST_NAME];
    span name = json_name(member->name, room);
    key_match match = key_named(names, name);
    member->role = (uint8_t)(match.key == KEY_OTHER ? table_part_named(name) : match.key);
    member->rank = match.rank;
    member->is_in_field = match.key != KEY_OTHER;
}

/* Takes a key and its colon. */
static inline const char *take_key(tokenizer *self, const char *start, json_node *member)
{
    const char *at = is_quote(*start) ? take_string(self, start) : take_word(self, start);
    if (!at)
        return NULL;
    member->name = span_between(start, at);
    if (!is_quote(*start) && !is_literal(member->name))
        return complain(self, "expected a key in quotes", start,
                        member->name.length + (at == start));
    if (self->request->names)
        find_role(self->request->names, member);
    if (!(at = skip_filler(self, at)))
        return NULL;
    return *at == ':' ? skip_filler(self, at + 1) : complain(self, "expected a colon", at, 1);
}

/* Returns the end of the list if it is flat, `end` if it is so far, or else NULL. In a tree, a #
 * is a missing child and starts no comment. */
static inline const char *find_flat_end(const tokenizer *self, const char *opener, bool is_tree)
{
    const kernel *with = self->request->kernel;
    const char *end = self->end;
    const char *at = opener + 1;
    while ((at = with->find_nesting(at, end)) < end && *at == '(' &&
           (is_letter(at[-1]) || is_digit(at[-1]))) {
        if ((at = with->find_nesting(at + 1, end)) == end || *at != ')')
            break;
        at++;
    }
    size_t length = (size_t)(at - opener);
    if ((at < end && *at != closer_of(*opener)) ||
        (!is_tree && (memchr(opener, '#', length) || memchr(opener, '/', length))))
        return NULL;
    return at;
}

static inline const char *take_collection(tokenizer *self, const char *opener, json_node *node)
{
    if (self->depth >= JSON_MAX_DEPTH) {
        node->kind = JSON_TOO_DEEP;
        const char *at = json_skip(&(json_skipper){0}, self->request->kernel, opener, self->end);
        return at ? at : stop(self, JSON_CUT_SHORT, self->end);
    }
    bool may_be_tree =
        self->request->names && (node->is_in_field || (!node->name.at && node->parent == 1));
    const char *closer = *opener == '{' ? NULL : find_flat_end(self, opener, may_be_tree);
    node->kind = closer ? JSON_FLAT : *opener == '{' ? JSON_OBJECT : JSON_LIST;
    if (closer)
        return closer < self->end ? closer + 1 : stop(self, JSON_CUT_SHORT, closer);
    self->open = node;
    self->depth++;
    return opener + 1;
}

/* Takes a value with any key before it, or only the bracket of one that has nodes within it. */
static inline const char *take_value(tokenizer *self, const char *at)
{
    const json_request *request = self->request;
    const json_node *owner = self->open;
    if (self->tape.count == request->room)
        return stop(self, JSON_NO_ROOM, at);
    json_node *node = &request->nodes[self->tape.count];
    bool is_member = owner ? owner->kind == JSON_OBJECT : request->starts_with_key;
    *node = (json_node){
        .size = 1,
        .parent = owner ? (uint32_t)(node - owner) : 0,
        .role = KEY_OTHER,
        .is_open = true,
        .is_in_object = is_member || (owner ? owner->is_in_object : request->is_in_object),
        .is_in_field = !request->names || (owner ? owner->is_in_field : request->is_in_field)};
    if (is_member && !(at = take_key(self, at, node)))
        return NULL;
    self->tape.count++;
    node->text.at = at;
    node->kind = is_quote(*at) ? JSON_STRING : JSON_WORD;
    const char *next = is_quote(*at)    ? take_string(self, at)
                       : closer_of(*at) ? take_collection(self, at, node)
                                        : take_word(self, at);
    if (!next || node == self->open)
        return next;
    node->text.length = (size_t)(next - at);
    if (next == at || (node->kind == JSON_WORD && !node->is_in_field && !is_literal(node->text)))
        return complain(self, self->depth > 0 ? "expected a JSON value" : "expected a JSON object",
                        at, node->text.length + (next == at));
    node->is_open = false;
    return next;
}

static inline void close_open(tokenizer *self, const char *end)
{
    json_node *node = self->open;
    node->text.length = (size_t)(end - node->text.at);
    node->size = (uint32_t)(self->request->nodes + self->tape.count - node);
    self->open = node->parent > 0 ? node - node->parent : NULL;
    self->depth--;
}

/* Takes closing brackets and then a comma. Returns where a value starts, or the first one ends. */
static inline const char *take_punctuation(tokenizer *self, const char *at)
{
    for (bool wants_comma = self->open != self->request->nodes + self->tape.count - 1;
         self->open && (at = skip_filler(self, at)); at++) {
        bool follows_comma =
            !wants_comma && self->open + 1 < self->request->nodes + self->tape.count;
        if (*at == closer_of(*self->open->text.at) &&
            (!follows_comma || self->request->allows_end_comma)) {
            self->open->is_open = false;
            close_open(self, at + 1);
            wants_comma = true;
        } else if (!wants_comma) {
            break;
        } else if (*at == ',') {
            wants_comma = false;
        } else {
            return complain(self, "expected a comma or the matching bracket", at, 1);
        }
    }
    return at;
}

json_tape json_tokenize(const json_request *request)
{
    tokenizer self = {request, span_end(request->text), .tape.nodes = request->nodes,
                      .depth = request->depth};
    const char *at = skip_filler(&self, request->text.at);
    while (at && (at = take_value(&self, at)) && (at = take_punctuation(&self, at)) && self.open)
        ;
    if (at) {
        self.tape.end = at;
        return self.tape;
    }
    json_node *last = self.tape.count > 0 ? &request->nodes[self.tape.count - 1] : NULL;
    if (last && last->is_open)
        last->text = span_between(last->text.at, self.tape.end);
    while (self.open)
        close_open(&self, self.tape.end);
    return self.tape;
}

const json_node *json_parse_with(const own_names *names, span text, arena *memory)
{
    size_t room = text.length < UINT32_MAX ? text.length : UINT32_MAX;
    json_request request = {kernel_at(0),
                            names,
                            text,
                            .is_whole = true,
                            .allows_end_comma = true,
                            .nodes = arena_take(memory, room, sizeof(json_node)),
                            .room = room};
    if (!request.nodes)
        return NULL;
    json_tape tape = json_tokenize(&request);
    return tape.ending == JSON_DONE && skip_blanks(tape.end, span_end(text)) == span_end(text)
               ? tape.nodes
               : NULL;
}

const json_node *json_find(const json_node *value, span path)
{
    while (value && value->kind == JSON_OBJECT) {
        const json_node *object = value;
        path_match best = {0};
        value = NULL;
        FOR_EACH_CHILD (member, object) {
            char room[JSON_LONGEST_NAME];
            path_match next = match_path(json_name(member->name, room), path);
            if (is_better_match(next, best)) {
                best = next;
                value = member;
            }
        }
        if (best.length == path.length)
            return value;
        path = rest_of_path(path, best);
    }
    return NULL;
}

json_cursor json_cursor_of(const json_node *collection)
{
    bool has_entries = collection->kind == JSON_FLAT && !collection->is_open;
    return (json_cursor){collection + 1,
                         json_next(collection),
                         has_entries ? json_inside(collection->text) : (span){0},
                         {.size = 1, .role = KEY_OTHER}};
}

const json_node *json_take(json_cursor *self)
{
    const json_node *next = self->next;
    if (next < self->end) {
        self->next = json_next(next);
        return next;
    }
    return take_listed(&self->entries, &self->entry.text) &&
                   (self->entry.text.length > 0 || self->entries.at)
               ? &self->entry
               : NULL;
}
