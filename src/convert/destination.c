#include "convert/destination.h"

enum { DIGITS = 8 };

static bool counts_first(const destination *self)
{
    return self->plan->style.format == FORMAT_EDGES;
}

static bool write_heading(destination *self, failure *why)
{
    buffer text = {0};
    bool is_written = case_append_heading(&self->plan->style, self->cases, &text)
                          ? output_write(self->out, buffer_span(&text), why)
                          : fail_memory(why);
    buffer_free(&text);
    return is_written;
}

static bool write_waiting(void *out, span text, failure *why)
{
    return output_write(out, text, why);
}

static bool end_file(destination *self, failure *why)
{
    bool has_heading = self->cases > 0 && !counts_first(self);
    bool is_ended = has_heading || (write_heading(self, why) &&
                                    spool_drain(&self->waiting, write_waiting, self->out, why));
    self->cases = 0;
    return is_ended;
}

bool destination_open(destination *self, const convert_plan *plan, const listing *inputs,
                      failure *why)
{
    *self = (destination){.plan = plan};
    if (plan->cases_per_file > 0)
        self->files = (numbered_files){.folder = plan->path,
                                       .digits = DIGITS,
                                       .extension = case_extension(plan->style.format),
                                       .is_gzip = plan->compression == CONTAINER_GZIP};
    self->out = self->files.folder
                    ? numbered_files_open(&self->files, inputs, plan->threads, why)
                    : output_open_as(plan->path, plan->compression, plan->threads, why);
    return self->out != NULL;
}

bool destination_write(destination *self, uint64_t cases, span text, failure *why)
{
    if (self->cases > 0 && self->cases == self->plan->cases_per_file &&
        !(end_file(self, why) && numbered_files_advance(&self->files, self->out, why)))
        return false;
    bool is_first = self->cases == 0;
    self->cases += cases;
    if (!counts_first(self))
        return (!is_first || write_heading(self, why)) && output_write(self->out, text, why);
    return spool_add(&self->waiting, &text, 1) ||
           fail_errno(why, "the cases cannot wait in TMPDIR until their number is known");
}

bool destination_finish(destination *self, failure *why)
{
    return end_file(self, why) && output_finish(self->out, why);
}

bool destination_close(destination *self, output_ending ending, failure *why)
{
    spool_free(&self->waiting);
    return numbered_files_close(&self->files, self->out, ending, why);
}
