#include "world/impacts.h"

#include "ecs/storage.h"
#include "world/state.h"

enum {
    LOOK_AHEAD = 16 /* impacts */
};

static const uint32_t *entity_index_at(const qd_world *world, qd_body_ref body) {
    return qd_slice_indices(qd_world_table_of(world, body.slice)) + body.row;
}

static void fetch_body(const qd_world *world, uint32_t item) {
    if (item != QD_EDGE_ITEM) {
        const qd_body_ref body = qd_bodies_at(&world->bodies, item);
        __builtin_prefetch(&body.slice->id[body.row]);
        __builtin_prefetch(entity_index_at(world, body));
    }
}

/* An entity takes two reads from far apart. A short loop for each keeps many of them under way. */
static void find_bodies(const qd_world *world, const qd_impact *impacts, uint32_t count,
                        qd_impact_bodies *found) {
    for (uint32_t i = 0; i < count; i++) {
        __builtin_prefetch(&impacts[qd_min_u32(i + 2 * LOOK_AHEAD, count - 1)]);
        const qd_impact *later = &impacts[qd_min_u32(i + LOOK_AHEAD, count - 1)];
        fetch_body(world, later->a);
        fetch_body(world, later->b);
        const uint32_t items[] = {impacts[i].a, impacts[i].b};
        found[i] = (qd_impact_bodies){.entities[1].index = UINT32_MAX, .ids[1] = QD_EDGE_ID};
        for (int end = 0; end < 2 && items[end] != QD_EDGE_ITEM; end++) {
            const qd_body_ref body = qd_bodies_at(&world->bodies, items[end]);
            found[i].entities[end].index = *entity_index_at(world, body);
            found[i].ids[end] = body.slice->id[body.row];
            found[i].has_sensor |= body.slice->is_sensor;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        for (int end = 0; end < 2; end++) {
            found[i].entities[end] = qd_ecs_entity_at(world->ecs, found[i].entities[end].index);
        }
    }
}

/* The stepped solver's go in order of id, since the order of its rows and lanes is not repeatable.
 */
static void add_collisions(qd_world *world, uint32_t first, uint32_t count) {
    const size_t most = (size_t)world->collisions.count + count;
    if (!QD_ARRAY_RESERVE(&world->memory, &world->collision_order, 2 * (size_t)count) ||
        !QD_ARRAY_RESERVE(&world->memory, &world->impact_places, most) ||
        !QD_ARRAY_RESERVE(&world->memory, &world->collisions, most)) {
        return;
    }
    const qd_impact *impacts = world->tally.impacts.items + first;
    const qd_impact_bodies *bodies = world->impact_bodies.items;
    qd_keyed *order = world->collision_order.items;
    const bool is_timed = world->def.solver == QD_SOLVER_EXACT;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        order[kept] = (qd_keyed){is_timed ? 0 : bodies[i].ids[0], i};
        kept += !world->tally.keeps_touches || impacts[i].impulse != 0;
    }
    qd_sort_keyed(order, order + count, kept);
    qd_collision *collisions = world->collisions.items + world->collisions.count;
    uint32_t *places = world->impact_places.items + world->collisions.count;
    for (uint32_t i = 0; i < kept; i++) {
        const uint32_t at = (uint32_t)order[i].value;
        places[i] = first + at;
        collisions[i] = (qd_collision){bodies[at].entities[0], bodies[at].entities[1],
                                       impacts[at].point, impacts[at].normal, impacts[at].impulse};
    }
    world->impact_places.count += kept;
    world->collisions.count += kept;
}

void qd_impacts_publish(qd_world *world) {
    const uint32_t first = world->published;
    const uint32_t count = world->tally.impacts.count - first;
    world->published += count;
    if (count == 0 || !QD_ARRAY_RESERVE(&world->memory, &world->impact_bodies, count)) {
        return;
    }
    const qd_impact *impacts = world->tally.impacts.items + first;
    find_bodies(world, impacts, count, world->impact_bodies.items);
    qd_contact_events_take(world, impacts, world->impact_bodies.items, count);
    if (world->def.record_collisions) {
        add_collisions(world, first, count);
    }
}
