#include "io/gzip/inflate_chunk.h"

/* Finding a start.
 *
 * Two kinds of start can be told from noise: a dynamic block that is not its member's last, by
 * its header; and the first block of a member, by the gzip header before it. Stored and fixed
 * blocks have too little header. The kernel rules out most bits cheaply, and what is left must
 * have a whole valid header. That is still a guess, since stored data may hold another gzip
 * file. */

#define NO_BLOCK SIZE_MAX

/* Bytes that are searched for both kinds before the next are, so that a stream with only one
 * kind is not searched to the end for the other. The size is not critical. */
enum { SEARCH_STEP = 6 << 10 };

static size_t find_dynamic_block(const inflate_kernel *with, const uint16_t *kraft_sums, span input,
                                 size_t from, size_t to)
{
    if (to + CANDIDATE_OVERREAD > input.length)
        to = input.length > CANDIDATE_OVERREAD ? input.length - CANDIDATE_OVERREAD : 0;
    for (size_t bit = 8 * from;
         (bit = with->find_candidate(input.at, bit, 8 * to, kraft_sums)) < 8 * to; bit++) {
        size_t header = bit + BLOCK_START_BITS;
        block_codes codes;
        if (huffman_read_header(input, &header, &codes))
            return bit;
    }
    return NO_BLOCK;
}

static size_t find_member(span input, size_t from, size_t to)
{
    const char *end = input.at + to;
    for (const char *at = input.at + from; (at = memchr(at, GZIP_MAGIC[0], (size_t)(end - at)));
         at++) {
        size_t header = gzip_plain_header_size(span_between(at, span_end(input)));
        if (header > 0)
            return 8 * ((size_t)(at - input.at) + header);
    }
    return NO_BLOCK;
}

/* The bit of the first start in the first `range` bytes of `input`, or NO_BLOCK. */
static size_t find_block(const inflate_kernel *with, span input, size_t range)
{
    /* Each entry is that of its upper three lengths, plus the lowest. A length of 0 adds 0. */
    uint16_t kraft_sums[1 << 12] = {0};
    for (unsigned lengths = 1; lengths < COUNT_OF(kraft_sums); lengths++)
        kraft_sums[lengths] = (uint16_t)(kraft_sums[lengths / 8] + (128 >> lengths % 8) % 128);
    range = range < input.length ? range : input.length;
    size_t found = NO_BLOCK;
    for (size_t from = 0; from < range && found == NO_BLOCK; from += SEARCH_STEP) {
        size_t to = range - from < SEARCH_STEP ? range : from + SEARCH_STEP;
        size_t block = find_dynamic_block(with, kraft_sums, input, from, to);
        size_t member = find_member(input, from, to);
        found = block < member ? block : member;
    }
    return found;
}

/* Walking through blocks and members.
 *
 * The chunk's end is moved only after a whole block or trailer, so whatever stops the walk, the
 * chunk ends at a place where the reader can go on. */

typedef struct chunk_state {
    chunk *made;
    span input;
    block_decoder *decoder;
    size_t bit;
    uint16_t *text;
    uint16_t *out;
    const uint16_t *member_start; /* or the chunk's start */
    size_t member_ends;
} chunk_state;

size_t chunk_size(size_t capacity)
{
    return sizeof(chunk) + (DEFLATE_WINDOW + capacity + SPARE_CELLS) * sizeof(uint16_t);
}

/* How far the chunk's first member reaches into the window is noted, for splitter_commit to check
 * against the text that there really is. A later member may not reach before its own start at all.
 * This is for validity alone: any distance is safe to copy from, because the markers fill a whole
 * window. */
static bool expand_round(chunk_state *self)
{
    size_t reach = block_overreach(self->decoder, (size_t)(self->out - self->member_start));
    if (reach > 0 && self->member_ends > 0)
        return false;
    if (reach > self->made->window_used)
        self->made->window_used = reach;
    self->out = (uint16_t *)block_expand(self->decoder, (char *)self->out,
                                         (char *)(self->text + self->made->capacity));
    return !block_has_tokens(self->decoder);
}

static bool save_round(chunk_state *self, size_t bits)
{
    chunk *made = self->made;
    size_t room = (DEFLATE_WINDOW + made->capacity) * sizeof(uint16_t) - made->saved.length;
    size_t size = block_save_round(self->decoder, bits, (char *)span_end(made->saved), room);
    made->saved.length += size;
    return size > 0;
}

