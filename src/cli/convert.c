/* treecolor convert */
#include <inttypes.h>

#include "base/name_set.h"
#include "base/number.h"
#include "base/utf8.h"
#include "cli/command.h"
#include "cli/messages.h"
#include "cli/summary.h"
#include "cli/writing.h"
#include "convert/conversion.h"
#include "io/safe_file.h"
#include "report/prose.h"

enum { SOLVED_STATUSES = TREECOLOR_STATUS_WRONG_ANSWER + 1 };

/* Under such a name, a field would be read back as part of the case. */
static bool is_our_key(const reading *run, span name)
{
    (void)run;
    return usual_key(name).key != KEY_OTHER;
}

static bool read_style(const arguments *given, convert_plan *plan, failure *why)
{
    enum { KEEP, FIX, DROP };
    static const char *const choices[] = {"keep", "fix", "drop"};
    int answers = KEEP;
    case_style *style = &plan->style;
    if (!read_case_style(given, "to", style, why) ||
        !argument_choice(given, "answers", choices, COUNT_OF(choices), &answers, why))
        return false;
    plan->fixes_answers = answers == FIX;
    style->with_answers = answers != DROP;
    style->with_ids = true;
    style->escaping =
        (csv_escaping){.is_verbatim = argument(given, "verbatim"), .is_for_reading = true};
    return style->format != FORMAT_EDGES || answers != FIX ||
           fail(why, FAILURE_USAGE,
                "edges has no place for answers; 'treecolor judge answer' writes them apart");
}

static bool add_column(const reading *run, treecolor_field field, bool is_named, convert_plan *plan,
                       failure *why)
{
    span name = span_of(field_names[field]);
    if (is_our_key(run, name))
        return !is_named ||
               fail(why, FAILURE_USAGE,
                    "--with cannot add %s, which is a part of the case; --keep own_%s=%s "
                    "writes the record's own",
                    name.at, name.at, name.at);
    if (name_is_among(name, run->kept.as, run->kept.count))
        return fail(why, FAILURE_USAGE,
                    "--with and --keep both write %s; rename yours, as in --keep own_%s=%s",
                    name.at, name.at, name.at);
    columns_add(&plan->added, field);
    return true;
}

static bool read_fields(reading *run, const arguments *given, convert_plan *plan, failure *why)
{
    if (!read_keep_option(run, given, is_our_key, why))
        return false;
    for (const option_use *use = given->uses; use < given->uses + given->use_count; use++) {
        column_list columns = {0};
        if (strcmp(use->option->name, "with") == 0 && !columns_parse(use->value, &columns, why))
            return false;
        for (size_t i = 0; i < columns.count; i++)
            if (!add_column(run, columns.fields[i], columns.count < FIELD_COUNT, plan, why))
                return false;
    }
    run->settings.columns = plan->added;
    run->settings.rules.lists_all_fields = !argument(given, "keep");
    run->settings.rules.keeps_origins = true;
    return format_holds_fields(plan->style.format) || run->kept.count + plan->added.count == 0 ||
           fail(why, FAILURE_USAGE, "only json and csv have a place for the fields of --%s",
                run->kept.count > 0 ? "keep" : "with");
}

static bool read_slice(reading *run, const arguments *given, convert_plan *plan, failure *why)
{
    const char *text = argument(given, "slice");
    uint64_t start = 0;
    uint64_t end = SLICE_PARTS;
    if (text) {
        const char *dots = read_digits(text, text + strlen(text), &start);
        if (dots == text || strncmp(dots, "..", 2) != 0 || !number_parse_count(dots + 2, &end) ||
            start >= end || end > SLICE_PARTS)
            return fail(
                why, FAILURE_USAGE,
                "--slice must be A..B with A below B, from 0 to 100, such as 0..90; not '%s'",
                text);
        columns_add(&run->settings.columns, TREECOLOR_FIELD_SHAPE_HASH);
    }
    plan->slice_start = (unsigned)start;
    plan->slice_end = (unsigned)end;
    return argument_once(given, "slice", why);
}

