#include "explain/commentary.h"

#include <inttypes.h>

#include "base/utf8.h"
#include "batch/fields.h"
#include "report/prose.h"

static void append_score(buffer *to, uint32_t blue, uint32_t n)
{
    uint32_t red = n - blue;
    if (blue > red)
        buffer_printf(to, "Blue wins, %" PRIu32 " to %" PRIu32 ".", blue, red);
    else if (red > blue)
        buffer_printf(to, "Red wins, %" PRIu32 " to %" PRIu32 ".", red, blue);
    else
        buffer_printf(to, "A draw, %" PRIu32 " to %" PRIu32 ", is no win for blue.", blue, red);
}

static void append_reason(buffer *to, const position *of)
{
    const outcome *game = &of->game;
    if (game->n == 1)
        buffer_append_text(to, " Red has the only node, so blue has no move.");
    else if (blue_wins(game))
        buffer_printf(to,
                      " By taking node %" PRId64 ", blue shuts red out of the %s region, which is"
                      " more than half of the tree.",
                      game->best_move, region_names[game->best_region]);
    else
        buffer_printf(to,
                      " Blue can never pass red's node, so it gets only one region, and even the"
                      " largest (%s, from node %" PRId64 ") is not more than half of the tree.",
                      region_names[game->best_region], game->best_move);
}

/* Blue fails to win exactly when x is a centroid, and no first move is better than that. */
static void append_advice(buffer *to, const position *of)
{
    if (!blue_wins(&of->game)) {
        buffer_append_text(to, " Red could not have chosen better.");
        return;
    }
    uint32_t centroid = tree_centroid(&of->board);
    uint32_t left_to_blue = position_largest_region(of, centroid);
    buffer_printf(
        to, " Red should have chosen node %" PRId64 ", which holds blue to %" PRIu32 " node%s%s.",
        of->board.label[centroid], left_to_blue, plural(left_to_blue),
        left_to_blue == of->game.n - left_to_blue ? ", a draw" : "");
}

static void append_reply(buffer *to, const position *of)
{
    uint32_t score = of->played.scores[BLUE];
    buffer_printf(to,
                  "With y = %" PRId64 ", blue gets the %" PRIu32 " node%s nearer to y than to x. ",
                  of->board.label[of->reply], score, plural(score));
    append_score(to, score, of->game.n);
}

static void wrap_and_free(buffer *paragraph, size_t columns, buffer *to)
{
    prose_append_wrapped(to, buffer_span(paragraph), columns);
    to->failed |= paragraph->failed;
    buffer_free(paragraph);
}

void commentary_append(const position *of, size_t columns, buffer *to)
{
    buffer paragraph = {0};
    if (of->reply != NO_NODE) {
        append_reply(&paragraph, of);
    } else {
        append_score(&paragraph, of->game.blue_score, of->game.n);
        append_reason(&paragraph, of);
        append_advice(&paragraph, of);
    }
    wrap_and_free(&paragraph, columns, to);
}

void commentary_append_heading(const position *of, span name, size_t columns, buffer *to)
{
    const outcome *game = &of->game;
    buffer line = {0};
    utf8_append_printable(&line, name);
    wrap_and_free(&line, columns, to);

    buffer_printf(&line, "n = %" PRIu32 ", x = %" PRId64, game->n, game->x);
    if (of->reply != NO_NODE) {
        buffer_printf(&line, ", y = %" PRId64, of->board.label[of->reply]);
        wrap_and_free(&line, columns, to);
        return;
    }
    buffer_append_text(&line, "; regions: ");
    node_range children = position_children(of, of->x);
    if (game->has_many_children)
        buffer_printf(&line, "one for each of %" PRIu32 " children", children.end - children.first);
    else
        buffer_printf(&line, "left %" PRIu32 ", right %" PRIu32, game->left_size, game->right_size);
    buffer_printf(&line, ", parent %" PRIu32, game->parent_size);
    wrap_and_free(&line, columns, to);
}

void commentary_append_moves(const position *of, arena *memory, buffer *to)
{
    static const char *const names[] = {[RED] = "red", [BLUE] = "blue"};
    uint32_t x = of->x;
    play played = {.moves[RED] = &x, .scores[RED] = 1};
    uint32_t y = of->reply != NO_NODE ? of->reply : of->best_move;
    if (y != NO_NODE && !play_out(&played, &of->board, x, y, memory)) {
        to->failed = true;
        return;
    }
    buffer_append_text(to, "\nBest play:\n");
    for (uint32_t round = 0, number = 1; number <= of->board.n; round++) {
        for (player who = RED; who <= BLUE && number <= of->board.n; who++) {
            if (round < played.scores[who])
                buffer_printf(to, "%3" PRIu32 ". %s takes %" PRId64 "\n", number++, names[who],
                              of->board.label[played.moves[who][round]]);
            else if (round == played.scores[who])
                buffer_printf(to, "     %s passes from here on\n", names[who]);
        }
    }
}
