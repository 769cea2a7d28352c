#include "parse/code/cases.h"

#include <inttypes.h>

/* The part that each argument plays. */
typedef struct roles {
    const argument *of[KEY_ID]; /* the tree, n and x */
    const term *verdict;        /* by position, after x */
    const argument *further;    /* a named one that is not ours */
    bool has_surplus;
} roles;

static key key_of(const argument *each)
{
    return each->name ? each->name->key : KEY_OTHER;
}

/* A builder that takes bounds, as in build(list, 0, 7), has passed for a case. */
static bool is_mistaken_builder(const code_context *self, const term *value, bool is_game)
{
    const entry *made = value->kind == TERM_RESULT ? ledger_at(&self->ledger, value->entry) : NULL;
    return made && made->kind == ENTRY_CASE && made->rank == CLAIM_NONE &&
           (is_game || made->n == 0 || made->x == 0);
}

static bool is_tree(const code_context *self, const term *value)
{
    return value->kind == TERM_LIST || is_mistaken_builder(self, value, false);
}

static bool is_plain_integer(const argument *each)
{
    return each && each->value.kind == TERM_INTEGER;
}

/* The one named so; else the first list; else the first that has no name and is no string. */
static const argument *find_tree(const code_context *self, const arguments *given)
{
    const argument *end = given->each + given->count;
    for (const argument *each = given->each; each < end; each++)
        if (key_of(each) == KEY_TREE)
            return each;
    for (const argument *each = given->each; each < end; each++)
        if (is_tree(self, &each->value))
            return each;
    for (const argument *each = given->each; each < end; each++)
        if (!each->name && each->value.kind != TERM_STRING)
            return each;
    return NULL;
}

static roles roles_in(const code_context *self, const arguments *given)
{
    roles found = {.of[KEY_TREE] = find_tree(self, given)};
    const argument *end = given->each + given->count;
    for (const argument *each = given->each; each < end; each++) {
        if (key_of(each) == KEY_N || key_of(each) == KEY_X) {
            found.has_surplus |= found.of[key_of(each)] != NULL;
            found.of[key_of(each)] = each;
        } else if (each != found.of[KEY_TREE] && each->is_assigned && key_of(each) == KEY_OTHER &&
                   (each->value.kind == TERM_INTEGER || each->value.kind == TERM_LIST)) {
            found.further = each;
        }
    }
    for (const argument *each = found.of[KEY_TREE]; each && ++each < end;) {
        if (each->name || each->value.kind == TERM_STRING)
            continue;
        if (!found.of[KEY_N] || !found.of[KEY_X])
            found.of[found.of[KEY_N] ? KEY_X : KEY_N] = each;
        else if (each->value.kind == TERM_VERDICT && !found.verdict)
            found.verdict = &each->value;
        else
            found.has_surplus = true;
    }
    return found;
}

static bool is_like_a_case(const code_context *self, const term *callee, const roles *found)
{
    const argument *tree = found->of[KEY_TREE];
    const argument *n = found->of[KEY_N];
    const argument *x = found->of[KEY_X];
    bool has_list = tree && is_tree(self, &tree->value);
    bool has_both = is_plain_integer(n) && is_plain_integer(x);
    if (callee && (callee->word.is_game || callee->word.hash == self->case_callee) && n)
        return has_list || is_plain_integer(n) || is_plain_integer(x);
    if (has_list)
        return has_both || (n && n->name) || (x && x->name);
    if (x && x->name)
        return is_plain_integer(x) && (has_both || (tree && tree->name));
    /* Some tree that is no list, such as linked nodes. */
    return has_both && !found->has_surplus && tree->value.kind != TERM_RESULT &&
           (tree->value.kind != TERM_INTEGER || tree->value.is_wrapped) && x->value.integer >= 1 &&
           x->value.integer <= n->value.integer;
}

static entry_id enter_single_node(code_context *self, int64_t label)
{
    size_t start = self->ledger.text.length;
    (void)buffer_printf(&self->ledger.text, "[%" PRId64 "]", label);
    return ledger_add(&self->ledger, (entry){ENTRY_LIST, .is_prose = true}, start);
}

/* The ledger's entry for the tree, or 0 if it is no list. */
static entry_id tree_entry(code_context *self, const roles *found, bool is_game)
{
    if (!found->of[KEY_TREE])
        return 0;
    const term *tree = &found->of[KEY_TREE]->value;
    bool is_one = !is_plain_integer(found->of[KEY_N]) || found->of[KEY_N]->value.integer == 1;
    if (tree->kind == TERM_INTEGER && tree->is_wrapped && is_one)
        return enter_single_node(self, tree->integer);
    if (is_mistaken_builder(self, tree, is_game))
        ledger_at(&self->ledger, tree->entry)->kind = ENTRY_LIST;
    else if (tree->kind != TERM_LIST)
        return 0;
    return tree->entry;
}

static entry_id enter(code_context *self, const roles *found, entry_id list, uint64_t line)
{
    ledger *book = &self->ledger;
    const argument *tree = found->of[KEY_TREE];
    const argument *n = found->of[KEY_N];
    const argument *x = found->of[KEY_X];
    if (!list || !tree)
        return ledger_refuse(book, line,
                             "the tree of this case is not a list that can be read; "
                             "write it as one, such as [1,2,3]");
    bool is_other_name = tree->is_assigned && key_of(tree) == KEY_OTHER;
    if (found->further && (!n || is_other_name))
        return ledger_refuse(book, line, CAUSE_OTHER_ARGUMENT, found->further->name->start);
    if (is_other_name && !n)
        return ledger_refuse(book, line, CAUSE_OTHER_LIST, tree->name->start);
    if (!is_plain_integer(x) || (n && !is_plain_integer(n)) || found->has_surplus)
        return ledger_refuse(
            book, line,
            found->has_surplus
                ? "a case takes a tree, n and x, and this has more"
                : "n or x is missing or computed; write it out, or bind it to a name");
    entry made = {ENTRY_CASE,
                  .has_n = n != NULL,
                  .has_x = true,
                  .n = n ? n->value.integer : 0,
                  .x = x->value.integer,
                  .line = line,
                  .last_line = self->line};
    entry_id id = ledger_add_case(book, made, list);
    if (ledger_at(book, id) && ledger_at(book, id)->kind == ENTRY_CASE)
        names_renew(&self->names, list, id);
    return id;
}

bool reduce_case(code_context *self, const term *callee, char opener, const arguments *given,
                 term *result)
{
    roles found = roles_in(self, given);
    if (!is_like_a_case(self, opener == '(' ? callee : NULL, &found))
        return false;
    entry_id list = tree_entry(self, &found, callee && callee->word.is_game);
    entry_id id = enter(self, &found, list, callee ? callee->line : self->line);
    entry *used = ledger_at(&self->ledger, list);
    if (used && used->kind == ENTRY_LIST)
        used->is_settled = true;
    const entry *made = ledger_at(&self->ledger, id);
    if (callee && made && made->kind == ENTRY_CASE && made->n > 0 && made->x > 0)
        self->case_callee = callee->word.hash;
    *result = (term){TERM_RESULT, .entry = id, .seen.result = id};
    add_mentions(&self->on_line, result->seen);
    if (found.verdict)
        claim_verdict(self, result, found.verdict->verdict, CLAIM_BESIDE);
    return true;
}
