/* Each take_* has a position, and returns the next one, or NULL to give up. */
#include "parse/json/plain.h"

#include "base/name_set.h"
#include "base/number.h"
#include "parse/json/tokenizer.h"
#include "parse/keys.h"
#include "parse/lines.h"
#include "parse/values.h"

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

static ALWAYS_INLINE const char *take_text(const char *at, const char *end, const char *wanted)
{
    return span_starts_with(span_between(at, end), wanted) ? at + strlen(wanted) : NULL;
}

/* With its colon. */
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
static inline const char *take_scalar(const char *at, const char *end, const kernel *with,
                                      span *text)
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

/* Whether an object starts here, or a list of them. */
static inline bool opens_level(const char *at, const char *end)
{
    return at < end && (*at == '{' || (*at == '[' && take(at + 1, end, '{')));
}

/* A key that starts with a digit, or one of these, may be part of a table. */
static bool add_verdict_name(verdict_names *to, span name)
{
    if (to->count == MOST_VERDICT_NAMES)
        return false;
    to->of[to->count++] = name;
    return true;
}

/* Whether the short way may be taken under this unknown key. */
static bool is_metadata_key(span name)
{
    return name.length > 0 && name.length <= LONGEST_KEY && !is_digit(*name.at) &&
           !span_is(name, "columns") && !span_is(name, "outputs");
}

static verdict_spelling verdicts_under(span name)
{
    return is_named_like_answer(name) ? WORD_OR_DIGIT_VERDICTS : WORD_VERDICTS;
}

static inline const char *take_digits(const char *at, const char *end)
{
    int64_t ignored;
    at = take_integer(at, end, &ignored);
    while (at && at < end && is_digit(*at))
        at++;
    return at;
}

static inline const char *take_number(const char *at, const char *end)
{
    at = take_digits(at + (*at == '-'), end);
    if (at && at < end && *at == '.')
        at = take_digits(at + 1, end);
    if (at && end - at > 1 && to_lower(*at) == 'e')
        at = take_digits(at + 1 + (at[1] == '-' || at[1] == '+'), end);
    return at;
}

static inline const char *take_string(const char *at, const char *end, const kernel *with)
{
    for (at++; (at = with->find_on_line(at, end, '"', '\\')) < end && *at == '\\'; at += 2)
        if (end - at < 2 || is_line_end(at[1]))
            return NULL;
    return at < end && *at == '"' ? at + 1 : NULL;
}

static inline const char *take_any_scalar(const char *at, const char *end, const kernel *with,
                                          verdict_spelling spelling, bool *has_verdict)
{
    if (at == end)
        return NULL;
    answer ignored;
    bool is_string = *at == '"';
    const char *next = is_string        ? take_string(at, end, with)
                       : *at == 'n'     ? take_text(at, end, "null")
                       : is_letter(*at) ? take_verdict(at, end, &ignored)
                                        : take_number(at, end);
    if (next) {
        span text = span_between(at + is_string, next - is_string);
        *has_verdict |= spelling >= (text.length == 1 ? WORD_OR_DIGIT_VERDICTS : WORD_VERDICTS) &&
                        !(text.length > 1 && is_digit(*text.at)) && is_verdict_like(text);
    }
    return next;
}

/* A scalar, or a list of them. */
static const char *take_leaf(const char *at, const char *end, const kernel *with,
                             verdict_spelling spelling, bool *has_verdict)
{
    *has_verdict = false;
    if (at == end || *at != '[')
        return take_any_scalar(at, end, with, spelling, has_verdict);
    at = skip_spaces(at + 1, end);
    /* As in the tokenizer, a list of numbers is stepped over, unless it may hold a comment. */
    const char *closer = at < end && is_digit(*at) ? with->find_nesting(at, end) : end;
    if (closer < end && *closer == ']' && with->find_on_line(at, closer, '#', '/') == closer) {
        at = take_any_scalar(at, end, with, spelling, has_verdict);
        return at && (*at == ',' || at == closer) ? closer + 1 : NULL;
    }
    for (const char *next = at < end && *at == ']' ? NULL : at; next; next = take(at, end, ',')) {
        if (!(at = take_any_scalar(next, end, with, spelling, has_verdict)))
            return NULL;
        spelling = NO_VERDICTS; /* a list counts by its first value */
    }
    return take_text(skip_spaces(at, end), end, "]");
}

