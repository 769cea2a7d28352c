#include "io/gzip/chunk.h"

#include "io/gzip/finder.h"

enum {
    LONGEST_COPY = 258,
    /* Short phrases do not check for room, so a whole run of them may go beyond the capacity. */
    SPARE_CELLS = STRAND_ROOM * SHORT_COPY + LONGEST_COPY + SHORT_COPY
};

typedef struct inflation {
    chunk *made;
    span input;
    phrase_decoder *decoder;
    bool has_fixed_codes; /* in the decoder */
    size_t bit;
    text_cell *text;
    text_cell *out;
    const text_cell *member_start; /* or the chunk's start */
    size_t member_ends;
} inflation;

size_t chunk_size(size_t capacity)
{
    return sizeof(chunk) + (HISTORY_SIZE + capacity + SPARE_CELLS) * sizeof(text_cell);
}

/* Only the chunk's first member may copy from before its start. */
static bool check_reach(inflation *self, const phrase *run, size_t count)
{
    ptrdiff_t behind = self->out - self->member_start;
    ptrdiff_t reach = 0;
    for (size_t i = 0; i < count && behind < HISTORY_SIZE; behind += phrase_length(run[i++])) {
        ptrdiff_t beyond =
            (ptrdiff_t)(phrase_distance(run[i]) * (run[i] / PHRASE_IS_COPY)) - behind;
        reach = beyond > reach ? beyond : reach;
    }
    if (self->member_ends == 0 && (size_t)reach > self->made->reach)
        self->made->reach = (size_t)reach;
    return self->member_ends == 0 || reach == 0;
}

static bool expand(void *context, const phrase *run, size_t count)
{
    inflation *self = context;
    const text_cell *limit = self->text + self->made->capacity;
    if (self->out > limit || !check_reach(self, run, count))
        return false;
    self->out = self->made->kernel->expand(run, count, self->out, limit,
                                           codebook_literals_end(&self->decoder->book));
    return self->out != NULL;
}

static bool read_stored_block(inflation *self)
{
    size_t at = (self->bit + 7) / 8 + 4; /* after the length, and its complement */
    if (at > self->input.length)
        return false;
    const uint8_t *bytes = (const uint8_t *)self->input.at + at;
    size_t length = load_le16(bytes - 4);
    if ((length ^ load_le16(bytes - 2)) != 0xFFFF || length > self->input.length - at ||
        (size_t)(self->out - self->text) + length > self->made->capacity)
        return false;
    for (size_t i = 0; i < length; i++)
        self->out[i] = bytes[i];
    self->out += length;
    self->bit = 8 * (at + length);
    return true;
}

static bool read_block(inflation *self, unsigned type)
{
    phrase_decoder *decoder = self->decoder;
    if (type == BLOCK_STORED)
        return read_stored_block(self);
    if (type == BLOCK_FIXED)
        codes_fixed(&decoder->book.codes);
    else if (type != BLOCK_DYNAMIC || !codes_read(self->input, &self->bit, &decoder->book.codes))
        return false;
    if (type != BLOCK_FIXED || !self->has_fixed_codes)
        codebook_make(&decoder->book);
    self->has_fixed_codes = type == BLOCK_FIXED;
    return phrases_decode(decoder, self->input, &self->bit, expand, self);
}

static void mark_end(const inflation *self, bool is_in_member)
{
    self->made->end =
        (chunk_end){8 * self->made->offset + self->bit, (size_t)(self->out - self->text),
                    self->member_ends, is_in_member};
}

/* Takes a trailer and the next header. Returns whether the chunk goes on. */
static bool cross_members(inflation *self)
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

static void read_blocks(inflation *self)
{
    while (has_bits_at(self->input, self->bit)) {
        unsigned start = bits_at(self->input.at, self->bit) % (1 << BLOCK_START_BITS);
        if (start == BLOCK_DYNAMIC && self->bit >= 8 * self->made->range)
            return;
        self->bit += BLOCK_START_BITS;
        if (!read_block(self, start & ~(unsigned)BLOCK_IS_LAST))
            return;
        if (!(start & BLOCK_IS_LAST))
            mark_end(self, true);
        else if (!cross_members(self))
            return;
    }
}

void chunk_inflate(chunk *self, span input, phrase_decoder *decoder)
{
    text_cell *text = self->cells + HISTORY_SIZE;
    inflation state = {self,
                       input,
                       decoder,
                       .bit = find_block(self->kernel, input, self->range),
                       .text = text,
                       .out = text,
                       .member_start = text};
    self->reach = 0;
    mark_end(&state, true);
    self->start = self->end.bit;
    if (state.bit == NO_BLOCK)
        return;
    for (size_t i = 0; i < HISTORY_SIZE; i++)
        self->cells[i] = (text_cell)(FIRST_STAND_IN + i);
    phrase_decoder_reset(decoder, self->kernel);
    read_blocks(&state);
}

void chunk_set_history(chunk *self, span history)
{
    for (size_t i = 0; i < FIRST_STAND_IN; i++)
        self->bytes[i] = (uint8_t)i;
    memcpy(self->bytes + sizeof self->bytes - history.length, history.at, history.length);
}

void chunk_resolve(const chunk *self, ptrdiff_t first, size_t length, char *to)
{
    self->kernel->resolve(self->cells + HISTORY_SIZE + first, length, self->bytes, to);
}
