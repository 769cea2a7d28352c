/* Each token starts where the one before ends, so a single decoder spends its time waiting for
 * its own loads. We therefore decode in rounds, with STREAMS interleaved streams that start a
 * stride apart in the same block and share its tables:
 *
 *     stream 0  |=========>
 *     stream 1             |xx=======>           x: wrong tokens, which are dropped
 *     stream 2                        |x========>
 *
 * Only stream 0 is known to start on a token. The others most likely start inside one, and
 * decode rubbish. But tokens differ in length, so each wrong one ends on a true boundary with
 * some chance; and the decoder has no state but its position, so from then on it is right for
 * good. Huffman codes usually soon synchronize themselves like this.
 *
 * Nothing rests on that chance. A cursor moves only over tokens that are known to be right, and
 * `synchronize` takes a stream's tokens only from a bit where the cursor and that stream have
 * both been. If there is none, the round ends at the cursor, and the next starts there. Streams
 * that start beyond the block's end are dropped likewise, because the cursor meets the end
 * first. */
#include "io/gzip/inflate_block.h"

enum {
    /* Bits: a length of 15 with 5 extra, and a distance of 15 with 13 extra. */
    LONGEST_TOKEN = 48,
    /* Bits between streams. Tuned: at a shorter stride, synchronizing is more of the work, and
     * at a longer one more is decoded in vain beyond a block's end. */
    LEAST_STRIDE = 4096,
    /* Wrong tokens before a stream is dropped. Tuned: retracing them is serial, but giving up
     * wastes the rest of the round. Codes that all have one length may never synchronize. */
    MOST_UNSYNCED = 400,
    /* The rest of a stream's room is for the tokens that lead the cursor to the next stream. */
    MOST_DECODED = STREAM_TOKENS - MOST_UNSYNCED,
    /* Tokens that the cursor tries alone after a round. A stream stops once it has less than
     * 64 + 2 * LONGEST_TOKEN bits of input, and this many usually cover those. */
    LAST_TOKENS = 32,
    /* A block of no more bits, as a flush leaves them, says nothing about the next. */
    TINY_BLOCK = 64
};

void block_decoder_init(block_decoder *self, const inflate_kernel *kernel, cell_size cell)
{
    self->kernel = kernel;
    self->has_fixed_codes = false;
    /* First guesses, which bear only on speed: gzip ends a block after 32 Ki symbols. */
    self->bits_per_token = 16;
    self->block_bits = self->bits_per_token << 15;
    block_drop_tokens(self);
    huffman_init(&self->huffman, cell);
}

/* At the next whole byte come the length and its complement, in 16 bits each. */
static bool read_stored_length(block_decoder *self, span input, size_t *bit)
{
    *bit = (*bit + 7) / 8 * 8;
    uint64_t lengths = padded_bits_at(input, *bit);
    *bit += 32;
    self->stored_left = (uint16_t)lengths;
    return (uint16_t)(lengths ^ lengths >> 16) == UINT16_MAX;
}

/* The tables are built later, when their width is chosen. A series of fixed blocks keeps them. */
static bool read_codes(block_decoder *self, unsigned type, span input, size_t *bit)
{
    if (type == BLOCK_FIXED && self->has_fixed_codes)
        return true;
    self->has_fixed_codes = type == BLOCK_FIXED;
    self->huffman.tables.width = 0;
    if (type == BLOCK_FIXED)
        huffman_fixed_codes(&self->huffman.codes);
    return type == BLOCK_FIXED ||
           (type == BLOCK_DYNAMIC && huffman_read_header(input, bit, &self->huffman.codes));
}

bool block_read_header(block_decoder *self, span input, size_t *bit)
{
    unsigned start = padded_bits_at(input, *bit) % (1 << BLOCK_START_BITS);
    unsigned type = start & ~(unsigned)BLOCK_IS_LAST;
    size_t end = *bit + BLOCK_START_BITS;
    self->is_last = start & BLOCK_IS_LAST;
    self->has_codes_left = type != BLOCK_STORED;
    self->stored_left = self->bits_done = 0;
    bool is_valid = type == BLOCK_STORED ? read_stored_length(self, input, &end)
                                         : read_codes(self, type, input, &end);
    if (!is_valid || end > 8 * input.length)
        return false;
    *bit = end;
    return true;
}

