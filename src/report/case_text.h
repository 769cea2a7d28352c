/* A case as text, in each of the formats that are read. */
#ifndef REPORT_CASE_TEXT_H
#define REPORT_CASE_TEXT_H

#include "base/buffer.h"
#include "game/tree.h"
#include "parse/record.h"
#include "parse/rules.h"
#include "report/csv_cell.h"

typedef enum edge_order {
    EDGES_BY_CHILD, /* by their child's label, with the smaller end first */
    EDGES_SHUFFLED  /* in a way that depends on the case alone */
} edge_order;

/* One line of two numbers. */
void edges_append_pair(uint32_t first, uint32_t second, buffer *to);

/* What all cases of a file share. Only the format need be set, and it is never FORMAT_AUTO. */
typedef struct case_style {
    input_format format;
    bool with_answers;   /* `edges` never has them */
    bool with_ids;       /* for `json` and `csv` */
    const span *columns; /* of `csv`, after ours */
    size_t column_count;
    edge_order edge_order;
    csv_escaping escaping;
} case_style;

typedef struct written_case {
    const tree *tree; /* its sizes need not be set */
    uint32_t x_node;
    span entries; /* instead of those two, unless for `edges`: from instance_entries */
    uint32_t n;
    int64_t x;

    answer expected;
    field_value answer_text;    /* if that is unreadable, which `text` cannot say */
    field_value id;             /* UTF-8, like the fields */
    const record_field *fields; /* for `csv`, one for each of the style's columns */
    size_t field_count;
} written_case;

/* With its dot. */
const char *case_extension(input_format format);

/* Whatever appends returns false without memory. */

/* Appends what comes before a file's `count` records: a CSV header, or the line T of `edges`. */
bool case_append_heading(const case_style *style, uint64_t count, buffer *to);

/* Appends one record, with its line end. For any format but `edges`, the tree must be binary. */
bool case_append(const case_style *style, const written_case *written, arena *scratch, buffer *to);

#endif
