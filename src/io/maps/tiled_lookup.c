#include "io/maps/tiled_lookup.h"

#include "base/os/file.h"
#include "io/text/file_name.h"

#include <string.h>

enum {
    WORK_TO_COMPARE_PATHS = 16,
    WORK_TO_FIND_A_FILE = 1024
};

typedef struct qd_tiled_file {
    qd_tiled tiled;
    qd_source source; /* only its name outlasts the reading */
    qd_file_facts facts;
    char path[];
} qd_tiled_file;

static void free_file(qd_memory *memory, qd_tiled_file *file) {
    qd_tiled_free(&file->tiled);
    qd_free(memory, file);
}

void qd_tiled_lookup_free(qd_tiled_lookup *lookup) {
    for (uint32_t i = 0; i < lookup->files.count; i++) {
        free_file(lookup->map->memory, lookup->files.items[i]);
    }
    QD_ARRAY_FREE(lookup->map->memory, &lookup->files);
}

static qd_status read_file(qd_tiled_lookup *lookup, qd_tiled_file *file) {
    qd_memory *memory = lookup->map->memory;
    qd_error *error = lookup->error;
    /* Standard input, a pipe or a device could keep the reader waiting. */
    if (strcmp(file->path, "-") == 0 || !file->facts.is_regular) {
        return QD_FAIL(error, QD_ERROR_SYSTEM, "there is no such file");
    }
    if (lookup->files.count == QD_TILED_MAX_FILES ||
        file->facts.size > QD_MAP_MAX_BYTES - lookup->bytes_read) {
        return QD_FAIL(error, QD_ERROR_LIMIT,
                       "the tilesets and templates pass the limit of %d files or %d MB in all",
                       QD_TILED_MAX_FILES, (int)(QD_MAP_MAX_BYTES / QD_MEGABYTE));
    }
    lookup->bytes_read += file->facts.size;
    if (lookup->options.on_read != NULL) {
        const qd_status status = lookup->options.on_read(file->path, false, error);
        lookup->is_refused |= status != QD_OK;
        QD_TRY(status);
    }
    QD_TRY(qd_source_read(memory, file->path, QD_MAP_MAX_BYTES, &file->source, error));
    const qd_status status = qd_tiled_read(&file->tiled);
    qd_source_free(memory, &file->source);
    file->source.name = file->path;
    QD_TRY(status);
    return QD_ARRAY_PUSH(memory, &lookup->files, file) ? QD_OK : QD_FAIL_MEMORY(error);
}

static qd_status open_path(qd_tiled_lookup *lookup, const char *path, qd_tiled_kind kind,
                           qd_tiled_file **found) {
    qd_memory *memory = lookup->map->memory;
    QD_TRY(qd_level_charge(lookup->level, (uint64_t)lookup->files.count * WORK_TO_COMPARE_PATHS,
                           lookup->error));
    for (uint32_t i = 0; i < lookup->files.count; i++) {
        *found = lookup->files.items[i];
        if ((*found)->tiled.kind == kind && strcmp((*found)->path, path) == 0) {
            return QD_OK;
        }
    }
    const size_t size = strlen(path) + 1;
    qd_tiled_file *file = qd_allocate(memory, 1, sizeof *file + size);
    if (file == NULL) {
        return QD_FAIL_MEMORY(lookup->error);
    }
    memcpy(file->path, path, size);
    file->facts = qd_file_at(path);
    file->tiled =
        (qd_tiled){.memory = memory, .source = &file->source, .error = lookup->error, .kind = kind};
    const qd_status status = read_file(lookup, file);
    if (status != QD_OK) {
        free_file(memory, file);
        return status;
    }
    *found = file;
    return QD_OK;
}

/* `name` is relative to `user`. */
static qd_status open_file(qd_tiled_lookup *lookup, const qd_tiled *user, const char *name,
                           qd_tiled_kind kind, qd_tiled_file **found) {
    char path[QD_PATH_SIZE];
    if (!qd_file_name_beside(path, sizeof path, user->source->name, name)) {
        return QD_FAIL(lookup->error, QD_ERROR_SYSTEM, "the path of a %s is too long",
                       qd_tiled_kind_name(kind));
    }
    const qd_status status = open_path(lookup, path, kind, found);
    if (status != QD_OK) {
        qd_error_prefix(lookup->error, "%s \"%.200s\": ", qd_tiled_kind_name(kind), name);
    }
    return status;
}

/* A template numbers its tiles by a tileset of its own, and --solid by the map's. */
static qd_status match_with_map(qd_tiled_lookup *lookup, qd_file_facts facts,
                                qd_tiled_tileset *entry) {
    const qd_tiled *map = lookup->map;
    for (uint32_t i = 0; i < map->tilesets.count; i++) {
        char path[QD_PATH_SIZE];
        QD_TRY(qd_level_charge(lookup->level, WORK_TO_FIND_A_FILE, lookup->error));
        if (qd_file_name_beside(path, sizeof path, map->source->name,
                                map->tilesets.items[i].file) &&
            qd_file_is_same(facts, qd_file_at(path))) {
            entry->first_id_in_map = map->tilesets.items[i].first_id;
        }
    }
    return QD_OK;
}

