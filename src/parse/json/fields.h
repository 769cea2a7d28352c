/* The values that an open object has under our keys. They are places in the text until the text
 * moves on, and then the small ones are copied aside. */
#ifndef PARSE_JSON_FIELDS_H
#define PARSE_JSON_FIELDS_H

#include "parse/record.h"
#include "parse/window.h"

typedef enum json_kind { JSON_WORD, JSON_STRING, JSON_LIST, JSON_OBJECT } json_kind;

typedef struct json_value {
    extent text; /* of a string, the inside */
    json_kind kind;
    bool has_escapes;
    bool is_saved; /* `text` is then a range of `saved` */
} json_value;

/* After the keys, the two parts of a table as pandas' `split` writes it. */
enum { FIELD_COLUMNS = KEY_OTHER + 1, FIELD_DATA, FIELD_PLACES };

typedef enum likeness {
    UNLIKE_A_RECORD,
    LIKE_A_RECORD, /* it gets a row, unless it lies inside a record or holds one */
    A_RECORD
} likeness;

typedef struct field_set {
    unsigned given; /* a bit for each */
    unsigned loose; /* those whose name matched only loosely */
    likeness likeness;
    const char *cause; /* of a `syntax` row, or NULL */
    json_value values[FIELD_PLACES];
} field_set;

/* Where the text of values is. */
typedef struct field_store {
    const window *view; /* these two are set for each walk */
    arena *memory;
    buffer saved;
    buffer saving;
} field_store;

static inline void fields_clear(field_set *self)
{
    memset(self, 0, offsetof(field_set, values));
}

static inline bool is_field_set(const field_set *self, unsigned place)
{
    return self->given >> place & 1;
}

static inline void set_field(field_set *self, unsigned place, json_value value)
{
    self->given |= 1U << place;
    self->values[place] = value;
}

/* As it is written, or no text if it is not there. It lasts as long as the records do. */
span field_source(const field_store *store, const field_set *fields, unsigned place);

/* Likewise, but with escapes undone, and no text for a null. */
span field_text(const field_store *store, const field_set *fields, key name);

/* Sets *rank to the key of its answer, or KEY_OTHER. */
record record_of_object(const field_store *store, const field_set *fields, uint64_t line,
                        key *rank);

/* Copies the small fields aside, and returns the start of the first large one, at most `offset`.
 * Call it for every open set, and then fields_saved. */
uint64_t save_fields(field_store *store, field_set *fields, uint64_t offset);
void fields_saved(field_store *store);

#endif
