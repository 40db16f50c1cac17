#include "world/polylines.h"

#include "base/error.h"
#include "geom/polyline.h"
#include "geom/turn.h"
#include "world/body.h"

typedef struct owned {
    qd_polyline *polyline;
    qd_polyline_recipe recipe;
    uint32_t body_id;
} owned;

struct qd_polylines {
    QD_ARRAY(owned) list;
};

/* Shares of the whole path. At its shortest, the live part runs between these. */
static const double LATEST_START = 0.15;
static const double EARLIEST_END = 0.4;

static void follow_cycle(const qd_world *world, const owned *cycling) {
    if (cycling->recipe.cycle == 0) {
        return;
    }
    const double time = qd_world_time_at(world, world->progress.steps);
    const double phase = qd_angle_wrapped(2 * QD_PI * time / cycling->recipe.cycle);
    const double shrunk = (1 - qd_turn_of(phase).y) / 2;
    uint32_t count;
    qd_polyline_points(cycling->polyline, &count);
    qd_polyline_set_progress(cycling->polyline, count * shrunk * LATEST_START,
                             count * (1 - shrunk * (1 - EARLIEST_END)), NULL);
}

static owned *find(const qd_world *world, const qd_polyline *polyline) {
    const struct qd_polylines *polylines = world->polylines;
    const uint32_t slot = polyline->owner_slot;
    const bool is_owned = polylines != NULL && slot < polylines->list.count &&
                          polylines->list.items[slot].polyline == polyline;
    return is_owned ? &polylines->list.items[slot] : NULL;
}

qd_status qd_polylines_add(qd_world *world, qd_polyline *polyline, const qd_polyline_recipe *recipe,
                           qd_entity *body, qd_error *error) {
    if (polyline == NULL || polyline->is_owned) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT,
                       "the polyline is missing, or was added already to this world or another");
    }
    if (recipe->cycle != 0 &&
        !(recipe->cycle >= 1 / QD_MAX_MAGNITUDE && recipe->cycle <= QD_MAX_MAGNITUDE)) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT,
                       "the polyline's cycle is %g; it must be a time above 0, or 0 for none",
                       recipe->cycle);
    }
    if (world->polylines == NULL) {
        world->polylines = qd_allocate(&world->memory, 1, sizeof *world->polylines);
    }
    struct qd_polylines *polylines = world->polylines;
    if (polylines == NULL ||
        !QD_ARRAY_RESERVE(&world->memory, &polylines->list, polylines->list.count + 1)) {
        return QD_FAIL_MEMORY(error);
    }
    const uint32_t body_id = world->progress.next_id;
    QD_TRY(qd_world_add_polyline_body(world, polyline, body, error));
    polyline->is_owned = true;
    polyline->owner_slot = polylines->list.count;
    polylines->list.items[polylines->list.count] = (owned){polyline, *recipe, body_id};
    follow_cycle(world, &polylines->list.items[polylines->list.count++]);
    return QD_OK;
}

qd_status qd_world_add_polyline(qd_world *world, qd_polyline *polyline, qd_entity *body,
                                qd_error *error) {
    return qd_polylines_add(world, polyline, &(qd_polyline_recipe){0}, body, error);
}

qd_polyline_recipe qd_polylines_recipe_of(const qd_world *world, const qd_polyline *polyline) {
    const owned *found = find(world, polyline);
    return found != NULL ? found->recipe : (qd_polyline_recipe){0};
}

void qd_polylines_step(qd_world *world) {
    for (uint32_t i = 0; world->polylines != NULL && i < world->polylines->list.count; i++) {
        follow_cycle(world, &world->polylines->list.items[i]);
    }
}

bool qd_polylines_find_changing(const qd_world *world, uint32_t *body_id) {
    for (uint32_t i = 0; world->polylines != NULL && i < world->polylines->list.count; i++) {
        if (world->polylines->list.items[i].recipe.cycle != 0) {
            *body_id = world->polylines->list.items[i].body_id;
            return true;
        }
    }
    return false;
}

void qd_polylines_forget(qd_world *world, qd_polyline *polyline) {
    owned *found = find(world, polyline);
    if (found != NULL) {
        *found = world->polylines->list.items[--world->polylines->list.count];
        found->polyline->owner_slot = polyline->owner_slot;
        qd_polyline_destroy(polyline);
    }
}

void qd_polylines_destroy(qd_world *world) {
    if (world->polylines == NULL) {
        return;
    }
    for (uint32_t i = 0; i < world->polylines->list.count; i++) {
        qd_polyline_destroy(world->polylines->list.items[i].polyline);
    }
    QD_ARRAY_FREE(&world->memory, &world->polylines->list);
    qd_free(&world->memory, world->polylines);
    world->polylines = NULL;
}
