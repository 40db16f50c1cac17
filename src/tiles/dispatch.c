#include "tiles/dispatch.h"

#include "base/error.h"
#include "base/jobs.h"
#include "base/os/system.h"
#include "base/os/thread.h"
#include "tiles/searcher.h"

enum {
    LEAST_BUDGET = 8,
    WORK_BETWEEN_POLLS = 1 << 15,
    PATH_TILES_A_UNIT = 4 /* handing a path over is work too */
};

typedef struct lane {
    qd_dispatch *dispatch;
    qd_searcher *searcher;
    qd_lane_task task;
    qd_lane_task task_before; /* this round */
    bool holds_task;          /* the searcher stands exactly where `task` says */
    qd_status status;         /* of its latest round */
    qd_search_totals totals;  /* likewise */
    bool is_due;              /* its part of the round waits for a thread; guarded by the monitor */
    qd_thread thread;
} lane;

struct qd_dispatch {
    qd_dispatch_def def;
    qd_memory *memory;
    uint32_t lane_count, thread_count;
    lane lanes[QD_MAX_SEARCH_WORKERS];
    qd_search_totals totals;
    uint64_t round_budget; /* of each lane */
    qd_monitor monitor;    /* guards what follows */
    uint32_t busy_lanes;
    bool is_open; /* the threads' latest round is still to be closed */
    bool is_owed; /* it failed, and was undone */
    bool is_quitting;
};

static void drop_task(lane *self) {
    self->task = (qd_lane_task){QD_NO_AGENT, 0};
    self->holds_task = false;
}

static qd_status load_task(lane *self) {
    const qd_agent *agent = &self->dispatch->def.agents[self->task.agent];
    qd_path_def request = self->dispatch->def.search;
    request.start = agent->origin;
    request.goal = agent->goal;
    QD_TRY(qd_searcher_begin(self->searcher, &request, NULL));
    QD_TRY(qd_searcher_run(self->searcher, self->task.work, NULL));
    self->holds_task = true;
    return QD_OK;
}

static qd_status search(lane *self, uint64_t budget) {
    const qd_dispatch_def *def = &self->dispatch->def;
    if (!self->holds_task) {
        QD_TRY(load_task(self));
    }
    QD_TRY(qd_searcher_run(self->searcher, budget, NULL));
    const qd_path *path = qd_searcher_path(self->searcher);
    self->totals.work += path->work - self->task.work + path->tile_count / PATH_TILES_A_UNIT;
    self->task.work = path->work;
    if (path->state != QD_PATH_SEARCHING) {
        qd_agent *agent = &def->agents[self->task.agent];
        qd_route_follow(&agent->route, path, def->leg_capacity);
        agent->state = QD_AGENT_WALKING;
        agent->has_new_path = true;
        self->totals.size += qd_budget_estimate(agent);
        drop_task(self);
    }
    return QD_OK;
}

static qd_status serve(lane *self, const qd_interrupt *interrupt) {
    const qd_dispatch_def *def = &self->dispatch->def;
    const uint64_t budget = self->dispatch->round_budget;
    uint32_t place = (uint32_t)(self - self->dispatch->lanes);
    self->task_before = self->task;
    self->totals = (qd_search_totals){0};
    while (self->totals.work < budget) {
        if (self->task.agent == QD_NO_AGENT) {
            if (place >= def->queue->count) {
                break;
            }
            self->task.agent = def->queue->items[place];
            def->agents[self->task.agent].state = QD_AGENT_SEARCHING;
            place += self->dispatch->lane_count;
        }
        if (self->totals.work >= WORK_BETWEEN_POLLS && qd_interrupt_requested(interrupt)) {
            return QD_INTERRUPTED;
        }
        const uint64_t left = budget - self->totals.work;
        QD_TRY(search(self, left < WORK_BETWEEN_POLLS ? left : WORK_BETWEEN_POLLS));
    }
    return QD_OK;
}

