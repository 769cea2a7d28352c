#include "judge/run/command_line.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

void command_line_add(command_line *self, const char *word)
{
    (void)buffer_append(&self->words, (const void *)&word, sizeof word);
}

void command_line_add_all(command_line *self, const char *const *words)
{
    for (; *words; words++)
        command_line_add(self, *words);
}

/* Returns where the word ends, or NULL in an open quote. */
static const char *take_word(const char *at, const char *folder, buffer *word)
{
    static const char placeholder[] = "{folder}";
    char quote = '\0';
    for (; *at && (quote || !is_space(*at)); at++) {
        if (quote ? *at == quote : is_quote(*at)) {
            quote = (char)(quote ? '\0' : *at);
        } else if (strncmp(at, placeholder, strlen(placeholder)) == 0) {
            buffer_append_text(word, folder);
            at += strlen(placeholder) - 1;
        } else {
            at += *at == '\\' && quote != '\'' && at[1];
            buffer_append(word, at, 1);
        }
    }
    return quote ? NULL : at;
}

bool command_line_split(command_line *self, const char *text, const char *folder)
{
    buffer word = {0};
    while (text && *(text += strspn(text, " \t\n\v\f\r"))) {
        word.length = 0;
        text = take_word(text, folder, &word);
        command_line_add(self, arena_copy(&self->texts, buffer_span(&word)).at);
    }
    self->words.failed |= word.failed;
    buffer_free(&word);
    return text != NULL;
}

char *const *command_line_end(command_line *self)
{
    command_line_add(self, NULL);
    return self->words.failed || self->texts.failed ? NULL : (char *const *)self->words.bytes;
}

void command_line_free(command_line *self)
{
    buffer_free(&self->words);
    arena_free(&self->texts);
}

/* Links stay as they are, since a program may go by the name that it is called by. */
static bool try_place(span folder, const char *name, char path[PATH_MAX])
{
    char here[PATH_MAX] = "";
    bool is_absolute = (folder.length > 0 ? *folder.at : *name) == '/';
    struct stat status;
    return (is_absolute || getcwd(here, sizeof here)) &&
           snprintf(path, PATH_MAX, "%s%s%.*s%s%s", here, is_absolute ? "" : "/",
                    (int)folder.length, folder.at, folder.length > 0 ? "/" : "", name) < PATH_MAX &&
           stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

bool find_program(const char *name, char path[PATH_MAX])
{
    if (strchr(name, '/'))
        return try_place(span_of(""), name, path);
    const char *at = getenv("PATH");
    at = at ? at : "/usr/bin:/bin";
    do {
        span folder = {at, strcspn(at, ":")};
        if (try_place(folder, name, path))
            return true;
        at = span_end(folder);
    } while (*at++ == ':');
    return false;
}
