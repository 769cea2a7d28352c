#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "judge/kit/checker.h"
#include "judge/kit/rooted_tree.h"

/* Blue wins exactly if one of the regions around x is more than half of the tree. */
static bool blue_wins(const rooted_tree *board, uint32_t x)
{
    bool wins = board->n - board->nodes[x].size > board->n / 2;
    for (uint32_t node = 2; node <= board->n; node++)
        wins |= board->nodes[node].link == x && board->nodes[node].size > board->n / 2;
    return wins;
}

static uint32_t size_of_ancestor(const rooted_node *nodes, int64_t node, uint32_t steps)
{
    for (; steps > 0; steps--)
        node = nodes[node].link;
    return nodes[node].size;
}

/* The players race towards each other, red first. Blue gets its side of the edge where they meet.
 */
static uint32_t score_of(const void *context, int64_t x, int64_t y)
{
    const rooted_tree *board = (const rooted_tree *)context;
    const rooted_node *nodes = board->nodes;
    if (y < 1 || y > board->n)
        return 0;
    int64_t ends[2] = {x, y};
    uint32_t steps[2] = {0, 0}; /* up to their common ancestor, which the smaller subtree is not */
    while (ends[0] != ends[1]) {
        int lower = nodes[ends[1]].size < nodes[ends[0]].size;
        ends[lower] = nodes[ends[lower]].link;
        steps[lower]++;
    }
    uint32_t distance = steps[0] + steps[1];
    return (distance - 1) / 2 < steps[1] ? size_of_ancestor(nodes, y, (distance - 1) / 2)
                                         : board->n - size_of_ancestor(nodes, x, distance / 2);
}

/* Returns 0 for anything but a number from 1 to `most`. */
static uint32_t read_number(byte_reader *text, uint32_t most)
{
    output_token token = read_token(text);
    int64_t value = 0;
    return token_integer(&token, &value) == TOKEN_INTEGER && value > 0 && value <= most
               ? (uint32_t)value
               : 0;
}

static bool check_case(byte_reader *text, rooted_tree *board, checker *to)
{
    uint32_t n = read_number(text, INT32_MAX);
    uint32_t x = read_number(text, n);
    if (x == 0 || !rooted_tree_start(board, n))
        return false;
    for (uint32_t edges = 1; edges < n; edges++) {
        uint32_t u = read_number(text, n);
        uint32_t v = read_number(text, n);
        if (u == 0 || v == 0)
            return false;
        rooted_tree_add(board, u, v);
    }
    if (!rooted_tree_finish(board))
        return false;
    checked_case game = {blue_wins(board, x), n, x, board, score_of};
    checker_judge(to, &game);
    return true;
}

static bool check_test(const void *context, const char *path, checker *to, failure *why)
{
    (void)context;
    FILE *test = fopen(path, "rb");
    if (!test)
        return fail_errno(why, "cannot open %s", path);
    byte_reader text;
    byte_reader_start(&text, test, path);
    rooted_tree board = {0, NULL};
    uint32_t cases = read_number(&text, UINT32_MAX);
    bool is_read = cases > 0;
    for (; is_read && cases > 0; cases--)
        is_read = check_case(&text, &board, to);
    is_read = is_read && read_token(&text).text[0] == '\0';
    free(board.nodes);
    (void)fclose(test);
    return byte_reader_check(&text, why) &&
           (is_read || fail(why, FAILURE_DAMAGE, "%s is no valid test, or memory ran out", path));
}

/* Kattis's third argument is a folder, and testlib's a file. CMS also gives three files, but says
 * who it is when it compiles. */
static protocol protocol_of(char *const *operands, size_t count)
{
    struct stat third;
    if (count >= 3 && stat(operands[2], &third) == 0 && S_ISDIR(third.st_mode))
        return PROTOCOL_KATTIS;
#ifdef CMS
    return PROTOCOL_CMS;
#else
    return PROTOCOL_TESTLIB;
#endif
}

int main(int argc, char **argv)
{
    size_t operands = 0;
    for (int i = 1; i < argc;
         i++) { /* testlib's options, which each have a value, change nothing */
        if (strcmp(argv[i], "--testset") == 0 || strcmp(argv[i], "--group") == 0 ||
            strcmp(argv[i], "--testOverviewLogFileName") == 0)
            i++;
        else
            argv[operands++] = argv[i];
    }
    const check_call call = {
        protocol_of(argv, operands), STYLE, (const char *const *)argv, operands, check_test, NULL};
    return check_call_run(&call, stderr);
}
