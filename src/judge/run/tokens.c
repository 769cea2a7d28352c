#include "judge/run/tokens.h"

#include <stdio.h>

#include "parse/lines.h"

static const char *skip_past(const char *at, const char *end, const char *closer)
{
    const char *found = memmem(at, (size_t)(end - at), closer, strlen(closer));
    return found ? found + strlen(closer) : end;
}

/* An unclosed quote may be part of a pattern, so only a backtick goes further. */
static const char *skip_string(const char *at, const char *end)
{
    char triple[] = {*at, *at, *at, '\0'};
    if (span_starts_with(span_between(at, end), triple))
        return skip_past(at + 3, end, triple);
    for (at++; at < end && *at != *triple && (*at != '\n' || *triple == '`'); at++)
        at += *at == '\\' && at + 1 < end;
    return at + (at < end);
}

span take_token(language written_in, span *rest)
{
    const char *end = span_end(*rest);
    const char *at = skip_blanks(rest->at, end);
    bool is_python = written_in == LANGUAGE_PYTHON;
    for (;; at = skip_blanks(at, end)) {
        if (span_starts_with(span_between(at, end), is_python ? "#" : "//"))
            at = skip_past(at, end, "\n");
        else if (!is_python && span_starts_with(span_between(at, end), "/*"))
            at = skip_past(at + 2, end, "*/");
        else
            break;
    }
    const char *stop = at;
    while (stop < end &&
           (is_name_part(*stop) || (*stop == '\'' && is_digit(*at)))) /* as in 1'000 */
        stop++;
    if (stop == at && at < end) {
        bool is_template =
            *at == '`' && (written_in == LANGUAGE_JAVASCRIPT || is_fence(span_between(at, end)));
        stop = is_quote(*at) || is_template ? skip_string(at, end) : at + 1;
    }
    *rest = span_between(stop, end);
    return span_between(at, stop);
}

/* The conditionals of C that are open, each as a bit, with the innermost lowest. */
typedef struct conditionals {
    uint64_t is_off;
    uint64_t is_known;
} conditionals;

/* It knows `#if 0`, and tests of one macro, such as LOCAL. Of others, both branches count. */
static void follow_directive(conditionals *open, span before, span line)
{
    span directive = take_token(LANGUAGE_C, &line);
    if (is(directive, "endif"))
        *open = (conditionals){open->is_off >> 1, open->is_known >> 1};
    if (is_among(directive, "else elif"))
        open->is_off ^= open->is_known & 1;
    if (is(directive, "elif") && !(open->is_off & 1))
        open->is_known &= ~UINT64_C(1);
    if (!is_among(directive, "if ifdef ifndef"))
        return;
    bool is_negated = is(directive, "ifndef");
    span name = take_token(LANGUAGE_C, &line);
    for (; is_among(name, "! defined ("); name = take_token(LANGUAGE_C, &line))
        is_negated ^= is(name, "!");
    span more = take_token(LANGUAGE_C, &line);
    more = is(more, ")") ? take_token(LANGUAGE_C, &line) : more;
    char definition[256];
    (void)snprintf(definition, sizeof definition, "define %.*s", (int)name.length, name.at);
    bool is_known = more.length == 0 && !span_starts_with(name, "__") &&
                    !memmem(before.at, before.length, definition, strlen(definition));
    bool is_off = is_known && is_among(name, "ONLINE_JUDGE 1 true") == is_negated;
    *open = (conditionals){open->is_off << 1 | is_off, open->is_known << 1 | is_known};
}

const span *tokenize(language written_in, span text, buffer *storage)
{
    const span first[] = {{text.at, 0}, {text.at, 0}};
    const span last[] = {{span_end(text), 0}, {span_end(text), 0}};
    conditionals open = {0};
    (void)buffer_append(storage, first, sizeof first);
    for (span rest = text, token; (token = take_token(written_in, &rest)).length > 0;) {
        if (written_in <= LANGUAGE_CPP && is(token, "#"))
            follow_directive(&open, span_between(text.at, token.at),
                             span_between(rest.at, skip_past(rest.at, span_end(rest), "\n")));
        if (!open.is_off)
            (void)buffer_append(storage, &token, sizeof token);
    }
    (void)buffer_append(storage, last, sizeof last);
    return storage->failed ? NULL : (const span *)storage->bytes + COUNT_OF(first);
}
