/* The AVX2 kernel built without BMI2, for processors whose `pext` is slow. */
#define KERNEL_AVX2
#include "parse/kernels/loops.h"

const kernel avx2_nopext_kernel = KERNEL_NAMED("avx2-nopext");
