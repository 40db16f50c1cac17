/* The clock and cores of Windows, which is all that libquadrille itself needs. */
#include "base/os/clock.h"
#include "base/os/cpu.h"
#include "base/os/file.h"

#include <errno.h>
#include <fcntl.h> /* brings the descriptor functions */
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

FILE *qd_file_open_at_once(const char *path) {
    return fopen(path, "rb");
}

qd_arrival qd_file_read_some(FILE *stream, char *bytes, size_t room, int wait_ms, size_t *count) {
    *count = 0;
    const HANDLE file = (HANDLE)_get_osfhandle(_fileno(stream));
    DWORD size = (DWORD)room;
    /* Such a pipe cannot be waited on. */
    for (int waited = 0; GetFileType(file) == FILE_TYPE_PIPE; waited++) {
        if (!PeekNamedPipe(file, NULL, 0, NULL, &size, NULL)) {
            return QD_ARRIVAL_END;
        }
        if (size > 0) {
            break;
        }
        if (waited >= wait_ms) {
            return QD_ARRIVAL_OPEN;
        }
        Sleep(1);
    }
    if (!ReadFile(file, bytes, size < room ? size : (DWORD)room, &size, NULL)) {
        errno = EIO;
        return QD_ARRIVAL_FAILED;
    }
    *count = size;
    return size > 0 ? QD_ARRIVAL_OPEN : QD_ARRIVAL_END;
}

bool qd_file_rewind(FILE *stream) {
    return _lseeki64(_fileno(stream), 0, SEEK_SET) == 0;
}
