/* What a scanner is shown, a window on a file's text; and what it finds there: where a record's
 * fields are. Reading them is left to the workers. */
#ifndef PARSE_RECORD_H
#define PARSE_RECORD_H

#include <stdint.h>

#include "base/arena.h"
#include "base/buffer.h"
#include "base/span.h"
#include "parse/keys.h"
#include "parse/record_fields.h"
#include "parse/values.h"
#include "treecolor.h"

typedef enum window_ending {
    WINDOW_GOES_ON,
    WINDOW_ENDS,
    WINDOW_BREAKS_OFF /* by damage, so whatever is unfinished may have lost its end */
} window_ending;

/* The part of a file's text that a scanner can see.
 *
 * Each call shows more at the end, and no longer shows what the scanner let go. The bytes may have
 * moved in between, so a scanner remembers offsets in the file, never pointers. */
typedef struct window {
    const char *at;
    const char *end;
    const char *lines_end; /* of the last whole line; `at` if there is none */
    uint64_t offset;       /* of `at` */
    window_ending ending;
} window;

/* A range of offsets. */
typedef struct extent {
    uint64_t start;
    uint64_t end;
} extent;

/* A line is held whole up to this length, even if --max-record is less. */
enum { LONG_LINE = 16 << 20 };

/* All of `text` counts as whole lines. */
static inline window window_of(span text, uint64_t offset, window_ending ending)
{
    return (window){text.at, span_end(text), span_end(text), offset, ending};
}

static inline uint64_t window_offset(const window *view, const char *at)
{
    return view->offset + (uint64_t)(at - view->at);
}

static inline const char *window_at(const window *view, uint64_t offset)
{
    return view->at + (offset - view->offset);
}

static inline span window_span(const window *view, extent range)
{
    return (span){window_at(view, range.start), (size_t)(range.end - range.start)};
}

static inline extent window_extent(const window *view, span text)
{
    uint64_t start = window_offset(view, text.at);
    return (extent){start, start + text.length};
}

static inline bool is_too_long_to_hold(uint64_t length, uint64_t max_record)
{
    return length > LONG_LINE && length > max_record;
}

/* Whether the unfinished line at the end is too long to wait for. */
static inline bool window_has_endless_line(const window *view, uint64_t max_record)
{
    return is_too_long_to_hold((uint64_t)(view->end - view->lines_end), max_record);
}

typedef enum record_kind {
    RECORD_ARRAY,      /* `body` is an array */
    RECORD_EDGES,      /* `body` is the lines of the edges */
    RECORD_TEXT,       /* `body` is JSON or in the text format; the other fields fill its gaps */
    RECORD_JSON_LINES, /* `body` is whole lines, perhaps none, still to be read */
    RECORD_LAST_JSON_LINE, /* a line that damage may have cut: if it is broken, it gets no row */
    RECORD_SPECULATED,     /* `body` is an array of other records, whose lines count from `line` */
    RECORD_PREAMBLE, /* a header or a count: it gets no row, but a file may hold nothing else */
    RECORD_PROBLEM   /* `status` and `cause` say it all */
} record_kind;

/* What a record was, besides its game. `source` is sure to be set only if the rules keep origins.
 */
typedef struct record_origin {
    span source;        /* no text if it was too long to hold, or lies in prose that has gone by */
    field_list *fields; /* those that the rules want */
    uint16_t roles;     /* a bit for each key that it has a name for */
    bool is_id_json;    /* the id is no string, but a number or some other JSON */
} record_origin;

/* A field that is not there has no text. Quoting and escapes are already undone. */
typedef struct record {
    record_kind kind;
    treecolor_status status;
    span body;
    const char *limit; /* how far a kernel may read beyond `body`; NULL for no further */
    span n;
    span x;
    span id;
    span answer;
    const char *cause; /* optional for others than a problem: what to say if a field is missing */
    uint64_t line;     /* its first: from 0, or from the end of the last RECORD_JSON_LINES */
    record_origin origin;
} record;

