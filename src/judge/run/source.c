#include "judge/run/source.h"

#include <stdio.h>

#include "judge/run/tokens.h"
#include "parse/lines.h"

language language_named(span name)
{
    static const char *const names[] = {[LANGUAGE_C] = "c",
                                        [LANGUAGE_CPP] = "cpp cc cxx c++ h hpp hh",
                                        [LANGUAGE_PYTHON] = "py py3 python python3",
                                        [LANGUAGE_JAVA] = "java",
                                        [LANGUAGE_JAVASCRIPT] =
                                            "js mjs cjs javascript node nodejs"};
    char lower[16];
    name.length = name.length < sizeof lower ? name.length : 0;
    for (size_t i = 0; i < name.length; i++)
        lower[i] = to_lower(name.at[i]);
    language found = 0;
    while (found < LANGUAGE_NONE && !is_among((span){lower, name.length}, names[found]))
        found++;
    return found;
}

static void blank(buffer *text, const char *from, const char *to)
{
    for (char *at = text->bytes + (from - text->bytes); at < to; at++)
        *at = (char)(is_line_end(*at) ? *at : ' ');
}

static void copy_name(char to[LONGEST_NAME], span name)
{
    (void)snprintf(to, LONGEST_NAME, "%.*s", (int)name.length, name.at);
}

static bool is_definition(language written_in, const span *name)
{
    if (written_in == LANGUAGE_PYTHON)
        return is(name[-1], "def") || is(name[1], "=");
    return body_of(name) || (written_in == LANGUAGE_JAVASCRIPT && is_among(name[1], "= :"));
}

static bool has_body(language written_in, const span *name)
{
    const span *start = written_in == LANGUAGE_PYTHON ? closing(name + 1) : body_of(name);
    while (written_in == LANGUAGE_PYTHON && start->length > 0 && !is(*start, ":"))
        start++;
    return !start || !(is_among(start[1], "} pass") || matches(start + 1, ". . ."));
}

/* A call whose result is dropped only waits for a key. */
static bool mentions_input(language written_in, const span *token)
{
    if (is_among(*token, "open read fdopen FileIO") && matches(token + 1, "( 0"))
        return true;
    switch (written_in) {
    case LANGUAGE_PYTHON:
        return is_among(*token, "stdin __stdin__ fileinput raw_input") ||
               (is(*token, "input") && !(starts_line(token) && is(token[1], "(") &&
                                         is_among(token[-1], ") :") && token[2].length > 2));
    case LANGUAGE_JAVASCRIPT:
        return is_among(*token, "stdin readFileSync readFile readSync createReadStream");
    case LANGUAGE_JAVA:
        return (is_among(*token, "System FileDescriptor") && is_among(token[2], "in *")) ||
               matches(token, "IO . readln");
    default:
        if (is_among(token[-1], "; { } :") &&
            (matches(token, "getchar ( ) ;") || matches(token, "cin . get ( ) ;")))
            return false;
        return is_among(*token, "cin wcin stdin STDIN_FILENO scanf scanf_s gets getchar "
                                "getchar_unlocked") &&
               !matches(token + 1, ". tie") && !matches(token + 1, ". sync_with_stdio");
    }
}

enum { DEEPEST_SCOPE = 8 };

/* The braces that are open. Each has the token of its class or namespace, or NULL. */
typedef struct scopes {
    const span *names[DEEPEST_SCOPE];
    size_t depth;
    const span *next;
} scopes;

static void follow_scopes(scopes *open, const span *token)
{
    if (is_name(*token) && is_among(token[-1], "class struct namespace enum interface"))
        open->next = token;
    if (is(*token, "{") && open->depth++ < DEEPEST_SCOPE)
        open->names[open->depth - 1] = open->next;
    open->depth -= open->depth > 0 && is(*token, "}");
    if (is_among(*token, "{ ; ("))
        open->next = NULL;
}

/* Returns the innermost name. */
static const span *write_scopes(const scopes *open, const char *separator, char to[LONGEST_NAME])
{
    const span *last = NULL;
    *to = '\0';
    for (size_t i = 0; i < open->depth && i < DEEPEST_SCOPE; i++) {
        const span *name = open->names[i];
        size_t length = strlen(to);
        if (name)
            (void)snprintf(to + length, LONGEST_NAME - length, "%.*s%s", (int)name->length,
                           name->at, separator);
        last = name ? name : last;
    }
    return last;
}

/* Of several definitions the first counts, unless a later one is in a class named Solution. */
static void note_function(language written_in, const scopes *open, const span *name,
                          source_outline *found)
{
    char scope[LONGEST_NAME];
    const span *owner = write_scopes(open, "::", scope);
    if (!*found->function)
        copy_name(found->function, *name);
    if (!is_definition(written_in, name))
        return;
    found->has_body |= has_body(written_in, name);
    if (found->defines_function && !(owner && is(*owner, "Solution")))
        return;
    if (written_in == LANGUAGE_CPP && matches(name - 2, ": :")) {
        size_t length = strlen(scope);
        owner = name - 3;
        (void)snprintf(scope + length, sizeof scope - length, "%.*s::", (int)owner->length,
                       owner->at);
    }
    copy_name(found->function, *name);
    copy_name(found->scope, span_of(scope));
    found->defines_function = true;
    found->is_member = owner && !is(owner[-1], "namespace");
}

