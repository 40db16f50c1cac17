/* Keeping the index's boxes, and showing and verifying the broad phase that holds them. */
#include "broad/index/index.h"

#include "base/def.h"
#include "broad/state.h"

qd_status qd_index_create(const qd_broad_def *def, qd_index **index, qd_error *error) {
    *index = NULL;
    qd_broad_def full;
    QD_TRY(qd_def_read(&full, sizeof full, def, "qd_broad_def", error));
    qd_index *made = qd_object_allocate(&full.allocator, sizeof *made);
    if (made == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    full.allocator = qd_memory_allocator(&made->memory);
    const qd_status status = qd_broad_create(&full, &made->broad, error);
    if (status != QD_OK) {
        qd_index_destroy(made);
        return status;
    }
    qd_index_note_stats(made);
    *index = made;
    return QD_OK;
}

void qd_index_destroy(qd_index *index) {
    if (index == NULL) {
        return;
    }
    qd_broad_destroy(index->broad);
    QD_ARRAY_FREE(&index->memory, &index->slots);
    QD_ARRAY_FREE(&index->memory, &index->built);
    QD_ARRAY_FREE(&index->memory, &index->changed);
    QD_ARRAY_FREE(&index->memory, &index->unused);
    qd_object_free(index);
}

void qd_index_note_stats(qd_index *index) {
    index->stats = *qd_broad_get_stats(index->broad);
    index->stats.bytes = atomic_load(&index->memory.bytes);
    index->stats.allocations = atomic_load(&index->memory.allocations);
}

const qd_broad_stats *qd_index_get_stats(const qd_index *index) {
    return &index->stats;
}

uint32_t qd_index_count(const qd_index *index) {
    return index->count;
}

static qd_status find(const qd_index *index, qd_handle handle, qd_index_slot **slot,
                      qd_error *error) {
    if (handle.slot >= index->slots.count || handle.generation % 2 == 0 ||
        index->slots.items[handle.slot].entry.handle.generation != handle.generation) {
        return QD_FAIL(error, QD_ERROR_HANDLE,
                       "the handle with slot %u and generation %u names no box; it may have been "
                       "removed",
                       handle.slot, handle.generation);
    }
    *slot = &index->slots.items[handle.slot];
    return QD_OK;
}

static void note_change(qd_index *index, qd_index_slot *slot) {
    if (slot->change == 0) {
        index->changed.items[index->changed.count++] = slot->entry.handle.slot;
        slot->change = index->changed.count;
    }
}

static qd_status add_unused_slot(qd_index *index, qd_error *error) {
    qd_memory *memory = &index->memory;
    const uint32_t number = index->slots.count;
    if (number == QD_BROAD_MOST_ITEMS) {
        return QD_FAIL(error, QD_ERROR_LIMIT, "an index holds at most %d boxes",
                       QD_BROAD_MOST_ITEMS);
    }
    if (!QD_ARRAY_RESERVE(memory, &index->built, number + 1) ||
        !QD_ARRAY_RESERVE(memory, &index->changed, number + 1) ||
        !QD_ARRAY_RESERVE(memory, &index->unused, number + 1) ||
        !QD_ARRAY_PUSH(memory, &index->slots, (qd_index_slot){.entry.handle.slot = number})) {
        return QD_FAIL_MEMORY(error);
    }
    index->unused.items[index->unused.count++] = number;
    return QD_OK;
}

qd_status qd_index_add(qd_index *index, qd_box box, void *data, qd_handle *handle,
                       qd_error *error) {
    if (!qd_box_is_valid(box)) {
        return qd_broad_refuse_box("the new box", box, error);
    }
    if (index->unused.count == 0) {
        QD_TRY(add_unused_slot(index, error));
    }
    qd_index_slot *slot = &index->slots.items[index->unused.items[--index->unused.count]];
    const qd_handle made = {slot->entry.handle.slot, slot->entry.handle.generation + 1};
    slot->entry = (qd_index_entry){made, box, data, QD_ALL_LAYERS, QD_ALL_LAYERS};
    note_change(index, slot);
    index->count++;
    if (handle != NULL) {
        *handle = made;
    }
    return QD_OK;
}

qd_status qd_index_move(qd_index *index, qd_handle handle, qd_box box, qd_error *error) {
    qd_index_slot *slot;
    QD_TRY(find(index, handle, &slot, error));
    if (!qd_box_is_valid(box)) {
        char name[sizeof "the box in slot 4294967295"];
        qd_text text = qd_text_over(name, sizeof name);
        qd_text_add(&text, "the box in slot %u", handle.slot);
        return qd_broad_refuse_box(name, box, error);
    }
    slot->entry.box = box;
    note_change(index, slot);
    return QD_OK;
}

qd_status qd_index_remove(qd_index *index, qd_handle handle, qd_error *error) {
    qd_index_slot *slot;
    QD_TRY(find(index, handle, &slot, error));
    /* A slot whose generations have run out is never used again. */
    if (++slot->entry.handle.generation != 0) {
        index->unused.items[index->unused.count++] = handle.slot;
    }
    note_change(index, slot);
    index->count--;
    return QD_OK;
}

qd_status qd_index_set_layers(qd_index *index, qd_handle handle, uint32_t layers, uint32_t mask,
                              qd_error *error) {
    qd_index_slot *slot;
    QD_TRY(find(index, handle, &slot, error));
    slot->entry.layers = layers;
    slot->entry.mask = mask;
    return QD_OK;
}

qd_status qd_index_get(const qd_index *index, qd_handle handle, qd_index_entry *entry,
                       qd_error *error) {
    qd_index_slot *slot;
    QD_TRY(find(index, handle, &slot, error));
    *entry = slot->entry;
    return QD_OK;
}

/* Items keep their numbers where they can, so that the broad phase sees which have not moved.
 * Returns the item whose box this changes, or UINT32_MAX. */
static uint32_t take_in_change(qd_index *index, qd_index_slot *slot) {
    const uint32_t old_item = slot->item - 1;
    slot->change = 0;
    if (qd_index_slot_is_used(slot)) {
        slot->item = slot->item != 0 ? slot->item : ++index->built.count;
        index->built.items[slot->item - 1] = slot->entry.handle;
        return slot->item - 1;
    }
    if (slot->item != 0) {
        const qd_handle last = index->built.items[--index->built.count];
        index->built.items[slot->item - 1] = last;
        index->slots.items[last.slot].item = slot->item;
        slot->item = 0;
    }
    return old_item;
}

/* Empties `changed`, and leaves in its place the items to read again. Returns how many. */
static uint32_t take_in_changes(qd_index *index) {
    uint32_t *changed = index->changed.items;
    for (uint32_t i = 0; i < index->changed.count; i++) {
        changed[i] = take_in_change(index, &index->slots.items[changed[i]]);
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < index->changed.count; i++) {
        changed[count] = changed[i];
        count += changed[i] < index->built.count;
    }
    index->changed.count = 0;
    index->scanned = 0;
    return count;
}

static qd_box bounds_of_item(const void *items, uint32_t item) {
    const qd_index *index = items;
    return index->slots.items[index->built.items[item].slot].entry.box;
}

qd_status qd_index_refresh(qd_index *index, qd_error *error) {
    if (index->changed.count == 0) {
        return QD_OK;
    }
    if (atomic_load(&index->readers) > 0) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT,
                       "the index has changed, and cannot take that in while a callback runs or an "
                       "iterator is unfinished");
    }
    const uint32_t listed_count = take_in_changes(index);
    const qd_box_source source = {index, index->built.count, bounds_of_item, index->changed.items,
                                  listed_count};
    const qd_status status = qd_broad_build_from(index->broad, &source, error);
    /* A broad phase that failed is empty, so every box is then a change. */
    while (status != QD_OK && index->built.count > 0) {
        qd_index_slot *slot = &index->slots.items[index->built.items[--index->built.count].slot];
        slot->item = 0;
        note_change(index, slot);
    }
    qd_index_note_stats(index);
    return status;
}

qd_status qd_index_cells(qd_index *index, qd_box view, qd_cell_fn *visit, void *user,
                         qd_error *error) {
    QD_TRY(qd_index_refresh(index, error));
    atomic_fetch_add(&index->readers, 1);
    qd_broad_cells(index->broad, view, visit, user);
    atomic_fetch_sub(&index->readers, 1);
    return QD_OK;
}

qd_status qd_index_verify(qd_index *index, qd_verdict *verdict, qd_error *error) {
    QD_TRY(qd_index_refresh(index, error));
    QD_TRY(qd_broad_verify(index->broad, verdict, error));
    for (uint32_t i = 0; i < verdict->fault_count; i++) {
        qd_pair *pair = &verdict->faults[i].pair;
        const uint32_t a = index->built.items[pair->a].slot;
        const uint32_t b = index->built.items[pair->b].slot;
        *pair = (qd_pair){qd_min_u32(a, b), qd_max_u32(a, b)};
    }
    return QD_OK;
}
