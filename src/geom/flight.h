/* How a free body moves between collisions. */
#ifndef QD_GEOM_FLIGHT_H
#define QD_GEOM_FLIGHT_H

#include "geom/vec2.h"

/* Where a body was, and how fast, just after its latest collision. Every later place is worked out
 * from this in one go, so how often the body is looked at changes nothing. */
typedef struct qd_flight {
    qd_vec2 position, velocity;
    double time;
} qd_flight;

/* The same flight, as from `time`. */
static inline qd_flight qd_flight_at(const qd_flight *flight, qd_vec2 gravity, double time) {
    const double elapsed = time - flight->time;
    const qd_vec2 mean_velocity = qd_add_scaled(flight->velocity, gravity, 0.5 * elapsed);
    return (qd_flight){qd_add_scaled(flight->position, mean_velocity, elapsed),
                       qd_add_scaled(flight->velocity, gravity, elapsed), time};
}

typedef struct qd_body_flight {
    qd_flight flight;
    uint32_t id;
} qd_body_flight;

/* All that the exact solver carries from step to step. A body that is not listed, or is not where
 * its flight puts it at `clock`, starts a new flight from where it is. */
typedef struct qd_exact_state {
    double clock; /* time since the solver was switched on */
    const qd_body_flight *flights;
    uint32_t count;
} qd_exact_state;

#endif
