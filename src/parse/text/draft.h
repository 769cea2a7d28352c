/* A record of the text format while it is being gathered. */
#ifndef PARSE_TEXT_DRAFT_H
#define PARSE_TEXT_DRAFT_H

#include "parse/answer.h"
#include "parse/record.h"
#include "parse/window.h"

/* In the order of TOKEN_NAME_TREE, TOKEN_NAME_N and TOKEN_NAME_X. */
typedef enum text_field { TEXT_TREE, TEXT_N, TEXT_X, TEXT_NO_FIELD } text_field;

/* Where an answer came from. A later one replaces an earlier only if it ranks higher. */
typedef enum answer_rank { RANK_NONE, RANK_ASSERTED, RANK_OUTPUT, RANK_EXPECTED } answer_rank;

typedef struct text_answer {
    answer_rank rank;
    answer verdict;
    bool is_negated; /* by an assertion, whose comparison may be on a later line */
    extent text;     /* of an unreadable one */
} text_answer;

typedef struct text_draft {
    bool exists;
    bool fields_ended;
    bool has_names;
    bool is_commented;
    unsigned seen;                /* a bit for each field whose name or value has come */
    extent fields[TEXT_NO_FIELD]; /* empty if there is no value */
    extent whole;
    text_answer answer;
    treecolor_status status;
    const char *cause;
    uint64_t line;
    uint64_t last_line;
} text_draft;

static inline bool draft_has(const text_draft *self, text_field field)
{
    return self->exists && self->fields[field].end > self->fields[field].start;
}

static inline bool draft_takes(const text_draft *self, text_field field)
{
    return self->exists && !self->fields_ended && !(self->seen >> field & 1);
}

/* The text of a draft that is too long is let go, and must not be read. */
static inline bool draft_is_too_long(const text_draft *self, uint64_t max_record)
{
    return self->status == TREECOLOR_STATUS_TOO_LARGE ||
           self->whole.end - self->whole.start > max_record;
}

/* Makes it a `syntax` row. Only the first cause is kept. */
void draft_spoil(text_draft *self, const char *cause);

/* Adds its record, unless it has nothing but names, and leaves no draft. */
void draft_finish(text_draft *self, const window *view, uint64_t max_record, record_list *out);

#endif
