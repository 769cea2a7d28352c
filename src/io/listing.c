#include "io/listing.h"

#include <errno.h>
#include <fts.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "io/answer_names.h"
#include "io/safe_file.h"

static const char *const input_extensions[] = {".jsonl", ".ndjson", ".json", ".txt",
                                               ".csv",   ".tsv",    ".in"};

const char cause_unfinished[] =
    "the folder is unfinished, and may mix two runs; run the gen or convert that wrote it again";

static bool is_input_extension(span extension)
{
    return span_find(extension, input_extensions, COUNT_OF(input_extensions)) >= 0;
}

/* 7, 000000_0, part-00000, part-r-00000 or data-00001-of-00008. */
static bool is_named_as_shard(span name)
{
    if (name.length == 0 || !is_digit(span_end(name)[-1]))
        return false;
    span start = name; /* without the numbers at its end */
    while (start.length > 0 && is_one_of(span_end(start)[-1], "0123456789-_"))
        start.length--;
    bool is_one_of_many = start.length > 3 && span_is((span){span_end(start) - 3, 3}, "-of") &&
                          is_digit(span_end(start)[-4]);
    span extension = extension_of(name);
    const char *dash = memchr(extension.at, '-', extension.length);
    bool has_other_extension =
        extension.length > 0 && !(dash && is_input_extension(span_between(extension.at, dash)));
    return start.length == 0 ||
           (!has_other_extension &&
            (is_one_of_many || span_starts_with(name, "part-") || span_starts_with(name, "part_")));
}

static bool is_hidden(span part)
{
    return span_starts_with(part, ".") && !span_is(part, ".") && !span_is(part, "..");
}

const char *reason_to_leave_out(span path)
{
    span name = path;
    for (const char *slash; (slash = memchr(name.at, '/', name.length));) {
        if (is_hidden(span_between(name.at, slash)))
            return REASON_HIDDEN;
        name = span_between(slash + 1, span_end(name));
    }
    if (is_hidden(name))
        return REASON_HIDDEN;
    if (span_equals(name, span_of(UNFINISHED_MARKER)))
        return cause_unfinished;

    span stem = without_compression_extension(name);
    span extension = extension_of(stem);
    bool is_bare_gzip = extension.length == 0 && span_is(extension_of(name), ".gz");
    if (is_bare_gzip || is_named_as_shard(stem) || is_input_extension(extension))
        return NULL;
    if (is_named_as_answers(name))
        return "named like an answer file";
    return is_archive_extension(extension) ? "an archive; give it by name"
                                           : "not named like an input";
}

bool file_note_add(buffer *list, span path, const char *reason)
{
    return buffer_printf(list, "%.*s%c%s%c", (int)path.length, path.at, '\0', reason, '\0');
}

bool file_note_take(span *rest, file_note *first)
{
    if (rest->length == 0)
        return false;
    span path = span_of(rest->at);
    span reason = span_of(span_end(path) + 1);
    *first = (file_note){path.at, reason.at};
    *rest = span_between(span_end(reason) + 1, span_end(*rest));
    return true;
}

size_t file_note_count(const buffer *list)
{
    size_t count = 0;
    file_note each;
    for (span rest = {list->bytes, list->length}; file_note_take(&rest, &each);)
        count++;
    return count;
}

static listed_file *add_file(listing *self, const char *path, const struct stat *status)
{
    span copy = arena_copy(&self->paths, span_of(path));
    listed_file *file = copy.at ? buffer_push(&self->storage, sizeof *file) : NULL;
    if (!file)
        return NULL;
    *file = (listed_file){.path = copy.at};
    if (status) {
        file->is_regular = S_ISREG(status->st_mode);
        file->size = file->is_regular ? (uint64_t)status->st_size : 0;
        file->device = status->st_dev;
        file->inode = status->st_ino;
    }
    self->files = (listed_file *)self->storage.bytes;
    self->count++;
    return file;
}

static bool add_unreadable(listing *self, const char *path, const char *cause)
{
    listed_file *file = add_file(self, path, NULL);
    if (file)
        file->cause = arena_copy(&self->paths, span_of(cause)).at;
    return file && file->cause;
}

static bool is_unfinished(span folder)
{
    char marker[PATH_MAX];
    int length =
        snprintf(marker, sizeof marker, "%.*s/" UNFINISHED_MARKER, (int)folder.length, folder.at);
    return (size_t)length < sizeof marker && access(marker, F_OK) == 0;
}

/* A pattern of the shell names a folder's numbered files one by one. */
static bool is_of_unfinished_folder(const char *path)
{
    const char *slash = strrchr(path, '/');
    return is_digit(*(slash ? slash + 1 : path)) &&
           is_unfinished(slash ? span_between(path, slash) : span_of("."));
}

static bool enter_folder(listing *self, FTS *walk, FTSENT *entry)
{
    span path = span_of(entry->fts_path);
    if (entry->fts_level != FTS_ROOTLEVEL && entry->fts_name[0] == '.')
        return fts_set(walk, entry, FTS_SKIP) == 0 &&
               file_note_add(&self->left_out, path, REASON_HIDDEN);
    return !is_unfinished(path) ||
           (fts_set(walk, entry, FTS_SKIP) == 0 && add_unreadable(self, path.at, cause_unfinished));
}

