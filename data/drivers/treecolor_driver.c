/* Calls a solution in LeetCode's form for each case of the `text` format. The cases and verdicts
 * keep the standard streams to themselves: the solution reads nothing, and prints to standard
 * error. No node is freed, since the solution may have freed it, or may remember its address.
 *
 * The compiler's command line defines the macros that start with TREECOLOR. */
#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef TREECOLOR_NODE
#define TREECOLOR_NODE struct TreeNode
typedef struct TreeNode {
    int val;
    struct TreeNode *left;
    struct TreeNode *right;
} TreeNode;
#endif

/* Apart from <unistd.h>, whose names a solution may use for its own. */
int treecolor_copy_descriptor(int descriptor) __asm__("dup");
int treecolor_replace_descriptor(int descriptor, int replaced) __asm__("dup2");

/* These two know the solution's types. The rest comes first, out of the reach of its macros. */
static void *treecolor_add_node(void *parent, bool is_right, long label);
static bool treecolor_solve(void *root, long nodes, long red);

static void *treecolor_build_tree(const char *array, void **nodes)
{
    size_t count = 0;
    for (size_t slot = 1; *array != ']'; slot++, array += strcspn(array, ",]"))
        if (*++array != 'n')
            nodes[count++] = treecolor_add_node(slot > 1 ? nodes[slot / 2 - 1] : NULL, slot % 2,
                                                strtol(array, NULL, 10));
    return nodes[0];
}

static long treecolor_read_number(FILE *cases)
{
    char line[32];
    return fgets(line, sizeof line, cases) ? strtol(line, NULL, 10) : 0;
}

int main(void)
{
    FILE *cases = fdopen(treecolor_copy_descriptor(0), "r");
    int verdicts = treecolor_copy_descriptor(1);
    if (!cases || !freopen("/dev/null", "r", stdin) || treecolor_replace_descriptor(2, 1) < 0)
        abort();
    char *array = NULL;
    for (size_t room = 0; getdelim(&array, &room, '\n', cases) > 0;) {
        long n = treecolor_read_number(cases);
        long x = treecolor_read_number(cases);
        void **nodes = (void **)calloc((size_t)n + 1, sizeof *nodes);
        if (!nodes)
            abort();
        bool wins = treecolor_solve(treecolor_build_tree(array, nodes), n, x);
        if (dprintf(verdicts, "%s\n", wins ? "true" : "false") < 0)
            abort();
        free((void *)nodes);
    }
    free(array);
    return fclose(cases);
}

#ifdef TREECOLOR_SOURCE

#ifdef TREECOLOR_OWN_BOOL
#undef bool
#undef true
#undef false
#endif

#define main main_of_the_solution
#include TREECOLOR_SOURCE

static void *treecolor_add_node(void *parent, _Bool is_right, long label)
{
    TREECOLOR_NODE *added = calloc(1, sizeof *added);
    TREECOLOR_NODE *above = parent;
    if (!added)
        abort();
    added->val = label;
    if (above)
        *(is_right ? &above->right : &above->left) = added;
    return added;
}

static _Bool treecolor_solve(void *root, long nodes, long red)
{
    return TREECOLOR_FUNCTION(root, nodes, red);
}

#endif
