#include "tiles/regions.h"

#include "base/forest.h"
#include "base/os/thread.h"

struct qd_regions {
    qd_monitor monitor; /* held while labelling, which the first reader to need it does */
    atomic_bool stale;
    uint32_t labels[]; /* by cell */
};

qd_regions *qd_regions_create(qd_memory *memory, const qd_terrain *terrain) {
    qd_regions *regions =
        qd_allocate(memory, 1, sizeof *regions + terrain->cell_count * sizeof(uint32_t));
    if (regions != NULL) {
        qd_monitor_init(&regions->monitor);
        atomic_init(&regions->stale, true);
    }
    return regions;
}

void qd_regions_destroy(qd_regions *regions, qd_memory *memory) {
    if (regions != NULL) {
        qd_monitor_destroy(&regions->monitor);
        qd_free(memory, regions);
    }
}

/* Union-find in the labels themselves. A parent always comes before its child, so one more pass
 * in order leaves each cell with its root. */
static void label_all(uint32_t *labels, const qd_terrain *terrain) {
    for (int32_t y = 0; y < terrain->height; y++) {
        uint32_t cell = qd_terrain_cell(terrain, (qd_tile){0, y});
        for (int32_t x = 0; x < terrain->width; x++, cell++) {
            if (qd_terrain_is_blocked(terrain, (qd_tile){x, y})) {
                labels[cell] = 0;
                continue;
            }
            const uint32_t left = labels[cell - 1];
            const uint32_t above = labels[cell - terrain->stride];
            labels[cell] = left != 0 ? left : above != 0 ? above : cell;
            if (left != 0 && above != 0 && labels[cell - terrain->stride - 1] == 0) {
                const uint32_t a = qd_forest_root(labels, left);
                const uint32_t b = qd_forest_root(labels, above);
                labels[a > b ? a : b] = a > b ? b : a;
            }
        }
    }
    for (uint32_t cell = 0; cell < terrain->cell_count; cell++) {
        labels[cell] = labels[labels[cell]];
    }
}

/* If a tile's open sides are all joined round its corners, it neither splits nor joins regions. */
void qd_regions_note_change(qd_regions *regions, const qd_terrain *terrain, qd_tile tile) {
    const uint32_t cell = qd_terrain_cell(terrain, tile);
    const uint32_t open = qd_terrain_open_around(terrain, tile);
    const uint32_t twice_round = open | open << QD_DIRECTIONS;
    const uint32_t side_corner_side = 7;
    uint32_t groups = 0;
    uint32_t label = 0;
    for (uint32_t side = 0; side < QD_DIRECTIONS; side += 2) {
        if (((open >> side) & 1) != 0) {
            label = regions->labels[cell + (uint32_t)terrain->offsets[side]];
            groups += ((twice_round >> side) & side_corner_side) != side_corner_side;
        }
    }
    regions->labels[cell] = qd_terrain_is_blocked(terrain, tile) ? 0 : label;
    if (groups > 1 || label == 0) {
        atomic_store(&regions->stale, true);
    }
}

void qd_regions_outdate(qd_regions *regions) {
    atomic_store(&regions->stale, true);
}

uint32_t qd_regions_label(qd_regions *regions, const qd_terrain *terrain, qd_tile tile) {
    if (atomic_load(&regions->stale)) {
        qd_monitor_lock(&regions->monitor);
        if (atomic_load(&regions->stale)) {
            label_all(regions->labels, terrain);
            atomic_store(&regions->stale, false);
        }
        qd_monitor_unlock(&regions->monitor);
    }
    return regions->labels[qd_terrain_cell(terrain, tile)];
}

static int32_t distance_squared(qd_tile a, qd_tile b) {
    return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
}

/* Works outward from the goal, by rows and within each, for as long as a tile could be as near. */
qd_tile qd_regions_nearest(qd_regions *regions, const qd_terrain *terrain, qd_tile from,
                           qd_tile goal) {
    const uint32_t label = qd_regions_label(regions, terrain, from);
    qd_tile nearest = from;
    int32_t least = distance_squared(from, goal);
    for (int32_t dy = 0; dy < terrain->height && dy * dy <= least; dy++) {
        for (int32_t dx = 0; dx < terrain->width && dx * dx + dy * dy <= least; dx++) {
            for (uint32_t corner = QD_SOUTH_EAST; corner < QD_DIRECTIONS; corner += 2) {
                const qd_tile tile = {goal.x + QD_STEPS[corner].x * dx,
                                      goal.y + QD_STEPS[corner].y * dy};
                if (qd_terrain_contains(terrain, tile) &&
                    regions->labels[qd_terrain_cell(terrain, tile)] == label &&
                    (dx * dx + dy * dy < least ||
                     distance_squared(tile, from) < distance_squared(nearest, from))) {
                    nearest = tile;
                    least = dx * dx + dy * dy;
                }
            }
        }
    }
    return nearest;
}
