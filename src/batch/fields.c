#include "batch/fields.h"

#include "base/nearest.h"
#include "base/number.h"
#include "base/utf8.h"

const char *const field_names[FIELD_COUNT] = {
    "file",          "case_no",    "id",          "n",           "x",
    "left_size",     "right_size", "parent_size", "best_region", "best_move",
    "blue_score",    "red_score",  "blue_wins",   "expected",    "status",
    "message",       "line",       "height",      "leaves",      "x_depth",
    "winning_moves", "centroid",   "shape_hash"};

const char *const status_names[STATUS_COUNT] = {
    "ok",         "constraint", "n-mismatch", "wrong-answer", "x-duplicate",   "x-absent",
    "not-a-tree", "orphan",     "empty-tree", "ambiguous",    "missing-field", "syntax",
    "too-large",  "unreadable"};

const char *const region_names[TREECOLOR_REGION_CHILD + 1] = {"left", "right", "parent", "child"};

column_list columns_first(size_t count)
{
    column_list columns = {.count = count};
    for (size_t i = 0; i < count; i++)
        columns.fields[i] = (treecolor_field)i;
    return columns;
}

static bool fail_unknown_column(span name, failure *why)
{
    nearest guess = {.typed = name};
    for (size_t i = 0; i < FIELD_COUNT; i++)
        nearest_offer(&guess, field_names[i]);
    if (guess.best)
        return fail(why, FAILURE_USAGE, "there is no column '%s'; did you mean '%s'?",
                    excerpt_of(name).text, guess.best);
    return fail(why, FAILURE_USAGE, "there is no column '%s'", excerpt_of(name).text);
}

bool columns_parse(const char *text, column_list *columns, failure *why)
{
    if (span_is(span_of(text), "all")) {
        *columns = columns_first(FIELD_COUNT);
        return true;
    }
    column_list chosen = {0};
    bool is_chosen[FIELD_COUNT] = {0};
    span rest = span_of(text);
    for (span name; take_listed(&rest, &name);) {
        int field = span_find(name, field_names, FIELD_COUNT);
        if (field < 0)
            return fail_unknown_column(name, why);
        if (is_chosen[field])
            return fail(why, FAILURE_USAGE, "the column '%s' is named twice", field_names[field]);
        is_chosen[field] = true;
        chosen.fields[chosen.count++] = (treecolor_field)field;
    }
    *columns = chosen;
    return true;
}

void columns_add(column_list *columns, treecolor_field field)
{
    for (size_t i = 0; i < columns->count; i++)
        if (columns->fields[i] == field)
            return;
    columns->fields[columns->count++] = field;
}

bool field_is_literal(treecolor_field field)
{
    const uint32_t texts = 1U << TREECOLOR_FIELD_FILE | 1U << TREECOLOR_FIELD_ID |
                           1U << TREECOLOR_FIELD_BEST_REGION | 1U << TREECOLOR_FIELD_STATUS |
                           1U << TREECOLOR_FIELD_MESSAGE | 1U << TREECOLOR_FIELD_SHAPE_HASH;
    return !(texts >> field & 1);
}

static bool give(bool is_there, int64_t cell, int64_t *value)
{
    if (is_there)
        *value = cell;
    return is_there;
}

static bool game_integer(const outcome *game, treecolor_field field, int64_t *value)
{
    switch (field) {
    case TREECOLOR_FIELD_N:
        return give(true, game->n, value);
    case TREECOLOR_FIELD_X:
        return give(true, game->x, value);
    case TREECOLOR_FIELD_LEFT_SIZE:
        return give(!game->has_many_children, game->left_size, value);
    case TREECOLOR_FIELD_RIGHT_SIZE:
        return give(!game->has_many_children, game->right_size, value);
    case TREECOLOR_FIELD_PARENT_SIZE:
        return give(true, game->parent_size, value);
    case TREECOLOR_FIELD_BEST_REGION:
        return give(game->n > 1, game->best_region, value);
    case TREECOLOR_FIELD_BEST_MOVE:
        return give(game->n > 1, game->best_move, value);
    case TREECOLOR_FIELD_BLUE_SCORE:
        return give(true, game->blue_score, value);
    case TREECOLOR_FIELD_RED_SCORE:
        return give(true, game->n - game->blue_score, value);
    default:
        return give(field == TREECOLOR_FIELD_BLUE_WINS, blue_wins(game), value);
    }
}

