/* zip, tar, zstd, xz and bzip2: where libarchive reports a clean end, the file may still be bad. */

#include "support/check.h"
#include "support/packing.h"
#include "support/solving.h"

#define FIRST_TEXT "{\"root\":[1,2,3],\"x\":1}\n{\"root\":[1,2,3],\"x\":2}\n"
#define SECOND_TEXT "{\"root\":[1,2,3,4,5,6,7,8,9,10,11],\"x\":11}\n"
#define ROWS "3,1,ok\n3,2,ok\n11,11,ok\n"
#define DAMAGE_ROW ",,unreadable\n"

enum { TAR_BLOCK = 512 };

static buffer packed(const char *format, const char *filter)
{
    const packed_file whole = {"a.jsonl", span_of(FIRST_TEXT SECOND_TEXT)};
    const packed_file parts[] = {{"b.jsonl", span_of(FIRST_TEXT)},
                                 {"a.jsonl", span_of(SECOND_TEXT)}};
    bool is_raw = strcmp(format, "raw") == 0;
    buffer bytes = {0};
    if (!pack_archive(format, filter, is_raw ? &whole : parts, is_raw ? 1 : 2, &bytes))
        skip();
    return bytes;
}

/* The batch size and the kind of file vary with the length. */
static solving solve(span bytes)
{
    static const size_t sizes[] = {5, 700, 1 << 18};
    settings options = solving_settings("n,x,status");
    options.batch_size = sizes[bytes.length % COUNT_OF(sizes)];
    return solving_bytes(&options, bytes, bytes.length % 4 == 0);
}

static void check_rows(span bytes, const char *rows)
{
    solving got = solve(bytes);
    CHECK_SAME_TEXT(buffer_span(&got.rows), span_of(rows), got.how);
    buffer_free(&got.rows);
}

/* Some of the right rows, and then the damage. */
static void check_unreadable(span bytes)
{
    solving got = solve(bytes);
    const char *damage = strstr(got.rows.bytes, DAMAGE_ROW);
    CHECK(damage && strncmp(got.rows.bytes, ROWS, (size_t)(damage - got.rows.bytes)) == 0,
          "%zu bytes, %s, gave:\n%s", bytes.length, got.how, got.rows.bytes);
    buffer_free(&got.rows);
}

static void check_prefixes(const char *format, const char *filter)
{
    buffer bytes = packed(format, filter);
    check_rows(buffer_span(&bytes), ROWS);
    for (size_t length = 1; length < bytes.length; length++)
        check_unreadable((span){bytes.bytes, length});
    buffer_free(&bytes);
}

TEST_CASE(every_prefix_of_a_zip_is_unreadable)
{
    check_prefixes("zip", NULL);
}

TEST_CASE(every_prefix_of_a_tar_is_unreadable)
{
    check_prefixes("ustar", NULL);
}

static const char *const filters[] = {"gzip", "xz", "zstd", "bzip2"};

TEST_CASE(every_prefix_of_a_compressed_tar_is_unreadable)
{
    for (size_t i = 0; i < COUNT_OF(filters); i++)
        check_prefixes("gnutar", filters[i]);
}

TEST_CASE(every_prefix_of_a_compressed_stream_is_unreadable)
{
    for (size_t i = 0; i < COUNT_OF(filters); i++)
        check_prefixes("raw", filters[i]);
}

/* Parallel compressors write such files, as does cat. Returns where the second stream starts. */
static size_t pack_two_streams(const char *filter, buffer *bytes)
{
    if (!pack_archive("raw", filter, &(packed_file){"1", span_of(FIRST_TEXT)}, 1, bytes))
        skip();
    size_t second = bytes->length;
    pack_archive("raw", filter, &(packed_file){"2", span_of(SECOND_TEXT)}, 1, bytes);
    return second;
}

TEST_CASE(a_second_stream_is_read_or_reported)
{
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        buffer bytes = {0};
        size_t second = pack_two_streams(filters[i], &bytes);
        check_rows(buffer_span(&bytes), ROWS);
        for (size_t length = second + 1; length < bytes.length; length++)
            check_unreadable((span){bytes.bytes, length});
        for (size_t at = second; at < second + 3; at++) {
            bytes.bytes[at] ^= 0x40;
            check_unreadable(buffer_span(&bytes));
            bytes.bytes[at] ^= 0x40;
        }
        buffer_free(&bytes);
    }
}

