#include "world/events.h"

#include "world/state.h"

static uint64_t pair_key(const qd_contact_event *event) {
    return qd_pack(event->id_a, event->id_b);
}

static qd_contact_event event_of(const qd_impact *impact, const qd_impact_bodies *bodies) {
    const uint32_t *ids = bodies->ids;
    const qd_entity *entities = bodies->entities;
    const bool is_turned = ids[0] > ids[1];
    /* Adding 0 makes -0 and 0 the same, whichever code found the contact. */
    const qd_vec2 zero = {0, 0};
    return (qd_contact_event){QD_EVENT_HIT,
                              bodies->has_sensor,
                              ids[is_turned],
                              ids[!is_turned],
                              entities[is_turned],
                              entities[!is_turned],
                              qd_add(impact->point, zero),
                              qd_add_scaled(zero, impact->normal, is_turned ? -1 : 1),
                              impact->impulse,
                              1 - impact->share_left};
}

void qd_contact_events_take(qd_world *world, const qd_impact *impacts,
                            const qd_impact_bodies *bodies, uint32_t count) {
    qd_contact_event_array *found = &world->events.found;
    if (world->events.is_on &&
        QD_ARRAY_RESERVE(&world->memory, found, (size_t)found->count + count)) {
        for (uint32_t i = 0; i < count; i++) {
            found->items[found->count++] = event_of(&impacts[i], &bodies[i]);
        }
    }
}

static void put(qd_contact_event_array *list, const qd_contact_event *event, qd_event_kind kind) {
    qd_contact_event *added = &list->items[list->count++];
    *added = *event;
    added->kind = kind;
    added->impulse = kind == QD_EVENT_HIT ? event->impulse : 0;
    added->fraction = kind == QD_EVENT_END ? 1 : event->fraction;
}

/* So that a game which spends a bullet on its first event takes what it met first, and not a
 * ricochet. A pair's fractions are first made to rise, which keeps its begin before its hits. */
static void order_by_fraction(qd_memory *memory, qd_contact_events *events) {
    qd_contact_event *list = events->list.items;
    const uint32_t count = events->list.count;
    bool is_in_order = true;
    for (uint32_t i = 1; i < count; i++) {
        if (list[i].fraction < list[i - 1].fraction) {
            if (pair_key(&list[i]) == pair_key(&list[i - 1])) {
                list[i].fraction = list[i - 1].fraction;
            } else {
                is_in_order = false;
            }
        }
    }
    if (is_in_order || !QD_ARRAY_RESERVE(memory, &events->order, 2 * (size_t)count) ||
        !QD_ARRAY_RESERVE(memory, &events->found, count)) {
        return;
    }
    qd_keyed *order = events->order.items;
    for (uint32_t i = 0; i < count; i++) {
        /* A fraction is 1 less a share, and so a whole number of these. */
        order[i] = (qd_keyed){(uint64_t)(list[i].fraction * 0x1p53), i};
        events->found.items[i] = list[i];
    }
    qd_sort_keyed(order, order + count, count);
    for (uint32_t i = 0; i < count; i++) {
        list[i] = events->found.items[order[i].value];
    }
}

/* Goes through the pairs that were touching and those that touch now together, both in order. */
static void merge(qd_contact_events *events, const qd_keyed *order, uint32_t count) {
    const qd_contact_event *touches = events->touches.items;
    uint32_t old = 0;
    for (uint32_t i = 0; i < count; i++) {
        const qd_contact_event *found = &events->found.items[order[i].value];
        if (i == 0 || order[i].key != order[i - 1].key) {
            for (; old < events->touches.count && pair_key(&touches[old]) < order[i].key; old++) {
                put(&events->list, &touches[old], QD_EVENT_END);
            }
            if (old < events->touches.count && pair_key(&touches[old]) == order[i].key) {
                old++;
            } else if (found->id_b != QD_EDGE_ID) {
                put(&events->list, found, QD_EVENT_BEGIN);
            }
            if (found->id_b != QD_EDGE_ID) {
                put(&events->next_touches, found, QD_EVENT_END);
            }
        }
        if (found->impulse != 0 && !found->is_sensor) {
            put(&events->list, found, QD_EVENT_HIT);
        }
    }
    for (; old < events->touches.count; old++) {
        put(&events->list, &touches[old], QD_EVENT_END);
    }
}

