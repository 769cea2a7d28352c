/* The report as an SVG chart with two panels, of MB/s and of speed-up against threads. The axes are
 * logarithmic, so that doublings are evenly spaced and the ideal is a straight line.
 *
 * Curves may run as close as they like, so no figure stands among them. Each panel has a table
 * below it instead, with a row for each curve, which is also its legend. */
#include <math.h>

#include "bench/report.h"
#include "report/html.h"

enum { WIDTH = 920, MARGIN = 20, LEFT = 268, RIGHT = WIDTH - MARGIN, INSET = 30 };
enum { FONT = 13, MOST_GRID_LINES = 11 };
static const double line_height = 18, plot_height = 220, plot_inset = 12;

static const char style[] =
    "<style>\n"
    "text { font-family: system-ui, sans-serif; fill: #444 }\n"
    ".title { font-weight: 600; fill: #111 }\n"
    ".grid { stroke: #e3e3e3 }\n"
    ".ideal { stroke: #777; stroke-width: 1.5; stroke-dasharray: 6 4 }\n"
    ".plain { color: #1558b0 }\n"
    ".gzip { color: #c2570c }\n"
    ".curve { stroke: currentColor; stroke-width: 2.5; fill: none }\n"
    ".range { stroke: currentColor; stroke-width: 7; stroke-opacity: 0.3 }\n"
    "circle, .plain text, .gzip text { fill: currentColor }\n"
    ".file { stroke: currentColor; stroke-width: 2; fill: none }\n"
    ".earlier .curve { stroke-width: 1.5; stroke-dasharray: 2 3 }\n"
    ".earlier circle { fill: #fff; stroke: currentColor }\n"
    ".earlier .file { stroke-width: 1; stroke-dasharray: 2 1 }\n"
    "</style>\n";

/* The points from `first` up to `end`. The run to a file is a curve of one point. */
typedef struct curve {
    const scaling *runs;
    size_t first;
    size_t end;
    bool is_gzip;
    bool is_earlier;
} curve;

typedef struct chart {
    curve curves[2 * 2 * CORPUS_FORMS];
    size_t curve_count;
    unsigned columns[2 * CORPUS_FORMS * MOST_SCALING_POINTS]; /* every curve's threads, sorted */
    size_t column_count;
    double y;     /* of the last line of text */
    buffer words; /* for the next text */
    buffer *to;
} chart;

typedef struct panel {
    bool is_speedup;
    double unit; /* the grid has lines at this times the powers of two from `least` to `most` */
    int least;
    int most;
    double top;
} panel;

static void add_curves(chart *self, const bench_report *report, bool is_earlier)
{
    for (size_t form = 0; report && form < CORPUS_FORMS; form++) {
        const scaling *runs = &report->forms[form];
        bool is_gzip = form == CORPUS_IN_GZIP;
        if (runs->count > 0)
            self->curves[self->curve_count++] = (curve){runs, 0, runs->count, is_gzip, is_earlier};
        if (runs->has_file_run)
            self->curves[self->curve_count++] =
                (curve){runs, runs->count, runs->count + 1, is_gzip, is_earlier};
    }
}

static void add_columns(chart *self)
{
    for (unsigned threads = 1; threads <= TEAM_MOST_THREADS; threads++) {
        bool is_used = false;
        for (const curve *each = self->curves; each < self->curves + self->curve_count; each++)
            is_used |= scaling_find(each->runs, threads) < each->runs->count;
        if (is_used)
            self->columns[self->column_count++] = threads;
    }
}

static double value_of(const panel *self, const scaling *runs, double seconds)
{
    return (self->is_speedup ? runs->points[0].median : (double)runs->text_bytes / 1e6) / seconds;
}

static unsigned most_threads(const chart *self)
{
    return self->columns[self->column_count - 1];
}

static void fit_axis(const chart *self, panel *fitted)
{
    double least = INFINITY;
    double most = fitted->is_speedup ? log2(most_threads(self)) : -INFINITY;
    for (const curve *each = self->curves; each < self->curves + self->curve_count; each++)
        for (size_t i = each->first; i < each->end; i++) {
            double value = value_of(fitted, each->runs, each->runs->points[i].median);
            least = fmin(least, log2(value / fitted->unit));
            most = fmax(most, log2(value / fitted->unit));
        }
    /* The inset has room for a point that is just beyond a line of the grid. */
    fitted->least = (int)floor(least + 0.03);
    fitted->most = (int)fmax(fitted->least + 1, ceil(most - 0.03));
}

static double x_at(double share)
{
    return LEFT + INSET + (RIGHT - LEFT - 2 * INSET) * share;
}

