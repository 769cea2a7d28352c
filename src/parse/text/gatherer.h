/* Gathers the facts of line after line into records. */
#ifndef PARSE_TEXT_GATHERER_H
#define PARSE_TEXT_GATHERER_H

#include "parse/rules.h"
#include "parse/text/draft.h"
#include "parse/text/facts.h"

typedef enum gatherer_state {
    NO_RECORD,
    NAMES_ONLY, /* n or x came before the tree */
    LOST_LIST,  /* numbers came with no list before them */
    NEEDS_X,
    WHOLE,
    FIELDS_OVER, /* only an answer with a lead-in may still come */
    GATHERER_STATES
} gatherer_state;

/* A verdict that no record took. */
typedef struct stray {
    uint64_t line;  /* from 1; 0 if there is none */
    answer verdict; /* none if it stood in prose */
    bool has_lead_in;
    bool is_commented;
} stray;

/* Starts zeroed. */
typedef struct gatherer {
    const parse_rules *rules;
    const window *view; /* these two are set for each cut */
    record_list *out;
    uint64_t line; /* and these five for each line */
    uint64_t line_start;
    bool is_commented;
    bool has_mark; /* # or //, and not just a place within a longer comment */
    bool is_among_code;

    gatherer_state state;
    text_draft draft;
    uint64_t draft_start; /* of its first line */
    bool draft_is_commented;
    bool draft_has_mark;
    bool draft_is_bindings; /* so far it could be the start of some code */
    bool has_answer_above;  /* so one below belongs to the next record */
    char list_closer;       /* while the draft's list goes on over lines; else NUL */

    fact awaited; /* a name whose value is still to come, if `is_awaiting` */
    extent awaited_name;
    uint64_t awaited_line;
    bool is_awaiting;
    line_cells header; /* of the table that the lines are in */
    size_t item_lines; /* of the item of YAML that they are in */
    stray stray;
    bool has_had_record;
} gatherer;

void gather_line(gatherer *self, const text_line *line);

/* Starts a record with a list that the caller could not read. */
void gather_broken_list(gatherer *self, span text);

/* Adds the draft's rows, if there is a draft. */
void gather_finish(gatherer *self);

/* Gives the stray verdict its row, if there is one. A file without any record gets none. */
void gather_report_stray(gatherer *self);

#endif
