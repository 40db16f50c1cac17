/* The console, its Ctrl+C, the arguments and plugins on Windows. */
#include "app/os/leftovers.h"
#include "app/os/program.h"
#include "base/os/file.h"
#include "base/os/windows_calls.h"

#include <shellapi.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    CLOSED_PIPE_STATUS = 141, /* as a shell gives for SIGPIPE */
    ABORT_STATUS = 3
};

/* A process has one console, so these are global. */
static atomic_bool is_end_deferred, is_asked_to_end;
static bool is_from_desktop;
static UINT first_code_page; /* 0 with no console */

static void send_text(const char *text) {
    WriteFile(qd_handle_of(stderr), text, (DWORD)strlen(text), &(DWORD){0}, NULL);
}

/* The console outlives the program. */
static void restore_console(void) {
    fflush(stdout);
    SetConsoleOutputCP(first_code_page);
}

/* Takes no lock, since another thread may hold any. */
static void tidy_and_end(DWORD status) {
    const char *text = qd_leftovers_remove();
    if (text != NULL) {
        send_text(text);
    }
    SetConsoleOutputCP(first_code_page);
    TerminateProcess(GetCurrentProcess(), status);
}

/* On a thread of its own. While there is a window, SDL takes Ctrl+C first. */
static BOOL WINAPI take_console_event(DWORD event) {
    if (event == CTRL_C_EVENT || !is_end_deferred) {
        tidy_and_end(STATUS_CONTROL_C_EXIT);
    }
    is_asked_to_end = true;
    Sleep(INFINITE); /* returning would end the program before it has finished its files */
    return TRUE;
}

static void prepare_console(void) {
    first_code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    DWORD mode;
    if (GetConsoleMode(qd_handle_of(stderr), &mode)) {
        SetConsoleMode(qd_handle_of(stderr), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    }
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    /* A console would get each byte alone, which is slow and can split a character. */
    setvbuf(stdout, NULL, _IOFBF, BUFSIZ);
    setvbuf(stderr, NULL, _IONBF, 0);
    SetConsoleCtrlHandler(take_console_event, TRUE);
}

/* They last as long as the program. With no memory, the ones in the old code page stay. */
static void take_wide_arguments(int *argc, char ***argv) {
    int count = 0;
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &count);
    size_t room = 3 * wcslen(GetCommandLineW()) + (size_t)count;
    char **words = wide != NULL ? calloc(1, ((size_t)count + 1) * sizeof *words + room) : NULL;
    if (words != NULL) {
        char *next = (char *)(words + count + 1);
        for (int i = 0; i < count; i++) {
            words[i] = next;
            next += WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, next, (int)room, NULL, NULL);
            room -= (size_t)(next - words[i]);
        }
        *argc = count;
        *argv = words;
    }
    LocalFree(wide);
}

/* Explorer says how to show the window, and the program has a console to itself, or none. */
static bool was_opened_from_desktop(void) {
    STARTUPINFOW start;
    GetStartupInfoW(&start);
    DWORD sharers[2];
    return (start.dwFlags & STARTF_USESHOWWINDOW) != 0 && GetConsoleProcessList(sharers, 2) < 2 &&
           (qd_is_terminal(stdout) || !qd_file_of(stdout).exists) &&
           (qd_is_terminal(stderr) || !qd_file_of(stderr).exists);
}

/* Explorer may start a program there, from a zip or "Open with", and nothing could be saved. */
static void leave_system_folder(void) {
    wchar_t current[MAX_PATH] = L"";
    wchar_t system_folder[MAX_PATH] = L"";
    const wchar_t *home = _wgetenv(L"USERPROFILE");
    GetCurrentDirectoryW(MAX_PATH, current);
    if (GetSystemDirectoryW(system_folder, MAX_PATH) > 0 && home != NULL &&
        _wcsicmp(current, system_folder) == 0) {
        SetCurrentDirectoryW(home);
    }
}

