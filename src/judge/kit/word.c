#include "judge/kit/word.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

output_word word_read(scanner *from)
{
    output_word read = {{0}};
    while (isspace(scanner_peek(from)))
        scanner_advance(from);
    for (size_t length = 0; length < LONGEST_WORD; scanner_advance(from)) {
        int byte = scanner_peek(from);
        if (byte == EOF || isspace(byte))
            break;
        read.text[length++] = (char)(byte > ' ' && byte <= '~' ? byte : '?');
    }
    return read;
}

bool word_is(const output_word *self, const char *letters)
{
    size_t same = 0;
    while (letters[same] && tolower(self->text[same]) == tolower(letters[same]))
        same++;
    return letters[same] == self->text[same];
}

word_kind word_integer(const output_word *self, int64_t *value)
{
    const char *digits = self->text + (self->text[0] == '-');
    size_t count = strspn(digits, "0123456789");
    if (count == 0 || digits[count] != '\0' || (digits[0] == '0' && strcmp(self->text, "0") != 0))
        return WORD_NO_INTEGER;
    errno = 0;
    *value = strtoll(self->text, NULL, 10);
    return errno == ERANGE ? WORD_HUGE_INTEGER : WORD_INTEGER;
}
