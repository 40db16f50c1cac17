/* The sidebar's controls for the selected body, a collision and the gas. */
#include "app/viewer/layout/layout.h"
#include "app/words/words.h"

void qd_layout_body(qd_list *list, const qd_frame *frame) {
    const qd_physics_report *report = &frame->physics;
    if (report->mass > 0) {
        const qd_vec2 velocity = report->velocity;
        qd_layout_number(list, "mass", QD_ACT_MASS, qd_word_length(report->mass).text);
        qd_layout_number(list, "size", QD_ACT_SIZE, qd_word_length(report->size).text);
        qd_layout_number(list, "speed", QD_ACT_BODY_SPEED,
                         qd_word_length(qd_length(velocity)).text);
        qd_layout_number(
            list, "heading", QD_ACT_HEADING,
            qd_line_of("%ld°", lround(atan2(velocity.y, velocity.x) * 180 / QD_PI)).text);
    }
}

void qd_layout_collision(qd_list *list, const qd_frame *frame) {
    qd_ui *ui = list->ui;
    qd_rect row;
    if (qd_list_row(list, qd_ui_px(ui, QD_BUTTON_SIZE + 4), &row)) {
        qd_button_put_left(
            ui, &row,
            &(qd_button){QD_ACT_NEXT_COLLISION, .label = "Next collision", .shows_key = true});
    }
    if (frame->physics.stage != QD_STAGE_NONE) {
        qd_layout_number(
            list, "stage", QD_ACT_STAGE,
            qd_line_of("%d of %d", (int)frame->physics.stage, (int)QD_STAGE_EXCHANGE).text);
    }
}

void qd_layout_gas(qd_list *list, const qd_frame *frame) {
    const qd_physics_report *report = &frame->physics;
    qd_layout_number(list, "heat", QD_ACT_TEMPERATURE, qd_word_length(report->temperature).text);
    qd_layout_number(list, "width", QD_ACT_WIDTH, qd_word_length(report->width).text);
}
