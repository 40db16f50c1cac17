#include "ecs/table.h"

#include "base/compiler.h"

#include <string.h>

enum {
    LEAST_GROWTH = 8,
    DOUBLING_LIMIT = 1024,
    GENTLE_DIVISOR = 16
};

uint32_t qd_capacity_for(uint32_t needed) {
    const uint32_t growth =
        LEAST_GROWTH + qd_max_u32(qd_min_u32(needed, DOUBLING_LIMIT), needed / GENTLE_DIVISOR);
    return needed + qd_min_u32(growth, UINT32_MAX - needed);
}

bool qd_table_init(qd_memory *memory, qd_table *table, const qd_component_set *components,
                   const qd_component_type *types) {
    *table = (qd_table){.components = *components, .column_count = 1};
    for (qd_component component = 1; component <= QD_MAX_COMPONENTS; component++) {
        if (qd_component_set_has(components, component) && types[component].size > 0) {
            table->column_of[component] = (uint8_t)table->column_count++;
        }
    }
    table->columns = qd_allocate(memory, table->column_count, sizeof *table->columns);
    if (table->columns == NULL) {
        return false;
    }
    table->columns[0].cell_size = sizeof(uint32_t);
    for (qd_component component = 1; component <= QD_MAX_COMPONENTS; component++) {
        qd_column *column = qd_table_column(table, component);
        if (column != NULL) {
            const qd_component_type *type = &types[component];
            column->component = component;
            column->cell_size = type->is_list ? sizeof(qd_span) : type->size;
            column->pool.size = type->is_list ? type->size : 0;
        }
    }
    return true;
}

void qd_table_release(qd_memory *memory, qd_table *table) {
    for (uint32_t i = 0; i < table->column_count; i++) {
        qd_free(memory, table->columns[i].cells);
        qd_free(memory, table->columns[i].pool.elements);
    }
    qd_free(memory, table->columns);
}

bool qd_table_set_capacity(qd_memory *memory, qd_table *table, uint32_t capacity) {
    /* Should only some columns change, the lesser capacity is the one that they all have. */
    table->capacity = qd_min_u32(table->capacity, capacity);
    for (uint32_t i = 0; i < table->column_count; i++) {
        qd_column *column = &table->columns[i];
        char *cells = qd_reallocate(memory, column->cells, capacity, column->cell_size);
        if (cells == NULL) {
            return false;
        }
        column->cells = cells;
    }
    table->capacity = capacity;
    return true;
}

/* Copies the lists, in row order, to a new block. The old block is the caller's to free. */
static bool pack_lists(qd_memory *memory, qd_column *column, uint32_t rows, uint32_t capacity) {
    qd_element_pool *pool = &column->pool;
    const size_t size = pool->size;
    char *packed = qd_reallocate(memory, NULL, capacity, size);
    if (packed == NULL) {
        return false;
    }
    qd_span *spans = qd_column_cell(column, 0);
    pool->used = 0;
    for (uint32_t row = 0; row < rows; row++) {
        if (spans[row].count > 0) {
            memcpy(packed + pool->used * size, pool->elements + spans[row].offset * size,
                   spans[row].count * size);
        }
        spans[row].offset = pool->used;
        pool->used += spans[row].count;
    }
    pool->elements = packed;
    pool->capacity = capacity;
    return true;
}

bool qd_table_set_list(qd_memory *memory, const qd_table *table, qd_column *column, uint32_t row,
                       const void *elements, uint32_t count) {
    qd_element_pool *pool = &column->pool;
    qd_span *span = qd_column_cell(column, row);
    char *outgrown = NULL;
    if (count > span->count) {
        if (count > pool->capacity - pool->used) {
            /* Packing visits every row, so it must buy room in proportion to them too. */
            const uint64_t needed = (uint64_t)pool->live + count + table->count / GENTLE_DIVISOR;
            outgrown = pool->elements;
            if (needed > UINT32_MAX ||
                !pack_lists(memory, column, table->count, qd_capacity_for((uint32_t)needed))) {
                return false;
            }
        }
        span->offset = pool->used;
        pool->used += count;
    }
    pool->live += count - span->count;
    span->count = count;
    if (count > 0) {
        const size_t size = pool->size;
        char *list = pool->elements + span->offset * size;
        if (elements != NULL) {
            memmove(list, elements, count * size);
        } else {
            memset(list, 0, count * size);
        }
    }
    qd_free(memory, outgrown);
    return true;
}

bool qd_table_push(qd_memory *memory, qd_table *table, uint32_t index) {
    if (table->count == table->capacity &&
        !qd_table_set_capacity(memory, table, qd_capacity_for(table->count))) {
        return false;
    }
    const uint32_t row = table->count++;
    qd_table_indices(table)[row] = index;
    for (uint32_t i = 1; i < table->column_count; i++) {
        memset(qd_column_cell(&table->columns[i], row), 0, table->columns[i].cell_size);
    }
    return true;
}

bool qd_table_push_copy(qd_memory *memory, qd_table *table, const qd_table *from, uint32_t row) {
    if (!qd_table_push(memory, table, qd_table_indices(from)[row])) {
        return false;
    }
    const uint32_t last = table->count - 1;
    for (uint32_t i = 1; i < table->column_count; i++) {
        qd_column *column = &table->columns[i];
        const qd_column *source = qd_table_column(from, column->component);
        if (source == NULL) {
            continue;
        }
        if (column->pool.size == 0) {
            memcpy(qd_column_cell(column, last), qd_column_cell(source, row), column->cell_size);
            continue;
        }
        const qd_span *span = qd_column_cell(source, row);
        if (span->count > 0 &&
            !qd_table_set_list(memory, table, column, last,
                               source->pool.elements + (size_t)span->offset * source->pool.size,
                               span->count)) {
            qd_table_remove(table, last);
            return false;
        }
    }
    return true;
}

void qd_table_remove(qd_table *table, uint32_t row) {
    const uint32_t last = --table->count;
    for (uint32_t i = 0; i < table->column_count; i++) {
        qd_column *column = &table->columns[i];
        void *cell = qd_column_cell(column, row);
        if (column->pool.size > 0) {
            column->pool.live -= ((const qd_span *)cell)->count;
        }
        memmove(cell, qd_column_cell(column, last), column->cell_size);
    }
}
