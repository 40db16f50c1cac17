/* Noticing that the bodies were edited, and building the solver's state from them. */
#include "base/random.h"
#include "geom/polyline.h"
#include "physics/exact/forecast.h"

enum {
    FORECASTS_BETWEEN_POLLS = 256
};

static uint64_t fingerprint_of(const qd_bodies *bodies) {
    const qd_space *space = &bodies->space;
    uint64_t hash = qd_mix(qd_mix(bodies->version) + bodies->static_version) + space->is_periodic;
    hash = qd_mix_vec2(qd_mix_vec2(hash, space->size), space->gravity);
    for (uint32_t i = 0; i < bodies->slice_count; i++) {
        const qd_body_slice *slice = &bodies->slices[i];
        for (uint32_t row = 0; slice->polyline != NULL && row < slice->count; row++) {
            const qd_polyline *path = slice->polyline[row];
            hash = qd_mix_vec2(hash, (qd_vec2){path->start, path->end});
        }
    }
    return hash;
}

static inline bool is_on_flight(const qd_space *space, qd_body_ref body, const qd_flight *flight,
                                double time) {
    const qd_flight seen = qd_exact_observe(space, flight, body.slice->half[body.row], time);
    const qd_vec2 position = body.slice->position[body.row];
    const qd_vec2 velocity = body.slice->velocity[body.row];
    return (seen.position.x == position.x) & (seen.position.y == position.y) &
           (seen.velocity.x == velocity.x) & (seen.velocity.y == velocity.y);
}

bool qd_exact_is_current(const qd_exact *exact, const qd_bodies *bodies) {
    if (!exact->is_loaded || exact->fingerprint != fingerprint_of(bodies)) {
        return false;
    }
    const qd_body_flight *settled = exact->settled.items;
    bool is_same = true;
    for (uint32_t i = 0; i < bodies->slice_count; i++) {
        const qd_body_slice *slice = &bodies->slices[i];
        for (uint32_t row = 0; slice->role == QD_ROLE_FREE && row < slice->count; row++) {
            is_same &= is_on_flight(&bodies->space, (qd_body_ref){slice, row}, &settled++->flight,
                                    exact->clock);
        }
    }
    return is_same;
}

