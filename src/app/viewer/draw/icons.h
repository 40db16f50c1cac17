/* Small pictures for buttons, legends and marks, drawn at any size. */
#ifndef QD_APP_VIEWER_DRAW_ICONS_H
#define QD_APP_VIEWER_DRAW_ICONS_H

#include "app/viewer/draw/raster.h"

typedef enum qd_icon {
    QD_ICON_NONE,
    QD_ICON_LOGO,
    QD_ICON_PLAY,
    QD_ICON_PAUSE,
    QD_ICON_STEP_ON,
    QD_ICON_STEP_BACK,
    QD_ICON_RESTART,
    QD_ICON_PEAK,
    QD_ICON_LEFT,
    QD_ICON_RIGHT,
    QD_ICON_DOWN,
    QD_ICON_PLUS,
    QD_ICON_MINUS,
    QD_ICON_CROSS,
    QD_ICON_CHECK,
    QD_ICON_POINTER,
    QD_ICON_ADD,
    QD_ICON_ADD_BOX,
    QD_ICON_REMOVE,
    QD_ICON_REGION,
    QD_ICON_RAY,
    QD_ICON_BRICKS,
    QD_ICON_EYE,
    QD_ICON_FLAG,
    QD_ICON_FIT,
    QD_ICON_SIDEBAR,
    QD_ICON_SAVE,
    QD_ICON_CAMERA,
    QD_ICON_TEXT,
    QD_ICON_THEME,
    QD_ICON_EXPAND,
    QD_ICON_WARNING,
    QD_ICON_DISC,
    QD_ICON_RING,
    QD_ICON_DOT,
    QD_ICON_DOTS,
    QD_ICON_SQUARE,
    QD_ICON_FRAME,
    QD_ICON_STRIPES,
    QD_ICON_DIAMOND,
    QD_ICON_TRIANGLE,
    QD_ICON_PATH,
    QD_ICON_COUNT
} qd_icon;

/* The icon fills a square of side `size`. */
void qd_icon_draw(const qd_raster *raster, qd_icon icon, qd_vec2 centre, double size,
                  qd_colour colour);

#endif
