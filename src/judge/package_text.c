#include "judge/package_text.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/bits.h"
#include "base/number.h"
#include "base/siphash.h"
#include "judge/embedded_files.h"
#include "report/json_writer.h"

/* Appends `text` with `from` replaced wherever it stands. */
static void append_replacing(span text, const char *from, span value, buffer *to)
{
    for (const char *at; (at = memmem(text.at, text.length, from, strlen(from)));) {
        buffer_append(to, text.at, (size_t)(at - text.at));
        buffer_append(to, value.at, value.length);
        text = span_between(at + strlen(from), span_end(text));
    }
    buffer_append(to, text.at, text.length);
}

/* Of version 4 in its form, but the same for the same problem. */
static void append_uuid(const package_options *options, buffer *to)
{
    hash128 hash_key = {options->seed,
                        options->limits.max_n << 8 | options->subtask_count << 2 | options->style};
    hash128 bits = siphash(hash_key, options->limits.max_total_n << 32 ^ options->limits.max_cases,
                           span_of(options->name));
    buffer_printf(to, "%08" PRIx64 "-%04" PRIx64 "-4%03" PRIx64 "-%04" PRIx64 "-%012" PRIx64,
                  bits.low >> 32, (bits.low >> 16) & 0xFFFF, bits.low & 0xFFF,
                  0x8000 | bits.high >> 50, bits.high & bits_below(48));
}

static void append_for_tex(const char *text, buffer *to)
{
    for (; *text; text++) {
        if (is_one_of(*text, "\\~^"))
            buffer_printf(to, "\\text%s{}",
                          *text == '\\'  ? "backslash"
                          : *text == '~' ? "asciitilde"
                                         : "asciicircum");
        else
            buffer_printf(to, "%s%c", is_one_of(*text, "#$%&_{}") ? "\\" : "", *text);
    }
}

static void append_seconds(uint64_t milliseconds, buffer *to)
{
    buffer_printf(to, "%" PRIu64 ".%03" PRIu64, milliseconds / 1000, milliseconds % 1000);
    while (!to->failed && to->bytes[to->length - 1] == '0')
        to->length--;
    to->length -= !to->failed && to->bytes[to->length - 1] == '.';
}

/* In groups of three digits, for TeX's mathematics. */
static void append_grouped(uint64_t value, buffer *to)
{
    char digits[NUMBER_ROOM];
    const char *end = write_unsigned(digits, value);
    for (const char *at = digits; at < end; at++)
        buffer_printf(to, "%s%c", at > digits && (end - at) % 3 == 0 ? "\\," : "", *at);
}

static void append_scoring(const package_options *options, buffer *to)
{
    static const char rule[] =
        "The tests are in groups. To get the points of a group, solve all of its tests.";
    bool is_tex = !options->is_statement_markdown;
    if (is_tex)
        buffer_printf(
            to,
            "\\section*{Scoring}\n\n%s\n\n\\begin{center}\n\\begin{tabular}{|r|r|l|}\n\\hline\n"
            "Group & Points & Limit \\\\ \\hline\n",
            rule);
    else
        buffer_printf(to, "## Scoring\n\n%s\n\n| Group | Points | Limit |\n|---|---|---|\n", rule);
    for (size_t i = 0; i < options->subtask_count; i++) {
        buffer_printf(to,
                      is_tex ? "%zu & %" PRIu64 " & $n \\le " : "| %zu | %" PRIu64 " | $n \\le ",
                      i + 1, options->subtasks[i].points);
        append_grouped(options->subtasks[i].max_n, to);
        buffer_append_text(to, is_tex ? "$ \\\\ \\hline\n" : "$ |\n");
    }
    buffer_append_text(to, is_tex ? "\\end{tabular}\n\\end{center}\n\n" : "\n");
}

static void append_output_section(answer_style style, buffer *to)
{
    if (style == STYLE_MOVE)
        buffer_append_text(to, embedded_text("templates", "output_move.tex"));
    else
        buffer_printf(to,
                      "For each test case, print one line: \\texttt{%s} if Blue can win, and "
                      "otherwise \\texttt{%s}.\n",
                      verdict_word(style, true), verdict_word(style, false));
}

/* In MiB: what judges allow anyway, or else room for the longest line in each case. */
static uint64_t output_limit(const test_limits *limits)
{
    enum { USUAL_MIB = 8, LONGEST_LINE = sizeof "YES 9999999\r\n" };
    uint64_t cases =
        limits->max_cases < limits->max_total_n ? limits->max_cases : limits->max_total_n;
    uint64_t needed = (cases * LONGEST_LINE >> 20) + 1;
    return needed > USUAL_MIB ? needed : USUAL_MIB;
}

static bool append_number(const package_options *options, const subtask *group, span name,
                          buffer *to)
{
    uint64_t points = 0;
    for (size_t i = 0; i < options->subtask_count; i++)
        points += options->subtasks[i].points;
    static const char *const names[] = {"MAX_N",        "MAX_CASES",    "MAX_TOTAL_N", "POINTS",
                                        "MEMORY_LIMIT", "OUTPUT_LIMIT", "SEED"};
    const uint64_t values[] = {group ? group->max_n : options->limits.max_n,
                               options->limits.max_cases,
                               options->limits.max_total_n,
                               group ? group->points : points,
                               options->memory_mib,
                               output_limit(&options->limits),
                               options->seed};
    size_t prefix = span_starts_with(name, "GROUPED_") ? strlen("GROUPED_") : 0;
    int index = span_find(span_between(name.at + prefix, span_end(name)), names, COUNT_OF(names));
    if (index >= 0 && prefix > 0)
        append_grouped(values[index], to);
    else if (index >= 0)
        buffer_printf(to, "%" PRIu64, values[index]);
    return index >= 0;
}

