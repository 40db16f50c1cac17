/* A crowd as plain words, for saved scenes and for going back in time. A search under way is its
 * ends and its work so far; the timeline is left out. */
#ifndef QD_TILES_CROWD_STATE_H
#define QD_TILES_CROWD_STATE_H

#include "tiles/crowd.h"

/* Replaces the contents of `words`. False if memory ran out. */
bool qd_crowd_export(const qd_crowd *crowd, qd_memory *memory, qd_u32_array *words);

/* Into a new crowd with the same map and def. The words may come from anywhere: all are checked.
 * If it fails, the crowd is fit only to be destroyed. */
qd_status qd_crowd_import(qd_crowd *crowd, const uint32_t *words, uint32_t count, qd_error *error);

#endif
