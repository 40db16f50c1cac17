#include "base/os/cpu.h"

#include "base/compiler.h"
#include "base/os/cgroup.h"

#ifdef _WIN32
#include <windows.h>
#else
#include <sched.h>
#include <unistd.h>
#endif

static qd_kernels widest_kernels(void) {
#if QD_X86
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) {
        const bool wide = __builtin_cpu_supports("avx512vl") &&
                          __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
        return wide ? QD_KERNELS_AVX512 : QD_KERNELS_AVX2;
    }
#endif
    return QD_KERNELS_PORTABLE;
}

qd_kernels qd_cpu_kernels(qd_kernels wanted) {
    const qd_kernels widest = widest_kernels();
    return wanted == QD_KERNELS_BEST || wanted > widest ? widest : wanted;
}

static uint32_t allowed_cores(void) {
#ifdef _WIN32
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return (uint32_t)system.dwNumberOfProcessors;
#else
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        return (uint32_t)CPU_COUNT(&allowed);
    }
#endif
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 1 ? (uint32_t)online : 1;
#endif
}

uint32_t qd_cpu_cores(void) {
#ifdef __linux__
    return qd_min_u32(allowed_cores(), qd_cgroup_cores(""));
#else
    return allowed_cores();
#endif
}
