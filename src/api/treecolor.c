/* The public interface of include/treecolor.h. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/number.h"
#include "base/utf8.h"
#include "batch/pipeline.h"
#include "batch/policy.h"
#include "batch/run_report.h"
#include "batch/settings.h"
#include "batch/solver.h"

/* What lies behind the public interface's opaque types. */

struct treecolor_options {
    settings settings;
    kept_names kept; /* the settings point here, if there are any */
    arena names;     /* for those */
    failure last_error;
};

/* Cells that have been spelled out. Several threads may read one result, hence the lock. */
typedef struct spelled_cells {
    pthread_mutex_t lock;
    atomic_uint done; /* a bit for each field */
    char texts[FIELD_COUNT][NUMBER_ROOM];
} spelled_cells;

/* The file, the id and the message each have a NUL after them. */
struct treecolor_result {
    section place; /* of `row` alone; it has no results if all cells are empty */
    result row;
    span message;
    const span *kept; /* likewise */
    size_t kept_count;
    spelled_cells *spelled;
    struct analysis *memory; /* for treecolor_analyze; NULL in a callback's result */
};

typedef struct analysis {
    spelled_cells spelled;
    arena kept;
    solver solver;
} analysis;

/* Call this once `row` and the texts are set. */
static inline void result_show(treecolor_result *self)
{
    self->place.results = &self->row;
    self->place.count = 1;
    atomic_store_explicit(&self->spelled->done, 0, memory_order_relaxed);
}

static inline settings settings_of(const treecolor_options *options)
{
    return options ? options->settings : settings_default();
}

const char *treecolor_version(void)
{
    return TREECOLOR_VERSION;
}

const char *treecolor_error_text(treecolor_error error)
{
    static const char *const texts[] = {
        [TREECOLOR_SUCCESS] = "success",
        [TREECOLOR_ERROR_ARGUMENT] = "a null pointer, or an unknown option or value",
        [TREECOLOR_ERROR_MEMORY] = "out of memory",
        [TREECOLOR_ERROR_SYSTEM] = "a temporary file could not be read back",
        [TREECOLOR_ERROR_STOPPED] = "the callback stopped the run",
        [TREECOLOR_ERROR_REPLY] = "y must be the label of exactly one node, and not x",
    };
    return (size_t)error < COUNT_OF(texts) ? texts[error] : "an unknown error";
}

const char *treecolor_field_name(treecolor_field field)
{
    return (size_t)field < FIELD_COUNT ? field_names[field] : NULL;
}

const char *treecolor_status_name(treecolor_status status)
{
    return (size_t)status < STATUS_COUNT ? status_names[status] : NULL;
}

bool treecolor_status_is_solved(treecolor_status status)
{
    return (size_t)status < STATUS_COUNT && is_solved(status);
}

static treecolor_error error_of(const failure *why)
{
    switch (why->kind) {
    case FAILURE_NONE:
        return TREECOLOR_SUCCESS;
    case FAILURE_USAGE:
        return TREECOLOR_ERROR_ARGUMENT;
    case FAILURE_MEMORY:
        return TREECOLOR_ERROR_MEMORY;
    case FAILURE_STOPPED:
        return TREECOLOR_ERROR_STOPPED;
    default:
        return TREECOLOR_ERROR_SYSTEM;
    }
}

treecolor_options *treecolor_options_new(void)
{
    treecolor_options *options = malloc(sizeof *options);
    if (options)
        *options = (treecolor_options){.settings = settings_default()};
    return options;
}

void treecolor_options_free(treecolor_options *options)
{
    if (options)
        arena_free(&options->names);
    free(options);
}

/* Adds to the names that were given before. */
static bool set_keep(treecolor_options *self, const char *value, failure *why)
{
    settings changed = self->settings;
    size_t count = self->kept.count;
    span rest = arena_copy(&self->names, span_of(value));
    if (!rest.at)
        return fail_memory(why);
    for (span item; take_listed(&rest, &item);) {
        if (!settings_keep(&changed, &self->kept, "keep", item, why)) {
            self->kept.count = count;
            return false;
        }
    }
    self->settings = changed;
    return true;
}

treecolor_error treecolor_options_set(treecolor_options *options, const char *name,
                                      const char *value)
{
    if (!options)
        return TREECOLOR_ERROR_ARGUMENT;
    options->last_error.kind = FAILURE_NONE;
    if (name && value && strcmp(name, "keep") == 0)
        (void)set_keep(options, value, &options->last_error);
    else if (name && value)
        (void)settings_set(&options->settings, name, value, &options->last_error);
    else
        fail(&options->last_error, FAILURE_USAGE, "an option needs a name and a value");
    return error_of(&options->last_error);
}

