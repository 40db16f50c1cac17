#include "app/playback/hosts/process.h"

#include "app/playback/hosts/runner.h"
#include "base/error.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    GRACE_MS = 10000 /* enough to finish saving a large scene */
};

/* True if a byte came, and false if the other end closed. */
static bool await_byte(int descriptor) {
    char byte;
    ssize_t count;
    do {
        count = read(descriptor, &byte, 1);
    } while (count < 0 && errno == EINTR);
    return count == 1;
}

/* On a thread of its own, since the player may be deep in a step or a file. */
static void *end_with_parent(void *lifeline) {
    (void)await_byte(*(const int *)lifeline);
    _exit(EXIT_SUCCESS);
}

static _Noreturn void be_child(const qd_host_def *def, qd_exchange *exchange, int doorbell,
                               int lifeline) {
    /* Ctrl-C reaches both processes, and it is for the window to act on. */
    (void)signal(SIGINT, SIG_IGN);
    (void)signal(SIGTERM, SIG_DFL);
    qd_error *error = &exchange->start_error;
    qd_runner runner = {0};
    qd_thread watcher;
    if (qd_thread_start(&watcher, end_with_parent, &lifeline)) {
        error->status = qd_runner_open(&runner, def, exchange, error);
    } else {
        qd_error_set(error, QD_ERROR_SYSTEM, "the physics process cannot start a thread");
    }
    if (write(lifeline, "", 1) == 1 && error->status == QD_OK) {
        qd_runner_loop(&runner, doorbell);
    }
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
    qd_text text = qd_text_over(process->failure, sizeof process->failure);
    if (WIFSIGNALED(how)) {
        qd_text_add(&text, "The physics process died of signal %d (%s).", WTERMSIG(how),
                    strsignal(WTERMSIG(how)));
    } else {
        qd_text_add(&text, "The physics process died with status %d.", WEXITSTATUS(how));
    }
    close(process->lifeline);
    process->child = 0;
}

qd_status qd_process_start(qd_process *process, const qd_host_def *def, qd_exchange *exchange,
                           int doorbell, qd_error *error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0) {
        return QD_FAIL(error, QD_ERROR_SYSTEM, "cannot reach a physics process: %s",
                       strerror(errno));
    }
    const pid_t child = fork();
    const int fork_errno = errno;
    if (child == 0) {
        close(ends[0]);
        be_child(def, exchange, doorbell, ends[1]);
    }
    close(ends[1]);
    if (child < 0) {
        close(ends[0]);
        return QD_FAIL(error, QD_ERROR_SYSTEM, "cannot start the physics process: %s",
                       strerror(fork_errno));
    }
    process->child = child;
    process->lifeline = ends[0];
    if (!await_byte(process->lifeline)) {
        reap(process, 0);
        return QD_FAIL(error, QD_ERROR_SYSTEM, "%s", process->failure);
    }
    const qd_error *outcome = &exchange->start_error;
    return outcome->status == QD_OK ? QD_OK
                                    : QD_FAIL(error, outcome->status, "%s", outcome->message);
}

const char *qd_process_failure(qd_process *process) {
    if (process->child != 0) {
        reap(process, WNOHANG);
    }
    return process->failure[0] != '\0' ? process->failure : NULL;
}

void qd_process_end(qd_process *process) {
    for (int ms = 0; ms < GRACE_MS && process->child != 0; ms++) {
        qd_thread_sleep_ms(1);
        reap(process, WNOHANG);
    }
    if (process->child != 0) {
        (void)kill(process->child, SIGKILL);
        reap(process, 0);
    }
}
