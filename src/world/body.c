/* Adding, removing and changing bodies. */
#include "world/body.h"

#include "ecs/storage.h"
#include "geom/polyline.h"
#include "geom/turn.h"
#include "world/body_def.h"
#include "world/limits.h"

#include <string.h>

enum {
    MAX_BODY_COMPONENTS = 16 + QD_MAX_TRAITS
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
    const qd_component general[] = {columns->geometry, columns->angle,   columns->spin,
                                    columns->turn,     columns->inertia, columns->core};
    component_list list = {.count = QD_COMMON_COMPONENTS};
    qd_common_components(columns, checked->role, list.items);
    list_add(&list, general, checked->shape >= QD_SHAPE_FIRST_GENERAL ? QD_COUNT_OF(general) : 0);
    list_add(&list, &columns->polyline, checked->polyline != NULL);
    list.count += qd_traits_list(&columns->traits, &checked->def, list.items + list.count);
    return list;
}

/* All but its id and geometry. */
static void fill_columns(const qd_world *world, const qd_checked_def *checked, qd_entity body) {
    const qd_ecs *ecs = world->ecs;
    const qd_world_columns *columns = &world->columns;
    if (checked->shape >= QD_SHAPE_FIRST_GENERAL) {
        *QD_GET(double, ecs, body, columns->angle) = checked->def.angle;
        *QD_GET(double, ecs, body, columns->spin) = checked->def.spin;
        *QD_GET(qd_vec2, ecs, body, columns->turn) = qd_turn_of(checked->def.angle);
        *QD_GET(double, ecs, body, columns->inertia) = checked->inertia;
        *QD_GET(double, ecs, body, columns->core) = checked->core;
    }
    if (checked->polyline != NULL) {
        *QD_GET(qd_polyline *, ecs, body, columns->polyline) = checked->polyline;
    }
    *QD_GET(qd_vec2, ecs, body, columns->body.position) = checked->def.position;
    *QD_GET(qd_vec2, ecs, body, columns->body.velocity) = checked->def.velocity;
    *QD_GET(double, ecs, body, columns->body.mass) = checked->def.mass;
    *QD_GET(qd_vec2, ecs, body, columns->half) = checked->half;
    *QD_GET(uint8_t, ecs, body, columns->shape) = checked->shape;
    qd_traits_store(&columns->traits, &checked->def, ecs, body);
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
    }
    *QD_GET(uint32_t, ecs, body, columns->body.id) = id;
    fill_columns(world, checked, body);
    qd_query_tree_note(world, body);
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
    qd_checked_def kind = {.shape = is_plain ? QD_SHAPE_CIRCLE : QD_SHAPE_FIRST_GENERAL};
    qd_body_def sized = qd_body_def_default();
    sized.is_static = def->is_static;
    QD_TRY(qd_body_def_read(def->struct_size != 0 ? def : &sized, &kind.def, error));
    kind.role = qd_role_of(&kind.def);
    const component_list components = components_for(&world->columns, &kind);
    return qd_ecs_reserve(world->ecs, components.items, components.count, extra, error);
}

static qd_checked_def own_body(qd_role role, qd_shape_index shape, qd_vec2 position, qd_vec2 half) {
    qd_checked_def checked = {
        .def = qd_body_def_default(), .role = role, .shape = (uint8_t)shape, .half = half};
    checked.def.position = position;
    return checked;
}

static qd_checked_def static_body(qd_box box, qd_shape_index shape) {
    return own_body(QD_ROLE_STATIC, shape, qd_box_centre(box), qd_scale(qd_box_size(box), 0.5));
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
    const qd_checked_def checked =
        own_body(QD_ROLE_AGENT, QD_SHAPE_CIRCLE, position, (qd_vec2){radius, radius});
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
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "%s cannot be changed, moved or removed as a body",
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
    QD_TRY(qd_entity_destroy_sealed(world->ecs, body, error));
    qd_query_tree_note(world, body);
    return QD_OK;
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
    qd_query_tree_note(world, body);
    return QD_OK;
}

static qd_status check_polyline_change(qd_body_ref body, const qd_body_def *def,
                                       qd_checked_def *checked, qd_error *error) {
    *checked = (qd_checked_def){.role = QD_ROLE_STATIC,
                                .shape = QD_SHAPE_POLYLINE,
                                .half = body.slice->half[body.row],
                                .polyline = body.slice->polyline[body.row]};
    QD_TRY(qd_body_def_read(def, &checked->def, error));
    checked->def.position = body.slice->position[body.row];
    checked->def.velocity = (qd_vec2){0, 0};
    checked->def.mass = 0;
    return checked->def.is_static
               ? QD_OK
               : QD_FAIL(error, QD_ERROR_ARGUMENT, "a polyline is always static");
}

static qd_status check_change(qd_world *world, qd_body_ref body, const qd_body_def *given,
                              double *values, qd_checked_def *checked, qd_error *error) {
    if (body.slice->polyline != NULL) {
        return check_polyline_change(body, given, checked, error);
    }
    qd_body_def def;
    QD_TRY(qd_body_def_read(given, &def, error));
    const qd_piece old = qd_piece_of(&world->bodies, body);
    /* Preparing the same values again could change their last bits. */
    const bool is_same = def.shape == old.shape && def.geometry.count == old.geometry.count &&
                         old.shape != NULL && def.geometry.values != NULL &&
                         memcmp((const char *)def.geometry.values, old.geometry.values,
                                old.geometry.count * sizeof(double)) == 0;
    QD_TRY(qd_body_def_check(world, given, is_same, values, checked, error));
    if ((checked->shape >= QD_SHAPE_FIRST_GENERAL ? def.geometry.count : 0) != old.geometry.count) {
        return QD_FAIL(error, QD_ERROR_UNSUPPORTED,
                       "body %u cannot become a %s of %u values; remove it and add another",
                       body.slice->id[body.row], checked->def.shape->name, def.geometry.count);
    }
    return QD_OK;
}

