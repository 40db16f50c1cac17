/* Filling in a frame's density image. */
#ifndef QD_APP_FRAME_DENSITY_H
#define QD_APP_FRAME_DENSITY_H

#include "app/frame/canvas.h"

typedef struct qd_density_grid {
    uint8_t *cover;
    qd_vec2 corner;
    double cells_per_unit;
    double width, height; /* in cells */
} qd_density_grid;

/* Clears the image, for bodies of this mean area of which one in `stride` will be splatted. */
qd_density_grid qd_density_begin(const qd_canvas *canvas, double mean_area, uint32_t stride);

/* What a splat of this area adds to a cell: never 0, so that no body is lost to sight. */
static inline uint32_t qd_density_strength(const qd_density_grid *grid, double area) {
    const double share = area * grid->cells_per_unit * grid->cells_per_unit;
    return (uint32_t)qd_clamp(UINT8_MAX * share + 0.5, 1, UINT8_MAX);
}

static inline void qd_density_splat(const qd_density_grid *grid, qd_vec2 at, uint32_t strength) {
    const qd_vec2 cell = qd_scale(qd_sub(at, grid->corner), grid->cells_per_unit);
    if (cell.x >= 0 && cell.x < grid->width && cell.y >= 0 && cell.y < grid->height) {
        uint8_t *cover = &grid->cover[(int32_t)cell.y * (int32_t)grid->width + (int32_t)cell.x];
        *cover = (uint8_t)qd_min_u32(*cover + strength, UINT8_MAX);
    }
}

/* Splats one body in `stride`, each for all that it stands for. Rows are in spatial order, which
 * makes that an even sample, and lets whole runs of them be seen to be out of view. */
void qd_density_sample(const qd_density_grid *grid, const qd_body_slice *slice, uint32_t stride,
                       double mean_area);

#endif
