/* Reads a record's fields into a game that is ready to be played. */
#ifndef PARSE_POSE_H
#define PARSE_POSE_H

#include "parse/answer.h"
#include "parse/instance.h"
#include "parse/record.h"
#include "parse/rules.h"

typedef struct posed_game {
    instance tree;
    int64_t x;
    int64_t n;
    bool has_n;
    answer expected;
    span answer_text;
    span id;
    record_origin origin;
} posed_game;

typedef struct poser {
    const parse_rules *rules;
    arena *scratch;    /* for the tree */
    arena *kept;       /* for the cause */
    text_index *known; /* only for pose_record */
    span cause;        /* of the last status that was not OK */
} poser;

/* Whether a kernel reads an array as the rules want it read. */
static inline bool kernel_applies(const parse_rules *rules)
{
    return rules->layout == LAYOUT_LEVEL && !(rules->null.is_integer && rules->null.integer >= 0);
}

/* These return OK, or the status of a record that cannot be played, with `cause` set. If an arena
 * has failed, neither means anything. */

/* For an ARRAY, EDGES or PROBLEM record. The id and the answer are set in any case. */
treecolor_status pose_record(poser *self, const record *found, posed_game *game);

/* These two set only the tree. Edge i joins ends[2 * i] and ends[2 * i + 1]. */
treecolor_status pose_edges(poser *self, const int64_t *ends, size_t count, instance *posed);
treecolor_status pose_array(poser *self, const label_array *array, instance *posed);

#endif
