/* Where everything goes in the window. */
#ifndef QD_APP_VIEWER_LAYOUT_LAYOUT_H
#define QD_APP_VIEWER_LAYOUT_LAYOUT_H

#include "app/viewer/viewer.h"

/* In points. Text is never made so large that the window holds fewer. */
enum {
    QD_LEAST_WIDTH = 600,
    QD_LEAST_HEIGHT = 450
};

/* Fills the viewer's `ui` and `viewports`. */
void qd_layout(qd_viewer *viewer, int width, int height, double scale);

/* What a scene must have for a control to be worth showing. */
typedef enum qd_need {
    QD_NEEDS_NOTHING,
    QD_NEEDS_BROAD,  /* a broad phase, and bodies or boxes for it */
    QD_NEEDS_WORLD,  /* not a box list */
    QD_NEEDS_MOTION, /* a world with bodies */
    QD_NEEDS_GAME,   /* a recording with cells or pairs */
    QD_NEEDS_MAP,
    QD_NEEDS_AGENTS,
    QD_NEEDS_STEERED,
    QD_NEEDS_POLYLINES
} qd_need;

bool qd_frame_meets(const qd_frame *frame, qd_need need);

/* In pixels, the first length in points, or the second in a compact window. */
static inline int qd_layout_px(const qd_viewer *viewer, double usual, double compact) {
    return qd_ui_px(&viewer->ui, viewer->is_compact ? compact : usual);
}

/* A compact window has the notes and the legend in its sidebar, to leave the world its room. */
static inline bool qd_layout_has_notes_aside(const qd_viewer *viewer) {
    return viewer->is_compact && !viewer->hides_sidebar && !viewer->is_bare;
}

/* What is unusual about how the scene is being run; may be empty. */
qd_line qd_layout_warning(const qd_frame *frame);

/* The parts. Each cuts the room that it needs from `*area`. */
void qd_layout_top_bar(qd_viewer *viewer, qd_rect *area);
void qd_layout_overlay_bar(qd_viewer *viewer, qd_rect *area);
void qd_layout_tool_bar(qd_viewer *viewer, qd_rect *area);
void qd_layout_time_bar(qd_viewer *viewer, qd_rect *area);
void qd_layout_sidebar(qd_viewer *viewer, qd_rect *area);
void qd_layout_lesson(qd_viewer *viewer, qd_rect *area);
void qd_layout_headline(qd_viewer *viewer, qd_rect *area);
qd_line qd_layout_headline_words(const qd_viewer *viewer); /* empty if there is none */
/* Takes all of `area`. */
void qd_layout_viewports(qd_viewer *viewer, qd_rect area);
/* Comes after the controls, whose hints it gives. A long message goes over the foot of `viewport`.
 */
void qd_layout_status_bar(qd_viewer *viewer, qd_rect bar, qd_rect viewport);
/* What floats over a bare view in place of the bars. */
void qd_layout_bare_notes(qd_viewer *viewer);
void qd_layout_dialog(qd_viewer *viewer, qd_rect window);

/* The sidebar's larger sections. */
void qd_layout_settings(qd_list *list, const qd_viewer *viewer);
void qd_layout_stats(qd_list *list, const qd_frame *frame);
void qd_layout_tree(qd_list *list, const qd_frame *frame);
void qd_layout_timeline(qd_list *list, const qd_frame *frame);

/* A row with a key, a name and a value that steps up and down. */
void qd_layout_number(qd_list *list, const char *name, qd_action action, const char *value);
void qd_layout_body(qd_list *list, const qd_frame *frame);
void qd_layout_collision(qd_list *list, const qd_frame *frame);
void qd_layout_gas(qd_list *list, const qd_frame *frame);

#endif