const char *treecolor_options_error(const treecolor_options *options)
{
    return options && options->last_error.kind != FAILURE_NONE ? options->last_error.message : NULL;
}

treecolor_result *treecolor_result_new(void)
{
    treecolor_result *made = calloc(1, sizeof *made);
    if (made && !(made->memory = calloc(1, sizeof *made->memory))) {
        free(made);
        return NULL;
    }
    if (made) {
        made->memory->spelled.lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
        made->spelled = &made->memory->spelled;
    }
    return made;
}

/* Frees the memory, which also forgets that it ever ran out. */
static void analysis_clear(analysis *self)
{
    arena_free(&self->kept);
    solver_free(&self->solver);
}

void treecolor_result_free(treecolor_result *self)
{
    if (!self)
        return;
    analysis_clear(self->memory);
    free(self->memory);
    free(self);
}

static bool has_field(const treecolor_result *self, treecolor_field field)
{
    return self && self->place.results && (size_t)field < FIELD_COUNT;
}

bool treecolor_result_integer(const treecolor_result *self, treecolor_field field, int64_t *value)
{
    int64_t unwanted;
    return has_field(self, field) &&
           field_integer(&self->place, &self->row, field, value ? value : &unwanted);
}

static span spell(spelled_cells *cells, treecolor_field field, int64_t value)
{
    unsigned bit = 1U << field;
    if (!(atomic_load(&cells->done) & bit)) {
        pthread_mutex_lock(&cells->lock);
        if (!(atomic_load(&cells->done) & bit))
            *field_write_integer(cells->texts[field], field, value) = '\0';
        atomic_fetch_or(&cells->done, bit);
        pthread_mutex_unlock(&cells->lock);
    }
    return span_of(cells->texts[field]);
}

static span text_of(const treecolor_result *self, treecolor_field field)
{
    int64_t value;
    switch (field) {
    case TREECOLOR_FIELD_FILE:
        return self->place.file;
    case TREECOLOR_FIELD_ID:
        return self->row.id;
    case TREECOLOR_FIELD_MESSAGE:
        return self->message;
    default:
        return field_integer(&self->place, &self->row, field, &value)
                   ? spell(self->spelled, field, value)
                   : (span){0};
    }
}

static const char *give_text(span text, size_t *length)
{
    if (length)
        *length = text.length;
    return text.length > 0 ? text.at : NULL;
}

const char *treecolor_result_text(const treecolor_result *self, treecolor_field field,
                                  size_t *length)
{
    return give_text(has_field(self, field) ? text_of(self, field) : (span){0}, length);
}

const char *treecolor_result_kept(const treecolor_result *self, size_t index, size_t *length)
{
    return give_text(self && index < self->kept_count ? self->kept[index] : (span){0}, length);
}

struct treecolor_summary {
    tally counted;
    unsigned unmatched_roles;
    remarks remarks;
    size_t file_count;
    const char **file_names;
    size_t left_out_count;
    file_note *left_out;
    arena memory;
};

treecolor_summary *treecolor_summary_new(void)
{
    return calloc(1, sizeof(treecolor_summary));
}

static void clear(treecolor_summary *self)
{
    remarks_free(&self->remarks);
    arena_free(&self->memory);
    *self = (treecolor_summary){0};
}

void treecolor_summary_free(treecolor_summary *self)
{
    if (self)
        clear(self);
    free(self);
}

static bool index_names(treecolor_summary *self)
{
    self->file_count = remarks_file_count(&self->remarks);
    self->left_out_count = file_note_count(&self->remarks.left_out);
    self->file_names =
        (const char **)arena_take(&self->memory, self->file_count, sizeof *self->file_names);
    self->left_out = arena_take(&self->memory, self->left_out_count, sizeof *self->left_out);
    if (self->memory.failed)
        return false;
    const char *name = self->remarks.file_names.bytes;
    for (size_t i = 0; i < self->file_count; i++, name += strlen(name) + 1)
        self->file_names[i] = name;
    span rest = buffer_span(&self->remarks.left_out);
    for (file_note *each = self->left_out; file_note_take(&rest, each); each++)
        each->path = arena_copy(&self->memory, utf8_repair(span_of(each->path), &self->memory)).at;
    return !self->memory.failed;
}

