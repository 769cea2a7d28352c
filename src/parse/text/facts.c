#include "parse/text/facts.h"

#include "parse/array.h"
#include "parse/lines.h"
#include "parse/markup.h"
#include "parse/text/usual.h"

/* The tokens of a line. */
typedef struct tokens {
    token *first;
    token *end;
} tokens;

static void add_bare(text_line *self, fact_kind kind, const token *value)
{
    add_fact(self, (fact){kind, KEY_OTHER, value->kind, .value = value->text});
}

static bool is_field_name(const token *each)
{
    return each->kind == TOKEN_NAME && (each->key == KEY_N || each->key == KEY_X);
}

static bool is_lead_in(const token *each)
{
    return each->kind == TOKEN_NAME && (is_answer_key(each->key) || is_input_key(each->key));
}

static bool is_kind(tokens line, const token *each, token_kind kind)
{
    return each >= line.first && each < line.end && each->kind == kind;
}

/* Whether it has a word that is neither a name's value nor part of a remark. */
static bool has_words(tokens line)
{
    for (const token *each = line.first; each < line.end && each->kind != TOKEN_REMARK; each++)
        if (each->kind == TOKEN_WORD &&
            !(each > line.first && each[-1].kind == TOKEN_NAME && each[-1].assigns))
            return true;
    return false;
}

/* Whether it has fewer than three entries, or is words with no comma, like a Markdown link. */
static bool could_be_prose(span list)
{
    size_t entries = 0;
    for (size_t i = 1; i < list.length && entries < 3; i++)
        entries += !is_one_of(list.at[i], ", ]}") && (i == 1 || is_one_of(list.at[i - 1], ", "));
    entries_survey found;
    return entries < 3 ||
           (!memchr(list.at, ',', list.length) &&
            !survey_entries((span){list.at + 1, list.length - 2}, &(null_spelling){0}, &found));
}

static bool has_fields_beside(tokens line, const token *list)
{
    if (list > line.first && list[-1].kind == TOKEN_NAME && list[-1].key != KEY_OTHER)
        return true;
    return (line.end - list > 2 && list[2].kind == TOKEN_NUMBER &&
            (list[1].kind == TOKEN_NUMBER || is_field_name(list + 1))) ||
           (list - line.first >= 2 && list[-1].kind == TOKEN_NUMBER && is_field_name(list - 2));
}

/* Makes words of the lists that are prose, and returns the first of the others, or NULL. */
static const token *settle_lists(tokens line)
{
    const token *first = NULL;
    bool has_prose = has_words(line);
    for (const token *each = line.first; each < line.end; each++)
        has_prose |= each->kind == TOKEN_NAME && each->key == KEY_OTHER;
    for (token *each = line.first; each < line.end; each++) {
        has_prose |= each->kind == TOKEN_REMARK;
        if (is_list_token(each) && has_prose && could_be_prose(each->text) &&
            !has_fields_beside(line, each))
            each->kind = TOKEN_WORD;
        if (!first && is_list_token(each))
            first = each;
    }
    return first;
}

/* A tree may stand under calls that build it. Any other value follows its name at once. */
static const token *value_of(tokens line, const token *name)
{
    const token *value = name + 1;
    while (name->key == KEY_TREE && is_kind(line, value, TOKEN_WORD) && !value->delimiter)
        value++;
    if (value < line.end && is_list_token(value))
        return value;
    value = name + 1;
    return value < line.end && value->kind < TOKEN_NAME ? value : NULL;
}

/* Returns the last token that it took. */
static const token *add_named(text_line *self, tokens line, const token *name)
{
    if (is_input_key(name->key)) {
        add_fact(self, (fact){.kind = FACT_INPUT});
        return name;
    }
    const token *value = value_of(line, name);
    fact made = {FACT_FIELD, name->key, value ? value->kind : TOKEN_WORD,
                 .name = name->key == KEY_OTHER ? name->text : (span){0},
                 .value = value ? value->text : (span){0}};
    bool is_flat_list =
        value && is_list_token(value) && !memchr(value->text.at + 1, '[', value->text.length - 1);
    if (is_answer_key(name->key))
        made.kind = FACT_ANSWER;
    else if (name->key == KEY_TREE || (name->key == KEY_OTHER && is_flat_list))
        made.kind = FACT_TREE;
    bool is_aside = name->key == KEY_OTHER && !name->assigns && made.form == TOKEN_WORD;
    if (name->key != KEY_ID && !is_aside &&
        (value || name + 1 == line.end || name[1].kind == TOKEN_REMARK))
        add_fact(self, made);
    if (name->key == KEY_OTHER && made.form == TOKEN_VERDICT)
        add_bare(self, FACT_DOUBT, value);
    return value ? value : name;
}

