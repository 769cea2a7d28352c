#include "judge/run/solution.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "io/container.h"
#include "io/folders.h"
#include "io/whole_file.h"
#include "judge/run/markdown.h"

language language_of_file(const char *path)
{
    span ending = extension_of(span_of(path));
    if (span_equals(ending, span_of(".C")))
        return LANGUAGE_CPP;
    return ending.length > 0 ? language_named(span_between(ending.at + 1, span_end(ending)))
                             : LANGUAGE_NONE;
}

static bool read_source(const char *path, buffer *text, failure *why)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    if (!whole_file_read(path, text, why))
        return false;
    if (span_starts_with(buffer_span(text), byte_order_mark))
        buffer_drop_front(text, strlen(byte_order_mark));
    return true;
}

static bool open_executable(solution *self, failure *why)
{
    enum { START = 256 }; /* all that the kernel reads of a script's first line */
    char found[PATH_MAX];
    if (!find_program(self->real_path, found))
        return fail(why, FAILURE_USAGE,
                    "it is no executable, and does not end in .c, .cpp, .py, .java, .js or .md");
    char *room = buffer_reserve(&self->source, START);
    int file = open(found, O_RDONLY | O_CLOEXEC);
    ssize_t length = room && file >= 0 ? read(file, room, START) : 0;
    self->source.length = length > 0 ? (size_t)length : 0;
    if (file >= 0)
        (void)close(file);
    return room || fail_memory(why);
}

static bool open_file(solution *self, failure *why)
{
    char real[PATH_MAX];
    if (!realpath(self->path, real))
        return fail_errno(why, "cannot read %s", self->path);
    if (!(self->real_path = arena_copy(&self->memory, span_of(real)).at))
        return fail_memory(why);
    bool is_markdown = span_is(extension_of(span_of(self->path)), ".md");
    if (self->written_in == LANGUAGE_NONE && !is_markdown)
        return open_executable(self, why);
    if (!read_source(self->path, &self->source, why))
        return false;
    if (!markdown_unfence(&self->written_in, &self->source) ||
        !source_outline_add(self->written_in, buffer_span(&self->source), &self->outline))
        return fail_memory(why);
    return self->written_in != LANGUAGE_NONE ||
           fail(why, FAILURE_USAGE,
                "no fence in it names C, C++, Python, Java or JavaScript, as ```python does");
}

void solution_open(solution *self, const char *path)
{
    *self = (solution){.written_in = language_of_file(path)};
    self->path = arena_copy(&self->memory, span_of(path)).at;
    (void)(self->path ? open_file(self, &self->fault) : fail_memory(&self->fault));
}

void solution_open_empty(solution *self, const solution *like)
{
    static const char *const texts[] = {
        [LANGUAGE_C] = "int main(void) {}",
        [LANGUAGE_CPP] = "int main() {}",
        [LANGUAGE_PYTHON] = "",
        [LANGUAGE_JAVA] = "class Main { public static void main(String[] all) {} }",
        [LANGUAGE_JAVASCRIPT] = ""};
    *self = (solution){.path = "", .written_in = like->written_in, .outline.main_class = "Main"};
    if (!buffer_append_text(&self->source, texts[like->written_in]))
        fail_memory(&self->fault);
}

static bool is_c_family(language written_in)
{
    return written_in <= LANGUAGE_CPP;
}

static bool is_new_helper(solution *self, const char *real, const char *const *barred)
{
    size_t home = (size_t)solution_home_length(self);
    language written_in = language_of_file(real);
    if (strncmp(real, self->real_path, home) != 0 || strcmp(real, self->real_path) == 0 ||
        (is_c_family(self->written_in) ? !is_c_family(written_in) : written_in != self->written_in))
        return false;
    for (; *barred; barred++) {
        if (path_is_at_or_below(real, *barred) && !path_is_at_or_below(self->real_path, *barred)) {
            self->needs_barred_file = true;
            return false;
        }
    }
    for (size_t i = 0; i < helper_count(self); i++)
        if (strcmp(real + home, helper_at(self, i)->name) == 0)
            return false;
    return true;
}

