/* Files on Windows. Each is opened so that others may go on writing, renaming or removing it. */
#include "base/os/clock.h"
#include "base/os/file.h"
#include "base/os/windows_calls.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    PIPE_BYTES = 1 << 20,
    PERMISSIONS_SIZE = 4096,
    REPLACE_TRIES = 20,
    REPLACE_PAUSE_MS = 25
};

static const double SPIN_MS = 0.2;

bool qd_set_errno(void) {
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_INVALID_NAME:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
        errno = ENOENT;
        break;
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
    case ERROR_WRITE_PROTECT:
        errno = EACCES;
        break;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        errno = ENOSPC;
        break;
    case ERROR_FILENAME_EXCED_RANGE:
    case ERROR_INSUFFICIENT_BUFFER:
        errno = ENAMETOOLONG;
        break;
    case ERROR_NO_UNICODE_TRANSLATION:
        errno = EILSEQ;
        break;
    default:
        errno = EIO;
    }
    return false;
}

bool qd_wide_path(const char *path, wchar_t wide[QD_PATH_SIZE]) {
    return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, QD_PATH_SIZE) > 0 ||
           qd_set_errno();
}

FILE *qd_stream_over(HANDLE file, const char *mode) {
    if (file == INVALID_HANDLE_VALUE) {
        qd_set_errno();
        return NULL;
    }
    const int descriptor = _open_osfhandle((intptr_t)file, _O_BINARY);
    FILE *stream = descriptor >= 0 ? _fdopen(descriptor, mode) : NULL;
    if (descriptor < 0) {
        CloseHandle(file);
    } else if (stream == NULL) {
        _close(descriptor);
    }
    return stream;
}

static HANDLE open_wide(const wchar_t *path, DWORD access, DWORD creation, DWORD flags,
                        void *permissions) {
    SECURITY_ATTRIBUTES security = {sizeof security, permissions, FALSE};
    return CreateFileW(path, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                       &security, creation, flags, NULL);
}

static HANDLE open_handle(const char *path, DWORD access, DWORD creation, DWORD flags) {
    wchar_t wide[QD_PATH_SIZE];
    return qd_wide_path(path, wide) ? open_wide(wide, access, creation, flags, NULL)
                                    : INVALID_HANDLE_VALUE;
}

static bool is_pipe_name(const char *path) {
    return _strnicmp(path, "\\\\.\\pipe\\", 9) == 0 || _strnicmp(path, "//./pipe/", 9) == 0;
}

/* Pipes and devices have no numbers, so each is the same only as its own handle. */
static qd_file_facts facts_of(HANDLE file, uint64_t unnumbered) {
    const DWORD type = GetFileType(file);
    BY_HANDLE_FILE_INFORMATION disk;
    if (type != FILE_TYPE_DISK || !GetFileInformationByHandle(file, &disk)) {
        return (qd_file_facts){.exists = type != FILE_TYPE_UNKNOWN,
                               .device = UINT64_MAX,
                               .number = unnumbered,
                               .is_pipe = type == FILE_TYPE_PIPE};
    }
    return (qd_file_facts){.exists = true,
                           .is_regular = (disk.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) == 0,
                           .size = (uint64_t)disk.nFileSizeHigh << 32 | disk.nFileSizeLow,
                           .device = disk.dwVolumeSerialNumber,
                           .number = (uint64_t)disk.nFileIndexHigh << 32 | disk.nFileIndexLow};
}

