#include "report/prose.h"

void prose_append_printable(buffer *to, span text)
{
    for (size_t i = 0; i < text.length; i++) {
        uint8_t byte = (uint8_t)text.at[i];
        /* U+0080 to U+009F are controls too. */
        bool is_wide_control =
            byte == 0xC2 && i + 1 < text.length && (uint8_t)text.at[i + 1] < 0xA0;
        buffer_append(to, byte < ' ' || byte == 0x7F || is_wide_control ? "?" : &text.at[i], 1);
        i += is_wide_control;
    }
}

/* The most columns that the character starting with `byte` can take, without a table of widths:
 * all that are double width lie beyond U+1000. */
static size_t most_columns(uint8_t byte)
{
    return (byte & 0xC0) == 0x80 ? 0 : 1 + (byte > 0xE0);
}

static size_t first_line_length(span text, size_t columns)
{
    size_t last_space = 0;
    size_t used = 0;
    for (size_t i = 0; i < text.length; i++) {
        size_t width = most_columns((uint8_t)text.at[i]);
        last_space = text.at[i] == ' ' ? i : last_space;
        if (i > 0 && width > 0 && used + width > columns)
            return last_space > 0 ? last_space : i;
        used += width;
    }
    return text.length;
}

void prose_append_wrapped(buffer *to, span text, size_t columns)
{
    while (text.length > 0) {
        size_t length = first_line_length(text, columns);
        buffer_append(to, text.at, length);
        buffer_append_text(to, "\n");
        length += length < text.length && text.at[length] == ' ';
        text = (span){text.at + length, text.length - length};
    }
}
