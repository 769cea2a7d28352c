/* The promises of include/treecolor.h. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/check.h"
#include "support/scratch.h"
#include "treecolor.h"

#ifdef __has_feature
#if __has_feature(thread_sanitizer)
#define UNDER_THREAD_SANITIZER
#endif
#elif defined(__SANITIZE_THREAD__)
#define UNDER_THREAD_SANITIZER
#endif

enum { MANY_CASES = 30000, LAST_FIELD = TREECOLOR_FIELD_CENTROID };

static const int64_t classic[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};

static void append_cells(const treecolor_result *result, int first, int last, buffer *to)
{
    for (int field = first; field <= last; field++) {
        const char *text = treecolor_result_text(result, (treecolor_field)field, NULL);
        buffer_printf(to, "%s%s", text ? text : "", field < last ? "," : "\n");
    }
}

static void check_cells(const treecolor_result *result, const char *wanted)
{
    buffer got = {0};
    append_cells(result, TREECOLOR_FIELD_FILE, LAST_FIELD, &got);
    CHECK_SAME_TEXT(buffer_span(&got), span_of(wanted), "cells");
    buffer_free(&got);
}

static treecolor_options *options_with(const char *name, const char *value)
{
    treecolor_options *options = treecolor_options_new();
    REQUIRE(treecolor_options_set(options, name, value) == TREECOLOR_SUCCESS);
    return options;
}

static int64_t status_of(const treecolor_options *options, const int64_t *labels,
                         const bool *present, size_t count, int64_t x)
{
    treecolor_result *result = treecolor_result_new();
    int64_t status = -1;
    REQUIRE(treecolor_analyze(options, labels, present, count, x, result) == TREECOLOR_SUCCESS);
    REQUIRE(treecolor_result_integer(result, TREECOLOR_FIELD_STATUS, &status));
    assert_int_equal(treecolor_result_text(result, TREECOLOR_FIELD_MESSAGE, NULL) == NULL,
                     status == TREECOLOR_STATUS_OK);
    assert_int_equal(treecolor_result_text(result, TREECOLOR_FIELD_N, NULL) == NULL,
                     status > TREECOLOR_STATUS_WRONG_ANSWER);
    treecolor_result_free(result);
    return status;
}

TEST_CASE(the_classic_case_has_regions_1_1_and_8)
{
    treecolor_options *all = options_with("columns", "all");
    treecolor_result *result = treecolor_result_new();
    check_cells(result, ",,,,,,,,,,,,,,,,,,,,,\n");
    assert_int_equal(treecolor_analyze(all, classic, NULL, 11, 3, result), TREECOLOR_SUCCESS);
    check_cells(result, ",,,11,3,1,1,8,parent,1,8,3,true,,ok,,,4,6,1,4,2\n");
    assert_int_equal(treecolor_analyze(NULL, classic, NULL, 11, 3, result), TREECOLOR_SUCCESS);
    check_cells(result, ",,,11,3,1,1,8,parent,1,8,3,true,,ok,,,,,,,\n");
    assert_int_equal(treecolor_score(NULL, classic, NULL, 11, 3, 4, result), TREECOLOR_SUCCESS);
    check_cells(result, ",,,11,3,1,1,8,parent,1,7,4,true,,ok,,,,,,,\n");
    treecolor_result_free(result);
    treecolor_options_free(all);
}

TEST_CASE(cells_say_whether_they_are_empty)
{
    treecolor_result *result = treecolor_result_new();
    REQUIRE(treecolor_analyze(NULL, classic, NULL, 1, 1, result) == TREECOLOR_SUCCESS);
    static const int empty[] = {TREECOLOR_FIELD_BEST_MOVE,
                                TREECOLOR_FIELD_BEST_REGION,
                                TREECOLOR_FIELD_FILE,
                                TREECOLOR_FIELD_EXPECTED,
                                TREECOLOR_FIELD_HEIGHT,
                                LAST_FIELD + 1,
                                -1};
    int64_t value = 99;
    for (size_t i = 0; i < COUNT_OF(empty); i++) {
        assert_false(treecolor_result_integer(result, (treecolor_field)empty[i], &value));
        assert_null(treecolor_result_text(result, (treecolor_field)empty[i], NULL));
    }
    assert_int_equal(value, 99);
    assert_true(treecolor_result_integer(result, TREECOLOR_FIELD_BLUE_SCORE, &value));
    assert_int_equal(value, 0);
    treecolor_result_free(result);
}

TEST_CASE(texts_last_while_others_are_read)
{
    treecolor_result *result = treecolor_result_new();
    REQUIRE(treecolor_analyze(NULL, classic, NULL, 11, 3, result) == TREECOLOR_SUCCESS);
    size_t length = 0;
    const char *n = treecolor_result_text(result, TREECOLOR_FIELD_N, &length);
    for (int round = 0; round < 10000; round++)
        REQUIRE(treecolor_result_text(result, TREECOLOR_FIELD_PARENT_SIZE, NULL));
    assert_string_equal(n, "11");
    assert_int_equal(length, 2);
    treecolor_result_free(result);
}

TEST_CASE(every_64_bit_integer_is_a_label)
{
    static const int64_t labels[] = {INT64_MIN, -1, 0, 5, INT64_MAX};
    static const bool present[] = {true, true, true, false, true};
    treecolor_result *result = treecolor_result_new();
    assert_int_equal(treecolor_analyze(NULL, labels, present, 5, -1, result), TREECOLOR_SUCCESS);
    check_cells(result, ",,,4,-1,0,1,2,parent,-9223372036854775808,2,2,false,,ok,,,,,,,\n");
    assert_int_equal(status_of(NULL, labels, present, 5, 5), TREECOLOR_STATUS_X_ABSENT);
    treecolor_result_free(result);
}

TEST_CASE(bad_input_is_a_status_and_no_error)
{
    treecolor_options *strict = options_with("strict", "true");
    static const int64_t twice[] = {1, 2, 2};
    assert_int_equal(status_of(NULL, NULL, NULL, 0, 1), TREECOLOR_STATUS_EMPTY_TREE);
    assert_int_equal(status_of(NULL, classic, (bool[]){false, false}, 2, 1),
                     TREECOLOR_STATUS_EMPTY_TREE);
    assert_int_equal(status_of(NULL, classic, (bool[]){true, false, false, true}, 4, 1),
                     TREECOLOR_STATUS_ORPHAN);
    assert_int_equal(status_of(NULL, twice, NULL, 3, 2), TREECOLOR_STATUS_X_DUPLICATE);
    assert_int_equal(status_of(NULL, twice, NULL, 3, 1), TREECOLOR_STATUS_OK);
    assert_int_equal(status_of(strict, twice, NULL, 3, 1), TREECOLOR_STATUS_CONSTRAINT);
    assert_int_equal(status_of(strict, classic, NULL, 10, 1), TREECOLOR_STATUS_CONSTRAINT);
    assert_int_equal(status_of(strict, classic + 1, NULL, 9, 2), TREECOLOR_STATUS_CONSTRAINT);
    assert_int_equal(status_of(strict, classic, NULL, 11, 1), TREECOLOR_STATUS_OK);
    treecolor_options_free(strict);
}

TEST_CASE(a_reply_must_be_one_other_node)
{
    static const int64_t labels[] = {1, 2, 2, 4};
    static const int64_t replies[] = {1, 2, 3};
    treecolor_result *result = treecolor_result_new();
    for (size_t i = 0; i < COUNT_OF(replies); i++) {
        assert_int_equal(treecolor_score(NULL, labels, NULL, 4, 1, 4, result), TREECOLOR_SUCCESS);
        assert_int_equal(treecolor_score(NULL, labels, NULL, 4, 1, replies[i], result),
                         TREECOLOR_ERROR_REPLY);
        check_cells(result, ",,,,,,,,,,,,,,,,,,,,,\n");
    }
    treecolor_result_free(result);
}

TEST_CASE(a_refused_option_changes_nothing)
{
    static const char *const refused[][2] = {
        {"layout", "spiral"}, {"threads", "0"},
        {"threads", "2x"},    {"strict", "maybe"},
        {"format", "xml"},    {"columns", "n,no"},
        {"max-record", "-1"}, {"kernel", "abacus"},
        {"inflater", "pump"}, {"null", "a,b"},
        {"colour", "blue"},   {"layout", NULL},
        {NULL, "heap"},       {"encoding", "klingon"},
        {"field", "call="},   {"field", "call=a,call=b"},
    };
    treecolor_options *options = options_with("layout", "heap");
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_int_equal(treecolor_options_set(options, refused[i][0], refused[i][1]),
                         TREECOLOR_ERROR_ARGUMENT);
    static const bool only_a_heap[] = {true, false, true, false, false, false, true};
    assert_int_equal(status_of(options, classic, only_a_heap, 7, 1), TREECOLOR_STATUS_OK);
    treecolor_options_free(options);
}

static int collect(const treecolor_result *result, void *rows)
{
    append_cells(result, TREECOLOR_FIELD_FILE, TREECOLOR_FIELD_STATUS, rows);
    return 0;
}

TEST_CASE(null_pointers_are_refused)
{
    const treecolor_error refusal = TREECOLOR_ERROR_ARGUMENT;
    treecolor_result *result = treecolor_result_new();
    assert_int_equal(treecolor_options_set(NULL, "threads", "1"), refusal);
    assert_int_equal(treecolor_analyze(NULL, classic, NULL, 1, 1, NULL), refusal);
    assert_int_equal(treecolor_analyze(NULL, NULL, NULL, 1, 1, result), refusal);
    assert_int_equal(treecolor_score(NULL, NULL, NULL, 2, 1, 2, result), refusal);
    assert_int_equal(treecolor_run(NULL, NULL, 1, collect, NULL), refusal);
    assert_int_equal(treecolor_run(NULL, (const char *[]){NULL}, 1, collect, NULL), refusal);
    assert_int_equal(treecolor_run(NULL, (const char *[]){"a"}, 1, NULL, NULL), refusal);
    assert_false(treecolor_result_integer(NULL, TREECOLOR_FIELD_N, &(int64_t){0}));
    assert_null(treecolor_result_text(NULL, TREECOLOR_FIELD_N, NULL));
    treecolor_result_free(result);
    treecolor_result_free(NULL);
    treecolor_options_free(NULL);
}

TEST_CASE(errors_and_the_version_have_texts)
{
    assert_string_equal(treecolor_version(), TREECOLOR_VERSION);
    for (int error = TREECOLOR_SUCCESS; error <= TREECOLOR_ERROR_REPLY; error++)
        assert_string_not_equal(treecolor_error_text((treecolor_error)error),
                                treecolor_error_text((treecolor_error)(error + 1)));
}

TEST_CASE(files_give_their_results_in_order)
{
    scratch_write("a.jsonl",
                  span_of("{\"id\":\"=a,\\\"\",\"root\":[1,2,0],\"x\":2,\"expected\":0}\n"
                          "{\"root\":[1],\"x\":2}\n"));
    scratch_write("d/b.in", span_of("4 1\n1 2\n1 3\n1 4\n"));
    treecolor_options *options = options_with("null", "0");
    buffer rows = {0};
    assert_int_equal(
        treecolor_run(options, (const char *[]){"a.jsonl", "absent", "d"}, 3, collect, &rows),
        TREECOLOR_SUCCESS);
    CHECK_SAME_TEXT(buffer_span(&rows),
                    span_of("a.jsonl,1,=a,\",2,2,0,0,1,parent,1,1,1,false,false,ok\n"
                            "a.jsonl,2,,,,,,,,,,,,,x-absent\n"
                            "absent,,,,,,,,,,,,,,unreadable\n"
                            "d/b.in,1,,4,1,,,0,child,2,1,3,false,,ok\n"),
                    "results");
    buffer_free(&rows);
    treecolor_options_free(options);
}

TEST_CASE(edges_give_a_result_or_a_status)
{
    treecolor_result *result = treecolor_result_new();
    assert_int_equal(
        treecolor_analyze_edges(NULL, (const int64_t[]){2, 1, 1, 3, 4, 1}, 3, 1, result),
        TREECOLOR_SUCCESS);
    check_cells(result, ",,,4,1,,,0,child,2,1,3,false,,ok,,,,,,,\n");
    assert_int_equal(treecolor_analyze_edges(NULL, NULL, 0, 1, result), TREECOLOR_SUCCESS);
    check_cells(result, ",,,1,1,0,0,0,,,0,1,false,,ok,,,,,,,\n");
    static const int64_t no_trees[][4] = {{1, 2, 2, 1}, {1, 2, 0, 1}, {1, 2, 2, 4}, {1, 2, 3, 3}};
    for (size_t i = 0; i < COUNT_OF(no_trees); i++) {
        assert_int_equal(treecolor_analyze_edges(NULL, no_trees[i], 2, 1, result),
                         TREECOLOR_SUCCESS);
        assert_string_equal(treecolor_result_text(result, TREECOLOR_FIELD_STATUS, NULL),
                            "not-a-tree");
    }
    assert_int_equal(treecolor_analyze_edges(NULL, NULL, 1, 1, result), TREECOLOR_ERROR_ARGUMENT);
    treecolor_result_free(result);
}

TEST_CASE(fields_statuses_and_refused_options_have_texts)
{
    assert_string_equal(treecolor_field_name(TREECOLOR_FIELD_BEST_MOVE), "best_move");
    assert_string_equal(treecolor_status_name(TREECOLOR_STATUS_X_ABSENT), "x-absent");
    assert_null(treecolor_field_name((treecolor_field)(TREECOLOR_FIELD_SHAPE_HASH + 1)));
    assert_null(treecolor_status_name((treecolor_status)(TREECOLOR_STATUS_UNREADABLE + 1)));
    assert_true(treecolor_status_is_solved(TREECOLOR_STATUS_WRONG_ANSWER));
    assert_false(treecolor_status_is_solved(TREECOLOR_STATUS_X_DUPLICATE));

    treecolor_options *options = treecolor_options_new();
    assert_int_equal(treecolor_options_set(options, "layout", "hep"), TREECOLOR_ERROR_ARGUMENT);
    assert_non_null(strstr(treecolor_options_error(options), "heap"));
    assert_int_equal(treecolor_options_set(options, "layout", "heap"), TREECOLOR_SUCCESS);
    assert_null(treecolor_options_error(options));
    treecolor_options_free(options);
}

static int collect_all(const treecolor_result *result, void *rows)
{
    append_cells(result, TREECOLOR_FIELD_FILE, LAST_FIELD, rows);
    return 0;
}

TEST_CASE(a_buffer_gives_what_its_file_would)
{
    buffer text = {0};
    for (int i = 0; i < MANY_CASES; i++)
        buffer_printf(&text, "{\"id\":%d,\"root\":[1,2,3],\"x\":%d}\n", i, i % 4);
    scratch_write("many", buffer_span(&text));
    treecolor_options *options = options_with("columns", "all");
    buffer rows[2] = {{0}};
    assert_int_equal(treecolor_run(options, (const char *[]){"many"}, 1, collect_all, &rows[0]),
                     TREECOLOR_SUCCESS);
    assert_int_equal(
        treecolor_run_buffer(options, "many", text.bytes, text.length, collect_all, &rows[1], NULL),
        TREECOLOR_SUCCESS);
    assert_int_equal(treecolor_run_buffer(options, NULL, NULL, 0, collect_all, &rows[1], NULL),
                     TREECOLOR_SUCCESS);
    CHECK_SAME_TEXT(buffer_span(&rows[1]), buffer_span(&rows[0]), "rows");
    assert_non_null(
        strstr(buffer_text(&rows[1]), "many,29997,29996,,,,,,,,,,,,x-absent,line 29997: no node"));
    assert_non_null(strstr(rows[1].bytes,
                           "many,30000,29999,3,3,0,0,2,parent,1,2,1,true,,ok,,30000,2,2,1,1,1\n"));
    buffer_free(&rows[0]);
    buffer_free(&rows[1]);
    buffer_free(&text);
    treecolor_options_free(options);
}

TEST_CASE(a_run_decodes_and_ranks_as_solve_does)
{
    static const char text[] = "{\"id\":\"\xE9\",\"root\":[1],\"n\":3,\"x\":1,\"expected\":true}";
    treecolor_options *options = options_with("encoding", "latin1");
    buffer rows = {0};
    assert_int_equal(
        treecolor_run_buffer(options, "a", text, strlen(text), collect_all, &rows, NULL),
        TREECOLOR_SUCCESS);
    assert_non_null(strstr(buffer_text(&rows), "a,1,é,1,1,0,0,0,,,0,1,false,true,n-mismatch,"));
    buffer_free(&rows);
    treecolor_options_free(options);
}

TEST_CASE(a_summary_has_the_counts_and_the_files)
{
    scratch_write("tests/1.in", span_of("3 2\n1 2\n1 3\n"));
    scratch_write("tests/1.ans", span_of("NO\n"));
    scratch_write("tests/notes.md", span_of(""));
    treecolor_options *options = options_with("answer-files", "true");
    treecolor_summary *summary = treecolor_summary_new();
    const char *paths[] = {"tests", "absent"};
    assert_int_equal(treecolor_run_summarised(NULL, paths, 1, NULL, NULL, summary),
                     TREECOLOR_SUCCESS);
    assert_int_equal(treecolor_summary_count(summary, TREECOLOR_COUNT_UNCHECKED_ANSWER_FILES), 1);
    assert_int_equal(treecolor_run_summarised(options, paths, 2, NULL, NULL, summary),
                     TREECOLOR_SUCCESS);
    static const uint64_t counts[] = {2, 1, 1, 2, 1, 0, 0};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        assert_int_equal(treecolor_summary_count(summary, (treecolor_count)i), counts[i]);
    assert_int_equal(treecolor_summary_rows(summary, TREECOLOR_STATUS_WRONG_ANSWER), 1);

    uint64_t rows = 0;
    uint64_t ok = 1;
    bool is_complete = false;
    assert_string_equal(treecolor_summary_file(summary, 0, &rows, &ok, &is_complete), "tests/1.in");
    assert_true(rows == 1 && ok == 0 && is_complete);
    assert_string_equal(treecolor_summary_file(summary, 1, NULL, NULL, &is_complete), "absent");
    assert_false(is_complete);
    assert_null(treecolor_summary_file(summary, 2, NULL, NULL, NULL));
    const char *reason = "";
    assert_string_equal(treecolor_summary_left_out(summary, 0, &reason), "tests/notes.md");
    assert_string_equal(reason, "not named like an input");
    assert_null(treecolor_summary_left_out(summary, 1, NULL));
    treecolor_summary_free(summary);
    treecolor_options_free(options);
}

static int keep_id(const treecolor_result *result, void *id)
{
    size_t length = 0;
    const char *text = treecolor_result_text(result, TREECOLOR_FIELD_ID, &length);
    return !text || !buffer_append(id, text, length + 1);
}

TEST_CASE(an_id_may_hold_a_nul)
{
    scratch_write("a.jsonl", span_of("{\"id\":\"a\\u0000b\",\"root\":[1],\"x\":1}"));
    buffer id = {0};
    assert_int_equal(treecolor_run(NULL, (const char *[]){"a.jsonl"}, 1, keep_id, &id),
                     TREECOLOR_SUCCESS);
    CHECK_SAME_TEXT(buffer_span(&id), ((span){"a\0b", 4}), "id");
    buffer_free(&id);
}

typedef struct counting {
    const treecolor_options *options;
    int64_t stop_at;
    int64_t seen;
    int64_t mistakes;
    atomic_int callers;
    treecolor_error error;
} counting;

/* Case i has the label i at its root, and so as its centroid. */
static treecolor_options *prepare_many_cases(void)
{
    buffer text = {0};
    for (int i = 1; i <= MANY_CASES; i++)
        buffer_printf(&text, "{\"id\":%d,\"root\":[%d,0,0],\"x\":%d}\n", i, i, i);
    scratch_write("many.jsonl", buffer_span(&text));
    buffer_free(&text);
    treecolor_options *options = options_with("threads", "4");
    REQUIRE(treecolor_options_set(options, "columns", "centroid") == TREECOLOR_SUCCESS);
    return options;
}