/* Replaces what it holds with a run's report, which it takes over. Returns false without memory. */
static bool summary_take(treecolor_summary *self, run_report *report, const parse_rules *rules)
{
    clear(self);
    self->counted = report->tally;
    self->unmatched_roles = tally_unmatched_roles(&report->tally, rules);
    self->remarks = report->remarks;
    report->remarks = (remarks){0};
    if (!remarks_failed(&self->remarks) && index_names(self))
        return true;
    clear(self);
    return false;
}

uint64_t treecolor_summary_count(const treecolor_summary *self, treecolor_count count)
{
    if (!self)
        return 0;
    const uint64_t counts[] = {
        [TREECOLOR_COUNT_ROWS] = self->counted.rows,
        [TREECOLOR_COUNT_BLUE_WINS] = self->counted.blue_wins,
        [TREECOLOR_COUNT_ANSWERS] = self->counted.answers,
        [TREECOLOR_COUNT_FILES] = self->file_count,
        [TREECOLOR_COUNT_LEFT_OUT] = self->left_out_count,
        [TREECOLOR_COUNT_UNCHECKED_ANSWER_FILES] = self->counted.unchecked_answer_files,
        [TREECOLOR_COUNT_UNMATCHED_ROLES] = bit_count(self->unmatched_roles),
    };
    return (size_t)count < COUNT_OF(counts) ? counts[count] : 0;
}

uint64_t treecolor_summary_rows(const treecolor_summary *self, treecolor_status status)
{
    return self && (size_t)status < STATUS_COUNT ? self->counted.by_status[status] : 0;
}

const char *treecolor_summary_file(const treecolor_summary *self, size_t index, uint64_t *rows,
                                   uint64_t *ok, bool *is_complete)
{
    if (!self || index >= self->file_count)
        return NULL;
    const file_tally *file = (const file_tally *)self->remarks.file_tallies.bytes + index;
    if (rows)
        *rows = file->rows;
    if (ok)
        *ok = file->ok;
    if (is_complete)
        *is_complete = file->is_complete;
    return self->file_names[index];
}

const char *treecolor_summary_left_out(const treecolor_summary *self, size_t index,
                                       const char **reason)
{
    if (!self || index >= self->left_out_count)
        return NULL;
    if (reason)
        *reason = self->left_out[index].reason;
    return self->left_out[index].path;
}

/* One tree in memory. */

typedef struct question {
    const int64_t *labels; /* or the ends of `count` edges */
    const bool *present;
    size_t count;
    int64_t x;
    const int64_t *y; /* NULL for blue's best */
    bool is_edges;
} question;

static void play(analysis *self, const question *asked, parsed_game *game, result *row)
{
    arena *scratch = &self->solver.scratch;
    record_parser with = {.rules = self->solver.rules, .scratch = scratch, .kept = &self->kept};
    if (asked->is_edges) {
        game->status = parse_edges(&with, asked->labels, asked->count, &game->tree);
        game->cause = with.cause;
        solver_play(&self->solver, game, &self->kept, row);
        return;
    }
    label_array array;
    if (asked->count > SIZE_MAX / 4 || !label_array_start(&array, asked->count, scratch)) {
        scratch->failed = true;
        return;
    }
    for (size_t i = 0; i < asked->count; i++) {
        bool is_present = !asked->present || asked->present[i];
        label_array_add(&array, is_present, is_present ? asked->labels[i] : 0);
    }
    game->status = parse_array(&with, &array, &game->tree);
    game->cause = with.cause;
    solver_play(&self->solver, game, &self->kept, row);
}

static treecolor_error score_reply(instance *solved, int64_t y, arena *scratch, outcome *game)
{
    tree expanded;
    uint32_t x_node;
    uint32_t y_node = 0;
    if (!instance_expand(solved, scratch, &expanded, &x_node))
        return TREECOLOR_ERROR_MEMORY;
    if (find_label(expanded.label, expanded.n, y, &y_node) != 1 || y_node == x_node)
        return TREECOLOR_ERROR_REPLY;
    game->blue_score = tree_reply_score(&expanded, x_node, y_node);
    return TREECOLOR_SUCCESS;
}

