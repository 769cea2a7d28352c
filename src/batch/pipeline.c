/* Threads, ownership and the memory bound
 *
 * The listed files are divided into input groups: a large file alone, or a run of small ones. A
 * group's feed lays its text end to end in a slab, and divides it into jobs at the ends of records.
 *
 *     plan       serial in a group   claim a piece; or else read and scan, and go on to `work`
 *     fetch      parallel            read or inflate the piece into its place in the slab
 *     segment    serial in a group   say which text the job is to scan
 *     speculate  parallel            scan it from a guessed state (parse/speculation.h)
 *     scan       serial in a group   take those records if the guess was right, or else scan
 *     work       parallel            parse and solve
 *     number     serial in a group   count cases and lines, so that rows know their place
 *     render     parallel            the consumer makes a block of output
 *     deliver    serial              the consumer takes the blocks in input order
 *
 * JSON Lines needs no guess: `speculate` finds a piece's last line end, and `work` does the rest.
 *
 * Beside these run prefetch tasks, in any order: each inflates a chunk of an ordinary gzip stream
 * ahead of the plan, which can then claim pieces of it.
 *
 * The scheduler gives a job to one thread at a time, and so nothing in a job needs a lock. The same
 * goes for a worker's arena and inflater. Records and results point into the slab, which a job
 * holds until it is rendered, or taken. Damage is a record too, and the end of a file a flag on a
 * job's last part of it, so both keep their place among the rows.
 *
 * Memory does not grow with the input. The scheduler allows each thread a few jobs and a few
 * megabytes of text; a slab is a few batches and the longest record; there are at most two chunks
 * for each thread; and output blocks that are ahead of their turn go to a spool on disk. */
#include "batch/pipeline.h"

#include <stdalign.h>
#include <stdlib.h>

#include "base/cpu.h"
#include "batch/answer_checker.h"
#include "batch/feed.h"
#include "batch/job.h"
#include "io/spool.h"

/* The end of the pipeline: hands each job's output block, problems and counts over in input order.
 * Those of an input group that is ahead of its turn wait in that input group's spool. */

typedef struct delivery {
    const consumer *sink;
    const observer *watcher; /* or NULL */
    run_report *report;
    unsigned problems_shown;
    unsigned statuses_shown; /* a bit for each */
} delivery;

enum { BLOCK, PROBLEMS, REMARKS, CONTENT_COUNT = REMARKS + REMARK_TEXTS };

/* In a spool, the contents follow this, in that order. */
typedef struct spool_header {
    alignas(max_align_t) tally counted;
    uint64_t lengths[CONTENT_COUNT];
} spool_header;

static spool_header wrap(const job *done, span contents[CONTENT_COUNT])
{
    contents[BLOCK] = buffer_span(&done->block);
    contents[PROBLEMS] = buffer_span(&done->problems);
    remarks_view(&done->remarks, contents + REMARKS);
    spool_header header = {done->tally, {0}};
    for (size_t i = 0; i < CONTENT_COUNT; i++)
        header.lengths[i] = contents[i].length;
    return header;
}

static void add_tally(tally *total, const tally *more)
{
    total->rows += more->rows;
    for (size_t i = 0; i < STATUS_COUNT; i++)
        total->by_status[i] += more->by_status[i];
    total->blue_wins += more->blue_wins;
    total->answers += more->answers;
    total->files += more->files;
    total->unchecked_answer_files += more->unchecked_answer_files;
    total->kept_names |= more->kept_names;
    total->roles |= more->roles;
    total->prose_lines += more->prose_lines;
    total->text_bytes += more->text_bytes;
    total->stored_bytes += more->stored_bytes;
}

static void tell_watcher(delivery *self, span problems)
{
    const observer *watcher = self->watcher;
    for (const char *at = problems.at; watcher->problem && at < span_end(problems);
         at += strlen(at + 1) + 2) {
        if (self->problems_shown >= PROBLEMS_SHOWN && self->statuses_shown >> *at & 1)
            continue;
        watcher->problem(watcher->context, at + 1);
        self->problems_shown++;
        self->statuses_shown |= 1U << *at;
    }
    if (watcher->progress)
        watcher->progress(watcher->context, &self->report->tally);
}

