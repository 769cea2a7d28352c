#include "base/nearest.h"

enum { LONGEST_WORD = 32 };

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* The letters to add, drop, change or swap with a neighbour to turn one word into the other. */
static size_t edit_distance(span a, span b)
{
    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= a.length; i++) {
        for (size_t j = 0; j <= b.length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            cost[i][j] = least(least(cost[i - 1][j], cost[i][j - 1]) + 1,
                               cost[i - 1][j - 1] + (to_lower(a.at[i - 1]) != b.at[j - 1]));
            if (i > 1 && j > 1 && a.at[i - 1] == b.at[j - 2] && a.at[i - 2] == b.at[j - 1])
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[a.length][b.length];
}

void nearest_offer(nearest *self, const char *candidate)
{
    span word = span_of(candidate);
    span typed = self->typed;
    if (typed.length == 0 || typed.length > LONGEST_WORD || word.length > LONGEST_WORD)
        return;
    bool one_starts_the_other = least(typed.length, word.length) >= 3 &&
                                memcmp(typed.at, word.at, least(typed.length, word.length)) == 0;
    size_t distance = edit_distance(typed, word);
    bool is_near = one_starts_the_other || (3 * distance <= word.length + 1 && word.length > 1);
    if (is_near && (!self->best || distance < self->distance)) {
        self->best = candidate;
        self->distance = distance;
    }
}
