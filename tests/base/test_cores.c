/* How many cores a process may use, from control-group files laid out as Linux has them. */
#include "base/os/cgroup.h"
#include "support/test.h"

#include <ftw.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define SELF "proc/self/cgroup"
#define TOP "sys/fs/cgroup/"

typedef struct file {
    const char *name, *text;
} file;

static void write_file(const char *root, file wanted) {
    char path[256];
    snprintf(path, sizeof path, "%s/%s", root, wanted.name);
    for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/')) != NULL;) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    FILE *stream = fopen(path, "w");
    assert_non_null(stream);
    fputs(wanted.text, stream);
    assert_int_equal(fclose(stream), 0);
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *walk) {
    return remove(path);
}

static void the_tightest_quota_counts(void **state) {
    static const struct {
        uint32_t cores;
        file files[5];
    } cases[] = {{2, {{SELF, "0::/\n"}, {TOP "cpu.max", "200000 100000\n"}}},
                 {2, {{SELF, "0::/\n"}, {TOP "cpu.max", "150000 100000\n"}}},
                 {1, {{SELF, "0::/\n"}, {TOP "cpu.max", "1000 100000\n"}}},
                 {3,
                  {{SELF, "0::/pods/pod/game\n"},
                   {TOP "pods/pod/game/cpu.max", "max 100000\n"},
                   {TOP "pods/pod/cpu.max", "300000 100000\n"},
                   {TOP "pods/cpu.max", "800000 100000\n"}}},
                 {2,
                  {{SELF, "5:memory:/docker/1f\n4:cpu,cpuacct:/docker/1f\n0::/\n"},
                   {TOP "cpu/cpu.cfs_quota_us", "100000\n"},
                   {TOP "cpu/cpu.cfs_period_us", "50000\n"}}},
                 {UINT32_MAX,
                  {{SELF, "3:cpuset:/other\n1:cpu:/\n"},
                   {TOP "cpu/cpu.cfs_quota_us", "-1\n"},
                   {TOP "cpu/cpu.cfs_period_us", "100000\n"},
                   {TOP "cpu/other/cpu.cfs_quota_us", "100000\n"},
                   {TOP "cpu/other/cpu.cfs_period_us", "100000\n"}}},
                 {UINT32_MAX, {{SELF, "0::/\n"}, {TOP "cpu.max", "max 100000\n"}}},
                 {UINT32_MAX, {{SELF, "\nnonsense\n0::\n"}, {TOP "cpu.max", "5 0\n"}}},
                 {UINT32_MAX, {{NULL, NULL}}}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char root[] = "/tmp/quadrille-test-XXXXXX";
        assert_non_null(mkdtemp(root));
        for (size_t f = 0; f < 5 && cases[i].files[f].name != NULL; f++) {
            write_file(root, cases[i].files[f]);
        }
        const uint32_t cores = qd_cgroup_cores(root);
        assert_int_equal(nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS), 0);
        assert_int_equal(cores, cases[i].cores);
    }
}

static void a_default_pool_keeps_to_the_affinity_mask(void **state) {
#ifdef __linux__
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    qd_pool *pool;
    assert_ok(qd_pool_create(0, NULL, &pool, NULL));
    assert_int_equal(qd_pool_jobs(pool).lanes, 1);
    qd_pool_destroy(pool);
#else
    skip();
#endif
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_tightest_quota_counts),
                                       cmocka_unit_test(a_default_pool_keeps_to_the_affinity_mask)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
