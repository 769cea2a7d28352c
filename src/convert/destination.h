/* The file or files that converted cases go to, each under its heading. That of `edges` is the
 * number of its cases, so those wait in a spool until the file ends. */
#ifndef CONVERT_DESTINATION_H
#define CONVERT_DESTINATION_H

#include "convert/plan.h"
#include "io/numbered_files.h"
#include "io/spool.h"

typedef struct destination {
    const convert_plan *plan;
    output *out; /* the same for all files */
    numbered_files files;
    uint64_t cases; /* in the open file */
    spool waiting;
} destination;

/* Call destination_close whatever this returns. */
bool destination_open(destination *self, const convert_plan *plan, const listing *inputs,
                      failure *why);

/* Takes the text of so many cases, which never reach beyond the end of a file. A heading is made
 * from the plan's style as it is when its file's first cases come, or else when the file ends. */
bool destination_write(destination *self, uint64_t cases, span text, failure *why);

/* As output_finish and output_close. */
bool destination_finish(destination *self, failure *why);
bool destination_close(destination *self, output_ending ending, failure *why);

#endif
