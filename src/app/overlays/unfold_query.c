/* The real query, a cell at a time. It is run twice: to count the stages, and to draw. */
#include "app/overlays/cell_tree.h"
#include "app/overlays/marked.h"

typedef struct query_run {
    qd_probe probe;
    const qd_cell_tree *tree;
    uint32_t stage, visits;
    qd_cell cell;     /* of the stage */
    uint32_t focus;   /* its node, or UINT32_MAX */
    uint32_t entered; /* a bit for each of that node's children that the query goes into */
    uint64_t tests_before, tests_after;
    qd_marked hits; /* so far */
    uint32_t hits_here;
} query_run;

static bool is_same(const qd_cell *a, const qd_cell *b) {
    return a->kind == b->kind && a->depth == b->depth && a->box.min.x == b->box.min.x &&
           a->box.min.y == b->box.min.y && a->box.max.x == b->box.max.x &&
           a->box.max.y == b->box.max.y;
}

static void note_child(query_run *run, const qd_cell *cell) {
    const qd_tree_node *nodes = run->tree->nodes.items;
    for (uint32_t child = run->focus + 1, bit = 1; child < nodes[run->focus].end;
         child = nodes[child].end, bit *= 2) {
        run->entered |= is_same(&nodes[child].cell, cell) ? bit : 0;
    }
}

static bool visit(void *user, const qd_cell *cell) {
    query_run *run = user;
    run->visits++;
    if (run->visits < run->stage) {
        qd_canvas_box(&run->hits.context->canvas, QD_MARK_CELL_VISITED, cell->box, 0);
    } else if (run->visits == run->stage) {
        run->cell = *cell;
        run->tests_before = run->probe.tests;
        for (uint32_t at = 0; at < run->tree->nodes.count; at++) {
            run->focus = is_same(&run->tree->nodes.items[at].cell, cell) ? at : run->focus;
        }
    } else if (run->focus != UINT32_MAX) {
        note_child(run, cell);
    }
    run->tests_after = run->visits == run->stage + 1 ? run->probe.tests : run->tests_after;
    return true;
}

static bool hit(void *user, uint32_t item) {
    query_run *run = user;
    if (run->stage > 0 && run->visits <= run->stage) {
        run->hits_here += run->visits == run->stage;
        qd_marked_item(&run->hits, item, QD_MARK_HIT, 0);
    }
    return true;
}

static void word_branch(qd_overlay_context *context, const query_run *run, qd_text *text) {
    const qd_tree_node *nodes = run->tree->nodes.items;
    uint32_t entered = 0;
    uint32_t skipped = 0;
    for (uint32_t child = run->focus + 1, bit = 1; child < nodes[run->focus].end;
         child = nodes[child].end, bit *= 2) {
        const qd_box box = nodes[child].cell.box;
        entered += (run->entered & bit) != 0;
        skipped += (run->entered & bit) == 0;
        if ((run->entered & bit) == 0) {
            qd_canvas_box(&context->canvas, QD_MARK_SKIPPED, box, 0);
        }
        qd_mark_count(&context->canvas, box, nodes[child].total);
    }
    qd_text_add(text, " The query reaches %u of its %u children%s.", entered, entered + skipped,
                skipped > 0 ? ", so all that is in the rest is skipped" : "");
}

static void word_stage(qd_overlay_context *context, const query_run *run, qd_text *text) {
    qd_text_add(text, "Enter ");
    qd_word_cell(text, &run->cell);
    qd_text_add(text, ".");
    if (run->focus == UINT32_MAX) {
        qd_canvas_box(&context->canvas, QD_MARK_FOCUS, run->cell.box, 0);
    } else {
        qd_cell_tree_show_focus(context, run->tree, run->focus);
    }
    if (run->focus != UINT32_MAX && !run->cell.is_leaf) {
        word_branch(context, run, text);
    }
    if (run->tests_after > run->tests_before) {
        qd_text_add(text, " Here ");
        qd_word_count(text, run->tests_after - run->tests_before, "test finds ", "tests find ");
        qd_word_count(text, run->hits_here, "new hit.", "new hits.");
    } else if (run->cell.is_leaf) {
        qd_text_add(text, run->cell.load == 0 ? " It is empty." : " It is tested with its row.");
    }
    qd_text_add(text, " So far: ");
    qd_word_count(text, run->tests_after, "test and ", "tests and ");
    qd_word_count(text, run->hits.count, "hit", "hits");
    qd_marked_describe(text, &run->hits);
}

static bool pass_item(void *user, uint32_t item) {
    (void)user;
    (void)item;
    return true;
}

static bool count_visit(void *count, const qd_cell *cell) {
    (void)cell;
    ++*(uint32_t *)count;
    return true;
}

qd_status qd_unfold_query(qd_overlay_context *context, const qd_broad *broad, qd_error *error) {
    const qd_view *view = &context->inspector->view;
    qd_text text = qd_overlay_panel(context, QD_PANEL_WORK);
    if (view->query != QD_QUERY_BOX) {
        qd_text_add(&text, "Drag out a box query to unfold it.");
        return QD_OK;
    }
    const qd_box box =
        qd_box_union(qd_box_of_point(view->query_from), qd_box_of_point(view->query_to));
    uint32_t count = 0;
    (void)qd_broad_probe_box(broad, box, &(qd_probe){pass_item, count_visit, &count, 0});
    qd_cell_tree tree;
    QD_TRY(qd_cell_tree_read(context, broad, UINT32_MAX, &tree, error));
    query_run run = {.probe = {hit, visit, &run, 0},
                     .tree = &tree,
                     .stage = qd_work_begin(context, count, &text),
                     .focus = UINT32_MAX,
                     .hits.context = context};
    qd_mark_cells(context, broad, &tree);
    qd_canvas_begin(&context->canvas, context->canvas.sides);
    (void)qd_broad_probe_box(broad, box, &run.probe);
    run.tests_after = run.stage == count ? run.probe.tests : run.tests_after;
    qd_canvas_begin(&context->canvas, context->canvas.sides);
    if (run.stage > 0) {
        word_stage(context, &run, &text);
    } else {
        qd_text_add(&text, count > 0 ? "The query has entered no cell yet."
                                     : "The query enters no cell that can be followed.");
    }
    qd_canvas_box(&context->canvas, QD_MARK_QUERY_BOX, box, 0);
    qd_cell_tree_release(context, &tree);
    return QD_OK;
}
