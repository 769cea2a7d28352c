#include "io/gzip/split.h"

/* Chunks of cells are half as much work again as the serial inflater, but leave the reader almost
 * none. Chunks of tokens add a sixth, and leave it to expand them, which is a third of it all. That
 * suits two threads. A forced split is there to show what many do. */
split_context split_context_for(unsigned threads, chunk_sizes sizes, bool is_forced)
{
    return (split_context){.chunks.lock = PTHREAD_MUTEX_INITIALIZER,
                           .threads = threads,
                           .sizes = sizes,
                           .is_forced = is_forced,
                           .saves_tokens = threads == 2 && !is_forced};
}

/* When to split, under --gzip-split auto.
 *
 * Splitting is more work than the serial inflater's, by an amount that depends on the stream and
 * the processor, and some streams cannot be split at all. It gains only where the reader is the
 * bottleneck. So it is tried before it is trusted:
 *
 *   MEASURING  The serial inflater reads an interval. If threads were idle meanwhile, and the
 *              stream is compressed and long enough, a trial starts.
 *   TRIAL      The idle threads inflate short chunks some way ahead, and the reader does not wait
 *              for them. One that is done in time and is committed shows that this stream can be
 *              split, and fast enough. If the reader passes them all, the trial has failed.
 *   ON         Chunks are kept in flight, and the reader waits for them, until it has gone three
 *              ranges without a commit.
 *
 * A failed trial wastes only time that was idle. Each return to MEASURING takes an interval four
 * times as long, so the trials of a stream that cannot be split grow only with the logarithm of
 * its size. The thresholds and factors here are tuned, not derived, and none can change the
 * text. */

/* Where the reader is, and what lies before it. */
typedef struct reader_status {
    uint64_t offset;
    uint64_t text; /* that the serial inflater has made */
    uint64_t left; /* UINT64_MAX if that is not known */
    size_t range;  /* of a chunk */
    size_t chunks_ahead;
} reader_status;

/* A chunk that ends at this offset was committed. */
static void policy_note_commit(split_policy *self, uint64_t offset)
{
    self->stage = SPLIT_ON;
    self->last_commit = offset;
}

/* How many threads must have been idle, on average, for the extra work of chunks to be repaid. */
static double least_idle(const split_context *shared)
{
    return shared->saves_tokens ? 0.5 : 1;
}

/* Text for each compressed byte. Below this, a stream is mostly stored blocks: it is quick to
 * read, and slow to search. */
static const double least_ratio = 1.2;

static void start_measuring(split_policy *self, reader_status reader, thread_load load,
                            uint64_t length)
{
    *self = (split_policy){.stage = SPLIT_MEASURING,
                           .start_load = load,
                           .start_text = reader.text,
                           .start_offset = reader.offset,
                           .interval = length};
}

/* The compressed bytes that are left must be two chunks' text or more, to repay the first touch
 * of the chunks' memory. */
static bool is_promising(const split_policy *self, reader_status reader, thread_load load,
                         const split_context *shared)
{
    return load.idle - self->start_load.idle >
               least_idle(shared) * (load.now - self->start_load.now) &&
           (double)(reader.text - self->start_text) >
               least_ratio * (double)(reader.offset - self->start_offset) &&
           reader.left >= 2 * (uint64_t)shared->sizes.text;
}

/* Moves between the stages, and returns true when a trial is to start. The first interval is an
 * eighth of a chunk's text, in compressed bytes: short, because nothing is split during it. */
