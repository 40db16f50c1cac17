/* The sidebar: the settings, then a section for each overlay that has something to say. */
#include "app/viewer/input/actions.h"
#include "app/viewer/layout/layout.h"
#include "app/viewer/picture/legend.h"

/* In points. */
enum {
    LEAST_WIDTH = 256,
    MOST_WIDTH = 340
};

typedef struct section {
    qd_action closer;
    qd_panel panel;                                      /* its sentences, or QD_PANEL_COUNT */
    const char *title;                                   /* for one with no sentences */
    void (*chart)(qd_list *list, const qd_frame *frame); /* may be NULL */
} section;

static void put_slider(qd_list *list, qd_action action, uint32_t value, uint32_t last) {
    qd_ui *ui = list->ui;
    qd_rect row;
    if (qd_list_row(list, qd_ui_px(ui, QD_BUTTON_SIZE + 4), &row)) {
        qd_button_put_left(ui, &row, &(qd_button){QD_ACT_STAGE, -1, .shows_key = true});
        qd_button_put_right(ui, &row, &(qd_button){QD_ACT_STAGE, 1, .shows_key = true});
        qd_slider_put(
            ui, (qd_control){qd_rect_inset(row, qd_ui_px(ui, 8), 0), action, .span = last}, value);
    }
}

static void put_work_slider(qd_list *list, const qd_frame *frame) {
    put_slider(list, QD_ACT_SET_STAGE, frame->view.work_stage, frame->work_stages);
    qd_layout_tree(list, frame);
}

static void put_level_slider(qd_list *list, const qd_frame *frame) {
    put_slider(list, QD_ACT_SET_LEVEL, frame->view.hierarchy_level,
               qd_max_u32(frame->hierarchy_levels, 1) - 1);
}

static void put_search_slider(qd_list *list, const qd_frame *frame) {
    put_slider(list, QD_ACT_SEEK_SEARCH, frame->watch.closed, frame->watch.total);
}

static void put_kind_buttons(qd_list *list, const qd_frame *frame) {
    qd_rect row;
    if (qd_list_row(list, qd_ui_px(list->ui, QD_BUTTON_SIZE + 4), &row)) {
        for (int hides = 0; hides < 2; hides++) {
            const bool is_on = frame->view.kind > 0 && frame->view.hides_kind == (hides != 0);
            qd_button_put_left(list->ui, &row,
                               &(qd_button){QD_ACT_KIND, hides, hides ? "Hide next" : "Only next",
                                            .is_on = is_on});
        }
    }
}

/* Answers to a particular question come first; what is usually left on comes last. */
static const section sections[] = {
    {QD_ACT_CLOSE_COLLISIONS, QD_PANEL_COLLISION, .chart = qd_layout_collision},
    {QD_ACT_CLEAR, QD_PANEL_SELECTION, .chart = qd_layout_body},
    {QD_ACT_GAS, QD_PANEL_GAS, .chart = qd_layout_gas},
    {QD_ACT_TRAIL, .panel = QD_PANEL_TRAIL},
    {QD_ACT_CLEAR, .panel = QD_PANEL_QUERY},
    {QD_ACT_CLEAR, QD_PANEL_SEARCH, .chart = put_search_slider},
    {QD_ACT_VERIFY, .panel = QD_PANEL_VERIFY},
    {QD_ACT_WORK, QD_PANEL_WORK, .chart = put_work_slider},
    {QD_ACT_HIERARCHY, QD_PANEL_HIERARCHY, .chart = put_level_slider},
    {QD_ACT_DIAGNOSIS, .panel = QD_PANEL_DIAGNOSIS},
    {QD_ACT_HEAT, .panel = QD_PANEL_HEAT},
    {QD_ACT_SIGHT, .panel = QD_PANEL_SIGHT},
    {QD_ACT_FIELD, .panel = QD_PANEL_FIELD},
    {QD_ACT_MEASURES, .panel = QD_PANEL_MEASURES},
    {QD_ACT_STATS, QD_PANEL_COUNT, "Frame times", qd_layout_stats},
    {QD_ACT_TIMELINE, QD_PANEL_COUNT, "Timeline", qd_layout_timeline},
    {QD_ACT_NONE, .panel = QD_PANEL_COSTS},
    {QD_ACT_NONE, .panel = QD_PANEL_GAME},
    {QD_ACT_NONE, QD_PANEL_KINDS, .chart = put_kind_buttons},
    {QD_ACT_PARTITION, QD_PANEL_CLOSER, .chart = qd_layout_tree},
    {QD_ACT_PARTITION, .panel = QD_PANEL_PARTITION},
    {QD_ACT_AGENTS, .panel = QD_PANEL_AGENTS},
};

