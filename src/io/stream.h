/* Bytes in order, from a file or from a layer that decodes the stream below it.
 *
 * There are two ways to get them, which may be mixed. Reading does the work at once, on the
 * caller's thread. Claiming only steps over the next part and describes it as a piece, which any
 * thread can fetch later, while the stream moves on. Every stream can be read; it can be claimed
 * from where it knows the length of a part without producing it. */
#ifndef IO_STREAM_H
#define IO_STREAM_H

#include <stdint.h>

#include "base/buffer.h"
#include "base/failure.h"
#include "base/slab.h"
#include "io/descriptor.h"

/* Bytes that are still in a regular file, or else were copied out of a pipe or another layer. */
typedef struct stored_bytes {
    const file_stamp *file; /* NULL if they are in `copy` */
    uint64_t offset;
    size_t length;
    buffer copy;
} stored_bytes;

/* What a worker keeps from one fetch to the next. It starts zeroed. */
typedef struct fetch_tools {
    buffer stored;
    buffer scratch; /* for a decoder */
} fetch_tools;

typedef struct piece piece;

/* The stream that is claimed from fills this in. */
struct piece {
    /* Writes at most `length` bytes, and returns how many. Fewer come with a failure. */
    size_t (*fetch)(piece *self, fetch_tools *tools, char *to, failure *why);
    /* Optional, after the fetch and in the stream's order: checks what depends on earlier pieces.
     * Returns how much of the text counts. Less than all comes with a failure. */
    size_t (*accept)(piece *self, failure *why);
    /* Instead of those two, for a piece without text: see stream_class. */
    void (*run_prefetch)(piece *self, fetch_tools *tools);
    size_t length; /* at most PIECE_SURPLUS more than was wanted */

    /* For those functions alone. */
    void *context;
    stored_bytes stored;
    slab *held;
    size_t first;         /* where its text starts in `held` */
    size_t first_trailer; /* the gzip members that end in it */
    size_t end_trailer;
    uint32_t crc;
};

enum { PIECE_SURPLUS = 64 << 10 }; /* a BGZF block, which cannot be divided */

/* Lets go of what it holds, and keeps only its buffer, for the next claim. */
void piece_reset(piece *self);

/* The fetch for stored bytes that are in a file, and are the text itself. */
size_t fetch_stored(piece *self, fetch_tools *tools, char *to, failure *why);

/* The stored bytes, wherever they are. They last until `tools` are next used. */
span piece_load(piece *self, fetch_tools *tools, failure *why);

void fetch_tools_free(fetch_tools *self);

typedef struct stream stream;

/* How busy the threads are, when a stream is asked for a prefetch task. */
typedef struct thread_load {
    double now;       /* in seconds */
    double idle;      /* the seconds that they have slept so far, summed */
    bool would_sleep; /* the thread that asks has nothing else to do */
} thread_load;

typedef struct stream_class {
    /* Returns how many bytes it gave. None, or setting `failure`, ends the stream. */
    size_t (*read)(stream *self, char *to, size_t room);
    /* Optional: see stream_claim. */
    bool (*claim)(stream *self, size_t wanted, piece *claimed);
    /* Optional, both or neither. A prefetch task is a piece without text: running it, at any time
     * and in any order, does work that the stream would otherwise have to do as it is read. The
     * stream may be freed before that, unless it is the file itself. */
    bool (*start_prefetch)(stream *self, thread_load load, piece *prefetch);
    /* Whether reading on just now would do a prefetch task's work over again. */
    bool (*awaits_prefetch)(stream *self);
    void (*free)(stream *self);
} stream_class;

/* The first member of each kind of stream. */
struct stream {
    const stream_class *class;
    stream *below;
    buffer ahead; /* peeked at, from `ahead_used` on */
    size_t ahead_used;
    bool has_ended;
    failure failure; /* why it ended early; what it gave before that is still good */
};

/* Allocates a zeroed stream of `size` bytes, or returns NULL. */
void *stream_new(const stream_class *class, size_t size, stream *below);

/* Frees this layer alone, and returns the one below. */
stream *stream_free(stream *self);

/* Returns at least one byte, or none at the end. */
size_t stream_read(stream *self, char *to, size_t room);

/* The first bytes of a stream that has not been read: at least `wanted`, if it has so many. */
span stream_peek(stream *self, size_t wanted);

/* Makes a piece of about the next `wanted` bytes. `claimed` must be zeroed or reset. Returning
 * false only means that what comes next must be read. */
bool stream_claim(stream *self, size_t wanted, piece *claimed);

/* These two ask this layer, and then those below it. */
bool stream_start_prefetch(stream *self, thread_load load, piece *prefetch);
bool stream_awaits_prefetch(stream *self);

/* For a layer whose input has ended: if that was a failure, takes it on and returns true. */
bool stream_inherit_failure(stream *self);

#endif
