/* A record of the text format while it is being gathered. */
#ifndef PARSE_TEXT_DRAFT_H
#define PARSE_TEXT_DRAFT_H

#include "parse/answer.h"
#include "parse/record.h"
#include "parse/window.h"

typedef struct text_draft {
    unsigned seen;         /* a bit for the tree, n and x, once a name or a value has come */
    extent fields[KEY_ID]; /* empty if there is no value */
    extent tree_name;      /* unless it is ours */
    extent argument;       /* the name of a further one */
    bool has_list_argument;
    bool has_names;
    key answer_rank; /* KEY_OTHER if there is no answer */
    extent answer;
    uint64_t doubt_line;     /* from 1: a verdict stands there in prose */
    answer other_verdict;    /* that one, if it has a lead-in of some kind */
    treecolor_status status; /* with `cause`, what is wrong with it */
    const char *cause;
    extent whole;
    uint64_t source_start; /* its line's, or the end of the record before it there */
    uint64_t line;
    uint64_t last_line;
} text_draft;

static inline bool is_filled(extent range)
{
    return range.end > range.start;
}

static inline uint64_t draft_end(const text_draft *self)
{
    return self->answer.end > self->whole.end ? self->answer.end : self->whole.end;
}

/* The text of a draft that is too long is let go, and must not be read. */
static inline bool draft_is_too_long(const text_draft *self, uint64_t max_record)
{
    return self->status == TREECOLOR_STATUS_TOO_LARGE ||
           self->whole.end - self->whole.start > max_record;
}

/* At most `start`, that of its first line: a name may stand on the line before its value. */
uint64_t draft_first_needed(const text_draft *self, uint64_t start);

/* Makes it a `syntax` row. Only the first cause is kept. */
void draft_spoil(text_draft *self, const char *cause);

/* Adds its rows, and returns true; or returns false if it has nothing but names. */
bool draft_finish(const text_draft *self, const window *view, uint64_t max_record,
                  record_list *out);

#endif
