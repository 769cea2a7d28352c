/* JSON of any other shape than a record on each line. The walker is its cutter. */
#include "parse/format.h"
#include "parse/json/walker.h"

static bool detect(opening *file)
{
    return file->has_json || file->rules->format == FORMAT_JSON;
}

static void start(void *state, const opening *file)
{
    json_walker_start(state, file->rules, false, opening_data_offset(file), file->data.line);
}

static uint64_t cut(void *state, const parse_rules *rules, const window *view, record_list *out)
{
    (void)rules;
    return json_walk(state, view, out);
}

static void free_state(void *state)
{
    json_walker_free(state);
}

const format json_format = {.kind = FORMAT_JSON,
                            .state_size = sizeof(json_walker),

                            .detect = detect,
                            .start = start,
                            .cut = cut,
                            .scouting = &json_scouting,
                            .free = free_state};