/* How many bytes are the same, of at most `length`. */
static inline size_t common_length(const char *a, const char *b, size_t length)
{
    size_t same = 0;
    for (; same + 8 <= length; same += 8)
        if (load_le64(a + same) != load_le64(b + same))
            return same + lowest_bit(load_le64(a + same) ^ load_le64(b + same)) / 8;
    while (same < length && a[same] == b[same])
        same++;
    return same;
}

/* What follows a leaf lies as far from that leaf's end as it did in the template. */
static inline void move_paths(value_template *last, const template_leaf *leaf, size_t leaf_end)
{
    for (size_t i = 0; i < last->path_count; i++) {
        const template_path *path = &last->paths[i];
        if (path->start >= leaf->end)
            last->moved[i].start = leaf_end + (path->start - leaf->end);
        if (path->end >= leaf->end)
            last->moved[i].end = leaf_end + (path->end - leaf->end);
    }
}

static const char *take_by_template(const char *at, const char *end, const kernel *with,
                                    value_template *last)
{
    const char *start = at;
    for (size_t i = 0; i < last->path_count; i++)
        last->moved[i] = last->paths[i];
    const template_leaf *leaf = last->leaves;
    const template_leaf *leaves_end = leaf + last->leaf_count;
    for (size_t done = 0; last->length > 0; done = leaf++->end) {
        size_t left = last->length - done;
        size_t same = common_length(at, last->text + done,
                                    left < (size_t)(end - at) ? left : (size_t)(end - at));
        if (same == left)
            return at + same;
        while (leaf < leaves_end && leaf->end < done + same)
            leaf++;
        bool has_verdict;
        if (leaf == leaves_end || leaf->start > done + same ||
            !(at = take_leaf(at + (leaf->start - done), end, with, leaf->spelling, &has_verdict)) ||
            has_verdict != leaf->has_verdict)
            break;
        move_paths(last, leaf, (size_t)(at - start));
    }
    return NULL;
}

/* Returns false unless the general path would find nothing in this member but a verdict's name. */
static bool add_member(const json_node *member, const char *start, const kernel *with,
                       value_template *made)
{
    span name = json_inside(member->name);
    if (*member->name.at != '"' || !is_metadata_key(name) || memchr(name.at, '\\', name.length) ||
        member->role == KEY_TREE || member->role == KEY_EXPECTED || is_input_key(member->role) ||
        span_trim(name).length < name.length)
        return false;
    const char *end = span_end(member->text);
    if (opens_level(member->text.at, end))
        return true;
    template_leaf leaf = {
        (uint16_t)(member->text.at - start), (uint16_t)(end - start),
        .spelling = (uint8_t)(member->role >= KEY_OTHER ? verdicts_under(name) : NO_VERDICTS)};
    if (take_leaf(member->text.at, end, with, leaf.spelling, &leaf.has_verdict) != end ||
        (leaf.has_verdict && !add_verdict_name(&made->verdicts, name)))
        return false;
    if (made->leaf_count < TEMPLATE_LEAVES)
        made->leaves[made->leaf_count++] = leaf;
    return true;
}

static void add_path(const json_node *value, span name, span path, value_template *made)
{
    path_match start = match_path(name, path);
    if (start.length == 0 || start.length == path.length || made->path_count == TEMPLATE_PATHS)
        return;
    span rest = rest_of_path(path, start);
    const json_node *found = json_find(value, rest);
    size_t offset = found ? (size_t)(found->text.at - value->text.at) : 0;
    made->moved[made->path_count] = made->paths[made->path_count] =
        (template_path){rest.at, offset, found ? offset + found->text.length : 0};
    made->path_count++;
}

/* For the value under the key `name`. */
static void add_paths(const parse_rules *rules, const json_node *value, span name,
                      value_template *made)
{
    for (size_t i = 0; i < rules->names.count; i++)
        add_path(value, name, own_name_text(&rules->names.of[i]), made);
    for (size_t i = 0; rules->kept && i < rules->kept->count; i++)
        add_path(value, name, rules->kept->from[i], made);
}

