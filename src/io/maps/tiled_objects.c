/* Collecting the objects, tiles and properties of a Tiled map, tileset or template. */
#include "io/maps/tiled.h"

#include <stdlib.h>
#include <string.h>

static void extend(qd_tiled_range *range, uint32_t latest) {
    range->first = range->count == 0 ? latest : range->first;
    range->count = latest + 1 - range->first;
}

/* Adds to the latest string, which is the last in the pool. */
static qd_status extend_string(qd_tiled *tiled, const char *text, size_t size) {
    const size_t start = tiled->strings.count - 1;
    if (!QD_ARRAY_RESIZE(tiled->memory, &tiled->strings, start + size + 1)) {
        return QD_FAIL_MEMORY(tiled->error);
    }
    memcpy(tiled->strings.items + start, text, size);
    tiled->strings.items[start + size] = '\0';
    return QD_OK;
}

static qd_status add_string(qd_tiled *tiled, const char *text, uint32_t *string) {
    if (!QD_ARRAY_PUSH(tiled->memory, &tiled->strings, '\0')) {
        return QD_FAIL_MEMORY(tiled->error);
    }
    *string = tiled->strings.count;
    return extend_string(tiled, text, strlen(text));
}

/* Leaves `string` alone if the attribute is absent or empty. */
static qd_status read_string(qd_tiled *tiled, qd_tiled_element element, const char *key,
                             uint32_t *string) {
    qd_number_text spare;
    const char *text = element.attribute(element.self, key, &spare);
    return text != NULL && text[0] != '\0' ? add_string(tiled, text, string) : QD_OK;
}

/* Tiled 1.9 writes "class", and releases before and after it "type". */
static qd_status read_class(qd_tiled *tiled, qd_tiled_element element, qd_tiled_traits *traits) {
    QD_TRY(read_string(tiled, element, "type", &traits->class_name));
    return read_string(tiled, element, "class", &traits->class_name);
}

static bool has(qd_tiled_element element, const char *key) {
    qd_number_text spare;
    return element.attribute(element.self, key, &spare) != NULL;
}

static qd_tiled_object *latest_object(const qd_tiled *tiled) {
    return &tiled->objects.items[tiled->objects.count - 1];
}

/* A fault in an object waits until the object is needed, as most never are. */
static qd_status put_off(qd_tiled *tiled, qd_status status) {
    if (status != QD_ERROR_INPUT) {
        return status;
    }
    uint32_t *fault = &latest_object(tiled)->fault;
    return *fault != 0 ? QD_OK : add_string(tiled, tiled->error->message, fault);
}

static qd_status read_numbers(qd_tiled *tiled, qd_tiled_element element, qd_tiled_object *object) {
    int64_t id = 0;
    int64_t gid = 0;
    QD_TRY(qd_tiled_read_whole(tiled, element, "id", &id));
    object->id = id > 0 && id <= UINT32_MAX ? (uint32_t)id : 0;
    QD_TRY(qd_tiled_read_whole(tiled, element, "gid", &gid));
    if (gid < 0 || gid > UINT32_MAX) {
        return QD_FAIL(tiled->error, QD_ERROR_INPUT, "gid must be from 0 to %u", UINT32_MAX);
    }
    object->gid = (uint32_t)gid;
    QD_TRY(qd_tiled_read_pair(tiled, element, "x", "y", &object->position));
    QD_TRY(qd_tiled_read_pair(tiled, element, "width", "height", &object->size));
    return qd_tiled_read_real(tiled, element, "rotation", &object->rotation);
}

static qd_status check_room(const qd_tiled *tiled, uint32_t count, uint32_t most,
                            const char *what) {
    if (count == most) {
        return QD_FAIL(tiled->error, QD_ERROR_LIMIT, "there are more %s than the limit of %s", what,
                       qd_number_grouped(most).text);
    }
    return QD_OK;
}

qd_status qd_tiled_add_object(qd_tiled *tiled, qd_tiled_element element, qd_tiled_range *among) {
    QD_TRY(check_room(tiled, tiled->objects.count, QD_TILED_MAX_OBJECTS, "objects"));
    const qd_tiled_object blank = {.line = element.line,
                                   .has_width = has(element, "width"),
                                   .has_height = has(element, "height"),
                                   .has_rotation = has(element, "rotation")};
    if (!QD_ARRAY_PUSH(tiled->memory, &tiled->objects, blank)) {
        return QD_FAIL_MEMORY(tiled->error);
    }
    extend(among, tiled->objects.count - 1);
    qd_tiled_object *object = latest_object(tiled);
    QD_TRY(read_string(tiled, element, "name", &object->name));
    QD_TRY(read_string(tiled, element, "template", &object->template_file));
    QD_TRY(read_class(tiled, element, &object->traits));
    return put_off(tiled, read_numbers(tiled, element, object));
}

bool qd_tiled_set_figure(qd_tiled *tiled, const char *name) {
    static const char *const names[] = {
        [QD_TILED_ELLIPSE] = "ellipse", [QD_TILED_CAPSULE] = "capsule",
        [QD_TILED_POLYGON] = "polygon", [QD_TILED_POLYLINE] = "polyline",
        [QD_TILED_POINT] = "point",     [QD_TILED_TEXT] = "text"};
    for (size_t i = QD_TILED_ELLIPSE; i < QD_COUNT_OF(names); i++) {
        if (strcmp(name, names[i]) == 0) {
            latest_object(tiled)->figure = (qd_tiled_figure)i;
            latest_object(tiled)->points = (qd_tiled_range){0, 0};
            return i == QD_TILED_POLYGON || i == QD_TILED_POLYLINE;
        }
    }
    return false;
}

