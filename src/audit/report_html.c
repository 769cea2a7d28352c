#include <inttypes.h>

#include "audit/reports.h"
#include "report/html.h"
#include "report/xml.h"

static void append_count(buffer *to, uint64_t count)
{
    html_append_number(to, (int64_t)count);
}

static void append_place(buffer *to, const case_place *place)
{
    html_append_foreign(to, place->file);
    buffer_printf(to, ", case %" PRIu64 ", line %" PRIu64, place->case_no, place->line);
    if (place->id.at) {
        buffer_append_text(to, ", id ");
        html_append_foreign(to, place->id);
    }
}

static void open_section(buffer *to, const char *id, const char *heading, const char *note)
{
    buffer_printf(to, "<section id=\"%s\">\n<h2>%s</h2>\n<p class=\"note\">%s", id, heading, note);
}

static void append_banner(buffer *to, const audit *self)
{
    mistake_set survivors = audit_survivors(self);
    buffer_printf(to, "<div id=\"conclusion\" class=\"banner%s\"><strong>",
                  survivors ? " bad" : "");
    audit_append_conclusion(self, to);
    buffer_append_text(to, "</strong>");
    if (survivors)
        buffer_append_text(
            to, "<p><code>treecolor audit --fill FILE</code> writes the missing cases.</p>");
    buffer_append_text(to, "</div>\n");
}

static void append_tiles(buffer *to, const audit *self)
{
    const struct {
        const char *name;
        uint64_t count;
    } tiles[] = {{"Cases", self->counted.cases},
                 {"Decided by one node", self->counted.close_cases},
                 {"Duplicates", self->duplicates},
                 {"Problems", census_problems(&self->counted)}};
    buffer_append_text(to, "<dl class=\"tiles\">\n");
    for (size_t i = 0; i < COUNT_OF(tiles); i++) {
        buffer_printf(to, "<div><dt>%s</dt><dd>", tiles[i].name);
        append_count(to, tiles[i].count);
        buffer_append_text(to, "</dd></div>\n");
    }
    buffer_append_text(to, "</dl>\n");
}

static void append_mistake(buffer *to, const audit *self, mistake which, const char *class)
{
    buffer_printf(to, "<tr class=\"%s\"><th scope=\"row\"><code>%s</code><small>", class,
                  mistake_texts[which].name);
    xml_append_text(to, span_of(mistake_texts[which].description));
    buffer_append_text(to, "</small></th><td class=\"number\">");
    if (mistake_set_has(self->caught, which))
        append_count(to, self->counted.catching[which]);
    else if (mistake_set_has(audit_survivors(self), which))
        buffer_append_text(to, "<strong>survives</strong>");
    else
        buffer_append_text(to, audit_excuse(self, which));
    buffer_append_text(to, "</td><td>");
    if (mistake_set_has(self->caught, which))
        append_place(to, &self->first_catch[which]);
    buffer_append_text(to, "</td></tr>\n");
}

static void append_mistakes(buffer *to, const audit *self)
{
    const struct {
        mistake_set members;
        const char *class;
    } groups[] = {
        {audit_survivors(self), "bad"}, {self->caught, "good"}, {~audit_applicable(self), "idle"}};
    open_section(to, "mistakes", "Mistaken solutions",
                 "How many cases catch each one, and the first that does.</p>\n");
    buffer_append_text(to, "<table class=\"list\">\n<thead><tr><th>Mistake</th>"
                           "<th class=\"number\">Caught by</th><th>First</th></tr></thead>\n"
                           "<tbody>\n");
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        for (mistake which = 0; which < MISTAKE_COUNT; which++)
            if (mistake_set_has(groups[i].members, which))
                append_mistake(to, self, which, groups[i].class);
    buffer_append_text(to, "</tbody>\n</table>\n</section>\n");
}