/* A leaf may be any scalar on later lines, so an x beside an answer's key could become a query. */
static const char *take_anew(const char *at, const char *end, const parse_rules *rules, span name,
                             value_template *made)
{
    enum { MOST_NODES = 256 };
    json_node nodes[MOST_NODES];
    span line = span_between(at, find_line_end(rules->kernel, at, end));
    json_tape tape = json_tokenize(&(json_request){rules->kernel, &rules->names, line, .depth = 1,
                                                   .nodes = nodes, .room = MOST_NODES});
    made->length = made->leaf_count = made->path_count = made->verdicts.count = 0;
    if (tape.ending != JSON_DONE || tape.comments > 0)
        return NULL;
    bool has_x = false;
    bool has_answer = false;
    for (const json_node *each = nodes + 1; each < nodes + tape.count;) {
        has_x |= each->role == KEY_X;
        has_answer |= is_answer_key(each->role);
        if ((has_x && has_answer) || each->kind == JSON_TOO_DEEP ||
            (each->name.at ? !add_member(each, at, rules->kernel, made)
                           : each->kind != JSON_OBJECT))
            return NULL;
        each = opens_level(each->text.at, tape.end) ? each + 1 : json_next(each);
    }
    add_paths(rules, nodes, name, made);
    if (nodes->text.length > TEMPLATE_LENGTH)
        return tape.end;
    made->length = nodes->text.length;
    memcpy(made->text, at, made->length);
    for (size_t i = 0; i < made->verdicts.count; i++)
        made->verdicts.of[i].at = made->text + (made->verdicts.of[i].at - at);
    return tape.end;
}

/* An object, or a list of objects. */
static const char *take_nested(const char *at, const char *end, const parse_rules *rules, span name,
                               value_template *last, verdict_names *found)
{
    const char *next = take_by_template(at, end, rules->kernel, last);
    if (!next)
        next = take_anew(at, end, rules, name, last);
    for (size_t i = 0; next && i < last->verdicts.count; i++)
        if (!add_verdict_name(found, last->verdicts.of[i]))
            return NULL;
    return next;
}

/* What a line has shown, besides its game. */
typedef struct plain_line {
    unsigned seen;  /* a bit for each key that has its value */
    unsigned named; /* for each that was under a name of its own */
    size_t fields;
    size_t members;
    size_t nested;
    verdict_names verdicts;
} plain_line;

enum { GAME_KEYS = 1U << KEY_TREE | 1U << KEY_N | 1U << KEY_X };

static inline bool starts_with_key(const char *at, const char *end, char opener,
                                   const known_key *known)
{
    if (known->opener != opener || end - at <= (ptrdiff_t)sizeof known->text)
        return false;
    uint64_t differences = ((load_le64(at) ^ load_le64(known->text)) & known->masks[0]) |
                           ((load_le64(at + 8) ^ load_le64(known->text + 8)) & known->masks[1]);
    return differences == 0 && (known->length <= 16 || memcmp(at, known->text, known->length) == 0);
}

static const char *learn_key(const parse_rules *rules, const char *at, const char *end, char opener,
                             known_key *known)
{
    span name;
    const char *next = take(at, end, opener);
    if (!next || !(next = take_key(next, end, &name)))
        return NULL;
    size_t length = known->length = (size_t)(next - at);
    known->opener = (char)(length <= sizeof known->text ? opener : '\0');
    memcpy(known->text, at, known->opener ? length : 0);
    known->masks[0] = length < 8 ? bits_below(8 * length) : UINT64_MAX;
    known->masks[1] = length <= 8 ? 0 : length < 16 ? bits_below(8 * (length - 8)) : UINT64_MAX;
    known->name_start = (size_t)(name.at - at);
    known->name_length = name.length;
    known->key = key_named(&rules->names, name).key;
    known->is_wanted = rules_want_fields(rules) && field_is_wanted(rules, name);
    known->is_metadata = known->key == KEY_OTHER && is_metadata_key(name);
    known->spelling = known->is_metadata ? verdicts_under(name) : NO_VERDICTS;
    return next;
}

/* Most lines have the keys of the line before, in its order. */
static ALWAYS_INLINE const char *recall_key(plain_reader *self, const char *at, const char *end,
                                            char opener, plain_line *line, const known_key **found)
{
    known_key *known = &self->keys[line->members++ % COUNT_OF(self->keys)];
    *found = known;
    if (!starts_with_key(at, end, opener, known) || is_space(at[known->length]))
        return learn_key(self->rules, at, end, opener, known);
    return at + known->length;
}

/* Whether the value that ends here is its object's last. If so, `at` moves past the brace. */
static ALWAYS_INLINE bool take_closer(const char **at, const char *end)
{
    if (*at < end && **at == ',')
        return false;
    const char *next = take_text(skip_spaces(*at, end), end, "}");
    *at = next ? next : *at;
    return next != NULL;
}

static const char *take_other(plain_reader *self, const char *at, const char *end, span name,
                              const known_key *known, plain_line *line)
{
    if (!known->is_metadata)
        return NULL;
    if (opens_level(at, end))
        return line->nested == COUNT_OF(self->templates)
                   ? NULL
                   : take_nested(at, end, self->rules, name, &self->templates[line->nested++],
                                 &line->verdicts);
    bool has_verdict;
    at = take_leaf(at, end, self->rules->kernel, known->spelling, &has_verdict);
    return !has_verdict || add_verdict_name(&line->verdicts, name) ? at : NULL;
}

