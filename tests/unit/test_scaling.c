/* The figures and the chart of `treecolor bench`, from times that are made up. */
#include <math.h>
#include <stdlib.h>

#include "bench/report.h"
#include "support/check.h"

/* Amdahl's law, with 2 of 100 seconds serial. */
static scaling machine_with(const unsigned *threads, size_t count)
{
    scaling made = {.files = 1, .instances = 5000, .text_bytes = 300000000, .count = count};
    for (size_t i = 0; i < count; i++) {
        double seconds = 2 + 98.0 / threads[i];
        made.points[i] =
            (scaling_point){.threads = threads[i],
                            .runs = 3,
                            .typical = {.threads = threads[i],
                                        .in_step = {0.25, 30, 0.125, 9, 0.125, 51, 0.25, 8, 0.25},
                                        .choosing = 1,
                                        .idle = seconds * threads[i] - 100},
                            .median = seconds,
                            .fastest = 0.95 * seconds,
                            .slowest = 1.15 * seconds};
    }
    return made;
}

static bench_report report_of(scaling runs)
{
    return (bench_report){
        .version = "2",
        .machine = {"2001-02-03", "Linux", "cc", "A <fast> & wide CPU", .processors = 64},
        .kernel = "portable",
        .inflater = "zlib",
        .repeats = 3,
        .forms = {runs}};
}

#define CHECK_NEAR(got, wanted, within) \
    CHECK(fabs((got) - (wanted)) <= (within), "%s is %g", #got, got)

static void figures_follow_from_the_times(void **state)
{
    (void)state;
    scaling made = machine_with((const unsigned[]){1, 49}, 2);
    scaling_figures figures = scaling_figures_at(&made, 1);
    CHECK_NEAR(figures.spread, 0.2, 1e-9);
    CHECK_NEAR(figures.megabytes_per_second, 75, 1e-9);
    CHECK_NEAR(figures.instances_per_second, 1250, 1e-9);
    CHECK_NEAR(figures.speedup, 25, 1e-9);
    CHECK_NEAR(figures.efficiency, 25.0 / 49, 1e-9);
    CHECK_NEAR(figures.serial_share, 0.02, 1e-9);
    CHECK_NEAR(figures.ceiling, 50, 1e-9);
}

/* Reads the next attribute of this name, and moves past it. */
static double next_number(const char **at, const char *name)
{
    *at = strstr(*at, name);
    CHECK(*at, "there is no further%s", name);
    *at += strlen(name) + strlen("=\"");
    return strtod(*at, NULL);
}

static void points_stand_where_the_ideal_line_says(void **state)
{
    (void)state;
    const unsigned threads[] = {1, 2, 4, 8, 16, 32, 48};
    scaling made = machine_with(threads, COUNT_OF(threads));
    bench_report report = report_of(made);
    buffer svg = {0};
    report_append_chart(&report, &svg);
    const char *at = buffer_text(&svg);
    REQUIRE(at && strstr(at, "A &lt;fast&gt; &amp; wide CPU"));
    at = strstr(at, "<line class=\"ideal\"");
    REQUIRE(at);

    double left = next_number(&at, " x1");
    double bottom = next_number(&at, " y1");
    double per_x = (next_number(&at, " x2") - left) / log(48);
    double per_y = (next_number(&at, " y2") - bottom) / log(48);
    REQUIRE(per_x > 0 && per_y < 0);
    for (size_t i = 0; i < made.count; i++) {
        double x = next_number(&at, " cx");
        double y = next_number(&at, " cy");
        CHECK_NEAR(x, left + per_x * log(threads[i]), 0.2);
        CHECK_NEAR(y, bottom + per_y * log(100 / made.points[i].median), 0.2);
    }
    buffer_free(&svg);
}

static bool text_has(const bench_report *report, const char *words)
{
    buffer warnings = {0};
    report_find_warnings(report, &warnings);
    bench_report whole = *report;
    whole.warnings = buffer_span(&warnings);
    buffer text = {0};
    report_append_text(&whole, &text);
    buffer_free(&warnings);
    bool has = strstr(buffer_text(&text), words) != NULL;
    buffer_free(&text);
    return has;
}

TEST_CASE(a_ceiling_is_printed_only_if_it_stands_clear_of_the_noise)
{
    bench_report sound = report_of(machine_with((const unsigned[]){1, 49}, 2));
    REQUIRE(text_has(&sound, "a ceiling of about 50 times"));
    bench_report doubtful[] = {sound, sound, sound, sound, sound};
    doubtful[4].forms->points[0].median = 0.001;
    doubtful[3].forms->points[1].runs = 1;
    doubtful[0].forms->points[1].typical.in_step[STEP_WORK] += 600;
    doubtful[1].forms->points[1].serial_range = 0.015;
    doubtful[2].forms->points[1].median = 0.001;
    for (size_t i = 0; i < COUNT_OF(doubtful); i++)
        REQUIRE(!text_has(&doubtful[i], "a ceiling of") && text_has(&doubtful[i], "noise"));
}

TEST_CASE(the_run_to_a_file_has_a_ceiling_of_its_own)
{
    scaling runs = machine_with((const unsigned[]){1, 49, 49}, 3);
    runs.count = 2;
    runs.has_file_run = true;
    runs.points[2].typical.in_step[STEP_DELIVER] += 12;
    bench_report report = report_of(runs);
    REQUIRE(
        text_has(&report, "Serial share: 2.0% of the work, which implies a ceiling of about 50"));
    REQUIRE(
        text_has(&report, "To a file:    12.5% of the work, which implies a ceiling of about 8.0"));
}

TEST_CASE(it_warns_of_what_spoils_the_figures)
{
    bench_report steady = report_of(machine_with((const unsigned[]){1, 49}, 2));
    for (scaling_point *each = steady.forms->points; each < steady.forms->points + 2; each++)
        each->fastest = each->slowest = each->median;
    REQUIRE(!text_has(&steady, "Warning"));
    bench_report spoilt[] = {steady, steady, steady, steady};
    spoilt[0].forms->points[0].slowest *= 1.3;
    spoilt[1].forms->points[1].median = 0.001;
    spoilt[2].forms->points[1].typical.threads = 2;
    spoilt[3].machine.load = 40;
    const char *const words[] = {"spread on 1 thread is 30%", "only 1 ms", "only 2 of the 49",
                                 "average was 40.0"};
    for (size_t i = 0; i < COUNT_OF(spoilt); i++)
        CHECK(text_has(&spoilt[i], words[i]), "no warning says '%s'", words[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(figures_follow_from_the_times),
        cmocka_unit_test(points_stand_where_the_ideal_line_says),
        cmocka_unit_test(a_ceiling_is_printed_only_if_it_stands_clear_of_the_noise),
        cmocka_unit_test(the_run_to_a_file_has_a_ceiling_of_its_own),
        cmocka_unit_test(it_warns_of_what_spoils_the_figures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
