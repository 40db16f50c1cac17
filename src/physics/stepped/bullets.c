/* Each target is taken to have gone straight, at an even rate, from where it began the step to
 * where it is. Bullets fly one by one, in order of id. One that hits a free body exchanges momentum
 * with it at the time of impact and ends the step beside it; the new velocities act from the next
 * step.
 *
 * The targets have a grid of their own, so that this works under any broad phase. */
#include "physics/stepped/bullets.h"

#include "base/os/cpu.h"
#include "broad/registry.h"
#include "geom/wrap.h"
#include "physics/stepped/confine.h"
#include "physics/stepped/drive.h"

enum {
    /* A long slanting leg is searched in pieces, since its box is mostly empty. */
    MOST_PIECES = 64,
    CORES_PER_PIECE = 32
};

typedef enum course {
    STRAIGHT, /* from its start to where it is */
    WAITING,  /* a bullet that has yet to fly, and is taken to go straight on */
    STANDING  /* static, or a bullet that was turned aside: it is taken to be where it ended */
} course;

typedef struct flight {
    qd_stepped *stepped;
    double dt;
    qd_tally *tally;
    uint32_t last_hit; /* not to be hit again by the next leg */
    /* The impacts from this one on come at the end of the latest leg, which is at this time. */
    uint32_t first_impact;
    double leg_end;
} flight;

/* For the impacts from `first` on. */
static void date_impacts(const flight *job, uint32_t first, double time) {
    for (uint32_t i = first; i < job->tally->impacts.count; i++) {
        job->tally->impacts.items[i].share_left = qd_clamp(1 - time / job->dt, 0, 1);
    }
}

static void touch_at(const flight *job, uint32_t bullet, uint32_t other, const qd_contact *contact,
                     double time) {
    const uint32_t first = job->tally->impacts.count;
    qd_tally_touch(job->tally, bullet, other, contact->point, contact->normal);
    date_impacts(job, first, time);
}

/* A whole step's. */
static qd_vec2 travel_of(const flight *job, uint32_t item, qd_body_ref body) {
    const qd_stepped *stepped = job->stepped;
    switch ((course)stepped->targets.courses.items[item]) {
    case STRAIGHT:
        return qd_step_travel(stepped, item, body.slice->position[body.row]);
    case WAITING:
        return qd_scale(qd_add_scaled(body.slice->velocity[body.row],
                                      stepped->bodies->space.gravity, job->dt / 2),
                        job->dt);
    default:
        return (qd_vec2){0, 0};
    }
}

/* From where a target's row has it to where it is at `time`. */
static qd_vec2 shift_at(const flight *job, uint32_t item, qd_vec2 travel, double time) {
    const bool is_waiting = job->stepped->targets.courses.items[item] == WAITING;
    return qd_scale(travel, time / job->dt - (is_waiting ? 0 : 1));
}

static qd_box32 ground_covered(const flight *job, uint32_t item, qd_body_ref body) {
    const qd_space *space = &job->stepped->bodies->space;
    const qd_vec2 travel = travel_of(job, item, body);
    const qd_box now = qd_box_around(body.slice->position[body.row], body.slice->half[body.row]);
    const qd_box most = {qd_negate(space->size), space->size};
    const qd_box first = qd_box_shifted(now, qd_box_clamp(most, shift_at(job, item, travel, 0)));
    const qd_box last =
        qd_box_shifted(now, qd_box_clamp(most, shift_at(job, item, travel, job->dt)));
    return qd_box_round(qd_box_union(first, last));
}

