#ifndef JUDGE_RUN_GRADE_ROWS_H
#define JUDGE_RUN_GRADE_ROWS_H

#include "judge/run/grading.h"
#include "report/csv_cell.h"

/* Appends a header, and a row for each solution. Returns false without memory. */
bool grade_rows_append(const grading *done, csv_care care, buffer *to);

#endif
