#include "game/layout.h"

#include "game/level_ranks.h"
#include "game/tree.h"

bool label_array_start(label_array *self, size_t capacity, arena *memory)
{
    *self = (label_array){.labels = arena_take(memory, capacity + 1, sizeof *self->labels)};
    if (!self->labels || !level_bits_reserve(&self->present, capacity, memory))
        return false;
    self->present.words[0] = 0;
    return true;
}

static bool has_entry(const label_array *array, uint64_t at)
{
    return at < array->present.slots && level_bits_has(&array->present, at);
}

/* Heap order is level order already; it only has slots under missing nodes as well. */
static bool from_heap(const label_array *array, label_array *level, int64_t *orphan)
{
    label_array_add(level, has_entry(array, 0), array->labels[0]);
    for (uint64_t at = 0, node = 0; at < array->present.slots; at++) {
        if (!has_entry(array, at))
            continue;
        if (at > 0 && !has_entry(array, (at - 1) / 2)) {
            *orphan = array->labels[node];
            return false;
        }
        node++;
        for (uint64_t child = 2 * at + 1; child <= 2 * at + 2; child++) {
            bool is_present = has_entry(array, child);
            label_array_add(level, is_present,
                            is_present ? array->labels[level->present.nodes] : 0);
        }
    }
    return true;
}

static bool from_filled(const label_array *array, label_array *level)
{
    for (uint64_t at = 0, node = 0; at < array->present.slots; at++)
        label_array_add(level, true, has_entry(array, at) ? array->labels[node++] : 0);
    return true;
}

static bool from_preorder(const label_array *array, arena *memory, label_array *level,
                          int64_t *orphan)
{
    size_t n = (size_t)array->present.nodes;
    uint32_t(*children)[2] = arena_take(memory, n, sizeof *children);
    uint32_t *waiting = arena_take(memory, n, sizeof *waiting);
    if (!children || !waiting)
        return false;

    /* `waiting` is first a stack of the nodes whose right child is still to come. */
    uint32_t root = NO_NODE;
    uint32_t *vacancy = &root;
    size_t depth = 0;
    for (uint64_t at = 0, node = 0; node < n; at++) {
        if (!has_entry(array, at)) {
            vacancy = depth > 0 ? &children[waiting[--depth]][SIDE_RIGHT] : NULL;
            continue;
        }
        if (!vacancy) {
            *orphan = array->labels[node];
            return false;
        }
        children[node][SIDE_LEFT] = children[node][SIDE_RIGHT] = NO_NODE;
        *vacancy = waiting[depth++] = (uint32_t)node;
        vacancy = &children[node++][SIDE_LEFT];
    }

    /* Now it is the queue of a walk in level order. */
    waiting[0] = root;
    label_array_add(level, true, array->labels[0]);
    for (size_t done = 0; done < level->present.nodes; done++) {
        for (int side = SIDE_LEFT; side <= SIDE_RIGHT; side++) {
            uint32_t child = children[waiting[done]][side];
            if (child != NO_NODE)
                waiting[level->present.nodes] = child;
            label_array_add(level, child != NO_NODE, child != NO_NODE ? array->labels[child] : 0);
        }
    }
    return true;
}

bool layout_to_level(const label_array *array, layout reading, arena *memory, label_array *level,
                     int64_t *orphan)
{
    bool is_made = true;
    if (reading == LAYOUT_LEVEL)
        *level = *array;
    else if (!label_array_start(level, 2 * (size_t)layout_nodes(array, reading) + 1, memory))
        is_made = false;
    else if (reading == LAYOUT_HEAP)
        is_made = from_heap(array, level, orphan);
    else if (reading == LAYOUT_FILLED)
        is_made = from_filled(array, level);
    else
        is_made = from_preorder(array, memory, level, orphan);

    if (is_made && !level_bits_index(&level->present)) {
        const level_bits *bits = &level->present;
        *orphan = level->labels[level_bits_rank(bits, level_bits_first_orphan(bits))];
        is_made = false;
    }
    return is_made;
}
