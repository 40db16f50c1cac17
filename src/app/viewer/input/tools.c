#include "app/viewer/input/tools.h"

static const double REACH_POINTS = 7;
static const double LAUNCH_SECONDS = 1; /* a new body covers its arrow in this long */

static double reach_of(const qd_viewer *viewer) {
    return REACH_POINTS * viewer->ui.scale / qd_viewer_lens(viewer, 0).zoom;
}

static void send_at(qd_viewer *viewer, qd_verb verb, qd_vec2 point) {
    qd_viewer_send(viewer, &(qd_player_command){verb, .point = point, .reach = reach_of(viewer)});
}

static qd_box bounds_of(const qd_frame *frame, const qd_sprite *sprite) {
    return qd_box_around(qd_frame_point(frame, sprite->at),
                         (qd_vec2){sprite->half.x, sprite->half.y});
}

/* Remembers what was drawn under the cursor: bodies move on while a button is down. */
static void note_target(qd_viewer *viewer) {
    const qd_frame *frame = viewer->frame;
    qd_cursor *cursor = &viewer->cursor;
    const double reach = reach_of(viewer);
    double nearest = INFINITY;
    cursor->is_on_wall = cursor->is_on_body = false;
    for (uint32_t i = 0; i < frame->sprite_count; i++) {
        const qd_sprite *sprite = &frame->sprites[i];
        const qd_box bounds = bounds_of(frame, sprite);
        const double gap = sqrt(qd_box_distance_squared(bounds, cursor->pressed));
        const double distance = qd_length(qd_sub(qd_box_centre(bounds), cursor->pressed));
        const bool is_beside_circle =
            sprite->form == QD_FORM_CIRCLE && distance > sprite->half.x + reach;
        if (sprite->kind == QD_SPRITE_WALL) {
            cursor->is_on_wall |= gap == 0;
        } else if (gap <= reach && !is_beside_circle && gap + distance / 1024 < nearest) {
            nearest = gap + distance / 1024; /* the centre settles ties */
            cursor->is_on_body = true;
            cursor->target = *sprite;
            cursor->grip = qd_sub(cursor->pressed, qd_box_centre(bounds));
        }
    }
}

/* Where the place that was pressed on a body has got to. */
static qd_vec2 target_now(const qd_viewer *viewer) {
    const qd_frame *frame = viewer->frame;
    const qd_cursor *cursor = &viewer->cursor;
    for (uint32_t i = 0; i < frame->sprite_count && cursor->is_on_body; i++) {
        const qd_sprite *sprite = &frame->sprites[i];
        if (sprite->id == cursor->target.id && sprite->kind == cursor->target.kind) {
            return qd_add(qd_frame_point(frame, sprite->at), cursor->grip);
        }
    }
    return cursor->pressed;
}

static void select_body(qd_viewer *viewer) {
    send_at(viewer, QD_DO_SELECT, target_now(viewer));
}

static bool is_on_velocity_handle(const qd_viewer *viewer) {
    const qd_frame *frame = viewer->frame;
    for (const qd_overlay_mark *mark = frame->marks; mark < frame->marks + frame->mark_count;
         mark++) {
        if (mark->meaning == QD_MARK_VELOCITY_HANDLE) {
            return qd_length(qd_sub(qd_frame_point(frame, mark->a), viewer->cursor.pressed)) <=
                   reach_of(viewer);
        }
    }
    return false;
}

static void grab_or_pan(qd_viewer *viewer) {
    const qd_cursor *cursor = &viewer->cursor;
    if (is_on_velocity_handle(viewer)) {
        qd_viewer_send(viewer,
                       &(qd_player_command){QD_DO_GRAB, .amount = 1, .point = cursor->pressed});
    } else if (cursor->is_on_body && cursor->target.kind < QD_SPRITE_WALL &&
               !viewer->frame->is_box_list) {
        send_at(viewer, QD_DO_GRAB, target_now(viewer));
    } else {
        viewer->cursor.gesture = QD_GESTURE_PAN;
    }
}

static void throw_body(qd_viewer *viewer, qd_vec2 velocity) {
    qd_viewer_send(viewer, &(qd_player_command){QD_DO_RELEASE, .point = viewer->cursor.latest,
                                                .velocity = velocity});
}

static void add_body(qd_viewer *viewer, qd_vec2 velocity) {
    const qd_verb verb = viewer->tool == QD_TOOL_CIRCLE ? QD_DO_ADD_CIRCLE : QD_DO_ADD_BOX;
    qd_viewer_send(
        viewer, &(qd_player_command){verb, .point = viewer->cursor.pressed, .velocity = velocity});
}

static void place_body(qd_viewer *viewer) {
    add_body(viewer, (qd_vec2){0, 0});
}

static void launch_body(qd_viewer *viewer, qd_vec2 velocity) {
    (void)velocity;
    add_body(viewer,
             qd_scale(qd_sub(viewer->cursor.latest, viewer->cursor.pressed), 1 / LAUNCH_SECONDS));
}

static void delete_body(qd_viewer *viewer) {
    send_at(viewer, QD_DO_DELETE, target_now(viewer));
}

static void sweep_bodies(qd_viewer *viewer, qd_vec2 before) {
    (void)before;
    send_at(viewer, QD_DO_DELETE, viewer->cursor.latest);
}

static void clear_query(qd_viewer *viewer) {
    viewer->view.query = QD_QUERY_NONE;
}

static void stretch_query(qd_viewer *viewer, qd_vec2 before) {
    (void)before;
    viewer->view.query = viewer->tool == QD_TOOL_RAY ? QD_QUERY_RAY : QD_QUERY_BOX;
    viewer->view.query_from = viewer->cursor.pressed;
    viewer->view.query_to = viewer->cursor.latest;
}

