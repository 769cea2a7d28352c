#include "judge/run/grade_rows.h"

#include <inttypes.h>

#include "base/utf8.h"

static void append_cell(csv_care care, span text, arena *scratch, buffer *to)
{
    size_t start = to->length;
    text = utf8_repair(text, scratch);
    buffer_append(to, text.at, text.length);
    csv_protect_cell(care, start, to);
}

bool grade_rows_append(const grading *done, csv_care care, buffer *to)
{
    arena scratch = {0};
    buffer_append_text(to, "solution,verdict,passed,cases,seconds,file,case_no,message\n");
    for (const entrant *who = done->entrants; who < done->entrants + done->count; who++) {
        const grade *graded = &who->graded;
        append_cell(care, span_of(who->program.path), &scratch, to);
        buffer_printf(to, ",%s,%" PRIu64 ",%" PRIu64 ",%.3f,", verdict_name(graded->verdict),
                      graded->passed, done->tests->cases, graded->seconds);
        if (who->case_no > 0) {
            append_cell(care, test_at(done->tests, who->failed)->name, &scratch, to);
            buffer_printf(to, ",%" PRIu64 ",", who->case_no);
        } else {
            buffer_append_text(to, ",,");
        }
        append_cell((csv_care){.is_for_terminal = true}, span_of(graded->message), &scratch,
                    to); /* a solution may have written it */
        buffer_append_text(to, "\n");
    }
    bool has_memory = !scratch.failed && !to->failed;
    arena_free(&scratch);
    return has_memory;
}
