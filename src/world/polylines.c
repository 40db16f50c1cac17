#include "world/polylines.h"

#include "geom/polyline.h"
#include "geom/turn.h"
#include "world/body.h"

/* Shares of the whole path. At its shortest, the live part runs between these. */
static const double LATEST_START = 0.15;
static const double EARLIEST_END = 0.4;

static void follow_cycle(const qd_world *world, const qd_held_polyline *cycling) {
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

static qd_held_polyline *find(const qd_world *world, const qd_polyline *polyline) {
    const uint32_t slot = polyline->owner_slot;
    const bool is_owned =
        slot < world->polylines.count && world->polylines.items[slot].polyline == polyline;
    return is_owned ? &world->polylines.items[slot] : NULL;
}

qd_status qd_polylines_add(qd_world *world, qd_polyline *polyline, const qd_polyline_recipe *recipe,
                           uint32_t id, qd_entity *body, qd_error *error) {
    if (polyline == NULL || polyline->owner != NULL) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT,
                       "the polyline is missing, or was added already to this world or another");
    }
    if (recipe->cycle != 0 &&
        !(recipe->cycle >= 1 / QD_MAX_MAGNITUDE && recipe->cycle <= QD_MAX_MAGNITUDE)) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT,
                       "the polyline's cycle is %g; it must be a time above 0, or 0 for none",
                       recipe->cycle);
    }
    qd_polyline_list *list = &world->polylines;
    if (!QD_ARRAY_RESERVE(&world->memory, list, list->count + 1)) {
        return QD_FAIL_MEMORY(error);
    }
    QD_TRY(qd_world_add_polyline_body(world, polyline, id, body, error));
    polyline->owner = world;
    polyline->owner_slot = list->count;
    list->items[list->count] =
        (qd_held_polyline){.polyline = polyline, .recipe = *recipe, .body_id = id};
    follow_cycle(world, &list->items[list->count++]);
    return QD_OK;
}

qd_status qd_world_add_polyline(qd_world *world, qd_polyline *polyline, qd_entity *body,
                                qd_error *error) {
    return qd_polylines_add(world, polyline, &(qd_polyline_recipe){0}, world->progress.next_id,
                            body, error);
}

qd_polyline_recipe qd_polylines_recipe_of(const qd_world *world, const qd_polyline *polyline) {
    const qd_held_polyline *found = find(world, polyline);
    return found != NULL ? found->recipe : (qd_polyline_recipe){0};
}

void qd_polylines_step(qd_world *world) {
    for (uint32_t i = 0; i < world->polylines.count; i++) {
        follow_cycle(world, &world->polylines.items[i]);
    }
}

void qd_polylines_forget(qd_world *world, qd_polyline *polyline) {
    qd_held_polyline *found = find(world, polyline);
    if (found != NULL) {
        *found = world->polylines.items[--world->polylines.count];
        found->polyline->owner_slot = polyline->owner_slot;
        qd_polyline_destroy(polyline);
    }
}

static void empty(qd_polyline_list *list) {
    while (list->count > 0) {
        qd_polyline_destroy(list->items[--list->count].polyline);
    }
}

void qd_polylines_release(qd_memory *memory, qd_polyline_list *list) {
    empty(list);
    QD_ARRAY_FREE(memory, list);
}

size_t qd_polylines_bytes(const qd_world *world) {
    size_t bytes = 0;
    for (uint32_t i = 0; i < world->polylines.count; i++) {
        bytes += atomic_load(&world->polylines.items[i].polyline->memory.bytes);
    }
    return bytes;
}

void qd_polylines_save(const qd_world *world, qd_polyline_list *saved) {
    empty(saved);
    for (qd_body_walk walk = {0}; qd_body_walk_next(world, &walk);) {
        for (uint32_t row = 0; walk.slice.polyline != NULL && row < walk.slice.count; row++) {
            qd_polyline *polyline = qd_polyline_hold(walk.slice.polyline[row]);
            saved->items[saved->count++] =
                (qd_held_polyline){polyline, qd_polylines_recipe_of(world, polyline),
                                   walk.slice.id[row], polyline->start, polyline->end};
        }
    }
}

bool qd_polylines_prepare(qd_world *world, const qd_polyline_list *saved, qd_polyline_list *list) {
    if (!QD_ARRAY_RESERVE(&world->memory, list, saved->count)) {
        return false;
    }
    for (; list->count < saved->count; list->count++) {
        qd_held_polyline held = saved->items[list->count];
        held.polyline = held.polyline->owner == world ? qd_polyline_hold(held.polyline)
                                                      : qd_polyline_share(held.polyline, world);
        if (held.polyline == NULL) {
            return false;
        }
        list->items[list->count] = held;
    }
    return true;
}

void qd_polylines_swap(qd_world *world, qd_polyline_list *list) {
    uint32_t slot = 0;
    for (qd_body_walk walk = {0}; qd_body_walk_next(world, &walk);) {
        qd_polyline **column = QD_COLUMN(qd_polyline *, &walk.table, world->columns.polyline);
        for (uint32_t row = 0; column != NULL && row < walk.slice.count; row++) {
            const qd_held_polyline *held = &list->items[slot];
            column[row] = held->polyline;
            held->polyline->owner_slot = slot++;
            (void)qd_polyline_set_progress(held->polyline, held->start, held->end, NULL);
        }
    }
    const qd_polyline_list old = world->polylines;
    world->polylines = *list;
    *list = old;
}
