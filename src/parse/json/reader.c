#include "parse/json/reader.h"

#include <inttypes.h>

#include "base/name_set.h"
#include "base/utf8.h"
#include "parse/array.h"
#include "parse/json/tokenizer.h"
#include "parse/lines.h"
#include "parse/scanner.h"

#define CAUSE_NO_RECORD "the line holds no record" NEEDS_KEYS

/* Makes a line of LONGEST_JSON_VALUE bytes by default, and a short one in tests. */
enum { LINE_BYTES_PER_NODE = 128 };

/* One call's view of the reader. */
typedef struct reading {
    json_reader *state;
    const window *view;
    record_list *out;
    line_counter lines;
    const json_scope *scope; /* of the open containers, */
    bool has_scope;          /* until their fields change */
    record stranger;         /* for a line that holds no record */
} reading;

void json_reader_start(json_reader *self, const parse_rules *rules, bool is_one_line,
                       uint64_t offset, uint64_t line)
{
    *self = (json_reader){rules,
                          is_one_line,
                          .offset = offset,
                          .line = line,
                          .containers = self->containers,
                          .members = self->members,
                          .fields = self->fields,
                          .nodes = self->nodes};
    self->containers.length = self->members.length = self->fields.length = 0;
    (void)buffer_append(&self->containers, &(json_container){.role = KEY_OTHER},
                        sizeof(json_container));
}

void json_reader_free(void *state)
{
    json_reader *self = state;
    buffer_free(&self->containers);
    buffer_free(&self->members);
    buffer_free(&self->fields);
    buffer_free(&self->nodes);
}

static bool has_failed(const json_reader *self)
{
    return self->containers.failed || self->members.failed || self->fields.failed ||
           self->nodes.failed;
}

static json_container *innermost(const json_reader *self)
{
    return json_container_at(self, self->depth);
}

static void copy_name(char to[LONGEST_KEY + 1], span name)
{
    size_t length = name.length < LONGEST_KEY ? name.length : LONGEST_KEY;
    *(char *)mempcpy(to, name.at ? name.at : "", length) = '\0';
}

/* Each step returns where the next starts; or NULL to wait for more text, or once it is broken. */

static const char *break_off(reading *self, const char *at, const char *complaint, span found)
{
    json_reader *state = self->state;
    span cause = arena_printf(self->out->memory, "%s%s%s%s%s", complaint,
                              found.at ? ", but found '" : "", excerpt_of(found).text,
                              found.at ? "'" : "", state->is_one_line ? "" : REST_IS_SKIPPED);
    record_add_problem(self->out, json_line_at(&self->lines, at), TREECOLOR_STATUS_SYNTAX,
                       cause.at);
    self->out->skips_rest |= !state->is_one_line;
    state->is_broken = true;
    return NULL;
}

static const char *complaint_at_end(const json_reader *self)
{
    return self->is_one_line ? "the line ends in the middle of a JSON value"
                             : "the file ends in the middle of a JSON value";
}

/* Values */

static json_tape tokenize(reading *self, span text, bool is_whole, bool is_member,
                          size_t most_nodes)
{
    json_reader *state = self->state;
    const json_resume *place = &innermost(state)->resume;
    size_t room = text.length < most_nodes ? text.length : most_nodes;
    json_request request = {
        state->rules->kernel,
        &state->rules->names,
        text,
        is_whole,
        is_member,
        .allows_end_comma = !state->is_one_line,
        .is_in_object = place->is_in_object,
        .is_in_field = place->is_in_field,
        .depth = state->depth,
        .nodes = (json_node *)buffer_reserve(&state->nodes, room * sizeof(json_node))};
    request.room = request.nodes ? room : 0;
    json_tape tape = json_tokenize(&request);
    json_classify(request.names, tape.nodes, tape.count);
    return tape;
}

