/* The Moving AI benchmark formats: .map, a grid of letters, and .scen, a list of queries. */
#ifndef QD_IO_MAPS_MOVINGAI_H
#define QD_IO_MAPS_MOVINGAI_H

#include "base/array.h"
#include "io/maps/map_reader.h"

#include <quadrille/tiles.h>

#define QD_SCENARIO_MAX_BYTES (128 * QD_MEGABYTE)

/* Published lengths are rounded, some to two decimals and some to six digits. */
#define QD_SCENARIO_TOLERANCE 0.01

/* `map` may be set after a failure too. */
qd_status qd_movingai_parse_map(const qd_source *source, qd_map_options options, qd_memory *memory,
                                qd_tilemap **map, qd_error *error);

typedef struct qd_scenario_query {
    qd_tile start, goal;
    double length; /* with 8 neighbours */
} qd_scenario_query;

typedef QD_ARRAY(qd_scenario_query) qd_scenario;

/* Appends the queries, each checked against `map`. Free them on `memory`, after a failure too. */
qd_status qd_scenario_parse(const qd_source *source, const qd_tilemap *map, qd_memory *memory,
                            qd_scenario *scenario, qd_error *error);
qd_status qd_scenario_read(const char *path, const qd_tilemap *map, qd_memory *memory,
                           qd_scenario *scenario, qd_error *error);

#endif
