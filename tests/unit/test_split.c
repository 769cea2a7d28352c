/* A gzip stream has the text and the damage that zlib finds, whoever wrote it, and however the
 * chunks fall if it is split. */
#include <stdio.h>
#include <stdlib.h>

#include "support/check.h"
#include "support/packing.h"
#include "support/program.h"
#include "support/sample.h"
#include "support/scratch.h"
#include "support/solving.h"
#include "support/splitting.h"

enum { SMALL_BLOCK = 1500, LARGE_BLOCK = 70 << 10 };

static const deflate_params small_blocks = {.level = 6, .memory = 3};

/* About a megabyte of JSON Lines, and the rows that it gives as plain text. */
static sample corpus;
static span text;

static int set_up(void **state)
{
    static const notation lines = {
        .opening = "", .records = {"{\"root\":$T,\"x\":$X}\n"}, .between = "", .closing = ""};
    corpus = sample_draw((sample_order){&lines, 3000, 90, true, false}, &(dice){1});
    text = buffer_span(&corpus.text);
    buffer_free(&corpus.rows);
    corpus.rows = solving_bytes(&corpus.settings, text, false).rows;
    return scratch_enter(state);
}

static int tear_down(void **state)
{
    sample_free(&corpus);
    return scratch_leave(state);
}

static span text_of_length(size_t length)
{
    REQUIRE(length <= text.length);
    return (span){text.at, length};
}

/* Chunks that hold a few blocks each, which are all waited for. */
static split_setup roomy_setup(size_t block, dice *luck)
{
    split_setup setup = splitting_draw(block, luck);
    setup.sizes = (chunk_sizes){10 * block, 400 * block, 4 * block};
    setup.waits_for_chunks = true;
    setup.is_auto = setup.saves_tokens = false;
    return setup;
}

/* The DEFLATE data of a gzip file's first member, and whatever follows it. */
static span first_data(span bytes)
{
    return span_between(bytes.at + gzip_plain_header_size(bytes), span_end(bytes));
}

/* Cuts and flipped bits at seeded places, which the serial inflater meets with all its streams
 * running and with or without a window behind it. */
static void check_damage(buffer *bytes, size_t block, dice *luck)
{
    span data = first_data(buffer_span(bytes));
    for (int round = 0; round < 12; round++) {
        span cut = {data.at, dice_between(luck, 1, data.length >> round % 4)};
        (void)inflater_check(cut, inflater_draw(luck), 1 << 17, luck);
        uint8_t *byte = (uint8_t *)data.at + dice_below(luck, cut.length);
        uint8_t flip = (uint8_t)(1 << dice_below(luck, 8));
        *byte ^= flip;
        (void)inflater_check(data, inflater_draw(luck), 1 << 17, luck);
        if (round % 4 == 0)
            (void)splitting_check(buffer_span(bytes), splitting_draw(block, luck), luck);
        *byte ^= flip;
    }
}

/* `least_share` of the text must really come from chunks, or the test would prove nothing. */
static void check_and_free(buffer *bytes, size_t block, double least_share)
{
    dice luck = {bytes->length};
    for (int round = 0; round < 12; round++)
        (void)splitting_check(buffer_span(bytes), splitting_draw(block, &luck), &luck);
    for (size_t i = 0; inflater_at(i); i++) {
        split_setup setup = roomy_setup(block, &luck);
        setup.inflater = inflater_at(i);
        double share = splitting_check(buffer_span(bytes), setup, &luck);
        CHECK(share >= least_share, "%zu bytes, %s: only %.2f was split", bytes->length,
              setup.inflater->name, share);
        setup.saves_tokens = true;
        share = splitting_check(buffer_span(bytes), setup, &luck);
        CHECK(share >= least_share || setup.inflater->is_zlib,
              "%zu bytes, %s: only %.2f was decoded ahead", bytes->length, setup.inflater->name,
              share);
        for (size_t most = 300; most < 1 << 20; most *= 30)
            (void)inflater_check(first_data(buffer_span(bytes)), inflater_at(i), most, &luck);
    }
    check_damage(bytes, block, &luck);
    buffer_free(bytes);
}

