#include "parse/instance.h"

#include "base/number.h"
#include "game/shape_hash.h"
#include "parse/edges/reader.h"

static const char missing[] = {'n', 'u', 'l', 'l'};

/* The inside of an array in the usual spelling, with a bracket and padding after it; or no text. A
 * missing child that went through a float is NaN, or in Python's print nan. */
static span usual_spelling(const kernel *with, span inside, const char *limit, arena *memory)
{
    char *copy = arena_take(memory, inside.length + 1 + COPY_PADDING, 1);
    char *end = copy ? with->compact(inside.at, span_end(inside), limit, copy) : NULL;
    if (end && memchr(copy, 'a', (size_t)(end - copy))) {
        memset(end, 0, COPY_PADDING);
        span compact = span_between(copy, end);
        copy = arena_take(memory, compact.length + compact.length / 4 + 1 + COPY_PADDING, 1);
        end = copy ? with->respell_nans(compact.at, span_end(compact), copy) : NULL;
    }
    if (!end)
        return (span){0};
    memset(end, 0, 1 + COPY_PADDING);
    *end = ']';
    return span_between(copy, end);
}

const char *instance_scan_copy(instance *self, const kernel *with, text_index *known,
                               const char *at, const char *closer, const char *limit, arena *memory)
{
    known->wants_copy = false;
    self->is_copy = true;
    closer = closer ? closer : with->find_on_line(at, limit, ']', '"');
    span copy = closer < limit && *closer == ']'
                    ? usual_spelling(with, span_between(at, closer), limit, memory)
                    : (span){0};
    if (!copy.at)
        return NULL;
    const char *end = span_end(copy);
    index_forget(known);
    bool is_scanned = with->scan(known, copy.at, end + 1 + COPY_PADDING, memory, &self->array) &&
                      self->array.end == end;
    index_forget(known);
    uint64_t root;
    known->wants_copy = is_scanned && (!is_digit(*at) || *read_digits(at, closer, &root) == '.');
    return is_scanned ? closer + 1 : NULL;
}

/* A kernel accepts only plain integers, so just spaces, None and trailing nulls have to go. */
static span spell_scanned(const scanned_array *array, bool must_copy, arena *memory)
{
    span text = span_between(array->text, array->end);
    while (!is_digit(text.at[text.length - 1]))
        text.length--;
    if (!must_copy && !memchr(text.at, ' ', text.length) && !memchr(text.at, 'N', text.length))
        return text;

    char *copy = arena_take(memory, text.length, 1);
    if (!copy)
        return (span){0};
    size_t length = 0;
    for (size_t i = 0; i < text.length; i++) {
        copy[length] = text.at[i];
        length += text.at[i] != ' ';
    }
    for (char *at = copy; (at = memchr(at, 'N', (size_t)(copy + length - at)));)
        at = mempcpy(at, missing, sizeof missing);
    return (span){copy, length};
}

static span spell_converted(const level_bits *shape, const int64_t *labels, arena *memory)
{
    /* There are fewer missing children than nodes, once those at the end are gone. */
    char *text = arena_take(memory, (size_t)shape->nodes, NUMBER_ROOM + sizeof missing + 2);
    if (!text)
        return (span){0};
    char *to = text;
    for (uint64_t slot = 0, node = 0; node < shape->nodes; slot++) {
        if (level_bits_has(shape, slot))
            to = write_signed(to, labels[node++]);
        else
            to = mempcpy(to, missing, sizeof missing);
        *to++ = ',';
    }
    return span_between(text, to - 1);
}

span instance_entries(const instance *parsed, arena *memory)
{
    if (parsed->kind == INSTANCE_EDGES)
        return (span){0};
    return parsed->kind == INSTANCE_SCANNED
               ? spell_scanned(&parsed->array, parsed->is_copy, memory)
               : spell_converted(&parsed->array.shape, parsed->labels, memory);
}

const written_edge *instance_written_edges(const instance *parsed, arena *memory)
{
    written_edge *edges = arena_take(memory, parsed->edges.n, sizeof *edges);
    written_edge *next = edges;
    edge_reader reader = edge_reader_of(&portable_kernel, parsed->edge_lines);
    for (edge_line line;
         edges && (edge_next_plain_line(&reader, &line) || edge_next_line(&reader, &line));)
        if (line.count == 2)
            *next++ = (written_edge){{(uint32_t)line.values[0], (uint32_t)line.values[1]}};
    return edges;
}

static unsigned play_converted(instance *self, int64_t x, outcome *game)
{
    const level_bits *shape = &self->array.shape;
    uint32_t node = 0;
    unsigned count = find_label(self->labels, (uint32_t)shape->nodes, x, &node);
    if (count == 1) {
        self->x_slot = level_bits_select(shape, node);
        game->x = x;
        level_bits_regions(shape, node, game);
        game->best_move =
            self->labels[level_bits_rank(shape, level_bits_move(shape, self->x_slot, game))];
    }
    return count;
}

static unsigned play_scanned(instance *self, int64_t x, outcome *game)
{
    array_game alone = {.array = &self->array, .x = x};
    self->kernel->play(&alone, 1);
    return instance_adopt_play(self, &alone, game);
}

unsigned instance_play(instance *self, int64_t x, outcome *game)
{
    self->x = x;
    if (self->kind == INSTANCE_SCANNED)
        return play_scanned(self, x, game);
    if (self->kind == INSTANCE_CONVERTED)
        return play_converted(self, x, game);
    if (x < 1 || x > self->edges.n)
        return 0;
    edge_tree_play(&self->edges, (uint32_t)x, game);
    return 1;
}

const int64_t *instance_labels(instance *self, arena *memory)
{
    if (!self->labels) {
        int64_t *labels = arena_take(memory, (size_t)self->array.shape.nodes, sizeof *labels);
        if (labels)
            self->kernel->read_labels(&self->array, labels);
        self->labels = labels;
    }
    return self->labels;
}

bool instance_expand(instance *self, arena *memory, tree *expanded, uint32_t *x_node)
{
    if (self->kind == INSTANCE_EDGES)
        return edge_tree_expand(&self->edges, expanded, memory) &&
               find_label(expanded->label, expanded->n, self->x, x_node) == 1;
    const int64_t *labels = instance_labels(self, memory);
    *x_node = (uint32_t)level_bits_rank(&self->array.shape, self->x_slot);
    return labels && tree_from_level_bits(expanded, &self->array.shape, labels, memory);
}

bool instance_measure(instance *self, arena *memory, tree_measures *measures)
{
    if (self->kind == INSTANCE_SCANNED)
        return self->kernel->measure(&self->array, self->x_slot, memory, measures);
    tree expanded;
    uint32_t x_node;
    return instance_expand(self, memory, &expanded, &x_node) &&
           tree_measure(&expanded, x_node, memory, measures);
}

bool instance_hash_shape(instance *self, arena *memory, uint64_t *hash)
{
    if (self->kind != INSTANCE_EDGES)
        return level_bits_hash(&self->array.shape, self->x_slot, memory, hash);
    tree expanded;
    uint32_t x_node;
    return instance_expand(self, memory, &expanded, &x_node) &&
           tree_hash(&expanded, x_node, memory, hash);
}
