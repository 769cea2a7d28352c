#include "io/gzip/framing.h"

#include <stdlib.h>

#include "base/bits.h"

#ifdef HAVE_ISAL
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#else
#include <zlib.h>
#endif

size_t bgzf_stated_size(span extra)
{
    enum { SUBFIELD_HEADER = 4 }; /* two letters and a length */
    for (size_t at = 0; at + SUBFIELD_HEADER + 2 <= extra.length;) {
        size_t length = load_le16(extra.at + at + 2);
        if (extra.at[at] == 'B' && extra.at[at + 1] == 'C' && length == 2)
            return load_le16(extra.at + at + SUBFIELD_HEADER) + (size_t)1;
        at += SUBFIELD_HEADER + length;
    }
    return 0;
}

bool bgzf_read_header(span start, bgzf_block *block)
{
    if (start.length < GZIP_EXTRA_AT || !span_starts_with(start, GZIP_MAGIC "\x08\x04"))
        return false;
    span extra = {start.at + GZIP_EXTRA_AT, load_le16(start.at + GZIP_FIXED_HEADER)};
    block->header = GZIP_EXTRA_AT + extra.length;
    block->size = block->header <= start.length ? bgzf_stated_size(extra) : 0;
    return block->size > block->header + GZIP_TRAILER;
}

size_t gzip_plain_header_size(span start)
{
    if (start.length < GZIP_EXTRA_AT || !span_starts_with(start, GZIP_MAGIC "\x08") ||
        (start.at[3] & (GZIP_RESERVED_FLAGS | GZIP_HAS_HEADER_CRC)))
        return 0;
    size_t size = GZIP_FIXED_HEADER;
    if (start.at[3] & GZIP_HAS_EXTRA) {
        span extra = {start.at + GZIP_EXTRA_AT, load_le16(start.at + GZIP_FIXED_HEADER)};
        size = GZIP_EXTRA_AT + extra.length;
        if (size > start.length || bgzf_stated_size(extra) > 0)
            return 0;
    }
    for (int flag = GZIP_HAS_NAME; flag <= GZIP_HAS_COMMENT; flag *= 2)
        if ((start.at[3] & flag) && size <= start.length)
            size += strnlen(start.at + size, start.length - size) + 1;
    return size <= start.length ? size : 0;
}

bool gzip_check_trailer(const char *trailer, uint32_t crc, uint64_t length, failure *why)
{
    bool has_right_crc = load_le32(trailer) == crc;
    if (has_right_crc && load_le32(trailer + 4) == (uint32_t)length)
        return true;
    return fail(why, FAILURE_DAMAGE,
                "the gzip %s is wrong; a failed checksum may have touched the rows before this, "
                "so get the file again",
                has_right_crc ? "length" : "CRC");
}

uint32_t crc_extend(uint32_t crc, span more)
{
#ifdef HAVE_ISAL
    return crc32_gzip_refl(crc, (const unsigned char *)more.at, more.length);
#else
    return (uint32_t)crc32_z(crc, (const Bytef *)more.at, more.length);
#endif
}

enum { BLOCK_SIZE = 0x10000, SIZE_FIELD_AT = 16, HEADER_SIZE = 18 };
enum { DEFLATE_ROOM = BLOCK_SIZE - HEADER_SIZE - GZIP_TRAILER };

/* An empty block: the header with its BC subfield, a last DEFLATE block with no text, and a
 * trailer of zeros. Every block starts with the first SIZE_FIELD_AT bytes of this. */
static const char end_marker[] = "\x1F\x8B\x08\x04\0\0\0\0\0\xFF\x06\0BC\x02\0\x1B\0"
                                 "\x03\0"
                                 "\0\0\0\0\0\0\0\0";

#ifdef HAVE_ISAL

struct bgzf_writer {
    struct isal_zstream stream;
    uint8_t tables[ISAL_DEF_LVL1_DEFAULT];
};

bgzf_writer *bgzf_writer_new(void)
{
    return calloc(1, sizeof(bgzf_writer));
}

