/* The few values that matter here each have a key of their own, so neither YAML nor XML is parsed.
 */
#include "judge/run/package_rules.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "io/listing.h"
#include "io/whole_file.h"
#include "parse/lines.h"

static bool exists(const char *folder, const char *name)
{
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX && access(path, F_OK) == 0;
}

bool is_package(const char *path)
{
    return exists(path, "problem.yaml") || exists(path, "problem.xml");
}

typedef struct package_reader {
    package_rules *rules;
    const char *root;
    run_limits *limits;
    answer_style *style;
    bool knows_style;
    failure *why;
} package_reader;

/* After a failure, these two return "". So does a file that is not there. */
static const char *join(package_reader *self, const char *folder, const char *name)
{
    bool has_slash = *folder && folder[strlen(folder) - 1] == '/';
    const char *path =
        arena_printf(&self->rules->memory, "%s%s%s", folder, has_slash ? "" : "/", name).at;
    return path || fail_memory(self->why) ? path : "";
}

static const char *text_of(package_reader *self, const char *path)
{
    buffer text = {0};
    const char *copy = "";
    if (access(path, F_OK) == 0 && whole_file_read(path, &text, self->why))
        copy = arena_copy(&self->rules->memory, buffer_span(&text)).at;
    buffer_free(&text);
    return copy || fail_memory(self->why) ? copy : "";
}

/* The rest of the line after `key:`, or no text. */
static span yaml_value(const char *text, const char *key)
{
    for (span rest = span_of(text); rest.length > 0;) {
        span line = take_line(&portable_kernel, &rest);
        const char *comment = memchr(line.at, '#', line.length);
        line.length = comment ? (size_t)(comment - line.at) : line.length;
        for (const char *at = line.at; at < span_end(line); at++)
            if ((at == line.at || is_one_of(at[-1], " {,")) &&
                span_starts_with(span_between(at, span_end(line)), key) && at[strlen(key)] == ':')
                return span_trim(span_between(at + strlen(key) + 1, span_end(line)));
    }
    return (span){0};
}

/* What follows `opener`, up to a quote or a tag; or no text. */
static span xml_value(span text, const char *opener)
{
    const char *at = memmem(text.at, text.length, opener, strlen(opener));
    return at ? (span){at + strlen(opener), strcspn(at + strlen(opener), "\"<")} : (span){0};
}

/* No text gives 0. */
static double number_in(package_reader *self, span value, const char *meaning)
{
    static const double most = 1e12;
    char *end = NULL;
    double number = value.length > 0 ? strtod(value.at, &end) : 0;
    if (value.length == 0 ||
        (number >= 0 && number <= most && (end == span_end(value) || is_one_of(*end, ",}"))))
        return number;
    fail(self->why, FAILURE_DAMAGE, "%s: %s must be a number, not '%.*s'", self->root, meaning,
         (int)value.length, value.at);
    return 0;
}

static void set_limits(package_reader *self, double seconds, double memory, double output)
{
    run_limits *limits = self->limits;
    limits->seconds = seconds > 0 ? seconds : limits->seconds;
    limits->memory = memory > 0 ? (uint64_t)memory : limits->memory;
    limits->output = output > 0 ? (uint64_t)output : limits->output;
}

/* `NO` is the same in two styles, so it may take several files. */
static void learn_style(package_reader *self, const char *answer_path)
{
    span rest = span_of(self->knows_style ? "" : text_of(self, answer_path));
    while (rest.length > 0 && !self->knows_style) {
        span line = span_trim(take_line(&portable_kernel, &rest));
        bool is_bool = span_is(line, "true") || span_is(line, "false");
        self->knows_style = is_bool || span_starts_with(line, "YES");
        if (self->knows_style)
            *self->style = is_bool ? STYLE_BOOL : span_is(line, "YES") ? STYLE_YESNO : STYLE_MOVE;
    }
}

static void add_part(package_reader *self, const char *path, group_set group)
{
    if (!buffer_append(&self->rules->parts, &(package_part){path, group}, sizeof(package_part)))
        fail_memory(self->why);
}

static void refuse_scoring(package_reader *self)
{
    fail(self->why, FAILURE_USAGE,
         "%s: only up to %d groups can be scored, each all or nothing; to grade without a score, "
         "name the folder of its tests",
         self->root, MOST_GROUPS);
}

static group_set add_group(package_reader *self, span points)
{
    package_rules *rules = self->rules;
    if (rules->group_count == MOST_GROUPS || !points.at) {
        refuse_scoring(self);
        return 0;
    }
    rules->points[rules->group_count] = number_in(self, points, "the score of a group");
    return UINT64_C(1) << rules->group_count++;
}

static void add_kattis_group(package_reader *self, const char *folder)
{
    const char *legacy = text_of(self, join(self, folder, "testdata.yaml"));
    const char *current = text_of(self, join(self, folder, "test_group.yaml"));
    span aggregation = yaml_value(current, "score_aggregation");
    if (*legacy ? !span_contains(yaml_value(legacy, "grader_flags"), "min")
                : span_is(aggregation, "sum") || yaml_value(current, "require_pass").at)
        refuse_scoring(self);
    add_part(self, folder,
             add_group(self, *legacy ? yaml_value(legacy, "accept_score")
                                     : yaml_value(current, "max_score")));
}