static void append_verdicts(buffer *to, const census *counted)
{
    uint64_t draws = census_draws(counted);
    const chart_bar bars[] = {{"blue wins", counted->blue_wins, TONE_BLUE},
                              {"red wins", counted->cases - counted->blue_wins - draws, TONE_RED},
                              {"draw", draws, TONE_PLAIN}};
    open_section(to, "verdicts", "Verdicts", "The answer is true only where blue wins.</p>\n");
    html_append_bars(to, bars, COUNT_OF(bars));
    buffer_append_text(to, "</section>\n");
}

static void append_regions(buffer *to, const census *counted)
{
    chart_bar bars[REGION_COUNT];
    size_t count = 0;
    for (int region = 0; region < REGION_COUNT; region++)
        if (census_lists_region(counted, region))
            bars[count++] = (chart_bar){region_names[region], counted->won_in[region], TONE_BLUE};
    open_section(to, "regions", "Winning regions", "Where blue plays when it wins.</p>\n");
    html_append_bars(to, bars, count);
    buffer_append_text(to, "</section>\n");
}

/* Goes on with the note of an open section, and closes the section. */
static void finish_histogram(buffer *to, const histogram *values, bool has_sides)
{
    buffer_append_text(to, ": from ");
    html_append_number(to, values->least);
    buffer_append_text(to, " to ");
    html_append_number(to, values->most);
    buffer_printf(to, ", mean %.1f.</p>\n", histogram_mean(values));
    html_append_histogram(to, values, has_sides);
    buffer_append_text(to, "</section>\n");
}

static void append_charts(buffer *to, const census *counted)
{
    buffer_append_text(to, "<div class=\"charts\">\n");
    append_verdicts(to, counted);
    append_regions(to, counted);
    open_section(to, "size", "Size", "Nodes in the tree");
    finish_histogram(to, &counted->sizes, false);
    open_section(to, "height", "Height", "Nodes on the longest path down");
    finish_histogram(to, &counted->heights, false);
    buffer_append_text(to, "</div>\n");
    open_section(to, "margin", "Margin", "Blue's score less red's");
    finish_histogram(to, &counted->margins, true);
}

static void append_problem_list(buffer *to, const audit *self)
{
    chart_bar bars[STATUS_COUNT];
    size_t count = 0;
    for (int status = TREECOLOR_STATUS_OK + 1; status < STATUS_COUNT; status++)
        if (self->counted.by_status[status] > 0)
            bars[count++] =
                (chart_bar){status_names[status], self->counted.by_status[status], TONE_PLAIN};
    html_append_bars(to, bars, count);

    buffer_append_text(to, "<ol>\n");
    for (size_t i = 0; i < self->problem_count; i++) {
        buffer_append_text(to, "<li>");
        html_append_foreign(to, self->problems[i]);
        buffer_append_text(to, "</li>\n");
    }
    buffer_append_text(to, "</ol>\n");
    if (census_problems(&self->counted) > self->problem_count)
        buffer_printf(to,
                      "<p>These are the first %zu; <code>treecolor solve</code> lists all.</p>\n",
                      self->problem_count);
}

static void append_problems(buffer *to, const audit *self)
{
    open_section(to, "problems", "Problems",
                 self->problem_count > 0 ? "Records and files that are not ok, by status.</p>\n"
                                         : "Every record is ok.</p>\n");
    if (self->problem_count > 0)
        append_problem_list(to, self);
    if (self->duplicates > 0) {
        buffer_append_text(to, "<p>The first case that repeats an earlier one is ");
        append_place(to, &self->first_duplicate);
        buffer_append_text(to, ".</p>\n");
    }
    buffer_append_text(to, "</section>\n");
}

void audit_append_html(const audit *self, span subject, buffer *to)
{
    html_open_page(to, "Test audit", subject);
    append_banner(to, self);
    append_tiles(to, self);
    append_mistakes(to, self);
    if (self->counted.cases > 0)
        append_charts(to, &self->counted);
    append_problems(to, self);
    html_close_page(to);
}
