#include "io/answer_files.h"

#include <stdlib.h>

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void sort_paths(buffer *paths)
{
    if (paths->length > 0)
        qsort(paths->bytes, paths->length / sizeof(char *), sizeof(char *), compare_paths);
}

static bool is_among(const buffer *sorted, const char *path)
{
    return sorted->length > 0 && bsearch((const void *)&path, sorted->bytes,
                                         sorted->length / sizeof path, sizeof path, compare_paths);
}

static int compare_identities(const void *a, const void *b)
{
    const listed_file *first = a;
    const listed_file *second = b;
    if (first->device != second->device)
        return first->device < second->device ? -1 : 1;
    return (first->inode > second->inode) - (first->inode < second->inode);
}

/* A file is not left out if it is read after all: as one of `answers`, or because it was also
 * named, by whatever path. */
static bool drop_notes_of_files_read(listing *inputs, const buffer *answers)
{
    buffer named = {0};
    for (size_t i = 0; i < inputs->count && inputs->left_out.length > 0; i++)
        if (!inputs->files[i].was_found && inputs->files[i].inode != 0)
            buffer_append(&named, &inputs->files[i], sizeof(listed_file));
    size_t count = named.length / sizeof(listed_file);
    if (count > 0)
        qsort(named.bytes, count, sizeof(listed_file), compare_identities);

    buffer others = {.failed = inputs->left_out.failed || named.failed};
    file_note each;
    struct stat status;
    for (span rest = buffer_span(&inputs->left_out); file_note_take(&rest, &each);)
        if (!is_among(answers, each.path) &&
            !(count > 0 && stat(each.path, &status) == 0 &&
              bsearch(&(listed_file){.device = status.st_dev, .inode = status.st_ino}, named.bytes,
                      count, sizeof(listed_file), compare_identities)))
            (void)file_note_add(&others, span_of(each.path), each.reason);
    buffer_free(&named);
    buffer_free(&inputs->left_out);
    inputs->left_out = others;
    return !others.failed;
}

bool listing_pair_answers(listing *inputs, failure *why)
{
    buffer paired = {0};
    for (listed_file *file = inputs->files; file < inputs->files + inputs->count; file++) {
        if (!file->bytes.at && (file->answers = find_answer_file(file->path, &inputs->paths)))
            buffer_append(&paired, (const void *)&file->answers, sizeof file->answers);
        file->was_found &= !file->answers; /* so it needs a row even if it holds no case */
    }
    sort_paths(&paired);

    size_t kept = 0;
    for (size_t i = 0; i < inputs->count; i++)
        if (!is_among(&paired, inputs->files[i].path))
            inputs->files[kept++] = inputs->files[i];
    listing_truncate(inputs, kept);
    bool has_failed =
        !drop_notes_of_files_read(inputs, &paired) || paired.failed || inputs->paths.failed;
    buffer_free(&paired);
    return !has_failed || fail_memory(why);
}

bool listing_leave_out_answers(listing *inputs, failure *why)
{
    /* The other answer files are not named like inputs, so they are not worth a search. */
    buffer paired = {0};
    for (const listed_file *file = inputs->files; file < inputs->files + inputs->count; file++) {
        const char *answers = !file->bytes.at && has_extension(span_of(file->path), ".txt")
                                  ? find_answer_file(file->path, &inputs->paths)
                                  : NULL;
        if (answers)
            buffer_append(&paired, (const void *)&answers, sizeof answers);
    }
    sort_paths(&paired);

    size_t kept = 0;
    for (const listed_file *file = inputs->files; file < inputs->files + inputs->count; file++) {
        if (file->was_found && is_among(&paired, file->path))
            (void)file_note_add(&inputs->left_out, span_of(file->path), REASON_ANSWERS);
        else
            inputs->files[kept++] = *file;
    }
    listing_truncate(inputs, kept);
    bool has_failed =
        !drop_notes_of_files_read(inputs, &(buffer){0}) || paired.failed || inputs->paths.failed;
    buffer_free(&paired);
    return !has_failed || fail_memory(why);
}

static int compare_texts(span a, span b)
{
    int order = memcmp(a.at, b.at, a.length < b.length ? a.length : b.length);
    return order != 0 ? order : (a.length > b.length) - (a.length < b.length);
}

/* What an answer file is looked up by: its compression and its extension's case do not matter. */
typedef struct entry_key {
    span stem;
    span extension;
} entry_key;

static entry_key key_of(span name)
{
    span extension = extension_of(without_compression_extension(name));
    return (entry_key){span_between(name.at, extension.at), extension};
}

static int compare_keys(entry_key a, entry_key b)
{
    int order = compare_texts(a.stem, b.stem);
    for (size_t i = 0; order == 0 && i < a.extension.length && i < b.extension.length; i++)
        order = to_lower(a.extension.at[i]) - to_lower(b.extension.at[i]);
    return order != 0 ? order
                      : (a.extension.length > b.extension.length) -
                            (a.extension.length < b.extension.length);
}