static void list_slice(const flight *job, const qd_body_slice *slice) {
    qd_targets *targets = &job->stepped->targets;
    const bool is_static = slice->role == QD_ROLE_STATIC;
    const bool is_target = slice->is_sensor ? job->tally->keeps_touches : !is_static;
    memset(targets->courses.items + slice->first,
           is_static          ? STANDING
           : slice->is_bullet ? WAITING
                              : STRAIGHT,
           slice->count);
    for (uint32_t row = 0; is_target && row < slice->count; row++) {
        targets->boxes.items[targets->items.count] =
            ground_covered(job, slice->first + row, (qd_body_ref){slice, row});
        targets->items.items[targets->items.count++] = slice->first + row;
    }
    for (uint32_t row = 0; slice->is_bullet && row < slice->count; row++) {
        targets->bullets.items[targets->bullets.count++] =
            (qd_keyed){slice->id[row], slice->first + row};
    }
}

static qd_status list_targets(const flight *job, qd_error *error) {
    qd_stepped *stepped = job->stepped;
    const qd_bodies *bodies = stepped->bodies;
    qd_targets *targets = &stepped->targets;
    qd_memory *memory = stepped->memory;
    size_t bullets = 0;
    for (uint32_t i = 0; i < bodies->slice_count; i++) {
        const qd_body_slice *slice = &bodies->slices[i];
        for (uint32_t row = 0; slice->is_bullet && row < slice->count; row++, bullets++) {
            if (!qd_vec2_is_finite(slice->position[row]) ||
                !qd_vec2_is_finite(slice->velocity[row])) {
                stepped->doubts_motion = true;
            }
        }
    }
    QD_TRY(qd_stepped_check_motion(stepped, error));
    if (targets->grid == NULL) {
        targets->grid = qd_algorithm_create(
            &qd_algorithm_grid, &(qd_algorithm_setup){.memory = memory,
                                                      .jobs = stepped->jobs,
                                                      .kernels = qd_cpu_kernels(stepped->kernels)});
    }
    if (targets->grid == NULL || !QD_ARRAY_RESERVE(memory, &targets->items, bodies->count) ||
        !QD_ARRAY_RESERVE(memory, &targets->boxes, bodies->count) ||
        !QD_ARRAY_RESERVE(memory, &targets->courses, bodies->count) ||
        !QD_ARRAY_RESERVE(memory, &targets->bullets, 2 * bullets)) {
        return QD_FAIL_MEMORY(error);
    }
    targets->items.count = targets->bullets.count = 0;
    for (uint32_t i = 0; i < bodies->slice_count; i++) {
        list_slice(job, &bodies->slices[i]);
    }
    qd_sort_keyed(targets->bullets.items, targets->bullets.items + bullets, targets->bullets.count);
    const qd_build_input input = {.boxes = targets->boxes.items, .count = targets->items.count};
    return input.count > 0 ? qd_error_from(error, qd_algorithm_grid.build(targets->grid, &input))
                           : QD_OK;
}

typedef enum wanted {
    FIRST_SOLID,
    FIRST_BUT_BULLETS,
    ALL_SENSED /* each goes to the tally */
} wanted;

/* One leg of one bullet, against the targets. */
typedef struct search {
    const flight *job;
    const qd_solver_body *mover;
    wanted wanted;
    double begin, time;
    qd_vec2 copy; /* from the stored targets to those being searched */

    bool found;
    uint32_t id;
    qd_obstacle_hit hit; /* its fraction is of the leg */
    qd_vec2 centre;      /* the target's, at the hit */
} search;

static bool search_leg(search *self);

/* A bullet that has yet to fly may be stopped by something else before it gets there. */
// NOLINTNEXTLINE(misc-no-recursion): the inner search leaves bullets out, so it goes no deeper
static bool gets_there(const flight *job, uint32_t item, qd_vec2 travel, double time) {
    qd_solver_body other = qd_solver_body_load(job->stepped->bodies, item);
    other.velocity = qd_scale(travel, 1 / job->dt);
    qd_own_obstacles own;
    qd_obstacle_hit hit;
    search before = {.job = job, .mover = &other, .wanted = FIRST_BUT_BULLETS, .time = time};
    return !qd_obstacles_first(qd_obstacles_for(&other, &job->stepped->obstacles, &own),
                               &other.piece, qd_scale(other.velocity, time), &hit) &&
           !search_leg(&before);
}

