/* A scrolling list of rows, in one column or several. It scrolls by whole rows and shows only those
 * that fit, so nothing is ever cut in half. */
#ifndef QD_APP_VIEWER_UI_LIST_H
#define QD_APP_VIEWER_UI_LIST_H

#include "app/frame/chart.h"
#include "app/viewer/ui/widgets.h"

/* Lasts from frame to frame. */
typedef struct qd_scroll {
    int first; /* the first row shown; the list brings it within range */
    int shown; /* how many were, last time */
} qd_scroll;

enum {
    QD_MAX_ROWS = 1024
};

typedef struct qd_list {
    qd_ui *ui;
    qd_rect area;
    int column_count, width; /* of a column */
    bool is_measuring;
    int row; /* the next */
    int first, shown;
    int column, y;
    int heights[QD_MAX_ROWS];
    bool is_heading[QD_MAX_ROWS];
    int reveal_first, reveal_end;
} qd_list;

/* Adds the rows. It is called twice, to measure and to draw, and must add the same ones. */
typedef void qd_rows_fn(qd_list *list, const void *user);

/* The scroll bar takes the right edge of `area`. */
void qd_list_put(qd_ui *ui, qd_rect area, int column_count, qd_scroll *scroll, qd_rows_fn *rows,
                 const void *user);

/* What the rows need in one column, to be shown without scrolling. */
int qd_list_height(qd_ui *ui, int width, qd_rows_fn *rows, const void *user);

/* Whether the next row is in view; if so, draw it in `*rect`. */
bool qd_list_row(qd_list *list, int height, qd_rect *rect);
/* A row that is never left at the foot of a column. An action gets a button at the right. */
void qd_list_heading(qd_list *list, const char *title, qd_action action, qd_icon icon);
/* A row for each line. */
void qd_list_paragraph(qd_list *list, qd_colour colour, const char *text);
/* A name on the left and its value on the right. */
void qd_list_figure(qd_list *list, const char *name, const char *value);
/* A panel's lines: paragraphs, and the rows of qd_word_row. */
void qd_list_text(qd_list *list, const char *text);
void qd_list_chart(qd_list *list, const qd_chart *chart);
/* What the numbers take from a chart's left, unless they are long. */
int qd_list_chart_margin(const qd_ui *ui);
void qd_list_legend(qd_list *list, const qd_legend_item *items, uint32_t count);

/* Scrolls as little as will show the rows from `first` to the one just added, or their start. */
void qd_list_reveal(qd_list *list, int first);

#endif