static treecolor_error answer_with(const settings *options, const question *asked,
                                   treecolor_result *out)
{
    analysis *self = out->memory;
    arena_reset(&self->solver.scratch);
    arena_reset(&self->kept);
    self->solver.rules = &options->rules;
    solver_set_columns(&self->solver, &options->columns);

    parsed_game game = {.x = asked->x};
    result row = {0};
    play(self, asked, &game, &row);
    out->message = row.cause.at ? arena_copy(&self->kept, row.cause) : row.cause;
    if (self->solver.scratch.failed || self->kept.failed)
        return TREECOLOR_ERROR_MEMORY;
    if (asked->y && is_solved(row.status)) {
        treecolor_error error =
            score_reply(&game.tree, *asked->y, &self->solver.scratch, &row.game);
        if (error != TREECOLOR_SUCCESS)
            return error;
    }
    out->row = row;
    result_show(out);
    return TREECOLOR_SUCCESS;
}

static treecolor_error ask(const treecolor_options *options, const question *asked,
                           treecolor_result *out)
{
    if (out)
        out->place.results = NULL;
    if (!out || (!asked->labels && asked->count > 0))
        return TREECOLOR_ERROR_ARGUMENT;
    settings chosen = settings_of(options);
    chosen.rules.requires_answers = false; /* which is about records */
    treecolor_error error = answer_with(&chosen, asked, out);
    if (error == TREECOLOR_ERROR_MEMORY)
        analysis_clear(out->memory);
    return error;
}

treecolor_error treecolor_analyze(const treecolor_options *options, const int64_t *labels,
                                  const bool *present, size_t count, int64_t x,
                                  treecolor_result *out)
{
    return ask(options, &(question){labels, present, count, x, NULL, false}, out);
}

treecolor_error treecolor_score(const treecolor_options *options, const int64_t *labels,
                                const bool *present, size_t count, int64_t x, int64_t y,
                                treecolor_result *out)
{
    return ask(options, &(question){labels, present, count, x, &y, false}, out);
}

treecolor_error treecolor_analyze_edges(const treecolor_options *options, const int64_t *ends,
                                        size_t edge_count, int64_t x, treecolor_result *out)
{
    return ask(options, &(question){ends, NULL, edge_count, x, NULL, true}, out);
}

/* Inputs through the pipeline, to a callback.
 *
 * An output block holds the results as they are, and no cell is spelled until the callback asks for
 * it. It is a section and its file's name, then each result with its measures, hash, id, message
 * and kept fields, and so on for the next section. Nothing in it is aligned. */

typedef struct caller {
    treecolor_callback callback;
    void *user_data;
    size_t kept_count;
} caller;

static void pack_text(span text, buffer *block)
{
    if (text.length > 0) {
        buffer_append(block, text.at, text.length);
        buffer_append(block, "", 1);
    }
}

static const char *unpack_text(const char *at, span *text)
{
    text->at = at;
    return at + text->length + (text->length > 0);
}

static void pack_result(const section *place, const result *row, buffer *block)
{
    size_t start = block->length;
    char *packed = buffer_push(block, sizeof *row);
    if (!packed)
        return;
    memcpy(packed, row, sizeof *row);
    if (row->measures)
        buffer_append(block, row->measures, sizeof *row->measures);
    if (row->shape_hash)
        buffer_append(block, row->shape_hash, sizeof *row->shape_hash);
    pack_text(row->id, block);
    if (row->cause.length == 0)
        return;
    size_t message_start = block->length;
    field_append(place, row, TREECOLOR_FIELD_MESSAGE, block);
    span message = {NULL, block->length - message_start};
    memcpy(block->bytes + start + offsetof(result, cause), &message, sizeof message);
    buffer_append(block, "", 1);
}

/* Its length comes first. */
static void pack_kept(field_value value, arena *scratch, buffer *block)
{
    if (!buffer_push(block, sizeof(size_t)))
        return;
    size_t start = block->length;
    field_value_append_text(value, scratch, block);
    size_t length = block->length - start;
    memcpy(block->bytes + start - sizeof length, &length, sizeof length);
    buffer_append(block, "", length > 0);
    arena_reset(scratch);
}

static bool pack_results(void *context, const section *sections, size_t count, unsigned worker,
                         buffer *block, failure *why)
{
    (void)worker;
    const caller *user = context;
    arena scratch = {0};
    for (const section *place = sections; user->callback && place < sections + count; place++) {
        buffer_append(block, place, sizeof *place);
        pack_text(place->file, block);
        for (size_t at = 0; at < place->count; at++) {
            const result *row = &place->results[at];
            pack_result(place, row, block);
            for (size_t i = 0; i < user->kept_count; i++)
                pack_kept(row->origin->kept[i], &scratch, block);
        }
    }
    block->failed |= scratch.failed;
    arena_free(&scratch);
    return !block->failed || fail_memory(why);
}

