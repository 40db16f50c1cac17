#include "physics/stepped/solver_body.h"

/* What is left of a closing speed below this share, after a lift has been paid for, is rounding. */
static const double SPENT = 1e-3;

void qd_solver_bodies_separate(qd_solver_body *a, qd_solver_body *b, const qd_contact *contact) {
    const double share = contact->depth / (a->inverse_mass + b->inverse_mass);
    a->piece.position = qd_add_scaled(a->piece.position, contact->normal, -share * a->inverse_mass);
    b->piece.position = qd_add_scaled(b->piece.position, contact->normal, share * b->inverse_mass);
}

static void apply_impulse(qd_solver_body *mover, qd_vec2 normal, double lever, double impulse) {
    mover->velocity = qd_add_scaled(mover->velocity, normal, impulse * mover->inverse_mass);
    mover->spin += impulse * lever * mover->inverse_inertia;
}

static qd_twist twist_of(const qd_solver_body *mover) {
    return (qd_twist){mover->velocity, mover->spin};
}

static void describe_impact(qd_impact *impact, const qd_solver_body *mover, qd_twist before,
                            uint32_t other, const qd_contact *contact, double impulse) {
    const qd_transfer transfer = {contact->depth,
                                  {{mover->piece.position, before, twist_of(mover)}}};
    *impact =
        (qd_impact){mover->item, other, contact->point, contact->normal, impulse, transfer, 0};
}

void qd_solver_bodies_exchange(qd_solver_body *a, qd_solver_body *b, qd_vec2 offset,
                               const qd_contact *contact, bool even_if_parting, qd_tally *tally) {
    const qd_vec2 normal = contact->normal;
    const double lever_a = qd_cross(qd_sub(contact->point, a->piece.position), normal);
    const double lever_b = lever_a - qd_cross(offset, normal);
    const double closing =
        qd_dot(qd_sub(a->velocity, b->velocity), normal) + a->spin * lever_a - b->spin * lever_b;
    if (closing <= 0 && !even_if_parting) {
        qd_tally_touch(tally, a->item, b->item, contact->point, normal);
        return;
    }
    const qd_material material =
        qd_material_of_pair(qd_material_of(a->body), qd_material_of(b->body));
    const double impulse = (closing + qd_rebound(material, closing)) /
                           (a->inverse_mass + lever_a * lever_a * a->inverse_inertia +
                            b->inverse_mass + lever_b * lever_b * b->inverse_inertia);
    const qd_twist before[] = {twist_of(a), twist_of(b)};
    apply_impulse(a, normal, lever_a, -impulse);
    apply_impulse(b, normal, lever_b, impulse);
    tally->free_collisions++;
    qd_sum_add(&tally->virial, impulse * qd_dot(offset, normal));
    qd_impact *impact = qd_tally_impact(tally, b->item);
    if (impact != NULL) {
        describe_impact(impact, a, before[0], b->item, contact, impulse);
        impact->transfer.bodies[1] = (qd_transfer_body){b->piece.position, before[1], twist_of(b)};
    }
}

static qd_material material_against(const qd_solver_body *mover, uint32_t other) {
    /* A steered body walks along a wall, and does not bounce off it. */
    const qd_material own =
        mover->body.slice->steer != NULL ? (qd_material){0} : qd_material_of(mover->body);
    return mover->bodies->has_restitution && other != QD_EDGE_ITEM
               ? qd_material_of_pair(own, qd_material_of(qd_bodies_at(mover->bodies, other)))
               : own;
}

void qd_solver_body_reflect(qd_solver_body *mover, uint32_t other, const qd_contact *contact,
                            qd_tally *tally) {
    const qd_vec2 normal = contact->normal;
    const double lever = qd_cross(qd_sub(contact->point, mover->piece.position), normal);
    const double closing = qd_dot(mover->velocity, normal) + mover->spin * lever;
    if (closing <= 0) {
        qd_tally_touch(tally, mover->item, other, contact->point, normal);
        return;
    }
    const qd_material material = material_against(mover, other);
    double rebound = qd_rebound(material, closing);
    mover->is_lossy |= material.restitution < 1;
    if (material.restitution < 1 && rebound < qd_dot(mover->step_fall, normal)) {
        rebound = 0;
        mover->support = normal;
        mover->support_speed = 0;
    }
    const double change = closing + rebound;
    const double impulse = change / (mover->inverse_mass + lever * lever * mover->inverse_inertia);
    const qd_twist before = twist_of(mover);
    if (mover->inverse_inertia > 0) {
        apply_impulse(mover, normal, lever, -impulse);
    } else {
        /* Leaves the mass out, so that a bounce off a level wall is exact. */
        mover->velocity = qd_add_scaled(mover->velocity, normal, -change);
    }
    qd_impact *impact = qd_tally_impact(tally, other);
    if (impact != NULL) {
        describe_impact(impact, mover, before, other, contact, impulse);
    }
}

