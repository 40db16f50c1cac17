#include "world/steering.h"

#include "physics/stepped/steered.h"
#include "world/limits.h"

static qd_heading straight_to(const qd_space *space, qd_vec2 from, qd_vec2 to) {
    const qd_vec2 way = qd_sub(qd_add(to, qd_space_image_shift(space, from, to)), from);
    const double distance = qd_length(way);
    return (qd_heading){qd_scale(way, distance > 0 ? 1 / distance : 0), distance};
}

/* The one place where a steered body's way is chosen. A qd_aim_fn over a qd_world. */
static void aim(const void *user, const qd_body_slice *slice, qd_range rows, qd_heading *headings) {
    const qd_world *world = user;
    for (uint32_t row = rows.begin; row < rows.end; row++) {
        headings[row - rows.begin] =
            straight_to(&world->bodies.space, slice->position[row], slice->steer[row].to);
    }
    qd_flows_aim(world, slice, rows, headings);
}

void qd_steering_step(qd_world *world) {
    qd_steered_resolve(&world->stepped, world->def.dt, aim, world, &world->tally);
}

qd_status qd_world_steer_all(qd_world *world, uint32_t mask, qd_vec2 to, qd_error *error) {
    QD_TRY(qd_check_vector(to, "the point to steer to", error));
    for (qd_body_walk walk = {0}; qd_body_walk_next(world, &walk);) {
        qd_steer *steer = (qd_steer *)walk.slice.steer;
        for (uint32_t row = 0; steer != NULL && row < walk.slice.count; row++) {
            if ((qd_body_filter((qd_body_ref){&walk.slice, row}).layers & mask) != 0) {
                steer[row].to = to;
            }
        }
    }
    return QD_OK;
}
