/* Anti-aliased drawing into memory. The whole window is drawn this way and goes out as one texture:
 * with no GPU that is many times faster than sending triangles, and the pixels are repeatable.
 * A raster that has an `svg` writes the same shapes there instead, as vectors. */
#ifndef QD_APP_VIEWER_DRAW_RASTER_H
#define QD_APP_VIEWER_DRAW_RASTER_H

#include "app/viewer/draw/theme.h"

/* Whole pixels. */
typedef struct qd_rect {
    int x, y, w, h;
} qd_rect;

static inline qd_box qd_rect_box(qd_rect rect) {
    return (qd_box){{rect.x, rect.y}, {rect.x + rect.w, rect.y + rect.h}};
}

static inline qd_rect qd_rect_inset(qd_rect rect, int x, int y) {
    return (qd_rect){rect.x + x, rect.y + y, rect.w - 2 * x, rect.h - 2 * y};
}

static inline qd_rect qd_rect_common(qd_rect a, qd_rect b) {
    const int x = qd_max_i32(a.x, b.x);
    const int y = qd_max_i32(a.y, b.y);
    return (qd_rect){x, y, qd_max_i32(0, qd_min_i32(a.x + a.w, b.x + b.w) - x),
                     qd_max_i32(0, qd_min_i32(a.y + a.h, b.y + b.h) - y)};
}

static inline bool qd_rect_holds(qd_rect rect, qd_vec2 point) {
    return point.x >= rect.x && point.x < rect.x + rect.w && point.y >= rect.y &&
           point.y < rect.y + rect.h;
}

/* Pixel (x, y) is the square from (x, y) to (x + 1, y + 1). Shapes may lie any distance outside. */
typedef struct qd_raster {
    qd_colour *pixels; /* borrowed */
    int stride;        /* pixels from one row to the next */
    qd_rect clip;
    qd_theme theme;
    struct qd_svg *svg; /* may be NULL */
} qd_raster;

static inline qd_colour *qd_raster_row(const qd_raster *raster, int y) {
    return raster->pixels + (size_t)y * (size_t)raster->stride;
}

/* The same pixels, with a clip narrowed to `rect`. */
static inline qd_raster qd_raster_within(const qd_raster *raster, qd_rect rect) {
    return (qd_raster){raster->pixels, raster->stride, qd_rect_common(raster->clip, rect),
                       raster->theme, raster->svg};
}

/* The pixels within the clip that `box` touches. */
qd_rect qd_raster_touched(const qd_raster *raster, qd_box box);
/* `box` with its edges on the nearest pixel boundaries, cut to a little outside the clip. */
qd_rect qd_raster_snapped(const qd_raster *raster, qd_box box);

void qd_fill_rect(const qd_raster *raster, qd_rect rect, qd_colour colour);
/* All of the clip but `hole`. */
void qd_fill_around(const qd_raster *raster, qd_rect hole, qd_colour colour);
/* The border lies inside `rect`. */
void qd_stroke_rect(const qd_raster *raster, qd_rect rect, int width, qd_colour colour);
/* Diagonal stripes, `spacing` pixels apart. */
void qd_hatch_rect(const qd_raster *raster, qd_rect rect, int spacing, qd_colour colour);
void qd_fill_rounded(const qd_raster *raster, qd_rect rect, int radius, qd_colour colour);
/* For pixels only. `coverage` holds a byte for each pixel of `rect`, in rows `pitch` apart. */
void qd_fill_mask(const qd_raster *raster, qd_rect rect, const uint8_t *coverage, int pitch,
                  qd_colour colour);

void qd_fill_box(const qd_raster *raster, qd_box box, qd_colour colour);
void qd_fill_disc(const qd_raster *raster, qd_vec2 centre, double radius, qd_colour colour);
void qd_stroke_circle(const qd_raster *raster, qd_vec2 centre, double radius, double width,
                      qd_colour colour);
/* With round ends. */
void qd_stroke_line(const qd_raster *raster, qd_vec2 from, qd_vec2 to, double width,
                    qd_colour colour);

enum {
    QD_MAX_CONVEX_CORNERS = UINT8_MAX
};

/* The corners may run either way round. */
void qd_fill_convex(const qd_raster *raster, const qd_vec2 *corners, uint32_t count,
                    qd_colour colour);

#endif
