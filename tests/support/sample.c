#include "sample.h"

#include <inttypes.h>

#include "check.h"
#include "shapes.h"
#include "solving.h"

#define PLAIN_COLUMNS                                                                   \
    "case_no,id,n,x,left_size,right_size,parent_size,best_region,best_move,blue_score," \
    "red_score,blue_wins,expected,status,line"
#define MEASURES ",height,leaves,x_depth,winning_moves,centroid"

enum { MOST_HEAP_NODES = 9 };

typedef enum flaw { FLAW_NONE, FLAW_X_ABSENT, FLAW_WRONG_N, FLAW_WRONG_ANSWER, FLAW_COUNT } flaw;

/* The file that is being written, and its current record. */
typedef struct scribe {
    sample_order order;
    dice *luck;
    sample *file;
    size_t lines;   /* that ended before `counted` */
    size_t counted; /* bytes of the text */
    size_t case_no;
    model board;
    size_t x;
    flaw flaw;
    bool answer;
    bool is_unusual; /* in its spelling */
} scribe;

static void write_number(scribe *self, int64_t value)
{
    static const char *const endings[] = {"", "", "", ".0", "E+00"};
    static const char *const starts[] = {"", "", "", "0", "+"};
    const char *start = self->is_unusual && value >= 0 ? DICE_PICK(self->luck, starts) : "";
    const char *ending = self->is_unusual ? DICE_PICK(self->luck, endings) : "";
    buffer_printf(&self->file->text, "%s%" PRId64 "%s", start, value, ending);
}

static model_array encode(const scribe *self)
{
    layout reading = self->file->settings.rules.layout;
    return reading == LAYOUT_PREORDER ? model_preorder_array(&self->board)
           : reading == LAYOUT_HEAP   ? model_heap_array(&self->board)
                                      : model_level_array(&self->board);
}

static void write_array(scribe *self, char kind)
{
    static const char *const nulls[] = {"null", "None", "nil", "NaN", "N", "#", "NULL", "none"};
    static const char *const separators[] = {",", ", ", " , ", " "};
    const parse_rules *rules = &self->file->settings.rules;
    buffer *text = &self->file->text;
    size_t choice = dice_below(self->luck, self->is_unusual ? COUNT_OF(nulls) : 2);
    const char *null = rules->null.is_given && choice % 2 ? rules->null.text : nulls[choice];
    choice = dice_below(self->luck, self->is_unusual ? COUNT_OF(separators) : 2);
    const char *separator = kind == 'L' ? ",\n      " : separators[choice];
    size_t surplus = rules->layout == LAYOUT_FILLED ? 0 : dice_below(self->luck, 3);

    model_array array = encode(self);
    buffer_append_text(text, kind == 'B' ? "" : "[");
    for (size_t at = 0; at < array.count + surplus; at++) {
        buffer_append_text(text, at > 0 ? separator : "");
        if (at < array.count && array.present[at] && array.labels[at] != 0)
            write_number(self, array.labels[at]);
        else /* only a filled array has the label 0 */
            buffer_append_text(text, null);
    }
    buffer_append_text(text, kind == 'B' ? "" : "]");
    model_array_free(&array);
}

static void write_edges(scribe *self)
{
    size_t edges = self->board.n - 1;
    size_t first = dice_below(self->luck, edges);
    for (size_t i = 0; i < edges; i++) {
        const model_node *child = &self->board.nodes[edges - (first + i) % edges];
        int64_t ends[] = {child->label, child->parent->label};
        size_t side = dice_below(self->luck, 2);
        buffer_printf(&self->file->text, "\n%" PRId64 " %" PRId64, ends[side], ends[1 - side]);
    }
}

static void write_id(const scribe *self, buffer *to)
{
    buffer_printf(to, "%s%zu", self->case_no % 2 ? "case " : "é题🌳", self->case_no);
}

static void count_lines(scribe *self)
{
    for (; self->counted < self->file->text.length; self->counted++)
        self->lines += self->file->text.bytes[self->counted] == '\n';
}

static void write_field(scribe *self, char field)
{
    static const char *const answers[][2] = {
        {"false", "true"}, {"False", "True"}, {"NO", "YES"}, {"no", "yes"}, {"0", "1"}};
    buffer *text = &self->file->text;
    if (field == 'T' || field == 'L' || field == 'B')
        write_array(self, field);
    else if (field == 'E')
        write_edges(self);
    else if (field == 'N')
        write_number(self, (int64_t)self->board.n + (self->flaw == FLAW_WRONG_N ? 2 : 0));
    else if (field == 'X')
        write_number(self,
                     self->flaw == FLAW_X_ABSENT ? 9999999 : self->board.nodes[self->x].label);
    else if (field == 'I')
        write_id(self, text);
    else if (field == '@')
        count_lines(self);
    else if (field == 'A')
        buffer_append_text(text, DICE_PICK(self->luck, answers)[self->answer]);
    else
        buffer_append_text(text, answers[field == 'P'][self->answer]);
}

static void write_template(scribe *self, const char *template)
{
    for (const char *at = template; *at; at++) {
        if (*at == '$')
            write_field(self, *++at);
        else
            buffer_append(&self->file->text, at, 1);
    }
}

/* The text around the records. */
static void write_frame(scribe *self, const char *template)
{
    const char *count = strstr(template, "$C");
    if (count)
        buffer_printf(&self->file->text, "%.*s%zu", (int)(count - template), template,
                      self->order.records);
    buffer_append_text(&self->file->text, count ? count + 2 : template);
}

