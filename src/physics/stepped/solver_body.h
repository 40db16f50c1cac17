/* A free body, copied out of its columns while contacts are worked on, and its response. */
#ifndef QD_PHYSICS_STEPPED_SOLVER_BODY_H
#define QD_PHYSICS_STEPPED_SOLVER_BODY_H

#include "physics/piece.h"
#include "physics/response.h"

typedef struct qd_solver_body {
    const qd_bodies *bodies;
    qd_body_ref body;
    uint32_t item;
    qd_piece piece;
    qd_vec2 velocity;
    double inverse_mass;
    double spin, inverse_inertia;
    double core;   /* the radius of a circle about its position that is inside it */
    double unpaid; /* losses, in speed squared, that it had too little motion to cover: 0 or less */
    /* It loses energy anyway, so it pays for a lift only from its speed along the lift. Paying from
     * the rest would be friction. */
    bool is_lossy;
    qd_vec2 step_fall; /* in a sweep: gravity times dt. A lossy rebound below this is a landing */
    qd_vec2 support;   /* the normal of the latest landing, or zero */
    double support_speed; /* of what it landed on, along that */
    bool has_met_mover;   /* in this flight, which so cannot be taken back */
} qd_solver_body;

static inline qd_solver_body qd_solver_body_load(const qd_bodies *bodies, uint32_t item) {
    const qd_body_ref body = qd_bodies_at(bodies, item);
    const qd_body_slice *slice = body.slice;
    qd_solver_body mover = {.bodies = bodies,
                            .body = body,
                            .is_lossy = slice->restitution != NULL,
                            .item = item,
                            .piece = qd_piece_of(bodies, body),
                            .velocity = slice->velocity[body.row],
                            .inverse_mass = 1 / slice->mass[body.row],
                            .core = qd_min(slice->half[body.row].x, slice->half[body.row].y)};
    if (slice->spin != NULL) {
        mover.spin = slice->spin[body.row];
        mover.inverse_inertia = slice->inertia[body.row] > 0 ? 1 / slice->inertia[body.row] : 0;
        mover.core = slice->core[body.row];
    }
    return mover;
}

static inline void qd_solver_body_store(const qd_solver_body *mover) {
    const qd_body_slice *slice = mover->body.slice;
    slice->position[mover->body.row] = mover->piece.position;
    slice->velocity[mover->body.row] = mover->velocity;
    if (slice->spin != NULL) {
        slice->spin[mover->body.row] = mover->spin;
    }
}

/* Moves two bodies apart until they touch, keeping their centre of mass where it is. */
void qd_solver_bodies_separate(qd_solver_body *a, qd_solver_body *b, const qd_contact *contact);

/* Exchanges momentum along the normal, if they approach or `even_if_parting` is set. `offset` runs
 * from a's centre to b's. */
void qd_solver_bodies_exchange(qd_solver_body *a, qd_solver_body *b, qd_vec2 offset,
                               const qd_contact *contact, bool even_if_parting, qd_tally *tally);

/* Reflects a body off item `other`, which nothing can move, if it is approaching. */
void qd_solver_body_reflect(qd_solver_body *mover, uint32_t other, const qd_contact *contact,
                            qd_tally *tally);

/* Makes a body that turns leave a contact at `speed` or more, with no more energy than it had. */
void qd_solver_body_hop(qd_solver_body *mover, const qd_contact *contact, double speed);

/* Scales its velocity and spin alike. `gain` is in speed squared, and a loss stops it at rest;
 * the remainder goes to `unpaid`. */
void qd_solver_body_add_energy(qd_solver_body *mover, double gain);

/* Changes only its speed along the unit vector `direction`. Returns the part of a loss that this
 * could not cover, which is 0 or less. */
double qd_solver_body_add_energy_along(qd_solver_body *mover, qd_vec2 direction, double gain);

/* Moves a body by `shift`, and takes the height that this adds out of its speed. */
void qd_solver_body_shift(qd_solver_body *mover, qd_vec2 shift, qd_vec2 gravity);

/* Takes what either has left unpaid out of the motion of both. False if that was too little. */
bool qd_solver_bodies_pay(qd_solver_body *a, qd_solver_body *b, qd_vec2 gravity);

/* Reflects a body off `other` and puts it back to touch it. */
void qd_solver_body_bounce(qd_solver_body *mover, uint32_t other, const qd_contact *contact,
                           qd_vec2 gravity, qd_tally *tally);

/* The same, off a kinematic body or an agent. An agent is met as if it stood still: a true
 * moving wall would heat the gas without limit. `centre` is that of the copy that was met. */
void qd_solver_body_bounce_off_mover(qd_solver_body *mover, uint32_t other, qd_vec2 centre,
                                     const qd_contact *contact, qd_tally *tally);

/* The same place, inside a periodic space. */
qd_vec2 qd_space_wrap(const qd_space *space, qd_vec2 position);

/* Bounces a body off each edge of the world that it is past, or wraps it if space is periodic. */
void qd_solver_body_keep_inside(qd_solver_body *mover, const qd_space *space, qd_tally *tally);

#endif
