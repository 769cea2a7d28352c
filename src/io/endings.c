#include "io/endings.h"

#include "base/compiler.h"

span ending_of(span name)
{
    const char *dot = memrchr(name.at, '.', name.length);
    return span_between(dot ? dot : span_end(name), span_end(name));
}

container compression_by_ending(span name)
{
    static const struct {
        const char *ending;
        container kind;
    } endings[] = {{".gz", CONTAINER_GZIP},   {".bgz", CONTAINER_GZIP}, {".zst", CONTAINER_ZSTD},
                   {".zstd", CONTAINER_ZSTD}, {".xz", CONTAINER_XZ},    {".bz2", CONTAINER_BZIP2}};
    span ending = ending_of(name);
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (span_is(ending, endings[i].ending))
            return endings[i].kind;
    return CONTAINER_NONE;
}

span without_compression_ending(span name)
{
    if (compression_by_ending(name) != CONTAINER_NONE)
        name.length -= ending_of(name).length;
    return name;
}
