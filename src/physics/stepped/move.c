/* Moving the bodies, and taking their boxes in the same pass. */
#include "physics/stepped/confine.h"
#include "physics/stepped/fast_path.h"
#include "physics/stepped/spin.h"
#include "physics/stepped/stepped.h"

enum {
    BODIES_PER_LANE = 4096
};

typedef struct move_job {
    qd_stepped *stepped;
    double dt;
    uint32_t lanes;
} move_job;

static bool is_sound(const qd_solver_body *mover) {
    return qd_vec2_is_finite(mover->piece.position) && qd_vec2_is_finite(mover->velocity);
}

/* Every body that is not plainly inside the world comes here, so NaN is noticed at no cost. */
static qd_box move_carefully(const move_job *job, uint32_t item, bool is_swept, qd_tally *tally) {
    const qd_bodies *bodies = job->stepped->bodies;
    qd_solver_body mover = qd_solver_body_load(bodies, item);
    if (is_sound(&mover) && is_swept) {
        qd_confine_fly(&mover, job->dt, &job->stepped->obstacles, NULL, tally);
    } else if (is_sound(&mover)) {
        qd_solver_body_keep_inside(&mover, &bodies->space, tally);
    }
    if (!is_sound(&mover)) {
        atomic_store(&job->stepped->doubts_motion, true);
    }
    qd_solver_body_store(&mover);
    return qd_box_around(mover.piece.position, mover.piece.half);
}

/* Takes the box of a body that has moved, once it is back inside the world. */
static inline void finish_row(const move_job *job, const qd_body_slice *slice, uint32_t row,
                              qd_tally *tally) {
    const qd_vec2 size = job->stepped->bodies->space.size;
    qd_box box = qd_box_around(slice->position[row], slice->half[row]);
    if (!qd_box_is_within(box, size)) {
        box = move_carefully(job, slice->first + row, false, tally);
    }
    job->stepped->boxes.items[slice->first + row] = qd_box_narrow(box);
}

static inline bool needs_sweep(const move_job *job, const qd_body_slice *slice, uint32_t row,
                               qd_vec2 travel, bool has_gravity) {
    const qd_vec2 half = slice->half[row];
    if (qd_is_compact(slice->geometry == NULL, half)) {
        const double core = qd_min(half.x, half.y);
        if (!(qd_dot(travel, travel) > QD_FAST_SHARE * QD_FAST_SHARE * core * core)) {
            return false;
        }
        /* A sweep rounds a fall differently, and turns a speed of -0 into 0. */
        if (has_gravity || travel.x == 0 || travel.y == 0) {
            return true;
        }
    }
    const qd_vec2 start = slice->position[row];
    return !qd_obstacles_are_clear(&job->stepped->obstacles, start, qd_add(start, travel), half);
}

static void turn_rows(const move_job *job, const qd_body_slice *slice, qd_range rows) {
    if (slice->spin != NULL) {
        qd_spin_advance(slice, rows, job->dt, job->stepped->kernels);
    }
}

/* Under gravity, a corner that turned into the world's edge unswept would be lifted out for free.
 */
static bool may_sweep(const qd_bodies *bodies, const qd_body_slice *slice, bool has_gravity) {
    return bodies->static_count > 0 ||
           (has_gravity && slice->spin != NULL && !bodies->space.is_periodic);
}

/* Where it may sweep, it also turns the rows: a sweep turns its own, and the runs between are far
 * from any wall or edge, so they can wait to be turned together. */