/* One token, with every check. The last few bytes are decoded a symbol at a time, since the
 * tables would join a literal that is there to one that is not. */
static ALWAYS_INLINE decoded decode_at(const block_decoder *self, span input, size_t bit)
{
    if (has_bits_at(input, bit)) {
        const decode_tables *tables = &self->huffman.tables;
        decoded next = decode_by_table(tables, tables->width, &(uint64_t){bits_at(input.at, bit)});
        if (next.used < NOT_IN_TABLE)
            return next;
    }
    decoded next = huffman_decode_slowly(&self->huffman, padded_bits_at(input, bit));
    return bit + next.used <= 8 * input.length ? next : (decoded){0};
}

/* What a stream decoded: `count` tokens, from the bit `start` to the bit `end`. */
typedef struct interleaved_stream {
    size_t start;
    size_t end;
    size_t count;
    bool has_stopped;
} interleaved_stream;

typedef struct decode_round {
    block_decoder *decoder;
    span input;
    size_t stride;
    interleaved_stream streams[STREAMS];
    stream_positions progress;
    size_t bit; /* the cursor */
} decode_round;

/* A stream that stops keeps what it has. The kernel has no case for that, so the stream is sent
 * back to the round's start, and what it decodes from there is ignored. */
static void stop_stream(decode_round *self, size_t i, size_t count)
{
    interleaved_stream *stream = &self->streams[i];
    if (!stream->has_stopped)
        *stream = (interleaved_stream){stream->start, self->progress.bit[i], count, true};
    self->progress.bit[i] = self->streams[0].start;
}

/* Finishes a step that the kernel could not, from the stream `first` on. A stream stops where it
 * finds no token. Returns false if that is stream 0, which has then met the block's true end. */
static bool finish_step(decode_round *self, size_t first)
{
    stream_positions *progress = &self->progress;
    for (size_t i = first; i < STREAMS; i++) {
        for (size_t at = progress->count; at < progress->count + STEP_TOKENS; at++) {
            decoded next = decode_at(self->decoder, self->input, progress->bit[i]);
            self->decoder->tokens[i * STREAM_TOKENS + at] = next.found;
            if (!next.found) {
                stop_stream(self, i, at);
                if (i == 0)
                    return false;
                break;
            }
            progress->bit[i] += next.used;
        }
    }
    progress->count += STEP_TOKENS;
    return true;
}

/* The tokens from `bit` after which there are still 64 bits to load, even if all are the
 * longest. */
static size_t safe_tokens(span input, size_t bit)
{
    size_t left = 8 * input.length - bit;
    return left > 64 ? (left - 64) / LONGEST_TOKEN : 0;
}

/* Stops the streams that have done their stride, and returns how many more tokens the kernel may
 * decode unchecked, in whole steps; 0 once all have stopped.
 *
 * When a stream will reach the start of the next is a guess. Tokens are taken to be 2 bits longer
 * than usual, a tuned margin, so that it falls short and the caller asks again: what a stream
 * decodes beyond its stride has to be retraced. */
static size_t tokens_to_go(decode_round *self)
{
    size_t tokens = MOST_DECODED - self->progress.count;
    bool is_any_going = false;
    for (size_t i = 0; i < STREAMS; i++) {
        size_t bit = self->progress.bit[i];
        size_t goal = self->streams[i].start + self->stride;
        size_t likely = bit < goal ? (goal - bit) / (self->decoder->bits_per_token + 2) : 0;
        size_t most = min_size(likely, safe_tokens(self->input, bit));
        if (self->streams[i].has_stopped || most < STEP_TOKENS) {
            stop_stream(self, i, self->progress.count);
            most = safe_tokens(self->input, self->progress.bit[i]);
        } else {
            is_any_going = true;
        }
        tokens = min_size(tokens, most);
    }
    return is_any_going ? tokens - tokens % STEP_TOKENS : 0;
}