void bgzf_writer_free(bgzf_writer *self)
{
    free(self);
}

/* Returns the compressed size, or 0.
 *
 * On x86, ISA-L that starts with no history files the third byte under a hash of the stream's
 * address (.write_first_byte in igzip_icf_body_h1_gr_bt.asm, 2.30 to 2.32), which now and then
 * changes a match. So the first byte goes in a stored block, and is the history for the rest. */
static size_t deflate_block(bgzf_writer *self, span text, char *to)
{
    /* The block's type, its length, that length's complement, and the byte. */
    const uint8_t stored[] = {0, 1, 0, 0xFE, 0xFF, (uint8_t)*text.at};
    struct isal_zstream *stream = &self->stream;
    isal_deflate_init(stream);
    stream->level = 1;
    stream->level_buf = self->tables;
    stream->level_buf_size = sizeof self->tables;
    stream->end_of_stream = 1;
    stream->next_in = (uint8_t *)text.at + 1;
    stream->avail_in = (uint32_t)text.length - 1;
    stream->next_out = mempcpy(to, stored, sizeof stored);
    stream->avail_out = DEFLATE_ROOM - sizeof stored;
    bool is_whole = isal_deflate_set_dict(stream, (uint8_t *)text.at, 1) == COMP_OK &&
                    isal_deflate(stream) == COMP_OK && stream->internal_state.state == ZSTATE_END;
    return is_whole ? DEFLATE_ROOM - stream->avail_out : 0;
}

#else

struct bgzf_writer {
    z_stream stream;
};

bgzf_writer *bgzf_writer_new(void)
{
    bgzf_writer *self = calloc(1, sizeof *self);
    if (self && deflateInit2(&self->stream, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, MAX_MEM_LEVEL - 1,
                             Z_DEFAULT_STRATEGY) != Z_OK) {
        free(self);
        return NULL;
    }
    return self;
}

void bgzf_writer_free(bgzf_writer *self)
{
    if (self)
        (void)deflateEnd(&self->stream);
    free(self);
}

/* Returns the compressed size, or 0. */
static size_t deflate_block(bgzf_writer *self, span text, char *to)
{
    z_stream *stream = &self->stream;
    if (deflateReset(stream) != Z_OK)
        return 0;
    stream->next_in = (Bytef *)text.at;
    stream->avail_in = (uInt)text.length;
    stream->next_out = (Bytef *)to;
    stream->avail_out = DEFLATE_ROOM;
    return deflate(stream, Z_FINISH) == Z_STREAM_END ? DEFLATE_ROOM - stream->avail_out : 0;
}

#endif

static bool append_block(bgzf_writer *self, span text, buffer *blocks)
{
    char *block = buffer_reserve(blocks, BLOCK_SIZE);
    size_t deflated = block ? deflate_block(self, text, block + HEADER_SIZE) : 0;
    if (deflated == 0)
        return false;
    size_t size = HEADER_SIZE + deflated + GZIP_TRAILER;
    memcpy(block, end_marker, SIZE_FIELD_AT);
    block[SIZE_FIELD_AT] = (char)((size - 1) & 0xFF);
    block[SIZE_FIELD_AT + 1] = (char)((size - 1) >> 8);
    store_le64(block + size - GZIP_TRAILER, crc_of(text) | (uint64_t)text.length << 32);
    blocks->length += size;
    return true;
}

bool bgzf_compress(bgzf_writer *self, span text, buffer *blocks)
{
    /* Equal parts, since a small last block would compress badly. */
    for (size_t left = (text.length + BGZF_BLOCK_TEXT - 1) / BGZF_BLOCK_TEXT; left > 0; left--) {
        size_t length = text.length / left;
        if (!append_block(self, (span){text.at, length}, blocks))
            return false;
        text = (span){text.at + length, text.length - length};
    }
    return true;
}

span bgzf_end_marker(void)
{
    return (span){end_marker, sizeof end_marker - 1};
}
