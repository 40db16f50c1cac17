/* Tiled's JSON syntax, .tmj or .json. */
#include "io/maps/tiled.h"

#include <jansson.h>
#include <stdio.h>
#include <string.h>

static const char *string_at(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static bool has_type(const json_t *object, const char *type) {
    return string_at(object, "type") != NULL && strcmp(string_at(object, "type"), type) == 0;
}

/* Puts the error at the line where `landmark`, which may be NULL, first stands as a string. */
static qd_status placed(const qd_tiled *tiled, const char *landmark, qd_status status) {
    if (status != QD_OK) {
        qd_error_prefix(tiled->error, "%s:%u: ", tiled->source->name,
                        landmark != NULL ? qd_tiled_line_of_string(tiled, landmark) : 1);
    }
    return status;
}

/* As XML would have it. */
static const char *attribute(const void *object, const char *key, qd_number_text *spare) {
    const json_t *value = json_object_get(object, key);
    if (json_is_number(value)) {
        *spare = qd_number_exact(json_number_value(value));
        return spare->text;
    }
    if (json_is_boolean(value)) {
        return json_is_true(value) ? "1" : "0";
    }
    return json_is_array(value)    ? "[...]"
           : json_is_object(value) ? "{...}"
                                   : json_string_value(value);
}

static qd_tiled_element element_of(const json_t *object) {
    return (qd_tiled_element){object, attribute, 0};
}

static bool has_objects(const json_t *layer) {
    return json_array_size(json_object_get(layer, "objects")) > 0;
}

static qd_status read_ids(qd_tiled *tiled, const json_t *ids) {
    for (size_t i = 0; i < json_array_size(ids); i++) {
        const json_t *id = json_array_get(ids, i);
        if (!json_is_integer(id)) {
            return QD_FAIL(tiled->error, QD_ERROR_INPUT,
                           "item %zu of \"data\" is not a tile id, which is a whole number", i + 1);
        }
        char text[sizeof "-9223372036854775808,"];
        const int size = snprintf(text, sizeof text, "%lld,", (long long)json_integer_value(id));
        QD_TRY(qd_tiled_add_text(tiled, text, (size_t)size));
    }
    return QD_OK;
}

/* `holder` is a chunk, or a layer that has none. */
static qd_status read_chunk(qd_tiled *tiled, const json_t *holder, bool is_layer) {
    const qd_tiled_element chunk = element_of(holder);
    QD_TRY(qd_tiled_add_chunk(tiled, is_layer ? NULL : &chunk));
    const json_t *data = json_object_get(holder, "data");
    return json_is_string(data)
               ? qd_tiled_add_text(tiled, json_string_value(data), json_string_length(data))
               : read_ids(tiled, data);
}

static qd_status read_tile_layer(qd_tiled *tiled, const json_t *layer) {
    QD_TRY(qd_tiled_add_layer(tiled, element_of(layer), false));
    qd_tiled_set_encoding(tiled, element_of(layer));
    const json_t *chunks = json_object_get(layer, "chunks");
    if (!tiled->is_infinite || chunks == NULL) {
        return read_chunk(tiled, layer, true);
    }
    for (size_t i = 0; i < json_array_size(chunks); i++) {
        QD_TRY(read_chunk(tiled, json_array_get(chunks, i), false));
    }
    return QD_OK;
}

static qd_status read_layers(qd_tiled *tiled, const json_t *parent) {
    const json_t *layers = json_object_get(parent, "layers");
    for (size_t i = 0; i < json_array_size(layers); i++) {
        const json_t *layer = json_array_get(layers, i);
        const char *name = string_at(layer, "name");
        if (has_type(layer, "group")) {
            QD_TRY(placed(tiled, name, qd_tiled_open_group(tiled, element_of(layer))));
            QD_TRY(read_layers(tiled, layer));
            qd_tiled_close_group(tiled);
        } else if (has_type(layer, "tilelayer")) {
            QD_TRY(placed(tiled, name, read_tile_layer(tiled, layer)));
        } else if (has_type(layer, "objectgroup")) {
            QD_TRY(placed(tiled, name, qd_tiled_add_layer(tiled, element_of(layer), true)));
            qd_tiled_latest_layer(tiled)->has_objects = has_objects(layer);
        }
    }
    return QD_OK;
}

static qd_status read_tileset(qd_tiled *tiled, json_t *tileset) {
    QD_TRY(qd_tiled_add_tileset(tiled, element_of(tileset)));
    bool *has_shapes = &qd_tiled_latest_tileset(tiled)->has_shapes;
    json_t *tiles = json_object_get(tileset, "tiles");
    for (size_t i = 0; i < json_array_size(tiles); i++) {
        *has_shapes |= has_objects(json_object_get(json_array_get(tiles, i), "objectgroup"));
    }
    /* Before Tiled 1.2, the tiles are an object with their ids as its keys. */
    for (void *at = json_object_iter(tiles); at != NULL; at = json_object_iter_next(tiles, at)) {
        *has_shapes |= has_objects(json_object_get(json_object_iter_value(at), "objectgroup"));
    }
    return qd_tiled_set_tile_offset(tiled, element_of(json_object_get(tileset, "tileoffset")));
}

static qd_status read_map(qd_tiled *tiled, const json_t *map) {
    if (!json_is_array(json_object_get(map, "layers"))) {
        return QD_FAIL_AT(tiled->error, tiled->source->name, 1,
                          "this JSON is not a Tiled map, which has a list of \"layers\"");
    }
    const qd_status status = qd_tiled_set_map(tiled, element_of(map));
    QD_TRY(placed(tiled, tiled->latest_key, status));
    const json_t *tilesets = json_object_get(map, "tilesets");
    for (size_t i = 0; i < json_array_size(tilesets); i++) {
        QD_TRY(placed(tiled, "tilesets", read_tileset(tiled, json_array_get(tilesets, i))));
    }
    return read_layers(tiled, map);
}

/* An object, a list or a string takes far more room than a number, so size alone is no limit. */
static size_t count_parts(const qd_source *source) {
    size_t halves = 0;
    for (const char *c = source->text; *c != '\0'; c++) {
        halves += *c == '{' || *c == '}' || *c == '[' || *c == ']' || *c == '"';
    }
    return halves / 2;
}

qd_status qd_tiled_read_json(qd_tiled *tiled) {
    const qd_source *source = tiled->source;
    if (source->size > QD_TILED_JSON_MAX_BYTES) {
        return QD_FAIL(tiled->error, QD_ERROR_LIMIT,
                       "%s: larger than %d MB, the limit for a map in JSON; in Tiled's map "
                       "properties, set the tile layer format to Base64 (zlib)",
                       source->name, (int)(QD_TILED_JSON_MAX_BYTES / QD_MEGABYTE));
    }
    if (count_parts(source) > QD_TILED_JSON_MAX_PARTS) {
        return QD_FAIL(tiled->error, QD_ERROR_LIMIT,
                       "%s: more than %s objects, lists and strings, the limit for a map in JSON; "
                       "save it as .tmx",
                       source->name, qd_number_grouped(QD_TILED_JSON_MAX_PARTS).text);
    }
    json_error_t problem;
    json_t *map = json_loadb(source->text, source->size, 0, &problem);
    if (map == NULL && problem.line < 1) {
        return QD_FAIL_MEMORY(tiled->error);
    }
    if (map == NULL) {
        const bool ends_early = json_error_code(&problem) == json_error_premature_end_of_input;
        return QD_FAIL_AT(tiled->error, source->name, problem.line, "this is not valid JSON: %s%s",
                          problem.text, ends_early ? "; the file may be truncated" : "");
    }
    const qd_status status = tiled->is_tileset_file ? placed(tiled, NULL, read_tileset(tiled, map))
                                                    : read_map(tiled, map);
    json_decref(map);
    return status;
}
