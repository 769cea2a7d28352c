/* Reads a JSON document, or one line of JSON Lines, as more and more of it comes into view.
 *
 * A value is tokenized whole, and records.h says which rows it gives. But a document may be any
 * size. So a list or an object that is no record, and has more than `most_json_nodes` nodes or
 * LONGEST_JSON_VALUE bytes, becomes a container: its bracket is stepped over, and its values are
 * read one by one. Whether that happens depends on the bytes alone, and not on how many are in
 * view. Of an object's members, those that may matter when it closes are copied aside, and are read
 * then as an object of their own. So are its id and the fields that the rules want, for the records
 * that follow; those before them are gone by then. */
#ifndef PARSE_JSON_READER_H
#define PARSE_JSON_READER_H

#include "parse/json/records.h"
#include "parse/record.h"

/* What the rows of a container's next value depend on. A speculative scan's must equal the real
 * ones. */
typedef struct json_resume {
    char closer; /* NUL for the top level */
    bool has_cases;
    bool is_in_object;
    bool is_in_field;
    bool is_under_names;
} json_resume;

typedef struct json_container {
    json_resume resume;
    uint8_t role;
    bool has_values;
    bool has_had_cases; /* whereas `has_cases` may look ahead */
    bool has_unanswered;
    bool has_verdict;    /* among a list's values */
    bool has_lost_field; /* its tree or input was too large to hold */
    uint64_t start;
    uint64_t line;
    uint64_t case_values; /* those that hold cases */
    uint64_t strangers;   /* the values before its first case that would have got a row after it */
    uint64_t stranger_line;
    size_t members_start;       /* in the reader's `members` */
    size_t fields_start;        /* in its `fields` */
    char name[LONGEST_KEY + 1]; /* its key, if the records beside it are to have that field */
    char opening[24];           /* how its latest value with a case started, for guess_boundary */
} json_container;

/* A zeroed reader may be started, any number of times, and then freed. */
typedef struct json_reader {
    const parse_rules *rules;
    bool is_one_line; /* of JSON Lines, so bad syntax costs this line and not the file */
    bool is_finished; /* it has no text to read, or no more */
    bool is_broken;
    bool is_speculative;
    bool wants_comma;
    bool has_had_row;
    bool is_skipping; /* a string or a list that is too long to hold */
    json_skipper skipper;
    uint64_t offset;
    uint64_t line;     /* in JSON Lines, counted from the end of the last RECORD_JSON_LINES */
    uint64_t tried_to; /* the value or comment at `offset` does not end before here */
    uint64_t searched; /* nor does its line, in JSON Lines */
    size_t depth;
    size_t floor; /* the depth that a speculative scan starts at, and may not leave */
    uint64_t suspect_line;
    char suspect[LONGEST_KEY + 1]; /* the key of the first string that seems to hold cases */

    buffer containers; /* the top level first */
    buffer members;
    buffer fields; /* for each open object, a brace and the members that its records get */
    buffer nodes;
} json_reader;

void json_reader_start(json_reader *self, const parse_rules *rules, bool is_one_line,
                       uint64_t offset, uint64_t line);

/* Reads on to the end of the view. Returns the offset from which it still needs the text. */
uint64_t json_read(json_reader *state, const window *given, record_list *out);

static inline json_container *json_container_at(const json_reader *self, size_t depth)
{
    return (json_container *)self->containers.bytes + depth;
}

void json_reader_free(void *state);

#endif
