/* Finding a body's next event. A body keeps only its first collision. If the partner is turned
 * aside before then, nothing is searched for: the body finds out when the time comes. */
#include "physics/exact_inside.h"

/* Collisions at the same time go in this order. */
static uint64_t rank_of(const qd_exact *exact, uint32_t slot, uint32_t partner) {
    const uint32_t id = exact->plans[slot].id;
    const uint32_t other = partner < QD_FIRST_FIXTURE ? exact->plans[partner].id : partner;
    return qd_pack(qd_min_u32(id, other), qd_max_u32(id, other));
}

static uint64_t rank_in_queue(const void *user, uint32_t slot) {
    const qd_exact *exact = user;
    const qd_plan *plan = &exact->plans[slot];
    return plan->is_exit_sooner ? 0 : rank_of(exact, slot, plan->partner);
}

typedef struct forecast {
    double time;
    uint32_t partner;
} forecast;

static QD_ALWAYS_INLINE void consider(const qd_exact *exact, uint32_t slot, forecast rival,
                                      forecast *first) {
    if (__builtin_expect((rival.time == first->time) & (rival.time < INFINITY), 0) &&
        rank_of(exact, slot, rival.partner) < rank_of(exact, slot, first->partner)) {
        first->partner = rival.partner;
    }
    const uint32_t is_sooner = 0 - (uint32_t)(rival.time < first->time);
    first->partner ^= (first->partner ^ rival.partner) & is_sooner;
    first->time = qd_min(rival.time, first->time);
}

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

static QD_ALWAYS_INLINE forecast first_of_found(const qd_exact *exact, uint32_t slot,
                                                uint32_t count, forecast first, bool has_boxes) {
    const qd_flyer *a = &exact->flyers[slot];
    const qd_space *space = &exact->space;
    for (uint32_t i = 0; i < count; i++) {
        const qd_neighbour other = exact->cells.found.items[i];
        const qd_flyer *b = &exact->flyers[other.slot];
        const qd_vec2 shift = {other.laps_x * space->size.x, other.laps_y * space->size.y};
        double time;
        if (has_boxes && !(a->is_circle && b->is_circle)) {
            time = qd_exact_meet_body(exact, slot, other.slot, shift).time;
        } else {
            const qd_flight seen = relative_flight(&a->flight, &b->flight, shift, space->gravity);
            time =
                seen.time + qd_time_to_circle(seen.position, seen.velocity, a->half.x + b->half.x);
        }
        /* A body never closes on itself, so it needs no exception. */
        consider(exact, slot, (forecast){time, other.slot}, &first);
    }
    return first;
}

static forecast first_of_fixtures(qd_exact *exact, uint32_t slot, qd_cell_range own,
                                  forecast first) {
    qd_fixtures *fixtures = &exact->fixtures;
    const uint64_t search = ++fixtures->searches;
    own = qd_cells_clip(&exact->cells, own, (qd_cell){0, 0});
    for (int32_t y = own.min.y; y <= own.max.y; y++) {
        const uint32_t *row =
            &fixtures->first.items[qd_cells_index(&exact->cells, (qd_cell){0, y})];
        for (uint32_t i = row[own.min.x]; i < row[own.max.x + 1]; i++) {
            const uint32_t index = fixtures->listed.items[i];
            qd_fixture *fixture = &fixtures->all.items[index];
            if (fixture->last_search != search) {
                fixture->last_search = search;
                const double time = qd_exact_meet_fixture(exact, slot, fixture).time;
                consider(exact, slot, (forecast){time, QD_FIRST_FIXTURE + index}, &first);
            }
        }
    }
    return first;
}

/* When a point first leaves the span from `low` to `high`; `side` is raised by one for `high`. */
static QD_ALWAYS_INLINE forecast leaving_span(double position, double velocity, double gravity,
                                              double low, double high, qd_side side) {
    if (gravity == 0) {
        const bool is_rising = velocity > 0;
        const double gaps[] = {position - low, high - position};
        return (forecast){qd_min(qd_max(gaps[is_rising], DBL_MIN) / fabs(velocity), INFINITY),
                          side + is_rising};
    }
    const double to_low = qd_time_to_plane(position - low, velocity, gravity);
    const double to_high = qd_time_to_plane(high - position, -velocity, -gravity);
    return (forecast){qd_min(to_low, to_high), side + (to_high < to_low)};
}

