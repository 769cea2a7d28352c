#include "parse/answer.h"

#include "base/number.h"
#include "parse/values.h"

answer answer_of_word(span word)
{
    if (span_is(word, "true") || span_is(word, "yes"))
        return ANSWER_TRUE;
    return span_is(word, "false") || span_is(word, "no") ? ANSWER_FALSE : ANSWER_NONE;
}

answer answer_parse(span text)
{
    text = span_trim(text);
    if (is_no_value(text))
        return ANSWER_NONE;
    if (answer_of_word(text) != ANSWER_NONE)
        return answer_of_word(text);
    if (span_is(text, "np.True_") || span_is(text, "np.False_"))
        return answer_of(span_is(text, "np.True_"));
    int64_t value;
    if (number_parse(unwrapped(text), &value) == NUMBER_INTEGER && (value == 0 || value == 1))
        return answer_of(value == 1);
    return ANSWER_UNREADABLE;
}

bool is_named_like_answer(span name)
{
    static const char *const parts[] = {"label",  "result", "target", "win",
                                        "answer", "expect", "output", "verdict"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (span_contains(name, parts[i]))
            return true;
    return false;
}

key best_answer(const span fields[KEY_COUNT])
{
    for (key each = KEY_EXPECTED; each <= KEY_OUTPUT; each++)
        if (fields[each].at && !is_no_value(span_trim(fields[each])))
            return each;
    return KEY_OTHER;
}
