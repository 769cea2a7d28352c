/* The short way through a line of JSON Lines, for a record as programs write it: one flat object
 * with a tree that the kernel accepts. Any other line is left to the JSON walker. */
#ifndef PARSE_JSON_PLAIN_H
#define PARSE_JSON_PLAIN_H

#include "parse/pose.h"

typedef struct known_key {
    char text[32];
    size_t length;
    key key;
    kept_match kept;
} known_key;

/* Set the first four; the rest starts zeroed. The rules must stay the same. */
typedef struct plain_reader {
    const parse_rules *rules;
    arena *scratch; /* for the tree */
    arena *lasting; /* for the values of --keep */
    buffer *unread; /* as in a record_list */
    known_key keys[16];
} plain_reader;

/* Reads the line at `at`, and returns where the next starts, or NULL. Lines stop at `end`. */
const char *json_pose_plain_line(plain_reader *self, const char *at, const char *end,
                                 posed_game *game);

#endif
