#include "batch/checks.h"

#include <inttypes.h>

#include "base/utf8.h"

void add_cause(result *row, treecolor_status status, span cause, arena *kept)
{
    row->status = status;
    row->cause =
        row->cause.at && cause.at ? arena_printf(kept, "%s; %s", cause.at, row->cause.at) : cause;
}

static void check_labels(instance *solved, uint32_t n, arena *scratch, arena *kept, result *row)
{
    const int64_t *labels = instance_labels(solved, scratch);
    uint32_t stray = labels ? find_stray_label(labels, n, scratch) : n;
    if (stray == n)
        return;
    int64_t label = labels[stray];
    add_cause(row, TREECOLOR_STATUS_CONSTRAINT,
              arena_printf(kept,
                           "the label %" PRId64 " is %s, but --strict wants 1 to %" PRIu32
                           ", each once",
                           label, label >= 1 && label <= n ? "repeated" : "out of range", n),
              kept);
}

span describe_wrong_answer(const char *giver, answer given, span text, const outcome *game,
                           arena *kept)
{
    if (given == ANSWER_UNREADABLE)
        return arena_printf(kept, "'%s' is not an answer; write true or false",
                            excerpt_of(text).text);
    return arena_printf(kept,
                        "%s says %s, but with best play blue gets %" PRIu32 " of %" PRIu32
                        " nodes, which is %s",
                        giver, given == ANSWER_TRUE ? "true" : "false", game->blue_score, game->n,
                        blue_wins(game) ? "a win" : "no win");
}

void check_claims(posed_game *posed, bool is_strict, arena *scratch, arena *kept, result *row)
{
    const outcome *game = &row->game;
    if (is_strict && posed->tree.kind != INSTANCE_EDGES)
        check_labels(&posed->tree, game->n, scratch, kept, row);
    if (is_strict && game->n % 2 == 0)
        add_cause(row, TREECOLOR_STATUS_CONSTRAINT,
                  arena_printf(kept, "n is %" PRIu32 ", but --strict wants it odd", game->n), kept);
    if (has_wrong_n(posed, game))
        add_cause(row, TREECOLOR_STATUS_N_MISMATCH,
                  arena_printf(kept,
                               "n is given as %" PRId64 ", but the tree has %" PRIu32
                               "; it is solved as written",
                               posed->n, game->n),
                  kept);
    if (has_wrong_answer(posed, game))
        add_cause(
            row, TREECOLOR_STATUS_WRONG_ANSWER,
            describe_wrong_answer("the record", posed->expected, posed->answer_text, game, kept),
            kept);
}
