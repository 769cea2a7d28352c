/* The loops of our decoder that see every bit or byte. kernels/loops.h has them, and is
 * compiled once for each instruction set. They do not check their bounds: each says what its
 * caller must ensure. */
#ifndef IO_GZIP_INFLATE_KERNEL_H
#define IO_GZIP_INFLATE_KERNEL_H

#include "io/gzip/inflate_huffman.h"

enum {
    /* Interleaved streams. Tuned: more of them hide more of the latency of a token's
     * dependent loads, but each needs a register for its bits, and must be synchronized. */
    STREAMS = 6,
    /* What a stream decodes from one load. Two tokens seldom take more than its 57 bits. */
    STEP_TOKENS = 2,
    /* Room for each stream's tokens. 4096 is tuned: longer rounds synchronize less often, and
     * take more cache. The 16 are one cache line, so that the stores of one step fall in
     * different cache sets. */
    STREAM_TOKENS = 4096 + 16
};

/* The search tests 48 starts at once, and the last one's precode lengths lie 47 + 17 = 64 bits
 * on. So its 8-byte load ends within 16 bytes, and this leaves a word to spare. */
enum { CANDIDATE_OVERREAD = 24 };

/* Room that is needed beyond a limit on the text. The limit is checked once for each group of
 * tokens, all of which may be the longest, and the last copy may write SHORT_COPY too much. */
enum { TOKEN_GROUP = 4, SPARE_CELLS = TOKEN_GROUP * LONGEST_MATCH + SHORT_COPY };

typedef struct token_run {
    lz_token *at;
    lz_token *end;
} token_run;

/* Writes the text of tokens at `out` and steps past them, until there are none or the text has
 * reached `limit`. Returns where it ends. No match may reach before the buffer. */
typedef char *token_expander(token_run *run, const char *literals, char *out, const char *limit);

/* Where the interleaved streams are. In a step, each decodes STEP_TOKENS. */
typedef struct stream_positions {
    size_t bit[STREAMS];
    size_t count; /* tokens that each has decoded */
    size_t most;  /* one or more whole steps beyond `count` */
} stream_positions;

typedef struct inflate_kernel {
    /* The first bit from `bit` on, and before `end`, that could start a dynamic block which is
     * not the last, going by its counts and its precode; else `end`. CANDIDATE_OVERREAD bytes
     * must be readable beyond `end`. `kraft_sums` has the sum of 2^-length, in 128ths, for any
     * four 3-bit lengths. */
    size_t (*find_candidate)(const char *input, size_t bit, size_t end,
                             const uint16_t kraft_sums[1 << 12]);

    /* Takes steps up to the most, and returns STREAMS. Or else it stops in the middle of a step,
     * at tokens that the tables cannot decode, and returns the first stream that has not taken it.
     * Stream i writes from tokens[i * STREAM_TOKENS] on. No stream may be able to leave the input
     * in so many steps. */
    size_t (*decode_streams)(const decode_tables *tables, const char *input,
                             stream_positions *progress, lz_token *tokens);

    token_expander *expand_bytes;
    token_expander *expand_wide;

    /* Writes the byte that `bytes` has for each cell. It must have one for every value in them. */
    void (*resolve)(const uint16_t *cells, size_t count, const uint8_t *bytes, char *to);
} inflate_kernel;

extern const inflate_kernel portable_inflate_kernel, avx2_inflate_kernel;

#endif
