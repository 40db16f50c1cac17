/* Permuting the rows of a table. */
#include "ecs/state.h"

#include <string.h>

enum {
    LOOK_AHEAD = 24 /* rows whose slots are on their way from memory */
};

size_t qd_slice_scratch_per_row(const qd_slice *slice) {
    const qd_table *table = &slice->ecs->tables.items[slice->table];
    uint32_t widest = 0;
    for (uint32_t i = 0; i < table->column_count; i++) {
        widest = qd_max_u32(widest, table->columns[i].cell_size);
    }
    return widest;
}

static QD_ALWAYS_INLINE void gather(char *restrict to, const char *restrict from,
                                    const uint32_t *restrict order, uint32_t count, size_t size) {
    for (size_t i = 0; i < count; i++) {
        memcpy(to + i * size, from + order[i] * size, size);
    }
}

/* The copy out streams the cells into the cache, where the scattered reads then find them. */
static void reorder_cells(char *cells, size_t size, const uint32_t *order, uint32_t count,
                          char *scratch) {
    memcpy(scratch, cells, count * size);
    switch (size) {
    case 1:
        gather(cells, scratch, order, count, 1);
        break;
    case 4:
        gather(cells, scratch, order, count, 4);
        break;
    case 8:
        gather(cells, scratch, order, count, 8);
        break;
    case 16:
        gather(cells, scratch, order, count, 16);
        break;
    default:
        gather(cells, scratch, order, count, size);
    }
}

void qd_slice_reorder(const qd_slice *slice, qd_range rows, const uint32_t *order, void *scratch) {
    if (rows.begin == rows.end) {
        return;
    }
    const qd_table *table = &slice->ecs->tables.items[slice->table];
    for (uint32_t i = 0; i < table->column_count; i++) {
        const qd_column *column = &table->columns[i];
        reorder_cells(qd_column_cell(column, rows.begin), column->cell_size, order,
                      rows.end - rows.begin, scratch);
    }
    const uint32_t *indices = qd_table_indices(table);
    qd_entity_slot *slots = slice->ecs->slots;
    for (uint32_t row = rows.begin; row < rows.end; row++) {
        __builtin_prefetch(&slots[indices[qd_min_u32(row + LOOK_AHEAD, rows.end - 1)]]);
        slots[indices[row]].row = row;
    }
}
