/* Taking the events in order: collisions, bounces, and passes through a periodic edge. */
#include "physics/exact/forecast.h"
#include "physics/response.h"

enum {
    EVENTS_BETWEEN_POLLS = 256,
    BODIES_IN_CACHE = 30000, /* beyond this, fetching neighbours ahead repays its cost */
    FLIGHTS_BETWEEN_INSPECTIONS = 1 << 12,
    MOST_FLIGHTS_IN_STEP = 1 << 20
};

/* A body whose flights average less than this share of its size is wedged. */
static const double WEDGED_HEADWAY = 1e-7;
/* Resting on something would take bounces without end, so a body hops this share of its size. */
static const double LEAST_HOP = 1e-5;
/* A body pays for its hop from its speed along the surface if that has this many times the energy.
 * A slower one would be turned so far that it could not get out of a groove. */
static const double SPARE_ENERGY = 100;
/* Bodies part by at least this share of their speeds, or rounding could leave them closing. */
static const double LEAST_REBOUND = 16 * DBL_EPSILON;

static double rough_length(qd_vec2 v) {
    return fabs(v.x) + fabs(v.y);
}

/* `pace` is in sizes per unit time. */
static void begin_flight(qd_exact *exact, uint32_t slot, qd_flight flight, double pace) {
    qd_flyer *flyer = &exact->flyers[slot];
    exact->plans[slot].headway += pace * (flight.time - flyer->flight.time);
    flyer->flight = flight;
    flyer->flights++;
}

/* The point of a body that touches something along `normal`, whose nearest part is at `offset`. */
static qd_vec2 touching_point(const qd_flyer *flyer, qd_vec2 normal, qd_vec2 offset) {
    const qd_vec2 half = flyer->half;
    if (flyer->is_circle) {
        return qd_add_scaled(flyer->flight.position, normal, half.x);
    }
    const qd_vec2 toward = {normal.x != 0 ? copysign(half.x, normal.x) : offset.x,
                            normal.y != 0 ? copysign(half.y, normal.y) : offset.y};
    return qd_add(flyer->flight.position, qd_box_clamp((qd_box){qd_negate(half), half}, toward));
}

static qd_transfer_body transfer_of(const qd_flyer *flyer, qd_vec2 before) {
    return (qd_transfer_body){flyer->flight.position, {before, 0}, {flyer->flight.velocity, 0}};
}

/* The impulse is `scale` times `line`, which points at the other. Returns the impact if it is kept,
 * for its transfer to be filled in. */
static inline qd_impact *count_impact(qd_exact *exact, uint32_t slot, uint32_t other_item,
                                      qd_vec2 line, qd_vec2 offset, double scale) {
    qd_impact *impact = qd_tally_impact(&exact->tally, other_item);
    if (impact != NULL) {
        const double length = qd_max(qd_length(line), DBL_MIN);
        const qd_vec2 normal = {line.x / length, line.y / length};
        *impact = (qd_impact){.a = exact->static_count + slot,
                              .b = other_item,
                              .point = touching_point(&exact->flyers[slot], normal, offset),
                              .normal = normal,
                              .impulse = scale * length};
    }
    return impact;
}

/* From one body to the copy of the other that it touches. */
static qd_vec2 shift_between(const qd_space *space, qd_vec2 from, qd_vec2 to) {
    const qd_vec2 gap = qd_sub(to, from);
    const bool is_near = 2 * fabs(gap.x) < space->size.x && 2 * fabs(gap.y) < space->size.y;
    return is_near ? (qd_vec2){0, 0} : qd_space_image_shift(space, from, to);
}

static void collide(qd_exact *exact, uint32_t slot, uint32_t other) {
    const qd_flyer *first = &exact->flyers[slot];
    const qd_flyer *second = &exact->flyers[other];
    qd_flight a = qd_exact_flight_now(exact, slot);
    qd_flight b = qd_exact_flight_now(exact, other);
    const qd_vec2 shift = shift_between(&exact->space, a.position, b.position);
    const qd_vec2 offset = qd_add(qd_sub(b.position, a.position), shift);
    /* The normal at any length, which keeps a square root out of the way of the next forecast. */
    const qd_vec2 line = first->is_circle && second->is_circle && qd_dot(offset, offset) > 0
                             ? offset
                             : qd_negate(qd_exact_meet_body(exact, slot, other, shift).normal);
    const double length_squared = qd_max(qd_dot(line, line), DBL_MIN);

    const double speeds = rough_length(a.velocity) + rough_length(b.velocity);
    const double closing = qd_dot(qd_sub(a.velocity, b.velocity), line);
    const double rebound =
        qd_max(qd_rebound(QD_ELASTIC, fabs(closing)), LEAST_REBOUND * speeds * rough_length(line));
    const double change = (closing + rebound) / length_squared;
    const double a_mass = exact->plans[slot].mass;
    const double b_mass = exact->plans[other].mass;
    const double a_share = b_mass / (a_mass + b_mass);
    const qd_vec2 before[] = {a.velocity, b.velocity};
    a.velocity = qd_add_scaled(a.velocity, line, -change * a_share);
    b.velocity = qd_add_scaled(b.velocity, line, change * (a_mass / (a_mass + b_mass)));
    const double pace = speeds / qd_min(qd_flyer_size(first), qd_flyer_size(second));
    begin_flight(exact, slot, a, pace);
    begin_flight(exact, other, b, pace);

    const double impulse = change * a_share * a_mass;
    exact->tally.free_collisions++;
    qd_sum_add(&exact->tally.virial, impulse * qd_dot(offset, line));
    qd_impact *impact =
        count_impact(exact, slot, exact->static_count + other, line, offset, impulse);
    if (impact != NULL) {
        impact->transfer.bodies[0] = transfer_of(first, before[0]);
        impact->transfer.bodies[1] = transfer_of(second, before[1]);
    }
}

