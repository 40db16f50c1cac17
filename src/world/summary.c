/* Reading the bodies out: one in full, or all of them as one number. */
#include "geom/turn.h"
#include "world/state.h"

static qd_body_def def_of(const qd_world *world, qd_body_ref body, double sizes[2]) {
    const qd_body_slice *slice = body.slice;
    const uint32_t row = body.row;
    const qd_piece piece = qd_piece_of(&world->bodies, body);
    sizes[0] = piece.half.x * (piece.is_circle ? 1 : 2);
    sizes[1] = piece.half.y * 2;
    const bool is_plain = slice->shape[row] < QD_SHAPE_POLYLINE;
    qd_body_def def = qd_traits_of(body);
    def.shape = world->shapes[slice->shape[row]];
    def.geometry = is_plain ? (qd_geometry){sizes, piece.is_circle ? 1 : 2} : piece.geometry;
    def.position = piece.position;
    def.velocity = slice->velocity[row];
    def.mass = slice->mass[row];
    def.angle = slice->angle != NULL ? slice->angle[row] : 0;
    def.spin = slice->spin != NULL ? slice->spin[row] : 0;
    return def;
}

bool qd_world_get_body_def(const qd_world *world, qd_entity body, qd_body_def *def,
                           double sizes[2]) {
    qd_body_slice slice;
    qd_body_ref found = {&slice, 0};
    if (!qd_world_locate(world, body, &slice, &found.row)) {
        return false;
    }
    qd_body_def full = def_of(world, found, sizes);
    full.struct_size = def->struct_size;
    memcpy(def, &full, full.struct_size < sizeof full ? full.struct_size : sizeof full);
    return true;
}

bool qd_world_get_body(const qd_world *world, qd_entity body, qd_body_info *info) {
    qd_body_slice slice;
    qd_body_ref found = {&slice, 0};
    if (!qd_world_locate(world, body, &slice, &found.row)) {
        return false;
    }
    double sizes[2];
    const qd_body_def def = def_of(world, found, sizes);
    const qd_piece piece = qd_piece_of(&world->bodies, found);
    *info = (qd_body_info){.shape = def.shape,
                           .polyline = slice.polyline != NULL ? slice.polyline[found.row] : NULL,
                           .position = def.position,
                           .velocity = def.velocity,
                           .mass = def.mass,
                           .angle = def.angle,
                           .spin = def.spin,
                           .bounds = qd_piece_bounds(&piece),
                           .is_static = def.is_static};
    return true;
}

uint64_t qd_world_user_data(const qd_world *world, qd_entity body) {
    qd_body_slice slice;
    uint32_t row;
    return qd_world_locate(world, body, &slice, &row) && slice.user_data != NULL
               ? slice.user_data[row]
               : 0;
}

uint32_t qd_world_body_outline(const qd_world *world, qd_entity body, qd_vec2 *points) {
    qd_body_def def = qd_body_def_default();
    double sizes[2];
    if (!qd_world_get_body_def(world, body, &def, sizes) || def.shape == NULL) {
        return 0;
    }
    const uint32_t count = def.shape->outline(def.geometry, points, QD_MAX_OUTLINE);
    const qd_vec2 turn = qd_turn_of(def.angle);
    for (uint32_t i = 0; i < count; i++) {
        points[i] = qd_add(def.position, qd_rotate(points[i], turn));
    }
    return count;
}

double qd_world_energy(const qd_world *world) {
    qd_sum energy = {0};
    for (qd_body_walk walk = {0}; qd_body_walk_next(world, &walk);) {
        const qd_body_slice *slice = &walk.slice;
        for (uint32_t row = 0; slice->role == QD_ROLE_FREE && row < slice->count; row++) {
            const double per_mass = qd_dot(slice->velocity[row], slice->velocity[row]) / 2 -
                                    qd_dot(world->def.gravity, slice->position[row]);
            const double spin = slice->spin != NULL ? slice->spin[row] : 0;
            const double turning = spin != 0 ? slice->inertia[row] * spin * spin / 2 : 0;
            qd_sum_add(&energy, slice->mass[row] * per_mass + turning);
        }
    }
    return qd_sum_total(&energy);
}

/* A sum, so that the order of the rows does not matter. Adding 0 makes -0 and 0 the same. */
uint64_t qd_world_hash(const qd_world *world) {
    const qd_vec2 zero = {0, 0};
    uint64_t total = 0;
    for (qd_body_walk walk = {0}; qd_body_walk_next(world, &walk);) {
        const qd_body_slice *slice = &walk.slice;
        for (uint32_t row = 0; row < slice->count; row++) {
            const uint32_t id = slice->id[row];
            uint64_t hash = qd_mix_vec2(qd_mix(id + 1U), qd_add(slice->position[row], zero));
            hash = qd_mix_vec2(hash, qd_add(slice->velocity[row], zero));
            if (slice->angle != NULL) {
                hash =
                    qd_mix_vec2(hash, qd_add((qd_vec2){slice->angle[row], slice->spin[row]}, zero));
            }
            total += id >= QD_FIRST_WALL_ID && id < QD_FIRST_AGENT_ID ? 0 : hash;
        }
    }
    return total;
}
