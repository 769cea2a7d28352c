#include "cli/shard.h"

#include <inttypes.h>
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
static bool check_is_outside(const char *output_path, const arguments *given, failure *why)
{
    char located[PATH_MAX];
    locate_output(output_path, located);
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
    const char *summary = argument(given, "summary");
    if (!parse_shard(text, &shard, &shards, why) ||
        !check_is_outside(argument(given, "output"), given, why) ||
        (summary && !check_is_outside(summary, given, why)))
        return false;
    if (shards > inputs->count)
        say("warning: %" PRIu64 " shards for %zu file%s leaves some empty, since a file is never "
            "split",
            shards, inputs->count, plural(inputs->count));
    listing_keep_shard(inputs, shard, shards);
    *is_first = shard == 1;
    return true;
}
