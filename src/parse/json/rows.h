/* The rows of a JSON text, in order, including those that must wait.
 *
 * A doubt is the row of an object that is no record. Whether it is wanted depends on what lies
 * around it, which is known only later. A held record waits for the object around it, which may
 * lend it an id and an answer. */
#ifndef PARSE_JSON_ROWS_H
#define PARSE_JSON_ROWS_H

#include "parse/record.h"

/* Zeroed once, and then started for each text. */
typedef struct json_rows {
    record_list *out; /* set for each walk */
    const kept_names *kept;
    uint64_t count; /* added so far */
    uint64_t doubts_settled;
    bool is_holding;
    bool is_held_copied;

    record held;
    buffer doubts;
    arena doubt_text;
    arena held_text;
} json_rows;

void json_rows_start(json_rows *self, const kept_names *kept);

/* Adds a row, after all that waited. */
void json_rows_add(json_rows *self, const record *row);
void json_rows_hold(json_rows *self, const record *row);
void json_rows_release(json_rows *self);

/* The functions that take a mark are about the doubts since it was made. */
uint64_t json_rows_mark(const json_rows *self);

/* One that `needs_sibling` is wanted only if the list that it is in turns out to hold records. */
void json_rows_doubt(json_rows *self, record row, bool needs_sibling, uint64_t list_mark);
bool json_rows_has_sure_doubt(const json_rows *self, uint64_t mark);
void json_rows_dismiss(json_rows *self, uint64_t mark);
void json_rows_dismiss_lonely(json_rows *self, uint64_t mark);
void json_rows_confirm(json_rows *self);

/* Before the text moves on. */
void json_rows_pause(json_rows *self);

bool json_rows_failed(const json_rows *self);
void json_rows_free(json_rows *self);

#endif
