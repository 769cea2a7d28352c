/* The short way through a line of JSON Lines, for a record as programs write it: one flat object
 * with a tree that the kernel accepts. Any other line is left to the JSON walker. */
#ifndef PARSE_JSON_PLAIN_H
#define PARSE_JSON_PLAIN_H

#include "parse/pose.h"

/* Reads the line at `at`, and returns where the next starts, or NULL. Lines stop at `end`.
 * `unread` is as in a record_list. */
const char *json_pose_plain_line(const char *at, const char *end, const parse_rules *rules,
                                 arena *scratch, buffer *unread, posed_game *game);

#endif
