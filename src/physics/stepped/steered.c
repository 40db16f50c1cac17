/* A crowd that presses on toward its goal boils, however many passes part its bodies. So each body
 * yields instead: it tries a fan of ways about its heading, goes in each no faster than it has room
 * to, and takes the one that gets it farthest. With no pressure to hold back, one pass of
 * separation is enough. All that a body carries from step to step is its velocity. */
#include "physics/stepped/steered.h"

#include "physics/stepped/confine.h"
#include "physics/stepped/steered_contacts.h"

enum {
    BODIES_PER_LANE = 1024,
    ROWS_AT_A_TIME = 128
};

/* What each way is worth at full speed: about its cosine, and a little more on the right. Against
 * rivals the right is worth much more, which sorts two streams into lanes. */
static const float WORTH[][QD_WAYS] = {{1, 0.95F, 0.82F, 0.81F, 0.43F, 0.42F, 0.11F, 0.1F},
                                       {0.9F, 1, 0.95F, 0.6F, 0.7F, 0.2F, 0.35F, 0}};
/* A body whose best way is worth less stands still. */
static const float LEAST_WORTH = 1e-3F;
/* In which a velocity comes most of the way to a new one. */
static const double RESPONSE_TIME = 0.08;
/* More pushes at once are scaled down to this many, or they would overshoot and set a packed crowd
 * shaking. */
static const double FULL_PUSHES = 2;
/* Of the advance of a body that is shoving past a rival: it loses no more, so it cannot jam. */
static const double MOST_SETBACK = 0.5;
/* A body slides along a wall at this many times the part of its heading that lies along it. */
static const double SLIDING_GAIN = 8;
/* Of a radius: a push in one step, how far ahead a body feels for a wall, and a distance that is
 * only rounding. */
static const double LONGEST_PUSH = 0.5;
static const double WALL_PROBE = 0.1;
static const double ARRIVED = 1e-6;
/* In radii: how near to its goal a body starts gently, and its first step there. */
static const double NEAR_GOAL = 16;
static const double FIRST_STEP = 0.01;

typedef struct crowd_job {
    qd_stepped *stepped;
    qd_walker *walkers;
    qd_hindrance *hindrances;
    qd_aim_fn *aim;
    const void *user;
    double dt;
    double response; /* the share of a change of velocity that one step makes */
    uint32_t lanes;
} crowd_job;

bool qd_steered_prepare(qd_stepped *stepped) {
    const size_t count = stepped->bodies->steered_count;
    return QD_ARRAY_RESERVE(stepped->memory, &stepped->steered,
                            count * (sizeof(qd_walker) + sizeof(qd_hindrance)));
}

void qd_steered_take_contacts(qd_stepped *stepped) {
    const uint32_t first = stepped->bodies->first_steered;
    const uint32_t steered = stepped->bodies->steered_count;
    for (uint32_t list = 0; steered > 0 && list < stepped->lanes.count; list++) {
        qd_stepped_lane *lane = &stepped->lanes.items[list];
        qd_pair *pairs = lane->contacts.items;
        const uint32_t count = lane->contacts.count;
        uint32_t others = 0;
        for (uint32_t i = 0; i < count; i++) {
            const qd_pair pair = pairs[i];
            if (qd_max_u32(pair.a - first, pair.b - first) >= steered) {
                pairs[i] = pairs[others];
                pairs[others++] = pair;
            }
        }
        lane->steered_contacts = (qd_range){others, count};
        lane->contacts.count = others;
    }
}

/* The rows of a slice that fall to a lane. */
static qd_range rows_of(const crowd_job *job, const qd_body_slice *slice, uint32_t lane) {
    return qd_lane_share(slice->steer != NULL ? slice->count : 0, lane, job->lanes);
}

static double radius_of(const qd_body_slice *slice, uint32_t row) {
    return slice->core != NULL ? slice->core[row] : qd_min(slice->half[row].x, slice->half[row].y);
}

static void load_rows(const crowd_job *job, const qd_body_slice *slice, qd_range rows) {
    qd_heading headings[ROWS_AT_A_TIME];
    job->aim(job->user, slice, rows, headings);
    const uint32_t first = slice->first - job->stepped->bodies->first_steered;
    for (uint32_t row = rows.begin; row < rows.end; row++) {
        const qd_heading *heading = &headings[row - rows.begin];
        const float radius = (float)radius_of(slice, row);
        job->walkers[first + row] =
            (qd_walker){slice->position[row],
                        (float)heading->direction.x,
                        (float)heading->direction.y,
                        (float)heading->distance,
                        (float)slice->steer[row].speed,
                        (float)slice->steer[row].to.x,
                        (float)slice->steer[row].to.y,
                        (float)slice->mass[row],
                        slice->shape[row] == QD_SHAPE_CIRCLE ? radius : -radius};
        job->hindrances[first + row] = (qd_hindrance){.slowing = {1, 1, 1, 1, 1, 1, 1, 1}};
    }
}