/* Tokenizes the value at `at`, but no more than so many bytes. Sets *is_larger if it has more. */
static json_tape tokenize_up_to(reading *self, const char *at, uint64_t most_bytes,
                                size_t most_nodes, bool *is_larger)
{
    span text = span_between(at, self->view->end);
    bool is_clipped = text.length > most_bytes;
    text.length = is_clipped ? (size_t)most_bytes : text.length;
    json_tape tape = tokenize(self, text, !is_clipped && self->view->ending == WINDOW_ENDS,
                              innermost(self->state)->resume.closer == '}', most_nodes);
    *is_larger = tape.ending == JSON_NO_ROOM || (tape.ending == JSON_CUT_SHORT && is_clipped);
    return tape;
}

/* The values before a container's first case could not know that they stand among records. */
static void note_cases(reading *self)
{
    for (size_t depth = 0; depth <= self->state->depth; depth++) {
        json_container *each = json_container_at(self->state, depth);
        if (each->strangers > 0)
            record_add_problem(self->out, each->stranger_line, TREECOLOR_STATUS_MISSING_FIELD,
                               each->strangers == 1 ? CAUSE_AMONG_RECORDS
                                                    : arena_printf(self->out->memory,
                                                                   "this and the next %" PRIu64
                                                                   " values hold no record",
                                                                   each->strangers - 1)
                                                          .at);
        each->strangers = 0;
        each->resume.has_cases = true;
    }
}

/* Up to the first colon or digit, which is the same from record to record. */
static void note_opening(json_container *owner, span text)
{
    size_t length = 0;
    owner->case_values++;
    while (length < sizeof owner->opening - 1 && length < text.length &&
           !is_digit(text.at[length]) && (length == 0 || text.at[length - 1] != ':'))
        length++;
    *(char *)mempcpy(owner->opening, text.at, length) = '\0';
}

/* Makes an object of members that each have a comma after them. Without memory, no text. */
static span object_of(span members, arena *memory)
{
    char *text = arena_take(memory, members.length + 2, 1);
    if (!text)
        return (span){0};
    *text = '{';
    char *closer = (char *)mempcpy(text + 1, members.at, members.length) - (members.length > 0);
    *closer = '}';
    return span_between(text, closer + 1);
}

/* Rows point into it, so it lies in their memory. */
static const json_scope *scope_of_containers(reading *self)
{
    const json_reader *state = self->state;
    json_context made = {state->rules, .out = self->out};
    for (size_t depth = 1; depth <= state->depth && !self->has_scope; depth++) {
        size_t start = json_container_at(state, depth)->fields_start + 1;
        size_t end = depth < state->depth ? json_container_at(state, depth + 1)->fields_start
                                          : state->fields.length;
        const json_node *object =
            start < end
                ? json_parse_with(&state->rules->names,
                                  object_of((span){state->fields.bytes + start, end - start},
                                            self->out->memory),
                                  self->out->memory)
                : NULL;
        if (object)
            json_enter_scope(&made, object);
    }
    self->scope = self->has_scope ? self->scope : made.scope;
    self->has_scope = true;
    return self->scope;
}

static void add_rows(reading *self, json_node *value, const char *limit)
{
    json_reader *state = self->state;
    json_container *owner = innermost(state);
    const json_resume *place = &owner->resume;
    if (value->facts & JSON_HAS_CASES && !place->has_cases)
        note_cases(self);
    size_t rows = record_count(self->out);
    bool is_element = place->closer != '}';
    json_context context = {state->rules,
                            self->out,
                            &self->lines,
                            limit,
                            is_element && place->has_cases,
                            place->is_under_names,
                            place->is_in_field,
                            scope_of_containers(self)};
    json_add_rows(&context, value);
    owner->has_unanswered |= (value->facts & JSON_HAS_UNANSWERED) != 0;
    state->has_had_row |= record_count(self->out) > rows;
    if (record_count(self->out) == rows + 1 && state->depth == 0 && state->is_one_line &&
        value->text.length <= state->rules->max_record)
        record_set_source(self->out, value->text);
    if (record_count(self->out) > rows)
        return;
    if (state->is_one_line && state->depth == 0)
        self->stranger = json_problem_of(&context, value, CAUSE_NO_RECORD);
    if (is_element && !place->has_cases && !place->is_in_field && value->kind == JSON_OBJECT &&
        owner->strangers++ == 0)
        owner->stranger_line = json_line_at(&self->lines, value->text.at);
    span suspect = state->has_had_row || *state->suspect ? (span){0} : json_find_suspect(value);
    if (suspect.length > 0) {
        copy_name(state->suspect, suspect);
        state->suspect_line = json_line_at(&self->lines, value->text.at);
    }
}

