/* A world as it was between two steps, in memory: for rollback, rewinding and trying things out.
 *
 * A snapshot holds every entity and component, yours too, and the map, polylines, agents, solver,
 * gravity, counters and latest collisions. After a restore, entities are as they were, and the same
 * calls give the same result to the last bit and hand out the same entities. Components are copied
 * as bytes, so what a pointer in one of yours leads to is yours to roll back. */
#ifndef QUADRILLE_SNAPSHOT_H
#define QUADRILLE_SNAPSHOT_H

#include <quadrille/world.h>

typedef struct qd_snapshot qd_snapshot;

/* Refuses a world whose step is half done. The snapshot uses the world's allocator and may outlive
 * the world, but not that allocator, the world's shapes or its polylines' allocators. Snapshots
 * share a polyline's points, and a map that has not changed between them. */
QD_API qd_status qd_snapshot_create(qd_world *world, qd_snapshot **snapshot, qd_error *error);
QD_API void qd_snapshot_destroy(qd_snapshot *snapshot);

/* Takes it again in the same memory, and so allocates only if the world has grown or its map has
 * changed. If this fails, the snapshot is as it was. */
QD_API qd_status qd_snapshot_retake(qd_snapshot *snapshot, qd_world *world, qd_error *error);

/* Puts back the world that it was taken of, or one with the same settings, even from a half-done
 * step. The world keeps its broad phase, and components that were registered since. In the world
 * that it was taken of, polylines come back at their old addresses. If this fails, the world is as
 * it was. Either way, pointers into columns do not last. */
QD_API qd_status qd_snapshot_restore(const qd_snapshot *snapshot, qd_world *world, qd_error *error);

/* Restores it into a new world with the same qd_world_def, whose plugin, jobs and interrupt must
 * still be there. */
QD_API qd_status qd_snapshot_create_world(const qd_snapshot *snapshot, qd_world **world,
                                          qd_error *error);

/* The world's, when it was taken. The snapshot owns the result. */
QD_API const qd_world_stats *qd_snapshot_get_stats(const qd_snapshot *snapshot);
/* The memory that it holds, with its share of the map and without the polylines. */
QD_API size_t qd_snapshot_bytes(const qd_snapshot *snapshot);

#endif
