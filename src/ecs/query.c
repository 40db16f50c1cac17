/* Reaching values: by query, by slice and by entity. */
#include "ecs/state.h"

static const qd_table *table_of(const qd_slice *slice) {
    return &slice->ecs->tables.items[slice->table];
}

static bool matches(const qd_table *table, const qd_query *query) {
    for (uint32_t i = 0; i < query->all_count; i++) {
        if (!qd_component_set_has(&table->components, query->all[i])) {
            return false;
        }
    }
    for (uint32_t i = 0; i < query->none_count; i++) {
        if (qd_component_set_has(&table->components, query->none[i])) {
            return false;
        }
    }
    return true;
}

bool qd_query_next(const qd_ecs *ecs, qd_query *query, qd_slice *slice) {
    while (query->next_table < ecs->tables.count) {
        const uint32_t number = query->next_table++;
        const qd_table *table = &ecs->tables.items[number];
        if (table->count > 0 && matches(table, query)) {
            *slice = (qd_slice){ecs, number, table->count};
            return true;
        }
    }
    return false;
}

const uint32_t *qd_slice_indices(const qd_slice *slice) {
    return qd_table_indices(table_of(slice));
}

qd_entity qd_slice_entity(const qd_slice *slice, uint32_t row) {
    return row < table_of(slice)->count ? qd_ecs_entity_at(slice->ecs, qd_slice_indices(slice)[row])
                                        : (qd_entity){0};
}

void *qd_slice_column(const qd_slice *slice, qd_component component, size_t size) {
    const qd_column *column = qd_table_column(table_of(slice), component);
    const bool fits = column != NULL && column->pool.size == 0 && column->cell_size == size;
    return fits ? column->cells : NULL;
}

qd_lists qd_slice_lists(const qd_slice *slice, qd_component component, size_t size) {
    const qd_column *column = qd_table_column(table_of(slice), component);
    if (column == NULL || column->pool.size == 0 || column->pool.size != size) {
        return (qd_lists){0};
    }
    /* While no list has had an element there is no pool, and nothing may be added to NULL. */
    char *elements = column->pool.elements != NULL ? column->pool.elements : column->cells;
    return (qd_lists){qd_column_cell(column, 0), elements};
}

qd_entity qd_ecs_entity_at(const qd_ecs *ecs, uint32_t index) {
    const bool taken = index < ecs->slot_count && ecs->slots[index].table != QD_NO_TABLE;
    return taken ? (qd_entity){index, ecs->slots[index].generation} : (qd_entity){0};
}

bool qd_entity_exists(const qd_ecs *ecs, qd_entity entity) {
    return entity.generation != 0 &&
           qd_ecs_entity_at(ecs, entity.index).generation == entity.generation;
}

bool qd_entity_locate(const qd_ecs *ecs, qd_entity entity, qd_slice *slice, uint32_t *row) {
    if (!qd_entity_exists(ecs, entity)) {
        return false;
    }
    const qd_entity_slot place = ecs->slots[entity.index];
    *slice = (qd_slice){ecs, place.table, ecs->tables.items[place.table].count};
    *row = place.row;
    return true;
}

bool qd_entity_has(const qd_ecs *ecs, qd_entity entity, qd_component component) {
    return qd_entity_exists(ecs, entity) &&
           qd_component_set_has(&ecs->tables.items[ecs->slots[entity.index].table].components,
                                component);
}

void *qd_entity_get(const qd_ecs *ecs, qd_entity entity, qd_component component, size_t size) {
    qd_slice slice;
    uint32_t row;
    if (!qd_entity_locate(ecs, entity, &slice, &row)) {
        return NULL;
    }
    char *values = qd_slice_column(&slice, component, size);
    return values != NULL ? values + row * size : NULL;
}

void *qd_entity_get_list(const qd_ecs *ecs, qd_entity entity, qd_component component, size_t size,
                         uint32_t *count) {
    qd_slice slice;
    uint32_t row;
    *count = 0;
    if (!qd_entity_locate(ecs, entity, &slice, &row)) {
        return NULL;
    }
    const qd_lists lists = qd_slice_lists(&slice, component, size);
    if (lists.spans == NULL || lists.spans[row].count == 0) {
        return NULL;
    }
    *count = lists.spans[row].count;
    return (char *)lists.elements + lists.spans[row].offset * size;
}
