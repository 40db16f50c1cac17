/* A wall is one whole cell of the grid. These are the warnings where a tileset says otherwise. */
#include "base/os/file.h"
#include "io/maps/tiled.h"
#include "io/text/file_name.h"

#include <limits.h>
#include <string.h>

static void warn_of(const qd_tiled *tiled, const qd_tiled_tileset *tileset, qd_warnings warnings) {
    const char *name = tiled->source->name;
    const qd_vec2 size = tileset->tile_size;
    const qd_vec2 grid = tiled->tile_size;
    if (tileset->has_shapes) {
        qd_warn_at(warnings, name, 0,
                   "tileset \"%s\" has collision shapes, which are not read; a tile blocks all of "
                   "its cell or none",
                   tileset->name);
    }
    if (tileset->has_walls && size.x > 0 && size.y > 0 && grid.x > 0 &&
        (size.x != grid.x || size.y != grid.y)) {
        qd_warn_at(warnings, name, 0,
                   "tileset \"%s\" has tiles of %g by %g pixels, but each blocks just its cell of "
                   "%g by %g",
                   tileset->name, size.x, size.y, grid.x, grid.y);
    }
    if (tileset->has_walls && (tileset->offset.x != 0 || tileset->offset.y != 0)) {
        qd_warn_at(
            warnings, name, 0,
            "tileset \"%s\" draws its tiles %g,%g pixels away from the cells that they block",
            tileset->name, tileset->offset.x, tileset->offset.y);
    }
}

/* Fills in what the map leaves to the file. `bytes_left` is shared by all of a map's tilesets. */
static qd_status read_file(const qd_tiled *tiled, qd_file_read_fn *on_read,
                           qd_tiled_tileset *tileset, uint64_t *bytes_left, qd_error *error) {
    char path[PATH_MAX];
    /* Standard input, a pipe or a device could keep the reader waiting. */
    if (!qd_file_name_beside(path, sizeof path, tiled->source->name, tileset->file) ||
        strcmp(path, "-") == 0 || !qd_file_at(path).is_regular) {
        return QD_FAIL(error, QD_ERROR_SYSTEM, "there is no such file");
    }
    const uint64_t size = qd_file_at(path).size;
    if (size > *bytes_left) {
        return QD_FAIL(error, QD_ERROR_LIMIT, "the tilesets are larger than %d MB in all",
                       (int)(QD_MAP_MAX_BYTES / QD_MEGABYTE));
    }
    *bytes_left -= size;
    if (on_read != NULL) {
        QD_TRY(on_read(path, false, error));
    }
    qd_source source;
    QD_TRY(qd_source_read(tiled->memory, path, QD_MAP_MAX_BYTES, &source, error));
    qd_tiled file = {
        .memory = tiled->memory, .source = &source, .error = error, .is_tileset_file = true};
    const qd_status status = qd_tiled_read(&file);
    if (status == QD_OK) {
        const bool has_walls = tileset->has_walls;
        *tileset = *qd_tiled_latest_tileset(&file);
        tileset->has_walls = has_walls;
    }
    qd_tiled_free(&file);
    qd_source_free(tiled->memory, &source);
    return status;
}

qd_status qd_tiled_warn_of_tilesets(const qd_tiled *tiled, qd_map_options options) {
    const qd_warnings warnings = options.warnings;
    uint64_t bytes_left = QD_MAP_MAX_BYTES;
    for (uint32_t i = 0; warnings.warn != NULL && i < tiled->tilesets.count; i++) {
        qd_tiled_tileset tileset = tiled->tilesets.items[i];
        qd_error problem;
        const qd_status status =
            tileset.file[0] != '\0'
                ? read_file(tiled, options.on_read, &tileset, &bytes_left, &problem)
                : QD_OK;
        if (status == QD_ERROR_MEMORY) {
            return QD_FAIL_MEMORY(tiled->error);
        }
        if (status == QD_OK) {
            warn_of(tiled, &tileset, warnings);
        } else {
            qd_warn_at(warnings, tiled->source->name, 0,
                       "tileset \"%s\" was not checked for collision shapes: %s", tileset.file,
                       problem.message);
        }
    }
    return QD_OK;
}
