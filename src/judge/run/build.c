#include "judge/run/build.h"

#include <fts.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/container.h"
#include "io/folders.h"
#include "io/whole_file.h"
#include "judge/embedded_files.h"

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* As LeetCode has them. They share the source's first line, so its lines keep their numbers. */
#define JAVA_IMPORTS                                                                      \
    "import java.util.*; import java.util.function.*; import java.util.stream.*; import " \
    "java.math.*; import java.util.concurrent.*; import java.util.concurrent.atomic.*; "  \
    "import java.io.*; "

/* Holds an empty file for each #include, which the compiler takes only if it finds no other. */
#define STUBS ".stubs"

static const struct {
    tool compiler;
    tool runtime;
    const char *ending;
    const char *driver_files[4];
} languages[] = {
    [LANGUAGE_C] = {TOOL_CC, TOOL_CC, "c", {"treecolor_driver.c"}},
    [LANGUAGE_CPP] = {TOOL_CXX, TOOL_CXX, "cpp", {"treecolor_driver.cpp"}},
    [LANGUAGE_PYTHON] = {TOOL_PYTHON, TOOL_PYTHON, "py", {"treecolor_driver.py"}},
    [LANGUAGE_JAVA] = {TOOL_JAVAC,
                       TOOL_JAVA,
                       "java",
                       {"TreecolorDriver.java", "TreeNode.java", "Pair.java"}},
    [LANGUAGE_JAVASCRIPT] = {TOOL_NODE, TOOL_NODE, "js", {"treecolor_driver.js"}},
};

void build_find_tools(solution *self, toolchain *tools, confinement *within, const char *folder)
{
    if (self->written_in == LANGUAGE_NONE) {
        toolchain_find_interpreter(tools, buffer_span(&self->source), within, folder);
        return;
    }
    const tool needed[] = {languages[self->written_in].compiler,
                           languages[self->written_in].runtime};
    for (size_t i = 0; i < COUNT_OF(needed) && self->fault.kind == FAILURE_NONE; i++) {
        toolchain_find(tools, needed[i], within, folder);
        self->fault = tools->faults[needed[i]];
    }
}

static const char *function_name(const solution *self)
{
    return *self->outline.function ? self->outline.function : "btreeGameWinningMove";
}

static bool is_included(const solution *self, const char *name)
{
    const char *file = basename(name);
    bool is_named = span_contains(buffer_span(&self->source), file);
    for (size_t i = 0; i < helper_count(self); i++) {
        span text = buffer_span(&helper_at(self, i)->text);
        is_named |= helper_at(self, i)->name != name && span_contains(text, file);
    }
    return is_named;
}

static void plan_c_family(solution *self)
{
    const source_outline *outline = &self->outline;
    command_line *line = &self->build;
    command_line_add_all(line, WORDS(self->written_in == LANGUAGE_C ? "-std=gnu17" : "-std=gnu++20",
                                     "-O2", "-w", "-DONLINE_JUDGE", "-iquote", ".", "-idirafter",
                                     ".", "-o", "solution"));
    if (self->has_driver) {
        command_line_add_all(line, WORDS("-idirafter", STUBS));
        command_line_printf(line, "-DTREECOLOR_SOURCE=\"%s\"", self->file);
        if (outline->is_member)
            command_line_printf(line, "-DTREECOLOR_CLASS=%.*s", (int)strlen(outline->scope) - 2,
                                outline->scope);
        command_line_printf(line, "-DTREECOLOR_FUNCTION=%s%s",
                            outline->is_member ? "" : outline->scope, function_name(self));
        if (outline->has_own_bool)
            command_line_add(line, "-DTREECOLOR_OWN_BOOL");
        if (outline->tree_node)
            command_line_printf(line, "-DTREECOLOR_NODE=%s", outline->tree_node);
    }
    command_line_add(line,
                     self->has_driver ? languages[self->written_in].driver_files[0] : self->file);
    for (size_t i = 0; i < helper_count(self); i++) {
        const char *name = helper_at(self, i)->name;
        if (span_starts_with(extension_of(span_of(name)), ".c") && !is_included(self, name))
            command_line_printf(line, "./%s", name);
    }
    command_line_add(line, "-lm");
    command_line_add(&self->run, "./solution");
}

/* In MiB. A runtime must collect its garbage before it and its heap together pass the limit. */
static uint64_t heap_within(const run_limits *limits)
{
    enum { RUNTIME = 96, LEAST = 8 };
    uint64_t whole = limits->memory >> 20;
    return whole > 2 * (uint64_t)RUNTIME ? whole - RUNTIME : whole / 2 + LEAST;
}

/* The JVM takes no more, and V8's count soon overflows. */
static uint64_t stack_in_mib(uint64_t bytes)
{
    enum { MOST = 1024 };
    return bytes >> 20 < MOST ? bytes >> 20 : MOST;
}

