#include "parse/parser.h"

#include <inttypes.h>

#include "base/number.h"
#include "base/utf8.h"
#include "parse/array.h"
#include "parse/edges/reader.h"

static treecolor_status refuse(record_parser *self, treecolor_status status, span cause)
{
    self->cause = cause;
    return status;
}

static bool is_given(span field)
{
    return field.length > 0 && (is_digit(*field.at) || !is_no_value(span_trim(field)));
}

/* A spreadsheet with a decimal comma writes 7 as 7,0 or 7,00. Three zeros could be a thousand. */
static span without_decimal_comma(span text)
{
    for (size_t length = 2; length <= 3 && length < text.length; length++)
        if (memcmp(span_end(text) - length, ",00", length) == 0)
            return (span){text.at, text.length - length};
    return text;
}

static bool read_integer(record_parser *self, span field, const char *name, int64_t *value)
{
    if (number_parse(field, value) == NUMBER_INTEGER ||
        number_parse(unwrapped(without_decimal_comma(span_trim(field))), value) == NUMBER_INTEGER)
        return true;
    self->cause = arena_printf(self->kept, "%s is '%s', which is not a signed 64-bit integer", name,
                               excerpt_of(field).text);
    return false;
}

static treecolor_status refuse_orphan(record_parser *self, const label_array *array, int64_t orphan)
{
    label_array level;
    int64_t other;
    const char *cure = "; look for a lost or surplus null before it";
    if (self->rules->layout != LAYOUT_HEAP &&
        layout_to_level(array, LAYOUT_HEAP, self->scratch, &level, &other))
        cure = "; if the array is heap-indexed, use --layout heap";
    return refuse(self, TREECOLOR_STATUS_ORPHAN,
                  arena_printf(self->kept, "value %" PRId64 " has no parent%s", orphan, cure));
}

static treecolor_status refuse_size(record_parser *self)
{
    return refuse(self, TREECOLOR_STATUS_TOO_LARGE,
                  arena_printf(self->kept, "the tree has more than %" PRIu32 " nodes", MAX_NODES));
}

treecolor_status parse_array(record_parser *self, const label_array *array, instance *parsed)
{
    if (array->present.nodes == 0)
        return refuse(self, TREECOLOR_STATUS_EMPTY_TREE, span_of("the tree has no node"));
    if (layout_nodes(array, self->rules->layout) > MAX_NODES)
        return refuse_size(self);

    label_array level;
    int64_t orphan = 0;
    if (!layout_to_level(array, self->rules->layout, self->scratch, &level, &orphan))
        return refuse_orphan(self, array, orphan);
    *parsed = (instance){.kind = INSTANCE_CONVERTED,
                         .array.shape = level.present,
                         .labels = level.labels,
                         .written_slots = array->present.slots};
    return TREECOLOR_STATUS_OK;
}

static bool is_ambiguous(const record_parser *self, const label_array *array,
                         const parsed_game *game)
{
    if (self->rules->null.is_given ||
        (game->has_n && (uint64_t)game->n == layout_nodes(array, self->rules->layout)))
        return false;
    for (uint64_t i = 0; i < array->present.nodes; i++)
        if (array->labels[i] == -1)
            return true;
    return false;
}

static bool try_kernel(const record_parser *self, const record *found, instance *parsed)
{
    span text = found->body;
    const kernel *with = self->rules->kernel;
    if (!found->limit) /* it is a copy, perhaps where another lay */
        index_forget(self->known);
    if (!kernel_applies(self->rules) || text.length < 2 || *text.at != '[' ||
        instance_scan(parsed, with, self->known, text.at + 1, span_end(text) - 1,
                      found->limit ? found->limit : span_end(text),
                      self->scratch) != span_end(text))
        return false;
    instance_adopt_scan(parsed, with);
    return true;
}

