/* treecolor judge package */
#include <inttypes.h>
#include <math.h>
#include <sys/random.h>

#include "base/number.h"
#include "base/utf8.h"
#include "cli/judge.h"
#include "cli/messages.h"
#include "cli/signals.h"
#include "io/container.h"
#include "io/whole_file.h"
#include "judge/package.h"
#include "judge/package_tests.h"

/* Judges take the folder's name as the problem's short name. */
static void warn_of_name(const char *folder)
{
    span name = span_of(folder);
    while (name.length > 0 && name.at[name.length - 1] == '/')
        name.length--;
    const char *slash = memrchr(name.at, '/', name.length);
    if (slash)
        name = span_between(slash + 1, span_end(name));
    if (!span_is(name, ".") &&
        strspn(name.at, "abcdefghijklmnopqrstuvwxyz0123456789") < name.length)
        say("judges want only lower-case letters and digits in a package's name; rename '%.*s' "
            "before you import it",
            (int)name.length, name.at);
}

static bool read_subtask(const char *text, package_options *options, failure *why)
{
    enum { MOST_POINTS = 1000000 };
    subtask read = {0};
    const char *colon = read_digits(text, text + strlen(text), &read.points);
    if (*colon != ':' || read.points < 1 || read.points > MOST_POINTS ||
        !number_parse_count(colon + 1, &read.max_n) || read.max_n < LEAST_MAX_N ||
        read.max_n > MOST_MAX_N)
        return fail(
            why, FAILURE_USAGE,
            "--subtask takes POINTS:MAX_N, with points from 1 and an n from %d to %d, not '%s'",
            LEAST_MAX_N, MOST_MAX_N, text);
    read.max_n = odd_at_most(read.max_n);
    size_t count = options->subtask_count;
    if (count == MOST_SUBTASKS || (count > 0 && read.max_n <= options->subtasks[count - 1].max_n))
        return fail(
            why, FAILURE_USAGE,
            "there may be %d subtasks, each with a larger odd n than the one before; not '%s'",
            MOST_SUBTASKS, text);
    options->subtasks[options->subtask_count++] = read;
    return true;
}

static bool read_limits(const arguments *given, package_options *options, failure *why)
{
    enum { USUAL_MAX_CASES = 10000, USUAL_MAX_TOTAL_N = 200000, MOST_IN_A_TEST = 100000000 };
    for (const option_use *use = given->uses; use < given->uses + given->use_count; use++)
        if (strcmp(use->option->name, "subtask") == 0 && !read_subtask(use->value, options, why))
            return false;
    uint64_t last =
        options->subtask_count > 0 ? options->subtasks[options->subtask_count - 1].max_n : 0;
    uint64_t total = UINT64_MAX;
    if (!argument_count(given, "max-total-n", LEAST_MAX_N, MOST_IN_A_TEST, &total, why))
        return false;
    uint64_t max_n = last > 0 ? last : total < DEFAULT_MAX_N ? total : DEFAULT_MAX_N;
    if (!argument_count(given, "max-n", LEAST_MAX_N, MOST_MAX_N, &max_n, why))
        return false;
    options->limits = package_limits(max_n, USUAL_MAX_CASES, USUAL_MAX_TOTAL_N);
    if (last > 0 && options->limits.max_n != last)
        return fail(why, FAILURE_USAGE,
                    "the last subtask has the problem's limit, so leave out --max-n");
    if (total < options->limits.max_n)
        return fail(why, FAILURE_USAGE,
                    "--max-total-n must allow for one tree of the largest size");
    if (argument(given, "max-total-n"))
        options->limits.max_total_n = total;
    return argument_count(given, "max-cases", 1, MOST_IN_A_TEST, &options->limits.max_cases, why);
}

static bool read_line(const arguments *given, const char *option, const char **line, failure *why)
{
    const char *text = argument(given, option);
    bool is_one_line = true;
    for (const char *at = text; at && *at; at++)
        is_one_line &= (unsigned char)*at >= ' ';
    *line = text ? text : *line;
    return !text ||
           (is_one_line && span_trim(span_of(text)).length > 0 && utf8_is_valid(span_of(text))) ||
           fail(why, FAILURE_USAGE, "--%s needs one line of UTF-8", option);
}

/* Judges want text with no byte order mark, and LF at the end of every line. */
static void normalise_text(buffer *text)
{
    static const char mark[] = "\xEF\xBB\xBF";
    size_t from = span_starts_with(buffer_span(text), mark) ? strlen(mark) : 0;
    size_t to = 0;
    for (bool follows_cr = false; from < text->length; from++) {
        char byte = text->bytes[from];
        if (byte != '\n' || !follows_cr)
            text->bytes[to++] = (char)(byte == '\r' ? '\n' : byte);
        follows_cr = byte == '\r';
    }
    text->length = to;
    if (to > 0 && text->bytes[to - 1] != '\n')
        buffer_append_text(text, "\n");
}

