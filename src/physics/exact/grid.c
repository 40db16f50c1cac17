/* Choosing the size of the cells. It decides the speed and never the motion. */
#include "physics/exact/cells.h"

/* Larger cells are crossed less often, and smaller ones hold fewer bodies to test. */
static const double BEST_BODIES_PER_CELL = 0.7;
static const double MOST_CELLS_PER_BODY = 16;
static const double SPARE_CELLS = 1024;
static const double MOST_CELLS = 1 << 26;
static const double FIXTURES_PER_BODY = 4; /* that are worth as many cells */
static const double NEXT_SIDE = 1.15;
/* In units of one pair's test. */
static const double EVENT_COST = 16;
static const double GUEST_COST = 0.5;

static qd_exact_grid grid_with_side(qd_vec2 size, double side, double most_cells) {
    const double columns = floor(qd_clamp(size.x / side, 1, most_cells));
    const double rows = floor(qd_clamp(size.y / side, 1, most_cells));
    return (qd_exact_grid){(uint32_t)columns, (uint32_t)rows, {size.x / columns, size.y / rows}};
}

static bool fits(const qd_exact_grid *grid, qd_vec2 half) {
    const qd_vec2 most = qd_scale(grid->cell_size, (1 - QD_CELL_MARGIN) / 2);
    return half.x <= most.x && half.y <= most.y;
}

static bool fill(qd_memory *memory, qd_u32_array *array, size_t count, uint32_t value) {
    if (!QD_ARRAY_RESIZE(memory, array, count)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        array->items[i] = value;
    }
    return true;
}

static qd_vec2 half_of(const qd_bodies *bodies, uint32_t slot) {
    const qd_body_ref body = qd_bodies_at(bodies, bodies->static_count + slot);
    return body.slice->half[body.row];
}

/* How many others share a body's cell, on average. The places must start as zeros. */
static double crowding(qd_cells *cells, const qd_bodies *bodies) {
    uint64_t pairs = 0;
    for (uint32_t slot = 0; slot < cells->next.count; slot++) {
        const qd_body_ref body = qd_bodies_at(bodies, bodies->static_count + slot);
        const qd_cell_xy home = qd_exact_grid_cell_at(&cells->grid, body.slice->position[body.row]);
        pairs += cells->places.items[qd_cells_index(cells, home)]++;
    }
    return 2 * (double)pairs / qd_max(cells->next.count, 1);
}

/* Of one event for every body. Sets whether any is large. */
static double cost_of(const qd_exact_grid *grid, const qd_bodies *bodies, double density,
                      bool *has_large) {
    const double load = density * grid->cell_size.x * grid->cell_size.y;
    double cost = 0;
    *has_large = false;
    for (uint32_t slot = 0; slot < bodies->count - bodies->static_count; slot++) {
        const qd_vec2 half = half_of(bodies, slot);
        if (fits(grid, half)) {
            cost += EVENT_COST + 9 * load;
        } else {
            const double across = 2 * half.x / grid->cell_size.x + 3;
            const double down = 2 * half.y / grid->cell_size.y + 3;
            cost += 2 * EVENT_COST + across * down * (GUEST_COST + load);
            *has_large = true;
        }
    }
    return cost;
}

/* Starts from the spacing of the bodies where they are, and grows while too many are large. */
static bool choose_grid(qd_cells *cells, qd_memory *memory, const qd_bodies *bodies,
                        uint32_t fixture_count) {
    const qd_vec2 size = bodies->space.size;
    const double area = size.x * size.y;
    const double population = qd_max(cells->next.count + fixture_count / FIXTURES_PER_BODY, 1);
    const double most_cells = qd_min(MOST_CELLS_PER_BODY * population + SPARE_CELLS, MOST_CELLS);
    cells->grid = grid_with_side(size, sqrt(area / qd_min(population, most_cells)), most_cells);
    if (!fill(memory, &cells->places, qd_exact_grid_cell_count(&cells->grid), 0)) {
        return false;
    }
    const double density = qd_max(crowding(cells, bodies), 1) * population / area;
    double side = sqrt(qd_max(BEST_BODIES_PER_CELL / density, area / most_cells));
    double least_cost = INFINITY;
    for (bool has_large = true; has_large;) {
        const qd_exact_grid grid = grid_with_side(size, side, most_cells);
        const double cost = cost_of(&grid, bodies, density, &has_large);
        if (cost < least_cost) {
            least_cost = cost;
            cells->grid = grid;
        }
        const double cost_if_all_fit = cells->next.count * (EVENT_COST + 9 * density * side * side);
        has_large =
            has_large && qd_exact_grid_cell_count(&grid) > 1 && cost_if_all_fit < least_cost;
        side *= NEXT_SIDE;
    }
    return true;
}

