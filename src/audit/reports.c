/* The audit as text, as JSON and as HTML, in that order. */
#include "audit/reports.h"

#include <inttypes.h>

#include "base/utf8.h"
#include "report/html.h"
#include "report/json_writer.h"
#include "report/prose.h"

/* How many mistaken solutions would pass, in words. */
static void append_conclusion(const audit *self, buffer *to)
{
    unsigned survivors = bit_count(audit_survivors(self));
    unsigned tried = bit_count(audit_applicable(self));
    if (survivors == 0)
        buffer_printf(
            to, "These tests catch all %u mistaken solutions that were tried; others may pass.",
            tried);
    else
        buffer_printf(to, "%u of %u mistaken solutions would pass these tests.", survivors, tried);
    uint64_t problems = stats_problems(&self->stats);
    if (problems > 0)
        buffer_printf(to, "\n%" PRIu64 " row%s not ok, so the tests themselves need mending.",
                      problems, problems == 1 ? " is" : "s are");
}

enum { NAME_COLUMNS = 20, COUNT_COLUMNS = 9 };

static void start_line(buffer *to, const char *name)
{
    buffer_printf(to, "%-*s", NAME_COLUMNS, name);
}

static void append_place(buffer *to, const case_place *place)
{
    utf8_append_printable(to, place->file);
    buffer_printf(to, ":%" PRIu64 " (case %" PRIu64, place->line, place->case_no);
    if (place->id.at) {
        buffer_append_text(to, ", id ");
        utf8_append_printable(to, span_of(excerpt_of(place->id).text));
    }
    buffer_append_text(to, ")");
}

static void append_share(buffer *to, const char *name, uint64_t part, uint64_t whole)
{
    start_line(to, name);
    buffer_printf(to, "%" PRIu64 " (%.1f%%)\n", part, percentage(part, whole));
}

static void append_range(buffer *to, const char *name, const histogram *values)
{
    start_line(to, name);
    buffer_printf(to, "%" PRId64 " to %" PRId64 ", mean %.1f\n", values->range.least,
                  values->range.most, value_range_mean(&values->range));
}

static void append_statistics(buffer *to, const corpus_stats *stats)
{
    append_share(to, "Blue wins", stats->games.blue_wins, stats->games.solved);
    start_line(to, "Winning region");
    for (int region = 0; region < REGION_COUNT; region++)
        if (region_is_listed(stats->won_in, region))
            buffer_printf(to, "%s%s %" PRIu64, region > 0 ? ", " : "", region_names[region],
                          stats->won_in[region]);
    buffer_append_text(to, "\n");
    append_share(to, "Decided by one node", stats->close_cases, stats->games.solved);
    append_range(to, "Size", &stats->sizes);
    append_range(to, "Height", &stats->heights);
}

static void append_duplicates(buffer *to, const audit *self)
{
    start_line(to, "Duplicates");
    buffer_printf(to, "%" PRIu64, self->duplicates);
    if (self->duplicates > 0) {
        buffer_append_text(to, ", first at ");
        append_place(to, &self->first_duplicate);
    }
    buffer_append_text(to, "\n");
}

static void append_problems(buffer *to, const corpus_stats *stats)
{
    start_line(to, "Problems");
    buffer_printf(to, "%" PRIu64, stats_problems(stats));
    const char *separator = ": ";
    for (int status = TREECOLOR_STATUS_OK + 1; status < STATUS_COUNT; status++) {
        if (stats->by_status[status] == 0)
            continue;
        buffer_printf(to, "%s%" PRIu64 " %s", separator, stats->by_status[status],
                      status_names[status]);
        separator = ", ";
    }
    buffer_append_text(to, "\n");
}

static void append_mistake(buffer *to, const audit *self, mistake which)
{
    start_line(to, mistake_texts[which].name);
    if (mistake_set_has(self->caught, which)) {
        buffer_printf(to, "%*" PRIu64 "  ", COUNT_COLUMNS, self->stats.catching[which]);
        append_place(to, &self->first_catch[which]);
    } else if (mistake_set_has(audit_applicable(self), which)) {
        buffer_printf(to, "%*s  %s", COUNT_COLUMNS, "SURVIVES", mistake_texts[which].description);
    } else {
        buffer_printf(to, "%*s  %s", COUNT_COLUMNS, "-", audit_skip_reason(self, which));
    }
    buffer_append_text(to, "\n");
}