/* In speed squared. */
static double energy_of(const qd_solver_body *mover) {
    const double gyration_squared =
        mover->inverse_inertia > 0 ? mover->inverse_mass / mover->inverse_inertia : 0;
    return qd_dot(mover->velocity, mover->velocity) + gyration_squared * mover->spin * mover->spin;
}

void qd_solver_body_hop(qd_solver_body *mover, const qd_contact *contact, double speed) {
    const qd_vec2 normal = contact->normal;
    const double lever = qd_cross(qd_sub(contact->point, mover->piece.position), normal);
    const double lack = speed + qd_dot(mover->velocity, normal) + mover->spin * lever;
    const double before = energy_of(mover);
    apply_impulse(mover, normal, lever,
                  -qd_max(lack, 0) /
                      (mover->inverse_mass + lever * lever * mover->inverse_inertia));
    const double after = energy_of(mover);
    const double factor = after > before ? sqrt(before / after) : 1;
    mover->velocity = qd_scale(mover->velocity, factor);
    mover->spin *= factor;
}

void qd_solver_body_add_energy(qd_solver_body *mover, double gain) {
    if (mover->is_lossy) {
        return;
    }
    const double held = energy_of(mover);
    mover->unpaid += qd_min(held + gain, 0);
    if (held > gain * DBL_EPSILON) {
        const double factor = held > -gain ? sqrt(1 + gain / held) : 0;
        mover->velocity = qd_scale(mover->velocity, factor);
        mover->spin *= factor;
    }
}

double qd_solver_body_add_energy_along(qd_solver_body *mover, qd_vec2 direction, double gain) {
    const double along = qd_dot(mover->velocity, direction);
    const double left = along * along + gain;
    mover->velocity = qd_add_scaled(mover->velocity, direction, -along);
    if (left < 0) {
        return left;
    }
    mover->velocity = qd_add_scaled(mover->velocity, direction, copysign(sqrt(left), along));
    return 0;
}

/* Pays from the speed along `way` first, then from the rest and the spin. A body with too little to
 * pay is left at rest. */
static void add_energy_first_along(qd_solver_body *mover, qd_vec2 way, double gain) {
    const double length = gain != 0 ? qd_length(way) : 0;
    if (length == 0) {
        return;
    }
    const qd_vec2 direction = {way.x / length, way.y / length};
    const double rest = qd_solver_body_add_energy_along(mover, direction, gain);
    if (rest < 0) {
        qd_solver_body_add_energy(mover, rest);
    }
}

void qd_solver_body_shift(qd_solver_body *mover, qd_vec2 shift, qd_vec2 gravity) {
    mover->piece.position = qd_add(mover->piece.position, shift);
    add_energy_first_along(mover, shift, 2 * qd_dot(gravity, shift));
}

static void take_over_unpaid(qd_solver_body *payer, qd_solver_body *other, qd_vec2 gravity) {
    const double gain = payer->unpaid + other->unpaid * payer->inverse_mass / other->inverse_mass;
    payer->unpaid = other->unpaid = 0;
    add_energy_first_along(payer, gravity, gain);
}

bool qd_solver_bodies_pay(qd_solver_body *a, qd_solver_body *b, qd_vec2 gravity) {
    if (a->unpaid < 0 || b->unpaid < 0) {
        take_over_unpaid(a, b, gravity);
        take_over_unpaid(b, a, gravity);
    }
    return b->unpaid == 0;
}