static bool policy_update(split_policy *self, reader_status reader, thread_load load,
                          const split_context *shared)
{
    const chunk_sizes *sizes = &shared->sizes;
    uint64_t length = self->interval;
    bool has_failed_trial = self->stage == SPLIT_TRIAL && reader.chunks_ahead == 0;
    bool has_stalled =
        self->stage == SPLIT_ON && reader.offset > self->last_commit + 3 * (uint64_t)reader.range;
    if (length == 0) {
        start_measuring(self, reader, load, sizes->text / 8 + 1);
    } else if (has_failed_trial || has_stalled) {
        start_measuring(self, reader, load, 4 * length);
    } else if (self->stage == SPLIT_MEASURING && reader.offset - self->start_offset >= length) {
        if (is_promising(self, reader, load, shared)) {
            self->stage = SPLIT_TRIAL;
            return true;
        }
        /* Longer, so that one moment's delay does not pass for the rule. */
        start_measuring(self, reader, load, length < sizes->text ? 2 * length : length);
    }
    return false;
}

enum {
    /* One being inflated, and one whose text is waiting or being fetched. */
    CHUNKS_PER_THREAD = 2,
    /* Text left in the committed chunk at which the reader starts to wait for the next. A layer
     * above cannot wait once it has begun to read, so this is a margin over what one asks for at a
     * time, such as an archive's 64 KiB. */
    LOW_WATER = 192 << 10
};

static chunk *chunk_in(const slab *held)
{
    return held ? (chunk *)held->bytes : NULL;
}

static slab *take_first(splitter *self)
{
    slab *taken = self->first;
    self->first = taken->next;
    self->ahead--;
    return taken;
}

static void drop_chunk(splitter *self)
{
    slab_release(take_first(self));
}

/* The first chunk that may still be of use. It drops those that are empty, and those whose start
 * the reader has passed: until a chunk is done, that may be anywhere in its range. At a block's
 * start, zlib has already taken the byte that it is in. */
static const chunk *next_chunk(splitter *self)
{
    uint64_t position = input_offset(self->input);
    for (const chunk *next; (next = chunk_in(self->first)); drop_chunk(self)) {
        if (!atomic_load(&next->is_done)
                ? position <= next->offset + next->range
                : next->start != next->end.bit && position <= (next->start + 7) / 8)
            return next;
    }
    return NULL;
}

static bool is_running_low(const splitter *self)
{
    return !self->committed || chunk_in(self->committed)->end.length - self->text_given < LOW_WATER;
}

/* The reader waits when its text runs low and it has reached the range of an unfinished chunk,
 * or the next chunk is yet to be planned. A trial never waits, since it tests whether chunks
 * come in time. */
bool splitter_awaits_prefetch(splitter *self)
{
    const chunk *next = next_chunk(self);
    if (self->policy.stage == SPLIT_TRIAL)
        return false;
    if (!next)
        return self->committed && is_running_low(self);
    return is_running_low(self) && !atomic_load(&next->is_done) &&
           next->offset <= input_offset(self->input);
}

uint64_t splitter_next_start(splitter *self)
{
    const chunk *next = next_chunk(self);
    if (!next)
        return UINT64_MAX;
    return atomic_load(&next->is_done) ? next->start : 8 * next->offset;
}

/* Without its input the chunk is empty, and the reader meets the same failure for itself. */
static void inflate_chunk(piece *self, fetch_tools *tools)
{
    chunk *made = chunk_in(self->held);
    chunk_inflate(made, piece_load(self, tools, &(failure){0}), &tools->scratch);
    atomic_store(&made->is_done, true);
}

/* A chunk for each thread is kept in flight, and more only to keep a thread awake. A forced split
 * has one more, so that even a lone thread has to search for its starts, as many threads do. */
static bool needs_chunk(const splitter *self, thread_load load)
{
    const split_context *shared = self->shared;
    size_t in_flight = self->ahead + !is_running_low(self);
    return load.would_sleep || in_flight < shared->threads + shared->is_forced;
}

/* The compressed bytes that should give a chunk its text, at the recent ratio. The 1 and the 4
 * make that ratio 4 before anything is known. It is held between 2 and 256, which bounds the
 * input that a task holds, and keeps a range from shrinking to much less than a block. */
static size_t range_for_a_chunk(const splitter *self)
{
    uint64_t text = self->shared->sizes.text;
    uint64_t range = text * (self->recent_bytes + 1) / (self->recent_text + 4);
    return (size_t)(range > text / 2 ? text / 2 : range < text / 256 ? text / 256 : range) + 1;
}

