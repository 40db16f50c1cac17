/* The physicist's overlays. */
#include "base/error.h"
#include "broad/wording.h"
#include "playback/lookout.h"

_Static_assert((int)QD_SPEED_BINS <= (int)QD_CHART_BINS, "a frame has room for every bin");

qd_status qd_show_energy(qd_scenery *scenery, qd_error *error) {
    (void)error;
    qd_lookout *lookout = scenery->lookout;
    if (qd_scenery_is_stale(scenery, &lookout->energy_freshness)) {
        const double start = qd_clock_ms();
        lookout->energy = qd_world_energy(scenery->side->world);
        lookout->energy_freshness = qd_scenery_freshness(scenery, start);
    }
    scenery->canvas.frame->energy = lookout->energy;
    return QD_OK;
}

qd_status qd_show_measures(qd_scenery *scenery, qd_error *error) {
    qd_lookout *lookout = scenery->lookout;
    if (qd_scenery_is_stale(scenery, &lookout->measured_freshness)) {
        const double start = qd_clock_ms();
        QD_TRY(
            qd_measure(scenery->side->world, &scenery->stage->settled, &lookout->measured, error));
        lookout->measured_freshness = qd_scenery_freshness(scenery, start);
    }
    qd_text text = qd_scenery_panel(scenery, QD_PANEL_MEASURES);
    const qd_world_progress *progress = &scenery->side->world->progress;
    qd_word_count(&text, progress->collisions, "collision", "collisions");
    qd_text_add(&text, " between bodies so far");
    if (!scenery->canvas.frame->is_periodic) {
        qd_text_add(&text, ", and %s with the world's edge",
                    qd_number_grouped(progress->wall_collisions).text);
    }
    qd_text_add(&text, ".\n");
    qd_measure_describe(&lookout->measured, &text);
    const qd_speed_histogram *speeds = &lookout->measured.speeds;
    qd_speed_chart *chart = &scenery->canvas.frame->speeds;
    chart->bin_count = speeds->bin_width > 0 ? QD_SPEED_BINS : 0;
    chart->top_speed = QD_SPEED_BINS * speeds->bin_width;
    for (uint32_t bin = 0; bin < chart->bin_count; bin++) {
        chart->measured[bin] = (float)speeds->share[bin];
        chart->expected[bin] = (float)speeds->rayleigh[bin];
    }
    return QD_OK;
}
