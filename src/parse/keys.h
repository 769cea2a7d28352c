/* The names of a record's fields, as JSON keys and as the columns of a table: ours, and those that
 * --field gives. */
#ifndef PARSE_KEYS_H
#define PARSE_KEYS_H

#include <stdint.h>

#include "base/span.h"

/* How closely a key matches a name. Loosely is without regard to spaces, _ and - as well. */
typedef enum closeness { MATCH_LOOSELY = 1, MATCH_IN_ANY_CASE, MATCH_EXACTLY } closeness;

/* A name may be a path, such as meta.label. A key matches all of it, or its start up to a dot. */
typedef struct path_match {
    size_t length; /* of that part; 0 if there is none */
    closeness closeness;
} path_match;

static inline bool is_ignored_in_name(char c)
{
    return c == ' ' || c == '_' || c == '-';
}

static inline path_match match_path(span key, span path)
{
    closeness found = MATCH_EXACTLY;
    size_t k = 0;
    size_t p = 0;
    while (k < key.length || (p < path.length && path.at[p] != '.')) {
        bool has_both = k < key.length && p < path.length;
        if (has_both && to_lower(key.at[k]) == to_lower(path.at[p])) {
            if (key.at[k++] != path.at[p++] && found == MATCH_EXACTLY)
                found = MATCH_IN_ANY_CASE;
            continue;
        }
        found = MATCH_LOOSELY;
        if (k < key.length && is_ignored_in_name(key.at[k]))
            k++;
        else if (p < path.length && is_ignored_in_name(path.at[p]))
            p++;
        else
            return (path_match){0};
    }
    return (path_match){p, found};
}

/* Whether `next` takes the place of an earlier match. A key that really has the dot comes first,
 * then the closer one, and then the later. */
static inline bool is_better_match(path_match next, path_match earlier)
{
    return next.length > earlier.length || (next.length > 0 && next.length == earlier.length &&
                                            next.closeness >= earlier.closeness);
}

/* What follows the dot, for a match that is not of all the path. */
static inline span rest_of_path(span path, path_match taken)
{
    return span_between(path.at + taken.length + 1, span_end(path));
}

typedef enum key {
    KEY_TREE,
    KEY_N,
    KEY_X,
    KEY_ID,
    KEY_EXPECTED, /* the answers, the most trusted first */
    KEY_EXPECTED_OUTPUT,
    KEY_EXPECTED_RESULT,
    KEY_ANSWER,
    KEY_OUTPUT,
    KEY_INPUT,
    KEY_ARGS,
    KEY_OTHER
} key;

enum { KEY_COUNT = KEY_OTHER, LONGEST_KEY = 63 };

static inline bool is_answer_key(key name)
{
    return name >= KEY_EXPECTED && name <= KEY_OUTPUT;
}

static inline bool is_input_key(key name)
{
    return name == KEY_INPUT || name == KEY_ARGS;
}

/* The key whose own name would replace this one's. */
static inline key key_role(key name)
{
    return is_answer_key(name) ? KEY_EXPECTED : is_input_key(name) ? KEY_INPUT : name;
}

enum { MOST_OWN_NAMES = 24 };

typedef struct own_name {
    uint8_t key; /* KEY_EXPECTED replaces every answer's */
    uint8_t length;
    bool is_path;
    char text[LONGEST_KEY];
} own_name;

/* The names that --field puts in place of ours, in its order. A zeroed one has none. */
typedef struct own_names {
    unsigned given; /* a bit for each key whose names count */
    bool has_paths;
    size_t count;
    own_name of[MOST_OWN_NAMES];
} own_names;

static inline span own_name_text(const own_name *name)
{
    return (span){name->text, name->length};
}

/* Of several keys for one role, the lowest rank counts. Each name of the role has four, in the
 * order of the names. Case never matters. */
enum { RANK_EXACT, RANK_LOOSE, RANK_PATH, RANK_LOOSE_PATH, RANKS_PER_NAME };

typedef struct key_match {
    key key;
    uint8_t rank;
} key_match;

static inline bool are_of_one_name(unsigned rank, unsigned other)
{
    return rank / RANKS_PER_NAME == other / RANKS_PER_NAME;
}

static inline key exact_key(span name)
{
    switch (name.length) {
    case 1:
        return span_is(name, "n") ? KEY_N : span_is(name, "x") ? KEY_X : KEY_OTHER;
    case 2:
        return span_is(name, "id") ? KEY_ID : KEY_OTHER;
    case 4:
        if (span_is(name, "root") || span_is(name, "tree"))
            return KEY_TREE;
        return span_is(name, "args") ? KEY_ARGS : KEY_OTHER;
    case 5:
        return span_is(name, "input") ? KEY_INPUT : KEY_OTHER;
    case 6:
        if (span_is(name, "answer"))
            return KEY_ANSWER;
        return span_is(name, "output") ? KEY_OUTPUT : KEY_OTHER;
    default:
        return span_is(name, "expected") ? KEY_EXPECTED : KEY_OTHER;
    }
}

/* Among our names alone. */
key_match usual_key(span name);

key_match own_key(const own_names *names, span name);

static inline key_match key_named(const own_names *names, span name)
{
    if (names->given)
        return own_key(names, name);
    key exact = exact_key(name);
    return exact != KEY_OTHER ? (key_match){exact, RANK_EXACT} : usual_key(name);
}

/* A name in lower case, without spaces, _ and -. It is empty if too long for a key. */
typedef struct folded_name {
    char text[LONGEST_KEY + 1];
    size_t length;
} folded_name;

span fold_name(span name, folded_name *room);

/* Which column of a table ranks first for each key. */
typedef struct column_map {
    size_t width;
    size_t column[KEY_COUNT]; /* from 1; 0 if there is none */
    uint8_t rank[KEY_COUNT];
    key repeated; /* KEY_OTHER if no name is */
} column_map;

#define NO_COLUMNS ((column_map){.repeated = KEY_OTHER})

void column_map_add(column_map *self, key_match name);

static inline key column_key(const column_map *self, size_t column)
{
    key each = KEY_TREE;
    while (each < KEY_OTHER && self->column[each] != column)
        each++;
    return each;
}

/* As --field spells it; NULL for a key that takes no names of its own. */
extern const char *const role_names[KEY_COUNT];

/* The cause of a `syntax` row for a record that has this field twice. */
const char *key_given_twice(key repeated);

#endif
