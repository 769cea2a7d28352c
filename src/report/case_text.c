#include "report/case_text.h"

#include <inttypes.h>

#include "base/number.h"
#include "base/rng.h"
#include "parse/json/strict.h"
#include "report/short_text.h"

void edges_append_pair(uint32_t first, uint32_t second, buffer *to)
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

static uint32_t edge_label(const tree *written, bool keeps_labels, uint32_t node)
{
    if (!keeps_labels || node == 0)
        return node + 1;
    return (uint32_t)written->label[written->label[node] == 1 ? 0 : node];
}

static void append_by_child(const uint32_t *parent_of, uint32_t n, buffer *to)
{
    for (uint32_t child = 2; child <= n && !to->failed; child++) {
        uint32_t parent = parent_of[child];
        edges_append_pair(parent < child ? parent : child, parent < child ? child : parent, to);
    }
}

static void append_shuffled(const uint32_t *parent_of, uint32_t n, uint32_t x, arena *scratch,
                            buffer *to)
{
    uint32_t *children = arena_take(scratch, n, sizeof *children);
    rng prng = rng_start(n, x);
    for (uint32_t child = 2; child <= n; child++)
        prng.state = rng_next(&prng) + parent_of[child];
    for (uint32_t i = 0; children && i < n - 1; i++)
        children[i] = i + 2;
    for (uint32_t left = n - 1; children && left > 0 && !to->failed; left--) {
        uint32_t *drawn = &children[rng_below(&prng, left)];
        uint32_t ends[] = {*drawn, parent_of[*drawn]};
        *drawn = children[left - 1];
        bool is_turned = rng_coin(&prng);
        edges_append_pair(ends[is_turned], ends[!is_turned], to);
    }
}

/* Appends the line "n x" and the edges. Labels other than 1 to n are replaced by those, in level
 * order, and the root trades labels with the node that has 1. Returns false without memory. */
static bool edges_append(const tree *written, uint32_t x, edge_order order, arena *scratch,
                         buffer *to)
{
    uint32_t *parent_of = arena_take_zeroed(scratch, (size_t)written->n + 1, sizeof *parent_of);
    if (!parent_of)
        return false;
    bool keeps_labels = find_stray_label(written->label, written->n, scratch) == written->n;
    for (uint32_t node = 1; node < written->n; node++)
        parent_of[edge_label(written, keeps_labels, node)] =
            edge_label(written, keeps_labels, written->parent[node]);

    uint32_t x_label = edge_label(written, keeps_labels, x);
    edges_append_pair(written->n, x_label, to);
    if (order == EDGES_SHUFFLED)
        append_shuffled(parent_of, written->n, x_label, scratch, to);
    else
        append_by_child(parent_of, written->n, to);
    return !to->failed && !scratch->failed;
}

/* What stands before each field of a record that holds an array, and after the last. */
typedef struct punctuation {
    short_text start, tree, n, x, answer, end;
} punctuation;

static const punctuation punctuation_of[] = {
    [FORMAT_JSON] = {SHORT_TEXT("{"), SHORT_TEXT("\"root\":["), SHORT_TEXT("],\"n\":"),
                     SHORT_TEXT(",\"x\":"), SHORT_TEXT(",\"expected\":"), SHORT_TEXT("}\n")},
    [FORMAT_TEXT] = {SHORT_TEXT(""), SHORT_TEXT("["), SHORT_TEXT("]\n"), SHORT_TEXT("\n"),
                     SHORT_TEXT("\n"), SHORT_TEXT("\n")},
    [FORMAT_CSV] = {SHORT_TEXT(""), SHORT_TEXT("\"["), SHORT_TEXT("]\","), SHORT_TEXT(","),
                    SHORT_TEXT(","), SHORT_TEXT("\n")},
};

const char *case_extension(input_format format)
{
    static const char *const extensions[] = {[FORMAT_JSON] = ".jsonl",
                                             [FORMAT_TEXT] = ".txt",
                                             [FORMAT_CSV] = ".csv",
                                             [FORMAT_EDGES] = ".in"};
    return extensions[format];
}

bool case_append_heading(const case_style *style, uint64_t count, buffer *to)
{
    if (style->format == FORMAT_EDGES)
        buffer_printf(to, "%" PRIu64 "\n", count);
    if (style->format == FORMAT_CSV) {
        buffer_printf(to, "%sroot,n,x%s", style->with_ids ? "id," : "",
                      style->with_answers ? ",expected" : "");
        csv_append_names(style->escaping, style->columns, style->column_count, to);
        buffer_append_text(to, "\n");
    }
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

static inline void append_short_text(const short_text *written, buffer *to)
{
    char *at = buffer_reserve(to, sizeof *written);
    if (at)
        to->length = (size_t)(write_short_text(at, written) - to->bytes);
}

/* Appends a value of the user's own: as a cell of CSV, or as JSON. */
static void append_user_value(const case_style *style, field_value value, arena *scratch,
                              buffer *to)
{
    size_t start = to->length;
    if (style->format == FORMAT_JSON) {
        field_value_append_json(value, scratch, to);
    } else {
        field_value_append_text(value, scratch, to);
        csv_protect_cell(style->escaping, start, to);
    }
}

static void append_id(const case_style *style, const written_case *written, arena *scratch,
                      buffer *to)
{
    if (style->format == FORMAT_JSON && written->id.text.length == 0)
        return;
    if (style->format == FORMAT_JSON)
        buffer_append_text(to, "\"id\":");
    append_user_value(style, written->id, scratch, to);
    buffer_append(to, ",", 1);
}

static void append_answer(const case_style *style, const written_case *written, arena *scratch,
                          buffer *to)
{
    static const short_text words[] = {
        [ANSWER_FALSE] = SHORT_TEXT("false"), [ANSWER_TRUE] = SHORT_TEXT("true")};
    if (written->expected == ANSWER_NONE && style->format != FORMAT_CSV)
        return;
    append_short_text(&punctuation_of[style->format].answer, to);
    if (written->expected == ANSWER_UNREADABLE)
        append_user_value(style, written->answer_text, scratch, to);
    else
        append_short_text(&words[written->expected], to);
}

static void append_field(const case_style *style, const record_field *field, arena *scratch,
                         buffer *to)
{
    buffer_append(to, ",", 1);
    if (style->format == FORMAT_JSON) {
        json_append_string(to, field->name);
        buffer_append(to, ":", 1);
    }
    append_user_value(style, field->value, scratch, to);
}

bool case_append(const case_style *style, const written_case *written, arena *scratch, buffer *to)
{
    const tree *nodes = written->tree;
    if (style->format == FORMAT_EDGES)
        return edges_append(nodes, written->x_node, style->edge_order, scratch, to);

    const punctuation *marks = &punctuation_of[style->format];
    append_short_text(&marks->start, to);
    if (style->with_ids && style->format != FORMAT_TEXT)
        append_id(style, written, scratch, to);
    append_short_text(&marks->tree, to);
    if (nodes)
        append_entries(nodes, to);
    else
        buffer_append(to, written->entries.at, written->entries.length);
    append_short_text(&marks->n, to);
    append_number(nodes ? nodes->n : written->n, to);
    append_short_text(&marks->x, to);
    append_number(nodes ? nodes->label[written->x_node] : written->x, to);
    if (style->with_answers)
        append_answer(style, written, scratch, to);
    for (size_t i = 0; i < written->field_count; i++)
        append_field(style, &written->fields[i], scratch, to);
    append_short_text(&marks->end, to);
    return !to->failed && !scratch->failed;
}
