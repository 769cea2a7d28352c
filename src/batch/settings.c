#include "batch/settings.h"

#include "base/number.h"
#include "base/utf8.h"
#include "sched/team.h"

/* All rows of a JSON value that is read whole are held at once: a few megabytes, at this size. */
enum { DEFAULT_JSON_NODES = 1 << 15 };

enum { DEFAULT_MAX_RECORD = 1 << 30, DEFAULT_BATCH_SIZE = 256 << 10, MOST_CHOICES = 8 };

settings settings_default(void)
{
    return (settings){.rules = {.max_record = DEFAULT_MAX_RECORD,
                                .most_json_nodes = DEFAULT_JSON_NODES,
                                .kernel = kernel_at(0)},
                      .inflater = inflater_at(0),
                      .columns = columns_first(DEFAULT_FIELD_COUNT),
                      .batch_size = DEFAULT_BATCH_SIZE,
                      .chunks = DEFAULT_CHUNK_SIZES};
}

unsigned settings_threads(const settings *self)
{
    return self->threads > 0 ? self->threads : team_default_threads();
}

int choose_value(const char *option, const char *value, const char *const *choices, size_t count,
                 failure *why)
{
    int index = span_find(span_of(value), choices, count);
    if (index >= 0)
        return index;
    buffer list = {0};
    for (size_t i = 0; i < count; i++)
        buffer_printf(&list, "%s%s", i == 0 ? "" : i + 1 < count ? ", " : " or ", choices[i]);
    if (buffer_text(&list))
        fail(why, FAILURE_USAGE, "--%s must be %s, not '%s'", option, list.bytes, value);
    else
        fail_memory(why);
    buffer_free(&list);
    return -1;
}

static bool set_threads(settings *self, const char *value, failure *why)
{
    uint64_t count;
    if (!number_parse_count(value, &count) || count < 1 || count > TEAM_MOST_THREADS)
        return fail(why, FAILURE_USAGE, "--threads must be from 1 to %d, not '%s'",
                    TEAM_MOST_THREADS, value);
    self->threads = (unsigned)count;
    return true;
}

static bool set_format(settings *self, const char *value, failure *why)
{
    static const char *const names[] = {"auto", "json", "text", "csv", "edges"};
    int index = choose_value("format", value, names, COUNT_OF(names), why);
    if (index >= 0)
        self->rules.format = (input_format)index;
    return index >= 0;
}

static bool set_encoding(settings *self, const char *value, failure *why)
{
    return encoding_set(&self->encoding, value, why);
}

static bool set_layout(settings *self, const char *value, failure *why)
{
    static const char *const names[] = {"level", "heap", "filled", "preorder"};
    int index = choose_value("layout", value, names, COUNT_OF(names), why);
    if (index >= 0)
        self->rules.layout = (layout)index;
    return index >= 0;
}

static bool set_null(settings *self, const char *value, failure *why)
{
    null_spelling null = {.is_given = true};
    size_t length = strlen(value);
    if (length >= sizeof null.text || strpbrk(value, ", \t\r\n[]{}\"'"))
        return fail(why, FAILURE_USAGE, "--null must be one short token, such as -1, not '%s'",
                    value);
    memcpy(null.text, value, length + 1);
    null.is_integer = number_parse(span_of(value), &null.integer) == NUMBER_INTEGER;
    self->rules.null = null;
    return true;
}

static bool set_x(settings *self, const char *value, failure *why)
{
    int64_t label;
    if (number_parse(span_of(value), &label) != NUMBER_INTEGER)
        return fail(why, FAILURE_USAGE, "--x must be a node's label, such as 3, not '%s'", value);
    self->rules.has_x = true;
    self->rules.x = label;
    return true;
}

static bool set_call(parse_rules *rules, span name, failure *why)
{
    if (*rules->call && !span_is(name, rules->call))
        return fail(why, FAILURE_USAGE, "--field cannot have both call=%s and call=%.*s",
                    rules->call, (int)name.length, name.at);
    memcpy(rules->call, name.at, name.length);
    return true;
}

static key role_named(span word)
{
    key role = KEY_TREE;
    while (role < KEY_OTHER && !(role_names[role] && span_is(word, role_names[role])))
        role++;
    return role;
}

/* Splits "LEFT=RIGHT". Without the sign, both are all of it. */
static void split_pair(span pair, span *left, span *right)
{
    const char *sign = memchr(pair.at, '=', pair.length);
    *left = sign ? span_trim(span_between(pair.at, sign)) : pair;
    *right = sign ? span_trim(span_between(sign + 1, span_end(pair))) : pair;
}

static bool add_own_name(parse_rules *rules, span pair, failure *why)
{
    own_names *names = &rules->names;
    span word;
    span name;
    split_pair(pair, &word, &name);
    key role = role_named(word);
    if ((role == KEY_OTHER && !span_is(word, "call")) || name.at == word.at || name.length == 0 ||
        name.length > LONGEST_KEY)
        return fail(why, FAILURE_USAGE,
                    "--field takes ROLE=NAME, where ROLE is tree, n, x, id, expected, input or "
                    "call, and NAME has 1 to %d bytes; not '%.*s'",
                    LONGEST_KEY, (int)pair.length, pair.at);
    if (role == KEY_OTHER)
        return set_call(rules, name, why);
    for (const own_name *each = names->of; each < names->of + names->count; each++) {
        path_match same = match_path(own_name_text(each), name);
        if (same.length == name.length && same.closeness > MATCH_LOOSELY)
            return each->key == role ||
                   fail(why, FAILURE_USAGE, "--field cannot have both %s=%.*s and %.*s",
                        role_names[each->key], each->length, each->text, (int)pair.length, pair.at);
    }
    if (names->count == MOST_OWN_NAMES)
        return fail(why, FAILURE_USAGE, "--field takes at most %d names", MOST_OWN_NAMES);
    own_name *added = &names->of[names->count++];
    *added = (own_name){(uint8_t)role, (uint8_t)name.length, span_contains(name, "."), ""};
    memcpy(added->text, name.at, name.length);
    names->given |= 1U << role;
    names->has_paths |= added->is_path;
    return true;
}

