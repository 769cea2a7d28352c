/* The set of fingerprints and the histograms, at sizes and values that no small corpus reaches. */
#include "audit/seen_set.h"
#include "report/histogram.h"
#include "support/check.h"
#include "support/dice.h"

static bool was_seen(seen_set *set, fingerprint print)
{
    unsigned first_tag;
    REQUIRE(seen_set_add(set, print, 1, &first_tag));
    return first_tag != 0;
}

static fingerprint random_print(dice *luck)
{
    uint64_t high = dice_roll(luck);
    return (fingerprint){high, dice_roll(luck)};
}

/* What the set holds, and what doubling its largest table would add. */
static size_t peak_bytes(const seen_set *set)
{
    size_t slots = 0;
    size_t largest = 0;
    for (size_t i = 0; i < SEEN_TABLES; i++) {
        slots += set->tables[i].capacity;
        largest = set->tables[i].capacity > largest ? set->tables[i].capacity : largest;
    }
    return (slots + 2 * largest) * sizeof(seen_slot);
}

static void the_set_forgets_nothing_and_stays_small(void **state)
{
    enum { PRINTS = 300000 };
    (void)state;
    seen_set set = {0};
    dice luck = {1};
    for (size_t count = 1; count <= PRINTS; count++) {
        assert_false(was_seen(&set, random_print(&luck)));
        if (count % 2000 == 0)
            assert_in_range(peak_bytes(&set), 12 * count, 33 * count);
    }
    luck = (dice){1};
    for (size_t count = 0; count < PRINTS; count++)
        assert_true(was_seen(&set, random_print(&luck)));
    seen_set_free(&set);
}

static void a_zero_fingerprint_is_not_a_free_slot(void **state)
{
    (void)state;
    seen_set set = {0};
    assert_false(was_seen(&set, (fingerprint){0}));
    assert_true(was_seen(&set, (fingerprint){0}));
    seen_set_free(&set);
}

static void bins_tile_the_whole_range(void **state)
{
    (void)state;
    histogram whole = {0};
    for (int64_t sign = -1; sign <= 1; sign += 2) {
        histogram half = {0};
        for (unsigned bits = 1; bits <= 32; bits++) {
            histogram_add(&half, sign * (INT64_C(1) << (bits - 1)));
            histogram_add(&half, sign * ((INT64_C(1) << bits) - 1));
        }
        histogram_merge(&whole, &half);
        histogram_merge(&whole, &(histogram){0});
    }

    histogram_bin bins[HISTOGRAM_BINS];
    assert_int_equal(histogram_list(&whole, bins), HISTOGRAM_BINS);
    int64_t next = -(int64_t)UINT32_MAX;
    for (size_t i = 0; i < HISTOGRAM_BINS; next = bins[i++].most + 1) {
        assert_true(bins[i].least == next);
        assert_int_equal(bins[i].count, next == 0 ? 0 : 2);
    }
    assert_true(next == whole.range.most + 1);
}

/* The values are OpenSSL's, with one round for each word and three at the end. */
static void the_hash_is_siphash(void **state)
{
    static const struct {
        const char *rest;
        uint64_t bytes[2]; /* as it prints them */
    } known[] = {
        {"", {0x15884F839AC437BA, 0xAAFF89ADEB87A89A}},
        {"rest", {0x1BFC391740F3AB84, 0xE44AD951B1E6E2B2}},
        {"0123456789abcdef", {0xF99CD13742DFE5EB, 0xE703315DA1E0EDD2}},
        {"[1,2,3,null,4] and more", {0xC40A093E5A19BB0A, 0xAD5571CCB39FD3CA}},
    };
    (void)state;
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        hash128 hash = siphash((hash128){0x0706050403020100, 0x0F0E0D0C0B0A0908},
                               load_le64("prefix__"), span_of(known[i].rest));
        assert_true(__builtin_bswap64(hash.low) == known[i].bytes[0]);
        assert_true(__builtin_bswap64(hash.high) == known[i].bytes[1]);
    }
}

static void the_set_compares_104_bits(void **state)
{
    (void)state;
    seen_set set = {0};
    size_t distinct = 0;
    assert_false(was_seen(&set, (fingerprint){0}));
    for (uint64_t bit = 1; bit; bit <<= 1)
        distinct +=
            (size_t)!was_seen(&set, (fingerprint){bit, 0}) + !was_seen(&set, (fingerprint){0, bit});
    assert_int_equal(distinct, 104);
    seen_set_free(&set);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_set_forgets_nothing_and_stays_small),
        cmocka_unit_test(a_zero_fingerprint_is_not_a_free_slot),
        cmocka_unit_test(the_hash_is_siphash),
        cmocka_unit_test(the_set_compares_104_bits),
        cmocka_unit_test(bins_tile_the_whole_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