static bool read_statuses(const arguments *given, convert_plan *plan, failure *why)
{
    const unsigned usual = (1U << SOLVED_STATUSES) - 1 - (1U << TREECOLOR_STATUS_N_MISMATCH);
    plan->statuses = argument(given, "only") ? 0 : usual;
    for (const option_use *use = given->uses; use < given->uses + given->use_count; use++) {
        span rest = strcmp(use->option->name, "only") == 0 ? span_of(use->value) : (span){0};
        for (span name; take_listed(&rest, &name);) {
            int status = span_find(name, status_names, SOLVED_STATUSES);
            if (status < 0)
                return fail(why, FAILURE_USAGE,
                            "--only must be ok, constraint, n-mismatch or wrong-answer, not '%s'; "
                            "--rejects gets the records that are not solved",
                            excerpt_of(name).text);
            plan->statuses |= 1U << status;
        }
    }
    return true;
}

static bool read_destination(const arguments *given, convert_plan *plan, failure *why)
{
    plan->path = argument(given, "output");
    if (!argument_count(given, "cases-per-file", 1, UINT64_MAX, &plan->cases_per_file, why))
        return false;
    bool is_numbered = plan->cases_per_file > 0;
    if (is_numbered && (is_standard_stream(plan->path) || *plan->path == '\0'))
        return fail(why, FAILURE_USAGE, "--cases-per-file needs a directory: add -o DIRECTORY");
    if (!is_numbered && plan->path) {
        plan->compression = compression_by_extension(span_of(plan->path));
        warn_of_extension(plan->path, case_extension(plan->style.format),
                          "--to chooses the format");
    }
    if (!argument(given, "gzip"))
        return true;
    if (plan->compression != CONTAINER_NONE && plan->compression != CONTAINER_GZIP)
        return fail(why, FAILURE_USAGE, "--gzip does not go with the name %s", plan->path);
    plan->compression = CONTAINER_GZIP;
    return true;
}

static void say_outcome(const reading *run, const conversion *done, const arguments *given)
{
    const uint64_t *counts = done->counts.by_disposition;
    warn_of_unseen_names(run, "keep");
    if (done->counts.nested_cases > 0)
        say("warning: in %" PRIu64
            " case%s a field has a key such as root, and may read back as a further case",
            done->counts.nested_cases, plural(done->counts.nested_cases));
    if (done->counts.unrepresentable > 0)
        say_plainly("%.*s", (int)done->first_unrepresentable.length,
                    done->first_unrepresentable.bytes);
    if (done->counts.unrepresentable > 1)
        say("the format cannot hold %" PRIu64 " cases, of which that is the first",
            done->counts.unrepresentable);
    if (run->is_quiet)
        return;
    reading_summarise(run);
    say_names(&done->renamed, "written as own_NAME, since we write that name");
    if (done->lost.length > 0 && !format_holds_fields(done->plan->style.format))
        say("only json and csv have a place for fields");
    if (done->counts.conflicts > 0)
        say("%" PRIu64 " of the duplicates had the opposite answer to the first",
            done->counts.conflicts);
    say("%" PRIu64 " written, %" PRIu64 " filtered, %" PRIu64 " duplicate%s, %" PRIu64
        " rejected%s",
        counts[ROW_WRITTEN], counts[ROW_FILTERED], counts[ROW_DUPLICATE],
        plural(counts[ROW_DUPLICATE]), counts[ROW_REJECTED],
        counts[ROW_REJECTED] > 0 && !argument(given, "rejects") ? "; --rejects FILE keeps those"
                                                                : "");
}

static bool finish_summary(output *summary, reading *run, const conversion *done, failure *why)
{
    name_set_merge(&run->report.remarks.lost, buffer_span(&done->lost));
    if (run->report.remarks.lost.failed)
        return fail_memory(why);
    const uint64_t *counts = done->counts.by_disposition;
    const named_count dispositions[] = {{"written", counts[ROW_WRITTEN]},
                                        {"filtered", counts[ROW_FILTERED]},
                                        {"duplicates", counts[ROW_DUPLICATE]},
                                        {"rejected", counts[ROW_REJECTED]},
                                        {"conflicting_duplicates", done->counts.conflicts}};
    return summary_file_finish(summary, run, dispositions, COUNT_OF(dispositions), why);
}

