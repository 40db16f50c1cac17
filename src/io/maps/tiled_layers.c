/* Which of a Tiled map's layers block. */
#include "base/text.h"
#include "io/maps/tiled.h"

#include <string.h>
#include <strings.h>

enum {
    MOST_LISTED_BYTES = 600
};

typedef bool layer_test(const qd_tiled_layer *layer, const char *wanted);

static const char *name_of(const qd_tiled_layer *layer) {
    return layer->path + layer->name_offset;
}

static bool has_path(const qd_tiled_layer *layer, const char *wanted) {
    return strcmp(layer->path, wanted) == 0;
}

static bool has_name(const qd_tiled_layer *layer, const char *wanted) {
    return strcmp(name_of(layer), wanted) == 0;
}

static bool has_name_in_any_case(const qd_tiled_layer *layer, const char *wanted) {
    return strcasecmp(name_of(layer), wanted) == 0;
}

static bool is_named_for_walls(const qd_tiled_layer *layer, const char *wanted) {
    (void)wanted;
    return qd_map_is_name_for_walls(name_of(layer));
}

static bool has_id(const qd_tiled_layer *layer, const char *wanted) {
    int64_t id;
    return wanted[0] == '#' && layer->id > 0 &&
           qd_chars_whole_number((qd_chars){wanted + 1, wanted + strlen(wanted)}, &id) &&
           id == layer->id;
}

static bool is_any(const qd_tiled_layer *layer, const char *wanted) {
    (void)layer, (void)wanted;
    return true;
}

static bool has_objects(const qd_tiled_layer *layer, const char *wanted) {
    (void)wanted;
    return layer->has_objects;
}

static bool is_passed_over(const qd_tiled_layer *layer, const char *wanted) {
    return !layer->is_chosen && (has_name_in_any_case(layer, wanted) || has_id(layer, wanted));
}

/* The layers of one kind that pass a test. */
typedef struct selection {
    layer_test *test;
    const char *wanted;
    bool of_objects;
} selection;

static bool is_selected(const qd_tiled_layer *layer, selection which) {
    return layer->is_object_layer == which.of_objects && which.test(layer, which.wanted);
}

static uint32_t count_layers(const qd_tiled *tiled, selection which) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < tiled->layers.count; i++) {
        count += is_selected(&tiled->layers.items[i], which);
    }
    return count;
}

typedef struct layer_list {
    char text[QD_MESSAGE_SIZE];
} layer_list;

static layer_list list_layers(const qd_tiled *tiled, selection which) {
    layer_list list;
    qd_text text = qd_text_over(list.text, sizeof list.text);
    for (uint32_t i = 0; i < tiled->layers.count; i++) {
        const qd_tiled_layer *layer = &tiled->layers.items[i];
        if (!is_selected(layer, which)) {
            continue;
        }
        if (text.length >= MOST_LISTED_BYTES) {
            qd_text_add(&text, " and more");
            break;
        }
        qd_text_add(&text, "%s\"%s\"", text.length > 0 ? ", " : "", layer->path);
        /* The id is shown where it is needed: to tell namesakes apart, or because one was asked
         * for. */
        const bool asks_for_id = which.wanted != NULL && which.wanted[0] == '#';
        if (layer->id > 0 &&
            (asks_for_id ||
             count_layers(tiled, (selection){has_path, layer->path, which.of_objects}) > 1)) {
            qd_text_add(&text, " (#%lld)", (long long)layer->id);
        }
    }
    return list;
}

/* A collision layer is often hidden, so one that the user singles out needs no word about that. */
static void choose(qd_tiled *tiled, selection which, qd_warnings warnings) {
    const bool is_singled_out = which.wanted != NULL && count_layers(tiled, which) == 1;
    for (uint32_t i = 0; i < tiled->layers.count; i++) {
        qd_tiled_layer *layer = &tiled->layers.items[i];
        if (layer->is_chosen || !is_selected(layer, which)) {
            continue;
        }
        layer->is_chosen = true;
        if (layer->placement.is_hidden && !is_singled_out) {
            qd_warn_at(warnings, tiled->source->name, layer->line,
                       "layer \"%s\" is hidden, and blocks all the same", layer->path);
        }
    }
}

static qd_status choose_unasked(qd_tiled *tiled, qd_warnings warnings) {
    const selection all = {is_any, NULL, false};
    const uint32_t count = count_layers(tiled, all);
    const selection which = {count == 1 ? is_any : is_named_for_walls, NULL, false};
    if (count_layers(tiled, which) != 1) {
        return QD_FAIL(
            tiled->error, QD_ERROR_ARGUMENT,
            "%s: there are %u tile layers; use --layer to name each one whose tiles block: %s",
            tiled->source->name, count, list_layers(tiled, all).text);
    }
    if (count > 1) {
        qd_warn_at(warnings, tiled->source->name, 0,
                   "the walls are layer %s, and --layer chooses another",
                   list_layers(tiled, which).text);
    }
    choose(tiled, which, warnings);
    return QD_OK;
}

static qd_status choose_named(qd_tiled *tiled, const char *wanted, qd_warnings warnings) {
    static layer_test *const strictest_first[] = {has_path, has_name, has_name_in_any_case, has_id};
    bool is_object_layer = false;
    for (size_t i = 0; i < QD_COUNT_OF(strictest_first); i++) {
        const selection which = {strictest_first[i], wanted, false};
        if (count_layers(tiled, which) > 0) {
            choose(tiled, which, warnings);
            return QD_OK;
        }
        is_object_layer |= count_layers(tiled, (selection){which.test, wanted, true}) > 0;
    }
    return QD_FAIL(tiled->error, QD_ERROR_ARGUMENT,
                   "%s: no tile layer is called \"%.60s\"%s; the tile layers are %s",
                   tiled->source->name, wanted,
                   is_object_layer ? ", which is an object layer, and objects are not read" : "",
                   list_layers(tiled, (selection){is_any, wanted, false}).text);
}

qd_status qd_tiled_choose_layers(qd_tiled *tiled, qd_map_options options) {
    const char *name = tiled->source->name;
    if (count_layers(tiled, (selection){is_any, NULL, false}) == 0) {
        return QD_FAIL_AT(tiled->error, name, tiled->size_line,
                          "the map has no tile layer; walls come from tiles, not from objects");
    }
    if (options.layers == NULL) {
        QD_TRY(choose_unasked(tiled, options.warnings));
    }
    for (const char *const *wanted = options.layers; wanted != NULL && *wanted != NULL; wanted++) {
        QD_TRY(choose_named(tiled, *wanted, options.warnings));
    }
    for (const char *const *wanted = options.layers; wanted != NULL && *wanted != NULL; wanted++) {
        const selection others = {is_passed_over, *wanted, false};
        if (count_layers(tiled, others) > 0) {
            qd_warn_at(options.warnings, name, 0,
                       "\"%.60s\" fits another layer better, so nothing blocks in %s; add a "
                       "--layer if it should",
                       *wanted, list_layers(tiled, others).text);
        }
    }
    const selection objects = {has_objects, NULL, true};
    const uint32_t count = count_layers(tiled, objects);
    if (count > 0) {
        qd_warn_at(options.warnings, name, 0,
                   "objects are not read, so nothing blocks in the object layer%s %s",
                   count > 1 ? "s" : "", list_layers(tiled, objects).text);
    }
    return QD_OK;
}
