/* The AVX2 kernel for processors whose `pext` and `pdep` are slow. */
#define WITHOUT_PEXT
#define KERNEL_AVX2
#include "parse/kernels/loops.h"

const kernel avx2_nopext_kernel = KERNEL_NAMED("avx2-nopext");