void audit_append_text(const audit *self, buffer *to)
{
    start_line(to, "Cases");
    buffer_printf(to, "%" PRIu64 "\n", self->stats.games.solved);
    if (self->stats.games.solved > 0)
        append_statistics(to, &self->stats);
    append_duplicates(to, self);
    append_problems(to, &self->stats);

    buffer_printf(to, "\n%-*s%*s  First\n", NAME_COLUMNS, "Mistake", COUNT_COLUMNS, "Caught by");
    for (mistake which = 0; which < MISTAKE_COUNT; which++)
        append_mistake(to, self, which);
    buffer_append_text(to, "\n");
    append_conclusion(self, to);
    buffer_append_text(to, "\n");
}

static void write_place(json_writer *json, const char *name, const case_place *place)
{
    if (place->case_no == 0) {
        json_write_null(json, name);
        return;
    }
    json_open_object(json, name);
    json_write_text(json, "file", place->file);
    json_write_count(json, "case_no", place->case_no);
    json_write_count(json, "line", place->line);
    json_write_text(json, "id", place->id);
    json_close_object(json);
}

static void write_counts(json_writer *json, const char *name, const char *const *names,
                         const uint64_t *counts, size_t length)
{
    json_open_object(json, name);
    for (size_t i = 0; i < length; i++)
        json_write_count(json, names[i], counts[i]);
    json_close_object(json);
}

static void write_mistakes(json_writer *json, const audit *self)
{
    json_open_array(json, "survivors");
    for (mistake which = 0; which < MISTAKE_COUNT; which++)
        if (mistake_set_has(audit_survivors(self), which))
            json_write_text(json, NULL, span_of(mistake_texts[which].name));
    json_close_array(json);

    json_open_object(json, "mistakes");
    for (mistake which = 0; which < MISTAKE_COUNT; which++) {
        json_open_object(json, mistake_texts[which].name);
        json_write_bool(json, "applies", mistake_set_has(audit_applicable(self), which));
        json_write_count(json, "caught_by", self->stats.catching[which]);
        write_place(json, "first", &self->first_catch[which]);
        json_close_object(json);
    }
    json_close_object(json);
}

void audit_append_json(const audit *self, buffer *to)
{
    const corpus_stats *stats = &self->stats;
    json_writer json = {.to = to};
    json_open_object(&json, NULL);
    json_write_count(&json, "cases", stats->games.solved);
    json_write_count(&json, "blue_wins", stats->games.blue_wins);
    json_write_count(&json, "draws", stats_draws(stats));
    json_write_count(&json, "decided_by_one", stats->close_cases);
    json_write_count(&json, "duplicates", self->duplicates);
    write_place(&json, "first_duplicate", &self->first_duplicate);
    write_mistakes(&json, self);
    write_counts(&json, "winning_regions", region_names, stats->won_in, REGION_COUNT);
    write_counts(&json, "statuses", status_names, stats->by_status, STATUS_COUNT);
    json_write_histogram(&json, "size", &stats->sizes);
    json_write_histogram(&json, "height", &stats->heights);
    json_write_histogram(&json, "margin", &stats->margins);
    json_close_object(&json);
}

static void append_count(buffer *to, uint64_t count)
{
    html_append_number(to, (int64_t)count);
}

static void append_html_place(buffer *to, const case_place *place)
{
    html_append_foreign(to, place->file);
    buffer_printf(to, ", case %" PRIu64 ", line %" PRIu64, place->case_no, place->line);
    if (place->id.at) {
        buffer_append_text(to, ", id ");
        html_append_foreign(to, place->id);
    }
}

static void append_banner(buffer *to, const audit *self)
{
    mistake_set survivors = audit_survivors(self);
    buffer_printf(to, "<div id=\"conclusion\" class=\"banner%s\"><strong>",
                  survivors ? " bad" : "");
    append_conclusion(self, to);
    buffer_append_text(to, "</strong>");
    if (survivors)
        buffer_append_text(
            to, "<p><code>treecolor audit --fill FILE</code> writes the missing cases.</p>");
    buffer_append_text(to, "</div>\n");
}

static void append_tiles(buffer *to, const audit *self)
{
    const html_tile tiles[] = {{"Cases", self->stats.games.solved},
                               {"Decided by one node", self->stats.close_cases},
                               {"Duplicates", self->duplicates},
                               {"Problems", stats_problems(&self->stats)}};
    html_append_tiles(to, tiles, COUNT_OF(tiles));
}

