/* Collecting a Tiled map's layers and tilesets. */
#include "io/maps/tiled.h"

#include "geom/vec2.h"

#include <stdio.h>
#include <string.h>

static const double MOST_PIXELS = 1e12;

qd_status qd_tiled_read(qd_tiled *tiled) {
    const char *text = tiled->source->text;
    const qd_chars content = qd_chars_trimmed((qd_chars){text, text + tiled->source->size});
    if (qd_chars_length(content) == 0) {
        return QD_FAIL_AT(tiled->error, tiled->source->name, 1,
                          "the file is empty; expected a Tiled %s",
                          qd_tiled_kind_name(tiled->kind));
    }
    QD_TRY(*content.begin == '<' ? qd_tiled_read_xml(tiled) : qd_tiled_read_json(tiled));
    qd_tiled_sort_tiles(tiled);
    return QD_OK;
}

void qd_tiled_free(qd_tiled *tiled) {
    QD_ARRAY_FREE(tiled->memory, &tiled->layers);
    QD_ARRAY_FREE(tiled->memory, &tiled->tilesets);
    QD_ARRAY_FREE(tiled->memory, &tiled->tiles);
    QD_ARRAY_FREE(tiled->memory, &tiled->objects);
    QD_ARRAY_FREE(tiled->memory, &tiled->points);
    QD_ARRAY_FREE(tiled->memory, &tiled->properties);
    QD_ARRAY_FREE(tiled->memory, &tiled->strings);
    QD_ARRAY_FREE(tiled->memory, &tiled->chunks);
    QD_ARRAY_FREE(tiled->memory, &tiled->text);
}

/* Empty if the attribute is absent. */
static void read_text(qd_tiled_element element, const char *key, char *buffer, size_t size) {
    qd_number_text spare;
    const char *text = element.attribute(element.self, key, &spare);
    qd_copy_utf8(buffer, size, text != NULL ? text : "");
}

qd_status qd_tiled_read_whole(qd_tiled *tiled, qd_tiled_element element, const char *key,
                              int64_t *value) {
    qd_number_text spare;
    const char *text = element.attribute(element.self, key, &spare);
    tiled->latest_key = key;
    if (text != NULL &&
        !qd_chars_whole_number(qd_chars_trimmed((qd_chars){text, text + strlen(text)}), value)) {
        return QD_FAIL(tiled->error, QD_ERROR_INPUT, "%s is \"%.40s\"; it must be a whole number",
                       key, text);
    }
    return QD_OK;
}

qd_status qd_tiled_parse_real(qd_tiled *tiled, qd_chars text, const char *what, double *value) {
    const qd_chars digits = qd_chars_trimmed(text);
    if (!qd_number_parse(digits.begin, qd_chars_length(digits), value) ||
        !(fabs(*value) <= MOST_PIXELS)) {
        return QD_FAIL(tiled->error, QD_ERROR_INPUT,
                       "%s is \"%.*s\"; it must be a number from %g to %g", what, QD_QUOTED(text),
                       -MOST_PIXELS, MOST_PIXELS);
    }
    return QD_OK;
}

qd_status qd_tiled_read_real(qd_tiled *tiled, qd_tiled_element element, const char *key,
                             double *value) {
    qd_number_text spare;
    const char *text = element.attribute(element.self, key, &spare);
    tiled->latest_key = key;
    return text != NULL
               ? qd_tiled_parse_real(tiled, (qd_chars){text, text + strlen(text)}, key, value)
               : QD_OK;
}

qd_status qd_tiled_read_pair(qd_tiled *tiled, qd_tiled_element element, const char *x,
                             const char *y, qd_vec2 *pair) {
    QD_TRY(qd_tiled_read_real(tiled, element, x, &pair->x));
    return qd_tiled_read_real(tiled, element, y, &pair->y);
}

static qd_status read_area(qd_tiled *tiled, qd_tiled_element element, qd_tiled_chunk *area) {
    QD_TRY(qd_tiled_read_whole(tiled, element, "x", &area->x));
    QD_TRY(qd_tiled_read_whole(tiled, element, "y", &area->y));
    if (area->x < INT32_MIN || area->x > INT32_MAX || area->y < INT32_MIN || area->y > INT32_MAX) {
        return QD_FAIL(tiled->error, QD_ERROR_LIMIT,
                       "the x and y of a layer or a chunk must fit in 32 bits");
    }
    QD_TRY(qd_tiled_read_whole(tiled, element, "width", &area->width));
    return qd_tiled_read_whole(tiled, element, "height", &area->height);
}

