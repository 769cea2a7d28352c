/* Everything that a kernel's source file needs to define its kernel. */
#ifndef PARSE_KERNELS_LOOPS_H
#define PARSE_KERNELS_LOOPS_H

#include "parse/kernels/compact_array.h"
#include "parse/kernels/find_bounds.h"
#include "parse/kernels/find_labels.h"
#include "parse/kernels/scan_array.h"

#define KERNEL_NAMED(name)                                                                      \
    {                                                                                           \
        name, scan_array, compact_array, respell_nans, play_arrays, measure_array, read_labels, \
            find_on_line, find_nesting, count_line_ends, skip_number_lines                      \
    }

#endif
