#include "app/viewer/input/touch.h"

#include "app/viewer/input/cursor.h"

/* In points. */
static const double ROW_HEIGHT = 22; /* a list scrolls by a row for each */
static const double TAP_REACH = 8;   /* a finger rolls this far without meaning to */

static bool is_on_world(const qd_viewer *viewer, qd_vec2 pixel, uint32_t *side) {
    for (*side = 0; *side < viewer->viewport_count; ++*side) {
        if (qd_rect_holds(viewer->viewports[*side], pixel)) {
            return viewer->dialog == QD_DIALOG_NONE;
        }
    }
    return false;
}

/* `count` if it is neither. */
static uint32_t place_of(const qd_touch *touch, int64_t finger) {
    uint32_t place = 0;
    while (place < touch->count && touch->fingers[place] != finger) {
        place++;
    }
    return place;
}

void qd_touch_down(qd_touch *touch, qd_viewer *viewer, int64_t finger, qd_vec2 pixel) {
    if (touch->count == QD_COUNT_OF(touch->fingers)) {
        return;
    }
    touch->fingers[touch->count] = finger;
    touch->pixels[touch->count++] = pixel;
    if (touch->count > 1) {
        /* The first finger was the start of this, and not a click. */
        qd_gesture *gesture = &viewer->cursor.gesture;
        *gesture = *gesture == QD_GESTURE_PRESSED ? QD_GESTURE_NONE : *gesture;
        qd_cursor_let_go(viewer);
        touch->role = QD_TOUCH_PINCH;
        return;
    }
    const qd_control *control = qd_ui_control_at(&viewer->ui, pixel);
    uint32_t side = 0;
    const bool drags = control != NULL ? control->span > 0 : is_on_world(viewer, pixel, &side);
    touch->role = drags ? QD_TOUCH_MOUSE : QD_TOUCH_TAP;
    qd_mouse_move(viewer, pixel);
    if (drags) {
        qd_mouse_press(viewer, true);
    }
}

/* What is under each finger stays under it, as far as a picture that cannot turn allows. */
static void pinch(qd_viewer *viewer, qd_vec2 still, qd_vec2 from, qd_vec2 to) {
    const qd_vec2 middle = qd_scale(qd_add(still, from), 0.5);
    const double spread = qd_max(qd_length(qd_sub(to, still)), 1);
    uint32_t side = 0;
    if (is_on_world(viewer, middle, &side)) {
        qd_camera_zoom(&viewer->camera, viewer->frame->bounds, viewer->viewports[side], middle,
                       log2(spread / qd_max(qd_length(qd_sub(from, still)), 1)));
        qd_camera_pan(&viewer->camera, viewer->frame->bounds, viewer->viewports[side],
                      qd_scale(qd_sub(to, from), 0.5));
    }
}

void qd_touch_move(qd_touch *touch, qd_viewer *viewer, int64_t finger, qd_vec2 pixel) {
    const uint32_t place = place_of(touch, finger);
    if (place == touch->count) {
        return;
    }
    qd_vec2 *latest = &touch->pixels[place];
    const bool has_left = qd_length(qd_sub(pixel, *latest)) > TAP_REACH * viewer->ui.scale;
    if (touch->role == QD_TOUCH_PINCH) {
        if (touch->count > 1) {
            pinch(viewer, touch->pixels[!place], *latest, pixel);
        }
        *latest = pixel;
    } else if (touch->role == QD_TOUCH_MOUSE) {
        if (has_left || viewer->cursor.gesture != QD_GESTURE_PRESSED) {
            qd_mouse_move(viewer, pixel);
            *latest = pixel;
        }
    } else if (has_left) {
        const double row = ROW_HEIGHT * viewer->ui.scale;
        const int rows = (int)((pixel.y - latest->y) / row);
        qd_viewer_scroll(viewer)->first -= rows;
        latest->y += rows * row;
        touch->role = QD_TOUCH_SCROLL;
    }
}

void qd_touch_up(qd_touch *touch, qd_viewer *viewer, int64_t finger) {
    const uint32_t place = place_of(touch, finger);
    if (place == touch->count) {
        return;
    }
    touch->fingers[0] = touch->fingers[!place];
    touch->pixels[0] = touch->pixels[!place];
    touch->count--;
    if (touch->role == QD_TOUCH_TAP) {
        qd_mouse_press(viewer, true);
    }
    qd_mouse_release(viewer);
    /* The cursor stays on the world, where overlays read it, but hovers over no button. */
    viewer->cursor.is_present &= qd_ui_control_at(&viewer->ui, viewer->cursor.pixel) == NULL;
}