static void take_back(qd_agent *agent, qd_agent_state state) {
    agent->state = state;
    agent->has_new_path = false;
    qd_route_stand(&agent->route, agent->route.tile);
}

static void undo_round(qd_dispatch *dispatch) {
    const qd_dispatch_def *def = &dispatch->def;
    for (uint32_t place = 0; place < def->queue->count; place++) {
        take_back(&def->agents[def->queue->items[place]], QD_AGENT_WAITING);
    }
    for (lane *each = dispatch->lanes; each < dispatch->lanes + dispatch->lane_count; each++) {
        each->task = each->task_before;
        each->holds_task = false;
        if (each->task.agent != QD_NO_AGENT) {
            take_back(&def->agents[each->task.agent], QD_AGENT_SEARCHING);
        }
    }
}

/* Drops from the queue the agents that the lanes took, or undoes the round if a lane failed. */
static qd_status close_round(qd_dispatch *dispatch) {
    for (uint32_t i = 0; i < dispatch->lane_count; i++) {
        if (dispatch->lanes[i].status != QD_OK) {
            undo_round(dispatch);
            return dispatch->lanes[i].status;
        }
    }
    for (uint32_t i = 0; i < dispatch->lane_count; i++) {
        dispatch->totals.work += dispatch->lanes[i].totals.work;
        dispatch->totals.size += dispatch->lanes[i].totals.size;
    }
    qd_u32_array *queue = dispatch->def.queue;
    uint32_t kept = 0;
    for (uint32_t place = 0; place < queue->count; place++) {
        queue->items[kept] = queue->items[place];
        kept += dispatch->def.agents[queue->items[place]].state == QD_AGENT_WAITING;
    }
    queue->count = kept;
    return QD_OK;
}

/* Each lane's; 0 if nobody waits. */
static uint64_t budget_for_round(const qd_dispatch *dispatch) {
    const qd_dispatch_def *def = &dispatch->def;
    uint32_t backlog = def->queue->count;
    for (uint32_t i = 0; i < dispatch->lane_count; i++) {
        backlog += dispatch->lanes[i].task.agent != QD_NO_AGENT;
    }
    if (backlog == 0 || def->pattern == QD_PATTERN_BLOCKING) {
        return backlog == 0 ? 0 : UINT64_MAX;
    }
    if (!def->is_adaptive) {
        return def->budget;
    }
    const double work =
        qd_budget_for_step(dispatch->totals, def->agents, def->agent_count, backlog);
    const uint32_t busy_lanes = qd_min_u32(backlog, dispatch->lane_count);
    return (uint64_t)qd_min(LEAST_BUDGET + work / busy_lanes, def->budget);
}

static qd_status run_round_here(qd_dispatch *dispatch) {
    dispatch->round_budget = budget_for_round(dispatch);
    for (uint32_t i = 0; i < dispatch->lane_count; i++) {
        dispatch->lanes[i].status = serve(&dispatch->lanes[i], &dispatch->def.interrupt);
    }
    return close_round(dispatch);
}

/* Serves one lane that is due, if there is one: `first`, or else another whose worker has not yet
 * woken, and may be short of a core. Call with the monitor locked. */
static bool serve_due_lane(qd_dispatch *dispatch, uint32_t first) {
    for (uint32_t i = 0; i < dispatch->lane_count; i++) {
        lane *due = &dispatch->lanes[(first + i) % dispatch->lane_count];
        if (due->is_due) {
            due->is_due = false;
            qd_monitor_unlock(&dispatch->monitor);
            due->status = serve(due, &(qd_interrupt){0});
            qd_monitor_lock(&dispatch->monitor);
            if (--dispatch->busy_lanes == 0) {
                qd_monitor_wake_all(&dispatch->monitor);
            }
            return true;
        }
    }
    return false;
}

static void *work(void *argument) {
    const lane *self = argument;
    qd_thread_work_in_background();
    qd_dispatch *dispatch = self->dispatch;
    qd_monitor_lock(&dispatch->monitor);
    while (!dispatch->is_quitting) {
        if (!serve_due_lane(dispatch, (uint32_t)(self - dispatch->lanes))) {
            qd_monitor_wait(&dispatch->monitor);
        }
    }
    qd_monitor_unlock(&dispatch->monitor);
    return NULL;
}