TEST_CASE(whatever_zlib_writes_is_split_exactly)
{
    static const struct {
        deflate_params params;
        size_t block;
        double least_share; /* stored and fixed blocks have no start that can be found */
    } kinds[] = {
        {{.level = 1, .memory = 3}, SMALL_BLOCK, 0.9},
        {{.level = 9, .memory = 6}, 10000, 0.8},
        {{.level = 6, .memory = 1}, 300, 0.8},
        {{.level = 0, .memory = 3}, SMALL_BLOCK, 0},
        {{.level = 6, .memory = 3, .strategy = Z_FIXED}, SMALL_BLOCK, 0},
        {{.level = 6, .memory = 6, .strategy = Z_HUFFMAN_ONLY}, 3000, 0.9},
        {{.level = 6, .memory = 6, .strategy = Z_RLE}, 3000, 0.9},
        {{.level = 6, .memory = 8, .flush = Z_SYNC_FLUSH, .flush_every = 3000}, SMALL_BLOCK, 0.9},
        {{.level = 6, .memory = 8, .flush = Z_FULL_FLUSH, .flush_every = 3000}, SMALL_BLOCK, 0.9},
        {{.level = 6, .memory = 8, .flush = Z_PARTIAL_FLUSH, .flush_every = 700}, 400, 0.8},
        {{.level = 6, .memory = 8, .flush = Z_BLOCK, .flush_every = 150}, 400, 0},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        buffer bytes = {0};
        pack_member_with(text_of_length(200000), kinds[i].params, 0, &bytes);
        check_and_free(&bytes, kinds[i].block, kinds[i].least_share);
    }
}

TEST_CASE(whatever_other_compressors_write_is_split_exactly)
{
    static const char *const commands[][4] = {
        {"gzip", "-1"},           {"gzip", "-9"},  {"pigz", "-b32"}, {"pigz", "-i", "-b32"},
        {"igzip", "-1"},          {"igzip", "-3"}, {"igzip", "-0"},  {"libdeflate-gzip", "-1"},
        {"libdeflate-gzip", "-9"}};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        program_run run = program_start_tool(commands[i][0], text, commands[i] + 1);
        if (run.exit_code == PROGRAM_IS_MISSING) {
            print_message("%s is not installed, so it is skipped\n", commands[i][0]);
        } else {
            assert_int_equal(run.exit_code, 0);
            bool is_one_block = strcmp(commands[i][1], "-0") == 0;
            check_and_free(&run.out, LARGE_BLOCK, is_one_block ? 0 : 0.3);
        }
        program_run_free(&run);
    }
}

static bool chunk_finds_text(span input)
{
    chunk *made = calloc(1, chunk_size(text.length));
    REQUIRE(made);
    made->kernel = inflater_at(0)->kernel;
    made->range = input.length;
    made->capacity = text.length;
    buffer scratch = {0};
    chunk_inflate(made, input, &scratch);
    bool has_text = made->end.length > 0;
    buffer_free(&scratch);
    free(made);
    return has_text;
}

/* Stored blocks hold a whole gzip stream, whose blocks and member the search must take for real. */
TEST_CASE(a_planted_false_start_is_never_committed)
{
    buffer inner = {0};
    buffer mixed = {0};
    buffer bytes = {0};
    pack_member_with(text_of_length(60000), (deflate_params){.level = 9, .memory = 5}, 0, &inner);
    pack_member_with(buffer_span(&inner), (deflate_params){.level = 0, .memory = 8}, 0, &bytes);
    REQUIRE(chunk_finds_text((span){bytes.bytes + 100, bytes.length - 100}));
    check_and_free(&bytes, SMALL_BLOCK, 0);

    for (size_t at = 0; at < 300000; at += 100000) {
        buffer_append(&mixed, text.at + at, 100000);
        buffer_append(&mixed, inner.bytes, inner.length);
    }
    pack_member_with(buffer_span(&mixed), (deflate_params){.level = 6, .memory = 4}, 0, &bytes);
    REQUIRE(memmem(bytes.bytes, bytes.length, inner.bytes + inner.length / 2, 200));
    check_and_free(&bytes, SMALL_BLOCK, 0.6);
    buffer_free(&inner);
    buffer_free(&mixed);
}

