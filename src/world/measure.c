/* Temperature, pressure and the spread of speeds. */
#include "base/def.h"
#include "world/state.h"

#include <quadrille/measure.h>

/* The histogram ends at this many times the root mean square speed. */
static const double TOP_SPEED = 2.5;

/* Kolafa and Rottner (2006), fitted up to a density of 0.88: a series in cover / (1 - cover). */
static const double HARD_DISK_SERIES[] = {1,
                                          2,
                                          1.12801775,
                                          0.00181895291,
                                          -0.0526134737,
                                          0.0504951668,
                                          -0.0325433846,
                                          0.0133946531,
                                          0.00174265604,
                                          -0.00944632202,
                                          0.00851111768,
                                          -0.0035963525,
                                          0.000577345106,
                                          [19] = -1.06399127e-7};

double qd_hard_disk_z(double cover) {
    double z = 0;
    for (size_t i = QD_COUNT_OF(HARD_DISK_SERIES); i-- > 0;) {
        z = z * cover / (1 - cover) + HARD_DISK_SERIES[i];
    }
    return z;
}

typedef struct totals {
    uint32_t count;
    qd_sum mass, area, momentum_x, momentum_y, twice_kinetic;
    double disk_radius; /* 0 unless all are circles of one size */
} totals;

static void add_slice(const qd_bodies *bodies, const qd_body_slice *slice, totals *sum) {
    for (uint32_t row = 0; row < slice->count; row++) {
        const qd_piece piece = qd_piece_of(bodies, (qd_body_ref){slice, row});
        const qd_vec2 momentum = qd_scale(slice->velocity[row], slice->mass[row]);
        qd_sum_add(&sum->mass, slice->mass[row]);
        qd_sum_add(&sum->area, qd_piece_area(&piece));
        qd_sum_add(&sum->momentum_x, momentum.x);
        qd_sum_add(&sum->momentum_y, momentum.y);
        qd_sum_add(&sum->twice_kinetic, qd_dot(momentum, slice->velocity[row]));
        const double radius = piece.is_circle ? piece.half.x : 0;
        sum->disk_radius = sum->count++ == 0 || radius == sum->disk_radius ? radius : 0;
    }
}

/* Fills in the histogram's shares and ratio, and returns the mean speed. */
static double measure_speeds(const qd_bodies *bodies, qd_vec2 drift, qd_measurements *measured) {
    qd_sum speeds = {0};
    qd_sum fourth_powers = {0};
    uint32_t counts[QD_SPEED_BINS] = {0};
    for (uint32_t i = 0; i < bodies->slice_count; i++) {
        const qd_body_slice *slice = &bodies->slices[i];
        for (uint32_t row = 0; slice->role == QD_ROLE_FREE && row < slice->count; row++) {
            const qd_vec2 velocity = qd_sub(slice->velocity[row], drift);
            const double squared = qd_dot(velocity, velocity);
            const double energy_share = slice->mass[row] * squared / (2 * measured->temperature);
            qd_sum_add(&speeds, sqrt(squared));
            qd_sum_add(&fourth_powers, energy_share * energy_share);
            counts[(uint32_t)qd_min(sqrt(energy_share) * (QD_SPEED_BINS / TOP_SPEED),
                                    QD_SPEED_BINS - 1)]++;
        }
    }
    double faster = 1; /* by Rayleigh's law, than the start of this bin */
    for (uint32_t bin = 0; bin < QD_SPEED_BINS; bin++) {
        const double end = (bin + 1) * (TOP_SPEED / QD_SPEED_BINS);
        const double beyond = bin + 1 < QD_SPEED_BINS ? exp(-end * end) : 0;
        measured->speeds.share[bin] = (double)counts[bin] / measured->bodies;
        measured->speeds.rayleigh[bin] = faster - beyond;
        faster = beyond;
    }
    measured->speeds.moment_ratio = qd_sum_total(&fourth_powers) / measured->bodies;
    return qd_sum_total(&speeds) / measured->bodies;
}

