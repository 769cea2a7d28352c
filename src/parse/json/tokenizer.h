/* The general tokenizer, for JSON and for Python's printed form of it. It is a function of its
 * bytes alone, and lays one value out as a tape: a node for each value within it, in the order in
 * which they start. A list of numbers and words, as a tree is, takes one node, and its inside is
 * skipped.
 *
 * Besides JSON it takes single quotes, tuples, a number as a key, np.int64(3), and comments. */
#ifndef PARSE_JSON_TOKENIZER_H
#define PARSE_JSON_TOKENIZER_H

#include "base/arena.h"
#include "parse/kernel.h"
#include "parse/keys.h"

enum { JSON_LONGEST_NAME = 256 };

/* JSON's strings, and Python's. */
static inline bool is_json_string(span written)
{
    return written.length >= 2 && is_quote(*written.at) && span_end(written)[-1] == *written.at;
}

/* Of a string, a list or an object. */
static inline span json_inside(span written)
{
    return (span){written.at + 1, written.length - 2};
}

/* Steps over an escape that gives a character's number, or over a pair of surrogates. */
bool json_read_character(const char **at, const char *end, uint32_t *character);

/* Writes the inside of a string with its escapes undone, which is never longer, and returns that
 * text. An escape that neither language knows is kept as it is. */
span json_unescape(span inside, char *to);

/* A string's inside with its escapes undone, in `memory` if there are any; or else the text as it
 * is written. Without memory, no text. */
span json_text(span written, arena *memory);

/* The same for a key, trimmed. The escapes of one that is too long to be ours stay. */
static inline span json_name(span written, char room[JSON_LONGEST_NAME])
{
    span name = is_quote(*written.at) ? json_inside(written) : written;
    bool is_plain = true;
    for (size_t i = 0; i < name.length; i++)
        is_plain &= name.at[i] > ' ' && name.at[i] != '\\';
    return is_plain || name.length > JSON_LONGEST_NAME ? name
                                                       : span_trim(json_unescape(name, room));
}

enum { JSON_MAX_DEPTH = 256 };

typedef enum json_kind {
    JSON_WORD,
    JSON_STRING,
    JSON_TOO_DEEP, /* a list or an object whose inside was skipped */
    JSON_FLAT,     /* a list with no string, list or object in it */
    JSON_LIST,
    JSON_OBJECT
} json_kind;

/* After our keys, the parts of a table as pandas' `split` and as APPS have it. */
enum { ROLE_COLUMNS = KEY_OTHER + 1, ROLE_DATA, ROLE_INPUTS, ROLE_OUTPUTS, ROLE_COUNT };

typedef struct json_node {
    span text;       /* as it is written; of an open one, as far as it goes */
    span name;       /* its key as it is written; no text in a list */
    uint32_t size;   /* its nodes, with itself */
    uint32_t parent; /* how far back that is; 0 for the first node */
    uint8_t kind;
    uint8_t role; /* of its key */
    uint8_t rank; /* likewise */
    bool is_open; /* the text ends in it */
    bool is_in_object;
    bool is_in_field; /* under one of our keys, where any word passes and spoils only its record */
    uint16_t facts;   /* for records.c */
} json_node;

typedef struct json_request {
    const kernel *kernel;
    const own_names *names; /* NULL if keys have no roles; then any word passes */
    span text;
    bool is_whole;         /* no more text follows, so a word may end with it */
    bool starts_with_key;  /* as a member of an object does */
    bool allows_end_comma; /* before a closing bracket */
    bool is_in_object;
    bool is_in_field;
    size_t depth; /* of the value */
    json_node *nodes;
    size_t room;
} json_request;

typedef enum json_ending { JSON_DONE, JSON_CUT_SHORT, JSON_NO_ROOM, JSON_BROKEN } json_ending;

typedef struct json_tape {
    json_ending ending;
    json_node *nodes; /* unless it is done, the first ones may be open */
    size_t count;
    const char *end;
    uint64_t comments;
    const char *complaint; /* if it is broken, with what was found at `end`, if anything */
    span found;
} json_tape;

json_tape json_tokenize(const json_request *request);

/* The same for all of a text, with nodes from `memory`. Returns the first, or NULL. */
const json_node *json_parse_with(const own_names *names, span text, arena *memory);

static inline const json_node *json_parse(span text, arena *memory)
{
    return json_parse_with(NULL, text, memory);
}

/* The value at `path` within `value`, or NULL. */
const json_node *json_find(const json_node *value, span path);

/* Steps over blanks and comments, and counts those. Stops at one that may go on beyond `end`. */
const char *json_skip_filler(const kernel *with, const char *at, const char *end, bool is_whole,
                             uint64_t *comments);

/* Steps over a string, a list or an object without reading it. The text may come in pieces. */
typedef struct json_skipper {
    size_t depth;
    char quote;
    bool is_escaped;
} json_skipper;

/* Starts zeroed, at the value's first byte. Returns where that ends, or NULL. */
const char *json_skip(json_skipper *self, const kernel *with, const char *at, const char *end);

static inline const json_node *json_next(const json_node *node)
{
    return node + node->size;
}

#define FOR_EACH_CHILD(child, node)                                        \
    for (const json_node *(child) = (node) + 1; (child) < json_next(node); \
         (child) = json_next(child))

/* Goes through the values of a list or an object, the entries of a flat list among them. */
typedef struct json_cursor {
    const json_node *next;
    const json_node *end;
    span entries;
    json_node entry;
} json_cursor;

json_cursor json_cursor_of(const json_node *collection);

/* NULL after the last. An entry lasts until the next call. */
const json_node *json_take(json_cursor *self);

#endif
