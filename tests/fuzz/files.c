/* Any file, in any container or encoding, however broken or nested, goes through the whole
 * pipeline with no crash, leak or hang. */
#include "support/solving.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    span input = {(const char *)data, size};
    dice luck = dice_for(input);
    settings options = solving_vary(solving_settings("all"), &luck);
    options.rules.max_record = 1 << 16;
    options.batch_size += 64;
    solving got = solving_bytes(&options, input, false);
    buffer_free(&got.rows);
    return 0;
}
