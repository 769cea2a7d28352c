#include "cli/keep_option.h"

#include "base/utf8.h"
#include "cli/messages.h"

/* Databases and spreadsheets take names that differ in case for the same. */
static bool is_written_already(const kept_names *names, span name)
{
    for (size_t i = 0; i < names->count; i++) {
        size_t same = 0;
        while (names->as[i].length == name.length && same < name.length &&
               to_lower(names->as[i].at[same]) == to_lower(name.at[same]))
            same++;
        if (same == name.length)
            return true;
    }
    return false;
}

static bool add_name(reading *run, span item, bool (*is_ours)(const reading *, span), failure *why)
{
    kept_names *names = &run->kept;
    const char *sign = memchr(item.at, '=', item.length);
    span as = sign ? span_trim(span_between(item.at, sign)) : item;
    span from = sign ? span_trim(span_between(sign + 1, span_end(item))) : item;
    if (as.length == 0 || from.length == 0 || !utf8_is_valid(as))
        return fail(why, FAILURE_USAGE,
                    "--keep takes NAME or NEW=NAME, in UTF-8 and with commas between, not '%s'",
                    excerpt_of(item).text);
    if (is_ours(run, as) || is_written_already(names, as))
        return fail(why, FAILURE_USAGE,
                    "--keep %s would clash with %s; rename it, as in --keep own_%s=%s",
                    excerpt_of(as).text, is_ours(run, as) ? "a name of ours" : "another kept name",
                    excerpt_of(as).text, excerpt_of(from).text);
    if (names->count == MOST_KEPT)
        return fail(why, FAILURE_USAGE, "--keep takes at most %d names", MOST_KEPT);
    names->as[names->count] = as;
    names->from[names->count++] = from;
    run->settings.rules.kept = names;
    run->settings.rules.keeps_origins = true;
    return true;
}

bool read_keep_option(reading *run, const arguments *given, bool (*is_ours)(const reading *, span),
                      failure *why)
{
    for (const option_use *use = given->uses; use < given->uses + given->use_count; use++) {
        span rest = strcmp(use->option->name, "keep") == 0 ? span_of(use->value) : (span){0};
        for (span item; take_listed(&rest, &item);)
            if (!add_name(run, item, is_ours, why))
                return false;
    }
    return true;
}

void warn_of_unseen_names(const reading *run)
{
    const tally *counted = &run->report.tally;
    for (size_t i = 0; i < run->kept.count && counted->rows > 0; i++)
        if (!(counted->kept_names >> i & 1))
            say("warning: no record has the key or column '%s', which --keep names",
                excerpt_of(run->kept.from[i]).text);
}
