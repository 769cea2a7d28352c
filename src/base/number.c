#include "base/number.h"

/* A decimal number as digits * 10^exponent, with trailing zeros moved into the exponent. */
typedef struct decimal {
    uint64_t digits;
    int64_t exponent;
    bool overflowed;
} decimal;

static bool multiply_by_ten(uint64_t *value, int64_t times)
{
    for (; times > 0 && *value != 0; times--)
        if (__builtin_mul_overflow(*value, 10, value))
            return false;
    return true;
}

/* Returns where the digits and their point end, or NULL if there is no digit. */
static const char *read_mantissa(const char *at, const char *end, decimal *number)
{
    int64_t zeros = 0;
    bool has_point = false;
    bool has_digit = false;
    for (; at < end && (is_digit(*at) || (*at == '.' && !has_point)); at++) {
        if (*at == '.') {
            has_point = true;
            continue;
        }
        has_digit = true;
        number->exponent -= has_point;
        if (*at == '0') {
            zeros++;
            continue;
        }
        if (!multiply_by_ten(&number->digits, zeros + 1) ||
            __builtin_add_overflow(number->digits, (uint64_t)(*at - '0'), &number->digits))
            number->overflowed = true;
        zeros = 0;
    }
    number->exponent += zeros;
    return has_digit ? at : NULL;
}

static bool skip_sign(const char **at, const char *end)
{
    bool negative = *at < end && **at == '-';
    if (negative || (*at < end && **at == '+'))
        ++*at;
    return negative;
}

static bool read_exponent(const char *at, const char *end, decimal *number)
{
    if (to_lower(*at++) != 'e')
        return false;
    bool negative = skip_sign(&at, end);
    if (at == end)
        return false;
    int64_t exponent = 0;
    for (; at < end && is_digit(*at); at++)
        if (exponent < INT64_MAX / 100) /* any more is just as far out of range */
            exponent = exponent * 10 + (*at - '0');
    number->exponent += negative ? -exponent : exponent;
    return at == end;
}

number_kind number_parse(span text, int64_t *value)
{
    if (text.length == 0)
        return NUMBER_NONE;
    const char *at = text.at;
    const char *end = span_end(text);
    bool negative = skip_sign(&at, end);

    decimal number = {0};
    if (at == end || read_digits(at, end, &number.digits) != end) {
        number.digits = 0;
        at = read_mantissa(at, end, &number);
        if (!at || (at < end && !read_exponent(at, end, &number)))
            return NUMBER_NONE;
    }
    if (number.overflowed || (number.exponent < 0 && number.digits != 0) ||
        !multiply_by_ten(&number.digits, number.exponent) ||
        number.digits > (uint64_t)INT64_MAX + negative)
        return NUMBER_OTHER;
    *value = (int64_t)(negative ? 0 - number.digits : number.digits);
    return NUMBER_INTEGER;
}

/* Returns where the digits end, or NULL if there are none or too many. */
static const char *read_count(const char *text, uint64_t *value)
{
    const char *at = text;
    for (*value = 0; is_digit(*at); at++)
        if (!multiply_by_ten(value, 1) ||
            __builtin_add_overflow(*value, (uint64_t)(*at - '0'), value))
            return NULL;
    return at == text ? NULL : at;
}

bool number_parse_count(const char *text, uint64_t *value)
{
    const char *end = read_count(text, value);
    return end && *end == '\0';
}

bool number_parse_size(const char *text, uint64_t *value)
{
    static const char units[] = "kmgt";
    const char *end = read_count(text, value);
    if (!end || *end == '\0')
        return end != NULL;
    const char *unit = strchr(units, to_lower(*end));
    span rest = span_of(end + 1);
    if (!unit || (rest.length > 0 && !span_is(rest, "b") && !span_is(rest, "ib")))
        return false;
    return !__builtin_mul_overflow(*value, UINT64_C(1) << (10 * (unit - units + 1)), value);
}

char *write_long_unsigned(char *to, uint64_t value)
{
    char digits[NUMBER_ROOM];
    char *first = digits + sizeof digits;
    do
        *--first = (char)('0' + value % 10);
    while ((value /= 10) > 0);
    size_t length = (size_t)(digits + sizeof digits - first);
    memcpy(to, first, length);
    return to + length;
}
