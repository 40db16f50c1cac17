/* The physicist's overlays. */
#include "app/overlays/inspector.h"

_Static_assert((int)QD_SPEED_BINS <= (int)QD_CHART_BINS, "a frame has room for every bin");

qd_status qd_show_energy(qd_overlay_context *context, qd_error *error) {
    (void)error;
    qd_inspector *inspector = context->inspector;
    if (qd_overlay_is_stale(context, &inspector->energy_freshness)) {
        const double start = qd_clock_ms();
        inspector->energy = qd_world_energy(context->side->world);
        inspector->energy_freshness = qd_overlay_freshness(context, start);
    }
    context->canvas.frame->energy = inspector->energy;
    return QD_OK;
}

qd_status qd_show_measures(qd_overlay_context *context, qd_error *error) {
    qd_inspector *inspector = context->inspector;
    if (qd_overlay_is_stale(context, &inspector->measured_freshness)) {
        const double start = qd_clock_ms();
        inspector->measured = qd_measurements_default();
        QD_TRY(qd_world_measure(context->side->world, &context->simulation->stats_at_edit,
                                &inspector->measured, error));
        inspector->measured_freshness = qd_overlay_freshness(context, start);
    }
    qd_text text = qd_overlay_panel(context, QD_PANEL_MEASURES);
    const qd_world_stats *stats = qd_world_get_stats(context->side->world);
    qd_word_count(&text, stats->collisions, "collision", "collisions");
    qd_text_add(&text, " between bodies so far");
    if (!context->canvas.frame->is_periodic) {
        qd_text_add(&text, ", and %s with the world's edge",
                    qd_number_grouped(stats->wall_collisions).text);
    }
    qd_text_add(&text, ".\n");
    qd_measure_describe(&inspector->measured, &text);
    const qd_speed_histogram *speeds = &inspector->measured.speeds;
    qd_speed_chart *chart = &context->canvas.frame->speeds;
    chart->bin_count = speeds->bin_width > 0 ? QD_SPEED_BINS : 0;
    chart->top_speed = QD_SPEED_BINS * speeds->bin_width;
    for (uint32_t bin = 0; bin < chart->bin_count; bin++) {
        chart->measured[bin] = (float)speeds->share[bin];
        chart->expected[bin] = (float)speeds->rayleigh[bin];
    }
    return QD_OK;
}
