/* Processes, signals, plugins and terminals on Linux and other POSIX systems. */
#include "app/os/leftovers.h"
#include "app/os/process.h"
#include "app/os/program.h"
#include "base/os/file.h"
#include "base/os/thread.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

static const double LONGEST_ALARM_MS = 1e10;

/* A process has one set of signal handlers, so these are global. */
static atomic_bool is_end_deferred, is_asked_to_end;

/* Safe in a signal handler. */
static bool send_text(int descriptor, const char *text) {
    return write(descriptor, text, strlen(text)) > 0;
}

static void tidy_and_end(int number) {
    const char *text = qd_leftovers_remove();
    if (text != NULL) {
        send_text(STDERR_FILENO, text);
    }
    signal(number, SIG_DFL);
    raise(number);
}

static void report_crash(int number) {
    send_text(STDERR_FILENO, QD_PLUGIN_CRASH);
    tidy_and_end(number);
}

static void note_termination(int number) {
    (void)number;
    is_asked_to_end = true;
}

/* The list ends with 0. Leaves alone a signal that is ignored or that the window handles. */
static void catch_signals(const int *numbers, void (*handler)(int)) {
    for (; *numbers != 0; numbers++) {
        struct sigaction action;
        if (sigaction(*numbers, NULL, &action) == 0 && action.sa_handler == SIG_DFL) {
            action.sa_handler = handler;
            sigaction(*numbers, &action, NULL);
        }
    }
}

static const int ENDING_SIGNALS[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE, 0};

void qd_program_start(int *argc, char ***argv) { /* NOLINT(readability-non-const-parameter) */
    (void)argc, (void)argv;
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_IGN);
}

void qd_program_fail(const char *message) {
    (void)message;
}

void qd_signals_remove_file(const char *dropped, const char *added) {
    catch_signals(ENDING_SIGNALS, tidy_and_end);
    qd_leftovers_swap_file(dropped, added);
}

const char *qd_signals_print(const char *text) {
    if (text != NULL) {
        catch_signals(ENDING_SIGNALS, tidy_and_end);
    }
    return qd_leftovers_swap_text(text);
}

bool qd_signals_ask_to_end(void) {
    if (!atomic_exchange(&is_end_deferred, true)) {
        signal(SIGTERM, note_termination);
    }
    return is_asked_to_end;
}

bool qd_is_terminal(FILE *stream) {
    return isatty(fileno(stream));
}

void qd_terminal_show(bool is_shown) {
    (void)is_shown;
}

bool qd_may_have_desktop(void) {
#ifdef __linux__
    return getenv("DISPLAY") != NULL || getenv("WAYLAND_DISPLAY") != NULL;
#else
    return true;
#endif
}

qd_status qd_plugin_load(const char *path, const char *name, const void **symbol, qd_error *error) {
    /* Without a slash, dlopen would search the system's folders and not this one. */
    char located[QD_PATH_SIZE];
    snprintf(located, sizeof located, "%s%s", strchr(path, '/') != NULL ? "" : "./", path);
    catch_signals((const int[]){SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, 0}, report_crash);
    void *library = dlopen(located, RTLD_NOW | RTLD_LOCAL);
    if (library == NULL) {
        return QD_FAIL(error, QD_ERROR_SYSTEM, "cannot load the plugin: %s", dlerror());
    }
    *symbol = dlsym(library, name);
    return QD_OK;
}

bool qd_process_is_rerun(void) {
    return false;
}

bool qd_process_keep_input(void) {
    return true;
}

FILE *qd_process_file_open(uint32_t number) {
    (void)number;
    return qd_file_temporary();
}

/* As fork, and gives each process its end of a line to the other. */
static pid_t fork_with_line(int *line) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0) {
        return -1;
    }
    const pid_t child = fork();
    const int cause = errno;
    *line = ends[child == 0];
    close(ends[child != 0]);
    if (child < 0) {
        close(*line);
    }
    errno = cause;
    return child;
}

/* False if the other end closed first. */
static bool receive(int line, void *bytes, size_t size) {
    ssize_t count;
    do {
        count = recv(line, bytes, size, MSG_WAITALL);
    } while (count < 0 && errno == EINTR);
    return count == (ssize_t)size;
}

/* On a thread of its own, since the child may be deep in a step or a file. */
static void *end_with_parent(void *lifeline) {
    (void)receive(*(const int *)lifeline, &(char){0}, 1);
    _exit(EXIT_SUCCESS);
}