static void load_share(void *context, uint32_t lane) {
    const crowd_job *job = context;
    for (uint32_t i = 0; i < job->stepped->bodies->slice_count; i++) {
        const qd_body_slice *slice = &job->stepped->bodies->slices[i];
        const qd_range rows = rows_of(job, slice, lane);
        for (uint32_t row = rows.begin; row < rows.end; row += ROWS_AT_A_TIME) {
            load_rows(job, slice, (qd_range){row, qd_min_u32(row + ROWS_AT_A_TIME, rows.end)});
        }
    }
}

static void hinder_share(void *context, uint32_t lane) {
    const crowd_job *job = context;
    qd_steered_hinder(job->stepped, job->walkers,
                      qd_lane_share(job->stepped->bodies->steered_count, lane, job->lanes), job->dt,
                      job->hindrances, &job->stepped->lanes.items[lane].tally);
}

/* One body, once its contacts are in. */
typedef struct steered_body {
    qd_body_ref body;
    const qd_walker *walker;
    const qd_hindrance *hindrance;
    qd_vec2 heading;
    double radius;
} steered_body;

static void push(const crowd_job *job, const steered_body *self, qd_tally *tally) {
    const qd_body_slice *slice = self->body.slice;
    const uint32_t row = self->body.row;
    const qd_hindrance *sum = self->hindrance;
    qd_vec2 radii = qd_scale((qd_vec2){sum->push_x, sum->push_y},
                             FULL_PUSHES / QD_PUSH_UNITS / qd_max(sum->pushes, FULL_PUSHES));
    if (qd_dot(radii, radii) > LONGEST_PUSH * LONGEST_PUSH) {
        radii = qd_scale(radii, LONGEST_PUSH / qd_length(radii));
    }
    qd_vec2 shift = qd_scale(radii, self->radius);
    if (sum->rivals > 0) {
        const double advance = qd_dot(slice->velocity[row], self->heading) * job->dt;
        const double excess = -qd_dot(shift, self->heading) - MOST_SETBACK * advance;
        shift = qd_add_scaled(shift, self->heading, advance > 0 ? qd_max(excess, 0) : 0);
    }
    const qd_obstacles *obstacles = &job->stepped->obstacles;
    const qd_vec2 start = slice->position[row];
    slice->position[row] = qd_add(start, shift);
    if (!qd_obstacles_are_clear(obstacles, start, slice->position[row], slice->half[row])) {
        qd_solver_body mover = qd_solver_body_load(obstacles->bodies, slice->first + row);
        qd_confine_pushed(&mover, start, obstacles, tally);
        qd_solver_body_store(&mover);
    }
}

static qd_vec2 direction_of(const steered_body *self, uint32_t way) {
    return qd_rotate((qd_vec2){QD_WAY_AHEAD[way], QD_WAY_ASIDE[way]}, self->heading);
}

/* QD_WAYS if none is worth taking. */
static inline uint32_t best_of(const float *worths) {
    const float most =
        qd_max_f32(qd_max_f32(qd_max_f32(worths[0], worths[4]), qd_max_f32(worths[1], worths[5])),
                   qd_max_f32(qd_max_f32(worths[2], worths[6]), qd_max_f32(worths[3], worths[7])));
    if (most <= LEAST_WORTH) {
        return QD_WAYS;
    }
    uint32_t bests = 0;
#pragma GCC unroll 8
    for (uint32_t way = 0; way < QD_WAYS; way++) {
        bests |= (uint32_t)(worths[way] >= most) << way;
    }
    return (uint32_t)__builtin_ctz(bests);
}

/* The normal of a wall that is just ahead in that direction. */
static bool find_wall(const qd_obstacles *all, const steered_body *self, qd_vec2 direction,
                      qd_vec2 *normal) {
    const qd_body_slice *slice = self->body.slice;
    const qd_vec2 probe =
        qd_add_scaled(slice->position[self->body.row], direction, WALL_PROBE * self->radius);
    if (qd_obstacles_are_clear(all, probe, probe, slice->half[self->body.row])) {
        return false;
    }
    qd_solver_body mover = qd_solver_body_load(all->bodies, slice->first + self->body.row);
    qd_own_obstacles own;
    const qd_obstacles *obstacles = qd_obstacles_for(&mover, all, &own);
    mover.piece.position = probe;
    qd_contact wall;
    const bool is_found = qd_deepest_overlap(&mover.piece, mover.core, obstacles, &wall);
    *normal = wall.normal;
    return is_found;
}

