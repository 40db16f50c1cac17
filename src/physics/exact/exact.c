#include "physics/exact/forecast.h"

static uint64_t rank_in_queue(const void *user, uint32_t slot) {
    const qd_exact *exact = user;
    const qd_plan *plan = &exact->plans[slot];
    return plan->is_exit_sooner ? 0 : qd_exact_rank(exact, slot, plan->first.partner);
}

qd_exact *qd_exact_create(qd_memory *memory, qd_kernels kernels) {
    qd_exact *exact = qd_allocate(memory, 1, sizeof *exact);
    if (exact != NULL) {
        exact->memory = memory;
        exact->queue = (qd_event_queue){.rank = rank_in_queue, .user = exact};
        exact->has_avx2 = qd_cpu_kernels(kernels) != QD_KERNELS_PORTABLE;
    }
    return exact;
}

void qd_exact_destroy(qd_exact *exact) {
    if (exact == NULL) {
        return;
    }
    qd_memory *memory = exact->memory;
    QD_ARRAY_FREE(memory, &exact->settled);
    QD_ARRAY_FREE(memory, &exact->lines);
    qd_event_queue_release(&exact->queue, memory);
    QD_ARRAY_FREE(memory, &exact->tally.impacts);
    qd_cells_release(&exact->cells, memory);
    qd_fixtures_release(&exact->fixtures, memory);
    qd_free(memory, exact);
}

static qd_status check_general(const qd_bodies *bodies, const qd_body_slice *slice,
                               qd_error *error) {
    for (uint32_t row = 0; row < slice->count; row++) {
        const qd_shape *shape = bodies->shapes[slice->shape[row]];
        if (slice->role == QD_ROLE_FREE) {
            return QD_FAIL(error, QD_ERROR_UNSUPPORTED,
                           "the exact solver moves only circles and boxes, but body %u is a %s%s; "
                           "use the stepped solver",
                           slice->id[row], shape->rotates ? "rotating " : "", shape->name);
        }
        if (shape != qd_shape_polygon()) {
            return QD_FAIL(error, QD_ERROR_UNSUPPORTED,
                           "the exact solver takes static circles, boxes, polygons and polylines, "
                           "but body %u is a %s; use the stepped solver",
                           slice->id[row], shape->name);
        }
    }
    return QD_OK;
}

/* What it cannot do that these bodies have; NULL if nothing. */
static const char *unsupported_trait(const qd_body_slice *slice) {
    const struct {
        bool is_used;
        const char *words;
    } traits[] = {{slice->role == QD_ROLE_KINEMATIC, "is kinematic"},
                  {slice->steer != NULL, "has steer"},
                  {slice->is_sensor, "is a sensor"},
                  {slice->is_bullet, "is a bullet"},
                  {slice->one_way != NULL, "is one_way"},
                  {slice->filter != NULL, "has layers or a mask"},
                  {slice->restitution != NULL, "has a restitution below 1"},
                  {slice->damping != NULL, "has damping"},
                  {slice->force != NULL, "has a force"}};
    for (size_t i = 0; i < QD_COUNT_OF(traits); i++) {
        if (traits[i].is_used) {
            return traits[i].words;
        }
    }
    return NULL;
}

qd_status qd_exact_check(const qd_bodies *bodies, qd_error *error) {
    for (uint32_t i = 0; i < bodies->slice_count; i++) {
        const qd_body_slice *slice = &bodies->slices[i];
        if (slice->role == QD_ROLE_AGENT && slice->count > 0) {
            return QD_FAIL(error, QD_ERROR_UNSUPPORTED,
                           "the exact solver cannot move agents; take them out, or use the "
                           "stepped solver");
        }
        const char *trait = unsupported_trait(slice);
        if (trait != NULL) {
            return QD_FAIL(error, QD_ERROR_UNSUPPORTED,
                           "the exact solver takes only plain elastic bodies, but body %u %s; use "
                           "the stepped solver",
                           slice->id[0], trait);
        }
        if (slice->geometry != NULL) {
            QD_TRY(check_general(bodies, slice, error));
        }
    }
    return QD_OK;
}

static void publish(qd_exact *exact, const qd_bodies *bodies) {
    const qd_space space = exact->space;
    const double clock = exact->clock = exact->step_end;
    uint32_t slot = 0;
    for (uint32_t i = 0; i < bodies->slice_count; i++) {
        const qd_body_slice *slice = &bodies->slices[i];
        for (uint32_t row = 0; slice->role == QD_ROLE_FREE && row < slice->count; row++, slot++) {
            const qd_flyer *flyer = &exact->flyers[slot];
            const qd_flight seen = qd_exact_observe(&space, &flyer->flight, flyer->half, clock);
            exact->settled.items[slot].flight = flyer->flight;
            slice->position[row] = seen.position;
            slice->velocity[row] = seen.velocity;
        }
    }
}

qd_status qd_exact_step(qd_exact *exact, const qd_bodies *bodies, double dt, qd_interrupt interrupt,
                        qd_tally *tally, qd_error *error) {
    exact->step_end = exact->clock + dt;
    if (exact->now > exact->step_end || !qd_exact_is_current(exact, bodies)) {
        qd_tally_clear(&exact->tally);
        QD_TRY(qd_exact_load(exact, bodies, interrupt, error));
    }
    exact->tally.impact_memory = tally->impact_memory != NULL ? exact->memory : NULL;
    QD_TRY(qd_exact_run(exact, interrupt, error));
    publish(exact, bodies);
    qd_tally_drain(&exact->tally, tally);
    exact->steps++;
    return QD_OK;
}

qd_exact_state qd_exact_export(const qd_exact *exact) {
    return (qd_exact_state){exact->clock, exact->settled.items, exact->settled.count};
}

static qd_range cells_across(double low, double high, double side, uint32_t count) {
    return (qd_range){(uint32_t)qd_clamp(low / side, 0, count),
                      (uint32_t)qd_clamp(high / side + 1, 0, count)};
}

void qd_exact_cells(const qd_exact *exact, qd_box view, qd_cell_fn *visit, void *user) {
    const qd_exact_grid grid = exact->cells.grid;
    if (!exact->is_loaded || !(view.min.x <= view.max.x && view.min.y <= view.max.y)) {
        return;
    }
    const qd_vec2 size = grid.cell_size;
    const qd_range columns = cells_across(view.min.x, view.max.x, size.x, grid.columns);
    const qd_range rows = cells_across(view.min.y, view.max.y, size.y, grid.rows);
    for (uint32_t row = rows.begin; row < rows.end; row++) {
        for (uint32_t column = columns.begin; column < columns.end; column++) {
            const qd_cell_xy cell = {(int32_t)column, (int32_t)row};
            const qd_vec2 corner = {column * size.x, row * size.y};
            (void)visit(user, &(qd_cell){.box = {corner, qd_add(corner, size)},
                                         .load = qd_cells_load(&exact->cells, cell),
                                         .is_leaf = true});
        }
    }
}
