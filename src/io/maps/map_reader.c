#include "io/maps/map_reader.h"

#include "io/maps/ldtk.h"
#include "io/maps/movingai.h"
#include "io/maps/tiled.h"
#include "io/text/file_name.h"

#include <string.h>
#include <strings.h>

static bool is_between(char c, char first, char last) {
    return first <= c && c <= last;
}

static bool starts_with_word(const char *name, const char *word) {
    const size_t end = strlen(word);
    return strncasecmp(name, word, end) == 0 &&
           (name[end] == '\0' || strchr(" _-/0123456789", name[end]) != NULL ||
            (is_between(name[end - 1], 'a', 'z') && is_between(name[end], 'A', 'Z')));
}

bool qd_map_is_name_for_collisions(const char *name) {
    return starts_with_word(name, "collision") || starts_with_word(name, "collisions");
}

bool qd_map_is_name_for_walls(const char *name) {
    static const char *const names[] = {"wall",  "walls",    "obstacle", "obstacles",
                                        "solid", "blocking", "blocked"};
    bool is_among = qd_map_is_name_for_collisions(name);
    for (size_t i = 0; i < QD_COUNT_OF(names); i++) {
        is_among |= strcasecmp(name, names[i]) == 0;
    }
    return is_among;
}

/* JSON with a comment or the like before it should get an error about JSON. A Moving AI map starts
 * with a word, whatever its name. */
static bool is_for_tiled(const qd_source *source, char first) {
    const bool is_letter = is_between(first, 'a', 'z') || is_between(first, 'A', 'Z');
    return first == '<' || first == '{' ||
           (!is_letter && (qd_file_name_has_extension(source->name, ".json") ||
                           qd_file_name_has_extension(source->name, ".tmj")));
}

static qd_status parse(const qd_source *source, qd_map_options options, qd_memory *memory,
                       qd_map_file *file, qd_error *error) {
    const char first =
        *qd_chars_trimmed((qd_chars){source->text, source->text + source->size}).begin;
    if (source->size == 0) {
        return QD_FAIL_AT(error, source->name, 1,
                          "the file is empty; expected a Moving AI, Tiled or LDtk map");
    }
    if (source->size > QD_MAP_MAX_BYTES) {
        return QD_FAIL(error, QD_ERROR_LIMIT, "%s: larger than %d MB, the limit for a map",
                       source->name, (int)(QD_MAP_MAX_BYTES / QD_MEGABYTE));
    }
    if (qd_ldtk_is_source(source)) {
        return qd_ldtk_parse(source, options, memory, file, error);
    }
    if (options.level != NULL) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT,
                       "%s: --level is for LDtk projects, and this is not one", source->name);
    }
    if (is_for_tiled(source, first)) {
        qd_error problem = {0}; /* the reader passes over some failures */
        qd_tiled tiled = {.memory = memory, .source = source, .error = &problem};
        qd_status status = qd_tiled_read(&tiled);
        if (status == QD_OK) {
            status = qd_tiled_make_map(&tiled, options, file);
        }
        qd_tiled_free(&tiled);
        return status == QD_OK ? QD_OK : QD_FAIL(error, status, "%s", problem.message);
    }
    if (options.layers != NULL || options.solid != NULL) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT,
                       "%s: --layer and --solid are for Tiled and LDtk maps, and this is not one",
                       source->name);
    }
    return qd_movingai_parse_map(source, options, memory, &file->map, error);
}

qd_status qd_map_parse(const qd_source *source, qd_map_options options,
                       const qd_allocator *allocator, qd_map_file *file, qd_error *error) {
    *file = (qd_map_file){0};
    qd_memory memory = qd_memory_on(allocator);
    const qd_status status = parse(source, options, &memory, file, error);
    if (status != QD_OK) {
        qd_tilemap_destroy(file->map);
        file->map = NULL;
    }
    return status;
}

qd_status qd_map_read(const char *path, qd_map_options options, const qd_allocator *allocator,
                      qd_map_file *file, qd_error *error) {
    *file = (qd_map_file){0};
    qd_memory memory = qd_memory_on(allocator);
    if (options.on_read != NULL) {
        QD_TRY(options.on_read(path, false, error));
    }
    qd_source source;
    QD_TRY(qd_source_read(&memory, path, QD_MAP_MAX_BYTES, &source, error));
    const qd_status status = qd_map_parse(&source, options, allocator, file, error);
    qd_source_free(&memory, &source);
    return status;
}
