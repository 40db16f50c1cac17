/* Child processes, and what is shared with them. A child starts as a copy of its parent, without
 * the parent's other threads. */
#ifndef QD_APP_OS_PROCESS_H
#define QD_APP_OS_PROCESS_H

#include "base/error.h"

/* All zero is not started. */
typedef struct qd_process {
    int child;    /* 0 once it has ended */
    int lifeline; /* the child ends when this closes, as it does however the parent dies */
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

/* Calls `work` in a child that prints nothing and is stopped after `most_ms`. If it finishes, the
 * `size` bytes at `data` are copied back. False, with errno set, if there can be no child. */
bool qd_process_try(void (*work)(void *), void *data, size_t size, double most_ms,
                    bool *is_stopped);

/* Zeroed, or NULL. Shared memory has no name, so it goes with the last process that holds it. */
void *qd_pages_allocate(size_t size, bool is_shared);
void qd_pages_free(void *pages, size_t size);

/* Wakes a thread or a child. All zero is closed, and ringing that does nothing. */
typedef struct qd_doorbell {
    bool is_open;
    int ends[2];
} qd_doorbell;

qd_status qd_doorbell_open(qd_doorbell *bell, qd_error *error);
void qd_doorbell_close(qd_doorbell *bell);
/* Never waits. */
void qd_doorbell_ring(const qd_doorbell *bell);
/* Sleeps for `most_ms`, or not at all once it has been rung since the last wait. */
void qd_doorbell_wait(const qd_doorbell *bell, double most_ms);

#endif
