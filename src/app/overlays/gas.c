/* The gas: pressure on the walls, plots over time, the piston and a tracer's trail. */
#include "app/overlays/inspector.h"

enum {
    STEPS_A_POINT = 20,
    POINTS_PLOTTED = 90,
    MOST_STEPS_AVERAGED = 1800,
    TRAIL_STEPS = 1800,
    ARROWS_A_WALL = 5
};

static const double LONGEST_ARROW = 0.16; /* of the world's shorter side */

void qd_inspector_ask(const qd_inspector *inspector, qd_simulation *simulation) {
    qd_samples *samples = &simulation->samples;
    samples->wants_gas = (inspector->view.overlays & QD_OVERLAY_GAS) != 0;
    samples->wants_contacts = (inspector->view.overlays & QD_OVERLAY_COLLISIONS) != 0;
    samples->wants_tracer = (inspector->view.overlays & QD_OVERLAY_TRAIL) != 0;
    samples->tracer = inspector->selected_count > 0 ? inspector->selected[0].id : QD_HEAVIEST_BODY;
    simulation->records_collisions = samples->wants_gas || samples->wants_contacts;
}

/* Over the steps after `from` up to `to` that were noted. Returns how many those are. */
static uint32_t take_mean(const qd_samples *samples, uint64_t from, uint64_t to, qd_sample *mean) {
    *mean = (qd_sample){0};
    uint32_t count = 0;
    for (uint64_t step = from + 1; step <= to; step++) {
        const qd_sample *sample = qd_samples_at(samples, step);
        if (sample->has_gas) {
            const double share = 1.0 / ++count;
            mean->cover = sample->cover;
            mean->temperature += share * (sample->temperature - mean->temperature);
            mean->pressure += share * (sample->pressure - mean->pressure);
            mean->ideal_pressure += share * (sample->ideal_pressure - mean->ideal_pressure);
            for (qd_wall wall = 0; wall < QD_WALL_COUNT; wall++) {
                mean->wall_pressures[wall] +=
                    share * (sample->wall_pressures[wall] - mean->wall_pressures[wall]);
            }
        }
    }
    return count;
}

/* Returns the highest pressure that the gas law gave in that time. */
static double plot(qd_overlay_context *context) {
    const qd_world *world = context->side->world;
    const uint64_t now = context->simulation->step;
    const uint64_t last = now / STEPS_A_POINT;
    qd_chart *pressures = qd_canvas_chart(&context->canvas, QD_PANEL_GAS, "time, s", "pressure");
    qd_series *measured = qd_chart_series(pressures, QD_SERIES_LINE, "measured");
    qd_series *ideal = qd_chart_series(pressures, QD_SERIES_LINE, "NkT/A");
    qd_series *temperatures = qd_chart_series(
        qd_canvas_chart(&context->canvas, QD_PANEL_GAS, "time, s", "temperature kT"),
        QD_SERIES_LINE, "kT");
    double most = 0;
    for (uint64_t point = last > POINTS_PLOTTED ? last - POINTS_PLOTTED : 0; point < last;
         point++) {
        const uint64_t end = (point + 1) * STEPS_A_POINT;
        qd_sample mean;
        if (take_mean(&context->simulation->samples, end - STEPS_A_POINT, end, &mean) > 0) {
            const double time =
                qd_world_get_stats(world)->time - (double)(now - end) * qd_world_get_def(world)->dt;
            qd_series_add(measured, time, mean.pressure);
            qd_series_add(ideal, time, mean.ideal_pressure);
            qd_series_add(temperatures, time, mean.temperature);
            most = qd_max(most, mean.ideal_pressure);
        }
    }
    return most;
}

/* An arrow of the full length stands for `full`, or for the greatest pressure if that is more. */
static void draw_pressures(qd_canvas *canvas, qd_vec2 size, const qd_sample *mean, double full) {
    static const qd_vec2 outward[] = {[QD_WALL_LEFT] = {-1, 0},
                                      [QD_WALL_RIGHT] = {1, 0},
                                      [QD_WALL_TOP] = {0, -1},
                                      [QD_WALL_BOTTOM] = {0, 1}};
    for (qd_wall wall = 0; wall < QD_WALL_COUNT; wall++) {
        full = qd_max(full, mean->wall_pressures[wall]);
    }
    for (qd_wall wall = 0; wall < QD_WALL_COUNT && full > 0; wall++) {
        const qd_vec2 middle = qd_scale(qd_add(size, qd_multiply(size, outward[wall])), 0.5);
        const qd_vec2 along = qd_multiply(size, qd_perpendicular(outward[wall]));
        const double length =
            LONGEST_ARROW * qd_min(size.x, size.y) * mean->wall_pressures[wall] / full;
        for (int i = 0; i < ARROWS_A_WALL; i++) {
            const qd_vec2 tip = qd_add_scaled(middle, along, (i + 1.0) / (ARROWS_A_WALL + 1) - 0.5);
            qd_canvas_line(canvas, QD_MARK_PRESSURE, qd_add_scaled(tip, outward[wall], -length),
                           tip, 0);
        }
        qd_canvas_callout(canvas, QD_MARK_COLLIDER_LABEL,
                          qd_box_of_point(qd_add_scaled(middle, outward[wall], -length)),
                          "pressure %.3g", mean->wall_pressures[wall]);
    }
}

