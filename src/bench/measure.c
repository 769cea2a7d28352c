#include "bench/measure.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>

#include "bench/system.h"
#include "io/descriptor.h"
#include "io/gzip/framing.h"
#include "report/csv_rows.h"

typedef struct trial {
    csv_style style;
    csv_style verdicts; /* with no columns in a timed run */
    buffer checksums;   /* of each output block; joined once the clock has stopped */
    int file;
    uint64_t written;
    failure *unwritten;
} trial;

typedef struct block_checksums {
    checksum rows;
    checksum verdicts;
} block_checksums;

/* The block serves as scratch memory, and is left empty. */
static bool sum_rows(const csv_style *style, const section *sections, size_t count, buffer *block,
                     checksum *sum)
{
    if (style->columns.count > 0 && !csv_append_rows(style, sections, count, block))
        return false;
    sum->length = block->length;
    sum->crc = block->length > 0 ? crc_of(buffer_span(block)) : 0;
    block->length = 0;
    return true;
}

static bool render_checksums(void *context, const section *sections, size_t count, unsigned worker,
                             buffer *block, failure *why)
{
    (void)worker;
    const trial *self = context;
    block_checksums sums;
    memset(&sums, 0, sizeof sums); /* its padding may be written to disk */
    return (sum_rows(&self->style, sections, count, block, &sums.rows) &&
            sum_rows(&self->verdicts, sections, count, block, &sums.verdicts) &&
            buffer_append(block, &sums, sizeof sums)) ||
           fail_memory(why);
}

static bool keep_checksums(void *context, span block, failure *why)
{
    trial *self = context;
    return buffer_append(&self->checksums, block.at, block.length) || fail_memory(why);
}

/* The result does not depend on where the output blocks were cut. */
static void join_checksum(checksum *whole, checksum part)
{
    whole->crc = (uint32_t)crc32_combine(whole->crc, part.crc, (z_off_t)part.length);
    whole->length += part.length;
}

static bool render_rows(void *context, const section *sections, size_t count, unsigned worker,
                        buffer *block, failure *why)
{
    (void)worker;
    return csv_append_rows(&((const trial *)context)->style, sections, count, block) ||
           fail_memory(why);
}

static bool write_rows(void *context, span block, failure *why)
{
    trial *self = context;
    self->written += block.length;
    if (write_all(self->file, block.at, block.length))
        return true;
    fail_errno(self->unwritten, "cannot write to %s", temporary_folder());
    return fail(why, FAILURE_STOPPED, "stopped");
}

static bool run_trial(const settings *options, const listing *inputs, const consumer *sink,
                      const observer *watcher, trial_result *done, failure *why)
{
    trial *self = sink->context;
    run_report report;
    double before = processor_seconds();
    bool finished = pipeline_run(options, inputs, sink, watcher, &report, why);
    *done = (trial_result){.rows.length = self->written,
                           .tally = report.tally,
                           .times = report.times,
                           .processor_time = processor_seconds() - before,
                           .split = report.split};
    for (size_t at = 0; at < self->checksums.length; at += sizeof(block_checksums)) {
        const block_checksums *part = (const block_checksums *)(self->checksums.bytes + at);
        join_checksum(&done->rows, part->rows);
        join_checksum(&done->verdicts, part->verdicts);
    }
    remarks_free(&report.remarks);
    buffer_free(&self->checksums);
    return finished;
}

/* The other columns hold a file's name, a place in it, or wording that a release may change. */
bool run_first_trial(const settings *options, const listing *inputs, const observer *watcher,
                     trial_result *done, failure *why)
{
    trial self = {.style.columns = options->columns};
    column_list *columns = &self.verdicts.columns;
    for (treecolor_field field = TREECOLOR_FIELD_N; field <= TREECOLOR_FIELD_STATUS; field++)
        columns->fields[columns->count++] = field;
    consumer sink = {.context = &self, .render = render_checksums, .deliver = keep_checksums};
    return run_trial(options, inputs, &sink, watcher, done, why);
}

typedef struct workload {
    settings options;
    const listing *inputs;
    checksum rows;
    unsigned repeats;
    failure *unwritten;
} workload;

/* The mean of some passes. */
typedef struct timed_run {
    sched_times times;
    double processor_time;
} timed_run;

static bool describe_corpus(const trial_result *first, scaling *measured, failure *why)
{
    const tally *counted = &first->tally;
    if (counted->by_status[TREECOLOR_STATUS_UNREADABLE] > 0)
        return fail(why, FAILURE_DAMAGE, "some input was unreadable, so nothing was measured");
    if (counted->rows == 0)
        return fail(why, FAILURE_USAGE, "the input has no case, so there is nothing to measure");
    measured->files = counted->files;
    measured->instances = counted->rows;
    measured->problems = counted->rows - counted->by_status[TREECOLOR_STATUS_OK];
    measured->text_bytes = counted->text_bytes;
    measured->stored_bytes = counted->stored_bytes;
    measured->output_crc = first->rows.crc;
    measured->verdicts_crc = first->verdicts.crc;
    return true;
}

/* Each pass has a new file, as `solve -o` has. It takes no CRC, which `solve` would not either. */
static bool run_to_file(const settings *options, const workload *load, trial_result *done,
                        failure *why)
{
    trial self = {.style.columns = options->columns,
                  .file = open_temporary_file(load->unwritten),
                  .unwritten = load->unwritten};
    if (self.file < 0)
        return fail(why, FAILURE_STOPPED, "stopped");
    consumer sink = {.context = &self, .render = render_rows, .deliver = write_rows};
    bool finished = run_trial(options, load->inputs, &sink, NULL, done, why);
    (void)close(self.file);
    return finished;
}

