#include "parse/text/lexer.h"

#include "base/number.h"
#include "parse/array.h"
#include "parse/lines.h"
#include "parse/text/words.h"

typedef struct lexer {
    const kernel *kernel;
    const char *start;
    const char *end;
    text_line *line;
    bool tree_is_named; /* and its array has not come yet */
    bool follows_comma;
    bool is_in_comment;
    bool has_doubts;
    size_t wrappers; /* open brackets that start no array */
} lexer;

static token *last_token(const lexer *self)
{
    size_t count = token_count(self->line);
    return count > 0 ? token_at(self->line, count - 1) : NULL;
}

static inline void add(lexer *self, token_kind kind, const char *start, const char *end)
{
    token *added = buffer_push(&self->line->tokens, sizeof *added);
    if (added)
        *added = (token){kind, self->follows_comma, span_between(start, end)};
    self->follows_comma = false;
    self->has_doubts |= kind == TOKEN_MAYBE_ARRAY;
    if (is_array_token(kind)) {
        self->line->arrays++;
        self->is_in_comment = false;
    }
    /* Words may come between a name and its array, as in root = build([...]). */
    self->tree_is_named = kind == TOKEN_NAME_TREE || (self->tree_is_named && kind == TOKEN_WORD);
}

static const char *take_word(lexer *self, span word)
{
    const char *next;
    token_kind kind = classify_word(word, self->end, &next);
    const token *before = last_token(self);
    bool is_name = kind <= TOKEN_NAME_X;
    bool is_label = kind >= TOKEN_INPUT && kind <= TOKEN_EXPECTED;
    if ((is_name || is_label) && before && before->kind == TOKEN_WORD && is_filler(before->text) &&
        !self->is_in_comment) {
        self->line->tokens.length -= sizeof *before;
        self->line->words--;
        before = last_token(self);
    }
    /* Without = or :, a word is a name or a label only if it is alone on its line. */
    bool has_no_sign = (is_name || is_label) && next == skip_markup(span_end(word), self->end);
    if ((has_no_sign && before && (next == self->end || is_line_end(*next))) ||
        (self->is_in_comment && (is_name || kind == TOKEN_NUMBER)))
        kind = is_null_word(word) ? TOKEN_NULL : TOKEN_WORD;

    bool is_bad_value =
        before && (before->kind == TOKEN_NAME_N || before->kind == TOKEN_NAME_X) &&
        memchr(span_end(before->text), '=', (size_t)(word.at - span_end(before->text)));
    self->line->words +=
        (kind == TOKEN_WORD || kind == TOKEN_ASSERT) && !self->is_in_comment && !is_bad_value;
    add(self, kind, word.at, span_end(word));
    return next;
}

/* "1. " or "2) " at the start of a line numbers a list. */
static bool is_list_number(const lexer *self, span word)
{
    const char *after = span_end(word);
    return is_digit(*word.at) && self->end - after > 1 &&
           (*after == '.' || *after == ')' || *after == ':') && after[1] == ' ' &&
           !last_token(self) && skip_markup(after + 1, self->end) < self->end &&
           !is_line_end(*skip_markup(after + 1, self->end));
}

static span entry_at(const lexer *self, const char *at)
{
    at = skip_markup(at, self->end);
    span word = at < self->end && *at == '#' ? (span){at, 1} : word_at(at, self->end);
    return is_entry(word) ? word : (span){at, 0};
}

/* What a bracket opens, going by the first entries: an array, maybe one, or just a word. */
static token_kind judge_opener(const lexer *self, const char *opener)
{
    const char *at = opener + 1;
    while (at < self->end && is_digit(*at))
        at++;
    if (at > opener + 1 && at < self->end && *at == ',')
        return TOKEN_ARRAY;

    span first = entry_at(self, opener + 1);
    at = skip_markup(span_end(first), self->end);
    char next = (char)(at < self->end ? *at : '\n');
    if (first.length > 0 && (next == ',' || entry_at(self, at).length > 0))
        return TOKEN_ARRAY;
    bool is_subscript = opener > self->start && (is_letter(opener[-1]) || is_digit(opener[-1])) &&
                        !(opener - self->start > 1 && opener[-2] == '\\');
    if (self->tree_is_named && !is_subscript)
        return TOKEN_ARRAY;
    bool is_empty = *opener == '[' && (next == ']' || is_line_end(next));
    return !is_subscript && (first.length > 0 || is_empty) ? TOKEN_MAYBE_ARRAY : TOKEN_WORD;
}

static const char *take_opener(lexer *self, const char *opener)
{
    token_kind kind = judge_opener(self, opener);
    if (kind == TOKEN_WORD) {
        self->wrappers++;
        return opener + 1;
    }
    char closer = *opener == '[' ? ']' : '}';
    const char *at = opener + 1;
    size_t depth = 1;
    bool is_nested = false;
    while (depth > 0 &&
           (at = self->kernel->find_on_line(at, self->end, closer, *opener)) < self->end &&
           !is_line_end(*at)) {
        is_nested |= *at == *opener;
        depth = *at++ == closer ? depth - 1 : depth + 1;
    }
    if (depth > 0 && kind == TOKEN_MAYBE_ARRAY && self->line->words > 0 && !is_nested)
        kind = TOKEN_WORD;
    else if (depth > 0)
        kind = is_nested ? TOKEN_BROKEN_ARRAY : TOKEN_OPEN_ARRAY;
    add(self, kind, opener, at);
    return at;
}

