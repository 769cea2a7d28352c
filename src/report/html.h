/* The parts of a report page: its frame and style, escaped text, numbers, and bar charts.
 *
 * A page needs no other file and runs no script, and its policy tells the browser to allow neither.
 * Charts are tables, so they reflow on a narrow screen and can be read aloud. */
#ifndef REPORT_HTML_H
#define REPORT_HTML_H

#include "base/buffer.h"
#include "report/game_counts.h"
#include "report/histogram.h"

/* Appends UTF-8 `text` so that it stays text in HTML or SVG, between tags or in a quoted attribute.
 * Control characters other than tab and line feed, which XML forbids or changes, become U+FFFD. */
void xml_append_text(buffer *to, span text);

void html_open_page(buffer *to, const char *title, span subject);
void html_close_page(buffer *to);

/* `id` may be NULL. */
void html_open_section(buffer *to, const char *id, const char *heading, const char *note);
void html_close_section(buffer *to);

typedef struct html_tile {
    const char *name;
    uint64_t count;
} html_tile;

void html_append_tiles(buffer *to, const html_tile *tiles, size_t count);

/* UTF-8 from an input. It is escaped, and if it runs right to left, what follows it does not. */
void html_append_foreign(buffer *to, span text);

/* With its thousands marked. */
void html_append_number(buffer *to, int64_t value);

typedef enum bar_tone { TONE_PLAIN, TONE_BLUE, TONE_RED } bar_tone;

typedef struct chart_bar {
    const char *label;
    uint64_t count;
    bar_tone tone;
} chart_bar;

/* Bars are drawn to the scale of the longest, with each one's share of them all. */
void html_append_bars(buffer *to, const chart_bar *bars, size_t count);

void html_append_regions(buffer *to, const uint64_t counts[REGION_COUNT]);

/* A whole section, with a bar for each bin; if `has_sides`, red below zero and blue above. */
void html_append_histogram(buffer *to, const char *id, const char *heading, const char *what,
                           const histogram *values, bool has_sides);

#endif