static bool hand_over(delivery *self, const spool_header *header,
                      const span contents[CONTENT_COUNT], failure *why)
{
    add_tally(&self->report->tally, &header->counted);
    if (!remarks_merge(&self->report->remarks, contents + REMARKS))
        return fail_memory(why);
    bool goes_on = contents[BLOCK].length == 0 ||
                   self->sink->deliver(self->sink->context, contents[BLOCK], why);
    if (self->watcher && why->kind != FAILURE_CLOSED_PIPE)
        tell_watcher(self, contents[PROBLEMS]);
    return goes_on;
}

static bool hand_over_spooled(void *context, span spooled, failure *why)
{
    const spool_header *header = (const spool_header *)spooled.at;
    span contents[CONTENT_COUNT];
    const char *at = (const char *)(header + 1);
    for (size_t i = 0; i < CONTENT_COUNT; at += header->lengths[i++])
        contents[i] = (span){at, (size_t)header->lengths[i]};
    return hand_over(context, header, contents, why);
}

/* For the head input group: first what waits in its spool, then the job. */
static bool deliver_job(delivery *self, spool *waiting, const job *done, failure *why)
{
    for (size_t i = 0; self->sink->take && i < job_part_count(done); i++)
        if (!self->sink->take(self->sink->context, &job_sections(done)[i], why))
            return false;
    span contents[CONTENT_COUNT];
    spool_header header = wrap(done, contents);
    return spool_drain(waiting, hand_over_spooled, self, why) &&
           hand_over(self, &header, contents, why);
}

/* For a later input group. Returns false if there is no room, so that the job must wait for its
 * turn. */
static bool set_job_aside(spool *waiting, const job *done)
{
    span parts[1 + CONTENT_COUNT];
    spool_header header = wrap(done, parts + 1);
    parts[0] = (span){(const char *)&header, sizeof header};
    return spool_add(waiting, parts, COUNT_OF(parts));
}

enum { MOST_FILES_IN_A_GROUP = 256 };

typedef struct group_state {
    feed feed;
    uint64_t cases; /* of the current file, so far */
    uint64_t lines;
    answer_checker checker;
    spool waiting;
} group_state;

typedef struct worker_state {
    fetch_tools tools;
    solver solver;
} worker_state;

typedef struct pipeline {
    settings options;
    const listing *inputs;
    size_t *group_starts; /* in the listing; one more than there are input groups */
    group_state *groups;
    worker_state *workers;
    slab_pool slabs;
    split_context split;
    atomic_bool is_cancelled;
    delivery delivery;
} pipeline;

static sched_outcome next_unless(bool has_failed, failure *why)
{
    if (has_failed)
        fail_memory(why); /* a failure that the step has set stays */
    return has_failed ? SCHED_FAIL : SCHED_NEXT;
}

/* Chunks map more than they touch, and so does the allocator for each thread. Under a tight limit
 * they would take what the rest of the run needs. */
static bool may_split(const settings *options)
{
    enum { MAPPED_PER_THREAD = 256 << 20 };
    return options->gzip_split == SPLIT_ALWAYS ||
           (options->gzip_split == SPLIT_AUTO && options->threads > 1 &&
            !options->rules.is_line_buffered &&
            cpu_address_space() / options->threads >= MAPPED_PER_THREAD);
}

static feed *feed_of(pipeline *self, const sched_turn *turn)
{
    return &self->groups[turn->slot].feed;
}

static sched_outcome plan_step(void *context, sched_job *batch, const sched_turn *turn)
{
    pipeline *self = context;
    feed *group = feed_of(self, turn);
    if (turn->starts_group)
        feed_start(group, self->group_starts[turn->group], self->group_starts[turn->group + 1]);
    return feed_plan(group, (job *)batch, turn);
}