static void note_tree_node(const span *name, source_outline *found)
{
    if (is_among(name[-1], "struct class") && is_among(name[1], "{ : final"))
        found->tree_node = "struct TreeNode";
    else if (!found->tree_node && (matches(name - 1, "} TreeNode") && is_among(name[1], "; ,")))
        found->tree_node = "TreeNode";
}

bool source_outline_add(language written_in, span text, source_outline *found)
{
    buffer storage = {0};
    scopes open = {0};
    const span *token = tokenize(written_in, text, &storage);
    for (; token && token->length > 0; token++) {
        follow_scopes(&open, token);
        if (is_the_function(*token))
            note_function(written_in, &open, token, found);
        if (is(*token, "TreeNode"))
            note_tree_node(token, found);
        if (!found->has_main && matches(token, "main (") && !is(token[-1], ".")) {
            found->has_main = true;
            if (write_scopes(&open, "$", found->main_class))
                found->main_class[strlen(found->main_class) - 1] = '\0';
        }
        bool reopens = span_contains(*token, "/dev/stdin") || span_contains(*token, "/fd/0") ||
                       is(*token, "mmap");
        if (found->input_line == 0 && (reopens || mentions_input(written_in, token)))
            found->input_line =
                1 + count_line_ends(&portable_kernel, span_between(text.at, token->at));
        found->reopens_input |= reopens;
        found->has_own_bool |= matches(token, "bool ;");
        found->prints |= is_among(*token, "print stdout write console writeSync");
        found->is_module |=
            is_among(*token, "import export") && starts_line(token) && !is_among(token[1], "( :");
    }
    buffer_free(&storage);
    return token != NULL;
}

bool outline_is_solution(language written_in, const source_outline *self)
{
    bool is_script = written_in == LANGUAGE_PYTHON || written_in == LANGUAGE_JAVASCRIPT;
    return self->defines_function ||
           (self->input_line > 0 && (is_script ? self->prints : self->has_main));
}

static void add_path(buffer *paths, span start, const char *ending)
{
    (void)buffer_printf(paths, "%.*s%s%c", (int)start.length, start.at, ending, '\0');
}

/* The name in an #include that starts at this token, or no text. */
static span included_name(const span *token)
{
    if (!matches(token, "# include") || token[2].length == 0)
        return (span){0};
    if (*token[2].at == '"' && token[2].length > 2)
        return (span){token[2].at + 1, token[2].length - 2};
    const span *end = token + 3;
    while (end->length > 0 && !is(*end, ">") && !starts_line(end))
        end++;
    return is(token[2], "<") && is(*end, ">") ? span_between(token[2].at + 1, end->at) : (span){0};
}

/* `from a.b import c, d` may need a, a/b, a/b/c and a/b/d. */
static void list_modules(const span *keyword, buffer *paths)
{
    char path[LONGEST_NAME] = "";
    size_t length = 0;
    size_t base = 0;
    for (const span *token = keyword + 1; token->length > 0 && !starts_line(token); token++) {
        if (is(*token, "import")) {
            base = length;
        } else if (is(*token, ",")) {
            length = base;
        } else if (is_name(*token) && length + token->length + 1 < sizeof path) {
            memcpy(path + length, token->at, token->length);
            length += token->length;
            add_path(paths, (span){path, length}, ".py");
            add_path(paths, (span){path, length}, "/__init__.py");
            path[length++] = '/';
        }
    }
}

static bool declares_type(const span *token, span name)
{
    for (; token->length > 0; token++)
        if (span_equals(*token, name) && is_among(token[-1], "class interface enum record"))
            return true;
    return false;
}

static void list_needs_at(language written_in, const span *first, const span *token, buffer *paths)
{
    static const char *const script_endings[] = {"", ".js", "/index.js"};
    span header = included_name(token);
    if (written_in <= LANGUAGE_CPP && header.at)
        add_path(paths, header, "");
    if (written_in == LANGUAGE_PYTHON && is_among(*token, "import from"))
        list_modules(token, paths);
    if (written_in == LANGUAGE_JAVA && *token->at >= 'A' && *token->at <= 'Z' &&
        !declares_type(first, *token))
        add_path(paths, *token, ".java");
    bool names_file = written_in == LANGUAGE_JAVASCRIPT && token->length > 3 &&
                      token->at[1] == '.' &&
                      (is_among(token[-1], "from import") || is_among(token[-2], "require import"));
    for (size_t i = 0; names_file && i < COUNT_OF(script_endings); i++)
        add_path(paths, (span){token->at + 1, token->length - 2}, script_endings[i]);
}

