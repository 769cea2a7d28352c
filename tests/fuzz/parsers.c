/* Any bytes, in the format that FUZZ_FORMAT names, give the same valid rows wherever the batches
 * are cut and whichever kernel runs. With "auto" this covers detection as well. */
#include <stdlib.h>

#include "support/cutting.h"
#include "support/solving.h"
#include "target.h"

/* A last byte from 0x80 up is no part of the text: its bits choose the options. */
static void take_options(span *input, settings *options)
{
    static const char *const nulls[] = {NULL, "-1", "0", "x"};
    unsigned bits = input->length > 0 ? (uint8_t)input->at[input->length - 1] : 0;
    if (bits < 0x80)
        return;
    input->length--;
    options->rules.layout = (layout)(bits & 3);
    options->rules.is_strict = bits & 4;
    if (nulls[bits >> 3 & 3])
        solving_set(options, "null", nulls[bits >> 3 & 3]);
    if (bits >> 5 & 3)
        options->rules.max_record = 8U << (bits >> 5 & 3);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    span input = {(const char *)data, size};
    dice luck = dice_for(input);
    const char *format = getenv("FUZZ_FORMAT");
    settings options = solving_settings(SOLVING_ALL_COLUMNS);
    solving_set(&options, "format", format ? format : "auto");
    take_options(&input, &options);
    cutting_check_consistent(&options, input, 1, &luck);
    return 0;
}
