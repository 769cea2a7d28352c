/* A folder's files 0001.jsonl, 0002.jsonl and so on, which together are one output. All keep their
 * partial names until the run is whole. Then they replace the numbered files of any earlier run,
 * which would otherwise be read along with them. Other files are left alone.
 *
 * Many files cannot be renamed at once, nor can two folders be exchanged on NFS. So meanwhile the
 * folder holds UNFINISHED_MARKER, for which readers refuse it until some run gets to its end. */
#ifndef IO_NUMBERED_FILES_H
#define IO_NUMBERED_FILES_H

#include "io/listing.h"
#include "io/output.h"

/* All numbers of a run have one width, so that the order of the names is the order of the cases. */
enum { FEWEST_DIGITS = 4, MOST_DIGITS = 10 };

/* Set the first group; the rest starts zeroed. With no folder there is only an output to close. */
typedef struct numbered_files {
    const char *folder;
    int digits;
    const char *extension; /* .jsonl, .txt, .csv or .in */
    bool is_gzip;

    int descriptor; /* of the folder, and locked */
    bool is_open;
    uint64_t count;
    buffer path;  /* of the last */
    buffer found; /* the numbered files that were last seen there */
} numbered_files;

/* Makes the folder, and opens the first file. It refuses a folder where that would replace one of
 * `inputs`, which may be NULL, or leave an answer file stale. Call numbered_files_close whatever
 * this returns. */
output *numbered_files_open(numbered_files *self, const listing *inputs, unsigned threads,
                            failure *why);

/* Makes `out` go on in the next file. */
bool numbered_files_advance(numbered_files *self, output *out, failure *why);

/* As output_close, for all the files. */
bool numbered_files_close(numbered_files *self, output *out, output_ending ending, failure *why);

#endif
