/* A command, described as data: parsing, help and suggestions all come from this. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/failure.h"

typedef enum exit_code {
    EXIT_ALL_OK = 0,
    EXIT_SOME_NOT_OK = 1,
    EXIT_RUN_FAILED = 2,
    EXIT_UNREADABLE = 3
} exit_code;

typedef struct option_spec {
    const char *name;  /* NULL ends a list */
    char letter;       /* or 0 */
    const char *value; /* what help calls its value; NULL if it takes none */
    const char *help;  /* may have several lines */
} option_spec;

/* The groups of the options about reading, as bits. */
enum {
    READING_THREADS = 1,
    READING_SYNTAX = 2, /* how the input is spelled */
    READING_CHECKS = 4, /* what is required of it */
    READING_TUNING = 8,
    READING_ALL = 15
};

typedef struct arguments arguments;

typedef struct command {
    const char *name;
    const char *operands; /* for the usage line; NULL if it takes none */
    const char *summary;  /* one line */
    const char *details;  /* optional, after the options */
    const option_spec *options;
    bool reads_instances;  /* and so also takes all the options about reading */
    unsigned reading_help; /* the groups of those that its help lists */
    /* Returns the exit code. A failure left in `why` is printed, and then the code should be
     * EXIT_RUN_FAILED unless the command's protocol says otherwise. */
    int (*run)(const arguments *given, failure *why);
    /* For a command that another program calls, by that program's rules. Both are optional. */
    size_t extras_after; /* after so many operands, all but our own options is ignored */
    int (*usage_exit_code)(const arguments *given);
    const struct command *const *subcommands; /* instead of `run`; NULL ends the list */
    const struct command *for_paths;          /* which of them to suggest for a file's name */
} command;

/* Each is defined in the file of its name, and listed in main.c. */
extern const command solve_command;
extern const command stats_command;
extern const command convert_command;
extern const command gen_command;
extern const command judge_command;
extern const command audit_command;
extern const command explain_command;
extern const command bench_command;

enum { MOST_OPTIONS = 40 };

typedef struct option_use {
    const option_spec *option;
    const char *value; /* "true" for one that takes none */
} option_use;

struct arguments {
    const option_spec *options[MOST_OPTIONS];
    size_t option_count;
    bool is_unlisted[MOST_OPTIONS]; /* in help */
    option_use *uses;               /* in the order given */
    size_t use_count;
    const char *const *operands;
    size_t operand_count;
    const char *extras[2]; /* the first words that `extras_after` passed over, or NULL */
};

/* The last value of the option with this long name, or NULL if it was not given. */
const char *argument(const arguments *given, const char *name);

/* For an option that looks as if it could be repeated, so that the last must not win silently. */
bool argument_once(const arguments *given, const char *name, failure *why);

/* These leave *value alone if the option was not given. */
bool argument_count(const arguments *given, const char *name, uint64_t least, uint64_t most,
                    uint64_t *value, failure *why);
bool argument_choice(const arguments *given, const char *name, const char *const *choices,
                     size_t count, int *value, failure *why);
bool argument_size(const arguments *given, const char *name, uint64_t *bytes, failure *why);

#endif