static bool measure_integer(const tree_measures *measures, treecolor_field field, int64_t *value)
{
    switch (field) {
    case TREECOLOR_FIELD_HEIGHT:
        return give(true, measures->height, value);
    case TREECOLOR_FIELD_LEAVES:
        return give(true, measures->leaves, value);
    case TREECOLOR_FIELD_X_DEPTH:
        return give(true, measures->x_depth, value);
    case TREECOLOR_FIELD_WINNING_MOVES:
        return give(true, measures->winning_moves, value);
    default:
        return give(field == TREECOLOR_FIELD_CENTROID, measures->centroid, value);
    }
}

bool field_integer(const section *place, const result *row, treecolor_field field, int64_t *value)
{
    bool is_case = place->first_case > 0 && row->status != TREECOLOR_STATUS_UNREADABLE;
    switch (field) {
    case TREECOLOR_FIELD_CASE_NO:
        return give(is_case, (int64_t)place->first_case + (row - place->results), value);
    case TREECOLOR_FIELD_LINE:
        return give(is_case, (int64_t)(place->first_line + row->line), value);
    case TREECOLOR_FIELD_EXPECTED:
        return give(is_verdict(row->expected), row->expected == ANSWER_TRUE, value);
    case TREECOLOR_FIELD_STATUS:
        return give(true, row->status, value);
    case TREECOLOR_FIELD_SHAPE_HASH:
        return row->shape_hash && give(true, (int64_t)*row->shape_hash, value);
    default:
        if (field >= TREECOLOR_FIELD_HEIGHT)
            return row->measures && measure_integer(row->measures, field, value);
        return is_solved(row->status) && game_integer(&row->game, field, value);
    }
}

static char *write_hex(char *to, uint64_t value)
{
    for (int shift = 60; shift >= 0; shift -= 4)
        *to++ = "0123456789abcdef"[value >> shift & 15];
    return to;
}

char *field_write_integer(char *to, treecolor_field field, int64_t value)
{
    if (field == TREECOLOR_FIELD_BLUE_WINS || field == TREECOLOR_FIELD_EXPECTED)
        return stpcpy(to, value ? "true" : "false");
    if (field == TREECOLOR_FIELD_SHAPE_HASH)
        return write_hex(to, (uint64_t)value);
    if (field == TREECOLOR_FIELD_BEST_REGION)
        return stpcpy(to, region_names[value]);
    return field == TREECOLOR_FIELD_STATUS ? stpcpy(to, status_names[value])
                                           : write_signed(to, value);
}

void field_append(const section *place, const result *row, treecolor_field field, buffer *to)
{
    int64_t value = 0;
    if (field == TREECOLOR_FIELD_FILE) {
        buffer_append(to, place->file.at, place->file.length);
    } else if (field == TREECOLOR_FIELD_ID) {
        buffer_append(to, row->id.at, row->id.length);
    } else if (field == TREECOLOR_FIELD_MESSAGE) {
        char line[sizeof "line : " + NUMBER_ROOM] = "line ";
        if (row->cause.length > 0 && field_integer(place, row, TREECOLOR_FIELD_LINE, &value))
            buffer_append(
                to, line,
                (size_t)(stpcpy(write_signed(line + strlen("line "), value), ": ") - line));
        buffer_append(to, row->cause.at, row->cause.length);
    } else if (field_integer(place, row, field, &value)) {
        char *at = buffer_reserve(to, NUMBER_ROOM);
        if (at)
            to->length += (size_t)(field_write_integer(at, field, value) - at);
    }
}

void problem_append(const section *place, const result *row, buffer *to)
{
    int64_t line = 0;
    utf8_append_printable(to, place->file);
    if (field_integer(place, row, TREECOLOR_FIELD_LINE, &line))
        buffer_printf(to, ":%lld", (long long)line);
    buffer_append_text(to, ": ");
    utf8_append_printable(to, row->cause);
}

bool fail_with_problem(const section *place, const result *row, failure *why)
{
    buffer problem = {0};
    problem_append(place, row, &problem);
    if (buffer_text(&problem))
        fail(why, FAILURE_DAMAGE, "%s", problem.bytes);
    buffer_free(&problem);
    return fail_memory(why); /* unless the problem is there already */
}
