#include "parse/text/lexer.h"

#include "base/number.h"
#include "parse/answer.h"
#include "parse/array.h"
#include "parse/markup.h"

typedef struct lexer {
    const kernel *kernel;
    const char *start;
    const char *end;
    buffer *tokens;
    char delimiter;
    bool has_list;
    size_t wrappers; /* open brackets that start no list */
} lexer;

/* The token so many places from the end, from 1, or NULL. */
static token *from_end(const lexer *self, size_t back)
{
    size_t count = self->tokens->length / sizeof(token);
    return back <= count ? (token *)self->tokens->bytes + (count - back) : NULL;
}

static void add_token(lexer *self, token made)
{
    made.delimiter = self->delimiter;
    self->delimiter = '\0';
    self->has_list |= is_list_token(&made);
    (void)buffer_append(self->tokens, &made, sizeof made);
}

static void add(lexer *self, token_kind kind, span text)
{
    add_token(self, (token){.kind = kind, .key = KEY_OTHER, .text = text});
}

static key key_of(span word)
{
    static const struct {
        const char *word;
        key key;
    } lead_ins[] = {
        {"expect", KEY_EXPECTED},   {"输入", KEY_INPUT},        {"輸入", KEY_INPUT},
        {"输出", KEY_OUTPUT},       {"输出结果", KEY_OUTPUT},   {"輸出", KEY_OUTPUT},
        {"预期结果", KEY_EXPECTED}, {"期望输出", KEY_EXPECTED}, {"期望结果", KEY_EXPECTED},
        {"预期", KEY_EXPECTED},     {"预期输出", KEY_EXPECTED}, {"預期結果", KEY_EXPECTED},
    };
    for (size_t i = 0; i < COUNT_OF(lead_ins); i++)
        if (to_lower(*word.at) == *lead_ins[i].word && span_is(word, lead_ins[i].word))
            return lead_ins[i].key;
    return usual_key(word).key;
}

/* "Sample Input" is an input, and "int n =" is n. */
static bool is_filler(const token *word)
{
    static const char *const fillers[] = {"sample", "example", "your", "test", "custom",
                                          "actual", "int",     "long", "auto", "const",
                                          "let",    "var",     "val"};
    return word && word->kind == TOKEN_WORD &&
           span_find(word->text, fillers, COUNT_OF(fillers)) >= 0;
}

/* Steps over the rest of a lead-in such as "Expected output" or "Input #2". */
static const char *skip_lead_in_end(key name, const char *at, const char *end)
{
    static const char *const nouns[] = {"output", "answer", "result", "value"};
    span word = word_at(skip_markup(at, end), end);
    if (name == KEY_EXPECTED && span_find(word, nouns, COUNT_OF(nouns)) >= 0) {
        at = span_end(word);
        word = word_at(skip_markup(at, end), end);
    }
    if (word.at < end && *word.at == '#')
        word = word_at(word.at + 1, end);
    return word.length > 0 && is_digit(*word.at) ? span_end(word) : at;
}

/* Returns where the name ends, with its sign; or NULL if the word is no name. */
static const char *take_name(lexer *self, span word)
{
    key name = key_of(word);
    bool is_lead_in = is_answer_key(name) || is_input_key(name);
    const char *after =
        is_lead_in ? skip_lead_in_end(name, span_end(word), self->end) : span_end(word);
    const char *sign = skip_markup(after, self->end);
    const char *next = skip_sign(sign, self->end);
    bool assigns = is_equals_sign(span_between(sign, next));
    bool follows_filler = name != KEY_OTHER && is_filler(from_end(self, 1));

    bool is_name;
    if (next > sign) /* before a colon, "Example" is a title and "nums" a name */
        is_name = name != KEY_OTHER || assigns || (*word.at >= 'a' && *word.at <= 'z');
    else if (sign == self->end)
        is_name = name != KEY_OTHER && name != KEY_ID && !from_end(self, follows_filler ? 2 : 1);
    else
        is_name = is_lead_in && (*sign == '[' || answer_of_word(word_at(sign, self->end)));
    if (!is_name)
        return NULL;
    self->tokens->length -= follows_filler ? sizeof(token) : 0;
    add_token(self, (token){.kind = TOKEN_NAME, .key = name, .assigns = assigns, .text = word});
    return next;
}

/* "1. " or "2) " at the start of a line numbers a list. */
static bool is_list_number(const lexer *self, span word)
{
    const char *after = span_end(word);
    return is_digit(*word.at) && self->end - after > 1 && is_one_of(*after, ".):") &&
           after[1] == ' ' && !from_end(self, 1) && skip_markup(after + 1, self->end) < self->end;
}

/* The word with its wrapped entry, if it has one, as in Some(3). */
static span with_wrapped(span word, const char *end)
{
    enum { LONGEST_WRAPPED = 64 };
    const char *at = span_end(word);
    for (size_t depth = 0;
         at < end && at - word.at < LONGEST_WRAPPED && (depth > 0 || *at == '(');) {
        depth = *at == '(' ? depth + 1 : depth - (*at == ')');
        at++;
    }
    return is_entry(span_between(word.at, at)) && !(at < end && *at == ':')
               ? span_between(word.at, at)
               : word;
}

