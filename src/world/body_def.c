#include "world/body_def.h"

#include "base/def.h"
#include "geom/segment.h"
#include "geom/turn.h"
#include "world/limits.h"
#include "world/state.h"

static qd_status check_table(const qd_shape *shape, qd_error *error) {
    if (shape == NULL || !QD_DEF_HAS(shape, rounding) || shape->name == NULL ||
        shape->bounds == NULL || shape->mass == NULL || shape->outline == NULL ||
        shape->support == NULL || shape->rounding == NULL) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT,
                       "the body needs a shape with its struct_size, name, bounds, mass, outline, "
                       "support and rounding all set");
    }
    return QD_OK;
}

static qd_status find_shape(qd_world *world, const qd_shape *shape, uint8_t *index,
                            qd_error *error) {
    QD_TRY(check_table(shape, error));
    for (*index = 0; *index < QD_MAX_SHAPES; ++*index) {
        if (*index >= QD_SHAPE_FIRST_GENERAL && world->shapes[*index] == NULL) {
            world->shapes[*index] = shape;
        }
        if (world->shapes[*index] == shape) {
            return QD_OK;
        }
    }
    return QD_FAIL(error, QD_ERROR_LIMIT, "a world can hold %d kinds of shape", QD_MAX_SHAPES - 1);
}

/* A user's shape may refuse without giving a reason. */
static qd_status run_prepare(const qd_shape *shape, double *values, uint32_t count,
                             qd_error *error) {
    qd_error reason;
    reason.message[0] = '\0';
    const qd_status status = shape->prepare(values, count, &reason);
    if (status == QD_OK) {
        return QD_OK;
    }
    return reason.message[0] != '\0'
               ? QD_FAIL(error, status, "%s", reason.message)
               : QD_FAIL(error, status, "these values make no %s", shape->name);
}

static qd_status prepare_geometry(const qd_body_def *def, bool keeps_geometry, double *values,
                                  qd_error *error) {
    const qd_geometry given = def->geometry;
    if (given.count > QD_MAX_GEOMETRY) {
        return QD_FAIL(error, QD_ERROR_LIMIT, "the %s has %u values, and the limit is %d",
                       def->shape->name, given.count, QD_MAX_GEOMETRY);
    }
    if (given.values == NULL || given.count == 0) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "the %s has no geometry", def->shape->name);
    }
    for (uint32_t i = 0; i < given.count; i++) {
        QD_TRY(qd_check_number(given.values[i], "one of the shape's numbers", error));
        values[i] = given.values[i];
    }
    if (def->shape->prepare != NULL) {
        QD_TRY(run_prepare(def->shape, values, given.count, error));
    }
    if (keeps_geometry) {
        memcpy(values, given.values, given.count * sizeof *values);
    }
    return QD_OK;
}

/* The outline lies inside the shape, so the core found from it does too. The reach must cover the
 * shape, so it comes from support lines, whose corners lie outside. */
static void measure_radii(const qd_shape *shape, qd_geometry geometry, double *core,
                          double *reach) {
    qd_vec2 outline[QD_MAX_OUTLINE];
    const uint32_t count = shape->outline(geometry, outline, QD_MAX_OUTLINE);
    double nearest = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        const qd_segment edge = {outline[i], outline[(i + 1) % count]};
        nearest = qd_min(nearest, qd_segment_distance_squared(edge, (qd_vec2){0, 0}));
    }
    *core = sqrt(nearest);

    const double spacing = 2 * QD_PI / QD_MAX_OUTLINE;
    double farthest = 0;
    for (uint32_t i = 0; i < QD_MAX_OUTLINE; i++) {
        const qd_vec2 direction = qd_turn_of(i * spacing);
        farthest = qd_max(farthest, qd_dot(shape->support(geometry, direction), direction));
    }
    *reach = farthest / qd_turn_of(spacing / 2).x + shape->rounding(geometry);
}

static qd_status add_general_part(const qd_body_def *def, qd_mass_data mass_data,
                                  qd_checked_def *checked, qd_error *error) {
    double reach;
    measure_radii(def->shape, checked->def.geometry, &checked->core, &reach);
    QD_TRY(qd_check_size(checked->core, "the distance from its centre to its outline", error));
    if (def->shape->rotates) {
        QD_TRY(
            qd_check_size(mass_data.inertia_per_mass, "the inertia for each unit of mass", error));
        checked->inertia = checked->def.mass * mass_data.inertia_per_mass;
    }
    if (def->shape->rotates && !def->is_static) {
        checked->half = (qd_vec2){reach, reach};
    }
    return QD_OK;
}

