/* libtreecolor: the Binary Tree Coloring Game, for one tree in memory or for whole corpora.
 *
 * The library never prints and keeps no state of its own. It never calls exit either, but the
 * OpenMP runtime does, if the system refuses it a thread; the option "threads" = "1" needs none.
 * Any function may be called from any thread, as long as no other thread is changing the same
 * handle, and in a child process after fork. Later releases only add functions, option names and
 * enumerators. */
#ifndef TREECOLOR_H
#define TREECOLOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TREECOLOR_VERSION "2.0.0"

#ifdef __GNUC__
#define TREECOLOR_API __attribute__((visibility("default")))
#else
#define TREECOLOR_API
#endif

/* How a call went. Bad input is no error: it gives a result whose status names the cause. */
typedef enum treecolor_error {
    TREECOLOR_SUCCESS = 0,
    TREECOLOR_ERROR_ARGUMENT = 1, /* a null pointer, or an unknown option or value */
    TREECOLOR_ERROR_MEMORY = 2,
    TREECOLOR_ERROR_SYSTEM = 3,  /* a temporary file could not be read back */
    TREECOLOR_ERROR_STOPPED = 4, /* the callback returned non-zero */
    TREECOLOR_ERROR_REPLY = 5    /* y is x, or is not the label of exactly one node */
} treecolor_error;

/* The `status` column. treecolor_status_is_solved says which come with a solution. The values are
 * no ranks: a record with a wrong n and a wrong answer is N_MISMATCH. */
typedef enum treecolor_status {
    TREECOLOR_STATUS_OK = 0,
    TREECOLOR_STATUS_CONSTRAINT = 1,
    TREECOLOR_STATUS_N_MISMATCH = 2,
    TREECOLOR_STATUS_WRONG_ANSWER = 3,
    TREECOLOR_STATUS_X_DUPLICATE = 4,
    TREECOLOR_STATUS_X_ABSENT = 5,
    TREECOLOR_STATUS_NOT_A_TREE = 6,
    TREECOLOR_STATUS_ORPHAN = 7,
    TREECOLOR_STATUS_EMPTY_TREE = 8,
    TREECOLOR_STATUS_AMBIGUOUS = 9,
    TREECOLOR_STATUS_MISSING_FIELD = 10,
    TREECOLOR_STATUS_SYNTAX = 11,
    TREECOLOR_STATUS_TOO_LARGE = 12,
    TREECOLOR_STATUS_UNREADABLE = 13
} treecolor_status;

/* The `best_region` column. CHILD is for an edge list where x has more than two children. */
typedef enum treecolor_region {
    TREECOLOR_REGION_LEFT = 0,
    TREECOLOR_REGION_RIGHT = 1,
    TREECOLOR_REGION_PARENT = 2,
    TREECOLOR_REGION_CHILD = 3
} treecolor_region;

/* The cells of a result: one for each column of the CSV. */
typedef enum treecolor_field {
    TREECOLOR_FIELD_FILE = 0,
    TREECOLOR_FIELD_CASE_NO = 1,
    TREECOLOR_FIELD_ID = 2,
    TREECOLOR_FIELD_N = 3,
    TREECOLOR_FIELD_X = 4,
    TREECOLOR_FIELD_LEFT_SIZE = 5,
    TREECOLOR_FIELD_RIGHT_SIZE = 6,
    TREECOLOR_FIELD_PARENT_SIZE = 7,
    TREECOLOR_FIELD_BEST_REGION = 8,
    TREECOLOR_FIELD_BEST_MOVE = 9,
    TREECOLOR_FIELD_BLUE_SCORE = 10,
    TREECOLOR_FIELD_RED_SCORE = 11,
    TREECOLOR_FIELD_BLUE_WINS = 12,
    TREECOLOR_FIELD_EXPECTED = 13,
    TREECOLOR_FIELD_STATUS = 14,
    TREECOLOR_FIELD_MESSAGE = 15,
    TREECOLOR_FIELD_LINE = 16,
    /* These are empty unless the option "columns" names one of them. */
    TREECOLOR_FIELD_HEIGHT = 17,
    TREECOLOR_FIELD_LEAVES = 18,
    TREECOLOR_FIELD_X_DEPTH = 19,
    TREECOLOR_FIELD_WINNING_MOVES = 20,
    TREECOLOR_FIELD_CENTROID = 21,
    TREECOLOR_FIELD_SHAPE_HASH = 22 /* empty unless that option names it */
} treecolor_field;

