#include "io/answer_names.h"

#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

#include "io/container.h"

/* A path without the extension of its compression. */
typedef struct path_parts {
    span folder; /* with its slash */
    span stem;
    span extension;
} path_parts;

static path_parts parts_of(span path)
{
    path = without_compression_extension(path);
    const char *slash = memrchr(path.at, '/', path.length);
    span name = span_between(slash ? slash + 1 : path.at, span_end(path));
    span extension = extension_of(name);
    return (path_parts){span_between(path.at, name.at), span_between(name.at, extension.at),
                        extension};
}

/* Whether the name is `prefix`, digits and `extension`. */
static bool is_numbered(path_parts name, const char *prefix, const char *extension)
{
    size_t digits = 0;
    while (digits < name.stem.length && is_digit(name.stem.at[name.stem.length - 1 - digits]))
        digits++;
    return digits > 0 && span_is(name.extension, extension) &&
           span_equals((span){name.stem.at, name.stem.length - digits}, span_of(prefix));
}

bool is_named_as_test(span path)
{
    path_parts name = parts_of(path);
    return span_is(name.extension, ".in") || is_numbered(name, "", "") ||
           is_numbered(name, "input", ".txt");
}

bool is_named_as_answers(span path)
{
    path_parts name = parts_of(path);
    return span_is(name.extension, ".ans") || span_is(name.extension, ".out") ||
           is_numbered(name, "", ".a") || is_numbered(name, "output", ".txt");
}

/* From inputN.txt. */
static answer_names output_names(path_parts test, arena *memory)
{
    span number = span_between(test.stem.at + strlen("input"), span_end(test.stem));
    answer_names names = {.count = 1, .extensions = {".txt", ".txt"}};
    names.stems[0] = arena_printf(memory, "%.*soutput%.*s", (int)test.folder.length, test.folder.at,
                                  (int)number.length, number.at);
    path_parts folder =
        parts_of((span){test.folder.at, test.folder.length - (test.folder.length > 0)});
    if (span_equals(span_between(folder.stem.at, span_end(test.folder)), span_of("input/")))
        names.stems[names.count++] =
            arena_printf(memory, "%.*soutput/output%.*s", (int)folder.folder.length,
                         folder.folder.at, (int)number.length, number.at);
    return memory->failed ? (answer_names){0} : names;
}

answer_names answer_names_of(span test, arena *memory)
{
    path_parts name = parts_of(test);
    span stem = span_between(test.at, name.extension.at);
    if (span_is(name.extension, ".in"))
        return (answer_names){2, {stem, stem}, {".ans", ".out"}};
    if (is_numbered(name, "", ""))
        return (answer_names){1, {stem}, {".a"}};
    return is_numbered(name, "input", ".txt") ? output_names(name, memory) : (answer_names){0};
}

const char *find_answer_file(const char *test, arena *memory)
{
    answer_names names = answer_names_of(span_of(test), memory);
    const char *compression = span_end(without_compression_extension(span_of(test)));
    for (size_t i = 0; i < names.count; i++) {
        char capitals[sizeof ".ans"] = {0};
        for (size_t at = 0; names.extensions[i][at]; at++)
            capitals[at] = (char)(at > 0 ? names.extensions[i][at] - 'a' + 'A' : '.');
        for (unsigned spelling = 0; spelling < (*compression ? 4U : 2U); spelling++) {
            char path[PATH_MAX];
            struct stat status;
            int length = snprintf(path, sizeof path, "%.*s%s%s", (int)names.stems[i].length,
                                  names.stems[i].at, spelling & 1 ? capitals : names.extensions[i],
                                  spelling & 2 ? compression : "");
            if ((size_t)length < sizeof path && lstat(path, &status) == 0)
                return arena_copy(memory, span_of(path)).at;
        }
    }
    return NULL;
}
