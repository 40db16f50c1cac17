/* Agents ask at random moments, so serving each at once would make the steps uneven. Instead a step
 * does a fixed share of the work that seems to be waiting. */
#include "tiles/budget.h"

#include "base/compiler.h"

#include <math.h>

static const double USUAL_WAIT_STEPS = 12;
static const double PEAK_STEPS = 180; /* to serve the whole crowd, should all ask at once */
static const uint64_t LEAST_SIZE = 64;

/* A search covers an area, which grows as the square of the distance. */
uint64_t qd_budget_estimate(const qd_agent *agent) {
    const int64_t dx = agent->goal.x - agent->origin.x;
    const int64_t dy = agent->goal.y - agent->origin.y;
    return LEAST_SIZE + (uint64_t)(dx * dx + dy * dy);
}

double qd_budget_for_step(qd_search_totals totals, const qd_agent *agents, uint32_t count,
                          uint32_t backlog) {
    if (totals.size == 0) {
        return INFINITY;
    }
    uint64_t total_size = 0;
    for (uint32_t i = 0; i < count; i++) {
        total_size += qd_budget_estimate(&agents[i]);
    }
    const double usual_work =
        (double)totals.work / (double)totals.size * (double)total_size / count;
    return usual_work * qd_min(backlog / USUAL_WAIT_STEPS, qd_max(1, count / PEAK_STEPS));
}

void qd_budget_order_queue(qd_u32_array *queue, const qd_agent *agents, qd_keyed *scratch) {
    uint32_t first = queue->count;
    while (first > 0 && agents[queue->items[first - 1]].waited == 0) {
        first--;
    }
    uint32_t *arrivals = queue->items + first;
    const uint32_t count = queue->count - first;
    for (uint32_t i = 0; i < count; i++) {
        scratch[i] = (qd_keyed){qd_budget_estimate(&agents[arrivals[i]]), arrivals[i]};
    }
    qd_sort_keyed(scratch, scratch + count, count);
    for (uint32_t i = 0; i < count; i++) {
        arrivals[i] = (uint32_t)scratch[i].value;
    }
}
