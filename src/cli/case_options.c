#include "cli/case_options.h"

bool read_case_style(const arguments *given, const char *format_option, case_style *style,
                     failure *why)
{
    static const char *const formats[] = {"json", "text", "csv", "edges"};
    static const char *const orders[] = {"child", "shuffled"};
    int chosen = 0;
    int order = EDGES_BY_CHILD;
    if (!argument_choice(given, format_option, formats, COUNT_OF(formats), &chosen, why) ||
        !argument_choice(given, "edge-order", orders, COUNT_OF(orders), &order, why))
        return false;
    *style = (case_style){.format = (input_format)(FORMAT_JSON + chosen),
                          .edge_order = (edge_order)order};
    return order == EDGES_BY_CHILD || style->format == FORMAT_EDGES ||
           fail(why, FAILURE_USAGE, "--edge-order needs --%s edges", format_option);
}
