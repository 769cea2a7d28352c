#include "judge/run/source_code.h"

static bool is_name_part(char c)
{
    return is_letter(c) || is_digit(c) || c == '_' || c == '$';
}

static const char *skip_past(const char *at, const char *end, const char *closer)
{
    const char *found = memmem(at, (size_t)(end - at), closer, strlen(closer));
    return found ? found + strlen(closer) : end;
}

/* A quote that its line does not close may be part of a pattern, so only a backtick goes further.
 */
static const char *skip_string(const char *at, const char *end)
{
    char triple[] = {*at, *at, *at, '\0'};
    if (span_starts_with(span_between(at, end), triple))
        return skip_past(at + 3, end, triple);
    for (at++; at < end && *at != *triple && (*at != '\n' || *triple == '`'); at++)
        at += *at == '\\' && at + 1 < end;
    return at + (at < end);
}

/* Takes a name, a string or one other character. At the end it is empty. */
static span take_token(language written_in, span *rest)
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
    if (stop == at && at < end)
        stop = is_quote(*at) || *at == '`' ? skip_string(at, end) : at + 1;
    *rest = span_between(stop, end);
    return span_between(at, stop);
}

static bool is(span token, const char *word)
{
    return span_equals(token, span_of(word));
}

static bool reads_standard_input(span before, span token, span after)
{
    return (is(token, "stdin") && (is(before, ".") || is(before, "import") || is(after, "."))) ||
           span_contains(token, "/dev/stdin") ||
           ((is(before, "open") || is(before, "read")) && is(token, "(") && is(after, "0"));
}

/* A script has an entry point if it asks whether it is the program, or reads its input. */
static bool is_entry_point(language written_in, span before, span token, span after)
{
    switch (written_in) {
    case LANGUAGE_PYTHON:
        return (is(token, "__name__") && !is(before, ".")) ||
               (is(token, "input") && is(after, "(")) || reads_standard_input(before, token, after);
    case LANGUAGE_JAVASCRIPT:
        return is(token, "readFileSync") || reads_standard_input(before, token, after) ||
               (is(before, "require") && is(token, ".") && is(after, "main"));
    default:
        return is(token, "main") && is(after, "(") && !is(before, ".");
    }
}

source_outline outline_of(language written_in, span source)
{
    source_outline found = {0};
    span before = span_of("");
    span outer_class = {0};
    bool is_public = false;
    size_t depth = 0;
    for (span token = take_token(written_in, &source), after; token.length > 0;
         before = token, token = after) {
        after = take_token(written_in, &source);
        depth = is(token, "{") ? depth + 1 : depth - (depth > 0 && is(token, "}"));
        is_public = is(token, "public") || (is_public && !is(token, "{") && !is(token, ";"));
        if (depth == 0 && is(before, "class") && is_name_part(*token.at)) {
            outer_class = token;
            found.public_class = is_public ? token : found.public_class;
        }
        if (written_in == LANGUAGE_JAVA && before.length == 0 && is(token, "package"))
            found.package = span_between(token.at, skip_past(token.at, span_end(source), ";"));
        found.has_function |= is(token, "btreeGameWinningMove");
        found.has_solution_class |= is(token, "Solution");
        found.has_tree_node |= is(token, "TreeNode") && is(after, "{") &&
                               (is(before, "struct") || is(before, "class"));
        if (is_entry_point(written_in, before, token, after) && !found.entry_point.at) {
            found.entry_point = token;
            found.main_class = outer_class;
        }
    }
    return found;
}
