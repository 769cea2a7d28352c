#include "judge/run/toolchain.h"

#include <stdio.h>

#include "io/whole_file.h"
#include "judge/run/supervisor.h"
#include "parse/lines.h"

/* The answer has the tool's places on the lines that hold `marker`. With an `ending`, the first of
 * them leads to the program itself. */
typedef struct tool_query {
    const char *name;
    const char *words[4];
    const char *marker;
    const char *ending;
} tool_query;

static const tool_query queries[TOOLS] = {
    [TOOL_CC] = {"cc", {"-print-search-dirs"}, "programs: ", NULL},
    [TOOL_CXX] = {"c++", {"-print-search-dirs"}, "programs: ", NULL},
    [TOOL_PYTHON] = {"python3",
                     {"-Ic", "import sys; print('at', sys.executable)\n"
                             "for line in open('/proc/self/maps'): print('at', line)"},
                     "at ",
                     ""},
    [TOOL_JAVAC] = {"javac",
                    {"-J-XshowSettings:properties", "-J-Xmx64m", "-version"},
                    "java.home = ",
                    "/bin/javac"},
    [TOOL_JAVA] =
        {"java", {"-XshowSettings:properties", "-Xmx64m", "-version"}, "java.home = ", "/bin/java"},
    [TOOL_NODE] = {"node",
                   {"-p", "`${process.execPath}\n${fs.readFileSync('/proc/self/maps')}`"
                          ".replace(/^/gm, 'at ')"},
                   "at ",
                   ""},
};

static bool ask(void *context, const char *folder, grade *graded, failure *why)
{
    static const run_limits limits = {.seconds = 10, .memory = UINT64_MAX, .output = 1 << 20};
    const tool_query *query = context;
    const char *words[1 + COUNT_OF(query->words)] = {query->name};
    memcpy((void *)(words + 1), (const void *)query->words, sizeof query->words);
    process_report report = {0};
    bool is_run =
        process_run(&(process_spec){&(confinement){0}, words, folder, "/dev/null", limits}, &report,
                    why) &&
        whole_file_write(folder, "../places", buffer_span(&report.output),
                         buffer_span(&report.errors), why);
    process_quote_error(&report, true);
    *graded = report.ending;
    process_report_free(&report);
    return is_run &&
           (graded->verdict == VERDICT_AC ||
            fail(why, FAILURE_SYSTEM, "%s cannot start: %s", query->name, graded->message));
}

static void take_places(const tool_query *query, span answer, confinement *within, char *program)
{
    const char *ending = query->ending;
    char place[PATH_MAX] = "";
    char previous[PATH_MAX] = "";
    while (answer.length > 0) {
        span line = span_trim(take_line(&portable_kernel, &answer));
        const char *end = span_end(line);
        const char *at = span_starts_with(line, query->marker) ? line.at : end;
        while ((at = memchr(at, '/', (size_t)(end - at)))) {
            const char *stop = query->ending ? NULL : memchr(at, ':', (size_t)(end - at));
            stop = stop ? stop : end;
            (void)snprintf(place, sizeof place, "%.*s%s", (int)(stop - at), at,
                           ending ? ending : "");
            if (strcmp(place, previous) != 0)
                confinement_allow_toolchain(within, place);
            if (ending && find_program(place, previous))
                memcpy(program, previous, PATH_MAX);
            memcpy(previous, place, PATH_MAX);
            ending = NULL;
            at = stop;
        }
    }
}

void toolchain_find(toolchain *self, tool which, confinement *within, const char *folder)
{
    const tool_query *query = &queries[which];
    char *program = self->programs[which];
    failure *why = &self->faults[which];
    if (*program || why->kind != FAILURE_NONE)
        return;
    if (!find_program(query->name, program)) {
        fail(why, FAILURE_SYSTEM, "it needs %s, which is not on PATH; install it", query->name);
        return;
    }
    if (!within->is_on) { /* a wrapper may have a PATH of its own */
        (void)snprintf(program, PATH_MAX, "%s", query->name);
        return;
    }
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/places", folder);
    buffer answer = {0};
    grade ignored;
    if (supervisor_call(folder, ask, (void *)query, &ignored, why) &&
        whole_file_read(path, &answer, why)) {
        take_places(query, buffer_span(&answer), within, program);
        confinement_allow_toolchain(within, program);
        confinement_prefer(within, program);
    }
    buffer_free(&answer);
}

void toolchain_find_interpreter(toolchain *self, span script, confinement *within,
                                const char *folder)
{
    char line[PATH_MAX];
    char found[PATH_MAX];
    span first = take_line(&portable_kernel, &script);
    (void)snprintf(line, sizeof line, "%.*s", (int)first.length, first.at);
    if (!within->is_on || !span_starts_with(first, "#!"))
        return;
    char *rest = NULL;
    const char *word = strtok_r(line + 2, " \t", &rest);
    while (word && (*word == '-' || strcmp(basename(word), "env") == 0))
        word = strtok_r(NULL, " \t", &rest);
    if (!word || !find_program(basename(word), found))
        return;
    bool is_python = span_starts_with(span_of(basename(word)), "python");
    if (is_python || strcmp(basename(word), "node") == 0)
        toolchain_find(self, is_python ? TOOL_PYTHON : TOOL_NODE, within, folder);
    else
        confinement_allow_toolchain(within, found);
}
