/* gzip and BGZF: each inflater, at any read size, takes every whole file and no damaged one. */
#include <stdio.h>

#define ZLIB_CONST
#include <zlib.h>

#include "parse/file_head.h"
#include "support/check.h"
#include "support/packing.h"
#include "support/sample.h"
#include "support/solving.h"

#define COLUMNS "n,x,left_size,right_size"
#define DAMAGE_ROW ",,,\n"

enum {
    EVERY_PART = MEMBER_HEADER_CRC | MEMBER_EXTRA | MEMBER_NAME | MEMBER_COMMENT,
    TRAILER_SIZE = 8,
    MARKER_SIZE = 28,
    PIECE = 150
};

static const size_t read_sizes[] = {1, 7, 64, 1 << 18};

/* JSON Lines, and its rows. */
static sample corpus;
static span text;

/* BGZF that outlasts detection. Only after that are blocks left for the workers to inflate. */
static buffer bgzf_prefix;
#define PREFIX_LINES "{\"root\":[1],\"x\":1}\n{\"root\":[2],\"x\":2}\n"
#define PREFIX_ROWS "1,1,0,0\n1,2,0,0\n"

static sample draw(const notation *form, size_t records)
{
    sample file = sample_draw((sample_order){form, records, 14, true, false}, &(dice){1});
    solving_set(&file.settings, "columns", COLUMNS);
    buffer_free(&file.rows);
    file.rows = solving_bytes(&file.settings, buffer_span(&file.text), false).rows;
    return file;
}

static int set_up(void **state)
{
    (void)state;
    static const notation lines = {
        .opening = "", .records = {"{\"root\":$T,\"x\":$X}\n"}, .between = "", .closing = ""};
    corpus = draw(&lines, 8);
    text = buffer_span(&corpus.text);
    buffer padded = {0};
    buffer_printf(&padded, PREFIX_LINES "%*s\n", FILE_HEAD_SIZE + 4000, "");
    pack_bgzf(buffer_span(&padded), FILE_HEAD_SIZE / 2 + 500, &bgzf_prefix);
    buffer_free(&padded);
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    sample_free(&corpus);
    buffer_free(&bgzf_prefix);
    return 0;
}

static size_t count_lines(span lines)
{
    size_t count = 0;
    for (size_t at = 0; at < lines.length; at++)
        count += lines.at[at] == '\n';
    return count;
}

typedef enum expected_end {
    EXPECT_WHOLE,     /* exactly the rows */
    EXPECT_TRUNCATED, /* some of the rows, and then the damage */
    EXPECT_DAMAGED,   /* any rows, and then the damage */
    EXPECT_EITHER     /* WHOLE or DAMAGED, but the same for every reader */
} expected_end;

typedef struct expectation {
    const sample *file;
    expected_end end;
    size_t least_rows;
} expectation;

static void check_outcome(const solving *got, span rows, expectation *wanted, const char *about)
{
    span all = buffer_span(&wanted->file->rows);
    if (wanted->end == EXPECT_EITHER)
        wanted->end = solving_met_damage(got) ? EXPECT_DAMAGED : EXPECT_WHOLE;
    if (wanted->end == EXPECT_WHOLE) {
        CHECK_SAME_TEXT(rows, all, about);
        return;
    }
    CHECK(solving_met_damage(got), "%s: the damage went unnoticed", about);
    rows.length -= strlen(DAMAGE_ROW);
    CHECK_SAME_TEXT(span_of(span_end(rows)), span_of(DAMAGE_ROW), about);
    CHECK(count_lines(rows) >= wanted->least_rows, "%s: only %zu of %zu rows were kept", about,
          count_lines(rows), wanted->least_rows);
    if (wanted->end == EXPECT_TRUNCATED)
        CHECK_SAME_TEXT(rows, ((span){all.at, rows.length < all.length ? rows.length : all.length}),
                        about);
}

static void check_once(span bytes, const settings *options, bool is_piped, expectation *wanted)
{
    char about[200];
    solving got = solving_bytes(options, bytes, is_piped);
    (void)snprintf(about, sizeof about, "%zu bytes, %s", bytes.length, got.how);
    check_outcome(&got, buffer_span(&got.rows), wanted, about);
    buffer_free(&got.rows);
}