/* The key of a container's member, if the records beside it are to have it; or no text. */
static span name_as_field(const reading *self, const json_node *member)
{
    if (!member->name.at)
        return (span){0};
    const parse_rules *rules = self->state->rules;
    span name = json_text(member->name, self->out->memory);
    return member->role == KEY_ID || field_is_wanted(rules, name) ? name : (span){0};
}

/* Whether a container's member may matter when that closes: as a part of its case, or as a verdict
 * that the summary should name. */
static bool is_kept_aside(const json_reader *self, const json_node *member)
{
    enum { FEW_MEMBERS = 1 << 10 }; /* bytes */
    if (member->facts & JSON_HAS_OBJECT_CASES)
        return is_input_key(member->role) && member->facts & JSON_IS_RECORD;
    return member->role != KEY_OTHER ||
           (member->kind == JSON_WORD &&
            self->members.length - innermost(self)->members_start < FEW_MEMBERS);
}

static void append_member(const json_node *member, buffer *to)
{
    buffer_append(to, member->name.at, (size_t)(span_end(member->text) - member->name.at));
    buffer_append(to, ",", 1);
}

static const char *take_whole(reading *self, json_tape tape)
{
    json_reader *state = self->state;
    json_container *owner = innermost(state);
    json_node *value = tape.nodes;
    if (state->depth == 0 && value->kind <= JSON_STRING && owner->has_values)
        return break_off(self, value->text.at, "expected a JSON object", value->text);
    self->out->prose_lines += tape.comments;
    owner->has_values = true;
    owner->resume.is_under_names |= value->name.at && json_has_names(value);
    owner->has_had_cases |= (value->facts & JSON_HAS_CASES) != 0;
    if (value->facts & JSON_HAS_CASES)
        note_opening(owner, value->text);
    if (!value->name.at && value->kind <= JSON_STRING)
        owner->has_verdict |=
            answer_of_word(json_text(value->text, self->out->memory)) != ANSWER_NONE;
    span field = value->facts & JSON_GIVES_ROWS ? (span){0} : name_as_field(self, value);
    if (!value->name.at || !(field.at || is_kept_aside(state, value))) {
        add_rows(self, value, self->view->end);
    } else if (is_too_long_to_hold(state->members.length, state->rules->max_record)) {
        owner->has_lost_field = true;
    } else {
        append_member(value, &state->members);
        if (field.at)
            append_member(value, &state->fields);
        if (field.at && owner->has_had_cases)
            name_set_add(self->out->lost, field);
        self->has_scope &= !field.at;
    }
    state->wants_comma = true;
    return tape.end;
}

/* Containers */

static bool is_body(unsigned role)
{
    return role == KEY_TREE || is_input_key(role) || role == ROLE_INPUTS || role == ROLE_DATA;
}

/* `is_part` says that it could not be held, though it is a field of a record or a table. */
static const char *open_container(reading *self, const json_node *value, bool is_part)
{
    json_reader *state = self->state;
    json_container *owner = innermost(state);
    json_container made = {
        {closer_of(*value->text.at), false, value->is_in_object || value->kind == JSON_OBJECT,
         owner->resume.is_in_field || is_part,
         owner->resume.is_under_names || (value->name.at && json_has_names(value))},
        value->role,
        .start = window_offset(self->view, value->text.at),
        .line = json_line_at(&self->lines, value->text.at),
        .members_start = state->members.length,
        .fields_start = state->fields.length};
    copy_name(made.name, name_as_field(self, value));
    buffer_append(&state->fields, "{", value->kind == JSON_OBJECT);
    note_opening(owner, value->text);
    owner->has_values = true;
    if (!buffer_append(&state->containers, &made, sizeof made))
        return NULL;
    state->depth++;
    state->wants_comma = false;
    if (value->facts & JSON_HAS_CASES && !made.resume.is_in_field)
        note_cases(self);
    return value->text.at + 1;
}