/* The range of the next chunk, or 0 for none just now.
 *
 * A trial has a chunk of half the usual range for each other thread, and its head start sets the
 * bar. With a head start of h such ranges, the first chunk is in time if it takes at most h
 * times as long as the serial inflater would. Splitting gains only if that factor is below the
 * number of threads, so that is h; but at most 3, since nothing is split during the head start. */
static size_t choose_range(splitter *self, thread_load load)
{
    const split_context *shared = self->shared;
    reader_status reader = {input_offset(self->input), self->serial_text, input_left(self->input),
                            range_for_a_chunk(self), self->ahead};
    size_t short_range = reader.range / 2 + 1;
    if (!shared->is_forced && policy_update(&self->policy, reader, load, shared)) {
        self->next_offset =
            reader.offset + short_range * (shared->threads < 3 ? shared->threads : 3);
        self->trial_end = self->next_offset + short_range * (shared->threads - 1);
    }
    if (shared->is_forced || self->policy.stage == SPLIT_ON)
        return needs_chunk(self, load) ? reader.range : 0;
    return self->policy.stage == SPLIT_TRIAL &&
                   self->next_offset + short_range / 2 < self->trial_end
               ? short_range
               : 0;
}

bool splitter_start_prefetch(splitter *self, thread_load load, piece *prefetch)
{
    split_context *shared = self->shared;
    if (!shared)
        return false;
    (void)next_chunk(self);
    size_t range = choose_range(self, load);
    if (range == 0 ||
        atomic_load(&shared->chunks.held) >= CHUNKS_PER_THREAD * (size_t)shared->threads)
        return false;

    uint64_t position = input_offset(self->input);
    uint64_t offset = position > self->next_offset ? position : self->next_offset;
    input_store(self->input, offset, range + shared->sizes.overlap, &prefetch->stored);
    slab *taken = prefetch->stored.length > 0
                      ? slab_take(&shared->chunks, chunk_size(shared->sizes.room))
                      : NULL;
    if (!taken) {
        piece_reset(prefetch);
        return false;
    }
    chunk *planned = chunk_in(taken);
    planned->kernel = self->serial->with->kernel;
    planned->offset = offset;
    planned->range = range;
    planned->capacity = shared->sizes.room;
    planned->saves_tokens = shared->saves_tokens;
    atomic_init(&planned->is_done, false);
    prefetch->run_prefetch = inflate_chunk;
    prefetch->held = slab_hold(taken);

    taken->next = NULL;
    *(self->first ? &self->last->next : &self->first) = taken;
    self->last = taken;
    self->next_offset = offset + range;
    if (++self->ahead > shared->report.most_in_flight)
        shared->report.most_in_flight = self->ahead;
    return true;
}

/* Halving both sums keeps their ratio, and lets older text count for less. */
static void note_ratio(splitter *self, uint64_t text, uint64_t bytes)
{
    self->recent_text += text;
    self->recent_bytes += bytes;
    if (self->recent_text > 2 * (uint64_t)self->shared->sizes.text) {
        self->recent_text /= 2;
        self->recent_bytes /= 2;
    }
}

void splitter_note_text(splitter *self, size_t text, size_t bytes)
{
    self->serial_text += text;
    if (!self->shared)
        return;
    note_ratio(self, text, bytes);
    if (!self->saved)
        return;
    self->shared->report.text_bytes += text;
    if (self->serial->saved.length == 0 && !inflate_has_text(self->serial)) {
        slab_release(self->saved);
        self->saved = NULL;
    }
}

static void commit_tokens(splitter *self)
{
    if (self->serial->is_with_zlib) {
        drop_chunk(self);
        return;
    }
    slab_release(self->saved);
    self->saved = take_first(self);
    self->serial->saved = chunk_in(self->saved)->saved;
    policy_note_commit(&self->policy, chunk_in(self->saved)->end.bit / 8);
}

