/* The options of gen and convert that say how a case is written. */
#ifndef CLI_CASE_OPTIONS_H
#define CLI_CASE_OPTIONS_H

#include "cli/command.h"
#include "report/case_text.h"

#define EDGE_ORDER_OPTION                                                                          \
    {                                                                                              \
        "edge-order", 0, "ORDER",                                                                  \
            "for edges: child (the default), or shuffled, which\nmixes the lines and the ends of " \
            "each"                                                                                 \
    }

/* Reads the format from the option of this name, and --edge-order. */
bool read_case_style(const arguments *given, const char *format_option, case_style *style,
                     failure *why);

#endif