static double x_of(const chart *self, unsigned threads)
{
    return x_at(self->column_count > 1 ? log2(threads) / log2(most_threads(self)) : 0.5);
}

/* Columns are evenly spaced, which is right below their points if the threads only double. */
static double x_of_column(const chart *self, size_t column)
{
    return x_at(self->column_count > 1 ? (double)column / (double)(self->column_count - 1) : 0.5);
}

static double y_of(const panel *self, double value)
{
    double share = (log2(value / self->unit) - self->least) / (self->most - self->least);
    double height = plot_inset + (plot_height - 2 * plot_inset) * share;
    return self->top + plot_height - fmax(0, fmin(plot_height, height));
}

static void append_line(buffer *to, const char *kind, double x1, double y1, double x2, double y2)
{
    buffer_printf(to, "<line class=\"%s\" x1=\"%.1f\" y1=\"%.1f\" x2=\"%.1f\" y2=\"%.1f\"/>\n",
                  kind, x1, y1, x2, y2);
}

/* Moves the words into the chart, in smaller type if they would be wider than `room`. */
static void append_words(chart *self, const char *attributes, double x, double y, double room)
{
    static const double letter_width =
        0.64; /* in sizes: a digit in the widest of the usual fonts */
    double size = fmin(FONT, room / (letter_width * (double)(self->words.length + 1)));
    buffer_printf(self->to, "<text x=\"%.1f\" y=\"%.1f\" font-size=\"%.1f\"%s>", x, y, size,
                  attributes);
    xml_append_text(self->to, buffer_span(&self->words));
    buffer_append_text(self->to, "</text>\n");
    self->words.length = 0;
}

static void append_text_line(chart *self, const char *attributes)
{
    self->y += line_height;
    append_words(self, attributes, MARGIN, self->y, RIGHT - MARGIN);
}

static void append_cell(chart *self, size_t column)
{
    double room = (RIGHT - LEFT - 2 * INSET) / fmax(1, (double)self->column_count - 1);
    append_words(self, " text-anchor=\"middle\"", x_of_column(self, column), self->y,
                 fmin(room, 2 * INSET));
}

static void append_facts(chart *self, const bench_report *report, const char *lead)
{
    buffer *words = &self->words;
    buffer_printf(words, "%streecolor %s on ", lead, report->version);
    machine_append_cpu(&report->machine, words);
    append_text_line(self, " class=\"title\"");

    span inputs = report->inputs;
    const char *first = inputs.length > 0 ? take_listed_text(&inputs).at : "the built-in corpus";
    buffer_printf(words, "%.1f MB of text in %s%s; kernel %s, inflater %s; %.10s, median of %u",
                  (double)report->forms->text_bytes / 1e6, first,
                  inputs.length > 0 ? " and more" : "", report->kernel, report->inflater,
                  report->machine.date, report->repeats);
    append_text_line(self, "");
}

static void append_grid(chart *self, const panel *drawn)
{
    double bottom = drawn->top + plot_height;
    int stride = (drawn->most - drawn->least) / MOST_GRID_LINES + 1;
    for (int doublings = drawn->least; doublings <= drawn->most; doublings += stride) {
        double value = drawn->unit * exp2(doublings);
        double y = y_of(drawn, value);
        append_line(self->to, "grid", LEFT, y, RIGHT, y);
        buffer_printf(&self->words, value < 100 ? "%.3g" : "%.0f", value);
        append_words(self, " text-anchor=\"end\"", LEFT - 8, y + 4, LEFT - MARGIN);
    }
    self->y = bottom + line_height + 8;
    buffer_append_text(&self->words, "threads");
    append_words(self, " class=\"title\"", MARGIN, self->y, LEFT - MARGIN);
    for (size_t i = 0; i < self->column_count; i++) {
        double x = x_of(self, self->columns[i]);
        append_line(self->to, "grid", x, drawn->top, x, bottom);
        append_line(self->to, "grid", x, bottom, x_of_column(self, i), bottom + 12);
        buffer_printf(&self->words, "%u", self->columns[i]);
        append_cell(self, i);
    }
}

static void append_marker(buffer *to, const curve *drawn, double x, double y)
{
    if (drawn->first > 0)
        buffer_printf(to,
                      "<rect class=\"file\" x=\"%.1f\" y=\"%.1f\" width=\"12\" height=\"12\"/>\n",
                      x - 6, y - 6);
    else
        buffer_printf(to, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3.5\"/>\n", x, y);
}