double qd_brush_cost(const qd_viewer *viewer) {
    static const double costs[] = {5, 20, 1, 0.5, 2};
    return costs[viewer->brush % QD_COUNT_OF(costs)];
}

static void paint(qd_viewer *viewer, qd_vec2 before) {
    const qd_verb verb = viewer->tool == QD_TOOL_COST ? QD_DO_PAINT_COST
                         : viewer->cursor.is_on_wall  ? QD_DO_ERASE
                                                      : QD_DO_PAINT;
    qd_viewer_send(viewer, &(qd_player_command){verb, .factor = qd_brush_cost(viewer),
                                                .point = before, .to = viewer->cursor.latest});
}

static void paint_tile(qd_viewer *viewer) {
    paint(viewer, viewer->cursor.latest);
}

static void watch_search(qd_viewer *viewer, qd_vec2 velocity) {
    (void)velocity;
    qd_viewer_send(viewer, &(qd_player_command){QD_DO_WATCH_SEARCH, .point = viewer->cursor.pressed,
                                                .to = viewer->cursor.latest});
}

const qd_tool_table qd_tools[QD_TOOL_COUNT] = {
    [QD_TOOL_MOVE] = {QD_ACT_MOVE_TOOL, QD_ICON_POINTER, "select",
                      "Click a body to ask about it, or drag it to throw it", .press = note_target,
                      .click = select_body, .begin_drag = grab_or_pan, .end_drag = throw_body},
    [QD_TOOL_CIRCLE] = {QD_ACT_ADD_TOOL, QD_ICON_ADD, "add a circle",
                        "Click to add a circle, or drag to launch one", true, .click = place_body,
                        .end_drag = launch_body},
    [QD_TOOL_BOX] = {QD_ACT_ADD_TOOL, QD_ICON_ADD_BOX, "add a box",
                     "Click to add a box, or drag to launch one", true, .click = place_body,
                     .end_drag = launch_body},
    [QD_TOOL_DELETE] = {QD_ACT_DELETE_TOOL, QD_ICON_REMOVE, "delete",
                        "Click bodies, or sweep over them, to delete", .press = note_target,
                        .click = delete_body, .drag = sweep_bodies},
    [QD_TOOL_QUERY] = {QD_ACT_QUERY_TOOL, QD_ICON_REGION, "box query",
                       "Drag out a box to see what a query visits", .press = clear_query,
                       .drag = stretch_query},
    [QD_TOOL_RAY] = {QD_ACT_QUERY_TOOL, QD_ICON_RAY, "ray query",
                     "Drag out a ray to see what a query visits", .press = clear_query,
                     .drag = stretch_query},
    [QD_TOOL_PAINT] = {QD_ACT_PAINT_TOOL, QD_ICON_BRICKS, "paint walls",
                       "Drag to paint walls; start on one to erase", .press = note_target,
                       .click = paint_tile, .drag = paint},
    [QD_TOOL_COST] = {QD_ACT_COST_TOOL, QD_ICON_STRIPES, "paint costs",
                      "Drag to paint a cost; Shift+O changes it, and 1 erases", .click = paint_tile,
                      .drag = paint},
    [QD_TOOL_WATCH] = {QD_ACT_WATCH_TOOL, QD_ICON_EYE, "watch a search",
                       "Drag from a start to a goal to watch a search", true,
                       .end_drag = watch_search},
    [QD_TOOL_LEAD] = {QD_ACT_LEAD_TOOL, QD_ICON_FLAG, "lead",
                      "Steered bodies chase the cursor; click one to ask about it",
                      .press = note_target, .click = select_body},
};

static bool is_on_end(const qd_viewer *viewer, uint32_t end, qd_vec2 point, double reach) {
    return qd_box_distance_squared(viewer->frame->watch.ends[end], point) <= reach * reach;
}

void qd_tool_note_end(qd_viewer *viewer) {
    const qd_frame *frame = viewer->frame;
    qd_cursor *cursor = &viewer->cursor;
    /* The end of a search on tiny tiles is drawn larger than its tile. */
    const double reach =
        cursor->is_keyboard ? 0 : qd_max(0, reach_of(viewer) - frame->tile_size / 2);
    cursor->end = is_on_end(viewer, 1, cursor->pressed, reach);
    cursor->holds_end = frame->is_watching &&
                        is_on_end(viewer, cursor->end, cursor->pressed, reach) &&
                        (viewer->tool == QD_TOOL_MOVE || viewer->tool == QD_TOOL_WATCH);
}

static void move_end(qd_viewer *viewer, qd_vec2 before) {
    (void)before;
    qd_viewer_send(viewer, &(qd_player_command){QD_DO_MOVE_END, viewer->cursor.end,
                                                .point = viewer->cursor.latest});
}

/* A drag from the start to the goal is the same search, asked for again. */
static void drop_end(qd_viewer *viewer, qd_vec2 velocity) {
    if (viewer->cursor.end == 0 && is_on_end(viewer, 1, viewer->cursor.latest, 0)) {
        watch_search(viewer, velocity);
    }
}

static void click_end(qd_viewer *viewer) {
    if (viewer->tool == QD_TOOL_MOVE) {
        select_body(viewer);
    }
}

const qd_tool_table *qd_tool_in_hand(const qd_viewer *viewer) {
    static const qd_tool_table end_mover = {
        .press = note_target, .click = click_end, .drag = move_end, .end_drag = drop_end};
    return viewer->cursor.holds_end ? &end_mover : &qd_tools[viewer->tool];
}
