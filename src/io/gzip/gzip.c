/* The reader of a gzip stream. First come BGZF blocks, which are claimed as pieces; then the
 * walk through members, which hands their data to the serial inflater or steps over it by
 * chunks. */
#include "io/gzip/gzip.h"

#include <stdlib.h>

#include "base/bits.h"
#include "io/file_stream.h"
#include "io/gzip/framing.h"

/* Bytes that are read to find a BGZF header, which usually has 18. A member whose header is
 * longer than this goes to the serial inflater. */
enum { HEADER_PROBE = 60 };

/* Set the first two; the rest starts zeroed. */
typedef struct bgzf_reader {
    gzip_input *input;
    const inflater *inflater;
    size_t last_length; /* of the text of the block that was claimed last */

    /* The last four bytes of a claimed block, and what follows them at `probe_offset`. */
    char probe[4 + HEADER_PROBE];
    size_t probe_length;
    uint64_t probe_offset;
} bgzf_reader;

/* In a piece. Claiming is serial, so tiny or empty blocks must not prolong it without bound. */
enum { MOST_BLOCKS = 256 };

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
static bool inflate_block(inflate_state *state, span *stored, inflate_cursor *cursor, failure *why)
{
    bgzf_block block;
    if (!bgzf_read_header(*stored, &block) || block.size > stored->length)
        return fail(why, FAILURE_DAMAGE, FILE_CHANGED);
    const char *start = cursor->out;
    const char *trailer = stored->at + block.size - GZIP_TRAILER;
    cursor->in = span_between(stored->at + block.header, trailer);
    *stored = span_between(stored->at + block.size, span_end(*stored));

    (void)inflate_start(state, 0, 0);
    inflate_status status = inflate_run(state, cursor);
    if (status == INFLATE_NO_MEMORY)
        return fail_memory(why);
    if (status != INFLATE_END || cursor->in.length > 0)
        return fail(why, FAILURE_DAMAGE, GZIP_BAD_DATA);
    span text = span_between(start, cursor->out);
    return gzip_check_trailer(trailer, crc_of(text), text.length, why);
}

static size_t fetch_blocks(piece *self, fetch_tools *tools, char *to, failure *why)
{
    inflate_state *state = (inflate_state *)buffer_reserve(&tools->scratch, sizeof *state);
    if (!state) {
        fail_memory(why);
        return 0;
    }
    inflate_init(state, self->context);
    span stored = piece_load(self, tools, why);
    inflate_cursor cursor = {
        .is_all = true, .stop = UINT64_MAX, .out = to, .out_end = to + self->length};
    while (stored.length > 0 && inflate_block(state, &stored, &cursor, why))
        ;
    inflate_free(state);
    if (cursor.out < cursor.out_end)
        fail(why, FAILURE_DAMAGE, FILE_CHANGED);
    return (size_t)(cursor.out - to);
}

/* Claims a run of BGZF blocks. The input must be between members. Anything odd is not claimed,
 * and so is left to the serial path, which names the damage. The first block is taken however
 * little is wanted, which is what PIECE_SURPLUS allows for. */
static bool bgzf_claim(bgzf_reader *self, size_t wanted, piece *claimed)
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

#define NOT_AT_A_BLOCK UINT64_MAX

typedef struct gzip_stream {
    stream base;
    inflate_state *serial;
    gzip_input input;
    bgzf_reader bgzf;
    splitter split;

    bool is_in_member;
    bool is_after_chunk;    /* the serial inflater has not run since one was committed */
    bool needs_input;       /* it can do nothing with what is in the buffer */
    uint64_t block_bit;     /* the reader's position, if a block is known to start there */
    uint64_t member_offset; /* of the latest member */
    size_t stated_size;     /* of it; 0 unless it is BGZF */
    member_checksum sum;    /* of its text; during its header, of the header */
} gzip_stream;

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
    if (!input_fill(&self->input, length)) {
        cut_short(self);
        return NULL;
    }
    const char *taken = self->input.at;
    self->input.at += length;
    self->sum.crc = (uint32_t)crc32(self->sum.crc, (const Bytef *)taken, (uInt)length);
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
    uint32_t crc = self->sum.crc & 0xFFFF;
    const char *field = take(self, 2);
    return field &&
           (load_le16(field) == crc || damaged(self, "a gzip header has a wrong checksum"));
}

