/* Making the folders that a path needs, and undoing that. */
#ifndef IO_FOLDERS_H
#define IO_FOLDERS_H

#include "base/buffer.h"
#include "base/failure.h"

/* `made` lists what was created, in order: paths that each end in a NUL. */

/* Makes every folder before the last slash of `path`. `made` may be NULL. */
bool make_parent_folders(const char *path, buffer *made, failure *why);

/* Adds a path to `made`, or without memory removes it at once. */
bool note_made(const char *path, buffer *made, failure *why);

void remove_made(const buffer *made);

/* Waits until the names in a folder are on disk. */
bool store_folder(const char *path, failure *why);

/* Removes a folder and all in it, as far as that can be done. It follows no link. */
void remove_folder(const char *path);

/* These two compare real paths. */
static inline bool path_is_below(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && path[length] == '/';
}

static inline bool path_is_at_or_below(const char *path, const char *place)
{
    return strcmp(path, place) == 0 || path_is_below(path, place);
}

#endif
