/* The inside of a qd_ecs, for the files of this folder. */
#ifndef QD_ECS_STATE_H
#define QD_ECS_STATE_H

#include "base/array.h"
#include "base/error.h"
#include "ecs/storage.h"
#include "ecs/table.h"

enum {
    QD_NO_TABLE = QD_MAX_TABLES,
    QD_LAST_GENERATION = UINT16_MAX
};

/* Where the entity with some index is. With the index in its row, that makes 12 bytes an entity. */
typedef struct qd_entity_slot {
    uint32_t row;        /* in a free slot, the next free one */
    uint16_t table;      /* QD_NO_TABLE in a free slot */
    uint16_t generation; /* from 1. A slot that has used them all is never used again */
} qd_entity_slot;

struct qd_ecs {
    qd_memory memory;
    uint64_t version;
    qd_component_type types[QD_MAX_COMPONENTS + 1]; /* from 1 */
    uint32_t component_count;
    uint32_t sealed_count; /* the first components; see qd_ecs_seal */
    QD_ARRAY(qd_table) tables;
    uint32_t latest_table; /* looked at first, since entities tend to come in runs of one kind */
    qd_entity_slot *slots;
    uint32_t slot_count, slot_capacity;
    uint32_t first_free, free_count;
};

/* Adds the table if there is none, and leaves its number in `latest_table`. */
qd_status qd_ecs_find_table(qd_ecs *ecs, const qd_component_set *set, qd_error *error);
/* Drops the tables and components past these counts. */
void qd_ecs_truncate(qd_ecs *ecs, uint32_t table_count, uint32_t component_count);
bool qd_ecs_set_slot_capacity(qd_ecs *ecs, uint32_t capacity);

/* Marks a slot as empty, and as the next to be used unless its generations are spent. */
void qd_ecs_free_slot(qd_ecs *ecs, uint32_t index);

/* Refuses a component that was not registered here. */
qd_status qd_ecs_check_component(const qd_ecs *ecs, qd_component component, qd_error *error);

#endif
