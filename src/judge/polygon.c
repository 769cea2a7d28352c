#include "judge/polygon.h"

#include <inttypes.h>

#include "judge/package_text.h"
#include "report/html.h"
#include "report/json_writer.h"

size_t polygon_add_test(polygon_index *self, const package_test *test)
{
    const package_options *options = self->options;
    bool is_first = self->group_sizes[test->group]++ == 0;
    buffer_printf(&self->tests, "        <test method=\"manual\" description=\"%s\"", test->path);
    /* A group is worth the sum of its tests' points. */
    if (options->subtask_count > 0)
        buffer_printf(&self->tests, " group=\"%zu\" points=\"%" PRIu64 "\"", test->group,
                      is_first && test->group > 0 ? options->subtasks[test->group - 1].points : 0);
    buffer_append_text(&self->tests, test->group == 0 ? " sample=\"true\"/>\n" : "/>\n");
    if (test->group == 0)
        buffer_printf(&self->samples, "%.*s%c%.*s%c", (int)test->text.length, test->text.at, 0,
                      (int)test->answers.length, test->answers.at, 0);
    return ++self->test_count;
}

void polygon_add_solution(polygon_index *self, const char *verdict, const char *name)
{
    static const char *const verdicts[] = {"accepted", "wrong_answer", "run_time_error",
                                           "time_limit_exceeded"};
    static const char *const tags[] = {"accepted", "wrong-answer", "rejected",
                                       "time-limit-exceeded"};
    buffer_printf(&self->solutions,
                  "      <solution tag=\"%s\">\n"
                  "        <source path=\"solutions/%s\" type=\"%s\"/>\n"
                  "      </solution>\n",
                  strcmp(name, "largest_region.c") == 0
                      ? "main"
                      : tags[span_find(span_of(verdict), verdicts, COUNT_OF(verdicts))],
                  name, strstr(name, ".py") ? "python.3" : "c.gcc");
}

/* The parts of a statement, by their name in Polygon, their title in ours, and their command in
 * olymp.sty. */
enum { LEGEND, INPUT, OUTPUT, SCORING, NOTES, SECTION_COUNT };

static const struct {
    const char *name, *title, *command;
} sections[SECTION_COUNT] = {
    {"legend", NULL, ""},
    {"input", "{Input}", "\\InputFile\n"},
    {"output", "{Output}", "\\OutputFile\n"},
    {"scoring", "{Scoring}", "\\Scoring\n"},
    {"notes", "{Notes}", "\\Note\n"},
};

/* The section that a line opens, or else LEGEND. */
static int section_opened_by(span line)
{
    if (!span_starts_with(line, "\\section"))
        return LEGEND;
    const char *title = line.at + strlen("\\section") + span_starts_with(line, "\\section*");
    for (int which = INPUT; which < SECTION_COUNT; which++)
        if (span_is(span_between(title, span_end(line)), sections[which].title))
            return which;
    return LEGEND;
}

/* Polygon sets the title and the headings itself. Any other heading stays in the text,
 * which ends with a line end. */
static void split_statement(span text, buffer parts[SECTION_COUNT])
{
    int current = LEGEND;
    for (const char *at = text.at, *end; at < span_end(text); at = end + 1) {
        end = memchr(at, '\n', (size_t)(span_end(text) - at));
        span line = span_trim(span_between(at, end));
        int opened = section_opened_by(line);
        bool is_title = span_starts_with(line, "\\problemname{") &&
                        memchr(line.at, '}', line.length) == span_end(line) - 1;
        if (opened != LEGEND)
            current = opened;
        else if (!is_title && (line.length > 0 || parts[current].length > 0))
            buffer_append(&parts[current], at, (size_t)(end + 1 - at));
    }
}

static span next_sample_text(const polygon_index *self, size_t *at)
{
    span text = span_of(self->samples.bytes + *at);
    *at += text.length + 1;
    return text;
}

static void append_tex(const polygon_index *self, const buffer parts[SECTION_COUNT], buffer *to)
{
    template_append(self->options, NULL,
                    span_of("\\begin{problem}{@NAME@}{standard input}{standard output}"
                            "{@TIME_LIMIT@ s}{@MEMORY_LIMIT@ MiB}\n\n"),
                    to);
    for (int which = 0; which < SECTION_COUNT; which++) {
        if (which == NOTES) {
            buffer_append_text(to, "\\Examples\n\n\\begin{example}\n");
            for (size_t i = 1; i <= self->group_sizes[0]; i++)
                buffer_printf(to, "\\exmpfile{example.%02zu}{example.%02zu.a}%%\n", i, i);
            buffer_append_text(to, "\\end{example}\n\n");
        }
        if (parts[which].length > 0)
            buffer_printf(to, "%s%.*s\n", sections[which].command, (int)parts[which].length,
                          parts[which].bytes);
    }
    buffer_append_text(to, "\\end{problem}\n");
}