static inline const char *take_tree(const plain_reader *self, const char *at, const char *end,
                                    parsed_game *game)
{
    return at < end && *at == '[' ? instance_scan(&game->tree, self->rules->kernel, self->known,
                                                  at + 1, NULL, end, self->scratch)
                                  : NULL;
}

static inline bool is_first(plain_line *line, unsigned keys)
{
    bool was_seen = line->seen & keys;
    line->seen |= keys;
    return !was_seen;
}

static ALWAYS_INLINE const char *take_game_value(const plain_reader *self, const char *at,
                                                 const char *end, key name, plain_line *line,
                                                 parsed_game *game)
{
    if (name > KEY_X || !is_first(line, 1U << name))
        return NULL;
    if (name == KEY_TREE)
        return take_tree(self, at, end, game);
    at = take_integer(at, end, name == KEY_N ? &game->n : &game->x);
    return at && span_starts_with(span_between(at, end), ".0") ? at + strlen(".0") : at;
}

/* In a string, the next argument: after a line end, or if it has a name, also after a comma. */
static ALWAYS_INLINE const char *take_argument(const char *at, const char *end, const char *name,
                                               bool is_named, int64_t *value)
{
    const char *next = is_named ? take_text(at, end, ", ") : NULL;
    next = next ? next : take_text(at, end, "\\n");
    next = next && is_named ? take_text(next, end, name) : next;
    return next ? take_integer(next, end, value) : NULL;
}

/* As LeetCode shows a case, or as its console takes one. */
static const char *take_quoted_case(const plain_reader *self, const char *at, const char *end,
                                    parsed_game *game)
{
    const char *named = take_text(at, end, "root = ");
    at = take_tree(self, named ? named : at, end, game);
    at = at ? take_argument(at, end, "n = ", named, &game->n) : NULL;
    at = at ? take_argument(at, end, "x = ", named, &game->x) : NULL;
    return at ? take_text(at, end, "\"") : NULL;
}

static const char *take_input_object(plain_reader *self, const char *at, const char *end,
                                     plain_line *line, parsed_game *game)
{
    for (char opener = '{';; opener = ',') {
        const known_key *known;
        if (!(at = recall_key(self, at, end, opener, line, &known)) ||
            !(at = take_game_value(self, at, end, known->key, line, game)))
            return NULL;
        line->named |= 1U << known->key;
        if (take_closer(&at, end))
            return at;
    }
}

/* An input must hold the whole game, so that no field is in two places. */
static const char *take_input(plain_reader *self, const char *at, const char *end, plain_line *line,
                              parsed_game *game)
{
    if (at == end || (line->seen & GAME_KEYS))
        return NULL;
    if (*at == '"')
        at = take_quoted_case(self, at + 1, end, game);
    else if (*at != '{' || self->rules->kept || self->rules->names.has_paths ||
             !(at = take_input_object(self, at, end, line, game)) ||
             (line->seen & GAME_KEYS) != GAME_KEYS)
        return NULL;
    line->seen |= GAME_KEYS;
    return at;
}

static ALWAYS_INLINE const char *take_value(plain_reader *self, const char *at, const char *end,
                                            key name, plain_line *line, parsed_game *game)
{
    const unsigned answers = (1U << (KEY_OUTPUT + 1)) - (1U << KEY_EXPECTED);
    if (name <= KEY_X)
        return take_game_value(self, at, end, name, line, game);
    if (is_answer_key(name))
        return is_first(line, answers) ? take_verdict(at, end, &game->expected) : NULL;
    if (name != KEY_ID)
        return take_input(self, at, end, line, game);
    game->origin.is_id_json = at < end && *at != '"';
    return is_first(line, 1U << KEY_ID) ? take_scalar(at, end, self->rules->kernel, &game->id)
                                        : NULL;
}

/* For the nested value at `value`, which the template has just matched. */
static const found_value *list_paths(const value_template *last, const char *value, arena *memory)
{
    found_value *found = arena_take(memory, last->path_count + 1, sizeof *found);
    for (size_t i = 0; found && i < last->path_count; i++) {
        const template_path *each = &last->moved[i];
        found[i] = (found_value){
            each->path,
            each->end > 0 ? span_between(value + each->start, value + each->end) : (span){0}};
    }
    if (found)
        found[last->path_count].path = NULL;
    return found;
}

