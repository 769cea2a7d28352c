/* Accepts NO where blue cannot win, and else YES with any winning move. */
#include "judge/kit/check_call.h"
#include "judge/kit/edge_test.h"

static bool pose_case(void *context, const edge_case *read, failure *why)
{
    outcome game;
    edge_tree_play(&read->rooted, read->x, &game);
    posed_case posed = {.is_win = blue_wins(&game)};
    if (!edge_tree_expand(&read->rooted, &posed.board, read->memory))
        return fail_memory(why);
    (void)find_label(posed.board.label, read->n, read->x, &posed.x_node);
    checker_pose(context, &posed);
    return true;
}

static bool pose_test(const void *context, const char *path, checker *to, failure *why)
{
    (void)context;
    FILE *test = fopen(path, "r");
    if (!test)
        return fail_errno(why, "cannot open %s", path);
    failure cause = {0};
    bool is_posed =
        edge_test_read(test, &(edge_visitor){.context = to, .on_case = pose_case}, &cause);
    (void)fclose(test);
    return is_posed || fail(why, cause.kind, "%s: %s", path, cause.message);
}

int main(int argc, char **argv)
{
    const check_call call = {.judge = PROTOCOL,
                             .style = STYLE_MOVE,
                             .operands = (const char *const *)argv + 1,
                             .operand_count = (size_t)argc - 1,
                             .pose_cases = pose_test};
    return check_call_run(&call, stderr);
}
