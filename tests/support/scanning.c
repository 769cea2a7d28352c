#include "scanning.h"

#include <stdlib.h>

#include "base/utf8.h"
#include "batch/solver.h"
#include "check.h"
#include "parse/lines.h"
#include "parse/speculation.h"
#include "report/csv_rows.h"
#include "report/json_writer.h"
#include "solving.h"

typedef struct scanning {
    csv_style style;
    record_scanner scanner;
    speculation speculation;
    speculative_scan ahead;
    buffer unread;
    solver solver;
    arena memory;
    record_list records;
    result_list results;
    uint64_t pieces;
    uint64_t cases;
    buffer rows;
} scanning;

/* The speculative scan sees nothing but its segment, and the guess nothing but its piece. */
static span speculate(scanning *self, span piece, char **own_copy)
{
    char *copy = exact_copy(piece);
    speculative_scan_guess(&self->ahead, &self->speculation, (span){copy, piece.length});
    if (self->ahead.boundary)
        self->ahead.boundary = piece.at + (self->ahead.boundary - copy);
    free(copy);
    span segment = speculative_scan_assign(&self->ahead, &self->speculation, piece);
    self->ahead.text.at = *own_copy = exact_copy(segment);
    speculative_scan_run(&self->ahead, &self->speculation, &self->memory);
    return segment;
}

/* `piece` has just arrived. Moves the start of `needed` past what no longer is, and its end past
 * what the scanner has seen. */
static void append_unread_fields(scanning *self, const field_list *list)
{
    for (; list; list = list->outer) {
        for (const record_field *each = list->of; each < list->of + list->count; each++) {
            if (each->is_read)
                continue;
            json_append_string(&self->rows, utf8_repair(each->name, &self->memory));
            field_value_append_text(each->value, &self->memory, &self->rows);
        }
    }
}

static void show(scanning *self, span *needed, span piece, bool is_speculative,
                 window_ending ending)
{
    const record_scanner *cut = &self->scanner;
    char *speculated = NULL;
    /* A resume state is often older than the scanner's state, as it is while speculative scans are
     * out. */
    if (is_speculative && (!self->speculation.has_resume_state || self->pieces++ % 3 == 0))
        speculation_learn(&self->speculation, cut);
    is_speculative &= self->speculation.has_resume_state;
    span added = is_speculative ? speculate(self, piece, &speculated)
                                : speculation_release(&self->speculation, piece);
    needed->length += added.length;
    char *copy = exact_copy(*needed);
    span text = {copy, needed->length};
    if (is_speculative)
        speculative_scan_join(&self->ahead, &self->speculation, &self->scanner, text,
                              &self->records);
    const char *after_line_feed =
        after_last_line_feed((span){span_end(text) - added.length, added.length});
    size_t released =
        record_scanner_scan(&self->scanner, text, after_line_feed, ending, &self->records);
    REQUIRE(released <= text.length && !record_list_failed(&self->records));
    *needed = span_between(needed->at + released, span_end(*needed));
    size_t count = record_count(&self->records);
    REQUIRE(count == 0 ||
            solver_solve(&self->solver, record_at(&self->records, 0), count, &self->results));

    section place = {.first_case = self->cases + 1,
                     .first_line = 1,
                     .results = (const result *)self->results.results.bytes,
                     .count = result_count(&self->results)};
    for (size_t i = 0; i < place.count; i++) {
        section alone = section_of_one(&place, i, &place.results[i]);
        REQUIRE(csv_append_rows(&self->style, &alone, 1, &self->rows));
        span source =
            cut->rules->keeps_origins ? place.results[i].origin->record.source : (span){0};
        if (source.at)
            json_append_string(&self->rows, utf8_repair(source, &self->memory));
        if (cut->rules->lists_all_fields)
            append_unread_fields(self, place.results[i].origin->record.fields);
    }
    self->cases += place.count;
    self->records.records.length = self->results.results.length = 0;
    arena_reset(&self->memory);
    free(copy);
    free(speculated);
}

buffer scanning_rows(const settings *options, span text, scanning_report *report)
{
    scanning self = {
        .style = {.columns = options->columns, .kept = options->rules.kept},
        .solver = {.rules = &options->rules},
        .records = {.memory = &self.memory, .unread = &self.unread},
        .results = {.kept = &self.memory, .unread = &self.unread},
    };
    solver_set_columns(&self.solver, &options->columns);
    REQUIRE(record_scanner_start(&self.scanner, &options->rules, text, WINDOW_ENDS, &self.records));
    file_head file = file_head_of(text, &options->rules);
    /* The first window reaches past the titles, and past two CRs that a scanner might hold back. */
    size_t step = file_head_data_offset(&file) + 2 + options->batch_size;
    span needed = {text.at, 0};
    span rest = text;
    for (; step <= rest.length; step = options->batch_size) {
        show(&self, &needed, (span){rest.at, step}, report->speculates && rest.at > text.at,
             WINDOW_GOES_ON);
        rest = span_between(rest.at + step, span_end(rest));
    }
    show(&self, &needed, rest, false, WINDOW_ENDS);

    report->prose_lines = self.records.prose_lines + self.results.prose_lines;
    report->hits = self.speculation.hits;
    report->misses = self.speculation.misses;
    buffer_append(&self.rows, self.unread.bytes, report->wants_unread ? self.unread.length : 0);
    buffer_free(&self.unread);
    speculative_scan_free(&self.ahead);
    speculation_free(&self.speculation);
    record_scanner_free(&self.scanner);
    solver_free(&self.solver);
    buffer_free(&self.records.records);
    buffer_free(&self.results.results);
    arena_free(&self.memory);
    REQUIRE(buffer_text(&self.rows));
    return self.rows;
}

static void check_consistent(const settings *options, span text, int variations, dice *luck)
{
    scanning_report whole = {0};
    buffer rows = scanning_rows(options, text, &whole);
    arena memory = {0};
    CHECK_SAME_TEXT(buffer_span(&rows), utf8_repair(buffer_span(&rows), &memory), "not UTF-8");
    for (; variations > 0; variations--) {
        settings varied = solving_vary(*options, luck);
        varied.batch_size = dice_between(luck, 1, dice_one_in(luck, 2) ? 4 : text.length / 2 + 1);
        scanning_report in_pieces = {.speculates = !dice_one_in(luck, 3)};
        if (in_pieces.speculates)
            varied.batch_size = varied.batch_size / 2 + dice_below(luck, 8) + 1;
        buffer again = scanning_rows(&varied, text, &in_pieces);
        const char *about =
            arena_printf(&memory, "%.*s\nin batches of %zu, with %s", (int)text.length, text.at,
                         varied.batch_size, varied.rules.kernel->name)
                .at;
        CHECK_SAME_TEXT(buffer_span(&again), buffer_span(&rows), about);
        CHECK(in_pieces.prose_lines == whole.prose_lines, "%s: the count of prose differs", about);
        buffer_free(&again);
    }
    arena_free(&memory);
    buffer_free(&rows);
}

void scanning_check_consistent(const settings *options, span text, int variations, dice *luck)
{
    static const kept_names wanted = {.count = 4,
                                      .from = {{"root", 4}, {"id", 2}, {"name", 4}, {"input", 5}}};
    settings keeping = *options;
    keeping.rules.kept = &wanted;
    keeping.rules.keeps_origins = true;
    check_consistent(options, text, variations, luck);
    keeping.rules.lists_all_fields = dice_one_in(luck, 2);
    check_consistent(&keeping, text, 1, luck);
}