/* `by_id` holds the places in `settled`. NULL if that body has no flight. */
static const qd_flight *find_flight(const qd_body_flights *settled, const qd_keyed *by_id,
                                    uint32_t id) {
    uint32_t low = 0;
    for (uint32_t high = settled->count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (by_id[middle].key < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < settled->count && by_id[low].key == id ? &settled->items[by_id[low].value].flight
                                                        : NULL;
}

static bool is_in_range(qd_vec2 v) {
    return fabs(v.x) <= QD_EXACT_MAX_MAGNITUDE && fabs(v.y) <= QD_EXACT_MAX_MAGNITUDE;
}

/* Keeps the flight of each body that is still on it, and starts one for each of the rest. */
static qd_status match_flights(qd_exact *exact, const qd_bodies *bodies, const qd_keyed *by_id,
                               qd_body_flight *matched, qd_error *error) {
    const qd_body_flights *old = &exact->settled;
    for (uint32_t slot = 0; slot < exact->count; slot++) {
        const qd_body_ref body = qd_bodies_at(bodies, bodies->static_count + slot);
        const uint32_t id = body.slice->id[body.row];
        const qd_flight fresh = {body.slice->position[body.row], body.slice->velocity[body.row],
                                 exact->clock};
        if (!is_in_range(fresh.position) || !is_in_range(fresh.velocity)) {
            return qd_body_refuse_motion(body, error);
        }
        const qd_flight *known = slot < old->count && old->items[slot].id == id
                                     ? &old->items[slot].flight
                                     : find_flight(old, by_id, id);
        const bool is_kept =
            known != NULL && is_on_flight(&bodies->space, body, known, exact->clock);
        matched[slot] = (qd_body_flight){is_kept ? *known : fresh, id};
    }
    return QD_OK;
}

static qd_status settle_by_slot(qd_exact *exact, const qd_bodies *bodies, qd_error *error) {
    const uint32_t old_count = exact->settled.count;
    qd_body_flights matched = {0};
    qd_keyed *by_id = qd_allocate(exact->memory, 2 * (size_t)old_count, sizeof *by_id);
    qd_status status = QD_OK;
    if (by_id == NULL || !QD_ARRAY_RESIZE(exact->memory, &matched, exact->count)) {
        status = QD_FAIL_MEMORY(error);
    } else {
        for (uint32_t i = 0; i < old_count; i++) {
            by_id[i] = (qd_keyed){exact->settled.items[i].id, i};
        }
        qd_sort_keyed(by_id, by_id + old_count, old_count);
        status = match_flights(exact, bodies, by_id, matched.items, error);
    }
    if (status == QD_OK) {
        const qd_body_flights old = exact->settled;
        exact->settled = matched;
        matched = old;
    }
    QD_ARRAY_FREE(exact->memory, &matched);
    qd_free(exact->memory, by_id);
    return status;
}

static bool reserve_lines(qd_exact *exact) {
    const size_t lines = 2 * (size_t)exact->count + 1;
    if (!QD_ARRAY_RESERVE(exact->memory, &exact->lines, lines * QD_CACHE_LINE)) {
        return false;
    }
    uint8_t *start = exact->lines.items;
    exact->flyers = (void *)(start + (0 - (uintptr_t)start) % QD_CACHE_LINE);
    exact->plans = (void *)(exact->flyers + exact->count);
    return true;
}

static void place_bodies(qd_exact *exact, const qd_bodies *bodies) {
    exact->has_boxes = false;
    for (uint32_t slot = 0; slot < exact->count; slot++) {
        const qd_body_ref body = qd_bodies_at(bodies, bodies->static_count + slot);
        const qd_vec2 half = body.slice->half[body.row];
        const bool is_circle = body.slice->shape[body.row] == QD_SHAPE_CIRCLE;
        const qd_cell_xy home =
            qd_exact_grid_cell_at(&exact->cells.grid, body.slice->position[body.row]);
        exact->flyers[slot] = (qd_flyer){exact->settled.items[slot].flight, half, 0, is_circle};
        exact->plans[slot] = (qd_plan){
            .cell = home, .id = body.slice->id[body.row], .mass = body.slice->mass[body.row]};
        exact->has_boxes |= !is_circle;
        qd_cells_enter(&exact->cells, slot, home, half);
    }
}

qd_status qd_exact_load(qd_exact *exact, const qd_bodies *bodies, qd_interrupt interrupt,
                        qd_error *error) {
    qd_memory *memory = exact->memory;
    exact->is_loaded = false;
    QD_TRY(qd_exact_check(bodies, error));
    exact->space = bodies->space;
    exact->is_falling = bodies->space.gravity.x != 0 || bodies->space.gravity.y != 0;
    exact->rounding = 8 * DBL_EPSILON * qd_max(bodies->space.size.x, bodies->space.size.y);
    exact->static_count = bodies->static_count;
    exact->count = bodies->count - bodies->static_count;
    exact->now = exact->clock;
    QD_TRY(settle_by_slot(exact, bodies, error));
    if (!reserve_lines(exact) || !qd_fixtures_collect(&exact->fixtures, memory, bodies) ||
        !qd_cells_reset(&exact->cells, memory, bodies, exact->fixtures.all.count) ||
        !qd_fixtures_list(&exact->fixtures, memory, &exact->cells) ||
        !qd_event_queue_reset(&exact->queue, memory, exact->count, exact->now)) {
        return QD_FAIL_MEMORY(error);
    }
    place_bodies(exact, bodies);
    QD_TRY(qd_exact_separate(exact, bodies, interrupt, error));
    for (uint32_t slot = 0; slot < exact->count; slot++) {
        qd_exact_forecast(exact, slot);
        if ((slot + 1) % FORECASTS_BETWEEN_POLLS == 0 && qd_interrupt_requested(&interrupt)) {
            return qd_error_from(error, QD_INTERRUPTED);
        }
    }
    exact->fingerprint = fingerprint_of(bodies);
    exact->is_loaded = true;
    return QD_OK;
}

qd_status qd_exact_import(qd_exact *exact, const qd_exact_state *state, qd_error *error) {
    if (!(state->clock >= 0 && state->clock <= QD_EXACT_MAX_MAGNITUDE)) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT,
                       "the exact solver's clock is %g, but must be a time from 0", state->clock);
    }
    for (uint32_t i = 0; i < state->count; i++) {
        const qd_flight *flight = &state->flights[i].flight;
        if (!is_in_range(flight->position) || !is_in_range(flight->velocity) ||
            !(flight->time >= 0 && flight->time <= state->clock)) {
            return QD_FAIL(error, QD_ERROR_ARGUMENT,
                           "the flight of body %u must have a finite position and velocity, and a "
                           "time from 0 to the exact solver's clock",
                           state->flights[i].id);
        }
    }
    if (!QD_ARRAY_RESERVE(exact->memory, &exact->settled, state->count)) {
        return QD_FAIL_MEMORY(error);
    }
    QD_ARRAY_ASSIGN(&exact->settled, state->flights, state->count);
    exact->clock = state->clock;
    exact->is_loaded = false;
    return QD_OK;
}
