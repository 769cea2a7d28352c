/* Integers to and from text, and the counting of bits. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/number.h"
#include "support/check.h"
#include "support/dice.h"

enum { ROUNDS = 50000 };

static number_kind parse(const char *text, int64_t *value)
{
    char *copy = exact_copy(span_of(text));
    number_kind kind = number_parse((span){copy, strlen(text)}, value);
    free(copy);
    return kind;
}

static void check_integer(const char *text, int64_t wanted)
{
    int64_t value = ~wanted;
    CHECK(parse(text, &value) == NUMBER_INTEGER && value == wanted, "'%s' is not %" PRId64, text,
          wanted);
}

/* Every length is as likely as any other. */
static uint64_t of_any_length(dice *luck)
{
    uint64_t bits = dice_roll(luck);
    return bits >> dice_below(luck, 64);
}

TEST_CASE(every_spelling_of_an_integer_is_exact)
{
    static const char *const sevens[] = {"7",     "07",    "+7",     "7.0",
                                         "7.",    "7E+00", "0.7e1",  "70e-1",
                                         "7.000", "7e-0",  ".007e3", "00000000000000000000000007"};
    for (size_t i = 0; i < COUNT_OF(sevens); i++)
        check_integer(sevens[i], 7);
    check_integer("-0", 0);
    check_integer("0e99999999999999999999", 0);
    check_integer("-1.0", -1);
    check_integer("1e18", INT64_C(1000000000000000000));
    check_integer("9007199254740993.0", INT64_C(9007199254740993)); /* no double holds it */
    check_integer("9223372036854775807", INT64_MAX);
    check_integer("9.223372036854775807e18", INT64_MAX);
    check_integer("92233720368547758070000e-4", INT64_MAX);
    check_integer("-9223372036854775808", INT64_MIN);
}

TEST_CASE(fractions_and_giants_are_numbers_but_no_integers)
{
    static const char *const texts[] = {"1.5",
                                        "7e-1",
                                        "1.00000000000000000000000000001",
                                        "9223372036854775808",
                                        "-9223372036854775809",
                                        "18446744073709551623",
                                        "1e19",
                                        "1e18446744073709551616",
                                        "1e-18446744073709551616"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        CHECK(parse(texts[i], &(int64_t){0}) == NUMBER_OTHER, "'%s'", texts[i]);
}

TEST_CASE(other_text_is_no_number)
{
    static const char *const texts[] = {"",    "-",    "+",   ".",  "e1",  "1e",       "1e+",
                                        "--1", "1..0", "0x7", "7 ", "1_0", "1234567/", "1234567:"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        CHECK(parse(texts[i], &(int64_t){0}) == NUMBER_NONE, "'%s'", texts[i]);
}

static void check_round_trip(int64_t value)
{
    char wanted[32];
    char *room = must_allocate(NUMBER_ROOM, 1);
    (void)snprintf(wanted, sizeof wanted, "%" PRId64, value);
    CHECK_SAME_TEXT(span_between(room, write_signed(room, value)), span_of(wanted), "signed");
    check_integer(wanted, value);
    (void)snprintf(wanted, sizeof wanted, "%" PRIu64, (uint64_t)value);
    CHECK_SAME_TEXT(span_between(room, write_unsigned(room, (uint64_t)value)), span_of(wanted),
                    "unsigned");
    free(room);
}

TEST_CASE(integers_are_written_as_printf_would_and_read_back)
{
    check_round_trip(INT64_MIN);
    check_round_trip(INT64_MAX);
    for (int64_t power = INT64_C(1000000000000000000); power > 0; power /= 10)
        for (int64_t value = power - 1; value <= power + 1; value++) {
            check_round_trip(value);
            check_round_trip(-value);
        }
    for (int64_t half = 0; half < 10000; half++) /* each half of the eight digits on its own */
        check_round_trip(half * 10000 + (9999 - half));
    dice luck = {1};
    for (int round = 0; round < ROUNDS; round++)
        check_round_trip((int64_t)of_any_length(&luck));
}

TEST_CASE(digits_end_at_any_other_byte)
{
    for (size_t digits = 0; digits <= SAFE_DIGITS; digits++) {
        for (int stop = 0; stop < 256; stop++) {
            char text[] = "123456789012345678901234567890";
            if (is_digit((char)stop))
                continue;
            text[digits] = (char)stop;
            uint64_t value = 1;
            assert_ptr_equal(read_digits(text, text + sizeof text, &value), text + digits);
            text[digits] = '\0';
            assert_int_equal(value, strtoull(text, NULL, 10));
        }
    }
}

TEST_CASE(sizes_count_in_powers_of_1024)
{
    static const struct {
        const char *text;
        uint64_t value;
    } good[] = {{"0", 0},          {"12", 12},
                {"1K", 1024},      {"3m", 3 << 20},
                {"1GiB", 1 << 30}, {"5G", UINT64_C(5) << 30},
                {"2KB", 2048},     {"18446744073709551615", UINT64_MAX}};
    static const char *const bad[] = {"",    "K",  "-1",        "1.5M",
                                      "1KK", "1Q", "16777216T", "18446744073709551616"};
    uint64_t value;
    for (size_t i = 0; i < COUNT_OF(good); i++)
        CHECK(number_parse_size(good[i].text, &value) && value == good[i].value, "'%s'",
              good[i].text);
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        CHECK(!number_parse_size(bad[i], &value) && !number_parse_count(bad[i], &value), "'%s'",
              bad[i]);
    assert_false(number_parse_count("1K", &value));
}

TEST_CASE(bit_tricks_agree_with_a_loop)
{
    dice luck = {2};
    for (int round = 0; round < ROUNDS / 10; round++) {
        uint64_t mask = round == 0 ? UINT64_MAX : of_any_length(&luck) | 1U << round % 32;

        unsigned count = 0;
        for (unsigned bit = 0; bit < 64; bit++) {
            if (mask >> bit & 1) {
                assert_int_equal(select_bit(mask, count++), bit);
            }
        }
        assert_int_equal(bit_count(mask), count);

        assert_int_equal(lowest_bit(mask), select_bit(mask, 0));
        assert_int_equal(highest_bit(mask), select_bit(mask, count - 1));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spelling_of_an_integer_is_exact),
        cmocka_unit_test(fractions_and_giants_are_numbers_but_no_integers),
        cmocka_unit_test(other_text_is_no_number),
        cmocka_unit_test(integers_are_written_as_printf_would_and_read_back),
        cmocka_unit_test(digits_end_at_any_other_byte),
        cmocka_unit_test(sizes_count_in_powers_of_1024),
        cmocka_unit_test(bit_tricks_agree_with_a_loop),
    };
    return cmocka_run_group_tests_name("numbers", tests, NULL, NULL);
}
