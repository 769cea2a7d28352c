#include "report/xml.h"

#include "base/utf8.h"

static const char *replacement_for(char c)
{
    switch (c) {
    case '&':
        return "&amp;";
    case '<':
        return "&lt;";
    case '>':
        return "&gt;";
    case '"':
        return "&quot;";
    case '\'':
        return "&#39;";
    case '\t':
    case '\n':
        return NULL;
    default:
        return (unsigned char)c < ' ' || c == 0x7F ? "&#xFFFD;" : NULL;
    }
}

void xml_append_text(buffer *to, span text)
{
    for (size_t i = 0; i < text.length; i++) {
        const char *replacement = replacement_for(text.at[i]);
        if (utf8_is_noncharacter(span_between(&text.at[i], span_end(text)))) {
            replacement = "&#xFFFD;";
            i += 2;
        }
        if (replacement)
            buffer_append_text(to, replacement);
        else
            buffer_append(to, &text.at[i], 1);
    }
}
