/* The middle of the window: the scene's note, the world once or twice, and the legend. */
#include "app/viewer/layout/layout.h"
#include "app/viewer/picture/legend.h"
#include "base/number.h"
#include "io/choices.h"

#include <inttypes.h>
#include <string.h>

/* In digits. */
enum {
    SHORT_HASH = 6,
    WHOLE_HASH = 16
};

static void put_note(qd_ui *ui, qd_rect *area, qd_colour colour, const char *note) {
    const int padding = qd_ui_px(ui, QD_PADDING + 4);
    const int gap = qd_ui_px(ui, 10);
    const int width = area->w - 2 * padding;
    const int height = qd_ui_wrapped_height(ui, QD_FONT_SMALL, width, note);
    if (height > 0) {
        qd_rect strip =
            qd_rect_inset(qd_cut_top(area, qd_min_i32(height + gap, area->h / 3)), padding, 0);
        qd_cut_top(&strip, gap);
        qd_cut_top(area, gap / 2);
        qd_ui_paragraph(ui, strip, (qd_pen){QD_FONT_SMALL, colour, QD_ALIGN_CENTRE}, note);
    }
}

/* Its height does not depend on what it holds, so that the world keeps still under a click. Where
 * room is short, it loses its last items. */
static void put_legend(qd_viewer *viewer, qd_rect *area) {
    enum {
        USUAL_LENGTH = 1300, /* in points */
        MOST_LINES = 3
    };
    qd_ui *ui = &viewer->ui;
    const int padding = qd_ui_px(ui, QD_PADDING + 4);
    const int width = area->w - 2 * padding;
    const int line = qd_legend_height(ui, width, &qd_agent_looks[0], 1);
    const int lines = qd_min_i32(MOST_LINES, 1 + qd_ui_px(ui, USUAL_LENGTH) / qd_max_i32(width, 1));
    qd_legend legend = qd_legend_of(viewer);
    while (qd_legend_height(ui, width, legend.items, legend.count) > lines * line) {
        legend.count--;
    }
    qd_cut_bottom(area, qd_ui_px(ui, QD_GAP));
    qd_rect strip = qd_rect_inset(qd_cut_bottom(area, lines * line), padding, 0);
    const int height = qd_legend_height(ui, width, legend.items, legend.count);
    /* Lines of about one length, with no lone item on the last. */
    while (height > line && strip.w > width / 2 &&
           qd_legend_height(ui, strip.w - padding, legend.items, legend.count) == height) {
        strip.w -= padding;
    }
    qd_legend_put(ui, qd_cut_bottom(&strip, height), legend.items, legend.count);
}

static qd_legend_item verdict_of(const qd_frame *frame, const qd_side_report *side, int digits,
                                 qd_line *words) {
    if (frame->is_verifying && side->missed + side->extra > 0) {
        *words = qd_line_of("%" PRIu64 " missed, %" PRIu64 " extra", side->missed, side->extra);
        return (qd_legend_item){QD_ICON_WARNING, QD_VERMILION, words->text};
    }
    if (frame->sides[0].is_game) {
        *words = qd_line_of("%s pairs",
                            qd_number_grouped(side->is_game ? side->game_pairs : side->pairs).text);
        return (qd_legend_item){QD_ICON_NONE, QD_INK, words->text};
    }
    if (!frame->has_hash) {
        return (qd_legend_item){QD_ICON_NONE, QD_INK, "in mid-step"};
    }
    const bool is_same = frame->sides[0].hash == frame->sides[1].hash;
    *words = qd_line_of("%.*s %s", digits, qd_line_of("%016" PRIx64, side->hash).text,
                        is_same ? "same" : "differs");
    return (qd_legend_item){is_same ? QD_ICON_CHECK : QD_ICON_WARNING,
                            is_same ? QD_GREEN : QD_VERMILION, words->text};
}

/* On one line, or on two if `is_narrow`. */
static void put_figures(qd_ui *ui, qd_rect *card, const qd_side_report *side, bool is_narrow) {
    const qd_pen pen = {QD_FONT_SMALL, QD_INK, QD_ALIGN_LEFT};
    const int line = ui->fonts[QD_FONT_SMALL].line;
    const qd_line time = qd_ms_text(side->ms);
    const qd_line tests = qd_line_of("%s tests", qd_number_grouped(side->tests).text);
    if (side->is_game) {
        qd_ui_text(ui, qd_cut_top(card, (1 + is_narrow) * line), pen,
                   side->game_ms > 0 ? qd_ms_text(side->game_ms).text : "no time recorded");
    } else if (!side->has_figures) {
        qd_ui_text(ui, qd_cut_top(card, (1 + is_narrow) * line), pen, "no figures");
    } else if (is_narrow) {
        qd_ui_text(ui, qd_cut_top(card, line), pen, time.text);
        qd_ui_text(ui, qd_cut_top(card, line), pen, tests.text);
    } else {
        qd_ui_text(ui, qd_cut_top(card, line), pen,
                   qd_line_of("%s · %s", time.text, tests.text).text);
    }
}

