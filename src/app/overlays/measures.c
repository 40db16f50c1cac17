/* The physicist's overlays. */
#include "app/overlays/inspector.h"

static void chart_speeds(const qd_canvas *canvas, const qd_speed_histogram *speeds) {
    qd_chart *chart = speeds->bin_width > 0
                          ? qd_canvas_chart(canvas, QD_PANEL_MEASURES, "speed", "% of bodies")
                          : NULL;
    if (chart == NULL) {
        return;
    }
    const double width = speeds->bin_width;
    qd_series *bodies = qd_chart_series(chart, QD_SERIES_BARS, "bodies");
    qd_series *law = qd_chart_series(chart, QD_SERIES_LINE, "Rayleigh's law");
    uint32_t fullest = 0;
    double astray = 0;
    for (uint32_t bin = 0; bin < QD_SPEED_BINS; bin++) {
        qd_series_add(bodies, (bin + 0.5) * width, 100 * speeds->share[bin]);
        qd_series_add(law, (bin + 0.5) * width, 100 * speeds->rayleigh[bin]);
        fullest = speeds->share[bin] > speeds->share[fullest] ? bin : fullest;
        astray += qd_max(0, speeds->share[bin] - speeds->rayleigh[bin]);
    }
    qd_text summary = qd_text_over(chart->summary, sizeof chart->summary);
    qd_text_add(&summary,
                "Speeds: the commonest is from %s to %s. To fit Rayleigh's law, %s of the bodies "
                "would have to change theirs.",
                qd_word_length(fullest * width).text, qd_word_length((fullest + 1) * width).text,
                qd_word_share(astray).text);
}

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
    qd_measure_rows(&inspector->measured, &text);
    chart_speeds(&context->canvas, &inspector->measured.speeds);
    return QD_OK;
}
