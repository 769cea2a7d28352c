#include "parse/code/term.h"

#include "parse/values.h"

bool is_any_word(const term *each, const char *words)
{
    size_t length = each->kind == TERM_WORD ? strlen(each->word.start) : 0;
    for (const char *at = words; length > 0 && (at = strstr(at, each->word.start)); at++)
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
            return true;
    return false;
}

term *find_symbol(terms run, code_kind symbol)
{
    while (run.first < run.end && !is_symbol_term(run.first, symbol))
        run.first++;
    return run.first;
}

/* FNV-1a. Names are told apart by this alone. */
static uint64_t hash_of(span word)
{
    uint64_t hash = UINT64_C(0xCBF29CE484222325);
    for (size_t i = 0; i < word.length; i++)
        hash = (hash ^ (uint8_t)word.at[i]) * UINT64_C(0x100000001B3);
    return hash;
}

word_traits traits_of_word(span word)
{
    static const char *const measures[] = {"len",   "length", "size",        "sizeof", "count",
                                           "range", "arange", "rangeclosed", "iota"};
    span last = last_name_part(word);
    folded_name room;
    span folded = fold_name(last, &room);
    word_traits made = {.hash = hash_of(word),
                        .key = usual_key(last).key,
                        .is_expectation =
                            span_starts_with(folded, "expect") || span_starts_with(folded, "want"),
                        .is_game = span_contains(folded, "winningmove"),
                        .is_measure = span_find(folded, measures, COUNT_OF(measures)) >= 0 ||
                                      span_starts_with(folded, "rand")};
    for (size_t i = 0; i < word.length && i + 1 < sizeof made.start; i++)
        made.start[i] = (char)(word.at[i] > ' ' && word.at[i] < 0x7F ? word.at[i] : '?');
    return made;
}

void add_mentions(mentions *to, mentions more)
{
    to->has_several |= more.has_several || (to->result && more.result && to->result != more.result);
    to->result = more.result ? more.result : to->result;
    to->has_verdict |= more.has_verdict;
    to->has_game |= more.has_game;
    if (more.expected != ANSWER_NONE)
        to->expected = to->expected == ANSWER_NONE || to->expected == more.expected
                           ? more.expected
                           : ANSWER_UNREADABLE;
}
