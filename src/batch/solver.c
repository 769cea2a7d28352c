#include "batch/solver.h"

#include <inttypes.h>

#include "base/utf8.h"
#include "batch/checks.h"

static const tree_measures *measure(instance *solved, arena *scratch, arena *kept)
{
    tree_measures *measures = arena_take(kept, 1, sizeof *measures);
    return measures && instance_measure(solved, scratch, measures) ? measures : NULL;
}

static const uint64_t *hash_shape(instance *solved, arena *scratch, arena *kept)
{
    uint64_t *hash = arena_take(kept, 1, sizeof *hash);
    return hash && instance_hash_shape(solved, scratch, hash) ? hash : NULL;
}

static const kept_tree *keep_tree(instance *solved, arena *kept)
{
    kept_tree *made = arena_take(kept, 1, sizeof *made);
    if (!made || !instance_expand(solved, kept, &made->board, &made->x))
        return NULL;
    /* The labels may still be the instance's own, which end with the record. */
    int64_t *labels = arena_take(kept, made->board.n, sizeof *labels);
    made->board.label =
        labels ? memcpy(labels, made->board.label, made->board.n * sizeof *labels) : NULL;
    return made;
}

static void show_consumer(solver *self, instance *solved, arena *kept, result *row)
{
    const consumer *sink = self->sink;
    if (sink->inspect &&
        !sink->inspect(sink->context, solved, row, (inspection){&self->scratch, kept}))
        kept->failed = true;
    if (!row->tree && sink->wants_tree && sink->wants_tree(sink->context, row))
        row->tree = keep_tree(solved, kept);
}

static void refuse_x(result *row, unsigned matches, int64_t x, arena *kept)
{
    row->status = matches == 0 ? TREECOLOR_STATUS_X_ABSENT : TREECOLOR_STATUS_X_DUPLICATE;
    row->cause = arena_printf(kept, "%s labelled x = %" PRId64 "; x must be the label of one node",
                              matches == 0 ? "no node is" : "several nodes are", x);
}

static result_origin *keep_origin(const parsed_game *game, arena *kept)
{
    result_origin *made = arena_take(kept, 1, sizeof *made);
    if (made)
        *made = (result_origin){game->origin,
                                game->expected == ANSWER_UNREADABLE ? game->answer_text : (span){0},
                                NULL};
    return made;
}

static void look_up_kept(solver *self, arena *kept, result *row)
{
    const kept_names *names = self->rules->kept;
    field_value *values = row->origin->kept = arena_take(kept, names->count, sizeof *values);
    for (size_t i = 0; values && i < names->count; i++) {
        values[i] = (field_value){0};
        for (const field_list *list = row->origin->record.fields; list && !values[i].text.at;
             list = list->outer)
            values[i] = field_list_find(list, names->from[i], kept, &self->scratch);
        if (!utf8_is_valid(values[i].text))
            refuse_bytes(row, names->from[i], kept);
    }
}

/* `played` is NULL, unless the kernel has played the game already, among others. */
static ALWAYS_INLINE void fill_row(solver *self, parsed_game *game, const array_game *played,
                                   arena *kept, result *row)
{
    bool lacks_answer =
        self->rules->requires_answers && game->expected == ANSWER_NONE && !self->has_answer_file;
    if (self->rules->ignores_answers)
        game->expected = ANSWER_NONE;
    row->id = game->id.length > 0 ? game->id : (span){0};
    row->cause = game->status == TREECOLOR_STATUS_OK ? (span){0} : game->cause;
    row->measures = NULL;
    row->shape_hash = NULL;
    row->origin =
        self->rules->keeps_origins || self->has_answer_file ? keep_origin(game, kept) : NULL;
    row->tree = NULL;
    row->note = NULL;
    row->status = game->status;
    row->expected = game->expected;
    if (self->rules->kept && row->origin)
        look_up_kept(self, kept, row);
    if (row->id.length > 0 && UNLIKELY(!utf8_is_valid(row->id))) {
        row->id = (span){0};
        refuse_bytes(row, span_of("id"), kept);
    }
    if (row->status != TREECOLOR_STATUS_OK)
        return;

    unsigned matches = played ? instance_adopt_play(&game->tree, played, &row->game)
                              : instance_play(&game->tree, game->x, &row->game);
    if (UNLIKELY(matches != 1)) {
        refuse_x(row, matches, game->x, kept);
        return;
    }
    if (UNLIKELY(lacks_answer))
        add_cause(row, TREECOLOR_STATUS_CONSTRAINT,
                  span_of("there is no answer, but --require answers wants one"), kept);
    if (UNLIKELY(self->rules->is_strict || has_false_claim(game, &row->game)))
        check_claims(game, self->rules->is_strict, &self->scratch, kept, row);
    if (self->wants_measures)
        row->measures = measure(&game->tree, &self->scratch, kept);
    if (self->wants_shape_hash)
        row->shape_hash = hash_shape(&game->tree, &self->scratch, kept);
    if (self->keeps_trees)
        row->tree = keep_tree(&game->tree, kept);
    if (self->sink && !self->scratch.failed && !kept->failed)
        show_consumer(self, &game->tree, kept, row);
}

void solver_play(solver *self, parsed_game *game, arena *kept, result *row)
{
    fill_row(self, game, NULL, kept, row);
}

static bool is_scanned(const parsed_game *game)
{
    return game->status == TREECOLOR_STATUS_OK && game->tree.kind == INSTANCE_SCANNED;
}

static void solve_games(void *context, parsed_game *games, size_t count)
{
    solver *self = context;
    array_game scanned[GAMES_AT_ONCE];
    array_game *next = scanned;
    for (parsed_game *each = games; each < games + count; each++) {
        if (is_scanned(each)) {
            next->array = &each->tree.array;
            next++->x = each->x;
        }
    }
    self->rules->kernel->play(scanned, (size_t)(next - scanned));
    result *rows = buffer_push(&self->out->results, count * sizeof *rows);
    next = scanned;
    for (size_t i = 0; rows && i < count; i++) {
        rows[i].line = games[i].line;
        self->out->roles |= games[i].origin.roles;
        fill_row(self, &games[i], is_scanned(&games[i]) ? next++ : NULL, self->out->kept, &rows[i]);
    }
}

bool solver_solve(solver *self, const record *records, size_t count, result_list *out)
{
    batch_parser *parser = &self->parser;
    self->out = out;
    parser->rules = self->rules;
    parser->scratch = &self->scratch;
    parser->kept = out->kept;
    parser->unread = out->unread;
    parser->lost = out->lost;
    parser->take = solve_games;
    parser->context = self;
    parser->lines = out->lines;
    parser->prose_lines = out->prose_lines;
    bool is_parsed = parse_batch(parser, records, count);
    out->lines = parser->lines;
    out->prose_lines = parser->prose_lines;
    return is_parsed && !out->results.failed;
}

void solver_set_columns(solver *self, const column_list *columns)
{
    self->wants_measures = self->wants_shape_hash = false;
    for (size_t i = 0; i < columns->count; i++) {
        bool is_hash = columns->fields[i] == TREECOLOR_FIELD_SHAPE_HASH;
        self->wants_shape_hash |= is_hash;
        self->wants_measures |= !is_hash && columns->fields[i] >= TREECOLOR_FIELD_HEIGHT;
    }
}

void solver_free(solver *self)
{
    arena_free(&self->scratch);
    batch_parser_free(&self->parser);
}
