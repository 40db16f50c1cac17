/* What the files for Windows share. */
#ifndef QD_BASE_OS_WINDOWS_CALLS_H
#define QD_BASE_OS_WINDOWS_CALLS_H

#include "base/os/system.h"

#include <fcntl.h> /* brings the descriptor functions */
#include <stdbool.h>
#include <stdio.h>

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* False, with errno set, if it is too long or not UTF-8. */
bool qd_wide_path(const char *path, wchar_t wide[QD_PATH_SIZE]);

/* Sets errno from the latest call that failed, and gives false. */
bool qd_set_errno(void);

/* Takes over `file`, which may be that of a failed call. `mode` is "rb", "wb" or "w+b". */
FILE *qd_stream_over(HANDLE file, const char *mode);

static inline HANDLE qd_handle_of(FILE *stream) {
    return (HANDLE)_get_osfhandle(_fileno(stream)); /* NOLINT(performance-no-int-to-ptr) */
}

#endif
