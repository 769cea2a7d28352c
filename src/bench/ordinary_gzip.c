#include "bench/ordinary_gzip.h"

#include <stdatomic.h>
#include <sys/mman.h>

#define ZLIB_CONST
#include <zlib.h>

#include "base/bits.h"
#include "base/buffer.h"
#include "io/descriptor.h"
#include "sched/team.h"

enum { SLICE = 1 << 20, SLICES_A_ROUND = 256, WINDOW_BITS = 15, LEVEL = 6, MEMORY_LEVEL = 8 };

typedef struct round_of_slices {
    span text;
    size_t start;
    atomic_size_t taken;
    buffer packed[SLICES_A_ROUND];
} round_of_slices;

static bool pack_slice(span text, size_t start, buffer *to)
{
    size_t length = text.length - start < SLICE ? text.length - start : SLICE;
    size_t before = start > 0 ? 1U << WINDOW_BITS : 0;
    z_stream packer = {.next_in = (const Bytef *)text.at + start,
                       .avail_in = (uInt)length,
                       .avail_out = 2 * SLICE};
    if (!(packer.next_out = (Bytef *)buffer_reserve(to, packer.avail_out)) ||
        deflateInit2(&packer, LEVEL, Z_DEFLATED, -WINDOW_BITS, MEMORY_LEVEL, Z_DEFAULT_STRATEGY) !=
            Z_OK)
        return false;
    bool is_packed = deflateSetDictionary(&packer, packer.next_in - before, (uInt)before) == Z_OK &&
                     deflate(&packer, start + length == text.length ? Z_FINISH : Z_SYNC_FLUSH) >= 0;
    to->length = packer.total_out;
    (void)deflateEnd(&packer);
    return is_packed;
}

static void pack_slices(void *context, unsigned worker, unsigned granted)
{
    (void)worker;
    (void)granted;
    round_of_slices *self = context;
    for (size_t i; (i = atomic_fetch_add(&self->taken, 1)) < SLICES_A_ROUND &&
                   self->start + i * SLICE < self->text.length;)
        self->packed[i].failed |=
            !pack_slice(self->text, self->start + i * SLICE, &self->packed[i]);
}

static bool put(int to, const void *bytes, size_t length, failure *why)
{
    return write_all(to, bytes, length) ||
           fail_errno(why, "cannot write the corpus in gzip to %s", temporary_folder());
}

static bool write_member(span text, int to, unsigned threads, failure *why)
{
    static const unsigned char header[] = {0x1F, 0x8B, Z_DEFLATED, 0, 0, 0, 0, 0, 0, 3};
    bool is_written = put(to, header, sizeof header, why);
    for (size_t start = 0; is_written && start < text.length;
         start += (size_t)SLICES_A_ROUND * SLICE) {
        round_of_slices slices = {.text = text, .start = start};
        team_run(team_width(threads), pack_slices, &slices);
        for (buffer *each = slices.packed; each < slices.packed + SLICES_A_ROUND; each++) {
            is_written = is_written && (each->failed ? fail_memory(why)
                                                     : put(to, each->bytes, each->length, why));
            buffer_free(each);
        }
    }
    char trailer[8];
    store_le64(trailer,
               (uint64_t)text.length << 32 | crc32_z(0, (const Bytef *)text.at, text.length));
    return is_written && put(to, trailer, sizeof trailer, why);
}

bool write_ordinary_gzip(int from, uint64_t size, int to, unsigned threads, failure *why)
{
    void *text = mmap(NULL, (size_t)size, PROT_READ, MAP_SHARED, from, 0);
    if (text == MAP_FAILED)
        return fail_errno(why, "cannot map the corpus");
    bool is_written = write_member((span){text, (size_t)size}, to, threads, why);
    (void)munmap(text, (size_t)size);
    return is_written;
}