/* Late in a chunk, when its markers have long been few. */
TEST_CASE(any_byte_may_appear_at_any_time)
{
    buffer marked = {0};
    buffer bytes = {0};
    buffer_append(&marked, text.at, text.length);
    for (size_t byte = 0; byte < 256; byte++)
        marked.bytes[text.length - 1 - 99 * byte] = (char)byte;
    pack_member_with(buffer_span(&marked), (deflate_params){.level = 6, .memory = 8}, 0, &bytes);
    check_and_free(&bytes, 4 * LARGE_BLOCK, 0.7);
    buffer_free(&marked);
}

/* Each byte of the prompt is a copy of a copy, back to before the chunk. */
TEST_CASE(markers_may_last_through_a_whole_chunk)
{
    dice luck = {1};
    char prompt[3000];
    for (size_t at = 0; at < sizeof prompt; at++)
        prompt[at] = (char)dice_roll(&luck);
    buffer records = {0};
    buffer bytes = {0};
    for (size_t at = 0; at < 100000; at += 400) {
        buffer_append(&records, prompt, sizeof prompt);
        buffer_append(&records, text.at + at, 400);
    }
    pack_member_with(buffer_span(&records), small_blocks, 0, &bytes);
    check_and_free(&bytes, SMALL_BLOCK, 0.9);
    buffer_free(&records);
}

/* Matches that overlap themselves, at every short distance, and that outgrow any chunk. */
TEST_CASE(text_may_inflate_a_thousandfold)
{
    buffer runs = {0};
    buffer bytes = {0};
    for (size_t period = 1; period <= 40; period++)
        for (size_t at = 0; at < (period == 40 ? 1500000 : 9000 + period); at++)
            buffer_append(&runs, text.at + 50 * period + at % period, 1);
    pack_member_with(buffer_span(&runs), (deflate_params){.level = 6, .memory = 2}, 0, &bytes);
    check_and_free(&bytes, 600, 0.1);
    buffer_free(&runs);
}

TEST_CASE(members_may_end_anywhere_in_a_chunk)
{
    static const size_t lengths[] = {40, 700, 9000, 50000};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        buffer bytes = {0};
        for (size_t at = 0; at < 400 * lengths[0] + 3 * lengths[i]; at += lengths[i]) {
            pack_member_with((span){text.at + at, lengths[i]}, small_blocks,
                             at % 3 ? MEMBER_NAME | MEMBER_COMMENT | MEMBER_EXTRA : 0, &bytes);
            if (at % 7 == 0)
                pack_member(span_of(""), 0, &bytes);
        }
        check_and_free(&bytes, SMALL_BLOCK, 0.8);
    }
    for (uint64_t seed = 1; seed <= 5; seed++) { /* with BGZF, and headers that a chunk stops at */
        buffer bytes = {0};
        pack_mixed_members(text_of_length(100000), &(dice){seed}, &bytes);
        check_and_free(&bytes, SMALL_BLOCK, 0);
    }
}

TEST_CASE(a_chunk_may_hold_only_so_many_members)
{
    buffer one = {0};
    buffer bytes = {0};
    pack_member(span_of("7\n"), 0, &one);
    for (size_t i = 0; i < MOST_MEMBER_ENDS + 50; i++)
        buffer_append(&bytes, one.bytes, one.length);
    dice luck = {1};
    split_setup setup = roomy_setup(SMALL_BLOCK, &luck);
    setup.sizes = DEFAULT_CHUNK_SIZES;
    assert_true(splitting_check(buffer_span(&bytes), setup, &luck) > 0.9);
    buffer_free(&one);
    buffer_free(&bytes);
}

/* The checksum is right, and the text that is copied is there: but it is the last member's. */
TEST_CASE(no_match_may_reach_before_its_member)
{
    for (size_t clean = 0; clean < 20000; clean += 4000) {
        buffer second = {0};
        buffer bytes = {0};
        deflate_params cheating = small_blocks;
        cheating.dictionary = span_of("The only place where these words are.");
        buffer_append(&second, text.at, clean);
        buffer_printf(&second, "%s%.9000s", cheating.dictionary.at, text.at + clean);
        pack_member(cheating.dictionary, 0, &bytes);
        pack_member_with(buffer_span(&second), cheating, 0, &bytes);
        dice luck = {clean};
        inflated got =
            splitting_inflate(buffer_span(&bytes), roomy_setup(SMALL_BLOCK, &luck), &luck);
        assert_int_equal(got.ending.kind, FAILURE_DAMAGE);
        check_and_free(&bytes, SMALL_BLOCK, 0);
        buffer_free(&got.text);
        buffer_free(&second);
    }
}

