/* Text is compressed in pieces of a fixed length, each by itself, so that the bytes depend on
 * nothing but the text. Gzip, zstd, xz and bzip2 all read such pieces, laid end to end, as one
 * stream. Gzip is written as BGZF.
 *
 * The pieces form a ring. The output's owner fills and queues them, any thread compresses them, and
 * whichever finds the oldest one ready writes it. So the file has one writer at a time, but the
 * owner need not wait for it. When the ring is full the owner works on pieces too, so it needs no
 * help and memory is bounded. */
#include "io/output.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#ifdef HAVE_LIBARCHIVE
#include <archive.h>
#include <archive_entry.h>
#endif
#ifdef HAVE_ZSTD
#include <zstd.h>
#include <zstd_errors.h>
#endif

#include "io/container.h"
#include "io/gzip/framing.h"
#include "io/safe_file.h"
#include "sched/sched.h"

enum { PIECE_TEXT = 4 * BGZF_BLOCK_TEXT, PIECES_PER_THREAD = 4 };

/* For one thread at a time. A zeroed one is ready. */
typedef struct compressor {
    bgzf_writer *bgzf;
    struct ZSTD_CCtx_s *zstd;
} compressor;

typedef struct piece {
    buffer text;
    buffer bytes;
    buffer next_path; /* if the file ends with this piece */
    failure why;
    bool is_compressed;
} piece;

struct output {
    safe_file file;
    container compression;
    bool is_terminal;
    bool is_finished;
    buffer end_marker; /* an empty piece, without which an empty file would be no valid one */
    size_t capacity;   /* of `ring` and `compressors` */
    piece *ring;

    pthread_mutex_t lock; /* for what follows, and each piece's `is_compressed` */
    pthread_cond_t progress;
    failure why;      /* of a piece; none is written after it */
    uint64_t written; /* pieces so far */
    uint64_t claimed;
    uint64_t queued; /* the piece with this number is being filled */
    size_t busy;
    compressor compressors[]; /* from `busy` on, a stack of idle ones */
};

#ifdef HAVE_LIBARCHIVE

static la_ssize_t keep_bytes(struct archive *writer, void *to, const void *bytes, size_t length)
{
    if (buffer_append(to, bytes, length))
        return (la_ssize_t)length;
    archive_set_error(writer, ENOMEM, "out of memory");
    return -1;
}

/* A warning here means that libarchive would start another program, so it counts as a failure.
 * The higher levels of xz spend more on clearing their tables than on a piece. */
static bool choose_filter(struct archive *writer, container kind)
{
    if (kind == CONTAINER_XZ)
        return archive_write_add_filter_xz(writer) == ARCHIVE_OK &&
               archive_write_set_filter_option(writer, "xz", "compression-level", "1") ==
                   ARCHIVE_OK;
    return kind == CONTAINER_BZIP2 && archive_write_add_filter_bzip2(writer) == ARCHIVE_OK;
}

static bool write_stream(struct archive *writer, struct archive_entry *entry, span text, buffer *to)
{
    archive_entry_set_filetype(entry, AE_IFREG);
    if (archive_write_set_format_raw(writer) != ARCHIVE_OK ||
        archive_write_set_bytes_per_block(writer, 0) != ARCHIVE_OK || /* or it pads the end */
        archive_write_open(writer, to, NULL, keep_bytes, NULL) != ARCHIVE_OK ||
        archive_write_header(writer, entry) != ARCHIVE_OK)
        return false;
    while (text.length > 0) {
        la_ssize_t taken = archive_write_data(writer, text.at, text.length);
        if (taken <= 0)
            return false;
        text = span_between(text.at + taken, span_end(text));
    }
    return archive_write_close(writer) == ARCHIVE_OK;
}

static bool compress_xz_or_bzip2(container kind, span text, buffer *to, failure *why)
{
    struct archive *writer = archive_write_new();
    struct archive_entry *entry = archive_entry_new();
    bool is_written =
        writer && entry && choose_filter(writer, kind) && write_stream(writer, entry, text, to);
    if (!is_written && (!writer || !entry || archive_errno(writer) == ENOMEM))
        fail_memory(why);
    else if (!is_written)
        fail(why, FAILURE_SYSTEM, "cannot compress with %s: %s", container_name(kind),
             archive_error_string(writer) ? archive_error_string(writer) : "no cause is named");
    archive_entry_free(entry);
    (void)archive_write_free(writer);
    return is_written;
}

#endif

#ifdef HAVE_ZSTD

