/* The line over the world that gives the point of a partition. */
#include "app/viewer/layout/layout.h"
#include "app/words/words.h"

#include <string.h>

enum {
    LEAST_LINES = 18 /* a world that has fewer of them needs the room more */
};

void qd_layout_headline(qd_viewer *viewer, qd_rect *area) {
    qd_ui *ui = &viewer->ui;
    const qd_frame *frame = viewer->frame;
    const int height = ui->fonts[QD_FONT_TITLE].line;
    if (frame->sides[0].is_game || !qd_viewer_shows(viewer, QD_OVERLAY_PARTITION) ||
        strcmp(frame->solver, "exact") == 0 || area->h < LEAST_LINES * height) {
        return;
    }
    qd_cut_top(area, qd_ui_px(ui, QD_GAP));
    const qd_rect strip = qd_cut_top(area, height);
    qd_line line;
    qd_text text = qd_text_over(line.text, sizeof line.text);
    if (frame->sides[0].has_figures) {
        qd_word_against_brute_force(&text, frame->sides[0].tests, frame->boxes);
        const bool fits = qd_ui_width(ui, QD_FONT_TITLE, line.text) <= strip.w;
        qd_ui_text(ui, strip,
                   (qd_pen){fits ? QD_FONT_TITLE : QD_FONT_SMALL, QD_INK, QD_ALIGN_CENTRE},
                   line.text);
    }
}
