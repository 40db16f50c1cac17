#include "app/viewer/ui/list.h"

#include <string.h>

/* In points. */
enum {
    BAR_WIDTH = 12,
    COLUMN_GAP = 20,
    HEADING_HEIGHT = 34
};

/* A heading needs room for what follows it too: more of it, the more columns there are. */
static int room_needed(const qd_list *list, int row) {
    const int end =
        qd_min_i32(QD_MAX_ROWS, row + 1 + (list->is_heading[row] ? list->column_count : 0));
    int room = 0;
    for (; row < end; row++) {
        room += list->heights[row];
    }
    return room;
}

/* Moves past `row`. False if the columns are full. */
static bool place(qd_list *list, int row) {
    if (list->y > 0 && list->y + room_needed(list, row) > list->area.h) {
        list->column++;
        list->y = 0;
    }
    list->y += list->heights[row];
    return list->column < list->column_count && list->y <= list->area.h;
}

/* The row after the last one shown, if `first` is at the top. */
static int end_shown(qd_list *list, int first, int count) {
    list->column = list->y = 0;
    while (first < count && place(list, first)) {
        first++;
    }
    return first;
}

/* The least first row that shows everything from it up to `end`. */
static int first_showing(qd_list *list, int end) {
    int first = qd_max_i32(0, end - 1);
    while (first > 0 && end_shown(list, first - 1, end) == end) {
        first--;
    }
    return first;
}

static void put_scroll_bar(qd_list *list, qd_rect rect, int count, int last_first) {
    qd_ui *ui = list->ui;
    const bool is_hovered =
        qd_ui_control(ui, (qd_control){rect, QD_ACT_SCROLL_TO, .span = last_first});
    qd_rect thumb = qd_rect_centred(rect, qd_ui_px(ui, 4), rect.h);
    qd_ui_rounded(ui, thumb, 2, QD_CONTROL);
    thumb.h =
        qd_max_i32(rect.h * (count - last_first) / count, qd_min_i32(rect.h, qd_ui_px(ui, 20)));
    thumb.y += (rect.h - thumb.h) * list->first / last_first;
    qd_ui_rounded(ui, thumb, 2, is_hovered ? QD_SKY : QD_WALL_EDGE);
}

static qd_list measured(qd_ui *ui, qd_rect area, int column_count, qd_rows_fn *rows,
                        const void *user) {
    qd_cut_right(&area, qd_ui_px(ui, BAR_WIDTH));
    const int width = (area.w - (column_count - 1) * qd_ui_px(ui, COLUMN_GAP)) / column_count;
    qd_list list = {ui, area, column_count, width, .is_measuring = true};
    rows(&list, user);
    return list;
}

int qd_list_height(qd_ui *ui, int width, qd_rows_fn *rows, const void *user) {
    const qd_list list = measured(ui, (qd_rect){.w = width}, 1, rows, user);
    int height = 0;
    for (int row = 0; row < list.row; row++) {
        height += list.heights[row];
    }
    return height;
}

static void put_foot(qd_ui *ui, qd_rect foot, bool has_above, bool has_below) {
    if (has_below) {
        qd_button_put_right(
            ui, &foot, &(qd_button){QD_ACT_SCROLL, 1, "more", .shows_key = true, .is_flat = true});
    }
    if (has_above) {
        qd_button_put_left(
            ui, &foot, &(qd_button){QD_ACT_SCROLL, -1, "back", .shows_key = true, .is_flat = true});
    }
}

void qd_list_put(qd_ui *ui, qd_rect area, int column_count, qd_scroll *scroll, qd_rows_fn *rows,
                 const void *user) {
    qd_list list = measured(ui, area, column_count, rows, user);
    const int count = list.row;
    const bool scrolls = end_shown(&list, 0, count) < count;
    const qd_rect foot = qd_cut_bottom(&list.area, scrolls ? qd_ui_px(ui, QD_BUTTON_SIZE) : 0);
    list.first = scroll->first;
    if (list.reveal_end > 0) {
        list.first = qd_min_i32(qd_max_i32(list.first, first_showing(&list, list.reveal_end)),
                                list.reveal_first);
    }
    const int last_first = first_showing(&list, count);
    list.first = qd_max_i32(0, qd_min_i32(list.first, last_first));
    list.shown = end_shown(&list, list.first, count) - list.first;
    *scroll = (qd_scroll){list.first, list.shown};

    list.is_measuring = false;
    list.row = list.column = list.y = 0;
    rows(&list, user);
    if (last_first > 0) {
        put_scroll_bar(&list, qd_cut_right(&area, area.w - list.area.w), count, last_first);
        put_foot(ui, foot, list.first > 0, list.first < last_first);
    }
}

bool qd_list_row(qd_list *list, int height, qd_rect *rect) {
    if (list->row == QD_MAX_ROWS) {
        return false;
    }
    const int row = list->row++;
    list->heights[row] = height;
    if (list->is_measuring || row < list->first || row >= list->first + list->shown) {
        return false;
    }
    place(list, row);
    *rect = (qd_rect){list->area.x + list->column * (list->width + qd_ui_px(list->ui, COLUMN_GAP)),
                      list->area.y + list->y - height, list->width, height};
    return true;
}

