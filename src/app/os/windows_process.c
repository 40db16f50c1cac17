/* Child processes on Windows. A rerun inherits handles, and finds their values in a briefing, whose
 * own handle is in its environment. */
#include "app/os/process.h"
#include "base/os/file.h"
#include "base/os/windows_calls.h"

#include <errno.h>
#include <math.h>
#include <mmsystem.h>
#include <stdlib.h>
#include <string.h>

#define BRIEFING_VARIABLE "QUADRILLE_BRIEFING"

enum {
    STREAM_COUNT = 3,
    NUMBER_SIZE = 32
};

typedef struct shared_handles {
    HANDLE pages, doorbell, files[QD_PROCESS_FILES];
} shared_handles;

typedef struct briefing {
    shared_handles shared;
    HANDLE ready; /* an event */
    bool is_done;
    char data[];
} briefing;

/* What the next child is to get. */
static shared_handles latest;

static SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};

static void *view_of(HANDLE mapping) {
    return MapViewOfFile(mapping, FILE_MAP_WRITE, 0, 0, 0);
}

static HANDLE create_mapping(size_t size) {
    return CreateFileMappingW(INVALID_HANDLE_VALUE, &inherited, PAGE_READWRITE, (DWORD)(size >> 32),
                              (DWORD)size, NULL);
}

/* NULL unless this is a rerun. */
static briefing *own_briefing(void) {
    static briefing *own;
    const char *text = getenv(BRIEFING_VARIABLE);
    if (own == NULL && text != NULL) {
        own = view_of((HANDLE)strtoull(text, NULL, 10)); /* NOLINT(performance-no-int-to-ptr) */
    }
    return own;
}

bool qd_process_is_rerun(void) {
    return own_briefing() != NULL;
}

bool qd_process_keep_input(void) {
    if (qd_process_is_rerun() || qd_file_of(stdin).is_regular) {
        return !qd_process_is_rerun() || fseek(stdin, 0, SEEK_SET) == 0;
    }
    FILE *copy = qd_file_temporary();
    if (copy == NULL) {
        return false;
    }
    char block[BUFSIZ];
    for (size_t count; !feof(stdin) && !ferror(stdin);) {
        count = fread(block, 1, sizeof block, stdin);
        fwrite(block, 1, count, copy);
    }
    const bool is_kept = !ferror(stdin) && fflush(copy) == 0 && !ferror(copy) &&
                         _dup2(_fileno(copy), _fileno(stdin)) == 0;
    fclose(copy);
    return is_kept && fseek(stdin, 0, SEEK_SET) == 0;
}

static HANDLE to_inherit(FILE *stream) {
    HANDLE copy = NULL;
    if (qd_file_of(stream).exists) {
        DuplicateHandle(GetCurrentProcess(), qd_handle_of(stream), GetCurrentProcess(), &copy, 0,
                        TRUE, DUPLICATE_SAME_ACCESS);
    }
    return copy;
}

static bool create_rerun(HANDLE mapping, bool is_silent, PROCESS_INFORMATION *made) {
    wchar_t program[QD_PATH_SIZE];
    char number[NUMBER_SIZE];
    snprintf(number, sizeof number, "%llu", (unsigned long long)(uintptr_t)mapping);
    HANDLE streams[STREAM_COUNT] = {to_inherit(stdin), is_silent ? NULL : to_inherit(stdout),
                                    is_silent ? NULL : to_inherit(stderr)};
    STARTUPINFOW start = {.cb = sizeof start,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput = streams[0],
                          .hStdOutput = streams[1],
                          .hStdError = streams[2]};
    /* With no console to share, it would be given a window of its own. */
    const DWORD flags =
        CREATE_SUSPENDED | (is_silent || GetConsoleCP() == 0 ? DETACHED_PROCESS : 0);
    wchar_t *line = _wcsdup(GetCommandLineW());
    const bool is_made =
        (line != NULL && GetModuleFileNameW(NULL, program, QD_PATH_SIZE) > 0 &&
         SetEnvironmentVariableA(BRIEFING_VARIABLE, number) &&
         CreateProcessW(program, line, NULL, NULL, TRUE, flags, NULL, NULL, &start, made)) ||
        qd_set_errno();
    SetEnvironmentVariableA(BRIEFING_VARIABLE, NULL);
    free(line);
    for (int i = 0; i < STREAM_COUNT; i++) {
        CloseHandle(streams[i]);
    }
    return is_made;
}

/* Returns once the child is ready or dead. The briefing is yours to unmap; NULL on failure. */
static briefing *rerun(qd_process *process, bool is_silent, const void *data, size_t size,
                       bool *is_ready) {
    HANDLE mapping = create_mapping(sizeof(briefing) + size);
    briefing *brief = view_of(mapping);
    if (brief == NULL) {
        CloseHandle(mapping);
        errno = ENOMEM;
        return NULL;
    }
    HANDLE ready = CreateEventW(&inherited, TRUE, FALSE, NULL);
    *brief = (briefing){.shared = latest, .ready = ready};
    memcpy(brief->data, data, size);
    PROCESS_INFORMATION made = {0};
    if (create_rerun(mapping, is_silent, &made)) {
        JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {
            .BasicLimitInformation.LimitFlags =
                JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION};
        process->child = made.hProcess;
        process->lifeline = CreateJobObjectW(NULL, NULL);
        SetInformationJobObject(process->lifeline, JobObjectExtendedLimitInformation, &limits,
                                sizeof limits);
        AssignProcessToJobObject(process->lifeline, process->child);
        ResumeThread(made.hThread);
        CloseHandle(made.hThread);
        *is_ready = WaitForMultipleObjects(2, (HANDLE[]){ready, process->child}, FALSE, INFINITE) ==
                    WAIT_OBJECT_0;
    } else {
        UnmapViewOfFile(brief);
        brief = NULL;
    }
    CloseHandle(ready);
    CloseHandle(mapping);
    return brief;
}

