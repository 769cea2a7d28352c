/* From the words of a command line to a running command, or to its help. */
#include <fcntl.h>
#include <getopt.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/buffer.h"
#include "base/nearest.h"
#include "cli/command.h"
#include "cli/messages.h"
#include "cli/reading.h"
#include "cli/signals.h"
#include "io/gzip/inflate.h"
#include "io/safe_file.h"
#include "parse/kernel.h"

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

/* Appends a command's help. `path` is how it is called; `known` lists its options. */
static void append_help(const command *shown, const char *path, const arguments *known, buffer *to)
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
        if (!known->is_unlisted[i])
            append_option(known->options[i], to);
    if (shown->reads_instances && shown->reading_help != READING_ALL)
        buffer_append_text(to, "\nAll of solve's options about reading are accepted too.\n");
    if (shown->details)
        buffer_printf(to, "\n%s\n", shown->details);
}

/* What getopt_long returns for the first long option; below it are the letters. */
enum { FIRST_LONG_OPTION = UCHAR_MAX + 1 };

static bool has_option(const arguments *given, const char *name)
{
    for (size_t i = 0; i < given->option_count; i++)
        if (strcmp(given->options[i]->name, name) == 0)
            return true;
    return false;
}

/* A command's own option hides a shared one of the same name. */
static void add_option(arguments *given, const option_spec *option, bool is_unlisted)
{
    if (given->option_count == MOST_OPTIONS || has_option(given, option->name))
        return;
    given->is_unlisted[given->option_count] = is_unlisted;
    given->options[given->option_count++] = option;
}

static void add_options(arguments *given, const command *chosen)
{
    static const option_spec help = {"help", 'h', NULL, "show this help"};
    for (const option_spec *own = chosen->options; own && own->name; own++)
        add_option(given, own, false);
    if (chosen->reads_instances)
        for (const reading_option *each = reading_options; each->spec.name; each++)
            add_option(given, &each->spec, !(each->group & chosen->reading_help));
    add_option(given, &help, false);
}

static span option_name(const char *word)
{
    word += strspn(word, "-");
    return (span){word, strcspn(word, "=")};
}

static bool fail_unknown_option(const arguments *given, const char *word, failure *why)
{
    nearest guess = {.typed = option_name(word)};
    for (size_t i = 0; i < given->option_count; i++)
        nearest_offer(&guess, given->options[i]->name);
    int length = (int)strcspn(word, "=");
    if (guess.best && guess.distance == 0 && word[length] == '=' && word[1] == '-')
        return fail(why, FAILURE_USAGE, "--%s takes no value", guess.best);
    if (guess.best)
        return fail(why, FAILURE_USAGE, "there is no option %.*s; did you mean --%s?", length, word,
                    guess.best);
    return fail(why, FAILURE_USAGE, "there is no option %.*s", length, word);
}

static bool take_option(arguments *given, int code, const char *word, failure *why)
{
    for (size_t i = 0; i < given->option_count; i++) /* -output is not -o utput */
        if (word[1] != '-' && word[2] != '\0' &&
            span_is(option_name(word), given->options[i]->name))
            return fail_unknown_option(given, word, why);
    for (size_t i = 0; i < given->option_count; i++) {
        const option_spec *option = given->options[i];
        /* An abbreviation that works today would break when a longer option is added. */
        if (code == option->letter ||
            (code == FIRST_LONG_OPTION + (int)i && span_is(option_name(word), option->name))) {
            given->uses[given->use_count++] = (option_use){option, optarg ? optarg : "true"};
            return true;
        }
    }
    return fail_unknown_option(given, word, why);
}

static bool is_our_option(const arguments *given, const char *word)
{
    for (size_t i = 0; i < given->option_count && word[0] == '-'; i++) {
        const option_spec *option = given->options[i];
        if (word[1] == '-' ? span_is(option_name(word), option->name)
                           : option->letter && word[1] == option->letter && !is_letter(word[2]))
            return true;
    }
    return false;
}

/* Reads on after a mistake, since the exit code may depend on a later option.
 * Operands are gathered at the front of `argv`, over words that are already read. */
static bool parse_options(arguments *given, size_t extras_after, int argc, char **argv,
                          failure *why)
{
    struct option longs[MOST_OPTIONS + 1] = {{0}};
    char letters[2 * MOST_OPTIONS + 3] = "-:"; /* operands in turn, and no messages */
    char *letters_end = letters + strlen(letters);
    for (size_t i = 0; i < given->option_count; i++) {
        const option_spec *option = given->options[i];
        longs[i] = (struct option){option->name, option->value ? required_argument : no_argument,
                                   NULL, FIRST_LONG_OPTION + (int)i};
        if (option->letter)
            *letters_end++ = option->letter;
        if (option->letter && option->value)
            *letters_end++ = ':';
    }

    optind = 0;
    for (int code, at = 1; (code = getopt_long(argc, argv, letters, longs, NULL)) != -1;
         at = optind) {
        if (code == 1)
            argv[given->operand_count++] = optarg;
        else if (code == ':')
            fail(why, FAILURE_USAGE, "%s needs a value", argv[at]);
        else
            take_option(given, code, argv[at], why);
        while (extras_after > 0 && given->operand_count >= extras_after && optind < argc &&
               !is_our_option(given, argv[optind])) {
            if (!given->extras[1])
                given->extras[given->extras[0] != NULL] = argv[optind];
            optind++;
        }
    }
    while (optind < argc)
        argv[given->operand_count++] = argv[optind++];
    return why->kind == FAILURE_NONE;
}

