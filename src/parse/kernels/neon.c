#define KERNEL_NEON
#include "parse/kernels/loops.h"

const kernel neon_kernel = KERNEL_NAMED("neon");