/* The step since which the gas has been left alone, or as far back as is averaged. */
static uint64_t steady_since(const qd_simulation *simulation) {
    const uint32_t earlier = qd_history_edits_at(&simulation->history, simulation->step).end;
    const uint64_t edited = earlier > 0 ? simulation->history.edits.items[earlier - 1].step : 0;
    return simulation->step - edited > MOST_STEPS_AVERAGED ? simulation->step - MOST_STEPS_AVERAGED
                                                           : edited;
}

qd_status qd_show_gas(qd_overlay_context *context, qd_error *error) {
    const qd_simulation *simulation = context->simulation;
    const qd_world_def *def = qd_world_get_def(context->side->world);
    const double full = plot(context);
    qd_text text = qd_overlay_panel(context, QD_PANEL_GAS);
    qd_sample mean;
    const uint32_t count =
        take_mean(&simulation->samples, steady_since(simulation), simulation->step, &mean);
    context->canvas.frame->physics.width = def->size.x;
    if (count == 0 || mean.ideal_pressure == 0) {
        qd_measurements measured = qd_measurements_default();
        QD_TRY(qd_world_measure(context->side->world, NULL, &measured, error));
        context->canvas.frame->physics.temperature = measured.temperature;
        qd_text_add(&text, count == 0 ? "Pressure is a mean over time: let the world run."
                                      : "Nothing moves, so there is no pressure.");
        return QD_OK;
    }
    context->canvas.frame->physics.temperature = mean.temperature;
    qd_word_row(&text, "bodies N", "%s",
                qd_number_grouped(qd_free_body_count(context->side->world)).text);
    qd_word_row(&text, "temperature kT", "%s", qd_word_length(mean.temperature).text);
    qd_word_row(&text, "area A", "%s", qd_word_length(def->size.x * def->size.y).text);
    qd_word_row(&text, "pressure P", "%s", qd_word_length(mean.pressure).text);
    qd_word_row(&text, "PA / NkT", "%.3f", mean.pressure / mean.ideal_pressure);
    qd_text_add(&text, "These are means over %s seconds. For an ideal gas the ratio is 1.",
                qd_word_length(count * def->dt).text);
    if (mean.cover <= QD_HARD_DISK_MAX_COVER) {
        qd_text_add(&text, " Disks that cover %s of a large world make it %.3f.",
                    qd_word_share(mean.cover).text, qd_hard_disk_z(mean.cover));
    }
    if (def->boundary == QD_BOUNDARY_PERIODIC) {
        qd_text_add(&text, " With no walls, the pressure comes from the bodies' collisions.");
    } else {
        draw_pressures(&context->canvas, def->size, &mean, full);
    }
    return QD_OK;
}

qd_status qd_show_piston(qd_overlay_context *context, qd_error *error) {
    (void)error;
    const qd_box piston = {{qd_world_get_def(context->side->world)->size.x, 0},
                           context->simulation->bounds.max};
    if (piston.min.x < piston.max.x) {
        qd_canvas_box(&context->canvas, QD_MARK_PISTON, piston, 0);
    }
    return QD_OK;
}

/* Whether an edit after that step put the body somewhere else, which is no part of its flight. */
static bool was_moved(const qd_history *history, uint64_t step, uint32_t id) {
    const qd_range edits = qd_history_edits_at(history, step);
    for (uint32_t i = edits.begin; i < edits.end; i++) {
        const qd_edit *edit = &history->edits.items[i];
        if (edit->kind == QD_EDIT_WIDTH || (edit->kind == QD_EDIT_MOVE && edit->value == id)) {
            return true;
        }
    }
    return false;
}

qd_status qd_show_trail(qd_overlay_context *context, qd_error *error) {
    (void)error;
    const qd_samples *samples = &context->simulation->samples;
    const uint64_t now = context->simulation->step;
    const qd_sample *last = qd_samples_at(samples, now);
    qd_text text = qd_overlay_panel(context, QD_PANEL_TRAIL);
    if (!last->has_tracer) {
        qd_text_add(&text,
                    "As the world runs, the selected body leaves a trail, or else the heaviest.");
        return QD_OK;
    }
    double path = 0;
    qd_vec2 displacement = {0, 0};
    uint32_t back = 0;
    for (; back < TRAIL_STEPS && back < now; back++) {
        const qd_sample *before = qd_samples_at(samples, now - back - 1);
        if (!before->has_tracer || before->tracer != last->tracer ||
            was_moved(&context->simulation->history, now - back - 1, last->tracer)) {
            break;
        }
        const qd_vec2 to = qd_samples_at(samples, now - back)->tracer_position;
        const qd_vec2 from =
            qd_add(before->tracer_position,
                   qd_world_image_shift(context->side->world, to, before->tracer_position));
        qd_canvas_line(&context->canvas, QD_MARK_TRAIL, from, to, 1 - (double)back / TRAIL_STEPS);
        path += qd_length(qd_sub(to, from));
        displacement = qd_add(displacement, qd_sub(to, from));
    }
    const bool is_agent = last->tracer >= QD_FIRST_AGENT_ID;
    qd_word_row(&text, "tracer", "%s %u", is_agent ? "agent" : "body",
                last->tracer - (is_agent ? QD_FIRST_AGENT_ID : 0));
    qd_word_row(&text, "time, s", "%s",
                qd_word_length(back * qd_world_get_def(context->side->world)->dt).text);
    qd_word_row(&text, "path length", "%s", qd_word_length(path).text);
    qd_word_row(&text, "start to end", "%s", qd_word_length(qd_length(displacement)).text);
    return QD_OK;
}
