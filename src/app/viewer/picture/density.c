/* The image that stands for bodies too small and too many to draw. */
#include "app/viewer/picture/picture.h"

/* For vectors: squares of a few pixels, in few shades, so that runs of them can be joined. */
static void draw_density_runs(const qd_picture *picture, qd_box box, const qd_colour *shades) {
    enum {
        SQUARE_PIXELS = 4,
        SHADE_STEP = 8
    };
    const qd_density *density = &picture->frame->density;
    const qd_vec2 cell = {qd_box_size(box).x / density->width,
                          qd_box_size(box).y / density->height};
    const uint32_t side = (uint32_t)qd_clamp(ceil(SQUARE_PIXELS / cell.x), 1, density->width);
    for (uint32_t y = 0; y < density->height; y += side) {
        const uint32_t rows = qd_min_u32(side, density->height - y);
        uint32_t run_cover = 0;
        for (uint32_t x = 0, start = 0; x < density->width + side; x += side) {
            const uint32_t columns = x < density->width ? qd_min_u32(side, density->width - x) : 0;
            uint32_t sum = 0;
            for (uint32_t i = 0; i < rows * columns; i++) {
                sum += density->cover[(y + i / columns) * density->width + x + i % columns];
            }
            const uint32_t mean = sum > 0 ? qd_max_u32(1, sum / (rows * columns)) : 0;
            const uint32_t cover = mean < SHADE_STEP ? mean : mean / SHADE_STEP * SHADE_STEP;
            if (cover != run_cover && run_cover > 0) {
                const qd_box run = {{box.min.x + start * cell.x, box.min.y + y * cell.y},
                                    {box.min.x + qd_min_u32(x, density->width) * cell.x,
                                     box.min.y + (y + rows) * cell.y}};
                qd_fill_rect(&picture->raster, qd_raster_snapped(&picture->raster, run),
                             shades[run_cover]);
            }
            start = cover != run_cover ? x : start;
            run_cover = cover;
        }
    }
}

void qd_picture_floor(const qd_picture *picture, qd_rect world) {
    const qd_density *density = &picture->frame->density;
    const qd_box box = qd_lens_box(&picture->lens, qd_box32_widen(density->box));
    const qd_rect rect =
        qd_rect_common(qd_raster_snapped(&picture->raster, box), picture->raster.clip);
    const bool has_image = density->width > 0 && rect.w > 0 && rect.h > 0;
    if (has_image && picture->raster.svg == NULL) {
        const qd_raster inside = qd_raster_within(&picture->raster, world);
        qd_fill_around(&inside, rect, QD_FLOOR);
    } else {
        qd_fill_rect(&picture->raster, world, QD_FLOOR);
    }
    if (!has_image) {
        return;
    }
    /* The root lifts thin cover, which would otherwise be lost in the floor. */
    qd_colour shades[UINT8_MAX + 1];
    for (uint32_t cover = 0; cover <= UINT8_MAX; cover++) {
        const double share = (double)cover / UINT8_MAX;
        shades[cover] =
            qd_picture_mix(picture, QD_FLOOR,
                           qd_speed_colour(picture->raster.theme, (uint8_t)(64 + cover * 3 / 4)),
                           (uint32_t)(256 * sqrt(share)));
    }
    if (picture->raster.svg != NULL) {
        draw_density_runs(picture, box, shades);
        return;
    }
    /* Columns are counted in 32.32 fixed point. */
    const double one = 0x1p32;
    const qd_vec2 size = qd_box_size(box);
    const uint64_t stride = (uint64_t)(qd_min(density->width / size.x, density->width) * one);
    const uint64_t first =
        (uint64_t)(qd_clamp((rect.x + 0.5 - box.min.x) / size.x, 0, 1) * density->width * one);
    for (int y = rect.y; y < rect.y + rect.h; y++) {
        const double row =
            qd_clamp((y + 0.5 - box.min.y) / size.y * density->height, 0, density->height - 1);
        const uint8_t *covers = density->cover + (size_t)row * density->width;
        qd_colour *pixels = qd_raster_row(&picture->raster, y) + rect.x;
        const uint32_t last = density->width - 1;
        uint64_t column = first;
        for (int x = 0; x < rect.w; x++, column += stride) {
            pixels[x] = shades[covers[qd_min_u32((uint32_t)(column >> 32), last)]];
        }
    }
}
