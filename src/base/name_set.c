#include "base/name_set.h"

#include "base/utf8.h"

bool name_set_take(span *rest, span *name)
{
    if (rest->length == 0)
        return false;
    *name = span_of(rest->at);
    *rest = span_between(span_end(*name) + 1, span_end(*rest));
    return true;
}

void name_set_add(buffer *set, span name)
{
    if (!set || set->failed)
        return;
    excerpt printable;
    if (memchr(name.at, '\0', name.length) || !utf8_is_valid(name)) {
        printable = excerpt_of(name);
        name = span_of(printable.text);
    }
    size_t count = 0;
    for (span rest = buffer_span(set), each; name_set_take(&rest, &each); count++)
        if (span_equals(each, name))
            return;
    if (count < MOST_NAMES)
        (void)buffer_printf(set, "%.*s%c", (int)name.length, name.at, '\0');
}

void name_set_merge(buffer *set, span other)
{
    for (span name; name_set_take(&other, &name);)
        name_set_add(set, name);
}