/* Reads the members that were kept aside as one object, which stands where the container did. */
static void read_kept_members(reading *self, const json_container *closed, uint64_t end)
{
    json_reader *state = self->state;
    span members = span_between(buffer_span(&state->members).at + closed->members_start,
                                span_end(buffer_span(&state->members)));
    span text = object_of(members, self->out->memory);
    if (!text.at)
        return;
    json_tape tape = tokenize(self, text, true, false, UINT32_MAX);
    if (tape.ending != JSON_DONE)
        return;
    json_node *object = tape.nodes;
    object->facts |= (closed->resume.has_cases ? JSON_HAS_CASES : 0) |
                     (closed->has_unanswered ? JSON_HAS_UNANSWERED : 0);
    if (object->facts & (JSON_IS_RECORD | JSON_IS_TABLE) &&
        end - closed->start > state->rules->max_record)
        object->text.length = (size_t)(end - closed->start); /* so it is refused unread */
    line_counter lines = self->lines;
    self->lines = (line_counter){.line = closed->line};
    add_rows(self, object, NULL);
    self->lines = lines;
}

static const char *close_container(reading *self, const char *at)
{
    json_reader *state = self->state;
    json_container closed = *innermost(state);
    state->containers.length -= sizeof closed;
    state->depth--;
    self->has_scope &= state->fields.length <= closed.fields_start + 1;
    state->fields.length = closed.fields_start;
    json_container *owner = innermost(state);
    bool is_lost =
        closed.has_lost_field ||
        (closed.resume.is_in_field && !owner->resume.is_in_field && !closed.resume.has_cases);
    size_t rows = record_count(self->out);
    if (is_lost && (is_body(closed.role) || owner->resume.is_in_field)) {
        owner->has_lost_field |= is_body(closed.role);
    } else if (closed.has_lost_field) {
        note_cases(self);
        record_add_problem(self->out, closed.line, TREECOLOR_STATUS_TOO_LARGE, CAUSE_TOO_LONG);
    } else if (closed.resume.closer == '}') {
        read_kept_members(self, &closed, window_offset(self->view, at + 1));
    } else if (closed.has_verdict && closed.has_unanswered) {
        record_add_problem(self->out, closed.line, TREECOLOR_STATUS_MISSING_FIELD,
                           CAUSE_LOOSE_ANSWER);
    }
    state->has_had_row |= record_count(self->out) > rows;
    bool gave_rows = closed.resume.has_cases || record_count(self->out) > rows;
    owner->has_had_cases |= gave_rows;
    if (*closed.name && !gave_rows)
        name_set_add(self->out->lost, span_of(closed.name));
    state->members.length = closed.members_start;
    owner->has_unanswered |= closed.has_unanswered;
    state->wants_comma = true;
    return at + 1;
}

/* For a value that is longer than any record may be. */
static const char *take_too_long(reading *self, json_tape tape, const char *at)
{
    json_reader *state = self->state;
    json_container *owner = innermost(state);
    const json_node *value = tape.nodes;
    if (tape.count == 0 || value->kind == JSON_WORD)
        return break_off(self, at, "a key, a word or a comment is longer than --max-record allows",
                         (span){0});
    if (value->kind >= JSON_LIST)
        return open_container(self, value, value->role != KEY_OTHER);
    owner->has_lost_field |= is_body(value->role) || (!owner->has_values && !value->name.at);
    owner->has_values = true;
    state->is_skipping = state->wants_comma = true;
    return value->text.at;
}

/* Reading */

