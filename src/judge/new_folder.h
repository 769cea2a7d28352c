/* A folder that starts empty and is filled with files, or else is left as it was found. */
#ifndef JUDGE_NEW_FOLDER_H
#define JUDGE_NEW_FOLDER_H

#include "base/buffer.h"
#include "base/failure.h"

typedef struct new_folder {
    const char *root;
    buffer text;    /* for the caller to fill: that of the next file */
    buffer path;    /* the one at hand */
    buffer created; /* as io/folders.h keeps it */
} new_folder;

/* Refuses a folder that is not empty. Call new_folder_close whatever this returns. */
bool new_folder_open(new_folder *self, const char *root, failure *why);

/* Appends to `text`, and returns `self`. */
static inline new_folder *new_folder_add(new_folder *self, span text)
{
    buffer_append(&self->text, text.at, text.length);
    return self;
}

/* Writes `text` to a path below the root, makes the folders that it needs, and empties `text`. It
 * fails if the caller has blocked SIGINT or SIGTERM and one has come, so that the folder can be
 * tidied. */
bool new_folder_save(new_folder *self, failure *why, const char *path_format, ...)
    PRINTF_LIKE(3, 4);

/* Unless `is_kept`, removes all that was made. */
void new_folder_close(new_folder *self, bool is_kept);

#endif
