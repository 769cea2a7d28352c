#include "program.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"
#include "scratch.h"

enum { MOST_WORDS = 64, KILLED = 128 };

static const char *const streams[] = {".stdin", ".stdout", ".stderr"};

static pid_t spawn(char *const *words)
{
    posix_spawn_file_actions_t actions;
    REQUIRE(posix_spawn_file_actions_init(&actions) == 0);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        int mode = stream == STDIN_FILENO ? O_RDONLY : O_WRONLY | O_CREAT | O_TRUNC;
        REQUIRE(!posix_spawn_file_actions_addopen(&actions, stream, streams[stream], mode, 0600));
    }
    pid_t child = 0;
    int error = posix_spawnp(&child, words[0], &actions, NULL, words, environ);
    REQUIRE(posix_spawn_file_actions_destroy(&actions) == 0);
    return error == 0 ? child : -1;
}

program_run program_start_tool(const char *tool, span input, const char *const *words)
{
    char *line[MOST_WORDS + 2] = {(char *)tool};
    for (size_t i = 0; words[i]; i++) {
        REQUIRE(i < MOST_WORDS);
        line[i + 1] = (char *)words[i];
    }
    scratch_write(streams[STDIN_FILENO], input);
    int status = 0;
    pid_t child = spawn(line);
    if (child < 0)
        return (program_run){.exit_code = PROGRAM_IS_MISSING};
    REQUIRE(waitpid(child, &status, 0) > 0);

    program_run run = {WIFEXITED(status) ? WEXITSTATUS(status) : KILLED + WTERMSIG(status),
                       scratch_read(streams[STDOUT_FILENO]), scratch_read(streams[STDERR_FILENO])};
    for (size_t i = 0; i < COUNT_OF(streams); i++)
        REQUIRE(unlink(streams[i]) == 0);
    return run;
}

program_run program_start(span input, const char *const *words)
{
    const char *program = getenv("TREECOLOR");
    CHECK(program, "TREECOLOR must hold the absolute path of the program");
    return program_start_tool(program, input, words);
}

void program_run_free(program_run *self)
{
    buffer_free(&self->out);
    buffer_free(&self->err);
}