static bool is_entry_token(const token *each)
{
    return each->kind == TOKEN_NUMBER || each->kind == TOKEN_NULL ||
           (each->kind == TOKEN_WORD && is_entry(each->text));
}

/* Entries before a closing bracket are an array that lost its start, unless the bracket closes a
 * list of arguments, as in [[1,2,3], 3, 1]. */
static void take_closer(lexer *self, const char *closer)
{
    text_line *line = self->line;
    size_t first = token_count(line);
    while (first > 0 && is_entry_token(token_at(line, first - 1)) &&
           (first == token_count(line) || token_at(line, first)->follows_comma))
        first--;
    bool has_run =
        token_count(line) - first >= 2 ||
        (first < token_count(line) && token_at(line, first)->follows_comma && line->arrays == 0);
    bool closes_arguments = self->wrappers > 0 && (line->arrays > 0 || self->has_doubts);
    self->wrappers -= self->wrappers > 0;
    if (!has_run || closes_arguments)
        return;
    const char *start = token_at(line, first)->text.at;
    line->tokens.length = first * sizeof(token);
    add(self, TOKEN_BROKEN_ARRAY, start, closer + 1);
}

static const char *take_sign(lexer *self, const char *at)
{
    span rest = span_between(at, self->end);
    bool is_after_token = last_token(self) != NULL;
    if (span_starts_with(rest, "==") || span_starts_with(rest, "!=")) {
        add(self, *at == '=' ? TOKEN_EQUALS : TOKEN_DIFFERS, at, at + 2);
        while (++at < self->end && *at == '=')
            ;
        return at;
    }
    if (*at == '#' && self->follows_comma && is_after_token && is_entry_token(last_token(self)) &&
        self->end - at > 1 && (at[1] == ',' || at[1] == ']' || at[1] == '}')) {
        add(self, TOKEN_NULL, at, at + 1);
    } else if ((*at == '#' || span_starts_with(rest, "//")) && is_after_token && at[-1] != '&') {
        add(self, TOKEN_COMMENT, at, at + 1);
        self->is_in_comment = true;
    } else if (*at == '<' || *at == '^' || *at == '@' || (unsigned char)*at < ' ') {
        self->line->words += !self->is_in_comment;
        add(self, TOKEN_WORD, at, at + 1);
    }
    return at + 1;
}

/* Nearly every word of a large file is an integer or a name, spelled the usual way. These give
 * the same tokens as take_word, sooner. Returns NULL for any other word. */
static const char *take_usual_word(lexer *self, const char *at)
{
    uint64_t value;
    const char *next = read_digits(at, self->end, &value);
    if (next > at) {
        if (next == self->end || (*next != ',' && !is_line_end(*next)) || self->is_in_comment)
            return NULL;
        add(self, TOKEN_NUMBER, at, next);
        return next;
    }
    span rest = span_between(at, self->end);
    token_kind kind = span_starts_with(rest, "root = ") ? TOKEN_NAME_TREE
                      : span_starts_with(rest, "n = ")  ? TOKEN_NAME_N
                      : span_starts_with(rest, "x = ")  ? TOKEN_NAME_X
                                                        : TOKEN_WORD;
    if (kind == TOKEN_WORD || self->line->words > 0 || self->is_in_comment)
        return NULL;
    next = at + (kind == TOKEN_NAME_TREE ? strlen("root") : 1);
    add(self, kind, at, next);
    return next + strlen(" = ");
}

static const char *take_next(lexer *self, const char *at)
{
    switch (*at) {
    case ' ':
        return at + 1;
    case ',':
        self->follows_comma = true;
        return at + 1;
    case '[':
    case '{':
        return take_opener(self, at);
    case ']':
    case '}':
        take_closer(self, at);
        return at + 1;
    default:
        break;
    }
    const char *next = take_usual_word(self, at);
    if (next)
        return next;
    size_t markup = markup_length(at, self->end);
    if (markup > 0)
        return at + markup;
    span word = word_at(at, self->end);
    if (word.length == 0)
        return take_sign(self, at);
    return is_list_number(self, word) ? span_end(word) + 1 : take_word(self, word);
}

/* Among prose, [1] is an array only if n and x follow it. */
static void settle_doubts(text_line *line)
{
    size_t count = token_count(line);
    for (size_t i = 0; i < count; i++) {
        token *each = token_at(line, i);
        if (each->kind != TOKEN_MAYBE_ARRAY)
            continue;
        bool has_fields = count - i > 2 && each[2].kind == TOKEN_NUMBER &&
                          (each[1].kind == TOKEN_NUMBER || each[1].kind == TOKEN_NAME_N ||
                           each[1].kind == TOKEN_NAME_X);
        each->kind = line->words == 0 || has_fields ? TOKEN_ARRAY : TOKEN_WORD;
        line->arrays += each->kind == TOKEN_ARRAY;
    }
}

void text_lex(const kernel *with, const char *at, const char *end, bool tree_is_named,
              text_line *line)
{
    lexer self = {
        .kernel = with, .start = at, .end = end, .line = line, .tree_is_named = tree_is_named};
    line->tokens.length = 0;
    line->words = 0;
    line->arrays = 0;
    while (at < end && !is_line_end(*at))
        at = take_next(&self, at);
    line->end = at;
    if (self.has_doubts)
        settle_doubts(line);
}
