#include "io/boxes/id_table.h"

#include "base/random.h"

#include <string.h>

bool qd_id_table_reset(qd_memory *memory, qd_id_table *table, const qd_box_frame *frame) {
    size_t size = 4;
    while (size < (size_t)frame->count * 2) {
        size *= 2;
    }
    if (!QD_ARRAY_RESIZE(memory, &table->slots, size)) {
        return false;
    }
    memset(table->slots.items, 0xff, size * sizeof(uint32_t));
    table->frame = *frame;
    return true;
}

static uint32_t *slot_of(const qd_id_table *table, const char *text) {
    uint64_t hash = 0;
    for (const char *letter = text; *letter != '\0'; letter++) {
        hash = qd_mix(hash + (unsigned char)*letter);
    }
    for (;; hash++) {
        uint32_t *slot = &table->slots.items[hash & (table->slots.count - 1)];
        qd_number_text spare;
        if (*slot == QD_NO_ROW ||
            strcmp(qd_box_frame_id(&table->frame, *slot, &spare), text) == 0) {
            return slot;
        }
    }
}

uint32_t qd_id_table_add(qd_id_table *table, uint32_t row) {
    qd_number_text spare;
    uint32_t *slot = slot_of(table, qd_box_frame_id(&table->frame, row, &spare));
    *slot = *slot == QD_NO_ROW ? row : *slot;
    return *slot;
}

uint32_t qd_id_table_find(const qd_id_table *table, const char *text) {
    return *slot_of(table, text);
}
