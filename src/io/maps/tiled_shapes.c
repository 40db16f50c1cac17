/* Where Tiled draws an object, or a tile's collision shapes. */
#include "geom/turn.h"
#include "io/maps/tiled_lookup.h"

enum {
    WORK_FOR_AN_OBJECT = 64,
    QUARTER_TURN = 90 /* degrees */
};

static const double FULL_TURN = 360;

static double radians_of(double degrees) {
    return remainder(degrees, FULL_TURN) * (2 * QD_PI / FULL_TURN);
}

/* Clockwise on the screen, about the object's position. Quarter turns are exact, so that a box
 * stays one. */
static qd_affine place_of(const qd_tiled_object *object) {
    qd_vec2 turn = qd_turn_of(radians_of(object->rotation));
    if (fmod(object->rotation, QUARTER_TURN) == 0) {
        turn = (qd_vec2){round(turn.x), round(turn.y)};
    }
    return (qd_affine){object->position, turn, qd_perpendicular(turn)};
}

/* From the pixels of a tile's image to a box of `size` with its top left corner at the origin. The
 * axes are swapped first, keeping the bottom left corner, and then flipped. The tileset's offset is
 * scaled but never flipped. */
static qd_affine place_of_image(const qd_found_tile *tile, qd_vec2 size) {
    qd_vec2 scale = {size.x / tile->size.x, size.y / tile->size.y};
    if (tile->tileset->keeps_aspect) {
        scale.x = scale.y = qd_min(scale.x, scale.y);
    }
    qd_affine place = qd_affine_scale(scale);
    qd_vec2 centre = qd_scale(size, 0.5);
    if ((tile->gid & QD_TILED_SWAPS_AXES) != 0) {
        place = (qd_affine){{0, 0}, {0, scale.x}, {scale.y, 0}};
        centre = (qd_vec2){size.y / 2, size.y - size.x / 2};
    }
    qd_affine flip = qd_affine_scale((qd_vec2){(tile->gid & QD_TILED_FLIPS_X) != 0 ? -1 : 1,
                                               (tile->gid & QD_TILED_FLIPS_Y) != 0 ? -1 : 1});
    flip.origin = qd_add(centre, qd_multiply(tile->tileset->offset, scale));
    return qd_affine_of(qd_affine_of(flip, place), qd_affine_shift(qd_scale(tile->size, -0.5)));
}

static qd_affine place_of_tile_object(const qd_found_object *found) {
    const qd_vec2 given = found->object.size;
    const qd_vec2 size = {given.x != 0 ? given.x : found->tile.size.x,
                          given.y != 0 ? given.y : found->tile.size.y};
    const qd_affine aligned =
        qd_affine_shift(qd_negate(qd_multiply(size, found->tile.tileset->alignment)));
    return qd_affine_of(qd_affine_of(place_of(&found->object), aligned),
                        place_of_image(&found->tile, size));
}

static qd_status add_figure(qd_tiled_lookup *lookup, const qd_found_object *found,
                            qd_affine outer) {
    const qd_tiled_object *object = &found->object;
    const qd_affine place = qd_affine_of(outer, place_of(object));
    qd_level *level = lookup->level;
    qd_error *error = lookup->error;
    switch (object->figure) {
    case QD_TILED_RECTANGLE:
        return qd_level_add_rectangle(level, place, object->size, error);
    case QD_TILED_ELLIPSE:
        return qd_level_add_ellipse(level, place, object->size, error);
    case QD_TILED_CAPSULE:
        return qd_level_add_capsule(level, place, object->size, error);
    case QD_TILED_POLYGON:
        return qd_level_add_polygon(level, place, found->points, object->points.count, error);
    case QD_TILED_POLYLINE:
        return qd_level_add_polyline(level, place, found->points, object->points.count, error);
    default:
        return QD_OK;
    }
}

static qd_status find_and_judge(qd_tiled_lookup *lookup, const qd_tiled *file,
                                const qd_tiled_object *object, qd_found_object *found,
                                qd_tiled_verdict *verdict) {
    QD_TRY(qd_level_charge(lookup->level, WORK_FOR_AN_OBJECT, lookup->error));
    QD_TRY(qd_tiled_find_object(lookup, file, object, found));
    return qd_tiled_judge(lookup, found->traits, found->trait_count, verdict);
}

