#include "batch/feed.h"

#include "base/utf8.h"
#include "batch/answer_sheet.h"
#include "batch/sniff.h"
#include "io/answer_files.h"
#include "io/safe_file.h"

enum {
    MOST_PARTS = 256,
    RESULTS_WANTED = 2048, /* in a job */
    /* How many batches a slab holds before the reel turns to a fresh one. A turn has to wait for
     * other threads' fetches, so then a slab holds more. A lone thread keeps its text in cache. */
    BATCHES_READ = 4,
    BATCHES_FETCHED_PER_THREAD = 8
};

void feed_init(feed *self, const settings *options, const listing *inputs, slab_pool *pool,
               split_terms *split, const atomic_bool *is_cancelled)
{
    self->options = options;
    self->inputs = inputs;
    self->source.gzip = (gzip_options){options->inflater, options->batch_size, split};
    self->source.is_cancelled = is_cancelled;
    self->source.is_line_buffered = options->rules.is_line_buffered;
    self->reel.pool = pool;
    atomic_init(&self->wanted, options->batch_size / 4 + 1);
}

void feed_start(feed *self, size_t first, size_t end)
{
    self->listed = first;
    self->end_listed = end;
    self->reel.turn_after = BATCHES_READ * self->options->batch_size;
}

void feed_note_results(feed *self, uint64_t text_bytes, size_t results)
{
    size_t most = self->options->batch_size;
    size_t least = most / 32 + 1;
    uint64_t fitting = results > 0 ? text_bytes / results * RESULTS_WANTED : most;
    atomic_store(&self->wanted, fitting > most ? most : fitting < least ? least : (size_t)fitting);
}

static size_t room_for_a_batch(const feed *self)
{
    return self->options->batch_size + PIECE_SURPLUS;
}

/* Counts the job's newest records to the current text, starting a part for it if there is none. */
static job_part *extend_part(feed *self, job *batch)
{
    size_t count = job_part_count(batch);
    job_part *part = count > 0 ? job_part_at(batch, count - 1) : NULL;
    if (!part || part->section.ends_file) {
        span name = utf8_repair(buffer_span(&self->source.name), &batch->memory);
        if (!(part = buffer_push(&batch->parts, sizeof *part)))
            return NULL;
        bool has_format = self->text.is_detected && !self->text.seen.is_blank;
        *part = (job_part){.section =
                               {
                                   .file = arena_copy(&batch->memory, name),
                                   .listed = self->listed,
                                   .format = has_format ? self->cutter.format->kind : FORMAT_AUTO,
                                   .first_line = has_format ? self->cutter.first_line : 0,
                                   .starts_file = !self->text.has_part,
                               },
                           .has_answer_file = self->text.answers,
                           .has_moves = self->text.has_moves};
        if (part->has_answer_file && part->section.starts_file)
            part->answers = arena_copy(&batch->memory, self->text.answers->text);
        self->text.has_part = true;
    }
    part->records_end = record_count(&batch->records);
    return part;
}

static void note_skipped_rest(feed *self, job *batch, const char *reason)
{
    if (!self->text.is_cut_short)
        (void)omission_add(&batch->remarks.cut_short, buffer_span(&self->source.name), reason);
    self->text.is_cut_short = true;
    batch->records.skips_rest = false;
}

/* Ends the text with a row that says why it is unreadable, or with NULL for none. */
static void end_part(feed *self, job *batch, const char *cause)
{
    if (!cause && self->text.is_cut_short && self->options->requires_all)
        cause = "the rest of the file was skipped, but --require all wants all of it read";
    cause = cause ? cause : self->text.answers_cause;
    bool may_have_surplus = self->text.answers && !cause && !self->text.is_cut_short;
    if (may_have_surplus)
        record_add_problem(&batch->records, 0, TREECOLOR_STATUS_MISSING_FIELD,
                           "the answer file has more answers than this file has cases");
    if (cause) {
        note_skipped_rest(self, batch, "unreadable");
        record_add_problem(
            &batch->records, 0, TREECOLOR_STATUS_UNREADABLE,
            arena_copy(&batch->memory, utf8_repair(span_of(cause), &batch->memory)).at);
    }
    job_part *part = extend_part(self, batch);
    if (part) {
        part->section.ends_file = true;
        part->section.is_cut_short = self->text.is_cut_short;
        part->ends_with_surplus = may_have_surplus;
    }
    self->owed.files++;
    self->listed_has_rows = true;
    self->text = (feed_text){0};
}

