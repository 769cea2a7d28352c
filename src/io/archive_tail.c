#include "io/archive_tail.h"

enum { TAR_END_SIZE = 2 * 512 };

void archive_tail_add(archive_tail *self, span bytes)
{
    size_t nonzero = bytes.length;
    while (nonzero > 0 && bytes.at[nonzero - 1] == '\0')
        nonzero--;
    if (nonzero > 0)
        self->nonzero_length = self->length + nonzero;

    while (bytes.length > 0) {
        size_t at = (size_t)(self->length % ARCHIVE_TAIL_SIZE);
        size_t length =
            ARCHIVE_TAIL_SIZE - at < bytes.length ? ARCHIVE_TAIL_SIZE - at : bytes.length;
        memcpy(self->last + at, bytes.at, length);
        bytes = span_between(bytes.at + length, span_end(bytes));
        self->length += length;
    }
}

static unsigned field_at(const archive_tail *self, uint64_t offset)
{
    return (uint8_t)self->last[offset % ARCHIVE_TAIL_SIZE] |
           (unsigned)(uint8_t)self->last[(offset + 1) % ARCHIVE_TAIL_SIZE] << 8;
}

static uint64_t long_field_at(const archive_tail *self, uint64_t offset)
{
    return field_at(self, offset) | (uint64_t)field_at(self, offset + 2) << 16;
}

/* Of two zips that were joined, only one is read. Then the directory is not where the end record
 * says: just before it, or before the two records of Zip64. */
static bool directory_is_in_place(const archive_tail *self, uint64_t end_record)
{
    enum { SIZE_AT = 12, OFFSET_AT = 16, ZIP64_RECORDS = 56 + 20 };
    uint64_t size = long_field_at(self, end_record + SIZE_AT);
    uint64_t offset = long_field_at(self, end_record + OFFSET_AT);
    return size == UINT32_MAX || offset == UINT32_MAX || offset + size == end_record ||
           offset + size + ZIP64_RECORDS == end_record;
}

/* Read as a stream, a zip that is cut between members looks whole, and a member whose header is
 * damaged is passed over. Its end record shows both. */
static const char *zip_damage(const archive_tail *self, uint64_t members)
{
    enum { MEMBERS_AT = 10, COMMENT_LENGTH_AT = 20, SEE_ZIP64 = 0xFFFF };
    for (uint64_t back = ZIP_END_SIZE; back <= self->length && back <= ARCHIVE_TAIL_SIZE; back++) {
        uint64_t at = self->length - back;
        uint64_t end = at + ZIP_END_SIZE + field_at(self, at + COMMENT_LENGTH_AT);
        if (field_at(self, at) != ('P' | 'K' << 8) || field_at(self, at + 2) != (5 | 6 << 8) ||
            end > self->length || end < self->nonzero_length)
            continue;
        if (!directory_is_in_place(self, at))
            return "its directory is not where its end says";
        unsigned stated = field_at(self, at + MEMBERS_AT);
        return stated == SEE_ZIP64 || stated == members % 0x10000
                   ? NULL
                   : "its directory does not list the members that were found";
    }
    return "it does not end in a directory";
}

const char *archive_tail_damage(const archive_tail *self, container kind, uint64_t data_end,
                                uint64_t members)
{
    if (kind == CONTAINER_ZIP)
        return zip_damage(self, members);
    if (self->nonzero_length > data_end)
        return "other bytes follow its end";
    return kind == CONTAINER_TAR && self->length < data_end + TAR_END_SIZE ? "it has no end blocks"
                                                                           : NULL;
}
