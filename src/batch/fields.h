/* The cells of a result, by field: the one definition of what each column holds. */
#ifndef BATCH_FIELDS_H
#define BATCH_FIELDS_H

#include "base/buffer.h"
#include "base/failure.h"
#include "batch/result.h"

enum {
    DEFAULT_FIELD_COUNT = TREECOLOR_FIELD_MESSAGE + 1,
    FIELD_COUNT = TREECOLOR_FIELD_SHAPE_HASH + 1,
    STATUS_COUNT = TREECOLOR_STATUS_UNREADABLE + 1
};

extern const char *const field_names[FIELD_COUNT];
extern const char *const status_names[STATUS_COUNT];
extern const char *const region_names[TREECOLOR_REGION_CHILD + 1];

typedef struct column_list {
    treecolor_field fields[FIELD_COUNT];
    size_t count;
} column_list;

/* The first `count` fields, in order. */
column_list columns_first(size_t count);

/* Reads "all", or names with commas between. */
bool columns_parse(const char *text, column_list *columns, failure *why);

/* Adds it, unless it is there. */
void columns_add(column_list *columns, treecolor_field field);

/* Whether a cell is a number or a verdict, and so no string in JSON. */
bool field_is_literal(treecolor_field field);

/* `row` is one of the section's results. Returns false if the cell is empty, or is only text. */
bool field_integer(const section *place, const result *row, treecolor_field field, int64_t *value);

/* Spells what field_integer gave, within NUMBER_ROOM bytes, and returns where that ends. */
char *field_write_integer(char *to, treecolor_field field, int64_t value);

/* Appends the cell, neither quoted nor guarded; nothing if it is empty. */
void field_append(const section *place, const result *row, treecolor_field field, buffer *to);

/* Appends "file:line: cause", on one line. */
void problem_append(const section *place, const result *row, buffer *to);

/* Makes a FAILURE_DAMAGE of that line, and returns false. */
bool fail_with_problem(const section *place, const result *row, failure *why);

#endif