static void leave_out(feed *self, job *batch, const char *reason)
{
    const char *cause = cause_for_omission(self->options, reason, &batch->memory);
    if (cause)
        end_part(self, batch, cause);
    else
        (void)omission_add(&batch->remarks.left_out, buffer_span(&self->source.name), reason);
    self->text = (feed_text){0};
}

/* Shows the cutter the next bytes of the reel. `helper` may be NULL. Only the call that starts the
 * cutter can fail, without memory. */
static bool cut_text(feed *self, job *batch, span added, const char *after_line_feed, scout *helper,
                     window_ending ending)
{
    feed_text *state = &self->text;
    self->reel.filled += added.length;
    self->owed.text_bytes += added.length;
    span text = reel_needed(&self->reel);
    if (!state->is_detected) {
        if (ending == WINDOW_GOES_ON && !cutter_can_start(&self->options->rules, text))
            return true;
        if (!cutter_start(&self->cutter, &self->options->rules, text))
            return false;
        party_start(&self->party);
        state->is_detected = state->seen.is_blank = true;
        state->seen.is_results = self->options->rules.format == FORMAT_AUTO &&
                                 self->cutter.format == &text_format && starts_like_results(text);
        added = text;
        after_line_feed = after_last_line_feed(text);
    }
    state->seen.is_blank = state->seen.is_blank && span_trim(added).length == 0;
    if (state->seen.is_results) {
        reel_let_go(&self->reel, text.length);
        return true;
    }

    size_t records = record_count(&batch->records);
    if (helper)
        scout_join(helper, &self->party, &self->cutter, text, &batch->records);
    size_t released = cutter_cut(&self->cutter, text, after_line_feed, ending, &batch->records);
    reel_let_go(&self->reel, released);
    if (batch->records.skips_rest)
        note_skipped_rest(self, batch, "after a broken record");
    if (record_count(&batch->records) > records) {
        state->has_records = true;
        batch->base.weight += released;
        if (!batch->slab)
            batch->slab = slab_hold(self->reel.slab);
        (void)extend_part(self, batch);
    }
    return true;
}

static bool end_text(feed *self, job *batch, const failure *ending, failure *why)
{
    bool is_damaged = ending->kind != FAILURE_NONE;
    span held = party_release(&self->party, (span){reel_free_space(&self->reel), 0});
    if (ending->kind == FAILURE_MEMORY ||
        !cut_text(self, batch, held, after_last_line_feed(held), NULL,
                  is_damaged ? WINDOW_BREAKS_OFF : WINDOW_ENDS))
        return fail_memory(why);
    reel_let_go(&self->reel, reel_needed(&self->reel).length);
    file_fate fate = {.unreadable = is_damaged ? ending->message : NULL};
    if (!is_damaged && !self->text.has_records)
        fate = fate_of_text(self->text.seen, &self->cutter, &self->source,
                            &self->inputs->files[self->listed]);
    if (fate.left_out && !self->text.answers)
        leave_out(self, batch, fate.left_out);
    else
        end_part(self, batch, fate.unreadable);
    return true;
}

/* Counts the stored bytes up to here, for the progress bar. */
static void count_stored(feed *self, tally *counted)
{
    if (self->source.file && self->source.file->offset > self->stored_counted) {
        counted->stored_bytes += self->source.file->offset - self->stored_counted;
        self->stored_counted = self->source.file->offset;
    }
}