TEST_CASE(other_bytes_after_a_stream_are_unreadable)
{
    static const char *const formats[] = {"raw", "ustar"};
    for (size_t i = 0; i < 2 * COUNT_OF(filters); i++) {
        buffer bytes = packed(formats[i % 2], filters[i / 2]);
        buffer_append_text(&bytes, SECOND_TEXT);
        check_unreadable(buffer_span(&bytes));
        buffer_free(&bytes);
    }
}

static void check_flipped_bits(const char *format, const char *filter)
{
    const size_t signature_size = 10; /* without it the file is plain text */
    buffer bytes = packed(format, filter);
    for (size_t at = signature_size; at < bytes.length; at++) {
        bytes.bytes[at] ^= 4;
        solving got = solve(buffer_span(&bytes));
        CHECK(solving_met_damage(&got) || strcmp(got.rows.bytes, ROWS) == 0,
              "%s in %s, changed at byte %zu, gave:\n%s", format, filter, at, got.rows.bytes);
        buffer_free(&got.rows);
        bytes.bytes[at] ^= 4;
    }
    buffer_free(&bytes);
}

/* The checksum of a compressed tar comes after its end blocks, where libarchive stops reading. */
TEST_CASE(a_flipped_bit_is_harmless_or_noticed)
{
    static const char *const with_checksums[] = {"gzip", "xz", "bzip2"};
    for (size_t i = 0; i < COUNT_OF(with_checksums); i++) {
        check_flipped_bits("raw", with_checksums[i]);
        check_flipped_bits("ustar", with_checksums[i]);
    }
}

TEST_CASE(a_wrong_checksum_after_much_padding_is_noticed)
{
    buffer tar = packed("ustar", NULL);
    buffer bytes = {0};
    char *padding = buffer_push(&tar, 2000 * TAR_BLOCK);
    REQUIRE(padding);
    memset(padding, 0, 2000 * TAR_BLOCK);
    pack_member(buffer_span(&tar), 0, &bytes);
    check_rows(buffer_span(&bytes), ROWS);
    bytes.bytes[bytes.length - 8] ^= 1;
    check_rows(buffer_span(&bytes), ROWS DAMAGE_ROW);
    buffer_free(&bytes);
    buffer_free(&tar);
}

TEST_CASE(a_tar_with_a_damaged_second_header_is_unreadable)
{
    buffer bytes = packed("ustar", NULL);
    bytes.bytes[2 * TAR_BLOCK] ^= 1;
    check_unreadable(buffer_span(&bytes));
    memset(bytes.bytes + 2 * TAR_BLOCK, 0, TAR_BLOCK); /* now it looks like the end */
    check_unreadable(buffer_span(&bytes));
    buffer_free(&bytes);
}

TEST_CASE(a_damaged_member_does_not_hold_back_the_next)
{
    buffer member = {0};
    buffer bytes = {0};
    pack_member(span_of(FIRST_TEXT), 0, &member);
    const packed_file files[] = {{"1.jsonl.gz", {member.bytes, member.length - 1}},
                                 {"2.jsonl", span_of(SECOND_TEXT)}};
    bool is_packed = pack_archive("ustar", NULL, files, COUNT_OF(files), &bytes);
    buffer_free(&member);
    if (!is_packed)
        skip();
    check_rows(buffer_span(&bytes), "3,1,ok\n3,2,ok\n" DAMAGE_ROW "11,11,ok\n");
    buffer_free(&bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_prefix_of_a_zip_is_unreadable),
        cmocka_unit_test(every_prefix_of_a_tar_is_unreadable),
        cmocka_unit_test(every_prefix_of_a_compressed_tar_is_unreadable),
        cmocka_unit_test(every_prefix_of_a_compressed_stream_is_unreadable),
        cmocka_unit_test(a_second_stream_is_read_or_reported),
        cmocka_unit_test(other_bytes_after_a_stream_are_unreadable),
        cmocka_unit_test(a_flipped_bit_is_harmless_or_noticed),
        cmocka_unit_test(a_wrong_checksum_after_much_padding_is_noticed),
        cmocka_unit_test(a_tar_with_a_damaged_second_header_is_unreadable),
        cmocka_unit_test(a_damaged_member_does_not_hold_back_the_next),
    };
    return cmocka_run_group_tests_name("archives", tests, NULL, NULL);
}