/* In an edge list the root is 1, and the first child by label is the left one. */
static void order_like_edges(model *board)
{
    for (size_t i = 0; i < board->n; i++) {
        if (board->nodes[i].label == 1) {
            board->nodes[i].label = board->nodes[0].label;
            board->nodes[0].label = 1;
        }
    }
    for (model_node *node = board->nodes; node < board->nodes + board->n; node++) {
        model_node *right = node->right;
        if (right && (!node->left || right->label < node->left->label)) {
            node->right = node->left;
            node->left = right;
        }
    }
}

static void draw_labels(scribe *self)
{
    static const int64_t factors[] = {1, 1, 1, 1, 10, 1000003, INT64_C(99999999999997), -2};
    bool is_filled = self->file->settings.rules.layout == LAYOUT_FILLED;
    int64_t factor = self->order.is_clean ? 1 : DICE_PICK(self->luck, factors);
    for (size_t i = 0; i < self->board.n; i++)
        self->board.nodes[i].label *= is_filled && i != self->x && i % 3 == 1 ? 0 : factor;
}

static void draw_instance(scribe *self)
{
    layout reading = self->file->settings.rules.layout;
    size_t most = self->order.most_nodes;
    if (reading == LAYOUT_FILLED)
        self->board =
            shapes_random(self->luck, dice_between(self->luck, 1, most), SILHOUETTE_COMPLETE);
    else
        self->board = shapes_any(self->luck, reading == LAYOUT_HEAP ? MOST_HEAP_NODES : most);
    self->x = dice_below(self->luck, self->board.n);
    if (self->order.notation->format == FORMAT_EDGES)
        order_like_edges(&self->board);
    else
        draw_labels(self);
}

static bool states_answer(const char *template)
{
    return strstr(template, "$A") || strstr(template, "$J") || strstr(template, "$P");
}

static void draw_quirks(scribe *self, const char *template)
{
    bool is_clean = self->order.is_clean || self->order.notation->format == FORMAT_EDGES;
    self->is_unusual = !is_clean && dice_one_in(self->luck, 4);
    self->flaw = !is_clean && dice_one_in(self->luck, 4) ? (flaw)dice_below(self->luck, FLAW_COUNT)
                                                         : FLAW_NONE;
    if ((self->flaw == FLAW_WRONG_N && !strstr(template, "$N")) ||
        (self->flaw == FLAW_WRONG_ANSWER && !states_answer(template)))
        self->flaw = FLAW_NONE;
    self->answer =
        model_solve(&self->board, self->x).blue_wins != (self->flaw == FLAW_WRONG_ANSWER);
}

static void write_measures(const scribe *self, buffer *row)
{
    if (self->flaw == FLAW_X_ABSENT) {
        buffer_append_text(row, ",,,,,");
        return;
    }
    model_measures measures = model_measure(&self->board, self->x);
    buffer_printf(row, ",%zu,%zu,%zu,%zu,%" PRId64, measures.height, measures.leaves,
                  measures.x_depth, measures.winning_moves, measures.centroid);
}

static void write_row(const scribe *self, const char *template)
{
    static const char *const statuses[] = {"ok", "x-absent", "n-mismatch", "wrong-answer"};
    static const char *const answers[] = {"false", "true"};
    buffer *row = &self->file->rows;
    buffer_printf(row, "%zu,", self->case_no);
    if (strstr(template, "$I"))
        write_id(self, row);
    buffer_append_text(row, ",");
    if (self->flaw == FLAW_X_ABSENT)
        buffer_append_text(row, ",,,,,,,,,");
    else
        model_row_append(&self->board, self->x, row);
    buffer_printf(row, ",%s,%s,%zu", states_answer(template) ? answers[self->answer] : "",
                  statuses[self->flaw], self->lines + 1);
    if (self->order.has_measures)
        write_measures(self, row);
    buffer_append_text(row, "\n");
}

static void write_record(scribe *self)
{
    const char *const *templates = self->order.notation->records;
    size_t count = 0;
    while (templates[count])
        count++;
    const char *template = templates[dice_below(self->luck, count)];
    REQUIRE(template);
    draw_instance(self);
    draw_quirks(self, template);
    write_template(self, template);
    write_row(self, template);
    model_free(&self->board);
}

static settings draw_settings(sample_order order, dice *luck)
{
    static const char *const layouts[] = {"level", "level", "level", "heap", "filled", "preorder"};
    static const char *const nulls[] = {"-1", "0", "_"};
    settings options =
        solving_settings(order.has_measures ? PLAIN_COLUMNS MEASURES : PLAIN_COLUMNS);
    if (order.is_clean || order.notation->format == FORMAT_EDGES)
        return options;
    solving_set(&options, "layout", DICE_PICK(luck, layouts));
    if (dice_one_in(luck, 4))
        solving_set(&options, "null", DICE_PICK(luck, nulls));
    if (dice_one_in(luck, 4))
        options.rules.format = order.notation->format;
    return options;
}

sample sample_draw(sample_order order, dice *luck)
{
    sample file = {.settings = draw_settings(order, luck)};
    scribe self = {.order = order, .luck = luck, .file = &file};
    write_frame(&self, order.notation->opening);
    for (self.case_no = 1; self.case_no <= order.records; self.case_no++) {
        write_frame(&self, self.case_no > 1 ? order.notation->between : "");
        write_record(&self);
    }
    write_frame(&self, order.notation->closing);
    REQUIRE(buffer_text(&file.text) && buffer_text(&file.rows));
    return file;
}

void sample_free(sample *self)
{
    buffer_free(&self->text);
    buffer_free(&self->rows);
}