static void append_properties(const polygon_index *self, const buffer parts[SECTION_COUNT],
                              buffer *to)
{
    buffer_append_text(to, "{\"name\":");
    json_append_string(to, span_of(self->options->name));
    buffer_printf(
        to,
        ",\"language\":\"english\",\"timeLimit\":%" PRIu64 ",\"memoryLimit\":%" PRIu64
        ",\"inputFile\":\"stdin\",\"outputFile\":\"stdout\",\"interaction\":null,\"tutorial\":null",
        self->options->milliseconds, self->options->memory_mib << 20);
    for (int which = 0; which < SECTION_COUNT; which++) {
        buffer_printf(to, ",\n\"%s\":", sections[which].name);
        if (which == SCORING && parts[which].length == 0)
            buffer_append_text(to, "null");
        else
            json_append_string(to, buffer_span(&parts[which]));
    }
    buffer_append_text(to, ",\n\"sampleTests\":[");
    for (size_t i = 1, at = 0; i <= self->group_sizes[0]; i++) {
        buffer_printf(
            to, "%s{\"inputFile\":\"example.%02zu\",\"outputFile\":\"example.%02zu.a\",\"input\":",
            i > 1 ? "," : "", i, i);
        json_append_string(to, next_sample_text(self, &at));
        buffer_append_text(to, ",\"output\":");
        json_append_string(to, next_sample_text(self, &at));
        buffer_append_text(to, "}");
    }
    buffer_append_text(to, "]}\n");
}

/* What a statement refers to must lie beside it. */
static bool write_attachments(const polygon_index *self, new_folder *folder, const char *below,
                              failure *why)
{
    for (size_t i = 1, at = 0; i <= self->group_sizes[0]; i++)
        if (!new_folder_save(new_folder_add(folder, next_sample_text(self, &at)), why,
                             "%s/example.%02zu", below, i) ||
            !new_folder_save(new_folder_add(folder, next_sample_text(self, &at)), why,
                             "%s/example.%02zu.a", below, i))
            return false;
    return self->options->statement.at ||
           new_folder_save(new_folder_add(folder, statement_figure()), why, "%s/" FIGURE_NAME,
                           below);
}

#define WHOLE "statements/english"
#define IN_SECTIONS "statement-sections/english"

static bool write_parts(const polygon_index *self, const buffer parts[SECTION_COUNT],
                        new_folder *folder, failure *why)
{
    append_tex(self, parts, &folder->text);
    if (!new_folder_save(folder, why, WHOLE "/problem.tex"))
        return false;
    append_properties(self, parts, &folder->text);
    if (!new_folder_save(folder, why, WHOLE "/problem-properties.json"))
        return false;
    for (int which = 0; which < SECTION_COUNT; which++)
        if (parts[which].length > 0 &&
            !new_folder_save(new_folder_add(folder, buffer_span(&parts[which])), why,
                             IN_SECTIONS "/%s.tex", sections[which].name))
            return false;
    template_append(self->options, NULL, span_of("@NAME@\n"), &folder->text);
    return new_folder_save(folder, why, IN_SECTIONS "/name.tex") &&
           write_attachments(self, folder, WHOLE, why) &&
           write_attachments(self, folder, IN_SECTIONS, why);
}

bool polygon_write_statement(const polygon_index *self, new_folder *folder, failure *why)
{
    buffer whole = {0};
    buffer parts[SECTION_COUNT] = {{0}};
    statement_append(self->options, &whole);
    bool has_failed = whole.failed || self->samples.failed;
    if (!has_failed)
        split_statement(buffer_span(&whole), parts);
    for (int which = 0; which < SECTION_COUNT; which++)
        has_failed |= parts[which].failed;
    bool is_written = has_failed ? fail_memory(why) : write_parts(self, parts, folder, why);
    for (int which = 0; which < SECTION_COUNT; which++)
        buffer_free(&parts[which]);
    buffer_free(&whole);
    return is_written;
}

/* CMS ignores Polygon's groups, and without this file would give points for each test. */
static bool write_cms_scoring(const polygon_index *self, new_folder *folder, failure *why)
{
    enum { USUAL_POINTS = 100 };
    const package_options *options = self->options;
    buffer_printf(&folder->text,
                  "# For CMS: the points of each group, and its number of tests.\n"
                  "datasets = {\"tests\": {\"score_type\": \"GroupMin\", "
                  "\"score_type_parameters\": [[0, %zu]",
                  self->group_sizes[0]);
    for (size_t i = 0; i == 0 || i < options->subtask_count; i++)
        buffer_printf(&folder->text, ", [%" PRIu64 ", %zu]",
                      options->subtask_count > 0 ? options->subtasks[i].points : USUAL_POINTS,
                      self->group_sizes[i + 1]);
    buffer_append_text(&folder->text, "]}}\n");
    return new_folder_save(folder, why, "files/cms_conf.py");
}

