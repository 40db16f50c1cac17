#include "app/viewer/export.h"

#include "app/cli/files_read.h"
#include "app/cli/terminal.h"
#include "app/os/program.h"
#include "app/viewer/draw/gif.h"
#include "app/viewer/draw/svg.h"
#include "app/viewer/files.h"
#include "io/text/file_name.h"

#include <SDL_image.h>
#include <string.h>

static const double KEYED_FRAME_MS = 30; /* every second frame, at 60 a second */
static const double LONGEST_KEYED_MS = 60000;

enum {
    LEAST_CENTISECONDS = 2 /* browsers slow down anything quicker */
};

struct qd_animation {
    char path[QD_PATH_SIZE];
    qd_output output;
    qd_gif *gif;
    qd_rect window;
    bool is_keyed;
    double latest_ms;   /* when the latest frame was taken, by the viewer's clock */
    double length_ms;   /* as asked */
    int64_t written_cs; /* as written, in centiseconds */
};

static size_t write_to_stream(SDL_RWops *file, const void *bytes, size_t size, size_t count) {
    return fwrite(bytes, size, count, file->hidden.unknown.data1);
}

static qd_status write_png(const qd_raster *raster, const qd_output *output, qd_error *error) {
    SDL_RWops file = {.write = write_to_stream, .hidden.unknown.data1 = output->stream};
    SDL_Surface *surface = SDL_CreateRGBSurfaceWithFormatFrom(
        raster->pixels, raster->clip.w, raster->clip.h, 32, raster->stride * (int)sizeof(qd_colour),
        SDL_PIXELFORMAT_RGB888);
    const bool is_written = surface != NULL && IMG_SavePNG_RW(surface, &file, 0) == 0;
    SDL_FreeSurface(surface);
    QD_TRY(qd_output_check(output, error));
    return is_written ? QD_OK
                      : QD_FAIL(error, QD_ERROR_SYSTEM, "%s: %s", output->path, SDL_GetError());
}

static void write_svg(const qd_viewer *viewer, qd_screen screen, FILE *stream) {
    const qd_frame *frame = viewer->frame;
    qd_svg svg =
        qd_svg_begin(stream, screen.raster.clip,
                     qd_line_of("%s at %s", frame->scene, frame->step_name).text, frame->caption);
    screen.raster.svg = &svg;
    /* No seam between the panels can then show the page behind. */
    qd_fill_rect(&screen.raster, screen.raster.clip, QD_GROUND);
    qd_screen_draw_figure(&screen, viewer);
    qd_svg_end(&svg);
}

qd_status qd_export_check(const char *path, bool is_animation, qd_error *error) {
    QD_TRY(qd_cli_check_output(path, false, error));
    const bool is_named = is_animation ? qd_file_name_has_extension(path, ".gif")
                                       : qd_file_name_has_extension(path, ".png") ||
                                             qd_file_name_has_extension(path, ".svg");
    if (strchr(qd_file_name_of(path), '.') != NULL && !is_named) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "%s: %s", path,
                       is_animation ? "an animation's name must end in .gif"
                                    : "a screenshot's name must end in .png or .svg; --record "
                                      "makes a GIF");
    }
    if (qd_output_is_standard(path) && qd_is_terminal(stdout)) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT,
                       "a terminal cannot show a %s; send the %s to a file or a pipe",
                       is_animation ? "GIF" : "PNG", is_animation ? "animation" : "screenshot");
    }
    return QD_OK;
}

qd_status qd_export_screenshot(const qd_viewer *viewer, const qd_screen *screen, const char *path,
                               qd_error *error) {
    qd_output output = {0};
    QD_TRY(qd_cli_output_open(&output, path, error));
    qd_status status = QD_OK;
    if (qd_file_name_has_extension(path, ".svg")) {
        write_svg(viewer, *screen, output.stream);
    } else {
        status = write_png(&screen->raster, &output, error);
    }
    return qd_cli_output_close(&output, status, error);
}

