#include "cli/explain_case.h"

#include <inttypes.h>

#include "base/utf8.h"
#include "batch/solver.h"

typedef struct search {
    case_request wanted;
    uint64_t passed; /* cases that were delivered */
    found_case *found;
} search;

/* The note that inspection leaves on a result. */
typedef struct kept_tree {
    tree board;
    uint32_t x;
} kept_tree;

/* Only the ordered step knows how many cases the earlier files had, so each row that could be the
 * one travels there: as this head, whose pointers mean nothing, and then what they pointed to. */
typedef struct packed_row {
    section place;
    result row;
    uint32_t n; /* 0 if it is not solved */
    uint32_t x;
} packed_row;

enum { PIECE_ALIGNMENT = _Alignof(packed_row) };

static bool could_have_id(const search *self, const result *row)
{
    span id = self->wanted.id;
    return !id.at ||
           (row->id.at && row->id.length == id.length && memcmp(row->id.at, id.at, id.length) == 0);
}

static bool keep_tree(void *context, instance *solved, result *row, inspection memory)
{
    if (!could_have_id(context, row))
        return true;
    kept_tree *kept = arena_take(memory.kept, 1, sizeof *kept);
    size_t n = row->game.n;
    int64_t *labels = arena_take(memory.kept, n, sizeof *labels);
    if (!kept || !labels || !instance_expand(solved, memory.kept, &kept->board, &kept->x))
        return false;
    /* The labels may still be the instance's own, which end with the record. */
    kept->board.label = memcpy(labels, kept->board.label, n * sizeof *labels);
    row->note = kept;
    return true;
}

static size_t padding_after(size_t length)
{
    return (PIECE_ALIGNMENT - length % PIECE_ALIGNMENT) % PIECE_ALIGNMENT;
}

static void pack_piece(buffer *parcel, const void *bytes, size_t length)
{
    static const char zeros[PIECE_ALIGNMENT];
    buffer_append(parcel, bytes, length);
    buffer_append(parcel, zeros, padding_after(length));
}

static void pack_row(buffer *parcel, const section *place, size_t index)
{
    const result *row = &place->results[index];
    kept_tree kept = is_solved(row->status) ? *(const kept_tree *)row->note : (kept_tree){0};
    size_t n = kept.board.n;
    packed_row head = {.place = *place, .row = *row, .n = kept.board.n, .x = kept.x};
    head.place.first_case += index;
    pack_piece(parcel, &head, sizeof head);
    pack_piece(parcel, place->file.at, place->file.length);
    pack_piece(parcel, row->id.at, row->id.length);
    pack_piece(parcel, row->cause.at, row->cause.length);
    pack_piece(parcel, kept.board.label, n * sizeof *kept.board.label);
    pack_piece(parcel, kept.board.parent, n * sizeof *kept.board.parent);
    pack_piece(parcel, kept.board.side, n * sizeof *kept.board.side);
}

static bool pack_rows(void *context, const section *sections, size_t count, unsigned worker,
                      buffer *parcel, failure *why)
{
    (void)worker;
    for (const section *place = sections; place < sections + count; place++)
        for (size_t i = 0; i < place->count; i++)
            if (could_have_id(context, &place->results[i]) ||
                place->results[i].status == TREECOLOR_STATUS_UNREADABLE)
                pack_row(parcel, place, i);
    return !parcel->failed || fail_memory(why);
}

/* Steps past a piece, and returns a copy of it if `keep` is not NULL. */
static void *take_piece(const char **at, size_t length, arena *keep)
{
    void *copy = keep && length > 0 ? arena_take(keep, length, 1) : NULL;
    if (copy)
        memcpy(copy, *at, length);
    *at += length + padding_after(length);
    return copy;
}

static void take_row(const char **at, arena *keep, found_case *found)
{
    const packed_row *head = (const void *)*at;
    size_t n = head->n;
    *at += sizeof *head;
    found->row = head->row;
    found->place = head->place;
    found->place.results = &found->row;
    found->place.count = 1;
    found->place.file.at = take_piece(at, head->place.file.length, keep);
    found->row.id.at = take_piece(at, head->row.id.length, keep);
    found->row.cause.at = take_piece(at, head->row.cause.length, keep);
    found->board.n = head->n;
    found->board.label = take_piece(at, n * sizeof *found->board.label, keep);
    found->board.parent = take_piece(at, n * sizeof *found->board.parent, keep);
    found->board.side = take_piece(at, n * sizeof *found->board.side, keep);
    found->x = head->x;
}

static bool keep_row(const char *at, found_case *found, failure *why)
{
    take_row(&at, &found->memory, found);
    found->board.size = arena_take(&found->memory, found->board.n, sizeof *found->board.size);
    if (found->memory.failed)
        return fail_memory(why);
    if (found->board.n > 0)
        tree_sum_sizes(&found->board);
    return fail(why, FAILURE_STOPPED, "the case is found");
}

static bool take_rows(void *context, span parcel, failure *why)
{
    search *self = context;
    for (const char *at = parcel.at; at < span_end(parcel);) {
        const packed_row *head = (const void *)at;
        if (self->wanted.id.at || head->row.status == TREECOLOR_STATUS_UNREADABLE ||
            ++self->passed == self->wanted.number)
            return keep_row(at, self->found, why);
        take_row(&at, NULL, &(found_case){0});
    }
    return true;
}

bool find_case(reading *run, case_request wanted, found_case *found, failure *why)
{
    search self = {.wanted = wanted, .found = found};
    consumer sink = {
        .context = &self, .inspect = keep_tree, .render = pack_rows, .deliver = take_rows};
    failure ending = {0};
    /* No observer: the problems of other cases were not asked about. */
    if (!pipeline_run(&run->settings, &run->inputs, &sink, NULL, &run->report, &ending))
        return ending.kind == FAILURE_STOPPED || fail(why, ending.kind, "%s", ending.message);
    if (wanted.id.at)
        return fail(why, FAILURE_USAGE, "no case has the id '%s'", excerpt_of(wanted.id).text);
    return fail(why, FAILURE_USAGE, "there is no case %" PRIu64 "; the input has %" PRIu64,
                wanted.number, self.passed);
}

bool read_typed_case(const parse_rules *rules, span array, span x, found_case *found, failure *why)
{
    consumer sink = {.context = &(search){.found = found}, .inspect = keep_tree};
    solver with = {.rules = rules, .sink = &sink};
    result_list solved = {.kept = &found->memory};
    bool is_read =
        solver_solve(&with, &(record){.kind = RECORD_ARRAY, .body = array, .x = x}, &solved);
    if (is_read) {
        found->row = *result_at(&solved, 0);
        found->place = (section){.file = span_of("--tree"), .results = &found->row, .count = 1};
        const kept_tree *kept = found->row.note;
        if (kept) {
            found->board = kept->board;
            found->x = kept->x;
        }
    }
    buffer_free(&solved.results);
    solver_free(&with);
    return is_read || fail_memory(why);
}