/* Takes the file if it is a source in the solution's folder or below. `stem` may be a header's,
 * whose implementation is wanted only if that is no solution itself. */
static bool try_helper(solution *self, span stem, const char *ending, const char *const *barred)
{
    char path[PATH_MAX];
    char real[PATH_MAX];
    int home = solution_home_length(self);
    if (snprintf(path, sizeof path, "%.*s%.*s%s", home, self->real_path, (int)stem.length, stem.at,
                 ending) >= PATH_MAX ||
        !realpath(path, real) || !is_new_helper(self, real, barred))
        return false;
    helper_file added = {.name = arena_copy(&self->memory, span_of(real + home)).at};
    source_outline its = {0};
    bool is_wanted =
        read_source(real, &added.text, &self->fault) &&
        source_outline_add(self->written_in, buffer_span(&added.text), &its) &&
        !(*ending && (its.has_main || (its.defines_function && self->outline.defines_function)));
    if (is_wanted && added.name && buffer_append(&self->helpers, &added, sizeof added))
        return true;
    buffer_free(&added.text);
    return false;
}

/* A path may start at the file that names it, or at the solution. */
static bool gather_for(solution *self, const char *name, span text, const char *const *barred)
{
    buffer needs = {0};
    bool is_listed = source_list_needs(self->written_in, text, &needs);
    for (size_t at = 0; is_listed && at < needs.length; at += strlen(needs.bytes + at) + 1) {
        const char *need = needs.bytes + at;
        char near[PATH_MAX];
        (void)snprintf(near, sizeof near, "%.*s%s", (int)(basename(name) - name), name, need);
        if (!try_helper(self, span_of(near), "", barred) &&
            !(strchr(name, '/') && try_helper(self, span_of(need), "", barred)))
            continue;
        span stem = span_of(helper_at(self, helper_count(self) - 1)->name);
        span ending = extension_of(stem);
        stem.length -= ending.length;
        if (span_starts_with(ending, ".h"))
            (void)try_helper(self, stem, self->written_in == LANGUAGE_C ? ".c" : ".cpp", barred);
    }
    buffer_free(&needs);
    return is_listed;
}

static void choose_form(solution *self, solution_form form)
{
    const source_outline *outline = &self->outline;
    bool is_script = self->written_in == LANGUAGE_PYTHON || self->written_in == LANGUAGE_JAVASCRIPT;
    bool may_read = outline->input_line > 0 && (is_script || outline->has_main);
    self->has_driver = form == FORM_AUTO ? *outline->function && !may_read : form == FORM_LEETCODE;
    self->may_not_read =
        form == FORM_AUTO && *outline->function && may_read && !outline->reopens_input;
}

void solution_gather(solution *self, const char *const *barred, solution_form form)
{
    if (self->fault.kind != FAILURE_NONE || self->written_in == LANGUAGE_NONE)
        return;
    bool has_memory = gather_for(self, "", buffer_span(&self->source), barred);
    for (size_t i = 0; has_memory && i < helper_count(self); i++) {
        helper_file each = *helper_at(self, i);
        source_outline before = self->outline;
        has_memory = gather_for(self, each.name, buffer_span(&each.text), barred) &&
                     source_outline_add(self->written_in, buffer_span(&each.text), &self->outline);
        self->outline.is_module = before.is_module;
    }
    if (!has_memory || self->memory.failed || self->helpers.failed)
        fail_memory(&self->fault);
    choose_form(self, form);
}

void solution_free(solution *self)
{
    for (size_t i = 0; i < helper_count(self); i++)
        buffer_free(&helper_at(self, i)->text);
    buffer_free(&self->helpers);
    buffer_free(&self->source);
    command_line_free(&self->build);
    command_line_free(&self->run);
    arena_free(&self->memory);
}