qd_status qd_tiled_find_tile(qd_tiled_lookup *lookup, const qd_tiled *user, uint32_t gid,
                             qd_found_tile *found) {
    const uint32_t id = gid & QD_TILED_ID_MASK;
    qd_tiled_tileset *entry = qd_tiled_tileset_of(user, id);
    *found = (qd_found_tile){.gid = gid};
    if (entry == NULL) {
        return QD_OK;
    }
    if (entry->file[0] != '\0' && entry->contents == NULL) {
        qd_tiled_file *file;
        QD_TRY(open_file(lookup, user, entry->file, QD_TILED_TILESET, &file));
        entry->contents = &file->tiled;
        if (user != lookup->map && lookup->solid.has_ids) {
            QD_TRY(match_with_map(lookup, file->facts, entry));
        }
    }
    const int64_t first = user == lookup->map ? entry->first_id : entry->first_id_in_map;
    found->id_in_map = first != 0 ? first + (id - entry->first_id) : 0;
    found->file = entry->contents != NULL ? entry->contents : user;
    found->tileset = entry->contents != NULL ? qd_tiled_latest_tileset(entry->contents) : entry;
    found->tile = qd_tiled_tile_of(found->file, found->tileset, id - entry->first_id);
    const qd_vec2 sizes[] = {found->tile->size, found->tileset->tile_size, lookup->map->tile_size};
    for (size_t i = 0; i < QD_COUNT_OF(sizes) && qd_min(found->size.x, found->size.y) < 1; i++) {
        found->size = sizes[i];
    }
    return QD_OK;
}

/* Fills in what `found` has left unsaid. */
static qd_status inherit(qd_tiled_lookup *lookup, const qd_tiled *file, const qd_tiled_object *from,
                         qd_found_object *found) {
    if (from->fault != 0) {
        return QD_FAIL(lookup->error, QD_ERROR_INPUT, "%s", qd_tiled_string(file, from->fault));
    }
    qd_tiled_object *object = &found->object;
    found->traits[found->trait_count++] = (qd_found_traits){file, from->traits};
    found->name = found->name[0] != '\0' ? found->name : qd_tiled_string(file, from->name);
    object->size.x = object->has_width ? object->size.x : from->size.x;
    object->size.y = object->has_height ? object->size.y : from->size.y;
    object->rotation = object->has_rotation ? object->rotation : from->rotation;
    object->has_width |= from->has_width;
    object->has_height |= from->has_height;
    object->has_rotation |= from->has_rotation;
    if (object->figure == QD_TILED_RECTANGLE) {
        object->figure = from->figure;
        object->points = from->points;
        found->points = from->points.count > 0 ? &file->points.items[from->points.first] : NULL;
    }
    if (object->gid != 0 || (from->gid & QD_TILED_ID_MASK) == 0) {
        return QD_OK;
    }
    object->gid = from->gid;
    QD_TRY(qd_tiled_find_tile(lookup, file, from->gid, &found->tile));
    return found->tile.file != NULL ? QD_OK
                                    : QD_FAIL(lookup->error, QD_ERROR_INPUT,
                                              "its tile, %u, is in none of the file's tilesets",
                                              from->gid & QD_TILED_ID_MASK);
}

/* The templates that led to an object, the latest first. */
typedef struct template_chain {
    const qd_tiled_file *file;
    const struct template_chain *earlier;
} template_chain;

static qd_status follow(qd_tiled_lookup *lookup, const qd_tiled *file, const qd_tiled_object *from,
                        const template_chain *chain, qd_found_object *found) {
    QD_TRY(inherit(lookup, file, from, found));
    if (from->template_file == 0) {
        return QD_OK;
    }
    const char *name = qd_tiled_string(file, from->template_file);
    qd_tiled_file *next;
    QD_TRY(open_file(lookup, file, name, QD_TILED_TEMPLATE, &next));
    for (const template_chain *link = chain; link != NULL; link = link->earlier) {
        if (qd_file_is_same(link->file->facts, next->facts)) {
            return QD_FAIL(lookup->error, QD_ERROR_INPUT,
                           "template \"%.200s\" includes itself; take \"template\" off this object",
                           name);
        }
    }
    if (found->trait_count > QD_TILED_MAX_TEMPLATE_DEPTH) {
        return QD_FAIL(lookup->error, QD_ERROR_LIMIT, "templates are nested past the limit of %d",
                       QD_TILED_MAX_TEMPLATE_DEPTH);
    }
    if (next->tiled.template_objects.count == 0) {
        return QD_FAIL_AT(lookup->error, next->path, 1, "the template holds no object");
    }
    const qd_tiled_object *base = &next->tiled.objects.items[next->tiled.template_objects.first];
    const qd_status status =
        follow(lookup, &next->tiled, base, &(template_chain){next, chain}, found);
    return qd_error_at(lookup->error, next->path, base->line, status);
}

qd_status qd_tiled_find_object(qd_tiled_lookup *lookup, const qd_tiled *file,
                               const qd_tiled_object *object, qd_found_object *found) {
    *found =
        (qd_found_object){.object = {.id = object->id, .position = object->position}, .name = ""};
    QD_TRY(follow(lookup, file, object, NULL, found));
    if (found->tile.file != NULL) {
        found->traits[found->trait_count++] =
            (qd_found_traits){found->tile.file, found->tile.tile->traits};
    }
    return QD_OK;
}

qd_status qd_tiled_blame_object(const qd_tiled_lookup *lookup, const qd_tiled *file,
                                const qd_tiled_object *object, qd_status status) {
    if (status != QD_OK && object->id != 0) {
        qd_error_prefix(lookup->error, "object %u: ", object->id);
    }
    return qd_error_at(lookup->error, file->source->name, object->line, status);
}

const char *qd_tiled_class_of(const qd_found_traits *traits, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (traits[i].traits.class_name != 0) {
            return qd_tiled_string(traits[i].file, traits[i].traits.class_name);
        }
    }
    return "";
}
