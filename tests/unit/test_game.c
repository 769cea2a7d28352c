/* The game's answers, through the public interface, against a game search and a pointer tree. */
#include "support/check.h"
#include "support/search.h"
#include "support/shapes.h"

typedef struct bench {
    treecolor_options *options;
    treecolor_result *result;
    dice luck;
} bench;

static bench bench_for(const char *layout)
{
    bench self = {treecolor_options_new(), treecolor_result_new(), {1}};
    REQUIRE(treecolor_options_set(self.options, "columns", "all") == TREECOLOR_SUCCESS);
    REQUIRE(treecolor_options_set(self.options, "layout", layout) == TREECOLOR_SUCCESS);
    return self;
}

static void bench_free(bench *self)
{
    treecolor_options_free(self->options);
    treecolor_result_free(self->result);
}

static int64_t cell(const bench *self, treecolor_field field)
{
    int64_t value = 0;
    CHECK(treecolor_result_integer(self->result, field, &value), "field %d is empty", field);
    return value;
}

static void analyze(bench *self, const model_array *array, int64_t x)
{
    REQUIRE(treecolor_analyze(self->options, array->labels, array->present, array->count, x,
                              self->result) == TREECOLOR_SUCCESS);
}

static void check_reply(bench *self, const model *board, const model_array *array, size_t x,
                        size_t y, size_t score)
{
    REQUIRE(treecolor_score(self->options, array->labels, array->present, array->count,
                            board->nodes[x].label, board->nodes[y].label,
                            self->result) == TREECOLOR_SUCCESS);
    assert_int_equal(cell(self, TREECOLOR_FIELD_BLUE_SCORE), score);
    assert_int_equal(cell(self, TREECOLOR_FIELD_RED_SCORE), board->n - score);
    assert_int_equal(cell(self, TREECOLOR_FIELD_BLUE_WINS), score > board->n - score);
}

static void check_row(bench *self, const model *board, const model_array *array, size_t x)
{
    buffer got = {0};
    buffer wanted = {0};
    analyze(self, array, board->nodes[x].label);
    for (treecolor_field field = TREECOLOR_FIELD_N; field <= TREECOLOR_FIELD_STATUS; field++) {
        const char *text = treecolor_result_text(self->result, field, NULL);
        buffer_printf(&got, "%s,", text ? text : "");
    }
    model_row_append(board, x, &wanted);
    buffer_append_text(&wanted, ",,ok,");
    CHECK_SAME_TEXT(buffer_span(&got), buffer_span(&wanted), "row");
    buffer_free(&got);
    buffer_free(&wanted);
}

/* After check_row. */
static void check_measures(const bench *self, const model *board, size_t x)
{
    model_measures wanted = model_measure(board, x);
    assert_int_equal(cell(self, TREECOLOR_FIELD_HEIGHT), wanted.height);
    assert_int_equal(cell(self, TREECOLOR_FIELD_LEAVES), wanted.leaves);
    assert_int_equal(cell(self, TREECOLOR_FIELD_X_DEPTH), wanted.x_depth);
    assert_int_equal(cell(self, TREECOLOR_FIELD_WINNING_MOVES), wanted.winning_moves);
    assert_int_equal(cell(self, TREECOLOR_FIELD_CENTROID), wanted.centroid);
}

static void check_against_search(model *board, void *context)
{
    bench *self = context;
    shapes_shuffle_labels(board, &self->luck);
    searched_game game = search_game(board);
    model_array array = model_level_array(board);
    for (size_t x = 0; x < board->n; x++) {
        check_row(self, board, &array, x);
        check_measures(self, board, x);
        int64_t best = cell(self, TREECOLOR_FIELD_BLUE_SCORE);
        int64_t best_move = board->n > 1 ? cell(self, TREECOLOR_FIELD_BEST_MOVE) : 0;
        int64_t winning_moves = cell(self, TREECOLOR_FIELD_WINNING_MOVES);
        for (size_t y = 0; y < board->n; y++) {
            size_t score = game.blue_score[x][y];
            assert_in_range(score, board->nodes[y].label == best_move ? best : 0, best);
            winning_moves -= score > board->n - score;
            if (y != x)
                check_reply(self, board, &array, x, y, score);
        }
        assert_int_equal(winning_moves, 0);
    }
    model_array_free(&array);
}

TEST_CASE(every_tree_of_up_to_8_nodes_agrees_with_a_game_search)
{
    static const size_t catalan[] = {1, 1, 2, 5, 14, 42, 132, 429, 1430};
    bench self = bench_for("level");
    for (size_t n = 1; n < COUNT_OF(catalan); n++)
        assert_int_equal(shapes_visit_all(n, check_against_search, &self), catalan[n]);
    bench_free(&self);
}

