/* A Tiled map as both of its syntaxes are read: tile layers, in chunks that are still encoded. */
#ifndef QD_IO_MAPS_TILED_H
#define QD_IO_MAPS_TILED_H

#include "base/array.h"
#include "base/number.h"
#include "io/maps/map_costs.h"
#include "io/maps/map_reader.h"
#include "io/text/chars.h"

/* A parsed JSON number takes some twenty times the room of its text. */
#define QD_TILED_JSON_MAX_BYTES (32 * QD_MEGABYTE)

enum {
    QD_TILED_JSON_MAX_PARTS = 2000000,
    QD_TILED_MAX_LAYERS = 10000,
    QD_TILED_MAX_TILESETS = 10000,
    QD_TILED_MAX_GROUP_DEPTH = 64,
    QD_TILED_NAME_SIZE = 256,
    QD_TILED_PATH_SIZE = 1024,
    QD_TILED_WORD_SIZE = 16
};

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
    bool is_object_layer, has_objects;
    bool is_chosen;
    uint32_t first_chunk, chunk_count;
    uint32_t line; /* 0 in JSON, whose parser keeps none */
} qd_tiled_layer;

typedef struct qd_tiled_tileset {
    char name[QD_TILED_NAME_SIZE];
    char file[QD_TILED_PATH_SIZE]; /* empty if the map holds it */
    int64_t first_id;
    qd_vec2 tile_size, offset; /* in pixels; the size is 0 if tiles are drawn to fit the grid */
    bool has_shapes;
    bool has_walls; /* one of its tiles blocks */
} qd_tiled_tileset;

typedef struct qd_tiled {
    qd_memory *memory;
    const qd_source *source;
    qd_error *error;
    bool is_tileset_file; /* and not a map */
    int64_t width, height;
    uint32_t size_line;
    qd_vec2 tile_size;
    bool is_infinite;
    QD_ARRAY(qd_tiled_layer) layers;
    QD_ARRAY(qd_tiled_tileset) tilesets;
    QD_ARRAY(qd_tiled_chunk) chunks;
    QD_ARRAY(char) text; /* of every chunk; ids given in any other plain form are written as CSV */
    char group[QD_TILED_NAME_SIZE]; /* the groups now open, as "group/group/" */
    uint16_t group_starts[QD_TILED_MAX_GROUP_DEPTH];
    qd_tiled_placement group_placements[QD_TILED_MAX_GROUP_DEPTH + 1]; /* by depth */
    uint32_t group_depth;
    const char *latest_key; /* for placing an error in JSON */
} qd_tiled;

/* Each fills a qd_tiled that has only its first four fields set. The first tells the syntax. */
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

static inline qd_tiled_layer *qd_tiled_latest_layer(const qd_tiled *tiled) {
    return &tiled->layers.items[tiled->layers.count - 1];
}

static inline qd_tiled_tileset *qd_tiled_latest_tileset(const qd_tiled *tiled) {
    return &tiled->tilesets.items[tiled->tilesets.count - 1];
}

/* The line on which a JSON string first stands, or 1. */
uint32_t qd_tiled_line_of_string(const qd_tiled *tiled, const char *string);

/* Gets a chunk's tile ids in reading order, with their flags for flipping and turning cleared. */
typedef void qd_tile_id_fn(void *user, int64_t x, int64_t y, uint32_t id);

/* The chunk must be no larger than a map may be. Errors have no place yet. */
qd_status qd_tiled_decode(const qd_tiled *tiled, const qd_tiled_layer *layer,
                          const qd_tiled_chunk *chunk, qd_tile_id_fn *report, void *user);

/* Checks a chunk's size, and takes its tiles from those that may still be decoded. */
qd_status qd_tiled_charge(const qd_tiled *tiled, const qd_tiled_chunk *chunk, int64_t *tiles_left);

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

/* Marks the layers that block as chosen. */
qd_status qd_tiled_choose_layers(qd_tiled *tiled, qd_map_options options);

/* Of what the tilesets say about walls that a tile map cannot hold. It reads their files. */
qd_status qd_tiled_warn_of_tilesets(const qd_tiled *tiled, qd_map_options options);

/* Chooses the layers, and makes the map of them. */
qd_status qd_tiled_make_map(qd_tiled *tiled, qd_map_options options, qd_map_file *file);

#endif
