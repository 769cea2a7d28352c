#include "judge/run/source.h"

#include <stdio.h>

#include "parse/lines.h"

static bool is(span token, const char *word)
{
    return span_equals(token, span_of(word));
}

/* `words` has a space between each two. */
static bool is_among(span token, const char *words)
{
    for (size_t length; (length = strcspn(words, " ")) > 0; words += length + (words[length] != 0))
        if (span_equals(token, (span){words, length}))
            return true;
    return false;
}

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

static bool is_name_part(char c)
{
    return is_letter(c) || is_digit(c) || c == '_' || c == '$' || (c & 0x80);
}

static bool is_name(span token)
{
    return token.length > 0 && is_name_part(*token.at);
}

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
    char definition[LONGEST_NAME];
    (void)snprintf(definition, sizeof definition, "define %.*s", (int)name.length, name.at);
    bool is_known = more.length == 0 && !span_starts_with(name, "__") &&
                    !memmem(before.at, before.length, definition, strlen(definition));
    bool is_off = is_known && is_among(name, "ONLINE_JUDGE 1 true") == is_negated;
    *open = (conditionals){open->is_off << 1 | is_off, open->is_known << 1 | is_known};
}

/* Returns the tokens that a compiler would see, or NULL. Two empty ones stand on each side, so that
 * a token's neighbours can be read unchecked. */
static const span *tokenize(language written_in, span text, buffer *storage)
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

/* Whether the tokens are these words, with a space between each two. */
static bool matches(const span *token, const char *words)
{
    for (size_t length; (length = strcspn(words, " ")) > 0; words += length + (words[length] != 0))
        if (!span_equals(*token++, (span){words, length}))
            return false;
    return true;
}

