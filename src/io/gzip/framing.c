#include "io/gzip/framing.h"

#include "base/bits.h"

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
