/* The file or files that converted cases go to, each under its heading. That of `edges` is the
 * number of its cases, so those wait in a spool until the file ends. */
#ifndef CONVERT_DESTINATION_H
#define CONVERT_DESTINATION_H

#include "io/container.h"
#include "io/numbered_files.h"
#include "io/spool.h"
#include "report/case_text.h"

/* Which cases are to be written, how, and where. */
typedef struct convert_plan {
    case_style style;
    bool fixes_answers;
    unsigned statuses; /* a bit for each solved status that is chosen */
    bool rejects_wrong_n;
    bool is_unique;
    const char *path;        /* as output_open takes it; with `cases_per_file`, a directory */
    uint64_t cases_per_file; /* 0 for a single output */
    container compression;
    unsigned threads; /* from 1 */
} convert_plan;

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
