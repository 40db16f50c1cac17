/* What a physicist would measure in a world, under either solver. */
#ifndef QD_WORLD_MEASURE_H
#define QD_WORLD_MEASURE_H

#include "base/text.h"
#include "world/state.h"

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

/* One pass or two over the bodies. Rates are means since `since`, an earlier copy of
 * `world->progress`; NULL means since step 0. */
qd_status qd_measure(qd_world *world, const qd_world_progress *since, qd_measurements *measured,
                     qd_error *error);

/* PA/NkT of the hard-disk fluid, for a cover from 0 to QD_HARD_DISK_MAX_COVER. */
double qd_hard_disk_z(double cover);
#define QD_HARD_DISK_MAX_COVER 0.69

enum {
    QD_MEASURE_TEXT_SIZE = 2048 /* enough for any one call below */
};

/* Whole sentences, one to a line, that read well aloud. */
void qd_measure_describe(const qd_measurements *measured, qd_text *text);
/* The histogram beside Rayleigh's law, likewise. */
void qd_measure_describe_speeds(const qd_measurements *measured, qd_text *text);

/* Lines of a time series in CSV, each with its newline. What was not measured is left empty. */
void qd_measure_series_header(qd_text *text);
void qd_measure_series_row(const qd_measurements *measured, qd_text *text);

#endif
