#include "parse/edge_lines.h"

#include <inttypes.h>

#include "base/number.h"
#include "base/utf8.h"
#include "parse/lines.h"
#include "parse/values.h"

size_t read_integer_line(span line, span words[2], int64_t values[2])
{
    size_t count = 0;
    for (span word; (word = take_word_before_comment(&line)).length > 0; count++) {
        if (count == 2 || number_parse(unwrapped(word), &values[count]) != NUMBER_INTEGER)
            return 0;
        words[count] = word;
    }
    return count;
}

/* Adds edges for as long as each line is just "u v", with both ends in range. */
static const char *add_plain_lines(const char *at, const char *end, const char *limit,
                                   edge_tree *edges, uint64_t *lines)
{
    enum { WORD = 8, LONGEST_LINE = 2 * WORD + 1 };
    edge_tree copy = *edges; /* which the compiler can keep in registers */
    uint64_t count = 0;
    for (; at < end && limit - at >= LONGEST_LINE; count++) {
        uint64_t first = load_le64(at);
        unsigned first_length = leading_digits(first);
        if (first_length % WORD == 0 || at[first_length] != ' ')
            break;
        const char *next = at + first_length + 1;
        uint64_t second = load_le64(next);
        unsigned second_length = leading_digits(second);
        if (second_length % WORD == 0)
            break;
        next += second_length;
        if (UNLIKELY(*next != '\n') && (*next++ != '\r' || *next != '\n'))
            break;
        uint32_t u = digits_value(first, first_length);
        uint32_t v = digits_value(second, second_length);
        if (u - 1 >= copy.n || v - 1 >= copy.n)
            break;
        edge_tree_add(&copy, u, v);
        at = next + 1;
    }
    *lines += count;
    return at;
}

treecolor_status read_edge_lines(const kernel *with, const record *found, edge_tree *edges,
                                 arena *memory, span *cause)
{
    treecolor_status status = TREECOLOR_STATUS_OK;
    const char *end = span_end(found->body);
    const char *limit = found->limit ? found->limit : end;
    uint64_t line_number = found->line + 1; /* of the line last read, from 1 */
    for (const char *at = found->body.at;
         (at = add_plain_lines(at, end, limit, edges, &line_number)) < end;) {
        span line = span_between(at, find_line_end(with, at, limit));
        at = skip_line_end(span_end(line), end);
        line_number++;
        span words[2];
        int64_t ends[2];
        if (read_integer_line(line, words, ends) != 2) {
            if (span_trim(line).length == 0 || is_comment_line(line))
                continue;
            *cause = arena_printf(memory, "line %" PRIu64 " is '%s', but an edge is two integers",
                                  line_number, excerpt_of(line).text);
            return TREECOLOR_STATUS_SYNTAX;
        }
        if (ends[0] >= 1 && ends[0] <= edges->n && ends[1] >= 1 && ends[1] <= edges->n) {
            edge_tree_add(edges, (uint32_t)ends[0], (uint32_t)ends[1]);
        } else if (status == TREECOLOR_STATUS_OK) {
            status = TREECOLOR_STATUS_NOT_A_TREE;
            *cause =
                arena_printf(memory,
                             "the edge '%s' on line %" PRIu64 " has an end outside 1 to %" PRIu32
                             "; number the nodes from 1 to n",
                             excerpt_of(line).text, line_number, edges->n);
        }
    }
    if (status != TREECOLOR_STATUS_OK || edge_tree_root(edges))
        return status;
    *cause = span_of(CAUSE_CYCLE);
    return TREECOLOR_STATUS_NOT_A_TREE;
}
