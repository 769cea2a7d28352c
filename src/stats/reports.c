#include "stats/reports.h"

#include <inttypes.h>
#include <locale.h>
#include <stdio.h>
#include <wchar.h>

#include "base/utf8.h"
#include "report/html.h"
#include "report/json_writer.h"
#include "report/prose.h"

enum { COUNT_COLUMNS = 9, RANGE_COLUMNS = 3, COLUMNS = COUNT_COLUMNS + SIZE_KINDS * RANGE_COLUMNS };

static const char *const column_names[COLUMNS] = {
    "rows",           "solved",          "blue_wins",      "answers",         "wrong_answers",
    "best_left",      "best_right",      "best_parent",    "best_child",      "n_min",
    "n_mean",         "n_max",           "left_size_min",  "left_size_mean",  "left_size_max",
    "right_size_min", "right_size_mean", "right_size_max", "parent_size_min", "parent_size_mean",
    "parent_size_max"};

bool stats_has_name(span name)
{
    return span_find(name, column_names, COLUMNS) >= 0 || span_is(name, "histograms");
}

typedef struct cell {
    char text[32];
} cell;

/* Empty where there is no value. A mean has two decimals for people, and else all that count. */
static cell cell_of(const group *self, size_t column, bool is_for_people)
{
    const game_counts *of = &self->counts;
    const uint64_t counts[COUNT_COLUMNS] = {of->rows,       of->solved,        of->blue_wins,
                                            of->answers,    of->wrong_answers, of->best_in[0],
                                            of->best_in[1], of->best_in[2],    of->best_in[3]};
    cell made = {""};
    if (column < COUNT_COLUMNS) {
        (void)snprintf(made.text, sizeof made.text, "%" PRIu64, counts[column]);
        return made;
    }
    const value_range *range = &self->sizes[(column - COUNT_COLUMNS) / RANGE_COLUMNS];
    size_t part = (column - COUNT_COLUMNS) % RANGE_COLUMNS;
    if (range->count > 0 && part == 1)
        (void)snprintf(made.text, sizeof made.text, is_for_people ? "%.2f" : "%.15g",
                       value_range_mean(range));
    else if (range->count > 0)
        (void)snprintf(made.text, sizeof made.text, "%" PRId64,
                       part == 0 ? range->least : range->most);
    return made;
}

/* A million groups make too much text to hold. With `is_last`, this also frees the buffer. */
static bool pass_on(buffer *text, bool is_last, output *out, failure *why)
{
    enum { ENOUGH = 64 << 10 };
    if (text->length < ENOUGH && !is_last && !text->failed)
        return true;
    bool is_written = text->failed ? fail_memory(why) : output_write(out, buffer_span(text), why);
    text->length = 0;
    if (is_last || !is_written)
        buffer_free(text);
    return is_written;
}

/* CSV */

static void append_key_cell(csv_escaping escaping, span text, buffer *to)
{
    size_t start = to->length;
    buffer_append(to, text.at, text.length);
    csv_protect_cell(escaping, start, to);
    buffer_append_text(to, ",");
}

bool stats_write_csv(const stats *self, csv_escaping escaping, output *out, failure *why)
{
    buffer text = {0};
    for (size_t i = 0; i < self->by->key_count; i++)
        append_key_cell(escaping, self->by->keys[i].name, &text);
    for (size_t column = 0; column < COLUMNS; column++)
        buffer_printf(&text, "%s%c", column_names[column], column + 1 < COLUMNS ? ',' : '\n');
    for (const sorted_group *each = self->sorted; each < self->sorted + self->count; each++) {
        for (size_t i = 0; i < self->by->key_count; i++)
            append_key_cell(escaping, each->keys[i].text, &text);
        for (size_t column = 0; column < COLUMNS; column++) {
            buffer_append_text(&text, cell_of(each->counted, column, false).text);
            buffer_append_text(&text, column + 1 < COLUMNS ? "," : "\n");
        }
        if (!pass_on(&text, false, out, why))
            return false;
    }
    return pass_on(&text, true, out, why);
}

/* The aligned table */

enum { GAP = 2 };

