/* The names that are bound to a list, an integer, a verdict or a call's result. Code that is
 * commented out sees them all, and other code only its own. */
#ifndef PARSE_CODE_NAMES_H
#define PARSE_CODE_NAMES_H

#include "parse/code/term.h"

/* A zeroed one is empty, and so is one whose buffer's length is 0. */
typedef struct names {
    buffer bindings;
    bool is_commented; /* these two are set for each line */
    size_t indent;
} names;

/* NULL if it is not bound. */
const term *names_find(const names *self, uint64_t hash);

/* A value of any other kind makes the name unknown. */
void names_bind(names *self, uint64_t hash, const term *value);

/* Makes a name unknown, unless it stands for a call's result. */
void names_forget(names *self, uint64_t hash);

/* Hides a name for as long as lines are indented further than this one. */
void names_add_parameter(names *self, uint64_t hash);
void names_leave_functions(names *self);

/* Makes the names of one list those of a later entry with the same tree. */
void names_renew(names *self, entry_id list, entry_id later);

#endif
