/* The answer files of listed tests, and of those in an archive. */
#ifndef IO_ANSWER_FILES_H
#define IO_ANSWER_FILES_H

#include "io/answer_names.h"
#include "io/listing.h"
#include "io/source.h"

#define REASON_ANSWERS "an answer file"

/* Gives each listed test its answer file, which is then neither an input nor left out. After this
 * or the next, no file that was named is left out either. */
bool listing_pair_answers(listing *inputs, failure *why);

/* For a run that does not check answer files: leaves out those that a directory gave as inputs. */
bool listing_leave_out_answers(listing *inputs, failure *why);

/* An answer file, or in an archive also a test. */
typedef struct answer_entry {
    span name;
    uint64_t number; /* as a member */
    span text;
    const char *cause;                  /* why it cannot be read, or NULL */
    const struct answer_entry *answers; /* of a test; NULL if it has none */
    bool has_test;
} answer_entry;

/* The answer files of one input, in memory: that of a single test, or all that an archive holds. An
 * archive gives its members in any order, and only forwards, so they are gathered in a reading of
 * their own. Set the first group; the rest starts zeroed. */
typedef struct answer_table {
    uint64_t longest; /* the most bytes of a text */
    bool skips_texts; /* it only pairs the names */

    buffer entries;    /* by name, and of two with one name the later first */
    answer_entry lost; /* if it has a cause, entries may be missing */
    arena texts;
} answer_table;

/* These two read `from`, which has just been opened. Without memory they return NULL and false. */
const answer_entry *answer_table_read_file(answer_table *self, source *from);
bool answer_table_read_archive(answer_table *self, source *from);

/* The last member with this name, or NULL. */
const answer_entry *answer_table_find(const answer_table *self, span name);

void answer_table_free(answer_table *self);

#endif
