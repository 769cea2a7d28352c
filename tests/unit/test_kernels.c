/* Each kernel against the general parser, with every kind of token across the edges of blocks. */
#include "parse/array.h"
#include "parse/instance.h"
#include "support/check.h"
#include "support/kernel_check.h"
#include "support/shapes.h"

enum { BLOCK = 64 };

static void check_usual(buffer *text, dice *luck)
{
    CHECK(kernel_check_array(buffer_span(text), luck), "refused: [%.300s", buffer_text(text));
    buffer_free(text);
}

/* What follows the array must not matter, however much it looks like more of it. */
static buffer usual_text(const model *board, dice *luck)
{
    static const char tail[] =
        ",1,2,null],\"x\":3} [4,5,6] 7,8,9,10,11,12,13,14,15,16,17,18,19,20]";
    model_array array = model_level_array(board);
    buffer text = {0};
    bool is_python = dice_one_in(luck, 3);
    const char *missing = dice_one_in(luck, 3) ? "None" : "null";
    model_array_append(&array, is_python ? ", " : ",", missing, &text);
    for (size_t surplus = dice_below(luck, dice_one_in(luck, 9) ? 200 : 3); surplus > 0; surplus--)
        buffer_printf(&text, ",%s", missing);
    buffer_printf(&text, "]%.*s", (int)dice_below(luck, dice_one_in(luck, 2) ? sizeof tail : 1),
                  tail);
    model_array_free(&array);
    return text;
}

/* Labels of all lengths, which are often each other's prefixes and suffixes, or equal. */
static void draw_similar_labels(model *board, dice *luck)
{
    size_t most_digits = dice_between(luck, 1, 18);
    for (size_t i = 0; i < board->n; i++) {
        int64_t label = 0;
        for (size_t digits = dice_between(luck, 1, most_digits); digits > 0; digits--)
            label = 10 * label + !dice_one_in(luck, 6);
        board->nodes[i].label = label;
    }
}

static void check_shape(model *board, void *luck)
{
    buffer text = usual_text(board, luck);
    check_usual(&text, luck);
}

TEST_CASE(every_small_tree)
{
    for (size_t n = 1; n <= 7; n++)
        shapes_visit_all(n, check_shape, &(dice){n});
}

TEST_CASE(random_trees_with_labels_that_look_alike)
{
    dice luck = {1};
    for (int round = 0; round < 1500; round++) {
        model board = shapes_any(&luck, round % 10 ? 60 : 600);
        if (round % 2)
            draw_similar_labels(&board, &luck);
        check_shape(&board, &luck);
        model_free(&board);
    }
}

TEST_CASE(large_and_deep_trees)
{
    dice luck = {1};
    for (size_t round = 0; round < 6 * SILHOUETTE_COUNT; round++) {
        size_t n = round < SILHOUETTE_COUNT ? 30000 : dice_between(&luck, 120, 2000);
        model board = shapes_random(&luck, n, (silhouette)(round % SILHOUETTE_COUNT));
        check_shape(&board, &luck);
        model_free(&board);
    }
}

/* Entries that fill exactly `length` bytes, at least 2, with the comma after the last. */
static buffer lead_in(size_t length)
{
    buffer text = {0};
    buffer_append_text(&text, length % 2 ? "88," : "8,");
    while (text.length < length)
        buffer_append_text(&text, "8,");
    return text;
}

static void check_at_every_offset(const char *entries, bool is_usual)
{
    static const char *const endings[] = {"]", ",5,6]"};
    dice luck = {1};
    for (size_t offset = 2; offset <= 2 * BLOCK + 2; offset++) {
        for (size_t i = 0; i < COUNT_OF(endings); i++) {
            buffer text = lead_in(offset);
            buffer_printf(&text, "%s%s", entries, endings[i]);
            CHECK(kernel_check_array(buffer_span(&text), &luck) == is_usual, "[%s",
                  buffer_text(&text));
            buffer_free(&text);
        }
    }
}

TEST_CASE(usual_entries_are_accepted_at_every_offset)
{
    static const char *const entries[] = {"0",     "7",   "10",        "12345678",          "null",
                                          " None", " 70", "100000000", "999999999999999999"};
    for (size_t i = 0; i < COUNT_OF(entries); i++)
        check_at_every_offset(entries[i], true);
}

TEST_CASE(all_else_is_refused_at_every_offset)
{
    static const char *const entries[] = {
        "",      " ",    "  7",   "7 ",       "7 7",   "07",    "00",
        " 07",   "-1",   "+7",    "7.0",      "7e1",   "\"7\"", "nul",
        "nulll", "ull",  "n",     "N",        "Null",  "none",  "nuNe",
        "Noll",  "nuel", "7null", "nullnull", "null7", "nu ll", "[7",
        "\n7",   "\t7",  "7\xB7", "/",        ":",     "null ", "1000000000000000000"};
    for (size_t i = 0; i < COUNT_OF(entries); i++)
        check_at_every_offset(entries[i], false);
}

