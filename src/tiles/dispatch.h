/* Serves a queue of agents with paths, a round at a time, under any of the four patterns.
 *
 * A lane is a searcher. In a round, lane i of n spends one budget: on the search that it has under
 * way, then on places i, i + n, i + 2n... of the queue. That is fixed before the round begins, so
 * threads cannot change the result, and no two lanes touch one agent. The patterns differ only in
 * the number of lanes, their budget, and whether the round runs on threads. */
#ifndef QD_TILES_DISPATCH_H
#define QD_TILES_DISPATCH_H

#include "tiles/budget.h"

#define QD_NO_AGENT UINT32_MAX

/* All that there is to say of a search under way: doing that much again restores it. */
typedef struct qd_lane_task {
    uint32_t agent;
    uint64_t work;
} qd_lane_task;

typedef struct qd_dispatch_def {
    const qd_tilemap *map;
    qd_agent *agents;
    uint32_t agent_count;
    qd_u32_array *queue; /* the waiting agents, oldest first */
    uint32_t leg_capacity;
    qd_path_def search; /* but for its ends */
    qd_pattern pattern;
    uint32_t workers, budget;
    bool is_adaptive; /* a round spends only as much of the budget as the queue calls for */
    qd_interrupt interrupt;
} qd_dispatch_def;

typedef struct qd_dispatch qd_dispatch;

qd_status qd_dispatch_create(const qd_dispatch_def *def, qd_memory *memory, qd_dispatch **dispatch,
                             qd_error *error);
void qd_dispatch_destroy(qd_dispatch *dispatch);

/* With no threads, runs a round now; if that fails, nothing has changed. */
qd_status qd_dispatch_before_walking(qd_dispatch *dispatch);
/* With threads, starts a round. Until it is waited for, leave alone all that the def points to. */
void qd_dispatch_after_walking(qd_dispatch *dispatch);
/* Returns once no thread is at work. Safe from many threads at once. */
void qd_dispatch_wait(qd_dispatch *dispatch);
/* Waits, and does again here a round that ran out of memory on its threads. */
qd_status qd_dispatch_finish(qd_dispatch *dispatch);

/* The rest need the threads to have been waited for. */

/* Puts the agents whose searches are under way back at the head of the queue. */
void qd_dispatch_recall(qd_dispatch *dispatch);

/* Call these round each change to the map. The second recalls the searches that it affects. */
void qd_dispatch_before_change(qd_dispatch *dispatch);
void qd_dispatch_after_change(qd_dispatch *dispatch);
/* Recalls those whose ends the map does not connect. It may take a pass over the map, so it is done
 * once for many changes. */
void qd_dispatch_recall_cut_off(qd_dispatch *dispatch);

/* Takes an agent out of the queue or its lane, if it is in either. */
void qd_dispatch_withdraw(qd_dispatch *dispatch, uint32_t agent);

qd_search_totals *qd_dispatch_totals(qd_dispatch *dispatch);
uint32_t qd_dispatch_lane_count(const qd_dispatch *dispatch);
qd_lane_task qd_dispatch_task(const qd_dispatch *dispatch, uint32_t lane_index);
/* Gives an idle lane a search under way, and redoes its work so far. */
qd_status qd_dispatch_resume(qd_dispatch *dispatch, uint32_t lane_index, qd_lane_task task);
/* It holds the marks of the lane's latest search. */
const qd_searcher *qd_dispatch_searcher(const qd_dispatch *dispatch, uint32_t lane_index);

#endif
