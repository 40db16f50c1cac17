/* The bars of buttons around the world. A narrow window keeps the most needed of each. */
#include "app/viewer/input/actions.h"
#include "app/viewer/input/tools.h"
#include "app/viewer/layout/layout.h"
#include "base/number.h"

#include <string.h>

/* In points. */
enum {
    TOP_HEIGHT = 42,
    TIME_HEIGHT = 38,
    TOOL_WIDTH = 42,
    COMPACT_BAR = 30, /* in place of each of those */
    MENU_WIDTH = 170,
    ROOM_FOR_UNDO = 560,
    WIDE_WINDOW = 1160
};

/* Draws a bar's ground and the rule at `edge`, which was cut from it. */
static void put_ground(qd_ui *ui, qd_rect bar, qd_rect edge) {
    qd_ui_fill(ui, bar, QD_PANEL);
    qd_ui_fill(ui, edge, QD_RULE);
}

/* A button that opens a menu, between two that step through it. */
static void put_chooser(qd_ui *ui, qd_rect *row, qd_action step, qd_action menu,
                        const char *value) {
    const int arrow = qd_ui_px(ui, QD_BUTTON_SIZE - 4);
    qd_button_put(ui, qd_cut_left(row, arrow),
                  &(qd_button){step, -1, .icon = QD_ICON_LEFT, .is_flat = true});
    qd_button_put(ui, qd_cut_left(row, qd_ui_px(ui, MENU_WIDTH)),
                  &(qd_button){menu, .label = value, .icon = QD_ICON_DOWN});
    qd_button_put(ui, qd_cut_left(row, arrow),
                  &(qd_button){step, 1, .icon = QD_ICON_RIGHT, .is_flat = true});
    qd_cut_left(row, qd_ui_px(ui, QD_GAP));
}

static void put_label(qd_ui *ui, qd_rect *row, qd_pen pen, const char *text, double gap_points) {
    qd_ui_text(ui, qd_cut_left(row, qd_ui_width(ui, pen.font, text)), pen, text);
    qd_cut_left(row, qd_ui_px(ui, gap_points));
}

void qd_layout_top_bar(qd_viewer *viewer, qd_rect *area) {
    const qd_button extras[] = {
        {QD_ACT_SIDEBAR, .icon = QD_ICON_SIDEBAR, .is_flat = true},
        {QD_ACT_SCREENSHOT, .icon = QD_ICON_CAMERA, .is_flat = true},
        {QD_ACT_SAVE, .icon = QD_ICON_SAVE, .is_flat = true},
        {QD_ACT_FIGURE, .label = "SVG", .is_flat = true},
        {QD_ACT_RECORD, .label = "GIF", .is_flat = true,
         .is_on = viewer->animation != NULL && !viewer->def->steps_once_a_frame},
        {QD_ACT_THEME, .icon = QD_ICON_THEME, .is_flat = true},
        {QD_ACT_BARE, .icon = QD_ICON_EXPAND, .is_flat = true},
        {QD_ACT_PRINT, .icon = QD_ICON_TEXT, .is_flat = true},
        {QD_ACT_TEXT_SIZE, 1, "A+", .is_flat = true},
        {QD_ACT_TEXT_SIZE, -1, "A-", .is_flat = true},
    };
    qd_ui *ui = &viewer->ui;
    const bool is_wide = area->w >= qd_ui_px(ui, WIDE_WINDOW);
    const qd_pen caption = {QD_FONT_SMALL, QD_INK_FAINT, QD_ALIGN_LEFT};
    qd_rect row = qd_cut_top(area, qd_layout_px(viewer, TOP_HEIGHT, COMPACT_BAR + 2));
    qd_ui_fill(ui, row, QD_PANEL);
    qd_ui_icon(ui, qd_cut_left(&row, qd_layout_px(viewer, TOOL_WIDTH, COMPACT_BAR)), QD_ICON_LOGO,
               20, QD_SKY);
    if (is_wide) {
        put_label(ui, &row, (qd_pen){QD_FONT_TITLE, QD_INK, QD_ALIGN_LEFT}, "Quadrille", 28);
        put_label(ui, &row, caption, "scene", 2);
    }
    put_chooser(ui, &row, QD_ACT_SCENE, QD_ACT_SCENE_MENU, viewer->frame->scene);
    if (is_wide) {
        qd_cut_left(&row, qd_ui_px(ui, QD_PADDING));
        put_label(ui, &row, caption, "broad phase", 2);
    }
    const qd_side_report *side = viewer->frame->sides;
    const char *broad = side->is_game ? "the game's own" : side->broad;
    put_chooser(ui, &row, QD_ACT_BROAD, QD_ACT_BROAD_MENU,
                qd_line_of("%.*s", (int)strcspn(broad, ":"), broad).text);
    qd_cut_right(&row, qd_ui_px(ui, 8));
    qd_button_put_right(ui, &row, &(qd_button){QD_ACT_HELP, .label = "Help", .shows_key = true});
    for (size_t i = 0; i < QD_COUNT_OF(extras) && row.w >= qd_button_width(ui, &extras[i]); i++) {
        qd_button_put_right(ui, &row, &extras[i]);
    }
}

