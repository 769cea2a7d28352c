/* Any container, however broken or nested, ends in rows and not in a crash, a leak or a hang. */
#include "../support/solving.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    span input = {(const char *)data, size};
    if (!solving_is_container(input))
        return -1;
    dice luck = dice_for(input);
    settings options = solving_vary(solving_settings("all"), &luck);
    options.rules.max_record = 1 << 16;
    options.batch_size += 64;
    solving_check_consistent(&options, input, 0, &luck);
    return 0;
}
