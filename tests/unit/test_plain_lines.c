/* The short way through a line of JSON Lines gives what the general path gives. */
#include "parse/json/plain.h"
#include "support/check.h"
#include "support/scanning.h"
#include "support/solving.h"

static const char *const shapes[] = {
    "{\"meta\":{\"source\":\"a\",\"sample\":@,\"tags\":[@, "
    "@],\"model\":{\"label\":@}},\"root\":[1,2,3],\"x\":2}",
    "{\"turns\": [{\"role\": @, \"n\": @}, {}, {\"ok\": [@]}], \"x\": 1, \"root\": [1, 2, 3], "
    "\"score\": @}",
    "{\"input\": \"root = [1,2,3], n = 3, x = 2\", \"result\": @, \"output\": true}",
    "{\"id\":7,\"input\":\"[1,null,2,3]\\n3\\n2\",\"list\":[],\"more\":{\"a\":{\"b\":[@]}}}",
    "{\"input\":{\"x\":2,\"root\":[1,2,3],\"n\":3},\"info\":{\"won\":@}}",
    "{\"root\":[ 1.0,null,2.0,30.0, NaN,nan , 4],\"n\":4.0,\"x\":2.0,\"won\":[1,0,7],\"a\":@}",
};
static const char *const leaves[] = {
    "1",    "0",    "17",      "-3.5e+7",           "true",
    "null", "\"\"", "\"yes\"", "\"a \\\" } \\\\\"", "\"root = [1], x = 1\""};
static const char *const intruders[] = {"\"",
                                        "\\",
                                        "{",
                                        "}",
                                        "[",
                                        "]",
                                        ",",
                                        ":",
                                        " ",
                                        "-",
                                        ".",
                                        "e",
                                        "0",
                                        "9",
                                        "'",
                                        "\r",
                                        "#",
                                        "\\n",
                                        "\"x\":1,",
                                        "\"Root\":[1],",
                                        "\"expected\":true,",
                                        "\"columns\":[\"root\"],",
                                        "\"0\":true,",
                                        "{\"root\":[1],\"x\":1}",
                                        "[[1],1,1]",
                                        "\"input\":\"[1] 1 1\","};

static void append_line(const char *shape, bool may_spoil, dice *luck, buffer *to)
{
    for (; *shape; shape++) {
        if (may_spoil && dice_one_in(luck, 150)) {
            buffer_append_text(to, DICE_PICK(luck, intruders));
            if (dice_one_in(luck, 2))
                continue;
        }
        if (*shape == '@')
            buffer_append_text(to, dice_one_in(luck, 3) ? DICE_PICK(luck, leaves) : "17");
        else
            buffer_append(to, shape, 1);
    }
    buffer_append_text(to, "\n");
}

TEST_CASE(it_agrees_with_the_general_path)
{
    settings usual = solving_settings(SOLVING_ALL_COLUMNS);
    solving_set(&usual, "null", "absent"); /* so that -1 is a label for both */
    settings general = usual;
    solving_set(&general, "null", "424242"); /* no kernel applies, and so no short way */
    for (uint64_t seed = 1; seed <= 5000; seed++) {
        dice luck = {seed};
        const char *shape = DICE_PICK(&luck, shapes);
        buffer text = {0};
        buffer_append_text(&text, "{\"root\":[1],\"x\":1}\n{\"root\":[1],\"x\":1}\n");
        for (int line = 0; line < 4; line++)
            append_line(shape, line > 0, &luck, &text);
        buffer got =
            scanning_rows(&usual, buffer_span(&text), &(scanning_report){.wants_unread = true});
        buffer wanted =
            scanning_rows(&general, buffer_span(&text), &(scanning_report){.wants_unread = true});
        CHECK_SAME_TEXT(buffer_span(&got), buffer_span(&wanted), buffer_text(&text));
        buffer_free(&got);
        buffer_free(&wanted);
        buffer_free(&text);
    }
}

TEST_CASE(it_takes_records_as_datasets_have_them)
{
    settings options = solving_settings("n");
    arena memory = {0};
    static plain_reader reader;
    static text_index known;
    reader = (plain_reader){&options.rules, &memory, .lasting = &memory, .known = &known};
    dice luck = {1};
    for (int round = 0; round < 200; round++) {
        buffer text = {0};
        append_line(DICE_PICK(&luck, shapes), false, &luck, &text);
        parsed_game game;
        index_forget(&known);
        span line = buffer_span(&text);
        CHECK(json_parse_plain_line(&reader, line.at, span_end(line), &game) == span_end(line),
              "%s", buffer_text(&text));
        buffer_free(&text);
    }
    arena_free(&memory);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_agrees_with_the_general_path),
        cmocka_unit_test(it_takes_records_as_datasets_have_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
