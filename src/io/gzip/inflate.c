/* Text goes straight into the caller's buffer, except at its two ends:
 *
 *     | a window: by the history |        straight         | SPARE_CELLS: by the history |
 *
 * At the front, a match may copy from text of an earlier call, which the caller need not have
 * kept. At the back, a token may not fit. There, tokens are expanded in our own history, and
 * copied out. So the kernel has no case for either, at the price of copying two windows a call. */
#include "io/gzip/inflate.h"

#include "base/cpu.h"

const inflater *inflater_at(size_t index)
{
    static const inflater inflaters[] = {
#ifdef __x86_64__
        {"avx2", &avx2_inflate_kernel, false},
#endif
        {"portable", &portable_inflate_kernel, false},
        {"zlib", &portable_inflate_kernel, true},
    };
#ifdef __x86_64__
    index += !cpu_has_avx2();
#endif
    return index < COUNT_OF(inflaters) ? &inflaters[index] : NULL;
}

void inflate_init(inflate_state *self, const inflater *with)
{
    self->with = with;
    self->zlib = (z_stream){0};
    self->saved = (span){0};
    block_decoder_init(&self->decoder, with->kernel, BYTE_CELLS);
}

void inflate_free(inflate_state *self)
{
    (void)inflateEnd(&self->zlib); /* fails only if it was never set up */
}

char *inflate_start(inflate_state *self, unsigned bit, size_t window)
{
    self->bit = (int)bit;
    self->is_in_block = self->is_with_zlib = false;
    self->kept = window;
    self->owed = 0;
    block_drop_tokens(&self->decoder);
    return self->history;
}

static span last_window_of(span text)
{
    return text.length > DEFLATE_WINDOW ? (span){span_end(text) - DEFLATE_WINDOW, DEFLATE_WINDOW}
                                        : text;
}

span inflate_window(const inflate_state *self)
{
    return last_window_of((span){self->history, self->kept});
}

/* One call of inflate_run. */
typedef struct inflate_call {
    inflate_state *state;
    span in;
    size_t bit; /* in it */
    char *out;
    char *out_end;
    const char *unkept;  /* the text from here to `out` is not yet in the history */
    size_t until_window; /* bytes to give out before all that a match can reach is in the buffer */
} inflate_call;

/* Brings the history up to date, and leaves it room for at least a byte. */
static void keep_text(inflate_call *self)
{
    inflate_state *state = self->state;
    span text = last_window_of(span_between(self->unkept, self->out));
    if (state->kept + text.length >= HISTORY_SIZE || text.length == DEFLATE_WINDOW) {
        size_t needed = DEFLATE_WINDOW - text.length;
        memmove(state->history, state->history + state->kept - needed, needed);
        state->kept = needed;
    }
    memcpy(state->history + state->kept, text.at, text.length);
    state->kept += text.length;
    self->unkept = self->out;
}

/* Returns how many of the bytes had room. */
static size_t give_out(inflate_call *self, const char *from, size_t length)
{
    length = min_size(length, (size_t)(self->out_end - self->out));
    memcpy(self->out, from, length);
    self->out += length;
    self->until_window -= min_size(length, self->until_window);
    return length;
}

static inflate_status give_owed(inflate_call *self)
{
    inflate_state *state = self->state;
    state->owed -= give_out(self, state->history + state->kept - state->owed, state->owed);
    self->unkept = self->out;
    return state->owed > 0 ? INFLATE_NEEDS_ROOM : INFLATE_GOES_ON;
}

static inflate_status expand_tokens(inflate_call *self)
{
    inflate_state *state = self->state;
    if (self->until_window == 0 && self->out_end - self->out > SPARE_CELLS) {
        self->out = block_expand(&state->decoder, self->out, self->out_end - SPARE_CELLS);
        return INFLATE_GOES_ON;
    }
    keep_text(self);
    size_t wanted = self->until_window > 0 ? self->until_window : SPARE_CELLS;
    char *end = state->history + state->kept;
    const char *limit = end + min_size(wanted, HISTORY_SIZE - state->kept);
    state->owed = (size_t)(block_expand(&state->decoder, end, limit) - end);
    state->kept += state->owed;
    return give_owed(self);
}

