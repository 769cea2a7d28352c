/* Whatever is long, the work grows with its length, and not with how often more of it arrives. */
#include "support/check.h"
#include "support/scanning.h"
#include "support/solving.h"

static uint64_t bytes_searched;

static const char *counting_find_on_line(const char *at, const char *limit, char a, char b)
{
    const char *found = portable_kernel.find_on_line(at, limit, a, b);
    bytes_searched += (uint64_t)(found - at);
    return found;
}

static const char *counting_find_nesting(const char *at, const char *limit)
{
    const char *found = portable_kernel.find_nesting(at, limit);
    bytes_searched += (uint64_t)(found - at);
    return found;
}

typedef struct long_text {
    const char *head;
    const char *repeated;
    const char *tail;
} long_text;

#define RECORD "{\"root\":[1],\"x\":1"

static const long_text texts[] = {
    {RECORD ",\"m\":[", "[1],", "[1]]}\n"},
    {"[\n" RECORD ",\"m\":[", "1,", "1]}]"},
    {"[\n" RECORD ",\"m\":\"", "word ", "\"}]"},
    {"[\n" RECORD ", // ", "word ", "\n\"m\":1}]"},
    {"[\n" RECORD "},\n// ", "word ", "\n]"},
    {"[\n" RECORD "}]\n# ", "word ", "\n"},
    {"[1]\n1\n1\n", "word ", "\n"},
    {"x = 1, root = [1", ",\nnull", "]\n"},
    {"root,x,note\n[1],1,", "word ", "\n"},
    {"root,x,note\n[1],1,\"", "word\n", "\"\n"},
    {"3 1\n1 2\n1 3\n# ", "word ", "\n"},
};

TEST_CASE(text_that_comes_in_small_pieces_is_searched_a_few_times_only)
{
    enum { LENGTH = 256 << 10, PIECE = 256, MOST_PASSES = 20 };
    kernel counting = portable_kernel;
    counting.find_on_line = counting_find_on_line;
    counting.find_nesting = counting_find_nesting;
    settings options = solving_settings("status");
    options.rules.kernel = &counting;
    options.batch_size = PIECE;
    for (const long_text *each = texts; each < texts + COUNT_OF(texts); each++) {
        buffer text = {0};
        buffer_append_text(&text, each->head);
        while (text.length < LENGTH)
            REQUIRE(buffer_append_text(&text, each->repeated));
        buffer_append_text(&text, each->tail);
        bytes_searched = 0;
        buffer rows = scanning_rows(&options, buffer_span(&text), &(scanning_report){0});
        CHECK_SAME_TEXT(buffer_span(&rows), span_of("ok\n"), each->head);
        CHECK(bytes_searched / LENGTH <= MOST_PASSES, "%s: %d passes", each->head,
              (int)(bytes_searched / LENGTH));
        buffer_free(&rows);
        buffer_free(&text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_that_comes_in_small_pieces_is_searched_a_few_times_only),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
