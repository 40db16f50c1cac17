/* How each thing in the picture looks, and the legend that says so. */
#ifndef QD_APP_VIEWER_PICTURE_LEGEND_H
#define QD_APP_VIEWER_PICTURE_LEGEND_H

#include "app/viewer/picture/picture.h"

typedef enum qd_mark_figure {
    QD_FIGURE_PLAIN,    /* a box or a line */
    QD_FIGURE_TILING,   /* a box that shares its border with its neighbours */
    QD_FIGURE_STRIPED,  /* a box */
    QD_FIGURE_BRACKETS, /* just a box's corners */
    QD_FIGURE_RING,     /* around a box */
    QD_FIGURE_ICON,     /* the legend's, over a box */
    QD_FIGURE_ARROW,    /* from a dot */
    QD_FIGURE_VECTOR,   /* an arrow with a solid head, which shrinks if it is short */
    QD_FIGURE_DASHED,   /* a line */
    QD_FIGURE_CORNER,   /* a label at the top left of its box, and not in the middle */
    QD_FIGURE_WALL      /* a line as thick as its weight says */
} qd_mark_figure;

typedef struct qd_mark_style {
    /* With no label, it is left out of the legend. Its colour must be named in theme.h. */
    qd_legend_item key;
    uint32_t
        panels; /* a bit for each qd_panel that puts the key in the legend; or 0: its marks do */
    qd_mark_layer layer;
    qd_mark_figure figure;
    float shade, shade_by_weight; /* the opacity inside */
    float line, line_by_weight;   /* the opacity of the border */
    float width;                  /* of the border, in points */
    float margin;                 /* around a body's bounds, in points */
    float size;                   /* of a point, or the least of an icon, in points; 0 is usual */
    qd_font font;                 /* of a label, whose plate has the opacity `shade` */
} qd_mark_style;

extern const qd_mark_style qd_mark_styles[QD_MEANING_COUNT];

enum {
    QD_BODY_LOOKS = QD_SPRITE_SENSOR - QD_SPRITE_KINEMATIC + 1,
    QD_AGENT_LOOKS = QD_SPRITE_AGENT_ARRIVED - QD_SPRITE_AGENT_WAITING + 1
};

/* From QD_SPRITE_KINEMATIC on. */
extern const qd_legend_item qd_body_looks[QD_BODY_LOOKS];
/* From QD_SPRITE_AGENT_WAITING on. */
extern const qd_legend_item qd_agent_looks[QD_AGENT_LOOKS];

/* Of one of a frame's kinds. */
qd_colour qd_kind_colour(uint32_t kind);

typedef struct qd_legend {
    qd_legend_item items[QD_MEANING_COUNT + QD_BODY_LOOKS + QD_AGENT_LOOKS + QD_MAX_KINDS + 2];
    uint32_t count;
} qd_legend;

qd_legend qd_legend_of(const qd_viewer *viewer);

#endif