/* What a shape says of itself overrules its tile. */
static qd_status add_tile_shapes(qd_tiled_lookup *lookup, const qd_found_tile *tile,
                                 qd_affine place, qd_tiled_verdict of_tile) {
    const qd_tiled_range shapes = tile->tile->shapes;
    for (uint32_t i = 0; of_tile != QD_TILED_OPEN && i < shapes.count; i++) {
        const qd_tiled_object *object = &tile->file->objects.items[shapes.first + i];
        qd_found_object found;
        qd_tiled_verdict verdict;
        qd_status status = find_and_judge(lookup, tile->file, object, &found, &verdict);
        if (status == QD_OK &&
            (verdict == QD_TILED_UNSAID ? of_tile : verdict) == QD_TILED_BLOCKS) {
            status = add_figure(lookup, &found, place);
        }
        QD_TRY(qd_tiled_blame_object(lookup, tile->file, object, status));
    }
    return QD_OK;
}

static qd_status check_grid(const qd_tiled_lookup *lookup) {
    if (qd_min(lookup->map->tile_size.x, lookup->map->tile_size.y) < 1) {
        return QD_FAIL(lookup->error, QD_ERROR_INPUT,
                       "shapes are placed in pixels, so the map needs a tilewidth and a tileheight "
                       "of 1 or more");
    }
    return QD_OK;
}

/* An image stands on the bottom left corner of its cell. */
qd_status qd_tiled_place_tile(qd_tiled_lookup *lookup, const qd_found_tile *tile, qd_vec2 corner,
                              qd_tiled_verdict verdict) {
    QD_TRY(check_grid(lookup));
    const qd_vec2 cell = lookup->map->tile_size;
    const qd_vec2 size = tile->tileset->fits_grid ? cell : tile->size;
    const qd_affine top_left = qd_affine_shift((qd_vec2){corner.x, corner.y + cell.y - size.y});
    return add_tile_shapes(lookup, tile, qd_affine_of(top_left, place_of_image(tile, size)),
                           verdict);
}

static qd_status add_object_shapes(qd_tiled_lookup *lookup, const qd_found_object *found,
                                   qd_affine layer, qd_tiled_verdict verdict) {
    const qd_found_tile *tile = &found->tile;
    if (tile->file == NULL) {
        return verdict == QD_TILED_BLOCKS ? add_figure(lookup, found, layer) : QD_OK;
    }
    const qd_affine place = qd_affine_of(layer, place_of_tile_object(found));
    if (tile->tile->shapes.count > 0) {
        return add_tile_shapes(lookup, tile, place, verdict);
    }
    return verdict == QD_TILED_BLOCKS && !lookup->solid.needs_shapes
               ? qd_level_add_rectangle(lookup->level, place, tile->size, lookup->error)
               : QD_OK;
}

static qd_box bounds_of(const qd_found_object *found, qd_affine layer) {
    const bool is_tile = found->tile.file != NULL;
    const qd_tiled_object *object = &found->object;
    const qd_affine place =
        qd_affine_of(layer, is_tile ? place_of_tile_object(found) : place_of(object));
    if (!is_tile && found->points != NULL) {
        qd_box bounds = QD_BOX_EMPTY;
        for (uint32_t i = 0; i < object->points.count; i++) {
            bounds =
                qd_box_union(bounds, qd_box_of_point(qd_affine_point(place, found->points[i])));
        }
        return bounds;
    }
    const qd_vec2 half = qd_scale(is_tile ? found->tile.size : object->size, 0.5);
    const qd_vec2 a = qd_scale(place.across, half.x);
    const qd_vec2 b = qd_scale(place.down, half.y);
    return qd_box_around(
        qd_affine_point(place, half),
        !is_tile && object->figure == QD_TILED_ELLIPSE
            ? (qd_vec2){qd_length((qd_vec2){a.x, b.x}), qd_length((qd_vec2){a.y, b.y})}
            : (qd_vec2){fabs(a.x) + fabs(b.x), fabs(a.y) + fabs(b.y)});
}

