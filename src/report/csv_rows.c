#include "report/csv_rows.h"

#include "base/number.h"
#include "report/short_text.h"

/* Enough bytes to write all of a plain row but its `file` and `id`. */
enum { PLAIN_ROW_ROOM = FIELD_COUNT * NUMBER_ROOM + 4 * sizeof(short_text) };

enum { SHORT_HEAD = 64 }; /* so many bytes are copied whole, which needs no call */

static void append_cell(const csv_style *style, const section *place, const result *row,
                        treecolor_field field, buffer *to)
{
    size_t start = to->length;
    field_append(place, row, field, to);
    bool is_copied = field == TREECOLOR_FIELD_FILE || field == TREECOLOR_FIELD_ID;
    csv_escaping escaping = style->escaping;
    escaping.is_verbatim |= !is_copied;
    if (is_copied || field == TREECOLOR_FIELD_MESSAGE)
        csv_protect_cell(escaping, start, to);
}

static void append_kept_cells(const csv_style *style, const result *row, arena *scratch, buffer *to)
{
    for (size_t i = 0; i < style->kept->count; i++)
        csv_append_field(style->escaping, row->origin->kept[i], scratch, to);
    arena_reset(scratch);
}

static void append_any_row(const csv_style *style, const section *place, const result *row,
                           arena *scratch, buffer *to)
{
    size_t start = to->length;
    for (size_t i = 0; i < style->columns.count; i++) {
        if (i > 0)
            buffer_append(to, ",", 1);
        append_cell(style, place, row, style->columns.fields[i], to);
    }
    if (style->kept)
        append_kept_cells(style, row, scratch, to);
    /* Readers skip a blank line, which would lose the row. */
    buffer_append_text(to, to->length == start ? "\"\"\n" : "\n");
}

/* The default columns from `n` on, for a row that has few of them. */
static void append_unsolved_cells(const csv_style *style, const section *place, const result *row,
                                  buffer *to)
{
    static const char *const answers[] = {"", "false", "true", ""};
    _Static_assert(TREECOLOR_FIELD_EXPECTED - TREECOLOR_FIELD_N == 10, "so many are empty");
    char *at = buffer_reserve(to, 64);
    if (!at)
        return;
    at = stpcpy(stpcpy(at, ",,,,,,,,,,"), answers[row->expected]);
    at = stpcpy(stpcpy(stpcpy(at, ","), status_names[row->status]), ",");
    to->length = (size_t)(at - to->bytes);
    append_cell(style, place, row, TREECOLOR_FIELD_MESSAGE, to);
    buffer_append(to, "\n", 1);
}

/* A cell with its comma, and last its length. */
#define SMALL_CELL(n)                                                                \
    {                                                                                \
        (n) < 10 ? '0' + (n) : '0' + (n) / 10, (n) < 10 ? ',' : '0' + (n) % 10, ',', \
            (n) < 10 ? 2 : 3                                                         \
    }
#define FIVE_CELLS(n)                                                             \
    SMALL_CELL(n), SMALL_CELL((n) + 1), SMALL_CELL((n) + 2), SMALL_CELL((n) + 3), \
        SMALL_CELL((n) + 4)
#define TWENTY_CELLS(n) \
    FIVE_CELLS(n), FIVE_CELLS((n) + 5), FIVE_CELLS((n) + 10), FIVE_CELLS((n) + 15)

static char *write_large_cell(char *to, int64_t value)
{
    to = write_signed(to, value);
    *to = ',';
    return to + 1;
}

static inline char *write_cell(char *to, int64_t value)
{
    static const uint8_t small[][4] = {TWENTY_CELLS(0), TWENTY_CELLS(20), TWENTY_CELLS(40),
                                       TWENTY_CELLS(60), TWENTY_CELLS(80)};
    if ((uint64_t)value >= COUNT_OF(small))
        return write_large_cell(to, value);
    memcpy(to, small[value], sizeof *small);
    return to + small[value][3];
}

/* The default columns from `n` on, for a row with no empty size, move or status to think about. */
static char *write_plain_cells(char *to, const result *row)
{
    static const short_text regions[] = {SHORT_TEXT("left,"), SHORT_TEXT("right,"),
                                         SHORT_TEXT("parent,")};
    static const short_text verdicts[] = {SHORT_TEXT("false,"), SHORT_TEXT("true,")};
    static const short_text endings[] = {[ANSWER_NONE] = SHORT_TEXT(",ok,\n"),
                                         [ANSWER_FALSE] = SHORT_TEXT("false,ok,\n"),
                                         [ANSWER_TRUE] = SHORT_TEXT("true,ok,\n")};
    const outcome game = row->game;
    to = write_cell(to, game.n);
    to = write_cell(to, game.x);
    to = write_cell(to, game.left_size);
    to = write_cell(to, game.right_size);
    to = write_cell(to, game.parent_size);
    to = write_short_text(to, &regions[game.best_region]);
    to = write_cell(to, game.best_move);
    to = write_cell(to, game.blue_score);
    to = write_cell(to, game.n - game.blue_score);
    to = write_short_text(to, &verdicts[blue_wins(&game)]);
    return write_short_text(to, &endings[row->expected]);
}

