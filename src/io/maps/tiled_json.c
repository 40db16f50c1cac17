/* Tiled's JSON syntax, .tmj, .tsj, .tj or .json. */
#include "io/maps/tiled.h"
#include "io/text/json_scan.h"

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

/* As XML would have it. Scripts write null for NaN, so it must not pass for an absent number. */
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
           : json_is_null(value)   ? ""
                                   : json_string_value(value);
}

static qd_tiled_element element_of(const json_t *object) {
    return (qd_tiled_element){object, attribute, 0};
}

/* A value with its place in the text, since the parser keeps no lines. Either may be NULL. */
typedef struct node {
    json_t *value;
    const char *text;
} node;

static node member(node object, const char *key) {
    json_t *value = json_object_get(object.value, key);
    return (node){
        value, value != NULL && object.text != NULL ? qd_json_find_member(object.text, key) : NULL};
}

/* Goes through a list. Start from all zero. */
typedef struct list_walk {
    node item;
    size_t next;
} list_walk;

static bool take_item(node list, list_walk *walk) {
    const char *text = walk->next == 0 ? list.text : walk->item.text;
    if (text != NULL) {
        text = walk->next == 0 ? qd_json_find_item(text, 0) : qd_json_next_item(text);
    }
    walk->item = (node){json_array_get(list.value, walk->next++), text};
    return walk->item.value != NULL;
}

/* Objects are met in the order of the text, but for one step back, so counting goes on from the
 * latest. */
static uint32_t line_of(qd_tiled *tiled, const char *text) {
    const qd_source *source = tiled->source;
    const size_t offset = text != NULL ? (size_t)(text - source->text) : tiled->counted_bytes;
    if (offset < tiled->counted_bytes) {
        tiled->counted_bytes = tiled->counted_lines = 0;
    }
    const qd_source part = {.text = source->text + tiled->counted_bytes,
                            .size = offset - tiled->counted_bytes};
    tiled->counted_lines += qd_source_line(&part, part.size) - 1;
    tiled->counted_bytes = (uint32_t)offset;
    return tiled->counted_lines + 1;
}

static qd_status read_property(qd_tiled *tiled, bool is_of_tile, const char *name,
                               const json_t *value) {
    if (json_is_object(value) || json_is_array(value)) {
        return QD_OK;
    }
    const qd_number_text number = qd_number_exact(json_number_value(value));
    const char *truth = json_is_true(value) ? "true" : "false";
    const char *text = json_is_number(value) ? number.text : json_string_value(value);
    return qd_tiled_add_property(tiled, is_of_tile, name, json_is_boolean(value) ? truth : text);
}

/* A list, or before Tiled 1.2 an object. */
static qd_status read_properties(qd_tiled *tiled, bool is_of_tile, json_t *all) {
    for (size_t i = 0; i < json_array_size(all); i++) {
        const json_t *property = json_array_get(all, i);
        QD_TRY(read_property(tiled, is_of_tile, string_at(property, "name"),
                             json_object_get(property, "value")));
    }
    for (void *at = json_object_iter(all); at != NULL; at = json_object_iter_next(all, at)) {
        QD_TRY(
            read_property(tiled, is_of_tile, json_object_iter_key(at), json_object_iter_value(at)));
    }
    return QD_OK;
}

static qd_status read_points(qd_tiled *tiled, const json_t *points) {
    for (size_t i = 0; i < json_array_size(points); i++) {
        qd_number_text spare[2];
        qd_chars numbers[2];
        for (size_t k = 0; k < 2; k++) {
            const char *text = attribute(json_array_get(points, i), k == 0 ? "x" : "y", &spare[k]);
            text = text != NULL ? text : "";
            numbers[k] = (qd_chars){text, text + strlen(text)};
        }
        QD_TRY(qd_tiled_add_point(tiled, numbers[0], numbers[1]));
    }
    return QD_OK;
}

static qd_status read_object(qd_tiled *tiled, node object, qd_tiled_range *among) {
    json_t *all = object.value;
    QD_TRY(qd_tiled_add_object(
        tiled, (qd_tiled_element){all, attribute, line_of(tiled, object.text)}, among));
    for (void *at = json_object_iter(all); at != NULL; at = json_object_iter_next(all, at)) {
        const json_t *value = json_object_iter_value(at);
        if (!json_is_false(value) && !json_is_null(value) &&
            qd_tiled_set_figure(tiled, json_object_iter_key(at))) {
            QD_TRY(read_points(tiled, value));
        }
    }
    return read_properties(tiled, false, json_object_get(all, "properties"));
}

