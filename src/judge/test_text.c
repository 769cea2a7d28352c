#include "judge/test_text.h"

#include "judge/answer_line.h"
#include "judge/kit/edge_test.h"

static bool visit_text(span test, const edge_visitor *visitor, failure *why)
{
    FILE *stream = fmemopen((char *)test.at, test.length, "r");
    if (!stream)
        return fail_errno(why, "cannot read a test in memory");
    bool is_read = edge_test_read(stream, visitor, why);
    (void)fclose(stream);
    return is_read;
}

static bool append_answer(void *context, const edge_case *read, failure *why)
{
    outcome game;
    edge_tree_play(&read->rooted, read->x, &game);
    return answer_line_append(STYLE_MOVE, &game, context) || fail_memory(why);
}

bool test_text_answer(span test, buffer *to, failure *why)
{
    return visit_text(test, &(edge_visitor){.context = to, .on_case = append_answer}, why);
}

static bool keep_largest(void *context, const edge_case *read, failure *why)
{
    outcome *largest = context;
    (void)why;
    if (read->n > largest->n)
        edge_tree_play(&read->rooted, read->x, largest);
    return true;
}

bool test_text_play_largest(span test, outcome *game, failure *why)
{
    *game = (outcome){0};
    return visit_text(test, &(edge_visitor){.context = game, .on_case = keep_largest}, why);
}