/* Without the checksum, which libarchive 3.6 cannot write, most damage would go unnoticed. */
static bool compress_zstd(compressor *self, span text, buffer *bytes, failure *why)
{
    if (!self->zstd)
        self->zstd = ZSTD_createCCtx();
    size_t room = ZSTD_compressBound(text.length);
    char *to = buffer_reserve(bytes, room);
    if (!self->zstd || !to)
        return fail_memory(why);
    size_t result = ZSTD_CCtx_setParameter(self->zstd, ZSTD_c_checksumFlag, 1);
    if (!ZSTD_isError(result))
        result = ZSTD_compress2(self->zstd, to, room, text.at, text.length);
    if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation)
        return fail_memory(why);
    if (ZSTD_isError(result))
        return fail(why, FAILURE_SYSTEM, "cannot compress with zstd: %s",
                    ZSTD_getErrorName(result));
    bytes->length += result;
    return true;
}

#endif

static bool compressor_run(compressor *self, container kind, span text, buffer *to, failure *why)
{
    switch (kind) {
    case CONTAINER_GZIP:
        if (!self->bgzf)
            self->bgzf = bgzf_writer_new();
        return (self->bgzf && bgzf_compress(self->bgzf, text, to)) || fail_memory(why);
#ifdef HAVE_ZSTD
    case CONTAINER_ZSTD:
        return compress_zstd(self, text, to, why);
#endif
#ifdef HAVE_LIBARCHIVE
    case CONTAINER_XZ:
    case CONTAINER_BZIP2:
        return compress_xz_or_bzip2(kind, text, to, why);
#endif
    default:
        return fail(
            why, FAILURE_SYSTEM, "this build cannot write %s files; install %s and build again",
            container_name(kind), kind == CONTAINER_ZSTD ? "libzstd-dev" : "libarchive-dev");
    }
}

static void compressor_free(compressor *self)
{
    bgzf_writer_free(self->bgzf);
#ifdef HAVE_ZSTD
    (void)ZSTD_freeCCtx(self->zstd);
#endif
}

static bool make_end_marker(output *self, failure *why)
{
    if (self->compression == CONTAINER_GZIP)
        return buffer_append(&self->end_marker, bgzf_end_marker().at, bgzf_end_marker().length) ||
               fail_memory(why);
    return self->compression == CONTAINER_NONE ||
           compressor_run(self->compressors, self->compression, span_of(""), &self->end_marker,
                          why);
}

static void output_free(output *self)
{
    for (size_t i = 0; self->ring && i < self->capacity; i++) {
        compressor_free(&self->compressors[i]);
        buffer_free(&self->ring[i].text);
        buffer_free(&self->ring[i].bytes);
        buffer_free(&self->ring[i].next_path);
    }
    pthread_cond_destroy(&self->progress);
    pthread_mutex_destroy(&self->lock);
    buffer_free(&self->end_marker);
    free(self->ring);
    free(self);
}

output *output_open_as(const char *path, container compression, unsigned threads, failure *why)
{
    size_t width = compression == CONTAINER_NONE ? 1 : team_width(threads);
    size_t capacity = width > 1 ? width * PIECES_PER_THREAD : 1;
    output *self = calloc(1, sizeof *self + capacity * sizeof self->compressors[0]);
    if (!self) {
        fail_memory(why);
        return NULL;
    }
    *self = (output){.compression = compression,
                     .capacity = capacity,
                     .ring = calloc(capacity, sizeof(piece)),
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .progress = PTHREAD_COND_INITIALIZER};
    if ((self->ring || fail_memory(why)) && make_end_marker(self, why) &&
        safe_file_open(&self->file, path, why)) {
        self->is_terminal = isatty(self->file.descriptor);
        return self;
    }
    output_free(self);
    return NULL;
}

output *output_open(const char *path, unsigned threads, failure *why)
{
    return output_open_as(path, compression_by_extension(span_of(path ? path : "")), threads, why);
}

bool output_is_terminal(const output *self)
{
    return self->is_terminal;
}

bool output_is_partial(const output *self)
{
    return self->file.partial_name.length > 0;
}

static piece *piece_at(const output *self, uint64_t number)
{
    return &self->ring[number % self->capacity];
}

/* Call it with the lock, which it releases meanwhile. Returns false if no piece waits. */
static bool compress_next(output *self)
{
    if (self->claimed == self->queued)
        return false;
    piece *next = piece_at(self, self->claimed++);
    compressor with = self->compressors[self->busy++];
    pthread_mutex_unlock(&self->lock);
    if (next->text.length > 0)
        (void)compressor_run(&with, self->compression, buffer_span(&next->text), &next->bytes,
                             &next->why);
    pthread_mutex_lock(&self->lock);
    self->compressors[--self->busy] = with;
    next->is_compressed = true;
    pthread_cond_signal(&self->progress);
    return true;
}

static bool switch_file(output *self, const char *path, failure *why)
{
    return safe_file_write(&self->file, buffer_span(&self->end_marker), why) &&
           safe_file_close(&self->file, false, why) && safe_file_open(&self->file, path, why);
}

