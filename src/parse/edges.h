/* Cuts the contest form into cases: an optional line T, then for each a line "n x" and n - 1 lines
 * of edges. It only counts those lines, so a stated n or T never sizes anything. */
#ifndef PARSE_EDGES_H
#define PARSE_EDGES_H

#include "parse/record.h"
#include "parse/rules.h"
#include "parse/window.h"

/* Start it zeroed, with `offset` and `line` at the first line of data. */
typedef struct edges_cutter {
    uint64_t offset; /* of the next line to look at */
    uint64_t line;
    uint64_t cases;
    uint64_t stated_cases;
    bool has_stated_cases;
    bool has_given_up;

    bool is_in_case; /* the rest is about that case */
    uint64_t case_line;
    uint64_t edges_wanted;
    extent n;
    extent x;
    uint64_t edges_start;
} edges_cutter;

/* Returns the offset from which it still needs the text. */
uint64_t edges_cut(edges_cutter *self, const parse_rules *rules, const window *view,
                   record_list *out);

#endif
