#include "report/run_summary.h"

#include "base/name_set.h"
#include "base/utf8.h"

static void write_files(json_writer *json, const remarks *made)
{
    const file_tally *files = (const file_tally *)made->file_tallies.bytes;
    const char *name = made->file_names.bytes;
    json_open_array(json, "files");
    for (size_t i = 0; i < remarks_file_count(made); i++, name += strlen(name) + 1) {
        json_open_object(json, NULL);
        json_write_text(json, "file", span_of(name));
        json_write_count(json, "rows", files[i].rows);
        json_write_count(json, "ok", files[i].ok);
        json_write_bool(json, "is_complete", files[i].is_complete);
        json_close_object(json);
    }
    json_close_array(json);
}

static void write_left_out(json_writer *json, const buffer *left_out)
{
    arena scratch = {0};
    file_note each;
    json_open_array(json, "left_out");
    for (span rest = buffer_span(left_out); file_note_take(&rest, &each); arena_reset(&scratch)) {
        json_open_object(json, NULL);
        json_write_text(json, "file", utf8_repair(span_of(each.path), &scratch));
        json_write_text(json, "reason", span_of(each.reason));
        json_close_object(json);
    }
    json_close_array(json);
    json->to->failed |= scratch.failed;
    arena_free(&scratch);
}

void run_summary_write(json_writer *json, const run_report *report)
{
    const tally *counted = &report->tally;
    json_write_count(json, "rows", counted->rows);
    json_open_object(json, "statuses");
    for (size_t status = 0; status < STATUS_COUNT; status++)
        if (counted->by_status[status] > 0)
            json_write_count(json, status_names[status], counted->by_status[status]);
    json_close_object(json);
    json_write_count(json, "blue_wins", counted->blue_wins);
    json_write_count(json, "answers", counted->answers);
    json_write_count(json, "unchecked_answer_files", counted->unchecked_answer_files);
    json_write_count(json, "prose_lines", counted->prose_lines);
    write_files(json, &report->remarks);
    write_left_out(json, &report->remarks.left_out);
    json_open_array(json, "lost_fields");
    for (span rest = buffer_span(&report->remarks.lost), name; name_set_take(&rest, &name);)
        json_write_text(json, NULL, name);
    json_close_array(json);
}