static bool read_text(feed *self, job *batch, size_t *length, failure *why)
{
    stream *text = self->source.top;
    char *to = reel_free_space(&self->reel);
    size_t got = stream_read(text, to, atomic_load(&self->wanted));
    count_stored(self, &batch->tally);
    if (got == 0)
        return end_text(self, batch, &text->failure, why);
    self->reel.issued += got;
    *length += got;
    span added = party_release(&self->party, (span){to, got});
    return cut_text(self, batch, added, after_last_line_feed(added), NULL, WINDOW_GOES_ON) ||
           fail_memory(why);
}

/* Without --answer-files, one beside a test or in an archive is only counted. */
static bool has_unchecked_answers(const feed *self, job *batch, source_event event)
{
    const listed_file *file = &self->inputs->files[self->listed];
    if (self->options->wants_answer_files || self->options->rules.ignores_answers)
        return false;
    if (self->source.archive_count > 0)
        return event == SOURCE_LEFT_OUT && is_named_as_answers(buffer_span(&self->source.name)) &&
               strcmp(self->source.reason, REASON_HIDDEN) != 0;
    return !file->bytes.at && find_answer_file(file->path, &batch->memory);
}

/* For a text, or a member that is none. Returns false without memory. */
static bool meet_file(feed *self, job *batch, source_event event)
{
    const answer_page *answers;
    if (!answer_finder_look(&self->finder, self->options, &self->inputs->files[self->listed],
                            &self->source, &answers))
        return false;
    self->owed.unchecked_answer_files += has_unchecked_answers(self, batch, event);
    self->text.is_open = event == SOURCE_TEXT;
    if (event == SOURCE_LEFT_OUT && !answers)
        leave_out(self, batch, self->source.reason);
    if (event == SOURCE_TEXT && answers) {
        self->text.answers = answers->cause ? NULL : answers;
        self->text.answers_cause = answers->cause;
        self->text.has_moves = answers_may_have_moves(answers->text);
    }
    return true;
}

static bool open_text(feed *self, job *batch, failure *why)
{
    const listed_file *file = &self->inputs->files[self->listed];
    if (self->listed_state == LISTED_UNOPENED) {
        self->listed_state = LISTED_OPEN;
        self->listed_has_rows = false;
        self->stored_counted = 0;
        if (!answer_finder_open(&self->finder, self->options, file, &self->source))
            return fail_memory(why);
    }
    source_event event = source_next(&self->source);
    if (event == SOURCE_FAILED && self->source.failure.kind == FAILURE_MEMORY)
        return fail_memory(why);
    if (event == SOURCE_TEXT || event == SOURCE_LEFT_OUT)
        return meet_file(self, batch, event) || fail_memory(why);
    if (event == SOURCE_FAILED) {
        end_part(self, batch, self->source.failure.message);
    } else {
        const char *cause = cause_at_end_of(file, self->listed_has_rows);
        if (cause)
            end_part(self, batch, cause);
        self->listed_state = LISTED_READ;
    }
    return true;
}

static bool claim(feed *self, job *batch)
{
    if (!self->text.is_detected || atomic_load(&self->has_failed_fetch) ||
        !reel_has_room(&self->reel, room_for_a_batch(self)) ||
        !stream_claim(self->source.top, atomic_load(&self->wanted), &batch->piece))
        return false;
    batch->fetched = (span){reel_free_space(&self->reel), batch->piece.length};
    batch->carry = self->reel.carry;
    self->reel.carry.from = NULL;
    self->reel.issued += batch->base.weight = batch->piece.length;
    count_stored(self, &batch->tally);
    return true;
}

/* A job with something to deliver takes along all counts so far. An empty one is dropped, and its
 * counts wait for the next. */
