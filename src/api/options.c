#include <stdlib.h>

#include "api/handles.h"

treecolor_options *treecolor_options_new(void)
{
    treecolor_options *options = malloc(sizeof *options);
    if (options)
        options->settings = settings_default();
    return options;
}

void treecolor_options_free(treecolor_options *options)
{
    free(options);
}

treecolor_error treecolor_options_set(treecolor_options *options, const char *name,
                                      const char *value)
{
    if (!options || !name || !value)
        return TREECOLOR_ERROR_ARGUMENT;
    failure why = {0};
    (void)settings_set(&options->settings, name, value, &why);
    return error_of(&why);
}
