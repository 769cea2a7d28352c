#include "io/gzip/kernels/loops.h"

const inflate_kernel avx2_inflate_kernel = INFLATE_KERNEL;
