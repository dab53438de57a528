#include "core/platform.h"
#include "tests/support/scratch.h"

#include <brume/brume.h>
#include <criterion/criterion.h>
#include <sched.h>

static int32_t quota_for(const char *membership) {
    return platform_cpu_quota(scratch_text("membership", membership), scratch_folder());
}

Test(cpu_count, a_quota_rounds_up_to_whole_cpus) {
    scratch_text("cpu.max", "250000 100000\n");
    cr_assert_eq(quota_for("0::/\n"), 3);
    scratch_text("cpu.max", "200000 100000\n");
    cr_assert_eq(quota_for("0::/\n"), 2);
    scratch_text("cpu.max", "1000 100000\n");
    cr_assert_eq(quota_for("0::/\n"), 1);
}

Test(cpu_count, the_tightest_ancestor_binds) {
    scratch_text("cpu.max", "800000 100000\n");
    scratch_text("pods/cpu.max", "200000 50000\n");
    scratch_text("pods/a:b/cpu.max", "max 100000\n");
    scratch_text("pods/a:b/job/cpu.max", "600000 100000\n");
    scratch_text("pods/other/cpu.max", "100000 100000\n");
    cr_assert_eq(quota_for("0::/pods/a:b/job\n"), 4);
}

Test(cpu_count, version_1_reads_the_group_of_the_cpu_controller) {
    scratch_text("cpu/job/cpu.cfs_quota_us", "500000\n");
    scratch_text("cpu/job/cpu.cfs_period_us", "100000\n");
    scratch_text("cpu/other/cpu.cfs_quota_us", "100000\n");
    scratch_text("cpu/other/cpu.cfs_period_us", "100000\n");
    cr_assert_eq(quota_for("4:cpuset:/other\n3:cpuacct,cpu:/job\n1:name=systemd:/other\n0::/\n"), 5);
}

Test(cpu_count, a_container_that_mounts_only_its_own_group_has_its_quota) {
    scratch_text("cpu/cpu.cfs_quota_us", "150000\n");
    scratch_text("cpu/cpu.cfs_period_us", "100000\n");
    cr_assert_eq(quota_for("2:cpu,cpuacct:/docker/0123abcd\n"), 2);
}

Test(cpu_count, unlimited_missing_and_damaged_files_set_no_quota) {
    cr_assert_eq(platform_cpu_quota(scratch_path("absent"), scratch_folder()), INT32_MAX);
    scratch_text("cpu/cpu.cfs_quota_us", "-1\n");
    scratch_text("cpu/cpu.cfs_period_us", "100000\n");
    const char *limits[] = {"max 100000\n", "", "100000 0\n", "100000", "9223372036854775807 1\n"};
    for (size_t i = 0; i < sizeof limits / sizeof *limits; i++) {
        scratch_text("cpu.max", limits[i]);
        cr_assert_eq(quota_for("\nnonsense\n5:cpu\n1:cpu:/\n0::/"), INT32_MAX, "%s", limits[i]);
    }
}

#ifdef __linux__
Test(cpu_count, the_default_thread_count_follows_affinity) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    cr_assert_eq(sched_setaffinity(0, sizeof one, &one), 0);
    cr_assert_eq(brume_context_defaults().threads, 1);
}
#endif
