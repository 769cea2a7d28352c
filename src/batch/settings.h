/* The options of a run. The command line and the library set them by the same names. */
#ifndef BATCH_SETTINGS_H
#define BATCH_SETTINGS_H

#include "base/failure.h"
#include "batch/fields.h"
#include "io/encoding.h"
#include "io/gzip/inflate.h"
#include "io/gzip/split_sizes.h"
#include "parse/rules.h"

typedef enum split_mode { SPLIT_AUTO, SPLIT_ALWAYS, SPLIT_NEVER } split_mode;

typedef struct settings {
    parse_rules rules;
    encoding encoding;
    const inflater *inflater;
    split_mode gzip_split;
    unsigned threads; /* 0 for the default */
    column_list columns;
    bool wants_answer_files;
    bool requires_all;
    bool lists_files;  /* in the report, each with its own counts */
    size_t batch_size; /* bytes of text read at a time; tests make it small */
    chunk_sizes chunks;
} settings;

settings settings_default(void);

/* Takes the names that treecolor.h lists. After a failure the settings are as they were. */
bool settings_set(settings *self, const char *name, const char *value, failure *why);

/* Adds "NAME" or "NEW=NAME" to `names`, for `option`. Both must outlast the settings. */
bool settings_keep(settings *self, kept_names *names, const char *option, span item, failure *why);

static inline bool reads_answer_files(const settings *self)
{
    return self->wants_answer_files && !self->rules.ignores_answers;
}

/* Never 0. Keep the answer: the default costs a look at the system. */
unsigned settings_threads(const settings *self);

/* The index of `value` among `choices`; else -1, and a failure that lists them. */
int choose_value(const char *option, const char *value, const char *const *choices, size_t count,
                 failure *why);

#endif
