#include "cli/ending_warning.h"

#include "cli/messages.h"
#include "io/endings.h"

/* Endings such as .txt and .out promise nothing. */
static const char *format_promised_by(span ending)
{
    static const char *const promises[][2] = {
        {".csv", "CSV"},
        {".tsv", "TSV"},
        {".json", "JSON"},
        {".jsonl", "JSON"},
        {".ndjson", "JSON"},
        {".html", "HTML"},
        {".htm", "HTML"},
        {".svg", "SVG"},
        {".png", "PNG"},
        {".pdf", "PDF"},
        {".parquet", "Parquet"},
        {".arrow", "Arrow"},
        {".feather", "Arrow"},
        {".xlsx", "a spreadsheet"},
        {".xls", "a spreadsheet"},
        {".ods", "a spreadsheet"},
        {".sqlite", "a database"},
        {".db", "a database"},
        {".duckdb", "a database"},
        {".zip", "zip"},
        {".tar", "tar"},
        {".tgz", "tar"},
        {".7z", "7z"},
        {".rar", "rar"},
        {".lz4", "lz4"},
        {".lzma", "lzma"},
        {".br", "Brotli"},
    };
    for (size_t i = 0; i < COUNT_OF(promises); i++)
        if (span_is(ending, promises[i][0]))
            return promises[i][1];
    return NULL;
}

void warn_of_ending(const char *path, const char *written, const char *cure)
{
    const char *promised =
        path ? format_promised_by(ending_of(without_compression_ending(span_of(path)))) : NULL;
    const char *real = format_promised_by(span_of(written));
    if (promised && (!real || strcmp(promised, real) != 0))
        say("warning: the name %s promises %s, but %s is written%s%s", path, promised,
            real ? real : "plain text", cure ? "; " : "", cure ? cure : "");
}
