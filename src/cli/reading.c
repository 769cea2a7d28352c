#include "cli/reading.h"

#include <unistd.h>

#include "batch/policy.h"
#include "cli/messages.h"
#include "cli/progress.h"
#include "cli/summary.h"
#include "io/descriptor.h"
#include "io/safe_file.h"

const reading_option reading_options[] = {
    {READING_THREADS,
     {"threads", 'j', "N", "default: OMP_NUM_THREADS, else the usable processors"}},
    {READING_SYNTAX, {"format", 0, "FORMAT", "auto (the default), json, text, csv or edges"}},
    {READING_SYNTAX,
     {"encoding", 0, "NAME",
      "of texts with no byte order mark, such as windows-1252\nor gbk; default utf-8"}},
    {READING_SYNTAX, {"layout", 0, "LAYOUT", "level (the default), heap, filled or preorder"}},
    {READING_SYNTAX, {"null", 0, "TOKEN", "one more spelling of a missing child, such as -1"}},
    {READING_SYNTAX,
     {"field", 0, "ROLE=NAME,...",
      "your own key, path or column for tree, n, x, id,\n"
      "expected or input, of which the first that a record\n"
      "has counts; or with call a function whose calls in\ntest code are cases; may be repeated"}},
    {READING_SYNTAX, {"x", 0, "LABEL", "x for records that have none"}},
    {READING_CHECKS, {"strict", 0, NULL, "also require odd n, and labels that are exactly 1 to n"}},
    {READING_CHECKS,
     {"answer-files", 0, NULL,
      "check NAME.in against NAME.ans or NAME.out, 01 against\n01.a, and input1.txt against "
      "output1.txt"}},
    {READING_CHECKS,
     {"require", 0, "WHAT",
      "answers: every record has one; all: no file is left\nout or cut short; or answers,all"}},
    {READING_CHECKS, {"max-record", 0, "SIZE", "the longest single record; default 1G"}},
    {READING_TUNING, {"kernel", 0, "NAME", "one of the kernels that --version lists"}},
    {READING_TUNING, {"inflater", 0, "NAME", "one of the inflaters that --version lists"}},
    {READING_TUNING,
     {"gzip-split", 0, "WHEN",
      "inflate one gzip file on several threads: auto (the\ndefault), always or never"}},
    {0},
};

bool reading_start(reading *self, const arguments *given, failure *why)
{
    *self = (reading){.settings = settings_default(), .is_quiet = argument(given, "quiet")};
    if (!argument_once(given, "null", why))
        return false;
    for (const reading_option *each = reading_options; each->spec.name; each++) {
        const option_spec *option = &each->spec;
        bool adds_up = strcmp(option->name, "field") == 0 || strcmp(option->name, "require") == 0;
        const char *last = argument(given, option->name);
        for (const option_use *use = given->uses; use < given->uses + given->use_count; use++)
            if (use->option == option && (adds_up || use->value == last) &&
                !settings_set(&self->settings, option->name, use->value, why))
                return false;
    }
    self->settings.threads = settings_threads(&self->settings);

    for (size_t i = 0; i < given->operand_count; i++)
        if (!listing_add(&self->inputs, given->operands[i], why))
            return false;
    return (given->operand_count > 0 || listing_add(&self->inputs, "-", why)) &&
           settle_listing(&self->settings, &self->inputs, why);
}

static bool protect_from(reading *self, const struct stat *target, failure *why)
{
    for (size_t i = self->inputs.count; i-- > 0;) {
        const listed_file *file = &self->inputs.files[i];
        struct stat answers;
        if (file->answers && stat(file->answers, &answers) == 0 && is_same_file(&answers, target))
            return fail(why, FAILURE_USAGE, "the output would overwrite the answer file %s",
                        file->answers);
        if (!file->is_regular || file->device != target->st_dev || file->inode != target->st_ino)
            continue;
        bool is_expendable = file->was_found && file->size == 0;
        if (file->was_found && !is_expendable &&
            !file_holds_results(&self->settings, file->path, &is_expendable, why))
            return false;
        if (!is_expendable)
            return fail(why, FAILURE_USAGE, "the output would overwrite the input %s",
                        is_standard_stream(file->path) ? "on standard input" : file->path);
        if (!file_note_add(&self->inputs.left_out, span_of(file->path), "the output"))
            return fail_memory(why);
        listing_remove(&self->inputs, i);
    }
    return true;
}

