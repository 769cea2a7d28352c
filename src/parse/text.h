/* Cuts what people copy from LeetCode into records: an array, n and x, by position or by name, and
 * perhaps an answer, among labels, markup and prose. */
#ifndef PARSE_TEXT_H
#define PARSE_TEXT_H

#include "parse/answer.h"
#include "parse/record.h"
#include "parse/rules.h"
#include "parse/text_lexer.h"
#include "parse/window.h"

/* These match the tokens of their names. */
typedef enum text_field { TEXT_TREE, TEXT_N, TEXT_X, TEXT_NO_FIELD } text_field;

/* Where an answer came from. A later one replaces an earlier only if it ranks higher. */
typedef enum answer_rank { RANK_NONE, RANK_ASSERTED, RANK_OUTPUT, RANK_EXPECTED } answer_rank;

/* The record being gathered. */
typedef struct text_draft {
    bool exists;
    bool fields_ended;
    bool has_names;
    bool is_commented;
    bool is_negated;              /* by "assert not" */
    unsigned seen;                /* a bit for each field whose name or value has come */
    extent fields[TEXT_NO_FIELD]; /* empty if there is no value */
    extent whole;
    answer_rank rank;
    answer verdict;
    extent answer_text; /* of an unreadable one */
    treecolor_status status;
    const char *fault;
    uint64_t line;
    uint64_t last_line;
} text_draft;

/* Start it with text_cutter_start, any number of times, from zeroed. */
typedef struct text_cutter {
    uint64_t offset; /* of the next line */
    uint64_t line;
    text_draft draft;
    text_field awaited;         /* named, with its value still to come */
    answer_rank awaited_answer; /* likewise */
    uint64_t label_line;
    token_kind assertion; /* that waits for its record; TOKEN_WORD if none */
    char array_closer;    /* while an array goes on over lines; else 0 */
    bool is_skipping_line;
    text_line tokens;
} text_cutter;

void text_cutter_start(text_cutter *self);

/* Returns the offset from which it still needs the text. */
uint64_t text_cut(text_cutter *self, const parse_rules *rules, const window *view,
                  record_list *out);

void text_cutter_free(text_cutter *self);

#endif
