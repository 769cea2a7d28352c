#include "parse/batch_parser.h"

#include "base/name_set.h"
#include "parse/file_head.h"
#include "parse/json/tokenizer.h"
#include "parse/lines.h"
#include "parse/values.h"

static void flush(batch_parser *self)
{
    if (self->count > 0)
        self->take(self->context, self->games, self->count);
    self->count = self->text_length = 0;
    arena_reset(self->scratch);
}

/* Counts the next game in. Their text should still be in the first-level cache when they are
 * played. */
static inline void add_game(batch_parser *self, uint64_t line, size_t text_length)
{
    enum { ENOUGH_TEXT = 8 << 10 };
    self->games[self->count++].line = self->lines + line;
    self->text_length += text_length;
    if (self->count == GAMES_AT_ONCE || self->text_length >= ENOUGH_TEXT)
        flush(self);
}

static void parse_one(batch_parser *self, const record *found)
{
    record_parser with = {
        .rules = self->rules, .scratch = self->scratch, .kept = self->kept, .known = &self->known};
    parsed_game *game = &self->games[self->count];
    game->status = parse_record(&with, found, game);
    game->cause = with.cause;
    self->lacks_fields = game->status == TREECOLOR_STATUS_MISSING_FIELD;
    /* A filled heap's tree may be far larger than its text, so only what a kernel took may wait. */
    bool may_wait = game->status != TREECOLOR_STATUS_OK || game->tree.kind == INSTANCE_SCANNED;
    add_game(self, found->line, may_wait ? found->body.length : SIZE_MAX / 2);
}

static span either(span first, span second)
{
    return first.at ? first : second;
}

static record_list records_in(const batch_parser *self, buffer *storage)
{
    storage->length = 0;
    return (record_list){
        .records = *storage, .memory = self->kept, .unread = self->unread, .lost = self->lost};
}

/* Completes the records that were found in a string. `owner` is the record that it stands in: that
 * one's answer comes first, and its other fields are used where they have none. */
static void inherit(record_list *inside, const record *owner)
{
    if (record_count(inside) == 0)
        record_add_problem(inside, 0, TREECOLOR_STATUS_MISSING_FIELD,
                           owner->cause ? owner->cause : CAUSE_EMPTY_INPUT);
    size_t games = 0;
    for (size_t i = 0; i < record_count(inside); i++)
        games += record_at(inside, i)->kind != RECORD_PROBLEM;
    if (games > 1 && owner->answer.at)
        record_add_problem(
            inside, 0, TREECOLOR_STATUS_MISSING_FIELD,
            "there is one answer for the several cases of this input; give each its own");
    for (size_t i = 0; i < record_count(inside); i++) {
        record *each = record_at(inside, i);
        if (each->kind != RECORD_PROBLEM && fields_disagree(each->n, owner->n))
            *each = record_problem(0, TREECOLOR_STATUS_SYNTAX, key_given_twice(KEY_N));
        if (each->kind != RECORD_PROBLEM && fields_disagree(each->x, owner->x))
            *each = record_problem(0, TREECOLOR_STATUS_SYNTAX, key_given_twice(KEY_X));
        each->n = either(each->n, owner->n);
        each->x = either(each->x, owner->x);
        each->origin = (record_origin){owner->origin.source,
                                       field_list_join(each->origin.fields, owner->origin.fields),
                                       each->origin.roles | owner->origin.roles,
                                       (each->id.at ? each : owner)->origin.is_id_json};
        each->id = either(each->id, owner->id);
        each->answer = games > 1 ? each->answer : either(owner->answer, each->answer);
        each->line = owner->line;
    }
}

/* Whether it has a word that is no part of a case. */
static bool has_prose(span text)
{
    const char *end = span_end(text);
    for (const char *at = text.at; at < end; at++) {
        const char *start = at;
        while (at < end && (is_letter(*at) || (unsigned char)*at >= 0x80))
            at++;
        span word = span_trim(span_between(start, at));
        if (word.length > 0 && usual_key(word).key == KEY_OTHER && !is_null_word(word) &&
            !answer_of_word(word))
            return true;
        if (at == end)
            break;
    }
    return false;
}

/* A prompt is more than the case in it, so it is carried too. One with the answer in it would undo
 * what `convert` does to that, and one with several cases belongs to none. */
static void keep_prompt(const batch_parser *self, const record_list *inside, const record *owner)
{
    bool is_for_one = record_count(inside) == 1 && !record_at(inside, 0)->answer.at;
    for (field_list *list = owner->origin.fields; list && !list->is_outer; list = list->outer) {
        for (record_field *each = list->of; each < list->of + list->count; each++) {
            span text = each->value.text;
            if (!each->is_read || !is_input_key(key_named(&self->rules->names, each->name).key) ||
                (each->value.is_json && !is_json_string(text)) || !has_prose(owner->body))
                continue;
            each->is_read = !is_for_one;
            if (!is_for_one)
                name_set_add(self->lost, each->name);
        }
    }
}

/* A record, or a cell or a string in the text format. */
static void parse_flat(batch_parser *self, const record *owner)
{
    if (owner->kind != RECORD_TEXT) {
        parse_one(self, owner);
        return;
    }
    record_list inside = records_in(self, &self->in_text);
    window view = window_of(owner->body, 0, WINDOW_ENDS);
    text_reader_start(&self->text, self->rules);
    (void)text_read(&self->text, &view, &inside);
    if (self->rules->lists_all_fields)
        keep_prompt(self, &inside, owner);
    inherit(&inside, owner);
    for (size_t i = 0; i < record_count(&inside) && !record_list_failed(&inside); i++)
        parse_one(self, record_at(&inside, i));
    self->in_text = inside.records;
}

