/* The SDL window. */
#ifndef QD_APP_VIEWER_WINDOW_H
#define QD_APP_VIEWER_WINDOW_H

#include "app/viewer/viewer.h"

#include <SDL.h>

typedef struct qd_window {
    SDL_Window *handle;
    SDL_Renderer *renderer;
    SDL_Texture *texture;
    qd_colour *pixels; /* in a browser, in place of those two */
    int texture_width, texture_height;
    double desktop_scale; /* where the desktop counts in pixels and not in points */
    double next_frame_ms, counted_from_ms;
    uint32_t frames_counted;
    double frames_per_second;
} qd_window;

/* The size is in points; zero picks one to suit the display. A `scale` of 0 asks the desktop. Fails
 * if there is no display. Close the window whatever the result. */
qd_status qd_window_open(qd_window *window, int width, int height, double scale, qd_error *error);
void qd_window_close(qd_window *window);

typedef struct qd_window_size {
    int width, height; /* in pixels */
    double scale;      /* pixels to a point */
    double density;    /* pixels to a unit of the mouse's */
} qd_window_size;

bool qd_window_is_hidden(const qd_window *window);
qd_window_size qd_window_measure(const qd_window *window);

/* Lends the pixels of the streaming texture until they are presented. They hold anything. */
qd_status qd_window_borrow(qd_window *window, qd_window_size size, qd_raster *raster,
                           qd_error *error);
/* Shows them, under a title that names the frame's scene and broad phase. */
void qd_window_present(qd_window *window, const qd_frame *frame);
/* Waits until the next frame is due, if presenting did not, and measures the rate. */
void qd_window_keep_time(qd_window *window);

#endif
