/* Finding a body's next event.
 *
 * A body keeps only its first collision. If the partner is turned aside before then, nobody is
 * told: the body finds out when the time comes. */
#ifndef QD_PHYSICS_EXACT_FORECAST_H
#define QD_PHYSICS_EXACT_FORECAST_H

#include "base/os/cpu.h"
#include "physics/exact/state.h"

/* With `slot` as seen from the other, whose copy at `shift` is meant. Times are the clock's. */
qd_meeting qd_exact_meet_body(const qd_exact *exact, uint32_t slot, uint32_t other, qd_vec2 shift);
qd_meeting qd_exact_meet_fixture(const qd_exact *exact, uint32_t slot, const qd_fixture *fixture);

/* Plans a body's next event afresh. */
void qd_exact_forecast(qd_exact *exact, uint32_t slot);
/* Plans again for a body whose plan is void. */
void qd_exact_reconsider(qd_exact *exact, uint32_t slot);
/* Takes a body into its next cell, and adds the neighbours that it gains to its plan. */
void qd_exact_cross(qd_exact *exact, uint32_t slot);

static inline bool qd_exact_plan_is_void(const qd_exact *exact, const qd_plan *plan) {
    return plan->first.partner < QD_FIRST_FIXTURE &&
           exact->flyers[plan->first.partner].flights != plan->partner_flights;
}

/* Collisions at the same time go in this order. */
static inline uint64_t qd_exact_rank(const qd_exact *exact, uint32_t slot, uint32_t partner) {
    const uint32_t id = exact->plans[slot].id;
    const uint32_t other = partner < QD_FIRST_FIXTURE ? exact->plans[partner].id : partner;
    return qd_pack(qd_min_u32(id, other), qd_max_u32(id, other));
}

/* Two forecasts for `slot` as one. Which is sooner cannot be guessed, so that takes no branch. */
static QD_ALWAYS_INLINE qd_forecast qd_forecast_join(const qd_exact *exact, uint32_t slot,
                                                     qd_forecast a, qd_forecast b) {
    if (__builtin_expect(qd_min(a.time, DBL_MAX) == b.time, 0) &&
        qd_exact_rank(exact, slot, b.partner) < qd_exact_rank(exact, slot, a.partner)) {
        a.partner = b.partner;
    }
    const uint32_t is_b_sooner = 0 - (uint32_t)(b.time < a.time);
    return (qd_forecast){qd_min(b.time, a.time),
                         a.partner ^ ((a.partner ^ b.partner) & is_b_sooner), a.count + b.count};
}

static inline qd_forecast qd_forecast_of(double time, uint32_t partner) {
    return (qd_forecast){time, partner, time < INFINITY};
}

/* As a count: the vector code leaves this one to the portable code. */
#define QD_UNDECIDED UINT32_MAX

#if QD_X86
/* For a world of circles alone. Each is undecided if two collisions are first together. */

/* Among `count` neighbours in the cells' `found`. */
qd_forecast qd_forecast_found_avx2(const qd_exact *exact, uint32_t slot, uint32_t count);
/* Among the residents of the 3 by 3 cells round `home`, or only those on one side of it. None may
 * be outside the grid. Also undecided if one of them is crowded. */
qd_forecast qd_forecast_around_avx2(const qd_exact *exact, uint32_t slot, qd_cell_xy home);
qd_forecast qd_forecast_beside_avx2(const qd_exact *exact, uint32_t slot, qd_cell_xy home,
                                    qd_cell_side side);
#endif

#endif