/* One half's name and figures. */
static void put_side_heading(qd_viewer *viewer, qd_rect *area, uint32_t index) {
    qd_ui *ui = &viewer->ui;
    const qd_side_report *side = &viewer->frame->sides[index];
    const qd_action action = index == 0 ? QD_ACT_BROAD : QD_ACT_SECOND_BROAD;
    const int line = ui->fonts[QD_FONT_SMALL].line;
    const int gap = qd_ui_px(ui, QD_GAP);
    const bool is_narrow =
        area->w - 4 * gap < qd_ui_width(ui, QD_FONT_SMALL, "0.000 ms · 9,999,999 tests");
    const int height = qd_ui_px(ui, QD_BUTTON_SIZE) + (2 + is_narrow) * line + 2 * gap;
    qd_cut_top(area, gap);
    qd_rect card = qd_rect_inset(qd_cut_top(area, height), gap, 0);
    qd_ui_rounded(ui, card, QD_CORNER_RADIUS, QD_PANEL);
    card = qd_rect_inset(card, gap, gap / 2);

    qd_rect row = qd_cut_top(&card, qd_ui_px(ui, QD_BUTTON_SIZE));
    qd_button_put_right(ui, &row, &(qd_button){action, 1, .icon = QD_ICON_RIGHT, .is_flat = true});
    qd_button_put_right(ui, &row, &(qd_button){action, -1, .icon = QD_ICON_LEFT, .is_flat = true});
    const bool has_room = qd_ui_width(ui, QD_FONT_BODY, side->broad) <= row.w;
    qd_ui_text(
        ui, row, (qd_pen){QD_FONT_BODY, QD_SKY, QD_ALIGN_LEFT},
        side->is_game
            ? "the game"
            : qd_line_of("%.*s", (int)strcspn(side->broad, has_room ? "" : ":"), side->broad).text);
    put_figures(ui, &card, side, is_narrow);
    qd_line words;
    const qd_legend_item verdict =
        verdict_of(viewer->frame, side, is_narrow ? SHORT_HASH : WHOLE_HASH, &words);
    qd_rect sign = qd_cut_left(&card, line);
    sign.w -= gap;
    qd_ui_icon(ui, sign, verdict.icon, 11, verdict.colour);
    qd_ui_text(ui, card, (qd_pen){QD_FONT_SMALL, QD_INK_SOFT, QD_ALIGN_LEFT}, verdict.label);
}

static void put_search_heading(qd_viewer *viewer, qd_rect *area, uint32_t index) {
    qd_ui *ui = &viewer->ui;
    const qd_search_report *search = &viewer->frame->watch.sides[index];
    const int gap = qd_ui_px(ui, QD_GAP);
    qd_cut_top(area, gap);
    qd_rect card = qd_rect_inset(
        qd_cut_top(area, qd_ui_px(ui, QD_BUTTON_SIZE) + ui->fonts[QD_FONT_SMALL].line + 2 * gap),
        gap, 0);
    qd_ui_rounded(ui, card, QD_CORNER_RADIUS, QD_PANEL);
    card = qd_rect_inset(card, gap, gap / 2);
    qd_rect row = qd_cut_top(&card, qd_ui_px(ui, QD_BUTTON_SIZE));
    qd_button_put_right(ui, &row,
                        &(qd_button){index == 0 ? QD_ACT_SEARCH : QD_ACT_SECOND_BROAD, (int)index,
                                     .icon = QD_ICON_RIGHT, .is_flat = true});
    qd_ui_text(ui, row, (qd_pen){QD_FONT_BODY, QD_SKY, QD_ALIGN_LEFT},
               qd_line_of("%s%s", qd_searches.items[search->method.search].name,
                          qd_search_method_guide(search->method))
                   .text);
    const qd_line length = qd_line_of(" · length %.2f", search->length);
    qd_ui_text(ui, card, (qd_pen){QD_FONT_SMALL, QD_INK, QD_ALIGN_LEFT},
               qd_line_of("%s closed%s", qd_number_grouped(search->closed).text,
                          search->state == QD_PATH_FOUND ? length.text : "")
                   .text);
}

static void put_halves(qd_viewer *viewer, qd_rect area) {
    const int width = area.w / QD_MAX_SIDES;
    for (uint32_t side = 0; side < QD_MAX_SIDES; side++) {
        qd_rect half = qd_cut_left(&area, width);
        (viewer->frame->is_watching ? put_search_heading : put_side_heading)(viewer, &half, side);
        viewer->viewports[side] = qd_rect_inset(half, qd_ui_px(&viewer->ui, 2), 0);
    }
}

qd_line qd_layout_warning(const qd_frame *frame) {
    return qd_line_of(
        "%s%s", frame->defects != 0 ? "Broken on purpose, to show what goes wrong.\n" : "",
        strcmp(frame->solver, "exact") == 0 ? "The exact solver finds neighbours its own way."
                                            : "");
}

void qd_layout_viewports(qd_viewer *viewer, qd_rect area) {
    const qd_frame *frame = viewer->frame;
    viewer->viewport_count = frame->side_count > 1 ? QD_MAX_SIDES : 1;
    qd_layout_lesson(viewer, &area);
    if (!qd_layout_has_notes_aside(viewer)) {
        qd_layout_headline(viewer, &area);
        if (viewer->viewport_count == 1 && !viewer->is_bare) {
            put_note(&viewer->ui, &area, QD_INK_SOFT, frame->caption);
        }
        put_note(&viewer->ui, &area, QD_AMBER, qd_layout_warning(frame).text);
        put_legend(viewer, &area);
        area = qd_rect_inset(area, 0, qd_ui_px(&viewer->ui, 4));
    }
    if (viewer->viewport_count == 1) {
        viewer->viewports[0] = area;
    } else {
        put_halves(viewer, area);
    }
}
