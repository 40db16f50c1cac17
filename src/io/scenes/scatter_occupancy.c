#include "io/scenes/scatter_occupancy.h"

#include "base/error.h"
#include "geom/outline.h"
#include "world/unstable.h"

#include <string.h>

/* In bodies' widths: most then lie in one cell, and a cell holds few. */
#define CELL_WIDTH 3.0

typedef struct probe {
    const qd_occupancy *occupancy;
    qd_footprint footprint;
    bool is_met;
} probe;

typedef struct cell_span {
    uint32_t x, y, width, height;
} cell_span;

qd_status qd_occupancy_open(qd_occupancy *occupancy, qd_world *world, qd_memory *memory,
                            uint32_t count, double mean_area, qd_error *error) {
    *occupancy = (qd_occupancy){.world = world,
                                .def = qd_world_get_def(world),
                                .memory = memory,
                                .cells_per_unit = 1 / (CELL_WIDTH * sqrt(mean_area)),
                                .columns = 1,
                                .rows = 1};
    const qd_vec2 size = occupancy->def->size;
    while (occupancy->columns * occupancy->rows < count) {
        *(size.x / occupancy->columns > size.y / occupancy->rows ? &occupancy->columns
                                                                 : &occupancy->rows) *= 2;
    }
    occupancy->cells =
        qd_allocate(memory, (size_t)occupancy->columns * occupancy->rows, sizeof(uint32_t));
    if (occupancy->cells == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    QD_TRY(qd_world_gather(world, error));
    if (qd_world_item_count(world) == 0) {
        return QD_OK;
    }
    occupancy->reach = qd_max(size.x, size.y);
    qd_broad_def def = qd_broad_def_default();
    def.allocator = qd_memory_allocator(memory);
    QD_TRY(qd_broad_create(&def, &occupancy->obstacles, error));
    return qd_broad_build(occupancy->obstacles, world, qd_world_item_count(world),
                          qd_world_item_box, error);
}

void qd_occupancy_close(qd_occupancy *occupancy) {
    qd_broad_destroy(occupancy->obstacles);
    qd_free(occupancy->memory, occupancy->cells);
    QD_ARRAY_FREE(occupancy->memory, &occupancy->entries);
}

static bool footprints_meet(qd_footprint a, qd_footprint b) {
    const double rounding = (a.is_round ? a.half.x : 0) + (b.is_round ? b.half.x : 0);
    const qd_vec2 core = {a.half.x + b.half.x - rounding, a.half.y + b.half.y - rounding};
    return qd_box_distance_squared(qd_box_around(a.centre, core), b.centre) <= rounding * rounding;
}

static cell_span cells_under(const qd_occupancy *occupancy, qd_footprint footprint) {
    const qd_box box = qd_box_around(footprint.centre, footprint.half);
    const double edges[] = {box.min.x, box.min.y, box.max.x, box.max.y};
    int64_t cells[QD_COUNT_OF(edges)];
    for (size_t i = 0; i < QD_COUNT_OF(edges); i++) {
        cells[i] = (int64_t)qd_clamp(edges[i] * occupancy->cells_per_unit, 0, 0x1p60);
    }
    return (cell_span){(uint32_t)cells[0], (uint32_t)cells[1],
                       (uint32_t)qd_min((double)(cells[2] - cells[0] + 1), occupancy->columns),
                       (uint32_t)qd_min((double)(cells[3] - cells[1] + 1), occupancy->rows)};
}

static uint32_t *cell_at(const qd_occupancy *occupancy, uint32_t x, uint32_t y) {
    return &occupancy->cells[(y & (occupancy->rows - 1)) * occupancy->columns +
                             (x & (occupancy->columns - 1))];
}

static bool meets_placed(const qd_occupancy *occupancy, qd_footprint footprint) {
    const cell_span span = cells_under(occupancy, footprint);
    for (uint32_t y = 0; y < span.height; y++) {
        for (uint32_t x = 0; x < span.width; x++) {
            for (uint32_t link = *cell_at(occupancy, span.x + x, span.y + y); link != 0;) {
                const qd_occupancy_entry *entry = &occupancy->entries.items[link - 1];
                if (footprints_meet(entry->footprint, footprint)) {
                    return true;
                }
                link = entry->next;
            }
        }
    }
    return false;
}

static bool note_segment(void *user, uint32_t segment, qd_vec2 from, qd_vec2 to) {
    (void)segment, (void)from, (void)to;
    ((probe *)user)->is_met = true;
    return false;
}

static bool note_obstacle(void *user, uint32_t item) {
    probe *test = user;
    const qd_body_ref body = qd_world_item(test->occupancy->world, item);
    const qd_body_slice *slice = body.slice;
    if (slice->is_sensor) {
        return true;
    }
    const qd_world *world = test->occupancy->world;
    const qd_box box = qd_box_around(test->footprint.centre, test->footprint.half);
    if (slice->polyline != NULL) {
        qd_polyline_query_box(slice->polyline[body.row], box, note_segment, test);
    } else if (slice->geometry != NULL && slice->role == QD_ROLE_STATIC &&
               qd_world_has_map_shapes(world)) {
        /* The boxes round a map's slopes may leave no room at all. */
        qd_vec2 points[QD_MAX_OUTLINE];
        const uint32_t count =
            qd_world_body_outline(world, qd_world_entity_of(world, item), points);
        test->is_met = qd_outline_overlaps_box(points, count, box);
    } else {
        const qd_footprint other = {slice->position[body.row], slice->half[body.row],
                                    slice->shape[body.row] == QD_SHAPE_CIRCLE &&
                                        !test->occupancy->has_square_obstacles};
        test->is_met = footprints_meet(other, test->footprint);
    }
    return !test->is_met;
}

static bool meets_obstacle(const qd_occupancy *occupancy, qd_footprint footprint) {
    probe test = {occupancy, footprint, false};
    qd_broad_query_box(occupancy->obstacles, qd_box_around(footprint.centre, footprint.half),
                       note_obstacle, &test);
    return test.is_met;
}

/* In a periodic world, also tries the copies of the footprint across the edges. */
static bool any_image_meets(const qd_occupancy *occupancy, qd_footprint footprint,
                            bool (*meets)(const qd_occupancy *, qd_footprint)) {
    const qd_world_def *def = occupancy->def;
    const int most = def->boundary == QD_BOUNDARY_PERIODIC;
    const qd_box near = qd_box_grown((qd_box){{0, 0}, def->size}, occupancy->reach);
    for (int y = -most; y <= most; y++) {
        for (int x = -most; x <= most; x++) {
            qd_footprint image = footprint;
            image.centre = qd_add(image.centre, (qd_vec2){x * def->size.x, y * def->size.y});
            if (qd_box_overlaps(near, qd_box_around(image.centre, image.half)) &&
                meets(occupancy, image)) {
                return true;
            }
        }
    }
    return false;
}

bool qd_occupancy_meets_obstacle(const qd_occupancy *occupancy, qd_footprint footprint) {
    return occupancy->obstacles != NULL && any_image_meets(occupancy, footprint, meets_obstacle);
}

bool qd_occupancy_meets_placed(const qd_occupancy *occupancy, qd_footprint footprint) {
    return occupancy->entries.count > 0 && any_image_meets(occupancy, footprint, meets_placed);
}

bool qd_occupancy_take(qd_occupancy *occupancy, qd_footprint footprint) {
    occupancy->reach = qd_max(occupancy->reach, qd_max(footprint.half.x, footprint.half.y));
    const cell_span span = cells_under(occupancy, footprint);
    for (uint32_t y = 0; y < span.height; y++) {
        for (uint32_t x = 0; x < span.width; x++) {
            uint32_t *cell = cell_at(occupancy, span.x + x, span.y + y);
            if (!QD_ARRAY_PUSH(occupancy->memory, &occupancy->entries,
                               (qd_occupancy_entry){footprint, *cell})) {
                return false;
            }
            *cell = occupancy->entries.count;
        }
    }
    return true;
}

void qd_occupancy_forget_placed(qd_occupancy *occupancy) {
    memset(occupancy->cells, 0, (size_t)occupancy->columns * occupancy->rows * sizeof(uint32_t));
    occupancy->entries.count = 0;
}
