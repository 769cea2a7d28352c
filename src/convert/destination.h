/* The file or files that converted cases go to, each under its heading. That of `edges` is the
 * number of its cases, so those wait in a spool until the file ends. */
#ifndef CONVERT_DESTINATION_H
#define CONVERT_DESTINATION_H

#include "convert/numbered_files.h"
#include "io/output.h"
#include "io/spool.h"

typedef struct destination {
    const convert_plan *plan;
    output *out; /* workers pack with this, whichever file is open */
    numbered_files files;
    uint64_t cases; /* in the open file */
    spool waiting;
} destination;

/* Call destination_close whatever this returns. */
bool destination_open(destination *self, const convert_plan *plan, const listing *inputs,
                      failure *why);

/* Takes so many cases as one pack, which never reaches beyond the end of a file. */
bool destination_write(destination *self, uint64_t cases, span packed, failure *why);

/* As output_finish and output_close. */
bool destination_finish(destination *self, failure *why);
bool destination_close(destination *self, output_ending ending, failure *why);

#endif
