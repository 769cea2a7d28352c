#include "audit/audit.h"

#include <inttypes.h>

#include "batch/checks.h"
#include "parse/instance.h"

static void stats_add_case(corpus_stats *self, const outcome *game, const mistake_results *mistakes)
{
    self->won_in[game->best_region] += blue_wins(game);
    self->close_cases += game->blue_score == game->n / 2 || game->blue_score == game->n / 2 + 1;
    for (mistake which = 0; which < MISTAKE_COUNT; which++)
        self->catching[which] += mistake_set_has(mistakes->caught, which);
    histogram_add(&self->sizes, game->n);
    histogram_add(&self->heights, mistakes->height);
    histogram_add(&self->margins, 2 * (int64_t)game->blue_score - game->n);
}

static void stats_merge(corpus_stats *self, const corpus_stats *other)
{
    game_counts_merge(&self->games, &other->games);
    self->close_cases += other->close_cases;
    add_counts(self->by_status, other->by_status, STATUS_COUNT);
    add_counts(self->won_in, other->won_in, REGION_COUNT);
    add_counts(self->catching, other->catching, MISTAKE_COUNT);
    histogram_merge(&self->sizes, &other->sizes);
    histogram_merge(&self->heights, &other->heights);
    histogram_merge(&self->margins, &other->margins);
}

uint64_t stats_problems(const corpus_stats *self)
{
    uint64_t problems = 0;
    for (int status = TREECOLOR_STATUS_OK + 1; status < STATUS_COUNT; status++)
        problems += self->by_status[status];
    return problems;
}

/* The note that inspection leaves on a result. */
typedef struct audit_note {
    fingerprint hash;
    mistake_results mistakes;
} audit_note;

/* Text in an output block, which may move. */
typedef struct block_text {
    size_t offset;
    size_t length;
} block_text;

typedef struct block_case {
    fingerprint hash;
    mistake_set caught;
    uint64_t case_no;
    uint64_t line;
    block_text file;
    block_text id;
} block_case;

/* The start of an output block. The texts follow the room for its cases. */
typedef struct block_header {
    input_format first_format;
    mistake_set possible;
    size_t problem_count;
    block_text problems[PROBLEMS_SHOWN];
    corpus_stats stats;
    block_case cases[];
} block_header;

static bool inspect_case(void *context, instance *solved, result *row, inspection memory)
{
    const audit *self = context;
    audit_note *found = arena_take(memory.kept, 1, sizeof *found);
    row->note = found;
    if (self->max_n > 0 && row->game.n > self->max_n)
        add_cause(
            row, TREECOLOR_STATUS_CONSTRAINT,
            arena_printf(memory.kept, "n is %" PRIu32 ", which is above --max-n", row->game.n),
            memory.kept);
    return found &&
           fingerprint_take(self->key, solved, instance_entries(solved, memory.scratch),
                            memory.scratch, &found->hash) &&
           mistakes_try(solved, &row->game, self->rules.layout, memory.scratch, &found->mistakes);
}

/* Appending moves the output block, so ask again after each append. */
static block_header *head_of(const buffer *block)
{
    return (block_header *)(void *)block->bytes;
}

static block_text append_block_text(buffer *block, span text)
{
    block_text stored = {block->length, text.length};
    if (text.length > 0)
        buffer_append(block, text.at, text.length);
    return stored;
}

static void render_problem(buffer *block, const section *place, const result *row)
{
    if (head_of(block)->problem_count == PROBLEMS_SHOWN)
        return;
    size_t offset = block->length;
    problem_append(place, row, block);
    block_header *head = head_of(block);
    head->problems[head->problem_count++] = (block_text){offset, block->length - offset};
}

static void render_case(buffer *block, const section *place, size_t index, block_text file)
{
    const result *row = &place->results[index];
    const audit_note *found = row->note;
    block_text id = append_block_text(block, row->id);
    block_header *head = head_of(block);
    head->cases[head->stats.games.solved] = (block_case){.hash = found->hash,
                                                         .caught = found->mistakes.caught,
                                                         .case_no = place->first_case + index,
                                                         .line = place->first_line + row->line,
                                                         .file = file,
                                                         .id = id};
    stats_add_case(&head->stats, &row->game, &found->mistakes);
}

