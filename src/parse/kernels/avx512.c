#define KERNEL_AVX512
#include "parse/kernels/loops.h"

const kernel avx512_kernel = KERNEL_NAMED("avx512");
