/* Files through the pipeline, to a callback. */
#include "api/handles.h"
#include "batch/pipeline.h"

typedef struct caller {
    treecolor_callback callback;
    void *user_data;
} caller;

static bool render_tables(void *context, const section *sections, size_t count, unsigned worker,
                          buffer *parcel, failure *why)
{
    (void)context;
    (void)worker;
    for (const section *place = sections; place < sections + count; place++)
        for (size_t i = 0; i < place->count; i++)
            if (!cell_table_append(place, &place->results[i], parcel))
                return fail_memory(why);
    return true;
}

static bool call_back(void *context, span parcel, failure *why)
{
    const caller *user = context;
    for (const char *at = parcel.at; at < span_end(parcel);) {
        treecolor_result each = {.cells = (const cell_table *)at};
        if (user->callback(&each, user->user_data) != 0)
            return fail(why, FAILURE_STOPPED, "stopped");
        at += each.cells->size;
    }
    return true;
}

treecolor_error treecolor_run(const treecolor_options *options, const char *const *paths,
                              size_t path_count, treecolor_callback callback, void *user_data)
{
    if (!callback || (!paths && path_count > 0))
        return TREECOLOR_ERROR_ARGUMENT;
    for (size_t i = 0; i < path_count; i++)
        if (!paths[i])
            return TREECOLOR_ERROR_ARGUMENT;

    failure why = {0};
    listing inputs = {0};
    for (size_t i = 0; i < path_count && listing_add(&inputs, paths[i], &why); i++)
        ;
    if (why.kind == FAILURE_NONE) {
        settings chosen = settings_of(options);
        caller user = {callback, user_data};
        consumer sink = {.context = &user, .render = render_tables, .deliver = call_back};
        (void)pipeline_run(&chosen, &inputs, &sink, NULL, NULL, &why);
    }
    listing_free(&inputs);
    return error_of(&why);
}