static bool is_wanted(const search *self, uint32_t item, qd_body_ref body) {
    const bool is_sensed = body.slice->is_sensor || self->mover->body.slice->is_sensor;
    return item != self->mover->item && item != self->job->last_hit &&
           is_sensed == (self->wanted == ALL_SENSED) &&
           !(body.slice->is_bullet && self->wanted == FIRST_BUT_BULLETS) &&
           qd_filters_meet(qd_body_filter(self->mover->body), qd_body_filter(body));
}

/* A sweep does not meet a body that it starts in and leaves, as a shot at point blank may. */
static void touch_at_start(const search *self, uint32_t item, qd_body_ref body, qd_vec2 shift) {
    const flight *job = self->job;
    qd_contact contact;
    if (self->begin == 0 && self->wanted != FIRST_BUT_BULLETS && job->tally->keeps_touches &&
        body.slice->one_way == NULL &&
        qd_body_contact(job->stepped->bodies, item, shift, &self->mover->piece, &contact)) {
        touch_at(job, self->mover->item, item, &contact, 0);
    }
}

static bool try_target(void *user, uint32_t target) {
    search *self = user;
    const flight *job = self->job;
    const qd_stepped *stepped = job->stepped;
    const uint32_t item = stepped->targets.items.items[target];
    const qd_body_ref body = qd_bodies_at(stepped->bodies, item);
    if (!is_wanted(self, item, body)) {
        return true;
    }
    const qd_vec2 travel = travel_of(job, item, body);
    const qd_vec2 shift = qd_add(self->copy, shift_at(job, item, travel, self->begin));
    const qd_vec2 along = qd_scale(travel, self->time / job->dt);
    const qd_vec2 own = qd_scale(self->mover->velocity, self->time);
    qd_obstacle_hit hit;
    if (!qd_body_sweep(stepped->bodies, item, shift, &self->mover->piece, qd_sub(own, along),
                       &hit)) {
        touch_at_start(self, item, body, shift);
        return true;
    }
    hit.contact.point = qd_add_scaled(hit.contact.point, along, hit.fraction);
    if (self->wanted == ALL_SENSED) {
        touch_at(job, self->mover->item, item, &hit.contact,
                 self->begin + self->time * hit.fraction);
        return true;
    }
    const uint32_t id = body.slice->id[body.row];
    if (self->found && (hit.fraction > self->hit.fraction ||
                        (hit.fraction == self->hit.fraction && id >= self->id))) {
        return true;
    }
    qd_solver_body there = *self->mover;
    there.piece.position =
        qd_add(qd_add_scaled(there.piece.position, qd_sub(own, along), hit.fraction),
               qd_sub(self->copy, shift));
    if (qd_mover_blocks(stepped, item, &there, hit.contact.normal) &&
        (stepped->targets.courses.items[item] != WAITING ||
         gets_there(job, item, travel, self->begin + self->time * hit.fraction))) {
        self->found = true;
        self->id = id;
        self->hit = hit;
        self->centre =
            qd_add_scaled(qd_add(body.slice->position[body.row], shift), along, hit.fraction);
    }
    return true;
}