/* Where the reading of a line's tokens has got to. */
typedef enum place { AT_START, AFTER_NAMED, AFTER_BARE, IN_WORDS, IN_REMARK } place;

static place add_list(text_line *self, tokens line, const token *list)
{
    bool follows_cell =
        list->delimiter && self->row.count == 0 && is_kind(line, list + 1, TOKEN_NUMBER);
    if (follows_cell) /* what came before was no record either */
        self->facts.length = 0;
    add_bare(self, FACT_LIST, list);
    if (follows_cell)
        add_bare(self, FACT_CELL, list);
    if (self->row.count == 0 && list + 1 < line.end)
        self->row = (line_cells){(size_t)(line.end - list), list[1].delimiter, false};
    return AFTER_BARE;
}

static place add_loose(text_line *self, tokens line, const token *each, place at)
{
    bool is_after_value = at == AT_START || at == AFTER_NAMED || at == AFTER_BARE;
    bool is_in_row = self->row.count > 0 && at != IN_REMARK;
    if (each->kind == TOKEN_NUMBER && is_after_value) {
        add_bare(self, FACT_NUMBER, each);
        return at;
    }
    if (each->kind == TOKEN_VERDICT) {
        bool is_lone_remark = at == IN_REMARK && each[-1].kind == TOKEN_REMARK;
        bool is_answer = (is_after_value || is_lone_remark) && !is_kind(line, each + 1, TOKEN_WORD);
        add_bare(self, is_answer ? FACT_VERDICT : FACT_DOUBT, each);
        return at;
    }
    if (is_in_row && (each->kind == TOKEN_NUMBER || (at == AFTER_BARE && each->delimiter)))
        add_bare(self, FACT_CELL, each);
    return at == IN_REMARK ? IN_REMARK : IN_WORDS;
}

static void add_facts(text_line *self, tokens line)
{
    place at = AT_START;
    for (const token *each = line.first; each < line.end; each++) {
        if (is_list_token(each)) {
            at = add_list(self, line, each);
        } else if (each->kind == TOKEN_REMARK) {
            at = IN_REMARK;
        } else if (each->kind == TOKEN_NAME &&
                   (at != IN_REMARK || is_lead_in(each) || each->key == KEY_TREE)) {
            bool names_tree = each->key == KEY_TREE;
            each = add_named(self, line, each);
            at = names_tree && !is_list_token(each) ? IN_WORDS : AFTER_NAMED;
        } else {
            at = add_loose(self, line, each, at);
        }
    }
}

/* In "expected: true, root = [...]" the answer is this line's, so it moves behind the fields. */
static void put_in_order(text_line *self)
{
    add_fact(self, (fact){.kind = FACT_OWN_TREE});
    if (self->facts.failed)
        return;
    fact *facts = (fact *)self->facts.bytes;
    size_t last = fact_count(self) - 1;
    fact own_tree = facts[last];
    memmove(facts + 1, facts, last * sizeof *facts);
    facts[0] = own_tree;
    for (size_t i = 1; i <= last && facts[i].kind != FACT_INPUT; i++) {
        if (facts[i].kind != FACT_ANSWER)
            continue;
        size_t end = i;
        while (end < last &&
               (facts[end + 1].kind == FACT_TREE || facts[end + 1].kind == FACT_FIELD ||
                (i == 1 && facts[end + 1].kind >= FACT_LIST && facts[end + 1].kind <= FACT_NUMBER)))
            end++;
        fact moved = facts[i];
        memmove(facts + i, facts + i + 1, (end - i) * sizeof *facts);
        facts[end] = moved;
        break;
    }
}

static line_cells header_of(tokens line)
{
    line_cells cells = {.count = 1};

    for (const token *each = line.first; each < line.end; each++) {
        cells.count += each->delimiter != '\0';
        if (each->delimiter)
            cells.delimiter = each->delimiter;
        cells.has_our_names |= exact_key(each->text) <= KEY_X;
        if (each > line.first && exact_key(each[-1].text) == KEY_N &&
            exact_key(each->text) == KEY_X &&
            (cells.delimiter ? cells.count : (size_t)(each + 1 - line.first)) == 3)
            return (line_cells){0};
    }
    if (!cells.delimiter)
        cells.count = cells.has_our_names ? (size_t)(line.end - line.first) : 0;
    return cells;
}

static bool has_sign(span text)
{
    for (const char *at = text.at; at < span_end(text); at++)
        if (skip_sign(at, span_end(text)) > at)
            return true;
    return false;
}