/* Reading a long value or comment anew for each batch would take quadratic time. */
static bool is_worth_trying(reading *self, const char *at)
{
    json_reader *state = self->state;
    const window *view = self->view;
    uint64_t start = window_offset(view, at);
    uint64_t end = window_offset(view, view->end);
    return state->tried_to <= start || view->ending != WINDOW_GOES_ON ||
           end - state->tried_to >= (state->tried_to - start) / 2 ||
           is_too_long_to_hold(end - start, state->rules->max_record);
}

static const char *wait_for_more(reading *self)
{
    self->state->tried_to = window_offset(self->view, self->view->end);
    return NULL;
}

/* A record with junk after it on its line is one broken line, and gets one row. */
static void check_line_end(const reading *self, json_tape *tape)
{
    const char *end = self->view->end;
    uint64_t comments = 0;
    const char *next =
        json_skip_filler(self->state->rules->kernel, tape->end, end, true, &comments);
    if (next == end && comments == 0 && self->view->ending == WINDOW_GOES_ON)
        tape->ending = JSON_CUT_SHORT;
    else if (next < end && !is_one_of(*next, ",;[{("))
        *tape = (json_tape){JSON_BROKEN, tape->nodes, .end = next,
                            .complaint = "expected the end of the line", .found = {next, 1}};
}

static const char *take_broken(reading *self, json_tape tape, const char *at)
{
    json_reader *state = self->state;
    bool is_cut = tape.ending == JSON_CUT_SHORT;
    if (tape.count > 0 && tape.nodes->kind >= JSON_LIST &&
        tape.nodes->facts & JSON_HAS_OBJECT_CASES)
        return open_container(self, tape.nodes, false);
    if (is_cut && self->view->ending == WINDOW_BREAKS_OFF)
        return NULL;
    (void)break_off(self, tape.end, is_cut ? complaint_at_end(state) : tape.complaint, tape.found);
    if (record_list_failed(self->out))
        return NULL;
    record *row = record_at(self->out, record_count(self->out) - 1);
    if ((uint64_t)(tape.end - at) > state->rules->max_record && state->is_one_line) {
        *row = record_problem(row->line, TREECOLOR_STATUS_TOO_LARGE, CAUSE_TOO_LONG);
    } else if (tape.count > 0) {
        row->id = json_open_id(&state->rules->names, tape.nodes, self->out->memory);
        row->origin.source = state->is_one_line ? (span){0} : span_between(at, tape.end);
    }
    return NULL;
}

static const char *take_value(reading *self, const char *at)
{
    json_reader *state = self->state;
    const parse_rules *rules = state->rules;
    bool is_larger;
    json_tape tape =
        tokenize_up_to(self, at, LONGEST_JSON_VALUE, rules->most_json_nodes, &is_larger);
    const json_node *value = tape.nodes;
    /* Nothing round a document's list has a say in its rows, so that need not wait to be large. */
    bool is_list_of_cases = state->depth == 0 && tape.count > 0 && value->kind == JSON_LIST &&
                            value->facts & JSON_HAS_CASES;
    /* An object's last fields count for its first records, so a line is held as long as can be. */
    bool is_short_line =
        state->is_one_line && state->depth == 0 && *at == '{' &&
        (size_t)(self->view->end - at) <= rules->most_json_nodes * LINE_BYTES_PER_NODE;
    if (is_larger && is_short_line && self->view->ending == WINDOW_GOES_ON)
        return wait_for_more(self);
    if ((is_larger || is_list_of_cases) && tape.count > 0 && !is_short_line &&
        !json_needs_whole(&rules->names, value) &&
        (value->role == KEY_OTHER || value->role == ROLE_DATA))
        return open_container(self, value, false);
    uint64_t most_bytes = rules->max_record > LONG_LINE ? rules->max_record : LONG_LINE;
    for (size_t nodes = rules->most_json_nodes; is_larger && !has_failed(state); nodes *= 4) {
        tape = tokenize_up_to(self, at, most_bytes, nodes, &is_larger);
        if (is_larger && (tape.ending != JSON_NO_ROOM || nodes > UINT32_MAX / 4))
            return take_too_long(self, tape, at);
    }
    if (has_failed(state))
        return NULL;
    if (tape.ending == JSON_DONE && state->is_one_line && state->depth == 0)
        check_line_end(self, &tape);
    if (tape.ending == JSON_DONE)
        return take_whole(self, tape);
    return tape.ending == JSON_CUT_SHORT && self->view->ending == WINDOW_GOES_ON
               ? wait_for_more(self)
               : take_broken(self, tape, at);
}

