/* Following a Tiled map's ids and templates into other files, and placing what is found. */
#ifndef QD_IO_MAPS_TILED_LOOKUP_H
#define QD_IO_MAPS_TILED_LOOKUP_H

#include "io/maps/level.h"
#include "io/maps/tiled.h"

enum {
    QD_TILED_MAX_FILES = 10000,
    QD_TILED_MAX_TEMPLATE_DEPTH = 8,
    QD_TILED_MAX_ID_RANGES = 256
};

/* What --solid asks for. */
typedef struct qd_tiled_solid {
    qd_id_range ranges[QD_TILED_MAX_ID_RANGES];
    uint32_t range_count;
    qd_chars name, value; /* of a property; both NULL if it asks for none */
    bool has_ids, needs_shapes;
} qd_tiled_solid;

/* Tilesets and templates are read when first needed, and once. */
typedef struct qd_tiled_lookup {
    qd_tiled *map;
    qd_map_options options;
    qd_tiled_solid solid;
    qd_level *level; /* gets the shapes and objects */
    qd_error *error;
    QD_ARRAY(struct qd_tiled_file *) files;
    uint64_t bytes_read;
    bool is_refused; /* by `on_read`, which is never passed over */
} qd_tiled_lookup;

void qd_tiled_lookup_free(qd_tiled_lookup *lookup);

typedef struct qd_found_tile {
    const qd_tiled *file; /* that holds the next two; NULL if the id is in no tileset */
    const qd_tiled_tileset *tileset;
    const qd_tiled_tile *tile;
    uint32_t gid;      /* with its flags */
    int64_t id_in_map; /* 0 for a tile of a tileset that only a template has */
    qd_vec2 size;      /* of its image */
} qd_found_tile;

/* `gid` counts by the tilesets of `user`, which is the map or a template. */
qd_status qd_tiled_find_tile(qd_tiled_lookup *lookup, const qd_tiled *user, uint32_t gid,
                             qd_found_tile *found);

typedef struct qd_found_traits {
    const qd_tiled *file;
    qd_tiled_traits traits;
} qd_found_traits;

/* An object with what it inherits. */
typedef struct qd_found_object {
    qd_tiled_object object;
    const char *name;
    const qd_vec2 *points;
    qd_found_tile tile; /* if the object has a gid */
    /* Its own, its templates' and its tile's. The first to have a class or a property decides. */
    qd_found_traits traits[QD_TILED_MAX_TEMPLATE_DEPTH + 2];
    uint32_t trait_count;
} qd_found_object;

/* Errors lack the object's own place. */
qd_status qd_tiled_find_object(qd_tiled_lookup *lookup, const qd_tiled *file,
                               const qd_tiled_object *object, qd_found_object *found);
/* Puts that place before the message of a call that failed, and gives its status. */
qd_status qd_tiled_blame_object(const qd_tiled_lookup *lookup, const qd_tiled *file,
                                const qd_tiled_object *object, qd_status status);

/* Empty if there is none. */
const char *qd_tiled_class_of(const qd_found_traits *traits, uint32_t count);

qd_status qd_tiled_solid_parse(const char *text, qd_tiled_solid *solid, qd_error *error);
bool qd_tiled_solid_has_id(const qd_tiled_solid *solid, int64_t id);

/* Whether it cannot be answered without the tilesets. */
static inline bool qd_tiled_solid_needs_tiles(const qd_tiled_solid *solid) {
    return solid->name.begin != NULL || solid->needs_shapes;
}

/* Marks the layers that block as chosen. */
qd_status qd_tiled_choose_layers(qd_tiled *tiled, qd_map_options options,
                                 const qd_tiled_solid *solid);

/* For a layer in which something blocks. */
void qd_tiled_warn_of_parallax(const qd_tiled *tiled, const qd_tiled_layer *layer,
                               qd_warnings warnings);

typedef enum qd_tiled_verdict {
    QD_TILED_UNSAID, /* it lacks the property that is asked for */
    QD_TILED_BLOCKS,
    QD_TILED_OPEN
} qd_tiled_verdict;

/* By its class and properties. Everything blocks unless a property is asked for. */
qd_status qd_tiled_judge(qd_tiled_lookup *lookup, const qd_found_traits *traits, uint32_t count,
                         qd_tiled_verdict *verdict);

/* Adds the collision shapes of a tile whose cell has its top left corner at `corner`. Unless the
 * tile is judged to block, only those that do so themselves. */
qd_status qd_tiled_place_tile(qd_tiled_lookup *lookup, const qd_found_tile *tile, qd_vec2 corner,
                              qd_tiled_verdict verdict);

/* Adds the shapes of the chosen object layers, and if they are wanted, the objects of all. */
qd_status qd_tiled_place_objects(qd_tiled_lookup *lookup);

#endif
