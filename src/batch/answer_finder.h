/* Opens a feed's inputs, and finds the answer files of their tests for --answer-files. */
#ifndef BATCH_ANSWER_FINDER_H
#define BATCH_ANSWER_FINDER_H

#include "batch/settings.h"
#include "io/answer_book.h"

/* Zeroed, it can serve one input after another. */
typedef struct answer_finder {
    answer_book book;
    bool has_read_book;
    listed_file input;
    bool owns_copy; /* of a pipe, which may be an archive and so be read twice */
    failure copy_failure;
} answer_finder;

/* Opens `input` as source_open does. Returns false without memory. */
bool answer_finder_open(answer_finder *self, const settings *options, const listed_file *input,
                        source *to);

/* For the text or member at which `at` is. Sets *page to its answers if it is a test, to itself if
 * it is the answers of one, and else to NULL. Returns false without memory. */
bool answer_finder_look(answer_finder *self, const settings *options, const source *at,
                        const answer_page **page);

/* After the source is closed. */
void answer_finder_close(answer_finder *self);

#endif
