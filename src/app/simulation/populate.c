#include "app/simulation/populate.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/number.h"
#include "io/scenes/scatter.h"

uint32_t qd_free_body_count(const qd_world *world) {
    uint32_t count = 0;
    const qd_body_slice *slice;
    for (uint32_t i = 0; (slice = qd_world_slice(world, i)) != NULL; i++) {
        count += slice->role == QD_ROLE_FREE ? slice->count : 0;
    }
    return count;
}

/* The arrays have room for every item. */
static qd_status set_count(qd_world *world, uint32_t wanted, uint32_t *items, qd_entity *bodies,
                           qd_error *error) {
    QD_TRY(qd_world_order_by_id(world, items, error));
    uint32_t count = 0;
    for (uint32_t i = 0; i < qd_world_item_count(world); i++) {
        if (qd_world_item(world, items[i]).slice->role == QD_ROLE_FREE) {
            bodies[count] = qd_world_entity_of(world, items[i]);
            items[count++] = items[i];
        }
    }
    if (wanted > 0 && count == 0) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT, "there is no free body to copy; add one first");
    }
    if (wanted > count) {
        return qd_scatter_copies(world, bodies, items, count, wanted - count, error);
    }
    for (uint32_t i = wanted; i < count; i++) {
        QD_TRY(qd_world_remove_body(world, bodies[i], error));
    }
    return QD_OK;
}

qd_status qd_populate(qd_world *world, uint32_t wanted, qd_error *error) {
    if (wanted > QD_MAX_BODIES) {
        return QD_FAIL(error, QD_ERROR_LIMIT, "a world can hold %s bodies",
                       qd_number_grouped(QD_MAX_BODIES).text);
    }
    QD_TRY(qd_world_gather(world, error));
    qd_memory memory = qd_memory_on(&qd_world_get_def(world)->allocator);
    uint32_t *items = qd_allocate(&memory, qd_world_item_count(world), sizeof *items);
    qd_entity *bodies = qd_allocate(&memory, qd_world_item_count(world), sizeof *bodies);
    const qd_status status = items != NULL && bodies != NULL
                                 ? set_count(world, wanted, items, bodies, error)
                                 : qd_error_from(error, QD_ERROR_MEMORY);
    qd_free(&memory, items);
    qd_free(&memory, bodies);
    return status;
}
