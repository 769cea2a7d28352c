#include "io/gzip/kernel.h"

#include "base/cpu.h"

extern const chunk_kernel portable_chunk_kernel, avx2_chunk_kernel;

const chunk_kernel *chunk_kernel_for(bool is_portable)
{
#ifdef __x86_64__
    if (!is_portable && cpu_has_avx2())
        return &avx2_chunk_kernel;
#endif
    (void)is_portable;
    return &portable_chunk_kernel;
}
