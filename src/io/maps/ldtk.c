/* Finding the level that the user means, in an LDtk project or in the file that it names. */
#include "io/maps/ldtk.h"

#include "base/number.h"
#include "base/os/file.h"
#include "base/text.h"
#include "io/text/file_name.h"
#include "io/text/json_scan.h"

#include <string.h>
#include <strings.h>

enum {
    NAME_SIZE = 256
};

bool qd_ldtk_is_source(const qd_source *source) {
    const char *start = qd_json_past_spaces(source->text);
    return qd_file_name_has_extension(source->name, ".ldtk") ||
           qd_file_name_has_extension(source->name, ".ldtkl") ||
           qd_json_find_member(start, "jsonVersion") != NULL ||
           qd_json_find_member(start, "layerInstances") != NULL;
}

/* The most values that are parsed at one time: those of an item of `list`, which may be NULL, with
 * all that is outside it. Marks inside strings are counted too, which errs on the safe side. */
static size_t most_values(const char *text, const char *list) {
    const char *list_end = list != NULL ? qd_json_past_value(list) : NULL;
    const char *item_end = NULL;
    size_t outside = 0;
    size_t in_item = 0;
    size_t most = 0;
    for (const char *c = text; *c != '\0'; c++) {
        const bool is_value = *c == ',' || *c == '[' || *c == '{';
        if (list == NULL || c <= list || c >= list_end) {
            outside += is_value;
            continue;
        }
        if (item_end == NULL || c >= item_end) {
            item_end = qd_json_past_value(c);
            in_item = 0;
        }
        in_item += is_value;
        most = in_item > most ? in_item : most;
    }
    return outside + most;
}

/* Levels, or worlds of them, are parsed one at a time. */
static qd_json open_document(qd_json_document *document, qd_memory *memory) {
    const char *start = qd_json_past_spaces(document->source->text);
    const char *worlds = qd_json_find_member(start, "worlds");
    const char *first_world = worlds != NULL ? qd_json_find_item(worlds, 0) : NULL;
    document->long_key = first_world != NULL && *first_world == '{' ? "worlds" : "levels";
    const char *list = qd_json_find_member(start, document->long_key);
    if (most_values(start, list != NULL && *list == '[' ? list : NULL) > QD_LDTK_MAX_JSON_VALUES) {
        document->status =
            QD_FAIL(document->error, QD_ERROR_LIMIT,
                    "%s: more than %s JSON values in one level or world, the limit for LDtk",
                    document->source->name, qd_number_grouped(QD_LDTK_MAX_JSON_VALUES).text);
        return (qd_json){.document = document};
    }
    return qd_json_open(document, memory);
}

typedef enum fit {
    NO_FIT,
    FITS_IN_ANY_CASE,
    FITS
} fit;

typedef struct level_search {
    const char *wanted;   /* NULL fits every level */
    const qd_json *world; /* that is being searched, or NULL */
    qd_text names;
    uint32_t count, listed;
    /* The first of the levels that fit best. */
    fit best;
    uint32_t best_count;
    json_t *value; /* a reference of its own, since a long list's items do not last */
    size_t index, world_index;
    bool is_in_world;
} level_search;

static fit fit_of(const char *wanted, const char *name, const char *path, const char *iid) {
    if (wanted == NULL || strcmp(wanted, name) == 0 || strcmp(wanted, path) == 0 ||
        strcmp(wanted, iid) == 0) {
        return FITS;
    }
    return strcasecmp(wanted, name) == 0 || strcasecmp(wanted, path) == 0 ? FITS_IN_ANY_CASE
                                                                          : NO_FIT;
}

static void visit_level(void *user, const qd_json *level) {
    level_search *search = user;
    qd_json_require(level, "identifier");
    const char *name = qd_json_text(level, "identifier", "");
    char path[NAME_SIZE];
    qd_text text = qd_text_over(path, sizeof path);
    if (search->world != NULL) {
        qd_text_add(&text, "%s/", qd_json_text(search->world, "identifier", ""));
    }
    qd_text_add(&text, "%s", name);
    if (search->names.length < QD_LDTK_LISTED_BYTES) {
        qd_text_add(&search->names, "%s\"%s\"", search->listed++ > 0 ? ", " : "", path);
    }
    search->count++;
    const fit found = fit_of(search->wanted, name, path, qd_json_text(level, "iid", name));
    if (found > search->best) {
        json_decref(search->value);
        search->value = json_incref(level->value);
        search->best = found;
        search->best_count = 0;
        search->index = level->index;
        search->is_in_world = search->world != NULL;
        search->world_index = search->is_in_world ? search->world->index : 0;
    }
    search->best_count += found == search->best && found != NO_FIT;
}