qd_status qd_tiled_set_map(qd_tiled *tiled, qd_tiled_element map) {
    qd_number_text spare;
    tiled->latest_key = "orientation";
    const char *orientation = map.attribute(map.self, tiled->latest_key, &spare);
    if (orientation != NULL && strcmp(orientation, "orthogonal") != 0) {
        return QD_FAIL(tiled->error, QD_ERROR_UNSUPPORTED,
                       "%.40s maps are not supported, only orthogonal ones", orientation);
    }
    int64_t infinite = 0;
    qd_vec2 size = {0, 0};
    QD_TRY(qd_tiled_read_whole(tiled, map, "width", &tiled->width));
    QD_TRY(qd_tiled_read_whole(tiled, map, "height", &tiled->height));
    QD_TRY(qd_tiled_read_whole(tiled, map, "infinite", &infinite));
    QD_TRY(qd_tiled_read_pair(tiled, map, "tilewidth", "tileheight", &size));
    if (size.x > 0) {
        tiled->tile_size = (qd_vec2){size.x, size.y > 0 ? size.y : size.x};
    }
    tiled->is_infinite = infinite != 0;
    tiled->size_line = map.line > 0 ? map.line : qd_tiled_line_of_string(tiled, "height");
    return QD_OK;
}

static qd_vec2 alignment_of(const char *name) {
    if (name[0] == '\0' || strcmp(name, "unspecified") == 0) {
        return (qd_vec2){0, 1};
    }
    const int across = (strstr(name, "right") != NULL) - (strstr(name, "left") != NULL);
    const int down = (strstr(name, "bottom") != NULL) - (strstr(name, "top") != NULL);
    return (qd_vec2){(across + 1) / 2.0, (down + 1) / 2.0};
}

qd_status qd_tiled_add_tileset(qd_tiled *tiled, qd_tiled_element tileset) {
    if (tiled->tilesets.count == QD_TILED_MAX_TILESETS) {
        return QD_FAIL(tiled->error, QD_ERROR_LIMIT, "there are more tilesets than the limit of %d",
                       QD_TILED_MAX_TILESETS);
    }
    qd_tiled_tileset made = {.first_id = 1};
    char word[QD_TILED_NAME_SIZE];
    read_text(tileset, "name", made.name, sizeof made.name);
    read_text(tileset, "source", made.file, sizeof made.file);
    read_text(tileset, "tilerendersize", word, sizeof word);
    made.fits_grid = strcmp(word, "grid") == 0;
    read_text(tileset, "fillmode", word, sizeof word);
    made.keeps_aspect = strcmp(word, "preserve-aspect-fit") == 0;
    read_text(tileset, "objectalignment", word, sizeof word);
    made.alignment = alignment_of(word);
    QD_TRY(qd_tiled_read_whole(tiled, tileset, "firstgid", &made.first_id));
    QD_TRY(qd_tiled_read_pair(tiled, tileset, "tilewidth", "tileheight", &made.tile_size));
    return QD_ARRAY_PUSH(tiled->memory, &tiled->tilesets, made) ? QD_OK
                                                                : QD_FAIL_MEMORY(tiled->error);
}

qd_status qd_tiled_set_tile_offset(qd_tiled *tiled, qd_tiled_element offset) {
    return qd_tiled_read_pair(tiled, offset, "x", "y", &qd_tiled_latest_tileset(tiled)->offset);
}

static qd_status read_placement(qd_tiled *tiled, qd_tiled_element element,
                                qd_tiled_placement *placement) {
    qd_vec2 offset = {0, 0};
    qd_vec2 parallax = {1, 1};
    int64_t visible = 1;
    QD_TRY(qd_tiled_read_pair(tiled, element, "offsetx", "offsety", &offset));
    QD_TRY(qd_tiled_read_pair(tiled, element, "parallaxx", "parallaxy", &parallax));
    QD_TRY(qd_tiled_read_whole(tiled, element, "visible", &visible));
    const qd_tiled_placement *group = &tiled->group_placements[tiled->group_depth];
    *placement =
        (qd_tiled_placement){qd_add(group->offset, offset), group->is_hidden || visible == 0,
                             group->has_parallax || parallax.x != 1 || parallax.y != 1};
    return QD_OK;
}

