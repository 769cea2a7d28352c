#include "io/gzip/inflater.h"

#include <stdlib.h>
#include <zlib.h>

#include "base/compiler.h"

#ifdef HAVE_ISAL
#include <isa-l/igzip_lib.h>

static void *isal_create(void)
{
    return malloc(sizeof(struct inflate_state));
}

static void isal_start(void *state)
{
    struct inflate_state *stream = state;
    isal_inflate_init(stream);
    stream->crc_flag = ISAL_GZIP_NO_HDR; /* sums the output, and leaves the trailer alone */
}

static inflate_status isal_call(int (*inflate_with)(struct inflate_state *),
                                struct inflate_state *stream, inflate_cursor *cursor)
{
    stream->next_in = (uint8_t *)cursor->in;
    stream->avail_in = (uint32_t)(cursor->in_end - cursor->in);
    stream->next_out = (uint8_t *)cursor->out;
    stream->avail_out = (uint32_t)(cursor->out_end - cursor->out);
    int status = inflate_with(stream);
    cursor->in = (const char *)stream->next_in;
    cursor->out = (char *)stream->next_out;
    cursor->crc = stream->crc;
    if (status != ISAL_DECOMP_OK)
        return INFLATE_DAMAGED;
    if (stream->block_state != ISAL_BLOCK_FINISH)
        return INFLATE_MORE;
    cursor->in -= stream->read_in_length / 8; /* whole bytes still in its bit buffer */
    return INFLATE_END;
}

static inflate_status isal_run(void *state, inflate_cursor *cursor)
{
    return isal_call(isal_inflate, state, cursor);
}

static inflate_status isal_run_whole(void *state, inflate_cursor *cursor)
{
    isal_start(state);
    return isal_call(isal_inflate_stateless, state, cursor);
}
#endif

static void *zlib_create(void)
{
    z_stream *stream = calloc(1, sizeof *stream);
    if (stream && inflateInit2(stream, -MAX_WBITS) != Z_OK) {
        free(stream);
        return NULL;
    }
    return stream;
}

static void zlib_destroy(void *state)
{
    if (state)
        (void)inflateEnd(state);
    free(state);
}

static void zlib_start(void *state)
{
    (void)inflateReset(state); /* fails only on a stream that was never set up */
}

static inflate_status zlib_run(void *state, inflate_cursor *cursor)
{
    z_stream *stream = state;
    stream->next_in = (Bytef *)cursor->in;
    stream->avail_in = (uInt)(cursor->in_end - cursor->in);
    stream->next_out = (Bytef *)cursor->out;
    stream->avail_out = (uInt)(cursor->out_end - cursor->out);
    int status = inflate(stream, Z_NO_FLUSH);
    cursor->crc = (uint32_t)crc32(cursor->crc, (const Bytef *)cursor->out,
                                  (uInt)((char *)stream->next_out - cursor->out));
    cursor->in = (const char *)stream->next_in;
    cursor->out = (char *)stream->next_out;
    switch (status) {
    case Z_OK:
    case Z_BUF_ERROR:
        return INFLATE_MORE;
    case Z_STREAM_END:
        return INFLATE_END;
    case Z_MEM_ERROR:
        return INFLATE_NO_MEMORY;
    default:
        return INFLATE_DAMAGED;
    }
}

static inflate_status zlib_run_whole(void *state, inflate_cursor *cursor)
{
    zlib_start(state);
    return zlib_run(state, cursor);
}

const inflater *inflater_at(size_t index)
{
    static const inflater inflaters[] = {
#ifdef HAVE_ISAL
        {"isal", isal_create, free, isal_start, isal_run, isal_run_whole},
#endif
        {"zlib", zlib_create, zlib_destroy, zlib_start, zlib_run, zlib_run_whole},
    };
    return index < COUNT_OF(inflaters) ? &inflaters[index] : NULL;
}
