/* The overlays of a broad phase as a whole: its cells, its waste, its work and its faults. */
#include "app/overlays/inspector.h"
#include "app/words/words.h"
#include "base/error.h"
#include "world/exact_system.h"

#include <string.h>

enum {
    MOST_CELLS = QD_MARKS_PER_OVERLAY * 2 / 3, /* leaves room for their parents */
    TRIAL_CELLS = 8                            /* the side of the patch that is tried first */
};

static const double SMALLEST_CELL_PIXELS = 4;
static const double HEAT_CELL_PIXELS = 12;
static const double SEARCHED_WEIGHT = 0.35;

/* Smaller cells could not be told apart, or would be too many. */
static double smallest_cell(const qd_canvas *canvas) {
    const qd_vec2 view = qd_box_size(canvas->view);
    const qd_vec2 world = qd_box_size(canvas->frame->bounds);
    return qd_max(SMALLEST_CELL_PIXELS * canvas->pixel,
                  sqrt(qd_min(view.x, world.x) * qd_min(view.y, world.y) / MOST_CELLS));
}

typedef struct cell_list {
    qd_canvas *canvas;
    double smallest;
    uint32_t most_load;
    bool has_shown, has_hidden;
} cell_list;

static bool try_cell(void *user, const qd_cell *cell) {
    cell_list *list = user;
    *(qd_longer_side(cell->box) < list->smallest ? &list->has_hidden : &list->has_shown) = true;
    return false;
}

/* The weight is the load for now. A cell whose children are left out counts as full. */
static bool list_cell(void *user, const qd_cell *cell) {
    cell_list *list = user;
    const double side = qd_longer_side(cell->box);
    const bool hides_children = !cell->is_leaf && side < 2 * list->smallest;
    list->has_hidden |= hides_children || side < list->smallest;
    if (side < list->smallest && cell->depth == 0) {
        return false;
    }
    qd_overlay_mark *mark = qd_canvas_box(list->canvas, QD_MARK_CELL, cell->box,
                                          hides_children ? INFINITY : (double)cell->load);
    if (mark != NULL) {
        mark->depth = (uint16_t)qd_min_u32(cell->depth, UINT16_MAX);
        list->most_load = qd_max_u32(list->most_load, cell->load);
    }
    return mark != NULL && !hides_children;
}

static void list_broad_cells(cell_list *list, const qd_broad *broad) {
    /* A grid has no parents to stop at, so see first whether any of its cells would show. */
    const uint32_t count = qd_broad_count(broad);
    if (count > QD_FEW_BODIES) {
        const qd_box patch = qd_box_of_point(qd_box_centre(qd_broad_item_box(broad, count / 2)));
        qd_broad_cells(broad, qd_box_grown(patch, TRIAL_CELLS * list->smallest), try_cell, list);
    }
    if (list->has_shown || !list->has_hidden) {
        list->has_hidden = false;
        qd_broad_cells(broad, list->canvas->view, list_cell, list);
    }
}

static qd_range cells_across(double low, double high, double side, uint32_t count) {
    return (qd_range){(uint32_t)qd_clamp(low / side, 0, count),
                      (uint32_t)qd_clamp(high / side + 1, 0, count)};
}

static void list_exact_cells(cell_list *list, const qd_world *world, qd_text *text) {
    const qd_exact_grid grid = qd_exact_system_grid(world);
    if (grid.columns == 0) {
        qd_text_add(text, "The exact solver lays out its own cells at its next step.");
        return;
    }
    const qd_vec2 size = grid.cell_size;
    qd_text_add(text, "The exact solver's own cells are %s wide: %u across and %u down.",
                qd_word_length(size.x).text, grid.columns, grid.rows);
    const qd_box view = list->canvas->view;
    const qd_range columns = cells_across(view.min.x, view.max.x, size.x, grid.columns);
    const qd_range rows = cells_across(view.min.y, view.max.y, size.y, grid.rows);
    for (uint32_t row = rows.begin; row < rows.end && !list->has_hidden; row++) {
        for (uint32_t column = columns.begin; column < columns.end; column++) {
            const qd_vec2 corner = {column * size.x, row * size.y};
            (void)list_cell(list, &(qd_cell){.box = {corner, qd_add(corner, size)},
                                             .load = qd_exact_system_cell_load(world, column, row),
                                             .is_leaf = true});
        }
    }
}

/* It is the scale of the shading. A tree has often said as much of all its cells. */
static void word_fullest(qd_text *text, size_t since, uint32_t load) {
    char phrase[QD_NAME_SIZE];
    qd_text said = qd_text_over(phrase, sizeof phrase);
    qd_word_fullest(&said, load);
    if (load > 0 && strstr(text->buffer + since, phrase) == NULL) {
        qd_text_add(text, " The fullest cell shown holds %s.", qd_number_grouped(load).text);
    }
}

