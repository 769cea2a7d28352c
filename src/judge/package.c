#include "judge/package.h"

#include <inttypes.h>
#include <zlib.h>

#include "audit/mistakes.h"
#include "base/rng.h"
#include "judge/new_folder.h"
#include "judge/secret_tests.h"
#include "judge/shipped_files.h"
#include "judge/test_text.h"

/* Where the two specifications differ. */
typedef struct package_layout {
    const char *yaml_template;
    const char *statement;
    const char *checker;
    bool has_invalid_inputs;
    bool has_time_limit_file; /* DOMjudge's, where problem.yaml has no place for the limit */
} package_layout;

static const package_layout layouts[] = {
    [SPEC_LEGACY] = {.yaml_template = "legacy.yaml",
                     .statement = "problem_statement/problem.en.tex",
                     .checker = "output_validators/checker/checker.c",
                     .has_time_limit_file = true},
    [SPEC_2025_09] = {.yaml_template = "2025-09.yaml",
                      .statement = "statement/problem.en.tex",
                      .checker = "output_validator/checker.c",
                      .has_invalid_inputs = true},
};

typedef struct package_writer {
    new_folder folder;
    const package_layout *layout;
    test_limits limits;
    rng dice;
    uint64_t uuid[2];
    buffer checksums; /* of the tests so far */
    buffer text;
    buffer answers;
} package_writer;

static bool copy_group(package_writer *self, const char *group, const char *folder, failure *why)
{
    for (const shipped_file *file = NULL; (file = shipped_next(group, file));)
        if (!new_folder_write(&self->folder, span_of(file->text), why, "%s/%s", folder, file->name))
            return false;
    return true;
}

/* Version 4: random, but for the bits that say so. */
static void append_uuid(const uint64_t random[2], buffer *to)
{
    buffer_printf(to, "%08" PRIx64 "-%04" PRIx64 "-4%03" PRIx64 "-%04" PRIx64 "-%012" PRIx64,
                  random[0] >> 32, (random[0] >> 16) & 0xFFFF, random[0] & 0xFFF,
                  0x8000 | random[1] >> 50, random[1] & bits_below(48));
}

static void append_value(const package_writer *self, span name, buffer *to)
{
    enum { NODES_A_SECOND = 200000 }; /* leaves Python a wide margin */
    const test_limits *limits = &self->limits;
    const struct {
        const char *name;
        uint64_t value;
    } numbers[] = {
        {"MAX_N", limits->max_n},
        {"MAX_CASES", limits->max_cases},
        {"MAX_TOTAL_N", limits->max_total_n},
        {"TIME_LIMIT", 2 + limits->max_total_n / NODES_A_SECOND},
    };
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (span_is(name, numbers[i].name))
            buffer_printf(to, "%" PRIu64, numbers[i].value);
    if (span_is(name, "UUID"))
        append_uuid(self->uuid, to);
}

/* Writes a template with each @NAME@ replaced by its value, and then `tail` as it is. */
static bool write_template(package_writer *self, const char *name, const char *tail,
                           const char *path, failure *why)
{
    self->text.length = 0;
    bool is_name = false;
    for (const char *at = shipped_text("templates", name); *at; is_name = !is_name) {
        span piece = {at, strcspn(at, "@")};
        if (is_name)
            append_value(self, piece, &self->text);
        else
            buffer_append(&self->text, piece.at, piece.length);
        at += piece.length + (at[piece.length] == '@');
    }
    if (!buffer_append_text(&self->text, tail))
        return fail_memory(why);
    return new_folder_write(&self->folder, buffer_span(&self->text), why, "%s", path);
}

static uint32_t checksum_of(span test)
{
    return (uint32_t)crc32_z(0, (const Bytef *)test.at, test.length);
}

/* Judges warn of equal tests, and under a small limit on n they are likely. */
static bool seems_repeated(const package_writer *self, span test)
{
    const uint32_t *checksums = (const uint32_t *)self->checksums.bytes;
    uint32_t checksum = checksum_of(test);
    for (size_t i = 0; i < self->checksums.length / sizeof checksum; i++)
        if (checksums[i] == checksum)
            return true;
    return false;
}

