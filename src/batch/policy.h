/* What becomes of a file that gives no record: it is left out, it gets a row, or it was empty. */
#ifndef BATCH_POLICY_H
#define BATCH_POLICY_H

#include "batch/settings.h"
#include "io/source.h"
#include "parse/cutter.h"

/* At most one of these is set. */
typedef struct file_fate {
    const char *left_out;   /* the reason */
    const char *unreadable; /* the cause for its row */
} file_fate;

/* What the feed has seen of a text. */
typedef struct text_seen {
    bool is_blank;
    bool is_results; /* that `solve` wrote */
} text_seen;

/* For a text that has ended, undamaged and without a record. */
file_fate fate_of_text(text_seen seen, const cutter *reader, const source *from,
                       const listed_file *file);

/* With --require all, the cause for the row of a file that would be left out; else NULL. */
const char *cause_for_omission(const settings *options, const char *reason, arena *memory);

/* Once all inputs are listed, and before they are divided: applies --answer-files and --require. */
bool settle_listing(const settings *options, listing *inputs, failure *why);

/* For a listed file that has no more texts: the cause for one more row, or NULL. */
const char *cause_at_end_of(const listed_file *file, bool has_had_input);

#endif