static bool read_statement(const arguments *given, package_options *options, buffer *text,
                           failure *why)
{
    const char *path = argument(given, "statement");
    if (!path)
        return true;
    if (!whole_file_read(path, text, why))
        return false;
    normalise_text(text);
    if (text->failed)
        return fail_memory(why);
    options->statement = buffer_span(text);
    options->is_statement_markdown = has_extension(span_of(path), ".md");
    if (text->length == 0 || memchr(text->bytes, '\0', text->length) ||
        !utf8_is_valid(options->statement) || span_starts_with(options->statement, "%PDF"))
        return fail(why, FAILURE_USAGE, "the statement %s must be LaTeX or Markdown, in UTF-8",
                    path);
    return !options->is_statement_markdown || options->spec == SPEC_2025_09 ||
           fail(why, FAILURE_USAGE,
                "%s is Markdown, which only --spec 2025-09 takes; write it in LaTeX", path);
}

/* Kattis's formats count memory in MiB. */
static bool read_memory_limit(const arguments *given, package_options *options, failure *why)
{
    enum { MIB = 1 << 20, USUAL_MIB = 1024 };
    uint64_t bytes = (uint64_t)USUAL_MIB * MIB;
    if (!argument_size(given, "memory-limit", &bytes, why))
        return false;
    options->memory_mib = bytes / MIB;
    return (bytes > 0 && bytes % MIB == 0) ||
           fail(why, FAILURE_USAGE,
                "--memory-limit must be a whole number of MiB, such as 256M or 2G, not '%s'",
                argument(given, "memory-limit"));
}

/* Anyone can make the tests of a seed that is known. */
static bool read_seed(const arguments *given, uint64_t *seed, failure *why)
{
    if (argument(given, "seed"))
        return argument_count(given, "seed", 0, UINT64_MAX, seed, why);
    return getrandom(seed, sizeof *seed, 0) == sizeof *seed ||
           fail_errno(why, "cannot draw a seed, so give one with --seed");
}

static bool read_package_options(const arguments *given, package_options *options, failure *why)
{
    enum { NODES_A_SECOND = 200000 }; /* leaves Python a wide margin */
    static const char *const specs[] = {
        [SPEC_LEGACY] = "legacy", [SPEC_2025_09] = "2025-09", [SPEC_POLYGON] = "polygon"};
    int spec = 0;
    *options = (package_options){.style = STYLE_MOVE, .name = "Red and Blue"};
    if (given->operand_count != 1)
        return fail(why, FAILURE_USAGE, "name one folder for the package");
    if (!argument(given, "spec"))
        return fail(why, FAILURE_USAGE, "--spec is needed: legacy, 2025-09 or polygon");
    if (!argument_choice(given, "spec", specs, COUNT_OF(specs), &spec, why) ||
        !read_limits(given, options, why) || !read_memory_limit(given, options, why))
        return false;
    options->spec = (package_spec)spec;
    uint64_t whole_seconds = 2 + options->limits.max_total_n / NODES_A_SECOND;
    double seconds = (double)whole_seconds;
    if (!argument_seconds(given, "time-limit", &seconds, why))
        return false;
    options->milliseconds = (uint64_t)llround(seconds * 1000);
    return read_seed(given, &options->seed, why) &&
           (!argument(given, "style") || argument_style(given, &options->style, why)) &&
           read_line(given, "name", &options->name, why) &&
           read_line(given, "author", &options->author, why);
}

static int run_package(const arguments *given, failure *why)
{
    package_options options;
    buffer statement = {0};
    bool has_options = read_package_options(given, &options, why) &&
                       read_statement(given, &options, &statement, why);
    signals_defer(); /* or half a package would be left */
    bool is_written = has_options && package_write(given->operands[0], &options, why);
    buffer_free(&statement);
    if (!is_written)
        return EXIT_RUN_FAILED;
    if (!argument(given, "seed"))
        say("made with --seed %" PRIu64 "; keep that as secret as the tests", options.seed);
    warn_of_name(given->operands[0]);
    return EXIT_ALL_OK;
}

const command judge_package_command = {
    .name = "package",
    .operands = "DIR",
    .summary = "Write a problem package: statement, tests, validator, checker, solutions.",
    .details = "DIR must be new or empty. The tests are in the edges format. The same seed\n"
               "and options give the same package.",
    .options =
        (const option_spec[]){
            {"spec", 0, "FORMAT",
             "legacy (Kattis, DOMjudge), 2025-09 (BAPCtools)\nor polygon (CMS and other "
             "importers)"},
            {"seed", 0, "S", "of the secret tests; by default drawn at random, and shown"},
            {"max-n", 0, "N", "the most nodes in a tree, from 5; default 199999"},
            {"max-cases", 0, "N", "the most cases in a test; default 10000"},
            {"max-total-n", 0, "N", "the most nodes in a test; default 200000 or more"},
            {"subtask", 0, "POINTS:MAX_N", "a scored group; repeat it, with rising MAX_N"},
            {"style", 0, "STYLE", "move (the default), yesno or bool"},
            {"time-limit", 0, "SECONDS", "default 2, and 1 more for each 200000 nodes in a test"},
            {"memory-limit", 0, "SIZE", "default 1G"},
            {"name", 0, "TEXT", "the problem's title"},
            {"author", 0, "TEXT", "who set it"},
            {"statement", 0, "FILE", "your own, in LaTeX; for 2025-09 also FILE.md"},
            {0},
        },
    .run = run_package,
};
