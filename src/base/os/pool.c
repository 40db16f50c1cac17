/* Worker threads that take lanes from the caller. A step has several phases of well under a
 * millisecond, so workers spin briefly between them rather than pay for a wake-up each time. */
#include "base/error.h"
#include "base/memory.h"
#include "base/os/clock.h"
#include "base/os/cpu.h"
#include "base/os/thread.h"

static const double SPIN_MS = 0.3;
/* A longer wait may mean that the thread waited for needs this very core. */
static const double YIELD_AFTER_MS = 0.02;

typedef struct worker {
    qd_pool *pool;
    qd_thread thread;
    uint32_t lane; /* the one it tries first, so that a lane's data stays in one core's cache */
} worker;

struct qd_pool {
    qd_memory memory;
    qd_monitor monitor;
    worker workers[QD_MAX_LANES - 1];
    uint32_t worker_count;
    double spin_ms;
    qd_task_fn *task;
    void *context;
    _Atomic(uint64_t) waiting_lanes; /* one bit a lane; whoever clears it runs it */
    atomic_uint unfinished;
    atomic_uint sleepers;
    atomic_bool closing;
};

static bool worker_has_news(qd_pool *pool) {
    return atomic_load(&pool->waiting_lanes) != 0 || atomic_load(&pool->closing);
}

static bool all_finished(qd_pool *pool) {
    return atomic_load(&pool->unfinished) == 0;
}

static void wait_until(qd_pool *pool, bool (*ready)(qd_pool *)) {
    const double start = qd_clock_ms();
    while (!ready(pool)) {
        const double waited = qd_clock_ms() - start;
        if (waited < pool->spin_ms) {
            if (waited > YIELD_AFTER_MS) {
                qd_thread_yield();
            }
            continue;
        }
        qd_monitor_lock(&pool->monitor);
        atomic_fetch_add(&pool->sleepers, 1);
        while (!ready(pool)) {
            qd_monitor_wait(&pool->monitor);
        }
        atomic_fetch_sub(&pool->sleepers, 1);
        qd_monitor_unlock(&pool->monitor);
        return;
    }
}

static void wake_sleepers(qd_pool *pool) {
    if (atomic_load(&pool->sleepers) > 0) {
        qd_monitor_lock(&pool->monitor);
        qd_monitor_wake_all(&pool->monitor);
        qd_monitor_unlock(&pool->monitor);
    }
}

static void run_waiting_lanes(qd_pool *pool, uint32_t preferred) {
    for (uint64_t waiting; (waiting = atomic_load(&pool->waiting_lanes)) != 0;) {
        const uint32_t lane =
            (waiting >> preferred) & 1 ? preferred : (uint32_t)__builtin_ctzll(waiting);
        const uint64_t bit = (uint64_t)1 << lane;
        if ((atomic_fetch_and(&pool->waiting_lanes, ~bit) & bit) != 0) {
            pool->task(pool->context, lane);
            if (atomic_fetch_sub(&pool->unfinished, 1) == 1) {
                wake_sleepers(pool);
            }
        }
    }
}

static void *work(void *argument) {
    const worker *self = argument;
    while (!atomic_load(&self->pool->closing)) {
        wait_until(self->pool, worker_has_news);
        run_waiting_lanes(self->pool, self->lane);
    }
    return NULL;
}

static void run(void *user, qd_task_fn *task, void *context, uint32_t count) {
    qd_pool *pool = user;
    if (count == 0) {
        return;
    }
    pool->task = task;
    pool->context = context;
    atomic_store(&pool->unfinished, count);
    atomic_store(&pool->waiting_lanes, UINT64_MAX >> (QD_MAX_LANES - count));
    wake_sleepers(pool);
    run_waiting_lanes(pool, 0);
    wait_until(pool, all_finished);
}

qd_status qd_pool_create(uint32_t threads, const qd_allocator *allocator, qd_pool **pool,
                         qd_error *error) {
    *pool = NULL;
    if (threads > QD_MAX_LANES) {
        return QD_FAIL(error, QD_ERROR_LIMIT, "%u threads is past the limit of %d", threads,
                       QD_MAX_LANES);
    }
    qd_pool *made = qd_object_allocate(allocator, sizeof *made);
    if (made == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    const uint32_t cores = qd_cpu_cores();
    threads = threads > 0 ? threads : qd_min_u32(cores, QD_MAX_LANES);
    /* With more threads than cores, a spinning one holds up the one it waits for. */
    made->spin_ms = threads <= cores ? SPIN_MS : 0;
    qd_monitor_init(&made->monitor);
    for (; made->worker_count + 1 < threads; made->worker_count++) {
        worker *next = &made->workers[made->worker_count];
        *next = (worker){.pool = made, .lane = made->worker_count + 1};
        if (!qd_thread_start(&next->thread, work, next)) {
            qd_pool_destroy(made);
            return QD_FAIL(error, QD_ERROR_SYSTEM, "the system would not start %u threads",
                           threads);
        }
    }
    *pool = made;
    return QD_OK;
}

void qd_pool_destroy(qd_pool *pool) {
    if (pool == NULL) {
        return;
    }
    atomic_store(&pool->closing, true);
    wake_sleepers(pool);
    for (uint32_t i = 0; i < pool->worker_count; i++) {
        qd_thread_join(pool->workers[i].thread);
    }
    qd_monitor_destroy(&pool->monitor);
    qd_object_free(pool);
}

qd_jobs qd_pool_jobs(qd_pool *pool) {
    return (qd_jobs){run, pool, pool->worker_count + 1};
}