static bool read_header(gzip_stream *self)
{
    self->sum = (member_checksum){0};
    self->member_offset = input_offset(&self->input);
    self->stated_size = 0;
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
    for (; input_fill(&self->input, 1); self->input.at++) {
        if (*self->input.at != '\0') {
            damaged(self, "other bytes follow the last gzip member; the file is damaged, or "
                          "something was appended to it without compression");
            return;
        }
    }
    if (!stream_inherit_failure(&self->base) && self->stated_size > 0 && self->sum.length > 0)
        damaged(self, "the BGZF file has no end marker, so it is truncated; get the file again");
}

static bool start_member(gzip_stream *self)
{
    bool has_magic = input_fill(&self->input, 2)
                         ? memcmp(self->input.at, GZIP_MAGIC, 2) == 0
                         : input_available(&self->input) == 1 && *self->input.at == GZIP_MAGIC[0];
    if (!has_magic) {
        read_ending(self);
        return false;
    }
    if (!read_header(self))
        return false;
    (void)inflate_start(self->serial, 0, 0);
    self->sum.crc = 0;
    self->is_after_chunk = self->needs_input = false;
    self->block_bit = 8 * input_offset(&self->input);
    return self->is_in_member = true;
}

static bool finish_member(gzip_stream *self)
{
    self->is_in_member = false;
    if (!input_fill(&self->input, GZIP_TRAILER))
        return cut_short(self);
    self->input.at += GZIP_TRAILER;
    if (!gzip_check_trailer(self->input.at - GZIP_TRAILER, self->sum.crc, self->sum.length,
                            &self->base.failure))
        return false;
    return self->stated_size == 0 ||
           self->stated_size == input_offset(&self->input) - self->member_offset ||
           damaged(self, "a BGZF block is not the size that it states; get the file again");
}

/* Commits the next chunk if it starts here, and returns whether there is a chunk's text to give
 * out. None is committed within a BGZF block, which must be read to its end, where its size is
 * checked. */
static bool has_chunk(gzip_stream *self)
{
    if (self->split.committed || !self->is_in_member || self->stated_size > 0)
        return self->split.committed != NULL;
    const chunk_end *end = splitter_commit(&self->split, self->block_bit);
    if (end) {
        self->block_bit = end->bit;
        self->is_in_member = end->is_in_member;
        self->is_after_chunk = true;
        self->needs_input = false;
    }
    return end != NULL;
}

/* The serial inflater stops at a block where a chunk may start. */
static bool inflate_some(gzip_stream *self, char **to, size_t room)
{
    gzip_input *input = &self->input;
    bool is_all = self->needs_input && !input_fill(input, input_available(input) + 1);
    uint64_t start = 8 * input_offset(input);
    uint64_t stop = splitter_next_start(&self->split);
    inflate_cursor cursor = {span_between(input->at, input->end), is_all,
                             stop > start ? stop - start : 0, *to, *to + room};
    size_t was_ahead = block_bytes_ahead(&self->serial->decoder);
    inflate_status status = inflate_run(self->serial, &cursor);

    /* Input whose text is yet to come would make the ratio seem low, and so chunks too large. */
    size_t taken = was_ahead + (size_t)(cursor.in.at - input->at);
    taken -= min_size(taken, block_bytes_ahead(&self->serial->decoder));
    span text = span_between(*to, cursor.out);
    splitter_note_text(&self->split, text.length, taken);
    self->sum = (member_checksum){crc_extend(self->sum.crc, text), self->sum.length + text.length};
    input->at = cursor.in.at;
    *to = cursor.out;
    self->is_after_chunk = false;
    self->needs_input = status == INFLATE_NEEDS_INPUT;
    self->block_bit = status == INFLATE_AT_BLOCK
                          ? 8 * input_offset(input) + (uint64_t)self->serial->bit
                          : NOT_AT_A_BLOCK;
    switch (status) {
    case INFLATE_NEEDS_INPUT:
        return !is_all || cut_short(self);
    case INFLATE_END:
        return finish_member(self);
    case INFLATE_DAMAGED:
        return damaged(self, GZIP_BAD_DATA);
    case INFLATE_NO_MEMORY:
        return fail_memory(&self->base.failure);
    default:
        return true;
    }
}

