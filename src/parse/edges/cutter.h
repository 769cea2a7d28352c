/* Cuts the contest form into cases: an optional line T, then for each a line "n x" and n - 1 lines
 * of edges. With --x, that line is n alone. It only counts lines, so a stated n or T never sizes
 * anything. */
#ifndef PARSE_EDGES_CUTTER_H
#define PARSE_EDGES_CUTTER_H

#include "parse/record.h"
#include "parse/rules.h"
#include "parse/window.h"

/* From one milestone to the next are so many lines of numbers, and any blank ones. */
enum { LINES_A_MILESTONE = 64 };

typedef struct milestone {
    uint64_t offset;
    uint64_t line;
} milestone;

typedef struct edges_case {
    bool is_open;
    uint64_t line;
    uint64_t edges_wanted;
    extent n;
    extent x;
    uint64_t edges_start;
} edges_case;

typedef struct edges_cutter {
    const parse_rules *rules;
    uint64_t offset; /* of the next line to look at */
    uint64_t line;
    uint64_t cases;
    uint64_t stated_cases;
    bool may_state_cases; /* in its next line */
    bool has_stated_cases;

    edges_case current;

    /* The next and the last of a scout's milestones, or NULL. The real cutter borrows them for the
     * one cut in which it crosses that scout's stretch. */
    const milestone *ahead;
    const milestone *last;

    bool has_large_cases; /* the rest is a scout's own */
    uint64_t first_heading;
} edges_cutter;

/* Returns the offset from which it still needs the text. */
uint64_t edges_cut(void *state, const window *view, record_list *out);

#endif