qd_file_facts qd_file_at(const char *path) {
    /* Opening a pipe to ask would use it up. */
    if (is_pipe_name(path)) {
        return (qd_file_facts){.exists = true, .device = UINT64_MAX, .is_pipe = true};
    }
    HANDLE file = open_handle(path, 0, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    if (file == INVALID_HANDLE_VALUE) {
        /* The console opens only for reading or for writing. */
        return (qd_file_facts){.exists = _stricmp(path, "CON") == 0, .device = UINT64_MAX};
    }
    const qd_file_facts facts = facts_of(file, 0);
    CloseHandle(file);
    return facts;
}

qd_file_facts qd_file_of(FILE *stream) {
    HANDLE file = qd_handle_of(stream);
    return facts_of(file, (uintptr_t)file);
}

static DWORD attributes_of(const char *path) {
    wchar_t wide[QD_PATH_SIZE];
    return qd_wide_path(path, wide) ? GetFileAttributesW(wide) : INVALID_FILE_ATTRIBUTES;
}

bool qd_file_exists(const char *path) {
    return is_pipe_name(path) || attributes_of(path) != INVALID_FILE_ATTRIBUTES;
}

bool qd_file_read_link(const char *path, char link[QD_PATH_SIZE]) {
    const DWORD attributes = attributes_of(path);
    if (attributes == INVALID_FILE_ATTRIBUTES || (attributes & FILE_ATTRIBUTE_REPARSE_POINT) == 0) {
        return false;
    }
    wchar_t wide[QD_PATH_SIZE];
    HANDLE file = open_handle(path, 0, OPEN_EXISTING, 0);
    const DWORD length = GetFinalPathNameByHandleW(file, wide, QD_PATH_SIZE, 0);
    CloseHandle(file);
    /* A file that a cloud service keeps has that attribute too, and leads to itself. */
    return length > 0 && length < QD_PATH_SIZE &&
           WideCharToMultiByte(CP_UTF8, 0, wide, -1, link, QD_PATH_SIZE, NULL, NULL) > 0 &&
           strcmp(link, path) != 0;
}

static FILE *open_to_read(const char *path, bool waits) {
    wchar_t wide[QD_PATH_SIZE];
    if (is_pipe_name(path) && qd_wide_path(path, wide)) {
        HANDLE made = CreateNamedPipeW(wide, PIPE_ACCESS_INBOUND | FILE_FLAG_FIRST_PIPE_INSTANCE,
                                       PIPE_REJECT_REMOTE_CLIENTS, 1, 0, PIPE_BYTES, 0, NULL);
        if (made != INVALID_HANDLE_VALUE) {
            if (waits) {
                ConnectNamedPipe(made, NULL);
            }
            return qd_stream_over(made, "rb");
        }
    }
    return qd_stream_over(open_handle(path, GENERIC_READ, OPEN_EXISTING, 0), "rb");
}

FILE *qd_file_open(const char *path, bool writes) {
    FILE *stream = writes ? qd_stream_over(open_handle(path, GENERIC_WRITE, CREATE_ALWAYS, 0), "wb")
                          : open_to_read(path, true);
    if (stream == NULL && errno == EACCES) {
        const DWORD attributes = attributes_of(path);
        const bool is_folder =
            attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
        errno = is_folder ? EISDIR : EACCES;
    }
    return stream;
}

FILE *qd_file_open_at_once(const char *path) {
    return open_to_read(path, false);
}

void qd_file_remove(const char *path) {
    wchar_t wide[QD_PATH_SIZE];
    if (qd_wide_path(path, wide)) {
        DeleteFileW(wide);
    }
}

/* tmpfile would use the root of the drive, where few may write. */
FILE *qd_file_temporary(void) {
    wchar_t folder[MAX_PATH + 1];
    wchar_t path[MAX_PATH];
    if (GetTempPathW(MAX_PATH + 1, folder) == 0 || GetTempFileNameW(folder, L"qd", 0, path) == 0) {
        qd_set_errno();
        return NULL;
    }
    return qd_stream_over(open_wide(path, GENERIC_READ | GENERIC_WRITE, CREATE_ALWAYS,
                                    FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, NULL),
                          "w+b");
}

void qd_text_stream_open(qd_text_stream *gathered) {
    *gathered = (qd_text_stream){.stream = qd_file_temporary()};
}

char *qd_text_stream_close(qd_text_stream *gathered) {
    FILE *stream = gathered->stream;
    if (stream == NULL) {
        return NULL;
    }
    const bool is_whole = fseek(stream, 0, SEEK_SET) == 0 && !ferror(stream);
    const size_t length = qd_file_of(stream).size;
    char *text = is_whole ? calloc(length + 1, 1) : NULL;
    if (text != NULL && fread(text, 1, length, stream) != length) {
        free(text);
        text = NULL;
    }
    fclose(stream);
    return text;
}

FILE *qd_file_create_for(const char *target, char temporary[QD_PATH_SIZE]) {
    wchar_t wide[QD_PATH_SIZE];
    if (!qd_wide_path(target, wide)) {
        return NULL;
    }
    HANDLE old = open_wide(wide, GENERIC_WRITE, OPEN_EXISTING, 0, NULL);
    if (old != INVALID_HANDLE_VALUE) {
        CloseHandle(old);
    } else if (GetLastError() != ERROR_FILE_NOT_FOUND) {
        qd_set_errno();
        return NULL;
    }
    _Alignas(void *) char permissions[PERMISSIONS_SIZE];
    const bool has_permissions = GetFileSecurityW(wide, DACL_SECURITY_INFORMATION, permissions,
                                                  sizeof permissions, &(DWORD){0});
    const size_t room = QD_PATH_SIZE - strlen(temporary);
    if ((size_t)snprintf(temporary + QD_PATH_SIZE - room, room, "-%lu-%.0f.tmp",
                         GetCurrentProcessId(), qd_clock_ms() * 1e4) >= room ||
        !qd_wide_path(temporary, wide)) {
        errno = ENAMETOOLONG;
        return NULL;
    }
    return qd_stream_over(
        open_wide(wide, GENERIC_WRITE, CREATE_NEW, 0, has_permissions ? permissions : NULL), "wb");
}

bool qd_file_replace(FILE *stream, const char *temporary, const char *target) {
    wchar_t from[QD_PATH_SIZE];
    wchar_t to[QD_PATH_SIZE];
    if (!FlushFileBuffers(qd_handle_of(stream)) || !qd_wide_path(temporary, from) ||
        !qd_wide_path(target, to)) {
        return qd_set_errno();
    }
    /* A virus scanner or an indexer may have either file open for a moment. */
    for (int tries = 1; !MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING); tries++) {
        qd_set_errno();
        if (errno != EACCES || tries == REPLACE_TRIES) {
            return false;
        }
        Sleep(REPLACE_PAUSE_MS);
    }
    return true;
}