/* In a document, which a person may have typed and where bad syntax costs the whole file, a comma
 * may also stand before the closing bracket. */
static const char *take_next(reading *self, const char *at)
{
    json_reader *state = self->state;
    const json_container *owner = innermost(state);
    if (state->is_skipping) {
        const char *next = json_skip(&state->skipper, state->rules->kernel, at, self->view->end);
        state->is_skipping = !next;
        return next ? next : self->view->end;
    }
    if (state->depth == 0)
        return *at == ',' || *at == ';' ? at + 1 : take_value(self, at);
    if (*at == owner->resume.closer &&
        (state->wants_comma || !owner->has_values || !state->is_one_line))
        return state->depth > state->floor ? close_container(self, at) : NULL;
    if (!state->wants_comma)
        return take_value(self, at);
    state->wants_comma = false;
    return *at == ','
               ? at + 1
               : break_off(self, at, "expected a comma or the matching bracket", (span){at, 1});
}

static void finish(reading *self)
{
    json_reader *state = self->state;
    if (state->depth > 0 || state->is_skipping)
        (void)break_off(self, self->view->end, complaint_at_end(state), (span){0});
    else if (!state->has_had_row && *state->suspect)
        record_add_problem(self->out, state->suspect_line, TREECOLOR_STATUS_MISSING_FIELD,
                           cause_for_suspect(span_of(state->suspect), self->out->memory));
    else if (!state->has_had_row && state->is_one_line) {
        self->stranger.line = state->line;
        record_add(self->out, &self->stranger);
    }
}

/* Half of a wide blank would pass for a word, so a character waits until all of it is in view. */
static window without_half_character(window view, const char *start)
{
    for (ptrdiff_t back = 1; back <= 2 && view.ending == WINDOW_GOES_ON; back++) {
        if (view.end - start >= back && (unsigned char)view.end[-back] >= 0xC0) {
            view.end -= back;
            break;
        }
    }
    return view;
}

uint64_t json_read(json_reader *state, const window *given, record_list *out)
{
    const kernel *with = state->rules->kernel;
    const char *at = window_at(given, state->offset);
    const window whole = without_half_character(*given, at);
    const window *view = &whole;
    reading self = {state,
                    view,
                    out,
                    {state->is_one_line ? NULL : with, at, state->line},
                    .stranger = record_problem(0, TREECOLOR_STATUS_MISSING_FIELD, CAUSE_NO_RECORD)};
    state->is_finished = view->ending != WINDOW_GOES_ON;
    const char *next = is_worth_trying(&self, at) ? at : NULL;
    while (next && !state->is_broken && !has_failed(state)) {
        at = state->is_skipping ? next
                                : json_skip_filler(with, next, view->end,
                                                   view->ending == WINDOW_ENDS, &out->prose_lines);
        bool is_in_comment =
            at < view->end && !state->is_skipping && is_one_of(*at, "#/`~") &&
            json_skip_filler(with, at, view->end, true, &(uint64_t){0}) == view->end &&
            !is_too_long_to_hold((uint64_t)(view->end - at), state->rules->max_record);
        next = at < view->end && !is_in_comment ? take_next(&self, at) : wait_for_more(&self);
    }
    if (view->ending == WINDOW_ENDS && !state->is_broken && !has_failed(state))
        finish(&self);
    at = state->is_broken || state->is_finished ? view->end : at;
    state->line = json_line_at(&self.lines, at);
    out->records.failed |= has_failed(state);
    return state->offset = window_offset(view, at);
}
