/* Solves one tree in memory, then counts blue's wins in the files that the arguments name.
 *
 *     cc example.c $(pkg-config --cflags --libs treecolor) -o example
 *     ./example corpus.jsonl.gz
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include <treecolor.h>

static treecolor_error solve_one_tree(void)
{
    const int64_t labels[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
    const int64_t x = 3;
    treecolor_result *result = treecolor_result_new();
    if (!result)
        return TREECOLOR_ERROR_MEMORY;

    treecolor_error error =
        treecolor_analyze(NULL, labels, NULL, sizeof labels / sizeof *labels, x, result);
    int64_t move;
    int64_t score;
    if (treecolor_result_integer(result, TREECOLOR_FIELD_BEST_MOVE, &move) &&
        treecolor_result_integer(result, TREECOLOR_FIELD_BLUE_SCORE, &score))
        printf("blue takes node %" PRId64 " and scores %" PRId64 "\n", move, score);
    treecolor_result_free(result);
    return error;
}

typedef struct totals {
    uint64_t solved;
    uint64_t blue_wins;
} totals;

/* Results come one at a time, so the totals need no lock. */
static int count_result(const treecolor_result *result, void *user_data)
{
    totals *counted = user_data;
    int64_t blue_wins;
    if (treecolor_result_integer(result, TREECOLOR_FIELD_BLUE_WINS, &blue_wins)) {
        counted->solved++;
        counted->blue_wins += (uint64_t)blue_wins;
    } else {
        printf("%s: %s\n", treecolor_result_text(result, TREECOLOR_FIELD_FILE, NULL),
               treecolor_result_text(result, TREECOLOR_FIELD_MESSAGE, NULL));
    }
    return 0;
}

static treecolor_error solve_files(const char *const *paths, size_t count)
{
    totals counted = {0};
    treecolor_error error = treecolor_run(NULL, paths, count, count_result, &counted);
    if (error == TREECOLOR_SUCCESS)
        printf("blue wins %" PRIu64 " of %" PRIu64 " cases\n", counted.blue_wins, counted.solved);
    return error;
}

int main(int argc, char **argv)
{
    treecolor_error error = solve_one_tree();
    if (error == TREECOLOR_SUCCESS && argc > 1)
        error = solve_files((const char *const *)argv + 1, (size_t)argc - 1);
    if (error != TREECOLOR_SUCCESS) {
        (void)fprintf(stderr, "example: %s\n", treecolor_error_text(error));
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
