#include "io/gzip_stream.h"

#include <stdlib.h>
#include <zlib.h>

#include "base/bits.h"
#include "io/descriptor.h"
#include "io/file_stream.h"
#include "io/gzip_format.h"

enum {
    HEADROOM = 2 * INFLATER_OVERREAD, /* for bytes handed back, and as many again before them */
    INPUT_SIZE = 112 << 10,           /* holds any extra field, and any BGZF block */
    HEADER_PROBE = 60, /* a BGZF header with more subfields than fit is read, not claimed */
    MOST_BLOCKS = 256  /* in a piece */
};

typedef struct gzip_stream {
    stream base;
    const inflater *inflater;
    void *state;
    size_t read_size;
    inflate_window window; /* `in` and `in_end` are within `input` */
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
    return (size_t)(self->window.in_end - self->window.in);
}

/* Makes `wanted` bytes available in a row, unless the input ends first. */
static bool fill(gzip_stream *self, size_t wanted)
{
    if (available(self) >= wanted)
        return true;
    char *start = self->input + HEADROOM;
    size_t length = available(self);
    memmove(start - INFLATER_OVERREAD, self->window.in - INFLATER_OVERREAD,
            INFLATER_OVERREAD + length);
    for (size_t got = 1; length < wanted && got > 0; length += got) {
        size_t room = INPUT_SIZE - length;
        got = stream_read(self->base.below, start + length,
                          room < self->read_size ? room : self->read_size);
    }
    self->window.in = start;
    self->window.in_end = start + length;
    return length >= wanted;
}

static bool damaged(gzip_stream *self, const char *cause)
{
    return fail(&self->base.trouble, FAILURE_DAMAGE, "%s", cause);
}

static bool cut_short(gzip_stream *self)
{
    return !stream_inherit_trouble(&self->base) &&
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
    const char *taken = self->window.in;
    self->window.in += length;
    self->window.crc = (uint32_t)crc32(self->window.crc, (const Bytef *)taken, (uInt)length);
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
    uint32_t crc = self->window.crc & 0xFFFF;
    const char *field = take(self, 2);
    return field &&
           (load_le16(field) == crc || damaged(self, "a gzip header has a wrong checksum"));
}

static bool read_header(gzip_stream *self)
{
    self->window.crc = 0;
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
    for (; fill(self, 1); self->window.in++) {
        if (*self->window.in != '\0') {
            damaged(self, "other bytes follow the last gzip member; the file is damaged, or "
                          "something was appended to it without compression");
            return;
        }
    }
    if (!stream_inherit_trouble(&self->base) && self->stated_size > 0 && self->length > 0)
        damaged(self, "the BGZF file has no end marker, so it is truncated; get the file again");
}

static bool start_member(gzip_stream *self)
{
    bool has_magic = fill(self, 2) ? memcmp(self->window.in, GZIP_MAGIC, 2) == 0
                                   : available(self) == 1 && *self->window.in == GZIP_MAGIC[0];
    if (!has_magic) {
        read_ending(self);
        return false;
    }
    if (!read_header(self))
        return false;
    self->inflater->start(self->state);
    self->window.crc = 0;
    return self->is_in_member = true;
}

static bool finish_member(gzip_stream *self)
{
    self->is_in_member = false;
    if (!fill(self, GZIP_TRAILER))
        return cut_short(self);
    self->window.in += GZIP_TRAILER;
    if (!gzip_check_trailer(self->window.in - GZIP_TRAILER, self->window.crc, self->length,
                            &self->base.trouble))
        return false;
    return self->stated_size == 0 || self->stated_size == self->stored + GZIP_TRAILER ||
           damaged(self, "a BGZF block is not the size that it states; get the file again");
}

static bool inflate_some(gzip_stream *self)
{
    inflate_window *window = &self->window;
    bool has_input = fill(self, 1);
    inflate_window before = *window;
    inflate_status status = self->inflater->run(self->state, window);
    self->stored += (uint64_t)(window->in - before.in);
    self->length += (uint64_t)(window->out - before.out);
    switch (status) {
    case INFLATE_MORE:
        return has_input || window->out > before.out || cut_short(self);
    case INFLATE_END:
        return finish_member(self);
    case INFLATE_NO_MEMORY:
        return fail_memory(&self->base.trouble);
    default:
        return damaged(self, GZIP_BAD_DATA);
    }
}

/* Stops after a BGZF block, so that the next ones can be claimed. */
static size_t read_gzip(stream *base, char *to, size_t room)
{
    gzip_stream *self = (gzip_stream *)base;
    self->window.out = to;
    self->window.out_end = to + (room < INT32_MAX ? room : INT32_MAX);
    while (self->window.out < self->window.out_end) {
        if (!self->is_in_member && self->stated_size > 0 && self->window.out > to)
            break;
        if (!(self->is_in_member || start_member(self)) || !inflate_some(self))
            break;
    }
    return (size_t)(self->window.out - to);
}

static bool add_block(gzip_stream *self, piece *claimed, size_t size, size_t length)
{
    if (length > BGZF_MOST_TEXT)
        return false;
    claimed->stored += size;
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
    uint64_t offset = claimed->offset + claimed->stored;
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
    if (!bgzf_read_header((span){self->window.in, available(self)}, &block) ||
        !fill(self, block.size) || !buffer_reserve(&claimed->copy, block.size) ||
        !add_block(self, claimed, block.size, load_le32(self->window.in + block.size - 4)))
        return false;
    (void)buffer_append(&claimed->copy, self->window.in, block.size);
    self->window.in += block.size;
    return true;
}

/* Anything odd is not claimed, and so is left for read_gzip to name. */
static bool claim_blocks(stream *base, size_t wanted, piece *claimed)
{
    gzip_stream *self = (gzip_stream *)base;
    if (self->is_in_member || self->stated_size == 0)
        return false;
    file_stream *file = as_regular_file(base->below);
    claimed->descriptor = file ? file->descriptor : -1;
    claimed->offset = file ? file->offset - available(self) : 0;
    claimed->stored = claimed->length = claimed->copy.length = 0;
    claimed->is_bgzf = true;
    for (int blocks = 0; blocks < MOST_BLOCKS; blocks++)
        if (!(file ? claim_block_in_file(self, file, claimed)
                   : claim_block_as_copy(self, claimed)) ||
            claimed->length + BGZF_MOST_TEXT > wanted || claimed->stored > wanted)
            break;
    if (file && claimed->stored > 0) {
        file_stream_seek(file, claimed->offset + claimed->stored);
        self->window.in = self->window.in_end;
    }
    return claimed->stored > 0;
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
    self->window.in = self->window.in_end = self->input + HEADROOM;
    return &self->base;
}

bool is_ordinary_gzip(const stream *layer)
{
    return layer->class == &gzip_class && ((const gzip_stream *)layer)->stated_size == 0;
}
