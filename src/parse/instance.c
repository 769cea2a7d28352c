#include "parse/instance.h"

#include "base/number.h"
#include "game/shape_hash.h"
#include "parse/edges/reader.h"

static const char missing[] = {'n', 'u', 'l', 'l'};

/* A missing child that went through a float is NaN, or in Python's print nan. Returns the new end,
 * for which there must be room. */
static char *respell_nans(char *text, char *end, arena *memory)
{
    size_t length = (size_t)(end - text);
    char *copy =
        memchr(text, 'a', length) ? arena_take(memory, length + sizeof(uint64_t), 1) : NULL;
    if (!copy)
        return end;
    memset((char *)mempcpy(copy, text, length), 0, sizeof(uint64_t));
    const char *at = copy;
    char *to = text;
    while (at < copy + length) {
        uint64_t word = load_le64(at);
        uint64_t found = bytes_below(word ^ EACH_BYTE('a'), 1);
        size_t step = found ? lowest_bit(found) / 8 + 1 : sizeof word;
        store_le64(to, word);
        at += step;
        to += step;
        if (found && at - copy >= 2 && to_lower(*at) == 'n' && at[-2] == *at) {
            to = mempcpy(to - 2, missing, sizeof missing);
            at++;
        }
    }
    return to - (at - (copy + length));
}

const char *instance_scan_copy(instance *self, const kernel *with, text_index *known,
                               const char *at, const char *closer, const char *limit, arena *memory)
{
    enum { PADDING = 128 }; /* spares the kernel a copy of its last block */
    known->wants_copy = false;
    self->is_copy = true;
    closer = closer ? closer : with->find_on_line(at, limit, ']', '"');
    size_t length = (size_t)(closer - at);
    char *copy = closer < limit && *closer == ']'
                     ? arena_take(memory, length + length / 3 + 1 + PADDING, 1)
                     : NULL;
    char *end = copy ? with->compact(at, closer, limit, copy) : NULL;
    if (!end)
        return NULL;
    end = respell_nans(copy, end, memory);
    memset(end, 0, 1 + PADDING);
    *end = ']';
    index_forget(known);
    bool is_scanned =
        with->scan(known, copy, end + 1 + PADDING, memory, &self->array) && self->array.end == end;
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
