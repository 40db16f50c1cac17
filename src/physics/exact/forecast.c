#include "physics/exact/forecast.h"

static const qd_forecast NOTHING_AHEAD = {INFINITY, QD_NO_PARTNER, 0};

/* Both fall alike, so from when the later of the two flights began, `a` runs straight. */
static QD_ALWAYS_INLINE qd_flight relative_flight(const qd_flight *a, const qd_flight *b,
                                                  qd_vec2 shift, qd_vec2 gravity) {
    const double time = qd_max(a->time, b->time);
    const qd_flight first = qd_flight_at(a, gravity, time);
    const qd_flight second = qd_flight_at(b, gravity, time);
    return (qd_flight){qd_sub(qd_sub(first.position, second.position), shift),
                       qd_sub(first.velocity, second.velocity), time};
}

qd_meeting qd_exact_meet_body(const qd_exact *exact, uint32_t slot, uint32_t other, qd_vec2 shift) {
    const qd_flyer *a = &exact->flyers[slot];
    const qd_flyer *b = &exact->flyers[other];
    const qd_flight seen = relative_flight(&a->flight, &b->flight, shift, exact->space.gravity);
    const qd_shape_sum sum = {.box = qd_rounded_box_sum(qd_rounded_box_of(a->half, a->is_circle),
                                                        qd_rounded_box_of(b->half, b->is_circle)),
                              .skin =
                                  qd_exact_skin(exact, qd_min(qd_flyer_size(a), qd_flyer_size(b)))};
    qd_meeting meeting =
        qd_first_meeting(&sum, &(qd_approach){seen.position, seen.velocity, {0, 0}});
    meeting.time += seen.time;
    return meeting;
}

qd_meeting qd_exact_meet_fixture(const qd_exact *exact, uint32_t slot, const qd_fixture *fixture) {
    const qd_flyer *flyer = &exact->flyers[slot];
    const qd_shape_sum sum = {
        qd_rounded_box_sum(qd_rounded_box_of(flyer->half, flyer->is_circle), fixture->box),
        fixture->stretch, qd_exact_skin(exact, qd_flyer_size(flyer))};
    const qd_approach approach = {qd_sub(flyer->flight.position, fixture->centre),
                                  flyer->flight.velocity, exact->space.gravity};
    qd_meeting meeting = qd_first_meeting(&sum, &approach);
    meeting.time += flyer->flight.time;
    return meeting;
}

/* A body never closes on itself, so it needs no exception. */
static qd_forecast first_of_found(const qd_exact *exact, uint32_t slot, uint32_t count) {
#if QD_X86
    if (exact->has_avx2 && !exact->has_boxes) {
        const qd_forecast first = qd_forecast_found_avx2(exact, slot, count);
        if (first.count != QD_UNDECIDED) {
            return first;
        }
    }
#endif
    const qd_flyer *a = &exact->flyers[slot];
    const qd_space *space = &exact->space;
    qd_forecast first = NOTHING_AHEAD;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t other = exact->cells.found.items[i];
        const qd_laps laps = exact->cells.found_laps.items[i];
        const qd_flyer *b = &exact->flyers[other];
        const qd_vec2 shift = {laps.x * space->size.x, laps.y * space->size.y};
        double time;
        if (a->is_circle && b->is_circle) {
            const qd_flight seen = relative_flight(&a->flight, &b->flight, shift, space->gravity);
            time =
                seen.time + qd_time_to_circle(seen.position, seen.velocity, a->half.x + b->half.x);
        } else {
            time = qd_exact_meet_body(exact, slot, other, shift).time;
        }
        first = qd_forecast_join(exact, slot, first, qd_forecast_of(time, other));
    }
    return first;
}

static qd_forecast first_of_residents(qd_exact *exact, uint32_t slot, qd_cell_range range) {
    return first_of_found(exact, slot, qd_cells_find_residents(&exact->cells, range, 0));
}