TEST_CASE(a_label_may_fill_whole_blocks)
{
    for (int digits = 19; digits <= 3 * BLOCK; digits++) {
        buffer text = {0};
        buffer_printf(&text, "1,1%0*d,3]", digits - 1, 0);
        assert_false(kernel_check_array(buffer_span(&text), &(dice){1}));
        buffer_free(&text);
    }
}

TEST_CASE(an_orphan_is_refused_wherever_it_stands)
{
    dice luck = {1};
    for (size_t n = 1; n <= 300; n++) {
        model board = shapes_random(&luck, n, (silhouette)(n % SILHOUETTE_COUNT));
        model_array array = model_level_array(&board);
        for (size_t slot = 2 * n; slot <= 2 * n + 1; slot++) {
            buffer text = {0};
            model_array_append(&array, ",", "null", &text);
            for (size_t at = array.count; at < slot; at++)
                buffer_append_text(&text, ",null");
            buffer_append_text(&text, ",0]");
            if (array.count <= slot)
                assert_int_equal(kernel_check_array(buffer_span(&text), &luck), slot == 2 * n);
            buffer_free(&text);
        }
        model_array_free(&array);
        model_free(&board);
    }
}

/* The free slots grow to any number, and then dwindle to about none. */
TEST_CASE(an_orphan_is_refused_after_a_level_of_any_width)
{
    dice luck = {1};
    size_t refused = 0;
    for (int round = 0; round < 2000; round++) {
        buffer text = {0};
        buffer_append_text(&text, "1");
        int64_t free_slots = 2;
        int64_t widest = (int64_t)dice_between(&luck, 2, round % 4 ? 80 : 700);
        size_t odds = dice_between(&luck, 3, 100);
        bool has_orphan = false;
        bool is_growing = true;
        for (size_t last_slots = dice_below(&luck, 9); is_growing || last_slots > 0;) {
            bool is_low = free_slots < 3;
            bool is_node = is_low && is_growing ? true
                           : is_low             ? dice_one_in(&luck, 2)
                                                : dice_one_in(&luck, odds) != is_growing;
            buffer_append_text(&text, is_node ? ",2" : ",null");
            has_orphan |= is_node && free_slots < 1;
            free_slots += is_node ? 1 : -1;
            last_slots -= is_low && !is_growing;
            is_growing = is_growing && free_slots < widest;
        }
        buffer_append_text(&text, "]");
        CHECK(kernel_check_array(buffer_span(&text), &luck) != has_orphan, "[%s",
              buffer_text(&text));
        refused += has_orphan;
        buffer_free(&text);
    }
    assert_in_range(refused, 200, 1800);
}

TEST_CASE(an_array_needs_a_root_and_its_closing_bracket)
{
    static const char *const refused[] = {"]", "null]", "null,1]", " 1]", ",1]", "1}"};
    dice luck = {1};
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_false(kernel_check_array(span_of(refused[i]), &luck));
    buffer text = lead_in(3 * BLOCK);
    for (size_t length = 0; length <= text.length; length++)
        assert_false(kernel_check_array((span){text.bytes, length}, &luck));
    buffer_free(&text);
}

TEST_CASE(any_byte_in_any_place)
{
    dice luck = {1};
    buffer text = lead_in(BLOCK - 10);
    buffer_append_text(&text, "10, null,null, 203,0]");
    for (size_t at = BLOCK - 12; at < text.length; at++) {
        char original = text.bytes[at];
        for (int byte = 0; byte < 256; byte++) {
            text.bytes[at] = (char)byte;
            kernel_check_array(buffer_span(&text), &luck);
        }
        text.bytes[at] = original;
    }
    check_usual(&text, &luck);
}

TEST_CASE(damaged_arrays)
{
    static const char marks[] = "0019,,  ]nulNoe";
    dice luck = {1};
    size_t accepted = 0;
    for (int round = 0; round < 6000; round++) {
        model board = shapes_any(&luck, 50);
        buffer text = usual_text(&board, &luck);
        for (size_t blows = dice_between(&luck, 1, 2); blows > 0; blows--)
            text.bytes[dice_below(&luck, text.length)] = DICE_PICK(&luck, marks);
        accepted += kernel_check_array(buffer_span(&text), &luck);
        buffer_free(&text);
        model_free(&board);
    }
    assert_in_range(accepted, 600, 5400);
}

