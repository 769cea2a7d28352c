#include "parse/json/plain.h"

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

static inline const char *take_key(const char *at, const char *end, key *name)
{
    if (at == end || *at != '"')
        return NULL;
    const char *start = ++at;
    while (at != end && *at > '"' && *at != '\\') /* so it has no space */
        at++;
    if (at == end || *at != '"')
        return NULL;
    *name = key_named(span_between(start, at));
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

static inline const char *take_value(const char *at, const char *end, key name, const kernel *with,
                                     arena *scratch, posed_game *game)
{
    span ignored;
    switch (name) {
    case KEY_TREE:
        if (at == end || *at != '[' || !with->scan(at + 1, end, scratch, &game->tree.array))
            return NULL;
        return game->tree.array.end + 1;
    case KEY_N:
        return take_integer(at, end, &game->n);
    case KEY_X:
        return take_integer(at, end, &game->x);
    case KEY_EXPECTED:
        return take_verdict(at, end, &game->expected);
    case KEY_ID:
        return take_scalar(at, end, with, &game->id);
    case KEY_OTHER:
        return take_scalar(at, end, with, &ignored);
    default:
        return NULL;
    }
}

const char *json_pose_plain_line(const char *at, const char *end, const parse_rules *rules,
                                 arena *scratch, posed_game *game)
{
    const unsigned needed = 1U << KEY_TREE | 1U << KEY_X;
    const char *start = at;
    unsigned seen = 0;
    game->id = (span){0};
    game->expected = ANSWER_NONE;

    const char *member = take(at, end, '{');
    if (!member)
        return NULL;
    do {
        key name;
        if (!(at = take_key(member, end, &name)) || (name != KEY_OTHER && (seen >> name & 1)) ||
            !(at = take_value(at, end, name, rules->kernel, scratch, game)))
            return NULL;
        seen |= 1U << name;
    } while ((member = take(at, end, ',')));

    at = take(at, end, '}');
    if (!at || (at < end && !is_line_end(*at)) || (seen & needed) != needed ||
        (uint64_t)(at - start) > rules->max_record)
        return NULL;
    game->has_n = seen >> KEY_N & 1;
    instance_adopt_scan(&game->tree, rules->kernel);
    return skip_line_end(at, end);
}
