/* A large document is mostly one list or object, its holder, of records or of groups of them; or
 * else it is many documents. A scout walks from the end of one of the holder's values to the end of
 * another. Its work counts only if it has changed nothing around them, but for the holder's number
 * of values. */
#include "parse/format.h"
#include "parse/json/walker.h"

/* The levels down to the holder: the outermost that has held several values of moderate size, or
 * else the one with the most. There are none if there seem to be many documents. */
static size_t depth_of_holder(const json_walker *self)
{
    enum { SEVERAL = 3 };
    if (self->is_scout)
        return self->floor;
    if (self->has_had_value &&
        (depth_of(&self->records) == 0 ||
         self->offset - scope_at(&self->records, 0)->start < LONGEST_GROUP / 2))
        return 0;
    size_t depth = 0;
    uint64_t most = 0;
    for (size_t i = 0; i < depth_of(&self->records); i++) {
        const scope *open = scope_at(&self->records, i);
        if (!open->holds_record)
            continue;
        if (open->values >= SEVERAL &&
            (self->offset - open->start) / open->values < LONGEST_GROUP / 2)
            return i + 1;
        depth = open->values > most ? i + 1 : depth;
        most = open->values > most ? open->values : most;
    }
    return depth;
}

static bool has_no_fields(const scope *open)
{
    return open->own.given == 0 && open->own.likeness == UNLIKE_A_RECORD && !open->own.cause &&
           open->inner.given == 0 && !open->is_positional;
}

static json_expectation after_value(size_t depth)
{
    return depth > 0 ? EXPECT_COMMA_OR_CLOSER : EXPECT_VALUE;
}

static bool imitate(void *state, const void *other, uint64_t offset)
{
    json_walker *self = state;
    const json_walker *from = other;
    const json_records *known = &from->records;
    if (from->is_broken || from->is_finished || !known->has_had_record)
        return false;
    size_t depth = depth_of_holder(from);
    json_walker_start(self, known->rules, from->is_one_line, offset, 0);
    self->is_scout = true;
    self->record_depth = from->record_depth;
    self->floor = self->depth = depth;
    self->expectation = after_value(depth);
    self->has_had_value = from->has_had_value;
    memcpy(self->levels, from->levels, depth * sizeof *self->levels);

    json_records *own = &self->records;
    own->has_had_record = known->has_had_record;
    size_t names =
        depth < depth_of(known) ? scope_at(known, depth)->names_mark : known->verdict_names.length;
    if (!buffer_append(&own->scopes, known->scopes.bytes, depth * sizeof(scope)) ||
        !buffer_append(&own->verdict_names, known->verdict_names.bytes, names))
        return false;
    for (size_t i = 0; i < depth; i++) { /* their fields lie outside any stretch */
        scope *open = scope_at(own, i);
        fields_clear(&open->own);
        fields_clear(&open->inner);
        open->doubt_mark = 0;
        own->open_objects += open->kind == JSON_OBJECT;
    }
    return true;
}

/* The character that starts the next value or key after a closing bracket, or NUL. */
static char opener_after(const char *closer, const char *end)
{
    const char *at = skip_blanks(closer + 1, end);
    at = skip_blanks(at + (at < end && *at == ','), end);
    return (char)(at < end && is_one_of(*at, "[{\"'") ? *at : '\0');
}

/* What the brackets of some text show. Those in strings mostly come in pairs. */
typedef struct bracket_tally {
    size_t count;
    const char *outermost; /* the end of the last value that another follows, at the least depth */
    ptrdiff_t least;
    uint64_t neighbours; /* a bit for each depth, modulo 64, at which a value has its like next */
} bracket_tally;

static bracket_tally tally_brackets(const kernel *with, span text, bool holds_groups)
{
    bracket_tally found = {.least = PTRDIFF_MAX};
    const char *end = span_end(text);
    ptrdiff_t depth = 0;
    for (const char *at = text.at; (at = with->find_nesting(at, end)) < end; at++) {
        bool opens = *at == '[' || *at == '{';
        bool closes = *at == ']' || *at == '}';
        found.count += opens || closes;
        depth += opens - closes;
        char next =
            (char)(closes && (holds_groups || depth <= found.least) ? opener_after(at, end) : '\0');
        bool is_neighbour = next == (*at == '}' ? '{' : '[');
        found.neighbours |= (uint64_t)is_neighbour << (size_t)depth % 64;
        if (depth <= found.least &&
            (is_neighbour || (is_quote(next) && (*at == '}' || holds_groups)))) {
            found.least = depth;
            found.outermost = at + 1;
        }
    }
    return found;
}

static const char *guess_boundary(const void *model, span piece)
{
    enum { FIRST_REACH = 4 << 10, ENOUGH_BRACKETS = 48 };
    const json_walker *known = model;
    bool holds_groups = known->record_depth > known->floor;
    for (size_t reach = FIRST_REACH;; reach *= 4) {
        size_t length = reach < piece.length ? reach : piece.length;
        bracket_tally found =
            tally_brackets(known->kernel, (span){span_end(piece) - length, length}, holds_groups);
        /* The end of a group lies so far above records. */
        size_t among_records = (size_t)found.least + (known->record_depth - known->floor);
        bool is_found =
            found.outermost && (!holds_groups || (found.neighbours >> among_records % 64) & 1);
        if (is_found && (length == piece.length || found.count >= ENOUGH_BRACKETS))
            return found.outermost;
        if (length == piece.length)
            return holds_groups ? piece.at : NULL;
    }
}

/* In all that the values within them can read or change. A suspect may have given a row the line of
 * its list, which no scout knows. */
static bool are_alike(const scope *a, const scope *b)
{
    return a->start == b->start && a->values > 0 && b->values > 0 &&
           (a->kind == JSON_OBJECT || (a->values > 1) == (b->values > 1)) &&
           a->suspect_length + b->suspect_length == 0 &&
           memcmp(&a->is_positional, &b->is_positional,
                  offsetof(scope, name_length) - offsetof(scope, is_positional)) == 0;
}

static bool rests_like(const json_walker *self, const json_walker *model)
{
    const json_records *own = &self->records;
    size_t depth = model->depth;
    if (self->is_broken || self->is_finished || self->run != RUN_NONE || self->depth != depth ||
        self->expectation != after_value(depth) || self->has_had_value != model->has_had_value ||
        own->rows.is_holding || own->rows.doubts.length > 0 || json_records_failed(own) ||
        !span_equals(buffer_span(&own->verdict_names), buffer_span(&model->records.verdict_names)))
        return false;
    for (size_t i = 0; i < depth; i++)
        if (!are_alike(scope_at(own, i), scope_at(&model->records, i)))
            return false;
    return depth == 0 || has_no_fields(outward(own, 0));
}

static bool take_over(void *state, const handover *given, uint64_t *first_line)
{
    json_walker *self = state;
    const json_walker *scout = given->scout;
    const json_walker *model = given->model;
    if (!rests_like(self, model) || !rests_like(scout, model))
        return false;
    *first_line = self->line;
    self->line += scout->line;
    self->offset = self->lines_counted_to = scout->offset;
    self->records.rows.doubts_settled += scout->records.rows.doubts_settled;
    if (self->depth > 0)
        outward(&self->records, 0)->values +=
            outward(&scout->records, 0)->values - outward(&model->records, 0)->values;
    return true;
}

const scouting json_scouting = {imitate, take_over, .guess_boundary = guess_boundary,
                                .ends_records_at_brackets = true};
