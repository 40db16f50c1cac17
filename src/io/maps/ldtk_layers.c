/* An LDtk level's IntGrid layers, and which of them block. */
#include "base/text.h"
#include "io/maps/ldtk.h"
#include "io/text/chars.h"

#include <string.h>
#include <strings.h>

static int64_t read_side(const qd_json *layer, const char *key) {
    qd_json_require(layer, key);
    const uint64_t side = qd_json_count(layer, key, QD_LDTK_MAX_PIXELS, 1);
    if (side == 0) {
        const qd_json member = qd_json_member(layer, key);
        qd_json_refuse_value(&member, "at least 1");
    }
    return (int64_t)side;
}

static int64_t read_offset(const qd_json *layer, const char *key) {
    return (int64_t)qd_json_number(layer, key,
                                   (qd_interval){-QD_LDTK_MAX_PIXELS, QD_LDTK_MAX_PIXELS}, 0);
}

static qd_ldtk_layer read_layer(qd_json place, const json_t *definitions) {
    qd_ldtk_layer layer = {.place = place};
    layer.name = qd_json_text(&place, "__identifier", "");
    layer.id = (int64_t)qd_json_count(&place, "layerDefUid", INT32_MAX, 0);
    layer.width = read_side(&place, "__cWid");
    layer.height = read_side(&place, "__cHei");
    layer.grid = read_side(&place, "__gridSize");
    layer.offset_x = read_offset(&place, "__pxTotalOffsetX");
    layer.offset_y = read_offset(&place, "__pxTotalOffsetY");
    for (size_t i = 0; i < json_array_size(definitions) && i < QD_LDTK_MAX_LAYERS; i++) {
        const json_t *definition = json_array_get(definitions, i);
        if (json_number_value(json_object_get(definition, "uid")) == (double)layer.id) {
            layer.definition = definition;
        }
    }
    return layer;
}

typedef struct layer_list {
    char text[QD_MESSAGE_SIZE];
} layer_list;

static layer_list list_layers(const qd_ldtk_layers *layers, bool only_walls) {
    layer_list list;
    qd_text text = qd_text_over(list.text, sizeof list.text);
    for (uint32_t i = 0; i < layers->count; i++) {
        if (only_walls && !layers->items[i].blocks) {
            continue;
        }
        if (text.length >= QD_LDTK_LISTED_BYTES) {
            qd_text_add(&text, " and more");
            break;
        }
        qd_text_add(&text, "%s\"%.60s\"", text.length > 0 ? ", " : "", layers->items[i].name);
    }
    return list;
}

static qd_status choose_unasked(const qd_json *list, qd_ldtk_layers *layers, qd_warnings warnings) {
    const char *file = list->document->source->name;
    uint32_t count = 0;
    for (uint32_t i = 0; i < layers->count; i++) {
        qd_ldtk_layer *layer = &layers->items[i];
        layer->blocks = layers->count == 1 || qd_map_is_name_for_walls(layer->name);
        count += layer->blocks;
    }
    if (count == 0) {
        return QD_FAIL(
            list->document->error, QD_ERROR_ARGUMENT,
            "%s: there are %u IntGrid layers; use --layer to name each one that blocks: %s", file,
            layers->count, list_layers(layers, false).text);
    }
    if (json_array_size(list->value) > 1) {
        qd_warn_at(warnings, file, 0, "the walls are layer%s %s%s", count > 1 ? "s" : "",
                   list_layers(layers, true).text,
                   layers->count > 1 ? ", and --layer chooses others" : ", the only IntGrid layer");
    }
    return QD_OK;
}

static qd_status choose_named(const qd_json *list, qd_ldtk_layers *layers, const char *wanted) {
    int64_t id;
    if (wanted[0] != '#' ||
        !qd_chars_whole_number((qd_chars){wanted + 1, wanted + strlen(wanted)}, &id)) {
        id = -1;
    }
    for (int in_any_case = 0; in_any_case <= 1; in_any_case++) {
        for (uint32_t i = 0; i < layers->count; i++) {
            qd_ldtk_layer *layer = &layers->items[i];
            if (layer->id == id || (in_any_case ? strcasecmp : strcmp)(layer->name, wanted) == 0) {
                layer->blocks = true;
                return QD_OK;
            }
        }
    }
    return QD_FAIL(
        list->document->error, QD_ERROR_ARGUMENT,
        "%s: no IntGrid layer is called \"%.60s\"; only those can block, and they are %s",
        list->document->source->name, wanted, list_layers(layers, false).text);
}

qd_status qd_ldtk_read_layers(const qd_json *list, const json_t *definitions,
                              qd_map_options options, qd_memory *memory, qd_ldtk_layers *layers) {
    const size_t count = json_array_size(list->value);
    if (count > QD_LDTK_MAX_LAYERS || json_array_size(definitions) > QD_LDTK_MAX_LAYERS) {
        qd_json_refuse(list, "there are more layers than the limit of %d", QD_LDTK_MAX_LAYERS);
    }
    for (size_t i = 0; i < count && qd_json_status(list) == QD_OK; i++) {
        const qd_json item = qd_json_item(list, i);
        if (strcmp(qd_json_text(&item, "__type", ""), "IntGrid") == 0 &&
            !QD_ARRAY_PUSH(memory, layers, read_layer(item, definitions))) {
            return QD_FAIL_MEMORY(list->document->error);
        }
    }
    if (layers->count == 0) {
        qd_json_refuse(list, "the level has no IntGrid layer; walls come from those, not from "
                             "tiles or entities");
    }
    QD_TRY(qd_json_status(list));
    if (options.layers == NULL) {
        return choose_unasked(list, layers, options.warnings);
    }
    for (const char *const *wanted = options.layers; *wanted != NULL; wanted++) {
        QD_TRY(choose_named(list, layers, *wanted));
    }
    return QD_OK;
}
