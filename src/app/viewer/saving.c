#include "app/viewer/saving.h"

#include "app/cli/files_read.h"
#include "app/cli/terminal.h"
#include "app/os/program.h"
#include "app/viewer/files.h"
#include "base/os/file.h"
#include "io/text/file_name.h"

#include <SDL_image.h>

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

qd_status qd_save_check_picture(const char *path, qd_error *error) {
    QD_TRY(qd_cli_check_output(path, false, error));
    if (strchr(qd_file_name_of(path), '.') != NULL && !qd_file_name_has_extension(path, ".png")) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT,
                       "%s: a screenshot is a PNG, so its name must end in .png", path);
    }
    if (qd_output_is_standard(path) && qd_is_terminal(stdout)) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT,
                       "a terminal cannot show a PNG; send the screenshot to a file or a pipe");
    }
    return QD_OK;
}

qd_status qd_save_png(const qd_raster *raster, const char *path, qd_error *error) {
    QD_TRY(qd_save_check_picture(path, error));
    qd_output output = {0};
    QD_TRY(qd_cli_output_open(&output, path, error));
    return qd_cli_output_close(&output, write_png(raster, &output, error), error);
}

/* The number never goes back, since the physics may not yet have written the last file. */
static qd_line unused_name(qd_viewer *viewer, const char *extension) {
    const char *scene = viewer->frame->scene;
    const char *dot = strrchr(scene, '.');
    const int length = (int)(dot != NULL ? (size_t)(dot - scene) : strlen(scene));
    qd_line name;
    do {
        name = qd_line_of("%.*s-%u.%s", length, scene, ++viewer->files_saved, extension);
    } while (qd_file_exists(name.text));
    return name;
}

void qd_save_scene(qd_viewer *viewer) {
    qd_viewer_send_text(viewer, QD_DO_SAVE,
                        unused_name(viewer, viewer->frame->is_box_list ? "csv" : "json").text);
}

void qd_save_screenshot(qd_viewer *viewer, const qd_raster *raster) {
    const qd_line name = unused_name(viewer, "png");
    qd_error error;
    if (qd_save_png(raster, name.text, &error) == QD_OK) {
        qd_viewer_say(viewer, false, qd_line_of("Saved %s.", name.text).text);
    } else {
        qd_files_fail(viewer, error.message);
    }
}
