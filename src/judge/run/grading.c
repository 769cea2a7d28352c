/* A solution goes through its stages as tasks, and a free supervisor takes the next task of the
 * earliest solution that has one.
 *
 * A failure may not be the solution's own. If there is a sign of that, its slot is held until no
 * other task runs. Then the task is tried again, and an empty program shows whether the language
 * works here at all. */
#include "judge/run/grading.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "io/descriptor.h"
#include "io/folders.h"
#include "judge/run/build.h"
#include "judge/run/shrink.h"
#include "judge/run/supervisor.h"
#include "report/csv_cell.h"

typedef enum stage { STAGE_BUILD, STAGE_RUN, STAGE_SHRINK, STAGE_DONE } stage;

typedef struct progress {
    solution *program;
    stage now;
    size_t next;   /* the task of this stage that is yet to start; for a run, its test */
    size_t active; /* tasks that have started, and are not settled */
    /* With the cases as the tests number them, and the longest run up to the failure. */
    grade graded;
    size_t failed; /* the test; their count if there is none */
    uint64_t case_no;
    grade first_failure; /* as that run gave it */
    float *seconds;      /* by test */
    group_set failed_groups;
} progress;

/* A supervisor, and what it is doing. */
typedef struct pool_slot {
    supervisor by;
    progress *of; /* NULL while it is free */
    size_t test;
    grade graded; /* these two are the result, while the slot is held */
    failure why;
} pool_slot;

typedef struct supervisor_pool {
    grading *work;
    toolchain tools;
    progress *entries;
    size_t count;
    float *seconds; /* of all entries */
    size_t written; /* rows */
    pool_slot *slots;
    unsigned busy;
    unsigned held;
    bool is_proven[LANGUAGE_NONE + 1]; /* to work here */
} supervisor_pool;

static bool has_fault(const solution *program)
{
    return program->fault.kind != FAILURE_NONE;
}

static uint64_t runs_of_a_case(const solution *program, const judged_test *test)
{
    return program->has_driver && test->has_shuffled_copies ? 2 : 1;
}

static attempt attempt_at(const grading *work, const solution *program, size_t index,
                          file_path *input)
{
    const judged_test *test = test_at(work->tests, index);
    input_target kind = input_target_of(program);
    *input = test_path(work->tests, index, kind);
    return (attempt){program,
                     work->tests,
                     &work->within,
                     build_limits(program, work->limits),
                     input->text,
                     test->cases * runs_of_a_case(program, test),
                     test->answers[kind]};
}

file_path grading_shrunk_path(const grading *self, const solution *one)
{
    file_path path;
    (void)snprintf(path.text, sizeof path.text, "%s/%s.in", self->shrink_folder,
                   submissions_short_name(&self->solutions, one));
    return path;
}

typedef struct task_request {
    const supervisor_pool *pool;
    solution *program;
    const pool_slot *slot;
} task_request;

static bool build_task(void *context, const char *folder, grade *graded, failure *why)
{
    const task_request *request = context;
    (void)folder;
    return build_run(request->program, &request->pool->work->within, graded, why);
}

static bool stage_task(void *context, const char *folder, grade *graded, failure *why)
{
    const task_request *request = context;
    const grading *work = request->pool->work;
    const progress *entry = request->slot->of;
    if (entry->now == STAGE_BUILD)
        return build_task(context, folder, graded, why);
    file_path input;
    attempt next =
        attempt_at(work, entry->program,
                   entry->now == STAGE_RUN ? request->slot->test : entry->failed, &input);
    if (entry->now == STAGE_RUN)
        return attempt_run(&next, folder, graded, why);
    file_path path = grading_shrunk_path(work, entry->program);
    return make_parent_folders(path.text, NULL, why) &&
           shrink_run(
               &(shrink_request){next, entry->first_failure, work->shrink_seconds, path.text},
               folder, graded, why);
}