bool source_list_needs(language written_in, span text, buffer *paths)
{
    buffer storage = {0};
    const span *first = tokenize(written_in, text, &storage);
    for (const span *token = first; token && token->length > 0; token++)
        list_needs_at(written_in, first, token, paths);
    buffer_free(&storage);
    return first && !paths->failed;
}

/* All classes come to lie in one folder, in files of any name. */
static void detach_java(const span *token, size_t depth, buffer *text)
{
    if (depth == 0 && is(*token, "public"))
        blank(text, token->at, span_end(*token));
    if (is(*token, "TreeNode")) { /* with the name of a package before it */
        const span *start = token;
        while (is(start[-1], ".") && is_name(start[-2]) && *start[-2].at >= 'a')
            start -= 2;
        blank(text, start->at, token->at);
    }
    if (depth > 0 || !is_among(*token, "package import"))
        return;
    const span *end = token;
    while (end->length > 0 && !is(*end, ";"))
        end++;
    if (is(*token, "package") || is(end[-1], "TreeNode") ||
        !is_among(token[1 + is(token[1], "static")], "java javax module"))
        blank(text, token->at, span_end(*end));
}

bool source_detach(language written_in, bool drops_includes, buffer *text)
{
    buffer storage = {0};
    scopes open = {0};
    const span *token = tokenize(written_in, buffer_span(text), &storage);
    for (; token && token->length > 0; token++) {
        follow_scopes(&open, token);
        span header = written_in <= LANGUAGE_CPP ? included_name(token) : (span){0};
        if (written_in == LANGUAGE_JAVA)
            detach_java(token, open.depth, text);
        else if (drops_includes &&
                 (span_starts_with(header, "/") || span_starts_with(header, "..")))
            blank(text, token->at, span_end(header) + 1);
    }
    buffer_free(&storage);
    return token != NULL;
}

static bool calls_any(const span *token, const span *end, const buffer *names)
{
    for (; token < end; token++)
        for (size_t i = 0; is(token[1], "(") && i < names->length / sizeof(span); i++)
            if (span_equals(*token, ((const span *)names->bytes)[i]))
                return true;
    return false;
}

/* A definition starts after the statement, label or directive before it. */
static const span *start_of_definition(const span *name)
{
    const span *start = name;
    while (start[-1].length > 0 && !is_among(start[-1], "; { } #") &&
           !(is(start[-1], ":") && is_among(start[-2], "public private protected")))
        start--;
    if (is(start[-1], "#"))
        while (start < name && !starts_line(start))
            start++;
    return start;
}

/* `dropped` starts with the function's name, and gains that of each caller. Returns whether it
 * did. The caller of a caller may stand before it, and then takes another pass. */
static bool drop_callers(const span *token, buffer *dropped, buffer *ranges)
{
    size_t known = dropped->length;
    ranges->length = 0;
    for (; token->length > 0; token++) {
        const span *body = body_of(token);
        const span *end = body ? closing(body) : token;
        if (body && !is_the_function(*token) &&
            (is(*token, "main") || calls_any(body, end, dropped))) {
            span range = span_between(start_of_definition(token)->at, span_end(*end));
            (void)buffer_append(ranges, &range, sizeof range);
            if (!calls_any(token, token + 1, dropped))
                (void)buffer_append(dropped, token, sizeof *token);
        } else if (is(*token, "@") && is_name(token[1]) && !is(token[1], "interface")) {
            end = is(token[2], "(") ? closing(token + 2) : token + 1;
            span range = span_between(token->at, span_end(*end));
            (void)buffer_append(ranges, &range, sizeof range);
        }
        token = end->length > 0 ? end : end - 1;
    }
    return dropped->length > known;
}

bool source_drop_demonstration(language written_in, const char *function, buffer *text)
{
    enum { MOST_PASSES = 8 };
    buffer storage = {0};
    buffer dropped = {0};
    buffer ranges = {0};
    const span *first = tokenize(written_in, buffer_span(text), &storage);
    span name = span_of(function);
    (void)buffer_append(&dropped, &name, sizeof name);
    for (int pass = 0; first && pass < MOST_PASSES && drop_callers(first, &dropped, &ranges);)
        pass++;
    for (size_t i = 0; i < ranges.length / sizeof(span); i++) {
        for (span rest = ((const span *)ranges.bytes)[i]; rest.length > 0;) {
            span line = take_line(&portable_kernel, &rest);
            if (!span_starts_with(span_trim(line), "#")) /* its #endif may lie outside */
                blank(text, line.at, span_end(line));
        }
    }
    bool has_memory = first && !dropped.failed && !ranges.failed;
    buffer_free(&storage);
    buffer_free(&dropped);
    buffer_free(&ranges);
    return has_memory;
}
