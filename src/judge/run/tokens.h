/* The tokens of a source text in any of the languages, without its comments. */
#ifndef JUDGE_RUN_TOKENS_H
#define JUDGE_RUN_TOKENS_H

#include "base/buffer.h"
#include "judge/run/language.h"

/* Takes a name, a string or one other character. At the end it is empty. */
span take_token(language written_in, span *rest);

/* Returns the tokens that a compiler would see, or NULL. Two empty ones stand on each side, so that
 * a token's neighbours can be read unchecked. */
const span *tokenize(language written_in, span text, buffer *storage);

static inline bool is(span token, const char *word)
{
    return span_equals(token, span_of(word));
}

/* `words` has a space between each two. */
static inline bool is_among(span token, const char *words)
{
    for (size_t length; (length = strcspn(words, " ")) > 0; words += length + (words[length] != 0))
        if (span_equals(token, (span){words, length}))
            return true;
    return false;
}

static inline bool is_name_part(char c)
{
    return is_letter(c) || is_digit(c) || c == '_' || c == '$' || (c & 0x80);
}

static inline bool is_name(span token)
{
    return token.length > 0 && is_name_part(*token.at);
}

/* Whether the tokens are these words, with a space between each two. */
static inline bool matches(const span *token, const char *words)
{
    for (size_t length; (length = strcspn(words, " ")) > 0; words += length + (words[length] != 0))
        if (!span_equals(*token++, (span){words, length}))
            return false;
    return true;
}

static inline bool starts_line(const span *token)
{
    const char *gap = span_end(token[-1]);
    return token[-1].length == 0 || memchr(gap, '\n', (size_t)(token->at - gap));
}

/* In any case, with or without `_`. */
static inline bool is_the_function(span token)
{
    const char *wanted = "btreegamewinningmove";
    for (size_t i = 0; i < token.length; i++)
        if ((token.at[i] != '_' || i == 0) && (!*wanted || to_lower(token.at[i]) != *wanted++))
            return false;
    return !*wanted;
}

/* Returns the bracket that closes this one, or the end. */
static inline const span *closing(const span *token)
{
    for (size_t depth = 0; token->length > 0; token++) {
        depth += is_among(*token, "( {");
        if (is_among(*token, ") }") && --depth == 0)
            break;
    }
    return token;
}

/* Returns the brace that opens the body, if the token is the name in a function's definition. */
static inline const span *body_of(const span *name)
{
    if (!is_name(*name) || !is(name[1], "(") || is_among(*name, "if for while switch catch"))
        return NULL;
    const span *token = closing(name + 1);
    token += token->length > 0;
    while (is_name(*token) || is_among(*token, "- > , .")) /* const, throws, a trailing type */
        token++;
    return is(*token, "{") ? token : NULL;
}

#endif
