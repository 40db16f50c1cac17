/* Making one store the same as another. All that can fail comes first, and only adds room. */
#include "ecs/state.h"

#include <string.h>

/* The capacity to hold a copy of `needed` items. A first copy gets no slack, since most are last.
 */
static uint32_t capacity_to_copy(uint32_t capacity, uint32_t needed) {
    return needed <= capacity ? capacity : capacity == 0 ? needed : qd_capacity_for(needed);
}

/* This and the next are between tables with the same components. False if memory ran out. */
static bool reserve_for(qd_memory *memory, qd_table *table, const qd_table *from) {
    for (uint32_t i = 0; i < table->column_count; i++) {
        qd_element_pool *pool = &table->columns[i].pool;
        const uint32_t capacity = capacity_to_copy(pool->capacity, from->columns[i].pool.used);
        if (capacity > pool->capacity && !qd_array_grow(memory, (void *)&pool->elements,
                                                        &pool->capacity, capacity, pool->size)) {
            return false;
        }
    }
    const uint32_t rows = capacity_to_copy(table->capacity, from->count);
    return rows == table->capacity || qd_table_set_capacity(memory, table, rows);
}

static void copy_table(qd_table *table, const qd_table *from) {
    table->count = from->count;
    for (uint32_t i = 0; i < table->column_count; i++) {
        qd_column *column = &table->columns[i];
        const qd_element_pool *pool = &from->columns[i].pool;
        qd_copy_items(column->cells, from->columns[i].cells, from->count, column->cell_size);
        qd_copy_items(column->pool.elements, pool->elements, pool->used, pool->size);
        column->pool.live = pool->live;
        column->pool.used = pool->used;
    }
}

static qd_status match_components(qd_ecs *to, const qd_ecs *from, qd_error *error) {
    for (qd_component component = 1; component <= from->component_count; component++) {
        const qd_component_type *wanted = &from->types[component];
        const qd_component_type *present = &to->types[component];
        if (component > to->component_count) {
            const qd_component_def def = {.struct_size = sizeof def,
                                          .name = wanted->name,
                                          .size = wanted->size,
                                          .is_list = wanted->is_list};
            qd_component added;
            QD_TRY(qd_component_register(to, &def, &added, error));
        } else if (strcmp(wanted->name, present->name) != 0 || wanted->size != present->size ||
                   wanted->is_list != present->is_list) {
            return QD_FAIL(error, QD_ERROR_ARGUMENT,
                           "the components \"%s\" and \"%s\" differ, and both are number %u; "
                           "register the same components in the same order",
                           wanted->name, present->name, component);
        }
    }
    return QD_OK;
}

static qd_status make_room(qd_ecs *to, const qd_ecs *from, qd_error *error) {
    QD_TRY(match_components(to, from, error));
    for (uint32_t i = 0; i < from->tables.count; i++) {
        const qd_table *table = &from->tables.items[i];
        QD_TRY(qd_ecs_find_table(to, &table->components, error));
        if (!reserve_for(&to->memory, &to->tables.items[to->latest_table], table)) {
            return QD_FAIL_MEMORY(error);
        }
    }
    const uint32_t slots = capacity_to_copy(to->slot_capacity, from->slot_count);
    return slots == to->slot_capacity || qd_ecs_set_slot_capacity(to, slots)
               ? QD_OK
               : QD_FAIL_MEMORY(error);
}

qd_status qd_ecs_copy(qd_ecs *to, const qd_ecs *from, qd_error *error) {
    const uint32_t table_count = to->tables.count;
    const uint32_t component_count = to->component_count;
    to->version++;
    const qd_status status = make_room(to, from, error);
    if (status != QD_OK) {
        qd_ecs_truncate(to, table_count, component_count);
        return status;
    }
    /* The order of the tables is that of queries, so it is copied too. */
    for (uint32_t i = 0; i < from->tables.count; i++) {
        (void)qd_ecs_find_table(to, &from->tables.items[i].components, NULL);
        const qd_table table = to->tables.items[to->latest_table];
        to->tables.items[to->latest_table] = to->tables.items[i];
        to->tables.items[i] = table;
        copy_table(&to->tables.items[i], &from->tables.items[i]);
    }
    qd_ecs_truncate(to, from->tables.count, to->component_count);
    qd_copy_items(to->slots, from->slots, from->slot_count, sizeof *to->slots);
    to->slot_count = from->slot_count;
    to->first_free = from->first_free;
    to->free_count = from->free_count;
    return QD_OK;
}
