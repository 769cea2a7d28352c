#include "parse/code/lexer.h"

#include "base/number.h"
#include "parse/array.h"

static bool is_word_character(char c)
{
    return is_letter(c) || is_digit(c) || c == '_' || c == '$' || (unsigned char)c >= 0x80;
}

/* Python's floor division, as in n // 2 or n //= 2, starts like a comment. */
static bool is_division(const code_lexer *self, const char *at)
{
    uint64_t divisor;
    const char *digits = skip_blanks(at + 2, self->end);
    if (self->last.kind == CODE_WORD && span_starts_with(span_between(at, self->end), "//=") &&
        !span_starts_with(span_between(at, self->end), "//=="))
        return true;
    const char *next = skip_blanks(read_digits(digits, self->end, &divisor), self->end);
    bool follows_operand = self->last.kind == CODE_WORD || self->last.kind == CODE_MEMBER ||
                           self->last.kind == CODE_INTEGER || self->last.kind == CODE_CLOSE;
    return follows_operand && divisor > 1 && (next == self->end || is_one_of(*next, "+-*,):]#"));
}

/* The length of the operator at `at` that changes a name, or 0. */
static size_t update_length(const char *at, const char *end)
{
    static const char *const updates[] = {"++", "--", "+=",  "-=",  "*=",  "/=",  "%=",  "|=",
                                          "&=", "^=", "**=", "//=", "<<=", ">>=", ">>>="};
    for (size_t i = 0; i < COUNT_OF(updates); i++)
        if (*at == *updates[i] && span_starts_with(span_between(at, end), updates[i]))
            return strlen(updates[i]);
    return 0;
}

bool is_update(code_token token)
{
    return token.kind == CODE_OPERATOR && update_length(token.text.at, span_end(token.text)) > 0;
}

static void skip_blanks_and_comments(code_lexer *self)
{
    while ((self->at = skip_blanks(self->at, self->end)) < self->end) {
        span rest = span_between(self->at, self->end);
        const char *stop = self->end;
        if (span_starts_with(rest, "/*")) {
            const char *closer = memmem(rest.at + 2, rest.length - 2, "*/", 2);
            stop = closer ? closer + 2 : stop;
        } else if (*rest.at != '#' &&
                   !(span_starts_with(rest, "//") && !is_division(self, rest.at))) {
            return;
        }
        self->comment = span_between(self->at, stop);
        self->at = stop;
    }
}

/* The length of the mark at `at` that joins two names of a path, or 0. */
static size_t joint_length(const char *at, const char *end)
{
    span rest = span_between(at, end);
    size_t length = span_starts_with(rest, ".") ? 1
                    : span_starts_with(rest, "::") || span_starts_with(rest, "->") ||
                            span_starts_with(rest, "?.")
                        ? 2
                        : 0;
    return length > 0 && rest.length > length && is_word_character(at[length]) &&
                   !is_digit(at[length])
               ? length
               : 0;
}

static const char *word_end(const char *at, const char *end)
{
    while (at < end && is_word_character(*at))
        at++;
    return at;
}

static code_token take(code_lexer *self, code_kind kind, const char *start, const char *stop)
{
    self->at = stop;
    return (code_token){kind, false, span_between(start, stop)};
}

/* The ! of a Rust macro is part of its name. */
static code_token take_name(code_lexer *self, code_kind kind, const char *start, const char *stop)
{
    bool is_macro = self->end - stop > 1 && *stop == '!' && closer_of(stop[1]);
    return take(self, kind, start, stop + is_macro);
}

static code_token take_member(code_lexer *self)
{
    const char *start = self->at + joint_length(self->at, self->end);
    const char *stop = self->at;
    for (size_t joint; (joint = joint_length(stop, self->end)) > 0;)
        stop = word_end(stop + joint, self->end);
    return take_name(self, CODE_MEMBER, start, stop);
}

static code_token take_word(code_lexer *self)
{
    static const char *const equals[] = {"shouldBe", "shouldEqual", "mustBe", "mustEqual"};
    const char *start = self->at + (*self->at == '$');
    span word = span_between(start, word_end(start, self->end));
    size_t joint = joint_length(span_end(word), self->end);
    if (joint > 0 && (span_is(word, "self") || span_is(word, "this")))
        word = span_between(span_end(word) + joint, word_end(span_end(word) + joint, self->end));
    bool is_called = span_end(word) < self->end && *span_end(word) == '(';
    code_kind kind = CODE_WORD;
    if (span_equals(word, span_of("not")))
        kind = CODE_NOT;
    else if (!is_called &&
             (span_equals(word, span_of("is")) || span_find(word, equals, COUNT_OF(equals)) >= 0))
        kind = CODE_EQUAL;
    return take_name(self, kind, word.at, span_end(word));
}

