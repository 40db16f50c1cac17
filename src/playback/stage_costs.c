/* What a stage's steps cost: the latest ones, and the slowest. */
#include "playback/stage.h"

/* The step before the oldest whose cost is kept. */
static uint64_t costs_begin(const qd_stage *stage) {
    const uint64_t last = stage->history.last_step;
    const uint64_t first = qd_stage_first_step(stage);
    return last - first < QD_COSTS_KEPT ? first : last - QD_COSTS_KEPT;
}

uint64_t qd_stage_slowest_step(const qd_stage *stage) {
    const bool is_list = stage->input.boxes != NULL;
    const uint64_t last = qd_stage_last_step(stage);
    uint64_t slowest = last;
    double most = 0;
    /* A world's oldest step is left out: at the start it is slow only for being the first. */
    for (uint64_t step = is_list ? 0 : costs_begin(stage) + 2; step <= last; step++) {
        const double ms =
            is_list ? stage->frame_ms[step] : qd_step_cost_ms(&stage->costs[step % QD_COSTS_KEPT]);
        if (ms > most) {
            most = ms;
            slowest = step;
        }
    }
    return slowest;
}

void qd_stage_recent_costs(const qd_stage *stage, qd_recent_steps *recent) {
    const bool is_list = stage->input.boxes != NULL;
    const uint64_t end = is_list ? stage->plays : stage->step;
    const uint64_t begin = is_list ? 0 : costs_begin(stage);
    const uint64_t kept = end > begin ? end - begin : 0;
    double totals[QD_RECENT_STEPS];
    recent->count = kept < QD_RECENT_STEPS ? (uint32_t)kept : QD_RECENT_STEPS;
    for (uint32_t i = 0; i < recent->count; i++) {
        recent->costs[i] = stage->costs[(end - recent->count + 1 + i) % QD_COSTS_KEPT];
        totals[i] = qd_step_cost_ms(&recent->costs[i]);
    }
    recent->timing = qd_timing_of(totals, recent->count);
}
