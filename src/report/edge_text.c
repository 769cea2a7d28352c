#include "report/edge_text.h"

#include "base/number.h"
#include "base/rng.h"

void edges_append_pair(uint32_t first, uint32_t second, buffer *to)
{
    char *at = buffer_reserve(to, 2 * (size_t)NUMBER_ROOM);
    if (!at)
        return;
    at = write_unsigned(at, first);
    *at++ = ' ';
    at = write_unsigned(at, second);
    *at++ = '\n';
    to->length = (size_t)(at - to->bytes);
}

static uint32_t edge_label(const tree *written, bool keeps_labels, uint32_t node)
{
    if (!keeps_labels || node == 0)
        return node + 1;
    return (uint32_t)written->label[written->label[node] == 1 ? 0 : node];
}

static void append_by_child(const uint32_t *parent_of, uint32_t n, buffer *to)
{
    for (uint32_t child = 2; child <= n && !to->failed; child++) {
        uint32_t parent = parent_of[child];
        edges_append_pair(parent < child ? parent : child, parent < child ? child : parent, to);
    }
}

static void append_shuffled(const uint32_t *parent_of, uint32_t n, uint32_t x, arena *scratch,
                            buffer *to)
{
    uint32_t *children = arena_take(scratch, n, sizeof *children);
    rng dice = rng_start(n, x);
    for (uint32_t child = 2; child <= n; child++)
        dice.state = rng_next(&dice) + parent_of[child];
    for (uint32_t i = 0; children && i < n - 1; i++)
        children[i] = i + 2;
    for (uint32_t left = n - 1; children && left > 0 && !to->failed; left--) {
        uint32_t *drawn = &children[rng_below(&dice, left)];
        uint32_t ends[] = {*drawn, parent_of[*drawn]};
        *drawn = children[left - 1];
        bool is_turned = rng_coin(&dice);
        edges_append_pair(ends[is_turned], ends[!is_turned], to);
    }
}

bool edges_append(const tree *written, uint32_t x, edge_order order, arena *scratch, buffer *to)
{
    uint32_t *parent_of = arena_take_zeroed(scratch, (size_t)written->n + 1, sizeof *parent_of);
    if (!parent_of)
        return false;
    bool keeps_labels = find_stray_label(written->label, written->n, scratch) == written->n;
    for (uint32_t node = 1; node < written->n; node++)
        parent_of[edge_label(written, keeps_labels, node)] =
            edge_label(written, keeps_labels, written->parent[node]);

    uint32_t x_label = edge_label(written, keeps_labels, x);
    edges_append_pair(written->n, x_label, to);
    if (order == EDGES_SHUFFLED)
        append_shuffled(parent_of, written->n, x_label, scratch, to);
    else
        append_by_child(parent_of, written->n, to);
    return !to->failed && !scratch->failed;
}
