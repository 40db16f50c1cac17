/* A Tiled map, tileset or template as both syntaxes are read. Tile layers are in chunks that are
 * still encoded, and nothing in another file is followed yet. */
#ifndef QD_IO_MAPS_TILED_H
#define QD_IO_MAPS_TILED_H

#include "base/array.h"
#include "base/number.h"
#include "io/maps/map_costs.h"
#include "io/maps/map_reader.h"
#include "io/text/chars.h"

/* A parsed JSON number takes some twenty times the room of its text. */
#define QD_TILED_JSON_MAX_BYTES (32 * QD_MEGABYTE)

/* The top four bits of a gid flip and turn the tile. The lowest of them is for hexagons. */
#define QD_TILED_FLIPS_X 0x80000000U
#define QD_TILED_FLIPS_Y 0x40000000U
#define QD_TILED_SWAPS_AXES 0x20000000U
#define QD_TILED_ID_MASK 0x0fffffffU

enum {
    QD_TILED_JSON_MAX_PARTS = 2000000,
    QD_TILED_MAX_LAYERS = 10000,
    QD_TILED_MAX_TILESETS = 10000,
    QD_TILED_MAX_OBJECTS = 1000000,
    QD_TILED_MAX_POINTS = 4000000,
    QD_TILED_MAX_GROUP_DEPTH = 64,
    QD_TILED_NAME_SIZE = 256,
    QD_TILED_PATH_SIZE = 1024,
    QD_TILED_WORD_SIZE = 16
};

typedef enum qd_tiled_kind {
    QD_TILED_MAP,
    QD_TILED_TILESET,
    QD_TILED_TEMPLATE
} qd_tiled_kind;

/* Also the name of its root in XML. */
static inline const char *qd_tiled_kind_name(qd_tiled_kind kind) {
    return kind == QD_TILED_MAP ? "map" : kind == QD_TILED_TILESET ? "tileset" : "template";
}

/* Items in a row, in one of a file's arrays. */
typedef struct qd_tiled_range {
    uint32_t first, count;
} qd_tiled_range;

/* Of an object or a tile. Here and below, text is a number for qd_tiled_string. */
typedef struct qd_tiled_traits {
    uint32_t class_name;
    qd_tiled_range properties;
} qd_tiled_traits;

typedef struct qd_tiled_property {
    uint32_t name, value;
} qd_tiled_property;

typedef enum qd_tiled_figure {
    QD_TILED_RECTANGLE, /* unless it says otherwise */
    QD_TILED_ELLIPSE,
    QD_TILED_CAPSULE,
    QD_TILED_POLYGON,
    QD_TILED_POLYLINE,
    QD_TILED_POINT,
    QD_TILED_TEXT
} qd_tiled_figure;

typedef struct qd_tiled_object {
    qd_vec2 position, size;
    double rotation; /* in degrees */
    uint32_t id, gid, line;
    uint32_t name, template_file;
    uint32_t fault; /* the message, if it could not be read */
    qd_tiled_traits traits;
    qd_tiled_figure figure;
    qd_tiled_range points;
    bool has_width, has_height, has_rotation;
} qd_tiled_object;

typedef struct qd_tiled_tile {
    int64_t id;   /* within its tileset */
    qd_vec2 size; /* 0 unless it has an image of its own */
    qd_tiled_traits traits;
    qd_tiled_range shapes; /* objects */
} qd_tiled_tile;

/* A finite map's layer is one chunk. */
typedef struct qd_tiled_chunk {
    int64_t x, y, width, height;
    uint32_t text_begin, text_end;
} qd_tiled_chunk;

/* What a layer has together with the groups that hold it. */
typedef struct qd_tiled_placement {
    qd_vec2 offset; /* in pixels */
    bool is_hidden, has_parallax;
} qd_tiled_placement;

typedef struct qd_tiled_layer {
    char path[QD_TILED_NAME_SIZE];        /* "group/group/name" */
    uint32_t name_offset;                 /* where in that its own name starts */
    char encoding[QD_TILED_WORD_SIZE];    /* empty means csv */
    char compression[QD_TILED_WORD_SIZE]; /* may be empty */
    int64_t id;                           /* 0 if it has none */
    qd_tiled_placement placement;
    qd_tiled_chunk area; /* of a tile layer */
    qd_tiled_range objects;
    bool is_object_layer, is_chosen;
    uint32_t first_chunk, chunk_count;
    uint32_t line; /* 0 in JSON, whose parser keeps none */
} qd_tiled_layer;