/* Returns whether it was taken. */
static bool check_copy(const kernel *with, span text, arena *memory)
{
    static text_index known;
    instance got;
    index_forget(&known);
    if (!instance_scan_copy(&got, with, &known, text.at + 1, span_end(text) - 1, span_end(text),
                            memory))
        return false;
    instance_adopt_scan(&got, with);
    label_array wanted;
    CHECK(array_parse(text, &(null_spelling){0}, memory, &wanted, &(array_cause){0}), "%s",
          text.at);
    assert_int_equal(got.array.shape.slots, wanted.present.slots);
    assert_int_equal(got.array.shape.nodes, wanted.present.nodes);
    assert_memory_equal(instance_labels(&got, memory), wanted.labels,
                        wanted.present.nodes * sizeof(int64_t));
    for (uint64_t slot = 0; slot < wanted.present.slots; slot++)
        assert_int_equal(level_bits_has(&got.array.shape, slot),
                         level_bits_has(&wanted.present, slot));
    return true;
}

TEST_CASE(a_compact_copy_means_what_the_array_did)
{
    static const char *const gaps[] = {"", "", "", " ", "\n      ", "\r\n\t", "   "};
    static const char *const nulls[] = {"null", "NaN", "nan"};
    static const char *const faults[] = {".0", ".",   "0", " ",  "\n ",  ",",    "a",
                                         "N",  "nan", "]", ".5", ",Nan", ",naN", "aN"};
    for (uint64_t seed = 1; seed <= 3000; seed++) {
        dice luck = {seed};
        bool is_sound = seed % 3 == 0;
        buffer text = {0};
        buffer_append_text(&text, "[");
        for (uint64_t slot = 0, slots = dice_between(&luck, 1, 90); slot < slots; slot++) {
            buffer_printf(&text, "%s%s", slot > 0 ? "," : "", DICE_PICK(&luck, gaps));
            if (slot % 2 == 1 && dice_one_in(&luck, 2))
                buffer_append_text(&text, DICE_PICK(&luck, nulls));
            else
                buffer_printf(&text, "%d%s", (int)(slot * slot), seed % 2 ? ".0" : "");
            buffer_printf(&text, "%*s", dice_one_in(&luck, 40) ? 150 : 0, "");
            buffer_append_text(&text, DICE_PICK(&luck, gaps));
            if (!is_sound && dice_one_in(&luck, slots))
                buffer_append_text(&text, DICE_PICK(&luck, faults));
        }
        buffer_printf(&text, "]");
        arena memory = {0};
        for (size_t i = 0; kernel_at(i); i++)
            CHECK(check_copy(kernel_at(i), buffer_span(&text), &memory) || !is_sound, "%s",
                  text.bytes);
        arena_free(&memory);
        buffer_free(&text);
    }
}

TEST_CASE(searches_stop_at_the_right_bytes_in_any_place)
{
    char text[2 * BLOCK + 3];
    dice luck = {1};
    for (size_t at = 0; at < sizeof text; at++) {
        for (int byte = 0; byte < 256; byte++) {
            memset(text, '7', sizeof text);
            text[sizeof text - 1] = '\n';
            text[at] = (char)byte;
            kernel_check_searches((span){text, dice_one_in(&luck, 4) ? at : sizeof text}, &luck);
        }
    }
}

TEST_CASE(lines_of_numbers_are_counted)
{
    static const char *const usual[] = {"1 2\n", "10\t20\r\n", "\n",   " \r\n",
                                        "7",     "      ",     "3 4\n"};
    static const char *const others[] = {"\r", "-", "x", "\r\r\n", "\f", "\xB1"};
    dice luck = {1};
    for (int round = 0; round < 5000; round++) {
        buffer text = {0};
        for (size_t parts = dice_below(&luck, 120); parts > 0; parts--)
            buffer_append_text(&text, dice_one_in(&luck, 150) ? DICE_PICK(&luck, others)
                                                              : DICE_PICK(&luck, usual));
        kernel_check_searches(buffer_span(&text), &luck);
        buffer_free(&text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_small_tree),
        cmocka_unit_test(random_trees_with_labels_that_look_alike),
        cmocka_unit_test(large_and_deep_trees),
        cmocka_unit_test(usual_entries_are_accepted_at_every_offset),
        cmocka_unit_test(all_else_is_refused_at_every_offset),
        cmocka_unit_test(a_label_may_fill_whole_blocks),
        cmocka_unit_test(an_orphan_is_refused_wherever_it_stands),
        cmocka_unit_test(an_orphan_is_refused_after_a_level_of_any_width),
        cmocka_unit_test(an_array_needs_a_root_and_its_closing_bracket),
        cmocka_unit_test(any_byte_in_any_place),
        cmocka_unit_test(damaged_arrays),
        cmocka_unit_test(a_compact_copy_means_what_the_array_did),
        cmocka_unit_test(searches_stop_at_the_right_bytes_in_any_place),
        cmocka_unit_test(lines_of_numbers_are_counted),
    };
    return cmocka_run_group_tests_name("kernels", tests, NULL, NULL);
}
