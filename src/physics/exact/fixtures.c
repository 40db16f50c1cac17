#include "physics/exact/fixtures.h"

#include "geom/polyline.h"
#include "physics/piece.h"

typedef struct collector {
    qd_fixtures *fixtures;
    qd_memory *memory;
    const qd_bodies *bodies;
    qd_box in_reach; /* all that a free body can cover */
    uint32_t item;
} collector;

static qd_vec2 extent_of(const qd_fixture *fixture) {
    const qd_rounded_box box = fixture->box;
    return (qd_vec2){box.half.x + box.radius, box.half.y + box.radius};
}

static qd_box bounds_of(const qd_fixture *fixture) {
    const qd_vec2 stretch = {fabs(fixture->stretch.x), fabs(fixture->stretch.y)};
    return qd_box_around(fixture->centre, qd_add(extent_of(fixture), stretch));
}

static bool add_copies(const collector *into, qd_fixture fixture) {
    const qd_space *space = &into->bodies->space;
    const int laps = space->is_periodic;
    const qd_vec2 centre = fixture.centre;
    fixture.item = into->item;
    for (int y = -laps; y <= laps; y++) {
        for (int x = -laps; x <= laps; x++) {
            fixture.centre = qd_add(centre, (qd_vec2){x * space->size.x, y * space->size.y});
            if (qd_box_overlaps(bounds_of(&fixture), into->in_reach) &&
                !QD_ARRAY_PUSH(into->memory, &into->fixtures->all, fixture)) {
                return false;
            }
        }
    }
    return true;
}

static bool add_segment(const collector *into, qd_segment segment, double radius) {
    const qd_vec2 half = qd_scale(qd_sub(segment.to, segment.from), 0.5);
    qd_fixture fixture = {.centre = qd_add(segment.from, half), .box.radius = radius};
    if (half.x * half.y != 0) {
        fixture.stretch = half;
    } else {
        fixture.box.half = (qd_vec2){fabs(half.x), fabs(half.y)};
    }
    return add_copies(into, fixture);
}

static bool add_polyline(const collector *into, const qd_polyline *polyline) {
    bool is_ok = true;
    for (uint32_t i = polyline->first_live;
         is_ok && polyline->point_count > 0 && i <= polyline->last_live; i++) {
        is_ok = add_segment(into, qd_polyline_segment(polyline, i), polyline->radius);
    }
    return is_ok;
}

/* Nothing starts inside it, so its edges are enough. */
static bool add_polygon(const collector *into, qd_body_ref body) {
    const qd_piece piece = qd_piece_of(into->bodies, body);
    qd_vec2 corners[QD_MAX_OUTLINE];
    const uint32_t count = qd_shape_polygon()->outline(piece.geometry, corners, QD_MAX_OUTLINE);
    for (uint32_t i = 0; i < count; i++) {
        corners[i] = qd_add(piece.position, qd_rotate(corners[i], piece.turn));
    }
    bool is_ok = true;
    for (uint32_t i = 0; is_ok && i < count; i++) {
        is_ok = add_segment(into, (qd_segment){corners[i], corners[(i + 1) % count]}, 0);
    }
    return is_ok;
}

static bool add_body(const collector *into) {
    const qd_body_ref body = qd_bodies_at(into->bodies, into->item);
    const uint8_t shape = body.slice->shape[body.row];
    if (shape == QD_SHAPE_POLYLINE) {
        return add_polyline(into, body.slice->polyline[body.row]);
    }
    if (shape >= QD_SHAPE_FIRST_GENERAL) {
        return add_polygon(into, body);
    }
    const qd_rounded_box box =
        qd_rounded_box_of(body.slice->half[body.row], shape == QD_SHAPE_CIRCLE);
    return add_copies(into, (qd_fixture){.centre = body.slice->position[body.row], .box = box});
}

