/* A gzip stream has the text and the damage that zlib finds: by the serial inflater, and however
 * the chunks fall if it is split. */
#include "support/packing.h"
#include "support/splitting.h"
#include "target.h"

/* The fuzzer's inputs are short, so a longer text is made of their parts. */
static void lengthen(span input, dice *luck, buffer *text)
{
    size_t length = dice_below(luck, (size_t)500 << dice_below(luck, 8));
    buffer_append(text, input.at, input.length);
    while (input.length > 0 && text->length < length) {
        size_t start = dice_below(luck, input.length);
        size_t most = dice_one_in(luck, 30) ? 400 : 9;
        buffer_append(
            text, input.at + start,
            dice_between(luck, 1, input.length - start < most ? input.length - start : most));
    }
}

static void pack_at_random(span text, dice *luck, buffer *packed)
{
    static const int strategies[] = {0, 0, 0, 0, Z_FILTERED, Z_HUFFMAN_ONLY, Z_RLE, Z_FIXED};
    static const int flushes[] = {Z_SYNC_FLUSH, Z_FULL_FLUSH, Z_PARTIAL_FLUSH, Z_BLOCK};
    const char *start = text.at;
    do {
        span part = {text.at,
                     dice_one_in(luck, 2) ? text.length : dice_below(luck, text.length + 1)};
        deflate_params params = {.level = (int)dice_below(luck, 10)};
        params.memory = (int)dice_between(luck, 1, 5);
        params.strategy = DICE_PICK(luck, strategies);
        params.flush = DICE_PICK(luck, flushes);
        params.flush_every = dice_one_in(luck, 3) ? dice_between(luck, 50, 3000) : 0;
        params.dictionary = dice_one_in(luck, 30) ? span_between(start, part.at) : (span){0};
        pack_member_with(part, params, dice_one_in(luck, 4) ? (unsigned)dice_roll(luck) & 0x1E : 0,
                         packed);
        text = span_between(span_end(part), span_end(text));
    } while (text.length > 0);
}

/* Input that starts like gzip is taken as it is. Any other is packed, and maybe damaged. It is
 * also taken for raw DEFLATE, which reaches codes that no compressor writes. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    span input = {(const char *)data, size};
    dice luck = dice_for(input);
    buffer text = {0};
    buffer packed = {0};
    if (span_starts_with(input, GZIP_MAGIC)) {
        buffer_append(&packed, input.at, input.length);
    } else {
        lengthen(input, &luck, &text);
        pack_at_random(buffer_span(&text), &luck, &packed);
        while (dice_one_in(&luck, 3))
            ((uint8_t *)packed.bytes)[dice_between(&luck, 2, packed.length - 1)] ^=
                (uint8_t)(1 << dice_below(&luck, 8));
        if (dice_one_in(&luck, 8))
            packed.length = dice_between(&luck, 2, packed.length);
    }
    span bytes = buffer_span(&packed);
    span first = span_between(bytes.at + gzip_plain_header_size(bytes), span_end(bytes));
    (void)inflater_check(first, inflater_draw(&luck), (size_t)16 << dice_below(&luck, 14), &luck);
    (void)inflater_check(input, inflater_draw(&luck), 1 << 12, &luck);
    (void)splitting_check(bytes, splitting_draw(100 + packed.length / 8, &luck), &luck);
    buffer_free(&text);
    buffer_free(&packed);
    return 0;
}
