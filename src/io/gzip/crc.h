/* gzip's CRC-32, from the fastest library that the build has. */
#ifndef IO_GZIP_CRC_H
#define IO_GZIP_CRC_H

#include <stdint.h>

#include "base/span.h"

#ifdef HAVE_ISAL
#include <isa-l/crc.h>
#else
#include <zlib.h>
#endif

static inline uint32_t crc_of(span text)
{
#ifdef HAVE_ISAL
    return crc32_gzip_refl(0, (const unsigned char *)text.at, text.length);
#else
    return (uint32_t)crc32_z(0, (const Bytef *)text.at, text.length);
#endif
}

#endif
