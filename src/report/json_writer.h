/* Writes one indented JSON document, always valid, onto a buffer, which remembers if memory ran
 * out.
 *
 *     json_writer json = {.to = &text};
 *     json_open_object(&json, NULL);
 *     json_write_count(&json, "cases", 3);
 *     json_close_object(&json);
 *
 * `name` is NULL for the document itself and for the items of an array. Text must be UTF-8. */
#ifndef REPORT_JSON_WRITER_H
#define REPORT_JSON_WRITER_H

#include <stdint.h>

#include "parse/json/strict.h"

typedef struct json_writer {
    buffer *to;
    int depth;
    bool follows_value; /* in the innermost object or array */
} json_writer;

/* Closing the outermost one also ends the line. */
void json_open_object(json_writer *self, const char *name);
void json_close_object(json_writer *self);
void json_open_array(json_writer *self, const char *name);
void json_close_array(json_writer *self);

void json_write_null(json_writer *self, const char *name);
void json_write_bool(json_writer *self, const char *name, bool value);
void json_write_count(json_writer *self, const char *name, uint64_t value);
void json_write_integer(json_writer *self, const char *name, int64_t value);

/* Six significant digits; null for what is infinite or no number. */
void json_write_real(json_writer *self, const char *name, double value);

/* For text that is JSON already. */
void json_write_raw(json_writer *self, const char *name, span json);

/* null for no text at all. */
void json_write_text(json_writer *self, const char *name, span text);

#endif
