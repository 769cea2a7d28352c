#include "parse/text/assertion.h"

static bool has_part(span word, const char *part)
{
    size_t length = strlen(part);
    for (size_t at = 0; at + length <= word.length; at++)
        if (span_is((span){word.at + at, length}, part))
            return true;
    return false;
}

static bool ends_with(span word, const char *ending)
{
    size_t length = strlen(ending);
    return word.length >= length && span_is((span){span_end(word) - length, length}, ending);
}

static bool is_macro(span word)
{
    return span_starts_with(word, "REQUIRE") || span_starts_with(word, "CHECK") ||
           span_starts_with(word, "EXPECT_");
}

bool is_assertion_word(span word, const char *end)
{
    bool is_called = span_end(word) < end && (*span_end(word) == '(' || *span_end(word) == '!');
    return span_is(word, "assert") ||
           (is_called && (has_part(word, "assert") || span_is(word, "expect") || is_macro(word) ||
                          span_starts_with(word, "require.")));
}

/* With no comparison, these claim that the call is true. */
static bool is_bare_assertion(span word)
{
    return ends_with(word, "assert") || ends_with(word, "assert.ok") || span_is(word, "require") ||
           span_is(word, "check");
}

/* assertFalse, isTrue, toBeFalsy and Is.False name a verdict, as true and false do. */
static answer verdict_in(span word)
{
    if (ends_with(word, "true") || ends_with(word, "truthy"))
        return ANSWER_TRUE;
    return ends_with(word, "false") || ends_with(word, "falsy") ? ANSWER_FALSE : ANSWER_NONE;
}

static bool is_negation(span word)
{
    static const char *const parts[] = {"not.",      ".not",    "notequal", "not_equal",
                                        "notstrict", "notsame", "isnot"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (has_part(word, parts[i]))
            return true;
    return span_is(word, "not") || ends_with(word, "_ne");
}

typedef struct claim_parts {
    char quote; /* of the string that is open, whose words are only a message */
    bool is_negated;
    bool compares;
    answer named;
} claim_parts;

/* Quotes and ! give no tokens, so they are found between them. */
static void read_gap(claim_parts *parts, const char *at, const char *end)
{
    for (; at < end; at++) {
        if (parts->quote ? *at == parts->quote : *at == '"' || *at == '\'')
            parts->quote = (char)(parts->quote ? '\0' : *at);
        else if (!parts->quote && *at == '!' && !is_letter(at[-1])) /* not Rust's assert!( */
            parts->is_negated = !parts->is_negated;
    }
}

static void read_token(claim_parts *parts, const token *each, bool follows_comparison)
{
    if (each->kind == TOKEN_EQUALS || each->kind == TOKEN_DIFFERS) {
        parts->compares = true;
        parts->is_negated ^= each->kind == TOKEN_DIFFERS;
    } else if (each->kind == TOKEN_NUMBER && follows_comparison) {
        parts->named = answer_parse(each->text);
    } else if (each->kind == TOKEN_VERDICT || each->kind == TOKEN_WORD ||
               each->kind == TOKEN_ASSERT) {
        parts->is_negated ^= is_negation(each->text);
        if (verdict_in(each->text) != ANSWER_NONE) /* assertFalse(f() == False) claims true */
            parts->named = parts->named == ANSWER_NONE
                               ? verdict_in(each->text)
                               : answer_of(parts->named == verdict_in(each->text));
    }
}

claim read_claim(const text_line *line, size_t index)
{
    const token *first = token_at(line, index);
    const token *end = token_at(line, token_count(line));
    claim_parts parts = {0};
    read_token(&parts, first, false);
    for (const token *each = first + 1; each < end; each++) {
        read_gap(&parts, span_end(each[-1].text), each->text.at);
        if (parts.quote)
            continue;
        if (each->kind == TOKEN_ASSERT || each->kind == TOKEN_COMMENT)
            break;
        read_token(&parts, each, each[-1].kind == TOKEN_EQUALS || each[-1].kind == TOKEN_DIFFERS);
    }
    if (parts.named == ANSWER_NONE && !parts.compares && is_bare_assertion(first->text))
        parts.named = ANSWER_TRUE;
    if (!is_verdict(parts.named))
        return (claim){ANSWER_NONE, parts.is_negated};
    bool is_true = (parts.named == ANSWER_TRUE) != parts.is_negated;
    return (claim){answer_of(is_true), !is_true};
}