typedef struct table {
    const stats *of;
    size_t key_widths[MOST_KEYS];
    size_t widths[COLUMNS];
    buffer text;
} table;

/* Appends it so that it cannot drive the terminal, and returns its width there. */
static size_t append_key(span key_text, buffer *to)
{
    size_t at = to->length;
    size_t width = 0;
    utf8_append_printable(to, key_text);
    for (mbstate_t state = {0}; at < to->length;) {
        wchar_t character;
        size_t length = mbrtowc(&character, to->bytes + at, to->length - at, &state);
        bool is_known = length > 0 && length <= UTF8_LONGEST;
        width += is_known && wcwidth(character) >= 0 ? (size_t)wcwidth(character) : 1;
        at += is_known ? length : 1;
    }
    return width;
}

/* `row` is NULL for the header. */
static span key_text_of(const table *self, const sorted_group *row, size_t key_index)
{
    return row ? row->keys[key_index].text : self->of->by->keys[key_index].name;
}

static void widen(table *self, const sorted_group *row)
{
    for (size_t i = 0; i < self->of->by->key_count; i++) {
        size_t width = append_key(key_text_of(self, row, i), &self->text);
        self->key_widths[i] = width > self->key_widths[i] ? width : self->key_widths[i];
        self->text.length = 0;
    }
    for (size_t i = 0; i < COLUMNS; i++) {
        size_t width = row ? strlen(cell_of(row->counted, i, true).text) : strlen(column_names[i]);
        self->widths[i] = width > self->widths[i] ? width : self->widths[i];
    }
}

static void append_line(table *self, const sorted_group *row, size_t first, size_t end)
{
    for (size_t i = 0; i < self->of->by->key_count; i++) {
        size_t width = append_key(key_text_of(self, row, i), &self->text);
        buffer_printf(&self->text, "%*s", (int)(self->key_widths[i] - width + GAP), "");
    }
    for (size_t i = first; i < end; i++)
        buffer_printf(&self->text, "%*s", (int)self->widths[i] + (i > first ? GAP : 0),
                      row ? cell_of(row->counted, i, true).text : column_names[i]);
    buffer_append_text(&self->text, "\n");
}

/* The end of the columns that fit beside `first`. A minimum, a mean and a maximum stay together. */
static size_t end_of_table(const table *self, size_t first, size_t width)
{
    size_t used = 0;
    for (size_t i = 0; i < self->of->by->key_count; i++)
        used += self->key_widths[i] + GAP;
    size_t end = first;
    while (end < COLUMNS) {
        size_t next = end + (end < COUNT_COLUMNS ? 1 : RANGE_COLUMNS);
        for (size_t i = end; i < next; i++)
            used += self->widths[i] + GAP;
        if (end > first && used > width + GAP)
            break;
        end = next;
    }
    return end;
}

static bool write_tables(table *self, size_t width, output *out, failure *why)
{
    const sorted_group *rows = self->of->sorted;
    widen(self, NULL);
    for (size_t i = 0; i < self->of->count; i++)
        widen(self, &rows[i]);
    for (size_t first = 0, end; first < COLUMNS; first = end) {
        end = end_of_table(self, first, width);
        buffer_append(&self->text, "\n", first > 0);
        append_line(self, NULL, first, end);
        for (size_t i = 0; i < self->of->count; i++) {
            append_line(self, &rows[i], first, end);
            if (!pass_on(&self->text, false, out, why))
                return false;
        }
    }
    return pass_on(&self->text, true, out, why);
}

bool stats_write_table(const stats *self, size_t width, output *out, failure *why)
{
    locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0); /* for the widths */
    locale_t before = uselocale(unicode);
    bool is_written = write_tables(&(table){.of = self}, width, out, why);
    uselocale(before);
    if (unicode)
        freelocale(unicode);
    return is_written;
}

/* JSON */

