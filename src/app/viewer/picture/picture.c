#include "app/viewer/picture/picture.h"

#include "app/viewer/input/tools.h"

/* In points. */
enum {
    DASH_LENGTH = 6,
    CROSSHAIR_GAP = 4,
    CROSSHAIR_REACH = 13
};

static const uint32_t DIMMING = 130;

/* Dashed if bodies pass through it. */
static void draw_edge(const qd_picture *picture, qd_rect world) {
    const int width = qd_picture_width(picture, 1);
    const int dash = qd_picture_width(picture, DASH_LENGTH);
    const qd_rect edge = qd_rect_inset(world, -width, -width);
    const bool is_open = picture->frame->is_periodic || picture->frame->is_box_list;
    if (!is_open) {
        qd_stroke_rect(&picture->raster, edge, width, QD_WALL_EDGE);
    }
    for (int at = 0; at < qd_max_i32(edge.w, edge.h) && is_open; at += 2 * dash) {
        const qd_raster across =
            qd_raster_within(&picture->raster, (qd_rect){edge.x + at, edge.y, dash, edge.h});
        const qd_raster down =
            qd_raster_within(&picture->raster, (qd_rect){edge.x, edge.y + at, edge.w, dash});
        qd_stroke_rect(&across, qd_rect_inset(edge, -width, 0), width, QD_WALL_EDGE);
        qd_stroke_rect(&down, qd_rect_inset(edge, 0, -width), width, QD_WALL_EDGE);
    }
}

static void draw_crosshair(const qd_picture *picture, qd_vec2 centre) {
    static const qd_vec2 arms[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    for (size_t i = 0; i < QD_COUNT_OF(arms); i++) {
        const qd_vec2 from = qd_add_scaled(centre, arms[i], CROSSHAIR_GAP * picture->point);
        const qd_vec2 to = qd_add_scaled(centre, arms[i], CROSSHAIR_REACH * picture->point);
        qd_stroke_line(&picture->raster, from, to, 5 * picture->point, QD_GROUND);
        qd_stroke_line(&picture->raster, from, to, 2 * picture->point, QD_INK);
    }
}

/* What the user is in the middle of, which no frame knows about yet. */
static void draw_cursor(const qd_picture *picture, const qd_viewer *viewer) {
    const qd_cursor *cursor = &viewer->cursor;
    const qd_lens lens = qd_viewer_lens(viewer, picture->side);
    if (cursor->gesture == QD_GESTURE_DRAG && qd_tool_in_hand(viewer)->shows_arrow) {
        qd_picture_arrow(picture, qd_lens_point(&lens, cursor->pressed),
                         qd_lens_point(&lens, cursor->latest), 1.5 * picture->point, QD_INK);
    }
    if (cursor->is_keyboard) {
        draw_crosshair(picture, cursor->pixel);
    }
}

void qd_picture_draw(const qd_viewer *viewer, const qd_screen *screen, uint32_t side) {
    const qd_frame *frame = viewer->frame;
    const qd_lens lens = qd_viewer_lens(viewer, side);
    const bool is_floor_wanted = frame->is_watching || frame->panels[QD_PANEL_HEAT][0] != '\0' ||
                                 (frame->panels[QD_PANEL_SIGHT][0] != '\0' && frame->tile_size > 0);
    qd_picture viewport = {qd_raster_within(&screen->raster, lens.rect),
                           frame,
                           lens,
                           viewer->ui.scale,
                           viewer->def->steps_once_a_frame ? 0
                                                           : qd_frame_lag(frame, viewer->now_ms),
                           side,
                           is_floor_wanted ? DIMMING : 0};
    viewport.lens.centre = qd_sub(lens.centre, frame->origin);
    const qd_rect world = qd_raster_snapped(&viewport.raster, qd_lens_box(&lens, frame->bounds));
    qd_fill_around(&viewport.raster, world, QD_GROUND);

    /* Cells may reach past the world, and a periodic world's bodies are cut where they wrap. */
    qd_picture inside = viewport;
    inside.raster =
        frame->is_box_list ? viewport.raster : qd_raster_within(&viewport.raster, world);
    qd_picture_floor(&inside, world);
    qd_picture_marks(&inside, QD_LAYER_SHADING);
    qd_picture_walls(&inside);
    qd_picture_marks(&inside, QD_LAYER_UNDER_BODIES);
    draw_edge(&viewport, world);
    qd_picture_bodies(frame->is_periodic ? &inside : &viewport, qd_rect_common(world, lens.rect));
    qd_picture_agents(&viewport);
    qd_picture_marks(&inside, QD_LAYER_VEIL);
    qd_picture_marks(&viewport, QD_LAYER_OVER_BODIES);
    qd_picture_labels(&viewport, screen, &viewer->ui);
    if (!viewer->is_bare || !viewer->def->steps_once_a_frame) {
        draw_cursor(&viewport, viewer);
    }
}
