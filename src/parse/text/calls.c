#include "parse/text/calls.h"

#include "base/number.h"
#include "base/utf8.h"
#include "parse/text/assertion.h"
#include "parse/text/grammar.h"
#include "parse/values.h"

#define CAUSE_INCOMPLETE "this call is not closed, or lacks an argument; " HOW_TO_WRITE_A_CASE
#define CAUSE_OTHER_FUNCTION \
    "'%s' is not known as this game's function; if it is, name it with --field call=NAME"
#define CAUSE_NOT_ASSERTED                                                                     \
    "what this statement claims is not read; assert the call, its negation or its comparison " \
    "with true or false, or put the verdict alone in a comment after it"

typedef struct call {
    code_token *name;
    code_token *last; /* its closing bracket, or the statement's last token if it has none */
    code_range arguments[KEY_ID];
    code_token *other_name; /* of a further argument */
    size_t count;
    bool is_closed;
    bool is_case;
} call;

static bool is_our_function(const parse_rules *rules, span name)
{
    folded_name rooms[2];
    span last = fold_name(last_name_part(name), &rooms[0]);
    return span_is(last, "btreegamewinningmove") || span_is(last, "candidate") ||
           (*rules->call &&
            span_equals(last, fold_name(last_name_part(span_of(rules->call)), &rooms[1])));
}

static code_range inside_of(const call *self)
{
    return (code_range){self->name + 2, self->last + !self->is_closed};
}

/* Takes the next argument, and sets *name to its name or NULL. */
static code_range take_argument(code_range *rest, code_token **name)
{
    code_range next = take_until_sign(rest, " , ");
    bool is_named = next.end - next.first > 2 && next.first->kind == CODE_NAME &&
                    is_among(next.first + 1, " = : ");
    *name = is_named ? next.first : NULL;
    return (code_range){next.first + (is_named ? 2 : 0), next.end};
}

/* Returns whether its arguments name the tree and x. */
static bool place_arguments(call *self)
{
    unsigned named = 0;
    for (code_range rest = inside_of(self);
         rest.first < rest.end && self->count <= MOST_ASSIGNMENTS; self->count++) {
        code_token *name;
        code_range next = take_argument(&rest, &name);
        key role = name ? key_of_name(name) : self->count <= KEY_X ? (key)self->count : KEY_OTHER;
        if (role != KEY_OTHER && !self->arguments[role].first)
            self->arguments[role] = next;
        else
            self->other_name = name ? name : next.first;
        named |= name ? 1U << role : 0;
    }
    return named >> KEY_TREE & 1 && named >> KEY_X & 1;
}

/* A call that passes on only unknown names is part of a solution, as are typed parameters. */
static bool has_data(const text_records *to, const call *self)
{
    for (const code_token *each = self->name + 1; each <= self->last; each++)
        if ((each->kind == CODE_NUMBER && each[-1].kind != CODE_NAME) || each->kind == CODE_LIST ||
            (binding_of(to, each) && (each[-1].kind == CODE_OPEN || is_among(each - 1, " , = ")) &&
             each[1].kind != CODE_NAME && !is_among(each + 1, " : * ")))
            return true;
    return false;
}

/* With names alone, they are a record by themselves, or get their own row. */
static bool has_tree_and_integers(const text_records *to, const call *self, bool is_asserted)
{
    size_t trees = 0;
    size_t integers = 0;
    bool has_literal = false;
    for (code_range rest = inside_of(self);
         rest.first < rest.end && self->count <= MOST_ASSIGNMENTS;) {
        code_token *name;
        code_range next = take_argument(&rest, &name);
        code_value integer = integer_of(to, next);
        code_value tree = is_value(integer) ? (code_value){0} : tree_of(to, next);
        trees += is_value(tree) && tree.literal.sure_size == 0;
        integers += is_value(integer);
        has_literal |= integer.literal.text.at || tree.literal.text.at;
    }
    return trees > 0 && integers > 1 && (has_literal || is_asserted);
}

