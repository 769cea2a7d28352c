/* What the user has said about how to read. */
#ifndef PARSE_RULES_H
#define PARSE_RULES_H

#include "game/layout.h"
#include "parse/kernel.h"
#include "parse/keys.h"

typedef enum input_format {
    FORMAT_AUTO,
    FORMAT_JSON,
    FORMAT_TEXT,
    FORMAT_CSV,
    FORMAT_EDGES,
    FORMAT_COUNT
} input_format;

/* The value of --null. */
typedef struct null_spelling {
    bool is_given;
    bool is_integer;
    int64_t integer;
    char text[64];
} null_spelling;

enum { MOST_KEPT = 64 };

/* The fields that --keep or --by names. */
typedef struct kept_names {
    size_t count;
    span from[MOST_KEPT]; /* as records have it */
    span as[MOST_KEPT];   /* as it is written */
} kept_names;

typedef struct parse_rules {
    input_format format;
    layout layout;
    null_spelling null;
    own_names names;
    char call[LONGEST_KEY + 1]; /* a further function whose calls are cases; may be empty */
    bool has_x;                 /* for records that have none */
    int64_t x;
    bool is_strict;
    bool requires_answers;
    bool ignores_answers;
    bool keeps_origins;     /* so records have their source text */
    const kept_names *kept; /* or NULL; needs `keeps_origins` */
    bool lists_all_fields;  /* and not just those that a name asks for; likewise */
    bool is_line_buffered;
    uint64_t max_record;
    size_t most_json_nodes; /* in a value that is read whole; tests make it small */
    const kernel *kernel;
} parse_rules;

#endif
