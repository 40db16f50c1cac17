#include "io/boxes/id_table.h"

#include "base/random.h"

#include <string.h>

bool qd_id_table_reset(qd_memory *memory, qd_id_table *table, const char *const *texts,
                       uint32_t count) {
    size_t size = 4;
    while (size < (size_t)count * 2) {
        size *= 2;
    }
    if (!QD_ARRAY_RESIZE(memory, &table->slots, size)) {
        return false;
    }
    memset(table->slots.items, 0xff, size * sizeof(uint32_t));
    table->texts = texts;
    return true;
}

static uint32_t *slot_of(const qd_id_table *table, const char *text) {
    uint64_t hash = 0;
    for (const char *letter = text; *letter != '\0'; letter++) {
        hash = qd_mix(hash + (unsigned char)*letter);
    }
    for (;; hash++) {
        uint32_t *slot = &table->slots.items[hash & (table->slots.count - 1)];
        if (*slot == QD_NO_ROW || strcmp(table->texts[*slot], text) == 0) {
            return slot;
        }
    }
}

uint32_t qd_id_table_add(qd_id_table *table, uint32_t row) {
    uint32_t *slot = slot_of(table, table->texts[row]);
    *slot = *slot == QD_NO_ROW ? row : *slot;
    return *slot;
}

uint32_t qd_id_table_find(const qd_id_table *table, const char *text) {
    return *slot_of(table, text);
}