span without_suffix(span number)
{
    static const char *const suffixes[] = {"l", "ll", "u", "i32", "i64", "u32", "usize"};
    size_t digits = 1;
    while (digits < number.length && is_digit(number.at[digits]))
        digits++;
    size_t start = digits + (digits < number.length && number.at[digits] == '_');
    bool has_suffix = span_find(span_between(number.at + start, span_end(number)), suffixes,
                                COUNT_OF(suffixes)) >= 0;
    return has_suffix ? (span){number.at, digits} : number;
}

static code_token take_number(code_lexer *self)
{
    const char *stop = word_end(self->at + 1, self->end);
    if (self->end - stop > 1 && *stop == '.' && is_digit(stop[1]))
        stop = word_end(stop + 1, self->end);
    if (self->end - stop > 1 && to_lower(stop[-1]) == 'e' && is_one_of(*stop, "+-") &&
        is_digit(stop[1]))
        stop = word_end(stop + 1, self->end);
    int64_t value;
    bool is_integer =
        number_parse(without_suffix(span_between(self->at, stop)), &value) == NUMBER_INTEGER;
    return take(self, is_integer ? CODE_INTEGER : CODE_WORD, self->at, stop);
}

/* A quote that is not closed on its line, or that follows a word, is only an apostrophe. */
static code_token take_string(code_lexer *self, bool is_glued)
{
    const char *start = self->at + 1;
    const char *at = start;
    while (at < self->end && *at != *self->at)
        at += *at == '\\' && self->end - at > 1 ? 2 : 1;
    if (at == self->end || (*self->at == '\'' && is_glued && self->last.kind == CODE_WORD &&
                            self->last.text.length > 1))
        return take(self, CODE_OPERATOR, self->at, start);
    code_token string = take(self, CODE_STRING, start, at);
    self->at++;
    return string;
}

static code_token take_symbol(code_lexer *self)
{
    static const struct {
        const char *text;
        code_kind kind;
    } symbols[] = {
        {"===", CODE_EQUAL},   {"!==", CODE_UNEQUAL}, {"==", CODE_EQUAL},    {"!=", CODE_UNEQUAL},
        {"=>", CODE_ARROW},    {"->", CODE_ARROW},    {":=", CODE_ASSIGN},   {"::", CODE_OPERATOR},
        {"//", CODE_OPERATOR}, {"<=", CODE_OPERATOR}, {"=", CODE_ASSIGN},    {":", CODE_COLON},
        {"!", CODE_NOT},       {",", CODE_COMMA},     {";", CODE_SEMICOLON}, {"(", CODE_OPEN},
        {"[", CODE_OPEN},      {"{", CODE_OPEN},      {")", CODE_CLOSE},     {"]", CODE_CLOSE},
        {"}", CODE_CLOSE},
    };
    span rest = span_between(self->at, self->end);
    size_t update = update_length(rest.at, self->end);
    for (size_t i = 0; update == 0 && i < COUNT_OF(symbols); i++)
        if (*rest.at == *symbols[i].text && span_starts_with(rest, symbols[i].text))
            return take(self, symbols[i].kind, rest.at, rest.at + strlen(symbols[i].text));
    return take(self, CODE_OPERATOR, rest.at, rest.at + (update > 0 ? update : 1));
}

/* The inside of the [] or {} that has just opened, if it is a flat list. */
static span flat_list(code_lexer *self)
{
    if (self->last.kind != CODE_OPEN || *self->last.text.at == '(')
        return (span){0};
    const char *stop = self->rules->kernel->find_nesting(self->at, self->end);
    span inside = span_between(self->at, stop);

    return stop < self->end && *stop == closer_of(*self->last.text.at) &&
                   survey_entries(inside, &self->rules->null, &self->entries)
               ? inside
               : (span){0};
}

static code_token take_next(code_lexer *self, bool is_glued)
{
    const char *at = self->at;
    if (at == self->end)
        return take(self, CODE_END, at, at);
    bool is_signed = is_one_of(*at, "+-") && self->end - at > 1 && is_digit(at[1]);
    if (is_digit(*at) || is_signed)
        return take_number(self);
    if (is_word_character(*at))
        return take_word(self);
    if (joint_length(at, self->end) > 0 && (is_glued || *at != '-'))
        return take_member(self);
    return is_one_of(*at, "\"'`") ? take_string(self, is_glued) : take_symbol(self);
}

code_token code_next(code_lexer *self)
{
    span entries = flat_list(self);
    if (entries.at)
        return self->last = take(self, CODE_ENTRIES, entries.at, span_end(entries));
    const char *before = self->at;
    skip_blanks_and_comments(self);
    bool is_glued = self->at == before && self->last.kind != CODE_END;
    self->last = take_next(self, is_glued);
    self->last.is_glued = is_glued;
    return self->last;
}