static qd_status list_object(qd_tiled_lookup *lookup, const qd_tiled_layer *layer,
                             const qd_found_object *found) {
    qd_level *level = lookup->level;
    qd_error *error = lookup->error;
    const qd_vec2 offset = layer->placement.offset;
    const qd_level_object object = {.id = found->object.id,
                                    .position = qd_add(found->object.position, offset),
                                    .angle = radians_of(found->object.rotation),
                                    .bounds = bounds_of(found, qd_affine_shift(offset))};
    QD_TRY(qd_level_charge(level, found->object.points.count, error));
    QD_TRY(qd_level_add_object(level, object, error));
    QD_TRY(qd_level_add_text(level, found->name, error));
    QD_TRY(qd_level_add_text(level, qd_tiled_class_of(found->traits, found->trait_count), error));
    QD_TRY(qd_level_add_text(level, layer->path, error));
    for (uint32_t i = 0; i < found->trait_count; i++) {
        const qd_tiled *file = found->traits[i].file;
        const qd_tiled_range range = found->traits[i].traits.properties;
        for (uint32_t k = range.first; k < range.first + range.count; k++) {
            const qd_tiled_property property = file->properties.items[k];
            QD_TRY(qd_level_add_text(level, qd_tiled_string(file, property.name), error));
            QD_TRY(qd_level_add_text(level, qd_tiled_string(file, property.value), error));
        }
    }
    return QD_OK;
}

static qd_status place_object(qd_tiled_lookup *lookup, const qd_tiled_layer *layer,
                              const qd_tiled_object *object, uint32_t *sizeless) {
    qd_level *level = lookup->level;
    qd_found_object found;
    qd_tiled_verdict verdict;
    QD_TRY(check_grid(lookup));
    QD_TRY(find_and_judge(lookup, lookup->map, object, &found, &verdict));
    if (lookup->options.detail == QD_MAP_OBJECTS) {
        QD_TRY(list_object(lookup, layer, &found));
    }
    const bool is_tile = found.tile.file != NULL;
    if (!layer->is_chosen || (is_tile && lookup->solid.has_ids &&
                              (found.tile.id_in_map == 0 ||
                               !qd_tiled_solid_has_id(&lookup->solid, found.tile.id_in_map)))) {
        return QD_OK;
    }
    const uint32_t first = level->shapes.count;
    QD_TRY(add_object_shapes(lookup, &found, qd_affine_shift(layer->placement.offset), verdict));
    for (uint32_t i = first; i < level->shapes.count; i++) {
        level->shapes.items[i].object_id = object->id;
    }
    *sizeless += !is_tile && verdict == QD_TILED_BLOCKS && level->shapes.count == first;
    return QD_OK;
}

static qd_status place_layer(qd_tiled_lookup *lookup, const qd_tiled_layer *layer) {
    const qd_tiled *map = lookup->map;
    const uint32_t first = lookup->level->shapes.count;
    uint32_t sizeless = 0;
    for (uint32_t i = 0; i < layer->objects.count; i++) {
        const qd_tiled_object *object = &map->objects.items[layer->objects.first + i];
        QD_TRY(qd_tiled_blame_object(lookup, map, object,
                                     place_object(lookup, layer, object, &sizeless)));
    }
    if (sizeless > 0) {
        qd_warn_at(lookup->options.warnings, map->source->name, layer->line,
                   "layer \"%s\" has points or text, which block nothing: %s of them", layer->path,
                   qd_number_grouped(sizeless).text);
    }
    if (lookup->level->shapes.count > first) {
        qd_tiled_warn_of_parallax(map, layer, lookup->options.warnings);
    }
    return QD_OK;
}

qd_status qd_tiled_place_objects(qd_tiled_lookup *lookup) {
    for (uint32_t i = 0; i < lookup->map->layers.count; i++) {
        const qd_tiled_layer *layer = &lookup->map->layers.items[i];
        if (layer->is_chosen || lookup->options.detail == QD_MAP_OBJECTS) {
            QD_TRY(place_layer(lookup, layer));
        }
    }
    return QD_OK;
}
