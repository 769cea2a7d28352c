/* Tells a file's format from how it starts. */
#ifndef PARSE_DETECT_H
#define PARSE_DETECT_H

#include "parse/csv.h"

enum { DETECTION_SIZE = 64 << 10 };

typedef struct detection {
    input_format format;
    const char *refusal; /* why the file cannot be read at all, or NULL */
    bool is_json_lines;
    bool has_header;
    csv_header header;
    size_t data_start; /* past any titles, which only the text format reads for itself */
    uint64_t data_line;
    uint64_t title_lines;
} detection;

/* `start` is the whole file, or else more than DETECTION_SIZE bytes of it. */
detection detect_format(span start, const parse_rules *rules);

#endif
