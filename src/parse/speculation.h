/* Scans one text on many threads, although where a record ends depends on all that came before.
 *
 * The text arrives in pieces, and for each piece there are four steps, which the pipeline runs in
 * its `fetch`, `segment`, `speculate` and `scan`:
 *
 *     guess    parallel   find a place near the piece's end where a record seems to end
 *     assign   in order   the text from the last such place up to this one is a segment
 *     run      parallel   scan the segment from a guessed resume state: that between two records
 *     join     in order   if the real scanner is in just that state, take the segment's records
 *
 * Otherwise the real scanner reads the segment itself. So a wrong guess costs only time, and no row
 * depends on where the pieces end. The guessed state is copied from the real scanner, and again
 * after a miss, since a header may have changed. */
#ifndef PARSE_SPECULATION_H
#define PARSE_SPECULATION_H

#include <stdatomic.h>

#include "parse/scanner.h"

/* What the speculative scans of one text share. A zeroed one may be started, many times, and then
 * freed. */
typedef struct speculation {
    record_scanner resume_from; /* these two change only while no segment is under way */
    bool has_resume_state;
    atomic_bool wants_resume_state; /* start no more segments until all are joined */

    uint64_t offset;     /* these three are `assign`'s: where the next segment starts, */
    size_t held;         /* how much of it has arrived, */
    bool is_at_boundary; /* and whether a record seems to start there */

    uint64_t hits; /* these are `join`'s */
    uint64_t misses;
} speculation;

/* A zeroed one may serve any number of pieces, and then be freed. */
typedef struct speculative_scan {
    const char *boundary;
    size_t patience; /* without one: how much may be held back, to wait for a later one */
    bool has_segment;
    span text;
    uint64_t offset;

    record_scanner scanner;
    record_list found;
    buffer unread;
    buffer lost;
} speculative_scan;

/* Before the text's first byte. Every byte then goes through speculation_release or
 * speculative_scan_assign. */
void speculation_start(speculation *self);

/* While no segment is under way. */
void speculation_learn(speculation *self, const record_scanner *from);

/* In place of `assign`, for bytes that get no speculative scan: returns them with all that was
 * held. */
span speculation_release(speculation *self, span added);

/* These three are only for a text that has a resume state. */
void speculative_scan_guess(speculative_scan *self, const speculation *shared, span piece);

/* Returns the bytes that the scanner is to see next. They may start before the piece, and the text
 * from there on must stay in place until they are joined. */
span speculative_scan_assign(speculative_scan *self, speculation *shared, span piece);

/* `memory` lasts as long as the records that it will be joined to. */
void speculative_scan_run(speculative_scan *self, const speculation *shared, arena *memory);

/* Call it just before record_scanner_scan, with the same text. */
void speculative_scan_join(speculative_scan *self, speculation *shared, record_scanner *real,
                           span text, record_list *out);

void speculation_free(speculation *self);
void speculative_scan_free(speculative_scan *self);

#endif
