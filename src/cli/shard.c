#include "cli/shard.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/number.h"
#include "cli/messages.h"
#include "io/safe_file.h"
#include "report/prose.h"

static bool parse_shard(const char *text, uint64_t *shard, uint64_t *shards, failure *why)
{
    const char *slash = read_digits(text, text + strlen(text), shard);
    if (*slash == '/' && number_parse_count(slash + 1, shards) && *shard >= 1 && *shard <= *shards)
        return true;
    return fail(why, FAILURE_USAGE, "--shard must be K/N with K from 1 to N, not '%s'", text);
}

/* The absolute path, free of links, of the output or else of the folder that it will be in. */
static bool locate_output(const char *path, char located[PATH_MAX])
{
    if (is_standard_stream(path))
        return realpath("/dev/stdout", located) != NULL;
    char folder[PATH_MAX];
    const char *slash = strrchr(path, '/');
    (void)snprintf(folder, sizeof folder, "%.*s.", slash ? (int)(slash + 1 - path) : 0, path);
    return realpath(path, located) || realpath(folder, located);
}

static bool lies_inside(const char *located, const char *directory)
{
    char root[PATH_MAX];
    struct stat status;
    if (!realpath(directory, root) || stat(root, &status) != 0 || !S_ISDIR(status.st_mode))
        return false;
    size_t length = strcmp(root, "/") == 0 ? 0 : strlen(root);
    return strncmp(located, root, length) == 0 &&
           (located[length] == '/' || located[length] == '\0');
}

/* One shard's output would change the list that the next one divides. */
static bool check_output_is_outside(const arguments *given, failure *why)
{
    char located[PATH_MAX];
    if (!locate_output(argument(given, "output"), located))
        return true;
    for (size_t i = 0; i < given->operand_count; i++)
        if (lies_inside(located, given->operands[i]))
            return fail(why, FAILURE_USAGE,
                        "with --shard the output must lie outside the input directory %s, or the "
                        "shards would see different files",
                        given->operands[i]);
    return true;
}

bool keep_shard(listing *inputs, const arguments *given, bool *is_first, failure *why)
{
    const char *text = argument(given, "shard");
    if (!text)
        return true;
    uint64_t shard = 0;
    uint64_t shards = 0;
    if (!parse_shard(text, &shard, &shards, why) || !check_output_is_outside(given, why))
        return false;
    if (shards > inputs->count)
        say("warning: %" PRIu64 " shards for %zu file%s leaves some empty, since a file is never "
            "split",
            shards, inputs->count, plural(inputs->count));
    listing_keep_shard(inputs, shard, shards);
    *is_first = shard == 1;
    return true;
}