static void check_random_trees(const char *layout, model_array (*encode)(const model *), int count,
                               size_t most_nodes)
{
    bench self = bench_for(layout);
    for (int round = 0; round < count; round++) {
        model board = shapes_any(&self.luck, most_nodes);
        model_array array = encode(&board);
        for (size_t turn = 0; turn < 4; turn++) {
            size_t x = turn == 0 ? 0 : dice_below(&self.luck, board.n);
            size_t y = dice_below(&self.luck, board.n);
            check_row(&self, &board, &array, x);
            if (board.n <= 100)
                check_measures(&self, &board, x);
            if (y != x)
                check_reply(&self, &board, &array, x, y, model_reply_score(&board, x, y));
        }
        model_array_free(&array);
        model_free(&board);
    }
    bench_free(&self);
}

TEST_CASE(random_trees_agree_with_a_pointer_tree)
{
    check_random_trees("level", model_level_array, 400, 100);
    check_random_trees("level", model_level_array, 200, 3000);
    check_random_trees("level", model_level_array, 12, 100000);
}

TEST_CASE(heaps_and_preorders_give_the_same_trees)
{
    check_random_trees("heap", model_heap_array, 400, 14);
    check_random_trees("preorder", model_preorder_array, 400, 40);
    check_random_trees("preorder", model_preorder_array, 50, 5000);
}

TEST_CASE(every_node_of_a_deep_tree_agrees)
{
    static const silhouette deep[] = {SILHOUETTE_PATH, SILHOUETTE_CATERPILLAR, SILHOUETTE_BEADS};
    bench self = bench_for("level");
    for (size_t i = 0; i < COUNT_OF(deep); i++) {
        model board = shapes_random(&self.luck, 1000, deep[i]);
        model_array array = model_level_array(&board);
        for (size_t x = 0; x < board.n; x++)
            check_row(&self, &board, &array, x);
        check_measures(&self, &board, board.n - 1);
        model_array_free(&array);
        model_free(&board);
    }
    bench_free(&self);
}

TEST_CASE(in_a_filled_array_missing_children_are_nodes_labelled_0)
{
    bench self = bench_for("filled");
    for (size_t n = 1; n <= 70; n++) {
        model board = shapes_random(&self.luck, n, SILHOUETTE_COMPLETE);
        model_array array = model_level_array(&board);
        size_t x = dice_below(&self.luck, n);
        for (size_t i = 0; i < n; i++) {
            array.present[i] = i == x || dice_one_in(&self.luck, 2);
            board.nodes[i].label = array.present[i] ? board.nodes[i].label : 0;
        }
        check_row(&self, &board, &array, x);
        model_array_free(&array);
        model_free(&board);
    }
    bench_free(&self);
}

/* Whether each entry that is present has a place in the tree, by the definition of each layout. */
static bool fits_level(const bool *present, size_t count)
{
    for (size_t at = 0, nodes = 0; at < count; nodes += present[at++])
        if (present[at] && at > 2 * nodes)
            return false;
    return true;
}

static bool fits_heap(const bool *present, size_t count)
{
    for (size_t at = 1; at < count; at++)
        if (present[at] && !present[(at - 1) / 2])
            return false;
    return true;
}

static void check_orphans(const char *layout, bool (*fits)(const bool *, size_t))
{
    enum { ENTRIES = 13 };
    int64_t labels[ENTRIES];
    bool present[ENTRIES];
    bench self = bench_for(layout);
    for (unsigned pattern = 1; pattern < 1U << ENTRIES; pattern++) {
        for (size_t at = 0; at < ENTRIES; at++) {
            labels[at] = (int64_t)at;
            present[at] = pattern >> at & 1;
        }
        analyze(&self, &(model_array){labels, present, ENTRIES}, __builtin_ctz(pattern));
        assert_int_equal(cell(&self, TREECOLOR_FIELD_STATUS),
                         fits(present, ENTRIES) ? TREECOLOR_STATUS_OK : TREECOLOR_STATUS_ORPHAN);
    }
    bench_free(&self);
}

TEST_CASE(every_orphan_is_noticed)
{
    check_orphans("level", fits_level);
    check_orphans("preorder", fits_level); /* both run out of slots at the same entry */
    check_orphans("heap", fits_heap);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_tree_of_up_to_8_nodes_agrees_with_a_game_search),
        cmocka_unit_test(random_trees_agree_with_a_pointer_tree),
        cmocka_unit_test(heaps_and_preorders_give_the_same_trees),
        cmocka_unit_test(every_node_of_a_deep_tree_agrees),
        cmocka_unit_test(in_a_filled_array_missing_children_are_nodes_labelled_0),
        cmocka_unit_test(every_orphan_is_noticed),
    };
    return cmocka_run_group_tests_name("game", tests, NULL, NULL);
}
