#include "app/viewer/window.h"

#include "app/os/page.h"
#include "app/os/program.h"
#include "app/viewer/layout/layout.h"
#include "base/os/system.h"

#include <limits.h>
#include <stdlib.h>

#ifdef QD_HAS_X11
#include <X11/Xlib.h>
#endif

/* In points. */
enum {
    USUAL_WIDTH = 1440,
    USUAL_HEIGHT = 900,
    ICON_SIZE = 64
};

static const double DISPLAY_SHARE = 0.9; /* the most that a window of the usual size takes */
static const double LEAST_RATE = 60;     /* frames a second, whatever the display claims */
static const double RATE_MS = 500;       /* how long frames are counted for */

/* With no display, SDL succeeds with a driver that shows nothing, unless that was asked for. */
static qd_status start_video(qd_error *error) {
    static const char instead[] =
        "`quadrille view INPUT --screenshot FILE.png` and `quadrille run INPUT` need no window";
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    SDL_SetHint(SDL_HINT_TOUCH_MOUSE_EVENTS, QD_IS_IN_BROWSER ? "0" : "1");
    const char *asked = SDL_getenv("SDL_VIDEODRIVER");
    const bool is_tried = asked != NULL || qd_may_have_desktop();
    if (is_tried && SDL_Init(SDL_INIT_VIDEO) != 0) {
        return QD_FAIL(error, QD_ERROR_SYSTEM, "cannot open a window: %s; %s", SDL_GetError(),
                       instead);
    }
    const char *driver = is_tried ? SDL_GetCurrentVideoDriver() : NULL;
    const bool shows_nothing = driver == NULL || strcmp(driver, "offscreen") == 0 ||
                               strcmp(driver, "dummy") == 0 || strcmp(driver, "evdev") == 0;
    if (shows_nothing && (driver == NULL || asked == NULL || strcmp(asked, driver) != 0)) {
        return QD_FAIL(error, QD_ERROR_SYSTEM, "there is no display to open a window on; %s",
                       instead);
    }
    return QD_OK;
}

static bool is_x11(void) {
    return strcmp(SDL_GetCurrentVideoDriver(), "x11") == 0;
}

/* X11 leaves scaling to each program. The desktop states it as Xft.dpi, while SDL gives the panel's
 * physical density. */
static double desktop_scale(void) {
    double scale = 1;
#ifdef QD_HAS_X11
    static const double USUAL_DPI = 96;
    Display *display = is_x11() ? XOpenDisplay(NULL) : NULL;
    if (display != NULL) {
        const char *dpi = XGetDefault(display, "Xft", "dpi");
        scale = dpi != NULL ? (double)strtol(dpi, NULL, 10) / USUAL_DPI : 1;
        XCloseDisplay(display);
    }
#endif
    return qd_clamp(scale, 1, 4);
}

static void set_icon(SDL_Window *handle) {
    qd_colour pixels[ICON_SIZE * ICON_SIZE];
    const qd_raster raster = {pixels, ICON_SIZE, .clip = {0, 0, ICON_SIZE, ICON_SIZE}};
    qd_fill_rect(&raster, raster.clip, QD_PANEL);
    qd_icon_draw(&raster, QD_ICON_LOGO, qd_box_centre(qd_rect_box(raster.clip)), 0.8 * ICON_SIZE,
                 QD_SKY);
    SDL_Surface *surface = SDL_CreateRGBSurfaceWithFormatFrom(
        pixels, ICON_SIZE, ICON_SIZE, 32, sizeof pixels / ICON_SIZE, SDL_PIXELFORMAT_RGB888);
    SDL_SetWindowIcon(handle, surface);
    SDL_FreeSurface(surface);
}

