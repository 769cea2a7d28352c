#include "io/output.h"

#include <stdlib.h>
#include <unistd.h>

#include "io/compressor.h"
#include "io/endings.h"
#include "io/safe_file.h"

/* Less text than this would compress badly alone, so the writer gathers it instead. */
enum { WORTH_A_BLOCK = 8 * 1024 };

/* The last byte of a packed piece of a compressed output. */
enum { STILL_TEXT = 'T', BLOCKS = 'B' };

struct output {
    safe_file file;
    container compression;
    bool is_finished;
    buffer gathered;
    buffer end_marker; /* an empty piece, without which an empty file would be no valid one */
    unsigned workers;
    compressor compressors[]; /* one for each worker, and the last for the gathered text */
};

static bool make_end_marker(output *self, failure *why)
{
    compressor *with = &self->compressors[self->workers];
    if (self->compression == CONTAINER_NONE)
        return true;
    if (self->compression != CONTAINER_GZIP &&
        !compressor_run(with, self->compression, span_of(""), why))
        return false;
    span marker =
        self->compression == CONTAINER_GZIP ? bgzf_end_marker() : buffer_span(&with->bytes);
    return buffer_append(&self->end_marker, marker.at, marker.length) || fail_memory(why);
}

static void output_free(output *self)
{
    for (unsigned i = 0; i <= self->workers; i++)
        compressor_free(&self->compressors[i]);
    buffer_free(&self->gathered);
    buffer_free(&self->end_marker);
    free(self);
}

output *output_open_as(const char *path, container compression, unsigned workers, failure *why)
{
    output *self = calloc(1, sizeof *self + ((size_t)workers + 1) * sizeof self->compressors[0]);
    if (!self) {
        fail_memory(why);
        return NULL;
    }
    self->compression = compression;
    self->workers = workers;
    if (make_end_marker(self, why) && safe_file_open(&self->file, path, why))
        return self;
    output_free(self);
    return NULL;
}

output *output_open(const char *path, unsigned workers, failure *why)
{
    return output_open_as(path, compression_by_ending(span_of(path ? path : "")), workers, why);
}

bool output_is_terminal(const output *self)
{
    return isatty(self->file.descriptor);
}

bool output_is_partial(const output *self)
{
    return self->file.partial_name.length > 0;
}

bool output_flush(output *self, failure *why)
{
    compressor *with = &self->compressors[self->workers];
    span text = buffer_span(&self->gathered);
    self->gathered.length = 0;
    return text.length == 0 || (compressor_run(with, self->compression, text, why) &&
                                safe_file_write(&self->file, buffer_span(&with->bytes), why));
}

bool output_write(output *self, span text, failure *why)
{
    if (self->compression == CONTAINER_NONE)
        return safe_file_write(&self->file, text, why);
    if (!buffer_append(&self->gathered, text.at, text.length))
        return fail_memory(why);
    return self->gathered.length < BGZF_BLOCK_TEXT - WORTH_A_BLOCK || output_flush(self, why);
}

bool output_pack(output *self, unsigned worker, buffer *text, size_t start, failure *why)
{
    if (self->compression != CONTAINER_NONE) {
        char kind = text->length - start < WORTH_A_BLOCK ? STILL_TEXT : BLOCKS;
        compressor *with = &self->compressors[worker];
        if (kind == BLOCKS) {
            span piece = {text->bytes + start, text->length - start};
            if (!compressor_run(with, self->compression, piece, why))
                return false;
            text->length = start;
            buffer_append(text, with->bytes.bytes, with->bytes.length);
        }
        buffer_append(text, &kind, 1);
    }
    return !text->failed || fail_memory(why);
}

bool output_write_packed(output *self, span packed, failure *why)
{
    if (self->compression == CONTAINER_NONE || packed.at[--packed.length] == STILL_TEXT)
        return output_write(self, packed, why);
    return output_flush(self, why) && safe_file_write(&self->file, packed, why);
}

bool output_finish(output *self, failure *why)
{
    if (!self || self->is_finished)
        return true;
    self->is_finished = output_flush(self, why) &&
                        safe_file_write(&self->file, buffer_span(&self->end_marker), why) &&
                        safe_file_check(&self->file, why);
    return self->is_finished;
}

static bool close_file(output *self, output_ending ending, failure *why)
{
    bool is_whole = ending == OUTPUT_ABANDONED ? output_flush(self, why) : output_finish(self, why);
    self->is_finished = false;
    return safe_file_close(&self->file, is_whole && ending == OUTPUT_COMPLETE, why) && is_whole;
}

bool output_switch(output *self, output_ending ending, const char *path, failure *why)
{
    return close_file(self, ending, why) && safe_file_open(&self->file, path, why);
}

bool output_close(output *self, output_ending ending, failure *why)
{
    if (!self)
        return true;
    bool is_closed = close_file(self, ending, why);
    output_free(self);
    return is_closed;
}

bool output_save(const char *path, span text, failure *why)
{
    output *self = output_open(path, 0, why);
    bool written = self && output_write(self, text, why);
    return output_close(self, written ? OUTPUT_COMPLETE : OUTPUT_ABANDONED, why) && written;
}
