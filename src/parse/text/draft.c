#include "parse/text/draft.h"

#include "base/utf8.h"

void draft_spoil(text_draft *self, const char *cause)
{
    if (!self->cause) {
        self->status = TREECOLOR_STATUS_SYNTAX;
        self->cause = cause;
    }
}

uint64_t draft_first_needed(const text_draft *self, uint64_t start)
{
    const extent names[] = {self->tree_name, self->argument};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (is_filled(names[i]) && names[i].start < start)
            start = names[i].start;
    return start;
}

static span text_of(extent range, const window *view)
{
    return is_filled(range) ? window_span(view, range) : (span){0};
}

/* Many problems take a list and an x. Only n, or a tree by our name and nothing else, says that a
 * record is one of this game. */
static const char *sign_of_other_problem(const text_draft *self, const window *view, arena *memory)
{
    bool has_n = is_filled(self->fields[KEY_N]);
    if (is_filled(self->argument) &&
        (!has_n || is_filled(self->tree_name) || self->has_list_argument))
        return arena_printf(memory, CAUSE_OTHER_ARGUMENT,
                            excerpt_of(window_span(view, self->argument)).text)
            .at;
    if (is_filled(self->tree_name) && !(has_n && is_filled(self->fields[KEY_X])))
        return arena_printf(memory, CAUSE_OTHER_LIST,
                            excerpt_of(window_span(view, self->tree_name)).text)
            .at;
    return NULL;
}

static void add_record(const text_draft *self, const window *view, record_list *out)
{
    record *made = record_start(out, RECORD_ARRAY, self->line);
    if (!made)
        return;
    made->body = text_of(self->fields[KEY_TREE], view);
    made->limit = view->end;
    made->origin.source = text_of((extent){self->source_start, draft_end(self)}, view);
    made->n = text_of(self->fields[KEY_N], view);
    made->x = text_of(self->fields[KEY_X], view);
    made->answer = text_of(self->answer, view);
    made->cause = self->cause ? self->cause : sign_of_other_problem(self, view, out->memory);
    if (made->cause) {
        made->kind = RECORD_PROBLEM;
        made->status = self->cause ? self->status : TREECOLOR_STATUS_MISSING_FIELD;
    } else if (!self->has_names) {
        made->cause = "n or x is missing; both must follow the array, with no blank line between. "
                      "--x gives every record an x, and --field names the columns of a table";
    }
}

bool draft_finish(const text_draft *self, const window *view, uint64_t max_record, record_list *out)
{
    if (draft_is_too_long(self, max_record)) {
        record_add_problem(out, self->line, TREECOLOR_STATUS_TOO_LARGE, CAUSE_TOO_LONG);
        return true;
    }
    bool has_verdict =
        is_filled(self->answer) && is_verdict(answer_parse(window_span(view, self->answer)));
    if (!self->cause && !self->has_list_argument && !has_verdict &&
        !is_filled(self->fields[KEY_TREE]) && !is_filled(self->fields[KEY_N]) &&
        !is_filled(self->fields[KEY_X]))
        return false;
    add_record(self, view, out);
    bool is_contradicted = self->other_verdict != ANSWER_NONE && self->answer_rank == KEY_OUTPUT &&
                           self->other_verdict != answer_parse(window_span(view, self->answer));
    if (self->doubt_line > 0 && (!is_filled(self->answer) || is_contradicted) && !self->cause)
        record_add_problem(out, self->doubt_line - 1, TREECOLOR_STATUS_MISSING_FIELD,
                           "this verdict is not read; if it is the answer to the record before "
                           "it, label it Expected:");
    return true;
}
