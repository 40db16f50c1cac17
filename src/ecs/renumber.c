/* Saving and restoring the entity table: which ids are in use, and which are spent. */
#include "ecs/state.h"

void qd_ecs_list_destroyed(const qd_ecs *ecs, qd_entity *destroyed) {
    for (uint32_t index = 0; index < ecs->slot_count; index++) {
        const qd_entity_slot slot = ecs->slots[index];
        if (slot.table == QD_NO_TABLE && slot.generation == QD_LAST_GENERATION) {
            *destroyed++ = (qd_entity){index, slot.generation};
        }
    }
    for (uint32_t i = ecs->free_count, index = ecs->first_free; i-- > 0;) {
        destroyed[i] = (qd_entity){index, ecs->slots[index].generation};
        index = ecs->slots[index].row;
    }
}

uint32_t qd_ecs_index_count(const qd_ecs *ecs) {
    return ecs->slot_count;
}

/* `slots` start as zeros, and no generation is 0. */
static qd_status claim(qd_entity_slot *slots, uint32_t count, qd_entity id, qd_entity_slot place,
                       qd_error *error) {
    if (id.generation == 0 || id.generation > QD_LAST_GENERATION) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "a generation must be from 1 to %d, not %u",
                       QD_LAST_GENERATION, id.generation);
    }
    if (id.index >= count || slots[id.index].generation != 0) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT,
                       "each index from 0 to %u must appear once, and %u is %s", count - 1,
                       id.index, id.index >= count ? "past them" : "repeated");
    }
    slots[id.index] = (qd_entity_slot){place.row, place.table, (uint16_t)id.generation};
    return QD_OK;
}

static qd_status claim_all(const qd_ecs *ecs, const qd_entity *new_ids, const qd_entity *destroyed,
                           uint32_t destroyed_count, qd_entity_slot *slots, uint32_t count,
                           qd_error *error) {
    for (uint32_t index = 0; index < ecs->slot_count; index++) {
        if (ecs->slots[index].table != QD_NO_TABLE) {
            QD_TRY(claim(slots, count, new_ids[index], ecs->slots[index], error));
        }
    }
    for (uint32_t i = 0; i < destroyed_count; i++) {
        QD_TRY(claim(slots, count, destroyed[i], (qd_entity_slot){0}, error));
    }
    return QD_OK;
}

qd_status qd_ecs_renumber(qd_ecs *ecs, const qd_entity *new_ids, const qd_entity *destroyed,
                          uint32_t destroyed_count, qd_error *error) {
    uint64_t count = destroyed_count;
    for (uint32_t i = 0; i < ecs->tables.count; i++) {
        count += ecs->tables.items[i].count;
    }
    qd_entity_slot *slots =
        count < UINT32_MAX ? qd_allocate(&ecs->memory, (size_t)count, sizeof *slots) : NULL;
    if (slots == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    const qd_status status =
        claim_all(ecs, new_ids, destroyed, destroyed_count, slots, (uint32_t)count, error);
    if (status != QD_OK) {
        qd_free(&ecs->memory, slots);
        return status;
    }
    for (uint32_t i = 0; i < ecs->tables.count; i++) {
        uint32_t *indices = qd_table_indices(&ecs->tables.items[i]);
        for (uint32_t row = 0; row < ecs->tables.items[i].count; row++) {
            indices[row] = new_ids[indices[row]].index;
        }
    }
    qd_free(&ecs->memory, ecs->slots);
    ecs->slots = slots;
    ecs->slot_count = ecs->slot_capacity = (uint32_t)count;
    ecs->free_count = 0;
    for (uint32_t i = 0; i < destroyed_count; i++) {
        qd_ecs_free_slot(ecs, destroyed[i].index);
    }
    ecs->version++;
    return QD_OK;
}
