/* Finished statistics as CSV, as an aligned table, as JSON and as a page. */
#ifndef STATS_REPORTS_H
#define STATS_REPORTS_H

#include "io/output.h"
#include "report/csv_cell.h"
#include "stats/groups.h"

/* Whether a report has a column or a key of this name, beside those of the groups. */
bool stats_has_name(span name);

bool stats_write_csv(const stats *self, csv_escaping escaping, output *out, failure *why);

/* Columns that do not fit the width go into further tables, each with the keys. */
bool stats_write_table(const stats *self, size_t width, output *out, failure *why);

/* These two need histograms. */
bool stats_write_json(const stats *self, output *out, failure *why);
void stats_append_html(const stats *self, span subject, buffer *to);

#endif
