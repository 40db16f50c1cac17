#include "app/viewer/camera.h"

static const double FIT_SHARE = 0.96; /* of the rectangle, that the whole world takes */
static const double LEAST_REVEALED_SHARE = 0.7;
static const double REVEALED_SHARE = 0.9;
static const double LEAST_DOUBLINGS = -6;
static const double MOST_DOUBLINGS = 36; /* leaves a double enough bits to place a pixel */

static double fitting_zoom(qd_box world, qd_rect rect) {
    const qd_vec2 size = qd_box_size(world);
    const double span = qd_max(size.x / qd_max(rect.w, 1), size.y / qd_max(rect.h, 1));
    return span > 0 ? FIT_SHARE / span : 1;
}

qd_lens qd_camera_lens(const qd_camera *camera, qd_box world, qd_rect rect) {
    const float zoom =
        (float)qd_clamp(fitting_zoom(world, rect) * exp2(camera->doublings), FLT_MIN, FLT_MAX);
    const qd_vec2 middle = qd_box_centre(qd_rect_box(rect));
    qd_lens lens = {
        .rect = rect, .centre = qd_add(qd_box_centre(world), camera->offset), .zoom = zoom};
    glm_translate2d_make(lens.to_screen, (vec2){(float)middle.x, (float)middle.y});
    glm_scale2d_uni(lens.to_screen, zoom);
    return lens;
}

void qd_camera_pan(qd_camera *camera, qd_box world, qd_rect rect, qd_vec2 pixels) {
    const qd_lens lens = qd_camera_lens(camera, world, rect);
    const qd_vec2 offset = qd_add_scaled(camera->offset, pixels, -1 / lens.zoom);
    const qd_vec2 limit =
        qd_scale(qd_add(qd_box_size(world), qd_box_size(qd_lens_view(&lens))), 0.5);
    camera->offset = qd_box_clamp((qd_box){qd_negate(limit), limit}, offset);
}

void qd_camera_zoom(qd_camera *camera, qd_box world, qd_rect rect, qd_vec2 pixel,
                    double doublings) {
    const qd_lens before = qd_camera_lens(camera, world, rect);
    camera->doublings = qd_clamp(camera->doublings + doublings, LEAST_DOUBLINGS, MOST_DOUBLINGS);
    const qd_lens after = qd_camera_lens(camera, world, rect);
    qd_camera_pan(camera, world, rect,
                  qd_sub(pixel, qd_lens_point(&after, qd_lens_world_point(&before, pixel))));
}

void qd_camera_reveal(qd_camera *camera, qd_box world, qd_rect rect, qd_box box) {
    const qd_lens lens = qd_camera_lens(camera, world, rect);
    const qd_box view = qd_lens_view(&lens);
    const double share = lens.zoom / fitting_zoom(box, rect);
    const bool is_in_view =
        qd_box_distance_squared(view, box.min) + qd_box_distance_squared(view, box.max) == 0;
    if (share < LEAST_REVEALED_SHARE) {
        camera->doublings =
            qd_min(camera->doublings + log2(REVEALED_SHARE / share), MOST_DOUBLINGS);
    }
    if (share < LEAST_REVEALED_SHARE || (!is_in_view && camera->doublings > 0)) {
        camera->offset = qd_sub(qd_box_centre(box), qd_box_centre(world));
    }
}

void qd_lens_corners(const qd_lens *lens, qd_vec2 position, float angle, const float *offsets,
                     uint32_t count, qd_vec2 *corners) {
    const qd_vec2 centre = qd_sub(position, lens->centre);
    qd_lens moved = *lens;
    glm_translate2d(moved.to_screen, (vec2){(float)centre.x, (float)centre.y});
    glm_rotate2d(moved.to_screen, angle);
    for (size_t i = 0; i < count; i++) {
        vec3 corner;
        glm_mat3_mulv(moved.to_screen, (vec3){offsets[2 * i], offsets[2 * i + 1], 1}, corner);
        corners[i] = (qd_vec2){corner[0], corner[1]};
    }
}

qd_vec2 qd_lens_world_point(const qd_lens *lens, qd_vec2 pixel) {
    const qd_vec2 middle = {lens->to_screen[2][0], lens->to_screen[2][1]};
    return qd_add_scaled(lens->centre, qd_sub(pixel, middle), 1 / lens->zoom);
}

qd_box qd_lens_view(const qd_lens *lens) {
    const qd_box screen = qd_rect_box(lens->rect);
    return (qd_box){qd_lens_world_point(lens, screen.min), qd_lens_world_point(lens, screen.max)};
}
