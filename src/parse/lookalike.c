#include "parse/lookalike.h"

enum { FEWEST_COMMAS = 2, LONGEST_GAP = 12 };

static case_watch after(case_watch self, char c)
{
    if (c == '[')
        return (case_watch){AT_LIST, 0};
    if (self.place == AT_LIST)
        return (case_watch){is_digit(c) ? IN_LIST : c == ' ' ? AT_LIST : BEFORE_LIST, 0};
    if (self.place == AFTER_LIST)
        return (case_watch){is_digit(c)                ? CASE_SEEN
                            : self.count < LONGEST_GAP ? AFTER_LIST
                                                       : BEFORE_LIST,
                            self.count + 1};
    if (c == ']')
        return (case_watch){self.count >= FEWEST_COMMAS ? AFTER_LIST : BEFORE_LIST, 0};
    bool is_in_entry = is_digit(c) || is_letter(c) || is_one_of(c, " ,-#");
    return (case_watch){is_in_entry ? IN_LIST : BEFORE_LIST,
                        self.count + (c == ',' && self.count < FEWEST_COMMAS)};
}

void case_watch_add(case_watch *self, span text)
{
    const char *end = span_end(text);
    for (const char *at = text.at; at < end && self->place != CASE_SEEN; at++) {
        if (self->place == BEFORE_LIST && !(at = memchr(at, '[', (size_t)(end - at))))
            return;
        *self = after(*self, *at);
    }
}