/* One pass for the point with this index. */
static bool run_again(const workload *load, const scaling *measured, size_t index,
                      trial_result *done, failure *why)
{
    settings options = load->options;
    options.threads = measured->points[index].threads;
    bool is_to_file = index == measured->count;
    trial self = {.style.columns = options.columns};
    consumer sink = {.context = &self, .render = render_checksums, .deliver = keep_checksums};
    if (!(is_to_file ? run_to_file(&options, load, done, why)
                     : run_trial(&options, load->inputs, &sink, NULL, done, why)))
        return false;
    return (done->rows.length == load->rows.length &&
            (is_to_file || done->rows.crc == load->rows.crc)) ||
           fail(why, FAILURE_SYSTEM,
                "a run with -j %u gave different output from the first; unless the input changed "
                "meanwhile, that is a bug in treecolor, or this machine is broken",
                options.threads);
}

/* How often to pass over a short input, so that a timer tick or a late thread hardly counts. */
static unsigned passes_for(double seconds)
{
    enum { MOST_PASSES = 100 };
    static const double long_enough = 0.1;
    return (unsigned)fmin(MOST_PASSES, ceil(long_enough / seconds));
}

static void make_points(unsigned most, scaling *measured)
{
    for (unsigned threads = 1; threads < most; threads *= 2)
        measured->points[measured->count++].threads = threads;
    measured->points[measured->count++].threads = most;
    measured->points[measured->count].threads = most;
    measured->has_file_run = true;
}

/* It also measures the memory. */
static bool warm_up(const workload *load, scaling *measured, size_t index, failure *why)
{
    forget_peak_memory();
    trial_result done = {0};
    if (!run_again(load, measured, index, &done, why))
        return false;
    scaling_point *point = &measured->points[index];
    point->passes = passes_for(done.times.elapsed);
    point->peak_memory = peak_memory();
    point->split = done.split;
    return true;
}

static void add_share(sched_times *sum, const sched_times *pass, double share)
{
    sum->threads = pass->threads;
    sum->elapsed += share * pass->elapsed;
    for (size_t step = 0; step < SCHED_MOST_STEPS; step++)
        sum->in_step[step] += share * pass->in_step[step];
    sum->choosing += share * pass->choosing;
    sum->idle += share * pass->idle;
}

static bool time_run(const workload *load, const scaling *measured, size_t index, timed_run *run,
                     failure *why)
{
    unsigned passes = measured->points[index].passes;
    for (unsigned pass = 0; pass < passes; pass++) {
        trial_result done = {0};
        if (!run_again(load, measured, index, &done, why))
            return false;
        add_share(&run->times, &done.times, 1.0 / passes);
        run->processor_time += done.processor_time / passes;
    }
    return true;
}

static int compare_elapsed(const void *a, const void *b)
{
    double first = ((const timed_run *)a)->times.elapsed;
    double second = ((const timed_run *)b)->times.elapsed;
    return (first > second) - (first < second);
}

static void summarise(timed_run *runs, size_t count, scaling_point *point)
{
    qsort(runs, count, sizeof *runs, compare_elapsed);
    point->typical = runs[(count - 1) / 2].times;
    point->processor_time = runs[(count - 1) / 2].processor_time;
    point->median = (point->typical.elapsed + runs[count / 2].times.elapsed) / 2;
    point->runs = (unsigned)count;
    point->fastest = runs[0].times.elapsed;
    point->slowest = runs[count - 1].times.elapsed;
    double least = 1;
    double most = 0;
    for (size_t i = 0; i < count; i++) {
        least = fmin(least, serial_share_of(&runs[i].times));
        most = fmax(most, serial_share_of(&runs[i].times));
    }
    point->serial_range = most - least;
}

/* The other figures do not need room in TMPDIR, so they are not lost for the lack of it. */
static bool drop_file_run(scaling *measured, failure *why)
{
    if (why->kind != FAILURE_STOPPED)
        return false;
    *why = (failure){0};
    measured->has_file_run = false;
    return true;
}

/* The points take turns, so that a machine that slows down affects them all alike. */
static bool time_rounds(const workload *load, scaling *measured, failure *why)
{
    size_t repeats = load->repeats;
    timed_run *runs = calloc(COUNT_OF(measured->points) * repeats, sizeof *runs);
    if (!runs)
        return fail_memory(why);
    bool is_timed = true;
    for (size_t i = 0; i < scaling_count_with_file_run(measured) && is_timed; i++)
        is_timed = warm_up(load, measured, i, why) || drop_file_run(measured, why);
    for (size_t round = 0; round < repeats; round++)
        for (size_t i = 0; i < scaling_count_with_file_run(measured) && is_timed; i++)
            is_timed = time_run(load, measured, i, &runs[i * repeats + round], why) ||
                       drop_file_run(measured, why);
    for (size_t i = 0; i < scaling_count_with_file_run(measured) && is_timed; i++)
        summarise(runs + i * repeats, repeats, &measured->points[i]);
    free(runs);
    return is_timed;
}

bool measure_scaling(const settings *options, const listing *inputs, const trial_result *first,
                     unsigned repeats, scaling *measured, failure *unwritten, failure *why)
{
    workload load = {*options, inputs, first->rows, repeats, unwritten};
    make_points(options->threads < team_limit() ? options->threads : team_limit(), measured);
    return describe_corpus(first, measured, why) && time_rounds(&load, measured, why);
}