static void move_rows(const move_job *job, const qd_body_slice *slice, qd_range rows,
                      bool has_gravity, qd_tally *tally) {
    const bool has_walls = may_sweep(job->stepped->bodies, slice, has_gravity);
    const double dt = job->dt;
    const qd_vec2 kick = qd_scale(job->stepped->bodies->space.gravity, dt);
    qd_vec2 *const position = slice->position;
    qd_vec2 *const velocity = slice->velocity;
    uint32_t unturned = rows.begin;
    qd_box32 *const boxes = job->stepped->boxes.items + slice->first;
    for (uint32_t row = rows.begin; row < rows.end; row++) {
        const qd_vec2 mean = has_gravity ? qd_add_scaled(velocity[row], kick, 0.5) : velocity[row];
        const qd_vec2 travel = qd_scale(mean, dt);
        if (has_walls && needs_sweep(job, slice, row, travel, has_gravity)) {
            turn_rows(job, slice, (qd_range){unturned, row});
            unturned = row + 1;
            boxes[row] = qd_box_narrow(move_carefully(job, slice->first + row, true, tally));
            continue;
        }
        if (has_gravity) {
            velocity[row] = qd_add(velocity[row], kick);
        }
        position[row] = qd_add(position[row], travel);
        finish_row(job, slice, row, tally);
    }
    if (has_walls) {
        turn_rows(job, slice, (qd_range){unturned, rows.end});
    }
}

/* With no gravity and no static body. Returns the rows that are too few for the fast path. */
static qd_range drift_rows(const move_job *job, const qd_body_slice *slice, qd_range rows,
                           qd_tally *tally) {
    const qd_stepped *stepped = job->stepped;
    while (rows.end - rows.begin >= QD_DRIFT_ROWS) {
        rows.begin = qd_plain_drift(slice, rows, job->dt, stepped->bodies->space.size,
                                    stepped->boxes.items + slice->first, stepped->kernels);
        for (uint32_t row = rows.begin - QD_DRIFT_ROWS; row < rows.begin; row++) {
            finish_row(job, slice, row, tally);
        }
    }
    return rows;
}

static void move_share(void *context, uint32_t lane) {
    const move_job *job = context;
    const qd_bodies *bodies = job->stepped->bodies;
    qd_tally *tally = &job->stepped->lanes.items[lane].tally;
    const bool has_gravity = bodies->space.gravity.x != 0 || bodies->space.gravity.y != 0;
    for (uint32_t i = 0; i < bodies->slice_count; i++) {
        const qd_body_slice *slice = &bodies->slices[i];
        if (slice->role != QD_ROLE_FREE || slice->is_bullet) {
            continue;
        }
        const bool has_walls = may_sweep(bodies, slice, has_gravity);
        const qd_range rows = qd_lane_share(slice->count, lane, job->lanes);
        if (!has_walls) {
            turn_rows(job, slice, rows);
        }
        move_rows(job, slice, has_gravity || has_walls ? rows : drift_rows(job, slice, rows, tally),
                  has_gravity, tally);
    }
}

static void take_boxes_of(qd_stepped *stepped, qd_role role) {
    for (uint32_t i = 0; i < stepped->bodies->slice_count; i++) {
        const qd_body_slice *slice = &stepped->bodies->slices[i];
        for (uint32_t row = 0; slice->role == role && row < slice->count; row++) {
            stepped->boxes.items[slice->first + row] =
                qd_box_round(qd_box_around(slice->position[row], slice->half[row]));
        }
    }
}

void qd_stepped_move(qd_stepped *stepped, double dt, qd_tally *tally) {
    const uint32_t moving = stepped->bodies->count - stepped->bodies->static_count;
    move_job job = {stepped, dt, qd_jobs_lanes_for(&stepped->jobs, moving, BODIES_PER_LANE)};
    qd_stepped_run(stepped, move_share, &job, job.lanes, tally);
    take_boxes_of(stepped, QD_ROLE_AGENT);
}

void qd_stepped_take_boxes(qd_stepped *stepped) {
    stepped->doubts_motion = true;
    take_boxes_of(stepped, QD_ROLE_FREE);
    take_boxes_of(stepped, QD_ROLE_KINEMATIC);
    take_boxes_of(stepped, QD_ROLE_AGENT);
}
