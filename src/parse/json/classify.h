/* Finds what each value on a tape is, and what it holds, in one pass from the tape's end: children
 * come after their parent, so they are judged before it. records.h has the rules. */
#ifndef PARSE_JSON_CLASSIFY_H
#define PARSE_JSON_CLASSIFY_H

#include "base/buffer.h"
#include "parse/json/tokenizer.h"

/* A node's facts. Those named HAS hold if they do for any node within it. */
enum {
    JSON_IS_RECORD = 1 << 0,
    JSON_IS_TABLE = 1 << 1,
    JSON_IS_TRIPLE = 1 << 2,
    JSON_IS_NEAR = 1 << 3,  /* it resembles a record */
    JSON_IS_QUERY = 1 << 4, /* it has x and an answer */
    JSON_IS_TAKEN = 1 << 5, /* as the input of the object round it */
    JSON_IS_ANSWERED = 1 << 6,
    JSON_HAS_CASES = 1 << 7, /* it is a record, a table or a triple */
    JSON_HAS_OBJECT_CASES = 1 << 8,
    JSON_HAS_NEAR = 1 << 9,
    JSON_HAS_UNANSWERED = 1 << 10,
    JSON_HAS_TOO_DEEP = 1 << 11,
    JSON_IS_READ = 1 << 12, /* as a part of a case */
    JSON_IS_COLUMN = 1 << 13,
    JSON_IS_OUTER_CASE = 1 << 14 /* a part of a record that has others within it */
};

enum {
    INHERITED = JSON_HAS_CASES | JSON_HAS_OBJECT_CASES | JSON_HAS_NEAR | JSON_HAS_TOO_DEEP,
    JSON_GIVES_ROWS = JSON_HAS_CASES | JSON_HAS_NEAR | JSON_HAS_TOO_DEEP,
    ANSWER_ROLES = (1U << (KEY_OUTPUT + 1)) - (1U << KEY_EXPECTED),
    INPUT_ROLES = 1U << KEY_INPUT | 1U << KEY_ARGS
};

/* Adds facts that only the reading of a record can tell. NULL takes none. */
static inline void json_mark(const json_node *node, unsigned facts)
{
    if (node)
        ((json_node *)node)->facts |= (uint16_t)facts;
}

/* Sets the facts of every node. Open ones are judged by what they have so far. */
void json_classify(const own_names *names, json_node *nodes, size_t count);

/* Whether an open value, if it is large, should still be held until it closes: it may be a record,
 * a table, a field of one, or an object that lends to one. */
bool json_needs_whole(const own_names *names, const json_node *value);

/* Whether it is a list of names, or a list that starts with one. */
bool json_has_names(const json_node *value);

/* The key of the first string in it that seems to hold cases, or no text. */
span json_find_suspect(const json_node *value);

/* Adds the keys within it that may have an answer under them to a name set. */
void json_name_verdicts(const json_node *value, buffer *names);

const char *cause_for_suspect(span name, arena *memory);

/* A value for each role that has its bit in `given`. */
typedef struct field_set {
    unsigned given;
    const char *cause; /* of a `syntax` row, or NULL */
    const json_node *of[ROLE_COUNT];
    uint8_t rank[ROLE_COUNT];
} field_set;

static inline const json_node *field(const field_set *self, unsigned role)
{
    return self->given >> role & 1 ? self->of[role] : NULL;
}

static inline void set_field(field_set *self, unsigned role, const json_node *value)
{
    self->given |= 1U << role;
    self->of[role] = value;
    self->rank[role] = RANK_EXACT;
}

static inline bool is_list(const json_node *value)
{
    return value && (value->kind == JSON_FLAT || value->kind == JSON_LIST);
}

static inline bool is_collection(const json_node *value)
{
    return value && value->kind >= JSON_FLAT;
}

/* Gives `value` the role of `member`, which is itself or its column, unless another outranks it;
 * and likewise what lies within it at a path of --field. */
void json_offer(const own_names *names, const json_node *member, const json_node *value,
                field_set *fields);

void json_read_members(const own_names *names, const json_node *object, field_set *fields);

span json_inside_of(const json_node *value);

bool json_is_null(const json_node *value);

/* [tree, n, x], and outside an `input` perhaps a verdict. */
void json_read_arguments(const json_node *list, bool may_have_answer, field_set *fields);

bool json_is_tree(const json_node *value);

/* Whether a value under `input` has a tree. */
bool json_is_input(const json_node *value);

key_match json_key_of(const own_names *names, const json_node *name);

/* The role of the part that makes a table of an object, or KEY_OTHER. */
unsigned json_table_part(const own_names *names, const field_set *fields);

/* A verdict may stand in a list of one. */
span json_answer_text(const json_node *value);

/* What a value's children hold. An input is its owner's, so only what lies within it counts. */
unsigned json_facts_within(const json_node *value);

/* The record that is the value of one of its keys, if the object holds no other. */
const json_node *json_only_record(const json_node *object);

/* A list or a column counts by its first value. */
bool json_could_hold_answer(span name, const json_node *value);

#endif
