/* What the selected body was tested against, or why two were or were not tested. */
#include "app/overlays/marked.h"

enum {
    MOST_TRACED_LIVE = 200000 /* with more items, one click would slow the world to a crawl */
};

static bool mark_tested(void *user, uint32_t item) {
    qd_marked *marked = user;
    const qd_side *side = marked->context->side;
    const qd_box subject = qd_side_item_box(side, marked->subject);
    const qd_box other = qd_side_item_box(side, item);
    const bool overlaps =
        qd_box_overlaps(subject, qd_box_shifted(other, qd_overlay_shift(side, subject, other)));
    marked->overlaps += overlaps;
    qd_marked_item(marked, item, QD_MARK_TESTED, overlaps);
    return true;
}

static qd_status show_tests(qd_marked *marked, qd_broad *broad, qd_error *error) {
    QD_TRY(qd_broad_tested_against(broad, marked->subject, mark_tested, marked, error));
    qd_text text = qd_overlay_panel(marked->context, QD_PANEL_SELECTION);
    qd_text_add(&text, "It is in ");
    qd_word_count(&text, marked->cells, "cell", "cells");
    if (marked->deepest > 0) {
        qd_text_add(&text, ", down to depth %u,", marked->deepest);
    }
    qd_text_add(&text, " and was tested against ");
    qd_word_count(&text, marked->count, "other", "others");
    qd_marked_describe(&text, marked);
    qd_text_add(&text, " Its box overlaps %s of theirs.", qd_number_grouped(marked->overlaps).text);
    return QD_OK;
}

/* What the narrow phase makes of two bodies whose boxes overlap. */
static void word_contact(qd_text *text, const qd_side *side, qd_pair pair) {
    const qd_world *world = side->world;
    qd_body_info a, b;
    if (!qd_world_get_body(world, qd_world_entity_of(world, pair.a), &a) ||
        !qd_world_get_body(world, qd_world_entity_of(world, pair.b), &b) || a.shape == NULL ||
        b.shape == NULL ||
        !qd_box_overlaps(a.bounds,
                         qd_box_shifted(b.bounds, qd_overlay_shift(side, a.bounds, b.bounds)))) {
        return;
    }
    const double depth = qd_world_overlap_depth(world, pair.a, pair.b);
    if (depth > 0) {
        qd_text_add(text, " The bodies overlap too, by %s.", qd_word_length(depth).text);
    } else {
        qd_text_add(text, " The bodies themselves do not overlap.");
    }
}

qd_status qd_show_reasons(qd_overlay_context *context, qd_error *error) {
    uint32_t items[QD_MOST_SELECTED];
    const uint32_t count = qd_inspector_find_selected(context->inspector, context->side, items);
    /* An unfolded collision draws its bodies where they were, not where these boxes are. */
    if (count > 0 &&
        qd_unfolding_has_body(&context->inspector->unfolding, context->simulation->step,
                              qd_side_tag(context->side, items[0]).id)) {
        return QD_OK;
    }
    qd_broad *broad = NULL;
    if (count > 0 && !context->canvas.frame->is_paused &&
        qd_side_item_count(context->side) > MOST_TRACED_LIVE) {
        qd_text text = qd_overlay_panel(context, QD_PANEL_SELECTION);
        qd_text_add(&text, "Pause to see the cells and tests.");
    } else if (count > 0) {
        QD_TRY(qd_overlay_broad(context, QD_FIT_EXACT, QD_PANEL_SELECTION, &broad, error));
    }
    if (broad == NULL) {
        return QD_OK;
    }
    qd_marked marked = {
        .context = context, .cell_meaning = QD_MARK_CELL_OF_BODY, .subject = items[0]};
    qd_broad_cells_of(broad, items[0], qd_marked_cell, &marked);
    if (count == 1) {
        return show_tests(&marked, broad, error);
    }
    marked.cell_weight = 1;
    qd_broad_cells_of(broad, items[1], qd_marked_cell, &marked);
    const qd_names names = qd_side_names(context->side);
    qd_text text = qd_overlay_panel(context, QD_PANEL_SELECTION);
    const qd_pair pair = {items[0], items[1]};
    const bool are_bodies = context->side->world != NULL;
    QD_TRY(qd_pair_describe(broad, pair, &names, are_bodies, &text, error));
    if (are_bodies) {
        word_contact(&text, context->side, pair);
    }
    return QD_OK;
}