static bool search_leg(search *self) {
    const qd_stepped *stepped = self->job->stepped;
    const qd_space *space = &stepped->bodies->space;
    const qd_piece *piece = &self->mover->piece;
    const qd_vec2 travel = qd_scale(self->mover->velocity, self->time);
    const qd_box start = qd_box_around(piece->position, piece->half);
    const double slant = qd_min(fabs(travel.x), fabs(travel.y));
    const uint32_t pieces =
        (uint32_t)qd_clamp(slant / (CORES_PER_PIECE * self->mover->core), 1, MOST_PIECES);
    for (uint32_t i = 0; i < pieces && stepped->targets.items.count > 0; i++) {
        const double end = (double)(i + 1) / pieces;
        const qd_box region =
            qd_box_union(qd_box_shifted(start, qd_scale(travel, (double)i / pieces)),
                         qd_box_shifted(start, qd_scale(travel, end)));
        for (uint32_t copy = 0; copy < (space->is_periodic ? QD_WRAP_SHIFTS : 1); copy++) {
            self->copy = qd_wrap_shift(space->size, copy);
            const qd_box32 box = qd_box_round(qd_box_shifted(region, qd_negate(self->copy)));
            qd_algorithm_grid.query(
                stepped->targets.grid,
                &(qd_box_query){.box = box, .report = try_target, .user = self});
        }
        if (self->found && self->hit.fraction < end) {
            break;
        }
    }
    return self->found;
}

/* A bullet that is a sensor also notes the first wall that it passes. */
static void sense_along(const flight *job, const qd_solver_body *mover, double begin, double time) {
    search_leg(
        &(search){.job = job, .mover = mover, .wanted = ALL_SENSED, .begin = begin, .time = time});
    if (mover->body.slice->is_sensor) {
        qd_own_obstacles own;
        const qd_obstacles *walls = qd_obstacles_for(mover, &job->stepped->obstacles, &own);
        own.asker.is_sensor = false;
        qd_obstacle_hit hit;
        if (qd_obstacles_first(walls, &mover->piece, qd_scale(mover->velocity, time), &hit)) {
            touch_at(job, mover->item, hit.item, &hit.contact, begin + time * hit.fraction);
        }
    }
}

static void land(const flight *job, const qd_solver_body *bullet, course flown) {
    qd_solver_body_store(bullet);
    job->stepped->targets.courses.items[bullet->item] = (uint8_t)flown;
    job->stepped->boxes.items[bullet->item] =
        qd_box_round(qd_box_around(bullet->piece.position, bullet->piece.half));
}

/* A waiting bullet goes along the chord of its step's parabola, which is lower than the curve. It
 * gets the speed of that height. */
static void fall_for(qd_solver_body *bullet, double time, double dt) {
    const qd_vec2 gravity = bullet->bodies->space.gravity;
    const double pull = qd_length(gravity);
    if (pull > 0) {
        bullet->velocity = qd_add_scaled(bullet->velocity, gravity, time);
        qd_solver_body_add_energy_along(bullet, (qd_vec2){gravity.x / pull, gravity.y / pull},
                                        pull * pull * time * (dt - time));
    }
}

/* Returns how far the target has still to go in this step. */
static qd_vec2 strike(const flight *job, qd_solver_body *mover, const search *met, double time) {
    const qd_stepped *stepped = job->stepped;
    const uint32_t item = met->hit.item;
    qd_solver_body target = qd_solver_body_load(stepped->bodies, item);
    const qd_vec2 shift = shift_at(job, item, travel_of(job, item, target.body), time);
    const bool is_waiting = stepped->targets.courses.items[item] == WAITING;
    const qd_vec2 start = target.piece.position;
    if (is_waiting) {
        target.piece.position = qd_add(start, shift);
        fall_for(&target, time, job->dt);
    }
    qd_solver_bodies_exchange(mover, &target, qd_sub(met->centre, mover->piece.position),
                              &met->hit.contact, false, job->tally);
    if (!is_waiting) {
        qd_solver_body_store(&target);
        return qd_negate(shift);
    }
    qd_confine_pushed(&target, start, &stepped->obstacles, job->tally);
    land(job, &target, STANDING);
    return (qd_vec2){0, 0};
}

