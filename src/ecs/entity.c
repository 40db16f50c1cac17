/* Structural changes: entities come, go and move between tables. */
#include "ecs/state.h"

#include <string.h>

static qd_status set_of(const qd_ecs *ecs, const qd_component *components, uint32_t count,
                        qd_component_set *set, qd_error *error) {
    *set = (qd_component_set){0};
    for (uint32_t i = 0; i < count; i++) {
        QD_TRY(qd_ecs_check_component(ecs, components[i], error));
        if (!qd_component_set_has(set, components[i])) {
            qd_component_set_flip(set, components[i]);
        }
    }
    return QD_OK;
}

qd_status qd_ecs_find_table(qd_ecs *ecs, const qd_component_set *set, qd_error *error) {
    const uint32_t count = ecs->tables.count;
    for (uint32_t tried = 0, i = ecs->latest_table; tried < count; tried++, i++) {
        i = i < count ? i : 0;
        if (memcmp(&ecs->tables.items[i].components, set, sizeof *set) == 0) {
            ecs->latest_table = i;
            return QD_OK;
        }
    }
    if (count == QD_MAX_TABLES) {
        return QD_FAIL(error, QD_ERROR_LIMIT, "the limit is %d different sets of components",
                       QD_MAX_TABLES);
    }
    if (!QD_ARRAY_RESERVE(&ecs->memory, &ecs->tables, count + 1) ||
        !qd_table_init(&ecs->memory, &ecs->tables.items[count], set, ecs->types)) {
        return QD_FAIL_MEMORY(error);
    }
    ecs->latest_table = ecs->tables.count++;
    return QD_OK;
}

/* A table made by a call that then failed must go, or it would change the order of queries. */
static qd_status fail_with_tables(qd_ecs *ecs, uint32_t table_count, qd_error *error) {
    qd_ecs_truncate(ecs, table_count, ecs->component_count);
    return QD_FAIL_MEMORY(error);
}

bool qd_ecs_set_slot_capacity(qd_ecs *ecs, uint32_t capacity) {
    qd_entity_slot *slots = qd_reallocate(&ecs->memory, ecs->slots, capacity, sizeof *slots);
    if (slots != NULL) {
        ecs->slots = slots;
        ecs->slot_capacity = capacity;
    }
    return slots != NULL;
}

static qd_status check_room(const qd_ecs *ecs, uint32_t extra, qd_error *error) {
    if ((uint64_t)ecs->slot_count - ecs->free_count + extra > UINT32_MAX) {
        return QD_FAIL(error, QD_ERROR_LIMIT, "the limit is %u entities", UINT32_MAX);
    }
    return QD_OK;
}

qd_status qd_ecs_reserve(qd_ecs *ecs, const qd_component *components, uint32_t count,
                         uint32_t extra, qd_error *error) {
    const uint32_t table_count = ecs->tables.count;
    qd_component_set set;
    QD_TRY(set_of(ecs, components, count, &set, error));
    QD_TRY(check_room(ecs, extra, error));
    QD_TRY(qd_ecs_find_table(ecs, &set, error));
    ecs->version++;
    qd_table *table = &ecs->tables.items[ecs->latest_table];
    const uint32_t slots = ecs->slot_count - ecs->free_count + extra;
    const uint32_t rows = table->count + extra;
    if ((slots > ecs->slot_capacity && !qd_ecs_set_slot_capacity(ecs, slots)) ||
        (rows > table->capacity && !qd_table_set_capacity(&ecs->memory, table, rows))) {
        return fail_with_tables(ecs, table_count, error);
    }
    return QD_OK;
}

void qd_ecs_seal(qd_ecs *ecs) {
    ecs->sealed_count = ecs->component_count;
}

static qd_status check_unsealed(const qd_ecs *ecs, qd_component component, qd_error *error) {
    QD_TRY(qd_ecs_check_component(ecs, component, error));
    if (component <= ecs->sealed_count) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT,
                       "\"%s\" is one of the world's own components, which come and go only with "
                       "a body; use qd_world_add_body or qd_world_remove_body",
                       ecs->types[component].name);
    }
    return QD_OK;
}

static void place_last(qd_ecs *ecs, uint32_t index, uint32_t table) {
    ecs->slots[index].table = (uint16_t)table;
    ecs->slots[index].row = ecs->tables.items[table].count - 1;
}

qd_status qd_entity_create_sealed(qd_ecs *ecs, const qd_component *components, uint32_t count,
                                  qd_entity *entity, qd_error *error) {
    const uint32_t table_count = ecs->tables.count;
    qd_component_set set;
    *entity = (qd_entity){0};
    QD_TRY(set_of(ecs, components, count, &set, error));
    QD_TRY(check_room(ecs, 1, error));
    QD_TRY(qd_ecs_find_table(ecs, &set, error));
    ecs->version++;
    const uint32_t index = ecs->free_count > 0 ? ecs->first_free : ecs->slot_count;
    if ((index == ecs->slot_capacity && !qd_ecs_set_slot_capacity(ecs, qd_capacity_for(index))) ||
        !qd_table_push(&ecs->memory, &ecs->tables.items[ecs->latest_table], index)) {
        return fail_with_tables(ecs, table_count, error);
    }
    if (ecs->free_count > 0) {
        ecs->first_free = ecs->slots[index].row;
        ecs->free_count--;
        ecs->slots[index].generation++;
    } else {
        ecs->slots[ecs->slot_count++].generation = 1;
    }
    place_last(ecs, index, ecs->latest_table);
    *entity = (qd_entity){index, ecs->slots[index].generation};
    return QD_OK;
}

