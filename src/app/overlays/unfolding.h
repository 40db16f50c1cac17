/* One collision, stage by stage, from the numbers that the solver worked with. */
#ifndef QD_APP_OVERLAYS_UNFOLDING_H
#define QD_APP_OVERLAYS_UNFOLDING_H

#include "app/simulation/side.h"

typedef struct qd_collider {
    char name[QD_NAME_SIZE]; /* "body 4" */
    uint32_t id;
    qd_shape_index shape;
    qd_vec2 half;
    double mass, inertia, radius;
    qd_vec2 overlapping, push; /* where it was found, and how far it was moved from there */
    qd_twist before, after;
} qd_collider;

typedef struct qd_unfolding {
    qd_collision_stage stage;
    uint32_t serial; /* goes up with each collision */
    uint64_t step;
    uint32_t place; /* among that step's collisions */
    qd_collision collision;
    double depth;
    uint32_t free_count; /* 1 if the second collider cannot be pushed, and has only a name */
    qd_collider colliders[2];
} qd_unfolding;

/* Takes the latest step's first collision from `place` on that body `id` is in; with no id, between
 * two free bodies if there is such a one. False if there is none. */
bool qd_unfolding_begin(qd_unfolding *unfolding, qd_side *side, uint32_t place, const uint32_t *id);

static inline bool qd_unfolding_is_at(const qd_unfolding *unfolding, uint64_t step) {
    return unfolding->stage != QD_STAGE_NONE && unfolding->step == step;
}

static inline bool qd_unfolding_has_body(const qd_unfolding *unfolding, uint64_t step,
                                         uint32_t id) {
    return qd_unfolding_is_at(unfolding, step) &&
           (unfolding->colliders[0].id == id ||
            (unfolding->free_count == 2 && unfolding->colliders[1].id == id));
}

/* The present stage, in sentences. */
void qd_unfolding_describe(const qd_unfolding *unfolding, qd_text *text);
/* Velocities, momentum and energy, before and after: in sentences, and in rows. */
void qd_unfolding_describe_outcome(const qd_unfolding *unfolding, qd_text *text);
void qd_unfolding_tabulate(const qd_unfolding *unfolding, qd_text *text);

#endif
