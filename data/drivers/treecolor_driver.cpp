// Calls a solution in LeetCode's form, as the driver in C does.
#if __has_include(<bits/stdc++.h>)
#include <bits/stdc++.h>
#endif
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

#ifndef TREECOLOR_NODE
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
FILE *const cases = fdopen(copy_descriptor(0), "r");
FILE *const nothing = freopen("/dev/null", "r", stdin);
const int verdicts = copy_descriptor(1);
const int chatter = replace_descriptor(2, 1);

template <typename Node> Node *make_node(int label)
{
    Node *node;
    if constexpr (requires { new Node(label); })
        node = new Node(label);
    else if constexpr (requires { new Node(label, nullptr, nullptr); })
        node = new Node(label, nullptr, nullptr);
    else
        node = new Node();
    node->val = label;
    node->left = node->right = nullptr;
    return node;
}

// Becomes a tree of whichever nodes the function takes, wherever their type is declared.
struct any_tree {
    const char *array;

    template <typename Node> operator Node *&() const
    {
        static Node *root;
        std::vector<std::remove_const_t<Node> *> nodes;
        const char *at = array;
        for (size_t slot = 1; *at != ']'; slot++, at += strcspn(at, ",]")) {
            if (*++at == 'n')
                continue;
            nodes.push_back(make_node<std::remove_const_t<Node>>(atoi(at)));
            if (slot > 1)
                (slot % 2 ? nodes[slot / 2 - 1]->right : nodes[slot / 2 - 1]->left) = nodes.back();
        }
        return root = nodes[0];
    }
};

#ifdef TREECOLOR_NODE
using root_type = any_tree;
#else
using root_type = TreeNode *;
#endif

int drive(bool (*solve)(root_type, int, int))
{
    char *array = nullptr;
    int n = 0;
    int x = 0;
    for (size_t room = 0;
         getline(&array, &room, cases) > 0 && fscanf(cases, "%d %d ", &n, &x) == 2;)
        if (dprintf(verdicts, "%s\n", solve(any_tree{array}, n, x) ? "true" : "false") < 0)
            return EXIT_FAILURE;
    return EXIT_SUCCESS;
}
} // namespace treecolor

#ifndef TREECOLOR_OWN_NAMES
using namespace std;
#endif

#define main main_of_the_solution
#include TREECOLOR_SOURCE
#undef main

signed main()
{
    return treecolor::drive([](treecolor::root_type root, signed nodes, signed red) -> bool {
#ifdef TREECOLOR_CLASS
        return std::make_unique<TREECOLOR_CLASS>()->TREECOLOR_FUNCTION(root, nodes, red);
#else
        return TREECOLOR_FUNCTION(root, nodes, red);
#endif
    });
}