static void check_after_bgzf_prefix(span bytes, settings options, expectation *wanted)
{
    buffer joined = {0};
    buffer_append(&joined, bgzf_prefix.bytes, bgzf_prefix.length);
    buffer_append(&joined, bytes.at, bytes.length);
    options.batch_size = 300 + bytes.length % 200;
    solving got = solving_bytes(&options, buffer_span(&joined), bytes.length % 4 == 0);
    REQUIRE(span_starts_with(span_of(got.rows.bytes), PREFIX_ROWS));
    char about[200];
    (void)snprintf(about, sizeof about, "%zu bytes after the prefix, %s", bytes.length, got.how);
    check_outcome(&got, span_of(got.rows.bytes + strlen(PREFIX_ROWS)), wanted, about);
    buffer_free(&got.rows);
    buffer_free(&joined);
}

static void check_every_reader(span bytes, expectation wanted)
{
    settings options = wanted.file->settings;
    for (size_t i = 0; (options.inflater = inflater_at(i)); i++) {
        for (size_t size = 0; size < COUNT_OF(read_sizes); size++) {
            options.batch_size = read_sizes[size];
            options.threads = (bytes.length + size) % 32 == 0 ? 2 : 1;
            check_once(bytes, &options, (bytes.length + size) % 5 == 0, &wanted);
        }
        check_after_bgzf_prefix(bytes, options, &wanted);
    }
}

static void check_and_free(buffer *bytes, expected_end wanted, size_t least_rows)
{
    check_every_reader(buffer_span(bytes), (expectation){&corpus, wanted, least_rows});
    buffer_free(bytes);
}

/* What zlib makes of some members, of which the last may be cut short. */
typedef struct recovered {
    size_t lines;
    bool ends_with_member;
} recovered;

static recovered recover_with_zlib(span bytes)
{
    char out[4096];
    z_stream stream = {.next_in = (const Bytef *)bytes.at, .avail_in = (uInt)bytes.length};
    stream.next_out = (Bytef *)out;
    stream.avail_out = sizeof out;
    REQUIRE(inflateInit2(&stream, 16 + MAX_WBITS) == Z_OK);
    int status;
    while ((status = inflate(&stream, Z_SYNC_FLUSH)) == Z_STREAM_END && stream.avail_in > 0)
        REQUIRE(inflateReset(&stream) == Z_OK);
    REQUIRE(inflateEnd(&stream) == Z_OK);
    return (recovered){count_lines((span){out, sizeof out - stream.avail_out}),
                       status == Z_STREAM_END};
}

static void check_prefixes(buffer *bytes, bool needs_marker)
{
    for (size_t length = 1; length < bytes->length; length++) {
        span prefix = {bytes->bytes, length};
        recovered found = recover_with_zlib(prefix);
        if (needs_marker || !found.ends_with_member)
            check_every_reader(prefix, (expectation){&corpus, EXPECT_TRUNCATED, found.lines});
    }
    check_and_free(bytes, EXPECT_WHOLE, 0);
}

TEST_CASE(every_prefix_of_a_gzip_file_is_unreadable)
{
    buffer bytes = {0};
    pack_member((span){text.at, PIECE}, EVERY_PART, &bytes);
    pack_member(span_of(""), 0, &bytes);
    pack_member((span){text.at + PIECE, 60}, MEMBER_STORED, &bytes);
    pack_member(span_of(text.at + PIECE + 60), 0, &bytes);
    check_prefixes(&bytes, false);
}

TEST_CASE(every_prefix_of_a_bgzf_file_is_unreadable)
{
    buffer bytes = {0};
    pack_bgzf(text, PIECE, &bytes);
    check_prefixes(&bytes, true);
}

/* "x = 12" must not be read as "x = 1" because the cut fell there. */
TEST_CASE(in_no_format_does_a_cut_record_get_a_row)
{
    for (const notation *form = notations; form < notations + notation_count; form++) {
        sample file = draw(form, 3);
        buffer bytes = {0};
        pack_member(buffer_span(&file.text), MEMBER_STORED, &bytes);
        for (size_t length = 1; length < bytes.length; length++)
            check_once((span){bytes.bytes, length}, &file.settings, false,
                       &(expectation){&file, EXPECT_TRUNCATED,
                                      length > bytes.length - TRAILER_SIZE ? 2 : 0});
        buffer_free(&bytes);
        sample_free(&file);
    }
}