static void measure_rates(const qd_world *world, const qd_world_stats *since, double mean_speed,
                          qd_measurements *measured) {
    const qd_world_stats *now = &world->stats;
    if (now->steps <= since->steps) {
        return;
    }
    const double count = measured->bodies;
    measured->span = (double)(now->steps - since->steps) * world->def.dt;
    /* A collision of two free bodies is in both counts, as it ends two flights. */
    const uint64_t flights =
        now->collisions - since->collisions + now->free_collisions - since->free_collisions;
    measured->collision_rate = (double)flights / (count * measured->span);
    measured->mean_free_path = flights > 0 ? mean_speed / measured->collision_rate : 0;
    measured->has_pressure = world->bodies.space.is_periodic && measured->temperature > 0;
    if (measured->has_pressure) {
        const double kinetic = count * measured->temperature;
        measured->pressure_z = 1 + (count - 1) / count * (now->virial - since->virial) /
                                       (2 * kinetic * measured->span);
    }
}

static void measure_gas(const qd_world *world, const qd_world_stats *since, const totals *sum,
                        qd_measurements *measured) {
    const qd_bodies *bodies = &world->bodies;
    const double mass = qd_sum_total(&sum->mass);
    const double mean_mass = mass / sum->count;
    /* With nothing to push against, the motion of the whole is not heat. */
    const bool is_alone = bodies->space.is_periodic && sum->count == bodies->count;
    const qd_vec2 drift = qd_scale(measured->momentum, is_alone ? 1 / mass : 0);
    const double all = qd_sum_total(&sum->twice_kinetic);
    const double heat = all - qd_dot(drift, measured->momentum);
    measured->temperature = heat > 16 * DBL_EPSILON * all ? heat / (2 * sum->count) : 0;
    measured->speeds.bin_width =
        sqrt(2 * measured->temperature / mean_mass) * (TOP_SPEED / QD_SPEED_BINS);
    const double mean_speed =
        measured->temperature > 0 ? measure_speeds(bodies, drift, measured) : 0;
    measure_rates(world, since, mean_speed, measured);

    measured->is_hard_disk_fluid =
        is_alone && sum->disk_radius > 0 && measured->cover <= QD_HARD_DISK_MAX_COVER;
    if (measured->is_hard_disk_fluid) {
        measured->hard_disk_z = qd_hard_disk_z(measured->cover);
        measured->hard_disk_collision_rate = 2 * (measured->hard_disk_z - 1) / sum->disk_radius *
                                             sqrt(measured->temperature / (QD_PI * mean_mass));
    }
}

qd_status qd_world_measure(qd_world *world, const qd_world_stats *since, qd_measurements *measured,
                           qd_error *error) {
    qd_measurements full;
    QD_TRY(qd_def_read(&full, sizeof full, measured, "qd_measurements", error));
    QD_TRY(qd_world_gather(world, error));
    const qd_bodies *bodies = &world->bodies;
    totals sum = {0};
    for (uint32_t i = 0; i < bodies->slice_count; i++) {
        if (bodies->slices[i].role == QD_ROLE_FREE) {
            add_slice(bodies, &bodies->slices[i], &sum);
        }
    }
    full = (qd_measurements){
        .struct_size = measured->struct_size,
        .steps = world->progress.steps,
        .time = qd_world_time_at(world, world->progress.steps),
        .bodies = sum.count,
        .energy = qd_world_energy(world),
        .momentum = {qd_sum_total(&sum.momentum_x), qd_sum_total(&sum.momentum_y)},
        .cover = qd_sum_total(&sum.area) / (world->def.size.x * world->def.size.y)};
    if (sum.count > 0) {
        measure_gas(world, since != NULL ? since : &(qd_world_stats){0}, &sum, &full);
    }
    memcpy(measured, &full, full.struct_size < sizeof full ? full.struct_size : sizeof full);
    return QD_OK;
}