static int count_result(const treecolor_result *result, void *context)
{
    static const treecolor_field counters[] = {TREECOLOR_FIELD_CASE_NO, TREECOLOR_FIELD_ID,
                                               TREECOLOR_FIELD_X, TREECOLOR_FIELD_LINE,
                                               TREECOLOR_FIELD_CENTROID};
    counting *self = context;
    self->mistakes += self->callers++ != 0;
    self->seen++;
    for (size_t i = 0; i < COUNT_OF(counters); i++) {
        const char *text = treecolor_result_text(result, counters[i], NULL);
        self->mistakes += !text || strtoll(text, NULL, 10) != self->seen;
    }
    self->callers--;
    return self->seen == self->stop_at;
}

static void *count_all(void *context)
{
    counting *self = context;
    self->error =
        treecolor_run(self->options, (const char *[]){"many.jsonl"}, 1, count_result, self);
    return NULL;
}

TEST_CASE(a_callback_can_stop_the_run)
{
    static const int64_t stops[] = {1, 2, MANY_CASES / 2, MANY_CASES};
    treecolor_options *options = prepare_many_cases();
    for (size_t i = 0; i < COUNT_OF(stops); i++) {
        counting run = {.options = options, .stop_at = stops[i]};
        count_all(&run);
        assert_int_equal(run.error, TREECOLOR_ERROR_STOPPED);
        assert_int_equal(run.seen, stops[i]);
        assert_int_equal(run.mistakes, 0);
    }
    treecolor_options_free(options);
}

