/* Each kernel against the general parser. */
#include "support/kernel_check.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    span input = {(const char *)data, size};
    dice luck = dice_for(input);
    const char *bracket = size > 0 ? memchr(input.at, '[', size) : NULL;
    kernel_check_array(bracket ? span_between(bracket + 1, span_end(input)) : input, &luck);
    kernel_check_searches(input, &luck);
    return 0;
}