static void write_json_counts(json_writer *json, const group *counted)
{
    for (size_t column = 0; column < COLUMNS; column++) {
        cell value = cell_of(counted, column, false);
        json_write_raw(json, column_names[column], span_of(*value.text ? value.text : "null"));
    }
    json_open_object(json, "histograms");
    for (size_t kind = 0; kind < SIZE_KINDS; kind++) {
        histogram sizes = group_histogram(counted, kind);
        json_write_histogram(json, field_names[size_fields[kind]], &sizes);
    }
    json_open_object(json, "largest_share");
    json_open_array(json, "bins");
    for (unsigned bin = 0; bin < SHARE_BINS; bin++) {
        json_open_object(json, NULL);
        json_write_real(json, "min", (double)bin / (double)SHARE_BINS);
        json_write_real(json, "max", (double)(bin + 1) / (double)SHARE_BINS);
        json_write_count(json, "cases", counted->bins->shares[bin]);
        json_close_object(json);
    }
    json_close_array(json);
    json_close_object(json);
    json_close_object(json);
}

static void write_json_key(json_writer *json, const char *name, const key_cell *value)
{
    if (value->text.length == 0)
        json_write_null(json, name);
    else if (value->is_string || !json_is_strict(value->text))
        json_write_text(json, name, value->text);
    else
        json_write_raw(json, name, value->text);
}

bool stats_write_json(const stats *self, output *out, failure *why)
{
    const grouping *by = self->by;
    buffer text = {0};
    json_writer json = {.to = &text};
    json_open_object(&json, NULL);
    write_json_counts(&json, self->total);
    json_open_array(&json, "by");
    for (size_t i = 0; i < by->key_count; i++)
        json_write_text(&json, NULL, by->keys[i].name);
    json_close_array(&json);
    json_open_array(&json, "groups");
    for (const sorted_group *each = self->sorted; each < self->sorted + self->count; each++) {
        json_open_object(&json, NULL);
        for (size_t i = 0; i < by->key_count; i++)
            write_json_key(&json, by->keys[i].name.at, &each->keys[i]);
        write_json_counts(&json, each->counted);
        json_close_object(&json);
        if (!pass_on(&text, false, out, why))
            return false;
    }
    json_close_array(&json);
    json_close_object(&json);
    return pass_on(&text, true, out, why);
}

/* The page */

enum { GROUPS_LISTED = 1000, GROUPS_CHARTED = 50 };

static void append_shares(buffer *to, const group *counted)
{
    char labels[SHARE_BINS][sizeof "over 90 to 100%"];
    chart_bar bars[SHARE_BINS];
    for (unsigned bin = 0; bin < SHARE_BINS; bin++) {
        (void)snprintf(labels[bin], sizeof *labels, "%s%u to %u%%", bin > 0 ? "over " : "",
                       bin * 100 / SHARE_BINS, (bin + 1) * 100 / SHARE_BINS);
        bars[bin] = (chart_bar){labels[bin], counted->bins->shares[bin],
                                2 * bin >= SHARE_BINS ? TONE_BLUE : TONE_RED};
    }
    html_open_section(to, NULL, "Largest region",
                      "Its share of the tree; above a half, blue wins.");
    html_append_bars(to, bars, SHARE_BINS);
    html_close_section(to);
}

static void append_charts(buffer *to, const group *counted)
{
    static const char *const texts[SIZE_KINDS][2] = {
        {"Size", "Nodes in the tree"},
        {"Left region", "Nodes in x's left subtree"},
        {"Right region", "Nodes in x's right subtree"},
        {"Parent region", "Nodes outside x's subtree"}};
    buffer_append_text(to, "<div class=\"charts\">\n");
    html_open_section(to, NULL, "Best region", "Where blue does best to play.");
    html_append_regions(to, counted->counts.best_in);
    html_close_section(to);
    append_shares(to, counted);
    for (size_t kind = 0; kind < SIZE_KINDS; kind++) {
        histogram sizes = group_histogram(counted, kind);
        if (sizes.range.count > 0)
            html_append_histogram(to, NULL, texts[kind][0], texts[kind][1], &sizes, false);
    }
    buffer_append_text(to, "</div>\n");
}

static void append_html_key(buffer *to, span text)
{
    if (text.length > 0)
        html_append_foreign(to, text);
    else
        buffer_append_text(to, "<i class=\"idle\">none</i>");
}

