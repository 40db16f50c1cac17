/* Threads on Windows. */
#include "base/os/thread.h"
#include "base/os/windows_calls.h"

#include <math.h>
#include <process.h>
#include <stdlib.h>

enum {
    STACK_BYTES = 8 << 20 /* as on Linux */
};

typedef struct call {
    void *(*body)(void *);
    void *argument;
} call;

static unsigned __stdcall run(void *given) {
    const call own = *(call *)given;
    free(given);
    own.body(own.argument);
    return 0;
}

bool qd_thread_start(qd_thread *thread, void *(*body)(void *), void *argument) {
    call *given = malloc(sizeof *given);
    if (given == NULL) {
        return false;
    }
    *given = (call){body, argument};
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    thread->handle = (HANDLE)_beginthreadex(NULL, STACK_BYTES, run, given,
                                            STACK_SIZE_PARAM_IS_A_RESERVATION, &thread->id);
    if (thread->handle == NULL) {
        free(given);
    }
    return thread->handle != NULL;
}

void qd_thread_join(qd_thread thread) {
    WaitForSingleObject(thread.handle, INFINITE);
    CloseHandle(thread.handle);
}

qd_thread qd_thread_self(void) {
    return (qd_thread){.id = GetCurrentThreadId()};
}

bool qd_thread_is_self(qd_thread thread) {
    return thread.id == GetCurrentThreadId();
}

void qd_thread_work_in_background(void) {
    SetThreadPriorityBoost(GetCurrentThread(), TRUE); /* true turns the boost off */
}

void qd_thread_yield(void) {
    SwitchToThread();
}

void qd_thread_sleep_ms(double ms) {
    Sleep((DWORD)ceil(ms));
}

void qd_monitor_init(qd_monitor *monitor) {
    InitializeSRWLock((SRWLOCK *)&monitor->mutex);
    InitializeConditionVariable((CONDITION_VARIABLE *)&monitor->changed);
}

void qd_monitor_destroy(qd_monitor *monitor) {
    (void)monitor; /* it holds nothing of the system's */
}

void qd_monitor_lock(qd_monitor *monitor) {
    AcquireSRWLockExclusive((SRWLOCK *)&monitor->mutex);
}

void qd_monitor_unlock(qd_monitor *monitor) {
    ReleaseSRWLockExclusive((SRWLOCK *)&monitor->mutex);
}

void qd_monitor_wait(qd_monitor *monitor) {
    SleepConditionVariableSRW((CONDITION_VARIABLE *)&monitor->changed, (SRWLOCK *)&monitor->mutex,
                              INFINITE, 0);
}

void qd_monitor_wake_all(qd_monitor *monitor) {
    WakeAllConditionVariable((CONDITION_VARIABLE *)&monitor->changed);
}