/* The counts of a summary. */
typedef enum treecolor_count {
    TREECOLOR_COUNT_ROWS = 0,
    TREECOLOR_COUNT_BLUE_WINS = 1,
    TREECOLOR_COUNT_ANSWERS = 2, /* solved records that had one */
    TREECOLOR_COUNT_FILES = 3,
    TREECOLOR_COUNT_LEFT_OUT = 4,
    TREECOLOR_COUNT_UNCHECKED_ANSWER_FILES = 5, /* for lack of the option "answer-files" */
    TREECOLOR_COUNT_UNMATCHED_ROLES =
        6 /* of the option "field": no record had any of their names */
} treecolor_count;

typedef struct treecolor_options treecolor_options;
typedef struct treecolor_result treecolor_result;
typedef struct treecolor_summary treecolor_summary;

/* The version of the library that is running, which may be newer than TREECOLOR_VERSION. */
TREECOLOR_API const char *treecolor_version(void);

/* A sentence about `error`, in static storage. */
TREECOLOR_API const char *treecolor_error_text(treecolor_error error);

/* Names as the CSV has them, in static storage; NULL for a value that this release lacks. */
TREECOLOR_API const char *treecolor_field_name(treecolor_field field);
TREECOLOR_API const char *treecolor_status_name(treecolor_status status);

/* Whether a result with this status has the cells from N to BLUE_WINS. A few of those may still be
 * empty: the move if n is 1, and the left and right sizes if x has more than two children. */
TREECOLOR_API bool treecolor_status_is_solved(treecolor_status status);

/* Default options, or NULL without memory. The caller frees them; freeing NULL does nothing.
 * Wherever options are read, NULL stands for the defaults. */
TREECOLOR_API treecolor_options *treecolor_options_new(void);
TREECOLOR_API void treecolor_options_free(treecolor_options *options);

/* Sets an option by the name and value that `treecolor solve` takes: "threads", "format",
 * "encoding", "layout", "null", "field", "keep" and "require" (each call adds to these three), "x",
 * "strict" and "answer-files" ("true" or "false"), "columns", "max-record", "kernel", "inflater" or
 * "gzip-split". The value is copied. After an error the options are as they were. */
TREECOLOR_API treecolor_error treecolor_options_set(treecolor_options *options, const char *name,
                                                    const char *value);

/* Why the last treecolor_options_set failed, or NULL. The text lasts until the next. */
TREECOLOR_API const char *treecolor_options_error(const treecolor_options *options);

/* An empty result, or NULL without memory. The caller frees it; freeing NULL does nothing.
 * It keeps its working memory, so reuse one for many trees. */
TREECOLOR_API treecolor_result *treecolor_result_new(void);
TREECOLOR_API void treecolor_result_free(treecolor_result *result);

/* Solves the tree that `count` array entries encode, with red on the node labelled `x`. Entry i is
 * a missing child where present[i] is false; a NULL `present` means that none is missing. The
 * options "layout", "strict" and "columns" apply. After an error every cell is empty. */
TREECOLOR_API treecolor_error treecolor_analyze(const treecolor_options *options,
                                                const int64_t *labels, const bool *present,
                                                size_t count, int64_t x, treecolor_result *result);

/* The same, but BLUE_SCORE, RED_SCORE and BLUE_WINS are for blue's reply `y`, not the best one. */
TREECOLOR_API treecolor_error treecolor_score(const treecolor_options *options,
                                              const int64_t *labels, const bool *present,
                                              size_t count, int64_t x, int64_t y,
                                              treecolor_result *result);

