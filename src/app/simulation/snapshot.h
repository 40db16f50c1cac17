/* A world between two steps, in memory, from which it can be made again bit for bit. */
#ifndef QD_APP_SIMULATION_SNAPSHOT_H
#define QD_APP_SIMULATION_SNAPSHOT_H

#include "world/agents.h"
#include "world/exact_system.h"
#include "world/polylines.h"

typedef struct qd_kept_polyline {
    uint32_t id;
    qd_vec2 *points;
    uint32_t point_count;
    double radius, start, end;
    qd_polyline_recipe recipe;
} qd_kept_polyline;

/* Polylines can be long, and none is added or reshaped in play, so all snapshots share one copy. */
typedef QD_ARRAY(qd_kept_polyline) qd_kept_polylines;

qd_status qd_kept_polylines_take(qd_memory *memory, qd_world *world, qd_kept_polylines *polylines,
                                 qd_error *error);
void qd_kept_polylines_release(qd_memory *memory, qd_kept_polylines *polylines);

typedef struct qd_kept_body {
    const qd_shape *shape; /* NULL for a polyline */
    qd_vec2 position, velocity;
    double mass;
    uint32_t id;
    uint16_t value_count;
    bool is_static;
} qd_kept_body;

typedef struct qd_snapshot {
    qd_world_def def; /* without its broad phase and map */
    qd_world_progress progress;
    QD_ARRAY(qd_kept_body) bodies;
    QD_ARRAY(double) values; /* each body's geometry, then its angle and spin if it rotates */

    int32_t map_width, map_height; /* 0 without a map */
    QD_ARRAY(qd_tile_rect) walls;
    qd_agents_def agents;
    qd_u32_array agent_words;

    double exact_clock;
    QD_ARRAY(qd_body_flight) flights;
} qd_snapshot;

/* On failure there is nothing to release. */
qd_status qd_snapshot_take(qd_memory *memory, qd_world *world, qd_snapshot *snapshot,
                           qd_error *error);
void qd_snapshot_release(qd_memory *memory, qd_snapshot *snapshot);
size_t qd_snapshot_bytes(const qd_snapshot *snapshot);

/* Makes a new world with this broad phase. Heeds the world's interrupt. */
qd_status qd_snapshot_restore(const qd_snapshot *snapshot, const qd_kept_polylines *polylines,
                              const char *broad, qd_world **world, qd_error *error);

#endif