/* What a result points to, once it is out of the block. */
typedef struct result_parts {
    tree_measures measures;
    uint64_t shape_hash;
    span kept[MOST_KEPT];
} result_parts;

static const char *unpack_result(const char *at, treecolor_result *to, result_parts *parts)
{
    memcpy(&to->row, at, sizeof to->row);
    at += sizeof to->row;
    if (to->row.measures) {
        to->row.measures = memcpy(&parts->measures, at, sizeof parts->measures);
        at += sizeof parts->measures;
    }
    if (to->row.shape_hash) {
        to->row.shape_hash = memcpy(&parts->shape_hash, at, sizeof parts->shape_hash);
        at += sizeof parts->shape_hash;
    }
    to->message = to->row.cause;
    result_show(to);
    at = unpack_text(unpack_text(at, &to->row.id), &to->message);
    for (span *each = parts->kept; each < parts->kept + to->kept_count; each++) {
        memcpy(&each->length, at, sizeof each->length);
        at = unpack_text(at + sizeof each->length, each);
    }
    return at;
}

static bool call_back(void *context, span block, failure *why)
{
    const caller *user = context;
    spelled_cells spelled = {.lock = PTHREAD_MUTEX_INITIALIZER};
    result_parts parts;
    treecolor_result each = {
        .kept = parts.kept, .kept_count = user->kept_count, .spelled = &spelled};
    for (const char *at = block.at; at < span_end(block);) {
        memcpy(&each.place, at, sizeof each.place);
        at = unpack_text(at + sizeof each.place, &each.place.file);
        for (size_t left = each.place.count; left > 0; left--, each.place.first_case++) {
            at = unpack_result(at, &each, &parts);
            if (user->callback(&each, user->user_data) != 0)
                return fail(why, FAILURE_STOPPED, "stopped");
        }
    }
    return true;
}

/* Frees the listing. If making that has failed, `why` says so. */
static treecolor_error run_listing(const treecolor_options *options, listing *inputs, caller user,
                                   treecolor_summary *summary, failure *why)
{
    settings chosen = settings_of(options);
    chosen.lists_files = summary != NULL;
    user.kept_count = options ? options->kept.count : 0;
    consumer sink = {.context = &user, .render = pack_results, .deliver = call_back};
    run_report report = {0};
    if (why->kind == FAILURE_NONE && settle_listing(&chosen, inputs, why))
        (void)pipeline_run(&chosen, inputs, &sink, NULL, &report, why);
    if (summary && !summary_take(summary, &report, &chosen.rules))
        fail_memory(why);
    remarks_free(&report.remarks);
    listing_free(inputs);
    return error_of(why);
}

treecolor_error treecolor_run_summarised(const treecolor_options *options, const char *const *paths,
                                         size_t path_count, treecolor_callback callback,
                                         void *user_data, treecolor_summary *summary)
{
    failure why = {0};
    listing inputs = {0};
    for (size_t i = 0; i < path_count && why.kind == FAILURE_NONE; i++) {
        if (paths && paths[i])
            (void)listing_add(&inputs, paths[i], &why);
        else
            fail(&why, FAILURE_USAGE, "a path is missing");
    }
    return run_listing(options, &inputs, (caller){callback, user_data, 0}, summary, &why);
}

treecolor_error treecolor_run(const treecolor_options *options, const char *const *paths,
                              size_t path_count, treecolor_callback callback, void *user_data)
{
    return callback
               ? treecolor_run_summarised(options, paths, path_count, callback, user_data, NULL)
               : TREECOLOR_ERROR_ARGUMENT;
}

treecolor_error treecolor_run_buffer(const treecolor_options *options, const char *name,
                                     const void *bytes, size_t length, treecolor_callback callback,
                                     void *user_data, treecolor_summary *summary)
{
    failure why = {0};
    listing inputs = {0};
    if (bytes || length == 0)
        (void)listing_add_bytes(&inputs, name ? name : "buffer", (span){bytes ? bytes : "", length},
                                &why);
    else
        fail(&why, FAILURE_USAGE, "the bytes are missing");
    return run_listing(options, &inputs, (caller){callback, user_data, 0}, summary, &why);
}
