#include "parse/text/usual.h"

#include "base/number.h"
#include "parse/lines.h"

/* Each of these returns where it stopped, or NULL. */

static inline const char *take_usual_field(text_line *self, const kernel *with, const char *at,
                                           const char *end, bool is_named)
{
    span rest = span_between(at, end);
    fact made = {*at == '[' ? FACT_LIST : FACT_NUMBER, KEY_OTHER, .form = TOKEN_NUMBER};
    if (is_named) {
        made.key = span_starts_with(rest, "root = ") ? KEY_TREE
                   : span_starts_with(rest, "n = ")  ? KEY_N
                   : span_starts_with(rest, "x = ")  ? KEY_X
                                                     : KEY_OTHER;
        if (made.key == KEY_OTHER)
            return NULL;
        made.kind = made.key == KEY_TREE ? FACT_TREE : FACT_FIELD;
        at += made.key == KEY_TREE ? strlen("root = ") : strlen("n = ");
    }
    uint64_t value;
    const char *next;
    if (made.kind == FACT_LIST || made.kind == FACT_TREE) {
        if (end - at < 2 || *at != '[' || !is_digit(at[1]) ||
            (next = with->find_on_line(at + 1, end, ']', '[')) == end || *next++ != ']')
            return NULL;
        made.form = TOKEN_LIST;
    } else if ((next = read_digits(at, end, &value)) == at) {
        return NULL;
    }
    made.value = span_between(at, next);
    self->starts_with_fields |= made.key == KEY_X;
    add_fact(self, made);
    return next;
}

static const char *take_usual_verdict(text_line *self, span rest)
{
    bool has_lead_in = span_starts_with(rest, "Output: ");
    if (has_lead_in)
        rest = span_between(rest.at + strlen("Output: "), span_end(rest));
    span word = {rest.at, span_starts_with(rest, "true")    ? strlen("true")
                          : span_starts_with(rest, "false") ? strlen("false")
                                                            : 0};
    add_fact(self, (fact){has_lead_in ? FACT_ANSWER : FACT_VERDICT,
                          has_lead_in ? KEY_OUTPUT : KEY_OTHER, TOKEN_VERDICT, .value = word});
    self->starts_with_fields = has_lead_in;
    return word.length > 0 ? span_end(word) : NULL;
}

const char *take_usual_line(text_line *self, const kernel *with, const char *at, const char *end)
{
    if (*at == 't' || *at == 'f' || *at == 'O')
        return take_usual_verdict(self, span_between(at, end));
    if (is_line_end(*at)) {
        add_fact(self, (fact){.kind = FACT_BLANK});
        return at;
    }
    bool has_lead_in = span_starts_with(span_between(at, end), "Input: r");
    if (has_lead_in) {
        add_fact(self, (fact){.kind = FACT_INPUT});
        at += strlen("Input: ");
    }
    bool has_tree = *at == 'r';
    bool is_named = has_tree || *at == 'n' || *at == 'x';
    if (has_tree)
        add_fact(self, (fact){.kind = FACT_OWN_TREE});
    self->is_bindings = is_named && !has_lead_in;
    self->is_surely_data = *at == '[' || has_lead_in;

    while ((at = take_usual_field(self, with, at, end, is_named)) && has_tree && end - at > 2 &&
           at[0] == ',' && at[1] == ' ')
        at += 2;
    return at;
}
