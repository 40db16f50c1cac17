/* Threads. But for Windows, they are pthreads, because C11's thrd_create crashes under gcc 12's
 * ThreadSanitizer and OpenMP gives false races. */
#ifndef QD_BASE_OS_THREAD_H
#define QD_BASE_OS_THREAD_H

#include "base/os/system.h"

#include <stdbool.h>

#ifdef _WIN32

/* As below. The types are spelt out, to keep the names in windows.h from every other file. */
typedef struct qd_thread {
    void *handle;
    unsigned id;
} qd_thread;

typedef struct qd_monitor {
    void *mutex, *changed;
} qd_monitor;

bool qd_thread_start(qd_thread *thread, void *(*body)(void *), void *argument);
void qd_thread_join(qd_thread thread);
qd_thread qd_thread_self(void);
bool qd_thread_is_self(qd_thread thread);
void qd_thread_work_in_background(void);
void qd_thread_yield(void);
void qd_thread_sleep_ms(double ms);
void qd_monitor_init(qd_monitor *monitor);
void qd_monitor_destroy(qd_monitor *monitor);
void qd_monitor_lock(qd_monitor *monitor);
void qd_monitor_unlock(qd_monitor *monitor);
void qd_monitor_wait(qd_monitor *monitor);
void qd_monitor_wake_all(qd_monitor *monitor);

#else

#include <pthread.h>
#include <sched.h>
#include <time.h>

typedef pthread_t qd_thread;

/* A mutex with the one condition that its users wait on. */
typedef struct qd_monitor {
    pthread_mutex_t mutex;
    pthread_cond_t changed;
} qd_monitor;

static inline bool qd_thread_start(qd_thread *thread, void *(*body)(void *), void *argument) {
    return pthread_create(thread, NULL, body, argument) == 0;
}

static inline void qd_thread_join(qd_thread thread) {
    pthread_join(thread, NULL);
}

static inline qd_thread qd_thread_self(void) {
    return pthread_self();
}

static inline bool qd_thread_is_self(qd_thread thread) {
    return pthread_equal(pthread_self(), thread);
}

static inline void qd_thread_work_in_background(void) {
#if defined(SCHED_BATCH) && QD_OFFERS_THREADS
    /* Otherwise a waking worker may take the core from the step that woke it. */
    pthread_setschedparam(pthread_self(), SCHED_BATCH, &(struct sched_param){0});
#endif
}

static inline void qd_thread_yield(void) {
    sched_yield();
}

static inline void qd_thread_sleep_ms(double ms) {
    const long long nanoseconds = (long long)(ms * 1e6);
    const struct timespec span = {(time_t)(nanoseconds / 1000000000),
                                  (long)(nanoseconds % 1000000000)};
    nanosleep(&span, NULL);
}

static inline void qd_monitor_init(qd_monitor *monitor) {
    pthread_mutex_init(&monitor->mutex, NULL);
    pthread_cond_init(&monitor->changed, NULL);
}

static inline void qd_monitor_destroy(qd_monitor *monitor) {
    pthread_cond_destroy(&monitor->changed);
    pthread_mutex_destroy(&monitor->mutex);
}

static inline void qd_monitor_lock(qd_monitor *monitor) {
    pthread_mutex_lock(&monitor->mutex);
}

static inline void qd_monitor_unlock(qd_monitor *monitor) {
    pthread_mutex_unlock(&monitor->mutex);
}

/* Call with the lock held, in a loop: it can return for no reason. */
static inline void qd_monitor_wait(qd_monitor *monitor) {
    pthread_cond_wait(&monitor->changed, &monitor->mutex);
}

static inline void qd_monitor_wake_all(qd_monitor *monitor) {
    pthread_cond_broadcast(&monitor->changed);
}

#endif
#endif
