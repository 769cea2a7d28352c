/* What a corpus is to hold, and where it goes. */
#ifndef GEN_PLAN_H
#define GEN_PLAN_H

#include "gen/cases.h"
#include "report/case_text.h"

typedef struct corpus_plan {
    gen_recipe recipe;
    case_style style;
    bool is_sized;    /* `amount` is bytes, and the corpus ends with the record that reaches it */
    uint64_t amount;  /* of cases, or of bytes in records */
    const char *path; /* as output_open takes it; with `files`, a directory */
    uint64_t files;   /* how many numbered files share the amount; 0 for a single output */
    unsigned threads; /* from 1 */
} corpus_plan;

#endif