void qd_solver_body_bounce(qd_solver_body *mover, uint32_t other, const qd_contact *contact,
                           qd_vec2 gravity, qd_tally *tally) {
    const qd_vec2 way_out = qd_scale(contact->normal, -contact->depth);
    if (material_against(mover, other).restitution == 1) {
        qd_solver_body_reflect(mover, other, contact, tally);
        qd_solver_body_shift(mover, way_out, gravity);
        return;
    }
    /* The lift comes first, which leaves the speed that it had at the surface. */
    const double closing = qd_dot(mover->velocity, contact->normal);
    mover->is_lossy = true;
    qd_solver_body_shift(mover, way_out, gravity);
    const double left = qd_dot(mover->velocity, contact->normal);
    if (closing > 0 && left < SPENT * closing && mover->inverse_inertia == 0) {
        mover->velocity = qd_add_scaled(mover->velocity, contact->normal, -left);
        qd_tally_touch(tally, mover->item, other, contact->point, contact->normal);
    } else {
        qd_solver_body_reflect(mover, other, contact, tally);
    }
}

void qd_solver_body_bounce_off_mover(qd_solver_body *mover, uint32_t other, qd_vec2 centre,
                                     const qd_contact *contact, qd_tally *tally) {
    const qd_body_ref body = qd_bodies_at(mover->bodies, other);
    const qd_vec2 gravity = mover->bodies->space.gravity;
    if (body.slice->role != QD_ROLE_KINEMATIC) {
        qd_solver_body_bounce(mover, other, contact, gravity, tally);
        return;
    }
    /* As seen from the surface, it is a wall. */
    const double spin = body.slice->spin != NULL ? body.slice->spin[body.row] : 0;
    const qd_vec2 surface = qd_add_scaled(body.slice->velocity[body.row],
                                          qd_perpendicular(qd_sub(contact->point, centre)), spin);
    const uint32_t kept = tally->impacts.count;
    mover->velocity = qd_sub(mover->velocity, surface);
    mover->support_speed -= qd_dot(surface, mover->support);
    qd_solver_body_bounce(mover, other, contact, gravity, tally);
    mover->velocity = qd_add(mover->velocity, surface);
    mover->support_speed += qd_dot(surface, mover->support);
    if (tally->impacts.count > kept) {
        qd_transfer_body *seen = &tally->impacts.items[kept].transfer.bodies[0];
        seen->before.velocity = qd_add(seen->before.velocity, surface);
        seen->after.velocity = qd_add(seen->after.velocity, surface);
    }
}

static void bounce_off_edge(qd_solver_body *mover, qd_vec2 normal, double depth, qd_vec2 gravity,
                            qd_tally *tally) {
    if (depth > 0) {
        const qd_contact contact = {normal, qd_piece_extreme(&mover->piece, normal), depth};
        qd_solver_body_bounce(mover, QD_EDGE_ITEM, &contact, gravity, tally);
    }
}

static double wrapped(double value, double period) {
    if (value >= 0 && value < period) {
        return value;
    }
    const double rest = fmod(value, period);
    const double inside = rest < 0 ? rest + period : rest;
    return inside < period ? inside : 0;
}

qd_vec2 qd_space_wrap(const qd_space *space, qd_vec2 position) {
    return (qd_vec2){wrapped(position.x, space->size.x), wrapped(position.y, space->size.y)};
}

/* Subtracting the depth can leave a body outside by the last bit. */
static double held_within(double centre, double low, double high, double size) {
    double most = size - high;
    if (most + high > size) {
        most = nextafter(most, 0);
    }
    return qd_max(qd_min(centre, most), -low);
}

void qd_solver_body_keep_inside(qd_solver_body *mover, const qd_space *space, qd_tally *tally) {
    qd_vec2 *position = &mover->piece.position;
    const qd_vec2 size = space->size;
    if (space->is_periodic) {
        *position = qd_space_wrap(space, *position);
        return;
    }
    if (qd_box_is_within(qd_box_around(*position, mover->piece.half), size)) {
        return;
    }
    qd_piece centred = mover->piece;
    centred.position = (qd_vec2){0, 0};
    const qd_box own = qd_piece_bounds(&centred);
    const qd_box box = qd_box_shifted(own, *position);
    bounce_off_edge(mover, (qd_vec2){-1, 0}, -box.min.x, space->gravity, tally);
    bounce_off_edge(mover, (qd_vec2){1, 0}, box.max.x - size.x, space->gravity, tally);
    bounce_off_edge(mover, (qd_vec2){0, -1}, -box.min.y, space->gravity, tally);
    bounce_off_edge(mover, (qd_vec2){0, 1}, box.max.y - size.y, space->gravity, tally);
    *position = (qd_vec2){held_within(position->x, own.min.x, own.max.x, size.x),
                          held_within(position->y, own.min.y, own.max.y, size.y)};
}
