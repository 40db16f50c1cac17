/* The help and the menus, over everything else. */
#include "app/viewer/draw/utf8.h"
#include "app/viewer/files.h"
#include "app/viewer/input/browser_keys.h"
#include "app/viewer/input/menu.h"
#include "app/viewer/layout/layout.h"
#include "base/os/system.h"

/* In characters. */
enum {
    KEYS_WIDTH = QD_IS_IN_BROWSER ? 18 : 16,
    HELP_WIDTH = KEYS_WIDTH + 28,
    NAME_WIDTH = 17
};

/* In points. */
enum {
    MARGIN = 16,
    TITLE_HEIGHT = 44,
    COLUMN_EXTRA = 26,
    MENU_WIDTH = 780,
    QUESTION_WIDTH = 560,
    FIELD_HEIGHT = 38,
    ENTRY_HEIGHT = 26
};

/* The part of a sheet that is below its title. */
static qd_rect body_of(const qd_ui *ui, qd_rect sheet) {
    const int margin = qd_ui_px(ui, MARGIN);
    qd_cut_top(&sheet, qd_ui_px(ui, TITLE_HEIGHT));
    qd_cut_left(&sheet, margin);
    qd_cut_right(&sheet, margin / 4);
    qd_cut_bottom(&sheet, margin);
    return sheet;
}

/* The tallest sheet of that width that the window holds. */
static qd_rect largest_sheet(const qd_ui *ui, qd_rect window, int width) {
    const int margin = qd_ui_px(ui, MARGIN);
    const int headroom = qd_max_i32(margin, (window.h - qd_ui_px(ui, 720)) / 3);
    width = qd_min_i32(width, window.w - 2 * margin);
    return (qd_rect){(window.w - width) / 2, headroom, width, window.h - headroom - margin};
}

/* Shortens `sheet` to suit a body of that height, and returns the body. */
static qd_rect put_sheet(qd_ui *ui, qd_rect window, qd_rect sheet, int body_height,
                         const char *title, const char *hint) {
    ui->layer++;
    qd_ui_control(ui, (qd_control){window, .action = QD_ACT_CLOSE});
    qd_ui_fill(ui, window, QD_VEIL);
    qd_cut_bottom(&sheet, body_of(ui, sheet).h - body_height);
    qd_card_put(ui, sheet, QD_HOVER);
    const qd_rect body = body_of(ui, sheet);
    qd_rect row = {body.x, sheet.y, body.w - qd_ui_px(ui, QD_GAP), body.y - sheet.y};
    qd_button_put_right(ui, &row,
                        &(qd_button){QD_ACT_CLOSE, .icon = QD_ICON_CROSS, .is_flat = true});
    qd_ui_text(ui, qd_cut_left(&row, qd_ui_width(ui, QD_FONT_TITLE, title)),
               (qd_pen){QD_FONT_TITLE, QD_INK, QD_ALIGN_LEFT}, title);
    qd_ui_text(ui, row, (qd_pen){QD_FONT_SMALL, QD_INK_FAINT, QD_ALIGN_RIGHT}, hint);
    return body;
}

static void put_key_rows(qd_list *list, const void *user) {
    (void)user;
    qd_ui *ui = list->ui;
    const qd_font_metrics *font = &ui->fonts[QD_FONT_SMALL];
    qd_rect row;
    for (qd_action action = QD_ACT_NONE + 1; action < QD_KEYED_ACTION_COUNT; action++) {
        const qd_binding *binding = &qd_bindings[action];
        if (binding->group != NULL) {
            qd_list_heading(list, binding->group, QD_ACT_NONE, QD_ICON_NONE);
        }
        if (qd_list_row(list, font->line + qd_ui_px(ui, 2), &row)) {
            qd_ui_text(ui, qd_cut_left(&row, KEYS_WIDTH * font->advance),
                       (qd_pen){QD_FONT_SMALL, QD_AMBER, QD_ALIGN_LEFT},
                       qd_respelt_briefly(qd_keys_of(action).text).text);
            qd_ui_text(ui, row, (qd_pen){QD_FONT_SMALL, QD_INK_SOFT, QD_ALIGN_LEFT}, binding->help);
        }
    }
}

static void put_help(qd_viewer *viewer, qd_rect window) {
    qd_ui *ui = &viewer->ui;
    const int column = HELP_WIDTH * ui->fonts[QD_FONT_SMALL].advance + qd_ui_px(ui, COLUMN_EXTRA);
    const int frame = qd_ui_px(ui, MARGIN);
    const int columns = qd_max_i32(1, qd_min_i32(3, (window.w - 3 * frame) / column));
    const qd_rect sheet =
        largest_sheet(ui, window, columns > 1 ? columns * column + frame : window.w);
    /* With some to spare, since a column may end early. */
    const int height = qd_list_height(ui, column, put_key_rows, NULL) / columns + 2 * frame;
    const qd_rect body = put_sheet(ui, window, sheet, height, "Keys",
                                   QD_IS_IN_BROWSER ? "Q,J means Q and then J · Esc closes"
                                                    : "F2 prints them · Esc closes");
    qd_list_put(ui, body, columns, &viewer->dialog_scroll, put_key_rows, NULL);
}