/* Such a pipe cannot be waited on. True if reading it would give bytes, its end or a failure. */
static bool poll_pipe(HANDLE pipe, int wait_ms) {
    for (const double start = qd_clock_ms();;) {
        DWORD waiting = 0;
        const bool is_seen = PeekNamedPipe(pipe, NULL, 0, NULL, &waiting, NULL);
        /* Those two errors mean that no writer has come yet. */
        if (is_seen ? waiting > 0
                    : GetLastError() != ERROR_BAD_PIPE && GetLastError() != ERROR_PIPE_LISTENING) {
            return true;
        }
        const double waited = qd_clock_ms() - start;
        if (waited >= wait_ms) {
            return false;
        }
        Sleep(waited < SPIN_MS ? 0U : 1U); /* a pipe holds little, so more is often on its way */
    }
}

qd_arrival qd_file_read_some(FILE *stream, char *bytes, size_t room, int wait_ms, size_t *count) {
    *count = 0;
    HANDLE file = qd_handle_of(stream);
    if (GetFileType(file) == FILE_TYPE_PIPE && !poll_pipe(file, wait_ms)) {
        return QD_ARRIVAL_OPEN;
    }
    DWORD size = 0;
    if (!ReadFile(file, bytes, (DWORD)room, &size, NULL) && GetLastError() != ERROR_BROKEN_PIPE) {
        qd_set_errno();
        return QD_ARRIVAL_FAILED;
    }
    *count = size;
    return size > 0 ? QD_ARRIVAL_OPEN : QD_ARRIVAL_END;
}

bool qd_file_rewind(FILE *stream) {
    return _lseeki64(_fileno(stream), 0, SEEK_SET) == 0;
}
