#include "judge/run/process.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <sched.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/cpu.h"
#include "io/descriptor.h"
#include "judge/run/supervisor.h"
#include "parse/lines.h"

void command_line_add(command_line *self, const char *word)
{
    (void)buffer_append(&self->words, (const void *)&word, sizeof word);
}

void command_line_printf(command_line *self, const char *format, ...)
{
    char word[PATH_MAX];
    va_list values;
    va_start(values, format);
    (void)vsnprintf(word, sizeof word, format, values);
    va_end(values);
    command_line_add(self, arena_copy(&self->texts, span_of(word)).at);
}

void command_line_add_all(command_line *self, const char *const *words)
{
    for (; *words; words++)
        command_line_add(self, *words);
}

/* Returns where the word ends, or NULL in an open quote. */
static const char *take_word(const char *at, const char *folder, buffer *word)
{
    static const char placeholder[] = "{folder}";
    char quote = '\0';
    for (; *at && (quote || !is_space(*at)); at++) {
        if (quote ? *at == quote : is_quote(*at)) {
            quote = (char)(quote ? '\0' : *at);
        } else if (strncmp(at, placeholder, strlen(placeholder)) == 0) {
            buffer_append_text(word, folder);
            at += strlen(placeholder) - 1;
        } else {
            at += *at == '\\' && quote != '\'' && at[1];
            buffer_append(word, at, 1);
        }
    }
    return quote ? NULL : at;
}

bool command_line_split(command_line *self, const char *text, const char *folder)
{
    buffer word = {0};
    while (text && *(text += strspn(text, " \t\n\v\f\r"))) {
        word.length = 0;
        text = take_word(text, folder, &word);
        command_line_add(self, arena_copy(&self->texts, buffer_span(&word)).at);
    }
    self->words.failed |= word.failed;
    buffer_free(&word);
    return text != NULL;
}

char *const *command_line_end(command_line *self)
{
    command_line_add(self, NULL);
    return self->words.failed || self->texts.failed ? NULL : (char *const *)self->words.bytes;
}

void command_line_free(command_line *self)
{
    buffer_free(&self->words);
    arena_free(&self->texts);
}

/* Links stay as they are, since a program may go by the name that it is called by. */
static bool try_place(span folder, const char *name, char path[PATH_MAX])
{
    char here[PATH_MAX] = "";
    bool is_absolute = (folder.length > 0 ? *folder.at : *name) == '/';
    struct stat status;
    return (is_absolute || getcwd(here, sizeof here)) &&
           snprintf(path, PATH_MAX, "%s%s%.*s%s%s", here, is_absolute ? "" : "/",
                    (int)folder.length, folder.at, folder.length > 0 ? "/" : "", name) < PATH_MAX &&
           stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

bool find_program(const char *name, char path[PATH_MAX])
{
    if (strchr(name, '/'))
        return try_place(span_of(""), name, path);
    const char *at = getenv("PATH");
    at = at ? at : "/usr/bin:/bin";
    do {
        span folder = {at, strcspn(at, ":")};
        if (try_place(folder, name, path))
            return true;
        at = span_end(folder);
    } while (*at++ == ':');
    return false;
}

enum { ERRORS_KEPT = 256 << 10, READ_SIZE = 64 << 10, SAMPLE_MILLISECONDS = 20 };

enum { OUTPUT, ERRORS, SIGNALS, WATCHED };

typedef struct monitor {
    const process_spec *spec;
    process_report *report;
    struct pollfd streams[WATCHED];
    int input; /* shares its offset with the command's */
    pid_t leader;
    bool has_ended;
    int status;
    double started;
    double next_sample;
} monitor;

static double wall_seconds(const run_limits *limits)
{
    return 2 * limits->seconds + 2;
}

/* Keeps an earlier verdict. */
static void PRINTF_LIKE(3, 4)
    set_verdict(monitor *self, run_verdict verdict, const char *format, ...)
{
    grade *ending = &self->report->ending;
    if (ending->verdict != VERDICT_AC)
        return;
    ending->verdict = verdict;
    va_list values;
    va_start(values, format);
    (void)vsnprintf(ending->message, sizeof ending->message, format, values);
    va_end(values);
}

/* Under OMP_PROC_BIND, libgomp pins the first thread as it is loaded, and every solution would
 * inherit that one processor. So they are noted before any library starts. */
static cpu_set_t processors;

static void note_processors(void)
{
    (void)sched_getaffinity(0, sizeof processors, &processors);
}

static void (*const before_libraries)(void)
    __attribute__((used, section(".preinit_array"))) = note_processors;

/* In the child. Returns only on an error. The limit on time is for when no one is left to watch. */
static void execute(const process_spec *spec, const char *path, char *const *words,
                    const int streams[3])
{
    sigset_t none;
    (void)sigemptyset(&none);
    for (int number = 1; number < NSIG; number++)
        (void)signal(number, SIG_DFL);
    rlim_t seconds = (rlim_t)spec->limits.seconds + 2;
    (void)setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds + 1});
    (void)setrlimit(RLIMIT_FSIZE, &(struct rlimit){spec->limits.output, spec->limits.output});
    (void)setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    struct rlimit stack;
    if (spec->limits.stack > 0 && getrlimit(RLIMIT_STACK, &stack) == 0) {
        stack.rlim_cur = spec->limits.stack < stack.rlim_max ? spec->limits.stack : stack.rlim_max;
        (void)setrlimit(RLIMIT_STACK, &stack);
    }
    (void)sched_setaffinity(0, sizeof processors, &processors);
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (dup2(streams[descriptor], descriptor) < 0)
            return;
    if (setsid() >= 0 && chdir(spec->folder) == 0 &&
        confinement_enter(spec->within, spec->folder, path, spec->input) &&
        setenv("TMPDIR", spec->folder, 1) == 0 && setenv("ONLINE_JUDGE", "1", 1) == 0 &&
        setenv("NODE_PATH", "/usr/share/nodejs", 0) == 0 && /* where Debian has lodash */
        sigprocmask(SIG_SETMASK, &none, NULL) == 0)
        (void)execv(path, words);
}

