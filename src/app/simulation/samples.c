#include "app/simulation/samples.h"

#include "app/simulation/simulation.h"

#include <quadrille/measure.h>

static void add_wall_pressures(const qd_world *world, qd_sample *sample) {
    const qd_world_def *def = qd_world_get_def(world);
    uint32_t count;
    const qd_collision *collisions = qd_world_collisions(world, &count);
    for (uint32_t i = 0; i < count; i++) {
        const qd_collision *hit = &collisions[i];
        if (qd_collision_is_with_edge(hit)) {
            const bool is_upright = fabs(hit->normal.x) > fabs(hit->normal.y);
            const qd_wall wall = is_upright ? (hit->normal.x < 0 ? QD_WALL_LEFT : QD_WALL_RIGHT)
                                            : (hit->normal.y < 0 ? QD_WALL_TOP : QD_WALL_BOTTOM);
            const double force = hit->impulse / def->dt;
            sample->wall_pressures[wall] += force / (is_upright ? def->size.y : def->size.x);
            sample->pressure += force / (2 * (def->size.x + def->size.y));
        }
    }
}

static void note_gas(qd_world *world, double virial, qd_sample *sample) {
    const qd_world_def *def = qd_world_get_def(world);
    qd_measurements measured = qd_measurements_default();
    sample->has_gas = qd_world_measure(world, NULL, &measured, NULL) == QD_OK;
    const double area = def->size.x * def->size.y;
    sample->temperature = measured.temperature;
    sample->cover = measured.cover;
    sample->ideal_pressure = measured.bodies * measured.temperature / area;
    sample->pressure = 0;
    memset(sample->wall_pressures, 0, sizeof sample->wall_pressures);
    if (def->boundary == QD_BOUNDARY_PERIODIC) {
        sample->pressure = sample->ideal_pressure +
                           (qd_world_get_stats(world)->virial - virial) / (2 * area * def->dt);
    } else {
        add_wall_pressures(world, sample);
    }
}

/* Of equal masses the lowest id is taken, since rows change places. */
static void note_tracer(const qd_world *world, uint32_t wanted, qd_sample *sample) {
    double most = 0;
    sample->has_tracer = false;
    const qd_body_slice *slice;
    for (uint32_t i = 0; (slice = qd_world_slice(world, i)) != NULL; i++) {
        for (uint32_t row = 0; slice->role != QD_ROLE_STATIC && row < slice->count; row++) {
            const uint32_t id = slice->id[row];
            const double mass = slice->mass[row];
            const bool is_heavier = mass > most || (mass == most && id < sample->tracer);
            if (wanted == QD_HEAVIEST_BODY ? is_heavier : id == wanted) {
                most = mass;
                sample->has_tracer = true;
                sample->tracer = id;
                sample->tracer_position = slice->position[row];
            }
        }
    }
}

static void note_contacts(qd_samples *samples, const qd_world *world) {
    const uint64_t step = qd_world_get_stats(world)->steps;
    while (samples->contact_count > 0 && qd_samples_contact(samples, 0)->step >= step) {
        samples->contact_count--;
        samples->contact_end--;
    }
    uint32_t count;
    const qd_collision *collisions = qd_world_collisions(world, &count);
    for (uint32_t i = 0; samples->wants_contacts && i < qd_min_u32(count, QD_CONTACTS_KEPT); i++) {
        samples->contacts[samples->contact_end++ % QD_CONTACTS_KEPT] =
            (qd_recent_contact){step, collisions[i]};
        samples->contact_count += samples->contact_count < QD_CONTACTS_KEPT;
    }
}

void qd_samples_take(qd_samples *samples, qd_memory *memory, qd_world *world, bool is_replay) {
    note_contacts(samples, world);
    if (samples->ring.count == 0) {
        /* Without memory for it, the plots merely stay empty. */
        if (!(samples->wants_gas || samples->wants_tracer) ||
            !QD_ARRAY_RESIZE(memory, &samples->ring, QD_COSTS_KEPT)) {
            return;
        }
        memset(samples->ring.items, 0, QD_COSTS_KEPT * sizeof(qd_sample));
    }
    const uint64_t step = qd_world_get_stats(world)->steps;
    qd_sample *sample = &samples->ring.items[step % QD_COSTS_KEPT];
    if (!is_replay || sample->step != step) {
        *sample = (qd_sample){.step = step};
    }
    if (samples->wants_gas && qd_world_get_def(world)->record_collisions) {
        note_gas(world, samples->virial, sample);
    }
    if (samples->wants_tracer) {
        note_tracer(world, samples->tracer, sample);
    }
}

const qd_sample *qd_samples_at(const qd_samples *samples, uint64_t step) {
    static const qd_sample none = {0};
    const qd_sample *sample =
        samples->ring.count > 0 ? &samples->ring.items[step % QD_COSTS_KEPT] : &none;
    return sample->step == step ? sample : &none;
}
