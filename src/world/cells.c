/* The cells in which a world finds neighbours. */
#include "physics/exact/exact.h"
#include "world/state.h"

#include <quadrille/inspect.h>

static qd_range cells_across(double low, double high, double side, uint32_t count) {
    return (qd_range){(uint32_t)qd_clamp(low / side, 0, count),
                      (uint32_t)qd_clamp(high / side + 1, 0, count)};
}

static void visit_exact_cells(const qd_exact *exact, qd_box view, qd_cell_fn *visit, void *user) {
    const qd_exact_grid grid = qd_exact_get_grid(exact);
    if (grid.columns == 0 || !(view.min.x <= view.max.x && view.min.y <= view.max.y)) {
        return;
    }
    const qd_vec2 size = grid.cell_size;
    const qd_range columns = cells_across(view.min.x, view.max.x, size.x, grid.columns);
    const qd_range rows = cells_across(view.min.y, view.max.y, size.y, grid.rows);
    for (uint32_t row = rows.begin; row < rows.end; row++) {
        for (uint32_t column = columns.begin; column < columns.end; column++) {
            const qd_vec2 corner = {column * size.x, row * size.y};
            (void)visit(user, &(qd_cell){.box = {corner, qd_add(corner, size)},
                                         .load = qd_exact_cell_load(exact, column, row),
                                         .is_leaf = true});
        }
    }
}

void qd_world_cells(const qd_world *world, qd_box view, qd_cell_fn *visit, void *user) {
    if (world->def.solver != QD_SOLVER_EXACT) {
        qd_broad_cells(world->broad, view, visit, user);
    } else if (world->exact != NULL) {
        visit_exact_cells(world->exact, view, visit, user);
    }
}
