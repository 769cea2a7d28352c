#include "base/name_set.h"

static span take_name(span *names)
{
    span first = span_of(names->at);
    *names = span_between(span_end(first) + 1, span_end(*names));
    return first;
}

void name_set_add(buffer *set, span name)
{
    if (!set || set->failed || memchr(name.at, '\0', name.length))
        return;
    size_t count = 0;
    for (span rest = buffer_span(set); rest.length > 0; count++)
        if (span_equals(take_name(&rest), name))
            return;
    if (count < MOST_NAMES)
        (void)buffer_printf(set, "%.*s%c", (int)name.length, name.at, '\0');
}

void name_set_merge(buffer *set, span other)
{
    while (other.length > 0)
        name_set_add(set, take_name(&other));
}
