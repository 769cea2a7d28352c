#include "io/gzip/gzip_stream.h"

#include <stdlib.h>
#include <zlib.h>

#include "base/bits.h"
#include "io/descriptor.h"
#include "io/file_stream.h"
#include "io/gzip/framing.h"

enum {
    HEADROOM = 2 * INFLATER_OVERREAD, /* room before the input, into which `in` may step back */
    INPUT_SIZE = 112 << 10,           /* holds any extra field, and any BGZF block */
    HEADER_PROBE = 60, /* a BGZF header with more subfields than fit is read, not claimed */
    MOST_BLOCKS = 256  /* in a piece */
};

typedef struct gzip_stream {
    stream base;
    const inflater *inflater;
    void *state;
    size_t read_size;
    inflate_cursor cursor; /* `in` and `in_end` are within `input` */
    char *input;

    bool is_in_member;
    size_t stated_size; /* of the latest member; 0 unless it is BGZF */
    uint64_t stored;    /* bytes of it so far */
    uint64_t length;    /* and of its text */

    /* The last four bytes of a claimed block, and what follows them at `probe_offset`. */
    char probe[4 + HEADER_PROBE];
    size_t probe_length;
    uint64_t probe_offset;
} gzip_stream;

static size_t available(const gzip_stream *self)
{
    return (size_t)(self->cursor.in_end - self->cursor.in);
}

/* Makes `wanted` bytes available in a row, unless the input ends first. */
static bool fill(gzip_stream *self, size_t wanted)
{
    if (available(self) >= wanted)
        return true;
    char *start = self->input + HEADROOM;
    size_t length = available(self);
    memmove(start - INFLATER_OVERREAD, self->cursor.in - INFLATER_OVERREAD,
            INFLATER_OVERREAD + length);
    for (size_t got = 1; length < wanted && got > 0; length += got) {
        size_t room = INPUT_SIZE - length;
        got = stream_read(self->base.below, start + length,
                          room < self->read_size ? room : self->read_size);
    }
    self->cursor.in = start;
    self->cursor.in_end = start + length;
    return length >= wanted;
}

static bool damaged(gzip_stream *self, const char *cause)
{
    return fail(&self->base.failure, FAILURE_DAMAGE, "%s", cause);
}

static bool cut_short(gzip_stream *self)
{
    return !stream_inherit_failure(&self->base) &&
           damaged(self, "the gzip file is truncated, and no checksum vouches for the rows just "
                         "before this; get the file again");
}

/* Takes part of a header, and adds it to the header's checksum. */
static const char *take(gzip_stream *self, size_t length)
{
    if (!fill(self, length)) {
        cut_short(self);
        return NULL;
    }
    const char *taken = self->cursor.in;
    self->cursor.in += length;
    self->cursor.crc = (uint32_t)crc32(self->cursor.crc, (const Bytef *)taken, (uInt)length);
    self->stored += length;
    return taken;
}

static bool take_extra(gzip_stream *self)
{
    const char *field = take(self, 2);
    size_t length = field ? load_le16(field) : 0;
    if (!field || !(field = take(self, length)))
        return false;
    self->stated_size = bgzf_stated_size((span){field, length});
    return true;
}

static bool take_string(gzip_stream *self)
{
    const char *byte;
    while ((byte = take(self, 1)) && *byte != '\0')
        ;
    return byte != NULL;
}

static bool take_header_crc(gzip_stream *self)
{
    uint32_t crc = self->cursor.crc & 0xFFFF;
    const char *field = take(self, 2);
    return field &&
           (load_le16(field) == crc || damaged(self, "a gzip header has a wrong checksum"));
}

