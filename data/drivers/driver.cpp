// Calls a solution in LeetCode's form, as driver.c does.
#include <algorithm>
#include <array>
#include <bitset>
#include <cassert>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <functional>
#include <iostream>
#include <limits>
#include <list>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <queue>
#include <set>
#include <sstream>
#include <stack>
#include <string>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#ifndef OWN_TREE_NODE
struct TreeNode {
    int val;
    TreeNode *left;
    TreeNode *right;
    TreeNode(int val = 0, TreeNode *left = nullptr, TreeNode *right = nullptr)
        : val(val), left(left), right(right)
    {
    }
};
#endif

// Apart from <unistd.h>, whose names a solution may use for its own.
namespace treecolor
{
extern "C" int copy_descriptor(int) __asm__("dup");
extern "C" int replace_descriptor(int, int) __asm__("dup2");

// These come before any of the solution's own variables, which may print or change the streams.
const int verdicts = copy_descriptor(1);
const int chatter = replace_descriptor(2, 1);

template <typename Node> void build_tree(const char *array, Node *nodes)
{
    size_t count = 0;
    for (size_t slot = 1; *array != ']'; slot++, array += strcspn(array, ",]")) {
        if (*++array == 'n')
            continue;
        nodes[count].val = static_cast<int>(strtol(array, nullptr, 10));
        if (count > 0)
            (slot % 2 ? nodes[slot / 2 - 1].right : nodes[slot / 2 - 1].left) = &nodes[count];
        count++;
    }
}

template <typename Node, typename Solver> int drive(Solver solve)
{
    char *array = nullptr;
    int n = 0;
    int x = 0;
    for (size_t room = 0; getline(&array, &room, stdin) > 0 && scanf("%d %d ", &n, &x) == 2;) {
        Node *nodes = static_cast<Node *>(calloc(n, sizeof(Node)));
        if (!nodes)
            throw std::bad_alloc();
        build_tree(array, nodes);
        if (dprintf(verdicts, "%s\n", solve(nodes, n, x) ? "true" : "false") < 0)
            return EXIT_FAILURE;
        free(nodes);
    }
    return EXIT_SUCCESS;
}
} // namespace treecolor

using namespace std;

#define main main_of_the_solution
#include <solution.cpp>
#undef main

signed main()
{
    return treecolor::drive<TreeNode>([](TreeNode *root, signed n, signed x) -> bool {
#ifdef HAS_SOLUTION_CLASS
        return make_unique<Solution>()->btreeGameWinningMove(root, n, x);
#else
        return btreeGameWinningMove(root, n, x);
#endif
    });
}
