/* The card over the world that holds a lesson's present step. */
#include "app/viewer/input/browser_keys.h"
#include "app/viewer/layout/layout.h"

static void put_heading(qd_ui *ui, qd_rect row, const qd_lesson_report *lesson) {
    qd_button_put_right(ui, &row,
                        &(qd_button){QD_ACT_LESSON, 1, .shows_key = true,
                                     .label = lesson->number < lesson->count ? "Next" : "End"});
    if (lesson->number > 1) {
        qd_button_put_right(ui, &row, &(qd_button){QD_ACT_LESSON, -1, "Back", .is_flat = true});
    }
    qd_ui_text(ui, row, (qd_pen){QD_FONT_BODY, QD_SKY, QD_ALIGN_LEFT},
               qd_line_of("Step %u of %u", lesson->number, lesson->count).text);
}

void qd_layout_lesson(qd_viewer *viewer, qd_rect *area) {
    qd_ui *ui = &viewer->ui;
    const qd_lesson_report *lesson = &viewer->frame->lesson;
    if (lesson->count == 0) {
        return;
    }
    const int gap = qd_layout_px(viewer, QD_GAP, 2);
    const int padding = qd_layout_px(viewer, QD_PADDING, QD_GAP);
    const int heading = qd_ui_px(ui, QD_BUTTON_SIZE);
    const int width = area->w - 2 * (gap + padding);
    const qd_line task = qd_line_of("%s%s", lesson->words.task[0] != '\0' ? "Try: " : "",
                                    qd_respelt(lesson->words.task).text);
    const qd_line say = qd_respelt(lesson->words.say);
    /* The largest that leaves the world two thirds of the room, or else the smallest. */
    static const qd_font fonts[] = {QD_FONT_BODY, QD_FONT_SMALL};
    qd_font font = QD_FONT_BODY;
    int said = 0;
    int height = INT32_MAX;
    for (size_t i = 0; i < QD_COUNT_OF(fonts) && height > area->h / 3; i++) {
        font = fonts[i];
        said = qd_ui_wrapped_height(ui, font, width, say.text) + gap / 2;
        height = heading + said + qd_ui_wrapped_height(ui, font, width, task.text) + 2 * gap;
    }
    qd_cut_top(area, gap);
    qd_rect card = qd_rect_inset(qd_cut_top(area, qd_min_i32(height, area->h * 2 / 3)), gap, 0);
    qd_ui_rounded(ui, card, QD_CORNER_RADIUS, QD_PANEL);
    card = qd_rect_inset(card, padding, gap);
    put_heading(ui, qd_cut_top(&card, heading), lesson);
    qd_ui_paragraph(ui, qd_cut_top(&card, said), (qd_pen){font, QD_INK, QD_ALIGN_LEFT}, say.text);
    qd_ui_paragraph(ui, card, (qd_pen){font, QD_YELLOW, QD_ALIGN_LEFT}, task.text);
}