/* No output gets its name until all are stored. The rejects go with the cases. */
static exit_code convert(reading *run, convert_plan *plan, const arguments *given, failure *why)
{
    const char *rejects_path = argument(given, "rejects");
    warn_of_extension(rejects_path, ".jsonl", NULL);
    destination to;
    output *rejects = NULL;
    output *summary = NULL;
    conversion work = {0};
    consumer sink;
    bool is_whole = destination_open(&to, plan, &run->inputs, why) &&
                    (!rejects_path || (rejects = output_open(rejects_path, plan->threads, why))) &&
                    summary_file_open(run, given, &summary, why) &&
                    conversion_start(&work, plan, &to, rejects, &sink, why) &&
                    reading_run(run, &sink, why) && destination_finish(&to, why) &&
                    output_finish(rejects, why) && finish_summary(summary, run, &work, why);
    output_ending ending =
        is_whole ? reading_ending(run, given, output_is_partial(to.out)) : OUTPUT_ABANDONED;
    is_whole &= destination_close(&to, ending, why);
    is_whole &= output_close(rejects, is_whole ? ending : OUTPUT_ABANDONED, why);
    is_whole &= output_close(summary, is_whole ? OUTPUT_COMPLETE : OUTPUT_ABANDONED, why);
    exit_code code = is_whole ? reading_exit_code(run) : EXIT_RUN_FAILED;
    if (is_whole) {
        say_outcome(run, &work, given);
        suggest_output_option(run, given, case_extension(plan->style.format));
    }
    conversion_free(&work);
    return code == EXIT_ALL_OK && work.counts.unrepresentable > 0 ? EXIT_SOME_NOT_OK : code;
}

static int run_convert(const arguments *given, failure *why)
{
    reading run;
    convert_plan plan = {&run.settings.rules, .is_unique = argument(given, "unique")};
    exit_code code = EXIT_RUN_FAILED;
    if (reading_start(&run, given, why) && read_style(given, &plan, why) &&
        read_fields(&run, given, &plan, why) && read_slice(&run, given, &plan, why) &&
        read_statuses(given, &plan, why) && read_destination(given, &plan, why) &&
        reading_protect_from_all(&run, given, (const char *[]){"rejects", "summary", NULL}, why)) {
        plan.threads = run.settings.threads;
        code = convert(&run, &plan, given, why);
    }
    reading_free(&run);
    return (int)code;
}

const command convert_command = {
    .name = "convert",
    .operands = "[INPUT...]",
    .summary = "Write the solved cases back out, cleaned and in any format.",
    .details = "Cases keep their order and all their fields, and are spelled as gen spells them.\n"
               "Every record is written, filtered, a duplicate or rejected; one with a wrong n\n"
               "is rejected unless --only names it. --format names the input's format.\n"
               "\n"
               "Exit code: 0 every record is ok, 1 some record is not, or does not fit the\n"
               "format, 2 the run failed, 3 some input was unreadable.",
    .options =
        (const option_spec[]){
            OUTPUT_OPTION,
            {"to", 0, "FORMAT", "json or jsonl (the default), text, csv or edges"},
            {"answers", 0, "WHICH", "keep the record's own (the default), fix all, or drop"},
            {"only", 0, "STATUS,...",
             "only cases that are ok, constraint, n-mismatch or\nwrong-answer"},
            {"unique", 0, NULL, "only the first of cases with the same tree and x"},
            {"slice", 0, "A..B",
             "only cases whose shape_hash is in this range of 100\nparts, such as 0..90"},
            {"keep", 0, "NAME,...",
             "carry only these fields, or with '' none; NEW=NAME\nrenames one"},
            {"with", 0, "COLUMN,...", "add these columns of solve, such as file or left_size"},
            {"rejects", 0, "FILE", "JSON Lines for each record that cannot be written"},
            SUMMARY_OPTION,
            {"cases-per-file", 0, "N",
             "write numbered files in the directory -o, in place of\nany that it has"},
            {"gzip", 0, NULL, "compress as BGZF"},
            EDGE_ORDER_OPTION,
            {"verbatim", 0, NULL, "in csv, copy text exactly, with no spreadsheet guard"},
            {"keep-going", 0, NULL, "name the output even if an input was unreadable"},
            {"quiet", 'q', NULL, "show no summary and no progress bar"},
            {0},
        },
    .reads_instances = true,
    .reading_help = READING_THREADS | READING_SYNTAX | READING_CHECKS,
    .run = run_convert,
};
