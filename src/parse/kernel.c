#include "parse/kernel.h"

#include "base/cpu.h"

extern const kernel avx512_kernel, avx2_kernel, avx2_nopext_kernel, neon_kernel;

const kernel *kernel_at(size_t index)
{
    const kernel *usable[4];
    size_t count = 0;
#if defined(__x86_64__)
    if (cpu_has_avx512())
        usable[count++] = &avx512_kernel;
    if (cpu_has_fast_pext())
        usable[count++] = &avx2_kernel;
    if (cpu_has_avx2())
        usable[count++] = &avx2_nopext_kernel;
#elif defined(__aarch64__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    usable[count++] = &neon_kernel;
#endif
    usable[count++] = &portable_kernel;
    return index < count ? usable[index] : NULL;
}