static bool write_piece(output *self, piece *done)
{
    return done->why.kind == FAILURE_NONE &&
           safe_file_write(&self->file, buffer_span(&done->bytes), &done->why) &&
           (done->next_path.length == 0 || switch_file(self, done->next_path.bytes, &done->why));
}

/* Call it like compress_next. Returns false unless the oldest piece waits to be written. */
static bool write_next(output *self)
{
    piece *oldest = piece_at(self, self->written);
    if (!oldest->is_compressed)
        return false;
    oldest->is_compressed = false; /* which keeps other writers out */
    pthread_mutex_unlock(&self->lock);
    bool is_written = write_piece(self, oldest);
    oldest->text.length = oldest->bytes.length = oldest->next_path.length = 0;
    pthread_mutex_lock(&self->lock);
    if (is_written)
        self->written++;
    else
        self->why = oldest->why;
    pthread_cond_signal(&self->progress);
    return true;
}

static void work_on_pieces(void *context)
{
    output *self = context;
    pthread_mutex_lock(&self->lock);
    while (write_next(self) || compress_next(self))
        continue;
    pthread_mutex_unlock(&self->lock);
}

static void serve(void *context, unsigned worker, unsigned granted)
{
    (void)worker;
    (void)granted;
    work_on_pieces(context);
}

/* Within a run, its threads help. Outside one, a team is started once the owner would wait. */
static void find_help(output *self, size_t most_left)
{
    size_t width = self->capacity / PIECES_PER_THREAD;
    if (width == 0 || sched_offer(work_on_pieces, self) ||
        self->queued - self->written <= most_left)
        return;
    uint64_t waiting = self->queued - self->claimed;
    team_run((unsigned)(waiting < width ? waiting : width), serve, self);
}

/* Works or waits until at most `most_left` pieces are queued. */
static bool write_pieces(output *self, size_t most_left, failure *why)
{
    find_help(self, most_left);
    pthread_mutex_lock(&self->lock);
    while (self->why.kind == FAILURE_NONE && self->queued - self->written > most_left)
        if (!write_next(self) && !compress_next(self))
            pthread_cond_wait(&self->progress, &self->lock);
    bool is_written =
        self->why.kind == FAILURE_NONE || fail(why, self->why.kind, "%s", self->why.message);
    pthread_mutex_unlock(&self->lock);
    return is_written;
}

static bool queue_piece(output *self, failure *why)
{
    pthread_mutex_lock(&self->lock);
    self->queued++;
    pthread_mutex_unlock(&self->lock);
    return write_pieces(self, self->capacity - 1, why);
}

bool output_write(output *self, span text, failure *why)
{
    if (self->compression == CONTAINER_NONE)
        return safe_file_write(&self->file, text, why);
    while (text.length > 0) {
        buffer *filling = &piece_at(self, self->queued)->text;
        size_t room = PIECE_TEXT - filling->length;
        size_t taken = text.length < room ? text.length : room;
        if (!buffer_append(filling, text.at, taken))
            return fail_memory(why);
        if (taken == room && !queue_piece(self, why))
            return false;
        text = span_between(text.at + taken, span_end(text));
    }
    return true;
}

bool output_flush(output *self, failure *why)
{
    return (piece_at(self, self->queued)->text.length == 0 || queue_piece(self, why)) &&
           write_pieces(self, 0, why);
}

/* The switch waits in the ring, so that small files are compressed in parallel too. */
bool output_switch(output *self, const char *path, failure *why)
{
    if (self->compression == CONTAINER_NONE)
        return switch_file(self, path, why);
    return buffer_printf(&piece_at(self, self->queued)->next_path, "%s", path)
               ? queue_piece(self, why)
               : fail_memory(why);
}

bool output_finish(output *self, failure *why)
{
    if (!self || self->is_finished)
        return true;
    self->is_finished = output_flush(self, why) &&
                        safe_file_write(&self->file, buffer_span(&self->end_marker), why) &&
                        safe_file_store(&self->file, why);
    return self->is_finished;
}

bool output_close(output *self, output_ending ending, failure *why)
{
    if (!self)
        return true;
    bool is_whole = ending == OUTPUT_ABANDONED ? output_flush(self, why) : output_finish(self, why);
    bool is_closed = safe_file_close(&self->file, is_whole && ending == OUTPUT_COMPLETE, why);
    output_free(self);
    return is_whole && is_closed;
}

bool output_save(const char *path, span text, failure *why)
{
    output *self = output_open(path, 0, why);
    bool written = self && output_write(self, text, why);
    return output_close(self, written ? OUTPUT_COMPLETE : OUTPUT_ABANDONED, why) && written;
}
