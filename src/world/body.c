/* Adding, removing and moving bodies. */
#include "world/body.h"

#include "ecs/storage.h"
#include "geom/polyline.h"
#include "geom/turn.h"
#include "world/body_def.h"
#include "world/limits.h"

enum {
    MAX_BODY_COMPONENTS = 16
};

typedef struct component_list {
    qd_component items[MAX_BODY_COMPONENTS];
    uint32_t count;
} component_list;

static void list_add(component_list *list, const qd_component *components, size_t count) {
    for (size_t i = 0; i < count; i++) {
        list->items[list->count++] = components[i];
    }
}

static component_list components_for(const qd_world_columns *columns,
                                     const qd_checked_def *checked) {
    const qd_component tag = checked->role == QD_ROLE_FREE     ? columns->body.is_free
                             : checked->role == QD_ROLE_STATIC ? columns->is_static
                                                               : columns->is_agent;
    const qd_component common[] = {tag,
                                   columns->body.id,
                                   columns->body.position,
                                   columns->body.velocity,
                                   columns->body.mass,
                                   columns->half,
                                   columns->shape};
    const qd_component general[] = {columns->geometry, columns->angle,   columns->spin,
                                    columns->turn,     columns->inertia, columns->core};
    component_list list = {0};
    list_add(&list, common, QD_COUNT_OF(common));
    list_add(&list, general, checked->shape >= QD_SHAPE_FIRST_GENERAL ? QD_COUNT_OF(general) : 0);
    list_add(&list, &columns->polyline, checked->polyline != NULL);
    return list;
}

static qd_status create_from(qd_world *world, const qd_checked_def *checked, uint32_t id,
                             qd_entity *created, qd_error *error) {
    qd_ecs *ecs = world->ecs;
    const qd_world_columns *columns = &world->columns;
    const component_list components = components_for(columns, checked);
    qd_entity body;
    QD_TRY(qd_entity_create_sealed(ecs, components.items, components.count, &body, error));
    if (checked->shape >= QD_SHAPE_FIRST_GENERAL) {
        const qd_status status =
            qd_entity_set_sealed_list(ecs, body, columns->geometry, checked->def.geometry.values,
                                      checked->def.geometry.count, error);
        if (status != QD_OK) {
            qd_entity_destroy_sealed(ecs, body, NULL);
            return status;
        }
        *QD_GET(double, ecs, body, columns->angle) = checked->def.angle;
        *QD_GET(double, ecs, body, columns->spin) = checked->def.spin;
        *QD_GET(qd_vec2, ecs, body, columns->turn) = qd_turn_of(checked->def.angle);
        *QD_GET(double, ecs, body, columns->inertia) = checked->inertia;
        *QD_GET(double, ecs, body, columns->core) = checked->core;
    }
    if (checked->polyline != NULL) {
        *QD_GET(qd_polyline *, ecs, body, columns->polyline) = checked->polyline;
    }
    *QD_GET(uint32_t, ecs, body, columns->body.id) = id;
    *QD_GET(qd_vec2, ecs, body, columns->body.position) = checked->def.position;
    *QD_GET(qd_vec2, ecs, body, columns->body.velocity) = checked->def.velocity;
    *QD_GET(double, ecs, body, columns->body.mass) = checked->def.mass;
    *QD_GET(qd_vec2, ecs, body, columns->half) = checked->half;
    *QD_GET(uint8_t, ecs, body, columns->shape) = checked->shape;
    if (created != NULL) {
        *created = body;
    }
    return QD_OK;
}

static qd_status create_users(qd_world *world, const qd_checked_def *checked, uint32_t id,
                              qd_entity *body, qd_error *error) {
    if (id >= QD_FIRST_WALL_ID) {
        return QD_FAIL(error, QD_ERROR_LIMIT, "body ids end at %u", QD_FIRST_WALL_ID - 1);
    }
    /* There cannot be more bodies than ids given out, which saves counting them. */
    if (world->progress.next_id >= QD_MAX_BODIES && qd_world_body_count(world) >= QD_MAX_BODIES) {
        return QD_FAIL(error, QD_ERROR_LIMIT, "a world can hold %d bodies", QD_MAX_BODIES);
    }
    QD_TRY(create_from(world, checked, id, body, error));
    world->progress.next_id = qd_max_u32(world->progress.next_id, id + 1);
    world->sorter.newcomers++;
    return QD_OK;
}

qd_status qd_world_add_body(qd_world *world, const qd_body_def *def, qd_entity *body,
                            qd_error *error) {
    double values[QD_MAX_GEOMETRY];
    qd_checked_def checked;
    QD_TRY(qd_body_def_check(world, def, false, values, &checked, error));
    return create_users(world, &checked, world->progress.next_id, body, error);
}

qd_status qd_world_restore_body(qd_world *world, const qd_body_def *def, uint32_t id,
                                qd_error *error) {
    double values[QD_MAX_GEOMETRY];
    qd_checked_def checked;
    QD_TRY(qd_body_def_check(world, def, true, values, &checked, error));
    return create_users(world, &checked, id, NULL, error);
}

