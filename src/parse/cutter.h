/* Finds the records in a file's text, whatever its format, as more and more of it comes into view.
 * It finds boundaries and nothing more. For JSON Lines that is only the last line end; the other
 * formats get help from scouts (scout.h). */
#ifndef PARSE_CUTTER_H
#define PARSE_CUTTER_H

#include "parse/format.h"

/* A zeroed cutter may be started, any number of times, and then freed. */
typedef struct cutter {
    const parse_rules *rules;
    const format *format;
    void *state;
    const char *cause;  /* why the file cannot be read at all, or NULL */
    bool skips_rest;    /* after a broken record */
    uint64_t needed;    /* the offset from which the text is still needed */
    uint64_t searched;  /* for CRs, up to here */
    uint64_t lines_end; /* after the last line end found */
    bool has_line_feeds;

    void *states[FORMAT_COUNT]; /* by kind; each is made when it is first needed, and then kept */
} cutter;

/* Tells the format, counts the titles as prose, and may add records. Returns false if that takes
 * more of the text; or without memory, and then `out` has failed. */
bool cutter_start(cutter *self, const parse_rules *rules, span start, window_ending ending,
                  record_list *out);

/* Makes it a cutter of the same text, between records at `offset`. Returns false if the format
 * cannot, or without memory. */
bool cutter_imitate(cutter *self, const cutter *from, uint64_t offset);

/* `text` is all that the cutter still needed, and then the new bytes. Adds the records that end
 * in it, and returns how many of its first bytes are no longer needed. `after_line_feed` is
 * after_last_line_feed of the new bytes: whoever brought them can look while they are in cache. */
size_t cutter_cut(cutter *self, span text, const char *after_line_feed, window_ending ending,
                  record_list *out);

void cutter_free(cutter *self);

#endif
