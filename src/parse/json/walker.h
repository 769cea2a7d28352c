/* Walks JSON, or Python's printed form of it, and checks its structure. It can pause at any byte,
 * and keeps its nesting in a table, not on the stack. The inside of a tree's array is only skipped
 * here; the workers read it. */
#ifndef PARSE_JSON_WALKER_H
#define PARSE_JSON_WALKER_H

#include "parse/json/records.h"
#include "parse/lookalike.h"

enum { JSON_MAX_DEPTH = 256 };

typedef enum json_expectation {
    EXPECT_VALUE,
    EXPECT_VALUE_OR_CLOSER,
    EXPECT_KEY,
    EXPECT_KEY_OR_CLOSER,
    EXPECT_COLON,
    EXPECT_COMMA_OR_CLOSER
} json_expectation;

typedef enum json_run { RUN_NONE, RUN_STRING, RUN_WORD, RUN_COMMENT } json_run;

typedef struct json_level {
    char closer;
    bool is_skipped; /* part of a tree's array, where only nesting and strings matter */
} json_level;

/* A zeroed walker may be started, any number of times, and then freed. */
typedef struct json_walker {
    const kernel *kernel;
    bool is_one_line; /* of JSON Lines, so bad syntax costs this line and not the file */
    uint64_t start;
    uint64_t offset;
    uint64_t line; /* in JSON Lines, counted from the end of the last RECORD_JSON_LINES */
    uint64_t lines_counted_to;
    bool is_broken;
    bool is_finished;   /* it has no text to walk, or no more */
    bool has_had_value; /* at the top level */

    bool last_row_ended_value; /* and nothing has opened since */

    json_expectation expectation;
    size_t record_depth; /* at which the latest record closed */
    bool is_scout;
    size_t floor; /* the levels that a scout starts in, and may not close */
    size_t depth; /* may pass JSON_MAX_DEPTH, where levels are only counted */

    json_run run; /* a token that is under way */
    char quote;
    uint64_t run_start;
    bool run_has_escapes;
    bool run_holds_array;
    bool run_is_name;
    size_t run_wrappers; /* that are open in it */
    case_watch run_watch;
    bool is_after_backslash;

    /* Starting does not zero these two, which would cost much for each line. */
    json_level levels[JSON_MAX_DEPTH];
    json_records records;
} json_walker;

void json_walker_start(json_walker *self, const parse_rules *rules, bool is_one_line,
                       uint64_t offset, uint64_t line);

/* Walks on to the end of the view. Returns the offset from which it still needs the text. */
uint64_t json_walk(json_walker *self, const window *view, record_list *out);

void json_walker_free(void *state);

#endif