/* Runs a command that must succeed, with time to spare. */
static bool run_trial(const grading *work, const char *const *words, run_limits limits,
                      const char *folder, grade *graded, failure *why)
{
    process_spec spec = {&work->within, words, folder, "/dev/null", limits};
    spec.limits.seconds = 10;
    process_report report = {0};
    bool is_run = process_run(&spec, &report, why);
    process_quote_error(&report, true);
    *graded = report.ending;
    process_report_free(&report);
    return is_run;
}

static bool wrapper_task(void *context, const char *folder, grade *graded, failure *why)
{
    const grading *work = context;
    return run_trial(work, (const char *const[]){"true", NULL}, work->limits, folder, graded,
                     why) &&
           (graded->verdict == VERDICT_AC ||
            fail(why, FAILURE_USAGE, "the wrapper cannot run even 'true': %s", graded->message));
}

static bool empty_run_task(void *context, const char *folder, grade *graded, failure *why)
{
    const task_request *request = context;
    return build_install(request->program, folder, why) &&
           run_trial(request->pool->work, (const char *const *)request->program->run.words.bytes,
                     build_limits(request->program, request->pool->work->limits), folder, graded,
                     why);
}

static bool try_empty_program(supervisor_pool *self, const solution *like, failure *why)
{
    const grading *work = self->work;
    const char *folder = work->tests->folder;
    solution empty;
    solution_open_empty(&empty, like);
    empty.folder = arena_printf(&empty.memory, "%s/empty", folder).at;
    build_plan(&empty, &self->tools, &work->limits);
    task_request request = {self, &empty, NULL};
    grade graded = {0};
    bool works = (!has_fault(&empty) || fail_memory(why)) &&
                 supervisor_call(folder, build_task, &request, &graded, why) &&
                 graded.verdict == VERDICT_AC &&
                 supervisor_call(folder, empty_run_task, &request, &graded, why) &&
                 graded.verdict == VERDICT_AC;
    solution_free(&empty);
    return works ||
           fail(why, FAILURE_SYSTEM, "even an empty program in its language fails here: %s%s",
                graded.message, confinement_advice(&work->within));
}

/* A compiler removes what it has written when it fails, so a little room is then not enough. */
static bool check_room(bool was_refused, failure *why)
{
    int file = open_temporary_file(why);
    int error = file < 0 ? 0 : posix_fallocate(file, 0, was_refused ? 64 << 20 : 64 << 10);
    if (file >= 0)
        (void)close(file);
    return file >= 0 &&
           (error == 0 || fail(why, FAILURE_SYSTEM, "no room in %s: %s; TMPDIR names another place",
                               temporary_folder(), strerror(error)));
}

/* Whether a solution could have as many as it is allowed. One counts until it is waited for. */
static bool check_processes(failure *why)
{
    pid_t started[MOST_PROCESSES];
    size_t count = 0;
    for (; count < MOST_PROCESSES && (started[count] = fork()) >= 0; count++)
        if (started[count] == 0)
            (void)raise(SIGKILL);
    if (count < MOST_PROCESSES)
        fail_errno(why, "the system refuses it a process or a thread; see ulimit -u");
    while (count > 0)
        (void)waitpid(started[--count], NULL, 0);
    return why->kind == FAILURE_NONE;
}

/* Whether its result could change the row. */
static bool is_needed(const supervisor_pool *self, const progress *entry, size_t test)
{
    group_set groups =
        package_rules_group(&self->work->package, test_at(self->work->tests, test)->name);
    return !has_fault(entry->program) && (test < entry->failed || (groups & ~entry->failed_groups));
}

static void add_to_message(grade *to, const char *more)
{
    size_t length = strlen(to->message);
    (void)snprintf(to->message + length, sizeof to->message - length, "; %s", more);
}