static qd_status change_columns(qd_world *world, const qd_checked_def *checked, qd_entity body,
                                qd_error *error) {
    const component_list components = components_for(&world->columns, checked);
    return qd_entity_change_sealed(world->ecs, body, components.items, components.count, error);
}

qd_status qd_world_set_body(qd_world *world, qd_entity body, const qd_body_def *def,
                            qd_error *error) {
    qd_body_slice slice;
    qd_body_ref found = {&slice, 0};
    QD_TRY(check_users_body(world, body, error));
    qd_world_locate(world, body, &slice, &found.row);
    double values[QD_MAX_GEOMETRY];
    qd_checked_def checked;
    QD_TRY(check_change(world, found, def, values, &checked, error));
    QD_TRY(change_columns(world, &checked, body, error));
    uint32_t count;
    double *geometry =
        qd_entity_get_list(world->ecs, body, world->columns.geometry, sizeof(double), &count);
    qd_copy_items(geometry, values, count, sizeof(double));
    fill_columns(world, &checked, body);
    qd_query_tree_note(world, body);
    world->gathering.ecs_version = 0;
    return QD_OK;
}

/* Finds a body that is free, or kinematic if that will do. `what` is what it is to be given. */
static qd_status find_mover(const qd_world *world, qd_entity body, bool may_be_kinematic,
                            const char *what, qd_body_slice *slice, uint32_t *row,
                            qd_error *error) {
    QD_TRY(check_users_body(world, body, error));
    qd_world_locate(world, body, slice, row);
    if (slice->role == QD_ROLE_STATIC || (slice->role == QD_ROLE_KINEMATIC && !may_be_kinematic)) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "body %u is %s, so it takes no %s",
                       slice->id[*row], slice->role == QD_ROLE_STATIC ? "static" : "kinematic",
                       what);
    }
    return QD_OK;
}

qd_status qd_world_set_velocity(qd_world *world, qd_entity body, qd_vec2 velocity,
                                qd_error *error) {
    qd_body_slice slice;
    uint32_t row;
    QD_TRY(find_mover(world, body, true, "velocity", &slice, &row, error));
    QD_TRY(qd_check_vector(velocity, "the velocity", error));
    slice.velocity[row] = velocity;
    return QD_OK;
}

/* `def` is qd_traits_of the free body, with a change. */
static qd_status change_traits(qd_world *world, qd_entity body, qd_body_ref found,
                               const qd_body_def *def, qd_error *error) {
    qd_checked_def checked = {
        .def = *def, .role = QD_ROLE_FREE, .shape = found.slice->shape[found.row]};
    QD_TRY(qd_traits_check(&checked.def, error));
    QD_TRY(change_columns(world, &checked, body, error));
    qd_traits_store(&world->columns.traits, &checked.def, world->ecs, body);
    return QD_OK;
}

qd_status qd_world_set_force(qd_world *world, qd_entity body, qd_vec2 force, qd_error *error) {
    qd_body_slice slice;
    qd_body_ref found = {&slice, 0};
    QD_TRY(find_mover(world, body, false, "force", &slice, &found.row, error));
    qd_body_def def = qd_traits_of(found);
    def.force = force;
    return change_traits(world, body, found, &def, error);
}

qd_status qd_world_set_steer(qd_world *world, qd_entity body, qd_steer steer, qd_error *error) {
    qd_body_slice slice;
    qd_body_ref found = {&slice, 0};
    QD_TRY(find_mover(world, body, false, "steering", &slice, &found.row, error));
    qd_body_def def = qd_traits_of(found);
    def.steer = steer;
    return change_traits(world, body, found, &def, error);
}

qd_status qd_world_apply_impulse(qd_world *world, qd_entity body, qd_vec2 impulse,
                                 const qd_vec2 *point, qd_error *error) {
    qd_body_slice slice;
    uint32_t row;
    QD_TRY(find_mover(world, body, false, "impulse", &slice, &row, error));
    const qd_vec2 at = point != NULL ? *point : slice.position[row];
    QD_TRY(qd_check_vector(impulse, "the impulse", error));
    QD_TRY(qd_check_vector(at, "the point", error));
    const qd_vec2 velocity = qd_add_scaled(slice.velocity[row], impulse, 1 / slice.mass[row]);
    QD_TRY(qd_check_vector(velocity, "the velocity after that impulse", error));
    if (slice.spin != NULL && slice.inertia[row] > 0) {
        const qd_vec2 arm = qd_sub(at, slice.position[row]);
        const double spin = slice.spin[row] + qd_cross(arm, impulse) / slice.inertia[row];
        QD_TRY(qd_check_number(spin, "the spin after that impulse", error));
        slice.spin[row] = spin;
    }
    slice.velocity[row] = velocity;
    return QD_OK;
}