qd_status qd_animation_begin(qd_viewer *viewer, const char *path, qd_error *error) {
    qd_animation *animation = viewer->animation = calloc(1, sizeof *animation);
    if (animation == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    animation->window = viewer->window;
    qd_status status = qd_cli_output_open(&animation->output, path, error);
    snprintf(animation->path, sizeof animation->path, "%s", path);
    animation->output.path = animation->path;
    if (status == QD_OK) {
        status = qd_gif_begin(&animation->output, viewer->window.w, viewer->window.h,
                              &animation->gif, error);
    }
    if (status != QD_OK) {
        (void)qd_animation_end(viewer, status, error);
    }
    return status;
}

qd_status qd_animation_add(qd_viewer *viewer, const qd_raster *raster, double ms, qd_error *error) {
    qd_animation *animation = viewer->animation;
    animation->latest_ms = viewer->now_ms;
    animation->length_ms += ms;
    const int delay =
        (int)qd_clamp(round(animation->length_ms / 10) - (double)animation->written_cs,
                      LEAST_CENTISECONDS, UINT16_MAX);
    animation->written_cs += delay;
    return qd_gif_add(animation->gif, raster, delay, error);
}

qd_status qd_animation_end(qd_viewer *viewer, qd_status status, qd_error *error) {
    qd_animation *animation = viewer->animation;
    if (animation != NULL) {
        qd_gif_end(animation->gif);
        status = qd_cli_output_close(&animation->output, status, error);
        free(animation);
        viewer->animation = NULL;
    }
    return status;
}

static void tell(qd_viewer *viewer, qd_status status, const qd_error *error, qd_line success) {
    if (status == QD_OK) {
        qd_viewer_say(viewer, false, success.text);
    } else {
        qd_files_fail(viewer, error->message);
    }
}

static void begin_keyed(qd_viewer *viewer, const qd_raster *raster) {
    const qd_line name = qd_files_unused_name(viewer, "gif");
    qd_error error;
    qd_status status = qd_animation_begin(viewer, name.text, &error);
    if (status == QD_OK) {
        viewer->animation->is_keyed = true;
        status = qd_animation_add(viewer, raster, KEYED_FRAME_MS, &error);
    }
    status = status == QD_OK ? QD_OK : qd_animation_end(viewer, status, &error);
    tell(viewer, status, &error,
         qd_line_of("Recording %s. %s ends it.", name.text, qd_key_for(QD_ACT_RECORD, 0)));
}

static void continue_keyed(qd_viewer *viewer, const qd_raster *raster, bool is_asked_to_end) {
    const qd_animation *animation = viewer->animation;
    const double ms = viewer->now_ms - animation->latest_ms;
    const char *cause =
        animation->window.w != raster->clip.w || animation->window.h != raster->clip.h
            ? ", since the window changed size"
        : animation->length_ms >= LONGEST_KEYED_MS ? ", since a minute is the most"
        : is_asked_to_end                          ? ""
                                                   : NULL;
    qd_error error;
    const qd_status status = cause == NULL && ms >= KEYED_FRAME_MS
                                 ? qd_animation_add(viewer, raster, ms, &error)
                                 : QD_OK;
    if (cause != NULL || status != QD_OK) {
        const qd_line saved =
            qd_line_of("Saved %s%s.", animation->path, cause != NULL ? cause : "");
        tell(viewer, qd_animation_end(viewer, status, &error), &error, saved);
    }
}

void qd_export_serve(qd_viewer *viewer, const qd_screen *screen) {
    static const char *const extensions[] = {[QD_EXPORT_PNG] = "png", [QD_EXPORT_SVG] = "svg"};
    const uint32_t wanted = viewer->exports_wanted;
    viewer->exports_wanted = 0;
    for (qd_export kind = 0; kind < QD_COUNT_OF(extensions); kind++) {
        if (wanted >> kind & 1) {
            const qd_line name = qd_files_unused_name(viewer, extensions[kind]);
            qd_error error;
            tell(viewer, qd_export_screenshot(viewer, screen, name.text, &error), &error,
                 qd_line_of("Saved %s.", name.text));
        }
    }
    const bool is_pressed = wanted >> QD_EXPORT_GIF & 1;
    if (viewer->animation == NULL && is_pressed) {
        begin_keyed(viewer, &screen->raster);
    } else if (viewer->animation != NULL && viewer->animation->is_keyed) {
        continue_keyed(viewer, &screen->raster, is_pressed);
    }
}