void qd_program_start(int *argc, char ***argv) {
    is_from_desktop = was_opened_from_desktop();
    if (is_from_desktop) {
        leave_system_folder();
    }
    prepare_console();
    atexit(restore_console);
    take_wide_arguments(argc, argv);
}

void qd_program_fail(const char *message) {
    if (ferror(stdout) && qd_file_of(stdout).is_pipe) {
        tidy_and_end(CLOSED_PIPE_STATUS);
    }
    wchar_t wide[QD_MESSAGE_SIZE];
    if (is_from_desktop &&
        MultiByteToWideChar(CP_UTF8, 0, message, -1, wide, QD_MESSAGE_SIZE) > 0) {
        MessageBoxW(NULL, wide, L"Quadrille", MB_ICONERROR | MB_SETFOREGROUND);
    }
}

/* isatty is true of NUL as well. */
bool qd_is_terminal(FILE *stream) {
    return GetConsoleMode(qd_handle_of(stream), &(DWORD){0});
}

static bool send_streams_to(const char *device) {
    return freopen(device, "w+b", stdout) != NULL && freopen(device, "w+b", stderr) != NULL;
}

void qd_terminal_show(bool is_shown) {
    if (!is_from_desktop || is_shown == qd_is_terminal(stdout)) {
        return;
    }
    if (is_shown && AllocConsole() && send_streams_to("CONOUT$")) {
        prepare_console();
    } else if (!is_shown && freopen("NUL", "rb", stdin) != NULL && send_streams_to("NUL")) {
        FreeConsole();
    }
}

bool qd_may_have_desktop(void) {
    return true;
}

void qd_signals_remove_file(const char *dropped, const char *added) {
    qd_leftovers_swap_file(dropped, added);
}

const char *qd_signals_print(const char *text) {
    return qd_leftovers_swap_text(text);
}

bool qd_signals_ask_to_end(void) {
    is_end_deferred = true;
    return is_asked_to_end;
}

static LONG WINAPI report_crash(EXCEPTION_POINTERS *crash) {
    send_text(QD_PLUGIN_CRASH);
    tidy_and_end(crash->ExceptionRecord->ExceptionCode);
    return EXCEPTION_EXECUTE_HANDLER;
}

static void report_abort(int number) {
    (void)number;
    send_text(QD_PLUGIN_CRASH);
    tidy_and_end(ABORT_STATUS);
}

static const char *why_not_loaded(const char *path, DWORD cause) {
    if (!qd_file_exists(path)) {
        return "there is no such file";
    }
    switch (cause) {
    case ERROR_MOD_NOT_FOUND:
    case ERROR_PROC_NOT_FOUND:
        return "a library that it needs is missing; put that beside it";
    case ERROR_DLL_INIT_FAILED:
        return "it failed as it started";
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION:
        return "it may not be read";
    default:
        return "it is not a 64-bit DLL";
    }
}

qd_status qd_plugin_load(const char *path, const char *name, const void **symbol, qd_error *error) {
    SetErrorMode(SEM_FAILCRITICALERRORS);
    SetUnhandledExceptionFilter(report_crash);
    /* abort makes an ordinary call of it, so the rules for a signal handler do not apply. */
    void (*const on_abort)(int) = report_abort;
    signal(SIGABRT, on_abort);
    /* With less than a whole path, Windows would search its own folders. */
    wchar_t given[QD_PATH_SIZE];
    wchar_t whole[QD_PATH_SIZE] = L"";
    HMODULE library =
        qd_wide_path(path, given) && GetFullPathNameW(given, QD_PATH_SIZE, whole, NULL) > 0
            ? LoadLibraryExW(whole, NULL, LOAD_WITH_ALTERED_SEARCH_PATH)
            : NULL;
    if (library == NULL) {
        const DWORD cause = GetLastError();
        return QD_FAIL(error, QD_ERROR_SYSTEM, "cannot load the plugin: %s: %s", path,
                       why_not_loaded(path, cause));
    }
    const FARPROC address = GetProcAddress(library, name);
    memcpy((void *)symbol, (const void *)&address, sizeof *symbol);
    return QD_OK;
}
