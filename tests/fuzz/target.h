/* What the libFuzzer targets share. A target ends the process when a check fails. */
#ifndef FUZZ_TARGET_H
#define FUZZ_TARGET_H

#include "support/check.h"
#include "support/dice.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Random choices that follow from the input alone, so that a finding can be replayed. */
static inline dice dice_for(span input)
{
    dice luck = {input.length};
    for (size_t at = 0; at < input.length; at++)
        luck.state = luck.state * 31 + (uint8_t)input.at[at];
    return luck;
}

#endif
