#include "app/viewer/input/cursor.h"

#include "app/viewer/answers.h"
#include "app/viewer/input/actions.h"
#include "app/viewer/input/tools.h"

static const double DRAG_POINTS = 4;         /* a press that moves less is a click */
static const double THROW_MS = 90;           /* a throw has the mouse's speed over this long */
static const double KEY_THROW_SECONDS = 0.5; /* one by keys covers its drag in this long */
static const double WHEEL_DOUBLINGS = 0.25;
static const double WHEEL_ROWS = 3;

static bool is_on_viewport(const qd_viewer *viewer, uint32_t *side) {
    for (uint32_t i = 0; i < viewer->viewport_count; i++) {
        if (qd_rect_holds(viewer->viewports[i], viewer->cursor.pixel)) {
            *side = i;
            return viewer->cursor.is_present && viewer->dialog == QD_DIALOG_NONE;
        }
    }
    return false;
}

static qd_vec2 world_point(const qd_viewer *viewer) {
    const qd_lens lens = qd_viewer_lens(viewer, viewer->cursor.side);
    return qd_lens_world_point(&lens, viewer->cursor.pixel);
}

static void pan(qd_viewer *viewer, qd_vec2 pixels) {
    qd_camera_pan(&viewer->camera, viewer->frame->bounds, viewer->viewports[0], pixels);
}

static void begin_drag(qd_viewer *viewer) {
    viewer->cursor.gesture = QD_GESTURE_DRAG;
    if (qd_tool_in_hand(viewer)->begin_drag != NULL) {
        qd_tool_in_hand(viewer)->begin_drag(viewer);
    }
}

static void move_to(qd_viewer *viewer, qd_vec2 pixel) {
    qd_cursor *cursor = &viewer->cursor;
    qd_vec2 before = cursor->pixel;
    cursor->pixel = pixel;
    cursor->moved_at_ms = viewer->now_ms;
    cursor->is_present = true;
    cursor->follows_selection = false;
    if (cursor->gesture == QD_GESTURE_PRESSED &&
        (cursor->is_keyboard ||
         qd_length(qd_sub(pixel, cursor->pressed_pixel)) > DRAG_POINTS * viewer->ui.scale)) {
        before = cursor->pressed_pixel;
        begin_drag(viewer);
    }
    if (cursor->gesture == QD_GESTURE_PAN) {
        pan(viewer, qd_sub(pixel, before));
    } else if (cursor->gesture == QD_GESTURE_SLIDE) {
        qd_action_do(viewer, cursor->slider.action, qd_control_amount_at(&cursor->slider, pixel));
    } else if (cursor->gesture == QD_GESTURE_DRAG) {
        const qd_vec2 last = cursor->latest;
        cursor->latest = world_point(viewer);
        cursor->trail[cursor->trail_count++ % QD_TRAIL_LENGTH] =
            (qd_trail_point){cursor->latest, viewer->now_ms};
        if (qd_tool_in_hand(viewer)->drag != NULL) {
            qd_tool_in_hand(viewer)->drag(viewer, last);
        }
    }
}

static void press(qd_viewer *viewer) {
    qd_cursor *cursor = &viewer->cursor;
    cursor->gesture = QD_GESTURE_PRESSED;
    cursor->presses++;
    cursor->pressed_pixel = cursor->pixel;
    cursor->pressed = cursor->latest = world_point(viewer);
    cursor->trail[0] = (qd_trail_point){cursor->pressed, viewer->now_ms};
    cursor->trail_count = 1;
    qd_tool_note_end(viewer);
    if (qd_tool_in_hand(viewer)->press != NULL) {
        qd_tool_in_hand(viewer)->press(viewer);
    }
}

static void release(qd_viewer *viewer, qd_vec2 velocity) {
    const qd_tool_table *tool = qd_tool_in_hand(viewer);
    if (viewer->cursor.gesture == QD_GESTURE_PRESSED && tool->click != NULL) {
        tool->click(viewer);
    } else if (viewer->cursor.gesture == QD_GESTURE_DRAG && tool->end_drag != NULL) {
        tool->end_drag(viewer, velocity);
    }
    viewer->cursor.gesture = QD_GESTURE_NONE;
}

void qd_cursor_let_go(qd_viewer *viewer) {
    release(viewer, (qd_vec2){0, 0});
}

void qd_mouse_move(qd_viewer *viewer, qd_vec2 pixel) {
    viewer->cursor.is_keyboard = false;
    move_to(viewer, pixel);
}

void qd_mouse_press(qd_viewer *viewer, bool is_first_button) {
    qd_cursor *cursor = &viewer->cursor;
    const qd_control *control = qd_ui_control_at(&viewer->ui, cursor->pixel);
    qd_cursor_let_go(viewer);
    viewer->has_acted = true;
    if (control != NULL && control->action == QD_ACT_NONE) {
        viewer->message.text[0] = '\0';
    } else if (control != NULL && is_first_button) {
        cursor->slider = *control;
        cursor->gesture = control->span > 0 ? QD_GESTURE_SLIDE : QD_GESTURE_NONE;
        qd_action_do(viewer, control->action, qd_control_amount_at(control, cursor->pixel));
    } else if (is_on_viewport(viewer, &cursor->side) && is_first_button) {
        press(viewer);
    } else if (is_on_viewport(viewer, &cursor->side)) {
        cursor->gesture = QD_GESTURE_PAN;
    }
}