static bool starts_line(const span *token)
{
    const char *gap = span_end(token[-1]);
    return token[-1].length == 0 || memchr(gap, '\n', (size_t)(token->at - gap));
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

/* In any case, with or without `_`. */
static bool is_the_function(span token)
{
    const char *wanted = "btreegamewinningmove";
    for (size_t i = 0; i < token.length; i++)
        if ((token.at[i] != '_' || i == 0) && (!*wanted || to_lower(token.at[i]) != *wanted++))
            return false;
    return !*wanted;
}

/* Returns the bracket that closes this one, or the end. */
static const span *closing(const span *token)
{
    for (size_t depth = 0; token->length > 0; token++) {
        depth += is_among(*token, "( {");
        if (is_among(*token, ") }") && --depth == 0)
            break;
    }
    return token;
}

/* Returns the brace that opens the body, if the token is the name in a function's definition. */
static const span *body_of(const span *name)
{
    if (!is_name(*name) || !is(name[1], "(") || is_among(*name, "if for while switch catch"))
        return NULL;
    const span *token = closing(name + 1);
    token += token->length > 0;
    while (is_name(*token) || is_among(*token, "- > , .")) /* const, throws, a trailing type */
        token++;
    return is(*token, "{") ? token : NULL;
}

static bool is_definition(language written_in, const span *name)
{
    if (written_in == LANGUAGE_PYTHON)
        return is(name[-1], "def") || is(name[1], "=");
    return body_of(name) || (written_in == LANGUAGE_JAVASCRIPT && is_among(name[1], "= :"));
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
    if (!is_definition(written_in, name) ||
        (found->defines_function && !(owner && is(*owner, "Solution"))))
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

typedef struct code_block {
    span code;
    size_t indent;
    language written_in;
    source_outline outline;
} code_block;

/* The function's head, as LeetCode gives it, differs in each language. */
static language language_by_signature(span code)
{
    static const struct {
        const char *before;
        const char *after;
        language written_in;
    } heads[] = {{"bool", "( struct TreeNode *", LANGUAGE_C},
                 {"bool", "( TreeNode *", LANGUAGE_CPP},
                 {"def", "( self", LANGUAGE_PYTHON},
                 {"boolean", "( TreeNode", LANGUAGE_JAVA},
                 {"var", "= function ( root ,", LANGUAGE_JAVASCRIPT},
                 {"function", "( root ,", LANGUAGE_JAVASCRIPT}};
    buffer storage = {0};
    language found = LANGUAGE_NONE;
    for (const span *token = tokenize(LANGUAGE_NONE, code, &storage); token && token->length > 0;
         token++)
        for (size_t i = 0; is_the_function(*token) && i < COUNT_OF(heads); i++)
            if (is(token[-1], heads[i].before) && matches(token + 1, heads[i].after))
                found = heads[i].written_in;
    buffer_free(&storage);
    return found;
}

/* Takes the text up to the end of the next fenced block. A fence with no name has `usual`, if that
 * is a language. */
static bool take_block(span *rest, language usual, code_block *block)
{
    span fence = {0};
    bool is_named = false;
    while (rest->length > 0) {
        span line = take_line(&portable_kernel, rest);
        span trimmed = span_trim(line);
        if (!is_fence(trimmed))
            continue;
        if (fence.at) {
            block->code = span_between(block->code.at, line.at);
            break;
        }
        fence = trimmed;
        const char *name = fence.at;
        while (name < span_end(fence) && is_one_of(*name, "`~ {."))
            name++;
        const char *stop = name;
        while (stop < span_end(fence) && (is_name_part(*stop) || is_one_of(*stop, "+#")))
            stop++;
        is_named = stop > name;
        *block =
            (code_block){.code = *rest,
                         .indent = (size_t)(fence.at - line.at),
                         .written_in = is_named ? language_named(span_between(name, stop)) : usual};
    }
    if (fence.at && block->written_in <= LANGUAGE_CPP && usual <= LANGUAGE_CPP)
        block->written_in = usual;
    if (fence.at && !is_named && usual == LANGUAGE_NONE)
        block->written_in = language_by_signature(block->code);
    return fence.at != NULL;
}

/* A fence in a comment or a string does not count. Returns NULL if there is none. */
static const char *find_fence(language written_in, span text)
{
    for (span rest = text, token; (token = take_token(written_in, &rest)).length > 0;) {
        const char *start = token.at;
        while (start > text.at && start[-1] == ' ')
            start--;
        if (is_fence(span_between(token.at, span_end(text))) &&
            (start == text.at || start[-1] == '\n'))
            return token.at;
    }
    return NULL;
}

/* An answer may give the nodes, or the program round its function, in blocks of their own. */
static bool belongs_with(const code_block *block, const code_block *chosen)
{
    const source_outline *its = &block->outline;
    const source_outline *main = &chosen->outline;
    return block->code.at == chosen->code.at ||
           (block->written_in == chosen->written_in && !its->defines_function &&
            ((its->tree_node && !main->tree_node && block->code.at < chosen->code.at) ||
             (outline_is_solution(block->written_in, its) && main->input_line == 0)));
}

static void append_block(const code_block *block, buffer *to)
{
    for (span rest = block->code; rest.length > 0;) {
        span line = take_line(&portable_kernel, &rest);
        size_t indent = (size_t)(skip_spaces(line.at, span_end(line)) - line.at);
        indent = indent < block->indent ? indent : block->indent;
        (void)buffer_append(to, line.at + indent, line.length - indent);
        (void)buffer_append_text(to, "\n");
    }
}

static int rank_of(const code_block *block)
{
    return block->code.length == 0 ? 0
                                   : 1 + block->outline.defines_function +
                                         outline_is_solution(block->written_in, &block->outline);
}

bool source_unfence(language *written_in, buffer *text)
{
    span whole = buffer_span(text);
    language usual = *written_in;
    const char *fence = usual == LANGUAGE_NONE ? whole.at : find_fence(usual, whole);
    if (!fence)
        return true;
    /* A completion has only the fence that closes it. */
    code_block chosen = {.code = span_between(whole.at, fence), .written_in = usual};
    buffer code = {0};
    code.failed = !source_outline_add(usual, chosen.code, &chosen.outline);
    code_block block;
    for (span rest = whole; take_block(&rest, usual, &block);) {
        if (block.written_in == LANGUAGE_NONE ||
            (usual != LANGUAGE_NONE && block.written_in != usual))
            continue;
        code.failed |= !source_outline_add(block.written_in, block.code, &block.outline);
        chosen = rank_of(&block) >= rank_of(&chosen) ? block : chosen;
    }
    if (chosen.code.at == whole.at)
        append_block(&chosen, &code);
    const char *done = whole.at;
    for (span rest = whole; chosen.code.at != whole.at && take_block(&rest, usual, &block);) {
        code.failed |= !source_outline_add(block.written_in, block.code, &block.outline);
        if (!belongs_with(&block, &chosen))
            continue;
        for (; done < block.code.at; done++)
            (void)buffer_append(&code, done, *done == '\n');
        append_block(&block, &code);
        done = span_end(block.code);
    }
    *written_in = chosen.written_in;
    buffer_free(text);
    *text = code;
    return !code.failed;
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
