/* Keeping entities' ids when a world is saved and built again. */
#include "ecs/storage.h"
#include "world/state.h"

static bool list_bodies(qd_world *world, qd_memory *memory, qd_handles *handles) {
    qd_keyed *order = qd_bodies_by_id(&world->bodies, world->bodies.count, &world->memory);
    bool has_memory = order != NULL;
    for (uint32_t i = 0; has_memory && i < world->bodies.count; i++) {
        const qd_handle_kind kind = order[i].key >= QD_FIRST_AGENT_ID  ? QD_HANDLES_AGENTS
                                    : order[i].key >= QD_FIRST_WALL_ID ? QD_HANDLES_WALLS
                                                                       : QD_HANDLES_BODIES;
        has_memory = QD_ARRAY_PUSH(memory, &handles->of[kind],
                                   qd_world_entity_of(world, (uint32_t)order[i].value));
    }
    qd_free(&world->memory, order);
    return has_memory;
}

static bool list_others(const qd_world *world, qd_memory *memory, qd_entity_array *others) {
    for (uint32_t index = 0; index < qd_ecs_index_count(world->ecs); index++) {
        const qd_entity entity = qd_ecs_entity_at(world->ecs, index);
        if (entity.generation != 0 && !qd_entity_has(world->ecs, entity, world->columns.body.id) &&
            !QD_ARRAY_PUSH(memory, others, entity)) {
            return false;
        }
    }
    return true;
}

qd_status qd_handles_save(qd_world *world, qd_memory *memory, qd_handles *handles,
                          qd_error *error) {
    QD_TRY(qd_world_gather(world, error));
    qd_entity_array *destroyed = &handles->of[QD_HANDLES_DESTROYED];
    if (!list_bodies(world, memory, handles) ||
        !list_others(world, memory, &handles->of[QD_HANDLES_OTHERS]) ||
        !QD_ARRAY_RESIZE(memory, destroyed,
                         qd_ecs_index_count(world->ecs) - world->bodies.count -
                             handles->of[QD_HANDLES_OTHERS].count)) {
        return QD_FAIL_MEMORY(error);
    }
    qd_ecs_list_destroyed(world->ecs, destroyed->items);
    return QD_OK;
}

void qd_handles_release(qd_memory *memory, qd_handles *handles) {
    for (int kind = 0; kind < QD_HANDLE_KIND_COUNT; kind++) {
        QD_ARRAY_FREE(memory, &handles->of[kind]);
    }
}

/* Fills `new_ids`, by present index, and `destroyed`. False if memory ran out. */
static bool match(qd_memory *memory, const qd_handles *present, const qd_handles *saved,
                  qd_entity *new_ids, qd_entity_array *destroyed) {
    uint32_t next_index = 0;
    for (int kind = 0; kind < QD_HANDLE_KIND_COUNT; kind++) {
        next_index += saved->of[kind].count;
    }
    for (int kind = 0; kind < QD_HANDLE_KIND_COUNT; kind++) {
        const qd_entity_array *wanted = &saved->of[kind];
        const uint32_t living = kind != QD_HANDLES_DESTROYED ? present->of[kind].count : 0;
        for (uint32_t i = 0; i < living; i++) {
            new_ids[present->of[kind].items[i].index] =
                i < wanted->count ? wanted->items[i] : (qd_entity){next_index++, 1};
        }
        for (uint32_t i = living; i < wanted->count; i++) {
            if (!QD_ARRAY_PUSH(memory, destroyed, wanted->items[i])) {
                return false;
            }
        }
    }
    return true;
}

qd_status qd_handles_restore(qd_world *world, const qd_handles *saved, qd_error *error) {
    for (uint32_t i = 0; i < saved->of[QD_HANDLES_OTHERS].count; i++) {
        qd_entity other;
        QD_TRY(qd_entity_create(world->ecs, NULL, 0, &other, error));
    }
    qd_memory *memory = &world->memory;
    qd_handles present = {0};
    qd_entity_array destroyed = {0};
    qd_entity *new_ids = NULL;
    qd_status status = qd_handles_save(world, memory, &present, error);
    if (status == QD_OK) {
        new_ids = qd_allocate(memory, qd_ecs_index_count(world->ecs), sizeof *new_ids);
        if (new_ids != NULL && match(memory, &present, saved, new_ids, &destroyed)) {
            status = qd_ecs_renumber(world->ecs, new_ids, destroyed.items, destroyed.count, error);
        } else {
            status = QD_FAIL_MEMORY(error);
        }
    }
    if (status == QD_OK) {
        qd_world_relist(world);
    }
    qd_free(memory, new_ids);
    QD_ARRAY_FREE(memory, &destroyed);
    qd_handles_release(memory, &present);
    return status;
}
