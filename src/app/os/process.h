/* Child processes, and what is shared with them. A child starts as a copy of its parent, without
 * the parent's other threads.
 *
 * Windows cannot copy a process, so there the child is a rerun of the same command line. The calls
 * that made the parent's latest shared pages, doorbell and files give it those same ones, and its
 * first call to start a child is where it becomes that child. */
#ifndef QD_APP_OS_PROCESS_H
#define QD_APP_OS_PROCESS_H

#include "base/error.h"

#include <stdio.h>

enum {
    QD_PROCESS_GRACE_MS = 10000, /* enough to finish saving a large scene */
    QD_PROCESS_FILES = 2
};

#ifdef _WIN32
typedef void *qd_system_handle;
#else
typedef int qd_system_handle;
#endif

/* Whether this is such a rerun, which should go straight to that call. */
bool qd_process_is_rerun(void);
/* Lets reruns read standard input again, even from a pipe. False, with errno set, on failure. */
bool qd_process_keep_input(void);

/* All zero is not started. */
typedef struct qd_process {
    qd_system_handle child; /* 0 once it has ended */
    qd_system_handle
        lifeline; /* the child ends when this closes, as it does however the parent dies */
    char failure[QD_MESSAGE_SIZE];
} qd_process;

/* Starts the physics process. It calls `prepare`, which this waits for, and if that succeeds,
 * `work`. It leaves Ctrl-C to its parent. */
qd_status qd_process_start(qd_process *process, bool (*prepare)(void *), void (*work)(void *),
                           void *user, qd_error *error);
/* NULL while it lives; after that, a sentence on how it died. */
const char *qd_process_failure(qd_process *process);
/* Waits for a child that has been asked to stop, and kills one that does not soon. */
void qd_process_end(qd_process *process);

/* Calls `work` in a child that prints nothing and is stopped after `most_ms`. The `size` bytes at
 * `data`, which hold no pointers, are copied to it, and back if it finishes. */
qd_status qd_process_try(void (*work)(void *user, void *data), void *user, void *data, size_t size,
                         double most_ms, bool *is_stopped, qd_error *error);

/* A temporary file to share, numbered below QD_PROCESS_FILES. NULL, with errno set, on failure. */
FILE *qd_process_file_open(uint32_t number);

/* Zeroed, or NULL. Shared memory has no name, so it goes with the last process that holds it. */
void *qd_pages_allocate(size_t size, bool is_shared);
void qd_pages_free(void *pages, size_t size);

/* Wakes a thread or a child. All zero is closed, and ringing that does nothing. */
typedef struct qd_doorbell {
    bool is_open;
    qd_system_handle ends[2];
} qd_doorbell;

qd_status qd_doorbell_open(qd_doorbell *bell, qd_error *error);
void qd_doorbell_close(qd_doorbell *bell);
/* Never waits. */
void qd_doorbell_ring(const qd_doorbell *bell);
/* Sleeps for `most_ms`, or not at all once it has been rung since the last wait. */
void qd_doorbell_wait(const qd_doorbell *bell, double most_ms);

#endif
