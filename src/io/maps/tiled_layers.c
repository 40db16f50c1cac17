/* Which of a Tiled map's layers block. */
#include "base/text.h"
#include "io/maps/tiled_lookup.h"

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

/* An object layer with nothing in it is not worth a choice or a word. */
static bool has_content(const qd_tiled_layer *layer, const char *wanted) {
    (void)wanted;
    return !layer->is_object_layer || layer->objects.count > 0;
}

/* A group called Walls is not enough, since those often hold decoration. */
static bool is_in_group_for_collisions(const qd_tiled_layer *layer) {
    bool is_found = false;
    for (const char *at = layer->path; at < name_of(layer); at += strcspn(at, "/") + 1) {
        is_found |= qd_map_is_name_for_collisions(at);
    }
    return is_found;
}

static bool is_named_for_walls(const qd_tiled_layer *layer, const char *wanted) {
    return has_content(layer, wanted) &&
           (qd_map_is_name_for_walls(name_of(layer)) || is_in_group_for_collisions(layer));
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

static bool has_tiles(const qd_tiled_layer *layer, const char *wanted) {
    (void)wanted;
    return !layer->is_object_layer;
}

static bool is_chosen(const qd_tiled_layer *layer, const char *wanted) {
    (void)wanted;
    return layer->is_chosen;
}

static bool has_idle_objects(const qd_tiled_layer *layer, const char *wanted) {
    (void)wanted;
    return layer->objects.count > 0 && !layer->is_chosen;
}

static bool is_passed_over(const qd_tiled_layer *layer, const char *wanted) {
    return !layer->is_chosen && (has_name_in_any_case(layer, wanted) || has_id(layer, wanted));
}

/* The layers that pass a test. */
typedef struct selection {
    layer_test *test;
    const char *wanted;
} selection;

static bool is_selected(const qd_tiled_layer *layer, selection which) {
    return which.test(layer, which.wanted);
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
            (asks_for_id || count_layers(tiled, (selection){has_path, layer->path}) > 1)) {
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

static selection all_with(layer_test *test) {
    return (selection){test, NULL};
}

/* A property or a shape says for itself what blocks, so it is looked for in every layer. */
static qd_status choose_unasked(qd_tiled *tiled, const qd_tiled_solid *solid,
                                qd_warnings warnings) {
    const char *name = tiled->source->name;
    const uint32_t count = count_layers(tiled, all_with(has_content));
    const bool has_one_of_tiles = count_layers(tiled, all_with(has_tiles)) == 1;
    if (solid->name.begin != NULL) {
        choose(tiled, all_with(has_content), (qd_warnings){0});
        return QD_OK;
    }
    if (solid->needs_shapes) {
        choose(tiled, all_with(has_tiles), (qd_warnings){0});
    }
    choose(tiled, all_with(count == 1 ? has_content : is_named_for_walls), warnings);
    const bool is_any_named = count_layers(tiled, all_with(is_chosen)) > 0;
    if (has_one_of_tiles && (!is_any_named || solid->has_ids)) {
        choose(tiled, all_with(has_tiles), warnings);
    }
    if (count_layers(tiled, all_with(is_chosen)) == 0) {
        return QD_FAIL(tiled->error, QD_ERROR_ARGUMENT,
                       "%s: there are %u layers; use --layer to name each one that blocks: %s",
                       name, count, list_layers(tiled, all_with(has_content)).text);
    }
    const uint32_t idle = count_layers(tiled, all_with(has_idle_objects));
    if (!is_any_named && idle > 0) {
        qd_warn_at(warnings, name, 0,
                   "nothing blocks in the object layer%s %s; --layer chooses the layers that do",
                   idle > 1 ? "s" : "", list_layers(tiled, all_with(has_idle_objects)).text);
    } else if (count > 1) {
        const bool are_several = count_layers(tiled, all_with(is_chosen)) > 1;
        qd_warn_at(warnings, name, 0, "the walls are layer%s %s, and --layer chooses %s",
                   are_several ? "s" : "", list_layers(tiled, all_with(is_chosen)).text,
                   are_several ? "others" : "another");
    }
    return QD_OK;
}

static qd_status choose_named(qd_tiled *tiled, const char *wanted, qd_warnings warnings) {
    static layer_test *const strictest_first[] = {has_path, has_name, has_name_in_any_case, has_id};
    for (size_t i = 0; i < QD_COUNT_OF(strictest_first); i++) {
        const selection which = {strictest_first[i], wanted};
        if (count_layers(tiled, which) > 0) {
            choose(tiled, which, warnings);
            return QD_OK;
        }
    }
    return QD_FAIL(tiled->error, QD_ERROR_ARGUMENT,
                   "%s: no layer is called \"%.60s\"; the layers are %s", tiled->source->name,
                   wanted, list_layers(tiled, (selection){is_any, wanted}).text);
}

qd_status qd_tiled_choose_layers(qd_tiled *tiled, qd_map_options options,
                                 const qd_tiled_solid *solid) {
    const char *name = tiled->source->name;
    if (count_layers(tiled, all_with(has_content)) == 0) {
        return QD_FAIL_AT(tiled->error, name, tiled->size_line,
                          "the map has no tile layer, and no objects");
    }
    if (options.layers == NULL) {
        return choose_unasked(tiled, solid, options.warnings);
    }
    for (const char *const *wanted = options.layers; *wanted != NULL; wanted++) {
        QD_TRY(choose_named(tiled, *wanted, options.warnings));
    }
    for (const char *const *wanted = options.layers; *wanted != NULL; wanted++) {
        const selection others = {is_passed_over, *wanted};
        if (count_layers(tiled, others) > 0) {
            qd_warn_at(options.warnings, name, 0,
                       "\"%.60s\" fits another layer better, so nothing blocks in %s; add a "
                       "--layer if it should",
                       *wanted, list_layers(tiled, others).text);
        }
    }
    return QD_OK;
}

void qd_tiled_warn_of_parallax(const qd_tiled *tiled, const qd_tiled_layer *layer,
                               qd_warnings warnings) {
    if (layer->placement.has_parallax) {
        qd_warn_at(warnings, tiled->source->name, layer->line,
                   "layer \"%s\" has a parallax factor, but its walls stay still", layer->path);
    }
}
