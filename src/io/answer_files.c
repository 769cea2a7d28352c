#include "io/answer_files.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

const char *find_answer_file(const char *test, arena *memory)
{
    static const char *const endings[] = {".ans", ".out", ".ANS", ".OUT"};
    span name = span_of(test);
    const char *compression = span_end(without_compression_ending(name));
    for (size_t i = 0; is_named_as_test(name) && i < 2 * COUNT_OF(endings); i++) {
        char path[PATH_MAX];
        struct stat status;
        if (i % 2 && !*compression)
            continue;
        (void)snprintf(path, sizeof path, "%.*s%s%s", (int)stem_of(name).length, test,
                       endings[i / 2], i % 2 ? compression : "");
        if (lstat(path, &status) == 0)
            return arena_copy(memory, span_of(path)).at;
    }
    return NULL;
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool is_among(const buffer *sorted, const char *path)
{
    return sorted->length > 0 && bsearch((const void *)&path, sorted->bytes,
                                         sorted->length / sizeof path, sizeof path, compare_paths);
}

bool listing_pair_answers(listing *inputs, failure *why)
{
    buffer paired = {0};
    for (listed_file *file = inputs->files; file < inputs->files + inputs->count; file++) {
        if (!file->bytes.at && (file->answers = find_answer_file(file->path, &inputs->paths)))
            buffer_append(&paired, (const void *)&file->answers, sizeof file->answers);
        file->was_found &= !file->answers; /* so it needs a row even if it holds no case */
    }
    if (paired.length > 0)
        qsort(paired.bytes, paired.length / sizeof(char *), sizeof(char *), compare_paths);

    for (size_t i = inputs->count; i-- > 0;)
        if (is_among(&paired, inputs->files[i].path))
            listing_remove(inputs, i);
    buffer others = {0};
    omission each;
    for (span rest = buffer_span(&inputs->left_out); omission_take(&rest, &each);)
        if (!is_among(&paired, each.path))
            (void)omission_add(&others, span_of(each.path), each.reason);
    buffer_free(&inputs->left_out);
    inputs->left_out = others;
    bool has_failed = paired.failed || others.failed || inputs->paths.failed;
    buffer_free(&paired);
    return !has_failed || fail_memory(why);
}
