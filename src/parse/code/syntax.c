#include "parse/code/syntax.h"

#include "base/compiler.h"

enum { HEAD = 4, WORDS_OF_A_SENTENCE = 3 };

static bool is_symbol(const code_token *each, const char *set)
{
    return each->kind > CODE_ENTRIES && is_one_of(*each->text.at, set);
}

static bool starts_like_code(const code_token head[HEAD])
{
    static const char *const keywords[] = {"assert", "def", "import", "package",
                                           "const",  "let", "var",    "val"};
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (span_equals(head[0].text, span_of(keywords[i])) && head[1].kind != CODE_END)
            return true;
    bool is_key =
        (head[1].kind == CODE_WORD || head[1].kind == CODE_STRING) && head[2].kind == CODE_COLON;
    bool binds_table = head[1].kind == CODE_ASSIGN && head[2].kind == CODE_OPEN &&
                       (head[3].kind == CODE_OPEN || head[3].kind == CODE_END) &&
                       exact_key(head[0].text) == KEY_OTHER;
    return (is_symbol(head, "{") && is_key) || (head[0].kind == CODE_WORD && binds_table);
}

/* Whether the bracket that the lexer has just passed holds one integer, as in Some(3). */
static bool wraps_integer(code_lexer ahead)
{
    code_token first = code_next(&ahead);
    return first.kind == CODE_INTEGER && code_next(&ahead).kind == CODE_CLOSE;
}

line_syntax syntax_of(const parse_rules *rules, span line)
{
    code_lexer lexer = code_lexer_of(rules, line);
    code_token head[HEAD] = {0};
    code_token last = {0};
    char initial = '\0';
    size_t count = 0;
    size_t run = 0;
    bool has_run = false;
    bool is_code = false;
    bool has_only_names = true; /* so far, as in "root, n, x =" */
    for (code_token each; (each = code_next(&lexer)).kind != CODE_END; last = each, count++) {
        if (count < HEAD)
            head[count] = each;
        if (!initial && each.kind == CODE_WORD && each.text.length > 0)
            initial = *each.text.at;
        run = each.kind == CODE_WORD || span_is(each.text, "is") ? run + 1 : 0;
        has_run |= run >= WORDS_OF_A_SENTENCE;
        bool is_call = is_symbol(&each, "(") && each.is_glued &&
                       (last.kind == CODE_WORD || last.kind == CODE_MEMBER) &&
                       (unsigned char)span_end(last.text)[-1] < 0x80 &&
                       !span_equals(last.text, span_of("O")) && !wraps_integer(lexer);
        is_code |= is_call ||
                   (last.kind == CODE_STRING && span_is(each.text, "=>") &&
                    exact_key(last.text) != KEY_OTHER) ||
                   (has_only_names && each.kind == CODE_ASSIGN && count >= 3);
        has_only_names &= each.kind == (count % 2 == 0 ? CODE_WORD : CODE_COMMA);
    }
    bool is_foreign = (unsigned char)initial >= 0x80;
    if (initial && !is_foreign && is_symbol(&last, ";{("))
        return SYNTAX_CODE;
    if (is_foreign || (initial >= 'A' && initial <= 'Z' && has_run))
        return SYNTAX_SENTENCE;
    return is_code || starts_like_code(head) ? SYNTAX_CODE : SYNTAX_EITHER;
}