static sched_outcome fetch_step(void *context, sched_job *batch, const sched_turn *turn)
{
    pipeline *self = context;
    feed_fetch(feed_of(self, turn), (job *)batch, &self->workers[turn->worker].tools);
    return SCHED_NEXT;
}

static sched_outcome prefetch_step(void *context, sched_job *base, const sched_turn *turn)
{
    piece *prefetch = &((job *)base)->piece;
    prefetch->run_prefetch(prefetch, &((pipeline *)context)->workers[turn->worker].tools);
    piece_reset(prefetch);
    return SCHED_NEXT;
}

static sched_outcome segment_step(void *context, sched_job *batch, const sched_turn *turn)
{
    feed_segment(feed_of(context, turn), (job *)batch);
    return SCHED_NEXT;
}

static sched_outcome speculate_step(void *context, sched_job *batch, const sched_turn *turn)
{
    feed_speculate(feed_of(context, turn), (job *)batch);
    return SCHED_NEXT;
}

static sched_outcome scan_step(void *context, sched_job *batch, const sched_turn *turn)
{
    return feed_scan(feed_of(context, turn), (job *)batch, turn->why);
}

static sched_outcome work_step(void *context, sched_job *base, const sched_turn *turn)
{
    pipeline *self = context;
    job *batch = (job *)base;
    solver *with = &self->workers[turn->worker].solver;
    size_t next_record = 0;
    for (size_t i = 0; i < job_part_count(batch); i++) {
        job_part *part = job_part_at(batch, i);
        size_t results_before = result_count(&batch->results);
        batch->results.lines = 0;
        with->has_answer_file = part->has_answer_file;
        with->keeps_trees = part->has_moves;
        size_t count = part->records_end - next_record;
        if (count > 0 &&
            !solver_solve(with, record_at(&batch->records, next_record), count, &batch->results))
            return next_unless(true, turn->why);
        next_record += count;
        part->section.count = result_count(&batch->results) - results_before;
        part->lines = batch->results.lines;
    }
    batch->tally.prose_lines += batch->results.prose_lines;
    batch->tally.roles = batch->results.roles;
    return next_unless(remarks_failed(&batch->remarks), turn->why);
}

/* Gives a section's results their answers, and drops its last row if that is not needed. */
static void check_answers(answer_checker *checker, const job_part *part, result *rows,
                          section *numbered, arena *kept)
{
    if (numbered->starts_file && !answer_checker_start(checker, part->answers))
        kept->failed = true;
    numbered->count -= part->ends_with_surplus;
    for (size_t i = 0; rows && i < numbered->count && !kept->failed; i++)
        if (rows[i].status != TREECOLOR_STATUS_UNREADABLE)
            answer_checker_check(checker, &rows[i], kept);
    numbered->count += part->ends_with_surplus && answer_checker_has_more(checker);
}

static sched_outcome number_step(void *context, sched_job *base, const sched_turn *turn)
{
    pipeline *self = context;
    job *batch = (job *)base;
    group_state *group = &self->groups[turn->slot];
    const consumer *sink = self->delivery.sink;
    if (sink->choose && !turn->is_head)
        return SCHED_WAIT;
    size_t results_before = 0;
    for (size_t i = 0; i < job_part_count(batch); i++) {
        const job_part *part = job_part_at(batch, i);
        section numbered = part->section;
        if (numbered.starts_file)
            group->cases = group->lines = 0;
        numbered.first_case = group->cases + 1;
        numbered.first_line = group->lines + 1;
        result *rows = numbered.count > 0 ? result_at(&batch->results, results_before) : NULL;
        numbered.results = rows;
        if (part->has_answer_file)
            check_answers(&group->checker, part, rows, &numbered, &batch->memory);
        if (batch->memory.failed ||
            (sink->choose && !sink->choose(sink->context, &numbered, turn->why)))
            return next_unless(true, turn->why);
        buffer_append(&batch->sections, &numbered, sizeof numbered);
        group->cases += numbered.count;
        group->lines += part->lines;
        results_before += part->section.count;
    }
    feed_note_results(&group->feed, batch->base.weight, results_before);
    return next_unless(batch->sections.failed, turn->why);
}

