/* The shapes whose edges follow the axes. */
#include "app/viewer/draw/span.h"
#include "app/viewer/draw/svg.h"

#include <string.h>

/* Four pixels, as pairs of channels. */
typedef uint16_t channel_pairs __attribute__((vector_size(16)));
typedef uint32_t four_pixels __attribute__((vector_size(16)));

void qd_blend_span(qd_colour *pixels, int count, qd_colour colour) {
    const uint16_t weight = (uint16_t)qd_colour_weight(colour);
    if (weight == 256) {
        for (int i = 0; i < count; i++) {
            pixels[i] = colour;
        }
        return;
    }
    const uint16_t rest = (uint16_t)(256 - weight);
    const channel_pairs over = (channel_pairs)((four_pixels){0} + (colour | 0xFF000000U));
    const channel_pairs over_low = (over & 0xFF) * weight;
    const channel_pairs over_high = (over >> 8) * weight;
    int i = 0;
    for (; i + 4 <= count; i += 4) {
        channel_pairs under;
        memcpy(&under, pixels + i, sizeof under);
        under =
            ((under & 0xFF) * rest + over_low) >> 8 | (((under >> 8) * rest + over_high) & 0xFF00);
        memcpy(pixels + i, &under, sizeof under);
    }
    for (; i < count; i++) {
        pixels[i] = qd_colour_mix(pixels[i], colour, weight);
    }
}

qd_rect qd_raster_touched(const qd_raster *raster, qd_box box) {
    const qd_box clip = qd_rect_box(raster->clip);
    const int x = (int)qd_clamp(box.min.x, clip.min.x, clip.max.x);
    const int y = (int)qd_clamp(box.min.y, clip.min.y, clip.max.y);
    return (qd_rect){x, y, (int)qd_clamp(box.max.x + 1, x, clip.max.x) - x,
                     (int)qd_clamp(box.max.y + 1, y, clip.max.y) - y};
}

qd_rect qd_raster_snapped(const qd_raster *raster, qd_box box) {
    enum {
        MARGIN = 32 /* wider than any border, and lifts every value above zero for rounding */
    };
    const qd_box limit = qd_box_grown(qd_rect_box(raster->clip), MARGIN);
    const double lift = MARGIN + 0.5;
    const int x = (int)(qd_clamp(box.min.x, limit.min.x, limit.max.x) + lift) - MARGIN;
    const int y = (int)(qd_clamp(box.min.y, limit.min.y, limit.max.y) + lift) - MARGIN;
    return (qd_rect){x, y, (int)(qd_clamp(box.max.x, x, limit.max.x) + lift) - MARGIN - x,
                     (int)(qd_clamp(box.max.y, y, limit.max.y) + lift) - MARGIN - y};
}

void qd_fill_rect(const qd_raster *raster, qd_rect rect, qd_colour colour) {
    colour = qd_themed(raster->theme, colour);
    if (raster->svg != NULL) {
        qd_svg_box(raster, qd_rect_box(qd_rect_common(rect, raster->clip)), 0, 0, colour);
        return;
    }
    rect = qd_rect_common(rect, raster->clip);
    const uint32_t weight = qd_colour_weight(colour);
    for (int y = rect.y; y < rect.y + rect.h && rect.w > 0; y++) {
        qd_colour *first = qd_raster_row(raster, y) + rect.x;
        if (rect.w == 1) {
            *first = qd_colour_mix(*first, colour, weight);
        } else {
            qd_blend_span(first, rect.w, colour);
        }
    }
}

void qd_fill_around(const qd_raster *raster, qd_rect hole, qd_colour colour) {
    const qd_rect clip = raster->clip;
    qd_fill_rect(raster, (qd_rect){clip.x, clip.y, clip.w, hole.y - clip.y}, colour);
    qd_fill_rect(raster,
                 (qd_rect){clip.x, hole.y + hole.h, clip.w, clip.y + clip.h - hole.y - hole.h},
                 colour);
    qd_fill_rect(raster, (qd_rect){clip.x, hole.y, hole.x - clip.x, hole.h}, colour);
    qd_fill_rect(raster,
                 (qd_rect){hole.x + hole.w, hole.y, clip.x + clip.w - hole.x - hole.w, hole.h},
                 colour);
}

