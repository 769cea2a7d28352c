/* Which cases are to be written, how, and where. */
#ifndef CONVERT_PLAN_H
#define CONVERT_PLAN_H

#include "batch/fields.h"
#include "io/container.h"
#include "report/case_text.h"

enum { SLICE_PARTS = 100 };

typedef struct convert_plan {
    const parse_rules *rules; /* they say which fields are carried */
    case_style style;
    column_list added; /* by --with */
    bool fixes_answers;
    unsigned statuses; /* a bit for each solved status that is chosen */
    bool is_unique;
    unsigned slice_start; /* in parts of the range of `shape_hash` */
    unsigned slice_end;
    const char *path;        /* as output_open takes it; with `cases_per_file`, a directory */
    uint64_t cases_per_file; /* 0 for a single output */
    container compression;
    unsigned threads; /* from 1 */
} convert_plan;

static inline bool format_holds_fields(input_format format)
{
    return format == FORMAT_JSON || format == FORMAT_CSV;
}

static inline answer answer_to_write(const convert_plan *plan, const result *row)
{
    if (!plan->style.with_answers)
        return ANSWER_NONE;
    return plan->fixes_answers ? answer_of(blue_wins(&row->game)) : row->expected;
}

#endif