static uint64_t kept_names_in(const section *place, size_t count)
{
    uint64_t seen = 0;
    uint64_t all = UINT64_MAX >> (MOST_KEPT - count);
    for (size_t i = 0; i < place->count && seen != all; i++) {
        const field_value *values = place->results[i].origin->kept;
        for (size_t name = 0; name < count; name++)
            seen |= (uint64_t)(values[name].text.at != NULL) << name;
    }
    return seen;
}

static void count_results(const settings *options, job *batch, const section *place)
{
    tally *counted = &batch->tally;
    uint64_t ok = 0;
    uint64_t wins = 0;
    uint64_t answers = 0;
    for (size_t i = 0; i < place->count; i++) {
        const result *row = &place->results[i];
        wins += is_solved(row->status) && blue_wins(&row->game);
        answers += is_solved(row->status) && row->expected != ANSWER_NONE;
        if (row->status == TREECOLOR_STATUS_OK) {
            ok++;
            continue;
        }
        if (counted->by_status[row->status]++ == 0 ||
            counted->rows + i - counted->by_status[TREECOLOR_STATUS_OK] - ok < PROBLEMS_SHOWN) {
            buffer_append(&batch->problems, &(char){(char)row->status}, 1);
            problem_append(place, row, &batch->problems);
            buffer_append(&batch->problems, "", 1);
        }
    }
    counted->rows += place->count;
    counted->by_status[TREECOLOR_STATUS_OK] += ok;
    counted->blue_wins += wins;
    counted->answers += answers;
    if (options->rules.kept)
        counted->kept_names |= kept_names_in(place, options->rules.kept->count);
    if (options->lists_files)
        remarks_count_file(&batch->remarks, place, ok);
}

static void let_text_go(job *batch)
{
    slab_release(batch->slab);
    batch->slab = NULL;
    batch->base.weight = 0;
}

static sched_outcome render_step(void *context, sched_job *base, const sched_turn *turn)
{
    pipeline *self = context;
    job *batch = (job *)base;
    const consumer *sink = self->delivery.sink;
    const section *sections = job_sections(batch);
    size_t count = job_part_count(batch);
    for (size_t i = 0; i < count; i++)
        count_results(&self->options, batch, &sections[i]);
    bool is_rendered =
        count == 0 || sink->take ||
        sink->render(sink->context, sections, count, turn->worker, &batch->block, turn->why);
    if (!sink->take)
        let_text_go(batch);
    return next_unless(!is_rendered || batch->block.failed || batch->problems.failed ||
                           remarks_failed(&batch->remarks),
                       turn->why);
}

static sched_outcome deliver_step(void *context, sched_job *base, const sched_turn *turn)
{
    pipeline *self = context;
    spool *waiting = &self->groups[turn->slot].waiting;
    job *batch = (job *)base;
    if (!turn->is_head)
        return !self->delivery.sink->take && set_job_aside(waiting, batch) ? SCHED_NEXT
                                                                           : SCHED_WAIT;
    bool is_delivered = deliver_job(&self->delivery, waiting, batch, turn->why);
    let_text_go(batch);
    return next_unless(!is_delivered, turn->why);
}

static const sched_step pipeline_steps[STEP_COUNT] = {
    [STEP_PLAN] = {plan_step, .is_serial = true},
    [STEP_FETCH] = {fetch_step, .is_serial = false},
    [STEP_SEGMENT] = {segment_step, .is_serial = true},
    [STEP_SPECULATE] = {speculate_step, .is_serial = false},
    [STEP_SCAN] = {scan_step, .is_serial = true},
    [STEP_WORK] = {work_step, .is_serial = false},
    [STEP_NUMBER] = {number_step, .is_serial = true},
    [STEP_RENDER] = {render_step, .is_serial = false},
    [STEP_DELIVER] = {deliver_step, .is_serial = true},
    [STEP_PREFETCH] = {prefetch_step, .is_serial = false},
};