static buffer two_short_members(void)
{
    buffer bytes = {0};
    pack_member_with(text_of_length(5000), (deflate_params){.level = 6, .memory = 2}, 0, &bytes);
    pack_member_with(
        (span){text.at + 5000, 4000},
        (deflate_params){.level = 6, .memory = 8, .flush = Z_SYNC_FLUSH, .flush_every = 1500},
        MEMBER_NAME, &bytes);
    return bytes;
}

TEST_CASE(every_prefix_is_cut_short_and_loses_nothing)
{
    buffer bytes = two_short_members();
    dice luck = {1};
    for (size_t length = 2; length < bytes.length; length++)
        (void)splitting_check((span){bytes.bytes, length}, splitting_draw(500, &luck), &luck);
    check_and_free(&bytes, 500, 0.7);
}

TEST_CASE(a_flipped_bit_does_what_it_does_unsplit)
{
    buffer files[2] = {two_short_members()};
    pack_member_with(text_of_length(90000), (deflate_params){.level = 6, .memory = 6}, 0,
                     &files[1]);
    dice luck = {1};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        for (size_t at = 2; at < files[i].length; at += i == 0 ? 1 : dice_between(&luck, 1, 200)) {
            uint8_t flip = (uint8_t)(1 << dice_below(&luck, 8));
            ((uint8_t *)files[i].bytes)[at] ^= flip;
            (void)splitting_check(buffer_span(&files[i]),
                                  splitting_draw(i == 0 ? 500 : 8000, &luck), &luck);
            ((uint8_t *)files[i].bytes)[at] ^= flip;
        }
        buffer_free(&files[i]);
    }
}

/* Short enough for every prefix and every bit, in each type of block. */
TEST_CASE(the_serial_inflater_agrees_with_zlib_on_every_cut_and_flip)
{
    static const deflate_params kinds[] = {
        {.level = 0, .memory = 8, .flush = Z_SYNC_FLUSH, .flush_every = 50},
        {.level = 6, .memory = 1},
        {.level = 6, .memory = 8, .strategy = Z_FIXED},
        {.level = 6, .memory = 8, .strategy = Z_HUFFMAN_ONLY},
        {.level = 6, .memory = 8, .strategy = Z_RLE},
        {.level = 9, .memory = 8, .flush = Z_PARTIAL_FLUSH, .flush_every = 400},
        {.level = 9, .memory = 8, .flush = Z_FULL_FLUSH, .flush_every = 400}};
    static const size_t parts[] = {1, 9, 200, 5000, 5000};
    dice luck = {1};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        buffer bytes = {0};
        pack_member_with(text_of_length(kinds[i].level > 0 ? 900 : 120), kinds[i], 0, &bytes);
        span data = first_data(buffer_span(&bytes));
        data.length -= GZIP_TRAILER;
        for (size_t length = 0; length <= data.length; length++)
            assert_int_equal(inflater_check((span){data.at, length}, inflater_draw(&luck),
                                            DICE_PICK(&luck, parts), &luck),
                             length == data.length);
        for (size_t bit = 0; bit < 8 * data.length; bit++) {
            ((uint8_t *)data.at)[bit / 8] ^= (uint8_t)(1 << bit % 8);
            (void)inflater_check(data, inflater_draw(&luck), DICE_PICK(&luck, parts), &luck);
            ((uint8_t *)data.at)[bit / 8] ^= (uint8_t)(1 << bit % 8);
        }
        buffer_free(&bytes);
    }
}

/* Bytes whose frequencies halve have codes of every length, and matches from near and far, of any
 * length, have the most extra bits. So tokens miss the tables, and pairs outgrow one load. */
