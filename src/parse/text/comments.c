#include "parse/text/comments.h"

#include "parse/markup.h"

void comments_follow(comment_state *self, span comment)
{
    self->is_in_block = (self->is_in_block || span_starts_with(comment, "/*")) &&
                        !memmem(comment.at, comment.length, "*/", 2);
}

/* Python's long strings serve as comments too. */
static void follow_long_string(comment_state *self, span text)
{
    for (const char *quote = "\"'"; *quote; quote++) {
        const char *end = span_end(text);
        for (const char *at = text.at;
             (at = memchr(at, *quote, (size_t)(end - at))) && end - at >= 3; at++) {
            if (at[1] == *quote && at[2] == *quote) {
                self->is_in_long_string = !self->is_in_long_string;
                at += 2;
            }
        }
    }
}

marked_line comments_take_line(comment_state *self, span line)
{
    const char *end = span_end(line);
    const char *first = skip_markup(line.at, end);
    const char *at = skip_blanks(line.at, end);
    bool has_mark = first < end && is_one_of(*first, "#/");
    bool is_commented = has_mark || self->is_in_block || self->is_in_long_string;
    follow_long_string(self, line);
    comments_follow(self, span_between(at, end));
    while (is_commented && at < end && is_one_of(*at, "#/*"))
        at++;
    return (marked_line){span_between(skip_blanks(at, end), end), is_commented, has_mark};
}
