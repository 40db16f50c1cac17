#include "app/viewer/draw/icons.h"

#include <stdlib.h>

/* Each icon is a list of figures on a grid of 16 by 16, each a letter and its numbers:
 *   L x y x y ...  a line through points      F x y x y ...  a filled convex polygon
 *   O x y r        a circle                   D x y r        a disc */
static const char *const figures[QD_ICON_COUNT] = {
    [QD_ICON_NONE] = "",
    [QD_ICON_LOGO] = ("L1 1 15 1 15 15 1 15 1 1 L8 1 8 15 L1 8 15 8 L11.5 8 11.5 15 L8 11.5 15 11.5"
                      "D4.5 4.5 1.8"),
    [QD_ICON_PLAY] = "F4 2 14 8 4 14",
    [QD_ICON_PAUSE] = "F3 3 7 3 7 13 3 13 F9 3 13 3 13 13 9 13",
    [QD_ICON_STEP_ON] = "F3 3 11 8 3 13 F11 3 13 3 13 13 11 13",
    [QD_ICON_STEP_BACK] = "F13 3 5 8 13 13 F5 3 3 3 3 13 5 13",
    [QD_ICON_RESTART] = ("L2.8 9.4 4.2 11.8 6.6 13.2 9.4 13.2 11.8 11.8 13.2 9.4 13.2 6.6 11.8 4.2 "
                         "9.4 2.8 6.6 2.8 4.2 4.2 F1.5 1.5 7 7 1.5 7"),
    [QD_ICON_PEAK] = "L1 12 5 12 8 2 11 12 15 12",
    [QD_ICON_LEFT] = "L10 4 6 8 10 12",
    [QD_ICON_RIGHT] = "L6 4 10 8 6 12",
    [QD_ICON_DOWN] = "L4 6 8 10 12 6",
    [QD_ICON_PLUS] = "L4 8 12 8 L8 4 8 12",
    [QD_ICON_MINUS] = "L4 8 12 8",
    [QD_ICON_CROSS] = "L4 4 12 12 L12 4 4 12",
    [QD_ICON_CHECK] = "L3 8.5 6.5 12 13 4.5",
    [QD_ICON_POINTER] = "L3.5 1.5 3.5 13.5 6.8 10.4 9 15 10.6 14.2 8.6 9.7 13 9.5 3.5 1.5",
    [QD_ICON_ADD] = "O8 8 6.5 L5 8 11 8 L8 5 8 11",
    [QD_ICON_ADD_BOX] = "L2 2 14 2 14 14 2 14 2 2 L5 8 11 8 L8 5 8 11",
    [QD_ICON_REMOVE] = "O8 8 6.5 L5.7 5.7 10.3 10.3 L10.3 5.7 5.7 10.3",
    [QD_ICON_REGION] = ("L1.5 5.5 1.5 2.5 4 2.5 L7 2.5 9 2.5 L12 2.5 14.5 2.5 14.5 5.5 D8 8 2"
                        "L1.5 10.5 1.5 13.5 4 13.5 L7 13.5 9 13.5 L12 13.5 14.5 13.5 14.5 10.5"),
    [QD_ICON_RAY] = "D3 13 2.2 L3 13 13.5 2.5 L8 2.5 13.5 2.5 13.5 8",
    [QD_ICON_BRICKS] = ("L1.5 2.5 14.5 2.5 14.5 13.5 1.5 13.5 1.5 2.5 L1.5 8 14.5 8 L6 2.5 6 8"
                        "L10 8 10 13.5"),
    [QD_ICON_EYE] = ("L1 8 3.5 4.8 6.4 3.4 9.6 3.4 12.5 4.8 15 8 12.5 11.2 9.6 12.6 6.4 12.6 3.5 "
                     "11.2 1 8 D8 8 2.4"),
    [QD_ICON_FLAG] = "L4 14.5 4 1.5 F4 1.5 14 5 4 8.5",
    [QD_ICON_FIT] = ("L2.5 6 2.5 2.5 6 2.5 L10 2.5 13.5 2.5 13.5 6 L13.5 10 13.5 13.5 10 13.5"
                     "L6 13.5 2.5 13.5 2.5 10"),
    [QD_ICON_SIDEBAR] = "L1.5 2.5 14.5 2.5 14.5 13.5 1.5 13.5 1.5 2.5 F10 3 14 3 14 13 10 13",
    [QD_ICON_SAVE] = "L8 2 8 10 L4.5 7 8 10.5 11.5 7 L2.5 11 2.5 13.5 13.5 13.5 13.5 11",
    [QD_ICON_CAMERA] = ("L1.5 4.5 4.5 4.5 6 2.5 10 2.5 11.5 4.5 14.5 4.5 14.5 13.5 1.5 13.5 1.5 4.5"
                        "O8 8.6 2.4"),
    [QD_ICON_TEXT] = "L2 3.5 14 3.5 L2 8 14 8 L2 12.5 9 12.5",
    [QD_ICON_THEME] = "O8 8 6 F8 2 11 2.8 13.2 5 14 8 13.2 11 11 13.2 8 14",
    [QD_ICON_EXPAND] =
        "L9 2.5 13.5 2.5 13.5 7 L13.5 2.5 9.5 6.5 L7 13.5 2.5 13.5 2.5 9 L2.5 13.5 6.5 9.5",
    [QD_ICON_WARNING] = "L8 1.5 15 14 1 14 8 1.5 L8 6.5 8 9.2 D8 11.6 0.9",
    [QD_ICON_DISC] = "D8 8 6",
    [QD_ICON_RING] = "O8 8 5.5",
    [QD_ICON_DOT] = "D8 8 3",
    [QD_ICON_DOTS] = "D2 8 1.5 D8 8 1.5 D14 8 1.5",
    [QD_ICON_SQUARE] = "F2 2 14 2 14 14 2 14",
    [QD_ICON_FRAME] = "L2.5 2.5 13.5 2.5 13.5 13.5 2.5 13.5 2.5 2.5",
    [QD_ICON_STRIPES] = "L2 8 8 2 L2 14 14 2 L8 14 14 8",
    [QD_ICON_DIAMOND] = "F8 1 15 8 8 15 1 8",
    [QD_ICON_TRIANGLE] = "F15 8 2 14 2 2",
    [QD_ICON_PATH] = "L1 12 6 12 11 4 15 4",
};