static void settle(supervisor_pool *self, pool_slot *done)
{
    progress *entry = done->of;
    const grade *graded = &done->graded;
    if (done->why.kind != FAILURE_NONE) {
        fail(&entry->program->fault, done->why.kind, "%s", done->why.message);
    } else if (entry->now == STAGE_BUILD) {
        entry->graded = *graded;
    } else if (entry->now == STAGE_SHRINK) {
        add_to_message(&entry->graded, graded->message);
    } else {
        entry->seconds[done->test] = (float)graded->seconds;
        self->is_proven[entry->program->written_in] |= graded->passed > 0;
        if (graded->verdict != VERDICT_AC)
            entry->failed_groups |= package_rules_group(
                &self->work->package, test_at(self->work->tests, done->test)->name);
        if (graded->verdict != VERDICT_AC && done->test < entry->failed) {
            entry->failed = done->test;
            entry->first_failure = *graded;
        }
    }
    entry->active--;
    done->of = NULL;
}

static bool may_be_the_language(const supervisor_pool *self, const pool_slot *done)
{
    language written_in = done->of->program->written_in;
    const grade *graded = &done->graded;
    return written_in != LANGUAGE_NONE && graded->verdict != VERDICT_AC &&
           (graded->was_refused ||
            (graded->passed == 0 && (graded->verdict != VERDICT_TLE || graded->was_starved) &&
             !self->is_proven[written_in]));
}

static bool deserves_another_try(const pool_slot *done)
{
    return done->why.kind != FAILURE_NONE || done->graded.was_starved || done->graded.was_refused;
}

static void look_again(supervisor_pool *self, pool_slot *done)
{
    const char *folder = self->work->tests->folder;
    solution *program = done->of->program;
    if (done->of->now == STAGE_RUN && !is_needed(self, done->of, done->test)) {
        done->why = (failure){0};
        done->graded = (grade){0};
    }
    if (deserves_another_try(done)) {
        done->why = (failure){0};
        (void)supervisor_call(folder, stage_task, &(task_request){self, program, done},
                              &done->graded, &done->why);
    }
    if (done->why.kind == FAILURE_NONE && done->graded.verdict != VERDICT_AC &&
        check_room(done->graded.was_refused, &done->why) &&
        (!done->graded.was_refused || check_processes(&done->why)) &&
        may_be_the_language(self, done))
        self->is_proven[program->written_in] = try_empty_program(self, program, &done->why);
    settle(self, done);
}

/* The earliest test first, since its failure may make the others needless. */
static void look_at_held_slots(supervisor_pool *self)
{
    for (; self->held > 0; self->held--) {
        pool_slot *first = NULL;
        for (pool_slot *each = self->slots; each < self->slots + self->work->width; each++)
            first = each->of && (!first || each->test < first->test) ? each : first;
        if (first)
            look_again(self, first);
    }
}

static bool wait_for_one(supervisor_pool *self, failure *why)
{
    pid_t ended = waitpid(-1, NULL, 0);
    for (pool_slot *each = self->slots; ended > 0 && each < self->slots + self->work->width;
         each++) {
        if (each->by.pid != ended)
            continue;
        self->busy--;
        (void)supervisor_finish(&each->by, &each->graded, &each->why);
        if (each->of->now == STAGE_SHRINK && each->why.kind != FAILURE_NONE)
            return fail(why, each->why.kind, "%s", each->why.message);
        if (deserves_another_try(each) || may_be_the_language(self, each) ||
            (each->graded.verdict != VERDICT_AC && !check_room(false, &(failure){0})))
            self->held++;
        else
            settle(self, each);
    }
    return ended > 0 || fail_errno(why, "cannot wait for a process");
}

static void sum_up(const test_set *tests, progress *entry)
{
    grade *graded = &entry->graded;
    if (entry->failed < test_count(tests)) {
        uint64_t runs = runs_of_a_case(entry->program, test_at(tests, entry->failed));
        *graded = entry->first_failure;
        if (graded->passed % runs != 0)
            add_to_message(graded,
                           "this was its second run, with other labels and children swapped");
        graded->passed /= runs;
        entry->case_no = graded->passed + 1;
    }
    for (size_t i = 0; i < entry->failed; i++) {
        graded->passed += test_at(tests, i)->cases;
        graded->seconds = entry->seconds[i] > graded->seconds ? entry->seconds[i] : graded->seconds;
    }
}