void qd_mouse_release(qd_viewer *viewer) {
    const qd_cursor *cursor = &viewer->cursor;
    qd_vec2 velocity = {0, 0};
    if (cursor->gesture == QD_GESTURE_PRESSED || cursor->gesture == QD_GESTURE_DRAG) {
        qd_answers_expect(viewer, QD_ACT_NONE);
    }
    for (uint32_t back = 1; back <= qd_min_u32(cursor->trail_count, QD_TRAIL_LENGTH); back++) {
        const qd_trail_point *earlier =
            &cursor->trail[(cursor->trail_count - back) % QD_TRAIL_LENGTH];
        const double ms = viewer->now_ms - earlier->at_ms;
        if (ms <= THROW_MS) {
            velocity =
                qd_scale(qd_sub(cursor->latest, earlier->point), 1000 / qd_max(ms, THROW_MS / 4));
        }
    }
    release(viewer, velocity);
}

void qd_cursor_zoom(qd_viewer *viewer, double doublings) {
    uint32_t side = 0;
    const qd_vec2 pixel = is_on_viewport(viewer, &side)
                              ? viewer->cursor.pixel
                              : qd_box_centre(qd_rect_box(viewer->viewports[side]));
    qd_camera_zoom(&viewer->camera, viewer->frame->bounds, viewer->viewports[side], pixel,
                   doublings);
}

void qd_mouse_wheel(qd_viewer *viewer, double notches) {
    uint32_t side = 0;
    if (is_on_viewport(viewer, &side)) {
        qd_cursor_zoom(viewer, notches * WHEEL_DOUBLINGS);
    } else {
        qd_viewer_scroll(viewer)->first -= (int)copysign(ceil(fabs(notches) * WHEEL_ROWS), notches);
    }
}

/* Takes the cursor over from the mouse. */
static void summon(qd_viewer *viewer) {
    qd_cursor *cursor = &viewer->cursor;
    if (!is_on_viewport(viewer, &cursor->side)) {
        cursor->side = 0;
        cursor->pixel = qd_box_centre(qd_rect_box(viewer->viewports[0]));
    }
    cursor->is_present = cursor->is_keyboard = true;
}

/* Pans by as much as `pixel` is off the viewport, and gives where it then is. */
static qd_vec2 brought_into_view(qd_viewer *viewer, qd_vec2 pixel) {
    const qd_box viewport = qd_box_grown(qd_rect_box(viewer->viewports[viewer->cursor.side]), -2);
    const qd_vec2 within = qd_box_clamp(viewport, pixel);
    pan(viewer, qd_sub(within, pixel));
    return within;
}

void qd_cursor_step(qd_viewer *viewer, qd_vec2 pixels) {
    summon(viewer);
    move_to(viewer, brought_into_view(viewer, qd_add(viewer->cursor.pixel, pixels)));
}

void qd_cursor_step_tile(qd_viewer *viewer, qd_vec2 way) {
    summon(viewer);
    const qd_frame *frame = viewer->frame;
    const qd_vec2 size = {frame->tile_size, frame->tile_height};
    const qd_vec2 at = world_point(viewer);
    const qd_vec2 tile = {floor(at.x / size.x) + round(way.x), floor(at.y / size.y) + round(way.y)};
    const qd_box tiles = {{0, 0},
                          {qd_max(0, ceil(frame->bounds.max.x / size.x - 0.5) - 1),
                           qd_max(0, ceil(frame->bounds.max.y / size.y - 0.5) - 1)}};
    const qd_vec2 centre =
        qd_multiply(qd_add(qd_box_clamp(tiles, tile), (qd_vec2){0.5, 0.5}), size);
    const qd_lens lens = qd_viewer_lens(viewer, viewer->cursor.side);
    move_to(viewer, brought_into_view(viewer, qd_lens_point(&lens, centre)));
}

void qd_cursor_hold(qd_viewer *viewer) {
    summon(viewer);
    if (viewer->cursor.gesture == QD_GESTURE_NONE) {
        viewer->cursor.follows_selection = false;
        press(viewer);
        begin_drag(viewer);
    } else {
        qd_cursor_let_go(viewer);
    }
}

void qd_cursor_click(qd_viewer *viewer) {
    qd_cursor *cursor = &viewer->cursor;
    summon(viewer);
    if (cursor->gesture != QD_GESTURE_NONE) {
        release(viewer, qd_scale(qd_sub(cursor->latest, cursor->pressed), 1 / KEY_THROW_SECONDS));
    } else if (qd_tools[viewer->tool].click == NULL) {
        qd_cursor_hold(viewer);
    } else {
        press(viewer);
        qd_cursor_let_go(viewer);
    }
}

static void follow_selection(qd_viewer *viewer) {
    const qd_frame *frame = viewer->frame;
    for (uint32_t i = 0; i < frame->mark_count; i++) {
        const qd_overlay_mark *mark = &frame->marks[i];
        if (mark->meaning == QD_MARK_SELECTED && mark->weight == 0) {
            summon(viewer);
            const qd_lens lens = qd_viewer_lens(viewer, viewer->cursor.side);
            const qd_box bounds = {qd_frame_point(frame, mark->a), qd_frame_point(frame, mark->b)};
            viewer->cursor.pixel =
                brought_into_view(viewer, qd_lens_point(&lens, qd_box_centre(bounds)));
            return;
        }
    }
}

void qd_cursor_update(qd_viewer *viewer) {
    qd_cursor *cursor = &viewer->cursor;
    if (cursor->follows_selection && viewer->dialog == QD_DIALOG_NONE) {
        follow_selection(viewer);
    }
    viewer->view.leads = viewer->tool == QD_TOOL_LEAD;
    viewer->view.has_cursor =
        cursor->gesture == QD_GESTURE_DRAG || is_on_viewport(viewer, &cursor->side);
    viewer->view.cursor = viewer->view.has_cursor ? world_point(viewer) : (qd_vec2){0, 0};
}
