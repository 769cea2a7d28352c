#include "judge/run/attempt.h"

#include "judge/check_input.h"
#include "judge/run/build.h"
#include "parse/lines.h"

enum { OUTPUT_A_CASE = 64 };

static bool check_output(const attempt *self, span output, judged_file *marked, failure *why)
{
    input_target kind = input_target_of(self->by);
    settings options = fed_settings(fed_format(self->tests, kind));
    output = output.length > 0 ? output : span_of("\n"); /* fmemopen may refuse no bytes */
    FILE *stream = fmemopen((char *)output.at, output.length, "r");
    if (!stream)
        return fail_errno(why, "cannot read an output in memory");
    checker judging;
    checker_start(&judging, answer_style_for(self->tests, kind), stream, NULL);
    bool is_checked = check_input(&options, self->input, &judging, why);
    (void)checker_finish(&judging);
    *marked = judging.output;
    (void)fclose(stream);
    return is_checked;
}

/* A driver writes each verdict at once, so a wrong one is known to have come before a crash. */
static bool is_wrong_answer(const attempt *self, const process_report *report,
                            const judged_file *marked)
{
    if (marked->found.kind == CHECK_ACCEPTED || report->ending.verdict == VERDICT_AC)
        return marked->found.kind != CHECK_ACCEPTED;
    return self->by->has_driver &&
           count_line_ends(&portable_kernel, buffer_span(&report->output)) > marked->passed;
}

static void grade_wrong_output(const judged_file *marked, grade *graded)
{
    const char *cause = marked->found.message;
    if (span_starts_with(span_of(cause), "case ")) /* the row has its own column for that */
        cause = strchr(cause, ':') + 2;
    bool may_be_style = marked->found.kind == CHECK_UNREADABLE;
    graded->verdict = VERDICT_WA;
    (void)snprintf(graded->message, sizeof graded->message, "%s%s", cause,
                   may_be_style ? "; --style says how answers are spelled" : "");
}

static bool grade_report(const attempt *self, process_report *report, grade *graded, failure *why)
{
    span output = buffer_span(&report->output);
    judged_file marked = {.passed = self->cases};
    if (!(self->answers.at && span_equals(output, self->answers)) &&
        !check_output(self, output, &marked, why))
        return false;
    if (report->ending.verdict == VERDICT_RTE)
        process_quote_error(report, false);
    *graded = report->ending;
    if (self->by->written_in == LANGUAGE_NONE && report->cannot_load)
        return fail(why, FAILURE_SYSTEM, "it cannot start: %s%s", graded->message,
                    confinement_advice(self->within));
    if (is_wrong_answer(self, report, &marked))
        grade_wrong_output(&marked, graded);
    /* A failure after the last answer counts against the last case. */
    graded->passed =
        marked.passed - (graded->verdict != VERDICT_AC && marked.passed == self->cases);
    return true;
}

bool attempt_run(void *context, const char *folder, grade *graded, failure *why)
{
    const attempt *self = context;
    process_spec spec = {self->within, (const char *const *)self->by->run.words.bytes, folder,
                         self->input, self->limits};
    spec.limits.output += OUTPUT_A_CASE * self->cases;
    process_report report = {0};
    bool is_graded = build_install(self->by, folder, why) && process_run(&spec, &report, why) &&
                     grade_report(self, &report, graded, why);
    process_report_free(&report);
    return is_graded;
}