static bool is_asserted(code_range statement)
{
    const code_token *first = statement.first;
    return first->kind == CODE_NAME && (span_contains(first->text, "assert") ||
                                        (first[1].kind == CODE_OPEN && is_assertion_name(first)));
}

/* Whether a call that is a case, or that gets a row, starts at this name. */
static bool parse_call(const text_records *to, code_range statement, code_token *name, call *made)
{
    code_token *opener = name + 1;
    bool has_only_entries = opener->kind == CODE_LIST && opener->is_round;
    if (name->kind != CODE_NAME || is_among(name - 1, " def function func fn fun sub ") ||
        !(has_only_entries || (opener->kind == CODE_OPEN && *opener->text.at == '(')))
        return false;
    bool is_ours = is_our_function(to->rules, name->text);
    bool is_closed = has_only_entries || opener->partner > 0;
    if (!is_closed && !is_ours)
        return false;
    *made =
        (call){name, is_closed ? code_next(opener) - 1 : statement.end - 1, .is_closed = is_closed};
    bool is_named = place_arguments(made);
    made->is_case = (is_ours && (are_adjacent(name) || made->count == KEY_ID)) ||
                    (is_named && are_adjacent(name) && !is_among(name, " dict Map "));
    if (made->is_case)
        return has_data(to, made) || is_asserted(statement);
    return are_adjacent(name) && has_tree_and_integers(to, made, is_asserted(statement));
}

static bool has_tree(code_range tokens)
{
    for (const code_token *each = tokens.first; each < tokens.end; each++)
        if (each->kind == CODE_LIST && each->is_tree && !each->is_round)
            return true;
    return false;
}

/* Finds the next case. If `or_other`, a call of another function will do. */
static bool find_call(const text_records *to, code_range statement, code_token *from, bool or_other,
                      call *found)
{
    call tried;
    for (code_token *each = from; each < statement.end; each++) {
        if (parse_call(to, statement, each, &tried) && (tried.is_case || or_other)) {
            *found = tried;
            return true;
        }
    }
    return false;
}

static bool is_call_statement(const text_records *to, code_range statement)
{
    call found;
    return find_call(to, statement, statement.first, true, &found) ||
           (is_asserted(statement) && has_tree(statement));
}

bool has_call(const text_records *to, const buffer *tokens)
{
    code_range statement;
    for (code_range rest = all_tokens(tokens); take_statement(&rest, &statement);)
        if (is_call_statement(to, statement))
            return true;
    return false;
}

/* Returns its text, or no text if it is not known. Either way the name has been used. */
static literal resolve(text_records *to, code_value found, bool *had_answer)
{
    if (!found.name)
        return found.literal;
    binding *bound = binding_of(to, found.name);
    found.name->kind = CODE_USED;
    literal known = text_use_binding(to, bound, had_answer);
    return bound->is_known && bound->loop_depth == 0 ? known : (literal){0};
}

/* Sets the fields that are known, and returns why the others are not, or NULL. */
static const char *read_arguments(text_records *to, const call *self, span fields[KEY_ID],
                                  bool *had_answer)
{
    static const char *const roles[] = {"the tree", "n", "x"};
    arena *memory = to->out->memory;
    const char *cause = NULL;
    size_t sure_size = 0;
    for (key role = KEY_TREE; role <= KEY_X; role++) {
        code_range given = self->arguments[role];
        if (!given.first)
            continue;
        if (given.first[-1].kind == CODE_SIGN && !is_sign(given.first - 1, ","))
            given.first[-2].kind = CODE_USED;
        literal known =
            resolve(to, role == KEY_TREE ? tree_of(to, given) : integer_of(to, given), had_answer);
        fields[role] = known.text;
        sure_size = role == KEY_TREE ? known.sure_size : sure_size;
        if (!known.text.at && !cause)
            cause = arena_printf(memory,
                                 "%s is '%s', which is not written out, nor a name that a plain "
                                 "statement has just bound; " HOW_TO_WRITE_A_CASE,
                                 roles[role], excerpt_of(text_of_range(given)).text)
                        .at;
    }
    int64_t n = 0;
    if (self->other_name)
        return arena_printf(memory, CAUSE_OTHER_ARGUMENT, excerpt_of(self->other_name->text).text)
            .at;
    if (!cause && (!self->is_closed || !fields[KEY_TREE].at || !fields[KEY_X].at))
        return CAUSE_INCOMPLETE;
    if (!cause && sure_size > 0 &&
        (!fields[KEY_N].at || number_parse(unwrapped(fields[KEY_N]), &n) != NUMBER_INTEGER ||
         (uint64_t)n != sure_size))
        return "the tree is computed, or made of linked nodes; " HOW_TO_WRITE_A_CASE;
    return cause;
}

