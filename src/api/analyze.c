/* One tree in memory. */
#include "api/handles.h"

typedef struct question {
    const int64_t *labels;
    const bool *present;
    size_t count;
    int64_t x;
    const int64_t *y; /* NULL for blue's best */
} question;

static void play(analysis *self, const question *asked, posed_game *game, result *row)
{
    arena *scratch = &self->solver.scratch;
    label_array array;
    if (asked->count > SIZE_MAX / 4 || !label_array_start(&array, asked->count, scratch)) {
        scratch->failed = true;
        return;
    }
    for (size_t i = 0; i < asked->count; i++) {
        bool is_present = !asked->present || asked->present[i];
        label_array_add(&array, is_present, is_present ? asked->labels[i] : 0);
    }
    poser with = {.rules = self->solver.rules, .scratch = scratch, .kept = &self->kept};
    treecolor_status status = pose_array(&with, &array, &game->tree);
    solver_play(&self->solver, game, status, with.cause, &self->kept, row);
}

static treecolor_error score_reply(instance *solved, int64_t y, arena *scratch, outcome *game)
{
    tree expanded;
    uint32_t x_node;
    uint32_t y_node = 0;
    if (!instance_expand(solved, scratch, &expanded, &x_node))
        return TREECOLOR_ERROR_MEMORY;
    if (find_label(expanded.label, expanded.n, y, &y_node) != 1 || y_node == x_node)
        return TREECOLOR_ERROR_REPLY;
    game->blue_score = tree_reply_score(&expanded, x_node, y_node);
    return TREECOLOR_SUCCESS;
}

static treecolor_error answer_with(analysis *self, const settings *options, const question *asked)
{
    arena_reset(&self->solver.scratch);
    arena_reset(&self->kept);
    self->cells.length = 0;
    self->solver.rules = &options->rules;
    self->solver.wants_measures = columns_need_measures(&options->columns);

    posed_game game = {.x = asked->x};
    result row = {0};
    play(self, asked, &game, &row);
    if (self->solver.scratch.failed || self->kept.failed)
        return TREECOLOR_ERROR_MEMORY;
    if (asked->y && is_solved(row.status)) {
        treecolor_error error =
            score_reply(&game.tree, *asked->y, &self->solver.scratch, &row.game);
        if (error != TREECOLOR_SUCCESS)
            return error;
    }
    section place = {.results = &row, .count = 1};
    return cell_table_append(&place, &row, &self->cells) ? TREECOLOR_SUCCESS
                                                         : TREECOLOR_ERROR_MEMORY;
}

static treecolor_error ask(const treecolor_options *options, const question *asked,
                           treecolor_result *out)
{
    if (out)
        out->cells = NULL;
    if (!out || (!asked->labels && asked->count > 0))
        return TREECOLOR_ERROR_ARGUMENT;
    settings chosen = settings_of(options);
    treecolor_error error = answer_with(out->memory, &chosen, asked);
    if (error == TREECOLOR_SUCCESS)
        out->cells = (const cell_table *)out->memory->cells.bytes;
    if (error == TREECOLOR_ERROR_MEMORY)
        analysis_clear(out->memory);
    return error;
}

treecolor_error treecolor_analyze(const treecolor_options *options, const int64_t *labels,
                                  const bool *present, size_t count, int64_t x,
                                  treecolor_result *out)
{
    return ask(options, &(question){labels, present, count, x, NULL}, out);
}

treecolor_error treecolor_score(const treecolor_options *options, const int64_t *labels,
                                const bool *present, size_t count, int64_t x, int64_t y,
                                treecolor_result *out)
{
    return ask(options, &(question){labels, present, count, x, &y}, out);
}