/* From the title, since the bytes of a package do not depend on its folder. */
static void append_short_name(const char *title, buffer *to)
{
    size_t start = to->length;
    for (; *title; title++)
        if (is_letter(*title) || is_digit(*title))
            buffer_printf(to, "%c", to_lower(*title));
    if (to->length == start)
        buffer_append_text(to, "problem");
}

static void append_groups(const package_options *options, buffer *to)
{
    if (options->subtask_count == 0)
        return;
    buffer_append_text(to, "      <groups>\n");
    for (size_t i = 0; i <= options->subtask_count; i++)
        buffer_printf(to,
                      "        <group name=\"%zu\" points=\"%" PRIu64
                      "\" points-policy=\"complete-group\" feedback-policy=\"%s\"/>\n",
                      i, i > 0 ? options->subtasks[i - 1].points : 0, i > 0 ? "icpc" : "complete");
    buffer_append_text(to, "      </groups>\n");
}

bool polygon_write_index(const polygon_index *self, new_folder *folder, failure *why)
{
    const package_options *options = self->options;
    if (!write_cms_scoring(self, folder, why))
        return false;
    buffer *to = &folder->text;
    buffer_append_text(to, "<?xml version=\"1.0\" encoding=\"utf-8\" standalone=\"no\"?>\n"
                           "<problem revision=\"1\" short-name=\"");
    append_short_name(options->name, to);
    buffer_append_text(to, "\">\n  <names>\n    <name language=\"english\" value=\"");
    xml_append_text(to, span_of(options->name));
    buffer_printf(to,
                  "\"/>\n"
                  "  </names>\n"
                  "  <statements>\n"
                  "    <statement charset=\"UTF-8\" language=\"english\" mathjax=\"true\" "
                  "path=\"" WHOLE "/problem.tex\" type=\"application/x-tex\"/>\n"
                  "  </statements>\n"
                  "  <judging input-file=\"\" output-file=\"\">\n"
                  "    <testset name=\"tests\">\n"
                  "      <time-limit>%" PRIu64 "</time-limit>\n"
                  "      <memory-limit>%" PRIu64 "</memory-limit>\n"
                  "      <test-count>%zu</test-count>\n"
                  "      <input-path-pattern>tests/%%02d</input-path-pattern>\n"
                  "      <answer-path-pattern>tests/%%02d.a</answer-path-pattern>\n"
                  "      <tests>\n"
                  "%.*s"
                  "      </tests>\n",
                  options->milliseconds, options->memory_mib << 20, self->test_count,
                  (int)self->tests.length, buffer_span(&self->tests).at);
    append_groups(options, to);
    buffer_printf(to,
                  "    </testset>\n"
                  "  </judging>\n"
                  "  <files>\n"
                  "    <resources>\n"
                  "      <file path=\"files/cms_conf.py\"/>\n"
                  "    </resources>\n"
                  "    <executables>\n"
                  "      <executable>\n"
                  "        <source path=\"files/check.cpp\" type=\"cpp.g++17\"/>\n"
                  "      </executable>\n"
                  "      <executable>\n"
                  "        <source path=\"files/validator.cpp\" type=\"cpp.g++17\"/>\n"
                  "      </executable>\n"
                  "    </executables>\n"
                  "  </files>\n"
                  "  <assets>\n"
                  "    <checker type=\"testlib\">\n"
                  "      <source path=\"files/check.cpp\" type=\"cpp.g++17\"/>\n"
                  "      <copy path=\"check.cpp\"/>\n"
                  "    </checker>\n"
                  "    <validators>\n"
                  "      <validator>\n"
                  "        <source path=\"files/validator.cpp\" type=\"cpp.g++17\"/>\n"
                  "      </validator>\n"
                  "    </validators>\n"
                  "    <solutions>\n"
                  "%.*s"
                  "    </solutions>\n"
                  "  </assets>\n"
                  "</problem>\n",
                  (int)self->solutions.length, buffer_span(&self->solutions).at);
    to->failed |= self->tests.failed || self->solutions.failed;
    return new_folder_save(folder, why, "problem.xml");
}

void polygon_index_free(polygon_index *self)
{
    buffer_free(&self->tests);
    buffer_free(&self->solutions);
    buffer_free(&self->samples);
}
