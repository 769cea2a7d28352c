#include "audit/edge_reading.h"

typedef struct arc {
    uint32_t child;
    uint32_t next; /* of the same parent; arcs are numbered from 1 */
} arc;

/* Parent first. */
static written_edge orient(parent_guess guess, written_edge edge, uint32_t number)
{
    uint32_t u = edge.ends[0];
    uint32_t v = edge.ends[1];
    if (guess == GUESS_BY_CHILD)
        return (written_edge){{u == number + 1 ? v : u, number + 1}};
    bool is_first = guess == GUESS_FIRST || (guess == GUESS_SMALLER && u < v);
    return is_first ? edge : (written_edge){{v, u}};
}

/* Any cycle within reach passes through x, since GUESS_BY_CHILD gives a node one parent. */
static uint32_t count_reach(const uint32_t *first, const arc *arcs, uint32_t top, uint32_t x,
                            uint32_t *queue)
{
    uint32_t count = top != x;
    queue[0] = top;
    for (uint32_t done = 0; done < count; done++)
        for (uint32_t at = first[queue[done]]; at != 0; at = arcs[at].next)
            if (arcs[at].child != x)
                queue[count++] = arcs[at].child;
    return count;
}

bool wins_by_guess(parent_guess guess, const written_edge *edges, const outcome *game,
                   arena *memory)
{
    uint32_t n = game->n;
    uint32_t *first = arena_take_zeroed(memory, (size_t)n + 1, sizeof *first);
    arc *arcs = arena_take(memory, n, sizeof *arcs);
    uint32_t *queue = arena_take(memory, n, sizeof *queue);
    if (!first || !arcs || !queue)
        return false;
    for (uint32_t number = 1; number < n; number++) {
        written_edge down = orient(guess, edges[number - 1], number);
        arcs[number] = (arc){down.ends[1], first[down.ends[0]]};
        first[down.ends[0]] = number;
    }
    uint32_t above = n - 1;
    for (uint32_t at = first[game->x]; at != 0; at = arcs[at].next) {
        uint32_t size = count_reach(first, arcs, arcs[at].child, (uint32_t)game->x, queue);
        if (is_winning_score(size, n))
            return true;
        above -= size;
    }
    return is_winning_score(above, n);
}

bool go_down_from_root(const written_edge *edges, uint32_t n, arena *memory)
{
    bool *is_met = arena_take_zeroed(memory, (size_t)n + 1, sizeof *is_met);
    for (uint32_t i = 0; is_met && i + 1 < n; i++) {
        const uint32_t *ends = edges[i].ends;
        if (ends[0] != 1 && ends[1] != 1 && !is_met[ends[0]] && !is_met[ends[1]])
            return false;
        is_met[ends[0]] = is_met[ends[1]] = true;
    }
    return true;
}
