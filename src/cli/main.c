#include <fcntl.h>

#include <stdlib.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/dispatch.h"
#include "cli/messages.h"
#include "cli/signals.h"
#include "io/gzip/inflater.h"
#include "parse/kernel.h"

static int run_without_command(const arguments *given, failure *why)
{
    if (!argument(given, "version")) {
        fail(why, FAILURE_USAGE, "a command is needed, as in: treecolor solve cases.jsonl.gz");
        return EXIT_RUN_FAILED;
    }
    buffer text = {0};
    buffer_printf(&text, "treecolor %s\nkernels:", treecolor_version());
    for (size_t i = 0; kernel_at(i); i++)
        buffer_printf(&text, " %s", kernel_at(i)->name);
    buffer_append_text(&text, "\ninflaters:");
    for (size_t i = 0; inflater_at(i); i++)
        buffer_printf(&text, " %s", inflater_at(i)->name);
    buffer_append_text(&text, "\n");
    return print_and_free(&text, why) ? EXIT_ALL_OK : EXIT_RUN_FAILED;
}

static const command treecolor_command = {
    .name = "treecolor",
    .summary = "Analyse corpora of the Binary Tree Coloring Game (LeetCode 1145).",
    .details = "Every command has its own --help.",
    .options =
        (const option_spec[]){
            {"version", 0, NULL, "show the version, and the usable kernels and inflaters"},
            {0},
        },
    .run = run_without_command,
    .subcommands =
        (const command *const[]){
            &solve_command,
            &convert_command,
            &gen_command,
            &judge_command,
            &audit_command,
            &explain_command,
            &bench_command,
            NULL,
        },
};

/* If a standard stream is closed, the next file opened would take its place, and messages would
 * land in the output. /dev/null is opened for the other direction, so that using the stream is
 * still an error. */
static void occupy_standard_streams(void)
{
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0)
            (void)open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

static bool has_finished;

/* An OpenMP runtime that is refused a thread calls exit(1), which would mean "all was read". */
static void correct_early_exit(void)
{
    if (has_finished)
        return;
    say("the threads could not be started; ask for fewer with --threads");
    _exit(EXIT_RUN_FAILED);
}

int main(int argc, char **argv)
{
    occupy_standard_streams();
    signals_handle();
    (void)atexit(correct_early_exit);
    int code = command_dispatch(&treecolor_command, argc, argv);
    has_finished = true;
    signals_finish();
    return code;
}
