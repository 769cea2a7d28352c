/* Our BGZF blocks hold their text, and depend on nothing else. */
#include <stdlib.h>
#include <zlib.h>

#include "io/gzip/framing.h"
#include "support/check.h"
#include "support/dice.h"
#include "support/scratch.h"

static void check_inflates_to(const buffer *block, span text)
{
    static char back[BGZF_MOST_TEXT];
    z_stream stream = {.next_in = (Bytef *)block->bytes,
                       .avail_in = (uInt)block->length,
                       .next_out = (Bytef *)back,
                       .avail_out = sizeof back};
    REQUIRE(inflateInit2(&stream, 16 + MAX_WBITS) == Z_OK);
    assert_int_equal(inflate(&stream, Z_FINISH), Z_STREAM_END);
    assert_true(stream.avail_in == 0 && span_equals((span){back, stream.total_out}, text));
    (void)inflateEnd(&stream);
}

TEST_CASE(a_used_writer_gives_the_bytes_of_a_new_one)
{
    static char text[BGZF_BLOCK_TEXT];
    dice luck = {1};
    bgzf_writer *used = bgzf_writer_new();
    for (size_t round = 1; round <= 120; round++) {
        size_t length = round <= 40 ? round
                        : round % 2 ? sizeof text
                                    : dice_between(&luck, 1, 9999);
        size_t alphabet = (size_t)1 << round % 9; /* from one long run to noise */
        for (size_t i = 0; i < length; i++)
            text[i] = (char)dice_below(&luck, alphabet);
        bgzf_writer *fresh = bgzf_writer_new();
        buffer blocks[2] = {0};
        REQUIRE(used && fresh && bgzf_compress(used, (span){text, length}, &blocks[0]));
        memset(text + length, (int)round, sizeof text - length);
        REQUIRE(bgzf_compress(fresh, (span){text, length}, &blocks[1]));
        assert_true(span_equals(buffer_span(&blocks[0]), buffer_span(&blocks[1])));
        check_inflates_to(&blocks[0], (span){text, length});
        buffer_free(&blocks[0]);
        buffer_free(&blocks[1]);
        bgzf_writer_free(fresh);
    }
    bgzf_writer_free(used);
}

/* A short text has a small hash table, where a stray entry soon shows. */
TEST_CASE(the_address_of_a_writer_does_not_matter)
{
    span text = span_of("abcdefghijklmnop-cdefghijklmnop+abcdefghijklmnop=cdefghijklmnop"
                        "................................................................");
    bgzf_writer *writers[200];
    buffer blocks[2] = {0};
    for (size_t i = 0; i < COUNT_OF(writers); i++) {
        blocks[i > 0].length = 0;
        REQUIRE((writers[i] = bgzf_writer_new()) &&
                bgzf_compress(writers[i], text, &blocks[i > 0]));
        assert_true(span_equals(buffer_span(&blocks[0]), buffer_span(&blocks[i > 0])));
    }
    for (size_t i = 0; i < COUNT_OF(writers); i++)
        bgzf_writer_free(writers[i]);
    buffer_free(&blocks[0]);
    buffer_free(&blocks[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_used_writer_gives_the_bytes_of_a_new_one),
        SCRATCH_TEST(the_address_of_a_writer_does_not_matter),
    };
    return cmocka_run_group_tests_name("bgzf_writer", tests, NULL, NULL);
}