static void append_points(const chart *self, const panel *in, const curve *drawn)
{
    const scaling *runs = drawn->runs;
    buffer_append_text(self->to, "<polyline class=\"curve\" points=\"");
    for (size_t i = drawn->first; i < drawn->end; i++)
        buffer_printf(self->to, "%s%.1f,%.1f", i > drawn->first ? " " : "",
                      x_of(self, runs->points[i].threads),
                      y_of(in, value_of(in, runs, runs->points[i].median)));
    buffer_append_text(self->to, "\"/>\n");
    for (size_t i = drawn->first; i < drawn->end; i++) {
        const scaling_point *point = &runs->points[i];
        double x = x_of(self, point->threads);
        append_line(self->to, "range", x, y_of(in, value_of(in, runs, point->slowest)), x,
                    y_of(in, value_of(in, runs, point->fastest)));
        append_marker(self->to, drawn, x, y_of(in, value_of(in, runs, point->median)));
    }
}

static void append_row(chart *self, const panel *in, const curve *drawn)
{
    enum { SAMPLE = 24, MIDDLE = MARGIN + SAMPLE / 2, NAME = MARGIN + SAMPLE + 6 };
    const scaling *runs = drawn->runs;
    self->y += line_height;
    if (drawn->first == 0)
        append_line(self->to, "curve", MARGIN, self->y - 4, MARGIN + SAMPLE, self->y - 4);
    append_marker(self->to, drawn, MIDDLE, self->y - 4);
    buffer_printf(&self->words, "%s%s%s", drawn->is_earlier ? "earlier" : "this run",
                  drawn->is_gzip ? ", gzip" : "", drawn->first > 0 ? ", to a file" : "");
    append_words(self, "", NAME, self->y, LEFT - NAME);
    size_t column = 0;
    for (size_t i = drawn->first; i < drawn->end; i++) {
        while (self->columns[column] < runs->points[i].threads)
            column++;
        double value = value_of(in, runs, runs->points[i].median);
        buffer_printf(&self->words, "%.*f", (value < 10) + (value < 100), value);
        append_cell(self, column);
    }
}

static void append_panel(chart *self, panel drawn, const char *title)
{
    self->y += line_height;
    buffer_append_text(&self->words, title);
    append_text_line(self, " class=\"title\"");
    drawn.top = self->y + 8;
    fit_axis(self, &drawn);
    append_grid(self, &drawn);
    if (drawn.is_speedup)
        append_line(self->to, "ideal", x_of(self, 1), y_of(&drawn, 1),
                    x_of(self, most_threads(self)), y_of(&drawn, most_threads(self)));
    for (const curve *each = self->curves; each < self->curves + self->curve_count; each++) {
        buffer_printf(self->to, "<g class=\"%s%s\">\n", each->is_gzip ? "gzip" : "plain",
                      each->is_earlier ? " earlier" : "");
        append_points(self, &drawn, each);
        append_row(self, &drawn, each);
        buffer_append_text(self->to, "</g>\n");
    }
}

/* A chart is shown apart from its report, so it carries the warnings too: each without its cure. */
static void append_warnings(chart *self, const bench_report *report)
{
    buffer lines = {0};
    report_append_warnings(report, &lines);
    self->y += lines.length > 0 ? line_height : 0;
    for (const char *at = buffer_text(&lines); at && !lines.failed && *at;
         at = strchr(at, '\n') + 1) {
        int length = (int)strcspn(at, ";\n");
        buffer_printf(&self->words, "%.*s%s", length, at, at[length] == ';' ? "." : "");
        append_text_line(self, "");
    }
    self->to->failed |= lines.failed;
    buffer_free(&lines);
}

void report_append_chart(const bench_report *self, buffer *to)
{
    buffer body = {0};
    chart drawing = {.y = 10, .to = &body};
    add_curves(&drawing, self, false);
    add_curves(&drawing, self->earlier, true);
    add_columns(&drawing);
    append_facts(&drawing, self, "");
    if (self->earlier)
        append_facts(&drawing, self->earlier, "Earlier: ");
    append_panel(&drawing, (panel){.unit = 1000},
                 "MB/s of text (a bar spans the slowest and the fastest run)");
    append_panel(&drawing, (panel){.is_speedup = true, .unit = 1},
                 "Times as fast as one thread (the straight grey line is the ideal)");
    append_warnings(&drawing, self);

    int height = (int)drawing.y + MARGIN;
    buffer_printf(to,
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
                  "viewBox=\"0 0 %d %d\" role=\"img\">\n"
                  "<title>treecolor: MB/s and speed-up against threads</title>\n"
                  "%s<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
                  WIDTH, height, WIDTH, height, style);
    buffer_append(to, body.bytes, body.length);
    buffer_append_text(to, "</svg>\n");
    to->failed |= body.failed || drawing.words.failed;
    buffer_free(&body);
    buffer_free(&drawing.words);
}
