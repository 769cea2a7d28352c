/* Checks what a solved record claims: its answer, its n, and with --strict the problem's limits. */
#ifndef BATCH_CHECKS_H
#define BATCH_CHECKS_H

#include "batch/result.h"
#include "parse/parser.h"

static inline bool is_wrong_answer(answer given, const outcome *game)
{
    return given != ANSWER_NONE && given != answer_of(blue_wins(game));
}

static inline bool has_wrong_n(const parsed_game *parsed, const outcome *game)
{
    return parsed->has_n && parsed->n != game->n;
}

static inline bool has_false_claim(const parsed_game *parsed, const outcome *game)
{
    return is_wrong_answer(parsed->expected, game) || has_wrong_n(parsed, game);
}

/* The graver status stays, and its cause stands in front; of two alike, the new one. */
void add_cause(result *row, treecolor_status status, span cause, arena *kept);

/* `text` is the answer as `giver` wrote it. */
span describe_wrong_answer(const char *giver, answer given, span text, const outcome *game,
                           arena *kept);

/* Gives the row the status of its gravest false claim, if any, and a cause that names them all. */
void check_claims(parsed_game *parsed, bool is_strict, arena *scratch, arena *kept, result *row);

/* For a record whose field `name` would be written out, but is not text. */
void refuse_bytes(result *row, span name, arena *kept);

#endif
