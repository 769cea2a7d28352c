#include "report/html.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/utf8.h"
#include "batch/fields.h"
#include "report/prose.h"

static const char *replacement_for(char c)
{
    switch (c) {
    case '&':
        return "&amp;";
    case '<':
        return "&lt;";
    case '>':
        return "&gt;";
    case '"':
        return "&quot;";
    case '\'':
        return "&#39;";
    case '\t':
    case '\n':
        return NULL;
    default:
        return (unsigned char)c < ' ' || c == 0x7F ? "&#xFFFD;" : NULL;
    }
}

void xml_append_text(buffer *to, span text)
{
    for (size_t i = 0; i < text.length; i++) {
        const char *replacement = replacement_for(text.at[i]);
        if (utf8_is_noncharacter(span_between(&text.at[i], span_end(text)))) {
            replacement = "&#xFFFD;";
            i += 2;
        }
        if (replacement)
            buffer_append_text(to, replacement);
        else
            buffer_append(to, &text.at[i], 1);
    }
}

static const char style[] =
    ":root { color-scheme: light dark; --page: #f4f5f7; --card: #fff; --text: #1b1f27;\n"
    "  --faint: #59616f; --rule: #dde1e7; --plain: #76839a; --blue: #2563c9; --red: #c0362c;\n"
    "  --good: #17703c; --alert: #fdf0ee }\n"
    "@media (prefers-color-scheme: dark) { :root { --page: #14171c; --card: #1e232b;\n"
    "  --text: #e6e9ee; --faint: #a0a9b8; --rule: #353c48; --blue: #6ea3f7; --red: #f5867c;\n"
    "  --good: #62cf8d; --alert: #35231f } }\n"
    "* { box-sizing: border-box }\n"
    "body { max-width: 72rem; margin: 0 auto; padding: clamp(.75rem, 3vw, 2rem);\n"
    "  font: 1rem/1.45 system-ui, sans-serif; color: var(--text); background: var(--page) }\n"
    "h1, h2, p, dl, dd, ol { margin: 0 }\n"
    "h1 { font-size: 1.6rem } h2 { font-size: 1.1rem }\n"
    "bdi { overflow-wrap: anywhere } code { font-size: .9em }\n"
    "main, .charts, .tiles { display: grid; gap: 1rem; grid-template-columns: minmax(0, 1fr) }\n"
    "main { margin-top: 1rem }\n"
    ".charts { grid-template-columns: repeat(auto-fit, minmax(min(100%, 26rem), 1fr)) }\n"
    ".tiles { grid-template-columns: repeat(auto-fit, minmax(8.5rem, 1fr)) }\n"
    "section, .tiles div, .banner { padding: .8rem 1rem; background: var(--card);\n"
    "  border: 1px solid var(--rule); border-radius: .5rem }\n"
    ".tiles div { display: flex; flex-direction: column; justify-content: space-between }\n"
    ".tiles dd { font-size: clamp(1.1rem, 4vw, 1.5rem); font-weight: 600 }\n"
    ".banner { border-left: .4rem solid var(--good) } .banner strong { font-size: 1.15rem }\n"
    ".banner.bad { border-left-color: var(--red) }\n"
    "dt, small, thead, .note, .idle { color: var(--faint) }\n"
    "dt, small, thead, .note { font-size: .875rem } small { display: block }\n"
    "table { width: 100%; margin-top: .5rem; border-collapse: collapse }\n"
    "th { font-weight: 400; text-align: left }\n"
    ".number { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums }\n"
    ".bars { font-size: .875rem } .bars th, .bars td { padding: .15rem 0 .15rem .6rem }\n"
    ".bars th { padding-left: 0; text-align: right; white-space: nowrap }\n"
    ".bars .track { width: 100%; min-width: 3rem } .share { color: var(--faint) }\n"
    ".bar { height: 1rem; min-width: 2px; border-radius: 2px; background: var(--plain);\n"
    "  print-color-adjust: exact }\n"
    ".bar.blue { background: var(--blue) } .bar.red { background: var(--red) }\n"
    "@media (min-width: 56rem) { .list th:first-child { min-width: 16rem } }\n"
    ".list th, .list td { padding: .4rem .6rem; vertical-align: baseline }\n"
    ".list tbody tr { border-top: 1px solid var(--rule) }\n"
    ".list .bad { background: var(--alert) } .list strong { color: var(--red) }\n"
    ".wide { overflow-x: auto } .grid { font-size: .875rem } .grid bdi { overflow-wrap: break-word "
    "}\n"
    ".grid th, .grid td { padding: .25rem .5rem } .grid .track { width: 20%; min-width: 5rem }\n"
    ".grid tbody tr { border-top: 1px solid var(--rule) } .grid th { max-width: 20rem }\n"
    "summary { cursor: pointer } details .charts { margin-top: .5rem }\n"
    "ol { margin: .75rem 0; padding-left: 2em; font: .85rem/1.7 ui-monospace, monospace }\n"
    "@media (max-width: 34rem) { .share, .list thead { display: none }\n"
    "  .bars th { white-space: normal; min-width: 6.75rem }\n"
    "  .list tbody tr { display: grid; grid-template-columns: 1fr fit-content(7rem) }\n"
    "  .list th { overflow-wrap: anywhere } .list .number { white-space: normal }\n"
    "  .list td:last-child { grid-column: 1 / -1; padding-top: 0; font-size: .875rem }\n"
    "  .list td:empty { display: none } }\n";