static treecolor_status parse_array_record(record_parser *self, const record *found,
                                           parsed_game *game)
{
    bool is_scanned = try_kernel(self, found, &game->tree);
    bool has_tree = is_scanned || is_given(found->body);
    label_array array;
    array_cause cause = {.phrase = ""};
    if (has_tree && !is_scanned &&
        !array_parse(found->body, &self->rules->null, self->scratch, &array, &cause))
        return refuse(self, TREECOLOR_STATUS_SYNTAX,
                      arena_printf(self->kept, "in the tree, '%s' %s",
                                   excerpt_of(cause.culprit).text, cause.phrase));
    if (!has_tree || (!is_given(found->x) && !self->rules->has_x))
        return refuse(self, TREECOLOR_STATUS_MISSING_FIELD,
                      span_of(found->cause ? found->cause
                              : has_tree   ? CAUSE_NO_X
                                           : CAUSE_NO_TREE));
    if (is_scanned)
        return TREECOLOR_STATUS_OK;
    if (is_ambiguous(self, &array, game))
        return refuse(self, TREECOLOR_STATUS_AMBIGUOUS,
                      span_of("-1 may be a label or a missing child; use --null -1 if it is a "
                              "missing child, or give an n that counts it"));
    return parse_array(self, &array, &game->tree);
}

static treecolor_status parse_edges_record(record_parser *self, const record *found,
                                           parsed_game *game)
{
    if (game->n == 0)
        return refuse(self, TREECOLOR_STATUS_EMPTY_TREE, span_of("n is 0: the tree has no node"));
    if (game->n > MAX_NODES)
        return refuse_size(self);
    game->tree.kind = INSTANCE_EDGES;
    game->tree.edge_lines = found->body;
    if (!edge_tree_start(&game->tree.edges, (uint32_t)game->n, self->scratch))
        return TREECOLOR_STATUS_TOO_LARGE;
    return read_edge_lines(self->rules->kernel, found, &game->tree.edges, self->kept, &self->cause);
}

treecolor_status parse_edges(record_parser *self, const int64_t *ends, size_t count,
                             instance *parsed)
{
    if (count >= MAX_NODES)
        return refuse_size(self);
    uint32_t n = (uint32_t)count + 1;
    parsed->kind = INSTANCE_EDGES;
    if (!edge_tree_start(&parsed->edges, n, self->scratch))
        return TREECOLOR_STATUS_TOO_LARGE;
    for (size_t i = 0; i < 2 * count; i++)
        if (ends[i] < 1 || ends[i] > n)
            return refuse(self, TREECOLOR_STATUS_NOT_A_TREE,
                          arena_printf(self->kept,
                                       "an edge ends at %" PRId64 ", outside 1 to %" PRIu32
                                       "; number the nodes from 1 to n",
                                       ends[i], n));
    for (size_t i = 0; i < count; i++)
        edge_tree_add(&parsed->edges, (uint32_t)ends[2 * i], (uint32_t)ends[2 * i + 1]);
    return edge_tree_root(&parsed->edges)
               ? TREECOLOR_STATUS_OK
               : refuse(self, TREECOLOR_STATUS_NOT_A_TREE, span_of(CAUSE_CYCLE));
}

treecolor_status parse_record(record_parser *self, const record *found, parsed_game *game)
{
    game->id = found->id;
    game->origin = found->origin;
    game->answer_text = found->answer;
    game->expected = found->answer.at ? answer_parse(found->answer) : ANSWER_NONE;
    if (found->kind == RECORD_PROBLEM)
        return refuse(self, found->status, span_of(found->cause));

    game->has_n = is_given(found->n);
    game->x = self->rules->x;
    if ((game->has_n && !read_integer(self, found->n, "n", &game->n)) ||
        (is_given(found->x) && !read_integer(self, found->x, "x", &game->x)))
        return TREECOLOR_STATUS_SYNTAX;
    return found->kind == RECORD_EDGES ? parse_edges_record(self, found, game)
                                       : parse_array_record(self, found, game);
}