void qd_contact_events_end_step(qd_world *world) {
    qd_contact_events *events = &world->events;
    qd_memory *memory = &world->memory;
    const uint32_t count = events->found.count;
    events->list.count = events->found.count = events->next_touches.count = 0;
    if (!events->is_on) {
        events->touches.count = 0;
        return;
    }
    if (!QD_ARRAY_RESERVE(memory, &events->order, 2 * (size_t)count + 1) ||
        !QD_ARRAY_RESERVE(memory, &events->next_touches, count) ||
        !QD_ARRAY_RESERVE(memory, &events->list, 2 * (size_t)count + events->touches.count)) {
        return;
    }
    /* The sort is stable, and one pair's impacts are found in the same order on any lanes. */
    qd_keyed *order = events->order.items;
    for (uint32_t i = 0; i < count; i++) {
        order[i] = (qd_keyed){pair_key(&events->found.items[i]), i};
    }
    qd_sort_keyed(order, order + count, count);
    merge(events, order, count);
    order_by_fraction(memory, events);
    const qd_contact_event_array touches = events->touches;
    events->touches = events->next_touches;
    events->next_touches = touches;
}

void qd_contact_events_release(qd_memory *memory, qd_contact_events *events) {
    QD_ARRAY_FREE(memory, &events->list);
    QD_ARRAY_FREE(memory, &events->touches);
    QD_ARRAY_FREE(memory, &events->found);
    QD_ARRAY_FREE(memory, &events->next_touches);
    QD_ARRAY_FREE(memory, &events->order);
}

bool qd_contact_events_reserve(qd_memory *memory, qd_contact_events *to,
                               const qd_contact_events *from) {
    return QD_ARRAY_RESERVE(memory, &to->list, from->list.count) &&
           QD_ARRAY_RESERVE(memory, &to->touches, from->touches.count);
}

void qd_contact_events_copy(qd_contact_events *to, const qd_contact_events *from) {
    QD_ARRAY_ASSIGN(&to->list, from->list.items, from->list.count);
    QD_ARRAY_ASSIGN(&to->touches, from->touches.items, from->touches.count);
    to->found.count = 0;
}

void qd_world_record_events(qd_world *world, bool is_on) {
    world->events.is_on = world->tally.keeps_touches = world->stepped.keeps_touches = is_on;
    qd_world_record_collisions(world, world->def.record_collisions);
}

const qd_contact_event *qd_world_events(const qd_world *world, uint32_t *count) {
    *count = world->events.list.count;
    return world->events.list.items;
}

const qd_contact_event *qd_world_touches(const qd_world *world, uint32_t *count) {
    *count = world->events.touches.count;
    return world->events.touches.items;
}

/* All zero if no body has that id. */
static qd_entity entity_with_id(const qd_world *world, const qd_keyed *by_id, uint32_t id) {
    uint32_t low = 0;
    for (uint32_t high = world->bodies.count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (by_id[middle].key < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < world->bodies.count && by_id[low].key == id
               ? qd_world_entity_of(world, (uint32_t)by_id[low].value)
               : (qd_entity){0};
}

qd_status qd_world_set_touches(qd_world *world, const qd_contact_event *touches, uint32_t count,
                               qd_error *error) {
    for (uint32_t i = 0; i < count; i++) {
        if (touches[i].id_a >= touches[i].id_b || touches[i].id_b == QD_EDGE_ID ||
            (i > 0 && pair_key(&touches[i]) <= pair_key(&touches[i - 1]))) {
            return QD_FAIL(error, QD_ERROR_ARGUMENT,
                           "the pair %u and %u is out of place: pairs go in order, lower id first",
                           touches[i].id_a, touches[i].id_b);
        }
    }
    QD_TRY(qd_world_gather(world, error));
    qd_contact_event_array *kept = &world->events.touches;
    qd_keyed *by_id = QD_ARRAY_RESERVE(&world->memory, kept, count)
                          ? qd_bodies_by_id(&world->bodies, world->bodies.count, &world->memory)
                          : NULL;
    if (by_id == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    QD_ARRAY_ASSIGN(kept, touches, count);
    for (uint32_t i = 0; i < count; i++) {
        kept->items[i].a = entity_with_id(world, by_id, touches[i].id_a);
        kept->items[i].b = entity_with_id(world, by_id, touches[i].id_b);
    }
    qd_free(&world->memory, by_id);
    return QD_OK;
}