static qd_forecast first_of_fixtures(qd_exact *exact, uint32_t slot, qd_cell_range own) {
    qd_fixtures *fixtures = &exact->fixtures;
    const uint64_t search = ++fixtures->searches;
    qd_forecast first = NOTHING_AHEAD;
    own = qd_cells_clip(&exact->cells, own, (qd_cell_xy){0, 0});
    for (int32_t y = own.min.y; y <= own.max.y; y++) {
        const uint32_t *row =
            &fixtures->first.items[qd_cells_index(&exact->cells, (qd_cell_xy){0, y})];
        for (uint32_t i = row[own.min.x]; i < row[own.max.x + 1]; i++) {
            const uint32_t index = fixtures->listed.items[i];
            qd_fixture *fixture = &fixtures->all.items[index];
            if (fixture->last_search != search) {
                fixture->last_search = search;
                const double time = qd_exact_meet_fixture(exact, slot, fixture).time;
                first = qd_forecast_join(exact, slot, first,
                                         qd_forecast_of(time, QD_FIRST_FIXTURE + index));
            }
        }
    }
    return first;
}

typedef struct way_out {
    double time;
    qd_cell_side side;
} way_out;

static QD_ALWAYS_INLINE way_out sooner_way(const double times[2], const bool is_high[2]) {
    const uint32_t axis = times[1] < times[0];
    const uint32_t highs = (uint32_t)is_high[0] | (uint32_t)is_high[1] << 1;
    return (way_out){qd_min(times[1], times[0]), (qd_cell_side)(2 * axis + (highs >> axis & 1))};
}

/* When a flight first takes a centre out of a box. */
static way_out way_out_of(qd_box box, const qd_flight *flight, qd_vec2 gravity) {
    const qd_vec2 over = qd_sub(flight->position, box.min);
    const qd_vec2 under = qd_sub(box.max, flight->position);
    const qd_vec2 velocity = flight->velocity;
    const double left = qd_time_to_plane(over.x, velocity.x, gravity.x);
    const double right = qd_time_to_plane(under.x, -velocity.x, -gravity.x);
    const double top = qd_time_to_plane(over.y, velocity.y, gravity.y);
    const double bottom = qd_time_to_plane(under.y, -velocity.y, -gravity.y);
    const double times[] = {flight->time + qd_min(left, right), flight->time + qd_min(top, bottom)};
    return sooner_way(times, (const bool[]){right < left, bottom < top});
}

static qd_forecast first_edge(const qd_exact *exact, uint32_t slot) {
    const qd_flyer *flyer = &exact->flyers[slot];
    const way_out edge =
        way_out_of(qd_exact_room(&exact->space, flyer->half), &flyer->flight, exact->space.gravity);
    return qd_forecast_of(edge.time, QD_FIRST_EDGE + edge.side);
}

/* Far beyond any world, yet small enough to square. */
static const double FAR = 1e100;

/* The outer cells have no outer side: the world's edge is a collision. */
static way_out way_out_of_any_cell(const qd_exact *exact, uint32_t slot, qd_cell_xy cell) {
    const qd_exact_grid *grid = &exact->cells.grid;
    const qd_vec2 size = grid->cell_size;
    const qd_box box = {
        {cell.x > 0 ? (cell.x - QD_CELL_SLACK) * size.x : -FAR,
         cell.y > 0 ? (cell.y - QD_CELL_SLACK) * size.y : -FAR},
        {cell.x + 1 < (int32_t)grid->columns ? (cell.x + (1 + QD_CELL_SLACK)) * size.x : FAR,
         cell.y + 1 < (int32_t)grid->rows ? (cell.y + (1 + QD_CELL_SLACK)) * size.y : FAR}};
    const qd_flight now = qd_exact_flight_now(exact, slot);
    return way_out_of(box, &now, exact->space.gravity);
}

/* The usual case takes no branch on the direction. */
static QD_ALWAYS_INLINE way_out way_out_of_cell(const qd_exact *exact, uint32_t slot,
                                                qd_cell_xy cell) {
    static const double sides[] = {-QD_CELL_SLACK, 1 + QD_CELL_SLACK};
    if (exact->is_falling || !qd_exact_grid_is_inner(&exact->cells.grid, cell)) {
        return way_out_of_any_cell(exact, slot, cell);
    }
    const qd_flight *flight = &exact->flyers[slot].flight;
    const qd_vec2 size = exact->cells.grid.cell_size;
    const bool is_high[] = {flight->velocity.x > 0, flight->velocity.y > 0};
    const qd_vec2 gap = qd_sub(
        (qd_vec2){(cell.x + sides[is_high[0]]) * size.x, (cell.y + sides[is_high[1]]) * size.y},
        flight->position);
    const double times[] = {flight->time + (fabs(gap.x) + DBL_MIN) / fabs(flight->velocity.x),
                            flight->time + (fabs(gap.y) + DBL_MIN) / fabs(flight->velocity.y)};
    return sooner_way(times, is_high);
}

