#include "scratch.h"

#include <errno.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "check.h"

enum { OPEN_FOLDERS = 16, READ_SIZE = 1 << 16 };

static char origin[PATH_MAX];
static char folder[PATH_MAX];

int scratch_enter(void **state)
{
    (void)state;
    const char *parent = getenv("TMPDIR");
    char name[PATH_MAX];
    (void)snprintf(name, sizeof name, "%s/treecolor-test-XXXXXX",
                   parent && *parent ? parent : "/tmp");
    bool entered = getcwd(origin, sizeof origin) && mkdtemp(name) && chdir(name) == 0 &&
                   getcwd(folder, sizeof folder);
    return entered ? 0 : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

int scratch_leave(void **state)
{
    (void)state;
    return chdir(origin) == 0 ? nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) : -1;
}

void scratch_write(const char *path, span bytes)
{
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        char parent[PATH_MAX];
        (void)snprintf(parent, sizeof parent, "%.*s", (int)(slash - path), path);
        REQUIRE(mkdir(parent, 0777) == 0 || errno == EEXIST);
    }
    (void)unlink(path); /* some file systems wait for the disk when a file is rewritten */
    FILE *file = fopen(path, "we");
    CHECK(file, "cannot create %s", path);
    REQUIRE(bytes.length == 0 || fwrite(bytes.at, bytes.length, 1, file) == 1);
    REQUIRE(fclose(file) == 0);
}

buffer scratch_read(const char *path)
{
    FILE *file = fopen(path, "re");
    CHECK(file, "cannot open %s", path);
    buffer contents = {0};
    while (!feof(file)) {
        char *room = buffer_reserve(&contents, READ_SIZE);
        REQUIRE(room && !ferror(file));
        contents.length += fread(room, 1, READ_SIZE, file);
    }
    REQUIRE(fclose(file) == 0 && buffer_text(&contents));
    return contents;
}

bool scratch_exists(const char *path)
{
    return access(path, F_OK) == 0;
}
