/* A job is a run of consecutive cases. Any worker draws it; a serial step measures it
 * against the amount, which for text is known only then; and another writes what is kept. */
#include "gen/corpus.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/number.h"
#include "io/numbered_files.h"
#include "sched/sched.h"

/* The file or files of a corpus, opened one after another. */
typedef struct corpus_files {
    const corpus_plan *plan;
    numbered_files numbered;
    output *out;
    uint64_t end; /* how much of the plan's amount is written when the open file is full */
} corpus_files;

static bool start_file(corpus_files *self, failure *why)
{
    const corpus_plan *plan = self->plan;
    uint64_t share = plan->amount;
    if (plan->files > 0)
        share = plan->amount / plan->files + (self->numbered.count <= plan->amount % plan->files);
    self->end += share;
    buffer heading = {0};
    bool is_written = case_append_heading(&plan->style, share, &heading)
                          ? output_write(self->out, buffer_span(&heading), why)
                          : fail_memory(why);
    buffer_free(&heading);
    return is_written;
}

/* Opens the first file, with its heading. Call corpus_files_close whatever this returns. */
static bool corpus_files_open(corpus_files *self, const corpus_plan *plan, failure *why)
{
    char text[NUMBER_ROOM];
    int digits = (int)(write_unsigned(text, plan->files) - text);
    *self = (corpus_files){.plan = plan,
                           .numbered = {.folder = plan->files > 0 ? plan->path : NULL,
                                        .digits = digits > FEWEST_DIGITS ? digits : FEWEST_DIGITS,
                                        .extension = case_extension(plan->style.format)}};
    self->out = plan->files > 0 ? numbered_files_open(&self->numbered, NULL, plan->threads, why)
                                : output_open(plan->path, plan->threads, why);
    return self->out && start_file(self, why);
}

static bool corpus_files_advance(corpus_files *self, failure *why)
{
    return numbered_files_advance(&self->numbered, self->out, why) && start_file(self, why);
}

/* If the corpus `is_whole`, also makes the files that no case reached. True if all are written. */
static bool corpus_files_close(corpus_files *self, bool is_whole, failure *why)
{
    while (is_whole && self->numbered.count < self->plan->files)
        is_whole = corpus_files_advance(self, why);
    return numbered_files_close(&self->numbered, self->out,
                                is_whole ? OUTPUT_COMPLETE : OUTPUT_ABANDONED, why) &&
           is_whole;
}

enum {
    NODES_PER_JOB = 32 << 10,
    NODES_IN_FRAME = 4,    /* what a record's punctuation costs, in nodes */
    BYTES_PER_NODE = 12,   /* roughly, as text */
    KEPT_MEMORY = 64 << 20 /* a larger buffer is freed, or each thread would keep one */
};

typedef struct case_job {
    sched_job job;
    uint64_t first; /* the index of its first case */
    size_t count;
    uint64_t position; /* how much of the amount comes before it */
    buffer text;
    buffer ends; /* a size_t for each record: where it ends in `text` */
} case_job;

typedef struct generator {
    const corpus_plan *plan;
    corpus_files files;
    arena *scratch;      /* one for each worker */
    uint64_t planned;    /* cases */
    uint64_t position;   /* how much of the amount the numbered jobs have */
    atomic_bool is_full; /* so later jobs are not needed */
} generator;

static size_t case_start(const case_job *run, size_t index)
{
    size_t start = 0;
    if (index > 0)
        memcpy(&start, run->ends.bytes + (index - 1) * sizeof start, sizeof start);
    return start;
}

static uint64_t position_of(const generator *self, const case_job *run, size_t index)
{
    return run->position + (self->plan->is_sized ? case_start(run, index) : index);
}

static sched_outcome plan_cases(void *context, sched_job *job, const sched_turn *turn)
{
    (void)turn;
    generator *self = context;
    const corpus_plan *plan = self->plan;
    case_job *run = (case_job *)job;
    uint64_t nodes = ((uint64_t)plan->params.min_nodes + plan->params.max_nodes) / 2;
    uint64_t left = plan->is_sized ? UINT64_MAX : plan->amount - self->planned;
    uint64_t count = NODES_PER_JOB / (nodes + NODES_IN_FRAME) + 1;
    run->first = self->planned;
    run->count = (size_t)(count < left ? count : left);
    job->weight = (size_t)(run->count * nodes * BYTES_PER_NODE);
    self->planned += run->count;
    return count >= left || atomic_load(&self->is_full) ? SCHED_LAST : SCHED_READY;
}