const chunk_end *splitter_commit(splitter *self, uint64_t bit)
{
    const chunk *next = next_chunk(self);
    if (!next || !atomic_load(&next->is_done) || next->start != bit)
        return NULL;
    if (next->saves_tokens) {
        commit_tokens(self);
        return NULL;
    }
    span window = inflate_window(self->serial);
    /* A match from before the member's start is damage, for the serial inflater to report. */
    if (next->window_used > window.length || !input_skip_to(self->input, next->end.bit / 8)) {
        drop_chunk(self);
        return NULL;
    }
    self->committed = take_first(self);
    self->text_given = self->ends_given = 0;
    chunk_set_window(chunk_in(self->committed), window);

    /* The next window. After a short chunk, part of it comes from this one's. */
    const chunk_end *end = &next->end;
    size_t in_member = end->member_ends > 0
                           ? end->length - next->member_ends[end->member_ends - 1].at
                           : window.length + end->length;
    size_t kept = in_member < DEFLATE_WINDOW ? in_member : DEFLATE_WINDOW;
    chunk_resolve(next, (ptrdiff_t)end->length - (ptrdiff_t)kept, kept,
                  inflate_start(self->serial, end->bit % 8, kept));
    note_ratio(self, end->length, (end->bit - bit) / 8);
    policy_note_commit(&self->policy, end->bit / 8);
    self->shared->report.text_bytes += end->length;
    return end;
}

/* Each member that ends in the piece gets the CRC of its text within the piece, and the piece
 * itself gets that of the rest. No two pieces share a member's end, so they may be fetched at
 * once. */
static size_t fetch_text(piece *self, fetch_tools *tools, char *to, failure *why)
{
    (void)tools;
    (void)why;
    chunk *from = chunk_in(self->held);
    chunk_resolve(from, (ptrdiff_t)self->first, self->length, to);
    const char *at = to;
    for (size_t i = self->first_trailer; i < self->end_trailer; i++) {
        span text = span_between(at, to + (from->member_ends[i].at - self->first));
        from->member_ends[i].crc = crc_of(text);
        at = span_end(text);
    }
    self->crc = crc_of(span_between(at, to + self->length));
    return self->length;
}

static void add_to_checksum(member_checksum *sum, uint32_t crc, size_t length)
{
    sum->crc = sum->length > 0 ? (uint32_t)crc32_combine(sum->crc, crc, (z_off_t)length) : crc;
    sum->length += length;
}

static size_t accept_text(piece *self, failure *why)
{
    member_checksum *sum = self->context;
    size_t at = self->first;
    for (size_t i = self->first_trailer; i < self->end_trailer; i++) {
        const member_end *end = &chunk_in(self->held)->member_ends[i];
        add_to_checksum(sum, end->crc, end->at - at);
        at = end->at;
        if (!gzip_check_trailer(end->trailer, sum->crc, sum->length, why))
            return at - self->first;
        *sum = (member_checksum){0};
    }
    add_to_checksum(sum, self->crc, self->first + self->length - at);
    return self->length;
}

void splitter_claim(splitter *self, size_t wanted, piece *claimed)
{
    const chunk *from = chunk_in(self->committed);
    size_t left = from->end.length - self->text_given;
    claimed->fetch = fetch_text;
    claimed->accept = accept_text;
    claimed->context = self->sum;
    claimed->held = slab_hold(self->committed);
    claimed->first = self->text_given;
    self->text_given += claimed->length = left < wanted ? left : wanted;
    claimed->first_trailer = self->ends_given;
    while (self->ends_given < from->end.member_ends &&
           from->member_ends[self->ends_given].at <= self->text_given)
        self->ends_given++;
    claimed->end_trailer = self->ends_given;
    if (left <= wanted) {
        slab_release(self->committed);
        self->committed = NULL;
    }
}

void splitter_free(splitter *self)
{
    slab_release(self->committed);
    slab_release(self->saved);
    while (self->first)
        drop_chunk(self);
}