static void run_streams(decode_round *self)
{
    block_decoder *decoder = self->decoder;
    stream_positions *progress = &self->progress;
    for (size_t i = 0; i < STREAMS; i++)
        self->streams[i].start = progress->bit[i] = self->bit + i * self->stride;
    bool is_going = true;
    while (is_going && (progress->most += tokens_to_go(self)) > progress->count) {
        while (is_going && progress->count < progress->most) {
            size_t stuck = decoder->kernel->decode_streams(&decoder->huffman.tables, self->input.at,
                                                           progress, decoder->tokens);
            is_going = stuck == STREAMS || finish_step(self, stuck);
        }
    }
    for (size_t i = 0; i < STREAMS; i++)
        stop_stream(self, i, progress->count);

    /* Only stream 0 is surely in the block, and a few tokens make a poor mean. */
    const interleaved_stream *first = &self->streams[0];
    if (first->count > 64)
        decoder->bits_per_token = (first->end - first->start) / first->count;
}

/* Moves the cursor over one token, which is added to the last run, or over the block's end.
 * Returns whether it can go further. */
static ALWAYS_INLINE bool advance_cursor(decode_round *self)
{
    block_decoder *decoder = self->decoder;
    token_run *last = &decoder->runs[decoder->end_run - 1];
    if (last->end == decoder->tokens + decoder->end_run * STREAM_TOKENS)
        return false;
    decoded next = decode_at(decoder, self->input, self->bit);
    self->bit += next.used;
    if (next.found)
        *last->end++ = next.found;
    else if (next.used > 0)
        decoder->has_codes_left = false;
    return next.found;
}

/* Makes a run of those tokens of stream `i` that are right. Whichever is behind, the cursor or a
 * retracing of the stream's first tokens, moves on by one, until both are at the same bit. Returns
 * false if they never are, or the block ends first. */
static bool synchronize(decode_round *self, size_t i)
{
    block_decoder *decoder = self->decoder;
    const interleaved_stream *next = &self->streams[i];
    size_t skipped = 0;
    for (size_t bit = next->start; bit != self->bit;) {
        if (self->bit < bit) {
            if (!advance_cursor(self))
                return false;
        } else if (skipped++ < min_size(next->count, MOST_UNSYNCED)) {
            bit += decode_at(decoder, self->input, bit).used;
        } else {
            return false;
        }
    }
    lz_token *tokens = decoder->tokens + i * STREAM_TOKENS;
    decoder->runs[decoder->end_run++] = (token_run){tokens + skipped, tokens + next->count};
    self->bit = next->end;
    return true;
}

/* The bits between the streams, when `left` bits of input remain.
 *
 * The streams should cover no more than the rest of the block, whose end cannot be seen. It is
 * taken to be as long as the last one, and once it is longer, to go on for half the excess. A
 * stride fills three quarters of a stream's room, in case its tokens are shorter than usual.
 * These fractions are tuned, and bear only on speed; but the last bound keeps every start within
 * the input. */
static size_t choose_stride(const block_decoder *self, size_t left)
{
    size_t done = self->bits_done;
    size_t likely =
        self->block_bits > done ? self->block_bits - done : (done - self->block_bits) / 2;
    size_t stride = min_size(likely / STREAMS, STREAM_TOKENS / 4 * 3 * self->bits_per_token);
    return min_size(stride > LEAST_STRIDE ? stride : LEAST_STRIDE, left / STREAMS);
}

/* Each further bit of width doubles the time to build the tables, and about halves the share of
 * tokens that miss them. The sum of the two costs is least when the entries grow as the square
 * root of the block's length; the factor is tuned, and gives 9 bits for a block of 512.
 *
 * At 7 bytes an entry the widest table takes 28 KiB, nearly all of a common L1 cache. That pays
 * only where tokens are short, which means mostly literals, of which it joins more. */
static unsigned choose_width(const block_decoder *self)
{
    size_t length = self->block_bits > self->bits_done ? self->block_bits : self->bits_done;
    bool has_long_tokens = self->bits_per_token > WIDEST_LITLEN_TABLE;
    return (unsigned)min_size((highest_bit(length) + 9) / 2, WIDEST_LITLEN_TABLE - has_long_tokens);
}

