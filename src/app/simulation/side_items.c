/* A side's items: their boxes and names, and finding one by tag or by place. */
#include "app/simulation/side.h"
#include "io/scenes/dump.h"
#include "world/body.h"

uint32_t qd_side_item_count(const qd_side *side) {
    return side->world != NULL ? side->world->bodies.count : side->boxes->count;
}

qd_box qd_side_item_box(const qd_side *side, uint32_t item) {
    return side->world != NULL ? qd_bodies_box(&side->world->bodies, item)
                               : side->boxes->boxes[item];
}

qd_tag qd_side_tag(const qd_side *side, uint32_t item) {
    if (side->world == NULL) {
        return (qd_tag){item, side->boxes->ids != NULL ? side->boxes->ids[item] : NULL};
    }
    const qd_body_ref body = qd_bodies_at(&side->world->bodies, item);
    return (qd_tag){body.slice->id[body.row], NULL};
}

bool qd_side_find(const qd_side *side, qd_tag tag, uint32_t *item) {
    if (side->world != NULL) {
        return qd_world_find_id(side->world, tag.id, item);
    }
    *item = tag.id;
    return tag.name != NULL ? qd_box_frame_find(side->boxes, tag.name, item)
                            : tag.id < side->boxes->count;
}

static void add_box_name(void *user, uint32_t row, qd_text *text) {
    const qd_side *side = user;
    qd_number_text spare;
    qd_text_add(text, "%s", qd_box_frame_id(side->boxes, row, &spare));
}

qd_names qd_side_names(qd_side *side) {
    return side->world != NULL ? (qd_names){qd_dump_item_name, side->world}
                               : (qd_names){add_box_name, side};
}

/* To the shape itself for circles and polylines, whose boxes can be mostly empty. */
static double distance_to(const qd_side *side, uint32_t item, qd_vec2 point) {
    if (side->world == NULL) {
        return sqrt(qd_box_distance_squared(side->boxes->boxes[item], point));
    }
    const qd_body_record body = qd_world_record(side->world, item);
    qd_polyline_place place;
    if (body.polyline != NULL) {
        return qd_polyline_nearest(body.polyline, point, &place)
                   ? qd_max(0, place.distance - qd_polyline_radius(body.polyline))
                   : INFINITY;
    }
    return body.shape == qd_shape_circle()
               ? qd_max(0, qd_length(qd_sub(point, body.position)) - body.plain[0])
               : sqrt(qd_box_distance_squared(body.bounds, point));
}

bool qd_side_pick(const qd_side *side, qd_vec2 point, double reach, uint32_t *item) {
    double nearest = reach;
    double smallest = INFINITY;
    const uint32_t count = qd_side_item_count(side);
    for (uint32_t i = 0; i < count; i++) {
        const qd_box box = qd_side_item_box(side, i);
        const qd_vec2 near = side->world == NULL
                                 ? point
                                 : qd_add(point, qd_space_image_shift(&side->world->bodies.space,
                                                                      qd_box_centre(box), point));
        if (qd_box_distance_squared(box, near) > nearest * nearest) {
            continue;
        }
        const double distance = distance_to(side, i, near);
        const double size = qd_box_size(box).x + qd_box_size(box).y;
        if (distance < nearest || (distance == nearest && size < smallest)) {
            nearest = distance;
            smallest = size;
            *item = i;
        }
    }
    return smallest < INFINITY;
}

qd_tile qd_tile_under(const qd_world *world, qd_vec2 point) {
    const qd_vec2 size = qd_tile_size(&world->def);
    return (qd_tile){(int32_t)qd_clamp(point.x / size.x, 0, qd_tilemap_width(world->map) - 1),
                     (int32_t)qd_clamp(point.y / size.y, 0, qd_tilemap_height(world->map) - 1)};
}
