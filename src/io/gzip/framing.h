/* The framing of gzip (RFC 1952): a file is a run of members, each a header, DEFLATE data, and a
 * trailer with the CRC and length of its text. BGZF is gzip whose members, called blocks, hold
 * at most 64 KiB and state their own size, so that they can be compressed and inflated in
 * parallel. */
#ifndef IO_GZIP_FRAMING_H
#define IO_GZIP_FRAMING_H

#include <stdint.h>

#include "base/buffer.h"
#include "base/failure.h"
#include "base/span.h"

#define GZIP_MAGIC "\x1F\x8B"
#define GZIP_BAD_DATA                                                                          \
    "the gzip data is damaged; with no checksum to vouch for them, the rows just before this " \
    "may be wrong too, so get the file again"

enum {
    GZIP_FIXED_HEADER = 10,
    GZIP_EXTRA_AT = 12, /* after its length */
    GZIP_TRAILER = 8,
    BGZF_MOST_TEXT = 64 << 10
};

enum {
    GZIP_HAS_HEADER_CRC = 0x02,
    GZIP_HAS_EXTRA = 0x04,
    GZIP_HAS_NAME = 0x08,
    GZIP_HAS_COMMENT = 0x10,
    GZIP_RESERVED_FLAGS = 0xE0
};

/* The member's size as the BC subfield of its extra field states it, or 0 if there is none. */
size_t bgzf_stated_size(span extra);

typedef struct bgzf_block {
    size_t header;
    size_t size;
} bgzf_block;

/* Whether `start` holds the whole header of a member with a stated size and no other options. */
bool bgzf_read_header(span start, bgzf_block *block);

/* The size of the header that starts `start`, if it is whole and has nothing that needs checking:
 * no checksum, and no stated size. Else 0. */
size_t gzip_plain_header_size(span start);

/* Fails unless the GZIP_TRAILER bytes state this CRC, and this length modulo 2^32. */
bool gzip_check_trailer(const char *trailer, uint32_t crc, uint64_t length, failure *why);

/* gzip's CRC-32 of some text that has `crc`, and then `more`. */
uint32_t crc_extend(uint32_t crc, span more);

static inline uint32_t crc_of(span text)
{
    return crc_extend(0, text);
}

/* The most text in a block that we write. It leaves 256 bytes of the 64 KiB for the header, the
 * trailer and DEFLATE's own overhead, so that a block fits even if it cannot be compressed. */
enum { BGZF_BLOCK_TEXT = 0xFF00 };

typedef struct bgzf_writer bgzf_writer;

/* For one thread at a time. Returns NULL without memory. */
bgzf_writer *bgzf_writer_new(void);
void bgzf_writer_free(bgzf_writer *self);

/* Appends `text` to `blocks`. Returns false without memory. */
bool bgzf_compress(bgzf_writer *self, span text, buffer *blocks);

/* The empty block that tells a whole file from a cut one. */
span bgzf_end_marker(void);

#endif
