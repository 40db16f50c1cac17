/* The broad phase's work, a stage at a time. */
#include "app/overlays/cell_tree.h"

static const double SEARCHED_WEIGHT = 0.35;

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
        qd_canvas_box(&list->context->canvas, QD_MARK_CELL, step->cell.box,
                      step->is_split ? 0 : SEARCHED_WEIGHT);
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

uint32_t qd_work_begin(const qd_overlay_context *context, uint32_t count, qd_text *text) {
    qd_frame *frame = context->canvas.frame;
    const uint32_t stage = qd_min_u32(frame->view.work_stage, count);
    frame->work_stages = qd_max_u32(frame->work_stages, count);
    qd_text_add(text, "Stage %s of %s. ", qd_number_grouped(stage).text,
                qd_number_grouped(count).text);
    return stage;
}

qd_status qd_show_work(qd_overlay_context *context, qd_error *error) {
    qd_broad *broad;
    QD_TRY(qd_overlay_broad(context, QD_FIT_EXACT, QD_PANEL_WORK, &broad, error));
    if (broad == NULL) {
        return QD_OK;
    }
    const qd_frame *frame = context->canvas.frame;
    if (frame->view.work != QD_WORK_PAIRS) {
        return (frame->view.work == QD_WORK_INSERT ? qd_unfold_insert
                                                   : qd_unfold_query)(context, broad, error);
    }
    work_list list = {.context = context,
                      .broad = broad,
                      .stage = frame->view.work_stage,
                      .smallest = qd_overlay_smallest_cell(&context->canvas),
                      .last_tested = UINT32_MAX};
    const qd_work_visitor visitor = {list_work_step, list_work_test, list.stage - 1, &list};
    uint32_t count;
    QD_TRY(qd_broad_replay(broad, &visitor, &count, error));
    qd_text text = qd_overlay_panel(context, QD_PANEL_WORK);
    if (qd_work_begin(context, count, &text) == 0) {
        qd_text_add(&text, "Nothing is split or tested yet.");
        return QD_OK;
    }
    qd_canvas_begin(&context->canvas, context->canvas.sides);
    qd_canvas_box(&context->canvas, QD_MARK_CELL_AT_WORK, list.current.cell.box, 0);
    qd_work_step_describe(broad, &list.current, &text);
    qd_text_add(&text, " Tests so far: %s.", qd_number_grouped(list.tests).text);
    if (list.current.cell.kind == QD_CELL_SCANLINE) {
        const qd_box line = list.current.cell.box;
        const bool is_on_y = line.min.x != line.max.x;
        /* The box that it stopped at has the edge before rounding, and so is in the active set. */
        const qd_box box =
            list.last_tested != UINT32_MAX ? qd_broad_item_box(broad, list.last_tested) : line;
        qd_text_add(&text, " ");
        qd_show_scanline(context, broad, is_on_y, is_on_y ? box.min.y : box.min.x, &text);
    }
    return QD_OK;
}