enum {
    GRID = 16,
    MAX_POINTS = 12
};

static const double STROKE = 1.4; /* in grid units */

/* Reads the numbers at `*text` in pairs, and gives how many whole pairs there were. The odd number
 * of a circle, its radius, is left in the next point's x. */
static uint32_t read_points(const char **text, qd_vec2 *points) {
    uint32_t count = 0;
    for (char *end = NULL; count < 2 * MAX_POINTS; count++, *text = end) {
        const double number = strtod(*text, &end);
        if (end == *text) {
            break;
        }
        *(count % 2 == 0 ? &points[count / 2].x : &points[count / 2].y) = number;
    }
    return count / 2;
}

void qd_icon_draw(const qd_raster *raster, qd_icon icon, qd_vec2 centre, double size,
                  qd_colour colour) {
    const double unit = size / GRID;
    const double width = qd_max(1, STROKE * unit);
    const qd_vec2 corner = {centre.x - size / 2, centre.y - size / 2};
    for (const char *text = figures[icon]; *text != '\0';) {
        const char kind = *text++;
        qd_vec2 points[MAX_POINTS] = {0};
        const uint32_t count = read_points(&text, points);
        for (uint32_t i = 0; i < count; i++) {
            points[i] = qd_add_scaled(corner, points[i], unit);
        }
        if (kind == 'F') {
            qd_fill_convex(raster, points, count, colour);
        } else if (kind == 'D') {
            qd_fill_disc(raster, points[0], points[1].x * unit, colour);
        } else if (kind == 'O') {
            qd_stroke_circle(raster, points[0], points[1].x * unit, width, colour);
        }
        for (uint32_t i = 1; i < count && kind == 'L'; i++) {
            qd_stroke_line(raster, points[i - 1], points[i], width, colour);
        }
    }
}