/* The supervisor ends soon after a failure, which closes whatever is left open here. */
static bool start(monitor *self, const char *path, char *const *words, failure *why)
{
    int output[2];
    int errors[2];
    int exec_error[2]; /* for the errno of a start that failed */
    sigset_t signals = supervisor_signals();
    int input = self->input = open(self->spec->input, O_RDONLY | O_CLOEXEC);
    int notices = signalfd(-1, &signals, SFD_CLOEXEC);
    if (input < 0 || notices < 0 || pipe2(output, O_CLOEXEC) != 0 ||
        pipe2(errors, O_CLOEXEC) != 0 || pipe2(exec_error, O_CLOEXEC) != 0 ||
        (self->leader = fork()) < 0)
        return fail_errno(why, "cannot start %s", words[0]);
    if (self->leader == 0) {
        execute(self->spec, path, words, (const int[]){input, output[1], errors[1]});
        (void)write_all(exec_error[1], &errno, sizeof errno);
        _exit(EXIT_FAILURE);
    }
    (void)close(output[1]);
    (void)close(errors[1]);
    (void)close(exec_error[1]);
    self->streams[OUTPUT] = (struct pollfd){.fd = output[0], .events = POLLIN};
    self->streams[ERRORS] = (struct pollfd){.fd = errors[0], .events = POLLIN};
    self->streams[SIGNALS] = (struct pollfd){.fd = notices, .events = POLLIN};
    self->started = clock_seconds();
    self->next_sample = self->started + (double)SAMPLE_MILLISECONDS / 1e3;
    int error = 0;
    if (read(exec_error[0], &error, sizeof error) <= 0)
        return true;
    return fail(why, FAILURE_SYSTEM, "cannot run %s: %s%s", words[0], strerror(error),
                error == EACCES ? confinement_advice(self->spec->within) : "");
}

static void read_stream(monitor *self, int which)
{
    buffer *to = which == OUTPUT ? &self->report->output : &self->report->errors;
    char *room = buffer_reserve(to, READ_SIZE);
    ssize_t length = room ? read(self->streams[which].fd, room, READ_SIZE) : 0;
    if (length <= 0)
        self->streams[which].fd = -1;
    else
        to->length += (size_t)length;
    if (which == ERRORS && to->length > 2 * (size_t)ERRORS_KEPT)
        buffer_drop_front(to, to->length - ERRORS_KEPT);
    if (which == OUTPUT && to->length > self->spec->limits.output)
        set_verdict(self, VERDICT_OLE, "more than %" PRIu64 " MiB of output",
                    self->spec->limits.output >> 20);
}

/* Returns whether there was any. */
static bool read_ready_streams(monitor *self, nfds_t count, int milliseconds)
{
    if (poll(self->streams, count, milliseconds) <= 0)
        return false;
    for (int which = OUTPUT; which <= ERRORS; which++)
        if (self->streams[which].revents)
            read_stream(self, which);
    return true;
}