/* A doubt with the key of an answer stands behind some lead-in, and so weighs more. */
static void read_prose(text_line *self, tokens line)
{
    enum { LONGEST_LEAD_IN = 3 };
    const token *rest = is_lead_in(line.first) ? add_named(self, line, line.first) + 1 : line.first;
    self->is_prose = rest == line.first || is_input_key(line.first->key);
    self->has_rest = rest < line.end;
    self->header = header_of(line);
    if (line.end - line.first == 1 || line.first[1].kind == TOKEN_REMARK)
        self->lone_word = line.first->text;
    for (const token *each = rest; each < line.end; each++) {
        if (each->kind != TOKEN_VERDICT)
            continue;
        span before =
            each > line.first ? span_between(each[-1].text.at, each->text.at) : span_of("");
        bool has_lead_in = each + 1 == line.end && line.end - line.first <= LONGEST_LEAD_IN + 1 &&
                           has_sign(before);
        if (has_lead_in || each->text.length > strlen("yes")) {
            add_fact(self,
                     (fact){FACT_DOUBT, has_lead_in || rest > line.first ? KEY_ANSWER : KEY_OTHER,
                            TOKEN_VERDICT, .value = each->text});
            return;
        }
    }
}

/* What a line has that bears on whether it is data. */
typedef struct survey {
    size_t entries;
    bool names_tree;
    bool gives_x;
    bool has_ours; /* a name of ours, or a value without a name */
    bool has_spaced_record;
    bool is_bindings;
} survey;

static survey survey_of(tokens line)
{
    survey found = {.is_bindings = line.first->kind == TOKEN_NAME};
    for (const token *each = line.first; each < line.end; each++) {
        bool is_name = each->kind == TOKEN_NAME;
        bool is_before_number = is_kind(line, each + 1, TOKEN_NUMBER);
        found.entries += each->kind == TOKEN_NUMBER || each->kind == TOKEN_NULL;
        found.names_tree |= is_name && (each->key == KEY_TREE || is_input_key(each->key));
        found.gives_x |= is_name && each->key == KEY_X && is_before_number;
        found.has_ours |= is_name ? each->key != KEY_ID && (each->key != KEY_OTHER || each->assigns)
                                  : each == line.first && each->kind != TOKEN_NULL;
        found.has_spaced_record |= each->kind == TOKEN_LIST && is_before_number &&
                                   each[1].text.at[-1] == ' ' &&
                                   each[1].text.at - 1 == span_end(each->text);
        found.is_bindings &= !is_name || each->assigns;
    }
    return found;
}

static void read_tokens(text_line *self, const char *start, tokens line)
{
    survey found = survey_of(line);
    const token *list = settle_lists(line);
    const token *first = line.first;
    self->is_bindings = found.is_bindings;
    self->starts_item = first->kind == TOKEN_NAME && !first->assigns && *first->text.at >= 'a' &&
                        span_is(span_trim(span_between(start, first->text.at)), "-");
    self->is_indented = is_space(*start);
    self->is_surely_data = first == list || found.has_spaced_record ||
                           (is_lead_in(first) && is_input_key(first->key) && !first->assigns);
    self->starts_with_fields =
        first->kind == TOKEN_NAME && ((is_lead_in(first) && !first->assigns) || found.gives_x);

    if (!list && found.entries > 2 && found.entries == (size_t)(line.end - first)) {
        add_bare(self, FACT_LIST,
                 &(token){TOKEN_BROKEN_LIST, .text = span_between(first->text.at, self->end)});
    } else if (list || (found.names_tree && found.gives_x) ||
               (found.has_ours && !has_words(line))) {
        add_facts(self, line);
        if (list)
            put_in_order(self);
    } else {
        read_prose(self, line);
    }
}

static void clear(text_line *self)
{
    memset(self, 0, offsetof(text_line, facts));
    self->facts.length = self->tokens.length = 0;
}

void text_line_read(text_line *self, const kernel *with, const char *at, const char *end)
{
    clear(self);
    self->end = at < end ? take_usual_line(self, with, at, end) : NULL;
    self->is_usual = self->end && (self->end == end || is_line_end(*self->end));
    if (self->is_usual)
        return;
    clear(self);
    self->end = find_line_end(with, at, end);
    span text = span_between(at, self->end);
    text_lex(with, text, &self->tokens);
    token *first = (token *)self->tokens.bytes;
    if (self->tokens.length > 0)
        read_tokens(self, at, (tokens){first, first + self->tokens.length / sizeof *first});
    else if (span_trim(text).length == 0)
        add_fact(self, (fact){.kind = FACT_BLANK});
    else
        self->is_markup = self->is_prose = true;
}

void text_line_free(text_line *self)
{
    buffer_free(&self->facts);
    buffer_free(&self->tokens);
}
