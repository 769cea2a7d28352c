#include "judge/check_input.h"

#include "batch/pipeline.h"

typedef struct checking {
    answer_style style; /* a copy, which the workers may read while the checker changes */
    checker *with;
} checking;

static bool needs_move(void *context, const result *row)
{
    return has_move(((const checking *)context)->style, blue_wins(&row->game));
}

static bool fail_with_problem(const section *place, const result *row, failure *why)
{
    buffer problem = {0};
    problem_append(place, row, &problem);
    if (buffer_text(&problem))
        fail(why, FAILURE_DAMAGE, "%s", problem.bytes);
    buffer_free(&problem);
    return fail_memory(why); /* unless the problem is there already */
}

static bool check_section(void *context, const section *place, failure *why)
{
    for (size_t i = 0; i < place->count; i++) {
        const result *row = &place->results[i];
        if (row->status != TREECOLOR_STATUS_OK)
            return fail_with_problem(place, row, why);
        kept_tree kept = row->tree ? *row->tree : (kept_tree){0};
        checker_judge(((checking *)context)->with,
                      &(checked_case){blue_wins(&row->game), kept.board, kept.x});
    }
    return true;
}

bool check_input(const void *context, const char *path, checker *to, failure *why)
{
    checking self = {.style = to->style, .with = to};
    consumer sink = {.context = &self, .wants_tree = needs_move, .take = check_section};
    listing input = {0};
    bool is_read =
        listing_add(&input, path, why) && pipeline_run(context, &input, &sink, NULL, NULL, why);
    listing_free(&input);
    return is_read;
}
