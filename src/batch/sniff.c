#include "batch/sniff.h"

#include "io/source.h"
#include "parse/csv/row.h"

enum { SNIFF_SIZE = 2048 };

bool starts_like_results(span text)
{
    csv_row row = {.kernel = kernel_at(0),
                   .delimiter = ',',
                   .at = text.at,
                   .end = text.at + (text.length < SNIFF_SIZE ? text.length : SNIFF_SIZE)};
    size_t cells = 0;
    size_t names = 0;
    bool has_status = false;
    for (csv_cell cell; csv_next_cell(&row, &cell); cells++) {
        names += span_find(cell.text, field_names, FIELD_COUNT) >= 0;
        has_status |= cells == TREECOLOR_FIELD_STATUS &&
                      span_find(cell.text, status_names, STATUS_COUNT) >= 0;
    }
    /* A lone n or x could be the name of a field in the text format. */
    bool is_header =
        names == cells && (cells > 1 || span_trim(span_between(text.at, row.at)).length > 1);
    return is_header || (has_status && (cells == DEFAULT_FIELD_COUNT || cells == FIELD_COUNT));
}

bool sniff_results(const settings *options, const char *path, bool *is_results, failure *why)
{
    source input = {.gzip = {.inflater = options->inflater, .read_size = SNIFF_SIZE}};
    omissions left_out = {0};
    source_open(&input, path, NULL);
    bool has_text = source_next(&input, &left_out) == SOURCE_TEXT;
    *is_results = has_text && starts_like_results(stream_peek(input.top, SNIFF_SIZE));
    bool has_memory = (has_text ? input.top->failure : input.failure).kind != FAILURE_MEMORY;
    buffer_free(&left_out.named);
    source_free(&input);
    return has_memory || fail_memory(why);
}