static void count_round(block_decoder *self, size_t bits)
{
    self->bits_done += bits;
    if (!self->has_codes_left && self->bits_done > TINY_BLOCK)
        self->block_bits = self->bits_done;
}

bool block_decode(block_decoder *self, span input, size_t *bit)
{
    unsigned width = choose_width(self);
    if (width > self->huffman.tables.width) /* again, if the block proves longer than expected */
        huffman_build_tables(&self->huffman, width);
    decode_round round = {self, input, choose_stride(self, 8 * input.length - *bit), .bit = *bit};
    run_streams(&round);
    block_drop_tokens(self);
    self->literals = self->huffman.literals;
    for (size_t i = 0; i < STREAMS && synchronize(&round, i); i++)
        ;
    /* This meets the block's end, and moves on where no stream could. */
    for (int i = 0; i < LAST_TOKENS && self->has_codes_left && advance_cursor(&round); i++)
        ;

    size_t done = round.bit - *bit;
    *bit = round.bit;
    count_round(self, done);
    return done > 0;
}

static size_t tokens_left(const block_decoder *self)
{
    size_t count = 0;
    for (size_t i = self->first_run; i < self->end_run; i++)
        count += (size_t)(self->runs[i].end - self->runs[i].at);
    return count;
}

/* The tokens are followed by the rows of literals, and by padding for a copy from the last. */
typedef struct saved_round {
    uint32_t size; /* of all this */
    uint32_t bits;
    uint32_t count;
    bool has_codes_left;
    lz_token tokens[];
} saved_round;

size_t block_save_round(const block_decoder *self, size_t bits, char *to, size_t room)
{
    size_t count = tokens_left(self);
    size_t literals = self->huffman.rows * MOST_LITERALS;
    size_t size = sizeof(saved_round) + count * sizeof(lz_token) + literals + SHORT_COPY;
    if (size > room)
        return 0;
    saved_round *saved = (saved_round *)to;
    *saved = (saved_round){(uint32_t)size, (uint32_t)bits, (uint32_t)count, self->has_codes_left};
    void *end = saved->tokens;
    for (const token_run *run = self->runs; run < self->runs + self->end_run; run++)
        end = mempcpy(end, run->at, (size_t)(run->end - run->at) * sizeof(lz_token));
    memcpy(end, self->literals, literals);
    return size;
}

void block_take_round(block_decoder *self, span *saved)
{
    saved_round *round = (saved_round *)saved->at;
    *saved = span_between(saved->at + round->size, span_end(*saved));
    self->runs[0] = (token_run){round->tokens, round->tokens + round->count};
    self->first_run = 0;
    self->end_run = 1;
    self->literals = (const char *)self->runs[0].end;
    self->bits_to_skip = round->bits;
    self->has_codes_left = round->has_codes_left;
    count_round(self, round->bits);
}

/* Once a whole window is known, no match can reach beyond it. A literal's offset is not negative,
 * so it needs no case of its own. */
size_t block_overreach(const block_decoder *self, size_t known)
{
    ptrdiff_t lowest = 0;
    for (const token_run *run = self->runs; run < self->runs + self->end_run; run++) {
        for (const lz_token *at = run->at; at < run->end && known < DEFLATE_WINDOW; at++) {
            ptrdiff_t from = (ptrdiff_t)known + token_offset(*at);
            lowest = from < lowest ? from : lowest;
            known += token_length(*at);
        }
    }
    return (size_t)-lowest;
}

size_t block_bytes_ahead(const block_decoder *self)
{
    size_t bits = tokens_left(self) * self->bits_per_token;
    return (bits - min_size(bits, self->bits_to_skip)) / 8;
}

char *block_expand(block_decoder *self, char *out, const char *limit)
{
    token_expander *expand =
        self->huffman.cell == BYTE_CELLS ? self->kernel->expand_bytes : self->kernel->expand_wide;
    for (; block_has_tokens(self); self->first_run++) {
        token_run *run = &self->runs[self->first_run];
        out = expand(run, self->literals, out, limit);
        if (run->at < run->end)
            break;
    }
    return out;
}
