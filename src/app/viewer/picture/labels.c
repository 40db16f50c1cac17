/* The overlays' text. What has no room is left out, so that none is ever cut or covered. */
#include "app/viewer/picture/legend.h"

enum {
    MOST_CALLOUTS = 64,
    CALLOUT_GAP = 5 /* in points */
};

typedef struct taken_places {
    qd_rect rects[MOST_CALLOUTS];
    uint32_t count;
} taken_places;

static bool is_within(qd_rect inner, qd_rect outer) {
    const qd_rect common = qd_rect_common(inner, outer);
    return common.w == inner.w && common.h == inner.h;
}

/* `*plate` comes with its size. */
static bool place_label(const qd_picture *picture, const qd_mark_style *style, qd_box box,
                        qd_rect *plate) {
    const qd_rect room =
        qd_rect_common(qd_raster_snapped(&picture->raster, box), picture->raster.clip);
    if (style->figure == QD_FIGURE_CORNER) {
        const int border = qd_picture_width(picture, 2);
        *plate = (qd_rect){room.x + border, room.y + border, plate->w, plate->h};
    } else {
        *plate = qd_rect_centred(room, plate->w, plate->h);
    }
    return is_within(*plate, room);
}

/* Tries above, below, right and left. */
static bool place_callout(const qd_picture *picture, qd_box box, taken_places *taken,
                          qd_rect *plate) {
    const qd_rect clip = picture->raster.clip;
    const qd_rect subject =
        qd_raster_snapped(&picture->raster, qd_box_grown(box, CALLOUT_GAP * picture->point));
    qd_rect middle = qd_rect_centred(subject, plate->w, plate->h);
    middle.x = qd_max_i32(clip.x, qd_min_i32(middle.x, clip.x + clip.w - middle.w));
    const qd_rect sides[] = {{middle.x, subject.y - middle.h, middle.w, middle.h},
                             {middle.x, subject.y + subject.h, middle.w, middle.h},
                             {subject.x + subject.w, middle.y, middle.w, middle.h},
                             {subject.x - middle.w, middle.y, middle.w, middle.h}};
    for (size_t side = 0; side < QD_COUNT_OF(sides) && taken->count < MOST_CALLOUTS; side++) {
        bool is_free = is_within(sides[side], clip);
        for (uint32_t i = 0; i < taken->count && is_free; i++) {
            is_free = !qd_box_overlaps(qd_rect_box(taken->rects[i]), qd_rect_box(sides[side]));
        }
        if (is_free) {
            *plate = taken->rects[taken->count++] = sides[side];
            return true;
        }
    }
    return false;
}

static void draw_texts(const qd_picture *picture, const qd_screen *screen, const qd_ui *ui,
                       qd_mark_form form) {
    const qd_frame *frame = picture->frame;
    const bool is_callout = form == QD_MARK_FORM_CALLOUT;
    const int padding = qd_picture_width(picture, is_callout ? 4 : 1);
    taken_places taken = {.count = 0};
    for (uint32_t i = 0; i < frame->mark_count && frame->labels_length > 0; i++) {
        const qd_overlay_mark *mark = &frame->marks[i];
        if (mark->form != form || (mark->sides >> picture->side & 1) == 0) {
            continue;
        }
        const qd_mark_style *style = &qd_mark_styles[mark->meaning];
        const qd_font_metrics *font = &ui->fonts[style->font];
        const char *text = frame->labels + mark->label;
        const qd_box box = {qd_picture_point(picture, mark->a), qd_picture_point(picture, mark->b)};
        qd_rect plate = {.w = qd_ui_width(ui, style->font, text) + 2 * padding,
                         .h = is_callout ? font->line : font->size};
        if (is_callout ? place_callout(picture, box, &taken, &plate)
                       : place_label(picture, style, box, &plate)) {
            if (is_callout || style->shade > 0) {
                qd_fill_rounded(&picture->raster, plate, is_callout ? padding : 0,
                                qd_colour_faded(QD_FLOOR, is_callout ? 0.88 : style->shade));
            }
            qd_glyphs_write(screen->glyphs[style->font], &picture->raster,
                            qd_rect_inset(plate, padding, 0), font->advance, text,
                            style->key.colour);
        }
    }
}

void qd_picture_labels(const qd_picture *picture, const qd_screen *screen, const qd_ui *ui) {
    draw_texts(picture, screen, ui, QD_MARK_FORM_LABEL);
    draw_texts(picture, screen, ui, QD_MARK_FORM_CALLOUT);
}