static void append_group_row(buffer *to, const grouping *by, const sorted_group *row)
{
    const game_counts *counts = &row->counted->counts;
    buffer_append_text(to, "<tr>");
    for (size_t i = 0; i < by->key_count; i++) {
        buffer_append_text(to, "<th scope=\"row\">");
        append_html_key(to, row->keys[i].text);
        buffer_append_text(to, "</th>");
    }
    const uint64_t numbers[] = {counts->rows, counts->solved, counts->answers,
                                counts->wrong_answers};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        buffer_append_text(to, "<td class=\"number\">");
        html_append_number(to, (int64_t)numbers[i]);
        buffer_append_text(to, "</td>");
    }
    for (size_t kind = 0; kind < SIZE_KINDS; kind++)
        buffer_printf(to, "<td class=\"number\">%s</td>",
                      cell_of(row->counted, COUNT_COLUMNS + kind * RANGE_COLUMNS + 1, true).text);
    double wins = percentage(counts->blue_wins, counts->solved);
    if (counts->solved > 0)
        buffer_printf(to, "<td class=\"number\">%.1f%%</td>", wins);
    if (counts->blue_wins > 0)
        buffer_printf(
            to, "<td class=\"track\"><div class=\"bar blue\" style=\"width: %.1f%%\"></div></td>",
            wins);
    buffer_append_text(to, "</tr>\n");
}

static void append_group_list(buffer *to, const stats *self)
{
    static const char *const heads[] = {"Rows",       "Solved",      "Answers",
                                        "Wrong",      "Mean n",      "Mean left",
                                        "Mean right", "Mean parent", "Blue wins"};
    html_open_section(to, "groups", "Groups", "Means and blue's wins are over the solved rows.");
    buffer_append_text(to, "<div class=\"wide\"><table class=\"grid\">\n<thead><tr>");
    for (size_t i = 0; i < self->by->key_count; i++) {
        buffer_append_text(to, "<th>");
        html_append_foreign(to, self->by->keys[i].name);
        buffer_append_text(to, "</th>");
    }
    for (size_t i = 0; i < COUNT_OF(heads); i++)
        buffer_printf(to, "<th class=\"number\">%s</th>", heads[i]);
    buffer_append_text(to, "<td></td></tr></thead>\n<tbody>\n");
    for (size_t i = 0; i < self->count && i < GROUPS_LISTED; i++)
        append_group_row(to, self->by, &self->sorted[i]);
    buffer_append_text(to, "</tbody>\n</table></div>\n");
    if (self->count > GROUPS_LISTED)
        buffer_printf(to, "<p>These are the first %d of %zu; the CSV has them all.</p>\n",
                      GROUPS_LISTED, self->count);
    html_close_section(to);
}

static void append_group_charts(buffer *to, const grouping *by, const sorted_group *row)
{
    buffer_append_text(to, "<details><summary>");
    for (size_t i = 0; i < by->key_count; i++) {
        buffer_append_text(to, i > 0 ? ", " : "Charts for ");
        html_append_foreign(to, by->keys[i].name);
        buffer_append_text(to, " ");
        append_html_key(to, row->keys[i].text);
    }
    buffer_append_text(to, "</summary>\n");
    append_charts(to, row->counted);
    buffer_append_text(to, "</details>\n");
}

void stats_append_html(const stats *self, span subject, buffer *to)
{
    const game_counts *counts = &self->total->counts;
    const html_tile tiles[] = {{"Rows", counts->rows},
                               {"Solved", counts->solved},
                               {"Blue wins", counts->blue_wins},
                               {"Answers", counts->answers},
                               {"Wrong answers", counts->wrong_answers}};
    bool has_keys = self->by->key_count > 0;
    html_open_page(to, "Region statistics", subject);
    html_append_tiles(to, tiles, COUNT_OF(tiles));
    if (counts->solved > 0)
        append_charts(to, self->total);
    if (has_keys)
        append_group_list(to, self);
    for (size_t i = 0; has_keys && self->count <= GROUPS_CHARTED && i < self->count; i++)
        if (self->sorted[i].counted->counts.solved > 0)
            append_group_charts(to, self->by, &self->sorted[i]);
    html_close_page(to);
}
