#include "io/fetcher.h"

#include "io/descriptor.h"
#include "io/file_stream.h"
#include "io/gzip_format.h"

static size_t read_stored(const piece *claimed, char *to, failure *why)
{
    ssize_t got = read_all_at(claimed->descriptor, to, claimed->stored, claimed->offset);
    if (got < 0)
        fail_errno(why, "cannot read");
    else if ((size_t)got < claimed->stored)
        fail(why, FAILURE_DAMAGE, FILE_CHANGED);
    return got < 0 ? 0 : (size_t)got;
}

/* Inflates the block at the start of `stored`, and steps past it. */
static bool inflate_block(fetcher *self, span *stored, inflate_window *window, failure *why)
{
    bgzf_block block;
    if (!bgzf_read_header(*stored, &block) || block.size > stored->length)
        return fail(why, FAILURE_DAMAGE, FILE_CHANGED);
    const char *start = window->out;
    const char *trailer = stored->at + block.size - GZIP_TRAILER;
    window->in = stored->at + block.header;
    window->in_end = trailer;
    window->crc = 0;
    *stored = span_between(stored->at + block.size, span_end(*stored));

    inflate_status status = self->inflater->run_whole(self->state, window);
    if (status == INFLATE_NO_MEMORY)
        return fail_memory(why);
    if (status != INFLATE_END || window->in != trailer)
        return fail(why, FAILURE_DAMAGE, GZIP_BAD_DATA);
    return gzip_check_trailer(trailer, window->crc, (uint64_t)(window->out - start), why);
}

size_t fetch_piece(fetcher *self, const piece *claimed, char *to, failure *why)
{
    if (!claimed->is_bgzf)
        return read_stored(claimed, to, why);

    bool is_in_file = claimed->descriptor >= 0;
    if (!self->state)
        self->state = self->inflater->create();
    if (!self->state || (is_in_file && !buffer_reserve(&self->stored, claimed->stored))) {
        fail_memory(why);
        return 0;
    }
    span stored = is_in_file
                      ? (span){self->stored.bytes, read_stored(claimed, self->stored.bytes, why)}
                      : buffer_span(&claimed->copy);
    inflate_window window = {.out = to, .out_end = to + claimed->length};
    while (stored.length > 0 && inflate_block(self, &stored, &window, why))
        ;
    if (window.out < window.out_end)
        fail(why, FAILURE_DAMAGE, FILE_CHANGED);
    return (size_t)(window.out - to);
}

void fetcher_free(fetcher *self)
{
    if (self->state)
        self->inflater->destroy(self->state);
    buffer_free(&self->stored);
}