static bool copy_stored(chunk_state *self, size_t length)
{
    if ((size_t)(self->out - self->text) + length > self->made->capacity)
        return false;
    const uint8_t *bytes = (const uint8_t *)self->input.at + self->bit / 8;
    for (size_t i = 0; i < length; i++)
        self->out[i] = bytes[i];
    self->out += length;
    return true;
}

static bool read_block(chunk_state *self)
{
    bool saves_tokens = self->made->saves_tokens;
    if (!block_read_header(self->decoder, self->input, &self->bit))
        return false;
    while (self->decoder->has_codes_left) {
        size_t start = self->bit;
        if (!block_decode(self->decoder, self->input, &self->bit) ||
            !(saves_tokens ? save_round(self, self->bit - start) : expand_round(self)))
            return false;
    }
    size_t stored = self->decoder->stored_left;
    if (stored > self->input.length - self->bit / 8 ||
        (!saves_tokens && !copy_stored(self, stored)))
        return false;
    self->bit += 8 * stored;
    return true;
}

static void mark_end(const chunk_state *self, bool is_in_member)
{
    self->made->end =
        (chunk_end){8 * self->made->offset + self->bit, (size_t)(self->out - self->text),
                    self->member_ends, is_in_member};
}

/* Takes a trailer and the next header. Returns whether the chunk goes on. */
static bool cross_members(chunk_state *self)
{
    size_t header_at = (self->bit + 7) / 8 + GZIP_TRAILER;
    if (header_at > self->input.length || self->member_ends == MOST_MEMBER_ENDS)
        return false;
    member_end *ended = &self->made->member_ends[self->member_ends++];
    ended->at = (uint32_t)(self->out - self->text);
    memcpy(ended->trailer, self->input.at + header_at - GZIP_TRAILER, GZIP_TRAILER);
    self->member_start = self->out;

    size_t header =
        gzip_plain_header_size(span_between(self->input.at + header_at, span_end(self->input)));
    self->bit = 8 * (header_at + header);
    mark_end(self, header > 0);
    return header > 0 && header_at < self->made->range;
}

/* The next chunk's search finds only one kind of block, so any other is still ours. */
static bool is_at_next_chunk(const chunk_state *self)
{
    return self->bit >= 8 * self->made->range &&
           padded_bits_at(self->input, self->bit) % (1 << BLOCK_START_BITS) == BLOCK_DYNAMIC;
}

static void read_blocks(chunk_state *self)
{
    while (!is_at_next_chunk(self) && read_block(self)) {
        if (!self->decoder->is_last)
            mark_end(self, true);
        else if (!cross_members(self))
            return;
    }
}

void chunk_inflate(chunk *self, span input, buffer *scratch)
{
    block_decoder *decoder = (block_decoder *)buffer_reserve(scratch, sizeof *decoder);
    uint16_t *text = self->cells + DEFLATE_WINDOW;
    chunk_state state = {self,
                         input,
                         decoder,
                         .bit = decoder ? find_block(self->kernel, input, self->range) : NO_BLOCK,
                         .text = text,
                         .out = text,
                         .member_start = text};
    self->window_used = 0;
    self->saved = (span){(const char *)self->cells, 0};
    mark_end(&state, true);
    self->start = self->end.bit;
    if (state.bit == NO_BLOCK)
        return;
    if (!self->saves_tokens)
        for (size_t i = 0; i < DEFLATE_WINDOW; i++)
            self->cells[i] = (uint16_t)(FIRST_MARKER + i);
    block_decoder_init(decoder, self->kernel, self->saves_tokens ? BYTE_CELLS : WIDE_CELLS);
    read_blocks(&state);
}

void chunk_set_window(chunk *self, span window)
{
    for (size_t i = 0; i < FIRST_MARKER; i++)
        self->bytes[i] = (uint8_t)i;
    memcpy(self->bytes + sizeof self->bytes - window.length, window.at, window.length);
}

void chunk_resolve(const chunk *self, ptrdiff_t first, size_t length, char *to)
{
    self->kernel->resolve(self->cells + DEFLATE_WINDOW + first, length, self->bytes, to);
}
