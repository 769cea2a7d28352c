/* Arenas and buffers. */
#include "base/arena.h"
#include "base/buffer.h"
#include "support/check.h"
#include "support/dice.h"

enum { PIECES = 200 };

/* Returns the first piece. */
static const void *take_and_check_pieces(arena *memory)
{
    dice luck = {1};
    span pieces[PIECES];
    for (size_t i = 0; i < PIECES; i++) {
        size_t size = dice_below(&luck, dice_one_in(&luck, 20) ? 100000 : 100);
        char *piece = arena_take(memory, size, 1);
        REQUIRE(piece && (uintptr_t)piece % ARENA_ALIGNMENT == 0);
        pieces[i] = (span){memset(piece, (int)i, size), size};
    }
    for (size_t i = 0; i < PIECES; i++)
        for (size_t at = 0; at < pieces[i].length; at++)
            REQUIRE(pieces[i].at[at] == (char)i);
    return pieces[0].at;
}

TEST_CASE(an_arena_settles_into_one_block_of_separate_pieces)
{
    arena memory = {0};
    for (int round = 0; round < 2; round++) {
        take_and_check_pieces(&memory);
        arena_reset(&memory);
    }
    const void *first = take_and_check_pieces(&memory);
    assert_false(memory.has_several_blocks);
    arena_reset(&memory);
    assert_ptr_equal(take_and_check_pieces(&memory), first);
    arena_free(&memory);
}

TEST_CASE(an_arena_refuses_a_size_that_wraps_around)
{
    arena memory = {0};
    span kept = arena_printf(&memory, "%s %d", "kept", 7);
    assert_null(arena_take(&memory, SIZE_MAX / 8 + 2, 8));
    assert_null(arena_take_zeroed(&memory, SIZE_MAX, 1));
    assert_string_equal(kept.at, "kept 7");
    arena_reset(&memory);
    assert_true(memory.failed);
    arena_free(&memory);
    assert_false(memory.failed);
}

TEST_CASE(a_buffer_keeps_its_text_as_it_grows)
{
    buffer text = {0};
    assert_string_equal(buffer_text(&text), "");
    for (int width = 1; width <= 1000; width++)
        REQUIRE(buffer_printf(&text, "%*s", width, "|"));
    for (size_t width = 1, end = 0; width <= 1000; end += width++)
        assert_int_equal(strcspn(buffer_text(&text) + end, "|"), width - 1);
    assert_int_equal(text.length, 1000 * 1001 / 2);
    buffer_free(&text);
}

TEST_CASE(a_buffer_remembers_that_it_once_had_no_room)
{
    buffer text = {0};
    buffer_append_text(&text, "abc");
    assert_null(buffer_reserve(&text, SIZE_MAX - 1));
    buffer_append_text(&text, "def");
    assert_null(buffer_text(&text));
    buffer_free(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_arena_settles_into_one_block_of_separate_pieces),
        cmocka_unit_test(an_arena_refuses_a_size_that_wraps_around),
        cmocka_unit_test(a_buffer_keeps_its_text_as_it_grows),
        cmocka_unit_test(a_buffer_remembers_that_it_once_had_no_room),
    };
    return cmocka_run_group_tests_name("memory", tests, NULL, NULL);
}