TEST_CASE(runs_on_several_threads_do_not_disturb_each_other)
{
    treecolor_options *options = prepare_many_cases();
    counting runs[3] = {0};
    pthread_t threads[COUNT_OF(runs)];
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        runs[i].options = options;
        REQUIRE(pthread_create(&threads[i], NULL, count_all, &runs[i]) == 0);
    }
    for (size_t i = 0; i < COUNT_OF(runs); i++)
        REQUIRE(pthread_join(threads[i], NULL) == 0);
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        assert_int_equal(runs[i].error, TREECOLOR_SUCCESS);
        assert_int_equal(runs[i].seen, MANY_CASES);
        assert_int_equal(runs[i].mistakes, 0);
    }
    treecolor_options_free(options);
}

static bool counts_all(const treecolor_options *options)
{
    counting run = {.options = options};
    count_all(&run);
    return run.error == TREECOLOR_SUCCESS && run.seen == MANY_CASES && run.mistakes == 0;
}

static int size_of_own_team(void)
{
    atomic_int members = 0;
#ifdef _OPENMP
#pragma omp parallel num_threads(3)
#endif
    members++;
    return members;
}

/* AddressSanitizer's allocator, unlike the C library's, stays locked in a child if another thread
 * was using it at the fork; and a team's threads end a moment after its run. */
