/* The files that a command's inputs stand for, in the order in which they are read. */
#ifndef IO_LISTING_H
#define IO_LISTING_H

#include <sys/stat.h>

#include "base/arena.h"
#include "base/failure.h"
#include "io/selection.h"

typedef struct listed_file {
    const char *path;  /* "-" for standard input */
    const char *cause; /* why a directory gave no files, or NULL */
    uint64_t size;     /* 0 if it is not known */
    dev_t device;
    ino_t inode;
    bool is_regular;
    bool was_found; /* in a directory, not named by the user */
} listed_file;

/* A zeroed listing is empty. */
typedef struct listing {
    listed_file *files;
    size_t count;
    omissions left_out;
    buffer storage; /* of `files` */
    arena paths;
} listing;

/* Adds a file, "-", or the inputs below a directory in byte order of their paths. Fails only
 * without memory: what cannot be read is listed all the same, to be reported in its turn. */
bool listing_add(listing *self, const char *path, failure *why);

void listing_remove(listing *self, size_t index);

/* Keeps the `shard`-th, from 1, of `shards` runs of consecutive files, balanced by size. */
void listing_keep_shard(listing *self, uint64_t shard, uint64_t shards);

/* The size of all files together, or 0 if some pipe makes that unknown. */
uint64_t listing_size(const listing *self);

void listing_free(listing *self);

#endif