/* Small files share an input group until they fill a batch. Returns the number of input groups. */
static size_t divide_into_groups(pipeline *self)
{
    size_t groups = 0;
    uint64_t size = 0;
    for (size_t i = 0; i < self->inputs->count; i++) {
        size += self->inputs->files[i].size;
        if (i == 0 || size > self->options.batch_size ||
            i - self->group_starts[groups - 1] == MOST_FILES_IN_A_GROUP) {
            self->group_starts[groups++] = i;
            size = self->inputs->files[i].size;
        }
    }
    self->group_starts[groups] = self->inputs->count;
    return groups;
}

static bool run_groups(pipeline *self, run_report *report, failure *why)
{
    unsigned threads = self->options.threads;
    const consumer *sink = self->delivery.sink;
    for (unsigned i = 0; i < threads; i++) {
        worker_state *worker = &self->workers[i];
        worker->solver.rules = &self->options.rules;
        solver_set_columns(&worker->solver, &self->options.columns);
        worker->solver.sink = sink->inspect || sink->wants_tree ? sink : NULL;
    }
    split_context *split = may_split(&self->options) ? &self->split : NULL;
    for (size_t i = 0; i < sched_slots(threads); i++)
        feed_init(&self->groups[i].feed, &self->options, self->inputs, &self->slabs, split,
                  &self->is_cancelled);
    sched_task task = {
        .context = self,
        .groups = divide_into_groups(self),
        .threads = threads,
        .job_size = sizeof(job),
        .free_job = job_free,
        .is_cancelled = &self->is_cancelled,
        .steps = pipeline_steps,
        .ready_step = STEP_WORK,
        .last_step = STEP_DELIVER,
    };
    bool finished = sched_run(&task, &report->times, why);
    report->split = self->split.report;

    for (size_t i = 0; i < sched_slots(threads); i++) {
        feed_free(&self->groups[i].feed);
        buffer_free(&self->groups[i].checker.text);
        spool_free(&self->groups[i].waiting);
    }
    for (unsigned i = 0; i < threads; i++) {
        fetch_tools_free(&self->workers[i].tools);
        solver_free(&self->workers[i].solver);
    }
    return finished;
}

bool pipeline_run(const settings *options, const listing *inputs, const consumer *sink,
                  const observer *watcher, run_report *report, failure *why)
{
    run_report unwanted = {0};
    report = report ? report : &unwanted;
    *report = (run_report){0};
    pipeline self = {.options = *options,
                     .inputs = inputs,
                     .slabs.lock = PTHREAD_MUTEX_INITIALIZER,
                     .delivery = {.sink = sink, .watcher = watcher, .report = report}};
    self.options.threads = team_width(settings_threads(options));
    self.split = split_context_for(self.options.threads, options->chunks,
                                   options->gzip_split == SPLIT_ALWAYS);
    self.group_starts = calloc(inputs->count + 1, sizeof *self.group_starts);
    self.groups = calloc(sched_slots(self.options.threads), sizeof *self.groups);
    self.workers = calloc(self.options.threads, sizeof *self.workers);

    bool is_ready = self.group_starts && self.groups && self.workers &&
                    buffer_append(&report->remarks.left_out, buffer_span(&inputs->left_out).at,
                                  inputs->left_out.length);
    bool finished = is_ready ? run_groups(&self, report, why) : fail_memory(why);
    remarks_free(&unwanted.remarks);
    slab_pool_free(&self.slabs);
    slab_pool_free(&self.split.chunks);
    free(self.workers);
    free(self.groups);
    free(self.group_starts);
    return finished;
}

bool pipeline_run_bytes(const settings *options, span text, const consumer *sink, failure *why)
{
    listing input = {0};
    bool finished = listing_add_bytes(&input, "text", text, why) &&
                    pipeline_run(options, &input, sink, NULL, NULL, why);
    listing_free(&input);
    return finished;
}
