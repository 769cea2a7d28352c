/* A folder's files 00000001.jsonl, 00000002.jsonl and so on. All keep their partial names until the
 * run is whole. Then they replace the numbered files of any earlier run, which would otherwise be
 * read along with them. Other files are left alone. */
#ifndef CONVERT_NUMBERED_FILES_H
#define CONVERT_NUMBERED_FILES_H

#include "convert/plan.h"
#include "io/listing.h"

typedef struct numbered_files {
    const convert_plan *plan;
    int folder; /* open, and locked */
    uint64_t count;
    buffer path; /* of the last */
} numbered_files;

/* Makes the folder, and refuses one whose numbered files are among the inputs. Call
 * numbered_files_close whatever this returns. */
bool numbered_files_open(numbered_files *self, const convert_plan *plan, const listing *inputs,
                         failure *why);

/* Sets `path` for one more. */
bool numbered_files_add(numbered_files *self, failure *why);

/* Gives them all their names. */
bool numbered_files_publish(numbered_files *self, failure *why);

void numbered_files_close(numbered_files *self);

#endif
