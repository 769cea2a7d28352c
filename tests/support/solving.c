#include "solving.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "check.h"
#include "io/descriptor.h"
#include "report/csv_rows.h"
#include "splitting.h"

/* So that a run has the threads that it asks for, however few processors there are. */
__attribute__((constructor)) static void allow_any_width(void)
{
    if (setenv("TREECOLOR_WIDTH", "1024", 1) != 0)
        abort();
}

settings solving_settings(const char *columns)
{
    settings options = settings_default();
    options.threads = 1;
    solving_set(&options, "columns", columns);
    return options;
}

void solving_set(settings *options, const char *name, const char *value)
{
    failure why = {0};
    CHECK(settings_set(options, name, value, &why), "%s", why.message);
}

settings solving_vary(settings options, dice *luck)
{
    size_t kernels = 0;
    while (kernel_at(kernels))
        kernels++;
    options.rules.kernel = kernel_at(dice_below(luck, kernels));
    options.inflater = inflater_draw(luck);
    options.batch_size = dice_between(luck, 1, (size_t)2 << dice_below(luck, 12));
    options.gzip_split = dice_one_in(luck, 2) ? SPLIT_ALWAYS : SPLIT_AUTO;
    options.chunks.text = dice_between(luck, 1 << 10, 16 << 10);
    options.chunks.room = 2 * options.chunks.text;
    options.chunks.overlap = 4 << 10;
    static const unsigned widths[] = {2, 3, 3, 7, 32};
    options.threads = dice_one_in(luck, 16) ? widths[dice_below(luck, COUNT_OF(widths))] : 1;
    return options;
}

typedef struct row_sink {
    csv_style style;
    buffer *rows;
} row_sink;

static bool render_rows(void *context, const section *sections, size_t count, unsigned worker,
                        buffer *block, failure *why)
{
    (void)worker;
    return csv_append_rows(&((row_sink *)context)->style, sections, count, block) ||
           fail_memory(why);
}

static bool keep_rows(void *context, span block, failure *why)
{
    return buffer_append(((row_sink *)context)->rows, block.at, block.length) || fail_memory(why);
}

solving solving_path(const settings *options, const char *path)
{
    solving self = {0};
    (void)snprintf(self.how, sizeof self.how, "batches of %zu, %u threads, %s, %s",
                   options->batch_size, options->threads, options->rules.kernel->name,
                   options->inflater->name);
    row_sink sink = {{.columns = options->columns}, &self.rows};
    consumer writer = {.context = &sink, .render = render_rows, .deliver = keep_rows};
    listing inputs = {0};
    run_report report = {0};
    failure why = {0};
    CHECK(listing_add(&inputs, path, &why) &&
              pipeline_run(options, &inputs, &writer, NULL, &report, &why),
          "%s: %s", self.how, why.message);
    REQUIRE(buffer_text(&self.rows));
    self.tally = report.tally;
    self.split = report.split;
    remarks_free(&report.remarks);
    listing_free(&inputs);
    return self;
}

static solving solve_descriptor(const settings *options, int descriptor)
{
    char path[32];
    (void)snprintf(path, sizeof path, "/dev/fd/%d", descriptor);
    return solving_path(options, path);
}

typedef struct feeder {
    span bytes;
    int ends[2];
    bool has_fed;
} feeder;

static void *feed(void *context)
{
    feeder *self = context;
    self->has_fed = write_all(self->ends[1], self->bytes.at, self->bytes.length);
    self->has_fed &= close(self->ends[1]) == 0;
    return NULL;
}

static solving solve_piped(const settings *options, span bytes)
{
    feeder source = {.bytes = bytes};
    pthread_t thread;
    REQUIRE(pipe(source.ends) == 0 && pthread_create(&thread, NULL, feed, &source) == 0);
    solving self = solve_descriptor(options, source.ends[0]);
    for (char unread[4096]; read(source.ends[0], unread, sizeof unread) > 0;)
        continue;
    REQUIRE(pthread_join(thread, NULL) == 0 && source.has_fed && close(source.ends[0]) == 0);
    strncat(self.how, ", piped", sizeof self.how - strlen(self.how) - 1);
    return self;
}

solving solving_bytes(const settings *options, span bytes, bool is_piped)
{
    if (is_piped)
        return solve_piped(options, bytes);
    int file = memfd_create("input", 0);
    REQUIRE(file >= 0 && write_all(file, bytes.at, bytes.length));
    solving self = solve_descriptor(options, file);
    REQUIRE(close(file) == 0);
    return self;
}
