/* What makes the broad phase slow, with the boxes to blame. */
#include "app/overlays/inspector.h"

static qd_status diagnose(qd_overlay_context *context, qd_kept_diagnosis *kept, qd_error *error) {
    const double start = qd_clock_ms();
    qd_broad *broad;
    QD_TRY(qd_overlay_broad(context, QD_FIT_EXACT, QD_PANEL_DIAGNOSIS, &broad, error));
    if (broad == NULL) {
        *kept = (qd_kept_diagnosis){0};
        return QD_OK;
    }
    const qd_names names = qd_side_names(context->side);
    qd_diagnosis diagnosis;
    QD_TRY(qd_broad_diagnose(broad, &diagnosis, error));
    qd_text text = qd_text_over(kept->text, sizeof kept->text);
    qd_diagnosis_describe(broad, &diagnosis, &names, &text);
    kept->culprit_count = 0;
    for (uint32_t i = 0; i < diagnosis.finding_count && diagnosis.findings[i].is_costly; i++) {
        for (uint32_t rank = 0; rank < diagnosis.findings[i].worst_count; rank++) {
            kept->culprits[kept->culprit_count++] =
                qd_side_tag(context->side, diagnosis.findings[i].worst[rank]);
        }
    }
    kept->freshness = qd_overlay_freshness(context, start);
    return QD_OK;
}

qd_status qd_show_diagnosis(qd_overlay_context *context, qd_error *error) {
    const qd_side *side = context->side;
    qd_kept_diagnosis *kept = &context->inspector->diagnoses[side - context->simulation->sides];
    if (qd_overlay_is_stale(context, &kept->freshness)) {
        QD_TRY(diagnose(context, kept, error));
    }
    if (kept->freshness.is_set) {
        qd_text text = qd_overlay_panel(context, QD_PANEL_DIAGNOSIS);
        qd_text_add(&text, "%s", kept->text);
    }
    for (uint32_t i = 0; i < kept->culprit_count; i++) {
        uint32_t item;
        if (qd_side_find(side, kept->culprits[i], &item)) {
            qd_canvas_box(&context->canvas, QD_MARK_CULPRIT, qd_side_item_box(side, item), 0);
        }
    }
    return QD_OK;
}
