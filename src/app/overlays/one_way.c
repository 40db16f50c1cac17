/* Arrows on one-way walls, the way that they let bodies through. */
#include "app/overlays/inspector.h"

enum {
    MOST_ARROWS = 16 /* on one wall */
};

static const double ARROW_PIXELS = 18;
static const double SPACING_PIXELS = 36;

static void mark_arrow(qd_canvas *canvas, qd_vec2 at, qd_vec2 way) {
    const qd_vec2 reach = qd_scale(way, ARROW_PIXELS / 2 * canvas->pixel);
    qd_canvas_line(canvas, QD_MARK_ONE_WAY, qd_sub(at, reach), qd_add(at, reach), 0);
}

static void mark_wall(qd_overlay_context *context, const qd_body_slice *slice, uint32_t row) {
    qd_canvas *canvas = &context->canvas;
    const qd_vec2 side = slice->one_way[row];
    const double length = hypot(side.x, side.y);
    const qd_vec2 way = {side.x / length, side.y / length};
    const qd_vec2 along = qd_perpendicular(way);
    const qd_world *world = context->side->world;
    qd_body_info body;
    qd_world_get_body(world, qd_world_entity_of(world, slice->first + row), &body);
    const qd_vec2 size = qd_box_size(body.bounds);
    const double width = fabs(along.x) * size.x + fabs(along.y) * size.y;
    if (width < ARROW_PIXELS / 2 * canvas->pixel) {
        return;
    }
    const uint32_t count =
        (uint32_t)qd_clamp(width / (SPACING_PIXELS * canvas->pixel), 1, MOST_ARROWS);
    for (uint32_t i = 0; i < count; i++) {
        const qd_vec2 at =
            qd_add_scaled(qd_box_centre(body.bounds), along, ((i + 0.5) / count - 0.5) * width);
        qd_polyline_place place;
        const bool is_on_path =
            body.polyline != NULL && qd_polyline_nearest(body.polyline, at, &place);
        mark_arrow(canvas, is_on_path ? place.point : at, way);
    }
}

qd_status qd_show_one_way(qd_overlay_context *context, qd_error *error) {
    (void)error;
    const qd_body_slice *slice;
    for (uint32_t i = 0; (slice = qd_world_slice(context->side->world, i)) != NULL; i++) {
        for (uint32_t row = 0; slice->one_way != NULL && row < slice->count; row++) {
            if (qd_box_overlaps(context->canvas.view,
                                qd_box_around(slice->position[row], slice->half[row]))) {
                mark_wall(context, slice, row);
            }
        }
    }
    return QD_OK;
}
