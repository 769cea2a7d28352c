#include "judge/posing.h"

#include "batch/pipeline.h"

/* How a case lies in a parcel. The labels, parents and sizes of `n` nodes follow it, which come to
 * a whole number of 64-bit words, so that the next case is aligned too. */
typedef struct packed_case {
    uint32_t n; /* 0 unless a move is due */
    uint32_t x_node;
    uint32_t is_win;
    uint32_t has_problem; /* then it is the parcel's last, and the rest is its message */
} packed_case;

typedef struct poser {
    answer_style style; /* a copy, which the workers may read while the checker changes */
    checker *to;
} poser;

static size_t packed_size(size_t n)
{
    return sizeof(packed_case) + n * (sizeof(int64_t) + 2 * sizeof(uint32_t));
}

static bool keep_tree(void *context, instance *solved, result *row, inspection memory)
{
    const poser *self = context;
    if (!has_move(self->style, blue_wins(&row->game)))
        return true;
    tree board;
    packed_case header = {.n = row->game.n, .is_win = true};
    size_t n = header.n;
    char *packed = arena_take(memory.kept, packed_size(n), 1);
    if (!packed || !instance_expand(solved, memory.scratch, &board, &header.x_node))
        return false;
    row->note = packed;
    packed = mempcpy(packed, &header, sizeof header);
    packed = mempcpy(packed, board.label, n * sizeof *board.label);
    packed = mempcpy(packed, board.parent, n * sizeof *board.parent);
    memcpy(packed, board.size, n * sizeof *board.size);
    return true;
}

static void pack_section(const section *place, buffer *parcel, bool *has_problem)
{
    for (size_t i = 0; i < place->count && !*has_problem; i++) {
        const result *row = &place->results[i];
        *has_problem = row->status != TREECOLOR_STATUS_OK;
        if (*has_problem) {
            buffer_append(parcel, &(packed_case){.has_problem = true}, sizeof(packed_case));
            problem_append(place, row, parcel);
        } else if (row->note) {
            buffer_append(parcel, row->note, packed_size(row->game.n));
        } else {
            buffer_append(parcel, &(packed_case){.is_win = blue_wins(&row->game)},
                          sizeof(packed_case));
        }
    }
}

static bool pack_cases(void *context, const section *sections, size_t count, unsigned worker,
                       buffer *parcel, failure *why)
{
    (void)context;
    (void)worker;
    bool has_problem = false;
    for (size_t i = 0; i < count; i++)
        pack_section(&sections[i], parcel, &has_problem);
    return !parcel->failed || fail_memory(why);
}

static bool pose_parcel(void *context, span parcel, failure *why)
{
    const poser *self = context;
    for (const char *at = parcel.at; at < span_end(parcel);) {
        const packed_case *packed = (const packed_case *)at;
        at += sizeof *packed;
        if (packed->has_problem)
            return fail(why, FAILURE_DAMAGE, "%.*s", (int)(span_end(parcel) - at), at);
        const int64_t *labels = (const int64_t *)at;
        uint32_t *parents = (uint32_t *)(labels + packed->n);
        posed_case posed = {.is_win = packed->is_win,
                            .board = {.n = packed->n,
                                      .label = labels,
                                      .parent = parents,
                                      .size = parents + packed->n},
                            .x_node = packed->x_node};
        checker_pose(self->to, &posed);
        at = (const char *)packed + packed_size(packed->n);
    }
    return true;
}

bool pose_input(const void *context, const char *path, checker *to, failure *why)
{
    poser self = {.style = to->style, .to = to};
    consumer sink = {
        .context = &self, .inspect = keep_tree, .render = pack_cases, .deliver = pose_parcel};
    listing input = {0};
    run_report report = {0};
    bool is_posed =
        listing_add(&input, path, why) && pipeline_run(context, &input, &sink, NULL, &report, why);
    buffer_free(&report.left_out.named);
    listing_free(&input);
    return is_posed;
}
