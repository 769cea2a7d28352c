/* JSON as a format: how its text is shared out among threads.
 *
 * JSON Lines only takes finding the last line end, since the workers read the lines. But a long
 * line may hold any number of records, so the reader takes that as it comes. Between such lines it
 * is finished, and its offset is that of the first line that is not yet handed over.
 *
 * A large document is mostly one container of records, or of groups of them. A speculative scan
 * reads from the end of one of its values to the end of another. */
#include "parse/scanner.h"

#include "parse/array.h"
#include "parse/json/reader.h"
#include "parse/lines.h"

static bool is_whole_object(const kernel *with, span line)
{
    const char *end = span_end(span_trim(line));
    const char *at = line.at;
    while (at < end && *at == '{' && (at = json_skip(&(json_skipper){0}, with, at, end)) &&
           at < end)
        at = skip_spaces(at + (*at == ','), end);
    return at == end && end[-1] == '}';
}

static bool has_object_lines(const file_head *file)
{
    enum { LINES_TRIED = 10 };
    const kernel *with = file->rules->kernel;
    span rest = file->data.rest;
    span line = take_data_line(with, &rest);
    for (int tried = 0; tried < LINES_TRIED && line.at; tried++) {
        if (!file->is_whole_file && span_end(line) == span_end(file->text))
            return tried == 0 && span_starts_with(span_trim(line), "{");
        span next = take_data_line(with, &rest);
        if (is_whole_object(with, line) && (!next.at || span_starts_with(span_trim(next), "{")))
            return true;
        line = next;
    }
    return false;
}

/* Whether a line that is so long has many values, and is not one large tree or string. Either way
 * of reading it gives the same rows, so a look at its latest bytes will do. */
static bool is_crowded(const kernel *with, span line, size_t least_length)
{
    enum { SAMPLE = 4 << 10, FEWEST_BRACKETS = 16 };
    const char *end = span_end(line);
    size_t count = 0;
    if (line.length >= least_length)
        for (const char *at = end - SAMPLE; (at = with->find_nesting(at, end)) < end; at++)
            count += *at == '[' || *at == '{';
    return count >= FEWEST_BRACKETS;
}

static bool open_json(void *state, file_head *file)
{
    json_reader *self = state;
    if (!file->has_json && file->rules->format != FORMAT_JSON)
        return false;
    const kernel *with = file->rules->kernel;
    bool is_lines = file->is_live || has_object_lines(file);
    span rest = file->data.rest;
    json_reader_start(self, file->rules, is_lines, file_head_data_offset(file), file->data.line);
    self->is_finished = is_lines && (file->is_live ||
                                     !is_crowded(with, take_line(with, &rest), FILE_HEAD_SIZE / 2));
    return true;
}

/* The workers count the lines of JSON Lines. They are told of any titles at the first chance, even
 * if no line has ended yet, since all later rows count from there. */
static void add_json_lines(json_reader *self, record_kind kind, span lines, record_list *out)
{
    if (lines.length > 0 || self->line > 0)
        record_add(out, &(record){.kind = kind, .body = lines, .line = self->line});
    self->line = 0;
}

/* Returns the offset from which the long line is still needed. Its line end is left for the lines
 * after it, to be counted with them. */
static uint64_t read_long_line(json_reader *self, const window *view, record_list *out)
{
    window line = *view;
    uint64_t from = self->searched > self->offset ? self->searched : self->offset;
    line.end = find_line_end(self->rules->kernel, window_at(view, from), view->end);
    self->searched = window_offset(view, line.end);
    if (line.end < view->end)
        line.ending = WINDOW_ENDS;
    return json_read(self, &line, out);
}

static uint64_t scan(void *state, const window *view, record_list *out)
{
    json_reader *self = state;
    if (!self->is_one_line)
        return json_read(self, view, out);
    if (!self->is_finished) {
        uint64_t needed = read_long_line(self, view, out);
        if (!self->is_finished)
            return needed;
    }
    const char *first = window_at(view, self->offset);
    span rest = span_between(first > view->lines_end ? first : view->lines_end, view->end);
    add_json_lines(self, RECORD_JSON_LINES, span_between(first, rest.at), out);
    self->offset = window_offset(view, rest.at);
    if (view->ending == WINDOW_BREAKS_OFF) {
        add_json_lines(self, RECORD_LAST_JSON_LINE, rest, out);
    } else if (rest.length > LONG_LINE ||
               is_crowded(self->rules->kernel, rest, LONGEST_JSON_VALUE)) {
        json_reader_start(self, self->rules, true, self->offset, 0);
        self->has_had_row = is_comment_line(rest); /* which needs none */
        return read_long_line(self, view, out);
    }
    return self->offset;
}

/* Speculative scans */

