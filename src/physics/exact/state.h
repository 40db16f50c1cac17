/* The inside of the exact solver, for its own files. A free body's place in every array here is its
 * slot: its item number less the number of static bodies. */
#ifndef QD_PHYSICS_EXACT_STATE_H
#define QD_PHYSICS_EXACT_STATE_H

#include "base/error.h"
#include "base/jobs.h"
#include "base/sort.h"
#include "physics/exact/cells.h"
#include "physics/exact/exact.h"
#include "physics/exact/fixtures.h"
#include "physics/exact/impact.h"
#include "physics/exact/queue.h"
#include "physics/piece.h"

/* What a neighbour needs to know of a body: one cache line. */
typedef struct qd_flyer {
    qd_flight flight;
    qd_vec2 half;
    uint32_t flights; /* how many it has begun; a forecast made for an earlier one is void */
    bool is_circle;
} qd_flyer;

/* What a body can meet: another's slot, or one of these. */
#define QD_FIRST_FIXTURE 0x80000000U
#define QD_FIRST_EDGE 0xfffffff0U /* plus a qd_cell_side */

#define QD_NO_PARTNER UINT32_MAX

/* The first of the collisions that lie ahead of a body, if nothing else changes. */
typedef struct qd_forecast {
    double time; /* INFINITY if there are none */
    uint32_t partner;
    uint32_t count; /* at least as many as there are */
} qd_forecast;

/* The rest of a body, which only its own events read: one cache line. */
typedef struct qd_plan {
    qd_forecast first; /* among its neighbours so far */
    uint32_t partner_flights;
    uint32_t id;
    qd_cell_xy cell;
    qd_cell_side exit;   /* by which it leaves that cell */
    bool is_exit_sooner; /* than the collision */
    /* To notice collisions without end. */
    uint16_t inspections_in_step;
    uint32_t last_step; /* of the latest inspection */
    double headway;     /* in sizes, since then */
    double mass;
} qd_plan;

_Static_assert(sizeof(qd_flyer) == QD_CACHE_LINE && sizeof(qd_plan) == QD_CACHE_LINE,
               "an event should touch as few lines as it can");

/* Above all that a world accepts or a collision gives, yet its fourth power is finite. */
#define QD_EXACT_MAX_MAGNITUDE 1e70

typedef QD_ARRAY(qd_body_flight) qd_body_flights;

struct qd_exact {
    qd_memory *memory;
    bool has_avx2;
    /* As of the latest finished step. By slot while `is_loaded`. */
    double clock;
    qd_body_flights settled;

    /* The rest is built from those and the bodies, and may be partway through a step. */
    bool is_loaded;
    uint64_t fingerprint; /* of all that it was built from but the free bodies' motion */
    qd_space space;
    double rounding; /* of a position in this world */
    uint32_t count, static_count;
    bool has_boxes, is_falling;
    QD_ARRAY(uint8_t) lines; /* holds the next two, aligned */
    qd_flyer *flyers;
    qd_plan *plans;
    qd_cells cells;
    qd_fixtures fixtures;
    qd_event_queue queue;
    double now;
    double step_end;
    uint32_t steps;
    qd_tally tally;
};

static inline qd_flight qd_exact_flight_now(const qd_exact *exact, uint32_t slot) {
    return qd_flight_at(&exact->flyers[slot].flight, exact->space.gravity, exact->now);
}

static inline double qd_flyer_size(const qd_flyer *flyer) {
    return qd_min(flyer->half.x, flyer->half.y);
}

/* An overlap no deeper than this, for a body of that size, is only rounding. */
static inline double qd_exact_skin(const qd_exact *exact, double size) {
    return QD_TOUCH_TOLERANCE * size + exact->rounding;
}

/* Where a body's centre can be. */
static inline qd_box qd_exact_room(const qd_space *space, qd_vec2 half) {
    const qd_vec2 inset = space->is_periodic ? (qd_vec2){0, 0} : half;
    return (qd_box){inset, qd_sub(space->size, inset)};
}

/* What a body's columns hold at `time`. Rounding never shows it outside the world. */
static inline qd_flight qd_exact_observe(const qd_space *space, const qd_flight *flight,
                                         qd_vec2 half, double time) {
    qd_flight seen = qd_flight_at(flight, space->gravity, time);
    seen.position = qd_box_clamp(qd_exact_room(space, half), seen.position);
    return seen;
}

static inline void qd_exact_move_home(qd_exact *exact, uint32_t slot, qd_cell_xy home) {
    qd_plan *plan = &exact->plans[slot];
    qd_cells_leave(&exact->cells, slot, plan->cell);
    qd_cells_enter(&exact->cells, slot, home, exact->flyers[slot].half);
    plan->cell = home;
}

/* load.c */

/* Whether `bodies` are as the solver left them. */
bool qd_exact_is_current(const qd_exact *exact, const qd_bodies *bodies);
/* Builds everything anew, at the start of a step. */
qd_status qd_exact_load(qd_exact *exact, const qd_bodies *bodies, qd_interrupt interrupt,
                        qd_error *error);

/* separate.c */

/* Moves the bodies that overlap anything, or are outside the world, until none is. */
qd_status qd_exact_separate(qd_exact *exact, const qd_bodies *bodies, qd_interrupt interrupt,
                            qd_error *error);

/* events.c */

/* Takes every event up to `step_end`. */
qd_status qd_exact_run(qd_exact *exact, qd_interrupt interrupt, qd_error *error);

#endif
