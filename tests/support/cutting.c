#include "cutting.h"

#include <stdlib.h>

#include "base/utf8.h"
#include "batch/solver.h"
#include "check.h"
#include "parse/cutter.h"
#include "report/csv_rows.h"
#include "report/json_text.h"
#include "solving.h"

typedef struct cutting {
    csv_style style;
    cutter cutter;
    solver solver;
    arena memory;
    record_list records;
    result_list results;
    uint64_t cases;
    buffer rows;
} cutting;

/* The last `added` bytes of `text` are new. Returns how many of its first are no longer needed. */
static size_t show(cutting *self, span text, size_t added, window_ending ending)
{
    char *copy = exact_copy(text);
    text.at = copy;
    const char *after_line_feed = after_last_line_feed((span){span_end(text) - added, added});
    size_t released = cutter_cut(&self->cutter, text, after_line_feed, ending, &self->records);
    REQUIRE(released <= text.length && !record_list_failed(&self->records));
    const cutter *cut = &self->cutter;
    if (ending == WINDOW_GOES_ON && !cut->rules->keeps_origins &&
        cut->format->is_between_records(cut->state, cut->lines_end))
        CHECK(cut->origin >= cut->lines_end, "%s", "between records, a whole line is still held");
    for (size_t i = 0; i < record_count(&self->records); i++)
        REQUIRE(solver_solve(&self->solver, record_at(&self->records, i), &self->results));

    section place = {.first_case = self->cases + 1,
                     .first_line = self->cutter.first_line + 1,
                     .results = (const result *)self->results.results.bytes,
                     .count = result_count(&self->results)};
    for (size_t i = 0; i < place.count; i++) {
        section alone = section_of_one(&place, i, &place.results[i]);
        REQUIRE(csv_append_rows(&self->style, &alone, 1, &self->rows));
        span source =
            cut->rules->keeps_origins ? place.results[i].origin->record.source : (span){0};
        if (source.at)
            json_append_string(&self->rows, utf8_repair(source, &self->memory));
    }
    self->cases += place.count;
    self->records.records.length = self->results.results.length = 0;
    arena_reset(&self->memory);
    free(copy);
    return released;
}

buffer cutting_rows(const settings *options, span text, uint64_t *prose_lines)
{
    cutting self = {
        .style = {.columns = options->columns, .kept = options->rules.kept},
        .solver = {&options->rules, .wants_measures = columns_need_measures(&options->columns)},
        .records = {.memory = &self.memory},
        .results = {.kept = &self.memory},
    };
    REQUIRE(cutter_start(&self.cutter, &options->rules, text));
    opening file = opening_of(text, &options->rules);
    /* The first window reaches past the titles, and past two CRs that a cutter might hold back. */
    size_t step = opening_data_offset(&file) + 2 + options->batch_size;
    span needed = {text.at, 0};
    size_t left = text.length;
    for (; step <= left; left -= step, step = options->batch_size) {
        needed.length += step;
        size_t released = show(&self, needed, step, WINDOW_GOES_ON);
        needed = span_between(needed.at + released, span_end(needed));
    }
    show(&self, span_between(needed.at, span_end(text)), left, WINDOW_ENDS);

    *prose_lines = self.records.prose_lines + self.results.prose_lines;
    cutter_free(&self.cutter);
    solver_free(&self.solver);
    buffer_free(&self.records.records);
    buffer_free(&self.results.results);
    arena_free(&self.memory);
    REQUIRE(buffer_text(&self.rows));
    return self.rows;
}

static void check_consistent(const settings *options, span text, int variations, dice *luck)
{
    uint64_t prose_lines;
    buffer rows = cutting_rows(options, text, &prose_lines);
    arena memory = {0};
    CHECK_SAME_TEXT(buffer_span(&rows), utf8_repair(buffer_span(&rows), &memory), "not UTF-8");
    for (; variations > 0; variations--) {
        settings varied = solving_vary(*options, luck);
        varied.batch_size = dice_between(luck, 1, dice_one_in(luck, 2) ? 4 : text.length / 2 + 1);
        uint64_t prose_again;
        buffer again = cutting_rows(&varied, text, &prose_again);
        const char *about =
            arena_printf(&memory, "%.*s\nin batches of %zu, with %s", (int)text.length, text.at,
                         varied.batch_size, varied.rules.kernel->name)
                .at;
        CHECK_SAME_TEXT(buffer_span(&again), buffer_span(&rows), about);
        CHECK(prose_again == prose_lines, "%s: the count of prose differs", about);
        buffer_free(&again);
    }
    arena_free(&memory);
    buffer_free(&rows);
}

void cutting_check_consistent(const settings *options, span text, int variations, dice *luck)
{
    static const kept_names wanted = {.count = 4,
                                      .from = {{"root", 4}, {"id", 2}, {"name", 4}, {"input", 5}}};
    settings keeping = *options;
    keeping.rules.kept = &wanted;
    keeping.rules.keeps_origins = true;
    check_consistent(options, text, variations, luck);
    check_consistent(&keeping, text, 1, luck);
}
