/* Holds every kernel to the general parser and to plain loops, on any text at all. Each works on
 * an exact copy, so that AddressSanitizer sees a read beyond the limit. */
#ifndef SUPPORT_KERNEL_CHECK_H
#define SUPPORT_KERNEL_CHECK_H

#include "base/span.h"
#include "dice.h"

/* `text` follows an opening bracket. Returns whether it is a tree in the usual spelling. */
bool kernel_check_array(span text, dice *luck);

/* find_on_line, find_nesting and skip_number_lines. */
void kernel_check_searches(span text, dice *luck);

#endif
