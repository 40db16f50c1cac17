/* The clock and cores of Windows, which is all that libquadrille itself needs. */
#include "base/os/clock.h"
#include "base/os/cpu.h"

#include <windows.h>

double qd_clock_ms(void) {
    LARGE_INTEGER ticks;
    LARGE_INTEGER ticks_a_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&ticks_a_second);
    return 1e3 * (double)ticks.QuadPart / (double)ticks_a_second.QuadPart;
}

uint32_t qd_cpu_cores(void) {
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return (uint32_t)system.dwNumberOfProcessors;
}
