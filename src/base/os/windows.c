/* The clock and cores of Windows. */
#include "base/os/clock.h"
#include "base/os/cpu.h"
#include "base/os/windows_calls.h"

double qd_clock_ms(void) {
    LARGE_INTEGER ticks;
    LARGE_INTEGER ticks_a_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&ticks_a_second);
    return 1e3 * (double)ticks.QuadPart / (double)ticks_a_second.QuadPart;
}

uint32_t qd_cpu_cores(void) {
    DWORD_PTR allowed = 0;
    DWORD_PTR all;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
    /* The mask is empty in a process that spans several groups of 64. */
    return allowed != 0 ? (uint32_t)__builtin_popcountll(allowed) : QD_MAX_LANES;
}
