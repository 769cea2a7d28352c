#include "io/gzip/codes.h"

enum { LENGTH_SYMBOLS = 19, MOST_MAIN = 286, MOST_DISTANCES = 30, FIRST_REPEAT = 16 };

/* Returns whether every string of bits starts with exactly one of the codes. */
static bool code_from_lengths(code *self, const uint8_t *lengths, unsigned count)
{
    memset(self->counts, 0, sizeof self->counts);
    for (unsigned symbol = 0; symbol < count; symbol++)
        if (lengths[symbol] > 0)
            self->counts[lengths[symbol]]++;

    unsigned next[LONGEST_CODE + 1];
    unsigned covered = 0;
    for (unsigned length = 1, placed = 0; length <= LONGEST_CODE; length++) {
        next[length] = placed;
        placed += self->counts[length];
        covered += (unsigned)self->counts[length] << (LONGEST_CODE - length);
    }
    for (unsigned symbol = 0; symbol < count; symbol++)
        if (lengths[symbol] > 0)
            self->symbols[next[lengths[symbol]]++] = (uint16_t)symbol;
    return covered == 1U << LONGEST_CODE;
}

/* The one kind of incomplete code that is allowed: no symbol, or a single one of one bit. */
static bool is_trivial(const code *self)
{
    for (unsigned length = 2; length <= LONGEST_CODE; length++)
        if (self->counts[length] > 0)
            return false;
    return self->counts[1] <= 1;
}

int code_decode(const code *self, uint64_t bits, unsigned *used)
{
    unsigned rank = 0; /* of the bits so far, among those of their length that no code has begun */
    const uint16_t *symbols = self->symbols;
    for (unsigned length = 1; length <= LONGEST_CODE; length++, bits >>= 1) {
        rank = 2 * rank + (bits & 1);
        if (rank < self->counts[length]) {
            *used += length;
            return symbols[rank];
        }
        rank -= self->counts[length];
        symbols += self->counts[length];
    }
    return -1;
}

/* The lengths of the two codes are themselves in a code, which comes first. */
static bool read_length_code(span input, size_t *bit, unsigned count, code *read)
{
    static const uint8_t order[LENGTH_SYMBOLS] = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                                  11, 4,  12, 3, 13, 2, 14, 1, 15};
    if (!has_bits_at(input, *bit))
        return false;
    uint8_t lengths[LENGTH_SYMBOLS] = {0};
    uint64_t bits = bits_at(input.at, *bit);
    for (unsigned i = 0; i < count; i++)
        lengths[order[i]] = (bits >> (3 * i)) & 7;
    *bit += 3 * count;
    return code_from_lengths(read, lengths, LENGTH_SYMBOLS);
}

static bool read_lengths(span input, size_t *bit, const code *with, uint8_t *lengths,
                         unsigned count)
{
    static const struct {
        uint8_t extra_bits, least;
    } repeats[] = {{2, 3}, {3, 3}, {7, 11}}; /* of the length before, and twice of zero */
    unsigned covered = 0; /* by both codes: noise soon claims more than there is */
    for (unsigned done = 0; done < count;) {
        if (!has_bits_at(input, *bit) || covered > 2 << LONGEST_CODE)
            return false;
        uint64_t bits = bits_at(input.at, *bit);
        unsigned used = 0;
        int symbol = code_decode(with, bits, &used);
        *bit += used;
        if (symbol < FIRST_REPEAT) {
            lengths[done++] = (uint8_t)symbol;
            covered += (1U << LONGEST_CODE >> symbol) % (1U << LONGEST_CODE);
            continue;
        }
        unsigned extra_bits = repeats[symbol - FIRST_REPEAT].extra_bits;
        unsigned times = repeats[symbol - FIRST_REPEAT].least +
                         (unsigned)((bits >> used) & bits_below(extra_bits));
        if (times > count - done || (symbol == FIRST_REPEAT && done == 0))
            return false;
        memset(lengths + done, symbol == FIRST_REPEAT ? lengths[done - 1] : 0, times);
        done += times;
        *bit += extra_bits;
    }
    return true;
}

bool codes_read(span input, size_t *bit, block_codes *codes)
{
    if (!has_bits_at(input, *bit))
        return false;
    uint64_t bits = bits_at(input.at, *bit);
    unsigned mains = 257 + (bits & 31);
    unsigned distances = 1 + ((bits >> 5) & 31);
    *bit += 14;
    code length_code;
    uint8_t lengths[MOST_MAIN + MOST_DISTANCES] = {0};
    return mains <= MOST_MAIN && distances <= MOST_DISTANCES &&
           read_length_code(input, bit, 4 + ((bits >> 10) & 15), &length_code) &&
           read_lengths(input, bit, &length_code, lengths, mains + distances) &&
           lengths[END_OF_BLOCK] > 0 &&
           (code_from_lengths(&codes->main, lengths, mains) || is_trivial(&codes->main)) &&
           (code_from_lengths(&codes->distance, lengths + mains, distances) ||
            is_trivial(&codes->distance));
}

void codes_fixed(block_codes *codes)
{
    uint8_t lengths[MAIN_SYMBOLS];
    memset(lengths, 8, MAIN_SYMBOLS);
    memset(lengths + 144, 9, 256 - 144);
    memset(lengths + 256, 7, 280 - 256);
    (void)code_from_lengths(&codes->main, lengths, MAIN_SYMBOLS);
    memset(lengths, 5, DISTANCE_SYMBOLS);
    (void)code_from_lengths(&codes->distance, lengths, DISTANCE_SYMBOLS);
}