static qd_status read_objects(qd_tiled *tiled, node layer, qd_tiled_range *among) {
    const node objects = member(layer, "objects");
    for (list_walk walk = {0}; take_item(objects, &walk);) {
        QD_TRY(read_object(tiled, walk.item, among));
    }
    return QD_OK;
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

static qd_status read_layers(qd_tiled *tiled, node parent) {
    const node layers = member(parent, "layers");
    for (list_walk walk = {0}; take_item(layers, &walk);) {
        const json_t *layer = walk.item.value;
        const char *name = string_at(layer, "name");
        if (has_type(layer, "group")) {
            QD_TRY(placed(tiled, name, qd_tiled_open_group(tiled, element_of(layer))));
            QD_TRY(read_layers(tiled, walk.item));
            qd_tiled_close_group(tiled);
        } else if (has_type(layer, "tilelayer")) {
            QD_TRY(placed(tiled, name, read_tile_layer(tiled, layer)));
        } else if (has_type(layer, "objectgroup")) {
            QD_TRY(placed(tiled, name, qd_tiled_add_layer(tiled, element_of(layer), true)));
            QD_TRY(placed(tiled, name,
                          read_objects(tiled, walk.item, &qd_tiled_latest_layer(tiled)->objects)));
        }
    }
    return QD_OK;
}

static qd_status read_tile(qd_tiled *tiled, node tile, int64_t id, json_t *properties) {
    QD_TRY(qd_tiled_add_tile(tiled, element_of(tile.value), id));
    QD_TRY(read_properties(tiled, true, properties));
    return read_objects(tiled, member(tile, "objectgroup"), &qd_tiled_latest_tile(tiled)->shapes);
}

/* Before Tiled 1.2, the tiles and their properties are two objects with the ids as their keys. */
static qd_status read_keyed_tiles(qd_tiled *tiled, node tiles, json_t *properties) {
    json_t *const parts[] = {tiles.value, properties};
    (void)line_of(tiled, tiles.text); /* which their shapes then get */
    for (size_t i = 0; i < QD_COUNT_OF(parts); i++) {
        for (void *at = json_object_iter(parts[i]); at != NULL;
             at = json_object_iter_next(parts[i], at)) {
            const char *key = json_object_iter_key(at);
            const node tile = {json_object_get(tiles.value, key), NULL};
            int64_t id;
            if ((i == 0 || tile.value == NULL) &&
                qd_chars_whole_number((qd_chars){key, key + strlen(key)}, &id)) {
                QD_TRY(read_tile(tiled, tile, id, json_object_get(properties, key)));
            }
        }
    }
    return QD_OK;
}

static qd_status read_tileset(qd_tiled *tiled, node tileset) {
    QD_TRY(qd_tiled_add_tileset(tiled, element_of(tileset.value)));
    const node tiles = member(tileset, "tiles");
    for (list_walk walk = {0}; take_item(tiles, &walk);) {
        QD_TRY(read_tile(tiled, walk.item, 0, json_object_get(walk.item.value, "properties")));
    }
    QD_TRY(read_keyed_tiles(tiled, tiles, json_object_get(tileset.value, "tileproperties")));
    return qd_tiled_set_tile_offset(tiled,
                                    element_of(json_object_get(tileset.value, "tileoffset")));
}

/* Which its "type" says, if it has one. */
static qd_status read_side_file(qd_tiled *tiled, node root) {
    const char *wanted = qd_tiled_kind_name(tiled->kind);
    const char *type = string_at(root.value, "type");
    if (!json_is_object(root.value) || (type != NULL && strcmp(type, wanted) != 0)) {
        return QD_FAIL(tiled->error, QD_ERROR_INPUT, "this JSON is not a Tiled %s", wanted);
    }
    if (tiled->kind == QD_TILED_TILESET) {
        return read_tileset(tiled, root);
    }
    const node tileset = member(root, "tileset");
    const node object = member(root, "object");
    QD_TRY(tileset.value != NULL ? read_tileset(tiled, tileset) : QD_OK);
    return object.value != NULL ? read_object(tiled, object, &tiled->template_objects) : QD_OK;
}

static qd_status read_map(qd_tiled *tiled, node root) {
    const json_t *map = root.value;
    if (!json_is_array(json_object_get(map, "layers"))) {
        return QD_FAIL_AT(tiled->error, tiled->source->name, 1,
                          "this JSON is not a Tiled map, which has a list of \"layers\"");
    }
    const qd_status status = qd_tiled_set_map(tiled, element_of(map));
    QD_TRY(placed(tiled, tiled->latest_key, status));
    const node tilesets = member(root, "tilesets");
    for (list_walk walk = {0}; take_item(tilesets, &walk);) {
        QD_TRY(placed(tiled, "tilesets", read_tileset(tiled, walk.item)));
    }
    return read_layers(tiled, root);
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
    const node root = {map, qd_json_past_spaces(source->text)};
    const qd_status status = tiled->kind == QD_TILED_MAP
                                 ? read_map(tiled, root)
                                 : placed(tiled, NULL, read_side_file(tiled, root));
    json_decref(map);
    return status;
}
