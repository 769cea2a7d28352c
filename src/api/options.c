#include <stdlib.h>

#include "api/handles.h"

treecolor_options *treecolor_options_new(void)
{
    treecolor_options *options = malloc(sizeof *options);
    if (options)
        *options = (treecolor_options){.settings = settings_default()};
    return options;
}

void treecolor_options_free(treecolor_options *options)
{
    free(options);
}

treecolor_error treecolor_options_set(treecolor_options *options, const char *name,
                                      const char *value)
{
    if (!options)
        return TREECOLOR_ERROR_ARGUMENT;
    options->last_error.kind = FAILURE_NONE;
    if (name && value)
        (void)settings_set(&options->settings, name, value, &options->last_error);
    else
        fail(&options->last_error, FAILURE_USAGE, "an option needs a name and a value");
    return error_of(&options->last_error);
}

const char *treecolor_options_error(const treecolor_options *options)
{
    return options && options->last_error.kind != FAILURE_NONE ? options->last_error.message : NULL;
}
