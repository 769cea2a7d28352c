/* Writes a corpus: the cases 0, 1, 2 ..., drawn and compressed on all threads.
 *
 * Memory grows with the largest case and with the threads, but not with the corpus. */
#ifndef GEN_CORPUS_H
#define GEN_CORPUS_H

#include "gen/cases.h"
#include "report/case_text.h"

/* What a corpus is to hold, and where it goes. */
typedef struct corpus_plan {
    gen_params params;
    case_style style;
    bool is_sized;    /* `amount` is bytes, and the corpus ends with the record that reaches it */
    uint64_t amount;  /* of cases, or of bytes in records */
    const char *path; /* as output_open takes it; with `files`, a directory */
    uint64_t files;   /* how many numbered files share the amount; 0 for a single output */
    unsigned threads; /* from 1 */
} corpus_plan;

/* Writes nothing if the parameters cannot be met. `edges` must not be sized. */
bool corpus_write(const corpus_plan *plan, failure *why);

#endif