static bool add_entry(listing *self, FTS *walk, FTSENT *entry)
{
    int kind = entry->fts_info;
    span path = span_of(entry->fts_path);
    if (kind == FTS_DNR || kind == FTS_ERR)
        return entry->fts_errno != ENOMEM &&
               add_unreadable(self, path.at, strerror(entry->fts_errno));
    if (kind == FTS_D || kind == FTS_DP)
        return kind == FTS_DP || enter_folder(self, walk, entry);

    /* What cannot be looked at may be a folder, so its name says nothing. */
    if ((kind == FTS_SLNONE || kind == FTS_NS) && entry->fts_name[0] != '.')
        return entry->fts_errno != ENOMEM &&
               add_unreadable(self, path.at,
                              kind == FTS_NS ? strerror(entry->fts_errno)
                                             : "the link leads nowhere; mend it or remove it");

    const char *reason = kind == FTS_DC        ? "a link to its own directory"
                         : kind == FTS_DEFAULT ? "not a regular file"
                                               : reason_to_leave_out(span_of(entry->fts_name));
    if (reason)
        return file_note_add(&self->left_out, path, reason);
    listed_file *file = add_file(self, path.at, kind == FTS_F ? entry->fts_statp : NULL);
    if (file)
        file->was_found = true;
    return file != NULL;
}

static int compare_entries(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(((const listed_file *)a)->path, ((const listed_file *)b)->path);
}

static bool add_directory(listing *self, const char *path)
{
    size_t first = self->count;
    char *roots[] = {(char *)path, NULL};
    FTS *walk = fts_open(roots, FTS_LOGICAL | FTS_NOCHDIR, compare_entries);
    if (!walk)
        return errno != ENOMEM && add_unreadable(self, path, strerror(errno));
    bool has_memory = true;
    for (FTSENT *entry; has_memory && (errno = 0, entry = fts_read(walk));)
        has_memory = add_entry(self, walk, entry);
    int error = errno;
    (void)fts_close(walk);

    if (!has_memory || error == ENOMEM)
        return false;
    if (error != 0 || self->count == first)
        return add_unreadable(self, path,
                              error ? strerror(error)
                                    : "the directory holds no input; name its files one by one, or "
                                      "end their names in " INPUT_EXTENSIONS);
    qsort(self->files + first, self->count - first, sizeof *self->files, compare_paths);
    return true;
}

bool listing_add(listing *self, const char *path, failure *why)
{
    struct stat status;
    bool is_stream = is_standard_stream(path);
    bool exists = (is_stream ? fstat(STDIN_FILENO, &status) : stat(path, &status)) == 0;
    if (exists && !is_stream && S_ISDIR(status.st_mode))
        return add_directory(self, path) || fail_memory(why);
    listed_file *file = add_file(self, path, exists ? &status : NULL);
    if (file && exists && is_of_unfinished_folder(path))
        file->cause = cause_unfinished;
    return file || fail_memory(why);
}

bool listing_add_bytes(listing *self, const char *name, span bytes, failure *why)
{
    listed_file *file = add_file(self, name, NULL);
    if (!file)
        return fail_memory(why);
    file->bytes = bytes;
    file->size = bytes.length;
    file->is_regular = true;
    return true;
}

bool listing_add_unreadable(listing *self, const char *path, const char *cause, failure *why)
{
    struct stat status;
    listed_file *file = add_file(self, path, stat(path, &status) == 0 ? &status : NULL);
    if (file) {
        file->was_found = true;
        file->cause = arena_copy(&self->paths, span_of(cause)).at;
    }
    return (file && file->cause) || fail_memory(why);
}

static void keep_range(listing *self, size_t to, size_t first, size_t end)
{
    if (end > first)
        memmove(self->files + to, self->files + first, (end - first) * sizeof *self->files);
    self->count = to + end - first;
    self->storage.length = self->count * sizeof *self->files;
}

void listing_remove(listing *self, size_t index)
{
    keep_range(self, index, index + 1, self->count);
}

void listing_truncate(listing *self, size_t count)
{
    keep_range(self, count, 0, 0);
}

/* Opening even an empty file is work. */
static uint64_t weight_of(const listed_file *file)
{
    return file->size + 1;
}

void listing_keep_shard(listing *self, uint64_t shard, uint64_t shards)
{
    uint64_t left = 0;
    for (size_t i = 0; i < self->count; i++)
        left += weight_of(&self->files[i]);

    /* Each run takes a file, then more while that brings it nearer to its share of what is left
     * and there are files enough for the later runs. */
    size_t first = 0;
    size_t end = 0;
    for (uint64_t run = 1; run <= shard && (first = end) < self->count; run++) {
        uint64_t later_runs = shards - run;
        uint64_t share = later_runs < self->count ? left / (later_runs + 1) : 0;
        uint64_t taken = 0;
        do
            taken += weight_of(&self->files[end++]);
        while (self->count - end > later_runs && taken + weight_of(&self->files[end]) / 2 < share);
        left -= taken;
    }
    keep_range(self, 0, first, end);
}

uint64_t listing_size(const listing *self)
{
    uint64_t size = 0;
    for (size_t i = 0; i < self->count; i++) {
        if (!self->files[i].is_regular && self->files[i].inode != 0)
            return 0;
        size += self->files[i].size;
    }
    return size;
}

void listing_free(listing *self)
{
    buffer_free(&self->storage);
    buffer_free(&self->left_out);
    arena_free(&self->paths);
    *self = (listing){0};
}
