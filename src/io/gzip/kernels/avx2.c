#include "io/gzip/kernels/loops.h"

const chunk_kernel avx2_chunk_kernel = {find_candidate, run_strands, expand, resolve};
