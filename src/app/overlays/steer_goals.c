/* The points that steered bodies walk to. */
#include "app/overlays/inspector.h"

enum {
    MOST_GOALS = 64,
    MOST_ROWS = 4096 /* of a slice; a larger one is sampled */
};

typedef struct goal_list {
    qd_vec2 points[MOST_GOALS];
    uint32_t count;
} goal_list;

/* False if there is no room for it. */
static bool note_goal(goal_list *goals, qd_vec2 to) {
    for (uint32_t i = 0; i < goals->count; i++) {
        if (goals->points[i].x == to.x && goals->points[i].y == to.y) {
            return true;
        }
    }
    if (goals->count == MOST_GOALS) {
        return false;
    }
    goals->points[goals->count++] = to;
    return true;
}

/* Where there are very many, their marks would hide the bodies, so none is shown. */
qd_status qd_show_steer_goals(qd_overlay_context *context, qd_error *error) {
    (void)error;
    goal_list goals = {.count = 0};
    const qd_body_slice *slice;
    for (uint32_t i = 0; (slice = qd_world_slice(context->side->world, i)) != NULL; i++) {
        const uint32_t stride = slice->count / MOST_ROWS + 1;
        for (uint32_t row = 0; slice->steer != NULL && row < slice->count; row += stride) {
            if (!note_goal(&goals, slice->steer[row].to)) {
                return QD_OK;
            }
        }
    }
    for (uint32_t i = 0; i < goals.count; i++) {
        qd_canvas_circle(&context->canvas, QD_MARK_STEER_GOAL, goals.points[i], 0, 0);
    }
    return QD_OK;
}