static bool write_test(package_writer *self, const char *group, span name, span test, failure *why)
{
    uint32_t checksum = checksum_of(test);
    if (!buffer_append(&self->checksums, &checksum, sizeof checksum))
        return fail_memory(why);
    self->answers.length = 0;
    return test_text_answer(test, &self->answers, why) &&
           new_folder_write(&self->folder, test, why, "data/%s/%.*s.in", group, (int)name.length,
                            name.at) &&
           new_folder_write(&self->folder, buffer_span(&self->answers), why, "data/%s/%.*s.ans",
                            group, (int)name.length, name.at);
}

/* Leaves out a sample that exceeds the limits. */
static bool write_samples(package_writer *self, failure *why)
{
    for (const shipped_file *file = NULL; (file = shipped_next("sample", file));) {
        span name = {file->name, strcspn(file->name, ".")};
        span test = span_of(file->text);
        outcome largest;
        if (!test_text_play_largest(test, &largest, why) ||
            (largest.n <= self->limits.max_n && !write_test(self, "sample", name, test, why)))
            return false;
    }
    return true;
}

static bool write_secret_test(package_writer *self, size_t number, failure *why)
{
    enum { MOST_DRAWS = 100 }; /* a test such as the one of a single node cannot vary */
    int draws = 0;
    do {
        self->text.length = 0;
        if (!secret_test_draw(number, &self->limits, rng_next(&self->dice), &self->text, why))
            return false;
    } while (++draws < MOST_DRAWS && seems_repeated(self, buffer_span(&self->text)));

    char name[64];
    (void)snprintf(name, sizeof name, "%02zu-%s", number + 1, secret_test_name(number));
    return write_test(self, "secret", span_of(name), buffer_span(&self->text), why);
}

static bool write_data(package_writer *self, failure *why)
{
    if (!write_samples(self, why))
        return false;
    for (size_t number = 0; number < SECRET_TEST_COUNT; number++)
        if (!write_secret_test(self, number, why))
            return false;
    return !self->layout->has_invalid_inputs ||
           copy_group(self, "invalid_input", "data/invalid_input", why);
}

/* A solution that is named after one of the audit's mistakes starts with the audit's words. */
static bool write_wrong_solutions(package_writer *self, failure *why)
{
    for (const shipped_file *file = NULL; (file = shipped_next("wrong_answer", file));) {
        self->text.length = 0;
        for (mistake which = 0; which < MISTAKE_COUNT; which++)
            if (span_is((span){file->name, strcspn(file->name, ".")}, mistake_texts[which].name))
                buffer_printf(&self->text, "/* Wrong: %s. */\n", mistake_texts[which].description);
        if (!buffer_append_text(&self->text, file->text))
            return fail_memory(why);
        if (!new_folder_write(&self->folder, buffer_span(&self->text), why,
                              "submissions/wrong_answer/%s", file->name))
            return false;
    }
    return true;
}

static bool write_programs(package_writer *self, failure *why)
{
    return write_template(self, "validator_head.in", shipped_text("programs", "validator.c"),
                          "input_validators/validator/validator.c", why) &&
           write_template(self, "checker_head.in", shipped_text("programs", "checker.c"),
                          self->layout->checker, why) &&
           copy_group(self, "accepted", "submissions/accepted", why) &&
           write_wrong_solutions(self, why);
}

static bool write_description(package_writer *self, failure *why)
{
    return write_template(self, "problem.en.tex", "", self->layout->statement, why) &&
           (!self->layout->has_time_limit_file ||
            write_template(self, "timelimit", "", ".timelimit", why)) &&
           write_template(self, self->layout->yaml_template, "", "problem.yaml", why);
}

bool package_write(const char *folder, const package_order *order, failure *why)
{
    package_writer self = {.layout = &layouts[order->spec], .limits = package_limits(order->max_n)};
    self.dice = rng_start(order->seed, self.limits.max_n);
    self.uuid[0] = rng_next(&self.dice);
    self.uuid[1] = rng_next(&self.dice);
    bool is_written = new_folder_open(&self.folder, folder, why) && write_data(&self, why) &&
                      write_programs(&self, why) && write_description(&self, why);
    new_folder_close(&self.folder, is_written);
    buffer_free(&self.checksums);
    buffer_free(&self.text);
    buffer_free(&self.answers);
    return is_written;
}