static void put_entry_rows(qd_list *list, const void *user) {
    const qd_viewer *viewer = user;
    qd_ui *ui = list->ui;
    const int name_width = NAME_WIDTH * ui->fonts[QD_FONT_SMALL].advance;
    const int padding = qd_ui_px(ui, 5);
    const int summary_width = list->width - name_width - qd_ui_px(ui, ENTRY_HEIGHT) - padding;
    qd_menu_entry entry;
    for (uint32_t i = 0; qd_menu_entry_at(viewer, i, &entry); i++) {
        const bool is_chosen = i == viewer->menu.chosen;
        const int height =
            qd_ui_wrapped_height(ui, QD_FONT_SMALL, summary_width, entry.summary.text);
        const int line = ui->fonts[QD_FONT_SMALL].line;
        qd_rect row;
        if (qd_list_row(list, qd_max_i32(height, line) + 2 * padding, &row)) {
            if (qd_ui_control(ui, (qd_control){row, QD_ACT_CHOOSE, .amount = i}) || is_chosen) {
                qd_ui_rounded(ui, row, QD_CORNER_RADIUS, is_chosen ? QD_CHOSEN : QD_CONTROL);
            }
            row = qd_rect_inset(row, 0, padding);
            qd_cut_right(&row, padding);
            qd_ui_paragraph(
                ui, qd_cut_right(&row, summary_width),
                (qd_pen){QD_FONT_SMALL, is_chosen ? QD_INK_SOFT : QD_INK_FAINT, QD_ALIGN_LEFT},
                entry.summary.text);
            row.h = line;
            qd_ui_icon(ui, qd_cut_left(&row, qd_ui_px(ui, ENTRY_HEIGHT)),
                       is_chosen ? QD_ICON_RIGHT : QD_ICON_NONE, 14, QD_SKY);
            qd_ui_text(ui, row, (qd_pen){QD_FONT_SMALL, QD_INK, QD_ALIGN_LEFT}, entry.name);
        }
        if (is_chosen && viewer->menu.has_moved) {
            qd_list_reveal(list, list->row - 1);
        }
    }
}

/* Shows the end of what was typed, where the typing is. */
static void put_field(qd_ui *ui, qd_rect field, const char *typed, const char *prompt) {
    qd_ui_rounded(ui, field, QD_CORNER_RADIUS, QD_WELL);
    field = qd_rect_inset(field, qd_ui_px(ui, 10), 0);
    const int room = field.w / ui->fonts[QD_FONT_SMALL].advance - 1;
    typed = qd_utf8_skip(typed, qd_utf8_length(typed) - room);
    qd_ui_text(ui, qd_cut_left(&field, qd_ui_width(ui, QD_FONT_SMALL, typed)),
               (qd_pen){QD_FONT_SMALL, QD_INK, QD_ALIGN_LEFT}, typed);
    qd_ui_fill(ui,
               qd_rect_centred(qd_cut_left(&field, qd_ui_px(ui, 4)), qd_ui_px(ui, 1),
                               ui->fonts[QD_FONT_SMALL].line),
               QD_SKY);
    qd_ui_text(ui, field, (qd_pen){QD_FONT_SMALL, QD_INK_FAINT, QD_ALIGN_LEFT},
               typed[0] == '\0' ? prompt : "");
}

static void put_menu(qd_viewer *viewer, qd_rect window) {
    qd_ui *ui = &viewer->ui;
    const bool is_scenes = viewer->dialog == QD_DIALOG_SCENES;
    const qd_rect sheet = largest_sheet(ui, window, qd_ui_px(ui, MENU_WIDTH));
    const int height = qd_ui_px(ui, FIELD_HEIGHT) +
                       qd_list_height(ui, body_of(ui, sheet).w, put_entry_rows, viewer);
    qd_rect area =
        put_sheet(ui, window, sheet, height, is_scenes ? "Open a scene" : "Choose a broad phase",
                  "Enter takes it · Esc closes");
    qd_rect field = qd_cut_top(&area, qd_ui_px(ui, FIELD_HEIGHT));
    qd_cut_right(&field, qd_ui_px(ui, QD_PADDING));
    qd_cut_bottom(&field, qd_ui_px(ui, 8));
    put_field(ui, field, viewer->menu.typed,
              !is_scenes         ? "Type a name, with any parameters: quadtree:leaf=8"
              : QD_IS_IN_BROWSER ? "Type a name, or drop files on the page"
                                 : "Type a name or a file's path, or drop a file on the window");

    qd_list_put(ui, area, 1, &viewer->dialog_scroll, put_entry_rows, viewer);
    viewer->menu.has_moved = false;
}

static void put_question(qd_viewer *viewer, qd_rect window) {
    qd_ui *ui = &viewer->ui;
    const qd_rect sheet = largest_sheet(ui, window, qd_ui_px(ui, QUESTION_WIDTH));
    const int height = qd_list_height(ui, body_of(ui, sheet).w, put_entry_rows, viewer);
    const qd_rect area =
        put_sheet(ui, window, sheet, height, qd_files_question(viewer), "Enter takes it");
    qd_list_put(ui, area, 1, &viewer->dialog_scroll, put_entry_rows, viewer);
}

void qd_layout_dialog(qd_viewer *viewer, qd_rect window) {
    if (viewer->dialog == QD_DIALOG_HELP) {
        put_help(viewer, window);
    } else if (viewer->dialog == QD_DIALOG_UNSAVED) {
        put_question(viewer, window);
    } else {
        put_menu(viewer, window);
    }
}