static inflate_status copy_stored(inflate_call *self)
{
    size_t *left = &self->state->decoder.stored_left;
    size_t at = self->bit / 8;
    size_t length = give_out(self, self->in.at + at, min_size(*left, self->in.length - at));
    self->bit += 8 * length;
    *left -= length;
    if (*left == 0)
        return INFLATE_GOES_ON;
    return self->out == self->out_end ? INFLATE_NEEDS_ROOM : INFLATE_NEEDS_INPUT;
}

static inflate_status skip_saved(inflate_call *self)
{
    size_t *left = &self->state->decoder.bits_to_skip;
    size_t bits = min_size(*left, 8 * self->in.length - self->bit);
    self->bit += bits;
    *left -= bits;
    return *left > 0 ? INFLATE_NEEDS_INPUT : INFLATE_GOES_ON;
}

/* Gives zlib one bit of input, on which it can make no text. */
static bool feed_bit(z_stream *zlib, span from, size_t bit)
{
    zlib->avail_in = zlib->avail_out = 0;
    zlib->next_out = &(Bytef){0};
    return inflatePrime(zlib, 1, (int)(padded_bits_at(from, bit) & 1)) == Z_OK &&
           inflate(zlib, Z_NO_FLUSH) != Z_MEM_ERROR;
}

/* Puts zlib where we are. It cannot start within a block, but nothing in a block depends on the
 * tokens before, except through the window. So it gets the window, the block's header, and then
 * the input from here on, as if the block began with this token. */
static inflate_status hand_over(inflate_call *self)
{
    inflate_state *state = self->state;
    z_stream *zlib = &state->zlib;
    keep_text(self);
    span window = inflate_window(state);
    bool is_ready =
        (inflateReset(zlib) == Z_OK || inflateInit2(zlib, -MAX_WBITS) == Z_OK) &&
        inflateSetDictionary(zlib, (const Bytef *)window.at, (uInt)window.length) == Z_OK;
    if (state->is_in_block)
        for (size_t bit = state->header_start; is_ready && bit < state->header_end; bit++)
            is_ready = feed_bit(zlib, (span){state->header, (state->header_end + 7) / 8}, bit);
    unsigned rest = (0 - self->bit) % 8; /* of a byte that is begun */
    is_ready =
        is_ready && inflatePrime(zlib, (int)rest,
                                 (int)low_bits(padded_bits_at(self->in, self->bit), rest)) == Z_OK;
    self->bit += rest;
    state->is_with_zlib = true;
    state->saved.length = 0;
    return is_ready ? INFLATE_GOES_ON : INFLATE_NO_MEMORY;
}

static inflate_status run_zlib(inflate_call *self, uint64_t stop)
{
    /* What zlib.h says that inflate leaves in data_type. */
    enum { UNUSED_BITS = 63, IS_IN_LAST_BLOCK = 64, IS_AFTER_BLOCK = 128 };
    z_stream *zlib = &self->state->zlib;
    zlib->next_in = (Bytef *)self->in.at + self->bit / 8;
    zlib->avail_in = (uInt)(self->in.length - self->bit / 8);
    zlib->next_out = (Bytef *)self->out;
    zlib->avail_out = (uInt)(self->out_end - self->out);
    int status = inflate(zlib, Z_BLOCK);
    self->bit = 8 * (self->in.length - zlib->avail_in);
    self->out = (char *)zlib->next_out;
    if (status == Z_STREAM_END)
        return INFLATE_END;
    if (status != Z_OK && status != Z_BUF_ERROR)
        return status == Z_MEM_ERROR ? INFLATE_NO_MEMORY : INFLATE_DAMAGED;
    if (!(zlib->data_type & IS_AFTER_BLOCK))
        return zlib->avail_out == 0 ? INFLATE_NEEDS_ROOM : INFLATE_NEEDS_INPUT;
    self->state->bit = -(zlib->data_type & UNUSED_BITS);
    return self->bit >= stop && !(zlib->data_type & IS_IN_LAST_BLOCK) ? INFLATE_AT_BLOCK
                                                                      : INFLATE_GOES_ON;
}

