/* Reading the gathered bodies by item number. */
#include "geom/pick.h"
#include "world/state.h"

uint32_t qd_world_item_count(const qd_world *world) {
    return world->bodies.count;
}

const qd_body_slice *qd_world_slice(const qd_world *world, uint32_t index) {
    return index < world->bodies.slice_count ? &world->bodies.slices[index] : NULL;
}

qd_body_ref qd_world_item(const qd_world *world, uint32_t item) {
    return qd_bodies_at(&world->bodies, item);
}

qd_box qd_world_item_box(const void *world, uint32_t item) {
    return qd_bodies_box(&((const qd_world *)world)->bodies, item);
}

uint32_t qd_world_id_of(const qd_world *world, uint32_t item) {
    return qd_bodies_id(&world->bodies, item);
}

const qd_shape *qd_world_shape(const qd_world *world, uint32_t index) {
    return index < QD_MAX_SHAPES ? world->shapes[index] : NULL;
}

qd_vec2 qd_world_image_shift(const qd_world *world, qd_vec2 from, qd_vec2 to) {
    return qd_space_image_shift(&world->bodies.space, from, to);
}

qd_status qd_world_order_by_id(qd_world *world, uint32_t *items, qd_error *error) {
    qd_keyed *order = qd_bodies_by_id(&world->bodies, world->bodies.count, &world->memory);
    if (order == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    for (uint32_t i = 0; i < world->bodies.count; i++) {
        items[i] = (uint32_t)order[i].value;
    }
    qd_free(&world->memory, order);
    return QD_OK;
}

qd_entity qd_world_entity_of(const qd_world *world, uint32_t item) {
    return qd_world_entity_at(world, qd_bodies_at(&world->bodies, item));
}

bool qd_world_find_id(const qd_world *world, uint32_t id, uint32_t *item) {
    for (uint32_t i = 0; i < world->bodies.slice_count; i++) {
        const qd_body_slice *slice = &world->bodies.slices[i];
        for (uint32_t row = 0; row < slice->count; row++) {
            if (slice->id[row] == id) {
                *item = slice->first + row;
                return true;
            }
        }
    }
    return false;
}

/* To the shape itself for circles and polylines, whose boxes can be mostly empty. */
static double distance_to(const qd_bodies *bodies, qd_body_ref body, qd_vec2 point) {
    if (body.slice->polyline != NULL) {
        const qd_polyline *polyline = body.slice->polyline[body.row];
        qd_polyline_place place;
        return qd_polyline_nearest(polyline, point, &place)
                   ? qd_max(0, place.distance - qd_polyline_radius(polyline))
                   : INFINITY;
    }
    const qd_piece piece = qd_piece_of(bodies, body);
    return piece.is_circle ? qd_max(0, qd_length(qd_sub(point, piece.position)) - piece.half.x)
                           : sqrt(qd_box_distance_squared(qd_piece_bounds(&piece), point));
}

bool qd_world_pick(const qd_world *world, qd_vec2 point, double reach, uint32_t *item) {
    const qd_bodies *bodies = &world->bodies;
    qd_pick best = {reach, INFINITY};
    if (!qd_vec2_is_finite(point)) {
        return false;
    }
    for (uint32_t i = 0; i < bodies->count; i++) {
        const qd_box box = qd_bodies_box(bodies, i);
        const qd_vec2 image = qd_add(point, qd_world_image_shift(world, qd_box_centre(box), point));
        if (qd_box_distance_squared(box, image) <= best.distance * best.distance &&
            qd_pick_offer(&best, box, distance_to(bodies, qd_bodies_at(bodies, i), image))) {
            *item = i;
        }
    }
    return best.size < INFINITY;
}

double qd_world_overlap_depth(const qd_world *world, uint32_t a, uint32_t b) {
    const qd_body_ref bodies[] = {qd_world_item(world, a), qd_world_item(world, b)};
    if (bodies[0].slice->polyline != NULL || bodies[1].slice->polyline != NULL) {
        return NAN;
    }
    const qd_piece first = qd_piece_of(&world->bodies, bodies[0]);
    qd_piece second = qd_piece_of(&world->bodies, bodies[1]);
    second.position =
        qd_add(second.position, qd_world_image_shift(world, first.position, second.position));
    qd_contact contact;
    return qd_piece_contact(&first, &second, &contact) ? contact.depth : 0;
}
