#include "audit/reports.h"
#include "report/json_writer.h"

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

static void write_histogram(json_writer *json, const char *name, const histogram *values)
{
    if (values->count == 0) {
        json_write_null(json, name);
        return;
    }
    json_open_object(json, name);
    json_write_integer(json, "min", values->least);
    json_write_integer(json, "max", values->most);
    json_write_real(json, "mean", histogram_mean(values));
    json_open_array(json, "bins");
    histogram_bin bins[HISTOGRAM_BINS];
    for (size_t i = 0, count = histogram_list(values, bins); i < count; i++) {
        json_open_object(json, NULL);
        json_write_integer(json, "min", bins[i].least);
        json_write_integer(json, "max", bins[i].most);
        json_write_count(json, "cases", bins[i].count);
        json_close_object(json);
    }
    json_close_array(json);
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
        json_write_count(json, "caught_by", self->counted.catching[which]);
        write_place(json, "first", &self->first_catch[which]);
        json_close_object(json);
    }
    json_close_object(json);
}

void audit_append_json(const audit *self, buffer *to)
{
    const census *counted = &self->counted;
    json_writer json = {.to = to};
    json_open_object(&json, NULL);
    json_write_count(&json, "cases", counted->cases);
    json_write_count(&json, "blue_wins", counted->blue_wins);
    json_write_count(&json, "draws", census_draws(counted));
    json_write_count(&json, "decided_by_one", counted->close_cases);
    json_write_count(&json, "duplicates", self->duplicates);
    write_place(&json, "first_duplicate", &self->first_duplicate);
    write_mistakes(&json, self);
    write_counts(&json, "winning_regions", region_names, counted->won_in, REGION_COUNT);
    write_counts(&json, "statuses", status_names, counted->by_status, STATUS_COUNT);
    write_histogram(&json, "size", &counted->sizes);
    write_histogram(&json, "height", &counted->heights);
    write_histogram(&json, "margin", &counted->margins);
    json_close_object(&json);
}