/* Sets `small_half`, and says whether any body is large. */
static bool measure_small(qd_cells *cells, const qd_bodies *bodies) {
    bool has_large = false;
    cells->small_half = (qd_vec2){0, 0};
    for (uint32_t slot = 0; slot < cells->next.count; slot++) {
        const qd_vec2 half = half_of(bodies, slot);
        if (fits(&cells->grid, half)) {
            cells->small_half.x = qd_max(cells->small_half.x, half.x);
            cells->small_half.y = qd_max(cells->small_half.y, half.y);
        } else {
            has_large = true;
        }
    }
    return has_large;
}

/* Gives each large body its run of guests. Raises `widest` to the most that any reaches. */
static bool reserve_guests(qd_cells *cells, qd_memory *memory, const qd_bodies *bodies,
                           qd_cell_xy *widest) {
    if (!fill(memory, &cells->guest_list, qd_exact_grid_cell_count(&cells->grid), QD_VACANT) ||
        !fill(memory, &cells->guest_base, (size_t)cells->next.count + 1, 0)) {
        return false;
    }
    size_t total = 0;
    for (uint32_t slot = 0; slot < cells->next.count; slot++) {
        const qd_vec2 half = half_of(bodies, slot);
        if (!fits(&cells->grid, half)) {
            const qd_cell_xy reach = qd_cells_reach(cells, half);
            total += (size_t)(2 * reach.x + 1) * (size_t)(2 * reach.y + 1);
            *widest = (qd_cell_xy){qd_max_i32(widest->x, reach.x), qd_max_i32(widest->y, reach.y)};
        }
        cells->guest_base.items[slot + 1] = (uint32_t)total;
    }
    return QD_ARRAY_RESIZE(memory, &cells->guests, total);
}

bool qd_cells_reset(qd_cells *cells, qd_memory *memory, const qd_bodies *bodies,
                    uint32_t fixture_count) {
    cells->is_periodic = bodies->space.is_periodic;
    cells->guest_list.count = cells->guest_base.count = cells->guests.count = 0;
    qd_cell_xy widest = {1, 1};
    if (!fill(memory, &cells->next, bodies->count - bodies->static_count, 0) ||
        !choose_grid(cells, memory, bodies, fixture_count) ||
        !fill(memory, &cells->places,
              QD_CELL_PLACES * qd_exact_grid_cell_count(&cells->grid) + QD_CELLS_PADDING,
              QD_VACANT) ||
        (measure_small(cells, bodies) && !reserve_guests(cells, memory, bodies, &widest))) {
        return false;
    }
    /* A range wider than a periodic grid sees up to three copies of a cell along that axis. */
    const size_t across = cells->is_periodic && 2 * (uint32_t)widest.x >= cells->grid.columns;
    const size_t down = cells->is_periodic && 2 * (uint32_t)widest.y >= cells->grid.rows;
    const size_t listed = (size_t)cells->next.count + cells->guests.count;
    const size_t most = (1 + 2 * across) * (1 + 2 * down) * listed + QD_CELLS_PADDING;
    return QD_ARRAY_RESERVE(memory, &cells->found, most) &&
           QD_ARRAY_RESERVE(memory, &cells->found_laps, most);
}

void qd_cells_release(qd_cells *cells, qd_memory *memory) {
    QD_ARRAY_FREE(memory, &cells->places);
    QD_ARRAY_FREE(memory, &cells->next);
    QD_ARRAY_FREE(memory, &cells->guest_list);
    QD_ARRAY_FREE(memory, &cells->guest_base);
    QD_ARRAY_FREE(memory, &cells->guests);
    QD_ARRAY_FREE(memory, &cells->found);
    QD_ARRAY_FREE(memory, &cells->found_laps);
}
