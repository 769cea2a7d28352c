#include "parse/kept.h"

#include "base/bits.h"
#include "parse/keys.h"

kept_match kept_named(const kept_names *names, span name)
{
    kept_match match = {0};
    folded_name rooms[2];
    span folded = names ? fold_name(name, &rooms[0]) : (span){0};
    for (size_t i = 0; names && i < names->count; i++) {
        if (span_equals(name, names->from[i]))
            match.exact |= UINT64_C(1) << i;
        else if (folded.length > 0 && span_equals(folded, fold_name(names->from[i], &rooms[1])))
            match.loose |= UINT64_C(1) << i;
    }
    return match;
}

void kept_offer(kept_value *values, kept_match match, span text, bool is_json)
{
    for (uint64_t rest = match.exact | match.loose; values && rest; rest &= rest - 1) {
        kept_value *value = &values[lowest_bit(rest)];
        bool is_loose = match.loose >> lowest_bit(rest) & 1;
        if (!is_loose || !value->text.at)
            *value = (kept_value){text, is_json};
    }
}

kept_value *kept_join(const kept_names *names, kept_value *values, kept_value *others)
{
    for (size_t i = 0; values && others && i < names->count; i++)
        if (!values[i].text.at)
            values[i] = others[i];
    return values ? values : others;
}
