#include "app/simulation/edit.h"

#include "app/simulation/populate.h"
#include "base/error.h"

#include <stdlib.h>

static qd_status switch_agents(const qd_edit *edit, qd_world *world, qd_error *error) {
    qd_agents_def def = *qd_world_get_agents_def(world);
    if (def.count == 0) {
        return QD_FAIL(error, QD_ERROR_UNSUPPORTED, "this scene has no agents");
    }
    if (edit->kind == QD_EDIT_SEARCH) {
        def.search = (qd_search)edit->value;
    } else {
        def.pattern = (qd_pattern)edit->value;
    }
    return qd_world_set_agents(world, &def, error);
}

static qd_vec2 kept_inside(const qd_world *world, qd_vec2 at, qd_vec2 half) {
    const qd_vec2 size = qd_world_get_def(world)->size;
    if (qd_world_get_def(world)->boundary == QD_BOUNDARY_PERIODIC) {
        at = (qd_vec2){at.x - size.x * floor(at.x / size.x), at.y - size.y * floor(at.y / size.y)};
        half = (qd_vec2){0, 0};
    }
    return (qd_vec2){qd_clamp(at.x, half.x, size.x - half.x),
                     qd_clamp(at.y, half.y, size.y - half.y)};
}

static qd_status add_body(const qd_edit *edit, qd_world *world, qd_error *error) {
    const bool is_circle = edit->value == QD_SHAPE_CIRCLE;
    const double sides[] = {2 * edit->half, 2 * edit->half};
    qd_body_def def = qd_body_def_default();
    def.shape = is_circle ? qd_shape_circle() : qd_shape_box();
    def.geometry = is_circle ? (qd_geometry){&edit->half, 1} : (qd_geometry){sides, 2};
    def.position = kept_inside(world, edit->at, (qd_vec2){edit->half, edit->half});
    def.velocity = edit->velocity;
    return qd_world_add_body(world, &def, NULL, error);
}

static qd_status change_body(const qd_edit *edit, qd_world *world, qd_error *error) {
    uint32_t item;
    if (!qd_world_find_id(world, edit->value, &item)) {
        return QD_FAIL(error, QD_ERROR_HANDLE, "body %u is gone", edit->value);
    }
    const qd_entity entity = qd_world_entity_of(world, item);
    if (edit->kind == QD_EDIT_REMOVE) {
        return qd_world_remove_body(world, entity, error);
    }
    const qd_body_ref body = qd_world_item(world, item);
    return qd_world_move_body(world, entity,
                              kept_inside(world, edit->at, body.slice->half[body.row]),
                              edit->velocity, error);
}

qd_tile qd_tile_under(const qd_world *world, qd_vec2 point) {
    const qd_vec2 size = qd_tile_size(qd_world_get_def(world));
    return (qd_tile){
        (int32_t)qd_clamp(point.x / size.x, 0, qd_tilemap_width(qd_world_get_def(world)->map) - 1),
        (int32_t)qd_clamp(point.y / size.y, 0,
                          qd_tilemap_height(qd_world_get_def(world)->map) - 1)};
}

/* Moves along one axis at a time, so that a painted wall has no diagonal gap. */
static qd_status paint_line(const qd_edit *edit, qd_world *world, qd_error *error) {
    if (qd_world_get_def(world)->map == NULL) {
        return qd_world_set_blocked(world, (qd_tile){0, 0}, edit->value != 0, error);
    }
    const qd_tile from = qd_tile_under(world, edit->at);
    const qd_tile to = qd_tile_under(world, edit->to);
    const int64_t across = llabs((int64_t)to.x - from.x);
    const int64_t down = llabs((int64_t)to.y - from.y);
    qd_tile tile = from;
    for (int64_t x = 0, y = 0;;) {
        QD_TRY(qd_world_set_blocked(world, tile, edit->value != 0, error));
        if (x == across && y == down) {
            return QD_OK;
        }
        if ((2 * x + 1) * down < (2 * y + 1) * across) {
            x++;
            tile.x += to.x > from.x ? 1 : -1;
        } else {
            y++;
            tile.y += to.y > from.y ? 1 : -1;
        }
    }
}

static qd_status apply(const qd_edit *edit, qd_side *side, qd_error *error) {
    qd_world *world = side->world;
    switch (edit->kind) {
    case QD_EDIT_SOLVER:
        return qd_world_set_solver(world, (qd_solver)edit->value, error);
    case QD_EDIT_SEARCH:
    case QD_EDIT_PATTERN:
        return switch_agents(edit, world, error);
    case QD_EDIT_DEFECTS:
        qd_side_set_defects(side, edit->value);
        return QD_OK;
    case QD_EDIT_FREE_COUNT:
        return qd_populate(world, edit->value, error);
    case QD_EDIT_ADD:
        return add_body(edit, world, error);
    case QD_EDIT_REMOVE:
    case QD_EDIT_MOVE:
        return change_body(edit, world, error);
    case QD_EDIT_PAINT:
        return paint_line(edit, world, error);
    }
    return QD_OK;
}

qd_status qd_edit_apply(const qd_edit *edit, qd_side *side, qd_error *error) {
    qd_side_forget(side);
    const qd_status status = apply(edit, side, error);
    const qd_status gathered = qd_world_gather(side->world, status == QD_OK ? error : NULL);
    return status != QD_OK ? status : gathered;
}