/* A button is left out of a scene that it does not suit. Its key works all the same. */
static const struct overlay_button {
    qd_action action;
    qd_need need;
    const char *label;
} overlay_buttons[] = {
    {QD_ACT_PARTITION, QD_NEEDS_BROAD, "Partition"},
    {QD_ACT_GAME, QD_NEEDS_GAME, "Game's own"},
    {QD_ACT_WORK, QD_NEEDS_BROAD, "Unfold"},
    {QD_ACT_HEAT, QD_NEEDS_BROAD, "Waste"},
    {QD_ACT_DIAGNOSIS, QD_NEEDS_BROAD, "Diagnose"},
    {QD_ACT_VERIFY, QD_NEEDS_BROAD, "Verify"},
    {QD_ACT_COLLISIONS, QD_NEEDS_MOTION, "Collisions"},
    {QD_ACT_GAS, QD_NEEDS_MOTION, "Gas"},
    {QD_ACT_TRAIL, QD_NEEDS_MOTION, "Trail"},
    {QD_ACT_MEASURES, QD_NEEDS_MOTION, "Measures"},
    {QD_ACT_HIERARCHY, QD_NEEDS_POLYLINES, "Hierarchy"},
    {QD_ACT_AGENTS, QD_NEEDS_AGENTS, "Agents"},
    {QD_ACT_TIMELINE, QD_NEEDS_AGENTS, "Timeline"},
    {QD_ACT_SIGHT, QD_NEEDS_MAP, "Sight"},
    {QD_ACT_FIELD, QD_NEEDS_MAP, "Field"},
    {QD_ACT_STATS, QD_NEEDS_NOTHING, "Stats"},
    {QD_ACT_SPLIT, QD_NEEDS_NOTHING, "Compare"},
};

/* How many of the buttons one row holds. */
static uint32_t count_fitting(const qd_ui *ui, qd_flow flow, const qd_button *buttons,
                              uint32_t count) {
    uint32_t fitting = 0;
    while (fitting < count &&
           qd_flow_next(&flow, qd_button_width(ui, &buttons[fitting])).y == flow.area.y) {
        fitting++;
    }
    return fitting;
}

/* One row. If that is too short, the long keys go, then the rest, and then the last buttons, behind
 * "More". */
