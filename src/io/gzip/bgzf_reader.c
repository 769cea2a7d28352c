#include "io/gzip/bgzf_reader.h"

#include "base/bits.h"
#include "io/descriptor.h"
#include "io/file_stream.h"
#include "io/gzip/framing.h"

enum { MOST_BLOCKS = 256 }; /* in a piece */

static bool add_block(bgzf_reader *self, piece *claimed, size_t size, size_t length)
{
    if (length > BGZF_MOST_TEXT)
        return false;
    claimed->stored.length += size;
    claimed->length += length;
    self->last_length = length;
    return true;
}

static bool probe(bgzf_reader *self, const file_stream *file, uint64_t offset)
{
    ssize_t got = read_all_at(file->stamp.descriptor, self->probe, sizeof self->probe, offset - 4);
    self->probe_offset = got >= 4 ? offset : 0;
    self->probe_length = got >= 4 ? (size_t)got - 4 : 0;
    return got >= 4;
}

/* One small read gives both a block's length and the next block's header. The block itself is
 * left for the worker to read. */
static bool claim_block_in_file(bgzf_reader *self, const file_stream *file, piece *claimed)
{
    uint64_t offset = claimed->stored.offset + claimed->stored.length;
    bgzf_block block;
    return (self->probe_offset == offset || probe(self, file, offset)) &&
           bgzf_read_header((span){self->probe + 4, self->probe_length}, &block) &&
           probe(self, file, offset + block.size) &&
           add_block(self, claimed, block.size, load_le32(self->probe));
}

static bool claim_block_as_copy(bgzf_reader *self, piece *claimed)
{
    bgzf_block block;
    (void)input_fill(self->input, HEADER_PROBE);
    if (!bgzf_read_header((span){self->input->at, input_available(self->input)}, &block) ||
        !input_fill(self->input, block.size) ||
        !buffer_reserve(&claimed->stored.copy, block.size) ||
        !add_block(self, claimed, block.size, load_le32(self->input->at + block.size - 4)))
        return false;
    (void)buffer_append(&claimed->stored.copy, self->input->at, block.size);
    self->input->at += block.size;
    return true;
}

/* Inflates the block at the start of `stored`, and steps past it. */
static bool inflate_block(const inflater *with, void *state, span *stored, inflate_cursor *cursor,
                          failure *why)
{
    bgzf_block block;
    if (!bgzf_read_header(*stored, &block) || block.size > stored->length)
        return fail(why, FAILURE_DAMAGE, FILE_CHANGED);
    const char *start = cursor->out;
    const char *trailer = stored->at + block.size - GZIP_TRAILER;
    cursor->in = stored->at + block.header;
    cursor->in_end = trailer;
    cursor->crc = 0;
    *stored = span_between(stored->at + block.size, span_end(*stored));

    inflate_status status = with->run_whole(state, cursor);
    if (status == INFLATE_NO_MEMORY)
        return fail_memory(why);
    if (status != INFLATE_END || cursor->in != trailer)
        return fail(why, FAILURE_DAMAGE, GZIP_BAD_DATA);
    return gzip_check_trailer(trailer, cursor->crc, (uint64_t)(cursor->out - start), why);
}

static size_t fetch_blocks(piece *self, fetch_tools *tools, char *to, failure *why)
{
    const inflater *with = self->context;
    tools->destroy = with->destroy;
    if (!tools->state && !(tools->state = with->create())) {
        fail_memory(why);
        return 0;
    }
    span stored = piece_load(self, tools, why);
    inflate_cursor cursor = {.out = to, .out_end = to + self->length};
    while (stored.length > 0 && inflate_block(with, tools->state, &stored, &cursor, why))
        ;
    if (cursor.out < cursor.out_end)
        fail(why, FAILURE_DAMAGE, FILE_CHANGED);
    return (size_t)(cursor.out - to);
}

bool bgzf_claim(bgzf_reader *self, size_t wanted, piece *claimed)
{
    const file_stream *file = as_regular_file(self->input->below);
    stored_bytes *stored = &claimed->stored;
    stored->file = file ? &file->stamp : NULL;
    stored->offset = file ? file->offset - input_available(self->input) : 0;
    claimed->fetch = fetch_blocks;
    claimed->context = (void *)self->inflater;
    for (int blocks = 0; blocks < MOST_BLOCKS; blocks++)
        if (!(file ? claim_block_in_file(self, file, claimed)
                   : claim_block_as_copy(self, claimed)) ||
            claimed->length + BGZF_MOST_TEXT > wanted || stored->length > wanted)
            break;
    return stored->length > 0 &&
           (!file || input_skip_to(self->input, input_offset(self->input) + stored->length));
}