qd_status qd_show_partition(qd_overlay_context *context, qd_error *error) {
    if (qd_side_broad(context->side) != NULL) {
        QD_TRY(qd_side_refit(context->side, QD_FIT_AS_STEPPED, error));
    }
    const qd_broad *broad = qd_side_broad(context->side);
    qd_frame *frame = context->canvas.frame;
    const uint32_t first = frame->mark_count;
    cell_list list = {.canvas = &context->canvas, .smallest = smallest_cell(&context->canvas)};
    qd_text text = qd_overlay_panel(context, QD_PANEL_PARTITION);
    const size_t start = text.length;
    if (broad != NULL) {
        qd_broad_describe(broad, &text);
        list_broad_cells(&list, broad);
    } else {
        list_exact_cells(&list, context->side->world, &text);
    }
    for (qd_overlay_mark *mark = frame->marks + first; mark < frame->marks + frame->mark_count;
         mark++) {
        mark->weight = qd_min_f32(1, mark->weight / (float)qd_max_u32(list.most_load, 1));
    }
    word_fullest(&text, start, list.most_load);
    if (list.has_hidden) {
        qd_text_add(&text, " Zoom in for the cells too small to show.");
    }
    return QD_OK;
}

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

typedef struct work_list {
    qd_overlay_context *context;
    const qd_broad *broad;
    uint32_t stage;
    double smallest;
    qd_work_step current;
    uint64_t tests;
    uint32_t last_tested;
} work_list;

static void list_work_step(void *user, const qd_work_step *step) {
    work_list *list = user;
    if (step->number >= list->stage) {
        return;
    }
    list->current = *step;
    list->tests += step->tests;
    if (step->number + 1 < list->stage && qd_longer_side(step->cell.box) >= list->smallest) {
        qd_overlay_mark *mark = qd_canvas_box(&list->context->canvas, QD_MARK_CELL, step->cell.box,
                                              step->is_split ? 0 : SEARCHED_WEIGHT);
        if (mark != NULL) {
            mark->depth = (uint16_t)qd_min_u32(step->cell.depth, UINT16_MAX);
        }
    }
}

static void list_work_test(void *user, qd_pair pair, bool overlaps) {
    work_list *list = user;
    qd_canvas *canvas = &list->context->canvas;
    const qd_box a = qd_broad_item_box(list->broad, pair.a);
    if (overlaps || pair.a != list->last_tested) {
        qd_canvas_box(canvas, QD_MARK_TESTED, a, overlaps);
    }
    if (overlaps) {
        qd_canvas_box(canvas, QD_MARK_TESTED, qd_broad_item_box(list->broad, pair.b), 1);
    }
    list->last_tested = pair.a;
}

qd_status qd_show_work(qd_overlay_context *context, qd_error *error) {
    qd_broad *broad;
    QD_TRY(qd_overlay_broad(context, QD_FIT_EXACT, QD_PANEL_WORK, &broad, error));
    if (broad == NULL) {
        return QD_OK;
    }
    qd_frame *frame = context->canvas.frame;
    work_list list = {.context = context,
                      .broad = broad,
                      .stage = frame->view.work_stage,
                      .smallest = smallest_cell(&context->canvas),
                      .last_tested = UINT32_MAX};
    const qd_work_visitor visitor = {list_work_step, list_work_test, list.stage - 1, &list};
    uint32_t count;
    QD_TRY(qd_broad_replay(broad, &visitor, &count, error));
    frame->work_stages = qd_max_u32(frame->work_stages, count);
    qd_text text = qd_overlay_panel(context, QD_PANEL_WORK);
    qd_text_add(&text, "Stage %s of %s. ", qd_number_grouped(qd_min_u32(list.stage, count)).text,
                qd_number_grouped(count).text);
    if (list.stage == 0 || count == 0) {
        qd_text_add(&text, "Nothing is split or tested yet.");
        return QD_OK;
    }
    qd_canvas_begin(&context->canvas, context->canvas.sides);
    qd_canvas_box(&context->canvas, QD_MARK_CELL_AT_WORK, list.current.cell.box, 0);
    qd_work_step_describe(broad, &list.current, &text);
    qd_text_add(&text, " Tests so far: %s.", qd_number_grouped(list.tests).text);
    return QD_OK;
}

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

qd_status qd_show_verdict(qd_overlay_context *context, qd_error *error) {
    (void)error;
    const qd_side *side = context->side;
    if (!side->is_verifying) {
        return QD_OK;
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