void qd_layout_overlay_bar(qd_viewer *viewer, qd_rect *area) {
    qd_ui *ui = &viewer->ui;
    qd_flow flow = {qd_rect_inset(*area, qd_ui_px(ui, 8), 0), qd_ui_px(ui, QD_BUTTON_SIZE + 2),
                    .gap = qd_ui_px(ui, 3)};
    qd_button buttons[QD_COUNT_OF(overlay_buttons)];
    qd_rect places[QD_COUNT_OF(overlay_buttons)];
    uint32_t count = 0;
    for (size_t i = 0; i < QD_COUNT_OF(buttons); i++) {
        const struct overlay_button *row = &overlay_buttons[i];
        if (qd_frame_meets(viewer->frame, row->need)) {
            buttons[count++] =
                (qd_button){row->action, .label = row->label, .shows_key = true,
                            .is_on = qd_action_is_on(viewer, row->action), .is_flat = true};
        }
    }
    for (size_t longest = 2; longest-- > 0 && count_fitting(ui, flow, buttons, count) < count;) {
        for (uint32_t i = 0; i < count; i++) {
            const char *key = qd_key_for(buttons[i].action, 0);
            buttons[i].shows_key = key != NULL && strlen(key) <= longest;
        }
    }
    const bool is_open = viewer->shows_every_overlay;
    const qd_button more = {QD_ACT_MORE_OVERLAYS, .label = is_open ? "Less" : "More",
                            .icon = is_open ? QD_ICON_LEFT : QD_ICON_DOWN};
    qd_rect corner = {0};
    if (count_fitting(ui, flow, buttons, count) < count) {
        corner = qd_cut_right(&flow.area, qd_button_width(ui, &more));
        corner.h = flow.line_height;
        count = is_open ? count : count_fitting(ui, flow, buttons, count);
    }
    for (uint32_t i = 0; i < count; i++) {
        places[i] = qd_flow_next(&flow, qd_button_width(ui, &buttons[i]));
    }
    qd_rect bar = qd_cut_top(area, qd_flow_height(&flow) + qd_layout_px(viewer, QD_GAP + 1, 2));
    const qd_rect edge = qd_cut_bottom(&bar, qd_ui_px(ui, 1));
    put_ground(ui, bar, edge);
    for (uint32_t i = 0; i < count; i++) {
        qd_button_put(ui, places[i], &buttons[i]);
    }
    if (corner.w > 0) {
        qd_button_put(ui, corner, &more);
    }
}

void qd_layout_tool_bar(qd_viewer *viewer, qd_rect *area) {
    static const qd_need needs[QD_TOOL_COUNT] = {
        [QD_TOOL_CIRCLE] = QD_NEEDS_WORLD, [QD_TOOL_BOX] = QD_NEEDS_WORLD,
        [QD_TOOL_DELETE] = QD_NEEDS_WORLD, [QD_TOOL_PAINT] = QD_NEEDS_MAP,
        [QD_TOOL_COST] = QD_NEEDS_MAP,     [QD_TOOL_WATCH] = QD_NEEDS_MAP,
        [QD_TOOL_LEAD] = QD_NEEDS_STEERED};
    static const qd_button camera_buttons[] = {
        {QD_ACT_FIT, .icon = QD_ICON_FIT, .is_flat = true},
        {QD_ACT_ZOOM, -1, .icon = QD_ICON_MINUS, .is_flat = true},
        {QD_ACT_ZOOM, 1, .icon = QD_ICON_PLUS, .is_flat = true},
    };
    qd_ui *ui = &viewer->ui;
    qd_rect bar = qd_cut_left(area, qd_layout_px(viewer, TOOL_WIDTH, COMPACT_BAR));
    const qd_rect edge = qd_cut_right(&bar, qd_ui_px(ui, 1));
    put_ground(ui, bar, edge);
    bar = qd_rect_inset(bar, qd_layout_px(viewer, QD_GAP, 2), qd_ui_px(ui, QD_GAP));
    const int pitch = qd_min_i32(qd_ui_px(ui, QD_BUTTON_SIZE + QD_GAP), bar.h / QD_TOOL_COUNT);
    for (qd_tool tool = 0; tool < QD_TOOL_COUNT; tool++) {
        if (!qd_frame_meets(viewer->frame, needs[tool]) && viewer->tool != tool) {
            continue;
        }
        qd_button_put(ui, qd_cut_top(&bar, pitch),
                      &(qd_button){qd_tools[tool].action, (int)tool, .icon = qd_tools[tool].icon,
                                   .is_on = viewer->tool == tool, .is_flat = true});
    }
    const bool has_room = bar.h >= pitch * (int)QD_COUNT_OF(camera_buttons);
    for (size_t i = 0; i < QD_COUNT_OF(camera_buttons) && has_room; i++) {
        qd_button_put(ui, qd_cut_bottom(&bar, pitch), &camera_buttons[i]);
    }
}

