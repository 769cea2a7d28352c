#include "parse/keys.h"

#include "base/number.h"
#include "parse/array.h"

const char *key_given_twice(key repeated)
{
    static const char *const causes[KEY_COUNT] = {
        [KEY_TREE] = "the tree is given twice; keep one",
        [KEY_N] = "n is given twice; keep one",
        [KEY_X] = "x is given twice; keep one",
        [KEY_ID] = "id is given twice; keep one",
        [KEY_EXPECTED] = "expected is given twice; keep one",
        [KEY_ANSWER] = "answer is given twice; keep one",
        [KEY_OUTPUT] = "output is given twice; keep one",
        [KEY_INPUT] = "input is given twice; keep one",
        [KEY_ARGS] = "args is given twice; keep one",
    };
    return causes[repeated];
}

bool fields_disagree(span a, span b)
{
    int64_t first;
    int64_t second;
    if (is_no_value(span_trim(a)) || is_no_value(span_trim(b)))
        return false;
    return number_parse(span_trim(a), &first) != NUMBER_INTEGER ||
           number_parse(span_trim(b), &second) != NUMBER_INTEGER || first != second;
}

span choose_answer(const span fields[KEY_COUNT])
{
    for (int each = KEY_EXPECTED; each <= KEY_OUTPUT; each++)
        if (fields[each].at && !is_no_value(span_trim(fields[each])))
            return fields[each];
    return (span){0};
}
