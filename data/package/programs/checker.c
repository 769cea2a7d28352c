/* Accepts NO where blue cannot win, and else YES with any winning move. */
#include "judge/kit/check_call.h"
#include "judge/kit/edge_test.h"

static bool check_case(void *context, const edge_case *read, failure *why)
{
    outcome game;
    edge_tree_play(&read->rooted, read->x, &game);
    checked_case checked = {.is_win = blue_wins(&game)};
    if (!edge_tree_expand(&read->rooted, &checked.board, read->memory))
        return fail_memory(why);
    (void)find_label(checked.board.label, read->n, read->x, &checked.x_node);
    checker_judge(context, &checked);
    return true;
}

static bool check_test(const void *context, const char *path, checker *to, failure *why)
{
    (void)context;
    FILE *test = fopen(path, "r");
    if (!test)
        return fail_errno(why, "cannot open %s", path);
    failure inner = {0};
    bool is_read =
        edge_test_read(test, &(edge_visitor){.context = to, .on_case = check_case}, &inner);
    (void)fclose(test);
    return is_read || fail(why, inner.kind, "%s: %s", path, inner.message);
}

int main(int argc, char **argv)
{
    const check_call call = {.judge = PROTOCOL,
                             .style = STYLE_MOVE,
                             .operands = (const char *const *)argv + 1,
                             .operand_count = (size_t)argc - 1,
                             .read_cases = check_test};
    return check_call_run(&call, stderr);
}