static bool meet(void *user, qd_solver_body *mover, qd_leg *leg) {
    flight *job = user;
    const qd_stepped *stepped = job->stepped;
    search met = {.job = job,
                  .mover = mover,
                  .wanted = FIRST_SOLID,
                  .begin = job->dt - leg->time_left,
                  .time = leg->time};
    date_impacts(job, job->first_impact, job->leg_end);
    search_leg(&met);
    leg->time *= met.found ? met.hit.fraction : 1;
    if (job->tally->keeps_touches && stepped->bodies->has_filters) {
        sense_along(job, mover, met.begin, leg->time);
    }
    job->first_impact = job->tally->impacts.count;
    job->leg_end = met.begin + leg->time;
    job->last_hit = met.found ? met.hit.item : QD_EDGE_ITEM;
    if (!met.found) {
        return false;
    }
    /* It stops just short, so that the contact is not found a second time. */
    const qd_vec2 start = mover->piece.position;
    const double back = met.hit.contact.depth + QD_TOUCH_TOLERANCE * mover->core;
    const qd_vec2 reached = qd_add_scaled(start, mover->velocity, leg->time);
    const qd_vec2 stop = qd_add_scaled(reached, met.hit.contact.normal, -back);
    /* The way was found clear of walls only for a body that turns as it goes, which it does not. */
    const qd_vec2 last_clear = mover->spin != 0 ? start : reached;
    mover->piece.position = stop;
    mover->has_met_mover = true;
    met.hit.contact.depth = 0;
    if (qd_bodies_at(stepped->bodies, met.hit.item).slice->role == QD_ROLE_FREE) {
        mover->piece.position = qd_add(stop, strike(job, mover, &met, met.begin + leg->time));
        leg->time = leg->time_left;
    } else {
        qd_solver_body_bounce_off_mover(mover, met.hit.item, met.centre, &met.hit.contact,
                                        job->tally);
    }
    leg->shift = qd_sub(mover->piece.position, start);
    qd_confine_pushed(mover, last_clear, &stepped->obstacles, job->tally);
    return true;
}

/* A free body that has carried a bullet higher than the bullet can pay for pays the rest. */
static void share_lift(const flight *job, qd_solver_body *bullet) {
    const qd_bodies *bodies = job->stepped->bodies;
    if (bullet->unpaid < 0 && job->last_hit != QD_EDGE_ITEM &&
        qd_bodies_at(bodies, job->last_hit).slice->role == QD_ROLE_FREE) {
        qd_solver_body target = qd_solver_body_load(bodies, job->last_hit);
        qd_solver_bodies_pay(bullet, &target, bodies->space.gravity);
        qd_solver_body_store(&target);
    }
}

qd_status qd_bullets_fly(qd_stepped *stepped, double dt, qd_tally *tally, qd_error *error) {
    flight job = {.stepped = stepped, .dt = dt, .tally = tally, .last_hit = QD_EDGE_ITEM};
    QD_TRY(list_targets(&job, error));
    const qd_vec2 size = stepped->bodies->space.size;
    for (uint32_t i = 0; i < stepped->targets.bullets.count; i++) {
        const uint32_t item = (uint32_t)stepped->targets.bullets.items[i].value;
        if (stepped->targets.courses.items[item] != WAITING) {
            continue;
        }
        qd_solver_body bullet = qd_solver_body_load(stepped->bodies, item);
        const qd_vec2 travel = travel_of(&job, item, bullet.body);
        const bool may_lap = stepped->bodies->space.is_periodic &&
                             (2 * fabs(travel.x) >= size.x || 2 * fabs(travel.y) >= size.y);
        const uint64_t hits = tally->collisions + tally->wall_collisions;
        job.last_hit = QD_EDGE_ITEM;
        job.first_impact = tally->impacts.count;
        job.leg_end = 0;
        qd_confine_fly(&bullet, dt, &stepped->obstacles, &(qd_traffic){meet, &job}, tally);
        date_impacts(&job, job.first_impact, job.leg_end);
        share_lift(&job, &bullet);
        land(&job, &bullet,
             !may_lap && hits == tally->collisions + tally->wall_collisions ? STRAIGHT : STANDING);
    }
    return QD_OK;
}
