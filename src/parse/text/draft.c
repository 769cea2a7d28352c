#include "parse/text/draft.h"

void draft_spoil(text_draft *self, const char *cause)
{
    if (!self->cause) {
        self->status = TREECOLOR_STATUS_SYNTAX;
        self->cause = cause;
    }
}

static span value_of(const text_draft *self, text_field field, const window *view)
{
    return draft_has(self, field) ? window_span(view, self->fields[field]) : (span){0};
}

static void add_record(const text_draft *self, const window *view, record_list *out)
{
    record *made = record_start(out, self->cause ? RECORD_PROBLEM : RECORD_ARRAY, self->line);
    if (!made)
        return;
    made->status = self->status;
    made->cause = self->cause;
    made->body = value_of(self, TEXT_TREE, view);
    made->limit = view->end;
    made->n = value_of(self, TEXT_N, view);
    made->x = value_of(self, TEXT_X, view);
    if (!self->cause && !self->has_names)
        made->cause = "n or x is missing; both must follow the array, with no blank line between";
    if (self->answer.verdict == ANSWER_UNREADABLE)
        made->answer = window_span(view, self->answer.text);
    else if (self->answer.verdict != ANSWER_NONE)
        made->answer = span_of(self->answer.verdict == ANSWER_TRUE ? "true" : "false");
}

void draft_finish(text_draft *self, const window *view, uint64_t max_record, record_list *out)
{
    if (!self->exists)
        return;
    if (draft_is_too_long(self, max_record))
        record_add_problem(out, self->line, TREECOLOR_STATUS_TOO_LARGE, CAUSE_TOO_LONG);
    else if (self->cause || draft_has(self, TEXT_TREE) || draft_has(self, TEXT_N) ||
             draft_has(self, TEXT_X))
        add_record(self, view, out);
    self->exists = false;
}
