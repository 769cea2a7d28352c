#include "bench/inputs.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "gen/corpus.h"
#include "io/descriptor.h"
#include "io/safe_file.h"

typedef struct nameless_file {
    int descriptor;
    char path[32];
} nameless_file;

static bool open_nameless(nameless_file *file, failure *why)
{
    file->descriptor = open_nameless_file(why);
    (void)snprintf(file->path, sizeof file->path, "/dev/fd/%d", file->descriptor);
    return file->descriptor >= 0;
}

bool use_own_corpus(listing *inputs, uint64_t size, unsigned threads, failure *why)
{
    nameless_file file;
    corpus_plan plan = {.recipe = gen_recipe_default(),
                        .format = FORMAT_JSON,
                        .is_sized = true,
                        .amount = size,
                        .path = file.path,
                        .threads = threads};
    listing_free(inputs);
    return open_nameless(&file, why) && corpus_write(&plan, why) &&
           listing_add(inputs, file.path, why);
}

static bool copy_all(int from, const char *name, int to, failure *why)
{
    char bytes[32 * 1024];
    for (ssize_t length; (length = read(from, bytes, sizeof bytes)) != 0;) {
        if (length < 0 && errno != EINTR)
            return fail_errno(why, "cannot read %s", name);
        if (length > 0 && !write_all(to, bytes, (size_t)length))
            return fail_errno(why, "cannot copy %s to a temporary file", name);
    }
    return true;
}

static bool copy_stream(const char *path, int to, failure *why)
{
    if (is_standard_stream(path))
        return copy_all(STDIN_FILENO, "standard input", to, why);
    int from = open(path, O_RDONLY | O_CLOEXEC);
    if (from < 0)
        return fail_errno(why, "cannot read %s", path);
    bool is_copied = copy_all(from, path, to, why);
    (void)close(from);
    return is_copied;
}

bool copy_streams(listing *inputs, failure *why)
{
    for (size_t i = 0; i < inputs->count; i++) {
        const listed_file *input = &inputs->files[i];
        bool exists = input->inode != 0;
        if (!is_standard_stream(input->path) && (input->is_regular || !exists))
            continue;
        nameless_file copy;
        if (!open_nameless(&copy, why) || !copy_stream(input->path, copy.descriptor, why) ||
            !listing_add(inputs, copy.path, why))
            return false;
        inputs->files[i] = inputs->files[inputs->count - 1];
        listing_remove(inputs, inputs->count - 1);
    }
    return true;
}