/* The text of the records lies in the input, or in `memory`. */
typedef struct record_list {
    buffer records;
    arena *memory;
    uint64_t prose_lines;
    buffer *unread; /* optional: a name set of true-or-false fields, in records with no answer */
    buffer *lost;   /* likewise, of fields that came too late or were too large for their records */
    bool skips_rest; /* the last record ends the reading of its file */
} record_list;

static inline size_t record_count(const record_list *list)
{
    return list->records.length / sizeof(record);
}

static inline record *record_at(const record_list *list, size_t index)
{
    return (record *)list->records.bytes + index;
}

/* Adds a record with no fields, to be filled in where it lies. Returns NULL without memory. */
static inline record *record_start(record_list *list, record_kind kind, uint64_t line)
{
    record *added = buffer_push(&list->records, sizeof *added);
    if (added) {
        added->kind = kind;
        added->status = TREECOLOR_STATUS_OK;
        added->body = added->n = added->x = added->id = added->answer = (span){0};
        added->limit = added->cause = NULL;
        added->line = line;
        added->origin = (record_origin){0};
    }
    return added;
}

/* Gives it the fields that are there, indexed by key. A tree outranks an `input`. */
static inline void record_set_fields(record *self, const span fields[KEY_COUNT])
{
    bool is_text = !fields[KEY_TREE].at && fields[KEY_INPUT].at;
    key best = best_answer(fields);
    self->kind = is_text ? RECORD_TEXT : RECORD_ARRAY;
    self->body = fields[is_text ? KEY_INPUT : KEY_TREE];
    self->n = fields[KEY_N];
    self->x = fields[KEY_X];
    self->id = fields[KEY_ID];
    self->answer = best == KEY_OTHER ? (span){0} : fields[best];
}

/* Makes a problem of it, which keeps its id and its answer. */
static inline void record_spoil(record *self, treecolor_status status, const char *cause)
{
    self->kind = RECORD_PROBLEM;
    self->status = status;
    self->cause = cause;
}

/* Without memory these add nothing, and record_list_failed says so. */
static inline void record_add(record_list *list, const record *found)
{
    record *added = buffer_push(&list->records, sizeof *added);
    if (added)
        *added = *found;
}

static inline bool record_list_failed(const record_list *list)
{
    return list->records.failed || list->memory->failed;
}

static inline record record_problem(uint64_t line, treecolor_status status, const char *cause)
{
    return (record){.kind = RECORD_PROBLEM, .status = status, .cause = cause, .line = line};
}

static inline void record_add_problem(record_list *list, uint64_t line, treecolor_status status,
                                      const char *cause)
{
    record row = record_problem(line, status, cause);
    record_add(list, &row);
}

/* Gives the newest record its source. */
static inline void record_set_source(record_list *list, span source)
{
    if (record_count(list) > 0)
        record_at(list, record_count(list) - 1)->origin.source = source;
}

/* Adds a problem after which no more of the file is read. */
static inline void record_give_up(record_list *list, uint64_t line, treecolor_status status,
                                  const char *cause)
{
    record_add_problem(list, line, status, cause);
    list->skips_rest = true;
}

#define CAUSE_NO_TREE \
    "there is no tree; name its array root or tree, or give its name with --field tree=NAME"
#define CAUSE_NO_X \
    "there is no x; name red's node x, give its name with --field x=NAME, or use --x LABEL"
#define CAUSE_EMPTY_INPUT "the input holds no tree; write it as root = [...], n = ..., x = ..."
#define CAUSE_TOO_LONG "the record is longer than --max-record allows; raise that limit"
#define CAUSE_OTHER_ARGUMENT \
    "the argument '%s' is not one of this game's, which are the tree, n and x"
#define CAUSE_OTHER_LIST "a list named '%s' is the tree only with both n and x beside it"
#define CAUSE_CYCLE "the edges hold a cycle or a repeat, so they do not connect all n nodes"
#define REST_IS_SKIPPED "; the rest of the file is skipped"

#endif
