/* Calls a solution in LeetCode's form for each case of the `text` format. The verdicts keep
 * standard output to themselves: what the solution prints goes to standard error. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Laid out as the solution's struct TreeNode. */
typedef struct node {
    int val;
    struct node *children[2];
} node;

bool solve(node *root, int n, int x) __asm__("btreeGameWinningMove");

static void build_tree(const char *array, node *nodes)
{
    size_t count = 0;
    for (size_t slot = 1; *array != ']'; slot++, array += strcspn(array, ",]")) {
        if (*++array == 'n')
            continue;
        nodes[count].val = (int)strtol(array, NULL, 10);
        if (count > 0)
            nodes[slot / 2 - 1].children[slot % 2] = &nodes[count];
        count++;
    }
}

static int read_number(void)
{
    char line[32];
    return fgets(line, sizeof line, stdin) ? (int)strtol(line, NULL, 10) : 0;
}

#undef main
int main(void)
{
    int verdicts = dup(STDOUT_FILENO);
    if (verdicts < 0 || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
        return EXIT_FAILURE;
    char *array = NULL;
    for (size_t room = 0; getline(&array, &room, stdin) > 0;) {
        int n = read_number();
        int x = read_number();
        node *nodes = calloc((size_t)n + 1, sizeof *nodes);
        if (!nodes)
            abort();
        build_tree(array, nodes);
        if (dprintf(verdicts, "%s\n", solve(nodes, n, x) ? "true" : "false") < 0)
            abort();
        free(nodes);
    }
    free(array);
    return EXIT_SUCCESS;
}