static bool append_case(const corpus_plan *plan, uint64_t index, arena *scratch, buffer *to)
{
    gen_case drawn;
    bool appended = gen_draw(&plan->params, index, scratch, &drawn) &&
                    case_append(&plan->style,
                                &(written_case){.tree = &drawn.tree,
                                                .x_node = drawn.x,
                                                .expected = answer_of(drawn.blue_wins)},
                                scratch, to);
    if (appended && (uint64_t)drawn.tree.n * BYTES_PER_NODE <= KEPT_MEMORY)
        arena_reset(scratch);
    else
        arena_free(scratch);
    return appended;
}

static sched_outcome draw_cases(void *context, sched_job *job, const sched_turn *turn)
{
    generator *self = context;
    case_job *run = (case_job *)job;
    run->text.length = run->ends.length = 0;
    if (atomic_load(&self->is_full))
        run->count = 0;
    for (size_t i = 0; i < run->count; i++) {
        if (!append_case(self->plan, run->first + i, &self->scratch[turn->worker], &run->text) ||
            !buffer_append(&run->ends, &run->text.length, sizeof run->text.length)) {
            fail_memory(turn->why);
            return SCHED_FAIL;
        }
    }
    return SCHED_NEXT;
}

/* Keeps the records that start before the amount is reached. */
static sched_outcome measure_cases(void *context, sched_job *job, const sched_turn *turn)
{
    (void)turn;
    generator *self = context;
    case_job *run = (case_job *)job;
    run->position = self->position;
    while (run->count > 0 && position_of(self, run, run->count - 1) >= self->plan->amount)
        run->count--;
    run->text.length = case_start(run, run->count);
    self->position = position_of(self, run, run->count);
    atomic_store(&self->is_full, self->position >= self->plan->amount);
    return SCHED_NEXT;
}

/* Each record goes to the file in whose share it starts. */
static bool divide_among_files(generator *self, const case_job *run, failure *why)
{
    for (size_t index = 0; index < run->count;) {
        while (position_of(self, run, index) >= self->files.end)
            if (!corpus_files_advance(&self->files, why))
                return false;
        size_t start = case_start(run, index);
        while (index < run->count && position_of(self, run, index) < self->files.end)
            index++;
        span records = {run->text.bytes + start, case_start(run, index) - start};
        if (!output_write(self->files.out, records, why))
            return false;
    }
    return true;
}

static sched_outcome write_cases(void *context, sched_job *job, const sched_turn *turn)
{
    generator *self = context;
    case_job *run = (case_job *)job;
    bool written = divide_among_files(self, run, turn->why);
    if (run->text.capacity > KEPT_MEMORY)
        buffer_free(&run->text);
    return written ? SCHED_NEXT : SCHED_FAIL;
}

static void free_job(sched_job *job)
{
    case_job *run = (case_job *)job;
    buffer_free(&run->text);
    buffer_free(&run->ends);
}

bool corpus_write(const corpus_plan *plan, failure *why)
{
    if (!gen_params_check(&plan->params, why))
        return false;
    generator self = {.plan = plan, .is_full = plan->amount == 0};
    self.scratch = calloc(plan->threads, sizeof *self.scratch);
    if (!self.scratch)
        return fail_memory(why);

    static const sched_step steps[] = {{plan_cases, .is_serial = true},
                                       {draw_cases, .is_serial = false},
                                       {measure_cases, .is_serial = true},
                                       {write_cases, .is_serial = true}};
    sched_task task = {.context = &self,
                       .groups = 1,
                       .threads = team_width(plan->threads),
                       .job_size = sizeof(case_job),
                       .free_job = free_job,
                       .steps = steps,
                       .ready_step = 1,
                       .last_step = COUNT_OF(steps) - 1};
    bool is_whole = corpus_files_open(&self.files, plan, why) && sched_run(&task, NULL, why);
    for (unsigned worker = 0; worker < plan->threads; worker++)
        arena_free(&self.scratch[worker]);
    free(self.scratch);
    return corpus_files_close(&self.files, is_whole, why);
}