static inline const char *take_member(plain_reader *self, const char *start, const char *end,
                                      char opener, plain_line *line, parsed_game *game)
{
    const known_key *known;
    const char *at = recall_key(self, start, end, opener, line, &known);
    if (!at)
        return NULL;
    span name = {start + known->name_start, known->name_length};
    key role = known->key; /* an input's keys may take the place of `known` */
    bool is_wanted = known->is_wanted;
    size_t nested = line->nested;
    const char *next = role == KEY_OTHER ? take_other(self, at, end, name, known, line)
                                         : take_value(self, at, end, role, line, game);
    line->named |= 1U << role;
    if (!next || !is_wanted)
        return next;
    if (line->fields == COUNT_OF(self->fields))
        return NULL;
    self->fields[line->fields++] = (record_field){
        name,
        {span_between(at, next), true},
        role != KEY_OTHER && (role != KEY_ID || game->id.length > 0),
        line->nested > nested ? list_paths(&self->templates[nested], at, self->lasting) : NULL};
    return next;
}

/* Lists the line's fields, and takes what lies at the paths of --field. A tree there, or a role
 * under two of its names, is left to the reader. */
static bool take_fields(plain_reader *self, plain_line *line, parsed_game *game)
{
    const own_names *names = &self->rules->names;
    field_list *list = game->origin.fields = field_list_new(line->fields, NULL, self->lasting);
    if (!list)
        return false;
    memcpy(list->of, self->fields, (list->count = line->fields) * sizeof *list->of);
    for (const own_name *each = names->of; each < names->of + names->count; each++) {
        bool is_flat = false; /* a key that really has the dot has been taken */
        for (size_t i = 0; each->is_path && i < list->count; i++)
            is_flat |= list->of[i].is_read &&
                       match_path(list->of[i].name, own_name_text(each)).length == each->length;
        span found =
            each->is_path && !is_flat
                ? field_list_find(list, own_name_text(each), self->lasting, self->scratch).text
                : (span){0};
        if (!found.at)
            continue;
        if (each->key == KEY_TREE || each->key == KEY_INPUT ||
            take_value(self, found.at, span_end(found), each->key, line, game) != span_end(found))
            return false;
        line->named |= 1U << each->key;
    }
    return true;
}

/* Takes the members that gen writes, as far as the line starts with them. */
static inline const char *take_usual_members(plain_reader *self, const char *at, const char *end,
                                             plain_line *line, parsed_game *game)
{
    const char *next = take_text(at, end, "{\"root\":[");
    if (!next || self->rules->names.given || self->rules->kept)
        return at;
    line->seen = 1U << KEY_TREE;
    int64_t x;
    if (!(at = take_tree(self, next - 1, end, game)) || !(next = take_text(at, end, ",\"n\":")) ||
        !(next = take_integer(next, end, &game->n)) || !(next = take_text(next, end, ",\"x\":")) ||
        !(next = take_integer(next, end, &x)))
        return at;
    game->x = x;
    line->seen = GAME_KEYS;
    return next;
}

const char *json_parse_plain_line(plain_reader *self, const char *at, const char *end,
                                  parsed_game *game)
{
    const parse_rules *rules = self->rules;
    const unsigned needed = 1U << KEY_TREE | (unsigned)!rules->has_x << KEY_X;
    const char *start = at;
    plain_line line;
    line.seen = line.named = 0;
    line.fields = line.members = line.nested = line.verdicts.count = 0;
    game->origin.fields = NULL;
    game->id = (span){0};
    game->origin.is_id_json = false;
    game->expected = ANSWER_NONE;
    game->x = rules->x;

    at = take_usual_members(self, at, end, &line, game);
    while (at && (at == start || !take_closer(&at, end)))
        at = take_member(self, at, end, at == start ? '{' : ',', &line, game);
    if (!at || (line.fields > 0 && !take_fields(self, &line, game)))
        return NULL;
    at = skip_spaces(at, end);
    if ((at < end && !is_line_end(*at)) || (line.seen & needed) != needed ||
        (uint64_t)(at - start) > rules->max_record)
        return NULL;
    for (size_t i = 0; i < line.verdicts.count && game->expected == ANSWER_NONE; i++)
        name_set_add(self->unread, line.verdicts.of[i]);
    game->origin.source = span_between(start, at);
    game->origin.roles = (uint16_t)(line.named & bits_below(KEY_COUNT));
    game->has_n = line.seen >> KEY_N & 1;
    instance_adopt_scan(&game->tree, rules->kernel);
    return skip_line_end(at, end);
}
