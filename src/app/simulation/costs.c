/* What a simulation's steps cost: the latest ones, and the slowest. */
#include "app/simulation/simulation.h"

/* The step before the oldest whose cost is kept. */
static uint64_t costs_begin(const qd_simulation *simulation) {
    const uint64_t last = simulation->history.last_step;
    const uint64_t first = qd_simulation_first_step(simulation);
    return last - first < QD_COSTS_KEPT ? first : last - QD_COSTS_KEPT;
}

uint64_t qd_simulation_slowest_step(const qd_simulation *simulation) {
    const bool is_list = simulation->input.boxes != NULL;
    const uint64_t last = qd_simulation_last_step(simulation);
    uint64_t slowest = last;
    double most = 0;
    /* A world's oldest step is left out: at the start it is slow only for being the first. */
    for (uint64_t step = is_list ? 0 : costs_begin(simulation) + 2; step <= last; step++) {
        const double ms = is_list ? simulation->frame_ms[step]
                                  : qd_step_cost_ms(&simulation->costs[step % QD_COSTS_KEPT]);
        if (ms > most) {
            most = ms;
            slowest = step;
        }
    }
    return slowest;
}

void qd_simulation_recent_costs(const qd_simulation *simulation, qd_recent_steps *recent) {
    const bool is_list = simulation->input.boxes != NULL;
    const uint64_t end = is_list ? simulation->plays : simulation->step;
    const uint64_t begin = is_list ? 0 : costs_begin(simulation);
    const uint64_t kept = end > begin ? end - begin : 0;
    double totals[QD_RECENT_STEPS];
    recent->count = kept < QD_RECENT_STEPS ? (uint32_t)kept : QD_RECENT_STEPS;
    for (uint32_t i = 0; i < recent->count; i++) {
        recent->costs[i] = simulation->costs[(end - recent->count + 1 + i) % QD_COSTS_KEPT];
        totals[i] = qd_step_cost_ms(&recent->costs[i]);
    }
    recent->timing = qd_timing_of(totals, recent->count);
}
