/* What an algorithm made of the boxes, and the steps of its work. */
#include "app/words/words.h"

#include "geom/box.h"

#include <math.h>

static void word_grid(const qd_spec *spec, const qd_summary *grid, qd_text *text) {
    if (isinf(grid->cell_size)) {
        qd_text_add(text, "one cell");
        return;
    }
    qd_text_add(text, "cells %s wide in %u %s", qd_number_exact(grid->cell_size).text, grid->rows,
                grid->rows == 1 ? "row" : "rows");
    const int place = qd_spec_find(spec, "cell");
    const double asked = place >= 0 ? spec->parameters[place] : 0;
    if (asked > 0 && grid->cell_size > asked) {
        qd_text_add(text, ", since cells %s wide would take too much memory",
                    qd_number_exact(asked).text);
    }
}

static void word_tree(const qd_summary *tree, qd_text *text) {
    const bool is_on_y = tree->kind == QD_STRUCTURE_SWEEP_ON_Y;
    if (is_on_y || tree->kind == QD_STRUCTURE_SWEEP_ON_X) {
        qd_text_add(text, "the scanline moves along %s, and the interval tree on %s has ",
                    is_on_y ? "y" : "x", is_on_y ? "x" : "y");
    }
    qd_word_count(text, tree->leaves, "leaf", "leaves");
    qd_text_add(text, ", %u deep, ", tree->depth);
    qd_word_fullest(text, tree->fullest);
    if (tree->refits > 0) {
        qd_text_add(text, ", refitted ");
        qd_word_count(text, tree->refits, "time since it was built", "times since it was built");
    }
    if (tree->kind == QD_STRUCTURE_UPDATED_TREE) {
        qd_text_add(text, "; ");
        qd_word_count(text, tree->moved, "box has just changed cell",
                      "boxes have just changed cell");
    }
}

/* Ends a sentence. */
static qd_summary word_structure(const qd_broad *broad, qd_cell_kind kind, qd_text *text) {
    qd_summary summary = qd_summary_default();
    qd_broad_summarise(broad, kind, &summary);
    if (summary.chosen != NULL) {
        qd_text_add(text, ": %s", summary.chosen->name);
    }
    if (summary.kind == QD_STRUCTURE_GRID) {
        qd_text_add(text, ": ");
        word_grid(qd_broad_spec(broad), &summary, text);
    } else if (summary.kind != QD_STRUCTURE_NONE) {
        qd_text_add(text, ": ");
        word_tree(&summary, text);
    }
    qd_text_add(text, ".");
    return summary;
}

void qd_word_against_brute_force(qd_text *text, uint64_t tests, uint32_t boxes) {
    qd_word_count(text, tests, "test", "tests");
    qd_text_add(text, ", against %s for brute force",
                qd_number_grouped((uint64_t)boxes * (qd_max_u32(boxes, 1) - 1) / 2).text);
}

void qd_broad_describe(const qd_broad *broad, qd_text *text) {
    const uint32_t cached = qd_broad_cached_count(broad);
    qd_text_add(text, "%s holds ", qd_spec_format(qd_broad_spec(broad)).text);
    qd_word_count(text, qd_broad_count(broad) - cached, "box", "boxes");
    if (qd_broad_spec(broad)->algorithm->is_quadratic) {
        qd_text_add(text, " and does not split space");
    }
    const uint32_t copies = word_structure(broad, QD_CELL_MAIN, text).copies;
    if (cached > 0) {
        qd_text_add(text, " The stationary cache holds %s more", qd_number_grouped(cached).text);
        word_structure(broad, QD_CELL_STILL, text);
    }
    if (copies > 0) {
        qd_text_add(text, " Space wraps, so the edges add ");
        qd_word_count(text, copies, "copy.", "copies.");
    }
}

void qd_work_step_describe(const qd_broad *broad, const qd_work_step *step, qd_text *text) {
    if (step->is_split) {
        qd_text_add(text, "Split ");
        qd_word_cell(text, &step->cell);
        qd_text_add(text, ", at depth %u.", step->cell.depth);
        return;
    }
    if (qd_broad_spec(broad)->algorithm->is_quadratic) {
        qd_text_add(text, "Test one box against the others");
    } else {
        qd_text_add(text, step->cell.kind == QD_CELL_SCANLINE ? "Stop " : "Search ");
        qd_word_cell(text, &step->cell);
    }
    qd_text_add(text, ": ");
    qd_word_count(text, step->tests, "test finds", "tests find");
    qd_text_add(text, " ");
    qd_word_count(text, step->overlaps, "overlap", "overlaps");
    qd_text_add(text, ".");
}
