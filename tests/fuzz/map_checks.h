/* What must hold of any text given to the map reader. */
#ifndef QD_TESTS_FUZZ_MAP_CHECKS_H
#define QD_TESTS_FUZZ_MAP_CHECKS_H

#include "fuzz/harness.h"
#include "io/maps/level.h"
#include "io/maps/map_reader.h"

/* Shapes of an ordinary size, and not far from the map, always make bodies. */
static inline void fuzz_level(const qd_level *level, const qd_allocator *allocator) {
    const qd_box bounds = qd_level_bounds(level);
    if (level->shapes.count == 0 || qd_max(qd_length(bounds.min), qd_length(bounds.max)) > 1e6) {
        return;
    }
    qd_world_def def = qd_world_def_default();
    def.allocator = *allocator;
    qd_world *world;
    qd_error error = {0};
    const qd_status status = qd_level_create_world(level, &def, &world, &error);
    fuzz_check(status == QD_OK || status == QD_ERROR_MEMORY, error.message);
    qd_world_destroy(world);
}

/* Either the error names the file, or the map's walls have the area of its blocked tiles. */
static inline void fuzz_named_map(const char *name, const uint8_t *data, size_t size,
                                  qd_map_options options) {
    const qd_source source = fuzz_source(name, data, size);
    const qd_allocator allocator = {fuzz_resize, NULL};
    qd_map_file file;
    qd_error error = {0};
    const qd_status status = qd_map_parse(&source, options, &allocator, &file, &error);
    free(source.owned);
    fuzz_check(
        status == QD_OK || status == QD_ERROR_MEMORY ||
            (strncmp(error.message, name, strlen(name)) == 0 && error.message[strlen(name)] == ':'),
        "the error does not name the file");
    const qd_tile_rect *walls;
    uint32_t count;
    if (status == QD_OK && qd_tilemap_walls(file.map, &walls, &count, NULL) == QD_OK) {
        const int32_t width = qd_tilemap_width(file.map);
        int32_t uncovered = 0;
        for (int32_t i = 0; i < width * qd_tilemap_height(file.map); i++) {
            uncovered += qd_tilemap_is_blocked(file.map, (qd_tile){i % width, i / width});
        }
        for (uint32_t i = 0; i < count; i++) {
            uncovered -= walls[i].width * walls[i].height;
        }
        fuzz_check(uncovered == 0, "the walls do not match the tiles");
    }
    if (file.level != NULL) {
        file.level->map = file.map;
        fuzz_level(file.level, &allocator);
        qd_level_destroy(file.level);
    } else {
        qd_tilemap_destroy(file.map);
    }
}

static inline void fuzz_map(const uint8_t *data, size_t size, qd_map_options options) {
    fuzz_named_map("map", data, size, options);
}

#endif
