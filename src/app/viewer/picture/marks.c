/* The overlays' shapes. */
#include "app/viewer/picture/legend.h"

/* In points. */
enum {
    STRIPE_SPACING = 6,
    BRACKET_LENGTH = 12,
    ARROW_LENGTH = 9,
    DASH_LENGTH = 5,
    USUAL_ICON = 9,
    LARGE_BODY = 60 /* which gets a plain outline, not a ring or a fill */
};

static qd_colour line_colour(const qd_mark_style *style, const qd_overlay_mark *mark) {
    return qd_colour_faded(style->key.colour, style->line + style->line_by_weight * mark->weight);
}

void qd_picture_arrow(const qd_picture *picture, qd_vec2 from, qd_vec2 to, double width,
                      qd_colour colour) {
    const qd_vec2 back = qd_sub(from, to);
    const double length = qd_length(back);
    qd_stroke_line(&picture->raster, from, to, width, colour);
    qd_fill_disc(&picture->raster, from, 2 * width, colour);
    if (length > 0) {
        const qd_vec2 head = qd_scale(back, ARROW_LENGTH * picture->point / length);
        for (int side = -1; side <= 1; side += 2) {
            const qd_vec2 barb = qd_add_scaled(head, qd_perpendicular(head), 0.5 * side);
            qd_stroke_line(&picture->raster, to, qd_add(to, barb), width, colour);
        }
    }
}

static void draw_vector(const qd_picture *picture, qd_vec2 from, qd_vec2 to, double width,
                        qd_colour colour) {
    const qd_vec2 back = qd_sub(from, to);
    const double length = qd_length(back);
    if (length >= 1) {
        const qd_vec2 head = qd_scale(back, qd_min(0.6, (3 * picture->point + 3 * width) / length));
        const qd_vec2 neck = qd_add(to, head);
        const qd_vec2 barb = qd_scale(qd_perpendicular(head), 0.42);
        qd_stroke_line(&picture->raster, from, neck, width, colour);
        qd_fill_convex(&picture->raster, (qd_vec2[]){to, qd_add(neck, barb), qd_sub(neck, barb)}, 3,
                       colour);
    }
}

static void draw_dashes(const qd_picture *picture, qd_vec2 from, qd_vec2 to, double width,
                        qd_colour colour) {
    enum {
        MOST_DASHES = 1000 /* a frame made for another zoom may hold a line of any length */
    };
    const qd_vec2 along = qd_sub(to, from);
    const int count =
        (int)qd_clamp(qd_length(along) / (2 * DASH_LENGTH * picture->point), 1, MOST_DASHES);
    for (int i = 0; i < count; i++) {
        qd_stroke_line(&picture->raster, qd_add_scaled(from, along, (i + 0.25) / count),
                       qd_add_scaled(from, along, (i + 0.75) / count), width, colour);
    }
}

static double icon_size(const qd_picture *picture, const qd_mark_style *style) {
    return (style->size > 0 ? style->size : USUAL_ICON) * picture->point;
}

static void draw_circle(const qd_picture *picture, const qd_mark_style *style,
                        const qd_overlay_mark *mark) {
    const qd_box box = {qd_picture_point(picture, mark->a), qd_picture_point(picture, mark->b)};
    const qd_vec2 centre = qd_box_centre(box);
    if (mark->a.x == mark->b.x) {
        const double size = icon_size(picture, style);
        qd_fill_disc(&picture->raster, centre, 0.6 * size, qd_colour_faded(QD_FLOOR, 0.7));
        qd_icon_draw(&picture->raster, style->key.icon, centre, size, line_colour(style, mark));
        return;
    }
    const double radius = qd_box_size(box).x / 2 + style->margin * picture->point;
    qd_fill_disc(
        &picture->raster, centre, radius,
        qd_colour_faded(style->key.colour, style->shade + style->shade_by_weight * mark->weight));
    if (style->width > 0) {
        qd_stroke_circle(&picture->raster, centre, radius, style->width * picture->point,
                         line_colour(style, mark));
    }
}

static void draw_line(const qd_picture *picture, const qd_mark_style *style,
                      const qd_overlay_mark *mark) {
    const qd_vec2 from = qd_picture_point(picture, mark->a);
    const qd_vec2 to = qd_picture_point(picture, mark->b);
    const double width = style->width * picture->point;
    if (style->figure == QD_FIGURE_ARROW) {
        qd_picture_arrow(picture, from, to, width, line_colour(style, mark));
    } else if (style->figure == QD_FIGURE_VECTOR) {
        draw_vector(picture, from, to, width, line_colour(style, mark));
    } else if (style->figure == QD_FIGURE_DASHED) {
        draw_dashes(picture, from, to, width, line_colour(style, mark));
    } else {
        const double thick = style->figure == QD_FIGURE_WALL ? 2 * mark->weight * picture->lens.zoom
                                                             : width * (1 + mark->weight);
        qd_stroke_line(&picture->raster, from, to, qd_max(width, thick), line_colour(style, mark));
    }
}