static int is_visible(const struct dirent *entry)
{
    return *entry->d_name != '.';
}

/* A test that lies in no group runs for the verdict alone. */
static void add_kattis_groups(package_reader *self, const char *secret)
{
    struct dirent **entries = NULL;
    int count = scandir(secret, &entries, is_visible, alphasort);
    if (count < 0)
        fail_errno(self->why, "cannot read %s", secret);
    for (int i = 0; i < count; i++) {
        const char *path = join(self, secret, entries[i]->d_name);
        if (exists(path, "."))
            add_kattis_group(self, path);
        else if (has_extension(span_of(path), ".in"))
            add_part(self, path, 0);
        free(entries[i]);
    }
    free((void *)entries);
    if (self->rules->group_count == 0)
        refuse_scoring(self);
}

static void read_kattis(package_reader *self)
{
    static const double mebibyte = 1 << 20;
    const char *about = text_of(self, join(self, self->root, "problem.yaml"));
    span seconds = yaml_value(about, "time_limit");
    if (!seconds.at)
        seconds = span_trim(span_of(text_of(self, join(self, self->root, ".timelimit"))));
    set_limits(self, number_in(self, seconds, "the time limit"),
               number_in(self, yaml_value(about, "memory"), "limits.memory") * mebibyte,
               number_in(self, yaml_value(about, "output"), "limits.output") * mebibyte);
    const char *secret = join(self, self->root, "data/secret");
    if (exists(self->root, "data/sample"))
        add_part(self, join(self, self->root, "data/sample"), 0);
    if (span_contains(yaml_value(about, "type"), "scoring"))
        add_kattis_groups(self, secret);
    else
        add_part(self, secret, 0);

    listing tests = {0};
    for (size_t i = 0; i < package_part_count(self->rules); i++)
        (void)listing_add(&tests, package_part_at(self->rules, i)->path, self->why);
    for (size_t i = 0; i < tests.count; i++) {
        span path = span_of(tests.files[i].path);
        char answer[PATH_MAX];
        (void)snprintf(answer, sizeof answer, "%.*s.ans",
                       (int)(path.length - extension_of(path).length), path.at);
        learn_style(self, answer);
    }
    listing_free(&tests);
}

/* Takes the text up to the end of the next tag that starts so, and returns that tag. */
static span take_tag(span *rest, const char *start)
{
    const char *at = memmem(rest->at, rest->length, start, strlen(start));
    span tag = {at, at ? strcspn(at, ">") : 0};
    *rest = span_between(at ? span_end(tag) : span_end(*rest), span_end(*rest));
    return tag;
}

static void read_polygon(package_reader *self)
{
    span about = span_of(text_of(self, join(self, self->root, "problem.xml")));
    set_limits(self, number_in(self, xml_value(about, "<time-limit>"), "time-limit") / 1000,
               number_in(self, xml_value(about, "<memory-limit>"), "memory-limit"), 0);
    span names[MOST_GROUPS] = {{0}};
    for (span rest = about, tag; (tag = take_tag(&rest, "<group ")).at;) {
        if (!span_contains(tag, "complete-group"))
            refuse_scoring(self);
        if (add_group(self, xml_value(tag, " points=\"")))
            names[self->rules->group_count - 1] = xml_value(tag, " name=\"");
    }
    span width = xml_value(about, "<input-path-pattern>tests/%0");
    int digits = width.length > 0 && is_digit(*width.at) ? *width.at - '0' : 1;
    int number = 0;
    for (span rest = about, tag; (tag = take_tag(&rest, "<test ")).at;) {
        group_set group = 0;
        span named = xml_value(tag, " group=\"");
        for (size_t i = 0; named.at && i < self->rules->group_count; i++)
            group |= (group_set)(names[i].at && span_equals(names[i], named)) << i;
        char name[32];
        int length = snprintf(name, sizeof name, "tests/%0*d.a", digits, ++number);
        learn_style(self, join(self, self->root, name));
        name[length - 2] = '\0';
        add_part(self, join(self, self->root, name), group);
    }
}

bool package_rules_read(package_rules *self, const char *path, run_limits *limits,
                        answer_style *style, failure *why)
{
    package_reader reader = {.rules = self, .root = path, .why = why};
    reader.limits = limits;
    reader.style = style;
    (exists(path, "problem.yaml") ? read_kattis : read_polygon)(&reader);
    return why->kind == FAILURE_NONE &&
           (package_part_count(self) > 0 || fail(why, FAILURE_DAMAGE, "%s names no test", path));
}

group_set package_rules_group(const package_rules *self, span test)
{
    for (size_t i = 0; i < package_part_count(self); i++) {
        const package_part *part = package_part_at(self, i);
        size_t length = strlen(part->path);
        if (span_starts_with(test, part->path) && (test.length == length || test.at[length] == '/'))
            return part->group;
    }
    return 0;
}

double package_rules_score(const package_rules *self, group_set passed)
{
    double score = 0;
    for (size_t i = 0; i < self->group_count; i++)
        score += passed >> i & 1 ? self->points[i] : 0;
    return score;
}

void package_rules_free(package_rules *self)
{
    buffer_free(&self->parts);
    arena_free(&self->memory);
}
