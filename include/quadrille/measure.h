/* What a physicist would measure in a world, under either solver. */
#ifndef QUADRILLE_MEASURE_H
#define QUADRILLE_MEASURE_H

#include <quadrille/world.h>

enum {
    QD_SPEED_BINS = 20
};

/* Each speed is scaled by the root of its body's mass over the mean mass, so that a mix of masses
 * has one curve. The last bin takes all faster bodies too. */
typedef struct qd_speed_histogram {
    double bin_width;
    double share[QD_SPEED_BINS];    /* of the bodies, from 0 to 1 */
    double rayleigh[QD_SPEED_BINS]; /* the share in equilibrium at this temperature */
    double moment_ratio;            /* <v^4> / <v^2>^2: 1 for one speed, 2 for Rayleigh's law */
} qd_speed_histogram;

/* Of the free bodies. It holds no pointers, and what cannot be measured yet is 0. */
typedef struct qd_measurements {
    size_t struct_size;
    uint64_t steps;
    double time;
    uint32_t bodies;
    double energy;      /* as qd_world_energy */
    double temperature; /* kT: the mean kinetic energy of a body, spin left out */
    qd_vec2 momentum;
    double cover; /* the share of the world's area */
    qd_speed_histogram speeds;

    /* Means over the latest `span` of time. Collisions with the world's edge do not count. */
    double span;
    double collision_rate; /* for one body in unit time */
    double mean_free_path;
    bool has_pressure; /* in a periodic world, once time has passed */
    double pressure_z; /* PA/NkT */

    /* Set for equal disks, alone in a periodic world, at a cover where they are a fluid. */
    bool is_hard_disk_fluid;
    double hard_disk_z, hard_disk_collision_rate;
} qd_measurements;

static inline qd_measurements qd_measurements_default(void) {
    qd_measurements measured = QD_ZERO;
    measured.struct_size = sizeof measured;
    return measured;
}

/* Fills `measured`, which starts from its default, in one pass or two over the bodies. Rates are
 * means since `since`, an earlier copy of the world's stats; NULL means since step 0. */
QD_API qd_status qd_world_measure(qd_world *world, const qd_world_stats *since,
                                  qd_measurements *measured, qd_error *error);

/* PA/NkT of the hard-disk fluid, for a cover from 0 to QD_HARD_DISK_MAX_COVER. Any thread. */
QD_API double qd_hard_disk_z(double cover);
#define QD_HARD_DISK_MAX_COVER 0.69

#endif
