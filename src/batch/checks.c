#include "batch/checks.h"

#include <inttypes.h>

#include "base/utf8.h"

/* A status ranks by its value, except that n-mismatch goes just above wrong-answer: an answer
 * cannot be judged on a tree that may be cut short. */
static unsigned rank_of(treecolor_status status)
{
    return status == TREECOLOR_STATUS_N_MISMATCH ? 2 * TREECOLOR_STATUS_WRONG_ANSWER + 1
                                                 : 2 * status;
}

void add_cause(result *row, treecolor_status status, span cause, arena *kept)
{
    bool is_milder = rank_of(status) < rank_of(row->status);
    span first = is_milder ? row->cause : cause;
    span second = is_milder ? cause : row->cause;
    row->cause = first.at && second.at ? arena_printf(kept, "%s; %s", first.at, second.at) : first;
    row->status = is_milder ? row->status : status;
}

void refuse_bytes(result *row, span name, arena *kept)
{
    add_cause(row, TREECOLOR_STATUS_SYNTAX,
              arena_printf(kept,
                           "the field '%s' has bytes that are not text; name the file's encoding "
                           "with --encoding",
                           excerpt_of(name).text),
              kept);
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

void check_claims(parsed_game *parsed, bool is_strict, arena *scratch, arena *kept, result *row)
{
    const outcome *game = &row->game;
    if (is_strict && parsed->tree.kind != INSTANCE_EDGES)
        check_labels(&parsed->tree, game->n, scratch, kept, row);
    if (is_strict && game->n % 2 == 0)
        add_cause(row, TREECOLOR_STATUS_CONSTRAINT,
                  arena_printf(kept, "n is %" PRIu32 ", but --strict wants it odd", game->n), kept);
    if (has_wrong_n(parsed, game))
        add_cause(row, TREECOLOR_STATUS_N_MISMATCH,
                  arena_printf(kept,
                               "n is given as %" PRId64 ", but the tree has %" PRIu32
                               "; it is solved as written",
                               parsed->n, game->n),
                  kept);
    if (is_wrong_answer(parsed->expected, game))
        add_cause(
            row, TREECOLOR_STATUS_WRONG_ANSWER,
            describe_wrong_answer("the record", parsed->expected, parsed->answer_text, game, kept),
            kept);
}