/* A path of --field may lead into an object that a cell or a string holds as text. */
static void follow_paths(batch_parser *self, record *owner)
{
    const own_names *names = &self->rules->names;
    span *const parts[KEY_COUNT] = {[KEY_N] = &owner->n,
                                    [KEY_X] = &owner->x,
                                    [KEY_ID] = &owner->id,
                                    [KEY_EXPECTED] = &owner->answer};
    for (const own_name *each = names->of; each < names->of + names->count; each++) {
        if (!each->is_path || !parts[each->key] || parts[each->key]->at)
            continue;
        field_value found =
            field_list_find(owner->origin.fields, own_name_text(each), self->kept, self->scratch);
        owner->origin.roles |= (uint16_t)((found.text.at != NULL) << each->key);
        if (!found.text.at || !found.is_json || field_value_is_blank(found))
            continue;
        *parts[each->key] = json_text(found.text, self->kept);
        if (each->key == KEY_ID)
            owner->origin.is_id_json = !is_json_string(found.text);
    }
}

/* The same, or a string of JSON. The name that --field gives to `input` was for that string. */
static void parse_nested(batch_parser *self, const record *owner)
{
    record completed;
    if (UNLIKELY(self->rules->names.has_paths) && owner->origin.fields &&
        !owner->origin.fields->is_outer) {
        completed = *owner;
        follow_paths(self, &completed);
        owner = &completed;
    }
    if (owner->kind != RECORD_TEXT || !starts_like_json(owner->body)) {
        parse_flat(self, owner);
        return;
    }
    parse_rules rules = *self->rules;
    rules.names.given &= ~(1U << KEY_INPUT);
    record_list inside = records_in(self, &self->in_json);
    window view = window_of(owner->body, 0, WINDOW_ENDS);
    json_reader_start(&self->json, &rules, true, 0, 0);
    (void)json_read(&self->json, &view, &inside);
    inherit(&inside, owner);
    for (size_t i = 0; i < record_count(&inside) && !record_list_failed(&inside); i++)
        parse_flat(self, record_at(&inside, i));
    self->in_json = inside.records;
}

static void parse_json_line(batch_parser *self, span line, bool may_be_cut)
{
    if (span_trim(line).length == 0)
        return;
    if (is_comment_line(line)) {
        self->prose_lines++;
        return;
    }
    record_list inside = records_in(self, &self->in_line);
    window view = window_of(line, 0, may_be_cut ? WINDOW_BREAKS_OFF : WINDOW_ENDS);
    json_reader_start(&self->json, self->rules, true, 0, 0);
    (void)json_read(&self->json, &view, &inside);
    for (size_t i = 0; i < record_count(&inside) && !record_list_failed(&inside); i++) {
        record *each = record_at(&inside, i);
        if (record_count(&inside) == 1 || !each->origin.source.at)
            each->origin.source = line;
        parse_nested(self, each);
    }
    self->in_line = inside.records;
}

static void parse_json_lines(batch_parser *self, const record *found)
{
    const char *end = span_end(found->body);
    bool tries_plain = kernel_applies(self->rules);
    self->lines += found->line;
    for (const char *at = found->body.at; at < end; self->lines++) {
        parsed_game *game = &self->games[self->count];
        const char *next = tries_plain && !self->lacks_fields
                               ? json_parse_plain_line(&self->plain, at, end, game)
                               : NULL;
        if (next) {
            game->status = TREECOLOR_STATUS_OK;
            add_game(self, 0, (size_t)(next - at));
        } else {
            span rest = span_between(at, end);
            span line = take_line(self->rules->kernel, &rest);
            parse_json_line(self, line,
                            found->kind == RECORD_LAST_JSON_LINE && span_end(line) == end);
            next = rest.at;
        }
        at = next;
    }
}

static void parse_speculated(batch_parser *self, const record *found)
{
    for (record *each = (record *)found->body.at; each < (const record *)span_end(found->body);
         each++) {
        each->line += found->line;
        parse_nested(self, each);
    }
}

bool parse_batch(batch_parser *self, const record *records, size_t count)
{
    self->plain.rules = self->rules;
    self->plain.scratch = self->scratch;
    self->plain.lasting = self->kept;
    self->plain.unread = self->unread;
    self->plain.known = &self->known;
    index_forget(&self->known);
    for (const record *found = records; found < records + count; found++) {
        if (found->kind == RECORD_JSON_LINES || found->kind == RECORD_LAST_JSON_LINE)
            parse_json_lines(self, found);
        else if (found->kind == RECORD_SPECULATED)
            parse_speculated(self, found);
        else if (found->kind != RECORD_PREAMBLE)
            parse_nested(self, found);
    }
    flush(self);
    return !(self->scratch->failed || self->kept->failed || self->in_line.failed ||
             self->in_json.failed || self->in_text.failed);
}

void batch_parser_free(batch_parser *self)
{
    json_reader_free(&self->json);
    text_reader_free(&self->text);
    buffer_free(&self->in_line);
    buffer_free(&self->in_json);
    buffer_free(&self->in_text);
}