static const char *take_word(lexer *self, span word)
{
    int64_t value;
    if (is_list_number(self, word))
        return span_end(word) + 1;
    const token *before = from_end(self, 1);
    if (word.length > 1 &&
        (!before || before->kind != TOKEN_WORD || self->delimiter)) /* not O(1) */
        word = with_wrapped(word, self->end);
    const char *next;
    if (number_parse(unwrapped(word), &value) != NUMBER_NONE)
        add(self, TOKEN_NUMBER, word);
    else if ((next = take_name(self, word)))
        return next;
    else
        add(self,
            answer_of_word(word) ? TOKEN_VERDICT
            : is_null_word(word) ? TOKEN_NULL
                                 : TOKEN_WORD,
            word);
    return span_end(word);
}

static span entry_at(const lexer *self, const char *at)
{
    at = skip_markup(at, self->end);
    span word = at < self->end && *at == '#' ? (span){at, 1}
                                             : with_wrapped(word_at(at, self->end), self->end);
    return is_entry(word) ? word : (span){at, 0};
}

/* A bracket opens a list if an entry comes first, or if it is the value of a field. */
static bool opens_list(const lexer *self, const char *opener)
{
    span first = entry_at(self, opener + 1);
    const char *at = skip_markup(span_end(first), self->end);
    char next = (char)(at < self->end ? *at : '\n');
    if (first.length > 0 && (next == ',' || entry_at(self, at).length > 0))
        return true;
    bool is_subscript = opener > self->start && (is_letter(opener[-1]) || is_digit(opener[-1])) &&
                        !(opener - self->start > 1 && opener[-2] == '\\');
    const token *name = from_end(self, 1);
    bool is_value = name && name->kind == TOKEN_NAME &&
                    (name->key == KEY_TREE || (name->assigns && !is_input_key(name->key)));
    bool is_empty = *opener == '[' && (next == ']' || next == '\n');
    return !is_subscript && (first.length > 0 || is_value || is_empty);
}

static const char *take_opener(lexer *self, const char *opener)
{
    if (!opens_list(self, opener)) {
        self->wrappers++;
        return opener + 1;
    }
    char closer = closer_of(*opener);
    const char *at = opener + 1;
    size_t depth = 1;
    bool is_nested = false;
    while (depth > 0 &&
           (at = self->kernel->find_on_line(at, self->end, closer, *opener)) < self->end) {
        is_nested |= *at == *opener;
        depth = *at++ == closer ? depth - 1 : depth + 1;
    }
    add(self,
        depth == 0  ? TOKEN_LIST
        : is_nested ? TOKEN_BROKEN_LIST
                    : TOKEN_OPEN_LIST,
        span_between(opener, at));
    return at;
}

/* Entries before a closing bracket are a list that lost its start, unless the bracket closes a
 * record, as in [[1,2,3], 3, 1]. */
static void take_closer(lexer *self, const char *closer)
{
    size_t run = 0;
    for (const token *each; (each = from_end(self, run + 1)) &&
                            (each->kind == TOKEN_NUMBER || each->kind == TOKEN_NULL) &&
                            (run == 0 || each[1].delimiter == ',');)
        run++;
    bool is_list = run >= 2 || (run == 1 && from_end(self, 1)->delimiter == ',' && !self->has_list);
    bool closes_record = self->wrappers > 0 && self->has_list;
    self->wrappers -= self->wrappers > 0;
    if (!is_list || closes_record)
        return;
    const char *start = from_end(self, run)->text.at;
    self->tokens->length -= run * sizeof(token);
    add(self, TOKEN_BROKEN_LIST, span_between(start, closer + 1));
}

static const char *take_symbol(lexer *self, const char *at)
{
    span rest = span_between(at, self->end);
    const token *before = from_end(self, 1);
    if (span_starts_with(rest, "==") && self->has_list) {
        add_token(self, (token){.kind = TOKEN_NAME, .key = KEY_OUTPUT, .text = {at, 2}});
        return at + 2;
    }
    bool is_after_value = before && (before->kind == TOKEN_NUMBER || before->kind == TOKEN_VERDICT);
    if (*at == '#' && self->delimiter == ',' && rest.length > 1 && is_one_of(at[1], ",]}"))
        add(self, TOKEN_NULL, (span){at, 1});
    else if (((*at == '#' || span_starts_with(rest, "//")) && before && at[-1] != '&') ||
             (*at == '(' && is_after_value && !self->delimiter))
        add(self, TOKEN_REMARK, (span){at, 1});
    else if (is_one_of(*at, "<^@") || (unsigned char)*at < ' ' || span_starts_with(rest, "!="))
        add(self, TOKEN_WORD, (span){at, 1});
    const char *next = skip_sign(at, self->end); /* a wide one has several bytes */
    return next > at ? next : at + 1;
}

static const char *take_next(lexer *self, const char *at)
{
    if (is_one_of(*at, ",;|\t")) {
        if (from_end(self, 1) && (*at != '\t' || !self->delimiter))
            self->delimiter = *at;
        return at + 1;
    }
    if (*at == '[' || *at == '{')
        return take_opener(self, at);
    if (*at == ']' || *at == '}') {
        take_closer(self, at);
        return at + 1;
    }
    size_t markup = markup_length(at, self->end);
    if (markup > 0)
        return at + markup;
    span word = word_at(at, self->end);
    return word.length > 0 ? take_word(self, word) : take_symbol(self, at);
}

void text_lex(const kernel *with, span line, buffer *tokens)
{
    lexer self = {.kernel = with, .start = line.at, .end = span_end(line), .tokens = tokens};
    for (const char *at = line.at; at < self.end;)
        at = take_next(&self, at);
}