/* Reflects a body off something that cannot move; `normal` points at that. */
static void bounce(qd_exact *exact, uint32_t slot, qd_flight flight, uint32_t item, qd_vec2 normal,
                   qd_vec2 offset) {
    const double size = qd_flyer_size(&exact->flyers[slot]);
    const qd_vec2 before = flight.velocity;
    const double closing = qd_dot(flight.velocity, normal);
    const double hop_squared = 2 * qd_dot(exact->space.gravity, normal) * LEAST_HOP * size;
    double rebound = qd_max(qd_rebound(QD_ELASTIC, fabs(closing)),
                            LEAST_REBOUND * rough_length(flight.velocity));
    if (rebound * rebound < hop_squared) {
        double along = qd_cross(normal, flight.velocity);
        if (along * along > SPARE_ENERGY * hop_squared) {
            along = copysign(sqrt(along * along + closing * closing - hop_squared), along);
        }
        rebound = sqrt(hop_squared);
        flight.velocity =
            qd_add_scaled(qd_scale(normal, -rebound), qd_perpendicular(normal), along);
    } else {
        flight.velocity = qd_add_scaled(flight.velocity, normal, -(closing + rebound));
    }
    begin_flight(exact, slot, flight, rough_length(flight.velocity) / size);
    qd_impact *impact = count_impact(exact, slot, item, normal, offset,
                                     (closing + rebound) * exact->plans[slot].mass);
    if (impact != NULL) {
        impact->transfer.bodies[0] = transfer_of(&exact->flyers[slot], before);
    }
}

static void meet_fixture(qd_exact *exact, uint32_t slot, const qd_fixture *fixture) {
    const qd_vec2 normal = qd_negate(qd_exact_meet_fixture(exact, slot, fixture).normal);
    const qd_flight flight = qd_exact_flight_now(exact, slot);
    const double nearer_end = qd_dot(fixture->stretch, normal) > 0 ? -1 : 1;
    const qd_vec2 nearest = qd_add_scaled(fixture->centre, fixture->stretch, nearer_end);
    bounce(exact, slot, flight, fixture->item, normal, qd_sub(nearest, flight.position));
}

static void meet_edge(qd_exact *exact, uint32_t slot, qd_cell_side side) {
    const qd_flyer *flyer = &exact->flyers[slot];
    const qd_box room = qd_exact_room(&exact->space, flyer->half);
    const bool is_across = side <= QD_SIDE_RIGHT;
    const bool is_high = side == QD_SIDE_RIGHT || side == QD_SIDE_BOTTOM;
    const double outward = is_high ? 1 : -1;
    const qd_vec2 corner = is_high != exact->space.is_periodic ? room.max : room.min;
    qd_flight flight = qd_exact_flight_now(exact, slot);
    *(is_across ? &flight.position.x : &flight.position.y) = is_across ? corner.x : corner.y;
    if (!exact->space.is_periodic) {
        const qd_vec2 normal = is_across ? (qd_vec2){outward, 0} : (qd_vec2){0, outward};
        bounce(exact, slot, flight, QD_EDGE_ITEM, normal, (qd_vec2){0, 0});
        return;
    }
    /* At the top of a parabola, rounding could turn it back through the edge for ever. */
    double *speed = is_across ? &flight.velocity.x : &flight.velocity.y;
    *speed = copysign(*speed, outward);
    begin_flight(exact, slot, flight, rough_length(flight.velocity) / qd_flyer_size(flyer));
    qd_exact_move_home(exact, slot, qd_exact_grid_cell_at(&exact->cells.grid, flight.position));
}

