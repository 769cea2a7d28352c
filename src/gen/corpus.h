/* Writes a corpus: cases 0, 1, 2 ... of a recipe, drawn and compressed on all threads.
 *
 * Memory grows with the largest case and with the threads, but not with the corpus. */
#ifndef GEN_CORPUS_H
#define GEN_CORPUS_H

#include "gen/cases.h"
#include "parse/rules.h"

typedef struct corpus_plan {
    gen_recipe recipe;
    input_format format; /* not FORMAT_AUTO */
    bool with_answers;
    bool is_sized;    /* `amount` is bytes, and the corpus ends with the record that reaches it */
    uint64_t amount;  /* of cases, or of bytes in records */
    const char *path; /* as output_open takes it; with `files`, a directory */
    uint64_t files;   /* how many numbered files share the amount; 0 for a single output */
    unsigned threads; /* from 1 */
} corpus_plan;

/* Writes nothing if the recipe cannot be met. `edges` must not be sized. */
bool corpus_write(const corpus_plan *plan, failure *why);

#endif