static sched_outcome conclude(feed *self, job *batch, sched_outcome next, failure *why)
{
    if (record_list_failed(&batch->records) || batch->parts.failed ||
        remarks_failed(&batch->remarks)) {
        fail_memory(why);
        return SCHED_FAIL;
    }
    self->owed.stored_bytes += batch->tally.stored_bytes;
    self->owed.prose_lines += batch->records.prose_lines;
    if (next != SCHED_LAST && job_part_count(batch) == 0 && remarks_are_empty(&batch->remarks))
        return next == SCHED_WAIT ? SCHED_WAIT : SCHED_EMPTY;
    batch->tally = self->owed;
    self->owed = (tally){0};
    return next == SCHED_WAIT ? SCHED_READY : next;
}

static bool end_at_failed_fetch(feed *self, job *batch, failure *why)
{
    atomic_store(&self->has_failed_fetch, false);
    self->reel.issued = self->reel.filled;
    return end_text(self, batch, &self->fetch_failure, why);
}

/* A pipe is not opened ahead of its turn: its writer may still be busy with an earlier input. */
static bool must_wait_for_head(const feed *self, const sched_turn *turn)
{
    const listed_file *file = &self->inputs->files[self->listed];
    return !turn->is_head && self->listed_state == LISTED_UNOPENED &&
           (!file->is_regular || is_standard_stream(file->path));
}

/* With --line-buffered, nothing is read from a pipe while any row is still unwritten. */
static bool must_write_first(const feed *self, const job *batch, const sched_turn *turn)
{
    return self->options->rules.is_line_buffered && !self->inputs->files[self->listed].is_regular &&
           (turn->delivery_pending || job_part_count(batch) > 0);
}

/* Only the head lane runs errands: while others are read too, the threads have enough to do. */
static bool start_errand(feed *self, job *batch, const sched_turn *turn, bool would_sleep)
{
    piece_reset(&batch->piece);
    return turn->is_head && self->listed_state == LISTED_OPEN &&
           stream_start_errand(self->source.top, (thread_load){turn->now, turn->idle, would_sleep},
                               &batch->piece);
}

static void close_listed(feed *self)
{
    source_close(&self->source);
    answer_finder_close(&self->finder);
    self->listed_state = LISTED_UNOPENED;
    self->listed++;
}

/* What one move of the reading came to. */
typedef enum feed_move { GOES_ON, FAILED, CLAIMED, JOB_IS_FULL, MUST_WAIT, LANE_IS_READ } feed_move;

static feed_move unless_failed(bool is_going)
{
    return is_going ? GOES_ON : FAILED;
}

static feed_move advance_text(feed *self, job *batch, const sched_turn *turn, size_t *length)
{
    size_t room = room_for_a_batch(self);
    if (atomic_load(&self->has_failed_fetch))
        return unless_failed(end_at_failed_fetch(self, batch, turn->why));
    if (!reel_has_room(&self->reel, room)) /* a job holds one slab only */
        return batch->slab ? JOB_IS_FULL
                           : unless_failed(reel_turn(&self->reel, room) || fail_memory(turn->why));
    bool is_untouched =
        *length == 0 && job_part_count(batch) == 0 && remarks_are_empty(&batch->remarks);
    if (is_untouched && claim(self, batch)) {
        party_learn(&self->party, &self->cutter,
                    self->cutter.origin + reel_needed(&self->reel).length);
        size_t threads = self->options->threads;
        self->reel.turn_after =
            self->options->batch_size * (threads > 1 ? BATCHES_FETCHED_PER_THREAD * threads : 1);
        return CLAIMED;
    }
    carry_over(&self->reel.carry);
    if ((!is_untouched || turn->errand_pending) && stream_awaits_errand(self->source.top))
        return is_untouched ? MUST_WAIT : JOB_IS_FULL;
    return unless_failed(read_text(self, batch, length, turn->why));
}

static feed_move advance(feed *self, job *batch, const sched_turn *turn, size_t *length)
{
    if (self->listed_state == LISTED_READ) {
        if (turn->errand_pending) /* which may still read from the file */
            return MUST_WAIT;
        close_listed(self);
    }
    if (self->listed == self->end_listed)
        return LANE_IS_READ;
    if (must_wait_for_head(self, turn) || must_write_first(self, batch, turn))
        return MUST_WAIT;
    return self->text.is_open ? advance_text(self, batch, turn, length)
                              : unless_failed(open_text(self, batch, turn->why));
}

