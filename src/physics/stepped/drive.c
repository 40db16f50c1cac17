#include "physics/stepped/drive.h"

#include "physics/stepped/bullets.h"
#include "physics/stepped/spin.h"

static void note_starts(qd_stepped *stepped) {
    const qd_bodies *bodies = stepped->bodies;
    for (uint32_t i = 0; stepped->obstacles.starts != NULL && i < bodies->slice_count; i++) {
        const qd_body_slice *slice = &bodies->slices[i];
        for (uint32_t row = 0; slice->role != QD_ROLE_STATIC && row < slice->count; row++) {
            stepped->starts.items[slice->first + row] = (qd_pose){
                slice->position[row], slice->turn != NULL ? slice->turn[row] : (qd_vec2){1, 0}};
        }
    }
    stepped->starts_version = bodies->version;
}

bool qd_starts_prepare(qd_stepped *stepped) {
    const qd_bodies *bodies = stepped->bodies;
    const bool is_needed = bodies->has_bullets || bodies->has_one_way;
    if (is_needed && !QD_ARRAY_RESIZE(stepped->memory, &stepped->starts, bodies->count)) {
        return false;
    }
    stepped->obstacles.starts = is_needed ? stepped->starts.items : NULL;
    if (stepped->starts_version != bodies->version) {
        note_starts(stepped);
    }
    return true;
}

bool qd_mover_blocks(const qd_stepped *stepped, uint32_t item, const qd_solver_body *mover,
                     qd_vec2 normal) {
    const qd_body_ref wall = qd_bodies_at(stepped->bodies, item);
    if (wall.slice->one_way == NULL) {
        return true;
    }
    const qd_vec2 carried = qd_step_travel(stepped, item, wall.slice->position[wall.row]);
    const qd_vec2 own = qd_step_travel(stepped, mover->item, mover->piece.position);
    qd_arrival approach = {mover->piece, mover->core, qd_sub(own, carried), normal};
    approach.start.position = qd_add(stepped->starts.items[mover->item].position, carried);
    approach.start.turn = stepped->starts.items[mover->item].turn;
    return qd_one_way_blocks(stepped->bodies, item, &approach);
}

/* exp(-x) for x of 0 or more. The C library's differs between systems in the last bit. */
static double decay(double x) {
    if (x > 700) {
        return 0;
    }
    uint32_t halvings = 0;
    for (; x > 0.25; halvings++) {
        x /= 2;
    }
    double sum = 1;
    for (int term = 13; term > 0; term--) {
        sum = 1 - sum * x / term;
    }
    for (; halvings > 0; halvings--) {
        sum *= sum;
    }
    return sum;
}

/* Speeds that decay for ever would become subnormal, which is slow, so they end at 0. */
static double damped(double speed, double factor) {
    return fabs(speed) < 1e-100 ? 0 : speed * factor;
}

static void damp(const qd_body_slice *slice, double dt) {
    double damping = 0;
    double factor = 1;
    for (uint32_t row = 0; row < slice->count; row++) {
        if (slice->damping[row] != damping) {
            damping = slice->damping[row];
            factor = decay(damping * dt);
        }
        const qd_vec2 velocity = slice->velocity[row];
        slice->velocity[row] = (qd_vec2){damped(velocity.x, factor), damped(velocity.y, factor)};
        if (slice->spin != NULL) {
            slice->spin[row] = damped(slice->spin[row], factor);
        }
    }
}

/* Half comes before the move and half after, as gravity's does, so that a force can cancel that. */
static void apply_forces(const qd_bodies *bodies, double time) {
    for (uint32_t i = 0; i < bodies->slice_count; i++) {
        const qd_body_slice *slice = &bodies->slices[i];
        for (uint32_t row = 0; slice->force != NULL && row < slice->count; row++) {
            slice->velocity[row] =
                qd_add_scaled(slice->velocity[row], slice->force[row], time / slice->mass[row]);
        }
    }
}

static void move_kinematic(qd_stepped *stepped, const qd_body_slice *slice, double dt) {
    const qd_space *space = &stepped->bodies->space;
    if (slice->spin != NULL) {
        qd_spin_advance(slice, (qd_range){0, slice->count}, dt, stepped->kernels);
    }
    for (uint32_t row = 0; row < slice->count; row++) {
        qd_vec2 position = qd_add_scaled(slice->position[row], slice->velocity[row], dt);
        if (!qd_vec2_is_finite(position)) {
            stepped->doubts_motion = true;
            continue;
        }
        position = space->is_periodic ? qd_space_wrap(space, position) : position;
        slice->position[row] = position;
        stepped->boxes.items[slice->first + row] =
            qd_box_round(qd_box_around(position, slice->half[row]));
    }
}

void qd_stepped_drive(qd_stepped *stepped, double dt) {
    const qd_bodies *bodies = stepped->bodies;
    note_starts(stepped);
    for (uint32_t i = 0; i < bodies->slice_count; i++) {
        const qd_body_slice *slice = &bodies->slices[i];
        if (slice->role == QD_ROLE_KINEMATIC) {
            move_kinematic(stepped, slice, dt);
        } else if (slice->damping != NULL) {
            damp(slice, dt);
        }
    }
    apply_forces(bodies, dt / 2);
    stepped->is_move_unfinished = true;
}

qd_status qd_stepped_finish_move(qd_stepped *stepped, double dt, qd_tally *tally, qd_error *error) {
    if (!stepped->is_move_unfinished) {
        return QD_OK;
    }
    if (stepped->bodies->has_bullets) {
        QD_TRY(qd_bullets_fly(stepped, dt, tally, error));
    }
    apply_forces(stepped->bodies, dt / 2);
    stepped->is_move_unfinished = false;
    return QD_OK;
}
