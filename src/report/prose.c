#include "report/prose.h"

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
