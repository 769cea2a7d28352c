#include "io/output.h"

#include <stdlib.h>
#include <unistd.h>

#include "io/gzip/bgzf_writer.h"
#include "io/safe_file.h"

/* Less text than this would compress badly alone, so the writer gathers it instead. */
enum { WORTH_A_BLOCK = 8 * 1024 };

/* The last byte of a packed piece of a compressed output. */
enum { STILL_TEXT = 'T', BLOCKS = 'B' };

typedef struct packer {
    bgzf_writer *writer;
    buffer blocks;
} packer;

struct output {
    safe_file file;
    bool is_compressed;
    buffer gathered;
    unsigned workers;
    packer packers[]; /* one for each worker, and the last for the gathered text */
};

output *output_open(const char *path, unsigned workers, failure *why)
{
    output *self = calloc(1, sizeof *self + ((size_t)workers + 1) * sizeof self->packers[0]);
    if (!self) {
        fail_memory(why);
        return NULL;
    }
    const char *extension = path ? strrchr(path, '.') : NULL;
    self->is_compressed = extension && span_is(span_of(extension), ".gz");
    self->workers = workers;
    if (safe_file_open(&self->file, path, why))
        return self;
    free(self);
    return NULL;
}

bool output_is_terminal(const output *self)
{
    return isatty(self->file.descriptor);
}

bool output_is_partial(const output *self)
{
    return self->file.partial_name.length > 0;
}

static bool compress_text(packer *with, span text, failure *why)
{
    if (!with->writer)
        with->writer = bgzf_writer_new();
    with->blocks.length = 0;
    return (with->writer && bgzf_compress(with->writer, text, &with->blocks)) || fail_memory(why);
}

static bool flush_gathered(output *self, failure *why)
{
    packer *with = &self->packers[self->workers];
    span text = buffer_span(&self->gathered);
    self->gathered.length = 0;
    return text.length == 0 || (compress_text(with, text, why) &&
                                safe_file_write(&self->file, buffer_span(&with->blocks), why));
}

bool output_write(output *self, span text, failure *why)
{
    if (!self->is_compressed)
        return safe_file_write(&self->file, text, why);
    if (!buffer_append(&self->gathered, text.at, text.length))
        return fail_memory(why);
    return self->gathered.length < BGZF_BLOCK_TEXT - WORTH_A_BLOCK || flush_gathered(self, why);
}

bool output_pack(output *self, unsigned worker, buffer *text, failure *why)
{
    if (self->is_compressed) {
        char kind = text->length < WORTH_A_BLOCK ? STILL_TEXT : BLOCKS;
        packer *with = &self->packers[worker];
        if (kind == BLOCKS) {
            if (!compress_text(with, buffer_span(text), why))
                return false;
            text->length = 0;
            buffer_append(text, with->blocks.bytes, with->blocks.length);
        }
        buffer_append(text, &kind, 1);
    }
    return !text->failed || fail_memory(why);
}

bool output_write_packed(output *self, span packed, failure *why)
{
    if (!self->is_compressed || packed.at[--packed.length] == STILL_TEXT)
        return output_write(self, packed, why);
    return flush_gathered(self, why) && safe_file_write(&self->file, packed, why);
}

bool output_close(output *self, output_ending ending, failure *why)
{
    if (!self)
        return true;
    bool is_whole =
        !self->is_compressed ||
        (flush_gathered(self, why) &&
         (ending == OUTPUT_ABANDONED || safe_file_write(&self->file, bgzf_end_marker(), why)));
    bool is_closed = safe_file_close(&self->file, is_whole && ending == OUTPUT_COMPLETE, why);
    for (unsigned i = 0; i <= self->workers; i++) {
        bgzf_writer_free(self->packers[i].writer);
        buffer_free(&self->packers[i].blocks);
    }
    buffer_free(&self->gathered);
    free(self);
    return is_whole && is_closed;
}

bool output_save(const char *path, span text, failure *why)
{
    output *self = output_open(path, 0, why);
    bool written = self && output_write(self, text, why);
    return output_close(self, written ? OUTPUT_COMPLETE : OUTPUT_ABANDONED, why) && written;
}
