#include "report/case_text.h"

#include <inttypes.h>

#include "base/number.h"

/* What stands before each field of a record that holds an array, and after the last. */
typedef struct punctuation {
    const char *tree, *n, *x, *answer, *end;
} punctuation;

static const punctuation punctuation_of[] = {
    [FORMAT_JSON] = {"{\"root\":[", "],\"n\":", ",\"x\":", ",\"expected\":", "}\n"},
    [FORMAT_TEXT] = {"[", "]\n", "\n", "\n", "\n"},
    [FORMAT_CSV] = {"\"[", "]\",", ",", ",", "\n"},
};

const char *case_extension(input_format format)
{
    static const char *const extensions[] = {[FORMAT_JSON] = ".jsonl",
                                             [FORMAT_TEXT] = ".txt",
                                             [FORMAT_CSV] = ".csv",
                                             [FORMAT_EDGES] = ".in"};
    return extensions[format];
}

bool case_append_heading(input_format format, uint64_t count, bool with_answers, buffer *to)
{
    if (format == FORMAT_CSV)
        buffer_append_text(to, with_answers ? "root,n,x,expected\n" : "root,n,x\n");
    if (format == FORMAT_EDGES)
        buffer_printf(to, "%" PRIu64 "\n", count);
    return !to->failed;
}

static inline void append_number(int64_t value, buffer *to)
{
    char *at = buffer_reserve(to, NUMBER_ROOM);
    if (at)
        to->length += (size_t)(write_signed(at, value) - at);
}

/* The level-order array, without its brackets or any missing children at the end. */
static void append_entries(const tree *written, buffer *to)
{
    static const char two_nulls[] = ",null,null";
    enum { NULL_LENGTH = sizeof ",null" - 1 };

    append_number(written->label[0], to);
    uint64_t next_slot = 0; /* counted from the root's left child */
    for (uint32_t node = 1; node < written->n; node++) {
        uint64_t slot = 2 * (uint64_t)written->parent[node] + written->side[node];
        size_t missing = (size_t)(slot - next_slot);
        next_slot = slot + 1;
        char *at = buffer_reserve(to, missing * NULL_LENGTH + sizeof two_nulls + NUMBER_ROOM);
        if (!at)
            return;
        /* Nulls are written in pairs and the surplus is overwritten, which spares most nodes a
         * branch that cannot be predicted. */
        size_t done = 0;
        do
            memcpy(at + done * NULL_LENGTH, two_nulls, sizeof two_nulls);
        while ((done += 2) < missing);
        at += missing * NULL_LENGTH;
        *at = ',';
        to->length = (size_t)(write_signed(at + 1, written->label[node]) - to->bytes);
    }
}

static void append_array_record(const punctuation *marks, const tree *written, uint32_t x,
                                answer expected, buffer *to)
{
    buffer_append_text(to, marks->tree);
    append_entries(written, to);
    buffer_append_text(to, marks->n);
    append_number(written->n, to);
    buffer_append_text(to, marks->x);
    append_number(written->label[x], to);
    if (is_verdict(expected)) {
        buffer_append_text(to, marks->answer);
        buffer_append_text(to, expected == ANSWER_TRUE ? "true" : "false");
    }
    buffer_append_text(to, marks->end);
}

static void append_pair(uint32_t first, uint32_t second, buffer *to)
{
    char *at = buffer_reserve(to, 2 * (size_t)NUMBER_ROOM);
    if (!at)
        return;
    at = write_unsigned(at, first);
    *at++ = ' ';
    at = write_unsigned(at, second);
    *at++ = '\n';
    to->length = (size_t)(at - to->bytes);
}

static uint32_t edge_label(const tree *written, uint32_t node)
{
    return node == 0 ? 1 : (uint32_t)written->label[written->label[node] == 1 ? 0 : node];
}

/* Edges go by their child's label, with the smaller end first. So shuffled labels also shuffle the
 * edges, and a solution cannot count on meeting a parent before its child. */
static bool append_edges(const tree *written, uint32_t x, arena *scratch, buffer *to)
{
    uint32_t *parent_of = arena_take(scratch, (size_t)written->n + 1, sizeof *parent_of);
    if (!parent_of)
        return false;
    for (uint32_t node = 1; node < written->n; node++)
        parent_of[edge_label(written, node)] = edge_label(written, written->parent[node]);

    append_pair(written->n, edge_label(written, x), to);
    for (uint32_t child = 2; child <= written->n && !to->failed; child++) {
        uint32_t parent = parent_of[child];
        append_pair(parent < child ? parent : child, parent < child ? child : parent, to);
    }
    return !to->failed;
}

bool case_append(input_format format, const tree *written, uint32_t x, answer expected,
                 arena *scratch, buffer *to)
{
    if (format == FORMAT_EDGES)
        return append_edges(written, x, scratch, to);
    append_array_record(&punctuation_of[format], written, x, expected, to);
    return !to->failed;
}
