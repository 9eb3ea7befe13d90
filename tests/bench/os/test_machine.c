#include "bench/os/machine.h"
#include "bench/os/process.h"
#include "tests/support/scratch.h"

#include <sched.h>
#include <stdlib.h>

static void the_tightest_group_above_counts(void **state) {
    (void)state;
    write_text("v2/a/cpu.max", "150000 100000\n");
    write_text("v2/a/b/cpu.max", "max 100000\n");
    write_text("v2/a/memory.max", "max\n");
    write_text("v2/a/b/memory.max", "4096\n");
    struct cgroup_limits limits = cgroup_limits("0::/a/b\n", "v2");
    assert_int_equal(limits.cpus, 2);
    assert_int_equal(limits.memory_bytes, 4096);
    assert_int_equal(cgroup_limits("0::/\nnonsense", "v2").cpus, UINT64_MAX);
}

static void a_container_of_the_first_version_sees_only_the_root(void **state) {
    (void)state;
    write_text("v1/cpu,cpuacct/cpu.cfs_quota_us", "300000\n");
    write_text("v1/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    write_text("v1/memory/memory.limit_in_bytes", "8192\n");
    const char *membership = "4:memory:/docker/1\n2:cpu,cpuacct:/docker/1\n";
    assert_int_equal(cgroup_limits(membership, "v1").cpus, 3);
    assert_int_equal(cgroup_limits(membership, "v1").memory_bytes, 8192);
    write_text("v1/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    assert_int_equal(cgroup_limits(membership, "v1").cpus, UINT64_MAX);
}

static void omp_num_threads_only_lowers_the_count(void **state) {
    (void)state;
    unsetenv("OMP_NUM_THREADS");
    int all = machine_threads();
    setenv("OMP_NUM_THREADS", "1,4", 1);
    assert_int_equal(machine_threads(), 1);
    setenv("OMP_NUM_THREADS", "100000", 1);
    assert_int_equal(machine_threads(), all);
    unsetenv("OMP_NUM_THREADS");
}

static long cpus_of_a_child(const char *variable) {
    struct failure failure = {0};
    struct process_result result;
    const struct process_spec spec = {.argv = (const char *const[]){"nproc", NULL},
                                      .environment = (const char *const[]){"OMP_*", variable, NULL},
                                      .output_limit = 100};
    assert_true(process_run(&spec, NULL, &result, &failure));
    long cpus = strtol(buffer_text(&result.output), NULL, 10);
    process_result_free(&result);
    return cpus;
}

static void children_are_tied_to_one_cpu_only_on_request(void **state) {
    (void)state;
    long all = cpus_of_a_child(NULL);
    assert_int_equal(cpus_of_a_child("OMP_PROC_BIND=true"), all);
    machine_confine();
    assert_int_equal(cpus_of_a_child(NULL), 1);
    machine_release();
    assert_int_equal(cpus_of_a_child(NULL), all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(the_tightest_group_above_counts),
        scratch_test(a_container_of_the_first_version_sees_only_the_root),
        cmocka_unit_test(omp_num_threads_only_lowers_the_count),
        cmocka_unit_test(children_are_tied_to_one_cpu_only_on_request),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
