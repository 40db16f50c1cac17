/* What is noted at each step for the overlays that look back: plots, a trail and recent contacts.
 */
#ifndef QD_APP_SIMULATION_SAMPLES_H
#define QD_APP_SIMULATION_SAMPLES_H

#include "world/unstable.h"

enum {
    QD_CONTACTS_KEPT = 2048
};

static inline bool qd_collision_is_with_edge(const qd_collision *collision) {
    return collision->b.index == 0 && collision->b.generation == 0;
}

typedef enum qd_wall {
    QD_WALL_LEFT,
    QD_WALL_RIGHT,
    QD_WALL_TOP,
    QD_WALL_BOTTOM,
    QD_WALL_COUNT
} qd_wall;

#define QD_HEAVIEST_BODY UINT32_MAX

/* One step, before the edits made after it. */
typedef struct qd_sample {
    uint64_t step;
    bool has_gas, has_tracer;
    uint32_t tracer; /* an id */
    qd_vec2 tracer_position;
    double temperature; /* kT */
    double cover;
    double pressure;       /* on the walls; in periodic space, from the virial */
    double ideal_pressure; /* NkT/A */
    double wall_pressures[QD_WALL_COUNT];
} qd_sample;

typedef struct qd_recent_contact {
    uint64_t step;
    qd_collision collision;
} qd_recent_contact;

/* Kept by step, so that it goes back with history. All zero notes nothing. */
typedef struct qd_samples {
    bool wants_gas, wants_tracer, wants_contacts;
    uint32_t tracer; /* an id, or QD_HEAVIEST_BODY */
    double virial;   /* the stats', before the step */
    QD_ARRAY(qd_sample) ring;
    qd_recent_contact contacts[QD_CONTACTS_KEPT]; /* a ring, which ends at `contact_end` */
    uint32_t contact_end, contact_count;
} qd_samples;

/* Call after a step. The gas needs the step's collisions. A
 * replayed step keeps what was noted of it and is not wanted at present. */
void qd_samples_take(qd_samples *samples, qd_memory *memory, qd_world *world, bool is_replay);
/* All zero if nothing was noted at that step. */
const qd_sample *qd_samples_at(const qd_samples *samples, uint64_t step);

/* From 0, the newest, to below `contact_count`. After going back, the newest may be still to come.
 */
static inline const qd_recent_contact *qd_samples_contact(const qd_samples *samples,
                                                          uint32_t back) {
    return &samples->contacts[(samples->contact_end - 1 - back) % QD_CONTACTS_KEPT];
}

#endif