/* What stands round the calls of a statement. */
typedef struct surroundings {
    size_t calls;
    bool has_claim; /* an assertion, a condition or a verdict */
    bool has_negation;
    bool has_tree;
    code_token *result; /* the name that is assigned to */
} surroundings;

static void survey(surroundings *self, code_range tokens)
{
    self->has_tree |= has_tree(tokens);
    for (const code_token *each = tokens.first; each < tokens.end; each++) {
        self->has_negation |= is_among(each, " ! not ");
        self->has_claim |= each->kind == CODE_VERDICT || is_condition(each) ||
                           is_assertion_name(each) || is_among(each, " expected want ") ||
                           (each->kind == CODE_STRING && (span_contains(each->text, "true") ||
                                                          span_contains(each->text, "false")));
    }
}

static surroundings surroundings_of(const text_records *to, code_range statement)
{
    /* A statement that ends in a comma is part of something more. */
    surroundings found = {.has_claim = is_sign(statement.end - 1, ",")};
    code_range rest = statement;
    code_range target = take_until_sign(&rest, " = := ");
    if (target.end < statement.end && !is_condition(statement.first)) {
        found.result = target.end[-1].kind == CODE_NAME ? declared_name(target, false) : NULL;
        found.result = found.result || target.end == target.first ? found.result : target.end - 1;
    }
    code_token *from = found.result ? rest.first : statement.first;
    for (call each; find_call(to, statement, from, false, &each); from = each.last + 1) {
        survey(&found, (code_range){from, (code_token *)receiver_of(each.name)});
        found.calls++;
    }
    survey(&found, (code_range){from, statement.end});
    return found;
}

/* Returns whether it is a case with no answer. */
static bool take_case(text_records *to, code_range statement, const call *self, bool has_claim,
                      answer commented)
{
    span fields[KEY_ID] = {0};
    bool had_answer = false;
    answer asserted = has_claim ? asserted_verdict(self->name, self->last) : ANSWER_NONE;
    const char *cause = read_arguments(to, self, fields, &had_answer);
    answer given = has_claim ? asserted : commented;
    if (!cause && !given && (has_claim || had_answer))
        cause = CAUSE_NOT_ASSERTED;
    record *made = text_add_row(to, to->line + statement.first->line);
    if (!made)
        return false;
    made->origin.source = text_of_range(statement);
    made->body = fields[KEY_TREE];
    made->n = fields[KEY_N];
    made->x = fields[KEY_X];
    made->answer = !given ? (span){0} : span_of(given == ANSWER_TRUE ? "true" : "false");
    if ((uintptr_t)made->body.at - (uintptr_t)statement.first->text.at < made->origin.source.length)
        made->limit = to->view->end;
    if (made->body.length > to->rules->max_record)
        *made = record_problem(made->line, TREECOLOR_STATUS_TOO_LARGE, CAUSE_TOO_LONG);
    else if (cause)
        record_spoil(made, TREECOLOR_STATUS_MISSING_FIELD, cause);
    to->resume.follows_bare_call = !cause && !given;
    return to->resume.follows_bare_call;
}

