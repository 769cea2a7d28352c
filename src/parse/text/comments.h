/* Tells which lines are commented out. */
#ifndef PARSE_TEXT_COMMENTS_H
#define PARSE_TEXT_COMMENTS_H

#include "base/span.h"

/* The comments that span lines. */
typedef struct comment_state {
    bool is_in_block;
    bool is_in_long_string;
} comment_state;

typedef struct marked_line {
    span text; /* after its indent, and any mark of a comment */
    bool is_commented;
    bool has_mark; /* # or //, and not just a place within a longer comment */
} marked_line;

marked_line comments_take_line(comment_state *self, span line);

/* For a comment that starts further along a line, and may go on over the next. */
void comments_follow(comment_state *self, span comment);

#endif
