/* Decides which objects of a JSON text are records, as the walker tells it what opens and closes.
 *
 * An object with a tree is a record, and gets its row when it closes. One that only resembles a
 * record gets a row too, unless it holds a record or lies inside one. That is not known until the
 * objects around it close, so such rows wait as "doubts". */
#ifndef PARSE_JSON_RECORDS_H
#define PARSE_JSON_RECORDS_H

#include "parse/keys.h"
#include "parse/record.h"
#include "parse/window.h"

typedef enum json_kind { JSON_WORD, JSON_STRING, JSON_LIST, JSON_OBJECT } json_kind;

typedef struct json_value {
    extent text; /* of a string, the inside */
    json_kind kind;
    bool has_escapes;
    bool is_saved; /* `text` is then a range of `saved` */
} json_value;

/* Zeroed once, and then started for each text. */
typedef struct json_records {
    uint64_t max_record;
    const window *view; /* these two are set for each walk */
    record_list *out;
    uint64_t rows; /* added so far */
    size_t open_objects;
    uint64_t doubts_settled;

    /* From here on, the memory serves one text after another. */
    buffer scopes; /* one for each open list or object */
    buffer doubts;
    arena doubt_text;
    buffer saved; /* small fields of open objects, so that the text around them can go */
    buffer saving;
} json_records;

void json_records_start(json_records *self, uint64_t max_record);

/* What the next value is to the innermost object or list. */
key json_records_role(const json_records *self);

void json_records_name(json_records *self, key name);
void json_records_open(json_records *self, json_kind kind, uint64_t start, uint64_t line);
void json_records_scalar(json_records *self, json_value value);
void json_records_note_array(json_records *self); /* the next scalar is a string that holds one */
void json_records_close(json_records *self, uint64_t end);
void json_records_too_deep(json_records *self, uint64_t line);

/* Before the text moves on. Returns the first offset that is still needed, at most `offset`. */
uint64_t json_records_pause(json_records *self, uint64_t offset);

/* After bad syntax that leaves all open objects unfinished: adds the one row for it. */
void json_records_abandon(json_records *self, record row, uint64_t offset);

bool json_records_failed(const json_records *self);
void json_records_free(json_records *self);

#endif
