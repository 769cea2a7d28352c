/* Scaling as an SVG chart of speed-up against threads. Both axes are logarithmic, so that doublings
 * are evenly spaced and the ideal is a straight line. */
#include <math.h>

#include "bench/scaling.h"
#include "report/xml.h"

enum { WIDTH = 720, HEIGHT = 480, LEFT = 72, RIGHT = 692, TOP = 108, BOTTOM = 420, INSET = 36 };

/* Points nearer than this, in pixels, would have their labels overlap. */
enum { LABEL_WIDTH = 40 };

static const char style[] = "<style>\n"
                            "text { font: 13px system-ui, sans-serif; fill: #444 }\n"
                            ".title { font-size: 16px; font-weight: 600; fill: #111 }\n"
                            ".value { font-weight: 600; fill: #1558b0; stroke: #fff; stroke-width: "
                            "4; paint-order: stroke }\n"
                            ".grid { stroke: #e3e3e3 }\n"
                            ".ideal { stroke: #777; stroke-width: 1.5; stroke-dasharray: 6 4 }\n"
                            ".measured { stroke: #1558b0; stroke-width: 2.5; fill: none }\n"
                            ".range { stroke: #1558b0; stroke-width: 7; stroke-opacity: 0.3 }\n"
                            "circle { fill: #1558b0 }\n"
                            "</style>\n";

/* The ends of the axes, in doublings. That of the threads starts at 0. */
typedef struct chart {
    const scaling *data;
    double most_threads;
    int least_speedup;
    int most_speedup;
    buffer *to;
} chart;

static unsigned threads_at(const scaling *data, size_t point)
{
    return data->points[point].threads;
}

static double speedup_of(const scaling *data, double seconds)
{
    return data->points[0].median / seconds;
}

static chart chart_around(const scaling *data, buffer *to)
{
    double doublings = fmax(1, log2(threads_at(data, data->count - 1)));
    double least = 0;
    double most = doublings;
    for (size_t i = 0; i < data->count; i++) {
        double speedup = log2(speedup_of(data, data->points[i].median));
        least = fmin(least, speedup);
        most = fmax(most, speedup);
    }
    /* The inset has room for a point that is just beyond a line of the grid. */
    return (chart){data, doublings, (int)floor(least + 0.05), (int)ceil(most - 0.05), to};
}

static double x_of(const chart *self, double threads)
{
    return LEFT + INSET + (RIGHT - LEFT - 2 * INSET) * log2(threads) / self->most_threads;
}

static double y_of(const chart *self, double speedup)
{
    double share =
        (log2(speedup) - self->least_speedup) / (self->most_speedup - self->least_speedup);
    return fmax(TOP, fmin(BOTTOM, BOTTOM - INSET - (BOTTOM - TOP - 1.5 * INSET) * share));
}

static void append_line(buffer *to, const char *kind, double x1, double y1, double x2, double y2)
{
    buffer_printf(to, "<line class=\"%s\" x1=\"%.1f\" y1=\"%.1f\" x2=\"%.1f\" y2=\"%.1f\"/>\n",
                  kind, x1, y1, x2, y2);
}

static bool has_room_for_label(const chart *self, size_t point)
{
    const scaling *data = self->data;
    return point + 1 == data->count ||
           x_of(self, threads_at(data, point + 1)) - x_of(self, threads_at(data, point)) >=
               LABEL_WIDTH;
}

static void append_heading(const scaling *data, buffer *to)
{
    static const char *const legend[] = {"measured", "ideal"};
    buffer_printf(to, "<text class=\"title\" x=\"%d\" y=\"32\">", LEFT);
    xml_append_text(to, span_of(data->cpu));
    buffer_printf(to,
                  "</text>\n<text x=\"%d\" y=\"56\">%.1f MB of text, %.0f MB/s on one thread; "
                  "kernel %s, inflater %s; median of %u</text>\n",
                  LEFT, (double)data->text_bytes / 1e6,
                  scaling_figures_at(data, 0).megabytes_per_second, data->kernel, data->inflater,
                  data->repeats);
    int x = LEFT;
    for (size_t i = 0; i < COUNT_OF(legend); i++, x += 120) {
        append_line(to, legend[i], x, 86, x + 28, 86);
        buffer_printf(to, "<text x=\"%d\" y=\"90\">%s</text>\n", x + 36, legend[i]);
    }
    append_line(to, "range", x, 78, x, 94);
    buffer_printf(to, "<text x=\"%d\" y=\"90\">slowest to fastest run</text>\n", x + 12);
}

static void append_axes(const chart *self)
{
    buffer *to = self->to;
    for (int doublings = self->least_speedup; doublings <= self->most_speedup; doublings++) {
        double y = y_of(self, exp2(doublings));
        append_line(to, "grid", LEFT, y, RIGHT, y);
        buffer_printf(to, "<text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%.4g</text>\n", LEFT - 8,
                      y + 4, exp2(doublings));
    }
    for (size_t i = 0; i < self->data->count; i++) {
        double x = x_of(self, threads_at(self->data, i));
        append_line(to, "grid", x, TOP, x, BOTTOM);
        if (has_room_for_label(self, i))
            buffer_printf(to, "<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">%u</text>\n", x,
                          BOTTOM + 18, threads_at(self->data, i));
    }
    buffer_printf(to,
                  "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">threads</text>\n"
                  "<text transform=\"translate(22 %d) rotate(-90)\" text-anchor=\"middle\">"
                  "times as fast as one thread</text>\n",
                  (LEFT + RIGHT) / 2, BOTTOM + 42, (TOP + BOTTOM) / 2);
}

static void append_point(const chart *self, size_t index)
{
    const scaling_point *point = &self->data->points[index];
    double speedup = speedup_of(self->data, point->median);
    double x = x_of(self, point->threads);
    double y = y_of(self, speedup);
    append_line(self->to, "range", x, y_of(self, speedup_of(self->data, point->slowest)), x,
                y_of(self, speedup_of(self->data, point->fastest)));
    buffer_printf(self->to, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"4.5\"/>\n", x, y);
    if (has_room_for_label(self, index))
        buffer_printf(self->to, "<text class=\"value\" x=\"%.1f\" y=\"%.1f\">%.*f</text>\n", x + 7,
                      y + 19, speedup < 10 ? 2 : 1, speedup);
}

static void append_curves(const chart *self)
{
    const scaling *data = self->data;
    double most = exp2(self->most_threads);
    append_line(self->to, "ideal", x_of(self, 1), y_of(self, 1), x_of(self, most),
                y_of(self, most));
    buffer_append_text(self->to, "<polyline class=\"measured\" points=\"");
    for (size_t i = 0; i < data->count; i++)
        buffer_printf(self->to, "%s%.1f,%.1f", i > 0 ? " " : "", x_of(self, threads_at(data, i)),
                      y_of(self, speedup_of(data, data->points[i].median)));
    buffer_append_text(self->to, "\"/>\n");
    for (size_t i = 0; i < data->count; i++)
        append_point(self, i);
}

void scaling_append_chart(const scaling *self, buffer *to)
{
    buffer_printf(to,
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
                  "viewBox=\"0 0 %d %d\" role=\"img\">\n"
                  "<title>treecolor: speed-up against threads</title>\n"
                  "%s<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
                  WIDTH, HEIGHT, WIDTH, HEIGHT, style);
    chart drawing = chart_around(self, to);
    append_heading(self, to);
    append_axes(&drawing);
    append_curves(&drawing);
    buffer_append_text(to, "</svg>\n");
}
