#include "io/numbered_files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/number.h"
#include "io/answer_names.h"
#include "io/descriptor.h"
#include "io/folders.h"
#include "io/safe_file.h"

static const char *const endings[] = {".jsonl",    ".txt",    ".csv",    ".in",
                                      ".jsonl.gz", ".txt.gz", ".csv.gz", ".in.gz"};
enum { ENDING_COUNT = COUNT_OF(endings), ANSWERS = ENDING_COUNT };

typedef struct numbered_name {
    char text[32];
    int digits;
    uint64_t number;
    int ending; /* in `endings`, or ANSWERS */
    bool is_partial;
    bool is_of_a_run;
} numbered_name;

static bool read_name(const char *text, numbered_name *name)
{
    span whole = span_of(text);
    *name = (numbered_name){.digits = (int)strspn(text, "0123456789"),
                            .ending = -1,
                            .is_partial = span_is(extension_of(whole), PARTIAL_SUFFIX)};
    if (name->digits < FEWEST_DIGITS || name->digits > MOST_DIGITS ||
        whole.length >= sizeof name->text)
        return false;
    memcpy(name->text, text, whole.length);
    span ending = span_between(read_digits(text, span_end(whole), &name->number),
                               span_end(whole) - (name->is_partial ? strlen(PARTIAL_SUFFIX) : 0));
    for (int i = 0; i < ENDING_COUNT; i++)
        if (span_equals(ending, span_of(endings[i])))
            name->ending = i;
    if (is_named_as_answers(whole) &&
        extension_of(without_compression_extension(whole)).at == ending.at)
        name->ending = ANSWERS;
    return name->ending >= 0 && name->number > 0;
}

/* By width and number, and an answer file after its test. */
static int compare_names(const void *a, const void *b)
{
    const numbered_name *first = a;
    const numbered_name *second = b;
    if (first->digits != second->digits)
        return first->digits - second->digits;
    if (first->number != second->number)
        return first->number < second->number ? -1 : 1;
    return first->ending - second->ending;
}

static size_t found_count(const numbered_files *self)
{
    return self->found.length / sizeof(numbered_name);
}

static numbered_name *found_at(const numbered_files *self, size_t index)
{
    return (numbered_name *)self->found.bytes + index;
}

static bool is_named_as_ours(const numbered_files *self, const numbered_name *name)
{
    return name->digits == self->digits && name->ending != ANSWERS &&
           span_starts_with(span_of(endings[name->ending]), self->extension) &&
           (name->ending >= ENDING_COUNT / 2) == self->is_gzip;
}

/* A run's files are those of one width and ending that count up from 1. They may skip a number, as
 * after a deletion, only while they start with a zero. So 20240101.csv is never reached. */
static bool find_runs(const numbered_files *self, failure *why)
{
    uint64_t last[MOST_DIGITS + 1][ENDING_COUNT + 1] = {{0}}; /* the highest number so far */
    for (size_t i = 0; i < found_count(self); i++) {
        numbered_name *name = found_at(self, i);
        uint64_t *highest = last[name->digits];
        bool is_padded = name->text[0] == '0';
        if (name->ending != ANSWERS) {
            name->is_of_a_run =
                name->number <= highest[name->ending] + 1 ||
                (is_padded && (highest[name->ending] > 0 || is_named_as_ours(self, name)));
            if (name->is_of_a_run)
                highest[name->ending] = highest[ANSWERS] = name->number;
        } else if (name->number == highest[ANSWERS] ||
                   (is_padded && name->digits == self->digits)) {
            return fail(why, FAILURE_USAGE,
                        "%s/%s would go stale, since the cases that it answers are replaced; "
                        "remove the answer files, or name another folder",
                        self->folder, name->text);
        }
    }
    return true;
}

static bool scan_folder(numbered_files *self, failure *why)
{
    DIR *folder = opendir(self->folder);
    self->found.length = 0;
    numbered_name name;
    for (const struct dirent *entry; folder && (errno = 0, entry = readdir(folder));)
        if (read_name(entry->d_name, &name))
            buffer_append(&self->found, &name, sizeof name);
    bool is_read = errno == 0 || fail_errno(why, "cannot read the folder %s", self->folder);
    if (folder)
        (void)closedir(folder);
    if (found_count(self) > 0)
        qsort(self->found.bytes, found_count(self), sizeof name, compare_names);
    return is_read && (!self->found.failed || fail_memory(why)) && find_runs(self, why);
}

static bool would_replace(const numbered_files *self, const struct stat *folder, const char *path)
{
    char real[PATH_MAX];
    char *slash =
        realpath(is_standard_stream(path) ? "/dev/stdin" : path, real) ? strrchr(real, '/') : NULL;
    numbered_name name;
    const numbered_name *found =
        slash && found_count(self) > 0 && read_name(slash + 1, &name)
            ? bsearch(&name, self->found.bytes, found_count(self), sizeof name, compare_names)
            : NULL;
    if (!found || !found->is_of_a_run)
        return false;
    slash[1] = '\0';
    struct stat around;
    return stat(real, &around) == 0 && is_same_file(&around, folder);
}