bool reading_protect_inputs(reading *self, const char *output_path, failure *why)
{
    struct stat target;
    if (is_standard_stream(output_path))
        return fstat(STDOUT_FILENO, &target) != 0 || protect_from(self, &target, why);

    buffer partial = {0};
    bool is_safe =
        (buffer_printf(&partial, "%s" PARTIAL_SUFFIX, output_path) || fail_memory(why)) &&
        (stat(output_path, &target) != 0 || protect_from(self, &target, why)) &&
        (stat(partial.bytes, &target) != 0 || protect_from(self, &target, why));
    buffer_free(&partial);
    return is_safe;
}

bool reading_protect_from_all(reading *self, const arguments *given, const char *const *others,
                              failure *why)
{
    const char *main_path = argument(given, "output");
    for (size_t i = 0; others[i]; i++) {
        const char *path = argument(given, others[i]);
        bool is_taken = path && is_one_output(path, main_path);
        for (size_t before = 0; path && before < i; before++)
            is_taken |= argument(given, others[before]) &&
                        is_one_output(path, argument(given, others[before]));
        if (is_taken)
            return fail(why, FAILURE_USAGE,
                        "--%s needs a file of its own, but another output goes to %s", others[i],
                        is_standard_stream(path) ? "standard output" : path);
        if (path && !reading_protect_inputs(self, path, why))
            return false;
    }
    return reading_protect_inputs(self, main_path, why);
}

/* Even in a quiet run: a misspelt name for the answers would let all wrong ones pass. */
static void say_unmatched_roles(const reading *self)
{
    const parse_rules *rules = &self->settings.rules;
    unsigned unmatched = tally_unmatched_roles(&self->report.tally, rules);
    for (const own_name *each = rules->names.of; each < rules->names.of + rules->names.count;
         each++)
        if (unmatched >> each->key & 1)
            say("no record has '%.*s', which --field names for %s", each->length, each->text,
                role_names[each->key]);
}

bool reading_run(reading *self, const consumer *sink, failure *why)
{
    progress_bar bar;
    observer watcher = progress_start(&bar, listing_size(&self->inputs), self->is_quiet);
    bool finished =
        pipeline_run(&self->settings, &self->inputs, sink, &watcher, &self->report, why);
    progress_erase(&bar);
    self->problems_shown = bar.problems_shown;
    if (finished)
        say_unmatched_roles(self);
    return finished;
}

void reading_summarise(const reading *self)
{
    if (!self->is_quiet)
        say_summary(&self->report, self->problems_shown);
}

exit_code reading_exit_code(const reading *self)
{
    const tally *counted = &self->report.tally;
    if (counted->by_status[TREECOLOR_STATUS_UNREADABLE] > 0)
        return EXIT_UNREADABLE;
    return counted->by_status[TREECOLOR_STATUS_OK] < counted->rows ||
                   tally_unmatched_roles(counted, &self->settings.rules)
               ? EXIT_SOME_NOT_OK
               : EXIT_ALL_OK;
}

output_ending reading_ending(const reading *self, const arguments *given, bool is_partial)
{
    if (!is_partial || reading_exit_code(self) != EXIT_UNREADABLE || argument(given, "keep-going"))
        return OUTPUT_COMPLETE;
    const char *path = argument(given, "output");
    say("some input was unreadable, so the output stays in %s%s" PARTIAL_SUFFIX
        "; --keep-going names it anyway",
        path, argument(given, "cases-per-file") ? "/*" : "");
    return OUTPUT_UNNAMED;
}

void reading_free(reading *self)
{
    listing_free(&self->inputs);
    remarks_free(&self->report.remarks);
}