void qd_list_heading(qd_list *list, const char *title, qd_action action, qd_icon icon) {
    qd_rect row;
    qd_ui *ui = list->ui;
    list->is_heading[qd_min_i32(list->row, QD_MAX_ROWS - 1)] = true;
    if (!qd_list_row(list, qd_ui_px(ui, HEADING_HEIGHT), &row)) {
        return;
    }
    qd_rect above = qd_cut_top(&row, qd_ui_px(ui, 9));
    if (above.y > list->area.y) {
        qd_ui_fill(ui, qd_cut_bottom(&above, qd_ui_px(ui, 1)), QD_RULE);
    }
    qd_cut_top(&row, qd_ui_px(ui, 3));
    qd_ui_text(ui, qd_cut_left(&row, qd_ui_width(ui, QD_FONT_BODY, title)),
               (qd_pen){QD_FONT_BODY, QD_SKY, QD_ALIGN_LEFT}, title);
    if (action != QD_ACT_NONE) {
        qd_button_put(ui, qd_cut_right(&row, row.h),
                      &(qd_button){action, .icon = icon, .is_flat = true});
    }
}

void qd_list_paragraph(qd_list *list, qd_colour colour, const char *text) {
    qd_ui *ui = list->ui;
    qd_rect rect;
    for (qd_line line; qd_ui_wrap(ui, QD_FONT_SMALL, list->width, &text, &line);) {
        if (qd_list_row(list, ui->fonts[QD_FONT_SMALL].line, &rect)) {
            qd_ui_text(ui, rect, (qd_pen){QD_FONT_SMALL, colour, QD_ALIGN_LEFT}, line.text);
        }
    }
}

void qd_list_figure(qd_list *list, const char *name, const char *value) {
    qd_ui *ui = list->ui;
    qd_rect rect;
    if (qd_list_row(list, ui->fonts[QD_FONT_SMALL].line, &rect)) {
        qd_ui_text(ui, qd_cut_left(&rect, qd_ui_width(ui, QD_FONT_SMALL, name)),
                   (qd_pen){QD_FONT_SMALL, QD_INK_FAINT, QD_ALIGN_LEFT}, name);
        qd_ui_text(ui, rect, (qd_pen){QD_FONT_SMALL, QD_INK, QD_ALIGN_RIGHT}, value);
    }
}

/* Values stand at the right, in columns of one width. Too wide a row is wrapped as a sentence. */
static void put_columns(qd_list *list, qd_line line) {
    enum {
        MOST_COLUMNS = 4
    };
    qd_ui *ui = list->ui;
    qd_line sentence = line;
    const char *cells[MOST_COLUMNS + 1] = {line.text};
    int count = 0;
    for (char *tab = strchr(line.text, '\t'); tab != NULL && count < MOST_COLUMNS;
         tab = strchr(tab + 1, '\t')) {
        sentence.text[tab - line.text] = ' ';
        if (count == 0 && tab > line.text && tab[-1] == ':') {
            tab[-1] = '\0';
        }
        *tab = '\0';
        cells[++count] = tab + 1;
    }
    const int gap = ui->fonts[QD_FONT_SMALL].advance;
    const int column = list->width / (count + 1);
    int widths[MOST_COLUMNS + 1] = {0};
    int total = qd_ui_width(ui, QD_FONT_SMALL, cells[0]);
    for (int i = 1; i <= count; i++) {
        widths[i] = qd_max_i32(qd_ui_width(ui, QD_FONT_SMALL, cells[i]) + gap, i > 1 ? column : 0);
        total += widths[i];
    }
    qd_rect row;
    if (total > list->width) {
        qd_list_paragraph(list, QD_INK_SOFT, sentence.text);
    } else if (qd_list_row(list, ui->fonts[QD_FONT_SMALL].line, &row)) {
        const qd_pen value = {QD_FONT_SMALL, cells[0][0] != '\0' ? QD_INK : QD_INK_FAINT,
                              QD_ALIGN_RIGHT};
        for (int i = count; i > 0; i--) {
            qd_ui_text(ui, qd_cut_right(&row, widths[i]), value, cells[i]);
        }
        qd_ui_text(ui, row, (qd_pen){QD_FONT_SMALL, QD_INK_FAINT, QD_ALIGN_LEFT}, cells[0]);
    }
}

void qd_list_text(qd_list *list, const char *text) {
    for (bool was_row = false, is_first = true; *text != '\0'; is_first = false) {
        const size_t length = strcspn(text, "\n");
        const qd_line line = qd_line_of("%.*s", (int)length, text);
        const bool is_row = strchr(line.text, '\t') != NULL;
        qd_rect gap;
        if (!is_first && !(is_row && was_row)) {
            qd_list_row(list, qd_ui_px(list->ui, 4), &gap);
        }
        if (is_row) {
            put_columns(list, line);
        } else {
            qd_list_paragraph(list, QD_INK_SOFT, line.text);
        }
        was_row = is_row;
        text += length + (text[length] == '\n');
    }
}

void qd_list_legend(qd_list *list, const qd_legend_item *items, uint32_t count) {
    qd_ui *ui = list->ui;
    qd_rect rect;
    qd_list_row(list, qd_ui_px(ui, 4), &rect);
    for (uint32_t first = 0, length = 1; first < count; first += length) {
        const int line = qd_legend_height(ui, list->width, items + first, 1);
        for (length = 1; first + length < count &&
                         qd_legend_height(ui, list->width, items + first, length + 1) == line;) {
            length++;
        }
        if (qd_list_row(list, line, &rect)) {
            qd_legend_put(ui, rect, items + first, length);
        }
    }
    qd_list_row(list, qd_ui_px(ui, 4), &rect);
}

void qd_list_reveal(qd_list *list, int first) {
    list->reveal_first = first;
    list->reveal_end = list->row;
}
