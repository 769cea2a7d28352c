#include "io/gzip/phrases.h"

enum {
    LONGEST_PHRASE = 48,   /* bits */
    LEAST_STRIDE = 2048,   /* bits between strands */
    MOST_OUT_OF_STEP = 400 /* phrases, before a strand is given up */
};

static size_t fewer(size_t a, size_t b)
{
    return a < b ? a : b;
}

void phrase_decoder_reset(phrase_decoder *self, const chunk_kernel *with)
{
    self->kernel = with;
    self->block_bits = 8 * (size_t)HISTORY_SIZE;
    self->bits_per_phrase = 8;
    codebook_start(&self->book);
}

static decoded decode_at(const phrase_decoder *self, span input, size_t bit)
{
    if (!has_bits_at(input, bit))
        return (decoded){0};
    uint64_t bits = bits_at(input.at, bit);
    decoded next = decode_by_table(&self->book.tables, bits);
    return next.used < NOT_IN_TABLE ? next : codebook_decode_slowly(&self->book, bits);
}

/* What a strand decoded: `count` phrases, from the bit `start` to the bit `end`. */
typedef struct strand {
    size_t start;
    size_t end;
    size_t count;
    bool has_stopped; /* at something that is no phrase */
} strand;

/* Finishes a step from the strand `first` on. One that finds no phrase stops. It is run on as a
 * twin of the first strand, so that the kernel need not know. */
static void finish_step(phrase_decoder *self, span input, size_t first, strand_progress *progress,
                        strand *strands)
{
    for (size_t i = first; i < STRANDS; i++) {
        decoded next = decode_at(self, input, progress->bit[i]);
        self->strands[i * STRAND_ROOM + progress->steps] = next.found;
        if (!next.found && !strands[i].has_stopped)
            strands[i] = (strand){strands[i].start, progress->bit[i], progress->steps, true};
        progress->bit[i] = strands[i].has_stopped ? progress->bit[0] : progress->bit[i] + next.used;
    }
    progress->steps++;
}

/* How many more steps it will take, at a guess, until some strand reaches the start of the next.
 * It is never so many that one could leave the input. */
static size_t steps_to_go(const phrase_decoder *self, span input, size_t stride,
                          const strand_progress *progress, const strand *strands)
{
    size_t steps = strands[0].has_stopped ? 0 : STRAND_ROOM - progress->steps;
    for (size_t i = 0; i < STRANDS; i++) {
        if (strands[i].has_stopped)
            continue;
        size_t done = progress->bit[i] - strands[i].start;
        size_t guess = done < stride ? (stride - done) / (self->bits_per_phrase + 2) : 0;
        size_t left = 8 * input.length - progress->bit[i];
        size_t safe = left > 64 ? (left - 64) / LONGEST_PHRASE : 0;
        steps = fewer(steps, fewer(guess, safe));
    }
    return steps;
}

static void run_strands(phrase_decoder *self, span input, size_t bit, size_t stride,
                        strand *strands)
{
    strand_progress progress = {.steps = 0};
    for (size_t i = 0; i < STRANDS; i++)
        strands[i] = (strand){.start = progress.bit[i] = bit + i * stride};
    for (size_t more; (more = steps_to_go(self, input, stride, &progress, strands)) > 0;) {
        progress.most_steps = progress.steps + more;
        while (progress.steps < progress.most_steps && !strands[0].has_stopped) {
            size_t stuck =
                self->kernel->run_strands(&self->book.tables, input.at, &progress, self->strands);
            if (stuck < STRANDS)
                finish_step(self, input, stuck, &progress, strands);
        }
        if (!strands[0].has_stopped && progress.steps > 64)
            self->bits_per_phrase = (progress.bit[0] - bit) / progress.steps;
    }
    for (size_t i = 0; i < STRANDS; i++)
        if (!strands[i].has_stopped)
            strands[i] = (strand){strands[i].start, progress.bit[i], progress.steps, false};
}

/* The part of a block that is known to be right, and has been handed over. */
typedef struct progress {
    phrase_decoder *decoder;
    span input;
    size_t bit;
    bool has_ended;
    bool has_failed;
    phrase_sink *take;
    void *context;
} progress;

static bool is_going(const progress *self)
{
    return !self->has_ended && !self->has_failed;
}

static void take_one(progress *self)
{
    decoded next = decode_at(self->decoder, self->input, self->bit);
    self->bit += next.used;
    self->has_ended = !next.found;
    self->has_failed = next.found ? !self->take(self->context, &next.found, 1) : next.used == 0;
}

/* Decodes on up to the strand, and then retraces the strand's first phrases beside the true ones
 * until both are at the same bit. Returns false if that does not happen. */
static bool join(progress *self, const strand *next, const phrase *phrases)
{
    size_t bit = next->start;
    size_t skipped = 0;
    while (is_going(self) && bit != self->bit) {
        if (self->bit < bit) {
            take_one(self);
        } else if (skipped < next->count && skipped < MOST_OUT_OF_STEP) {
            bit += decode_at(self->decoder, self->input, bit).used;
            skipped++;
        } else {
            return false;
        }
    }
    if (!is_going(self))
        return false;
    self->has_failed = !self->take(self->context, phrases + skipped, next->count - skipped);
    self->bit = next->end;
    return true;
}

/* Bits between the strands, or 0 if the input is too near its end. They should cover no more than
 * the rest of the block, since what they decode beyond it is wasted. */
static size_t choose_stride(const progress *self, size_t done)
{
    const phrase_decoder *decoder = self->decoder;
    size_t likely =
        decoder->block_bits > done ? decoder->block_bits - done : (done - decoder->block_bits) / 2;
    size_t most = STRAND_ROOM / 4 * 3 * decoder->bits_per_phrase;
    size_t stride = fewer(likely / STRANDS, most);
    size_t fitting = (8 * self->input.length - self->bit) / (STRANDS + 1);
    return fitting < LEAST_STRIDE / 8
               ? 0
               : fewer(fitting, stride > LEAST_STRIDE ? stride : LEAST_STRIDE);
}

static void take_round(progress *self, size_t stride)
{
    phrase_decoder *decoder = self->decoder;
    strand strands[STRANDS];
    run_strands(decoder, self->input, self->bit, stride, strands);
    for (size_t i = 0; i < STRANDS && join(self, &strands[i], decoder->strands + i * STRAND_ROOM);
         i++)
        ;
}

bool phrases_decode(phrase_decoder *self, span input, size_t *bit, phrase_sink *take, void *context)
{
    progress done = {self, input, *bit, .take = take, .context = context};
    for (take_one(&done); is_going(&done); take_one(&done)) {
        size_t stride = choose_stride(&done, done.bit - *bit);
        if (stride > 0)
            take_round(&done, stride);
        if (!is_going(&done))
            break;
    }
    if (done.bit - *bit > LEAST_STRIDE)
        self->block_bits = done.bit - *bit;
    *bit = done.bit;
    return !done.has_failed;
}