static void reap(qd_process *process, int options) {
    int how = 0;
    pid_t ended;
    do {
        ended = waitpid(process->child, &how, options);
    } while (ended < 0 && errno == EINTR);
    if (ended == 0) {
        return;
    }
    if (WIFSIGNALED(how)) {
        snprintf(process->failure, sizeof process->failure,
                 "The physics process died of signal %d (%s).", WTERMSIG(how),
                 strsignal(WTERMSIG(how)));
    } else {
        snprintf(process->failure, sizeof process->failure,
                 "The physics process died with status %d.", WEXITSTATUS(how));
    }
    close(process->lifeline);
    process->child = 0;
}

qd_status qd_process_start(qd_process *process, bool (*prepare)(void *), void (*work)(void *),
                           void *user, qd_error *error) {
    const pid_t child = fork_with_line(&process->lifeline);
    if (child < 0) {
        return QD_FAIL(error, QD_ERROR_SYSTEM, "cannot start the physics process: %s",
                       strerror(errno));
    }
    if (child == 0) {
        signal(SIGINT, SIG_IGN);
        signal(SIGTERM, SIG_DFL);
        qd_thread watcher;
        if (!qd_thread_start(&watcher, end_with_parent, &process->lifeline)) {
            _exit(EXIT_FAILURE);
        }
        const bool is_ready = prepare(user);
        if (send_text(process->lifeline, ".") && is_ready) {
            work(user);
        }
        _exit(EXIT_SUCCESS);
    }
    process->child = child;
    if (!receive(process->lifeline, &(char){0}, 1)) {
        reap(process, 0);
        return QD_FAIL(error, QD_ERROR_SYSTEM, "%s", process->failure);
    }
    return QD_OK;
}

const char *qd_process_failure(qd_process *process) {
    if (process->child != 0) {
        reap(process, WNOHANG);
    }
    return process->failure[0] != '\0' ? process->failure : NULL;
}

void qd_process_end(qd_process *process) {
    for (int ms = 0; ms < QD_PROCESS_GRACE_MS && process->child != 0; ms++) {
        qd_thread_sleep_ms(1);
        reap(process, WNOHANG);
    }
    if (process->child != 0) {
        kill(process->child, SIGKILL);
        reap(process, 0);
    }
}

qd_status qd_process_try(void (*work)(void *user, void *data), void *user, void *data, size_t size,
                         double most_ms, bool *is_stopped, qd_error *error) {
    int line;
    const pid_t child = fork_with_line(&line);
    if (child < 0) {
        return QD_FAIL(error, QD_ERROR_SYSTEM, "cannot try the plugin: %s", strerror(errno));
    }
    if (child == 0) {
        close(STDOUT_FILENO);
        close(STDERR_FILENO);
        const double seconds = qd_min(most_ms, LONGEST_ALARM_MS) / 1000;
        const struct itimerval alarm_time = {
            .it_value = {(time_t)seconds, (suseconds_t)(1e6 * (seconds - floor(seconds)))}};
        signal(SIGALRM, SIG_DFL);
        setitimer(ITIMER_REAL, &alarm_time, NULL);
        work(user, data);
        _exit(write(line, data, size) < 0);
    }
    (void)receive(line, data, size);
    close(line);
    int how = 0;
    *is_stopped = waitpid(child, &how, 0) == child && WIFSIGNALED(how) && WTERMSIG(how) == SIGALRM;
    return QD_OK;
}

void *qd_pages_allocate(size_t size, bool is_shared) {
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE,
                       MAP_ANONYMOUS | (is_shared ? MAP_SHARED : MAP_PRIVATE), -1, 0);
    return pages != MAP_FAILED ? pages : NULL;
}

void qd_pages_free(void *pages, size_t size) {
    munmap(pages, size);
}

/* A pipe. The ringer keeps the reading end open too, so ringing a dead child raises no signal. */
qd_status qd_doorbell_open(qd_doorbell *bell, qd_error *error) {
    bell->is_open = pipe(bell->ends) == 0;
    if (!bell->is_open || fcntl(bell->ends[0], F_SETFL, O_NONBLOCK) != 0 ||
        fcntl(bell->ends[1], F_SETFL, O_NONBLOCK) != 0) {
        return QD_FAIL(error, QD_ERROR_SYSTEM, "cannot make a pipe: %s", strerror(errno));
    }
    return QD_OK;
}

void qd_doorbell_close(qd_doorbell *bell) {
    if (bell->is_open) {
        close(bell->ends[0]);
        close(bell->ends[1]);
    }
}

void qd_doorbell_ring(const qd_doorbell *bell) {
    if (bell->is_open) {
        send_text(bell->ends[1], "."); /* if the pipe is full, it has rings enough */
    }
}

void qd_doorbell_wait(const qd_doorbell *bell, double most_ms) {
    if (most_ms > 0) {
        poll(&(struct pollfd){.fd = bell->ends[0], .events = POLLIN}, 1, (int)ceil(most_ms));
    }
    char rings[256];
    while (read(bell->ends[0], rings, sizeof rings) == sizeof rings) {
    }
}
