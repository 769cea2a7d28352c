#include "parse/answer.h"

#include "base/number.h"
#include "parse/array.h"

answer answer_parse(span text)
{
    text = span_trim(text);
    if (is_no_value(text))
        return ANSWER_NONE;
    if (span_is(text, "true") || span_is(text, "yes"))
        return ANSWER_TRUE;
    if (span_is(text, "false") || span_is(text, "no"))
        return ANSWER_FALSE;
    int64_t value;
    if (number_parse(text, &value) == NUMBER_INTEGER && (value == 0 || value == 1))
        return answer_of(value == 1);
    return ANSWER_UNREADABLE;
}
