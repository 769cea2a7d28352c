/* For any processor. */
#include "parse/kernels/loops.h"

const kernel portable_kernel = KERNEL_NAMED("portable");
