/* What a format supplies. Each is defined in its own folder, and has a row in cutter.c's table. */
#ifndef PARSE_FORMAT_H
#define PARSE_FORMAT_H

#include "parse/opening.h"
#include "parse/record.h"
#include "parse/window.h"

typedef struct format {
    input_format kind;
    size_t state_size;        /* it is zeroed once, and then serves file after file */
    bool leaves_lines_unread; /* so the workers count them, from the first line of data */

    /* Whether the file is in this format. If so, it may move `data`, or change `cause`. */
    bool (*detect)(opening *file);
    /* Forgets all of the file before, and keeps only buffers to use again. */
    void (*start)(void *state, const opening *file);
    /* Adds the records that end in view. Returns the offset from which it still needs the text. */
    uint64_t (*cut)(void *state, const parse_rules *rules, const window *view, record_list *out);
    /* After a cut: whether no record is under way at `lines_end`, where the whole lines end. */
    bool (*is_between_records)(const void *state, uint64_t lines_end);

    /* Optional: whether a file without records said that it has none. */
    bool (*may_be_empty)(const void *state);
    /* Optional: frees what the state holds. */
    void (*free)(void *state);
} format;

extern const format csv_format, json_lines_format, json_format, edges_format, text_format;

#endif