static void put_scrubber(qd_ui *ui, qd_rect rect, const qd_frame *frame) {
    const qd_control slider = {qd_rect_inset(rect, qd_ui_px(ui, QD_PADDING), qd_ui_px(ui, QD_GAP)),
                               QD_ACT_SEEK, (int64_t)frame->first_step,
                               .span = (int64_t)(frame->last_step - frame->first_step)};
    if (frame->is_paused && slider.span > 0 && frame->slowest_step >= frame->first_step) {
        const qd_rect slowest = {qd_slider_x(&slider, (int64_t)frame->slowest_step), rect.y, 0,
                                 rect.h};
        qd_ui_rounded(ui, qd_rect_centred(slowest, qd_ui_px(ui, 2), qd_ui_px(ui, 14)), 1, QD_AMBER);
    }
    qd_slider_put(ui, slider,
                  (int64_t)(frame->step > frame->first_step ? frame->step : frame->first_step));
}

void qd_layout_time_bar(qd_viewer *viewer, qd_rect *area) {
    qd_ui *ui = &viewer->ui;
    const qd_frame *frame = viewer->frame;
    qd_rect row = qd_cut_bottom(area, qd_layout_px(viewer, TIME_HEIGHT, COMPACT_BAR));
    const qd_rect edge = qd_cut_top(&row, qd_ui_px(ui, 1));
    put_ground(ui, row, edge);
    row = qd_rect_inset(row, qd_ui_px(ui, 8), 0);
    const qd_button buttons[] = {
        {QD_ACT_RESTART, .icon = QD_ICON_RESTART, .is_flat = true},
        {QD_ACT_STEP, -1, .icon = QD_ICON_STEP_BACK, .is_flat = true},
        {QD_ACT_PAUSE, .icon = frame->is_paused ? QD_ICON_PLAY : QD_ICON_PAUSE},
        {QD_ACT_STEP, 1, .icon = QD_ICON_STEP_ON, .is_flat = true},
    };
    for (size_t i = 0; i < QD_COUNT_OF(buttons); i++) {
        qd_button_put_left(ui, &row, &buttons[i]);
    }
    if (!frame->is_box_list && row.w >= qd_ui_px(ui, ROOM_FOR_UNDO)) {
        qd_button_put_left(ui, &row, &(qd_button){QD_ACT_UNDO, 1, "Undo", .is_flat = true});
        qd_button_put_left(ui, &row, &(qd_button){QD_ACT_UNDO, -1, "Redo", .is_flat = true});
    }
    if (frame->is_arriving) {
        qd_button_put_left(
            ui, &row,
            &(qd_button){QD_ACT_HISTORY_END, 1, "Live", .is_on = frame->is_live, .is_flat = true});
    }
    const qd_line speed = frame->speed < 1 ? qd_line_of("1/%.3g×", 1 / frame->speed)
                                           : qd_line_of("%.3g×", frame->speed);
    qd_stepper_put(ui, qd_cut_right(&row, qd_ui_px(ui, 104)), QD_ACT_SPEED, speed.text);
    qd_cut_right(&row, qd_ui_px(ui, QD_GAP));
    qd_button_put_right(ui, &row,
                        &(qd_button){QD_ACT_SLOWEST, .icon = QD_ICON_PEAK, .is_flat = true});

    const char *state = frame->is_seeking ? "seeking" : frame->is_paused ? "paused at" : "";
    const qd_line step = qd_line_of("%s %s", state, frame->step_name);
    /* Room for the longest, so that the scrubber stays still under the mouse. */
    const int width =
        qd_ui_width(ui, QD_FONT_SMALL, qd_line_of("paused at %11s", frame->last_name).text);
    qd_cut_right(&row, qd_ui_px(ui, QD_GAP));
    qd_ui_text(ui, qd_cut_right(&row, qd_min_i32(width, row.w * 2 / 3)),
               (qd_pen){QD_FONT_SMALL, frame->is_paused ? QD_AMBER : QD_INK_SOFT, QD_ALIGN_RIGHT},
               step.text);
    put_scrubber(ui, row, frame);
}
