/* For each patch of space, the stationary boxes that a small box with its least corner there could
 * touch. One look-up then does the work of a query, with no descent and nothing found twice. */
#ifndef QD_BROAD_CACHE_PATCHES_H
#define QD_BROAD_CACHE_PATCHES_H

#include "base/array.h"
#include "base/jobs.h"
#include "geom/box.h"

#define QD_NO_PATCH UINT32_MAX

enum {
    QD_PATCH_STRIDE = 8 /* this many entries may be read from the start or end of any list */
};

typedef struct qd_patches {
    float left, top, per_unit;
    float reach_x, reach_y; /* the largest box that the lists are good for */
    uint32_t columns, rows; /* patches on the border go on for ever */
    qd_u32_array starts;    /* by patch, into `entries`, with one more at the end */
    qd_u32_array entries;
} qd_patches;

/* `reach` is the size of the boxes that will be looked up. */
qd_status qd_patches_build(qd_memory *memory, qd_patches *patches, const qd_box32 *boxes,
                           uint32_t count, qd_vec2 reach);
void qd_patches_release(qd_memory *memory, qd_patches *patches);

static inline uint32_t qd_patches_step(const qd_patches *patches, float offset, uint32_t steps) {
    const float step = qd_max_f32(offset * patches->per_unit, 0);
    return (uint32_t)(int32_t)qd_min_f32(step, (float)(steps - 1));
}

/* QD_NO_PATCH if the box is too large, or there are no patches. */
static inline uint32_t qd_patches_find(const qd_patches *patches, qd_box32 box) {
    if (patches->columns == 0 || box.max_x - box.min_x > patches->reach_x ||
        box.max_y - box.min_y > patches->reach_y) {
        return QD_NO_PATCH;
    }
    return qd_patches_step(patches, box.min_y - patches->top, patches->rows) * patches->columns +
           qd_patches_step(patches, box.min_x - patches->left, patches->columns);
}

static inline qd_range qd_patches_list(const qd_patches *patches, uint32_t patch) {
    return (qd_range){patches->starts.items[patch], patches->starts.items[patch + 1]};
}

qd_box32 qd_patches_box(const qd_patches *patches, uint32_t patch);

#endif