qd_status qd_world_reserve(qd_world *world, const qd_body_def *def, uint32_t extra,
                           qd_error *error) {
    const bool is_plain = def->shape == qd_shape_circle() || def->shape == qd_shape_box();
    const qd_checked_def kind = {.role = def->is_static ? QD_ROLE_STATIC : QD_ROLE_FREE,
                                 .shape = is_plain ? QD_SHAPE_CIRCLE : QD_SHAPE_FIRST_GENERAL};
    const component_list components = components_for(&world->columns, &kind);
    return qd_ecs_reserve(world->ecs, components.items, components.count, extra, error);
}

static qd_checked_def static_body(qd_box box, qd_shape_index shape) {
    return (qd_checked_def){.role = QD_ROLE_STATIC,
                            .shape = (uint8_t)shape,
                            .def.position = qd_box_centre(box),
                            .half = qd_scale(qd_box_size(box), 0.5)};
}

qd_status qd_world_add_polyline_body(qd_world *world, qd_polyline *polyline, uint32_t id,
                                     qd_entity *body, qd_error *error) {
    /* The root bounds the whole path, whichever part is live. */
    const uint32_t levels = polyline->level_count;
    const qd_box path =
        levels > 0 ? polyline->nodes[polyline->level_start[levels - 1]] : (qd_box){0};
    const qd_box box = qd_box_grown(path, polyline->radius);
    QD_TRY(qd_check_vector(box.min, "a point of the polyline", error));
    QD_TRY(qd_check_vector(box.max, "a point of the polyline", error));
    qd_checked_def checked = static_body(box, QD_SHAPE_POLYLINE);
    checked.polyline = polyline;
    QD_TRY(qd_body_check_fit(&checked, &world->bodies.space, error));
    return create_users(world, &checked, id, body, error);
}

qd_status qd_world_add_wall_body(qd_world *world, uint32_t index, qd_box box, qd_entity *body,
                                 qd_error *error) {
    const qd_checked_def checked = static_body(box, QD_SHAPE_BOX);
    QD_TRY(qd_body_check_fit(&checked, &world->bodies.space, error));
    return create_from(world, &checked, QD_FIRST_WALL_ID + index, body, error);
}

qd_status qd_world_add_agent_body(qd_world *world, uint32_t index, qd_vec2 position, double radius,
                                  qd_entity *body, qd_error *error) {
    const qd_checked_def checked = {.role = QD_ROLE_AGENT,
                                    .shape = QD_SHAPE_CIRCLE,
                                    .def.position = position,
                                    .half = {radius, radius}};
    QD_TRY(qd_check_size(radius, "an agent's radius", error));
    QD_TRY(qd_body_check_fit(&checked, &world->bodies.space, error));
    return create_from(world, &checked, QD_FIRST_AGENT_ID + index, body, error);
}

static qd_status check_users_body(const qd_world *world, qd_entity body, qd_error *error) {
    const uint32_t *id = QD_GET(uint32_t, world->ecs, body, world->columns.body.id);
    if (id == NULL) {
        return QD_FAIL(error, QD_ERROR_HANDLE, "there is no such body; it may have been removed");
    }
    if (*id >= QD_FIRST_WALL_ID) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "%s cannot be moved or removed as a body",
                       *id >= QD_FIRST_AGENT_ID ? "an agent" : "a wall of the map");
    }
    return QD_OK;
}

qd_status qd_world_remove_body(qd_world *world, qd_entity body, qd_error *error) {
    QD_TRY(check_users_body(world, body, error));
    qd_polyline **polyline = QD_GET(qd_polyline *, world->ecs, body, world->columns.polyline);
    if (polyline != NULL) {
        qd_polylines_forget(world, *polyline);
    }
    return qd_entity_destroy_sealed(world->ecs, body, error);
}

qd_status qd_world_move_body(qd_world *world, qd_entity body, qd_vec2 position, qd_vec2 velocity,
                             qd_error *error) {
    const qd_ecs *ecs = world->ecs;
    const qd_world_columns *columns = &world->columns;
    QD_TRY(check_users_body(world, body, error));
    QD_TRY(qd_check_vector(position, "the position", error));
    QD_TRY(qd_check_vector(velocity, "the velocity", error));
    if (qd_entity_has(ecs, body, columns->polyline)) {
        return QD_FAIL(error, QD_ERROR_UNSUPPORTED, "a polyline cannot be moved");
    }
    if (qd_entity_has(ecs, body, columns->is_static)) {
        const qd_vec2 half = *QD_GET(qd_vec2, ecs, body, columns->half);
        const qd_checked_def moved = {
            .role = QD_ROLE_STATIC, .def.position = position, .half = half};
        QD_TRY(qd_body_check_fit(&moved, &world->bodies.space, error));
        world->gathering.ecs_version = 0;
    } else {
        *QD_GET(qd_vec2, ecs, body, columns->body.velocity) = velocity;
    }
    *QD_GET(qd_vec2, ecs, body, columns->body.position) = position;
    return QD_OK;
}