/* The outermost container that has had several values of moderate size, or else the innermost. */
static size_t depth_to_resume_at(const json_reader *self)
{
    enum { SEVERAL = 3 };
    size_t depth = 0;
    for (const json_container *each;
         depth < self->depth &&
         ((each = json_container_at(self, depth))->case_values < SEVERAL ||
          (self->offset - each->start) / each->case_values >= LONGEST_JSON_VALUE / 2);)
        depth++;
    return depth;
}

static bool resume_like(void *state, const void *other, uint64_t offset)
{
    json_reader *self = state;
    const json_reader *from = other;
    if (from->is_broken || from->is_finished || from->containers.failed)
        return false;
    size_t depth = from->is_speculative ? from->floor : depth_to_resume_at(from);
    const json_container *known = json_container_at(from, depth);
    json_reader_start(self, from->rules, from->is_one_line, offset, 0);
    self->is_speculative = self->wants_comma = self->has_had_row = true;
    self->floor = self->depth = depth;
    self->containers.length = 0;
    if (!buffer_append(&self->containers, from->containers.bytes, (depth + 1) * sizeof *known))
        return false;
    if (!buffer_append(&self->fields, from->fields.bytes,
                       depth < from->depth ? known[1].fields_start : from->fields.length))
        return false;
    json_container *own = json_container_at(self, depth);
    *own = (json_container){known->resume, .has_values = true, .fields_start = known->fields_start};
    memcpy(own->opening, known->opening, sizeof own->opening);
    return known->resume.has_cases && *known->opening;
}

/* The end of the value before the one that starts here, past any key and comma; or NULL. */
static const char *end_of_previous(span piece, const char *start, bool has_keys)
{
    const char *at = start;
    size_t quotes = 0;
    bool has_comma = false;
    for (; at > piece.at && start - at < LONGEST_KEY * 4; at--) {
        quotes += is_quote(at[-1]);
        if (quotes == 1 || is_quote(at[-1]) || is_space(at[-1]) || (at[-1] == ':' && quotes == 0))
            continue;
        if (at[-1] != ',' || has_comma)
            break;
        has_comma = true;
    }
    return at > piece.at && at[-1] == closer_of(*start) && quotes == (has_keys ? 2 : 0) ? at : NULL;
}

/* A value that starts as the latest one did is likely to stand in the same container. */
static const char *guess_boundary(const void *resume_from, span piece)
{
    const json_reader *known = resume_from;
    const json_container *owner = json_container_at(known, known->floor);
    for (const char *at = span_end(piece);
         (at = memrchr(piece.at, *owner->opening, (size_t)(at - piece.at)));) {
        const char *end = span_starts_with(span_between(at, span_end(piece)), owner->opening)
                              ? end_of_previous(piece, at, owner->resume.closer == '}')
                              : NULL;
        if (end)
            return end;
    }
    return piece.at;
}

static bool is_between_values(const json_reader *self, const json_reader *resume_from,
                              uint64_t offset)
{
    if (self->is_broken || self->is_finished || self->is_skipping ||
        self->depth != resume_from->floor || self->offset != offset || !self->wants_comma ||
        !self->has_had_row ||
        !span_equals(buffer_span(&self->fields), buffer_span(&resume_from->fields)))
        return false;
    const json_resume *own = &json_container_at(self, self->depth)->resume;
    const json_resume *wanted = &json_container_at(resume_from, self->depth)->resume;
    return own->closer == wanted->closer && own->has_cases == wanted->has_cases &&
           own->is_in_object == wanted->is_in_object && own->is_in_field == wanted->is_in_field &&
           own->is_under_names == wanted->is_under_names;
}

/* A speculative scan that has passed the end of a line of JSON Lines is finished, or has started
 * anew. */
static bool commit(void *state, const commit_request *given, uint64_t *first_line)
{
    json_reader *self = state;
    const json_reader *ahead = given->ahead;
    const window *view = given->view;
    if (!ahead->is_speculative || !is_between_values(self, given->resume_from, given->start) ||
        !is_between_values(ahead, given->resume_from, window_offset(view, view->end)) ||
        ahead->members.length > 0)
        return false;
    json_container *own = json_container_at(self, self->depth);
    const json_container *seen = json_container_at(ahead, self->depth);
    own->case_values += seen->case_values;
    own->has_unanswered |= seen->has_unanswered;
    own->has_had_cases |= seen->has_had_cases;
    own->has_verdict |= seen->has_verdict;
    own->has_lost_field |= seen->has_lost_field;
    *first_line = self->line;
    self->line += ahead->line;
    self->offset = ahead->offset;
    return true;
}

const speculation_methods json_speculation = {resume_like, commit, .guess_boundary = guess_boundary,
                                              .ends_records_at_brackets = true};

const format json_format = {.kind = FORMAT_JSON,
                            .state_size = sizeof(json_reader),
                            .open = open_json,
                            .scan = scan,
                            .speculation = &json_speculation,
                            .free = json_reader_free};
