/* A Tiled map as both of its syntaxes are read: tile layers, in chunks that are still encoded. */
#ifndef QD_IO_TILED_H
#define QD_IO_TILED_H

#include "base/array.h"
#include "io/chars.h"
#include "io/map_reader.h"

/* A parsed JSON number takes some twenty times the room of its text. */
#define QD_TILED_JSON_MAX_BYTES (32 * QD_MEGABYTE)

enum {
    QD_TILED_JSON_MAX_PARTS = 2000000,
    QD_TILED_MAX_LAYERS = 10000,
    QD_TILED_MAX_GROUP_DEPTH = 64,
    QD_TILED_NAME_SIZE = 256,
    QD_TILED_WORD_SIZE = 16
};

/* A finite map's layer is one chunk. */
typedef struct qd_tiled_chunk {
    int64_t x, y, width, height;
    uint32_t text_begin, text_end;
} qd_tiled_chunk;

typedef struct qd_tiled_layer {
    char path[QD_TILED_NAME_SIZE];        /* "group/group/name" */
    uint32_t name_offset;                 /* where in that its own name starts */
    char encoding[QD_TILED_WORD_SIZE];    /* empty means csv */
    char compression[QD_TILED_WORD_SIZE]; /* may be empty */
    uint32_t first_chunk, chunk_count;
    uint32_t line; /* 0 in JSON, whose parser keeps none */
} qd_tiled_layer;

typedef struct qd_tiled {
    qd_memory *memory;
    const qd_source *source;
    qd_error *error;
    int64_t width, height;
    uint32_t size_line;
    qd_vec2 tile_size;
    bool is_infinite;
    QD_ARRAY(qd_tiled_layer) layers;
    QD_ARRAY(qd_tiled_chunk) chunks;
    QD_ARRAY(char) text; /* of every chunk; ids given in any other plain form are written as CSV */
    char group[QD_TILED_NAME_SIZE]; /* the groups now open, as "group/group/" */
    uint16_t group_starts[QD_TILED_MAX_GROUP_DEPTH];
    uint32_t group_depth;
} qd_tiled;

/* The two syntaxes. Each fills a qd_tiled that has only its first three fields set. */
qd_status qd_tiled_read_xml(qd_tiled *tiled);
qd_status qd_tiled_read_json(qd_tiled *tiled);
void qd_tiled_free(qd_tiled *tiled);

/* For those two. A chunk goes to the latest layer, and text to the latest chunk. Errors have no
 * place yet. A NULL string is one that the file leaves out. */
qd_status qd_tiled_check_orientation(const qd_tiled *tiled, const char *orientation);
qd_status qd_tiled_open_group(qd_tiled *tiled, const char *name);
void qd_tiled_close_group(qd_tiled *tiled);
qd_status qd_tiled_add_layer(qd_tiled *tiled, const char *name, uint32_t line);
void qd_tiled_set_encoding(qd_tiled *tiled, const char *encoding, const char *compression);
qd_status qd_tiled_add_chunk(qd_tiled *tiled, qd_tiled_chunk chunk);
qd_status qd_tiled_add_text(qd_tiled *tiled, const char *text, size_t size);

/* The line on which a JSON string first stands, or 1. */
uint32_t qd_tiled_line_of_string(const qd_tiled *tiled, const char *string);

/* Gets a chunk's tile ids in reading order, with their flags for flipping and turning cleared. */
typedef void qd_tile_id_fn(void *user, int64_t x, int64_t y, uint32_t id);

/* The chunk must be no larger than a map may be. Errors have no place yet. */
qd_status qd_tiled_decode(const qd_tiled *tiled, const qd_tiled_layer *layer,
                          const qd_tiled_chunk *chunk, qd_tile_id_fn *report, void *user);

/* Chooses the layer, and makes the map of it. */
qd_status qd_tiled_make_map(const qd_tiled *tiled, qd_map_options options, qd_map_file *file);

#endif
