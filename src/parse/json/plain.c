#include "parse/json/plain.h"

#include "base/name_set.h"
#include "base/number.h"
#include "parse/keys.h"
#include "parse/lines.h"

/* Each function here takes a position and returns the next one, or NULL to give up. */

static inline const char *skip_spaces(const char *at, const char *end)
{
    while (at < end && (*at == ' ' || *at == '\t'))
        at++;
    return at;
}

/* Takes `wanted`, and any spaces around it. */
static inline const char *take(const char *at, const char *end, char wanted)
{
    if (UNLIKELY(at == end || *at != wanted)) {
        at = skip_spaces(at, end);
        if (at == end || *at != wanted)
            return NULL;
    }
    return skip_spaces(at + 1, end);
}

static inline const char *take_key(const char *at, const char *end, span *name)
{
    if (at == end || *at != '"')
        return NULL;
    const char *start = ++at;
    while (at != end && *at > '"' && *at != '\\') /* so it has no space */
        at++;
    if (at == end || *at != '"')
        return NULL;
    *name = span_between(start, at);
    return take(at + 1, end, ':');
}

static inline const char *take_integer(const char *at, const char *end, int64_t *value)
{
    uint64_t digits;
    const char *next = read_digits(at, end, &digits);
    *value = (int64_t)digits;
    return next > at ? next : NULL;
}

static inline const char *take_verdict(const char *at, const char *end, answer *verdict)
{
    bool is_true = span_starts_with(span_between(at, end), "true");
    bool is_false = span_starts_with(span_between(at, end), "false");
    *verdict = answer_of(is_true);
    return (is_true | is_false) ? at + strlen("true") + is_false : NULL;
}

/* An integer, a verdict, or a string with no escapes. */
static const char *take_scalar(const char *at, const char *end, const kernel *with, span *text)
{
    if (at < end && *at == '"') {
        const char *closer = with->find_on_line(at + 1, end, '"', '\\');
        *text = span_between(at + 1, closer);
        return closer < end && *closer == '"' ? closer + 1 : NULL;
    }
    int64_t integer;
    answer verdict;
    const char *next = take_integer(at, end, &integer);
    if (!next)
        next = take_verdict(at, end, &verdict);
    if (next)
        *text = span_between(at, next);
    return next;
}

/* What a line has shown, besides its game. */
typedef struct plain_line {
    unsigned seen; /* a bit for each key */
    size_t members;
    size_t verdict_count;
    span verdict_names[4]; /* unknown keys that have true or false under them */
} plain_line;

static const char *take_other(const char *at, const char *end, span name, const kernel *with,
                              plain_line *line)
{
    span text;
    at = take_scalar(at, end, with, &text);
    if (!at || !could_be_answer(name, text))
        return at;
    if (line->verdict_count == COUNT_OF(line->verdict_names))
        return NULL;
    line->verdict_names[line->verdict_count++] = name;
    return at;
}

static inline const char *take_value(const char *at, const char *end, key name,
                                     const parse_rules *rules, arena *scratch, plain_line *line,
                                     posed_game *game)
{
    const unsigned answers = (1U << (KEY_OUTPUT + 1)) - (1U << KEY_EXPECTED);
    if (line->seen & (is_answer_key(name) ? answers : 1U << name))
        return NULL;
    line->seen |= 1U << name;
    switch (name) {
    case KEY_TREE:
        if (at == end || *at != '[' ||
            !rules->kernel->scan(at + 1, end, scratch, &game->tree.array))
            return NULL;
        return game->tree.array.end + 1;
    case KEY_N:
        return take_integer(at, end, &game->n);
    case KEY_X:
        return take_integer(at, end, &game->x);
    case KEY_ID:
        game->origin.is_id_json = at < end && *at != '"';
        return take_scalar(at, end, rules->kernel, &game->id);
    default:
        return is_answer_key(name) ? take_verdict(at, end, &game->expected) : NULL;
    }
}

/* Most lines have the keys of the line before, in its order. */
static const known_key *recall_key(plain_reader *self, size_t place, span written)
{
    known_key *known = &self->keys[place % COUNT_OF(self->keys)];
    if (written.length > 0 && span_equals(written, (span){known->text, known->length}))
        return known;
    known->key = key_named(&self->rules->names, written).key;
    known->kept = kept_named(self->rules->kept, written);
    known->length = written.length <= sizeof known->text ? written.length : 0;
    memcpy(known->text, written.at, known->length);
    return known;
}

static inline const char *take_member(plain_reader *self, const char *at, const char *end,
                                      plain_line *line, posed_game *game)
{
    const parse_rules *rules = self->rules;
    span written;
    if (!(at = take_key(at, end, &written)))
        return NULL;
    key name = rules->names.given || rules->kept ? KEY_OTHER : exact_key(written);
    const known_key *known = name == KEY_OTHER ? recall_key(self, line->members++, written) : NULL;
    name = known ? known->key : name;
    const char *next = name == KEY_OTHER
                           ? take_other(at, end, written, rules->kernel, line)
                           : take_value(at, end, name, rules, self->scratch, line, game);
    if (known && next && (known->kept.exact | known->kept.loose))
        kept_offer(game->origin.kept, known->kept, span_between(at, next), true);
    return next;
}

const char *json_pose_plain_line(plain_reader *self, const char *at, const char *end,
                                 posed_game *game)
{
    const parse_rules *rules = self->rules;
    const unsigned needed = 1U << KEY_TREE | (unsigned)!rules->has_x << KEY_X;
    const char *start = at;
    plain_line line;
    line.seen = 0;
    line.members = line.verdict_count = 0;
    game->origin.kept = kept_values_new(rules->kept, self->lasting);
    game->id = (span){0};
    game->origin.is_id_json = false;
    game->expected = ANSWER_NONE;
    game->x = rules->x;

    const char *member = take(at, end, '{');
    if (!member)
        return NULL;
    do {
        if (!(at = take_member(self, member, end, &line, game)))
            return NULL;
    } while ((member = take(at, end, ',')));

    at = take(at, end, '}');
    if (!at || (at < end && !is_line_end(*at)) || (line.seen & needed) != needed ||
        (uint64_t)(at - start) > rules->max_record)
        return NULL;
    for (size_t i = 0; i < line.verdict_count && game->expected == ANSWER_NONE; i++)
        name_set_add(self->unread, line.verdict_names[i]);
    game->origin.source = span_between(start, at);
    game->has_n = line.seen >> KEY_N & 1;
    instance_adopt_scan(&game->tree, rules->kernel);
    return skip_line_end(at, end);
}
