/* Reads the cases in test code, in any of the usual languages, a line at a time.
 *
 * Tokens go on a stack. A closing bracket reduces all since its opening one to a term (call.h), and
 * the end of a statement carries that out (statement.h). A line end is one if the line could stop
 * there and the next could start. Names are remembered (names.h), and all that looks like a case is
 * accounted for (ledger.h). Nothing is ever run: what is not written out or bound is unknown. */
#ifndef PARSE_CODE_READER_H
#define PARSE_CODE_READER_H

#include "parse/code/stack.h"

/* A zeroed one may be started, any number of times, and then freed. */
typedef struct code_reader {
    code_context context;
    code_stack stacks[2]; /* the second is for code that is commented out */
    bool is_used;
} code_reader;

typedef struct code_line {
    span text; /* after any comment mark */
    uint64_t number;
    size_t indent;
    bool is_commented;
} code_line;

void code_start(code_reader *self);

static inline bool code_is_open(const code_reader *self, bool is_commented)
{
    return self->stacks[is_commented].is_open;
}

/* Returns the comment that the line has, if any, for the caller to read. */
span code_read_line(code_reader *self, const parse_rules *rules, const code_line *line,
                    record_list *out);

/* For a verdict in the comment that ends the line just read; no answer if it is not alone there. */
void code_take_comment(code_reader *self, answer verdict);

/* For a verdict on a line of its own; no answer if it stands in prose. */
void code_take_verdict(code_reader *self, answer verdict, bool has_lead_in, uint64_t line);

/* Before a record that is no code: adds the rows of the cases so far. */
void code_write_cases(code_reader *self, bool is_commented, record_list *out);

/* At the end of the text: adds all rows that are owed. */
void code_finish(code_reader *self, record_list *out);

/* Whether no statement is under way and no case waits, so that lines of data change nothing. */
bool code_is_at_rest(const code_reader *self);

bool code_failed(const code_reader *self);
void code_free(code_reader *self);

#endif
