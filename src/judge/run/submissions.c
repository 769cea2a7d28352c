#include "judge/run/submissions.h"

#include <fts.h>
#include <stdlib.h>

#include "io/listing.h"

static bool keep(submissions *self, solution *opened, bool was_found)
{
    if (!opened->path || !buffer_append(&self->was_found, &was_found, sizeof was_found) ||
        !buffer_append(&self->storage, opened, sizeof *opened)) {
        solution_free(opened);
        return false;
    }
    self->each = (solution *)self->storage.bytes;
    self->count++;
    return true;
}

/* A source file is a solution whatever it holds. Other files must show that they are one. */
static bool is_submission(const solution *found)
{
    span ending = extension_of(span_of(found->path));
    span start = buffer_span(&found->source);
    if (span_is(ending, ".md") || (found->written_in == LANGUAGE_CPP && ending.at[1] == 'h'))
        return outline_is_solution(found->written_in, &found->outline);
    return found->written_in != LANGUAGE_NONE || span_starts_with(start, "#!") ||
           span_starts_with(start, "\177ELF");
}

static bool add_entry(submissions *self, FTS *walk, FTSENT *entry)
{
    span name = span_of(entry->fts_name);
    int kind = entry->fts_info;
    if (entry->fts_level > 0 && (span_starts_with(name, ".") || span_starts_with(name, "__") ||
                                 span_is(name, "node_modules")))
        return fts_set(walk, entry, FTS_SKIP) == 0;
    if (kind == FTS_D || kind == FTS_DP || kind == FTS_DC || kind == FTS_DEFAULT)
        return true;
    solution opened;
    solution_open(&opened, entry->fts_path);
    if (kind == FTS_DNR) {
        opened.fault = (failure){0};
        fail(&opened.fault, FAILURE_SYSTEM, "cannot read the folder: %s",
             strerror(entry->fts_errno));
    }
    if (kind != FTS_F || !opened.path || is_submission(&opened))
        return keep(self, &opened, true);
    bool is_header = opened.written_in == LANGUAGE_CPP;
    solution_free(&opened);
    return is_header ||
           file_note_add(&self->left_out, span_of(entry->fts_path), "no solution that can be run");
}

static int compare_entries(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

bool submissions_add(submissions *self, const char *path, failure *why)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode)) {
        solution opened;
        solution_open(&opened, path);
        return keep(self, &opened, false) || fail_memory(why);
    }
    size_t before = self->count;
    FTS *walk =
        fts_open((char *[]){(char *)path, NULL}, FTS_LOGICAL | FTS_NOCHDIR, compare_entries);
    bool has_memory = walk != NULL;
    for (FTSENT *entry; has_memory && (entry = fts_read(walk));)
        has_memory = add_entry(self, walk, entry);
    if (walk)
        (void)fts_close(walk);
    if (has_memory && self->count == before) {
        solution opened;
        solution_open(&opened, path);
        opened.fault = (failure){0};
        fail(&opened.fault, FAILURE_USAGE, "the folder holds no solution");
        has_memory = keep(self, &opened, false);
    }
    return has_memory || fail_memory(why);
}

static bool has_helper(const solution *user, const char *real_path)
{
    for (size_t i = 0; i < helper_count(user); i++) {
        size_t home = (size_t)solution_home_length(user);
        if (strncmp(real_path, user->real_path, home) == 0 &&
            strcmp(real_path + home, helper_at(user, i)->name) == 0)
            return true;
    }
    return false;
}

/* It calls the function of another solution, and has none. */
static bool is_unit_test(const solution *one)
{
    return one->needs_barred_file && *one->outline.function && !one->outline.defines_function;
}

static void drop_helpers_and_unit_tests(submissions *self)
{
    bool *is_dropped = (bool *)self->was_found.bytes;
    for (size_t i = 0; i < self->count; i++) {
        const char *path = self->each[i].real_path;
        bool is_helper = false;
        for (size_t user = 0; is_dropped[i] && path && user < self->count; user++)
            is_helper |= has_helper(&self->each[user], path);
        is_dropped[i] = is_helper || (is_dropped[i] && is_unit_test(&self->each[i]));
        if (is_dropped[i] && !is_helper)
            (void)file_note_add(&self->left_out, span_of(self->each[i].path),
                                "it only calls another solution");
    }
    size_t kept = 0;
    for (size_t i = 0; i < self->count; i++) {
        if (is_dropped[i])
            solution_free(&self->each[i]);
        else
            self->each[kept++] = self->each[i];
    }
    self->count = kept;
}

void submissions_bar(submissions *self, const char *path)
{
    char real[PATH_MAX];
    if (realpath(path, real))
        command_line_printf(&self->barred, "%s", real);
}

/* No solution gets another as its helper, unless that is a header which a folder happens to hold.
 */
bool submissions_finish(submissions *self, solution_form form, failure *why)
{
    for (size_t i = 0; i < self->count; i++) {
        const solution *one = &self->each[i];
        bool is_header = span_starts_with(extension_of(span_of(one->path)), ".h");
        if (outline_is_solution(one->written_in, &one->outline) &&
            !(is_header && self->was_found.bytes[i]))
            submissions_bar(self, one->path);
    }
    if (!command_line_end(&self->barred))
        return fail_memory(why);
    for (size_t i = 0; i < self->count; i++)
        solution_gather(&self->each[i], (const char *const *)self->barred.words.bytes, form);
    drop_helpers_and_unit_tests(self);
    if (self->left_out.failed)
        return fail_memory(why);
    return self->count > 0 || fail(why, FAILURE_USAGE, "these files are only each other's helpers");
}

const char *submissions_short_name(const submissions *self, const solution *one)
{
    const char *name = basename(one->path);
    const char *start = NULL;
    for (const solution *other = self->each; other < self->each + self->count; other++) {
        if (other == one || !other->real_path || strcmp(name, basename(other->path)) != 0)
            continue;
        const char *differs = one->real_path;
        for (size_t i = 0; one->real_path[i] && one->real_path[i] == other->real_path[i]; i++)
            differs = one->real_path[i] == '/' ? one->real_path + i + 1 : differs;
        start = !start || differs < start ? differs : start;
    }
    return start ? start : name;
}

void submissions_free(submissions *self)
{
    for (size_t i = 0; i < self->count; i++)
        solution_free(&self->each[i]);
    command_line_free(&self->barred);
    buffer_free(&self->left_out);
    buffer_free(&self->storage);
    buffer_free(&self->was_found);
}
