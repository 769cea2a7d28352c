/* Which files are read, in which order, and how shards divide them. */
#include <unistd.h>

#include "io/listing.h"
#include "support/check.h"
#include "support/dice.h"
#include "support/scratch.h"

enum { MOST_FILES = 24 };

static void check_listed(const char *path, const char *wanted, uint64_t left_out)
{
    listing found = {0};
    buffer names = {0};
    REQUIRE(listing_add(&found, path, &(failure){0}));
    for (size_t i = 0; i < found.count; i++)
        buffer_printf(&names, "%s%s ", found.files[i].path, found.files[i].cause ? "!" : "");
    CHECK_SAME_TEXT(buffer_span(&names), span_of(wanted), path);
    assert_int_equal(file_note_count(&found.left_out), left_out);
    buffer_free(&names);
    listing_free(&found);
}

TEST_CASE(inputs_are_known_by_their_names)
{
    static const char *const taken[] = {
        "a.jsonl", "a.ndjson",    "a.JSON",   "a.txt",       "a.Csv",     "a.tsv",
        "01.in",   "a.json.gz",   "a.txt.XZ", "a.jsonl.zst", "in.gz",     "007",
        "./a.in",  "t/a.csv.bz2", "../a.txt", "1.gz",        "a.b.jsonl", "d.d/12",
    };
    static const char *const left[] = {
        "README",      "a.md",        "1.ans",     "1.out", "a.csv.partial", ".a.jsonl",
        ".git/a.json", "t/.old/1.in", "a.html.gz", "1a",    "jsonl",         "__MACOSX/._a.txt",
    };
    for (size_t i = 0; i < COUNT_OF(taken); i++)
        CHECK(!reason_to_leave_out(span_of(taken[i])), "%s is left out", taken[i]);
    for (size_t i = 0; i < COUNT_OF(left); i++)
        CHECK(reason_to_leave_out(span_of(left[i])), "%s is taken", left[i]);
}

TEST_CASE(a_directory_is_in_byte_order_of_whole_paths)
{
    static const char *const names[] = {"d/é.in", "d/a0.in",  "d/a/1.in", "d/a.in",    "d/B.in",
                                        "d/9",    "d/a-b.in", "d/10",     "d/.h/1.in", "d/x.md"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        scratch_write(names[i], span_of(""));
    check_listed("d", "d/10 d/9 d/B.in d/a-b.in d/a.in d/a/1.in d/a0.in d/é.in ", 2);
    check_listed("d/a/", "d/a/1.in ", 0);
    check_listed("d/.h", "d/.h/1.in ", 0);
    check_listed("d/x.md", "d/x.md ", 0);
}

TEST_CASE(links_are_followed_but_not_in_circles)
{
    scratch_write("d/1.in", span_of(""));
    scratch_write("elsewhere/2.in", span_of(""));
    REQUIRE(symlink("../elsewhere", "d/more") == 0 && symlink(".", "d/self") == 0);
    REQUIRE(symlink("nowhere", "d/dangling.in") == 0 && mkfifo("d/pipe.in", 0600) == 0);
    check_listed("d", "d/1.in d/dangling.in! d/more/2.in ", 2);
}

TEST_CASE(a_directory_without_inputs_is_a_problem)
{
    scratch_write("d/notes.md", span_of(""));
    check_listed("d", "d! ", 1);
}

TEST_CASE(an_unfinished_folder_is_a_problem_however_it_is_reached)
{
    static const char *const names[] = {"d/a/0001.in", "d/a/mine.in", "d/b/0001.in",
                                        ("d/a/" UNFINISHED_MARKER)};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        scratch_write(names[i], span_of(""));
    check_listed("d", "d/a! d/b/0001.in ", 0);
    check_listed("d/a", "d/a! ", 0);
    check_listed("d/a/0001.in", "d/a/0001.in! ", 0);
    check_listed("d/a/mine.in", "d/a/mine.in ", 0);
}

/* The caller frees the shard. A file's name is its index. */
static listing shard_of(const uint64_t *sizes, size_t count, uint64_t shard, uint64_t shards)
{
    listing files = {0};
    for (size_t i = 0; i < count; i++) {
        REQUIRE(listing_add(&files, (const char[]){(char)('A' + i), '\0'}, &(failure){0}));
        files.files[i].size = sizes[i];
    }
    listing_keep_shard(&files, shard, shards);
    return files;
}

static void check_shards(const uint64_t *sizes, size_t count, uint64_t shards)
{
    uint64_t total = 0;
    uint64_t largest = 0;
    for (size_t i = 0; i < count; i++) {
        total += sizes[i];
        largest = sizes[i] > largest ? sizes[i] : largest;
    }
    size_t next = 0;
    for (uint64_t shard = 1; shard <= shards; shard++) {
        listing kept = shard_of(sizes, count, shard, shards);
        for (size_t i = 0; i < kept.count; i++)
            assert_int_equal(kept.files[i].path[0] - 'A', next++);
        assert_true(kept.count > 0 || shards > count);
        assert_in_range(listing_size(&kept), 0, total / shards + 2 * largest + count);
        listing_free(&kept);
    }
    assert_int_equal(next, count);
}

TEST_CASE(shards_are_balanced_runs_that_hold_each_file_once)
{
    dice luck = {1};
    for (int round = 0; round < 400; round++) {
        uint64_t sizes[MOST_FILES] = {0};
        size_t count = dice_between(&luck, 1, MOST_FILES);
        size_t spread = (size_t)1 << dice_below(&luck, 31);
        for (size_t i = 0; i < count; i++)
            sizes[i] = dice_one_in(&luck, 8) ? 0 : dice_below(&luck, spread);
        check_shards(sizes, count, dice_between(&luck, 1, count + 2));
    }
}

TEST_CASE(shards_balance_sizes_and_not_counts)
{
    static const uint64_t sizes[] = {600, 100, 100, 100, 100, 100, 100, 300, 300};
    static const size_t counts[] = {1, 6, 2};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        listing kept = shard_of(sizes, COUNT_OF(sizes), i + 1, COUNT_OF(counts));
        assert_int_equal(kept.count, counts[i]);
        listing_free(&kept);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(inputs_are_known_by_their_names),
        SCRATCH_TEST(a_directory_is_in_byte_order_of_whole_paths),
        SCRATCH_TEST(links_are_followed_but_not_in_circles),
        SCRATCH_TEST(a_directory_without_inputs_is_a_problem),
        SCRATCH_TEST(an_unfinished_folder_is_a_problem_however_it_is_reached),
        SCRATCH_TEST(shards_are_balanced_runs_that_hold_each_file_once),
        SCRATCH_TEST(shards_balance_sizes_and_not_counts),
    };
    return cmocka_run_group_tests_name("listing", tests, NULL, NULL);
}
