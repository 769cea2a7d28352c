#include "io/gzip/kernels/loops.h"

const chunk_kernel portable_chunk_kernel = {find_candidate, run_strands, expand, resolve};