static bool append_phrase(const package_options *options, span name, buffer *to)
{
    static const char *const styles[] = {
        [STYLE_BOOL] = "STYLE_BOOL", [STYLE_YESNO] = "STYLE_YESNO", [STYLE_MOVE] = "STYLE_MOVE"};
    static const char *const names[] = {"STYLE",   "STYLE_NAME", "PROTOCOL", "TYPE",
                                        "GRADING", "TASK",       "NOTES"};
    bool is_scored = options->subtask_count > 0;
    bool has_moves = options->style == STYLE_MOVE;
    const char *values[] = {
        styles[options->style],
        style_name(options->style),
        options->spec == SPEC_POLYGON ? "PROTOCOL_TESTLIB" : "PROTOCOL_KATTIS",
        is_scored ? "scoring" : "pass-fail",
        is_scored ? "type: scoring\ngrading:\n  show_test_data_groups: true\n" : "",
        has_moves ? "Find a node $y$ with which Blue wins however well Red plays, or report\nthat "
                    "there is none."
                  : "Is there a node $y$ with which Blue wins however well Red plays?",
        embedded_text("templates", has_moves ? "notes_move.tex" : "notes_verdict.tex"),
    };
    int index = span_find(name, names, COUNT_OF(names));
    if (index >= 0)
        buffer_append_text(to, values[index]);
    return index >= 0;
}

static void append_author_line(const package_options *options, buffer *to)
{
    if (!options->author)
        return;
    buffer_append_text(to, options->spec == SPEC_LEGACY ? "author: " : "credits: ");
    json_append_string(to, span_of(options->author));
    buffer_append_text(to, "\n");
}

/* A string of JSON is one of YAML too. */
static void append_yaml_name(const char *name, buffer *to)
{
    bool is_plain = strchr(name, ' ') != NULL; /* one word may be true, or null */
    for (const char *at = name; *at; at++)
        is_plain &= is_letter(*at) || (*at == ' ' && at > name && at[1]);
    if (is_plain)
        buffer_append_text(to, name);
    else
        json_append_string(to, span_of(name));
}

static void append_subtask_limits(const package_options *options, buffer *to)
{
    if (options->subtask_count == 0)
        buffer_append_text(to, "MAX_N");
    for (size_t i = 0; i < options->subtask_count; i++)
        buffer_printf(to, "%s%" PRIu64, i > 0 ? ", " : "", options->subtasks[i].max_n);
}

static bool append_value(const package_options *options, const subtask *group, span name,
                         buffer *to)
{
    if (span_is(name, "UUID"))
        append_uuid(options, to);
    else if (span_is(name, "TIME_LIMIT"))
        append_seconds(options->milliseconds, to);
    else if (span_is(name, "TIME_RESOLUTION")) /* of which the limit must be a multiple */
        append_seconds(options->milliseconds % 1000 == 0 ? 1000 : options->milliseconds, to);
    else if (span_is(name, "NAME"))
        append_for_tex(options->name, to);
    else if (span_is(name, "YAML_NAME"))
        append_yaml_name(options->name, to);
    else if (span_is(name, "AUTHOR_LINE"))
        append_author_line(options, to);
    else if (span_is(name, "SUBTASK_MAX_N"))
        append_subtask_limits(options, to);
    else if (span_is(name, "OUTPUT"))
        append_output_section(options->style, to);
    else if (span_is(name, "SCORING") && options->subtask_count > 0)
        append_scoring(options, to);
    else
        return span_is(name, "SCORING") || append_number(options, group, name, to) ||
               append_phrase(options, name, to);
    return true;
}

void template_append(const package_options *options, const subtask *group, span text, buffer *to)
{
    const char *end = span_end(text);
    for (const char *at = text.at; at < end; at++) {
        const char *closer = *at == '@' ? memchr(at + 1, '@', (size_t)(end - at - 1)) : NULL;
        if (closer && append_value(options, group, span_between(at + 1, closer), to))
            at = closer;
        else
            buffer_append(to, at, 1);
    }
}

void statement_append(const package_options *options, buffer *to)
{
    span own = options->statement;
    template_append(options, NULL,
                    own.at ? own : span_of(embedded_text("templates", "problem.en.tex")), to);
}

span statement_figure(void)
{
    const embedded_file *figure = embedded_next("figure", NULL);
    return (span){figure->text, figure->length};
}

void solution_append(const package_options *options, span text, buffer *to)
{
    static const char *const prints[][3] = {
        {[STYLE_MOVE] = "printf(\"NO\\n\") : printf(\"YES %d\\n\", y)",
         [STYLE_YESNO] = "printf(\"NO\\n\") : printf(\"YES\\n\")",
         [STYLE_BOOL] = "printf(\"false\\n\") : printf(\"true\\n\")"},
        {[STYLE_MOVE] = "\"NO\" if y == x else f\"YES {y}\"",
         [STYLE_YESNO] = "\"NO\" if y == x else \"YES\"",
         [STYLE_BOOL] = "\"false\" if y == x else \"true\""},
    };
    const char *const *print = prints[!span_contains(text, prints[0][STYLE_MOVE])];
    append_replacing(text, print[STYLE_MOVE], span_of(print[options->style]), to);
}