static void refuse_other_calls(text_records *to, code_range statement)
{
    call other = {.last = statement.first - 1};
    while (find_call(to, statement, other.last + 1, true, &other)) {
        bool had_answer = false;
        for (const code_token *each = other.name + 1; each < other.last; each++)
            if (binding_of(to, each))
                (void)text_use_binding(to, binding_of(to, each), &had_answer);
        text_refuse(to, to->line + other.name->line,
                    text_of_range((code_range){other.name, other.last + 1}),
                    other.is_closed
                        ? arena_printf(to->out->memory, CAUSE_OTHER_FUNCTION,
                                       excerpt_of(last_name_part(other.name->text)).text)
                              .at
                        : CAUSE_INCOMPLETE);
    }
    if (other.last < statement.first)
        text_refuse(to, to->line + statement.first->line, text_of_range(statement),
                    "this asserts something of a tree, but calls no known function with it; name "
                    "the function with --field call=NAME, and " HOW_TO_WRITE_A_CASE);
}

/* `commented` is the lone verdict of the comment that ends it. Returns whether that was taken. */
static bool take_calls(text_records *to, code_range statement, size_t indent, answer commented,
                       bool has_inner_verdict)
{
    surroundings round = surroundings_of(to, statement);
    if (round.calls == 0)
        refuse_other_calls(to, statement);
    bool takes_comment = round.calls == 1 && !round.has_negation;
    bool is_bare = false;
    call each = {.last = statement.first - 1};
    for (size_t i = 0; i < round.calls && find_call(to, statement, each.last + 1, false, &each);
         i++)
        is_bare |= take_case(to, statement, &each, round.has_claim || has_inner_verdict,
                             takes_comment ? commented : ANSWER_NONE);
    if (round.calls > 0 && round.has_tree)
        text_refuse(to, to->line + statement.first->line, text_of_range(statement),
                    "there is a tree beside the call; " HOW_TO_WRITE_A_CASE);
    take_mentions(to, statement);
    if (round.result && is_bare)
        text_bind(to, round.result->text, (literal){BOUND_RESULT, .text = round.result->text},
                  indent);
    return takes_comment && commented;
}

/* Statements */

static void read_as_text(text_records *to, span text, buffer *scratch)
{
    for (const char *at = text.at; at < span_end(text);) {
        line_extent line = text_lex(to->rules, span_between(at, span_end(text)), scratch);
        (void)text_read_tokens(to, span_between(at, line.end), scratch);
        at = line.end + (line.end < span_end(text));
    }
}

void read_statements(text_records *to, const code_line *line, buffer *tokens, buffer *scratch)
{
    code_range rest = all_tokens(tokens);
    const code_token *last = rest.end - 1;
    while (last->kind == CODE_BREAK)
        last--;
    span comment = line->comment.at ? line->comment : span_of("");
    size_t indent = to->indent;
    bool starts_case = false;
    for (code_range statement; take_statement(&rest, &statement);) {
        assignment made[MOST_ASSIGNMENTS];
        size_t count;
        if (is_call_statement(to, statement)) {
            to->starts_case = true;
            (void)text_lex(to->rules, statement.end > last ? comment : span_of(""), scratch);
            if (take_calls(to, statement, indent, lone_verdict(scratch), line->has_inner_verdict))
                comment = span_of("");
        } else if ((count = parse_assignments(to, statement, made)) > 0) {
            take_assignments(to, statement, indent, made, count);
        } else if (statement.first < statement.end) {
            take_mentions(to, statement);
            if (has_tree(statement) || statement.first[-1].text.length == 0 ||
                *statement.first[-1].text.at == ';')
                read_as_text(
                    to, span_between(statement.first->text.at, span_end(statement.end[-1].text)),
                    scratch);
        }
        starts_case |= statement.first == all_tokens(tokens).first + 1 && to->starts_case;
        /* A block on one line counts as indented. */
        indent += span_is(statement.end->text, "{");
        if (span_is(statement.end->text, "}") && indent > to->indent)
            text_dedent(to, --indent);
    }
    if (indent > to->indent)
        text_dedent(to, indent);
    if (is_verdict_like(span_trim(comment)) && is_digit(*span_trim(comment).at) &&
        to->resume.follows_bare_call)
        text_take_remark(to, answer_parse(comment), false);
    (void)text_lex(to->rules, comment, scratch);
    text_read_comment(to, scratch);
    to->starts_case = starts_case;
}