static void plan_java(solution *self, const run_limits *limits)
{
    command_line_add_all(&self->build, WORDS("-J-XX:+UseSerialGC", "-J-XX:-UsePerfData",
                                             "-J-XX:TieredStopAtLevel=1", "-proc:none", "-encoding",
                                             "UTF-8", "-nowarn", "-cp", ".", self->file));
    command_line_add_all(&self->run,
                         WORDS("-XX:+UseSerialGC", "-XX:-UsePerfData", "-DONLINE_JUDGE=true",
                               "-Djava.io.tmpdir=.", "-cp", "."));
    command_line_printf(&self->run, "-Xss%" PRIu64 "m", stack_in_mib(limits->memory));
    command_line_printf(&self->run, "-Xmx%" PRIu64 "m", heap_within(limits));
    if (self->has_driver) {
        command_line_add(&self->build, "TreecolorDriver.java");
        command_line_add_all(&self->run, WORDS("TreecolorDriver", function_name(self)));
    } else {
        command_line_add(&self->run, *self->outline.main_class ? self->outline.main_class : "Main");
    }
}

static void plan_script(solution *self, const run_limits *limits)
{
    const char *driver = languages[self->written_in].driver_files[0];
    if (self->written_in == LANGUAGE_PYTHON) {
        command_line_add(&self->build, "-c");
        command_line_printf(&self->build, "compile(open('%s', 'rb').read(), '%s', 'exec')",
                            self->file, self->file);
    } else {
        command_line_add_all(&self->build,
                             WORDS(self->has_driver ? driver : "--check", self->file));
        /* Node does not look at the real limit, and must stop short of it. */
        command_line_printf(&self->run, "--stack-size=%" PRIu64,
                            (stack_in_mib(limits->stack) << 10) / 16 * 15);
        command_line_printf(&self->run, "--max-old-space-size=%" PRIu64, heap_within(limits));
    }
    command_line_add_all(&self->run, self->has_driver
                                         ? WORDS(driver, self->file, function_name(self))
                                         : WORDS(self->file));
}

/* Node bounds its stack by itself. Under any limit, each of its many threads would reserve that
 * much, and it may then fail to start. */
run_limits build_limits(const solution *self, run_limits given)
{
    given.stack = self->written_in == LANGUAGE_JAVASCRIPT ? UINT64_MAX : given.stack;
    return given;
}

static void name_file(solution *self)
{
    const char *ending = languages[self->written_in].ending;
    if (self->written_in == LANGUAGE_JAVASCRIPT && self->outline.is_module && !self->has_driver)
        ending = "mjs";
    self->file = arena_printf(&self->memory, "solution.%s", ending).at;
    for (size_t i = 0; self->file && i < helper_count(self); i++)
        if (strcmp(self->file, helper_at(self, i)->name) == 0)
            self->file = arena_printf(&self->memory, "submitted-solution.%s", ending).at;
}

static void plan_source(solution *self, const toolchain *tools, const run_limits *limits)
{
    command_line_add(&self->build, tools->programs[languages[self->written_in].compiler]);
    if (self->written_in <= LANGUAGE_CPP) {
        plan_c_family(self);
        return;
    }
    command_line_add(&self->run, tools->programs[languages[self->written_in].runtime]);
    (self->written_in == LANGUAGE_JAVA ? plan_java : plan_script)(self, limits);
}

void build_plan(solution *self, const toolchain *tools, const run_limits *limits)
{
    self->build.words.length = self->run.words.length = 0;
    char found[PATH_MAX];
    if (self->written_in == LANGUAGE_NONE) { /* by the name that it was given, which may matter */
        const char *named = arena_printf(&self->memory, "./%s", self->path).at;
        command_line_printf(&self->run, "%s",
                            named && find_program(*self->path == '/' ? self->path : named, found)
                                ? found
                                : self->real_path);
    } else {
        name_file(self);
        if (self->file)
            plan_source(self, tools, limits);
    }
    if (!command_line_end(&self->build) || !command_line_end(&self->run) || self->memory.failed)
        fail_memory(&self->fault);
}

static bool write_file(const solution *self, const char *name, const char *head, span body,
                       failure *why)
{
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/%s", self->folder, name);
    return (!strchr(name, '/') || make_parent_folders(path, NULL, why)) &&
           whole_file_write(self->folder, name, span_of(head), body, why);
}

/* A name that cannot be a file's gets none, and the compiler says so. */
static bool write_stubs(const solution *self, span text, failure *why)
{
    buffer names = {0};
    bool is_listed = source_list_needs(self->written_in, text, &names);
    for (size_t at = 0; is_listed && at < names.length; at += strlen(names.bytes + at) + 1) {
        char name[LONGEST_NAME];
        (void)snprintf(name, sizeof name, STUBS "/%s", names.bytes + at);
        if (!strstr(name, ".."))
            (void)write_file(self, name, "", span_of(""), &(failure){0});
    }
    buffer_free(&names);
    return is_listed || fail_memory(why);
}