/* As treecolor_analyze, for a tree of any degree whose nodes are 1 to edge_count + 1, with the root
 * 1. Edge i joins ends[2 * i] and ends[2 * i + 1]. */
TREECOLOR_API treecolor_error treecolor_analyze_edges(const treecolor_options *options,
                                                      const int64_t *ends, size_t edge_count,
                                                      int64_t x, treecolor_result *result);

/* Reads a cell as a number: BLUE_WINS and EXPECTED as 0 or 1, STATUS and BEST_REGION as their
 * enumerators, and SHAPE_HASH as its 64 bits. Returns false, and leaves *value alone, if the cell
 * is empty or is only text. */
TREECOLOR_API bool treecolor_result_integer(const treecolor_result *result, treecolor_field field,
                                            int64_t *value);

/* Reads any cell as UTF-8, as the CSV has it but neither quoted nor guarded; NULL if it is empty.
 * The text ends in a NUL and lasts until the result is next filled or freed. An id may hold NULs
 * too, so `length`, unless NULL, receives the number of bytes. */
TREECOLOR_API const char *treecolor_result_text(const treecolor_result *result,
                                                treecolor_field field, size_t *length);

/* Likewise the record's own field that the option "keep" names at `index`, counted from 0: a
 * string as its text, and any other value as JSON. NULL if it is missing, null or empty. */
TREECOLOR_API const char *treecolor_result_kept(const treecolor_result *result, size_t index,
                                                size_t *length);

/* Called for one result at a time, in input order, on any thread. The result and its texts last
 * until the callback returns. A non-zero return stops the run; it must not throw or longjmp. */
typedef int (*treecolor_callback)(const treecolor_result *result, void *user_data);

/* Runs files, directories and archives through the parallel pipeline; "-" is standard input.
 * A missing or damaged file gives TREECOLOR_STATUS_UNREADABLE, and the run goes on. */
TREECOLOR_API treecolor_error treecolor_run(const treecolor_options *options,
                                            const char *const *paths, size_t path_count,
                                            treecolor_callback callback, void *user_data);

/* The same, and it fills in `summary`, unless that is NULL; after an error, as far as the run got.
 * The callback may be NULL too. */
TREECOLOR_API treecolor_error treecolor_run_summarised(const treecolor_options *options,
                                                       const char *const *paths, size_t path_count,
                                                       treecolor_callback callback, void *user_data,
                                                       treecolor_summary *summary);

/* The same for the contents of one file, in any format and container, which must stay unchanged
 * until this returns. Results have `name` as their file, or "buffer" if that is NULL. */
TREECOLOR_API treecolor_error treecolor_run_buffer(const treecolor_options *options,
                                                   const char *name, const void *bytes,
                                                   size_t length, treecolor_callback callback,
                                                   void *user_data, treecolor_summary *summary);

/* An empty summary, or NULL without memory. The caller frees it; freeing NULL does nothing. Each
 * run replaces what it holds, and so ends the life of its texts, which are UTF-8. */
TREECOLOR_API treecolor_summary *treecolor_summary_new(void);
TREECOLOR_API void treecolor_summary_free(treecolor_summary *summary);

TREECOLOR_API uint64_t treecolor_summary_count(const treecolor_summary *summary,
                                               treecolor_count count);
TREECOLOR_API uint64_t treecolor_summary_rows(const treecolor_summary *summary,
                                              treecolor_status status);

/* The name of the index-th file that was read, from 0, or NULL after the last. Gives its rows, how
 * many of them are ok, and whether all of it was read; each pointer may be NULL. */
TREECOLOR_API const char *treecolor_summary_file(const treecolor_summary *summary, size_t index,
                                                 uint64_t *rows, uint64_t *ok, bool *is_complete);

/* Likewise for the files of directories and archives that were left out. */
TREECOLOR_API const char *treecolor_summary_left_out(const treecolor_summary *summary, size_t index,
                                                     const char **reason);

#ifdef __cplusplus
}
#endif

#endif
