#include "app/simulation/body_stats.h"

/* With nothing to go by, a body is this much of the world's width. */
static const double LONE_BODY_SHARE = 1.0 / 40;

static void count_in(qd_body_stats *sums, qd_vec2 size, double area_share, qd_vec2 velocity) {
    sums->usual_size += qd_max(size.x, size.y);
    sums->largest_size = qd_max(sums->largest_size, qd_max(size.x, size.y));
    sums->mean_area += area_share * size.x * size.y;
    sums->rms_speed += qd_dot(velocity, velocity);
}

qd_body_stats qd_body_stats_of(const qd_side *side) {
    const qd_world *world = side->world;
    qd_body_stats sums = {0};
    uint32_t count = world == NULL ? side->boxes->count : 0;
    for (uint32_t row = 0; row < count; row++) {
        count_in(&sums, qd_box_size(side->boxes->boxes[row]), 1, (qd_vec2){0, 0});
    }
    for (uint32_t i = 0; world != NULL && qd_world_slice(world, i) != NULL; i++) {
        const qd_body_slice *slice = qd_world_slice(world, i);
        for (uint32_t row = 0; slice->role == QD_ROLE_FREE && row < slice->count; row++, count++) {
            count_in(&sums, qd_scale(slice->half[row], 2),
                     slice->shape[row] == QD_SHAPE_BOX ? 1 : QD_PI / 4, slice->velocity[row]);
        }
    }
    if (sums.usual_size == 0) {
        const qd_vec2 size = world != NULL ? qd_world_get_def(world)->size : (qd_vec2){1, 1};
        return (qd_body_stats){.usual_size = LONE_BODY_SHARE * qd_min(size.x, size.y)};
    }
    return (qd_body_stats){sums.usual_size / count, sums.largest_size, sums.mean_area / count,
                           sqrt(sums.rms_speed / count)};
}
