/* treecolor gen */
#include <inttypes.h>

#include "base/number.h"
#include "cli/command.h"
#include "cli/messages.h"
#include "cli/writing.h"
#include "gen/corpus.h"
#include "io/safe_file.h"
#include "sched/team.h"

enum { DEFAULT_COUNT = 100 };

static bool read_node_count(span text, uint32_t *nodes)
{
    uint64_t value;
    if (text.length == 0 || read_digits(text.at, span_end(text), &value) != span_end(text))
        return false;
    *nodes = (uint32_t)value;
    return value >= 1 && value <= GEN_MAX_NODES;
}

static bool read_nodes(const arguments *given, gen_params *params, failure *why)
{
    params->allows_even = argument(given, "even");
    const char *text = argument(given, "nodes");
    if (!text)
        return true;
    const char *dots = strstr(text, "..");
    params->allows_even |= !dots;
    if (read_node_count(dots ? span_between(text, dots) : span_of(text), &params->min_nodes) &&
        read_node_count(span_of(dots ? dots + 2 : text), &params->max_nodes) &&
        params->min_nodes <= params->max_nodes)
        return true;
    return fail(why, FAILURE_USAGE,
                "--nodes must be N or MIN..MAX, from 1 to %d and the smaller first, not '%s'",
                GEN_MAX_NODES, text);
}

static bool read_recipe(const arguments *given, gen_params *params, failure *why)
{
    static const char *const labellings[] = {"shuffled", "level"};
    *params = gen_params_default();
    int shape = (int)params->shape;
    int verdict = (int)params->verdict;
    int labelling = params->has_level_labels;
    bool is_read =
        read_nodes(given, params, why) &&
        argument_count(given, "seed", 0, UINT64_MAX, &params->seed, why) &&
        argument_choice(given, "shape", shape_names, SHAPE_COUNT, &shape, why) &&
        argument_choice(given, "verdict", verdict_names, COUNT_OF(verdict_names), &verdict, why) &&
        argument_choice(given, "labels", labellings, COUNT_OF(labellings), &labelling, why);
    params->shape = (shape_kind)shape;
    params->verdict = (gen_verdict)verdict;
    params->has_level_labels = labelling == 1;
    return is_read;
}

static bool read_amount(const arguments *given, corpus_plan *plan, failure *why)
{
    plan->is_sized = argument(given, "size");
    plan->amount = DEFAULT_COUNT;
    if (plan->is_sized && argument(given, "count"))
        return fail(why, FAILURE_USAGE, "give --count or --size, not both");
    return argument_count(given, "count", 0, UINT64_MAX, &plan->amount, why) &&
           argument_size(given, "size", &plan->amount, why);
}

static bool read_format(const arguments *given, corpus_plan *plan, failure *why)
{
    if (!read_case_style(given, "format", &plan->style, why))
        return false;
    plan->style.with_answers = argument(given, "with-answers");
    if (plan->style.format == FORMAT_EDGES && argument(given, "size"))
        return fail(why, FAILURE_USAGE,
                    "edges starts with the number of cases, so it takes --count and not --size");
    if (plan->style.format == FORMAT_EDGES && plan->style.with_answers)
        return fail(why, FAILURE_USAGE,
                    "edges has no place for answers; 'treecolor judge answer' writes them apart");
    return true;
}

static bool read_destination(const arguments *given, corpus_plan *plan, failure *why)
{
    plan->path = argument(given, "output");
    if (!argument_count(given, "files", 1, UINT32_MAX, &plan->files, why))
        return false;
    if (plan->files > 0 && (is_standard_stream(plan->path) || *plan->path == '\0'))
        return fail(why, FAILURE_USAGE, "--files needs a directory: add -o DIRECTORY");
    return true;
}

static int run_gen(const arguments *given, failure *why)
{
    corpus_plan plan = {0};
    uint64_t threads = team_default_threads();
    if (!read_recipe(given, &plan.params, why) || !read_amount(given, &plan, why) ||
        !read_format(given, &plan, why) || !read_destination(given, &plan, why) ||
        !argument_count(given, "threads", 1, TEAM_MOST_THREADS, &threads, why))
        return EXIT_RUN_FAILED;
    plan.threads = (unsigned)threads;
    if (plan.files == 0)
        warn_of_extension(plan.path, case_extension(plan.style.format),
                          "--format chooses the format");
    if (!corpus_write(&plan, why))
        return EXIT_RUN_FAILED;
    if (!plan.is_sized && plan.files > plan.amount)
        say("%" PRIu64 " of the files got no case; raise --count to fill them",
            plan.files - plan.amount);
    return EXIT_ALL_OK;
}

const command gen_command = {
    .name = "gen",
    .summary = "Write a reproducible corpus of test cases.",
    .details = "The same options give the same text on every platform, thread count and release.\n"
               "\n"
               "Exit code: 0 the corpus is written, 2 it is not.",
    .options =
        (const option_spec[]){
            {"count", 0, "N", "how many cases; default 100"},
            {"size", 0, "SIZE", "how much text instead, such as 200M"},
            {"nodes", 0, "MIN..MAX", "odd sizes in this range, or a single N; default 3..99"},
            {"even", 0, NULL, "allow even sizes in a range too"},
            {"shape", 0, "SHAPE",
             "mixed (the default), random, uniform, complete, path,\ncaterpillar or broom"},
            {"verdict", 0, "VERDICT",
             "balanced (the default), true, false, close (decided\nby one node) or any (a "
             "uniform x)"},
            {"labels", 0, "ORDER", "shuffled (the default), or level: 1 to n in level order"},
            {"format", 0, "FORMAT", "json (the default), text, csv or edges"},
            EDGE_ORDER_OPTION,
            {"with-answers", 0, NULL, "write each case's answer with it"},
            {"seed", 0, "S", "a whole number; default 1"},
            OUTPUT_OPTION,
            {"files", 0, "N",
             "divide the cases among N files in the directory -o,\nin place of an earlier run's"},
            {"threads", 'j', "N", "default: OMP_NUM_THREADS, else the usable processors"},
            {0},
        },
    .run = run_gen,
};
