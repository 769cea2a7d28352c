#include "cli/terminal.h"

#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/number.h"

enum { USUAL_COLUMNS = 80, USUAL_ROWS = 24 };

/* Unset counts as empty. */
static const char *setting(const char *name)
{
    const char *value = getenv(name);
    return value ? value : "";
}

static size_t dimension(const char *name, size_t measured, size_t usual)
{
    uint64_t stated;
    if (number_parse_count(setting(name), &stated) && stated > 0 && stated <= UINT16_MAX)
        return (size_t)stated;
    return measured > 0 ? measured : usual;
}

/* Goes by the name, which also holds for a locale that this machine has not generated. */
static bool locale_is_utf8(void)
{
    static const char *const by_rank[] = {"LC_ALL", "LC_CTYPE", "LANG"};
    for (size_t i = 0; i < COUNT_OF(by_rank); i++) {
        const char *locale = setting(by_rank[i]);
        if (*locale)
            return strcasestr(locale, "UTF-8") || strcasestr(locale, "UTF8");
    }
    return false;
}

screen terminal_screen(int descriptor)
{
    struct winsize size = {0};
    (void)ioctl(descriptor, TIOCGWINSZ, &size);
    return (screen){.columns = dimension("COLUMNS", size.ws_col, USUAL_COLUMNS),
                    .rows = dimension("LINES", size.ws_row, USUAL_ROWS),
                    .has_colour = isatty(descriptor) && !*setting("NO_COLOR") &&
                                  strcmp(setting("TERM"), "dumb") != 0,
                    .has_unicode = locale_is_utf8()};
}