typedef struct qd_tiled_tileset {
    char name[QD_TILED_NAME_SIZE];
    char file[QD_TILED_PATH_SIZE]; /* empty if the map holds it */
    int64_t first_id;
    qd_vec2 tile_size, offset; /* in pixels */
    qd_vec2 alignment;         /* of a tile object's position, from 0,0 at its top left to 1,1 */
    bool fits_grid, keeps_aspect;
    qd_tiled_range tiles; /* those that it says something about */

    /* Set as the map is made. */
    const struct qd_tiled *contents; /* of its file */
    int64_t first_id_in_map;         /* for a template's; 0 if the map has no such tileset */
    bool is_unreadable, has_walls;
} qd_tiled_tileset;

typedef struct qd_tiled {
    qd_memory *memory;
    const qd_source *source;
    qd_error *error;
    qd_tiled_kind kind;
    int64_t width, height;
    uint32_t size_line;
    qd_vec2 tile_size;
    bool is_infinite;
    QD_ARRAY(qd_tiled_layer) layers;
    QD_ARRAY(qd_tiled_tileset) tilesets;
    QD_ARRAY(qd_tiled_tile) tiles;
    QD_ARRAY(qd_tiled_object) objects;
    qd_tiled_range template_objects;
    QD_ARRAY(qd_vec2) points;
    QD_ARRAY(qd_tiled_property) properties;
    QD_ARRAY(char) strings;
    QD_ARRAY(qd_tiled_chunk) chunks;
    QD_ARRAY(char) text; /* of every chunk; ids given in any other plain form are written as CSV */
    char group[QD_TILED_NAME_SIZE]; /* the groups now open, as "group/group/" */
    uint16_t group_starts[QD_TILED_MAX_GROUP_DEPTH];
    qd_tiled_placement group_placements[QD_TILED_MAX_GROUP_DEPTH + 1]; /* by depth */
    uint32_t group_depth;
    const char *latest_key;                /* for placing an error in JSON */
    uint32_t counted_bytes, counted_lines; /* likewise */
} qd_tiled;

/* Each fills a qd_tiled that has only its first four fields set. The first tells the syntax, and
 * sorts. The error is not NULL, and may be written even on success. */
qd_status qd_tiled_read(qd_tiled *tiled);
qd_status qd_tiled_read_xml(qd_tiled *tiled);
qd_status qd_tiled_read_json(qd_tiled *tiled);
void qd_tiled_free(qd_tiled *tiled);

/* An XML element or a JSON object, whose attributes have the same names in both. */
typedef struct qd_tiled_element {
    const void *self;
    /* NULL if it is absent. The text may be put in `spare`. */
    const char *(*attribute)(const void *self, const char *key, qd_number_text *spare);
    uint32_t line; /* 0 in JSON */
} qd_tiled_element;

/* For the two syntaxes. What belongs to a tileset, a layer or a chunk goes to the latest one.
 * Errors have no place yet. */
qd_status qd_tiled_set_map(qd_tiled *tiled, qd_tiled_element map);
qd_status qd_tiled_add_tileset(qd_tiled *tiled, qd_tiled_element tileset);
qd_status qd_tiled_set_tile_offset(qd_tiled *tiled, qd_tiled_element offset);
qd_status qd_tiled_open_group(qd_tiled *tiled, qd_tiled_element group);
void qd_tiled_close_group(qd_tiled *tiled);
qd_status qd_tiled_add_layer(qd_tiled *tiled, qd_tiled_element element, bool is_object_layer);
void qd_tiled_set_encoding(qd_tiled *tiled, qd_tiled_element data);
/* With no element, the chunk is the whole layer. */
qd_status qd_tiled_add_chunk(qd_tiled *tiled, const qd_tiled_element *element);
qd_status qd_tiled_add_text(qd_tiled *tiled, const char *text, size_t size);
/* `id` counts if the element has none. */
qd_status qd_tiled_add_tile(qd_tiled *tiled, qd_tiled_element element, int64_t id);
qd_status qd_tiled_set_tile_image(qd_tiled *tiled, qd_tiled_element image);
qd_status qd_tiled_add_object(qd_tiled *tiled, qd_tiled_element element, qd_tiled_range *among);
/* Passes over a name that is no figure's. True if points should follow. */
bool qd_tiled_set_figure(qd_tiled *tiled, const char *name);
qd_status qd_tiled_add_point(qd_tiled *tiled, qd_chars x, qd_chars y);
/* Of the latest tile or object. Either text may be NULL. The second call adds to the value. */
qd_status qd_tiled_add_property(qd_tiled *tiled, bool is_of_tile, const char *name,
                                const char *value);
