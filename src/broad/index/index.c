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
    made->chooses = full.algorithm == NULL;
    full.algorithm = made->chooses ? qd_algorithm_rtree.info.name : full.algorithm;
    made->is_shared = true;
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
    qd_free(&index->memory, index->lines.block);
    QD_ARRAY_FREE(&index->memory, &index->changed);
    QD_ARRAY_FREE(&index->memory, &index->unused);
    QD_ARRAY_FREE(&index->memory, &index->met);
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

static qd_status make_room(qd_index *index, uint32_t count, qd_error *error) {
    const uint64_t wanted =
        (uint64_t)index->slots.count + (count - qd_min_u32(count, index->unused.count));
    if (wanted <= index->slots.capacity) {
        return QD_OK;
    }
    if (wanted > QD_BROAD_MOST_ITEMS) {
        return QD_FAIL(error, QD_ERROR_LIMIT, "an index holds at most %d boxes",
                       QD_BROAD_MOST_ITEMS);
    }
    qd_memory *memory = &index->memory;
    qd_index_slot *slots = qd_lines_reserve(memory, &index->lines, index->slots.count,
                                            (uint32_t)wanted, sizeof *slots);
    index->slots.items = slots != NULL ? slots : index->slots.items;
    const uint32_t capacity = qd_min_u32(index->lines.capacity, QD_BROAD_MOST_ITEMS);
    if (slots == NULL || !QD_ARRAY_RESERVE(memory, &index->changed, capacity) ||
        !QD_ARRAY_RESERVE(memory, &index->unused, capacity)) {
        return QD_FAIL_MEMORY(error);
    }
    index->slots.capacity = capacity;
    return QD_OK;
}

static QD_ALWAYS_INLINE qd_handle add(qd_index *index, const qd_box *box, void *data) {
    qd_handle handle = {index->slots.count, 1};
    if (index->unused.count > 0) {
        handle.slot = index->unused.items[--index->unused.count];
        handle.generation += index->slots.items[handle.slot].entry.handle.generation;
    } else {
        index->slots.items[handle.slot].built_generation = 0;
        index->slots.items[index->slots.count++].change = 0;
    }
    qd_index_slot *slot = &index->slots.items[handle.slot];
    slot->entry = (qd_index_entry){handle, *box, data, QD_ALL_LAYERS, QD_ALL_LAYERS};
    qd_index_note_change(index, slot);
    index->is_stale = true;
    index->count++;
    return handle;
}

qd_status qd_index_add(qd_index *index, qd_box box, void *data, qd_handle *handle,
                       qd_error *error) {
    if (!qd_box_is_valid(box)) {
        return qd_broad_refuse_box("the new box", box, error);
    }
    QD_TRY(make_room(index, 1, error));
    const qd_handle made = add(index, &box, data);
    if (handle != NULL) {
        *handle = made;
    }
    return QD_OK;
}

static qd_status refuse(const char *what, uint32_t number, qd_box box, qd_error *error) {
    char name[sizeof "the box in slot 4294967295"];
    qd_text text = qd_text_over(name, sizeof name);
    qd_text_add(&text, "%s %u", what, number);
    return qd_broad_refuse_box(name, box, error);
}

qd_status qd_index_add_many(qd_index *index, const qd_box *boxes, void *const *data, uint32_t count,
                            qd_handle *handles, qd_error *error) {
    for (uint32_t i = 0; i < count; i++) {
        if (!qd_box_is_valid(boxes[i])) {
            return refuse("new box", i, boxes[i], error);
        }
    }
    QD_TRY(make_room(index, count, error));
    for (uint32_t i = 0; i < count; i++) {
        const qd_handle made = add(index, &boxes[i], data != NULL ? data[i] : NULL);
        if (handles != NULL) {
            handles[i] = made;
        }
    }
    return QD_OK;
}

qd_status qd_index_move(qd_index *index, qd_handle handle, qd_box box, qd_error *error) {
    return qd_index_move_many(index, &handle, &box, 1, error);
}

