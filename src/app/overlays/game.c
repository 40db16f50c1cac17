/* What a game says of itself: its cells, its figures, and how its frames are arriving. */
#include "app/overlays/cell_tree.h"

static bool count_box(void *count, uint32_t item) {
    (void)item;
    ++*(uint32_t *)count;
    return true;
}

/* A tree is recorded in any order, so this looks for a deeper cell over the middle. */
static bool is_leaf(const qd_box_frame *boxes, const qd_cell *cell) {
    for (uint32_t i = 0; i < boxes->cell_count; i++) {
        const qd_cell *other = &boxes->cells[i];
        if (other->depth > cell->depth &&
            qd_box_distance_squared(cell->box, qd_box_centre(other->box)) == 0) {
            return false;
        }
    }
    return true;
}

qd_status qd_show_game_cells(qd_overlay_context *context, qd_error *error) {
    enum {
        MOST_COUNTED = 2000, /* cells; is_leaf takes the square of this */
        FULL_LOAD = 16
    };
    const qd_box_frame *boxes = context->side->boxes;
    qd_canvas *canvas = &context->canvas;
    const bool counts = boxes->cell_count <= MOST_COUNTED && boxes->count <= QD_FEW_BODIES;
    QD_TRY(counts ? qd_side_refit(context->side, QD_FIT_EXACT, error) : QD_OK);
    const double smallest = qd_overlay_smallest_cell(canvas);
    uint32_t depth = 0;
    uint32_t fullest = 0;
    bool has_hidden = false;
    for (const qd_cell *cell = boxes->cells; cell < boxes->cells + boxes->cell_count; cell++) {
        depth = qd_max_u32(depth, cell->depth);
        const bool is_small = qd_longer_side(cell->box) < smallest;
        has_hidden |= is_small;
        uint32_t load = 0;
        if (counts && is_leaf(boxes, cell)) {
            qd_broad_query_box(qd_side_broad(context->side), cell->box, count_box, &load);
            fullest = qd_max_u32(fullest, load);
        }
        if (!is_small) {
            qd_canvas_box(canvas, QD_MARK_CELL, cell->box, qd_min(1, (double)load / FULL_LOAD));
            qd_mark_count(canvas, cell->box, load);
        }
    }
    qd_text text = qd_overlay_panel(context, QD_PANEL_PARTITION);
    qd_text_add(&text, "The game's own partition has ");
    qd_word_count(&text, boxes->cell_count, "cell", "cells");
    qd_text_add(&text, ", down to depth %u.", depth);
    if (fullest > 0) {
        qd_text_add(&text, " Its fullest leaf is reached by ");
        qd_word_count(&text, fullest, "box.", "boxes.");
    }
    if (has_hidden) {
        qd_text_add(&text, " Zoom in for the cells too small to show.");
    }
    return QD_OK;
}

static void word_feed(const qd_simulation *simulation, const qd_frame *frame, qd_text *text) {
    const qd_feed_news *news = &simulation->news;
    if (news->has_ended) {
        qd_text_add(text, "The input has ended%s%s.", news->trouble[0] != '\0' ? ": " : "",
                    news->trouble);
    } else if (news->span.arrived == 0) {
        qd_text_add(text, "Waiting for the first frame.%s",
                    news->has_bytes && !news->is_recording
                        ? " Only a recording, or a box list with a frame column, plays as it comes."
                        : "");
    } else if (frame->is_live) {
        qd_text_add(text, "Live.");
    } else {
        qd_text_add(text, "Behind the game. End goes live.");
    }
    qd_word_row(text, "Frames received", "%s", qd_number_grouped(news->span.arrived).text);
    qd_word_row(text, "Kept", "%s", qd_number_grouped(news->span.kept).text);
    qd_word_row(text, "Dropped by the game", "%s", qd_number_grouped(news->dropped).text);
    qd_word_row(text, "Skipped to keep up", "%s", qd_number_grouped(simulation->skipped).text);
}

qd_status qd_show_game(qd_overlay_context *context, qd_error *error) {
    (void)error;
    const qd_box_frame *boxes = context->side->boxes;
    if (boxes == NULL) {
        return QD_OK;
    }
    qd_text text = qd_overlay_panel(context, QD_PANEL_GAME);
    if (context->simulation->feed != NULL) {
        word_feed(context->simulation, context->canvas.frame, &text);
    }
    if (boxes->has_pairs) {
        qd_word_row(&text, "Its pairs", "%s", qd_number_grouped(boxes->pair_count).text);
    }
    if (boxes->has_ms) {
        qd_word_row(&text, "Its time", "%.3g ms", boxes->ms);
        qd_word_row(&text, "Its slowest", "%s", context->canvas.frame->slowest_name);
    }
    return QD_OK;
}