qd_status qd_entity_create(qd_ecs *ecs, const qd_component *components, uint32_t count,
                           qd_entity *entity, qd_error *error) {
    *entity = (qd_entity){0};
    for (uint32_t i = 0; i < count; i++) {
        QD_TRY(check_unsealed(ecs, components[i], error));
    }
    return qd_entity_create_sealed(ecs, components, count, entity, error);
}

static qd_status check_entity(const qd_ecs *ecs, qd_entity entity, qd_error *error) {
    if (!qd_entity_exists(ecs, entity)) {
        return QD_FAIL(error, QD_ERROR_HANDLE, "entity %u of generation %u does not exist",
                       entity.index, entity.generation);
    }
    return QD_OK;
}

static void vacate(qd_ecs *ecs, qd_entity_slot place) {
    qd_table *table = &ecs->tables.items[place.table];
    qd_table_remove(table, place.row);
    if (place.row < table->count) {
        ecs->slots[qd_table_indices(table)[place.row]].row = place.row;
    }
}

void qd_ecs_free_slot(qd_ecs *ecs, uint32_t index) {
    qd_entity_slot *slot = &ecs->slots[index];
    slot->table = QD_NO_TABLE;
    if (slot->generation < QD_LAST_GENERATION) {
        slot->row = ecs->first_free;
        ecs->first_free = index;
        ecs->free_count++;
    }
}

qd_status qd_entity_destroy_sealed(qd_ecs *ecs, qd_entity entity, qd_error *error) {
    QD_TRY(check_entity(ecs, entity, error));
    ecs->version++;
    vacate(ecs, ecs->slots[entity.index]);
    qd_ecs_free_slot(ecs, entity.index);
    return QD_OK;
}

qd_status qd_entity_destroy(qd_ecs *ecs, qd_entity entity, qd_error *error) {
    for (qd_component component = 1; component <= ecs->sealed_count; component++) {
        if (qd_entity_has(ecs, entity, component)) {
            return check_unsealed(ecs, component, error);
        }
    }
    return qd_entity_destroy_sealed(ecs, entity, error);
}

static qd_status change_table(qd_ecs *ecs, qd_entity entity, const qd_component_set *set,
                              qd_error *error) {
    const uint32_t table_count = ecs->tables.count;
    const qd_entity_slot place = ecs->slots[entity.index];
    if (memcmp(set, &ecs->tables.items[place.table].components, sizeof *set) == 0) {
        return QD_OK;
    }
    QD_TRY(qd_ecs_find_table(ecs, set, error));
    ecs->version++;
    if (!qd_table_push_copy(&ecs->memory, &ecs->tables.items[ecs->latest_table],
                            &ecs->tables.items[place.table], place.row)) {
        return fail_with_tables(ecs, table_count, error);
    }
    vacate(ecs, place);
    place_last(ecs, entity.index, ecs->latest_table);
    return QD_OK;
}

qd_status qd_entity_change_sealed(qd_ecs *ecs, qd_entity entity, const qd_component *components,
                                  uint32_t count, qd_error *error) {
    qd_component_set set;
    QD_TRY(check_entity(ecs, entity, error));
    QD_TRY(set_of(ecs, components, count, &set, error));
    for (qd_component other = ecs->sealed_count + 1; other <= ecs->component_count; other++) {
        if (qd_entity_has(ecs, entity, other)) {
            qd_component_set_flip(&set, other);
        }
    }
    return change_table(ecs, entity, &set, error);
}

static qd_status set_presence(qd_ecs *ecs, qd_entity entity, qd_component component, bool present,
                              qd_error *error) {
    QD_TRY(check_entity(ecs, entity, error));
    QD_TRY(check_unsealed(ecs, component, error));
    qd_component_set set = ecs->tables.items[ecs->slots[entity.index].table].components;
    if (qd_component_set_has(&set, component) != present) {
        qd_component_set_flip(&set, component);
    }
    return change_table(ecs, entity, &set, error);
}

qd_status qd_entity_add(qd_ecs *ecs, qd_entity entity, qd_component component, qd_error *error) {
    return set_presence(ecs, entity, component, true, error);
}

qd_status qd_entity_remove(qd_ecs *ecs, qd_entity entity, qd_component component, qd_error *error) {
    return set_presence(ecs, entity, component, false, error);
}

qd_status qd_entity_set_sealed_list(qd_ecs *ecs, qd_entity entity, qd_component component,
                                    const void *elements, uint32_t count, qd_error *error) {
    QD_TRY(check_entity(ecs, entity, error));
    const qd_entity_slot place = ecs->slots[entity.index];
    const qd_table *table = &ecs->tables.items[place.table];
    qd_column *column = qd_table_column(table, component);
    if (column == NULL || column->pool.size == 0) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "entity %u has no list named \"%s\"", entity.index,
                       ecs->types[component].name);
    }
    ecs->version++;
    if (!qd_table_set_list(&ecs->memory, table, column, place.row, elements, count)) {
        return QD_FAIL_MEMORY(error);
    }
    return QD_OK;
}

qd_status qd_entity_set_list(qd_ecs *ecs, qd_entity entity, qd_component component,
                             const void *elements, uint32_t count, qd_error *error) {
    QD_TRY(check_unsealed(ecs, component, error));
    return qd_entity_set_sealed_list(ecs, entity, component, elements, count, error);
}
