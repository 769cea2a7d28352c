#include "io/container.h"

#include "base/compiler.h"
#include "io/gzip/framing.h"

#define MAGIC(bytes)             \
    {                            \
        bytes, sizeof(bytes) - 1 \
    }

/* The oldest tars have no magic number, but every header has a checksum, in octal. */
static bool is_tar(span start)
{
    enum { HEADER = 512, SUM_AT = 148, SUM_LENGTH = 8 };
    if (start.length < HEADER || !memchr(start.at, '\0', SUM_AT))
        return false;
    unsigned sum = 0;
    unsigned stated = 0;
    for (size_t i = 0; i < HEADER; i++) {
        bool is_in_sum = i >= SUM_AT && i < SUM_AT + SUM_LENGTH;
        sum += is_in_sum ? ' ' : (unsigned char)start.at[i];
        if (is_in_sum && is_digit(start.at[i]))
            stated = stated * 8 + (unsigned)(start.at[i] - '0');
    }
    return sum == stated;
}

static bool is_bzip2(span start)
{
    return start.length >= 10 && span_starts_with(start, "BZh") && is_digit(start.at[3]) &&
           (memcmp(start.at + 4, "1AY&SY", 6) == 0 || memcmp(start.at + 4, "\x17rE8P\x90", 6) == 0);
}

container container_of(span start)
{
    static const struct {
        span magic;
        container kind;
    } magics[] = {
        {MAGIC(GZIP_MAGIC), CONTAINER_GZIP},
        {MAGIC("\x28\xB5\x2F\xFD"), CONTAINER_ZSTD},
        {MAGIC("\x50\x2A\x4D\x18"), CONTAINER_ZSTD}, /* as pzstd starts */
        {MAGIC("\3757zXZ\0"), CONTAINER_XZ},
        {MAGIC("PK\3\4"), CONTAINER_ZIP},
        {MAGIC("PK\5\6"), CONTAINER_ZIP},
        {MAGIC("PK\7\10"), CONTAINER_ZIP},
    };
    for (size_t i = 0; i < COUNT_OF(magics); i++)
        if (start.length >= magics[i].magic.length &&
            memcmp(start.at, magics[i].magic.at, magics[i].magic.length) == 0)
            return magics[i].kind;
    if (start.length == 1 && *start.at == GZIP_MAGIC[0])
        return CONTAINER_GZIP;
    return is_bzip2(start) ? CONTAINER_BZIP2 : is_tar(start) ? CONTAINER_TAR : CONTAINER_NONE;
}

const char *container_name(container kind)
{
    static const char *const names[] = {"plain", "gzip", "zstd", "xz", "bzip2", "zip", "tar"};
    return names[kind];
}