static void draw_brackets(const qd_picture *picture, qd_rect rect, int width, qd_colour colour) {
    const int length = qd_min_i32(qd_picture_width(picture, BRACKET_LENGTH),
                                  qd_max_i32(width + 1, qd_min_i32(rect.w, rect.h) / 3));
    qd_stroke_rect(&picture->raster, rect, 1, qd_colour_faded(colour, 0.35));
    for (int corner = 0; corner < 4; corner++) {
        const qd_raster near = qd_raster_within(
            &picture->raster, (qd_rect){rect.x + corner % 2 * (rect.w - length),
                                        rect.y + corner / 2 * (rect.h - length), length, length});
        qd_stroke_rect(&near, rect, width, colour);
    }
}

static qd_box box_of(const qd_picture *picture, const qd_mark_style *style,
                     const qd_overlay_mark *mark) {
    const qd_box box = {qd_picture_point(picture, mark->a), qd_picture_point(picture, mark->b)};
    /* A scanline has no width of its own, and a cell may be thinner than a pixel. */
    const qd_vec2 least = qd_scale((qd_vec2){0.5, 0.5}, qd_picture_width(picture, style->width));
    return qd_box_grown(qd_box_union(box, qd_box_around(qd_box_centre(box), least)),
                        style->margin * picture->point);
}

static void draw_shade(const qd_picture *picture, const qd_mark_style *style,
                       const qd_overlay_mark *mark) {
    const qd_rect rect = qd_raster_snapped(&picture->raster, box_of(picture, style, mark));
    /* A large body's bounds must not hide all that is in them. */
    const bool is_veiling =
        style->margin > 0 && qd_min_i32(rect.w, rect.h) > LARGE_BODY * picture->point;
    const qd_colour colour = qd_colour_faded(
        style->key.colour, is_veiling ? 0 : style->shade + style->shade_by_weight * mark->weight);
    if (colour >> 24 > 0) {
        qd_fill_rect(&picture->raster, rect, colour);
    }
}

/* Opaque, so that a border which two cells share looks like any other. Small cells fade, or their
 * borders would hide all else. */
static void draw_tiling(const qd_picture *picture, const qd_mark_style *style, qd_rect rect,
                        int width) {
    const double clear_size = 32 * picture->point;
    const double clarity = qd_min(1, 0.25 + qd_min_i32(rect.w, rect.h) / clear_size);
    const qd_colour colour = qd_picture_mix(picture, QD_FLOOR, style->key.colour,
                                            (uint32_t)(256 * style->line * clarity));
    qd_stroke_rect(&picture->raster, (qd_rect){rect.x, rect.y, rect.w + width, rect.h + width},
                   width, colour);
}

static void draw_box(const qd_picture *picture, const qd_mark_style *style,
                     const qd_overlay_mark *mark) {
    const qd_raster *raster = &picture->raster;
    const qd_box box = box_of(picture, style, mark);
    const qd_vec2 size = qd_box_size(box);
    const qd_rect rect = qd_raster_snapped(raster, box);
    const qd_colour colour = line_colour(style, mark);
    const int width = qd_picture_width(picture, style->width);
    if (style->figure == QD_FIGURE_TILING) {
        draw_tiling(picture, style, rect, width);
    } else if (style->figure == QD_FIGURE_ICON) {
        qd_icon_draw(raster, style->key.icon, qd_box_centre(box),
                     qd_max(size.x, icon_size(picture, style)), colour);
    } else if (style->figure == QD_FIGURE_RING &&
               qd_max(size.x, size.y) < LARGE_BODY * picture->point) {
        const double radius = 0.6 * qd_max(size.x, size.y);
        qd_fill_disc(raster, qd_box_centre(box), radius, qd_colour_faded(colour, style->shade));
        qd_stroke_circle(raster, qd_box_centre(box), radius, width, colour);
    } else {
        draw_shade(picture, style, mark);
        if (style->figure == QD_FIGURE_STRIPED) {
            qd_hatch_rect(raster, rect, qd_picture_width(picture, STRIPE_SPACING),
                          qd_colour_faded(style->key.colour, 0.35 + 2 * style->shade));
        }
        if (style->figure == QD_FIGURE_BRACKETS) {
            draw_brackets(picture, rect, width, colour);
        } else if (style->width > 0) {
            qd_stroke_rect(raster, rect, width, colour);
        }
    }
}

void qd_picture_marks(const qd_picture *picture, qd_mark_layer layer) {
    const qd_frame *frame = picture->frame;
    for (uint32_t i = 0; i < frame->mark_count; i++) {
        const qd_overlay_mark *mark = &frame->marks[i];
        const qd_mark_style *style = &qd_mark_styles[mark->meaning];
        if ((mark->sides >> picture->side & 1) == 0) {
            continue;
        }
        if (layer == QD_LAYER_SHADING && style->figure == QD_FIGURE_TILING) {
            draw_shade(picture, style, mark);
        } else if (layer == style->layer && mark->form == QD_MARK_FORM_LINE) {
            draw_line(picture, style, mark);
        } else if (layer == style->layer && mark->form == QD_MARK_FORM_CIRCLE) {
            draw_circle(picture, style, mark);
        } else if (layer == style->layer && mark->form == QD_MARK_FORM_BOX) {
            draw_box(picture, style, mark);
        }
    }
}
