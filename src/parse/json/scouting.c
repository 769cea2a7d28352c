/* A large document is mostly one list or object of records, its holder; or else many documents.
 * A scout walks from the end of one of those records to the end of another. Its work counts only if
 * it has changed nothing around them, but for the holder's number of values. */
#include "parse/format.h"
#include "parse/json/walker.h"

/* The levels down to the holder: none, if there seem to be more documents than records in one. */
static size_t depth_of_holder(const json_walker *self)
{
    enum { MANY = 64 };
    size_t depth = 0;
    uint64_t most = self->has_had_value ? MANY : 0;
    for (size_t i = 0; i < depth_of(&self->records); i++) {
        const scope *open = scope_at(&self->records, i);
        if (open->holds_record && open->values > most) {
            most = open->values;
            depth = i + 1;
        }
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

static bool imitate(void *state, const void *other, const parse_rules *rules, uint64_t offset)
{
    json_walker *self = state;
    const json_walker *from = other;
    const json_records *known = &from->records;
    size_t depth = depth_of_holder(from);
    json_walker_start(self, rules, from->is_one_line, offset, 0);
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
    return !from->is_broken && known->has_had_record;
}

/* Whether what follows a closing bracket could be another record, or the key of one. */
static bool precedes_record(const char *closer, const char *end)
{
    const char *at = skip_blanks(closer + 1, end);
    bool has_comma = at < end && *at == ',';
    at = skip_blanks(at + has_comma, end);
    return at < end && (*closer == '}' ? *at == '{' || (has_comma && is_quote(*at)) : *at == '[');
}

/* The outermost closing bracket among enough of them. Those in strings mostly come in pairs. */
static const char *guess_boundary(const void *model, const kernel *with, span piece)
{
    enum { FIRST_REACH = 4 << 10, ENOUGH_BRACKETS = 48 };
    (void)model;
    const char *end = span_end(piece);
    for (size_t reach = FIRST_REACH;; reach *= 4) {
        const char *best = NULL;
        ptrdiff_t depth = 0;
        ptrdiff_t least = PTRDIFF_MAX;
        size_t brackets = 0;
        for (const char *at = reach < piece.length ? end - reach : piece.at;
             (at = with->find_nesting(at, end)) < end; at++) {
            bool opens = *at == '[' || *at == '{';
            bool closes = *at == ']' || *at == '}';
            brackets += opens || closes;
            depth += opens - closes;
            if (closes && depth <= least && precedes_record(at, end)) {
                least = depth;
                best = at + 1;
            }
        }
        if (reach >= piece.length || (best && brackets >= ENOUGH_BRACKETS))
            return best;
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
    if (self->is_broken || self->run != RUN_NONE || self->depth != depth ||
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

const scouting json_scouting = {true, imitate, guess_boundary, NULL, take_over};