void html_open_page(buffer *to, const char *title, span subject)
{
    buffer_printf(to,
                  "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                  "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                  "<meta http-equiv=\"Content-Security-Policy\""
                  " content=\"default-src 'none'; style-src 'unsafe-inline'\">\n<title>%s: ",
                  title);
    xml_append_text(to, subject);
    buffer_printf(to, "</title>\n<style>\n%s</style>\n</head>\n<body>\n<header>\n<h1>%s</h1>\n<p>",
                  style, title);
    html_append_foreign(to, subject);
    buffer_append_text(to, "</p>\n</header>\n<main>\n");
}

void html_close_page(buffer *to)
{
    buffer_append_text(to, "</main>\n</body>\n</html>\n");
}

static void start_section(buffer *to, const char *id, const char *heading, const char *note)
{
    buffer_printf(to, "<section%s%s%s>\n<h2>%s</h2>\n<p class=\"note\">%s", id ? " id=\"" : "",
                  id ? id : "", id ? "\"" : "", heading, note);
}

void html_open_section(buffer *to, const char *id, const char *heading, const char *note)
{
    start_section(to, id, heading, note);
    buffer_append_text(to, "</p>\n");
}

void html_close_section(buffer *to)
{
    buffer_append_text(to, "</section>\n");
}

void html_append_tiles(buffer *to, const html_tile *tiles, size_t count)
{
    buffer_append_text(to, "<dl class=\"tiles\">\n");
    for (size_t i = 0; i < count; i++) {
        buffer_printf(to, "<div><dt>%s</dt><dd>", tiles[i].name);
        html_append_number(to, (int64_t)tiles[i].count);
        buffer_append_text(to, "</dd></div>\n");
    }
    buffer_append_text(to, "</dl>\n");
}

void html_append_foreign(buffer *to, span text)
{
    buffer_append_text(to, "<bdi>");
    xml_append_text(to, text);
    buffer_append_text(to, "</bdi>");
}

void html_append_number(buffer *to, int64_t value)
{
    char digits[sizeof "-9223372036854775808"];
    int length = snprintf(digits, sizeof digits, "%" PRId64, value);
    buffer_printf(to, "<data value=\"%s\">", digits);
    for (int i = 0; i < length; i++) {
        if (i > 0 && is_digit(digits[i - 1]) && (length - i) % 3 == 0)
            buffer_append_text(to, ",");
        buffer_append(to, &digits[i], 1);
    }
    buffer_append_text(to, "</data>");
}

typedef struct chart_scale {
    uint64_t longest;
    uint64_t total;
} chart_scale;

static void widen_scale(chart_scale *scale, uint64_t count)
{
    scale->longest = count > scale->longest ? count : scale->longest;
    scale->total += count;
}

/* All of a row that follows its label. */
static void finish_row(buffer *to, uint64_t count, bar_tone tone, chart_scale scale)
{
    static const char *const classes[] = {"bar", "bar blue", "bar red"};
    buffer_append_text(to, "</th><td class=\"track\">");
    if (count > 0)
        buffer_printf(to, "<div class=\"%s\" style=\"width: %.1f%%\"></div>", classes[tone],
                      percentage(count, scale.longest));
    buffer_append_text(to, "</td><td class=\"number\">");
    html_append_number(to, (int64_t)count);
    buffer_printf(to, "</td><td class=\"number share\">%.1f%%</td></tr>\n",
                  percentage(count, scale.total));
}

void html_append_bars(buffer *to, const chart_bar *bars, size_t count)
{
    chart_scale scale = {0};
    for (size_t i = 0; i < count; i++)
        widen_scale(&scale, bars[i].count);
    buffer_append_text(to, "<table class=\"bars\">\n");
    for (size_t i = 0; i < count; i++) {
        buffer_printf(to, "<tr><th scope=\"row\">%s", bars[i].label);
        finish_row(to, bars[i].count, bars[i].tone, scale);
    }
    buffer_append_text(to, "</table>\n");
}

void html_append_regions(buffer *to, const uint64_t counts[REGION_COUNT])
{
    chart_bar bars[REGION_COUNT];
    size_t count = 0;
    for (int region = 0; region < REGION_COUNT; region++)
        if (region_is_listed(counts, region))
            bars[count++] = (chart_bar){region_names[region], counts[region], TONE_BLUE};
    html_append_bars(to, bars, count);
}

static bar_tone side_of(const histogram_bin *bin)
{
    if (bin->least == 0)
        return TONE_PLAIN;
    return bin->least < 0 ? TONE_RED : TONE_BLUE;
}

void html_append_histogram(buffer *to, const char *id, const char *heading, const char *what,
                           const histogram *values, bool has_sides)
{
    start_section(to, id, heading, what);
    buffer_append_text(to, ": from ");
    html_append_number(to, values->range.least);
    buffer_append_text(to, " to ");
    html_append_number(to, values->range.most);
    buffer_printf(to, ", mean %.1f.</p>\n", value_range_mean(&values->range));

    histogram_bin bins[HISTOGRAM_BINS];
    size_t count = histogram_list(values, bins);
    chart_scale scale = {0};
    for (size_t i = 0; i < count; i++)
        widen_scale(&scale, bins[i].count);
    buffer_append_text(to, "<table class=\"bars\">\n");
    for (size_t i = 0; i < count; i++) {
        buffer_append_text(to, "<tr><th scope=\"row\">");
        html_append_number(to, bins[i].least);
        if (bins[i].most > bins[i].least) {
            buffer_append_text(to, " to ");
            html_append_number(to, bins[i].most);
        }
        finish_row(to, bins[i].count, has_sides ? side_of(&bins[i]) : TONE_PLAIN, scale);
    }
    buffer_append_text(to, "</table>\n");
    html_close_section(to);
}
