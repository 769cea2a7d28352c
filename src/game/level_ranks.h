/* Completes a level_bits: counts the nodes before each word, and checks that each has a parent.
 *
 * The nodes before a slot own the slots up to twice their number. The **lead** at a slot is by how
 * much that passes it, so a node is an orphan if the lead at its slot is negative. A node raises
 * the lead by one, and a missing child lowers it by one. */
#ifndef GAME_LEVEL_RANKS_H
#define GAME_LEVEL_RANKS_H

#include "base/tables.h"
#include "game/level_bits.h"

static inline int64_t clamped(int64_t value, int64_t least, int64_t most)
{
    return value < least ? least : value > most ? most : value;
}

/* Each rank_words clears the bits after the last slot in RANKED_WORDS words from `at`, sets their
 * ranks, and adds their nodes to *nodes. It returns whether they have an orphan. */

#ifdef __AVX2__

enum { RANKED_WORDS = 4 }; /* so no branch depends on a tree of fewer than 128 nodes */

/* For four slots: how they change the lead, and the least that they need before them. Only their
 * first node can need most, but for the second one in 1, 0, 0, 1. */
#define CHANGE_OF_4(i) (2 * BITS_IN_4(i) - 4)
#define NEED_OF_4(i) ((i) == 9 ? 1 : (i)&1 ? 0 : (i)&2 ? 1 : (i)&4 ? 2 : (i)&8 ? 3 : INT8_MIN)

static inline __m256i nodes_before_words(__m256i counts)
{
    __m256i second = _mm256_slli_si256(counts, 8);
    __m256i low_pair = _mm256_permute4x64_epi64(_mm256_add_epi64(counts, second), 0x55);
    return _mm256_add_epi64(second, _mm256_blend_epi32(_mm256_setzero_si256(), low_pair, 0xF0));
}

static ALWAYS_INLINE bool rank_words(const level_bits *shape, uint64_t at, uint64_t *nodes)
{
    const __m256i first_slots = _mm256_setr_epi64x(0, 64, 128, 192);
    int64_t slots = clamped((int64_t)(shape->slots - 64 * at), 0, 256);
    __m256i beyond = _mm256_sllv_epi64(_mm256_set1_epi8(-1),
                                       _mm256_subs_epu16(_mm256_set1_epi64x(slots), first_slots));
    word_vector words = vector_load(&shape->words[at]) & ~(word_vector)beyond;
    vector_store(&shape->words[at], words);
    __m256i low = (__m256i)(words & EACH_BYTE(0x0F));
    __m256i high = (__m256i)(words >> 4 & EACH_BYTE(0x0F));

    __m256i counts = _mm256_sad_epu8(
        _mm256_add_epi8(LOOK_UP(BITS_IN_4, low), LOOK_UP(BITS_IN_4, high)), _mm256_setzero_si256());
    __m256i before = nodes_before_words(counts);
    __m256i ranks = _mm256_permutevar8x32_epi32(before, _mm256_setr_epi32(0, 2, 4, 6, 0, 0, 0, 0));
    _mm_storeu_si128((void *)&shape->ranks[at],
                     _mm_add_epi32(_mm256_castsi256_si128(ranks), _mm_set1_epi32((int)*nodes)));

    /* A lead that saturates in a byte is far from zero all through its word. */
    __m256i leads = _mm256_add_epi16(
        _mm256_sub_epi16(_mm256_add_epi16(before, before), first_slots),
        _mm256_set1_epi16((int16_t)clamped((int64_t)(2 * *nodes - 64 * at), -512, 512)));
    leads =
        _mm256_shuffle_epi8(_mm256_packs_epi16(leads, leads),
                            _mm256_setr_epi64x(0, (int64_t)EACH_BYTE(4), 0, (int64_t)EACH_BYTE(4)));
    __m256i low_changes = LOOK_UP(CHANGE_OF_4, low);
    __m256i changes =
        _mm256_slli_epi64(_mm256_add_epi8(low_changes, LOOK_UP(CHANGE_OF_4, high)), 8);
    changes = _mm256_add_epi8(changes, _mm256_slli_epi64(changes, 8));
    changes = _mm256_add_epi8(changes, _mm256_slli_epi64(changes, 16));
    changes = _mm256_add_epi8(changes, _mm256_slli_epi64(changes, 32));
    leads = _mm256_adds_epi8(leads, changes);

    *nodes += (uint64_t)_mm256_extract_epi64(_mm256_add_epi64(before, counts), 3);
    return _mm256_movemask_epi8(
        _mm256_cmpgt_epi8(LOOK_UP(NEED_OF_4, low), leads) |
        _mm256_cmpgt_epi8(LOOK_UP(NEED_OF_4, high), _mm256_adds_epi8(leads, low_changes)));
}

#else

enum { RANKED_WORDS = 1 };

/* Takes the slots two at a time, in every byte at once. Two that hold a node are sound if half the
 * lead before them, plus 1 for a node in the first, is positive. That is counted from 127. */
static ALWAYS_INLINE bool rank_words(const level_bits *shape, uint64_t at, uint64_t *nodes)
{
    int64_t slots = clamped((int64_t)(shape->slots - 64 * at), 0, 64);
    uint64_t word = shape->words[at] =
        slots == 0 ? 0 : shape->words[at] & UINT64_MAX >> (64 - slots);
    uint64_t counts = running_bit_counts(word);
    uint64_t half_leads =
        (uint64_t)(127 + clamped((int64_t)(*nodes - 32 * at), -64, 32)) * EACH_BYTE(1) +
        (counts << 8) - UINT64_C(0x1C1814100C080400);
    uint64_t orphans = 0;
#pragma GCC unroll 4
    for (int two = 0; two < 4; two++, word >>= 2) {
        half_leads += word & EACH_BYTE(1);
        orphans |= ~half_leads & (word << 7 | word << 6);
        half_leads += (word >> 1 & EACH_BYTE(1)) - EACH_BYTE(1);
    }
    shape->ranks[at] = (uint32_t)*nodes;
    *nodes += counts >> 56;
    return orphans & EACH_BYTE(0x80);
}

#endif

/* Completes a tree whose `slots`, and so many bits, are set. Returns false if it has an orphan. */
static ALWAYS_INLINE bool level_bits_index(level_bits *shape)
{
    const level_bits known = *shape; /* which the stores then cannot change */
    uint64_t nodes = 0;
    bool has_orphan = rank_words(&known, 0, &nodes);
    uint64_t at = RANKED_WORDS;
    for (; at <= known.slots / 64 || at <= nodes / 32; at += RANKED_WORDS)
        has_orphan |= rank_words(&known, at, &nodes);
    known.words[at] = 0;
    shape->nodes = nodes;
    return !has_orphan;
}

#endif