static void start_over(supervisor_pool *self, progress *entry)
{
    *entry = (progress){entry->program, .failed = test_count(self->work->tests),
                        .seconds = entry->seconds};
    if (!has_fault(entry->program))
        build_plan(entry->program, &self->tools, &self->work->limits);
}

/* When all tasks of its stage are settled. */
static void end_stage(supervisor_pool *self, progress *entry)
{
    solution *program = entry->program;
    bool has_failed = entry->failed < test_count(self->work->tests);
    entry->next = 0;
    if (has_fault(program) || entry->now == STAGE_SHRINK || entry->graded.verdict == VERDICT_CE) {
        entry->now = STAGE_DONE;
    } else if (entry->now == STAGE_BUILD) {
        entry->now = STAGE_RUN;
    } else if (has_failed && program->may_not_read && !entry->first_failure.has_read_input) {
        program->may_not_read = false;
        program->has_driver = true;
        start_over(self, entry);
    } else {
        sum_up(self->work->tests, entry);
        entry->now = has_failed && self->work->shrink_folder ? STAGE_SHRINK : STAGE_DONE;
    }
}

/* Moves on as far as it can, and returns whether `next` is then a task to start. */
static bool has_task(supervisor_pool *self, progress *entry)
{
    for (; entry->now != STAGE_DONE; end_stage(self, entry)) {
        size_t count = entry->now == STAGE_RUN ? test_count(self->work->tests) : 1;
        while (entry->next < count &&
               (entry->now == STAGE_RUN ? !is_needed(self, entry, entry->next)
                                        : has_fault(entry->program)))
            entry->next++;
        if (entry->next < count || entry->active > 0)
            return entry->next < count;
    }
    return false;
}

static void start_task(supervisor_pool *self, progress *entry)
{
    pool_slot *idle = self->slots;
    while (idle->of)
        idle++;
    *idle = (pool_slot){.of = entry, .test = entry->next++};
    entry->active++;
    if (supervisor_start(&idle->by, self->work->tests->folder, stage_task,
                         &(task_request){self, entry->program, idle}, &idle->why))
        self->busy++;
    else
        self->held++;
}

static void start_tasks(supervisor_pool *self)
{
    for (size_t i = self->written; i < self->count;) {
        if (self->held > 0 || self->busy == self->work->width)
            return;
        if (has_task(self, &self->entries[i]))
            start_task(self, &self->entries[i]);
        else
            i++;
    }
}

/* One that never answered may have been meant for a driver. */
static void explain_form(progress *entry)
{
    const solution *program = entry->program;
    char text[160];
    (void)snprintf(text, sizeof text,
                   "it was taken for a whole program because line %" PRIu64
                   " reads input, but --form leetcode gives it a driver",
                   program->outline.input_line);
    if (entry->graded.verdict == VERDICT_AC || entry->graded.passed > 0)
        return;
    if (program->may_not_read)
        add_to_message(&entry->graded, text);
    else if (program->written_in != LANGUAGE_NONE && !program->outline.defines_function &&
             program->outline.input_line == 0 && !entry->first_failure.has_read_input)
        add_to_message(&entry->graded, "it neither defines btreeGameWinningMove nor reads input");
}

