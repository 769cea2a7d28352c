/* Runs the whole pipeline inside the test's own process, where the batch size can be chosen. */
#ifndef SUPPORT_SOLVING_H
#define SUPPORT_SOLVING_H

#include "batch/pipeline.h"
#include "dice.h"

/* Every column but `file`. */
#define SOLVING_ALL_COLUMNS                                                                 \
    "case_no,id,n,x,left_size,right_size,parent_size,best_region,best_move,blue_score,"     \
    "red_score,blue_wins,expected,status,message,line,height,leaves,x_depth,winning_moves," \
    "centroid"

typedef struct solving {
    buffer rows; /* CSV with no header; the caller frees it */
    tally tally;
    split_report split;
    char how[120]; /* the settings that must not matter, for messages */
} solving;

/* The defaults, on one thread. */
settings solving_settings(const char *columns);
void solving_set(settings *options, const char *name, const char *value);

/* Draws what must not change the rows: kernel, inflater, batch size, splitting and, rarely, more
 * threads. */
settings solving_vary(settings options, dice *luck);

solving solving_path(const settings *options, const char *path);

/* As a regular file, or through a pipe. Neither has a name that means anything. */
solving solving_bytes(const settings *options, span bytes, bool is_piped);

static inline bool solving_met_damage(const solving *self)
{
    return self->tally.by_status[TREECOLOR_STATUS_UNREADABLE] > 0;
}

#endif
