#include "convert/destination.h"

static bool counts_first(const destination *self)
{
    return self->plan->style.format == FORMAT_EDGES;
}

static bool write_heading(destination *self, failure *why)
{
    case_style style = self->plan->style;
    style.care.is_for_terminal = output_is_terminal(self->out);
    buffer text = {0};
    bool is_written = case_append_heading(&style, self->cases, &text)
                          ? output_write(self->out, buffer_span(&text), why)
                          : fail_memory(why);
    buffer_free(&text);
    return is_written;
}

static bool start_file(destination *self, failure *why)
{
    self->cases = 0;
    return counts_first(self) || write_heading(self, why);
}

static bool write_waiting(void *out, span packed, failure *why)
{
    return output_write_packed(out, packed, why);
}

static bool end_file(destination *self, failure *why)
{
    return !counts_first(self) ||
           (write_heading(self, why) && spool_drain(&self->waiting, write_waiting, self->out, why));
}

bool destination_open(destination *self, const convert_plan *plan, const listing *inputs,
                      failure *why)
{
    *self = (destination){.plan = plan};
    bool is_numbered = plan->cases_per_file > 0;
    if (is_numbered && !(numbered_files_open(&self->files, plan, inputs, why) &&
                         numbered_files_add(&self->files, why)))
        return false;
    self->out = output_open_as(is_numbered ? self->files.path.bytes : plan->path, plan->compression,
                               plan->threads, why);
    return self->out && start_file(self, why);
}

static bool go_to_next_file(destination *self, failure *why)
{
    return end_file(self, why) && numbered_files_add(&self->files, why) &&
           output_switch(self->out, OUTPUT_UNNAMED, self->files.path.bytes, why) &&
           start_file(self, why);
}

bool destination_write(destination *self, uint64_t cases, span packed, failure *why)
{
    if (self->cases > 0 && self->cases == self->plan->cases_per_file && !go_to_next_file(self, why))
        return false;
    self->cases += cases;
    if (!counts_first(self))
        return output_write_packed(self->out, packed, why);
    return spool_add(&self->waiting, &packed, 1) ||
           fail_errno(why, "the cases cannot wait in TMPDIR until their number is known");
}

bool destination_finish(destination *self, failure *why)
{
    return end_file(self, why) && output_finish(self->out, why);
}

bool destination_close(destination *self, output_ending ending, failure *why)
{
    bool publishes = self->plan->cases_per_file > 0 && ending == OUTPUT_COMPLETE;
    bool is_closed = output_close(self->out, publishes ? OUTPUT_UNNAMED : ending, why) &&
                     (!publishes || numbered_files_publish(&self->files, why));
    numbered_files_close(&self->files);
    spool_free(&self->waiting);
    return is_closed;
}
