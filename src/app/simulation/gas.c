#include "app/simulation/gas.h"

#include "base/error.h"

#include <quadrille/measure.h>

/* Speeds stay far from overflowing, and from vanishing. */
static const double MOST_TEMPERATURE = 1e24;
static const double MOST_WIDTHS_PER_HEIGHT = 64;

qd_status qd_gas_heat(qd_world *world, double factor, qd_error *error) {
    qd_measurements measured = qd_measurements_default();
    QD_TRY(qd_world_measure(world, NULL, &measured, error));
    const double wanted = measured.temperature * factor;
    if (measured.temperature == 0) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT,
                       "no body moves against the others, so there is no heat to scale");
    }
    if (factor > 1 ? wanted > MOST_TEMPERATURE : wanted < 1 / MOST_TEMPERATURE) {
        return QD_FAIL(error, QD_ERROR_LIMIT, "the gas can be made no %s",
                       factor > 1 ? "hotter" : "colder");
    }
    const qd_body_slice *slice;
    for (uint32_t i = 0; (slice = qd_world_slice(world, i)) != NULL; i++) {
        for (uint32_t row = 0; slice->role == QD_ROLE_FREE && row < slice->count; row++) {
            slice->velocity[row] = qd_scale(slice->velocity[row], sqrt(factor));
        }
    }
    return QD_OK;
}

qd_status qd_gas_widen(qd_world *world, double factor, qd_error *error) {
    qd_measurements measured = qd_measurements_default();
    QD_TRY(qd_world_measure(world, NULL, &measured, error));
    const qd_world_def *def = qd_world_get_def(world);
    const qd_vec2 old = def->size;
    const qd_vec2 size = {old.x * factor, old.y};
    if (def->map != NULL || measured.bodies != qd_world_item_count(world)) {
        return QD_FAIL(
            error, QD_ERROR_UNSUPPORTED,
            "only a world of free bodies can change its width, and this has walls of its own");
    }
    if (factor < 1 && measured.cover / factor > QD_HARD_DISK_MAX_COVER) {
        return QD_FAIL(error, QD_ERROR_LIMIT,
                       "the bodies cover %.0f%% of the world, and would jam in less room",
                       100 * measured.cover);
    }
    if ((factor > 1 ? size.x / size.y : size.y / size.x) > MOST_WIDTHS_PER_HEIGHT) {
        return QD_FAIL(error, QD_ERROR_LIMIT, "the world can be made no %s",
                       factor > 1 ? "wider" : "narrower");
    }
    QD_TRY(qd_world_set_size(world, size, error));
    const qd_body_slice *slice;
    for (uint32_t i = 0; (slice = qd_world_slice(world, i)) != NULL; i++) {
        for (uint32_t row = 0; row < slice->count; row++) {
            /* It is the room for the centre that is scaled, so that no body ends in a wall. */
            const double margin = def->boundary == QD_BOUNDARY_PERIODIC ? 0 : slice->half[row].x;
            const double room = old.x - 2 * margin;
            const double share = room > 0 ? (slice->position[row].x - margin) / room : 0.5;
            slice->position[row].x = margin + share * (size.x - 2 * margin);
        }
    }
    return QD_OK;
}