static void let_threads_end(size_t staying)
{
#ifdef __SANITIZE_ADDRESS__
    enum { MOST_TRIES = 5000 };
    struct stat tasks;
    for (int tries = 0;
         tries < MOST_TRIES && stat("/proc/self/task", &tasks) == 0 && tasks.st_nlink > 2 + staying;
         tries++)
        (void)usleep(1000);
#endif
    (void)staying;
}

/* A hang ends in the alarm. */
static void check_in_child(const treecolor_options *options, bool tries_own_team)
{
    let_threads_end(tries_own_team ? 1 : 3);
    pid_t child = fork();
    REQUIRE(child >= 0);
    if (child == 0) {
        alarm(120);
        _exit(counts_all(options) && (!tries_own_team || size_of_own_team() == 3) ? 0 : 1);
    }
    int status = 0;
    REQUIRE(waitpid(child, &status, 0) == child);
    assert_int_equal(status, 0);
}

TEST_CASE(a_forked_child_may_run_whatever_its_parent_did)
{
#if !defined(_OPENMP) || defined(UNDER_THREAD_SANITIZER)
    skip(); /* that sanitizer allows no new thread after a fork */
#endif
    treecolor_options *options = prepare_many_cases();
    assert_true(counts_all(options));
    check_in_child(options, true); /* our threads do not spoil the child's own OpenMP */
    assert_int_equal(size_of_own_team(), 3);
    check_in_child(options, false); /* nor do the parent's spoil ours */
    assert_true(counts_all(options));
    assert_int_equal(size_of_own_team(), 3);
    treecolor_options_free(options);
}