qd_status qd_tiled_open_group(qd_tiled *tiled, qd_tiled_element group) {
    if (tiled->group_depth == QD_TILED_MAX_GROUP_DEPTH) {
        return QD_FAIL(tiled->error, QD_ERROR_LIMIT, "groups are nested past the limit of %d",
                       QD_TILED_MAX_GROUP_DEPTH);
    }
    QD_TRY(read_placement(tiled, group, &tiled->group_placements[tiled->group_depth + 1]));
    char name[QD_TILED_NAME_SIZE + 1];
    read_text(group, "name", name, QD_TILED_NAME_SIZE);
    memcpy(name + strlen(name), "/", sizeof "/");
    /* Very long names are cut, so that half of a path is always left for the layer's own. */
    const size_t start = strlen(tiled->group);
    tiled->group_starts[tiled->group_depth++] = (uint16_t)start;
    qd_copy_utf8(tiled->group + start, QD_TILED_NAME_SIZE / 2 - start, name);
    return QD_OK;
}

void qd_tiled_close_group(qd_tiled *tiled) {
    tiled->group[tiled->group_starts[--tiled->group_depth]] = '\0';
}

qd_status qd_tiled_add_layer(qd_tiled *tiled, qd_tiled_element element, bool is_object_layer) {
    if (tiled->layers.count == QD_TILED_MAX_LAYERS) {
        return QD_FAIL(tiled->error, QD_ERROR_LIMIT, "there are more layers than the limit of %d",
                       QD_TILED_MAX_LAYERS);
    }
    qd_tiled_layer layer = {.name_offset = (uint32_t)strlen(tiled->group),
                            .area = {.width = tiled->width, .height = tiled->height},
                            .is_object_layer = is_object_layer,
                            .first_chunk = tiled->chunks.count,
                            .line = element.line};
    memcpy(layer.path, tiled->group, layer.name_offset);
    read_text(element, "name", layer.path + layer.name_offset,
              sizeof layer.path - layer.name_offset);
    QD_TRY(qd_tiled_read_whole(tiled, element, "id", &layer.id));
    QD_TRY(read_placement(tiled, element, &layer.placement));
    if (!is_object_layer) {
        QD_TRY(read_area(tiled, element, &layer.area));
    }
    return QD_ARRAY_PUSH(tiled->memory, &tiled->layers, layer) ? QD_OK
                                                               : QD_FAIL_MEMORY(tiled->error);
}

void qd_tiled_set_encoding(qd_tiled *tiled, qd_tiled_element data) {
    qd_tiled_layer *layer = qd_tiled_latest_layer(tiled);
    read_text(data, "encoding", layer->encoding, sizeof layer->encoding);
    read_text(data, "compression", layer->compression, sizeof layer->compression);
}

qd_status qd_tiled_add_chunk(qd_tiled *tiled, const qd_tiled_element *element) {
    qd_tiled_layer *layer = qd_tiled_latest_layer(tiled);
    qd_tiled_chunk chunk = {.width = layer->area.width, .height = layer->area.height};
    if (element != NULL) {
        QD_TRY(read_area(tiled, *element, &chunk));
    }
    chunk.x += layer->area.x;
    chunk.y += layer->area.y;
    if (chunk.width < 1 || chunk.height < 1) {
        return QD_FAIL(tiled->error, QD_ERROR_INPUT,
                       "tiles need a width and a height, each a whole number from 1");
    }
    /* Far past the limit on a map's size, yet safe to add up. */
    chunk.width = chunk.width < UINT32_MAX ? chunk.width : UINT32_MAX;
    chunk.height = chunk.height < UINT32_MAX ? chunk.height : UINT32_MAX;
    chunk.text_begin = chunk.text_end = tiled->text.count;
    if (!QD_ARRAY_PUSH(tiled->memory, &tiled->chunks, chunk) ||
        !QD_ARRAY_RESERVE(tiled->memory, &tiled->text, 1)) {
        return QD_FAIL_MEMORY(tiled->error);
    }
    layer->chunk_count++;
    return QD_OK;
}

qd_status qd_tiled_add_text(qd_tiled *tiled, const char *text, size_t size) {
    if (!QD_ARRAY_RESERVE(tiled->memory, &tiled->text, tiled->text.count + size)) {
        return QD_FAIL_MEMORY(tiled->error);
    }
    memcpy(tiled->text.items + tiled->text.count, text, size);
    tiled->text.count += (uint32_t)size;
    tiled->chunks.items[tiled->chunks.count - 1].text_end = tiled->text.count;
    return QD_OK;
}

uint32_t qd_tiled_line_of_string(const qd_tiled *tiled, const char *string) {
    char quoted[QD_TILED_NAME_SIZE + 2];
    snprintf(quoted, sizeof quoted, "\"%s\"", string);
    const char *found = strstr(tiled->source->text, quoted);
    return found != NULL ? qd_source_line(tiled->source, (size_t)(found - tiled->source->text)) : 1;
}