qd_status qd_tiled_add_property_text(qd_tiled *tiled, const char *text, size_t size);

/* The first three leave the value alone if the attribute is absent. */
qd_status qd_tiled_read_whole(qd_tiled *tiled, qd_tiled_element element, const char *key,
                              int64_t *value);
qd_status qd_tiled_read_real(qd_tiled *tiled, qd_tiled_element element, const char *key,
                             double *value);
qd_status qd_tiled_read_pair(qd_tiled *tiled, qd_tiled_element element, const char *x,
                             const char *y, qd_vec2 *pair);
qd_status qd_tiled_parse_real(qd_tiled *tiled, qd_chars text, const char *what, double *value);

/* Puts the tilesets, and the tiles of each, in order of id, as the next two need. */
void qd_tiled_sort_tiles(qd_tiled *tiled);
/* NULL if the id is below every tileset's first. */
qd_tiled_tileset *qd_tiled_tileset_of(const qd_tiled *tiled, uint32_t id);
/* By the id within the tileset. All zero if that says nothing of it. */
const qd_tiled_tile *qd_tiled_tile_of(const qd_tiled *tiled, const qd_tiled_tileset *tileset,
                                      int64_t id);

/* 0 is the empty text, and any other number a place in `strings`, from 1. */
static inline const char *qd_tiled_string(const qd_tiled *tiled, uint32_t string) {
    return string != 0 ? tiled->strings.items + string - 1 : "";
}

static inline qd_tiled_tile *qd_tiled_latest_tile(const qd_tiled *tiled) {
    return &tiled->tiles.items[tiled->tiles.count - 1];
}

static inline qd_tiled_layer *qd_tiled_latest_layer(const qd_tiled *tiled) {
    return &tiled->layers.items[tiled->layers.count - 1];
}

static inline qd_tiled_tileset *qd_tiled_latest_tileset(const qd_tiled *tiled) {
    return &tiled->tilesets.items[tiled->tilesets.count - 1];
}

/* The line on which a JSON string first stands, or 1. */
uint32_t qd_tiled_line_of_string(const qd_tiled *tiled, const char *string);

/* Gets a chunk's gids in reading order. */
typedef void qd_tile_id_fn(void *user, int64_t x, int64_t y, uint32_t gid);

/* The chunk must be no larger than a map may be. Errors have no place yet. */
qd_status qd_tiled_decode(const qd_tiled *tiled, const qd_tiled_layer *layer,
                          const qd_tiled_chunk *chunk, qd_tile_id_fn *report, void *user);

/* Holds the chosen layers, or all, to the limits. It must come before any of them is decoded. */
qd_status qd_tiled_check_sizes(const qd_tiled *tiled, bool of_every_layer);

/* Puts the layer's place before the message of a call that failed, and gives its status. */
qd_status qd_tiled_blame_layer(const qd_tiled *tiled, const qd_tiled_layer *layer,
                               qd_status status);

typedef struct qd_tiled_shift {
    int64_t x, y;
} qd_tiled_shift;

/* A layer's offset, to the nearest whole tiles. */
qd_tiled_shift qd_tiled_shift_of(const qd_tiled *tiled, const qd_tiled_layer *layer);

/* `extent` is where the map lies among Tiled's tiles. Its walls must be there already. */
qd_status qd_tiled_set_costs(const qd_tiled *tiled, qd_tiled_chunk extent, qd_map_options options,
                             qd_tilemap *map);

/* Chooses the layers, and makes the map of them. */
qd_status qd_tiled_make_map(qd_tiled *tiled, qd_map_options options, qd_map_file *file);

#endif
