/* Tables as data frames write them in JSON. Each is read whole, from the text of its parts, which
 * the walker has already found to be well nested. */
#ifndef PARSE_JSON_TABLE_H
#define PARSE_JSON_TABLE_H

#include "parse/json/rows.h"
#include "parse/rules.h"

typedef struct json_table {
    const parse_rules *rules;
    json_rows *rows;
    uint64_t line;
    bool has_unanswered; /* set by reading */
} json_table;

/* Whether a list or object under this key holds one value for each of many records. */
bool is_json_column(key name, span text);

/* {"root": [...], "x": [...]}, or with {"0": ..., "1": ...} for each list. `columns` has the text
 * under each key, if any. */
void json_table_by_column(json_table *self, const span columns[KEY_COUNT], record_origin whole);

/* {"columns": ["root", "x"], "data": [[...], ...]}. */
bool json_columns_name_a_tree(const parse_rules *rules, span columns);
void json_table_by_row(json_table *self, span columns, span data);

#endif