/* The further columns, over the line end. */
static char *write_further_cells(char *to, const section *place, const result *row)
{
    _Static_assert(FIELD_COUNT == TREECOLOR_FIELD_SHAPE_HASH + 1, "a new column goes here too");
    const tree_measures measures = *row->measures;
    to[-1] = ',';
    to = write_cell(to, (int64_t)(place->first_line + row->line));
    to = write_cell(to, measures.height);
    to = write_cell(to, measures.leaves);
    to = write_cell(to, measures.x_depth);
    to = write_cell(to, measures.winning_moves);
    to = write_cell(to, measures.centroid);
    to = field_write_integer(to, TREECOLOR_FIELD_SHAPE_HASH, (int64_t)*row->shape_hash);
    *to = '\n';
    return to + 1;
}

static bool is_plain(const result *row)
{
    return row->status == TREECOLOR_STATUS_OK && row->game.n > 1 && !row->game.has_many_children;
}

/* Where the output has the start of a row: its `file`, and the hundreds of its `case_no`. */
typedef struct row_head {
    size_t at;
    size_t length;
    uint64_t hundreds;
} row_head;

/* Leaves it just past the end of `to`, for the row itself to take in. */
static row_head write_head(const csv_style *style, const section *place, const result *row,
                           uint64_t hundreds, buffer *to)
{
    size_t at = to->length;
    append_cell(style, place, row, TREECOLOR_FIELD_FILE, to);
    char digits[1 + NUMBER_ROOM] = ",";
    buffer_append(to, digits,
                  hundreds > 0 ? (size_t)(write_unsigned(digits + 1, hundreds) - digits) : 1);
    row_head made = {at, to->length - at, hundreds};
    to->length = at;
    return made;
}

static inline char *write_file_and_number(char *to, span head, uint64_t number)
{
    if (head.length <= SHORT_HEAD) {
        char whole[SHORT_HEAD]; /* since the two may overlap */
        memcpy(to, memcpy(whole, head.at, SHORT_HEAD), SHORT_HEAD);
    } else {
        memmove(to, head.at, head.length);
    }
    to += head.length;
    *to = '0';
    return write_cell(to + (number >= 100 && number % 100 < 10), (int64_t)(number % 100));
}

/* Nearly every row is this one. */
static void append_usual_rows(const csv_style *style, const section *place, arena *scratch,
                              buffer *to)
{
    row_head head = {.hundreds = UINT64_MAX};
    for (size_t i = 0; i < place->count && !to->failed; i++) {
        const result *row = &place->results[i];
        /* With the wrong names for its fields, a whole file is unsolved. */
        bool is_unsolved = !is_solved(row->status) && row->status != TREECOLOR_STATUS_UNREADABLE &&
                           style->columns.count == DEFAULT_FIELD_COUNT;
        if (UNLIKELY(!is_plain(row) && !is_unsolved)) {
            append_any_row(style, place, row, scratch, to);
            continue;
        }
        uint64_t number = place->first_case + i;
        if (UNLIKELY(number / 100 != head.hundreds))
            head = write_head(style, place, row, number / 100, to);
        /* An id may double in length, and gain a guard and two quotes. */
        char *at = buffer_reserve(to, head.length + 2 * row->id.length + 3 + PLAIN_ROW_ROOM);
        if (!at)
            return;
        at = write_file_and_number(at, (span){to->bytes + head.at, head.length}, number);
        if (row->id.length > 0) {
            to->length = (size_t)(at - to->bytes);
            append_cell(style, place, row, TREECOLOR_FIELD_ID, to);
            at = to->bytes + to->length;
        }
        *at = ',';
        if (UNLIKELY(is_unsolved)) {
            to->length = (size_t)(at + 1 - to->bytes);
            append_unsolved_cells(style, place, row, to);
        } else {
            at = write_plain_cells(at + 1, row);
            if (style->columns.count == FIELD_COUNT)
                at = write_further_cells(at, place, row);
            to->length = (size_t)(at - to->bytes);
        }
        if (style->kept) {
            to->length--; /* the line end */
            append_kept_cells(style, row, scratch, to);
            buffer_append(to, "\n", 1);
        }
    }
}

bool csv_append_header(const csv_style *style, buffer *to)
{
    for (size_t i = 0; i < style->columns.count; i++)
        buffer_printf(to, "%s%s", i > 0 ? "," : "", field_names[style->columns.fields[i]]);
    if (style->kept)
        csv_append_names(style->escaping, style->kept->as, style->kept->count, to);
    return buffer_append_text(to, "\n");
}

/* The default ones, or all. */
static bool are_usual(const column_list *columns)
{
    for (size_t i = 0; i < columns->count; i++)
        if (columns->fields[i] != i)
            return false;
    return columns->count == DEFAULT_FIELD_COUNT || columns->count == FIELD_COUNT;
}

bool csv_append_rows(const csv_style *style, const section *sections, size_t count, buffer *to)
{
    bool has_usual_columns = are_usual(&style->columns);
    arena scratch = {0};
    for (const section *place = sections; place < sections + count; place++) {
        if (has_usual_columns)
            append_usual_rows(style, place, &scratch, to);
        else
            for (size_t i = 0; i < place->count; i++)
                append_any_row(style, place, &place->results[i], &scratch, to);
    }
    to->failed |= scratch.failed;
    arena_free(&scratch);
    return !to->failed;
}