static bool claim_folder(numbered_files *self, const listing *inputs, failure *why)
{
    struct stat folder;
    self->descriptor = open(self->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    self->is_open = self->descriptor >= 0;
    if (!self->is_open || fstat(self->descriptor, &folder) != 0)
        return fail_errno(why, "cannot open the folder %s", self->folder);
    if (flock(self->descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return fail(why, FAILURE_SYSTEM, "another run is writing to %s", self->folder);
    if (!scan_folder(self, why))
        return false;
    for (size_t i = 0; inputs && i < inputs->count; i++)
        if (would_replace(self, &folder, inputs->files[i].path))
            return fail(why, FAILURE_USAGE, "the output would replace the input %s",
                        inputs->files[i].path);
    return true;
}

static bool set_path(numbered_files *self, uint64_t number, failure *why)
{
    self->path.length = 0;
    return buffer_printf(&self->path, "%s/%0*" PRIu64 "%s%s", self->folder, self->digits, number,
                         self->extension, self->is_gzip ? ".gz" : "") ||
           fail_memory(why);
}

output *numbered_files_open(numbered_files *self, const listing *inputs, unsigned threads,
                            failure *why)
{
    return set_path(self, ++self->count, why) && make_parent_folders(self->path.bytes, NULL, why) &&
                   claim_folder(self, inputs, why)
               ? output_open(self->path.bytes, threads, why)
               : NULL;
}

bool numbered_files_advance(numbered_files *self, output *out, failure *why)
{
    if (snprintf(NULL, 0, "%" PRIu64, self->count + 1) > self->digits)
        return fail(why, FAILURE_USAGE,
                    "there would be more than %" PRIu64 " files; put more cases in each",
                    self->count);
    return set_path(self, ++self->count, why) && output_switch(out, self->path.bytes, why);
}

static bool for_each_file(numbered_files *self, later_step step, failure *why)
{
    for (uint64_t number = 1; number <= self->count; number++)
        if (!set_path(self, number, why) || !safe_file_later(self->path.bytes, step, why))
            return false;
    return true;
}

/* From the highest number down, so that what a kill leaves still counts up from 1. */
static bool remove_older(const numbered_files *self, failure *why)
{
    for (size_t i = found_count(self); i-- > 0;) {
        const numbered_name *name = found_at(self, i);
        bool is_new = is_named_as_ours(self, name) && name->number <= self->count;
        if (name->is_of_a_run && !is_new && unlinkat(self->descriptor, name->text, 0) != 0 &&
            errno != ENOENT && errno != EISDIR)
            return fail_errno(why, "cannot remove the older %s/%s", self->folder, name->text);
    }
    return true;
}

static bool add_marker(const numbered_files *self, failure *why)
{
    int marker =
        openat(self->descriptor, UNFINISHED_MARKER, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    return (marker >= 0 ? close(marker) == 0 : errno == EEXIST) ||
           fail_errno(why, "cannot create %s/" UNFINISHED_MARKER, self->folder);
}

static bool remove_marker(const numbered_files *self, failure *why)
{
    return unlinkat(self->descriptor, UNFINISHED_MARKER, 0) == 0 ||
           fail_errno(why, "cannot remove %s/" UNFINISHED_MARKER, self->folder);
}

/* Where there is an older corpus to lose, each step is on disk before the next begins. */
static bool publish(numbered_files *self, failure *why)
{
    if (!scan_folder(self, why))
        return false;
    bool is_new = true;
    for (size_t i = 0; i < found_count(self); i++)
        is_new &= found_at(self, i)->is_partial || !found_at(self, i)->is_of_a_run;
    return (is_new || (for_each_file(self, LATER_START_STORING, why) &&
                       for_each_file(self, LATER_STORE, why))) &&
           add_marker(self, why) && (is_new || store_folder(self->folder, why)) &&
           for_each_file(self, LATER_NAME, why) && remove_older(self, why) &&
           (is_new || store_folder(self->folder, why)) && remove_marker(self, why) &&
           (is_new || store_folder(self->folder, why));
}

bool numbered_files_close(numbered_files *self, output *out, output_ending ending, failure *why)
{
    bool publishes = self->folder && ending == OUTPUT_COMPLETE;
    bool is_closed = output_close(out, publishes ? OUTPUT_UNNAMED : ending, why) &&
                     (!publishes || publish(self, why));
    if (self->is_open)
        (void)close(self->descriptor);
    buffer_free(&self->path);
    buffer_free(&self->found);
    return is_closed;
}