static bool write_source(const solution *self, const char *name, buffer *text, failure *why)
{
    bool has_imports = self->has_driver && self->written_in == LANGUAGE_JAVA;
    if (!source_detach(self->written_in, self->has_driver && !strchr(name, '/'), text))
        return fail_memory(why);
    return write_file(self, name, has_imports ? JAVA_IMPORTS : "", buffer_span(text), why) &&
           (!self->has_driver || self->written_in > LANGUAGE_CPP ||
            write_stubs(self, buffer_span(text), why));
}

/* A helper replaces our file of its name. Node obeys the nearest package.json, even one above. */
static bool write_files(solution *self, failure *why)
{
    bool is_written =
        self->written_in != LANGUAGE_JAVASCRIPT ||
        write_file(
            self, "package.json", "",
            span_of(has_extension(span_of(self->file), ".mjs") ? "{\"type\":\"module\"}" : "{}"),
            why);
    for (const char *const *name = languages[self->written_in].driver_files;
         is_written && self->has_driver && *name; name++)
        is_written = write_file(self, *name, "", span_of(embedded_text("drivers", *name)), why);
    for (size_t i = 0; is_written && i < helper_count(self); i++)
        is_written = write_source(self, helper_at(self, i)->name, &helper_at(self, i)->text, why);
    return is_written && write_source(self, self->file, &self->source, why);
}

static bool compile(solution *self, const confinement *within, grade *graded, failure *why)
{
    static const run_limits limits = {
        .seconds = 60, .memory = UINT64_C(4) << 30, .output = 1 << 30};
    process_report report = {0};
    process_spec spec = {within, (const char *const *)self->build.words.bytes, self->folder,
                         "/dev/null", limits};
    bool is_run = write_files(self, why) && process_run(&spec, &report, why);
    if (report.ending.verdict == VERDICT_RTE && report.errors.length > 0)
        *report.ending.message = '\0';
    if (report.ending.verdict != VERDICT_AC) {
        process_quote_error(&report, true);
        report.ending.verdict = VERDICT_CE;
    }
    *graded = report.ending;
    graded->seconds = 0;
    process_report_free(&report);
    return is_run;
}

/* Returns whether there was any. */
static bool drop_demonstration(solution *self, failure *why)
{
    buffer before = {0};
    bool has_memory =
        buffer_append(&before, self->source.bytes, self->source.length) &&
        source_drop_demonstration(self->written_in, function_name(self), &self->source);
    bool has_changed = !span_equals(buffer_span(&before), buffer_span(&self->source));
    buffer_free(&before);
    return has_memory ? has_changed : fail_memory(why);
}

/* A demonstration may need what the solution came without, such as a library for tests. And a
 * file that never asked for the namespace std may have its own `left` or `count`. */
bool build_run(solution *self, const confinement *within, grade *graded, failure *why)
{
    remove_folder(self->folder);
    if (mkdir(self->folder, S_IRWXU) != 0)
        return fail_errno(why, "cannot make the folder %s", self->folder);
    if (self->written_in == LANGUAGE_NONE)
        return true;
    bool is_compiled = self->written_in <= LANGUAGE_CPP || self->written_in == LANGUAGE_JAVA;
    if (!compile(self, within, graded, why) || !is_compiled || !self->has_driver)
        return why->kind == FAILURE_NONE;
    if (graded->verdict == VERDICT_CE && drop_demonstration(self, why))
        (void)compile(self, within, graded, why);
    if (self->written_in == LANGUAGE_CPP && strstr(graded->message, "ambiguous")) {
        self->build.words.length -= sizeof(char *); /* the NULL */
        command_line_add(&self->build, "-DTREECOLOR_OWN_NAMES");
        (void)(command_line_end(&self->build) ? compile(self, within, graded, why)
                                              : fail_memory(why));
    }
    return why->kind == FAILURE_NONE;
}

/* The runs share each file, so none may write it. A confined linker cannot set the mode itself. */
static bool install_entry(FTS *walk, FTSENT *entry, const char *to)
{
    if (entry->fts_level == 0 || entry->fts_info == FTS_DP)
        return true;
    if (entry->fts_info == FTS_D)
        return *entry->fts_name == '.' ? fts_set(walk, entry, FTS_SKIP) == 0
                                       : mkdir(to, S_IRWXU) == 0;
    return entry->fts_info != FTS_F ||
           (chmod(entry->fts_path, 0555) == 0 && link(entry->fts_path, to) == 0);
}

bool build_install(const solution *self, const char *folder, failure *why)
{
    FTS *walk = fts_open((char *[]){(char *)self->folder, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    bool is_linked = walk != NULL;
    for (FTSENT *entry; is_linked && (entry = fts_read(walk));) {
        char to[PATH_MAX];
        (void)snprintf(to, sizeof to, "%s%s", folder, entry->fts_path + strlen(self->folder));
        is_linked = install_entry(walk, entry, to);
    }
    if (!is_linked)
        fail_errno(why, "cannot link its files into %s", folder);
    if (walk)
        (void)fts_close(walk);
    return is_linked;
}
