/* Accounts for every list, case and verdict that is seen in code.
 *
 * Each list and each case is entered here when it is met, and waits, since a later statement may
 * still use or answer it. When it leaves, a case gets its row, and so does a list that no case has
 * used. A verdict that answers nothing gets a row if a case beside it has no answer. */
#ifndef PARSE_CODE_LEDGER_H
#define PARSE_CODE_LEDGER_H

#include "parse/answer.h"
#include "parse/record.h"
#include "parse/window.h"

typedef uint64_t entry_id; /* from 1 */

/* In lines: how far from a case a verdict, an n or an x may still be meant for it. */
enum { NEARBY = 3, ANY_DISTANCE = 1 << 30 };

typedef enum entry_kind {
    ENTRY_LIST,
    ENTRY_CASE,
    ENTRY_TEXT,   /* a string that holds cases in the text format */
    ENTRY_PROBLEM /* its text is the cause */
} entry_kind;

/* Where an answer came from. A higher rank replaces a lower. */
typedef enum claim_rank { CLAIM_NONE, CLAIM_COMMENTED, CLAIM_BESIDE, CLAIM_ASSERTED } claim_rank;

typedef struct entry {
    entry_kind kind;
    bool is_settled; /* it has had its rows, or needs none */
    bool is_prose;   /* a list that needs none unless it is given an x */
    bool is_commented;
    bool has_verdict_above;
    bool is_contested; /* by a second verdict below its own */
    bool is_bound;
    bool is_named_tree;
    bool has_n;
    bool has_x;
    int64_t n;
    int64_t x;
    answer verdict;
    claim_rank rank;
    uint64_t line;
    uint64_t last_line;
    uint64_t loose_line; /* from 1: a verdict stands there that may be meant for it */
    extent text;
    extent id;
} entry;

/* A zeroed one may be started, any number of times, and then freed. */
typedef struct ledger {
    entry_id first;
    entry_id first_unwritten;
    entry_id last_case;   /* or a list that was given an x; 0 if there is none */
    uint64_t text_origin; /* the offset of the first byte of `text` */
    uint64_t loose_line;  /* from 1: a verdict waits there for the next case */
    uint64_t loose_until;
    bool is_loose_taken; /* by the case before it */
    buffer entries;
    buffer text;
} ledger;

void ledger_start(ledger *self);

static inline entry_id ledger_end(const ledger *self)
{
    return self->first + self->entries.length / sizeof(entry);
}

/* NULL if it has left, or was never entered. Adding an entry may move the others. */
static inline entry *ledger_at(const ledger *self, entry_id id)
{
    return id >= self->first && id < ledger_end(self)
               ? (entry *)self->entries.bytes + (id - self->first)
               : NULL;
}

/* Enters one whose text is what was appended to `text` since that had the length `start`. */
entry_id ledger_add(ledger *self, entry made, size_t start);

/* Enters a case with the tree of `list`, which is then used. */
entry_id ledger_add_case(ledger *self, entry made, entry_id list);

entry_id ledger_refuse(ledger *self, uint64_t line, const char *format, ...) PRINTF_LIKE(3, 4);

/* Makes a case of a list that no call may ever use, once it has been given an x. */
void ledger_note_case(ledger *self, entry_id id);

void ledger_set_id(ledger *self, entry_id id, span text);
void ledger_claim(ledger *self, entry_id id, answer verdict, claim_rank rank, uint64_t line);

/* Notes a verdict that answers nothing, but may be meant for this case. */
void ledger_note_loose(ledger *self, entry_id id, uint64_t line);

/* The same for the cases before and after it, within `reach` lines. */
void ledger_note_verdict(ledger *self, uint64_t line, uint64_t reach);

/* For a verdict on a line of its own. One with a lead-in answers a case that ends on the line
 * before, unless another stood above that case. */
void ledger_take_lone_verdict(ledger *self, answer verdict, bool has_lead_in, uint64_t line);

/* Adds the rows of the cases so far. Their trees can still be used. */
void ledger_write_cases(ledger *self, record_list *out);

/* Lets entries leave: all of them, or else the older half if it is full. */
void ledger_retire(ledger *self, bool all, record_list *out);

void ledger_free(ledger *self);

#endif