static bool read_header(gzip_stream *self)
{
    self->cursor.crc = 0;
    self->stored = self->length = self->stated_size = 0;
    const char *fixed = take(self, GZIP_FIXED_HEADER);
    if (!fixed)
        return false;
    unsigned flags = (uint8_t)fixed[3];
    if (fixed[2] != Z_DEFLATED || (flags & GZIP_RESERVED_FLAGS))
        return damaged(self, "a gzip header is damaged; get the file again");
    return (!(flags & GZIP_HAS_EXTRA) || take_extra(self)) &&
           (!(flags & GZIP_HAS_NAME) || take_string(self)) &&
           (!(flags & GZIP_HAS_COMMENT) || take_string(self)) &&
           (!(flags & GZIP_HAS_HEADER_CRC) || take_header_crc(self));
}

/* After the last member there may be zeros, as tape and some archivers leave them. */
static void read_ending(gzip_stream *self)
{
    for (; fill(self, 1); self->cursor.in++) {
        if (*self->cursor.in != '\0') {
            damaged(self, "other bytes follow the last gzip member; the file is damaged, or "
                          "something was appended to it without compression");
            return;
        }
    }
    if (!stream_inherit_failure(&self->base) && self->stated_size > 0 && self->length > 0)
        damaged(self, "the BGZF file has no end marker, so it is truncated; get the file again");
}

static bool start_member(gzip_stream *self)
{
    bool has_magic = fill(self, 2) ? memcmp(self->cursor.in, GZIP_MAGIC, 2) == 0
                                   : available(self) == 1 && *self->cursor.in == GZIP_MAGIC[0];
    if (!has_magic) {
        read_ending(self);
        return false;
    }
    if (!read_header(self))
        return false;
    self->inflater->start(self->state);
    self->cursor.crc = 0;
    return self->is_in_member = true;
}

static bool finish_member(gzip_stream *self)
{
    self->is_in_member = false;
    if (!fill(self, GZIP_TRAILER))
        return cut_short(self);
    self->cursor.in += GZIP_TRAILER;
    if (!gzip_check_trailer(self->cursor.in - GZIP_TRAILER, self->cursor.crc, self->length,
                            &self->base.failure))
        return false;
    return self->stated_size == 0 || self->stated_size == self->stored + GZIP_TRAILER ||
           damaged(self, "a BGZF block is not the size that it states; get the file again");
}

static bool inflate_some(gzip_stream *self)
{
    inflate_cursor *cursor = &self->cursor;
    bool has_input = fill(self, 1);
    inflate_cursor before = *cursor;
    inflate_status status = self->inflater->run(self->state, cursor);
    self->stored += (uint64_t)(cursor->in - before.in);
    self->length += (uint64_t)(cursor->out - before.out);
    switch (status) {
    case INFLATE_MORE:
        return has_input || cursor->out > before.out || cut_short(self);
    case INFLATE_END:
        return finish_member(self);
    case INFLATE_NO_MEMORY:
        return fail_memory(&self->base.failure);
    default:
        return damaged(self, GZIP_BAD_DATA);
    }
}

/* Stops after a BGZF block, so that the next ones can be claimed. */
static size_t read_gzip(stream *base, char *to, size_t room)
{
    gzip_stream *self = (gzip_stream *)base;
    self->cursor.out = to;
    self->cursor.out_end = to + (room < INT32_MAX ? room : INT32_MAX);
    while (self->cursor.out < self->cursor.out_end) {
        if (!self->is_in_member && self->stated_size > 0 && self->cursor.out > to)
            break;
        if (!(self->is_in_member || start_member(self)) || !inflate_some(self))
            break;
    }
    return (size_t)(self->cursor.out - to);
}

static bool add_block(gzip_stream *self, piece *claimed, size_t size, size_t length)
{
    if (length > BGZF_MOST_TEXT)
        return false;
    claimed->stored.length += size;
    claimed->length += length;
    self->stated_size = size;
    self->length = length;
    return true;
}

