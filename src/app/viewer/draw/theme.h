/* The colours. The hues are Okabe and Ito's, which stay distinct under the common kinds of colour
 * blindness, lightened for a dark ground. Whatever a hue says, a shape or a word says too.
 * Each name has its value in the dark theme. A raster turns it into its own theme's, so a colour
 * need only be given to qd_themed before it is mixed. */
#ifndef QD_APP_VIEWER_DRAW_THEME_H
#define QD_APP_VIEWER_DRAW_THEME_H

#include "app/viewer/draw/colour.h"

#define QD_GROUND 0xFF0A0D13U /* around the world */
#define QD_FLOOR 0xFF0F1520U  /* inside it */
#define QD_PANEL 0xFF151A24U
#define QD_WELL 0xFF0F131BU /* behind a chart */
#define QD_CONTROL 0xFF202735U
#define QD_HOVER 0xFF2D374AU
#define QD_CHOSEN 0xFF1C3A52U
#define QD_RULE 0xFF283040U
#define QD_VEIL 0xB805070BU /* behind a dialog */

#define QD_INK 0xFFE6EBF3U
#define QD_INK_SOFT 0xFFA9B4C6U
#define QD_INK_FAINT 0xFF8490A5U

#define QD_SKY 0xFF6CC0F0U
#define QD_BLUE 0xFF3A86C8U
#define QD_AMBER 0xFFF5AE2EU
#define QD_YELLOW 0xFFF0E442U
#define QD_GREEN 0xFF35C69BU
#define QD_VERMILION 0xFFFF7A45U
#define QD_PINK 0xFFDD8FC0U
#define QD_VIOLET 0xFF8F86E8U

/* For shading only. */
#define QD_TEAL 0xFF1E5A50U
#define QD_BROWN 0xFF96683CU

#define QD_SLOW 0xFF2F5FA8U
#define QD_FAST 0xFFF2FBFFU
#define QD_BODY_MIDDLE 0xFF103F78U
#define QD_WALL 0xFF39445AU
#define QD_WALL_EDGE 0xFF5A6884U

typedef enum qd_theme {
    QD_THEME_DARK,
    QD_THEME_LIGHT,
    QD_THEME_COUNT
} qd_theme;

/* Keeps the opacity. A colour with no name above stays as it is. */
qd_colour qd_themed(qd_theme theme, qd_colour colour);

/* From QD_SLOW to QD_FAST, which stands out most from the floor. */
qd_colour qd_speed_colour(qd_theme theme, uint8_t speed);

#endif
