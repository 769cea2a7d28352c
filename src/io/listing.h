/* The files that a command's inputs stand for, in the order in which they are read, and which
 * files of a directory or an archive are left out. */
#ifndef IO_LISTING_H
#define IO_LISTING_H

#include <stdint.h>
#include <sys/stat.h>

#include "base/arena.h"
#include "base/buffer.h"
#include "base/failure.h"
#include "io/container.h"

/* The usual ones, for messages. */
#define INPUT_EXTENSIONS ".jsonl, .json, .txt, .csv or .in"

/* Why the file at `path`, relative to its directory or archive, is left out; NULL if it is not. */
const char *reason_to_leave_out(span path);

#define REASON_HIDDEN "hidden"

/* A folder that holds this file is unreadable, with this cause; see numbered_files.h. It is also
 * the reason given for the file itself. */
#define UNFINISHED_MARKER "treecolor-unfinished"
extern const char cause_unfinished[];

/* A file that was not read, or not to its end, and why. */
typedef struct file_note {
    const char *path;
    const char *reason;
} file_note;

/* A list of file notes is a buffer with each path and reason in turn, and a NUL after each. */
bool file_note_add(buffer *list, span path, const char *reason);

/* Takes the first from the text of such a list. Returns false if there is none. */
bool file_note_take(span *rest, file_note *first);

size_t file_note_count(const buffer *list);

typedef struct listed_file {
    const char *path;    /* "-" for standard input */
    const char *cause;   /* why it is known to be unreadable, or NULL */
    const char *answers; /* the path of a test's answer file, if the user wants it read */
    span bytes;          /* if it is in memory, and `path` is only a name */
    uint64_t size;       /* 0 if it is not known */
    dev_t device;
    ino_t inode;
    int copy; /* with `has_copy`, a descriptor that is read in its place */
    bool has_copy;
    bool is_regular;
    bool was_found; /* in a directory, not named by the user */
} listed_file;

/* A zeroed listing is empty. */
typedef struct listing {
    listed_file *files;
    size_t count;
    buffer left_out; /* of file notes */
    buffer storage;  /* of `files` */
    arena paths;
} listing;

/* Adds a file, "-", or the inputs below a directory in byte order of their paths. Fails only
 * without memory: what cannot be read is listed all the same, to be reported in its turn. */
bool listing_add(listing *self, const char *path, failure *why);

/* Adds bytes that stay the caller's, or a path that is only to get a row with this cause. */
bool listing_add_bytes(listing *self, const char *name, span bytes, failure *why);
bool listing_add_unreadable(listing *self, const char *path, const char *cause, failure *why);

void listing_remove(listing *self, size_t index);
void listing_truncate(listing *self, size_t count);

/* Keeps the `shard`-th, from 1, of `shards` runs of consecutive files, balanced by size. */
void listing_keep_shard(listing *self, uint64_t shard, uint64_t shards);

/* The size of all files together, or 0 if some pipe makes that unknown. */
uint64_t listing_size(const listing *self);

void listing_free(listing *self);

#endif
