#include "io/utf16_stream.h"

#include "base/utf8.h"

enum { INPUT_SIZE = 16 << 10 };

typedef struct utf16_stream {
    stream base;
    bool is_big_endian;
    size_t input_length;
    size_t text_used;
    size_t text_length;
    char input[INPUT_SIZE];
    char text[INPUT_SIZE / 2 * 3]; /* a unit becomes at most three bytes */
} utf16_stream;

bool starts_like_utf16(span start)
{
    return span_starts_with(start, "\xFF\xFE") || span_starts_with(start, "\xFE\xFF");
}

static uint32_t unit_at(const utf16_stream *self, size_t at)
{
    const uint8_t *bytes = (const uint8_t *)self->input + at;
    return (uint32_t)bytes[!self->is_big_endian] << 8 | bytes[self->is_big_endian];
}

/* Converts the whole characters of the input, and keeps the rest for later. */
static void convert(utf16_stream *self)
{
    char *to = self->text;
    size_t at = 0;
    for (; at + 2 <= self->input_length; at += 2) {
        uint32_t character = unit_at(self, at);
        if (is_high_surrogate(character) && at + 4 > self->input_length)
            break;
        if (is_high_surrogate(character) && is_low_surrogate(unit_at(self, at + 2)))
            character = join_surrogates(character, unit_at(self, at += 2));
        to = utf8_write(to, character);
    }
    self->input_length -= at;
    memmove(self->input, self->input + at, self->input_length);
    self->text_used = 0;
    self->text_length = (size_t)(to - self->text);
}

static size_t read_utf16(stream *base, char *to, size_t room)
{
    utf16_stream *self = (utf16_stream *)base;
    while (self->text_used == self->text_length) {
        size_t got = stream_read(base->below, self->input + self->input_length,
                                 INPUT_SIZE - self->input_length);
        if (got == 0) {
            if (!stream_inherit_failure(base) && self->input_length > 0)
                fail(&base->failure, FAILURE_DAMAGE,
                     "the UTF-16 text ends in the middle of a character, so it is truncated");
            return 0;
        }
        self->input_length += got;
        convert(self);
    }
    size_t length = self->text_length - self->text_used;
    length = length < room ? length : room;
    memcpy(to, self->text + self->text_used, length);
    self->text_used += length;
    return length;
}

stream *utf16_stream_new(stream *below)
{
    static const stream_class utf16_class = {.read = read_utf16};
    utf16_stream *self = stream_new(&utf16_class, sizeof *self, below);
    if (self)
        self->is_big_endian = span_starts_with(stream_peek(below, 2), "\xFE");
    return self ? &self->base : NULL;
}
