/* The line over the world that gives the point of a partition. */
#include "app/viewer/layout/layout.h"
#include "app/words/words.h"

#include <string.h>

enum {
    LEAST_LINES = 18 /* a world that has fewer of them needs the room more */
};

static bool has_headline(const qd_viewer *viewer) {
    const qd_frame *frame = viewer->frame;
    return frame->side_count <= 1 && !frame->sides[0].is_game &&
           qd_viewer_shows(viewer, QD_OVERLAY_PARTITION) && strcmp(frame->solver, "exact") != 0;
}

qd_line qd_layout_headline_words(const qd_viewer *viewer) {
    const qd_frame *frame = viewer->frame;
    qd_line line = {0};
    if (has_headline(viewer) && frame->sides[0].has_figures) {
        qd_text text = qd_text_over(line.text, sizeof line.text);
        qd_word_against_brute_force(&text, frame->sides[0].tests, frame->boxes);
    }
    return line;
}

void qd_layout_headline(qd_viewer *viewer, qd_rect *area) {
    qd_ui *ui = &viewer->ui;
    const int height = ui->fonts[QD_FONT_TITLE].line;
    if (!has_headline(viewer) || area->h < LEAST_LINES * height) {
        return;
    }
    qd_cut_top(area, qd_ui_px(ui, QD_GAP));
    const qd_rect strip = qd_cut_top(area, height);
    const qd_line line = qd_layout_headline_words(viewer);
    if (line.text[0] != '\0') {
        const bool fits = qd_ui_width(ui, QD_FONT_TITLE, line.text) <= strip.w;
        qd_ui_text(ui, strip,
                   (qd_pen){fits ? QD_FONT_TITLE : QD_FONT_SMALL, QD_INK, QD_ALIGN_CENTRE},
                   line.text);
    }
}