static sched_outcome fill_job(feed *self, job *batch, const sched_turn *turn)
{
    size_t wanted = atomic_load(&self->wanted);
    feed_move move = GOES_ON;
    for (size_t length = 0;
         move == GOES_ON && job_part_count(batch) < MOST_PARTS && length < wanted - wanted / 4;)
        move = advance(self, batch, turn, &length);
    switch (move) {
    case FAILED:
        return SCHED_FAIL;
    case CLAIMED:
        return SCHED_NEXT;
    case LANE_IS_READ:
        reel_release(&self->reel);
        return conclude(self, batch, SCHED_LAST, turn->why);
    default:
        return conclude(self, batch, move == MUST_WAIT ? SCHED_WAIT : SCHED_READY, turn->why);
    }
}

sched_outcome feed_plan(feed *self, job *batch, const sched_turn *turn)
{
    job_reset(batch);
    if (start_errand(self, batch, turn, false))
        return SCHED_ERRAND;
    sched_outcome next = !turn->fetch_pending ? fill_job(self, batch, turn)
                         : !atomic_load(&self->party.wants_model) && claim(self, batch)
                             ? SCHED_NEXT
                             : SCHED_WAIT;
    return next == SCHED_WAIT && start_errand(self, batch, turn, true) ? SCHED_ERRAND : next;
}

void feed_fetch(const feed *self, job *batch, fetch_tools *tools)
{
    carry_over(&batch->carry);
    batch->fetched.length =
        batch->piece.fetch(&batch->piece, tools, (char *)batch->fetched.at, &batch->fetch_failure);
    if (self->party.has_model)
        scout_sight(&batch->scout, &self->party, batch->fetched);
    else
        batch->after_line_feed = after_last_line_feed(batch->fetched);
}

static void accept_piece(feed *self, job *batch)
{
    if (batch->piece.accept)
        batch->fetched.length = batch->piece.accept(&batch->piece, &batch->fetch_failure);
    bool is_damaged = batch->fetch_failure.kind != FAILURE_NONE;
    span arrived = batch->fetched;
    batch->fetched = self->party.has_model && !is_damaged
                         ? scout_assign(&batch->scout, &self->party, arrived)
                         : party_release(&self->party, arrived);
    if (!self->party.has_model && (is_damaged || batch->fetched.at != arrived.at))
        batch->after_line_feed = after_last_line_feed(batch->fetched);
    if (is_damaged) {
        self->fetch_failure = batch->fetch_failure;
        atomic_store(&self->has_failed_fetch, true);
    }
}

sched_outcome feed_cut(feed *self, job *batch, failure *why)
{
    batch->scout.has_stretch = false;
    batch->is_beyond_damage = atomic_load(&self->has_failed_fetch);
    if (!batch->is_beyond_damage)
        accept_piece(self, batch);
    piece_reset(&batch->piece);
    return self->party.has_model ? SCHED_NEXT : feed_join(self, batch, why);
}

void feed_scout(const feed *self, job *batch)
{
    scout_explore(&batch->scout, &self->party, &batch->memory);
    if (!batch->is_beyond_damage)
        batch->after_line_feed = after_last_line_feed(batch->fetched);
}

sched_outcome feed_join(feed *self, job *batch, failure *why)
{
    batch->base.weight = 0; /* it held its piece; cutting counts its records instead */
    if (!batch->is_beyond_damage)
        (void)cut_text(self, batch, batch->fetched, batch->after_line_feed, &batch->scout,
                       WINDOW_GOES_ON);
    return conclude(self, batch, SCHED_READY, why);
}

void feed_free(feed *self)
{
    reel_release(&self->reel);
    source_free(&self->source);
    answer_finder_close(&self->finder);
    cutter_free(&self->cutter);
    party_free(&self->party);
}