/* The partner is a qd_side. */
static QD_ALWAYS_INLINE forecast leaving_box(const qd_flight *flight, qd_vec2 gravity, qd_box box) {
    const forecast across = leaving_span(flight->position.x, flight->velocity.x, gravity.x,
                                         box.min.x, box.max.x, QD_SIDE_LEFT);
    const forecast down = leaving_span(flight->position.y, flight->velocity.y, gravity.y, box.min.y,
                                       box.max.y, QD_SIDE_TOP);
    const uint32_t sides[] = {across.partner, down.partner};
    return (forecast){flight->time + qd_min(across.time, down.time),
                      sides[down.time < across.time]};
}

/* Far beyond any world, yet small enough to square. */
static const double FAR = 1e100;

/* The outer cells have no outer side: the world's edge is a collision. */
static qd_box cell_with_slack(const qd_exact_grid *grid, qd_cell cell) {
    const qd_vec2 size = grid->cell_size;
    return (qd_box){
        {cell.x > 0 ? (cell.x - QD_CELL_SLACK) * size.x : -FAR,
         cell.y > 0 ? (cell.y - QD_CELL_SLACK) * size.y : -FAR},
        {cell.x + 1 < (int32_t)grid->columns ? (cell.x + (1 + QD_CELL_SLACK)) * size.x : FAR,
         cell.y + 1 < (int32_t)grid->rows ? (cell.y + (1 + QD_CELL_SLACK)) * size.y : FAR}};
}

/* Adds what is in these cells to `first`, and queues that or the way out of the cell. */
static void plan_among(qd_exact *exact, uint32_t slot, qd_cell_range near, qd_cell_range own,
                       forecast first) {
    qd_plan *plan = &exact->plans[slot];
    const qd_flight now = qd_exact_flight_now(exact, slot);
    const forecast exit =
        leaving_box(&now, exact->space.gravity, cell_with_slack(&exact->cells.grid, plan->cell));
    const uint32_t count = qd_cells_find(&exact->cells, slot, near, own);
    first = exact->has_boxes ? first_of_found(exact, slot, count, first, true)
                             : first_of_found(exact, slot, count, first, false);
    if (exact->fixtures.all.count > 0) {
        first = first_of_fixtures(exact, slot, own, first);
    }
    plan->time = first.time;
    plan->partner = first.partner;
    plan->partner_flights =
        exact->flyers[first.partner < QD_FIRST_FIXTURE ? first.partner : slot].flights;
    plan->exit = (qd_side)exit.partner;
    plan->is_exit_sooner = exit.time < first.time;
    qd_event_queue_set(&exact->queue, slot, qd_max(qd_min(exit.time, first.time), exact->now),
                       rank_in_queue, exact);
}

void qd_exact_forecast(qd_exact *exact, uint32_t slot) {
    const qd_flyer *flyer = &exact->flyers[slot];
    forecast edge = leaving_box(&flyer->flight, exact->space.gravity,
                                qd_exact_room(&exact->space, flyer->half));
    edge.partner += QD_FIRST_EDGE;
    qd_cell_range near;
    qd_cell_range own;
    qd_cells_ranges(&exact->cells, slot, exact->plans[slot].cell, flyer->half, &near, &own);
    plan_among(exact, slot, near, own, edge);
}

void qd_exact_cross(qd_exact *exact, uint32_t slot) {
    static const qd_cell steps[] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    qd_plan *plan = &exact->plans[slot];
    const qd_cell step = steps[plan->exit];
    const qd_cell home = {plan->cell.x + step.x, plan->cell.y + step.y};
    qd_exact_move_home(exact, slot, home);
    if (qd_cells_is_large(&exact->cells, slot) || qd_exact_plan_is_void(exact, plan)) {
        qd_exact_forecast(exact, slot);
        return;
    }
    const qd_cell ahead = {home.x + step.x, home.y + step.y};
    plan_among(exact, slot, qd_cells_around(ahead, (qd_cell){step.x == 0, step.y == 0}),
               (qd_cell_range){home, home}, (forecast){plan->time, plan->partner});
}