static void render_section(buffer *block, const section *place, const audit *self)
{
    block_text file = append_block_text(block, place->file);
    uint32_t largest_n = 0;
    for (size_t i = 0; i < place->count; i++) {
        const result *row = &place->results[i];
        head_of(block)->stats.by_status[row->status]++;
        if (row->status != TREECOLOR_STATUS_OK)
            render_problem(block, place, row);
        if (is_solved(row->status)) {
            render_case(block, place, i, file);
            largest_n = row->game.n > largest_n ? row->game.n : largest_n;
        }
        game_counts_add(&head_of(block)->stats.games, row);
    }
    block_header *head = head_of(block);
    if (head->first_format == FORMAT_AUTO)
        head->first_format = place->format;
    if (largest_n > 0)
        head->possible |=
            mistakes_possible(place->format, self->rules.layout, largest_n, self->max_n);
}

static bool render_batch(void *context, const section *sections, size_t count, unsigned worker,
                         buffer *block, failure *why)
{
    const audit *self = context;
    (void)worker;
    size_t rows = 0;
    for (size_t i = 0; i < count; i++)
        rows += sections[i].count;
    block_header *head = buffer_push(block, sizeof *head + rows * sizeof head->cases[0]);
    if (!head)
        return fail_memory(why);
    memset(head, 0, block->length); /* all of it may be written to disk */
    for (size_t i = 0; i < count; i++)
        render_section(block, &sections[i], self);
    return !block->failed || fail_memory(why);
}

static span keep_text(audit *self, span block, block_text text)
{
    if (text.length == 0)
        return (span){0};
    return arena_copy(&self->texts, (span){block.at + text.offset, text.length});
}

static case_place keep_place(audit *self, span block, const block_case *stored)
{
    return (case_place){.file = keep_text(self, block, stored->file),
                        .id = keep_text(self, block, stored->id),
                        .case_no = stored->case_no,
                        .line = stored->line};
}

static void note_first_catches(audit *self, span block, const block_case *stored)
{
    case_place place = keep_place(self, block, stored);
    for (mistake which = 0; which < MISTAKE_COUNT; which++)
        if (mistake_set_has(stored->caught & ~self->caught, which))
            self->first_catch[which] = place;
    self->caught |= stored->caught;
}

static bool take_cases(audit *self, span block, const block_case *cases, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (i + SEEN_LOOK_AHEAD < count)
            seen_set_prefetch(&self->seen, cases[i + SEEN_LOOK_AHEAD].hash);
        unsigned is_duplicate;
        if (!seen_set_add(&self->seen, cases[i].hash, 1, &is_duplicate))
            return false;
        if (is_duplicate && self->duplicates++ == 0)
            self->first_duplicate = keep_place(self, block, &cases[i]);
        if (cases[i].caught & ~self->caught)
            note_first_catches(self, block, &cases[i]);
    }
    return true;
}

static bool take_block(void *context, span block, failure *why)
{
    audit *self = context;
    const block_header *head = (const void *)block.at;
    if (self->first_format == FORMAT_AUTO)
        self->first_format = head->first_format;
    self->possible |= head->possible;
    stats_merge(&self->stats, &head->stats);
    for (size_t i = 0; i < head->problem_count && self->problem_count < PROBLEMS_SHOWN; i++)
        self->problems[self->problem_count++] = keep_text(self, block, head->problems[i]);
    bool is_taken = take_cases(self, block, head->cases, (size_t)head->stats.games.solved);
    return (is_taken && !self->texts.failed) || fail_memory(why);
}

consumer audit_start(audit *self, const parse_rules *rules, uint64_t max_n)
{
    *self = (audit){.rules = *rules,
                    .max_n = max_n,
                    .first_format = rules->format,
                    .key = siphash_random_key()};
    return (consumer){
        .context = self, .inspect = inspect_case, .render = render_batch, .deliver = take_block};
}

input_format audit_format(const audit *self)
{
    return self->first_format == FORMAT_AUTO ? FORMAT_JSON : self->first_format;
}

mistake_set audit_applicable(const audit *self)
{
    if (self->stats.games.solved == 0)
        return mistakes_possible(audit_format(self), self->rules.layout, 0, self->max_n);
    return self->possible | self->caught;
}

mistake_set audit_survivors(const audit *self)
{
    return audit_applicable(self) & ~self->caught;
}

const char *audit_skip_reason(const audit *self, mistake which)
{
    mistake_set if_large =
        mistakes_possible(audit_format(self), self->rules.layout, MAX_NODES, MAX_NODES);
    return self->max_n == 0 && mistake_set_has(if_large, which) ? "not tried without --max-n"
                                                                : "does not apply";
}

void audit_free(audit *self)
{
    seen_set_free(&self->seen);
    arena_free(&self->texts);
}
