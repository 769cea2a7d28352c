/* The program that one would write first: gzgets, strtol, an arena of nodes, an OpenMP loop over a
 * batch of lines, and printf. It prints what `treecolor solve --no-header` does, for the JSON Lines
 * of `treecolor gen`, gzipped or not. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { BATCH_LINES = 1 << 14, BATCH_BYTES = 1 << 25, READ_SIZE = 1 << 17 };
enum { LEFT, RIGHT, PARENT, REGIONS };

typedef struct node {
    struct node *next_to[REGIONS];
    long label;
    long size;
} node;

typedef struct row {
    long n, x, best_move;
    long regions[REGIONS];
    int best;
} row;

typedef struct batch {
    char *text;
    size_t capacity;
    size_t starts[BATCH_LINES + 1];
    row rows[BATCH_LINES];
    int count;
} batch;

static _Noreturn void give_up(const char *cause)
{
    (void)fprintf(stderr, "obvious: %s\n", cause);
    exit(EXIT_FAILURE);
}

static void *make_room(void *items, size_t *capacity, size_t needed, size_t size)
{
    if (items && needed <= *capacity)
        return items;
    *capacity = 2 * needed;
    void *moved = realloc(items, *capacity * size);
    if (!moved)
        give_up("out of memory");
    return moved;
}

static void read_batch(gzFile input, batch *lines)
{
    size_t used = 0;
    for (lines->count = 0; lines->count < BATCH_LINES && used < BATCH_BYTES;) {
        size_t start = used;
        do {
            lines->text = make_room(lines->text, &lines->capacity, used + READ_SIZE, 1);
            if (!gzgets(input, lines->text + used, READ_SIZE))
                break;
            used += strlen(lines->text + used);
        } while (lines->text[used - 1] != '\n');
        if (used == start)
            return;
        lines->starts[++lines->count] = ++used;
    }
}

static char *value_of(const char *line, const char *key)
{
    char *found = strstr(line, key);
    if (!found)
        give_up("a record lacks a key");
    return found + strlen(key);
}

/* The arena is also the queue of parents, since nodes come in level order. */
static long build_tree(char *at, node *nodes)
{
    long count = 0;
    for (long slot = -1; at[-1] != ']'; slot++, at++) {
        if (*at == 'n') {
            at += strlen("null");
            continue;
        }
        node *parent = slot < 0 ? NULL : &nodes[slot / 2];
        nodes[count] = (node){.next_to[PARENT] = parent, .label = strtol(at, &at, 10), .size = 1};
        if (parent)
            parent->next_to[slot % 2] = &nodes[count];
        count++;
    }
    return count;
}

static row solve(const char *line, node *nodes)
{
    row found = {.n = build_tree(value_of(line, "\"root\":["), nodes),
                 .x = strtol(value_of(line, "\"x\":"), NULL, 10)};
    const node *red = NULL;
    for (long i = found.n - 1; i >= 0; i--) {
        if (i > 0)
            nodes[i].next_to[PARENT]->size += nodes[i].size;
        if (nodes[i].label == found.x)
            red = &nodes[i];
    }
    if (!red)
        give_up("x is not in the tree");
    for (int side = LEFT; side < REGIONS; side++) {
        const node *neighbour = red->next_to[side];
        if (!neighbour)
            continue;
        found.regions[side] = side == PARENT ? found.n - red->size : neighbour->size;
        if (side == LEFT || found.regions[side] > found.regions[found.best]) {
            found.best = side;
            found.best_move = neighbour->label;
        }
    }
    return found;
}

static void solve_batch(batch *lines)
{
    static _Thread_local node *arena;
    static _Thread_local size_t capacity;
#pragma omp parallel for schedule(guided)
    for (int i = 0; i < lines->count; i++) {
        size_t length = lines->starts[i + 1] - lines->starts[i];
        arena = make_room(arena, &capacity, length / 2 + 1, sizeof *arena);
        lines->rows[i] = solve(lines->text + lines->starts[i], arena);
    }
}

static void print_row(const char *file, long case_no, const row *found)
{
    static const char *const names[] = {"left", "right", "parent"};
    long score = found->regions[found->best];
    if (found->n == 1)
        printf("%s,%ld,,1,%ld,0,0,0,,,0,1,false,,ok,\n", file, case_no, found->x);
    else
        printf("%s,%ld,,%ld,%ld,%ld,%ld,%ld,%s,%ld,%ld,%ld,%s,,ok,\n", file, case_no, found->n,
               found->x, found->regions[LEFT], found->regions[RIGHT], found->regions[PARENT],
               names[found->best], found->best_move, score, found->n - score,
               2 * score > found->n ? "true" : "false");
}

int main(int argc, char **argv)
{
    static batch lines;
    gzFile input = argc == 2 ? gzopen(argv[1], "rb") : NULL;
    if (!input || gzbuffer(input, READ_SIZE) != 0)
        give_up("usage: obvious FILE, which must be readable");
    long case_no = 0;
    do {
        read_batch(input, &lines);
        solve_batch(&lines);
        for (int i = 0; i < lines.count; i++)
            print_row(argv[1], ++case_no, &lines.rows[i]);
    } while (lines.count > 0);
    if (gzclose(input) != Z_OK || fflush(stdout) != 0)
        give_up("cannot read the input, or write the output");
    return EXIT_SUCCESS;
}