TEST_CASE(each_thread_of_the_callers_team_may_run)
{
    treecolor_options *options = prepare_many_cases();
    atomic_int wrong = 0;
#ifdef _OPENMP
#pragma omp parallel num_threads(3)
#endif
    wrong += !counts_all(options);
    assert_int_equal(wrong, 0);
    treecolor_options_free(options);
}

static int append_kept(const treecolor_result *result, void *to)
{
    for (size_t i = 0; i < 4; i++) {
        size_t length;
        const char *text = treecolor_result_kept(result, i, &length);
        buffer_printf(to, "%s|%zu ", text ? text : "-", length);
    }
    append_cells(result, TREECOLOR_FIELD_CENTROID, TREECOLOR_FIELD_SHAPE_HASH, to);
    return 0;
}

TEST_CASE(a_result_has_its_kept_fields_and_its_hash)
{
    static const char text[] = "{\"root\":[1],\"x\":1,\"a\":\"\xE9\\n\",\"m\":{\"b\":[1, 2]}}\n"
                               "{\"root\":[1],\"x\":2,\"a\":null,\"c\":-0.5}\n";
    char names[] = "a,new=m.b";
    treecolor_options *options = options_with("keep", names);
    *names = 'z';
    assert_int_equal(treecolor_options_set(options, "keep", "d,e="), TREECOLOR_ERROR_ARGUMENT);
    const char *const more[][2] = {
        {"keep", "c"}, {"encoding", "latin1"}, {"columns", "shape_hash"}, {"field", "id=typo"}};
    for (size_t i = 0; i < COUNT_OF(more); i++)
        assert_int_equal(treecolor_options_set(options, more[i][0], more[i][1]), TREECOLOR_SUCCESS);
    buffer got = {0};
    treecolor_summary *summary = treecolor_summary_new();
    assert_int_equal(
        treecolor_run_buffer(options, NULL, text, strlen(text), append_kept, &got, summary),
        TREECOLOR_SUCCESS);
    CHECK_SAME_TEXT(
        buffer_span(&got),
        span_of("\xC3\xA9\n|3 [1,2]|5 -|0 -|0 ,910a2dec89025cc1\n-|0 -|0 -0.5|4 -|0 ,\n"),
        "kept fields");
    assert_int_equal(treecolor_summary_count(summary, TREECOLOR_COUNT_UNMATCHED_ROLES), 1);
    treecolor_summary_free(summary);
    buffer_free(&got);
    treecolor_options_free(options);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_classic_case_has_regions_1_1_and_8),
        cmocka_unit_test(cells_say_whether_they_are_empty),
        cmocka_unit_test(texts_last_while_others_are_read),
        cmocka_unit_test(every_64_bit_integer_is_a_label),
        cmocka_unit_test(bad_input_is_a_status_and_no_error),
        cmocka_unit_test(a_reply_must_be_one_other_node),
        cmocka_unit_test(a_refused_option_changes_nothing),
        cmocka_unit_test(null_pointers_are_refused),
        cmocka_unit_test(errors_and_the_version_have_texts),
        cmocka_unit_test(files_give_their_results_in_order),
        cmocka_unit_test(edges_give_a_result_or_a_status),
        cmocka_unit_test(fields_statuses_and_refused_options_have_texts),
        cmocka_unit_test(a_buffer_gives_what_its_file_would),
        cmocka_unit_test(a_run_decodes_and_ranks_as_solve_does),
        cmocka_unit_test(a_summary_has_the_counts_and_the_files),
        cmocka_unit_test(a_result_has_its_kept_fields_and_its_hash),
        cmocka_unit_test(an_id_may_hold_a_nul),
        cmocka_unit_test(a_callback_can_stop_the_run),
        cmocka_unit_test(runs_on_several_threads_do_not_disturb_each_other),
        cmocka_unit_test(a_forked_child_may_run_whatever_its_parent_did),
        cmocka_unit_test(each_thread_of_the_callers_team_may_run),
    };
    return cmocka_run_group_tests_name("api", tests, scratch_enter, scratch_leave);
}
