#include <inttypes.h>

#include "audit/reports.h"
#include "base/utf8.h"
#include "report/prose.h"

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
    buffer_printf(to, "%" PRId64 " to %" PRId64 ", mean %.1f\n", values->least, values->most,
                  histogram_mean(values));
}

static void append_statistics(buffer *to, const census *counted)
{
    append_share(to, "Blue wins", counted->blue_wins, counted->cases);
    start_line(to, "Winning region");
    for (int region = 0; region < REGION_COUNT; region++)
        if (census_lists_region(counted, region))
            buffer_printf(to, "%s%s %" PRIu64, region > 0 ? ", " : "", region_names[region],
                          counted->won_in[region]);
    buffer_append_text(to, "\n");
    append_share(to, "Decided by one node", counted->close_cases, counted->cases);
    append_range(to, "Size", &counted->sizes);
    append_range(to, "Height", &counted->heights);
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

static void append_problems(buffer *to, const census *counted)
{
    start_line(to, "Problems");
    buffer_printf(to, "%" PRIu64, census_problems(counted));
    const char *separator = ": ";
    for (int status = TREECOLOR_STATUS_OK + 1; status < STATUS_COUNT; status++) {
        if (counted->by_status[status] == 0)
            continue;
        buffer_printf(to, "%s%" PRIu64 " %s", separator, counted->by_status[status],
                      status_names[status]);
        separator = ", ";
    }
    buffer_append_text(to, "\n");
}

static void append_mistake(buffer *to, const audit *self, mistake which)
{
    start_line(to, mistake_texts[which].name);
    if (mistake_set_has(self->caught, which)) {
        buffer_printf(to, "%*" PRIu64 "  ", COUNT_COLUMNS, self->counted.catching[which]);
        append_place(to, &self->first_catch[which]);
    } else if (mistake_set_has(audit_applicable(self), which)) {
        buffer_printf(to, "%*s  %s", COUNT_COLUMNS, "SURVIVES", mistake_texts[which].description);
    } else {
        buffer_printf(to, "%*s  %s", COUNT_COLUMNS, "-", audit_excuse(self, which));
    }
    buffer_append_text(to, "\n");
}

void audit_append_text(const audit *self, buffer *to)
{
    start_line(to, "Cases");
    buffer_printf(to, "%" PRIu64 "\n", self->counted.cases);
    if (self->counted.cases > 0)
        append_statistics(to, &self->counted);
    append_duplicates(to, self);
    append_problems(to, &self->counted);

    buffer_printf(to, "\n%-*s%*s  First\n", NAME_COLUMNS, "Mistake", COUNT_COLUMNS, "Caught by");
    for (mistake which = 0; which < MISTAKE_COUNT; which++)
        append_mistake(to, self, which);
    buffer_append_text(to, "\n");
    audit_append_conclusion(self, to);
    buffer_append_text(to, "\n");
}

void audit_append_conclusion(const audit *self, buffer *to)
{
    unsigned survivors = bit_count(audit_survivors(self));
    unsigned tried = bit_count(audit_applicable(self));
    if (survivors == 0)
        buffer_printf(
            to, "These tests catch all %u mistaken solutions that were tried; others may pass.",
            tried);
    else
        buffer_printf(to, "%u of %u mistaken solutions would pass these tests.", survivors, tried);
    uint64_t problems = census_problems(&self->counted);
    if (problems > 0)
        buffer_printf(to, "\n%" PRIu64 " row%s not ok, so the tests themselves need mending.",
                      problems, problems == 1 ? " is" : "s are");
}
