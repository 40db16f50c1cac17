/* A runner in a child process that cannot outlive its parent. */
#ifndef QD_APP_PLAYBACK_HOSTS_PROCESS_H
#define QD_APP_PLAYBACK_HOSTS_PROCESS_H

#include "app/playback/hosts/exchange.h"
#include "app/playback/hosts/host.h"

#include <sys/types.h>

/* All zero is not started. */
typedef struct qd_process {
    pid_t child;  /* 0 once it has ended */
    int lifeline; /* the child ends when this closes, as it does however the parent dies */
    char failure[QD_NAME_SIZE];
} qd_process;

/* Returns once the first frame is in `exchange`, which must be shared. */
qd_status qd_process_start(qd_process *process, const qd_host_def *def, qd_exchange *exchange,
                           int doorbell, qd_error *error);

/* As qd_host_failure. */
const char *qd_process_failure(qd_process *process);

/* Call once the exchange is stopping. Kills a child that does not end soon by itself. */
void qd_process_end(qd_process *process);

#endif
