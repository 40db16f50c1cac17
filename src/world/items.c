/* Reading the gathered bodies by item number. */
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
    const qd_body_ref body = qd_bodies_at(&world->bodies, item);
    return qd_slice_entity(&world->gathering.tables.items[body.slice - world->bodies.slices],
                           body.row);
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