qd_status qd_tiled_add_point(qd_tiled *tiled, qd_chars x, qd_chars y) {
    QD_TRY(check_room(tiled, tiled->points.count, QD_TILED_MAX_POINTS, "points"));
    qd_vec2 point = {0, 0};
    qd_status status = qd_tiled_parse_real(tiled, x, "a point's x", &point.x);
    status = status == QD_OK ? qd_tiled_parse_real(tiled, y, "a point's y", &point.y) : status;
    if (!QD_ARRAY_PUSH(tiled->memory, &tiled->points, point)) {
        return QD_FAIL_MEMORY(tiled->error);
    }
    extend(&latest_object(tiled)->points, tiled->points.count - 1);
    return put_off(tiled, status);
}

qd_status qd_tiled_add_tile(qd_tiled *tiled, qd_tiled_element element, int64_t id) {
    QD_TRY(check_room(tiled, tiled->tiles.count, QD_TILED_MAX_OBJECTS, "described tiles"));
    qd_tiled_tile tile = {.id = id};
    QD_TRY(qd_tiled_read_whole(tiled, element, "id", &tile.id));
    QD_TRY(qd_tiled_read_pair(tiled, element, "imagewidth", "imageheight", &tile.size));
    QD_TRY(qd_tiled_read_pair(tiled, element, "width", "height", &tile.size));
    QD_TRY(read_class(tiled, element, &tile.traits));
    if (!QD_ARRAY_PUSH(tiled->memory, &tiled->tiles, tile)) {
        return QD_FAIL_MEMORY(tiled->error);
    }
    extend(&qd_tiled_latest_tileset(tiled)->tiles, tiled->tiles.count - 1);
    return QD_OK;
}

/* A size of the tile's own is that of the part of the image that it shows. */
qd_status qd_tiled_set_tile_image(qd_tiled *tiled, qd_tiled_element image) {
    qd_vec2 *size = &qd_tiled_latest_tile(tiled)->size;
    return size->x > 0 ? QD_OK : qd_tiled_read_pair(tiled, image, "width", "height", size);
}

qd_status qd_tiled_add_property(qd_tiled *tiled, bool is_of_tile, const char *name,
                                const char *value) {
    qd_tiled_property property;
    QD_TRY(add_string(tiled, name != NULL ? name : "", &property.name));
    QD_TRY(add_string(tiled, value != NULL ? value : "", &property.value));
    if (!QD_ARRAY_PUSH(tiled->memory, &tiled->properties, property)) {
        return QD_FAIL_MEMORY(tiled->error);
    }
    qd_tiled_traits *owner =
        is_of_tile ? &qd_tiled_latest_tile(tiled)->traits : &latest_object(tiled)->traits;
    extend(&owner->properties, tiled->properties.count - 1);
    return QD_OK;
}

qd_status qd_tiled_add_property_text(qd_tiled *tiled, const char *text, size_t size) {
    return extend_string(tiled, text, size);
}

static int by_first_id(const void *a, const void *b) {
    const qd_tiled_tileset *first = a;
    const qd_tiled_tileset *second = b;
    return (first->first_id > second->first_id) - (first->first_id < second->first_id);
}

static int by_id(const void *a, const void *b) {
    const qd_tiled_tile *first = a;
    const qd_tiled_tile *second = b;
    return (first->id > second->id) - (first->id < second->id);
}

/* Points and text on a tile mark places, and are no collision shapes. */
static bool has_shape(const qd_tiled *tiled, qd_tiled_range objects) {
    bool is_found = false;
    for (uint32_t i = objects.first; i < objects.first + objects.count; i++) {
        const qd_tiled_object *object = &tiled->objects.items[i];
        is_found |= object->figure != QD_TILED_TEXT &&
                    (object->size.x != 0 || object->size.y != 0 || object->points.count > 0 ||
                     object->template_file != 0 || object->fault != 0);
    }
    return is_found;
}

void qd_tiled_sort_tiles(qd_tiled *tiled) {
    for (uint32_t i = 0; i < tiled->tiles.count; i++) {
        qd_tiled_range *shapes = &tiled->tiles.items[i].shapes;
        shapes->count = has_shape(tiled, *shapes) ? shapes->count : 0;
    }
    if (tiled->tilesets.count > 1) {
        qsort(tiled->tilesets.items, tiled->tilesets.count, sizeof *tiled->tilesets.items,
              by_first_id);
    }
    for (uint32_t i = 0; i < tiled->tilesets.count; i++) {
        const qd_tiled_range tiles = tiled->tilesets.items[i].tiles;
        if (tiles.count > 1) {
            qsort(&tiled->tiles.items[tiles.first], tiles.count, sizeof(qd_tiled_tile), by_id);
        }
    }
}

qd_tiled_tileset *qd_tiled_tileset_of(const qd_tiled *tiled, uint32_t id) {
    uint32_t low = 0;
    for (uint32_t high = tiled->tilesets.count; low < high;) {
        const uint32_t middle = (low + high) / 2;
        if (tiled->tilesets.items[middle].first_id <= id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low > 0 ? &tiled->tilesets.items[low - 1] : NULL;
}

const qd_tiled_tile *qd_tiled_tile_of(const qd_tiled *tiled, const qd_tiled_tileset *tileset,
                                      int64_t id) {
    static const qd_tiled_tile plain = {0};
    const qd_tiled_tile key = {.id = id};
    const qd_tiled_tile *found = tileset->tiles.count > 0
                                     ? bsearch(&key, &tiled->tiles.items[tileset->tiles.first],
                                               tileset->tiles.count, sizeof key, by_id)
                                     : NULL;
    return found != NULL ? found : &plain;
}
