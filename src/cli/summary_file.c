#include "cli/summary_file.h"

#include "cli/ending_warning.h"
#include "report/run_summary.h"

bool summary_file_open(reading *run, const arguments *given, output **out, failure *why)
{
    const char *path = argument(given, "summary");
    run->settings.lists_files = path != NULL;
    warn_of_ending(path, ".json", NULL);
    return !path || (*out = output_open(path, 0, why));
}

bool summary_file_finish(output *out, const reading *run, const named_count *counts, size_t count,
                         failure *why)
{
    if (!out)
        return true;
    buffer text = {0};
    json_writer json = {.to = &text};
    json_open_object(&json, NULL);
    for (size_t i = 0; i < count; i++)
        json_write_count(&json, counts[i].name, counts[i].count);
    run_summary_write(&json, &run->report);
    json_close_object(&json);
    bool is_written = text.failed ? fail_memory(why) : output_write(out, buffer_span(&text), why);
    buffer_free(&text);
    return is_written && output_finish(out, why);
}