TEST_CASE(codes_and_tokens_may_have_any_length)
{
    dice luck = {1};
    buffer skewed = {0};
    buffer bytes = {0};
    while (skewed.length < 600000) {
        size_t length = dice_between(&luck, 3, (size_t)3 << dice_below(&luck, 8));
        size_t distance = dice_between(&luck, 1, (size_t)1 << dice_below(&luck, 16));
        bool is_match = distance <= skewed.length && dice_one_in(&luck, 4);
        for (size_t i = 0; i < (is_match ? length : 4); i++) {
            size_t rare = 16 * (size_t)lowest_bit(dice_roll(&luck) | 1 << 15);
            uint8_t byte = is_match ? (uint8_t)skewed.bytes[skewed.length - distance]
                                    : (uint8_t)(rare + dice_below(&luck, 16));
            buffer_append(&skewed, &byte, 1);
        }
    }
    pack_member_with(buffer_span(&skewed), (deflate_params){.level = 6, .memory = 8}, 0, &bytes);
    check_and_free(&bytes, LARGE_BLOCK, 0);
    buffer_free(&skewed);
}

static settings splitting_settings(unsigned threads, dice *luck)
{
    settings options = solving_vary(corpus.settings, luck);
    options.threads = threads;
    options.gzip_split = SPLIT_ALWAYS;
    options.batch_size += 3000;
    options.chunks = (chunk_sizes){dice_between(luck, 4000, 20000), 60000, 4 * SMALL_BLOCK};
    return options;
}

TEST_CASE(whole_runs_give_the_same_rows_at_any_width)
{
    static const unsigned widths[] = {1, 2, 3, 7, 32};
    buffer forms[3] = {{0}};
    buffer tar = {0};
    pack_member_with(text, small_blocks, 0, &forms[0]);
    size_t count = 1;
    for (span member = text; count < COUNT_OF(forms);
         member = buffer_span(&forms[0]), tar.length = 0) {
        if (!pack_archive("pax", NULL, &(packed_file){count == 1 ? "a.jsonl" : "a.gz", member}, 1,
                          &tar))
            break;
        pack_member_with(buffer_span(&tar), small_blocks, 0, &forms[count++]);
    }
    dice luck = {1};
    for (size_t form = 0; form < count; buffer_free(&forms[form++])) {
        for (size_t i = 0; i < 2 * COUNT_OF(widths); i++) {
            settings options = splitting_settings(widths[i / 2], &luck);
            solving got = solving_bytes(&options, buffer_span(&forms[form]), i % 2);
            CHECK_SAME_TEXT(buffer_span(&got.rows), buffer_span(&corpus.rows), got.how);
            CHECK(got.split.text_bytes > (form == 0 ? text.length / 2 : 0), "%s: little was split",
                  got.how);
            buffer_free(&got.rows);
        }
    }
    buffer_free(&tar);
}

TEST_CASE(whole_runs_meet_damage_as_they_do_unsplit)
{
    buffer bytes = {0};
    pack_member_with(text_of_length(150000), small_blocks, 0, &bytes);
    size_t first_end = bytes.length;
    pack_member_with((span){text.at + 150000, 100000}, small_blocks, 0, &bytes);
    dice luck = {1};
    for (unsigned round = 0; round < 40; round++) {
        size_t at = round < GZIP_TRAILER ? first_end - 1 - round
                                         : dice_between(&luck, 20, bytes.length - 1);
        span damaged = {bytes.bytes, round % 4 == 1 ? at : bytes.length};
        bytes.bytes[at] ^= 4;
        settings options = splitting_settings(1 + round % 5, &luck);
        solving_set(&options, "columns", "line,n,x,blue_score,status");
        solving got = solving_bytes(&options, damaged, round % 3 == 0);
        options.gzip_split = SPLIT_NEVER;
        solving wanted = solving_bytes(&options, damaged, false);
        REQUIRE(solving_met_damage(&got) && wanted.split.text_bytes == 0);
        CHECK_SAME_TEXT(buffer_span(&got.rows), buffer_span(&wanted.rows), got.how);
        bytes.bytes[at] ^= 4;
        buffer_free(&got.rows);
        buffer_free(&wanted.rows);
    }
    buffer_free(&bytes);
}

