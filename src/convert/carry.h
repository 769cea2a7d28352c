/* Chooses the fields that a converted case carries, and their names. The output must read back as
 * the same case, so a field that would be taken for a part of it is written as own_NAME. */
#ifndef CONVERT_CARRY_H
#define CONVERT_CARRY_H

#include "convert/plan.h"

typedef struct carried_fields {
    record_field *of;
    size_t count;
    bool is_answer_json; /* one that is unreadable is no string */
} carried_fields;

/* Name sets of the fields that were not carried as they are. Either may be NULL. */
typedef struct carry_notes {
    buffer *lost;
    buffer *renamed;
} carry_notes;

/* For a solved row. Without memory, `scratch` has failed. */
carried_fields carry_fields(const convert_plan *plan, const section *place, const result *row,
                            carry_notes notes, arena *scratch);

/* Puts them in the order of the columns of `csv`. Returns a field that has none, or NULL. */
const record_field *carry_into_columns(const case_style *style, carried_fields *fields,
                                       arena *scratch);

/* Whether one of them has a key such as root within it. */
bool carry_may_nest_a_case(carried_fields fields);

#endif
