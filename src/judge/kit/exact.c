#include "judge/kit/exact.h"

#include <inttypes.h>
#include <stdarg.h>

bool fail_rule(failure *why, uint64_t line, const char *format, ...)
{
    char rule[256];
    va_list values;
    va_start(values, format);
    (void)vsnprintf(rule, sizeof rule, format, values);
    va_end(values);
    return fail(why, FAILURE_DAMAGE, "line %" PRIu64 ": %s", line, rule);
}

/* For what an editor does not show. */
static const char *name_of_unseen(const scanner *text, int byte)
{
    bool is_first_byte = text->lines_passed == 0 && text->at == 0;
    switch (byte) {
    case EOF:
        return "the end of the file";
    case '\n':
        return "a line end";
    case '\r':
        return "a carriage return; lines must end in LF alone";
    case ' ':
        return "a space";
    case '\t':
        return "a tab";
    case 0xEF:
    case 0xFE:
    case 0xFF:
        return is_first_byte ? "a byte order mark; save the file as plain ASCII" : NULL;
    default:
        return NULL;
    }
}

bool fail_expected(scanner *text, const char *wanted, failure *why)
{
    int byte = scanner_peek(text);
    uint64_t line = scanner_line(text);
    const char *found = name_of_unseen(text, byte);
    if (!scanner_check(text, why))
        return false;
    if (found)
        return fail_rule(why, line, "expected %s, found %s", wanted, found);
    if (byte > ' ' && byte <= '~')
        return fail_rule(why, line, "expected %s, found '%c'", wanted, byte);
    return fail_rule(why, line, "expected %s, found the byte 0x%02X", wanted, (unsigned)byte);
}

static bool is_at_digit(scanner *text)
{
    return scanner_peek(text) >= '0' && scanner_peek(text) <= '9';
}

bool expect_number(scanner *text, const char *name, uint64_t most, uint64_t *value, failure *why)
{
    if (!is_at_digit(text))
        return fail_expected(text, name, why);
    if (scanner_accept(text, '0'))
        return fail_rule(why, scanner_line(text), "%s must %s", name,
                         is_at_digit(text) ? "have no leading zero" : "be at least 1");
    for (*value = 0; is_at_digit(text); scanner_advance(text)) {
        uint64_t digit = (uint64_t)(scanner_peek(text) - '0');
        if (digit > most || *value > (most - digit) / 10)
            return fail_rule(why, scanner_line(text), "%s must be at most %" PRIu64, name, most);
        *value = *value * 10 + digit;
    }
    return true;
}

bool expect_space(scanner *text, failure *why)
{
    return scanner_accept(text, ' ') || fail_expected(text, "a space", why);
}

bool expect_line_end(scanner *text, failure *why)
{
    return scanner_accept(text, '\n') || fail_expected(text, "a line end", why);
}

bool expect_end_of_file(scanner *text, failure *why)
{
    return scanner_peek(text) == EOF ? scanner_check(text, why)
                                     : fail_expected(text, "the end of the file", why);
}