static bool looks_like_path(const char *word)
{
    return is_standard_stream(word) || strpbrk(word, "./") || access(word, F_OK) == 0;
}

/* The command below `parent` that has one of this name below it, or NULL. */
static const command *owner_of(const command *parent, const char *name)
{
    for (const command *const *each = parent->subcommands; *each; each++)
        for (const command *const *below = (*each)->subcommands; below && *below; below++)
            if (strcmp((*below)->name, name) == 0)
                return *each;
    return NULL;
}

static const command *find_subcommand(const command *parent, const char *name, failure *why)
{
    nearest guess = {.typed = span_of(name)};
    for (const command *const *each = parent->subcommands; *each; each++) {
        if (strcmp((*each)->name, name) == 0)
            return *each;
        nearest_offer(&guess, (*each)->name);
    }
    nearest_offer(&guess, "help");
    const command *owner = owner_of(parent, name);
    /* A path goes first, or generated.jsonl would suggest gen. */
    if (parent->for_paths && looks_like_path(name))
        fail(why, FAILURE_USAGE, "there is no command '%s'; did you mean '%s %s %s'?", name,
             parent->name, parent->for_paths->name, name);
    else if (owner)
        fail(why, FAILURE_USAGE, "there is no command '%s'; did you mean '%s %s'?", name,
             owner->name, name);
    else if (guess.best)
        fail(why, FAILURE_USAGE, "there is no command '%s'; did you mean '%s'?", name, guess.best);
    else
        fail(why, FAILURE_USAGE, "there is no command '%s'", name);
    return NULL;
}

static int show_help(const command *chosen, const char *path, const arguments *given, failure *why)
{
    buffer text = {0};
    append_help(chosen, path, given, &text);
    return print_and_free(&text, why) ? EXIT_ALL_OK : EXIT_RUN_FAILED;
}

static int run_command(const command *chosen, const char *path, bool wants_help, int argc,
                       char **argv, option_use *uses, failure *why)
{
    arguments given = {.uses = uses, .operands = (const char *const *)argv};
    add_options(&given, chosen);
    if (!parse_options(&given, chosen->extras_after, argc, argv, why))
        return chosen->usage_exit_code ? chosen->usage_exit_code(&given) : EXIT_RUN_FAILED;
    if (wants_help || argument(&given, "help"))
        return show_help(chosen, path, &given, why);
    if (!chosen->operands && given.operand_count > 0)
        fail(why, FAILURE_USAGE, "'%s' was not expected here", given.operands[0]);
    else if (!chosen->run)
        fail(why, FAILURE_USAGE, "a command is needed");
    else
        return chosen->run(&given, why);
    return EXIT_RUN_FAILED;
}

static bool is_option(const char *word)
{
    return word[0] == '-' && word[1] != '\0';
}

/* Finds the command that `argv` names below `root`, runs it, and returns the exit code. */
static int dispatch(const command *root, int argc, char **argv)
{
    char path[64];
    int path_length = snprintf(path, sizeof path, "%s", root->name);
    failure why = {0};
    const command *chosen = root;
    bool wants_help = false;
    for (; chosen->subcommands && argc > 1 && !is_option(argv[1]); argc--, argv++) {
        if (strcmp(argv[1], "help") == 0) {
            wants_help = true;
            continue;
        }
        chosen = find_subcommand(chosen, argv[1], &why);
        if (!chosen)
            break;
        path_length +=
            snprintf(path + path_length, sizeof path - (size_t)path_length, " %s", chosen->name);
    }

    size_t most_uses = 1; /* each takes a letter at least */
    for (int i = 0; i < argc; i++)
        most_uses += argv[i][0] == '-' ? strlen(argv[i]) : 0;
    option_use *uses = calloc(most_uses, sizeof *uses);
    if (!uses)
        fail_memory(&why);
    int code = chosen && uses ? run_command(chosen, path, wants_help, argc, argv, uses, &why)
                              : EXIT_RUN_FAILED;
    free(uses);
    if (why.kind != FAILURE_NONE && why.kind != FAILURE_CLOSED_PIPE && why.kind != FAILURE_STOPPED)
        say("%s", why.message);
    if (why.kind == FAILURE_USAGE)
        say_plainly("Try '%s --help'.", path);
    return code;
}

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
    buffer_append_text(&text, "\nfeatures: " BUILD_FEATURES "\n");
    return print_and_free(&text, why) ? EXIT_ALL_OK : EXIT_RUN_FAILED;
}

static const command treecolor_command = {
    .name = "treecolor",
    .summary = "Analyse corpora of the Binary Tree Coloring Game (LeetCode 1145).",
    .details = "Start with: treecolor solve cases.jsonl.gz -o results.csv\n"
               "\n"
               "Every command has its own --help, which 'treecolor help COMMAND' shows too.",
    .options =
        (const option_spec[]){
            {"version", 0, NULL, "show the version, features, kernels and inflaters"},
            {0},
        },
    .run = run_without_command,
    .subcommands =
        (const command *const[]){
            &solve_command,
            &stats_command,
            &convert_command,
            &gen_command,
            &judge_command,
            &audit_command,
            &explain_command,
            &bench_command,
            NULL,
        },
    .for_paths = &solve_command,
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
    int code = dispatch(&treecolor_command, argc, argv);
    has_finished = true;
    signals_finish();
    return code;
}
