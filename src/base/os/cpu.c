#include "base/os/cpu.h"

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