static bool take_signal(monitor *self, failure *why)
{
    struct signalfd_siginfo notice;
    if (read(self->streams[SIGNALS].fd, &notice, sizeof notice) != sizeof notice ||
        notice.ssi_signo != SIGCHLD)
        return fail(why, FAILURE_SYSTEM, "interrupted; the output is incomplete");
    int status;
    for (pid_t ended; !self->has_ended && (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
        self->has_ended = ended == self->leader;
        self->status = status;
    }
    return true;
}

static void check_usage(monitor *self, process_usage used)
{
    const run_limits *limits = &self->spec->limits;
    grade *ending = &self->report->ending;
    ending->seconds = used.seconds > ending->seconds ? used.seconds : ending->seconds;
    if (used.processes > MOST_PROCESSES)
        set_verdict(self, VERDICT_RTE, "more than %d processes", MOST_PROCESSES);
    if (used.memory > limits->memory)
        set_verdict(self, VERDICT_MLE, "more than %" PRIu64 " MiB of memory", limits->memory >> 20);
    if (used.seconds > limits->seconds)
        set_verdict(self, VERDICT_TLE, "more than %g s of processor time", limits->seconds);
}

/* Where there are so many processes that a sample is slow, it samples less often. */
static void sample_usage(monitor *self)
{
    enum { REST_OVER_WORK = 10 };
    double now = clock_seconds();
    if (now < self->next_sample)
        return;
    check_usage(self, descendants_usage());
    /* One that only waits for a processor will still meet its limit on time, or finish. */
    if (now - self->started > wall_seconds(&self->spec->limits) &&
        self->report->ending.verdict == VERDICT_AC && !descendants_are_runnable()) {
        set_verdict(self, VERDICT_TLE, "not done after %g s by the clock",
                    wall_seconds(&self->spec->limits));
        self->report->ending.was_starved = true;
    }
    self->next_sample =
        now + (double)SAMPLE_MILLISECONDS / 1e3 + (double)REST_OVER_WORK * (clock_seconds() - now);
}

/* A child's peak is never less than the size of this process, from which it was forked. */
static uint64_t peak_of_children(void)
{
    struct rusage own = {0};
    struct rusage children = {0};
    (void)getrusage(RUSAGE_SELF, &own);
    (void)getrusage(RUSAGE_CHILDREN, &children);
    return children.ru_maxrss > own.ru_maxrss ? (uint64_t)children.ru_maxrss << 10 : 0;
}

static const char *const signs_of_memory[] = {"MemoryError", "std::bad_alloc", "heap out of memory",
                                              NULL};

/* Python, Java and Node ignore SIGXFSZ, and report the error. */
static const char *const signs_of_large_file[] = {"File too large", "EFBIG", NULL};

static const char *const signs_of_refusal[] = {"No space left on device",
                                               "ENOSPC",
                                               "quota exceeded",
                                               "Resource temporarily unavailable",
                                               "EAGAIN",
                                               "annot fork",
                                               "create native thread",
                                               "start new thread",
                                               "uv_thread_create",
                                               "initialization of VM",
                                               "insufficient memory for the Java",
                                               NULL};

static bool shows(const buffer *stream, const char *const *signs)
{
    for (; *signs; signs++)
        if (memmem(buffer_span(stream).at, stream->length, *signs, strlen(*signs)))
            return true;
    return false;
}

static void judge_ending(monitor *self)
{
    enum { EXIT_OF_LOADER = 127 };
    process_usage used = descendants_usage();
    used.memory = peak_of_children();
    check_usage(self, used);
    int number = WIFSIGNALED(self->status) ? WTERMSIG(self->status) : 0;
    process_report *report = self->report;
    bool has_failed = self->status != 0 && report->ending.verdict == VERDICT_AC;
    report->ending.has_read_input = lseek(self->input, 0, SEEK_CUR) != 0;
    report->ending.was_starved |= has_failed && number == SIGKILL;
    report->ending.was_refused = has_failed && (shows(&report->errors, signs_of_refusal) ||
                                                shows(&report->output, signs_of_refusal));
    report->cannot_load = has_failed && WEXITSTATUS(self->status) == EXIT_OF_LOADER &&
                          span_contains(buffer_span(&report->errors), "loading shared libraries");
    if (number == SIGXFSZ || (has_failed && shows(&report->errors, signs_of_large_file)))
        set_verdict(self, VERDICT_OLE, "a file of more than %" PRIu64 " MiB",
                    self->spec->limits.output >> 20);
    if (has_failed && shows(&report->errors, signs_of_memory))
        set_verdict(self, VERDICT_MLE, "out of memory");
    if (number != 0)
        set_verdict(self, VERDICT_RTE, "signal %d (%s)", number, strsignal(number));
    if (self->status != 0)
        set_verdict(self, VERDICT_RTE, "exit code %d", WEXITSTATUS(self->status));
}

static bool monitor_to_end(monitor *self, failure *why)
{
    const grade *ending = &self->report->ending;
    bool goes_on = true;
    while (goes_on && !self->has_ended && ending->verdict == VERDICT_AC) {
        if (read_ready_streams(self, WATCHED, SAMPLE_MILLISECONDS) &&
            self->streams[SIGNALS].revents)
            goes_on = take_signal(self, why);
        sample_usage(self);
    }
    (void)kill(-self->leader, SIGKILL);
    descendants_end();
    while (ending->verdict != VERDICT_OLE && read_ready_streams(self, SIGNALS, 0))
        ;
    judge_ending(self);
    return goes_on &&
           (!(self->report->output.failed || self->report->errors.failed) || fail_memory(why));
}

bool process_run(const process_spec *spec, process_report *report, failure *why)
{
    monitor self = {.spec = spec, .report = report};
    command_line line = {0};
    (void)command_line_split(&line, spec->within->wrapper, spec->folder);
    bool is_wrapped = line.words.length > 0;
    command_line_add_all(&line, spec->words);
    char *const *words = command_line_end(&line);
    char found[PATH_MAX];
    bool is_in_folder = !is_wrapped && span_starts_with(span_of(spec->words[0]), "./");
    bool is_run = false;
    if (!words)
        fail_memory(why);
    else if (!is_in_folder && !find_program(words[0], found))
        fail(why, FAILURE_SYSTEM, "cannot find the program %s", words[0]);
    else
        is_run =
            start(&self, is_in_folder ? words[0] : found, words, why) && monitor_to_end(&self, why);
    command_line_free(&line);
    return is_run;
}

void process_report_free(process_report *self)
{
    buffer_free(&self->output);
    buffer_free(&self->errors);
}

/* javac names it three lines below the error. */
static span missing_symbol(const process_report *self)
{
    static const char label[] = "\n  symbol:  ";
    span errors = buffer_span(&self->errors);
    const char *found = errors.at ? memmem(errors.at, errors.length, label, strlen(label)) : NULL;
    span rest = found ? span_between(found + strlen(label), span_end(errors)) : span_of("");
    return take_line(&portable_kernel, &rest);
}

void process_quote_error(process_report *self, bool prefers_first)
{
    enum { LONGEST_QUOTE = 300 };
    static const char python_file[] = "solution.py\",";
    span best = {0};
    span place = span_of(""); /* Python gives it on a line of its own */
    bool names_error = false;
    /* The JVM says on standard output why it cannot start. */
    for (span rest =
             buffer_span(prefers_first && self->errors.length == 0 ? &self->output : &self->errors);
         rest.length > 0 && !(names_error && prefers_first);) {
        span line = take_line(&portable_kernel, &rest);
        bool is_named = line.length > 0 && !is_space(*line.at) &&
                        (span_contains(line, "error") || span_contains(line, "exception") ||
                         span_contains(line, "undefined reference"));
        if (is_named || (!names_error && !(prefers_first && best.at) && span_trim(line).length > 0))
            best = span_trim(line);
        names_error |= is_named;
        const char *file = memmem(line.at, line.length, python_file, strlen(python_file));
        if (file) /* without its folder, which differs from run to run */
            place = span_trim(span_between(file + strlen(python_file), span_end(line)));
    }
    span symbol = span_contains(best, "cannot find symbol") ? missing_symbol(self) : span_of("");
    char *message = self->ending.message;
    size_t length = strlen(message);
    if (best.at)
        (void)snprintf(message + length, sizeof self->ending.message - length, "%s%.*s%s%.*s%.*s",
                       length > 0 ? ": " : "", (int)place.length, place.at,
                       place.length > 0 ? ": " : "",
                       (int)(best.length < LONGEST_QUOTE ? best.length : LONGEST_QUOTE), best.at,
                       (int)symbol.length, symbol.at);
}
