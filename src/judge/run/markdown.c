#include "judge/run/markdown.h"

#include "judge/run/tokens.h"
#include "parse/lines.h"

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

static bool declares(const span *name)
{
    return is_name(*name) &&
           (is_among(name[-1], "def class import as const let var") || body_of(name));
}

/* Whether these tokens call the name, or take a member of it if it is no variable, without having
 * declared it. */
static bool lacks(const span *token, const span *declared)
{
    bool is_variable = is_among(declared[-1], "const let var");
    bool is_used = false;
    for (; token->length > 0; token++) {
        if (!span_equals(*token, *declared) || is(token[-1], "."))
            continue;
        if (declares(token))
            return false;
        is_used |= is_among(token[1], is_variable ? "(" : "( .");
    }
    return is_used;
}

static bool supplies(const code_block *block, const code_block *user, bool *failed)
{
    buffer storage[2] = {0};
    const span *name = tokenize(block->written_in, block->code, &storage[0]);
    const span *users = tokenize(user->written_in, user->code, &storage[1]);
    bool is_needed = false;
    for (; name && users && name->length > 0 && !is_needed; name++)
        is_needed = declares(name) && lacks(users, name);
    *failed |= !name || !users;
    buffer_free(&storage[0]);
    buffer_free(&storage[1]);
    return is_needed;
}

/* An answer may give the nodes, helpers, or the program round its function in blocks of their own.
 */
static bool belongs_with(const code_block *block, const code_block *chosen, bool *failed)
{
    const source_outline *its = &block->outline;
    const source_outline *main = &chosen->outline;
    if (block->written_in != chosen->written_in || its->defines_function)
        return false;
    if (outline_is_solution(block->written_in, its))
        return main->input_line == 0;
    return block->code.at < chosen->code.at &&
           ((its->tree_node && !main->tree_node) || supplies(block, chosen, failed));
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
                                   : 1 + block->outline.has_body +
                                         outline_is_solution(block->written_in, &block->outline);
}

bool markdown_unfence(language *written_in, buffer *text)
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
        if (block.code.at != chosen.code.at && !belongs_with(&block, &chosen, &code.failed))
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