/* Stops a body whose collisions would never let the step end. */
static qd_status inspect(qd_exact *exact, uint32_t slot, qd_error *error) {
    if (exact->flyers[slot].flights % FLIGHTS_BETWEEN_INSPECTIONS != 0) {
        return QD_OK;
    }
    qd_plan *plan = &exact->plans[slot];
    const bool is_wedged = plan->headway < WEDGED_HEADWAY * FLIGHTS_BETWEEN_INSPECTIONS;
    plan->headway = 0;
    if (plan->last_step != exact->steps) {
        plan->inspections_in_step = 0;
    }
    plan->inspections_in_step++;
    plan->last_step = exact->steps;
    if (is_wedged) {
        const qd_vec2 place = exact->flyers[slot].flight.position;
        return QD_FAIL(error, QD_ERROR_UNSUPPORTED,
                       "body %u is wedged at (%g, %g), where it collides without end; give it room "
                       "to move, or use the stepped solver",
                       plan->id, place.x, place.y);
    }
    if (plan->inspections_in_step > MOST_FLIGHTS_IN_STEP / FLIGHTS_BETWEEN_INSPECTIONS) {
        return QD_FAIL(error, QD_ERROR_UNSUPPORTED,
                       "body %u collides more than a million times in one step; give it more room, "
                       "slow it down, or make dt smaller",
                       plan->id);
    }
    return QD_OK;
}

static qd_status take_event(qd_exact *exact, uint32_t slot, qd_error *error) {
    const qd_plan *plan = &exact->plans[slot];
    const uint32_t partner = plan->first.partner;
    if (plan->is_exit_sooner) {
        qd_exact_cross(exact, slot);
        return QD_OK;
    }
    if (qd_exact_plan_is_void(exact, plan)) {
        qd_exact_reconsider(exact, slot);
        return QD_OK;
    }
    if (partner < QD_FIRST_FIXTURE) {
        const uint32_t swap = (slot ^ partner) * (plan->id > exact->plans[partner].id);
        collide(exact, slot ^ swap, partner ^ swap); /* the lower id first, with no branch */
        qd_exact_forecast(exact, slot);
        qd_exact_forecast(exact, partner);
        QD_TRY(inspect(exact, partner, error));
        return inspect(exact, slot, error);
    }
    if (partner < QD_FIRST_EDGE) {
        meet_fixture(exact, slot, &exact->fixtures.all.items[partner - QD_FIRST_FIXTURE]);
    } else {
        meet_edge(exact, slot, (qd_cell_side)(partner - QD_FIRST_EDGE));
    }
    qd_exact_forecast(exact, slot);
    return inspect(exact, slot, error);
}

static QD_ALWAYS_INLINE void fetch_neighbours(const qd_exact *exact, qd_cell_xy home) {
    if (!qd_exact_grid_is_inner(&exact->cells.grid, home)) {
        return;
    }
    for (int32_t y = home.y - 1; y <= home.y + 1; y++) {
        const uint32_t *row = qd_cells_places(&exact->cells, (qd_cell_xy){home.x - 1, y});
        for (int place = 0; place < 3 * QD_CELL_PLACES; place++) {
            __builtin_prefetch(&exact->flyers[row[place] & ~(QD_VACANT | QD_FOLLOWED)]);
        }
    }
}

/* Events come at random places, so each would otherwise wait for memory several times. */
static QD_ALWAYS_INLINE void fetch_ahead(const qd_exact *exact) {
    const uint32_t later = qd_event_queue_peek(&exact->queue, QD_QUEUE_LOOKAHEAD - 1);
    __builtin_prefetch(&exact->plans[later]);
    __builtin_prefetch(&exact->flyers[later]);
    __builtin_prefetch(&exact->queue.times.items[later]);

    const qd_plan *plan = &exact->plans[qd_event_queue_peek(&exact->queue, QD_QUEUE_LOOKAHEAD / 2)];
    const uint32_t partner = qd_min_u32(plan->first.partner, exact->count - 1);
    __builtin_prefetch(&exact->plans[partner]);
    __builtin_prefetch(&exact->flyers[partner]);
    __builtin_prefetch(&exact->queue.times.items[partner]);
    const int32_t last_row = (int32_t)exact->cells.grid.rows - 1;
    for (int32_t y = plan->cell.y - 1; y <= plan->cell.y + 1; y++) {
        const qd_cell_xy cell = {plan->cell.x, qd_min_i32(qd_max_i32(y, 0), last_row)};
        __builtin_prefetch(qd_cells_places(&exact->cells, cell));
    }

    if (exact->count > BODIES_IN_CACHE) {
        fetch_neighbours(exact, exact->plans[qd_event_queue_peek(&exact->queue, 2)].cell);
    }
}

qd_status qd_exact_run(qd_exact *exact, qd_interrupt interrupt, qd_error *error) {
    for (uint32_t taken = 1;; taken++) {
        const qd_event event = qd_event_queue_take(&exact->queue, exact->step_end);
        if (event.time > exact->step_end) {
            return QD_OK;
        }
        fetch_ahead(exact);
        exact->now = event.time;
        QD_TRY(take_event(exact, event.slot, error));
        if (taken % EVENTS_BETWEEN_POLLS == 0 && qd_interrupt_requested(&interrupt)) {
            return qd_error_from(error, QD_INTERRUPTED);
        }
    }
}