/* Queues the collision, or the way out of the cell if that is sooner. */
static QD_ALWAYS_INLINE void set_plan(qd_exact *exact, uint32_t slot, qd_forecast first) {
    qd_plan *plan = &exact->plans[slot];
    const way_out exit = way_out_of_cell(exact, slot, plan->cell);
    plan->first = first;
    plan->partner_flights =
        exact->flyers[first.partner < QD_FIRST_FIXTURE ? first.partner : slot].flights;
    plan->exit = exit.side;
    plan->is_exit_sooner = exit.time < first.time;
    qd_event_queue_set(&exact->queue, slot, qd_max(qd_min(exit.time, first.time), exact->now));
}

/* Adds all but the small bodies: what is listed in `own`, and the world's edge if it is near. */
static QD_ALWAYS_INLINE qd_forecast with_the_rest(qd_exact *exact, uint32_t slot, qd_cell_range own,
                                                  bool is_near_edge, qd_forecast first) {
    if (exact->cells.guest_list.count > 0) {
        const uint32_t count = qd_cells_find_guests(&exact->cells, slot, own, 0);
        if (count > 0) {
            first = qd_forecast_join(exact, slot, first, first_of_found(exact, slot, count));
        }
    }
    if (exact->fixtures.all.count > 0) {
        first = qd_forecast_join(exact, slot, first, first_of_fixtures(exact, slot, own));
    }
    return is_near_edge ? qd_forecast_join(exact, slot, first, first_edge(exact, slot)) : first;
}

void qd_exact_forecast(qd_exact *exact, uint32_t slot) {
    const qd_cell_xy home = exact->plans[slot].cell;
    const bool is_plain =
        qd_exact_grid_is_inner(&exact->cells.grid, home) && !qd_cells_is_large(&exact->cells, slot);
    qd_cell_range near;
    qd_cell_range own;
    qd_cells_ranges(&exact->cells, slot, home, exact->flyers[slot].half, &near, &own);
    qd_forecast first = {.count = QD_UNDECIDED};
#if QD_X86
    if (is_plain && exact->has_avx2 && !exact->has_boxes) {
        first = qd_forecast_around_avx2(exact, slot, home);
    }
#endif
    if (first.count == QD_UNDECIDED) {
        first = first_of_residents(exact, slot, near);
    }
    set_plan(exact, slot, with_the_rest(exact, slot, own, !is_plain, first));
}

/* A neighbour whose flight changed has made its own forecast with this body in it. So if the void
 * collision was the only one, there is nothing to look for. */
void qd_exact_reconsider(qd_exact *exact, uint32_t slot) {
    if (exact->plans[slot].first.count > 1) {
        qd_exact_forecast(exact, slot);
    } else {
        set_plan(exact, slot, NOTHING_AHEAD);
    }
}

void qd_exact_cross(qd_exact *exact, uint32_t slot) {
    static const qd_cell_xy steps[] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    const qd_plan *plan = &exact->plans[slot];
    const qd_cell_xy step = steps[plan->exit];
    const qd_cell_xy home = {plan->cell.x + step.x, plan->cell.y + step.y};
    qd_exact_move_home(exact, slot, home);
    const bool is_void = qd_exact_plan_is_void(exact, plan);
    if (qd_cells_is_large(&exact->cells, slot) || (is_void && plan->first.count > 1)) {
        qd_exact_forecast(exact, slot);
        return;
    }
    const bool is_inner = qd_exact_grid_is_inner(&exact->cells.grid, home);
    qd_forecast first = {.count = QD_UNDECIDED};
#if QD_X86
    if (is_inner && exact->has_avx2 && !exact->has_boxes) {
        first = qd_forecast_beside_avx2(exact, slot, home, plan->exit);
    }
#endif
    if (first.count == QD_UNDECIDED) {
        const qd_cell_xy ahead = {home.x + step.x, home.y + step.y};
        first = first_of_residents(exact, slot,
                                   qd_cells_around(ahead, (qd_cell_xy){step.x == 0, step.y == 0}));
    }
    first = qd_forecast_join(exact, slot, first, is_void ? NOTHING_AHEAD : plan->first);
    set_plan(exact, slot,
             with_the_rest(exact, slot, (qd_cell_range){home, home}, !is_inner, first));
}