static void visit_world(void *user, const qd_json *world) {
    level_search *search = user;
    const qd_json levels = qd_json_member(world, "levels");
    search->world = world;
    qd_json_each(&levels, visit_level, search);
    search->world = NULL;
}

static qd_status find_level(const qd_json *root, qd_map_options options, level_search *search) {
    const qd_json worlds = qd_json_member(root, "worlds");
    const qd_json levels = qd_json_member(root, "levels");
    qd_json_each(&worlds, visit_world, search);
    qd_json_each(&levels, visit_level, search);
    if (qd_json_has(root, "layerInstances")) {
        visit_level(search, root);
    }
    if (search->count == 0) {
        qd_json_refuse(root, "there is no level; an LDtk project has a list of \"levels\"");
    }
    QD_TRY(qd_json_status(root));
    if (search->listed < search->count) {
        qd_text_add(&search->names, " and %u more", search->count - search->listed);
    }
    qd_error *error = root->document->error;
    const char *file = root->document->source->name;
    const char *names = search->names.buffer;
    if (search->best_count == 1) {
        return QD_OK;
    }
    if (search->wanted != NULL) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT,
                       "%s: %s level is called \"%.60s\"; the levels are %s", file,
                       search->best_count == 0 ? "no" : "more than one", search->wanted, names);
    }
    if (!options.may_take_first_level) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT,
                       "%s: there are %u levels; use --level to name one: %s", file, search->count,
                       names);
    }
    qd_warn_at(options.warnings, file, 0,
               "this is the first of %u levels, and --level names another: %s", search->count,
               names);
    return QD_OK;
}

static qd_status read_level_file(const qd_json *place, const json_t *definitions,
                                 qd_map_options options, qd_memory *memory, qd_map_file *file) {
    qd_error *error = place->document->error;
    const char *name = json_string_value(place->value);
    char path[QD_PATH_SIZE];
    /* Standard input, a pipe or a device could keep the reader waiting. */
    if (!qd_file_name_beside(path, sizeof path, place->document->source->name, name) ||
        strcmp(path, "-") == 0 || !qd_file_at(path).is_regular) {
        qd_json_blame(place, QD_FAIL(error, QD_ERROR_SYSTEM,
                                     "there is no file \"%.200s\", which should hold this level; "
                                     "the path starts at the project's folder",
                                     name));
        return qd_json_status(place);
    }
    if (options.on_read != NULL) {
        QD_TRY(options.on_read(path, false, error));
    }
    qd_source source;
    QD_TRY(qd_source_read(memory, path, QD_MAP_MAX_BYTES, &source, error));
    qd_json_document document = {.source = &source, .error = error};
    const qd_json level = open_document(&document, memory);
    const qd_status status = qd_ldtk_make_map(&level, definitions, options, memory, file);
    qd_json_close(&document);
    qd_source_free(memory, &source);
    return status;
}

static qd_status read_level(const qd_json *root, const level_search *search, qd_map_options options,
                            qd_memory *memory, qd_map_file *file) {
    const qd_json worlds = qd_json_member(root, "worlds");
    const qd_json world = qd_json_item(&worlds, search->world_index);
    const qd_json levels = qd_json_member(search->is_in_world ? &world : root, "levels");
    qd_json level = search->value == root->value ? *root : qd_json_item(&levels, search->index);
    level.value = search->value;
    const json_t *definitions = json_object_get(json_object_get(root->value, "defs"), "layers");
    const qd_json own_file = qd_json_member(&level, "externalRelPath");
    return json_is_string(own_file.value) &&
                   !json_is_array(json_object_get(level.value, "layerInstances"))
               ? read_level_file(&own_file, definitions, options, memory, file)
               : qd_ldtk_make_map(&level, definitions, options, memory, file);
}

qd_status qd_ldtk_parse(const qd_source *source, qd_map_options options, qd_memory *memory,
                        qd_map_file *file, qd_error *error) {
    qd_json_document document = {.source = source, .error = error};
    const qd_json root = open_document(&document, memory);
    char names[QD_MESSAGE_SIZE];
    level_search search = {.wanted = options.level, .names = qd_text_over(names, sizeof names)};
    qd_status status = find_level(&root, options, &search);
    if (status == QD_OK) {
        status = read_level(&root, &search, options, memory, file);
    }
    json_decref(search.value);
    qd_json_close(&document);
    return status;
}
