#include "judge/test_text.h"

#include "batch/pipeline.h"
#include "judge/answer_line.h"

/* The run has one thread, so this may write to the study. */
static bool try_mistakes(void *context, instance *solved, result *row, inspection memory)
{
    test_study *study = context;
    exposure exposed = {0};
    bool is_tried = !study->tries_mistakes ||
                    mistakes_try(solved, &row->game, LAYOUT_LEVEL, memory.scratch, &exposed);
    study->caught |= exposed.caught;
    return is_tried;
}

static bool take_cases(void *context, const section *place, failure *why)
{
    test_study *study = context;
    for (const result *row = place->results; row < place->results + place->count; row++) {
        if (row->status != TREECOLOR_STATUS_OK)
            return fail(why, FAILURE_SYSTEM, "a test is not valid: %.*s", (int)row->cause.length,
                        row->cause.at);
        study->reached.max_n =
            row->game.n > study->reached.max_n ? row->game.n : study->reached.max_n;
        study->reached.max_cases++;
        study->reached.max_total_n += row->game.n;
        if (!answer_line_append(study->style, &row->game, &study->answers))
            return fail_memory(why);
    }
    return true;
}

bool test_text_study(span test, test_study *study, failure *why)
{
    settings options = settings_default();
    options.threads = 1;
    study->caught = 0;
    study->reached = (test_limits){0};
    return pipeline_run_bytes(
        &options, test, &(consumer){.context = study, .inspect = try_mistakes, .take = take_cases},
        why);
}