/* Whether they split depends on the clock; about half of these runs do. */
TEST_CASE(two_threads_give_the_same_rows_by_default)
{
    buffer bytes = {0};
    pack_member_with(text, small_blocks, 0, &bytes);
    dice luck = {1};
    for (int round = 0; round < 10; round++) {
        settings options = splitting_settings(2, &luck);
        options.gzip_split = SPLIT_AUTO;
        solving got = solving_bytes(&options, buffer_span(&bytes), round % 2);
        CHECK_SAME_TEXT(buffer_span(&got.rows), buffer_span(&corpus.rows), got.how);
        buffer_free(&got.rows);
    }
    buffer_free(&bytes);
}

TEST_CASE(a_run_32_wide_keeps_32_chunks_in_flight)
{
    buffer bytes = {0};
    pack_member_with(text, small_blocks, 0, &bytes);
    settings options = splitting_settings(32, &(dice){1});
    options.chunks.text = 4000;
    solving got = solving_bytes(&options, buffer_span(&bytes), false);
    size_t width = team_width(32);
    assert_in_range(got.split.most_in_flight, width, 2 * width);
    buffer_free(&got.rows);
    buffer_free(&bytes);
}

/* Asks for prefetch tasks as a run does whose other threads sleep for this share of the time. */
static size_t prefetches_started(span bytes, double sleep)
{
    split_setup setup = {inflater_at(0),
                         2,
                         {20000, 60000, 4 * SMALL_BLOCK},
                         2000,
                         .saves_tokens = true,
                         .is_auto = true,
                         .sleep = sleep};
    inflated got = splitting_inflate(bytes, setup, &(dice){1});
    assert_int_equal(got.ending.kind, FAILURE_NONE);
    buffer_free(&got.text);
    return got.prefetches;
}

TEST_CASE(by_default_a_stream_is_split_only_where_that_gains)
{
    buffer bytes = {0};
    pack_member_with(text, small_blocks, 0, &bytes);
    assert_true(prefetches_started(buffer_span(&bytes), 0.9) > text.length / 20000 / 3);
    assert_int_equal(prefetches_started(buffer_span(&bytes), 0.3), 0);
    bytes.length = 0;
    pack_member_with(text_of_length(50000), small_blocks, 0, &bytes);
    assert_int_equal(prefetches_started(buffer_span(&bytes), 0.9), 0);
    bytes.length = 0;
    pack_member_with(text, (deflate_params){.level = 0, .memory = 8}, 0, &bytes);
    assert_int_equal(prefetches_started(buffer_span(&bytes), 0.9), 0);
    bytes.length = 0;
    pack_member_with(text, (deflate_params){.level = 6, .memory = 3, .strategy = Z_FIXED}, 0,
                     &bytes);
    assert_in_range(prefetches_started(buffer_span(&bytes), 0.9), 1, 5); /* failed trials */
    buffer_free(&bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whatever_zlib_writes_is_split_exactly),
        cmocka_unit_test(whatever_other_compressors_write_is_split_exactly),
        cmocka_unit_test(a_planted_false_start_is_never_committed),
        cmocka_unit_test(any_byte_may_appear_at_any_time),
        cmocka_unit_test(markers_may_last_through_a_whole_chunk),
        cmocka_unit_test(text_may_inflate_a_thousandfold),
        cmocka_unit_test(members_may_end_anywhere_in_a_chunk),
        cmocka_unit_test(a_chunk_may_hold_only_so_many_members),
        cmocka_unit_test(no_match_may_reach_before_its_member),
        cmocka_unit_test(every_prefix_is_cut_short_and_loses_nothing),
        cmocka_unit_test(a_flipped_bit_does_what_it_does_unsplit),
        cmocka_unit_test(the_serial_inflater_agrees_with_zlib_on_every_cut_and_flip),
        cmocka_unit_test(codes_and_tokens_may_have_any_length),
        cmocka_unit_test(whole_runs_give_the_same_rows_at_any_width),
        cmocka_unit_test(whole_runs_meet_damage_as_they_do_unsplit),
        cmocka_unit_test(two_threads_give_the_same_rows_by_default),
        cmocka_unit_test(a_run_32_wide_keeps_32_chunks_in_flight),
        cmocka_unit_test(by_default_a_stream_is_split_only_where_that_gains),
    };
    return cmocka_run_group_tests_name("split", tests, set_up, tear_down);
}
