#include "app/simulation/edit.h"

#include "app/simulation/gas.h"
#include "io/scenes/scatter.h"

#include <stdlib.h>

static qd_status switch_agents(const qd_edit *edit, qd_world *world, qd_error *error) {
    qd_agents_def def = *qd_world_get_agents_def(world);
    if (def.count == 0) {
        return QD_FAIL(error, QD_ERROR_UNSUPPORTED, "this scene has no agents");
    }
    if (edit->kind == QD_EDIT_SEARCH) {
        def.search = (qd_search)edit->value;
        def.landmarks &= def.search == QD_SEARCH_ASTAR;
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
    return qd_box_clamp((qd_box){half, qd_sub(size, half)}, at);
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

static qd_status reshape_body(const qd_edit *edit, qd_world *world, qd_entity entity, qd_vec2 half,
                              qd_error *error) {
    qd_body_def def = qd_body_def_default();
    double sizes[2];
    if (!qd_world_get_body_def(world, entity, &def, sizes) || def.shape == NULL) {
        return QD_FAIL(error, QD_ERROR_UNSUPPORTED, "a polyline cannot be changed");
    }
    qd_memory memory = qd_memory_on(&qd_world_get_def(world)->allocator);
    double *values = qd_allocate(&memory, def.geometry.count, sizeof *values);
    if (values == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    const double growth = edit->kind == QD_EDIT_SIZE ? edit->factor : 1;
    for (uint32_t i = 0; i < def.geometry.count; i++) {
        values[i] = growth * def.geometry.values[i];
    }
    def.geometry.values = values;
    def.mass *= edit->kind == QD_EDIT_MASS ? edit->factor : 1;
    if (growth > 1 && !def.is_static) {
        def.position = kept_inside(world, def.position, qd_scale(half, growth));
    }
    const qd_status status = qd_world_set_body(world, entity, &def, error);
    qd_free(&memory, values);
    return status;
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
    if (edit->kind == QD_EDIT_MASS || edit->kind == QD_EDIT_SIZE) {
        return reshape_body(edit, world, entity, body.slice->half[body.row], error);
    }
    if (edit->kind == QD_EDIT_VELOCITY) {
        return qd_world_move_body(world, entity, body.slice->position[body.row], edit->velocity,
                                  error);
    }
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

static qd_status paint_tile(const qd_edit *edit, qd_world *world, qd_tile tile, qd_error *error) {
    return edit->kind == QD_EDIT_COST ? qd_world_set_cost(world, tile, edit->factor, error)
                                      : qd_world_set_blocked(world, tile, edit->value != 0, error);
}

/* Moves along one axis at a time, so that a painted wall has no diagonal gap. */
static qd_status paint_line(const qd_edit *edit, qd_world *world, qd_error *error) {
    if (qd_world_get_def(world)->map == NULL) {
        return paint_tile(edit, world, (qd_tile){0, 0}, error);
    }
    const qd_tile from = qd_tile_under(world, edit->at);
    const qd_tile to = qd_tile_under(world, edit->to);
    const int64_t across = llabs((int64_t)to.x - from.x);
    const int64_t down = llabs((int64_t)to.y - from.y);
    qd_tile tile = from;
    for (int64_t x = 0, y = 0;;) {
        QD_TRY(paint_tile(edit, world, tile, error));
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

uint32_t qd_free_body_count(const qd_world *world) {
    uint32_t count = 0;
    const qd_body_slice *slice;
    for (uint32_t i = 0; (slice = qd_world_slice(world, i)) != NULL; i++) {
        count += slice->role == QD_ROLE_FREE ? slice->count : 0;
    }
    return count;
}

const qd_steer *qd_first_steer(const qd_world *world) {
    const qd_body_slice *slice;
    for (uint32_t i = 0; (slice = qd_world_slice(world, i)) != NULL; i++) {
        if (slice->steer != NULL && slice->count > 0) {
            return slice->steer;
        }
    }
    return NULL;
}

/* The arrays have room for every item. */
static qd_status set_count(qd_world *world, uint32_t wanted, uint32_t *items, qd_entity *bodies,
                           qd_error *error) {
    QD_TRY(qd_world_order_by_id(world, items, error));
    uint32_t count = 0;
    for (uint32_t i = 0; i < qd_world_item_count(world); i++) {
        if (qd_world_item(world, items[i]).slice->role == QD_ROLE_FREE) {
            bodies[count] = qd_world_entity_of(world, items[i]);
            items[count++] = items[i];
        }
    }
    if (wanted > 0 && count == 0) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "there is no free body to copy; add one first");
    }
    if (wanted > count) {
        return qd_scatter_copies(world, bodies, items, count, wanted - count, error);
    }
    for (uint32_t i = wanted; i < count; i++) {
        QD_TRY(qd_world_remove_body(world, bodies[i], error));
    }
    return QD_OK;
}

/* Removes the newest free bodies, or adds copies of those there are in places that are clear, as
 * far as there is room. Refuses if there is none to copy, or room for none. */
static qd_status populate(qd_world *world, uint32_t wanted, qd_error *error) {
    if (wanted > QD_MAX_BODIES) {
        return QD_FAIL(error, QD_ERROR_LIMIT, "a world can hold %s bodies",
                       qd_number_grouped(QD_MAX_BODIES).text);
    }
    QD_TRY(qd_world_gather(world, error));
    qd_memory memory = qd_memory_on(&qd_world_get_def(world)->allocator);
    uint32_t *items = qd_allocate(&memory, qd_world_item_count(world), sizeof *items);
    qd_entity *bodies = qd_allocate(&memory, qd_world_item_count(world), sizeof *bodies);
    const qd_status status = items != NULL && bodies != NULL
                                 ? set_count(world, wanted, items, bodies, error)
                                 : qd_error_from(error, QD_ERROR_MEMORY);
    qd_free(&memory, items);
    qd_free(&memory, bodies);
    return status;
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
        return populate(world, edit->value, error);
    case QD_EDIT_ADD:
        return add_body(edit, world, error);
    case QD_EDIT_REMOVE:
    case QD_EDIT_MOVE:
    case QD_EDIT_VELOCITY:
    case QD_EDIT_MASS:
    case QD_EDIT_SIZE:
        return change_body(edit, world, error);
    case QD_EDIT_HEAT:
        return qd_gas_heat(world, edit->factor, error);
    case QD_EDIT_WIDTH:
        return qd_gas_widen(world, edit->factor, error);
    case QD_EDIT_COST:
    case QD_EDIT_PAINT:
        return paint_line(edit, world, error);
    case QD_EDIT_LEAD:
        return qd_world_steer_all(world, UINT32_MAX, edit->at, error);
    }
    return QD_OK;
}

qd_status qd_edit_apply(const qd_edit *edit, qd_side *side, qd_error *error) {
    qd_side_forget(side);
    const qd_status status = apply(edit, side, error);
    const qd_status gathered = qd_world_gather(side->world, status == QD_OK ? error : NULL);
    return status != QD_OK ? status : gathered;
}

void qd_edit_describe(const qd_edit *edit, qd_text *text) {
    static const struct {
        const char *words;
        bool names_body;
    } kinds[] = {[QD_EDIT_SOLVER] = {"changing the solver", false},
                 [QD_EDIT_SEARCH] = {"changing the search", false},
                 [QD_EDIT_PATTERN] = {"changing the pattern", false},
                 [QD_EDIT_DEFECTS] = {"changing what is broken on purpose", false},
                 [QD_EDIT_FREE_COUNT] = {"changing the number of bodies", false},
                 [QD_EDIT_ADD] = {"adding a body", false},
                 [QD_EDIT_REMOVE] = {"deleting", true},
                 [QD_EDIT_MOVE] = {"moving", true},
                 [QD_EDIT_VELOCITY] = {"changing the velocity of", true},
                 [QD_EDIT_MASS] = {"changing the mass of", true},
                 [QD_EDIT_SIZE] = {"changing the size of", true},
                 [QD_EDIT_HEAT] = {"changing the temperature", false},
                 [QD_EDIT_WIDTH] = {"changing the width", false},
                 [QD_EDIT_COST] = {"changing the costs", false},
                 [QD_EDIT_PAINT] = {"changing the walls", false}};
    const bool is_listed = edit->kind < QD_COUNT_OF(kinds) && kinds[edit->kind].words != NULL;
    qd_text_add(text, "%s", is_listed ? kinds[edit->kind].words : "an edit");
    if (is_listed && kinds[edit->kind].names_body) {
        qd_text_add(text, " body %u", edit->value);
    }
}