void qd_stroke_rect(const qd_raster *raster, qd_rect rect, int width, qd_colour colour) {
    if (rect.w <= 2 * width || rect.h <= 2 * width) {
        qd_fill_rect(raster, rect, colour);
        return;
    }
    if (raster->svg != NULL) {
        qd_svg_box(raster, qd_rect_box(rect), 0, width, qd_themed(raster->theme, colour));
        return;
    }
    const qd_rect inner = qd_rect_inset(rect, width, width);
    qd_fill_rect(raster, (qd_rect){rect.x, rect.y, rect.w, width}, colour);
    qd_fill_rect(raster, (qd_rect){rect.x, inner.y + inner.h, rect.w, width}, colour);
    qd_fill_rect(raster, (qd_rect){rect.x, inner.y, width, inner.h}, colour);
    qd_fill_rect(raster, (qd_rect){inner.x + inner.w, inner.y, width, inner.h}, colour);
}

void qd_hatch_rect(const qd_raster *raster, qd_rect rect, int spacing, qd_colour colour) {
    colour = qd_themed(raster->theme, colour);
    if (raster->svg != NULL) {
        qd_svg_hatch(raster, rect, spacing, colour);
        return;
    }
    rect = qd_rect_common(rect, raster->clip);
    for (int y = rect.y; y < rect.y + rect.h; y++) {
        qd_colour *row = qd_raster_row(raster, y);
        const int first = rect.x + spacing - 1 - (rect.x + y + spacing - 1) % spacing;
        for (int x = first; x < rect.x + rect.w; x += spacing) {
            qd_blend_pixel(row + x, colour, 1);
        }
    }
}

void qd_fill_rounded(const qd_raster *raster, qd_rect rect, int radius, qd_colour colour) {
    radius = qd_min_i32(radius, qd_min_i32(rect.w, rect.h) / 2);
    if (raster->svg != NULL) {
        qd_svg_box(raster, qd_rect_box(rect), radius, 0, qd_themed(raster->theme, colour));
        return;
    }
    const qd_rect core = qd_rect_inset(rect, radius, radius);
    qd_fill_rect(raster, (qd_rect){rect.x, core.y, rect.w, core.h}, colour);
    qd_fill_rect(raster, (qd_rect){core.x, rect.y, core.w, radius}, colour);
    qd_fill_rect(raster, (qd_rect){core.x, core.y + core.h, core.w, radius}, colour);
    for (int corner = 0; corner < 4 && radius > 0; corner++) {
        const int right = corner % 2;
        const int below = corner / 2;
        const qd_vec2 centre = {core.x + right * core.w, core.y + below * core.h};
        const qd_raster quarter =
            qd_raster_within(raster, (qd_rect){rect.x + right * (rect.w - radius),
                                               rect.y + below * (rect.h - radius), radius, radius});
        qd_fill_disc(&quarter, centre, radius, colour);
    }
}

void qd_fill_mask(const qd_raster *raster, qd_rect rect, const uint8_t *coverage, int pitch,
                  qd_colour colour) {
    const qd_rect shown = qd_rect_common(rect, raster->clip);
    const uint32_t weight = qd_colour_weight(colour);
    for (int y = shown.y; y < shown.y + shown.h; y++) {
        qd_colour *row = qd_raster_row(raster, y);
        const uint8_t *covers = coverage + (ptrdiff_t)(y - rect.y) * pitch;
        for (int x = shown.x; x < shown.x + shown.w; x++) {
            const uint32_t cover = covers[x - rect.x];
            if (cover > 0) {
                row[x] = qd_colour_mix(row[x], colour, (cover + (cover >> 7)) * weight >> 8);
            }
        }
    }
}

/* How much of the pixel at `at` lies between `low` and `high`. */
static double share_of_pixel(int at, double low, double high) {
    return qd_min(at + 1, high) - qd_max(at, low);
}

void qd_fill_box(const qd_raster *raster, qd_box box, qd_colour colour) {
    colour = qd_themed(raster->theme, colour);
    if (raster->svg != NULL) {
        qd_svg_box(raster, box, 0, 0, colour);
        return;
    }
    const qd_rect rect = qd_raster_touched(raster, box);
    const int last = rect.x + rect.w - 1;
    const double left = qd_max(0, share_of_pixel(rect.x, box.min.x, box.max.x));
    const double right = qd_max(0, share_of_pixel(last, box.min.x, box.max.x));
    for (int y = rect.y; y < rect.y + rect.h && rect.w > 0; y++) {
        qd_colour *row = qd_raster_row(raster, y);
        const double cover = share_of_pixel(y, box.min.y, box.max.y);
        qd_blend_pixel(row + rect.x, colour, left * cover);
        if (rect.w > 1) {
            qd_blend_span(row + rect.x + 1, rect.w - 2, qd_colour_faded(colour, cover));
            qd_blend_pixel(row + last, colour, right * cover);
        }
    }
}
