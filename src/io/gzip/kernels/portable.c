#include "io/gzip/kernels/loops.h"

const inflate_kernel portable_inflate_kernel = INFLATE_KERNEL;
