#include "broad/cache/patches.h"

#include "geom/survey.h"

#include <string.h>

enum {
    MOST_LISTINGS_A_BOX = 8,
    MOST_ON_A_SIDE = 1 << 14
};

/* Room for boxes a little larger than those in the sample. */
#define REACH_HEADROOM 1.125
#define LEAST_SIDE 1e-30

typedef struct patch_block {
    uint32_t left, top, right, bottom;
} patch_block;

/* Below `edge` by more than `reach` and than any rounding. */
static float reach_back(float edge, float reach) {
    return edge - reach - (fabsf(edge) + reach) * (4 * FLT_EPSILON);
}

static patch_block block_of(const qd_patches *patches, qd_box32 box) {
    const float left = reach_back(box.min_x, patches->reach_x);
    const float top = reach_back(box.min_y, patches->reach_y);
    return (patch_block){qd_patches_step(patches, left - patches->left, patches->columns),
                         qd_patches_step(patches, top - patches->top, patches->rows),
                         qd_patches_step(patches, box.max_x - patches->left, patches->columns),
                         qd_patches_step(patches, box.max_y - patches->top, patches->rows)};
}

/* Returns how many listings that makes. */
static uint64_t lay_out(qd_patches *patches, qd_vec2 extent, double side, const qd_box32 *boxes,
                        uint32_t count) {
    patches->per_unit = (float)(1 / side);
    patches->columns = (uint32_t)(extent.x / side) + 1;
    patches->rows = (uint32_t)(extent.y / side) + 1;
    uint64_t listings = 0;
    for (uint32_t i = 0; i < count; i++) {
        const patch_block block = block_of(patches, boxes[i]);
        listings += (uint64_t)(block.right - block.left + 1) * (block.bottom - block.top + 1);
    }
    return listings;
}

/* A counting sort: each patch's count becomes its end, and filling backwards makes it its start. */
static void fill(qd_patches *patches, const qd_box32 *boxes, uint32_t count, bool is_counting) {
    uint32_t *starts = patches->starts.items;
    for (uint32_t i = count; i-- > 0;) {
        const patch_block block = block_of(patches, boxes[i]);
        for (uint32_t row = block.top; row <= block.bottom; row++) {
            for (uint32_t column = block.left; column <= block.right; column++) {
                uint32_t *start = &starts[row * patches->columns + column];
                if (is_counting) {
                    ++*start;
                } else {
                    patches->entries.items[--*start] = i;
                }
            }
        }
    }
}

qd_status qd_patches_build(qd_memory *memory, qd_patches *patches, const qd_box32 *boxes,
                           uint32_t count, qd_vec2 reach) {
    const qd_box extent = qd_survey_extent(boxes, count);
    const qd_vec2 size = qd_box_size(extent);
    patches->left = (float)extent.min.x;
    patches->top = (float)extent.min.y;
    patches->reach_x = (float)(reach.x * REACH_HEADROOM);
    patches->reach_y = (float)(reach.y * REACH_HEADROOM);

    /* About a patch to a box, unless that lists each box in too many. */
    double side = qd_max(sqrt(size.x * size.y / count),
                         qd_max(size.x, size.y) / qd_min_u32(count, MOST_ON_A_SIDE));
    side = qd_max(side, LEAST_SIDE);
    uint64_t listings = lay_out(patches, size, side, boxes, count);
    while (listings > (uint64_t)MOST_LISTINGS_A_BOX * count) {
        side *= 2;
        listings = lay_out(patches, size, side, boxes, count);
    }
    const uint32_t total = patches->columns * patches->rows;
    if (!QD_ARRAY_RESIZE(memory, &patches->starts, total + 1) ||
        !QD_ARRAY_RESIZE(memory, &patches->entries, listings + QD_PATCH_STRIDE)) {
        patches->columns = 0;
        return QD_ERROR_MEMORY;
    }
    memset(patches->starts.items, 0, (total + 1) * sizeof *patches->starts.items);
    fill(patches, boxes, count, true);
    for (uint32_t patch = 1; patch <= total; patch++) {
        patches->starts.items[patch] += patches->starts.items[patch - 1];
    }
    fill(patches, boxes, count, false);
    return QD_OK;
}

void qd_patches_release(qd_memory *memory, qd_patches *patches) {
    QD_ARRAY_FREE(memory, &patches->starts);
    QD_ARRAY_FREE(memory, &patches->entries);
    patches->columns = 0;
}

qd_box32 qd_patches_box(const qd_patches *patches, uint32_t patch) {
    const uint32_t row = patch / patches->columns;
    const float side = 1 / patches->per_unit;
    const float left = patches->left + (float)(patch % patches->columns) * side;
    const float top = patches->top + (float)row * side;
    return (qd_box32){left, top, left + side, top + side};
}
