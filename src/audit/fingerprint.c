/* An array is hashed as text, in its plainest spelling: "1,null,2", with no space and no missing
 * child at the end. Most arrays are written that way, so none of their labels is converted. */
#include "audit/fingerprint.h"

#include "base/number.h"

/* The multipliers are the fractions of the golden ratio and of the square root of 3. */
static uint64_t scramble(uint64_t word)
{
    word *= UINT64_C(0x9E3779B97F4A7C15);
    return word ^ (word >> 32);
}

static uint64_t stir(uint64_t half, uint64_t word)
{
    half = (half ^ scramble(word)) * UINT64_C(0xBB67AE8584CAA73B);
    return half ^ (half >> 29);
}

/* Takes in two words. For given words this permutes the 128 bits of state, so cases that have
 * come apart stay apart unless a later difference happens to cancel both halves. */
static fingerprint absorb(fingerprint state, uint64_t first, uint64_t second)
{
    uint64_t high = stir(state.high, first);
    uint64_t low = stir(state.low, second);
    return (fingerprint){.high = high + low, .low = high + 2 * low};
}

/* Eight bytes of an array's text with all letters alike, which makes None the same as null. */
static uint64_t load_blurred(const char *at)
{
    uint64_t word = load_le64(at);
    uint64_t letters = word & EACH_BYTE(0x40);
    return word | (letters - (letters >> 6));
}

static fingerprint absorb_text(fingerprint state, span text)
{
    enum { STEP = 16 };
    size_t at = 0;
    for (; at + STEP <= text.length; at += STEP)
        state = absorb(state, load_blurred(text.at + at), load_blurred(text.at + at + 8));
    char rest[STEP] = {0};
    memcpy(rest, text.at + at, text.length - at);
    return absorb(state, load_blurred(rest), load_blurred(rest + 8));
}

/* A kernel accepts only plain integers, so just spaces and trailing nulls have to go. */
static span spell_scanned(const scanned_array *array, arena *memory)
{
    span text = span_between(array->text, array->end);
    while (!is_digit(text.at[text.length - 1]))
        text.length--;
    if (!memchr(text.at, ' ', text.length))
        return text;

    char *copy = arena_take(memory, text.length, 1);
    size_t length = 0;
    for (size_t i = 0; copy && i < text.length; i++) {
        copy[length] = text.at[i];
        length += text.at[i] != ' ';
    }
    return (span){copy, length};
}

static span spell_converted(const level_bits *shape, const int64_t *labels, arena *memory)
{
    static const char missing[] = {'n', 'u', 'l', 'l'};
    /* There are fewer missing children than nodes, once those at the end are gone. */
    char *text = arena_take(memory, (size_t)shape->nodes, NUMBER_ROOM + sizeof missing + 2);
    if (!text)
        return (span){0};
    char *to = text;
    for (uint64_t slot = 0, node = 0; node < shape->nodes; slot++) {
        if (level_bits_has(shape, slot))
            to = write_signed(to, labels[node++]);
        else
            to = mempcpy(to, missing, sizeof missing);
        *to++ = ',';
    }
    return span_between(text, to - 1);
}

/* Each label's parent says the same whatever the order and direction of the edges. */
static fingerprint absorb_edges(fingerprint state, const edge_tree *edges)
{
    for (uint32_t label = 1; label < edges->n; label += 2)
        state = absorb(state, edges->nodes[label].link, edges->nodes[label + 1].link);
    return absorb(state, edges->nodes[edges->n].link, 1);
}

bool fingerprint_take(const instance *solved, arena *memory, fingerprint *print)
{
    fingerprint state = absorb((fingerprint){0}, (uint64_t)solved->x, instance_nodes(solved));
    if (solved->kind == INSTANCE_EDGES) {
        state = absorb_edges(state, &solved->edges);
    } else {
        span text = solved->kind == INSTANCE_SCANNED
                        ? spell_scanned(&solved->array, memory)
                        : spell_converted(&solved->array.shape, solved->labels, memory);
        if (!text.at)
            return false;
        state = absorb_text(state, text);
    }
    *print = absorb(state, 0, 0); /* spreads the last words over every bit */
    return true;
}
