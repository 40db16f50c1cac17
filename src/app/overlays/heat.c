/* Where the tests that find nothing are made. */
#include "app/overlays/inspector.h"

static const double HEAT_CELL_PIXELS = 12;

/* Cells are a power of two wide and fixed in the world, so they keep still as the view moves. */
static qd_heat_map lay_out_heat(const qd_canvas *canvas, float *wasted) {
    const qd_box view = canvas->view;
    const double cell = exp2(ceil(
        log2(qd_max(HEAT_CELL_PIXELS * canvas->pixel, qd_longer_side(view) / (QD_HEAT_SIDE - 2)))));
    const qd_vec2 corner = {cell * floor(view.min.x / cell), cell * floor(view.min.y / cell)};
    const qd_vec2 cells = {qd_clamp(ceil((view.max.x - corner.x) / cell), 1, QD_HEAT_SIDE),
                           qd_clamp(ceil((view.max.y - corner.y) / cell), 1, QD_HEAT_SIDE)};
    return (qd_heat_map){.view = {corner, qd_add_scaled(corner, cells, cell)},
                         .columns = (uint32_t)cells.x,
                         .rows = (uint32_t)cells.y,
                         .wasted = wasted};
}

qd_status qd_show_heat(qd_overlay_context *context, qd_error *error) {
    qd_broad *broad;
    QD_TRY(qd_overlay_broad(context, QD_FIT_EXACT, QD_PANEL_HEAT, &broad, error));
    if (broad == NULL) {
        return QD_OK;
    }
    qd_heat_map map = lay_out_heat(&context->canvas, context->inspector->heat);
    QD_TRY(qd_broad_heat_map(broad, &map, error));
    const double cell = qd_box_size(map.view).x / map.columns;
    double total = 0;
    qd_vec2 hottest = {0, 0};
    for (uint32_t row = 0; row < map.rows; row++) {
        for (uint32_t column = 0; column < map.columns; column++) {
            const float wasted = map.wasted[row * map.columns + column];
            const qd_vec2 centre =
                qd_add_scaled(map.view.min, (qd_vec2){column + 0.5, row + 0.5}, cell);
            total += wasted;
            hottest = wasted == map.most ? centre : hottest;
            if (wasted > 0) {
                qd_canvas_box(&context->canvas, QD_MARK_HEAT,
                              qd_box_around(centre, (qd_vec2){cell / 2, cell / 2}),
                              wasted / map.most);
            }
        }
    }
    qd_text text = qd_overlay_panel(context, QD_PANEL_HEAT);
    qd_word_count(&text, (uint64_t)total, "test in view finds", "tests in view find");
    qd_text_add(&text, " no overlap.");
    if (total > 0) {
        qd_text_add(&text, " The hottest spot, with %s, is near x %s, y %s.",
                    qd_number_grouped((uint64_t)map.most).text, qd_word_length(hottest.x).text,
                    qd_word_length(hottest.y).text);
    }
    if (qd_broad_cached_count(broad) > 0) {
        qd_text_add(&text, " The stationary cache spares ");
        qd_word_count(&text, qd_broad_cached_count(broad), "box", "boxes");
        qd_text_add(&text, " their tests against each other; choose %s:cache=off to see those.",
                    context->side->spec.name);
    }
    return QD_OK;
}
