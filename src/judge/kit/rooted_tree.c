#include "judge/kit/rooted_tree.h"

#include <stdlib.h>

bool rooted_tree_start(rooted_tree *self, uint32_t n)
{
    free(self->nodes);
    self->n = n;
    self->nodes = (rooted_node *)calloc((size_t)n + 1, sizeof *self->nodes);
    return self->nodes != NULL;
}

void rooted_tree_add(rooted_tree *self, uint32_t u, uint32_t v)
{
    self->nodes[u].degree++;
    self->nodes[u].link ^= v;
    self->nodes[v].degree++;
    self->nodes[v].link ^= u;
}

/* Peels leaves: once a node has one neighbour left, the XOR is that one. A cycle never peels. */
bool rooted_tree_finish(rooted_tree *self)
{
    rooted_node *nodes = self->nodes;
    for (uint32_t start = 2; start <= self->n; start++) {
        for (uint32_t leaf = start; leaf != 1 && nodes[leaf].degree == 1; leaf = nodes[leaf].link) {
            rooted_node *parent = &nodes[nodes[leaf].link];
            nodes[leaf].degree = 0;
            parent->size += ++nodes[leaf].size;
            parent->degree--;
            parent->link ^= leaf;
        }
    }
    return ++nodes[1].size == self->n;
}
