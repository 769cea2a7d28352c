#include "parse/code/shapes.h"

#include "base/compiler.h"
#include "parse/keys.h"
#include "parse/values.h"

static const char *const starts[] = {
    "assert",   "debugassert", "xctassert", "testassert", "ckassert", "boostcheck", "boostrequire",
    "cuassert", "expect",      "require",   "check",      "should",   "to",         ""};

static const struct {
    const char *name;
    assertion_shape shape;
    bool is_negated;
} ends[] = {
    {"true", ASSERTS_TRUE, false},
    {"istrue", ASSERTS_TRUE, false},
    {"betrue", ASSERTS_TRUE, false},
    {"betruthy", ASSERTS_TRUE, false},
    {"ok", ASSERTS_TRUE, false},
    {"false", ASSERTS_TRUE, true},
    {"isnottrue", ASSERTS_TRUE, true},
    {"isnotfalse", ASSERTS_TRUE, false},
    {"isfalse", ASSERTS_TRUE, true},
    {"befalse", ASSERTS_TRUE, true},
    {"befalsy", ASSERTS_TRUE, true},
    {"notok", ASSERTS_TRUE, true},
    {"refute", ASSERTS_TRUE, true},
    {"eq", ASSERTS_EQUAL, false},
    {"inteq", ASSERTS_EQUAL, false},
    {"equalint", ASSERTS_EQUAL, false},
    {"equal", ASSERTS_EQUAL, false},
    {"equals", ASSERTS_EQUAL, false},
    {"equalto", ASSERTS_EQUAL, false},
    {"isequalto", ASSERTS_EQUAL, false},
    {"areequal", ASSERTS_EQUAL, false},
    {"strictequal", ASSERTS_EQUAL, false},
    {"deepequal", ASSERTS_EQUAL, false},
    {"deepstrictequal", ASSERTS_EQUAL, false},
    {"same", ASSERTS_EQUAL, false},
    {"is", ASSERTS_EQUAL, false},
    {"be", ASSERTS_EQUAL, false},
    {"ne", ASSERTS_EQUAL, true},
    {"notequal", ASSERTS_EQUAL, true},
    {"notequals", ASSERTS_EQUAL, true},
    {"isnotequalto", ASSERTS_EQUAL, true},
    {"arenotequal", ASSERTS_EQUAL, true},
    {"notstrictequal", ASSERTS_EQUAL, true},
    {"notsame", ASSERTS_EQUAL, true},
    {"isnot", ASSERTS_EQUAL, true},
    {"that", ASSERTS_SUBJECT, false},
};

/* What a name means with no end. */
static assertion_shape shape_of_whole(span written, span folded)
{
    static const char *const truths[] = {"assert",       "debugassert", "xctassert",
                                         "testassert",   "ckassert",    "boostcheck",
                                         "boostrequire", "boosttest",   "cuassert"};
    static const char *const showings[] = {"print", "println", "log", "puts", "writeline"};
    if (span_find(folded, truths, COUNT_OF(truths)) >= 0 ||
        span_equals(written, span_of("REQUIRE")) || span_equals(written, span_of("CHECK")))
        return ASSERTS_TRUE;
    if (span_is(folded, "expect") || span_is(folded, "should"))
        return ASSERTS_SUBJECT;
    return span_find(folded, showings, COUNT_OF(showings)) >= 0 ? ASSERTS_SHOWN : ASSERTS_NOTHING;
}

static assertion meaning_of(span written, span folded)
{
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        if (!span_starts_with(folded, starts[i]))
            continue;
        span end = span_between(folded.at + strlen(starts[i]), span_end(folded));
        for (size_t j = 0; j < COUNT_OF(ends); j++)
            if (span_is(end, ends[j].name))
                return (assertion){ends[j].shape, ends[j].is_negated, false};
    }
    return (assertion){shape_of_whole(written, folded), false, false};
}

/* Whether "not" is a word of the path, as in to.not.be, shouldNot and should_not. */
static bool has_not(span path)
{
    for (size_t at = 0; at + 3 <= path.length; at++) {
        bool starts_word = at == 0 || path.at[at] == 'N' || !is_letter(path.at[at - 1]);
        bool ends_word = at + 3 == path.length || path.at[at + 3] < 'a' || path.at[at + 3] > 'z';
        if (starts_word && ends_word && span_is((span){path.at + at, 3}, "not"))
            return true;
    }
    return false;
}

assertion assertion_named(span path, bool is_member)
{
    path.length -= path.length > 0 && span_end(path)[-1] == '!';
    span last = last_name_part(path);
    folded_name room;
    assertion found = meaning_of(last, fold_name(last, &room));
    if (is_member) {
        found.is_negated ^= has_not(span_between(path.at, last.at));
        found.has_should = span_contains(path, "should");
    }
    return found;
}
