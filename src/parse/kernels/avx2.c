#define KERNEL_AVX2
#include "parse/kernels/loops.h"

const kernel avx2_kernel = KERNEL_NAMED("avx2");
