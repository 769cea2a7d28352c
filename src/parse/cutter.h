/* Finds the records in a file's text, whatever its format, as more and more of it comes into view.
 * It finds boundaries and nothing more. For JSON Lines that is only the last line end; the other
 * formats get help from scouts (scout.h). */
#ifndef PARSE_CUTTER_H
#define PARSE_CUTTER_H

#include "parse/format.h"

enum { FORMAT_ROWS = 5 };

/* A zeroed cutter may be started, any number of times, and then freed. */
typedef struct cutter {
    const parse_rules *rules;
    const format *format;
    void *state;
    const char *cause;    /* why the file cannot be read at all, or NULL */
    uint64_t first_line;  /* from 0: the line that the records' own are counted from */
    uint64_t titles_owed; /* to the count of prose lines */
    uint64_t origin;      /* the offset from which the text is still needed */
    uint64_t searched;    /* for line ends, up to here */
    uint64_t lines_end;   /* after the last one found */
    bool has_line_feeds;

    void *states[FORMAT_ROWS]; /* each is made when a file first needs it, and then kept */
} cutter;

/* The opening, and the two bytes that a CR at its end depends on. */
enum { CUTTER_START_SIZE = OPENING_SIZE + 2 };

/* Whether the format can be told from so much of a text that goes on. */
bool cutter_can_start(const parse_rules *rules, span start);

/* `start` is enough for that, or else the whole text. Returns false without memory. */
bool cutter_start(cutter *self, const parse_rules *rules, span start);

/* Makes it a cutter of the same text, between records at `offset`. Returns false if the format
 * cannot, or without memory. */
bool cutter_imitate(cutter *self, const cutter *from, uint64_t offset);

/* The end of the last LF in `text`, or NULL: what cutter_cut needs to know of new bytes, so that
 * whoever brought them can look while they are in its cache. */
const char *after_last_line_feed(span text);

/* `text` is all that the cutter still needed, and then the new bytes. Adds the records that end
 * in it, and returns how many of its first bytes are no longer needed. */
size_t cutter_cut(cutter *self, span text, const char *after_line_feed, window_ending ending,
                  record_list *out);

void cutter_free(cutter *self);

#endif
