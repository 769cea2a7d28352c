#include "convert/destination.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "io/descriptor.h"
#include "io/folders.h"
#include "io/safe_file.h"

/* All numbers have the same width, so that the order of the names is the order of the cases. */
enum { DIGITS = 8, MOST_FILES = 99999999 };

static bool is_numbered_name(span name)
{
    if (span_is(extension_of(name), PARTIAL_SUFFIX))
        name.length -= strlen(PARTIAL_SUFFIX);
    if (span_is(extension_of(name), ".gz"))
        name.length -= strlen(".gz");
    bool has_our_ending = false;
    for (input_format format = FORMAT_JSON; format <= FORMAT_EDGES; format++)
        has_our_ending |= span_equals(extension_of(name), span_of(case_extension(format)));
    return has_our_ending && name.length - extension_of(name).length == DIGITS &&
           strspn(name.at, "0123456789") == DIGITS;
}

static bool is_numbered_in(const struct stat *folder, const char *path)
{
    char real[PATH_MAX];
    char *slash =
        realpath(is_standard_stream(path) ? "/dev/stdin" : path, real) ? strrchr(real, '/') : NULL;
    if (!slash || !is_numbered_name(span_of(slash + 1)))
        return false;
    slash[1] = '\0';
    struct stat around;
    return stat(real, &around) == 0 && is_same_file(&around, folder);
}

/* Makes the folder, and refuses one whose numbered files are among the inputs. Call
 * numbered_files_close whatever this returns. */
static bool numbered_files_open(numbered_files *self, const convert_plan *plan,
                                const listing *inputs, failure *why)
{
    *self = (numbered_files){.plan = plan, .folder = -1};
    if (!buffer_printf(&self->path, "%s/", plan->path))
        return fail_memory(why);
    if (!make_parent_folders(self->path.bytes, NULL, why))
        return false;
    struct stat folder;
    self->folder = open(plan->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (self->folder < 0 || fstat(self->folder, &folder) != 0)
        return fail_errno(why, "cannot open the folder %s", plan->path);
    if (flock(self->folder, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return fail(why, FAILURE_SYSTEM, "another run is writing to %s", plan->path);
    for (size_t i = 0; i < inputs->count; i++)
        if (is_numbered_in(&folder, inputs->files[i].path))
            return fail(why, FAILURE_USAGE, "the output would replace the input %s",
                        inputs->files[i].path);
    return true;
}

typedef struct file_name {
    char text[40];
} file_name;

static file_name name_of(uint64_t number, input_format format, bool is_gzip, bool is_partial)
{
    file_name name;
    (void)snprintf(name.text, sizeof name.text, "%0*" PRIu64 "%s%s%s", DIGITS, number,
                   case_extension(format), is_gzip ? ".gz" : "", is_partial ? PARTIAL_SUFFIX : "");
    return name;
}

static bool set_path(numbered_files *self, uint64_t number, failure *why)
{
    self->path.length = 0;
    return buffer_printf(&self->path, "%s/%s", self->plan->path,
                         name_of(number, self->plan->style.format,
                                 self->plan->compression == CONTAINER_GZIP, false)
                             .text) ||
           fail_memory(why);
}

/* Sets `path` for one more. */
static bool numbered_files_add(numbered_files *self, failure *why)
{
    if (self->count == MOST_FILES)
        return fail(why, FAILURE_USAGE, "there would be more than %d files; raise --cases-per-file",
                    MOST_FILES);
    return set_path(self, ++self->count, why);
}

/* An earlier run's numbers have no gap, so a file such as 20240101.csv is never reached. */
static bool remove_older(const numbered_files *self, input_format format, bool is_gzip,
                         bool is_partial, failure *why)
{
    bool is_our_kind = format == self->plan->style.format &&
                       is_gzip == (self->plan->compression == CONTAINER_GZIP);
    for (uint64_t number = is_our_kind ? self->count + 1 : 1;; number++) {
        file_name name = name_of(number, format, is_gzip, is_partial);
        if (unlinkat(self->folder, name.text, 0) != 0)
            return errno == ENOENT || errno == EISDIR ||
                   fail_errno(why, "cannot remove the older %s/%s", self->plan->path, name.text);
    }
}

/* Gives them all their names. */
static bool numbered_files_publish(numbered_files *self, failure *why)
{
    for (uint64_t number = 1; number <= self->count; number++)
        if (!set_path(self, number, why) || !safe_file_name_later(self->path.bytes, why))
            return false;
    for (input_format format = FORMAT_JSON; format <= FORMAT_EDGES; format++)
        for (unsigned endings = 0; endings < 4; endings++)
            if (!remove_older(self, format, endings & 1, endings & 2, why))
                return false;
    return true;
}

static void numbered_files_close(numbered_files *self)
{
    if (self->plan && self->folder >= 0)
        (void)close(self->folder);
    buffer_free(&self->path);
}

static bool counts_first(const destination *self)
{
    return self->plan->style.format == FORMAT_EDGES;
}

static bool write_heading(destination *self, failure *why)
{
    case_style style = self->plan->style;
    style.escaping.is_for_terminal = output_is_terminal(self->out);
    buffer text = {0};
    bool is_written = case_append_heading(&style, self->cases, &text)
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
    bool is_numbered = plan->cases_per_file > 0;
    if (is_numbered && !(numbered_files_open(&self->files, plan, inputs, why) &&
                         numbered_files_add(&self->files, why)))
        return false;
    self->out = output_open_as(is_numbered ? self->files.path.bytes : plan->path, plan->compression,
                               plan->threads, why);
    return self->out != NULL;
}

static bool go_to_next_file(destination *self, failure *why)
{
    return end_file(self, why) && numbered_files_add(&self->files, why) &&
           output_switch(self->out, self->files.path.bytes, why);
}

bool destination_write(destination *self, uint64_t cases, span text, failure *why)
{
    if (self->cases > 0 && self->cases == self->plan->cases_per_file && !go_to_next_file(self, why))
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
    bool publishes = self->plan->cases_per_file > 0 && ending == OUTPUT_COMPLETE;
    bool is_closed = output_close(self->out, publishes ? OUTPUT_UNNAMED : ending, why) &&
                     (!publishes || numbered_files_publish(&self->files, why));
    numbered_files_close(&self->files);
    spool_free(&self->waiting);
    return is_closed;
}
