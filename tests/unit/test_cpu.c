/* The default number of threads, with a folder that stands in for the cgroup file system. */
#include <sched.h>
#include <stdlib.h>

#include "base/cpu.h"
#include "sched/sched.h"
#include "support/check.h"
#include "support/scratch.h"

static void put(const char *path, const char *text)
{
    scratch_write(path, span_of(text));
}

static unsigned quota_for(const char *membership)
{
    put("membership", membership);
    return cpu_quota("membership", "groups");
}

TEST_CASE(a_quota_is_rounded_up)
{
    static const struct {
        const char *limit;
        unsigned processors;
    } cases[] = {{"200000 100000\n", 2}, {"200001 100000\n", 3}, {"1000 100000\n", 1},
                 {"max 100000\n", 0},    {"100000 0\n", 0},      {"", 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        put("groups/job/cpu.max", cases[i].limit);
        assert_int_equal(quota_for("0::/job\n"), cases[i].processors);
    }
}

TEST_CASE(the_tightest_group_on_the_path_decides)
{
    put("groups/user/cpu.max", "300000 100000\n");
    put("groups/user/free/cpu.max", "max 100000\n");
    put("groups/user/free/loose/cpu.max", "800000 100000\n");
    put("groups/user/tight/cpu.max", "100000 100000\n");
    assert_int_equal(quota_for("0::/user/free/loose\n"), 3);
    assert_int_equal(quota_for("0::/user/tight\n"), 1);
    assert_int_equal(quota_for("0::/other\n"), 0);
}

TEST_CASE(a_container_sees_its_group_at_the_top)
{
    put("groups/cpu.max", "400000 100000\n");
    assert_int_equal(quota_for("0::/\n"), 4);
    assert_int_equal(quota_for("0::/named/as/on/the/host\n"), 4);
}

TEST_CASE(version_1_has_a_folder_for_each_controller)
{
    static const char membership[] = "5:memory:/job\n4:cpu,cpuacct:/job\n1:name=systemd:/job\n";
    put("groups/cpu,cpuacct/job/cpu.cfs_period_us", "50000\n");
    put("groups/cpu,cpuacct/job/cpu.cfs_quota_us", "-1\n");
    assert_int_equal(quota_for(membership), 0);
    put("groups/cpu,cpuacct/job/cpu.cfs_quota_us", "250000\n");
    assert_int_equal(quota_for(membership), 5);
}

TEST_CASE(without_groups_there_is_no_limit)
{
    assert_int_equal(cpu_quota("absent", "groups"), 0);
    assert_int_equal(quota_for("junk\n:\n\n"), 0);
}

TEST_CASE(omp_num_threads_outranks_affinity)
{
    cpu_set_t before;
    cpu_set_t one;
    (void)team_processors(); /* starts OpenMP, whose runtime may refuse the values below */
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    REQUIRE(sched_getaffinity(0, sizeof before, &before) == 0);
    REQUIRE(sched_setaffinity(0, sizeof one, &one) == 0);
    static const struct {
        const char *asked;
        unsigned threads;
    } cases[] = {{"", 1},  {"5", 5},    {"3,2", 3},
                 {"0", 1}, {"many", 1}, {"99999", TEAM_MOST_THREADS}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        REQUIRE(setenv("OMP_NUM_THREADS", cases[i].asked, 1) == 0);
        assert_int_equal(team_default_threads(), cases[i].threads);
    }
    REQUIRE(sched_setaffinity(0, sizeof before, &before) == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_quota_is_rounded_up),
        SCRATCH_TEST(the_tightest_group_on_the_path_decides),
        SCRATCH_TEST(a_container_sees_its_group_at_the_top),
        SCRATCH_TEST(version_1_has_a_folder_for_each_controller),
        SCRATCH_TEST(without_groups_there_is_no_limit),
        SCRATCH_TEST(omp_num_threads_outranks_affinity),
    };
    return cmocka_run_group_tests_name("cpu", tests, NULL, NULL);
}