static bool is_offloaded(const qd_dispatch *dispatch) {
    return dispatch->def.pattern == QD_PATTERN_OFFLOADED ||
           dispatch->def.pattern == QD_PATTERN_POOL;
}

qd_status qd_dispatch_before_walking(qd_dispatch *dispatch) {
    return is_offloaded(dispatch) ? QD_OK : run_round_here(dispatch);
}

void qd_dispatch_after_walking(qd_dispatch *dispatch) {
    dispatch->round_budget = is_offloaded(dispatch) ? budget_for_round(dispatch) : 0;
    if (dispatch->round_budget == 0) {
        return;
    }
    qd_monitor_lock(&dispatch->monitor);
    for (uint32_t i = 0; i < dispatch->lane_count; i++) {
        dispatch->lanes[i].is_due = true;
    }
    dispatch->busy_lanes = dispatch->lane_count;
    dispatch->is_open = true;
    /* With no threads the round is served here. It closes at the same step, with the same result.
     */
    while (!QD_OFFERS_THREADS && serve_due_lane(dispatch, 0)) {
    }
    qd_monitor_unlock(&dispatch->monitor);
    qd_monitor_wake_all(&dispatch->monitor);
}

void qd_dispatch_wait(qd_dispatch *dispatch) {
    qd_monitor_lock(&dispatch->monitor);
    while (dispatch->busy_lanes > 0) {
        if (dispatch->lane_count == 1 || !serve_due_lane(dispatch, 0)) {
            qd_monitor_wait(&dispatch->monitor);
        }
    }
    if (dispatch->is_open) {
        dispatch->is_open = false;
        dispatch->is_owed = close_round(dispatch) != QD_OK;
    }
    qd_monitor_unlock(&dispatch->monitor);
}

qd_status qd_dispatch_finish(qd_dispatch *dispatch) {
    qd_dispatch_wait(dispatch);
    if (dispatch->is_owed) {
        QD_TRY(run_round_here(dispatch));
        dispatch->is_owed = false;
    }
    return QD_OK;
}

static void recall_unless(qd_dispatch *dispatch, bool (*carries_on)(const lane *self)) {
    qd_u32_array *queue = dispatch->def.queue;
    for (uint32_t i = dispatch->lane_count; i-- > 0;) {
        lane *each = &dispatch->lanes[i];
        if (each->task.agent != QD_NO_AGENT && (carries_on == NULL || !carries_on(each))) {
            memmove(queue->items + 1, queue->items, queue->count++ * sizeof *queue->items);
            queue->items[0] = each->task.agent;
            dispatch->def.agents[each->task.agent].state = QD_AGENT_WAITING;
            drop_task(each);
        }
    }
    dispatch->is_owed = false;
}

void qd_dispatch_recall(qd_dispatch *dispatch) {
    recall_unless(dispatch, NULL);
}

/* After a round was undone, a searcher must be brought back to show what its search has read. If
 * memory runs out, the search counts as affected. */
void qd_dispatch_before_change(qd_dispatch *dispatch) {
    for (lane *each = dispatch->lanes; each < dispatch->lanes + dispatch->lane_count; each++) {
        if (each->task.agent != QD_NO_AGENT && !each->holds_task) {
            (void)load_task(each);
        }
    }
}

static bool is_unaffected(const lane *self) {
    return self->holds_task && qd_searcher_keep_up(self->searcher);
}

void qd_dispatch_after_change(qd_dispatch *dispatch) {
    recall_unless(dispatch, is_unaffected);
}

static bool is_connected(const lane *self) {
    const qd_dispatch_def *def = &self->dispatch->def;
    const qd_agent *agent = &def->agents[self->task.agent];
    return qd_tilemap_connects(def->map, agent->origin, agent->goal);
}

