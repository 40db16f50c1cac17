/* What the world needs of the ECS beyond its public face: control of memory and of row order. */
#ifndef QD_ECS_STORAGE_H
#define QD_ECS_STORAGE_H

#include "base/array.h"
#include "base/jobs.h"

#include <quadrille/ecs.h>

/* Changes whenever a row is added or removed or a column may have moved, so pointers taken at one
 * version hold while it lasts. Never 0. Reordering moves no column and leaves it alone. */
uint64_t qd_ecs_version(const qd_ecs *ecs);

/* Makes room for exactly `extra` more entities with these components. Creates their table if need
 * be, which also fixes its place in the order of queries. */
qd_status qd_ecs_reserve(qd_ecs *ecs, const qd_component *components, uint32_t count,
                         uint32_t extra, qd_error *error);

/* Keeps the components registered so far for a world, whose solvers rely on finding them together.
 * The public calls then refuse to give, take or resize one, or destroy its entity; these do not. */
void qd_ecs_seal(qd_ecs *ecs);
qd_status qd_entity_create_sealed(qd_ecs *ecs, const qd_component *components, uint32_t count,
                                  qd_entity *entity, qd_error *error);
qd_status qd_entity_destroy_sealed(qd_ecs *ecs, qd_entity entity, qd_error *error);
/* Makes these the sealed components that it has, and keeps its others. */
qd_status qd_entity_change_sealed(qd_ecs *ecs, qd_entity entity, const qd_component *components,
                                  uint32_t count, qd_error *error);
qd_status qd_entity_set_sealed_list(qd_ecs *ecs, qd_entity entity, qd_component component,
                                    const void *elements, uint32_t count, qd_error *error);

/* Gives `to` the same entities, tables and rows, or fails and leaves those alone. The components of
 * one must be the first of the other's; `to` gains those that it lacks. */
qd_status qd_ecs_copy(qd_ecs *to, const qd_ecs *from, qd_error *error);

/* The entity that now has this index; all zero if none has. */
qd_entity qd_ecs_entity_at(const qd_ecs *ecs, uint32_t index);

/* Every index in use is less than this. */
uint32_t qd_ecs_index_count(const qd_ecs *ecs);

/* The latest id of each index that is not in use, ending with the next to be used again. With the
 * ids of the entities, this is the whole entity table. */
void qd_ecs_list_destroyed(const qd_ecs *ecs, qd_entity *destroyed);

/* Replaces the entity table: the entity with index i becomes new_ids[i], and `destroyed` is as
 * above. Together they must hold each index from 0 up once. No row moves. */
qd_status qd_ecs_renumber(qd_ecs *ecs, const qd_entity *new_ids, const qd_entity *destroyed,
                          uint32_t destroyed_count, qd_error *error);

/* False if the entity is gone. */
bool qd_entity_locate(const qd_ecs *ecs, qd_entity entity, qd_slice *slice, uint32_t *row);

/* Each row's qd_entity.index. */
const uint32_t *qd_slice_indices(const qd_slice *slice);

/* The bytes of scratch that reordering needs for each row. */
size_t qd_slice_scratch_per_row(const qd_slice *slice);

/* Row rows.begin + i becomes what row rows.begin + order[i] was; `order` is a permutation of 0 to
 * the range's length. Ids stay valid. Lanes may reorder disjoint ranges, each with its own scratch.
 */
void qd_slice_reorder(const qd_slice *slice, qd_range rows, const uint32_t *order, void *scratch);

#endif