static void check_flipped_bits(buffer *bytes, size_t first)
{
    for (size_t at = first; at < bytes->length; at++) {
        uint8_t *byte = (uint8_t *)bytes->bytes + at;
        *byte ^= (uint8_t)(1 << at % 8);
        check_every_reader(buffer_span(bytes), (expectation){&corpus, EXPECT_EITHER, 0});
        *byte ^= (uint8_t)(1 << at % 8);
    }
    buffer_free(bytes);
}

TEST_CASE(a_flipped_bit_is_harmless_or_noticed)
{
    const size_t magic_size = 2; /* without it the file is plain text */
    buffer bytes = {0};
    pack_members(text, text.length / 2 + 1, EVERY_PART, &bytes);
    check_flipped_bits(&bytes, magic_size);
    pack_bgzf(text, text.length / 2 + 1, &bytes);
    check_flipped_bits(&bytes, magic_size);
}

TEST_CASE(a_wrong_checksum_or_length_is_unreadable)
{
    for (size_t back = 1; back <= TRAILER_SIZE; back++) {
        buffer bytes = {0};
        pack_member(text, 0, &bytes);
        bytes.bytes[bytes.length - back] ^= 1;
        check_and_free(&bytes, EXPECT_TRUNCATED, count_lines(text));
        pack_bgzf(text, PIECE, &bytes);
        bytes.bytes[bytes.length - MARKER_SIZE - back] ^= 1;
        check_and_free(&bytes, EXPECT_TRUNCATED, count_lines((span){text.at, PIECE}));
    }
}

TEST_CASE(a_wrong_checksum_comes_with_a_warning)
{
    buffer bytes = {0};
    pack_member(text, 0, &bytes);
    bytes.bytes[bytes.length - TRAILER_SIZE] ^= 1;
    settings options = solving_settings("message");
    solving got = solving_bytes(&options, buffer_span(&bytes), false);
    assert_non_null(strstr(got.rows.bytes, "checksum"));
    buffer_free(&got.rows);
    buffer_free(&bytes);
}

TEST_CASE(a_damaged_later_header_drops_nothing_silently)
{
    static const struct {
        size_t at;
        uint8_t flipped;
    } flips[] = {{0, 1}, {1, 1}, {2, 1}, {3, 0x20}, {3, 0x40}, {3, 0x80}, {10, 1}};
    for (size_t i = 0; i < COUNT_OF(flips); i++) {
        buffer bytes = {0};
        pack_member(text, 0, &bytes);
        size_t second = bytes.length;
        pack_member(text, flips[i].at == 10 ? MEMBER_HEADER_CRC : 0, &bytes);
        ((uint8_t *)bytes.bytes)[second + flips[i].at] ^= flips[i].flipped;
        check_and_free(&bytes, EXPECT_TRUNCATED, count_lines(text));
    }
}

TEST_CASE(only_zeros_may_follow_the_last_member)
{
    static const size_t lengths[] = {1, 2, 9, 512, 3000};
    for (size_t i = 0; i < 2 * COUNT_OF(lengths); i++) {
        size_t zeros = lengths[i / 2];
        buffer bytes = {0};
        if (i % 2)
            pack_bgzf(text, PIECE, &bytes);
        else
            pack_member(text, 0, &bytes);
        char *padding = buffer_push(&bytes, zeros);
        REQUIRE(padding);
        memset(padding, 0, zeros);
        check_every_reader(buffer_span(&bytes), (expectation){&corpus, EXPECT_WHOLE, 0});
        padding[zeros - 1] = '\n';
        check_and_free(&bytes, EXPECT_TRUNCATED, count_lines(text));
    }
}

TEST_CASE(every_mix_of_header_fields_is_read)
{
    for (unsigned parts = 0; parts <= EVERY_PART; parts += 2) {
        buffer bytes = {0};
        pack_members(text, PIECE, parts, &bytes);
        check_and_free(&bytes, EXPECT_WHOLE, 0);
        pack_members(text, PIECE, parts | MEMBER_BGZF, &bytes);
        pack_member(span_of(""), MEMBER_BGZF, &bytes);
        check_and_free(&bytes, EXPECT_WHOLE, 0);
    }
}

TEST_CASE(a_name_may_be_longer_than_any_read)
{
    buffer member = {0};
    buffer bytes = {0};
    pack_member(text, MEMBER_NAME, &member);
    buffer_append(&bytes, member.bytes, 10);
    buffer_printf(&bytes, "%*s", 300000, "");
    buffer_append(&bytes, member.bytes + 10, member.length - 10);
    settings options = corpus.settings;
    for (size_t i = 0; (options.inflater = inflater_at(i)); i++)
        check_once(buffer_span(&bytes), &options, i == 0, &(expectation){&corpus, EXPECT_WHOLE, 0});
    buffer_free(&member);
    buffer_free(&bytes);
}