static void append_mistake_row(buffer *to, const audit *self, mistake which, const char *class)
{
    buffer_printf(to, "<tr class=\"%s\"><th scope=\"row\"><code>%s</code><small>", class,
                  mistake_texts[which].name);
    xml_append_text(to, span_of(mistake_texts[which].description));
    buffer_append_text(to, "</small></th><td class=\"number\">");
    if (mistake_set_has(self->caught, which))
        append_count(to, self->stats.catching[which]);
    else if (mistake_set_has(audit_survivors(self), which))
        buffer_append_text(to, "<strong>survives</strong>");
    else
        buffer_append_text(to, audit_skip_reason(self, which));
    buffer_append_text(to, "</td><td>");
    if (mistake_set_has(self->caught, which))
        append_html_place(to, &self->first_catch[which]);
    buffer_append_text(to, "</td></tr>\n");
}

static void append_mistakes(buffer *to, const audit *self)
{
    const struct {
        mistake_set members;
        const char *class;
    } groups[] = {
        {audit_survivors(self), "bad"}, {self->caught, "good"}, {~audit_applicable(self), "idle"}};
    html_open_section(to, "mistakes", "Mistaken solutions",
                      "How many cases catch each one, and the first that does.");
    buffer_append_text(to, "<table class=\"list\">\n<thead><tr><th>Mistake</th>"
                           "<th class=\"number\">Caught by</th><th>First</th></tr></thead>\n"
                           "<tbody>\n");
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        for (mistake which = 0; which < MISTAKE_COUNT; which++)
            if (mistake_set_has(groups[i].members, which))
                append_mistake_row(to, self, which, groups[i].class);
    buffer_append_text(to, "</tbody>\n</table>\n</section>\n");
}

static void append_verdicts(buffer *to, const corpus_stats *stats)
{
    uint64_t draws = stats_draws(stats);
    const chart_bar bars[] = {
        {"blue wins", stats->games.blue_wins, TONE_BLUE},
        {"red wins", stats->games.solved - stats->games.blue_wins - draws, TONE_RED},
        {"draw", draws, TONE_PLAIN}};
    html_open_section(to, "verdicts", "Verdicts", "The answer is true only where blue wins.");
    html_append_bars(to, bars, COUNT_OF(bars));
    html_close_section(to);
}

static void append_regions(buffer *to, const corpus_stats *stats)
{
    html_open_section(to, "regions", "Winning regions", "Where blue plays when it wins.");
    html_append_regions(to, stats->won_in);
    html_close_section(to);
}

static void append_charts(buffer *to, const corpus_stats *stats)
{
    buffer_append_text(to, "<div class=\"charts\">\n");
    append_verdicts(to, stats);
    append_regions(to, stats);
    html_append_histogram(to, "size", "Size", "Nodes in the tree", &stats->sizes, false);
    html_append_histogram(to, "height", "Height", "Nodes on the longest path down", &stats->heights,
                          false);
    buffer_append_text(to, "</div>\n");
    html_append_histogram(to, "margin", "Margin", "Blue's score less red's", &stats->margins, true);
}

static void append_problem_list(buffer *to, const audit *self)
{
    chart_bar bars[STATUS_COUNT];
    size_t count = 0;
    for (int status = TREECOLOR_STATUS_OK + 1; status < STATUS_COUNT; status++)
        if (self->stats.by_status[status] > 0)
            bars[count++] =
                (chart_bar){status_names[status], self->stats.by_status[status], TONE_PLAIN};
    html_append_bars(to, bars, count);

    buffer_append_text(to, "<ol>\n");
    for (size_t i = 0; i < self->problem_count; i++) {
        buffer_append_text(to, "<li>");
        html_append_foreign(to, self->problems[i]);
        buffer_append_text(to, "</li>\n");
    }
    buffer_append_text(to, "</ol>\n");
    if (stats_problems(&self->stats) > self->problem_count)
        buffer_printf(to,
                      "<p>These are the first %zu; <code>treecolor solve</code> lists all.</p>\n",
                      self->problem_count);
}

static void append_problem_section(buffer *to, const audit *self)
{
    html_open_section(to, "problems", "Problems",
                      self->problem_count > 0 ? "Records and files that are not ok, by status."
                                              : "Every record is ok.");
    if (self->problem_count > 0)
        append_problem_list(to, self);
    if (self->duplicates > 0) {
        buffer_append_text(to, "<p>The first case that repeats an earlier one is ");
        append_html_place(to, &self->first_duplicate);
        buffer_append_text(to, ".</p>\n");
    }
    html_close_section(to);
}

void audit_append_html(const audit *self, span subject, buffer *to)
{
    html_open_page(to, "Test audit", subject);
    append_banner(to, self);
    append_tiles(to, self);
    append_mistakes(to, self);
    if (self->stats.games.solved > 0)
        append_charts(to, &self->stats);
    append_problem_section(to, self);
    html_close_page(to);
}
