/* treecolor audit */
#include "audit/fill.h"
#include "audit/reports.h"
#include "cli/command.h"
#include "cli/messages.h"
#include "cli/reading.h"
#include "cli/writing.h"
#include "io/safe_file.h"
#include "report/case_text.h"

enum { LEAST_LIMIT = 5 /* smaller trees cannot catch every mistake */ };

static bool is_to_standard_output(const char *path)
{
    return path && is_standard_stream(path);
}

static bool check_destinations(reading *run, const arguments *given, failure *why)
{
    const char *html = argument(given, "html");
    const char *fill = argument(given, "fill");
    if (html && fill && is_one_output(html, fill))
        return fail(why, FAILURE_USAGE, "--html and --fill cannot both write to %s", html);
    if (argument(given, "json") && (is_to_standard_output(html) || is_to_standard_output(fill)))
        return fail(why, FAILURE_USAGE, "--json takes standard output, so name a file, not -");
    return reading_protect_inputs(run, NULL, why) && reading_protect_inputs(run, html, why) &&
           reading_protect_inputs(run, fill, why);
}

static bool write_page(const audit *found, const arguments *given, const char *path, failure *why)
{
    warn_of_extension(path, ".html", NULL);
    arena memory = {0};
    buffer page = {0};
    audit_append_html(found, describe_inputs(given, &memory), &page);
    page.failed |= memory.failed;
    arena_free(&memory);
    return save_and_free(path, &page, why);
}

static bool write_fill(const audit *found, const char *path, failure *why)
{
    mistake_set survivors = audit_survivors(found);
    mistake_set reached = fillable_mistakes(survivors, audit_format(found), found->rules.layout);
    for (mistake which = 0; which < MISTAKE_COUNT; which++)
        if (mistake_set_has(survivors & ~reached, which))
            say("no case in the first input's format can catch %s; name another input first",
                mistake_texts[which].name);

    unsigned written_keys = 1U << KEY_TREE | 1U << KEY_N | 1U << KEY_X;
    bool has_names = audit_format(found) == FORMAT_JSON || audit_format(found) == FORMAT_CSV;
    if (has_names && (found->rules.names.given & written_keys))
        say("--fill writes the names root, n and x, so read its cases without --field; "
            "'treecolor convert' gives your tests the same names");

    warn_of_extension(path, case_extension(audit_format(found)), NULL);
    buffer cases = {0};
    if (fill_append(survivors, audit_format(found), &found->rules, &cases, why))
        return save_and_free(path, &cases, why);
    buffer_free(&cases);
    return false;
}

static bool print_report(const audit *found, bool as_json, failure *why)
{
    buffer text = {0};
    if (as_json)
        audit_append_json(found, &text);
    else
        audit_append_text(found, &text);
    return print_and_free(&text, why);
}

/* The files come first, so that a closed pipe does not cost them. */
static bool write_reports(const audit *found, const arguments *given, failure *why)
{
    const char *html = argument(given, "html");
    const char *fill = argument(given, "fill");
    if ((html && !write_page(found, given, html, why)) || (fill && !write_fill(found, fill, why)))
        return false;
    return is_to_standard_output(html) || is_to_standard_output(fill) ||
           print_report(found, argument(given, "json"), why);
}

static exit_code audit_inputs(reading *run, const arguments *given, failure *why)
{
    audit found;
    uint64_t max_n = 0;
    if (!argument_count(given, "max-n", LEAST_LIMIT, MAX_NODES, &max_n, why))
        return EXIT_RUN_FAILED;
    consumer sink = audit_start(&found, &run->settings.rules, max_n);
    exit_code code = EXIT_RUN_FAILED;
    if (reading_run(run, &sink, why) && write_reports(&found, given, why)) {
        reading_summarise(run);
        code = reading_exit_code(run);
        if (code == EXIT_ALL_OK && audit_survivors(&found))
            code = EXIT_SOME_NOT_OK;
    }
    audit_free(&found);
    return code;
}

static int run_audit(const arguments *given, failure *why)
{
    reading run;
    exit_code code = EXIT_RUN_FAILED;
    if (reading_start(&run, given, why) && check_destinations(&run, given, why))
        code = audit_inputs(&run, given, why);
    reading_free(&run);
    return (int)code;
}

const command audit_command = {
    .name = "audit",
    .operands = "[INPUT...]",
    .summary = "Tell whether a corpus of tests would catch a wrong solution.",
    .details = "Reports the verdict balance, sizes, heights, winning regions, close cases and\n"
               "duplicates, and which of the usual mistaken solutions survive every case.\n"
               "\n"
               "Exit code: 0 no mistake survives and every record is ok, 1 otherwise,\n"
               "2 the run failed, 3 some input was unreadable.",
    .options =
        (const option_spec[]){
            {"max-n", 0, "N",
             "the problem's limit on n, to tell whether the tests\nare large enough"},
            {"json", 0, NULL, "print the report as JSON"},
            {"html", 0, "FILE", "also write it as one self-contained page"},
            {"fill", 0, "FILE", "write small cases that catch every survivor"},
            {"quiet", 'q', NULL, "show no summary and no progress bar"},
            {0},
        },
    .reads_instances = true,
    .reading_help = READING_THREADS | READING_SYNTAX | READING_CHECKS,
    .run = run_audit,
};