static int compare_entries(const void *a, const void *b)
{
    const answer_entry *first = a;
    const answer_entry *second = b;
    int order = compare_keys(key_of(first->name), key_of(second->name));
    order = order != 0 ? order : compare_texts(first->name, second->name);
    return order != 0 ? order : (first->number < second->number) - (first->number > second->number);
}

/* The first entry with this key, and with this name unless that is no text. */
static answer_entry *find_entry(const answer_table *self, entry_key key, span name)
{
    answer_entry *entries = (answer_entry *)self->entries.bytes;
    answer_entry *found = NULL;
    for (size_t first = 0, end = self->entries.length / sizeof *entries; first < end;) {
        size_t middle = first + (end - first) / 2;
        int order = compare_keys(key_of(entries[middle].name), key);
        order = order == 0 && name.at ? compare_texts(entries[middle].name, name) : order;
        found = order == 0 ? &entries[middle] : found;
        if (order < 0)
            first = middle + 1;
        else
            end = middle;
    }
    return found;
}

const answer_entry *answer_table_find(const answer_table *self, span name)
{
    return find_entry(self, key_of(name), name);
}

static const char *unless_answers(span member)
{
    return is_named_as_answers(member) ? NULL : "no answer file";
}

static void read_whole(stream *from, uint64_t longest, buffer *text, failure *why)
{
    enum { READ_SIZE = 64 << 10 };
    size_t length = 1;
    for (char *to; length > 0 && text->length <= longest && (to = buffer_reserve(text, READ_SIZE));)
        text->length += length = stream_read(from, to, READ_SIZE);
    *why = from->failure;
    if (text->failed)
        fail_memory(why);
    else if (length > 0)
        fail(why, FAILURE_SYSTEM, "it is longer than --max-record allows");
}

static bool add_entry(answer_table *self, source *from, source_event event)
{
    failure why = from->failure;
    buffer text = {0};
    if (event == SOURCE_TEXT && !self->skips_texts)
        read_whole(from->top, self->longest, &text, &why);
    archive_member at = source_member(from);
    answer_entry entry = {.name = arena_copy(&self->texts, at.name), .number = at.number};
    if (why.kind == FAILURE_NONE)
        entry.text = arena_copy(&self->texts, buffer_span(&text));
    else
        entry.cause = arena_printf(&self->texts, "its answer file %.*s: %s", (int)from->name.length,
                                   from->name.bytes, why.message)
                          .at;
    buffer_free(&text);
    return why.kind != FAILURE_MEMORY && !self->texts.failed &&
           buffer_append(&self->entries, &entry, sizeof entry);
}

const answer_entry *answer_table_read_file(answer_table *self, source *from)
{
    return add_entry(self, from, source_next(from)) ? (answer_entry *)self->entries.bytes : NULL;
}

static bool note_loss(answer_table *self, const source *from, source_event event)
{
    const failure *why = event == SOURCE_TEXT ? &from->top->failure : &from->failure;
    if (why->kind != FAILURE_NONE)
        self->lost.cause =
            arena_printf(&self->texts, "its answer file may be lost: %s", why->message).at;
    return why->kind != FAILURE_MEMORY && !self->texts.failed;
}

static void pair_entry(answer_table *self, answer_entry *test)
{
    answer_names names = answer_names_of(test->name, &self->texts);
    answer_entry *found = NULL;
    for (size_t i = 0; i < names.count && !found; i++)
        found =
            find_entry(self, (entry_key){names.stems[i], span_of(names.extensions[i])}, (span){0});
    if (found)
        found->has_test = true;
    test->answers = found || names.count == 0 || !self->lost.cause ? found : &self->lost;
}

bool answer_table_read_archive(answer_table *self, source *from)
{
    bool has_memory = true;
    from->reason_to_leave_out = unless_answers;
    for (source_event event; has_memory && (event = source_next(from)) != SOURCE_END;) {
        span name = source_member(from).name;
        if (is_named_as_answers(name) || is_named_as_test(name))
            has_memory = add_entry(self, from, event);
        else if (event != SOURCE_LEFT_OUT)
            has_memory = note_loss(self, from, event);
    }
    answer_entry *entries = (answer_entry *)self->entries.bytes;
    size_t count = has_memory ? self->entries.length / sizeof *entries : 0;
    if (count > 0)
        qsort(entries, count, sizeof *entries, compare_entries);
    for (size_t i = 0; i < count; i++)
        pair_entry(self, &entries[i]);
    return has_memory && !self->texts.failed;
}

void answer_table_free(answer_table *self)
{
    buffer_free(&self->entries);
    arena_free(&self->texts);
}