qd_status qd_window_open(qd_window *window, int width, int height, double scale, qd_error *error) {
    *window = (qd_window){0};
    /* So that Windows does not stretch the pixels, and sizes are in points as on other systems. */
    SDL_SetHint("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2");
    SDL_SetHint("SDL_WINDOWS_DPI_SCALING", scale > 0 ? "0" : "1");
    QD_TRY(start_video(error));
    scale = window->desktop_scale = scale > 0 ? scale : desktop_scale();
    SDL_Rect display = {.w = INT_MAX, .h = INT_MAX};
    SDL_GetDisplayUsableBounds(0, &display);
    width =
        (int)(width > 0 ? width * scale : qd_min(USUAL_WIDTH * scale, DISPLAY_SHARE * display.w));
    height = (int)(height > 0 ? height * scale
                              : qd_min(USUAL_HEIGHT * scale, DISPLAY_SHARE * display.h));

    /* X11 takes plain pixels quickly everywhere, but often has only an emulated OpenGL, which is
     * far slower. These hints give way to the environment's. */
    if (is_x11()) {
        SDL_SetHint(SDL_HINT_RENDER_DRIVER, "software");
        SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    }
    window->handle =
        SDL_CreateWindow("Quadrille", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width, height,
                         SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (window->handle != NULL && !QD_IS_IN_BROWSER) {
        SDL_SetWindowMinimumSize(window->handle, QD_LEAST_WIDTH, QD_LEAST_HEIGHT);
        set_icon(window->handle);
        const char *driver = SDL_GetHint(SDL_HINT_RENDER_DRIVER);
        const bool is_software = driver != NULL && strcmp(driver, "software") == 0;
        window->renderer =
            SDL_CreateRenderer(window->handle, -1, is_software ? 0 : SDL_RENDERER_PRESENTVSYNC);
    }
    if (window->handle == NULL || (window->renderer == NULL && !QD_IS_IN_BROWSER)) {
        return QD_FAIL(error, QD_ERROR_SYSTEM, "cannot open a window: %s", SDL_GetError());
    }
    window->counted_from_ms = qd_clock_ms();
    return QD_OK;
}

void qd_window_close(qd_window *window) {
    if (window->renderer != NULL) {
        SDL_DestroyRenderer(window->renderer);
    }
    if (window->handle != NULL) {
        SDL_DestroyWindow(window->handle);
    }
    SDL_Quit();
}

bool qd_window_is_hidden(const qd_window *window) {
    return (SDL_GetWindowFlags(window->handle) & (SDL_WINDOW_HIDDEN | SDL_WINDOW_MINIMIZED)) != 0;
}

qd_window_size qd_window_measure(const qd_window *window) {
    qd_window_size size = {0};
    int width = 0;
    SDL_GetWindowSize(window->handle, &width, NULL);
#if QD_IS_IN_BROWSER
    qd_page_measure(&size.width, &size.height);
#else
    SDL_GetRendererOutputSize(window->renderer, &size.width, &size.height);
#endif
    size.width = qd_max_i32(size.width, 1);
    size.height = qd_max_i32(size.height, 1);
    size.density = (double)size.width / qd_max_i32(width, 1);
    size.scale = size.density * window->desktop_scale;
    return size;
}

static void set_title(const qd_window *window, const qd_frame *frame) {
    const bool is_split = frame->side_count > 1;
    const qd_line title =
        qd_line_of("%s - %s%s%s - Quadrille", frame->scene, frame->sides[0].broad,
                   is_split ? " and " : "", is_split ? frame->sides[1].broad : "");
    if (strcmp(title.text, SDL_GetWindowTitle(window->handle)) != 0) {
        SDL_SetWindowTitle(window->handle, title.text);
    }
}

void qd_window_keep_time(qd_window *window) {
    SDL_DisplayMode mode = {0};
    SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(window->handle), &mode);
    const double period_ms = 1000 / qd_max(LEAST_RATE, mode.refresh_rate);
    const double now_ms = qd_clock_ms();
    window->next_frame_ms = qd_max(window->next_frame_ms + period_ms, now_ms - period_ms);
    if (!QD_IS_IN_BROWSER) { /* which calls for each frame when it is due */
        SDL_Delay((uint32_t)qd_max(0, window->next_frame_ms - now_ms));
    }
    window->frames_counted++;
    if (now_ms - window->counted_from_ms >= RATE_MS) {
        window->frames_per_second =
            1000 * window->frames_counted / (now_ms - window->counted_from_ms);
        window->frames_counted = 0;
        window->counted_from_ms = now_ms;
    }
}

#if QD_IS_IN_BROWSER
/* SDL's own framebuffer there has one pixel to a point, and copies them twice more. */
qd_status qd_window_borrow(qd_window *window, qd_window_size size, qd_raster *raster,
                           qd_error *error) {
    if (size.width != window->texture_width || size.height != window->texture_height) {
        free(window->pixels);
        window->pixels = calloc((size_t)size.width, (size_t)size.height * sizeof(qd_colour));
        window->texture_width = size.width;
        window->texture_height = size.height;
    }
    *raster = (qd_raster){window->pixels, size.width, .clip = {0, 0, size.width, size.height}};
    return window->pixels != NULL ? QD_OK : QD_FAIL_MEMORY(error);
}

void qd_window_present(qd_window *window, const qd_frame *frame) {
    qd_page_present(window->pixels, window->texture_width, window->texture_height);
    set_title(window, frame);
}
#else
qd_status qd_window_borrow(qd_window *window, qd_window_size size, qd_raster *raster,
                           qd_error *error) {
    if (size.width != window->texture_width || size.height != window->texture_height) {
        if (window->texture != NULL) {
            SDL_DestroyTexture(window->texture);
        }
        window->texture = SDL_CreateTexture(window->renderer, SDL_PIXELFORMAT_RGB888,
                                            SDL_TEXTUREACCESS_STREAMING, size.width, size.height);
        window->texture_width = size.width;
        window->texture_height = size.height;
    }
    void *pixels = NULL;
    int pitch = 0;
    if (window->texture == NULL || SDL_LockTexture(window->texture, NULL, &pixels, &pitch) != 0) {
        return QD_FAIL(error, QD_ERROR_SYSTEM, "cannot draw in the window: %s", SDL_GetError());
    }
    *raster = (qd_raster){pixels, pitch / (int)sizeof(qd_colour),
                          .clip = {0, 0, size.width, size.height}};
    return QD_OK;
}

void qd_window_present(qd_window *window, const qd_frame *frame) {
    SDL_UnlockTexture(window->texture);
    SDL_RenderCopy(window->renderer, window->texture, NULL, NULL);
    SDL_RenderPresent(window->renderer);
    set_title(window, frame);
}
#endif
