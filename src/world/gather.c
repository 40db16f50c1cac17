/* Presenting the ECS's tables to the solvers as slices. */
#include "ecs/storage.h"
#include "world/state.h"

static qd_body_slice slice_of(const qd_world_columns *columns, const qd_slice *table, qd_role role,
                              uint32_t first) {
    const qd_lists geometry = qd_slice_lists(table, columns->geometry, sizeof(double));
    qd_body_slice slice = {.role = role,
                           .first = first,
                           .count = table->count,
                           .id = QD_COLUMN(uint32_t, table, columns->body.id),
                           .position = QD_COLUMN(qd_vec2, table, columns->body.position),
                           .velocity = QD_COLUMN(qd_vec2, table, columns->body.velocity),
                           .half = QD_COLUMN(qd_vec2, table, columns->half),
                           .mass = QD_COLUMN(double, table, columns->body.mass),
                           .shape = QD_COLUMN(uint8_t, table, columns->shape),
                           .geometry = geometry.spans,
                           .values = geometry.elements,
                           .angle = QD_COLUMN(double, table, columns->angle),
                           .spin = QD_COLUMN(double, table, columns->spin),
                           .turn = QD_COLUMN(qd_vec2, table, columns->turn),
                           .inertia = QD_COLUMN(double, table, columns->inertia),
                           .core = QD_COLUMN(double, table, columns->core),
                           .polyline = QD_COLUMN(qd_polyline *, table, columns->polyline)};
    qd_traits_gather(&columns->traits, table, &slice);
    return slice;
}

bool qd_body_walk_next(const qd_world *world, qd_body_walk *walk) {
    const qd_world_columns *columns = &world->columns;
    static const struct {
        qd_role role;
        bool is_steered;
    } groups[] = {{QD_ROLE_STATIC, false},
                  {QD_ROLE_FREE, false},
                  {QD_ROLE_FREE, true},
                  {QD_ROLE_KINEMATIC, false},
                  {QD_ROLE_AGENT, false}};
    for (; walk->group < QD_COUNT_OF(groups); walk->group++, walk->next_table = 0) {
        const qd_role role = groups[walk->group].role;
        qd_component wanted[QD_COMMON_COMPONENTS];
        qd_common_components(columns, role, wanted);
        qd_query query = qd_query_of(wanted, QD_COUNT_OF(wanted));
        query.next_table = walk->next_table;
        while (qd_query_next(world->ecs, &query, &walk->table)) {
            const qd_body_slice slice =
                slice_of(columns, &walk->table, role, walk->slice.first + walk->slice.count);
            if ((slice.steer != NULL) == groups[walk->group].is_steered) {
                walk->next_table = query.next_table;
                walk->slice = slice;
                return true;
            }
        }
    }
    return false;
}

void qd_world_relist(qd_world *world) {
    qd_query_tree_outdate(&world->query_tree);
    for (qd_body_walk walk = {0}; qd_body_walk_next(world, &walk);) {
        for (uint32_t row = 0; walk.slice.role != QD_ROLE_FREE && row < walk.slice.count; row++) {
            const uint32_t id = walk.slice.id[row];
            if (id >= QD_FIRST_AGENT_ID) {
                world->agents.bodies.items[id - QD_FIRST_AGENT_ID] =
                    qd_slice_entity(&walk.table, row);
            } else if (id >= QD_FIRST_WALL_ID) {
                world->walls.items[id - QD_FIRST_WALL_ID] = qd_slice_entity(&walk.table, row);
            }
        }
    }
}

bool qd_world_locate(const qd_world *world, qd_entity body, qd_body_slice *slice, uint32_t *row) {
    const qd_world_columns *columns = &world->columns;
    qd_slice table;
    if (!qd_entity_has(world->ecs, body, columns->body.id) ||
        !qd_entity_locate(world->ecs, body, &table, row)) {
        return false;
    }
    qd_role role = QD_ROLE_STATIC;
    while (role < QD_ROLE_KINEMATIC &&
           !qd_entity_has(world->ecs, body, qd_role_tag(columns, role))) {
        role++;
    }
    *slice = slice_of(columns, &table, role, 0);
    return true;
}

/* Tells whether an edit touched the static bodies, whose index is costly to rebuild. */
static uint64_t digest_statics(const qd_bodies *bodies) {
    uint64_t digest = 1;
    for (uint32_t item = 0; item < bodies->static_count; item++) {
        const qd_box box = qd_bodies_box(bodies, item);
        digest = qd_mix_vec2(qd_mix_vec2(digest, box.min), box.max);
    }
    return digest;
}

static void note_traits(qd_bodies *bodies) {
    bodies->has_filters = bodies->has_restitution = bodies->has_one_way = bodies->has_bullets =
        false;
    for (uint32_t i = 0; i < bodies->slice_count; i++) {
        const qd_body_slice *slice = &bodies->slices[i];
        bodies->has_filters |= slice->filter != NULL || slice->is_sensor;
        bodies->has_restitution |= slice->restitution != NULL;
        bodies->has_one_way |= slice->one_way != NULL;
        bodies->has_bullets |= slice->is_bullet;
        if (slice->steer != NULL) {
            bodies->first_steered = slice->first - bodies->steered_count;
            bodies->steered_count += slice->count;
        }
    }
}

qd_status qd_world_gather(qd_world *world, qd_error *error) {
    qd_gathering *gathering = &world->gathering;
    if (gathering->ecs_version == qd_ecs_version(world->ecs) && !world->are_walls_stale) {
        return QD_OK;
    }
    qd_bodies *bodies = &world->bodies;
    /* Emptied first, so that a failure leaves no slice that points at a moved column. */
    gathering->ecs_version = gathering->slices.count = gathering->tables.count = 0;
    bodies->slice_count = bodies->count = bodies->static_count = bodies->steered_count = 0;
    QD_TRY(qd_walls_refresh(world, error));
    qd_body_walk walk = {0};
    uint32_t static_count = 0;
    while (qd_body_walk_next(world, &walk)) {
        if (!QD_ARRAY_PUSH(&world->memory, &gathering->slices, walk.slice) ||
            !QD_ARRAY_PUSH(&world->memory, &gathering->tables, walk.table)) {
            return QD_FAIL_MEMORY(error);
        }
        static_count += walk.slice.role == QD_ROLE_STATIC ? walk.slice.count : 0;
    }
    bodies->slices = gathering->slices.items;
    bodies->slice_count = gathering->slices.count;
    bodies->count = walk.slice.first + walk.slice.count;
    bodies->static_count = static_count;
    bodies->version++;
    note_traits(bodies);
    const uint64_t digest = digest_statics(bodies);
    bodies->static_version += digest != gathering->static_digest;
    gathering->static_digest = digest;
    qd_world_refresh_stats(world);
    gathering->ecs_version = qd_ecs_version(world->ecs);
    return QD_OK;
}

uint32_t qd_world_body_count(const qd_world *world) {
    uint32_t count = 0;
    for (qd_body_walk walk = {0}; qd_body_walk_next(world, &walk);) {
        count += walk.slice.role != QD_ROLE_AGENT ? walk.slice.count : 0;
    }
    return count - world->walls.count;
}
