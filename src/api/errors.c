#include "api/handles.h"

const char *treecolor_version(void)
{
    return TREECOLOR_VERSION;
}

const char *treecolor_error_text(treecolor_error error)
{
    static const char *const texts[] = {
        [TREECOLOR_SUCCESS] = "success",
        [TREECOLOR_ERROR_ARGUMENT] = "a null pointer, or an unknown option or value",
        [TREECOLOR_ERROR_MEMORY] = "out of memory",
        [TREECOLOR_ERROR_SYSTEM] = "a temporary file could not be read back",
        [TREECOLOR_ERROR_STOPPED] = "the callback stopped the run",
        [TREECOLOR_ERROR_REPLY] = "y must be the label of exactly one node, and not x",
    };
    return (size_t)error < COUNT_OF(texts) ? texts[error] : "an unknown error";
}

const char *treecolor_field_name(treecolor_field field)
{
    return (size_t)field < FIELD_COUNT ? field_names[field] : NULL;
}

const char *treecolor_status_name(treecolor_status status)
{
    return (size_t)status < STATUS_COUNT ? status_names[status] : NULL;
}

bool treecolor_status_is_solved(treecolor_status status)
{
    return (size_t)status < STATUS_COUNT && is_solved(status);
}

treecolor_error error_of(const failure *why)
{
    switch (why->kind) {
    case FAILURE_NONE:
        return TREECOLOR_SUCCESS;
    case FAILURE_USAGE:
        return TREECOLOR_ERROR_ARGUMENT;
    case FAILURE_MEMORY:
        return TREECOLOR_ERROR_MEMORY;
    case FAILURE_STOPPED:
        return TREECOLOR_ERROR_STOPPED;
    default:
        return TREECOLOR_ERROR_SYSTEM;
    }
}