/* For a caller that reads and does not claim, such as an archive: does a piece's work in place. */
static bool read_chunk(gzip_stream *self, char **to, size_t room)
{
    piece part = {0};
    failure *why = &self->base.failure;
    splitter_claim(&self->split, room, &part);
    (void)part.fetch(&part, NULL, *to, why);
    *to += part.accept(&part, why);
    piece_reset(&part);
    return why->kind == FAILURE_NONE;
}

/* Whether what comes next is better claimed, or waited for. */
static bool should_pause(gzip_stream *self)
{
    return (!self->is_in_member && self->stated_size > 0) || has_chunk(self) ||
           self->is_after_chunk || splitter_awaits_prefetch(&self->split);
}

static size_t read_gzip(stream *base, char *to, size_t room)
{
    gzip_stream *self = (gzip_stream *)base;
    char *at = to;
    /* zlib counts in 32 bits. */
    char *end = to + (room < INT32_MAX ? room : INT32_MAX);
    for (bool is_going = true; is_going && at < end && !(at > to && should_pause(self));) {
        size_t left = (size_t)(end - at);
        if (has_chunk(self))
            is_going = read_chunk(self, &at, left);
        else
            is_going = self->is_in_member ? inflate_some(self, &at, left) : start_member(self);
    }
    return (size_t)(at - to);
}

static bool claim_gzip(stream *base, size_t wanted, piece *claimed)
{
    gzip_stream *self = (gzip_stream *)base;
    if (has_chunk(self)) {
        splitter_claim(&self->split, wanted, claimed);
        return true;
    }
    if (self->is_in_member || self->stated_size == 0 || !bgzf_claim(&self->bgzf, wanted, claimed))
        return false;
    self->sum.length = self->bgzf.last_length; /* only an empty block may end the file */
    return true;
}

static bool start_prefetch(stream *base, thread_load load, piece *prefetch)
{
    gzip_stream *self = (gzip_stream *)base;
    return self->stated_size == 0 && splitter_start_prefetch(&self->split, load, prefetch);
}

static bool awaits_prefetch(stream *base)
{
    gzip_stream *self = (gzip_stream *)base;
    return self->stated_size == 0 && splitter_awaits_prefetch(&self->split);
}

static void free_gzip(stream *base)
{
    gzip_stream *self = (gzip_stream *)base;
    if (self->serial)
        inflate_free(self->serial);
    free(self->serial);
    splitter_free(&self->split);
    buffer_free(&self->input.room);
}

stream *gzip_stream_new(stream *below, const gzip_options *options)
{
    static const stream_class gzip_class = {read_gzip, claim_gzip, start_prefetch, awaits_prefetch,
                                            free_gzip};
    gzip_stream *self = stream_new(&gzip_class, sizeof *self, below);
    if (!self)
        return NULL;
    if ((self->serial = malloc(sizeof *self->serial)))
        inflate_init(self->serial, options->inflater);
    self->input = (gzip_input){.below = below, .read_size = options->read_size};
    self->bgzf = (bgzf_reader){.input = &self->input, .inflater = options->inflater};
    self->split = (splitter){
        .shared = options->split, .input = &self->input, .serial = self->serial, .sum = &self->sum};
    if (self->serial && input_start(&self->input))
        return &self->base;
    (void)stream_free(&self->base);
    return NULL;
}