/* By a wall, each way is worth only what sliding along the wall would leave of it. */
static uint32_t choose_way(const crowd_job *job, const steered_body *self) {
    const float *at_full_speed = WORTH[self->hindrance->rivals > 0];
    float worths[QD_WAYS];
    for (uint32_t way = 0; way < QD_WAYS; way++) {
        worths[way] = at_full_speed[way] / self->hindrance->slowing[way];
    }
    const uint32_t best = best_of(worths);
    qd_vec2 wall;
    if (best == QD_WAYS ||
        !find_wall(&job->stepped->obstacles, self, direction_of(self, best), &wall)) {
        return best;
    }
    for (uint32_t way = 0; way < QD_WAYS; way++) {
        const double into = qd_max(qd_dot(direction_of(self, way), wall), 0);
        worths[way] *= (float)(1 - into * into);
    }
    return best_of(worths);
}

/* Its heading, turned along any wall in its way. Left to slide, a body that meets the wall beside a
 * doorway almost square would creep, and hold up those that wait for it. */
static qd_vec2 open_way(const crowd_job *job, const steered_body *self) {
    qd_vec2 wall;
    if (!find_wall(&job->stepped->obstacles, self, self->heading, &wall) ||
        qd_dot(self->heading, wall) <= 0) {
        return self->heading;
    }
    const qd_vec2 along = qd_perpendicular(wall);
    const double sliding = qd_clamp(SLIDING_GAIN * qd_dot(self->heading, along), -1, 1);
    return qd_add_scaled(qd_scale(along, sliding), wall, sqrt(1 - sliding * sliding));
}

/* The share of the way to full speed that it may come in this step. Near its goal it starts gently,
 * or its first step would take it past the depth at which bodies rest, to be pushed back for ever.
 */
static double response_of(const crowd_job *job, const steered_body *self, qd_vec2 velocity,
                          double speed) {
    if (self->walker->distance > NEAR_GOAL * self->radius) {
        return job->response;
    }
    const double gain = qd_length(velocity) / 2 + FIRST_STEP * self->radius / job->dt;
    return qd_min(job->response, gain / speed);
}

/* A body in the open changes its velocity smoothly, so a blow carries it some way. One that is
 * hindered, or about to arrive, brakes and turns at once. */
static qd_vec2 next_velocity(const crowd_job *job, const steered_body *self) {
    const qd_vec2 velocity = self->body.slice->velocity[self->body.row];
    const double speed = self->body.slice->steer[self->body.row].speed;
    const double distance = self->walker->distance;
    const double response = response_of(job, self, velocity, speed);
    const bool is_open = self->hindrance->slowing[0] == 1 && self->hindrance->rivals == 0;
    if (is_open && distance > speed * job->dt) {
        return qd_add_scaled(velocity, qd_sub(qd_scale(open_way(job, self), speed), velocity),
                             response);
    }
    const uint32_t way = distance > ARRIVED * self->radius ? choose_way(job, self) : QD_WAYS;
    if (way == QD_WAYS) {
        return (qd_vec2){0, 0};
    }
    const qd_vec2 direction = direction_of(self, way);
    const double present = qd_max(qd_dot(velocity, direction), 0);
    const double allowed = qd_min(speed / self->hindrance->slowing[way], distance / job->dt);
    return qd_scale(direction, qd_min(allowed, present + (speed - present) * response));
}

static void store_share(void *context, uint32_t lane) {
    const crowd_job *job = context;
    const qd_bodies *bodies = job->stepped->bodies;
    for (uint32_t i = 0; i < bodies->slice_count; i++) {
        const qd_body_slice *slice = &bodies->slices[i];
        const qd_range rows = rows_of(job, slice, lane);
        for (uint32_t row = rows.begin; row < rows.end; row++) {
            const uint32_t at = slice->first + row - bodies->first_steered;
            const qd_walker *walker = &job->walkers[at];
            const steered_body self = {{slice, row},
                                       walker,
                                       &job->hindrances[at],
                                       {walker->heading_x, walker->heading_y},
                                       fabsf(walker->radius)};
            if ((self.hindrance->push_x | self.hindrance->push_y) != 0) {
                push(job, &self, &job->stepped->lanes.items[lane].tally);
            }
            slice->velocity[row] = next_velocity(job, &self);
        }
    }
}

void qd_steered_resolve(qd_stepped *stepped, double dt, qd_aim_fn *aim, const void *user,
                        qd_tally *tally) {
    const uint32_t count = stepped->bodies->steered_count;
    if (count == 0) {
        return;
    }
    qd_walker *walkers = (void *)stepped->steered.items;
    crowd_job job = {.stepped = stepped,
                     .walkers = walkers,
                     .hindrances = (void *)(walkers + count),
                     .aim = aim,
                     .user = user,
                     .dt = dt,
                     .response = qd_min(dt / RESPONSE_TIME, 1),
                     .lanes = qd_jobs_lanes_for(&stepped->jobs, count, BODIES_PER_LANE)};
    qd_jobs_run(&stepped->jobs, load_share, &job, job.lanes);
    qd_stepped_run(stepped, hinder_share, &job, job.lanes, tally);
    qd_stepped_run(stepped, store_share, &job, job.lanes, tally);
}
