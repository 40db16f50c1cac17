#include "world/exact_system.h"

static qd_status check_polylines(const qd_world *world, qd_error *error) {
    for (uint32_t i = 0; i < world->polylines.count; i++) {
        const qd_held_polyline *held = &world->polylines.items[i];
        if (held->recipe.cycle != 0) {
            return QD_FAIL(error, QD_ERROR_UNSUPPORTED,
                           "the exact solver needs walls that stay as they are, but body %u is a "
                           "polyline that grows and shrinks; use the stepped solver",
                           held->body_id);
        }
    }
    return QD_OK;
}

qd_status qd_exact_system_check(qd_world *world, qd_error *error) {
    QD_TRY(qd_world_gather(world, error));
    QD_TRY(qd_exact_check(&world->bodies, error));
    return check_polylines(world, error);
}

qd_status qd_exact_system_step(qd_world *world, qd_error *error) {
    QD_TRY(check_polylines(world, error));
    if (world->exact == NULL) {
        /* Only for speed. A later sort would make the solver plan every body again. */
        QD_TRY(qd_world_sort(world, error));
        world->exact = qd_exact_create(&world->memory, world->def.kernels);
    }
    if (world->exact == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    return qd_exact_step(world->exact, &world->bodies, world->def.dt, world->def.interrupt,
                         &world->tally, error);
}

qd_exact_state qd_exact_system_export(const qd_world *world) {
    return world->exact != NULL ? qd_exact_export(world->exact) : (qd_exact_state){0};
}
