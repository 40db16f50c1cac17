/* The list that --costs gives, such as "S=3,10-12=1.5", and putting it on a map. */
#ifndef QD_IO_MAPS_MAP_COSTS_H
#define QD_IO_MAPS_MAP_COSTS_H

#include "io/text/chars.h"
#include "io/text/source.h"

#include <quadrille/tiles.h>

enum {
    QD_MAX_MAP_COSTS = UINT8_MAX
};

typedef struct qd_id_range {
    int64_t first, last;
} qd_id_range;

/* "3", or a rising range such as "10-12". */
bool qd_id_range_parse(qd_chars text, qd_id_range *range);

/* A number, a range or a name that the user gave for some tiles. */
typedef struct qd_map_key {
    qd_chars text;
    qd_id_range ids; /* holds none if the key is a name */
    bool is_found;   /* somewhere in the map */
} qd_map_key;

qd_map_key qd_map_key_of(qd_chars text);
/* Whether it holds `id` or is `name`, which may be NULL. If so, it is marked as found. */
bool qd_map_key_finds(qd_map_key *key, int64_t id, const char *name);

typedef struct qd_map_cost {
    qd_map_key key;
    double cost;
} qd_map_cost;

/* A reader marks each tile with the number of its entry, in a byte. Entry 0 is the default. */
typedef struct qd_map_costs {
    qd_map_cost entries[QD_MAX_MAP_COSTS + 1];
    uint32_t count; /* not counting entry 0 */
} qd_map_costs;

/* It borrows from `text`, which may be NULL. */
qd_status qd_map_costs_parse(const char *text, qd_map_costs *costs, qd_error *error);

/* The last entry whose key finds the tile, or 0. */
uint8_t qd_map_costs_find(qd_map_costs *costs, int64_t id, const char *name);

/* Gives each open tile the cost of its mark, and warns of the entries that did nothing. `advice`
 * says what a key of this format is. */
qd_status qd_map_costs_apply(const qd_map_costs *costs, const uint8_t *marks, qd_tilemap *map,
                             const char *file, const char *advice, qd_warnings warnings,
                             qd_error *error);

#endif