static void append_row(const grading *work, const progress *entry, csv_escaping escaping,
                       arena *scratch, buffer *to)
{
    const solution *program = entry->program;
    const grade *graded = &entry->graded;
    csv_append_text(escaping, span_of(program->path), scratch, to);
    if (has_fault(program))
        buffer_printf(to, ",,,%" PRIu64 ",,", work->tests->cases);
    else
        buffer_printf(to, ",%s,%" PRIu64 ",%" PRIu64 ",%.3f,", verdict_name(graded->verdict),
                      graded->passed, work->tests->cases, graded->seconds);
    if (entry->case_no > 0) {
        csv_append_text(escaping, test_at(work->tests, entry->failed)->name, scratch, to);
        buffer_printf(to, ",%" PRIu64 ",", entry->case_no);
    } else {
        buffer_append_text(to, ",,");
    }
    csv_append_text((csv_escaping){.is_for_terminal = true}, /* a solution may have written it */
                    span_of(has_fault(program) ? program->fault.message : graded->message), scratch,
                    to);
    buffer_append_text(to, ",");
    if (work->package.group_count > 0 && !has_fault(program))
        buffer_printf(to, "%.15g",
                      package_rules_score(&work->package, graded->verdict == VERDICT_CE
                                                              ? 0
                                                              : ~entry->failed_groups));
    buffer_append_text(to, "\n");
}

/* An interrupt also ends the tasks, and what they then gave is no result. */
static bool write_finished_rows(supervisor_pool *self, output *out, failure *why)
{
    grading *work = self->work;
    if (!supervisor_check_signals(why))
        return false;
    arena scratch = {0};
    buffer rows = {0};
    for (; self->written < self->count; self->written++) {
        progress *entry = &self->entries[self->written];
        if (has_task(self, entry) || entry->now != STAGE_DONE)
            break;
        explain_form(entry);
        append_row(work, entry, (csv_escaping){.is_for_terminal = output_is_terminal(out)},
                   &scratch, &rows);
        work->ungraded += has_fault(entry->program);
        work->rejected += entry->graded.verdict != VERDICT_AC;
        if (entry->program->folder)
            remove_folder(entry->program->folder);
    }
    bool is_written = ((!scratch.failed && !rows.failed) || fail_memory(why)) &&
                      output_write(out, buffer_span(&rows), why) && output_flush(out, why);
    arena_free(&scratch);
    buffer_free(&rows);
    return is_written;
}

static bool prepare(supervisor_pool *self, failure *why)
{
    grading *work = self->work;
    const char *folder = work->tests->folder;
    grade ignored;
    if (work->within.wrapper && !supervisor_call(folder, wrapper_task, work, &ignored, why))
        return false;
    confinement_hide(&work->within, folder);
    if (work->within.is_on)
        confinement_allow_system(&work->within);
    for (size_t i = 0; i < self->count; i++) {
        solution *program = &work->solutions.each[i];
        if (!(program->folder = arena_printf(&program->memory, "%s/solution-%zu", folder, i).at))
            fail_memory(&program->fault);
        build_find_tools(program, &self->tools, &work->within, folder);
        self->entries[i] =
            (progress){program, .seconds = self->seconds + i * test_count(work->tests)};
        start_over(self, &self->entries[i]);
    }
    return confinement_finish(&work->within, why);
}

static bool run_all(supervisor_pool *self, output *out, failure *why)
{
    static const char header[] =
        "solution,verdict,passed,cases,seconds,file,case_no,message,score\n";
    bool goes_on = prepare(self, why) && output_write(out, span_of(header), why);
    while (goes_on && write_finished_rows(self, out, why)) {
        if (self->written == self->count)
            return true;
        start_tasks(self);
        if (self->busy > 0)
            goes_on = wait_for_one(self, why);
        else
            look_at_held_slots(self);
    }
    return false;
}

bool grading_run(grading *self, output *out, failure *why)
{
    size_t count = self->solutions.count;
    supervisor_pool pool = {.work = self,
                            .count = count,
                            .entries = calloc(count, sizeof *pool.entries),
                            .slots = calloc(self->width, sizeof *pool.slots),
                            .seconds =
                                calloc(count * test_count(self->tests), sizeof *pool.seconds)};
    bool has_memory = pool.entries && pool.slots && pool.seconds;
    if (!has_memory)
        fail_memory(why);
    bool is_done = has_memory && run_all(&pool, out, why);
    free(pool.entries);
    free(pool.slots);
    free(pool.seconds);
    return is_done;
}