bool qd_fixtures_collect(qd_fixtures *fixtures, qd_memory *memory, const qd_bodies *bodies) {
    const uint32_t count = bodies->static_count;
    fixtures->all.count = 0;
    if (count == 0) {
        return true;
    }
    qd_keyed *by_id = qd_bodies_by_id(bodies, count, memory);
    if (by_id == NULL) {
        return false;
    }
    const qd_vec2 middle = qd_scale(bodies->space.size, 0.5);
    const double overhang = bodies->space.is_periodic ? 1.5 : 1;
    collector into = {fixtures, memory, bodies, qd_box_around(middle, qd_scale(middle, overhang)),
                      0};
    bool is_ok = true;
    for (uint32_t i = 0; is_ok && i < count; i++) {
        into.item = (uint32_t)by_id[i].value;
        is_ok = add_body(&into);
    }
    qd_free(memory, by_id);
    return is_ok;
}

/* The cells of one row that a fixture is listed in: for a slanted one, only those along it. */
static qd_cell_range cells_in_row(const qd_cells *cells, const qd_fixture *fixture, qd_vec2 reach,
                                  int32_t row) {
    const qd_exact_grid *grid = &cells->grid;
    const double top = row > 0 ? row * grid->cell_size.y - reach.y : -INFINITY;
    const double bottom =
        row + 1 < (int32_t)grid->rows ? (row + 1) * grid->cell_size.y + reach.y : INFINITY;
    double enter = -1;
    double leave = 1;
    (void)qd_slab_clip(fixture->centre.y, fixture->stretch.y, top, bottom, &enter, &leave);
    const double from = fixture->centre.x + enter * fixture->stretch.x;
    const double to = fixture->centre.x + leave * fixture->stretch.x;
    const qd_cell_xy left = qd_exact_grid_cell_at(grid, (qd_vec2){qd_min(from, to) - reach.x, 0});
    const qd_cell_xy right = qd_exact_grid_cell_at(grid, (qd_vec2){qd_max(from, to) + reach.x, 0});
    return (qd_cell_range){{left.x, row}, {right.x, row}};
}

/* Counts a fixture in each of its cells, or with `listed` files it there, counting back down. */
static void visit_cells(qd_fixtures *fixtures, const qd_cells *cells, uint32_t index,
                        uint32_t *listed) {
    const qd_fixture *fixture = &fixtures->all.items[index];
    const qd_vec2 margin = qd_add_scaled(cells->small_half, cells->grid.cell_size, QD_CELL_MARGIN);
    const qd_box bounds = bounds_of(fixture);
    const int32_t last_row = qd_exact_grid_cell_at(&cells->grid, qd_add(bounds.max, margin)).y;
    for (int32_t y = qd_exact_grid_cell_at(&cells->grid, qd_sub(bounds.min, margin)).y;
         y <= last_row; y++) {
        const qd_cell_range row =
            cells_in_row(cells, fixture, qd_add(extent_of(fixture), margin), y);
        for (qd_cell_xy cell = row.min; cell.x <= row.max.x; cell.x++) {
            uint32_t *first = &fixtures->first.items[qd_cells_index(cells, cell)];
            if (listed != NULL) {
                listed[--*first] = index;
            } else {
                ++*first;
            }
        }
    }
}

bool qd_fixtures_list(qd_fixtures *fixtures, qd_memory *memory, const qd_cells *cells) {
    if (fixtures->all.count == 0) {
        return true;
    }
    qd_u32_array *first = &fixtures->first;
    if (!QD_ARRAY_RESIZE(memory, first, qd_exact_grid_cell_count(&cells->grid) + 1)) {
        return false;
    }
    memset(first->items, 0, first->count * sizeof *first->items);
    for (uint32_t i = 0; i < fixtures->all.count; i++) {
        visit_cells(fixtures, cells, i, NULL);
    }
    size_t total = 0;
    for (uint32_t cell = 0; cell < first->count; cell++) {
        total += first->items[cell];
        first->items[cell] = (uint32_t)total;
    }
    if (!QD_ARRAY_RESIZE(memory, &fixtures->listed, total)) {
        return false;
    }
    for (uint32_t i = 0; i < fixtures->all.count; i++) {
        visit_cells(fixtures, cells, i, fixtures->listed.items);
    }
    return true;
}

void qd_fixtures_release(qd_fixtures *fixtures, qd_memory *memory) {
    QD_ARRAY_FREE(memory, &fixtures->all);
    QD_ARRAY_FREE(memory, &fixtures->first);
    QD_ARRAY_FREE(memory, &fixtures->listed);
}
