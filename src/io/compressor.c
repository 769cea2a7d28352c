#include "io/compressor.h"

#include "io/zstd_checksum.h"

#ifdef HAVE_LIBARCHIVE

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>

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
    return (kind == CONTAINER_ZSTD ? archive_write_add_filter_zstd(writer)
                                   : archive_write_add_filter_bzip2(writer)) == ARCHIVE_OK;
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

static bool compress_by_libarchive(container kind, span text, buffer *to, failure *why)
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

#else

static bool compress_by_libarchive(container kind, span text, buffer *to, failure *why)
{
    (void)text;
    (void)to;
    return fail(why, FAILURE_SYSTEM,
                "this build cannot write %s files; install libarchive-dev and build again",
                container_name(kind));
}

#endif

bool compressor_run(compressor *self, container kind, span text, failure *why)
{
    self->bytes.length = 0;
    if (kind != CONTAINER_GZIP) {
        if (!compress_by_libarchive(kind, text, &self->bytes, why))
            return false;
        if (kind == CONTAINER_ZSTD)
            zstd_add_checksum(&self->bytes, text);
        return !self->bytes.failed || fail_memory(why);
    }
    if (!self->bgzf)
        self->bgzf = bgzf_writer_new();
    return (self->bgzf && bgzf_compress(self->bgzf, text, &self->bytes)) || fail_memory(why);
}

void compressor_free(compressor *self)
{
    bgzf_writer_free(self->bgzf);
    buffer_free(&self->bytes);
}
