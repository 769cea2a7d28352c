#include "judge/kit/token.h"

#include <errno.h>
#include <stdlib.h>

#include "base/span.h"

token token_read(scanner *from)
{
    token read = {{0}};
    while (is_space((char)scanner_peek(from)))
        scanner_advance(from);
    for (size_t length = 0; length < LONGEST_TOKEN; scanner_advance(from)) {
        int byte = scanner_peek(from);
        if (byte == EOF || is_space((char)byte))
            break;
        read.text[length++] = (char)(byte > ' ' && byte <= '~' ? byte : '?');
    }
    return read;
}

token_number token_integer(const token *self, int64_t *value)
{
    const char *digits = self->text + (self->text[0] == '-');
    size_t count = strspn(digits, "0123456789");
    if (count == 0 || digits[count] != '\0' || (digits[0] == '0' && strcmp(self->text, "0") != 0))
        return TOKEN_NO_INTEGER;
    errno = 0;
    *value = strtoll(self->text, NULL, 10);
    return errno == ERANGE ? TOKEN_HUGE_INTEGER : TOKEN_INTEGER;
}