qd_status qd_index_move_many(qd_index *index, const qd_handle *handles, const qd_box *boxes,
                             uint32_t count, qd_error *error) {
    for (uint32_t i = 0; i < count; i++) {
        qd_index_slot *slot;
        QD_TRY(find(index, handles[i], &slot, error));
        if (!qd_box_is_valid(boxes[i])) {
            return refuse("the box in slot", handles[i].slot, boxes[i], error);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        qd_index_slot *slot = &index->slots.items[handles[i].slot];
        slot->entry.box = boxes[i];
        qd_index_note_change(index, slot);
        index->is_stale = true;
    }
    return QD_OK;
}

qd_status qd_index_remove(qd_index *index, qd_handle handle, qd_error *error) {
    qd_index_slot *slot;
    QD_TRY(find(index, handle, &slot, error));
    /* A slot whose generations have run out is never used again. */
    if (++slot->entry.handle.generation != 0) {
        index->unused.items[index->unused.count++] = handle.slot;
    }
    qd_index_note_change(index, slot);
    index->is_stale = true;
    index->count--;
    return QD_OK;
}

qd_status qd_index_set_layers(qd_index *index, qd_handle handle, uint32_t layers, uint32_t mask,
                              qd_error *error) {
    qd_index_slot *slot;
    QD_TRY(find(index, handle, &slot, error));
    if ((slot->entry.layers == 0) != (layers == 0)) {
        qd_index_note_change(index, slot);
        index->is_stale |= layers != 0;
    }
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

/* The broad phase reads each changed slot once, so that is when it is marked as taken in. */
static qd_box take_in_slot(const void *items, uint32_t item) {
    qd_index_slot *slot = &((const qd_index *)items)->slots.items[item];
    slot->change = 0;
    slot->built_generation = slot->entry.handle.generation;
    return qd_index_slot_is_used(slot) && slot->entry.layers != 0 ? slot->entry.box : QD_BOX_EMPTY;
}

bool qd_index_is_being_read(const qd_index *index) {
    uint32_t readers = index->readers;
    for (size_t i = 0; index->is_shared && i < QD_COUNT_OF(index->stripes); i++) {
        readers += atomic_load_explicit(&index->stripes[i].count, memory_order_relaxed);
    }
    return readers > 0;
}

qd_status qd_index_take_in(qd_index *index, qd_index_purpose purpose, qd_error *error) {
    if (index->changed.count == 0 && (!index->chooses || qd_broad_updates_in_place(index->broad))) {
        return QD_OK;
    }
    if (qd_index_is_being_read(index)) {
        return !index->is_stale ? QD_OK
                                : QD_FAIL(error, QD_ERROR_ARGUMENT,
                                          "the index has changed, and cannot take that in while a "
                                          "callback runs or an "
                                          "iterator is unfinished");
    }
    if (!(index->chooses && qd_index_choose(index, purpose)) && index->changed.count == 0) {
        return QD_OK;
    }
    const qd_box_source source = {index, index->slots.count, take_in_slot, index->changed.items,
                                  index->changed.count};
    const qd_status status = qd_broad_build_from(index->broad, &source, error);
    index->changed.count = index->left_by_refresh = 0;
    index->scanned = 0;
    index->is_shared = false;
    index->is_stale = status != QD_OK;
    /* A broad phase that failed is empty, so every slot is then a change. */
    for (uint32_t i = 0; status != QD_OK && i < index->slots.count; i++) {
        index->slots.items[i].change = 0;
        qd_index_note_change(index, &index->slots.items[i]);
    }
    qd_index_note_stats(index);
    return status;
}

static void share(qd_index *index) {
    if (!index->is_shared || index->left_by_refresh != index->changed.count) {
        index->left_by_refresh = index->changed.count;
        index->is_shared = true;
    }
}

qd_status qd_index_refresh(qd_index *index, qd_error *error) {
    QD_TRY(qd_index_take_in(index, QD_FOR_QUERIES, error));
    /* Queries then neither count themselves nor switch the algorithm. */
    atomic_store_explicit(&index->queries, UINT32_MAX, memory_order_relaxed);
    share(index);
    return QD_OK;
}

qd_status qd_index_prepare_pairs(qd_index *index, qd_error *error) {
    QD_TRY(qd_index_take_in(index, QD_FOR_PAIRS, error));
    share(index);
    if (!qd_index_is_being_read(index)) {
        qd_cache_renew_pairs(index->broad);
    }
    return QD_OK;
}

qd_status qd_index_cells(qd_index *index, qd_box view, qd_cell_fn *visit, void *user,
                         qd_error *error) {
    QD_TRY(qd_index_refresh(index, error));
    index->readers++;
    qd_broad_cells(index->broad, view, visit, user);
    index->readers--;
    return QD_OK;
}

qd_status qd_index_verify(qd_index *index, qd_verdict *verdict, qd_error *error) {
    QD_TRY(qd_index_refresh(index, error));
    QD_TRY(qd_index_prepare_pairs(index, error));
    return qd_broad_verify(index->broad, verdict, error);
}
