#include "cli/messages.h"

#include <stdarg.h>
#include <stdio.h>

#include "io/output.h"

/* A failure to write here has nowhere to be reported. */
static void PRINTF_LIKE(2, 0) say_line(const char *prefix, const char *format, va_list values)
{
    char line[8192];
    (void)vsnprintf(line, sizeof line, format, values);
    (void)fprintf(stderr, "%s%s\n", prefix, line);
}

void say(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    say_line("treecolor: ", format, values);
    va_end(values);
}

void say_plainly(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    say_line("", format, values);
    va_end(values);
}

bool save_and_free(const char *path, buffer *text, failure *why)
{
    bool is_saved = text->failed ? fail_memory(why) : output_save(path, buffer_span(text), why);
    buffer_free(text);
    return is_saved;
}