static bool probe(gzip_stream *self, const file_stream *file, uint64_t offset)
{
    ssize_t got = read_all_at(file->descriptor, self->probe, sizeof self->probe, offset - 4);
    self->probe_offset = got >= 4 ? offset : 0;
    self->probe_length = got >= 4 ? (size_t)got - 4 : 0;
    return got >= 4;
}

/* One small read gives both a block's length and the next block's header. The block itself is
 * left for the worker to read. */
static bool claim_block_in_file(gzip_stream *self, const file_stream *file, piece *claimed)
{
    uint64_t offset = claimed->stored.offset + claimed->stored.length;
    bgzf_block block;
    return (self->probe_offset == offset || probe(self, file, offset)) &&
           bgzf_read_header((span){self->probe + 4, self->probe_length}, &block) &&
           probe(self, file, offset + block.size) &&
           add_block(self, claimed, block.size, load_le32(self->probe));
}

static bool claim_block_as_copy(gzip_stream *self, piece *claimed)
{
    bgzf_block block;
    (void)fill(self, HEADER_PROBE);
    if (!bgzf_read_header((span){self->cursor.in, available(self)}, &block) ||
        !fill(self, block.size) || !buffer_reserve(&claimed->stored.copy, block.size) ||
        !add_block(self, claimed, block.size, load_le32(self->cursor.in + block.size - 4)))
        return false;
    (void)buffer_append(&claimed->stored.copy, self->cursor.in, block.size);
    self->cursor.in += block.size;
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
    span stored = stored_load(&self->stored, tools, why);
    inflate_cursor cursor = {.out = to, .out_end = to + self->length};
    while (stored.length > 0 && inflate_block(with, tools->state, &stored, &cursor, why))
        ;
    if (cursor.out < cursor.out_end)
        fail(why, FAILURE_DAMAGE, FILE_CHANGED);
    return (size_t)(cursor.out - to);
}

/* Anything odd is not claimed, and so is left for read_gzip to name. */
static bool claim_blocks(stream *base, size_t wanted, piece *claimed)
{
    gzip_stream *self = (gzip_stream *)base;
    if (self->is_in_member || self->stated_size == 0)
        return false;
    file_stream *file = as_regular_file(base->below);
    claimed->stored.descriptor = file ? file->descriptor : -1;
    claimed->stored.offset = file ? file->offset - available(self) : 0;
    claimed->stored.length = claimed->length = claimed->stored.copy.length = 0;
    claimed->fetch = fetch_blocks;
    claimed->context = self->inflater;
    for (int blocks = 0; blocks < MOST_BLOCKS; blocks++)
        if (!(file ? claim_block_in_file(self, file, claimed)
                   : claim_block_as_copy(self, claimed)) ||
            claimed->length + BGZF_MOST_TEXT > wanted || claimed->stored.length > wanted)
            break;
    if (file && claimed->stored.length > 0) {
        file_stream_seek(file, claimed->stored.offset + claimed->stored.length);
        self->cursor.in = self->cursor.in_end;
    }
    return claimed->stored.length > 0;
}

static void free_gzip(stream *base)
{
    gzip_stream *self = (gzip_stream *)base;
    self->inflater->destroy(self->state);
    free(self->input);
}

static const stream_class gzip_class = {read_gzip, claim_blocks, free_gzip};

stream *gzip_stream_new(stream *below, const inflater *with, size_t read_size)
{
    gzip_stream *self = stream_new(&gzip_class, sizeof *self, below);
    if (!self)
        return NULL;
    self->inflater = with;
    self->read_size = read_size;
    self->state = with->create();
    self->input = malloc(HEADROOM + INPUT_SIZE);
    if (!self->state || !self->input) {
        (void)stream_free(&self->base);
        return NULL;
    }
    memset(self->input, 0, HEADROOM);
    self->cursor.in = self->cursor.in_end = self->input + HEADROOM;
    return &self->base;
}

bool is_ordinary_gzip(const stream *layer)
{
    return layer->class == &gzip_class && ((const gzip_stream *)layer)->stated_size == 0;
}