static bool read_header(inflate_call *self)
{
    inflate_state *state = self->state;
    size_t start = self->bit;
    if (!block_read_header(&state->decoder, self->in, &self->bit))
        return false;
    state->header_start = start % 8;
    state->header_end = self->bit - start / 8 * 8;
    memcpy(state->header, self->in.at + start / 8, (state->header_end + 7) / 8);
    return state->is_in_block = true;
}

/* With this much input left, it is not for lack of more that our decoder has stopped. */
static inflate_status meet_obstacle(inflate_call *self, bool is_all)
{
    return is_all || self->in.length - self->bit / 8 >= LONGEST_HEADER ? hand_over(self)
                                                                       : INFLATE_NEEDS_INPUT;
}

/* A round with a match from before the stream's start is left to zlib as a whole. */
static inflate_status decode_tokens(inflate_call *self, bool is_all)
{
    block_decoder *decoder = &self->state->decoder;
    size_t end = self->bit;
    if (self->state->saved.length > 0) {
        block_take_round(decoder, &self->state->saved);
    } else if (!block_decode(decoder, self->in, &end)) {
        block_drop_tokens(decoder);
        return meet_obstacle(self, is_all);
    }
    if (block_overreach(decoder, self->state->kept + (size_t)(self->out - self->unkept)) > 0)
        return hand_over(self);
    self->bit = end;
    return INFLATE_GOES_ON;
}

static inflate_status take_step(inflate_call *self, const inflate_cursor *asked)
{
    inflate_state *state = self->state;
    const block_decoder *decoder = &state->decoder;
    if (state->is_with_zlib)
        return run_zlib(self, asked->stop);
    if (state->with->is_zlib)
        return hand_over(self);
    if (!state->is_in_block)
        return read_header(self) ? INFLATE_GOES_ON : meet_obstacle(self, asked->is_all);
    if (decoder->bits_to_skip > 0)
        return skip_saved(self);
    if (state->owed > 0)
        return give_owed(self);
    if (block_has_tokens(decoder))
        return expand_tokens(self);
    if (decoder->has_codes_left)
        return decode_tokens(self, asked->is_all);
    if (decoder->stored_left > 0)
        return copy_stored(self);
    state->is_in_block = false;
    if (!decoder->is_last)
        return self->bit >= asked->stop ? INFLATE_AT_BLOCK : INFLATE_GOES_ON;
    self->bit = (self->bit + 7) / 8 * 8;
    return INFLATE_END;
}

inflate_status inflate_run(inflate_state *self, inflate_cursor *cursor)
{
    /* A chunk may end within a byte that has not been read yet. */
    if (self->bit > 0 && cursor->in.length == 0)
        return INFLATE_NEEDS_INPUT;
    inflate_call call = {self,
                         cursor->in,
                         .bit = self->bit > 0 ? (size_t)self->bit : 0,
                         .out = cursor->out,
                         .out_end = cursor->out_end,
                         .unkept = cursor->out,
                         .until_window = self->kept > 0 ? DEFLATE_WINDOW : 0};
    self->bit = 0;
    inflate_status status;
    while ((status = take_step(&call, cursor)) == INFLATE_GOES_ON)
        ;
    if (status != INFLATE_END && self->owed == 0)
        keep_text(&call);
    self->bit += (int)(call.bit % 8);
    cursor->in = span_between(call.in.at + call.bit / 8, span_end(call.in));
    cursor->out = call.out;
    return status;
}
