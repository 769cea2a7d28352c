#include "explain/play.h"

static uint32_t *distances_from(const tree *board, uint32_t start, arena *memory)
{
    uint32_t *steps = arena_take(memory, board->n, sizeof *steps);
    if (!steps)
        return NULL;
    memset(steps, 0xFF, board->n * sizeof *steps);
    for (uint32_t node = start, count = 0; node != NO_NODE; node = board->parent[node])
        steps[node] = count++;
    for (uint32_t node = 1; node < board->n; node++)
        if (steps[node] == UINT32_MAX)
            steps[node] = steps[board->parent[node]] + 1;
    return steps;
}

/* Sorts a player's nodes by counting: those of the race first, and then the nearest first. */
static bool order_moves(play *self, player who, uint32_t n, uint32_t *const steps[2], uint32_t gap,
                        arena *memory)
{
    const uint32_t *own = steps[who];
    uint32_t *before = arena_take_zeroed(memory, (size_t)n + 1, sizeof *before);
    uint32_t *moves = self->moves[who] = arena_take(memory, self->scores[who], sizeof *moves);
    if (!before || !moves)
        return false;
    before[0] = who == RED ? gap / 2 + 1 : (gap + 1) / 2;
    uint32_t race = before[0];
    for (uint32_t node = 0; node < n; node++)
        if (self->owner[node] == who && own[node] + steps[!who][node] != gap)
            before[own[node] + 1]++;
    for (uint32_t distance = 1; distance < n; distance++)
        before[distance] += before[distance - 1];
    for (uint32_t node = 0; node < n; node++)
        if (self->owner[node] == who)
            moves[own[node] + steps[!who][node] == gap ? own[node] : before[own[node]]++] = node;
    self->border = moves[race - 1] > self->border ? moves[race - 1] : self->border;
    return true;
}

bool play_out(play *self, const tree *board, uint32_t x, uint32_t y, arena *memory)
{
    uint32_t *const steps[2] = {distances_from(board, x, memory), distances_from(board, y, memory)};
    *self = (play){.owner = arena_take(memory, board->n, sizeof *self->owner)};
    if (!steps[RED] || !steps[BLUE] || !self->owner)
        return false;
    for (uint32_t node = 0; node < board->n; node++) {
        self->owner[node] = steps[BLUE][node] < steps[RED][node] ? BLUE : RED;
        self->scores[self->owner[node]]++;
    }
    return order_moves(self, RED, board->n, steps, steps[RED][y], memory) &&
           order_moves(self, BLUE, board->n, steps, steps[RED][y], memory);
}