void qd_dispatch_recall_cut_off(qd_dispatch *dispatch) {
    recall_unless(dispatch, is_connected);
}

void qd_dispatch_withdraw(qd_dispatch *dispatch, uint32_t agent) {
    qd_u32_array *queue = dispatch->def.queue;
    for (uint32_t place = 0; place < queue->count; place++) {
        if (queue->items[place] == agent) {
            queue->count--;
            memmove(&queue->items[place], &queue->items[place + 1],
                    (queue->count - place) * sizeof *queue->items);
        }
    }
    for (uint32_t i = 0; i < dispatch->lane_count; i++) {
        if (dispatch->lanes[i].task.agent == agent) {
            drop_task(&dispatch->lanes[i]);
        }
    }
    dispatch->is_owed = false;
}

static qd_status start_lanes(qd_dispatch *dispatch, qd_error *error) {
    const qd_dispatch_def *def = &dispatch->def;
    const qd_allocator allocator = qd_memory_allocator(dispatch->memory);
    const bool has_threads = QD_OFFERS_THREADS && is_offloaded(dispatch);
    for (lane *each = dispatch->lanes; each < dispatch->lanes + dispatch->lane_count; each++) {
        each->dispatch = dispatch;
        drop_task(each);
        QD_TRY(qd_searcher_create(def->map, &allocator, &each->searcher, error));
        /* A search that was saved just after it was cut off must be restored as it stood. */
        each->searcher->trusts_ends = true;
        if (!qd_searcher_prepare(each->searcher, def->search.search)) {
            return QD_FAIL_MEMORY(error);
        }
        if (has_threads && !qd_thread_start(&each->thread, work, each)) {
            return QD_FAIL(error, QD_ERROR_SYSTEM, "the system would not start a search worker");
        }
        dispatch->thread_count += has_threads;
    }
    return QD_OK;
}

qd_status qd_dispatch_create(const qd_dispatch_def *def, qd_memory *memory, qd_dispatch **dispatch,
                             qd_error *error) {
    qd_dispatch *made = qd_allocate(memory, 1, sizeof *made);
    if (made == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    made->def = *def;
    made->memory = memory;
    made->lane_count = def->pattern == QD_PATTERN_POOL ? def->workers : 1;
    qd_monitor_init(&made->monitor);
    const qd_status status = start_lanes(made, error);
    if (status != QD_OK) {
        qd_dispatch_destroy(made);
        return status;
    }
    *dispatch = made;
    return QD_OK;
}

void qd_dispatch_destroy(qd_dispatch *dispatch) {
    if (dispatch == NULL) {
        return;
    }
    qd_monitor_lock(&dispatch->monitor);
    dispatch->is_quitting = true;
    qd_monitor_wake_all(&dispatch->monitor);
    qd_monitor_unlock(&dispatch->monitor);
    for (uint32_t i = 0; i < dispatch->thread_count; i++) {
        qd_thread_join(dispatch->lanes[i].thread);
    }
    for (uint32_t i = 0; i < dispatch->lane_count; i++) {
        qd_searcher_destroy(dispatch->lanes[i].searcher);
    }
    qd_monitor_destroy(&dispatch->monitor);
    qd_free(dispatch->memory, dispatch);
}

qd_search_totals *qd_dispatch_totals(qd_dispatch *dispatch) {
    return &dispatch->totals;
}

uint32_t qd_dispatch_lane_count(const qd_dispatch *dispatch) {
    return dispatch->lane_count;
}

qd_lane_task qd_dispatch_task(const qd_dispatch *dispatch, uint32_t lane_index) {
    return dispatch->lanes[lane_index].task;
}

qd_status qd_dispatch_resume(qd_dispatch *dispatch, uint32_t lane_index, qd_lane_task task) {
    dispatch->lanes[lane_index].task = task;
    return load_task(&dispatch->lanes[lane_index]);
}

const qd_searcher *qd_dispatch_searcher(const qd_dispatch *dispatch, uint32_t lane_index) {
    return dispatch->lanes[lane_index].searcher;
}
