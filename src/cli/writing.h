/* What the commands that write rows or cases share: options, and advice on an output's name. */
#ifndef CLI_WRITING_H
#define CLI_WRITING_H

#include "cli/reading.h"
#include "report/case_text.h"

#define OUTPUT_OPTION                                                                           \
    {                                                                                           \
        "output", 'o', "FILE",                                                                  \
            "default standard output; compressed if FILE ends in\n.gz, .bgz, .zst, .xz or .bz2" \
    }

/* Warns if the extension of an output's name promises another format than `written`, one such as
 * ".csv". `cure` may be NULL, as may `path`. */
void warn_of_extension(const char *path, const char *written, const char *cure);

/* After a run without -o: says so if the last of several inputs seems meant as the output. That is
 * a file of earlier results, or a missing one that ends in `written` or is named like an output. */
void suggest_output_option(const reading *run, const arguments *given, const char *written);

/* The first few inputs, in UTF-8, for the title of a page. */
span describe_inputs(const arguments *given, arena *memory);

#define EDGE_ORDER_OPTION                                                                          \
    {                                                                                              \
        "edge-order", 0, "ORDER",                                                                  \
            "for edges: child (the default), or shuffled, which\nmixes the lines and the ends of " \
            "each"                                                                                 \
    }

/* Reads the format from the option of this name, and --edge-order. */
bool read_case_style(const arguments *given, const char *format_option, case_style *style,
                     failure *why);

/* In any case, as databases and spreadsheets compare names. */
bool name_is_among(span name, const span *names, size_t count);

/* Sets the run to keep an item of `option`. `is_ours` says whether a name is one that the command
 * writes already. */
bool keep_name(reading *run, const char *option, span item,
               bool (*is_ours)(const reading *run, span name), failure *why);

/* The same for all that --keep names. */
bool read_keep_option(reading *run, const arguments *given,
                      bool (*is_ours)(const reading *run, span name), failure *why);

/* After the run. */
void warn_of_unseen_names(const reading *run, const char *option);

#define SUMMARY_OPTION                                                        \
    {                                                                         \
        "summary", 0, "FILE", "also write the run's counts and files as JSON" \
    }

typedef struct named_count {
    const char *name;
    uint64_t count;
} named_count;

/* Before the run. *out stays NULL if --summary was not given. */
bool summary_file_open(reading *run, const arguments *given, output **out, failure *why);

/* Writes the run and the command's own counts, and finishes `out`, unless that is NULL. */
bool summary_file_finish(output *out, const reading *run, const named_count *counts, size_t count,
                         failure *why);

#endif
