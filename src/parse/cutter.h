/* Finds the records in a file's text, whatever its format, as more and more of it comes into view.
 * This is the serial part of parsing, so it finds boundaries and nothing more. For JSON Lines that
 * is only the last line end. */
#ifndef PARSE_CUTTER_H
#define PARSE_CUTTER_H

#include "parse/detect.h"
#include "parse/edges.h"
#include "parse/json_walker.h"
#include "parse/text.h"

/* A zeroed cutter may be started, any number of times, and then freed. */
typedef struct cutter {
    const parse_rules *rules;
    detection detected;
    uint64_t origin;    /* the offset from which the text is still needed */
    uint64_t searched;  /* for line ends, up to here */
    uint64_t lines_end; /* after the last one found */
    bool has_line_feeds;
    bool is_in_long_line; /* of JSON Lines, which the walker is reading as it comes */
    uint64_t next_line;   /* of JSON Lines: the offset of the first not yet handed over */
    uint64_t titles_owed;
    json_walker json;
    text_cutter text;
    csv_cutter csv;
    edges_cutter edges;
} cutter;

/* What detection looks at, and the two bytes that a CR at its end depends on. */
enum { CUTTER_START_SIZE = DETECTION_SIZE + 2 };

/* `start` is the whole text, or at least CUTTER_START_SIZE bytes. Afterwards, look at
 * `detected.refusal`. */
void cutter_start(cutter *self, const parse_rules *rules, span start);

/* The end of the last LF in `text`, or NULL: what cutter_cut needs to know of new bytes, so that
 * whoever brought them can look while they are in its cache. */
const char *after_last_line_feed(span text);

/* `text` is all that the cutter still needed, and then the new bytes. Adds the records that end
 * in it, and returns how many of its first bytes are no longer needed. */
size_t cutter_cut(cutter *self, span text, const char *after_line_feed, window_ending ending,
                  record_list *out);

/* The line, from 0, that the first record's own line is counted from. */
uint64_t cutter_first_line(const cutter *self);

/* Whether a text that gave no record said as much: a CSV header alone, or T = 0. */
bool cutter_may_be_empty(const cutter *self);

void cutter_free(cutter *self);

#endif
