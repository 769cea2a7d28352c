/* Raw DEFLATE and its checksum, from zlib or ISA-L. The gzip framing is ours, so that both accept
 * the same files. */
#ifndef IO_GZIP_INFLATER_H
#define IO_GZIP_INFLATER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* An inflater may take this many bytes beyond the end of a stream, and then hands them back. So
 * the bytes that it consumed last must stay in place before `in`. */
enum { INFLATER_OVERREAD = 8 };

typedef struct inflate_cursor {
    const char *in;
    const char *in_end;
    char *out;
    char *out_end;
    uint32_t crc; /* of the stream's output so far; the caller starts it at 0 */
} inflate_cursor;

typedef enum inflate_status {
    INFLATE_MORE, /* it needs input, or room */
    INFLATE_END,
    INFLATE_DAMAGED,
    INFLATE_NO_MEMORY
} inflate_status;

typedef struct inflater {
    const char *name;
    void *(*create)(void);
    void (*destroy)(void *state);
    void (*start)(void *state);
    /* Advances `in` and `out`, neither of which may span 4 GiB. */
    inflate_status (*run)(void *state, inflate_cursor *cursor);
    /* The same for a whole stream at once, which is quicker. It needs no `start`. */
    inflate_status (*run_whole)(void *state, inflate_cursor *cursor);
} inflater;

/* The inflaters of this build, fastest first; NULL after the last. */
const inflater *inflater_at(size_t index);

#endif
