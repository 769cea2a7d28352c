/* The short way through a line of JSON Lines, for a record as programs write it: one object with
 * a tree that the kernel accepts, and perhaps metadata. Any other line is left to the reader. Of
 * metadata it takes only what the reader would accept and find no record in. */
#ifndef PARSE_JSON_PLAIN_H
#define PARSE_JSON_PLAIN_H

#include "parse/parser.h"
#include "parse/rules.h"

enum { MOST_VERDICT_NAMES = 8, TEMPLATE_LENGTH = 1024, TEMPLATE_LEAVES = 64, TEMPLATE_PATHS = 16 };

/* The unknown keys of a line that have true or false under them. */
typedef struct verdict_names {
    size_t count;
    span of[MOST_VERDICT_NAMES];
} verdict_names;

/* What could be an answer under some key. */
typedef enum verdict_spelling {
    NO_VERDICTS,
    WORD_VERDICTS,
    WORD_OR_DIGIT_VERDICTS
} verdict_spelling;

/* A scalar, or a list of them. */
typedef struct template_leaf {
    uint16_t start;
    uint16_t end;
    uint8_t spelling;
    bool has_verdict;
} template_leaf;

/* Where a path of the rules leads within a value; nowhere if it ends at 0. */
typedef struct template_path {
    const char *path;
    size_t start;
    size_t end;
} template_path;

/* From line to line, a value under an unknown key differs in a few leaves at most, so the last one
 * serves as a template: text that equals it needs no second look. A zeroed one matches nothing. */
typedef struct value_template {
    size_t length;
    size_t leaf_count;
    verdict_names verdicts; /* they lie in `text` */
    size_t path_count;
    template_path paths[TEMPLATE_PATHS];
    template_path moved[TEMPLATE_PATHS]; /* the same in the latest value that it matched */
    template_leaf leaves[TEMPLATE_LEAVES];
    char text[TEMPLATE_LENGTH];
} value_template;

typedef struct known_key {
    char text[48]; /* from the brace or comma before it up to its value */
    size_t length;
    uint64_t masks[2]; /* of that much of the first 16 bytes */
    char opener;       /* that brace or comma; NUL if the text does not fit */
    size_t name_start;
    size_t name_length;
    key key;
    bool is_wanted;
    bool is_metadata;
    verdict_spelling spelling;
} known_key;

/* Set the first five; the rest starts zeroed. The rules must stay the same. */
typedef struct plain_reader {
    const parse_rules *rules;
    arena *scratch; /* for the tree */
    arena *lasting; /* for the fields */
    buffer *unread; /* as in a record_list */
    text_index *known;
    known_key keys[32];
    value_template templates[4];
    record_field fields[64]; /* of the line at hand */
} plain_reader;

/* Reads the line at `at`, and returns where the next starts, or NULL. Lines stop at `end`. */
const char *json_parse_plain_line(plain_reader *self, const char *at, const char *end,
                                  parsed_game *game);

#endif