/* Adds to the names that were given before. */
static bool set_field(settings *self, const char *value, failure *why)
{
    parse_rules rules = self->rules;
    span rest = span_of(value);
    for (span pair; take_listed(&rest, &pair);)
        if (!add_own_name(&rules, pair, why))
            return false;
    self->rules = rules;
    return true;
}

static bool set_flag(const char *option, const char *value, bool *flag, failure *why)
{
    static const char *const names[] = {"false", "true"};
    int index = choose_value(option, value, names, COUNT_OF(names), why);
    if (index >= 0)
        *flag = index == 1;
    return index >= 0;
}

static bool set_strict(settings *self, const char *value, failure *why)
{
    return set_flag("strict", value, &self->rules.is_strict, why);
}

static bool set_answer_files(settings *self, const char *value, failure *why)
{
    return set_flag("answer-files", value, &self->wants_answer_files, why);
}

/* Adds to what was required before. */
static bool set_require(settings *self, const char *value, failure *why)
{
    bool answers = self->rules.requires_answers;
    bool all = self->requires_all;
    span rest = span_of(value);
    for (span item; take_listed(&rest, &item);) {
        if (!span_is(item, "answers") && !span_is(item, "all"))
            return fail(why, FAILURE_USAGE, "--require must be answers or all, not '%s'", value);
        *(span_is(item, "all") ? &all : &answers) = true;
    }
    self->rules.requires_answers = answers;
    self->requires_all = all;
    return true;
}

static bool set_columns(settings *self, const char *value, failure *why)
{
    return columns_parse(value, &self->columns, why);
}

static bool set_max_record(settings *self, const char *value, failure *why)
{
    uint64_t size;
    if (!number_parse_size(value, &size) || size == 0)
        return fail(why, FAILURE_USAGE, "--max-record must be a size such as 64M or 4G, not '%s'",
                    value);
    self->rules.max_record = size;
    return true;
}

static bool set_kernel(settings *self, const char *value, failure *why)
{
    const char *names[MOST_CHOICES] = {0};
    size_t count = 0;
    for (; kernel_at(count); count++)
        names[count] = kernel_at(count)->name;
    int index = choose_value("kernel", value, names, count, why);
    if (index >= 0)
        self->rules.kernel = kernel_at((size_t)index);
    return index >= 0;
}

static bool set_inflater(settings *self, const char *value, failure *why)
{
    const char *names[MOST_CHOICES] = {0};
    size_t count = 0;
    for (; inflater_at(count); count++)
        names[count] = inflater_at(count)->name;
    int index = choose_value("inflater", value, names, count, why);
    if (index >= 0)
        self->inflater = inflater_at((size_t)index);
    return index >= 0;
}

static bool set_gzip_split(settings *self, const char *value, failure *why)
{
    static const char *const names[] = {"auto", "always", "never"};
    int index = choose_value("gzip-split", value, names, COUNT_OF(names), why);
    if (index >= 0)
        self->gzip_split = (split_mode)index;
    return index >= 0;
}

bool settings_set(settings *self, const char *name, const char *value, failure *why)
{
    static const struct {
        const char *name;
        bool (*set)(settings *, const char *, failure *);
    } setters[] = {
        {"threads", set_threads},
        {"format", set_format},
        {"encoding", set_encoding},
        {"layout", set_layout},
        {"null", set_null},
        {"strict", set_strict},
        {"columns", set_columns},
        {"max-record", set_max_record},
        {"kernel", set_kernel},
        {"inflater", set_inflater},
        {"gzip-split", set_gzip_split},
        {"field", set_field},
        {"x", set_x},
        {"answer-files", set_answer_files},
        {"require", set_require},
    };
    for (size_t i = 0; i < COUNT_OF(setters); i++)
        if (strcmp(name, setters[i].name) == 0)
            return setters[i].set(self, value, why);
    return fail(why, FAILURE_USAGE, "there is no option '%s'", name);
}

bool settings_keep(settings *self, kept_names *names, const char *option, span item, failure *why)
{
    span as;
    span from;
    split_pair(item, &as, &from);
    if (as.length == 0 || from.length == 0 || !utf8_is_valid(as))
        return fail(why, FAILURE_USAGE,
                    "--%s takes NAME or NEW=NAME, in UTF-8 and with commas between, not '%s'",
                    option, excerpt_of(item).text);
    if (names->count == MOST_KEPT)
        return fail(why, FAILURE_USAGE, "--%s takes at most %d names", option, MOST_KEPT);
    names->as[names->count] = as;
    names->from[names->count++] = from;
    self->rules.kept = names;
    self->rules.keeps_origins = true;
    return true;
}