/* The end of one member and the start of the next fall at every offset of an inflater's word. */
TEST_CASE(records_may_straddle_members_of_any_size)
{
    for (size_t piece = 1; piece <= 20; piece++) {
        buffer bytes = {0};
        pack_members(text, piece, piece % 3 ? 0 : MEMBER_STORED, &bytes);
        check_and_free(&bytes, EXPECT_WHOLE, 0);
        pack_bgzf(text, piece, &bytes);
        check_and_free(&bytes, EXPECT_WHOLE, 0);
    }
}

TEST_CASE(a_stream_may_end_anywhere_in_a_read)
{
    settings options = corpus.settings;
    for (size_t piece = 30; piece < 60; piece++) {
        buffer bytes = {0};
        pack_members(text, piece, 0, &bytes);
        for (options.batch_size = 1; options.batch_size <= 12; options.batch_size++)
            check_once(buffer_span(&bytes), &options, false,
                       &(expectation){&corpus, EXPECT_WHOLE, 0});
        buffer_free(&bytes);
    }
}

TEST_CASE(bgzf_and_ordinary_members_may_be_joined)
{
    dice luck = {1};
    for (int round = 0; round < 40; round++) {
        buffer bytes = {0};
        pack_mixed_members(text, &luck, &bytes);
        check_every_reader(buffer_span(&bytes), (expectation){&corpus, EXPECT_WHOLE, 0});
        pack_member(span_of("\n"), MEMBER_BGZF, &bytes); /* an earlier marker does not count */
        check_and_free(&bytes, EXPECT_TRUNCATED, count_lines(text));
    }
}

TEST_CASE(damage_far_into_a_long_file_keeps_the_rows_before_it)
{
    sample file = draw(&notations[0], 6000);
    span whole = buffer_span(&file.text);
    for (int is_bgzf = 0; is_bgzf <= 1; is_bgzf++) {
        buffer bytes = {0};
        pack_members((span){whole.at, whole.length / 2}, 9000, is_bgzf ? MEMBER_BGZF : 0, &bytes);
        size_t middle = bytes.length;
        pack_bgzf(span_of(whole.at + whole.length / 2), 9000, &bytes);
        settings options = file.settings;
        options.batch_size = 20000;
        for (options.threads = 1; options.threads <= 4; options.threads++) {
            expectation cut = {&file, EXPECT_TRUNCATED, 2800};
            check_once(buffer_span(&bytes), &options, options.threads == 2,
                       &(expectation){&file, EXPECT_WHOLE, 0});
            check_once((span){bytes.bytes, middle + 20}, &options, options.threads == 3, &cut);
            bytes.bytes[middle] ^= 1;
            check_once(buffer_span(&bytes), &options, options.threads == 4, &cut);
            bytes.bytes[middle] ^= 1;
        }
        buffer_free(&bytes);
    }
    sample_free(&file);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_prefix_of_a_gzip_file_is_unreadable),
        cmocka_unit_test(every_prefix_of_a_bgzf_file_is_unreadable),
        cmocka_unit_test(in_no_format_does_a_cut_record_get_a_row),
        cmocka_unit_test(a_flipped_bit_is_harmless_or_noticed),
        cmocka_unit_test(a_wrong_checksum_or_length_is_unreadable),
        cmocka_unit_test(a_wrong_checksum_comes_with_a_warning),
        cmocka_unit_test(a_damaged_later_header_drops_nothing_silently),
        cmocka_unit_test(only_zeros_may_follow_the_last_member),
        cmocka_unit_test(every_mix_of_header_fields_is_read),
        cmocka_unit_test(a_name_may_be_longer_than_any_read),
        cmocka_unit_test(records_may_straddle_members_of_any_size),
        cmocka_unit_test(a_stream_may_end_anywhere_in_a_read),
        cmocka_unit_test(bgzf_and_ordinary_members_may_be_joined),
        cmocka_unit_test(damage_far_into_a_long_file_keeps_the_rows_before_it),
    };
    return cmocka_run_group_tests_name("gzip", tests, set_up, tear_down);
}
