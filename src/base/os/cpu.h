/* What this processor can do. */
#ifndef QD_BASE_OS_CPU_H
#define QD_BASE_OS_CPU_H

#include <quadrille/base.h>

/* On Windows, gcc cannot align the stack for wide vectors, so it gets the portable kernels. */
#if defined(__x86_64__) && (!defined(_WIN32) || defined(__clang__))
#define QD_X86 1
#define QD_TARGET_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))
#define QD_TARGET_AVX512                                                                           \
    __attribute__((target("avx512f,avx512vl,avx512dq,avx512bw,bmi,bmi2,popcnt")))
#else
#define QD_X86 0
#endif

/* The widest kernels that are no wider than `wanted` and run here. Never QD_KERNELS_BEST. */
qd_kernels qd_cpu_kernels(qd_kernels wanted);

/* The cores that this process may use, by its affinity mask and CPU quota; at least 1. */
uint32_t qd_cpu_cores(void);

#endif
