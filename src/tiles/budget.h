/* How much searching a step should do, and in what order, to keep steps even and waits short. */
#ifndef QD_TILES_BUDGET_H
#define QD_TILES_BUDGET_H

#include "base/sort.h"
#include "tiles/agent.h"

/* What searches have cost: work done, and the sizes of those finished. */
typedef struct qd_search_totals {
    uint64_t work, size;
} qd_search_totals;

/* A guess at the cost of an agent's latest search, in no particular unit. */
uint64_t qd_budget_estimate(const qd_agent *agent);

/* The work that a step should do when `backlog` of the agents wait; infinite until one search has
 * shown what they cost. */
double qd_budget_for_step(qd_search_totals totals, const qd_agent *agents, uint32_t count,
                          uint32_t backlog);

/* Puts the agents at the queue's end that have not yet waited a step in order of size. The median
 * wait falls, and nobody who asked earlier is passed. `scratch` has room for twice the queue. */
void qd_budget_order_queue(qd_u32_array *queue, const qd_agent *agents, qd_keyed *scratch);

#endif
