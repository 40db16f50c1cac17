/* The latest check against brute force, with its faults. */
#include "app/overlays/inspector.h"

qd_status qd_show_verdict(qd_overlay_context *context, qd_error *error) {
    const qd_side *side = context->side;
    if (!side->is_verifying) {
        return QD_OK;
    }
    if (qd_side_is_game(side)) {
        return qd_show_game_check(context, error);
    }
    qd_text text = qd_overlay_panel(context, QD_PANEL_VERIFY);
    if (!side->has_verdict) {
        qd_text_add(&text, qd_side_broad(side) != NULL
                               ? "Checking."
                               : "The exact solver has no broad phase to check.");
        return QD_OK;
    }
    qd_text_add(&text, "%s %s.", side->spec.name, side->verdict_text);
    if (side->report.wrong_checks > 0) {
        qd_text_add(&text, " Wrong in %s of ", qd_number_grouped(side->report.wrong_checks).text);
        qd_word_count(&text, side->report.checks, "check so far.", "checks so far.");
    }
    for (uint32_t i = 0; i < side->verdict.fault_count; i++) {
        const qd_box *boxes = side->faulty[i];
        const qd_meaning meaning = side->verdict.faults[i].kind == QD_FAULT_MISSED
                                       ? QD_MARK_MISSED_PAIR
                                       : QD_MARK_EXTRA_PAIR;
        qd_canvas_box(&context->canvas, meaning, boxes[0], 0);
        qd_canvas_box(&context->canvas, meaning, boxes[1], 0);
        qd_overlay_link(context, boxes[0], boxes[1]);
    }
    return QD_OK;
}