static qd_status check_motion(const qd_body_def *def, qd_error *error) {
    QD_TRY(qd_check_vector(def->position, "the position", error));
    QD_TRY(qd_check_vector(def->velocity, "the velocity", error));
    QD_TRY(qd_check_number(def->angle, "the angle", error));
    QD_TRY(qd_check_number(def->spin, "the spin", error));
    if (!def->shape->rotates && (def->angle != 0 || def->spin != 0)) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT,
                       "a %s does not rotate, so it takes no angle or spin; a polygon does",
                       def->shape->name);
    }
    return QD_OK;
}

qd_status qd_body_def_check_shape(const qd_body_def *def, double *values, qd_error *error) {
    QD_TRY(check_table(def->shape, error));
    QD_TRY(prepare_geometry(def, false, values, error));
    return check_motion(def, error);
}

qd_status qd_body_def_read(const qd_body_def *given, qd_body_def *def, qd_error *error) {
    QD_TRY(qd_def_read(def, sizeof *def, given, "qd_body_def", error));
    return qd_traits_check(def, error);
}

qd_status qd_body_def_check(qd_world *world, const qd_body_def *given, bool keeps_geometry,
                            double *values, qd_checked_def *checked, qd_error *error) {
    qd_body_def def;
    QD_TRY(qd_body_def_read(given, &def, error));
    *checked = (qd_checked_def){.def = def, .role = qd_role_of(&def)};
    checked->def.velocity = def.is_static ? (qd_vec2){0, 0} : def.velocity;
    checked->def.spin = def.is_static ? 0 : def.spin;
    checked->def.geometry.values = values;
    QD_TRY(find_shape(world, def.shape, &checked->shape, error));
    QD_TRY(prepare_geometry(&def, keeps_geometry, values, error));
    QD_TRY(check_motion(&def, error));

    checked->def.angle = qd_angle_wrapped(def.angle);
    const qd_box bounds = def.shape->bounds(checked->def.geometry, qd_turn_of(checked->def.angle));
    checked->half =
        (qd_vec2){qd_max(-bounds.min.x, bounds.max.x), qd_max(-bounds.min.y, bounds.max.y)};
    QD_TRY(qd_check_size(checked->half.x, "half the width", error));
    QD_TRY(qd_check_size(checked->half.y, "half the height", error));

    const qd_mass_data mass_data = def.shape->mass(checked->def.geometry);
    checked->def.mass = def.mass != 0 ? def.mass : mass_data.area;
    QD_TRY(qd_check_size(checked->def.mass, "the mass", error));
    if (checked->shape >= QD_SHAPE_FIRST_GENERAL) {
        QD_TRY(add_general_part(&def, mass_data, checked, error));
    }
    return qd_body_check_fit(checked, &world->bodies.space, error);
}

qd_status qd_body_check_fit(const qd_checked_def *checked, const qd_space *space, qd_error *error) {
    const qd_vec2 size = qd_scale(checked->half, 2);
    const qd_vec2 room = space->size;
    if (checked->role == QD_ROLE_FREE && (size.x > room.x || size.y > room.y)) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT,
                       "the body is larger than the world: it needs %g by %g, and the world is %g "
                       "by %g",
                       size.x, size.y, room.x, room.y);
    }
    const bool is_static = checked->role == QD_ROLE_STATIC;
    if (space->is_periodic && !is_static && (2 * size.x >= room.x || 2 * size.y >= room.y)) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT,
                       "the body is %g by %g, and in this periodic world must be less than %g by "
                       "%g, half its size; make it smaller or enlarge the world",
                       size.x, size.y, room.x / 2, room.y / 2);
    }
    const bool is_inside =
        qd_box_overlaps(qd_box_of_point(checked->def.position), (qd_box){{0, 0}, room});
    if (space->is_periodic && is_static && !is_inside) {
        return QD_FAIL(
            error, QD_ERROR_ARGUMENT,
            "a static body's centre must be inside a periodic world, and (%g, %g) is not",
            checked->def.position.x, checked->def.position.y);
    }
    const qd_box from_margin =
        qd_box_around(qd_add_scaled(checked->def.position, room, 0.5), checked->half);
    if (space->is_periodic && is_static && !qd_box_is_within(from_margin, qd_scale(room, 2))) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT,
                       "a static body may stick out of a periodic world by half the world's size, "
                       "and this one, %g by %g, goes further; shorten it",
                       size.x, size.y);
    }
    return QD_OK;
}
