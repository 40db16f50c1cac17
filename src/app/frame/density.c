#include "app/frame/density.h"

#include <string.h>

enum {
    LONGEST_SIDE = 1022, /* cells; with one more at each end, the image is still within its room */
    LOOKAHEAD = 32,      /* splats */
    RUN_ROWS = 256,
    RUN_MARGIN = 8 /* a run counts as in view within the image's size over this */
};

static const double FINEST_CELL_PIXELS = 1.5;
/* A whole crowd shows as specks of its bodies' size. The thinner a sample, the more of its splats
 * it takes to cover a cell, up to this many, which smooths over those left out. */
static const double MOST_SPLATS_TO_COVER = 8;

qd_density_grid qd_density_begin(const qd_canvas *canvas, double mean_area, uint32_t stride) {
    const qd_box area = canvas->frame->bounds;
    const qd_box view = canvas->view;
    const qd_vec2 least = qd_box_clamp(view, area.min);
    const qd_vec2 size = qd_sub(qd_box_clamp((qd_box){least, view.max}, area.max), least);
    const double even = sqrt(mean_area * stride * qd_min(stride, MOST_SPLATS_TO_COVER));
    /* A whole number of half pixels, so that the cells keep still from frame to frame. */
    const double wanted = qd_max(qd_max(FINEST_CELL_PIXELS * canvas->pixel, even),
                                 qd_max(size.x, size.y) / LONGEST_SIDE);
    const double cell = ceil(2 * wanted / canvas->pixel) * canvas->pixel / 2;

    qd_density *density = &canvas->frame->density;
    density->width = (uint32_t)qd_min(size.x / cell, LONGEST_SIDE) + 1;
    density->height = (uint32_t)qd_min(size.y / cell, LONGEST_SIDE) + 1;
    const qd_point32 from = qd_canvas_point(canvas, least);
    const qd_point32 to = qd_canvas_point(
        canvas, qd_add_scaled(least, (qd_vec2){density->width, density->height}, cell));
    density->box = (qd_box32){from.x, from.y, to.x, to.y};
    memset(density->cover, 0, (size_t)density->width * density->height);
    return (qd_density_grid){density->cover, least, 1 / cell, density->width, density->height};
}

void qd_density_sample(const qd_density_grid *grid, const qd_body_slice *slice, uint32_t stride,
                       double mean_area) {
    /* A copy, since a store to the image could otherwise be a store to the grid. */
    const qd_density_grid local = *grid;
    const qd_vec2 *position = slice->position;
    const uint32_t strength = qd_density_strength(&local, mean_area * stride);
    const qd_vec2 size = qd_scale((qd_vec2){local.width, local.height}, 1 / local.cells_per_unit);
    const qd_box near = qd_box_grown((qd_box){local.corner, qd_add(local.corner, size)},
                                     qd_max(size.x, size.y) / RUN_MARGIN);
    const uint32_t run = stride * (RUN_ROWS / stride + 1);
    for (uint32_t first = 0; first < slice->count; first += run) {
        const uint32_t end = qd_min_u32(first + run, slice->count);
        const qd_box ends =
            qd_box_union(qd_box_of_point(position[first]), qd_box_of_point(position[end - 1]));
        if (qd_box_overlaps(ends, near)) {
            for (uint32_t row = first; row < end; row += stride) {
                __builtin_prefetch(
                    &position[qd_min_u32(row + LOOKAHEAD * stride, slice->count - 1)]);
                qd_density_splat(&local, position[row], strength);
            }
        }
    }
}
