#include "cli/help.h"

enum { TERM_WIDTH = 24 };

/* Pads the term that began at `start`, and sets each line of `meaning` in the second column. */
static void append_meaning(buffer *to, size_t start, const char *meaning)
{
    size_t width = to->length - start;
    if (width + 2 > TERM_WIDTH) {
        buffer_append_text(to, "\n");
        width = 0;
    }
    do {
        size_t length = strcspn(meaning, "\n");
        buffer_printf(to, "%*s%.*s\n", (int)(TERM_WIDTH - width), "", (int)length, meaning);
        meaning += length;
        width = 0;
    } while (*meaning++ == '\n');
}

static void append_option(const option_spec *option, buffer *to)
{
    size_t start = to->length;
    if (option->letter)
        buffer_printf(to, "  -%c, --%s", option->letter, option->name);
    else
        buffer_printf(to, "      --%s", option->name);
    if (option->value)
        buffer_printf(to, " %s", option->value);
    append_meaning(to, start, option->help);
}

void help_append(const command *shown, const char *path, const arguments *known, buffer *to)
{
    buffer_printf(to, "Usage: %s %s[OPTION...]%s%s\n\n%s\n", path,
                  shown->subcommands ? "COMMAND " : "", shown->operands ? " " : "",
                  shown->operands ? shown->operands : "", shown->summary);
    if (shown->subcommands) {
        buffer_append_text(to, "\nCommands:\n");
        for (const command *const *each = shown->subcommands; *each; each++) {
            size_t start = to->length;
            buffer_printf(to, "  %s", (*each)->name);
            append_meaning(to, start, (*each)->summary);
        }
    }
    buffer_append_text(to, "\nOptions:\n");
    for (size_t i = 0; i < known->option_count; i++)
        append_option(known->options[i], to);
    if (shown->details)
        buffer_printf(to, "\n%s\n", shown->details);
}