static uint32_t sections_shown(const qd_viewer *viewer) {
    uint32_t shown = 0;
    for (uint32_t i = 0; i < QD_COUNT_OF(sections); i++) {
        const bool is_shown = sections[i].panel == QD_PANEL_COUNT
                                  ? qd_action_is_on(viewer, sections[i].closer)
                                  : viewer->frame->panels[sections[i].panel][0] != '\0';
        shown |= (uint32_t)is_shown << i;
    }
    return shown;
}

static void put_section(qd_list *list, const qd_frame *frame, const section *shown) {
    const bool has_text = shown->panel != QD_PANEL_COUNT;
    qd_list_heading(list, has_text ? qd_panel_title(shown->panel) : shown->title, shown->closer,
                    QD_ICON_CROSS);
    if (shown->chart != NULL) {
        shown->chart(list, frame);
    }
    for (uint32_t i = 0; i < frame->chart_count; i++) {
        if (frame->charts[i].panel == shown->panel) {
            qd_list_chart(list, &frame->charts[i]);
        }
    }
    if (has_text) {
        qd_list_text(list, frame->panels[shown->panel]);
    }
}

static void put_note(qd_list *list, qd_colour colour, const char *note) {
    qd_rect gap;
    if (note[0] != '\0') {
        qd_list_row(list, qd_ui_px(list->ui, QD_GAP), &gap);
        qd_list_paragraph(list, colour, note);
    }
}

static void put_rows(qd_list *list, const void *user) {
    const qd_viewer *viewer = user;
    const uint32_t shown = sections_shown(viewer);
    /* What the user has just opened is scrolled to; what was open from the start is not. */
    uint32_t fresh = viewer->has_acted ? shown & ~viewer->sections : 0;
    if (qd_layout_has_notes_aside(viewer)) {
        put_note(list, QD_INK, qd_layout_headline_words(viewer).text);
        put_note(list, QD_INK_SOFT, viewer->frame->caption);
        put_note(list, QD_AMBER, qd_layout_warning(viewer->frame).text);
    }
    qd_layout_settings(list, viewer);
    for (uint32_t i = 0; i < QD_COUNT_OF(sections); i++) {
        const int first = list->row;
        if (shown >> i & 1) {
            put_section(list, viewer->frame, &sections[i]);
        }
        if (fresh >> i & 1) {
            qd_list_reveal(list, first);
            fresh = 0;
        }
    }
    if (qd_layout_has_notes_aside(viewer)) {
        const qd_legend legend = qd_legend_of(viewer);
        qd_list_heading(list, "Legend", QD_ACT_NONE, QD_ICON_NONE);
        qd_list_legend(list, legend.items, legend.count);
    }
}

void qd_layout_sidebar(qd_viewer *viewer, qd_rect *area) {
    qd_ui *ui = &viewer->ui;
    const int width =
        qd_max_i32(qd_ui_px(ui, LEAST_WIDTH), qd_min_i32(area->w / 4, qd_ui_px(ui, MOST_WIDTH)));
    qd_rect bar = qd_cut_right(area, width);
    qd_ui_fill(ui, qd_cut_left(&bar, qd_ui_px(ui, 1)), QD_RULE);
    qd_ui_fill(ui, bar, QD_PANEL);
    qd_cut_left(&bar, qd_ui_px(ui, QD_PADDING));
    qd_cut_bottom(&bar, qd_ui_px(ui, 4));
    qd_list_put(ui, bar, 1, &viewer->sidebar_scroll, put_rows, viewer);
    viewer->sections = sections_shown(viewer);
}
