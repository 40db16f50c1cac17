/* A side's items: their boxes and names, and finding one by tag or by place. */
#include "app/simulation/side.h"
#include "geom/pick.h"
#include "io/scenes/dump.h"

uint32_t qd_side_item_count(const qd_side *side) {
    return side->world != NULL ? qd_world_item_count(side->world) : side->boxes->count;
}

qd_box qd_side_item_box(const qd_side *side, uint32_t item) {
    return side->world != NULL ? qd_world_item_box(side->world, item) : side->boxes->boxes[item];
}

qd_tag qd_side_tag(const qd_side *side, uint32_t item) {
    if (side->world == NULL) {
        return (qd_tag){item, side->boxes->ids != NULL ? side->boxes->ids[item] : NULL};
    }
    return (qd_tag){qd_world_id_of(side->world, item), NULL};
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

bool qd_side_pick(const qd_side *side, qd_vec2 point, double reach, uint32_t *item) {
    if (side->world != NULL) {
        return qd_world_pick(side->world, point, reach, item);
    }
    qd_pick best = {reach, INFINITY};
    for (uint32_t row = 0; row < side->boxes->count; row++) {
        const qd_box box = side->boxes->boxes[row];
        if (qd_pick_offer(&best, box, sqrt(qd_box_distance_squared(box, point)))) {
            *item = row;
        }
    }
    return best.size < INFINITY;
}

qd_tile qd_tile_under(const qd_world *world, qd_vec2 point) {
    const qd_vec2 size = qd_tile_size(qd_world_get_def(world));
    return (qd_tile){
        (int32_t)qd_clamp(point.x / size.x, 0, qd_tilemap_width(qd_world_get_def(world)->map) - 1),
        (int32_t)qd_clamp(point.y / size.y, 0,
                          qd_tilemap_height(qd_world_get_def(world)->map) - 1)};
}
