#include "parse/text/words.h"

#include "base/number.h"
#include "parse/array.h"
#include "parse/lines.h"
#include "parse/text/assertion.h"

#define WIDE_COLON "\xEF\xBC\x9A"
#define WIDE_EQUALS "\xEF\xBC\x9D"

enum { LONGEST_TAG = 200 };

static size_t tag_length(const char *at, const char *end)
{
    if (end - at < 3 || !(is_letter(at[1]) || at[1] == '/'))
        return 0;
    for (const char *c = at + 2; c < end && c - at < LONGEST_TAG; c++) {
        if (*c == '>')
            return (size_t)(c + 1 - at);
        if (is_line_end(*c) || *c == '[' || *c == '<')
            break;
    }
    return 0;
}

static size_t wide_markup_length(const char *at, const char *end)
{
    static const char *const marks[] = {
        "&nbsp;",       "&quot;",       "&#160;",       "&#39;",
        "&gt;",         "\xEF\xBC\x8C",                                 /* a wide comma */
        "\xE2\x80\x98", "\xE2\x80\x99", "\xE2\x80\x9C", "\xE2\x80\x9D", /* curly quotes */
        "\xE2\x80\xA2",                                                 /* a bullet */
        "\xE2\x86\x92",                                                 /* an arrow */
        "\xE3\x80\x82", /* an ideographic full stop */
    };
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (span_starts_with(span_between(at, end), marks[i]))
            return strlen(marks[i]);
    return blank_length(at, end);
}

size_t markup_length(const char *at, const char *end)
{
    switch (*at) {
    case ' ':
    case '\t':
    case '\v':
    case '\f':
    case '*':
    case '`':
    case '_':
    case '$':
    case '"':
    case '\'':
        return 1;
    case '\\': /* a literal \n, or Markdown's escape of what follows */
        return end - at > 1 && (at[1] == 'n' || at[1] == 'r' || at[1] == 't') ? 2 : 1;
    case '<':
        return tag_length(at, end);
    default:
        return *at == '&' || (unsigned char)*at >= 0x80 ? wide_markup_length(at, end) : 0;
    }
}

const char *skip_markup(const char *at, const char *end)
{
    for (size_t length; at < end && (length = markup_length(at, end)) > 0;)
        at += length;
    return at;
}

static bool is_wide_sign(span text)
{
    return span_starts_with(text, WIDE_COLON) || span_starts_with(text, WIDE_EQUALS);
}

/* Signs and points join, so that 1.5, 2024-01-05 and 12:30 are never taken for integers. */
static bool goes_on_word(const char *start, const char *at, const char *end)
{
    if (is_digit(*at) || is_letter(*at))
        return true;
    if ((unsigned char)*at >= 0x80)
        return !is_wide_sign(span_between(at, end)) && markup_length(at, end) == 0;
    bool before_digit = end - at > 1 && is_digit(at[1]);
    if (at == start)
        return before_digit && (*at == '-' || *at == '+' || *at == '.');
    if (*at == '.' || *at == '-' || *at == '+' || *at == '_')
        return before_digit || (end - at > 1 && is_letter(at[1]));
    return is_digit(at[-1]) &&
           (*at == '%' || (before_digit && (*at == ':' || *at == '/' || *at == '^')));
}

span word_at(const char *at, const char *end)
{
    const char *start = at;
    while (at < end && goes_on_word(start, at, end))
        at++;
    return span_between(start, at);
}

static bool is_verdict_word(span word)
{
    return span_is(word, "true") || span_is(word, "false") || span_is(word, "yes") ||
           span_is(word, "no");
}

bool is_filler(span word)
{
    static const char *const fillers[] = {"sample", "example", "your", "test", "custom",
                                          "actual", "int",     "long", "auto", "const",
                                          "let",    "var",     "val"};
    return span_find(word, fillers, COUNT_OF(fillers)) >= 0;
}

/* Takes the = or : that makes a word a name or a label. The end of the line does as well. */
static bool take_sign(const char *at, const char *end, const char **next)
{
    at = skip_markup(at, end);
    span rest = span_between(at, end);
    if (at == end || is_line_end(*at))
        *next = at;
    else if (span_starts_with(rest, ":="))
        *next = at + 2;
    else if (*at == ':' || (*at == '=' && !span_starts_with(rest, "==")))
        *next = at + 1;
    else if (is_wide_sign(rest))
        *next = at + strlen(WIDE_COLON);
    else
        return false;
    return true;
}

/* Takes what may follow a label: "Expected output:", "Sample Input #2", "Output true". */
static bool take_label_end(token_kind label, const char *at, const char *end, const char **next)
{
    static const char *const nouns[] = {"output", "answer", "result", "value"};
    span word = word_at(skip_markup(at, end), end);
    if (label == TOKEN_EXPECTED && span_find(word, nouns, COUNT_OF(nouns)) >= 0) {
        at = span_end(word);
        word = word_at(skip_markup(at, end), end);
    }
    if (is_verdict_word(word) || (word.at < end && *word.at == '[')) {
        *next = at;
        return true;
    }
    if (word.at < end && *word.at == '#')
        word = word_at(word.at + 1, end);
    return take_sign(word.length > 0 && is_digit(*word.at) ? span_end(word) : at, end, next);
}

static token_kind label_named(span word)
{
    static const char *const inputs[] = {"input", "输入", "輸入"};
    static const char *const outputs[] = {"output", "answer", "输出", "输出结果", "輸出"};
    static const char *const expectations[] = {"expected", "expected_output", "预期结果",
                                               "预期输出", "預期結果"};
    if (span_find(word, inputs, COUNT_OF(inputs)) >= 0)
        return TOKEN_INPUT;
    if (span_find(word, outputs, COUNT_OF(outputs)) >= 0)
        return TOKEN_OUTPUT;
    return span_find(word, expectations, COUNT_OF(expectations)) >= 0 ? TOKEN_EXPECTED : TOKEN_WORD;
}

/* Python's "is True" and "is not True". */
static token_kind classify_is(const char *end, const char **next)
{
    span following = word_at(skip_markup(*next, end), end);
    bool is_negated = span_is(following, "not");
    span verdict = is_negated ? word_at(skip_markup(span_end(following), end), end) : following;
    if (!span_is(verdict, "true") && !span_is(verdict, "false"))
        return TOKEN_WORD;
    *next = verdict.at;
    return is_negated ? TOKEN_DIFFERS : TOKEN_EQUALS;
}

static token_kind name_of(span word)
{
    key name = key_named(word);
    return name <= KEY_X ? (token_kind)name : TOKEN_WORD;
}

token_kind classify_word(span word, const char *end, const char **next)
{
    int64_t value;
    *next = span_end(word);
    if (!is_letter(*word.at) && number_parse(word, &value) != NUMBER_NONE)
        return TOKEN_NUMBER;
    token_kind kind = name_of(word);
    if (kind != TOKEN_WORD && take_sign(*next, end, next))
        return kind;
    if (is_verdict_word(word))
        return TOKEN_VERDICT;
    if (is_null_word(word))
        return TOKEN_NULL;
    kind = label_named(word);
    if (kind != TOKEN_WORD)
        return take_label_end(kind, *next, end, next) ? kind : TOKEN_WORD;
    if (span_is(word, "is"))
        return classify_is(end, next);
    return is_assertion_word(word, end) ? TOKEN_ASSERT : TOKEN_WORD;
}
