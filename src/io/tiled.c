/* Collecting a Tiled map's layers. */
#include "io/tiled.h"

#include <stdio.h>
#include <string.h>

static void copy_string(char *buffer, size_t size, const char *text) {
    snprintf(buffer, size, "%s", text != NULL ? text : "");
}

void qd_tiled_free(qd_tiled *tiled) {
    QD_ARRAY_FREE(tiled->memory, &tiled->layers);
    QD_ARRAY_FREE(tiled->memory, &tiled->chunks);
    QD_ARRAY_FREE(tiled->memory, &tiled->text);
}

qd_status qd_tiled_check_orientation(const qd_tiled *tiled, const char *orientation) {
    if (orientation != NULL && strcmp(orientation, "orthogonal") != 0) {
        return QD_FAIL(tiled->error, QD_ERROR_UNSUPPORTED,
                       "%.40s maps are not supported, only orthogonal ones", orientation);
    }
    return QD_OK;
}

qd_status qd_tiled_open_group(qd_tiled *tiled, const char *name) {
    if (tiled->group_depth == QD_TILED_MAX_GROUP_DEPTH) {
        return QD_FAIL(tiled->error, QD_ERROR_LIMIT, "groups are nested past the limit of %d",
                       QD_TILED_MAX_GROUP_DEPTH);
    }
    /* Very long names are cut, so that half of a path is always left for the layer's own. */
    const size_t start = strlen(tiled->group);
    tiled->group_starts[tiled->group_depth++] = (uint16_t)start;
    snprintf(tiled->group + start, QD_TILED_NAME_SIZE / 2 - start, "%s/", name != NULL ? name : "");
    return QD_OK;
}

void qd_tiled_close_group(qd_tiled *tiled) {
    tiled->group[tiled->group_starts[--tiled->group_depth]] = '\0';
}

qd_status qd_tiled_add_layer(qd_tiled *tiled, const char *name, uint32_t line) {
    if (tiled->layers.count == QD_TILED_MAX_LAYERS) {
        return QD_FAIL(tiled->error, QD_ERROR_LIMIT, "there are more layers than the limit of %d",
                       QD_TILED_MAX_LAYERS);
    }
    qd_tiled_layer layer = {.name_offset = (uint32_t)strlen(tiled->group),
                            .first_chunk = tiled->chunks.count,
                            .line = line};
    memcpy(layer.path, tiled->group, layer.name_offset);
    copy_string(layer.path + layer.name_offset, sizeof layer.path - layer.name_offset, name);
    return QD_ARRAY_PUSH(tiled->memory, &tiled->layers, layer) ? QD_OK
                                                               : QD_FAIL_MEMORY(tiled->error);
}

void qd_tiled_set_encoding(qd_tiled *tiled, const char *encoding, const char *compression) {
    qd_tiled_layer *layer = &tiled->layers.items[tiled->layers.count - 1];
    copy_string(layer->encoding, sizeof layer->encoding, encoding);
    copy_string(layer->compression, sizeof layer->compression, compression);
}

qd_status qd_tiled_add_chunk(qd_tiled *tiled, qd_tiled_chunk chunk) {
    if (chunk.width < 1 || chunk.height < 1) {
        return QD_FAIL(tiled->error, QD_ERROR_INPUT,
                       "tiles need a width and a height, each a whole number from 1");
    }
    if (chunk.x < INT32_MIN || chunk.x > INT32_MAX || chunk.y < INT32_MIN || chunk.y > INT32_MAX) {
        return QD_FAIL(tiled->error, QD_ERROR_LIMIT, "a chunk's x and y must fit in 32 bits");
    }
    /* Far past the limit on a map's size, yet safe to add up. */
    chunk.width = chunk.width < UINT32_MAX ? chunk.width : UINT32_MAX;
    chunk.height = chunk.height < UINT32_MAX ? chunk.height : UINT32_MAX;
    chunk.text_begin = chunk.text_end = tiled->text.count;
    if (!QD_ARRAY_PUSH(tiled->memory, &tiled->chunks, chunk) ||
        !QD_ARRAY_RESERVE(tiled->memory, &tiled->text, 1)) {
        return QD_FAIL_MEMORY(tiled->error);
    }
    tiled->layers.items[tiled->layers.count - 1].chunk_count++;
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