/* Whether it ended within that time. */
static bool reap(qd_process *process, DWORD most_ms) {
    if (WaitForSingleObject(process->child, most_ms) == WAIT_TIMEOUT) {
        return false;
    }
    DWORD status = 0;
    GetExitCodeProcess(process->child, &status);
    snprintf(process->failure, sizeof process->failure,
             status > UINT16_MAX ? "The physics process died of exception 0x%08lX."
                                 : "The physics process died with status %lu.",
             status);
    CloseHandle(process->child);
    CloseHandle(process->lifeline);
    process->child = NULL;
    return true;
}

/* Whether it had to be stopped. */
static bool end_within(qd_process *process, DWORD most_ms) {
    if (reap(process, most_ms)) {
        return false;
    }
    TerminateProcess(process->child, EXIT_FAILURE);
    return reap(process, INFINITE);
}

/* The parent decides when its child ends, and the job sees to it. */
static BOOL WINAPI leave_to_parent(DWORD event) {
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) {
        Sleep(INFINITE);
    }
    return TRUE;
}

qd_status qd_process_start(qd_process *process, bool (*prepare)(void *), void (*work)(void *),
                           void *user, qd_error *error) {
    if (qd_process_is_rerun()) {
        SetConsoleCtrlHandler(leave_to_parent, TRUE);
        const bool is_prepared = prepare(user);
        if (SetEvent(own_briefing()->ready) && is_prepared) {
            work(user);
        }
        _exit(EXIT_SUCCESS);
    }
    bool is_ready;
    const briefing *brief = rerun(process, false, "", 0, &is_ready);
    if (brief == NULL) {
        return QD_FAIL(error, QD_ERROR_SYSTEM, "cannot start the physics process: %s",
                       strerror(errno));
    }
    UnmapViewOfFile(brief);
    return is_ready ? QD_OK : QD_FAIL(error, QD_ERROR_SYSTEM, "%s", qd_process_failure(process));
}

const char *qd_process_failure(qd_process *process) {
    if (process->child != NULL) {
        reap(process, 0);
    }
    return process->failure[0] != '\0' ? process->failure : NULL;
}

void qd_process_end(qd_process *process) {
    if (process->child != NULL) {
        end_within(process, QD_PROCESS_GRACE_MS);
    }
}

qd_status qd_process_try(void (*work)(void *user, void *data), void *user, void *data, size_t size,
                         double most_ms, bool *is_stopped, qd_error *error) {
    briefing *brief = own_briefing();
    if (brief != NULL) {
        memcpy(data, brief->data, size);
        SetEvent(brief->ready);
        work(user, data);
        memcpy(brief->data, data, size);
        brief->is_done = true;
        _exit(EXIT_SUCCESS);
    }
    qd_process process = {0};
    bool is_ready;
    brief = rerun(&process, true, data, size, &is_ready);
    if (brief == NULL) {
        return QD_FAIL(error, QD_ERROR_SYSTEM, "cannot try the plugin: %s", strerror(errno));
    }
    *is_stopped = end_within(&process, (DWORD)qd_min(most_ms, INFINITE - 1)) && !brief->is_done;
    if (brief->is_done) {
        memcpy(data, brief->data, size);
    }
    UnmapViewOfFile(brief);
    return is_ready ? QD_OK
                    : QD_FAIL(error, QD_ERROR_SYSTEM,
                              "cannot try the plugin: the input could not be read a second time");
}

FILE *qd_process_file_open(uint32_t number) {
    if (qd_process_is_rerun()) {
        return qd_stream_over(own_briefing()->shared.files[number], "w+b");
    }
    FILE *file = qd_file_temporary();
    if (file != NULL) {
        latest.files[number] = qd_handle_of(file);
        SetHandleInformation(latest.files[number], HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    }
    return file;
}

void *qd_pages_allocate(size_t size, bool is_shared) {
    if (!is_shared) {
        return VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
    }
    if (qd_process_is_rerun()) {
        return view_of(own_briefing()->shared.pages);
    }
    CloseHandle(latest.pages); /* a view keeps its own pages */
    latest.pages = create_mapping(size);
    return view_of(latest.pages);
}

void qd_pages_free(void *pages, size_t size) {
    (void)size;
    if (!UnmapViewOfFile(pages)) {
        VirtualFree(pages, 0, MEM_RELEASE);
    }
}

/* An event. Waits are in steps of 16 ms unless finer ones are asked for. */
qd_status qd_doorbell_open(qd_doorbell *bell, qd_error *error) {
    bell->ends[0] = latest.doorbell = qd_process_is_rerun()
                                          ? own_briefing()->shared.doorbell
                                          : CreateEventW(&inherited, FALSE, FALSE, NULL);
    bell->is_open = bell->ends[0] != NULL;
    if (!bell->is_open) {
        return QD_FAIL_MEMORY(error);
    }
    timeBeginPeriod(1);
    return QD_OK;
}

void qd_doorbell_close(qd_doorbell *bell) {
    if (bell->is_open) {
        timeEndPeriod(1);
        CloseHandle(bell->ends[0]);
    }
}

void qd_doorbell_ring(const qd_doorbell *bell) {
    if (bell->is_open) {
        SetEvent(bell->ends[0]);
    }
}

void qd_doorbell_wait(const qd_doorbell *bell, double most_ms) {
    WaitForSingleObject(bell->ends[0], (DWORD)ceil(qd_max(most_ms, 0)));
}
