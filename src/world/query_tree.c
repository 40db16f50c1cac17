#include "world/query_tree.h"

#include "broad/state.h"
#include "ecs/storage.h"
#include "world/state.h"

enum {
    BATCH = 64
};

_Static_assert(sizeof(qd_target) == sizeof(qd_record), "the tree fetches a target ahead");

void qd_query_tree_release(qd_memory *memory, qd_query_tree *tree) {
    qd_broad_destroy(tree->broad);
    qd_free(memory, tree->lines.block);
    QD_ARRAY_FREE(memory, &tree->changed);
    *tree = (qd_query_tree){0};
}

static void mark_changed(qd_query_tree *tree, uint32_t index) {
    if (!tree->targets[index].is_changed) {
        tree->targets[index].is_changed = true;
        tree->changed.items[tree->changed.count++] = index;
    }
}

static bool make_room(qd_memory *memory, qd_query_tree *tree, uint32_t index) {
    if (index < tree->count) {
        return true;
    }
    qd_target *targets =
        qd_lines_reserve(memory, &tree->lines, tree->count, index + 1, sizeof *targets);
    tree->targets = targets != NULL ? targets : tree->targets;
    if (targets == NULL || !QD_ARRAY_RESERVE(memory, &tree->changed, tree->lines.capacity)) {
        return false;
    }
    while (tree->count <= index) {
        targets[tree->count] = (qd_target){0};
        mark_changed(tree, tree->count++);
    }
    return true;
}

static void forget(qd_query_tree *tree, uint32_t index) {
    if (tree->targets[index].layers != 0) {
        tree->targets[index].layers = 0;
        mark_changed(tree, index);
    }
}

static bool differ(qd_vec2 a, qd_vec2 b) {
    return a.x != b.x || a.y != b.y;
}

qd_target qd_target_of(const qd_space *space, qd_body_ref body, qd_entity entity) {
    const qd_body_slice *slice = body.slice;
    const qd_vec2 position = qd_target_position(space, body);
    return (qd_target){.position = position,
                       .half = slice->half[body.row],
                       .user_data = slice->user_data != NULL ? slice->user_data[body.row] : 0,
                       .body = entity,
                       .id = slice->id[body.row],
                       .layers = qd_vec2_is_finite(position) ? qd_body_filter(body).layers : 0,
                       .shape = slice->shape[body.row],
                       .is_sensor = slice->is_sensor,
                       .is_one_way = slice->one_way != NULL};
}

static bool take_body(qd_world *world, qd_body_ref body, qd_entity entity) {
    qd_query_tree *tree = &world->query_tree;
    if (!make_room(&world->memory, tree, entity.index)) {
        return false;
    }
    qd_target *target = &tree->targets[entity.index];
    qd_target next = qd_target_of(&world->bodies.space, body, entity);
    if (differ(next.position, target->position) || differ(next.half, target->half) ||
        next.layers != target->layers) {
        mark_changed(tree, entity.index);
    }
    next.is_changed = target->is_changed;
    next.is_seen = !tree->is_current;
    *target = next;
    return true;
}

void qd_query_tree_note(qd_world *world, qd_entity body) {
    qd_query_tree *tree = &world->query_tree;
    qd_body_slice slice;
    qd_body_ref found = {&slice, 0};
    if (!tree->is_current) {
        return;
    }
    if (qd_world_locate(world, body, &slice, &found.row)) {
        tree->is_current = take_body(world, found, body);
    } else {
        forget(tree, body.index);
    }
}

/* Rows go by place and targets by entity, so short loops first get many of those misses going. */
static bool take_batch(qd_world *world, const qd_body_slice *slice, uint32_t first) {
    const uint32_t *indices = qd_slice_indices(qd_world_table_of(world, slice)) + first;
    const uint32_t count = qd_min_u32(slice->count - first, BATCH);
    qd_entity entities[BATCH];
    for (uint32_t i = 0; i < count; i++) {
        entities[i] = qd_ecs_entity_at(world->ecs, indices[i]);
    }
    for (uint32_t i = 0; i < count && indices[i] < world->query_tree.count; i++) {
        qd_preload(&world->query_tree.targets[indices[i]]);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!take_body(world, (qd_body_ref){slice, first + i}, entities[i])) {
            return false;
        }
    }
    return true;
}

static qd_status take_all(qd_world *world, qd_error *error) {
    qd_query_tree *tree = &world->query_tree;
    tree->is_current = false;
    QD_TRY(qd_world_gather(world, error));
    for (uint32_t i = 0; i < world->bodies.slice_count; i++) {
        for (uint32_t row = 0; row < world->bodies.slices[i].count; row += BATCH) {
            if (!take_batch(world, &world->bodies.slices[i], row)) {
                return QD_FAIL_MEMORY(error);
            }
        }
    }
    for (uint32_t i = 0; i < tree->count; i++) {
        if (!tree->targets[i].is_seen) {
            forget(tree, i);
        }
        tree->targets[i].is_seen = false;
    }
    tree->is_current = true;
    return QD_OK;
}

/* The tree reads each changed target once. */
static qd_box take_in_target(const void *tree, uint32_t item) {
    qd_target *target = &((const qd_query_tree *)tree)->targets[item];
    target->is_changed = false;
    return target->layers != 0 ? qd_box_around(target->position, target->half) : QD_BOX_EMPTY;
}

static qd_status update(qd_world *world, qd_error *error) {
    qd_query_tree *tree = &world->query_tree;
    if (tree->broad == NULL) {
        qd_broad_def def = qd_broad_def_default();
        def.algorithm = "rtree";
        def.allocator = qd_memory_allocator(&world->memory);
        def.jobs = world->def.jobs;
        def.kernels = world->def.kernels;
        QD_TRY(qd_broad_create(&def, &tree->broad, error));
    }
    if (!tree->is_current || world->are_walls_stale) {
        QD_TRY(take_all(world, error));
    }
    if (tree->changed.count > 0) {
        const qd_box_source source = {tree, tree->count, take_in_target, tree->changed.items,
                                      tree->changed.count};
        QD_TRY(qd_broad_build_from(tree->broad, &source, error));
        tree->changed.count = 0;
    }
    return QD_OK;
}

qd_status qd_query_tree_update(qd_world *world, qd_error *error) {
    const qd_status status = update(world, error);
    if (status != QD_OK) {
        qd_query_tree_release(&world->memory, &world->query_tree);
    }
    return status;
}

qd_status qd_world_refresh_queries(qd_world *world, qd_error *error) {
    qd_query_tree_outdate(&world->query_tree);
    return qd_query_tree_update(world, error);
}
