/* Turns a batch of records into games. This is the one place where a record is parsed, and so the
 * one that knows that some records hold others: JSON's lines, and strings of JSON or text. */
#ifndef PARSE_BATCH_PARSER_H
#define PARSE_BATCH_PARSER_H

#include "parse/json/plain.h"
#include "parse/json/reader.h"
#include "parse/parser.h"
#include "parse/text/reader.h"

/* A kernel plays several small games together in less time than one by one. */
enum { GAMES_AT_ONCE = 16 };

/* Set the first group before each batch; the rest starts zeroed. The rules must stay the same. */
typedef struct batch_parser {
    const parse_rules *rules;
    arena *scratch; /* for the trees; it is reset after each call of `take` */
    arena *kept;    /* for what must last as long as the rows */
    buffer *unread; /* these two as in a record_list */
    buffer *lost;
    void (*take)(void *context, parsed_game *games, size_t count); /* gets them in order */
    void *context;
    uint64_t lines; /* of JSON Lines, so far; a game's `line` is counted likewise */
    uint64_t prose_lines;

    parsed_game games[GAMES_AT_ONCE];
    size_t count;
    size_t text_length; /* of those games */
    bool lacks_fields;  /* the last did, so the short way would likely be tried in vain */
    text_index known;
    plain_reader plain;
    json_reader json;
    text_reader text;
    buffer in_line; /* the records in a line, in a string of JSON there, and in a string of text */
    buffer in_json;
    buffer in_text;
} batch_parser;

/* An array or an edge list gives exactly one game. Returns false without memory. */
bool parse_batch(batch_parser *self, const record *records, size_t count);

void batch_parser_free(batch_parser *self);

#endif
