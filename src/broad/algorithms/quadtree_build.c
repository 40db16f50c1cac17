/* Builds the quadtree from the top down: a node with too many boxes is cut in four, each box goes
 * to every quarter that it touches, and each quarter is built the same way.
 *
 * make_node and make_subtree are that whole algorithm. All that follows them is tuning: where to
 * cut, memory without malloc, and threads. The tree is the same for any number of lanes. */
#include "broad/algorithms/quadtree.h"

#include <string.h>

enum {
    ENTRIES_PER_BOX = 3, /* on average, at most */
    SPARE_ENTRIES = 1024,
    SIDES_PADDING = 8,
    BOXES_PER_LANE = 2048,
    PARTS_PER_LANE = 4,
    NODE_BATCH = 64,   /* a lane takes this many from the arena at a time */
    LEAST_SKIPPED = 4, /* levels: fewer are made, so that the tree is the textbook's */
    POLL_ABOVE = 65536 /* boxes in a node */
};

/* What all lanes share. */
typedef struct build {
    qd_quadtree *tree;
    const qd_build_input *input;
    uint32_t count, leaf, depth;
    atomic_uint next_part, next_node;
    atomic_bool interrupted;
    uint32_t lanes;
    qd_box32 lane_bounds[QD_MAX_LANES];
    qd_quartering lane_quarters[QD_MAX_LANES];
} build;

typedef struct builder {
    build *shared;
    uint32_t lanes; /* that work on each split */
    uint8_t *sides;
    qd_range free_nodes;
} builder;

typedef struct split {
    const builder *builder;
    qd_subset boxes;
    qd_corner cut;
    qd_quartering quarters;
    uint32_t first_child;
    qd_slab slabs[4];
} split;

static uint32_t first_entry(const qd_quadtree *tree, const qd_quad_task *task) {
    return task->place.depth % 2 * (tree->entries.count / 2) + task->begin;
}

static qd_subset boxes_of(const qd_quadtree *tree, const qd_quad_task *task) {
    return (qd_subset){tree->boxes, tree->entries.items + first_entry(tree, task), task->count};
}

static bool is_interrupted(build *shared, const qd_quad_task *task);
static bool choose_cut(const qd_quad_task *task, split *job);
static bool reserve_children(builder *self, const qd_quad_task *task, split *job);
static void deal_boxes(const qd_quad_task *task, split *job, qd_quad_task children[4]);

/* Makes the task's node: a branch, with the four tasks that follow from it, or (false) a leaf. */
static bool make_node(builder *self, const qd_quad_task *task, qd_quad_task children[4]) {
    build *shared = self->shared;
    qd_quad_node *node = &shared->tree->nodes.items[task->place.node];
    *node = (qd_quad_node){.first = first_entry(shared->tree, task), .count = task->count};
    if (task->count <= shared->leaf || task->place.depth >= shared->depth) {
        return false;
    }
    split job = {.builder = self, .boxes = boxes_of(shared->tree, task)};
    if (is_interrupted(shared, task) || !choose_cut(task, &job) ||
        !reserve_children(self, task, &job)) {
        return false;
    }
    *node = (qd_quad_node){job.cut, job.first_child, QD_QUAD_BRANCH};
    for (uint32_t quarter = 0; quarter < 4; quarter++) {
        children[quarter] = (qd_quad_task){.place = qd_quad_child(&task->place, node, quarter),
                                           .focus = qd_quarter_of(task->focus, job.cut, quarter),
                                           .count = job.quarters.counts[quarter]};
    }
    deal_boxes(task, &job, children);
    return true;
}

static void make_subtree(builder *self, const qd_quad_task *task) {
    qd_quad_task children[4];
    if (make_node(self, task, children)) {
        for (uint32_t quarter = 0; quarter < 4; quarter++) {
            make_subtree(self, &children[quarter]);
        }
    }
}

/* Where to cut. A vector kernel counts the boxes that a cut would give each quarter. */

static void quarter_share(void *context, uint32_t lane) {
    const split *job = context;
    const uint32_t vectors = (job->boxes.count + QD_WIDEST_VECTOR - 1) / QD_WIDEST_VECTOR;
    const qd_range share = qd_lane_share(vectors, lane, job->builder->lanes);
    const qd_range range = {share.begin * QD_WIDEST_VECTOR,
                            qd_min_u32(share.end * QD_WIDEST_VECTOR, job->boxes.count)};
    job->builder->shared->lane_quarters[lane] = job->builder->shared->tree->kernels->quarter(
        job->boxes, range, job->cut, job->builder->sides);
}

static qd_quartering try_cut(const builder *self, qd_subset boxes, qd_corner cut) {
    const qd_quadtree *tree = self->shared->tree;
    if (self->lanes == 1) {
        return tree->kernels->quarter(boxes, (qd_range){0, boxes.count}, cut, self->sides);
    }
    const qd_quartering *shares = self->shared->lane_quarters;
    split job = {.builder = self, .boxes = boxes, .cut = cut};
    qd_jobs_run(&tree->setup.jobs, quarter_share, &job, self->lanes);
    qd_quartering total = {0};
    for (uint32_t lane = 0; lane < self->lanes; lane++) {
        for (uint32_t quarter = 0; quarter < 4; quarter++) {
            total.counts[quarter] += shares[lane].counts[quarter];
        }
        total.across_x += shares[lane].across_x;
        total.across_y += shares[lane].across_y;
    }
    return total;
}

/* Above `low`, or infinite if nothing lies between the two. */
static float middle_of(float low, float high) {
    const float middle = 0.5F * (low + high);
    return middle > low ? middle : INFINITY;
}

/* Cuts in the middle, on the axes where that helps: not across a narrow node, and not along a line
 * that most of the boxes lie on. False if neither helps, as in a pile of boxes on one spot. */
static bool choose_cut(const qd_quad_task *task, split *job) {
    const qd_quadtree *tree = job->builder->shared->tree;
    const qd_subset boxes = job->boxes;
    const qd_box32 focus = task->focus;
    const uint32_t most = boxes.count - boxes.count / 3;
    const float width = focus.max_x - focus.min_x;
    const float height = focus.max_y - focus.min_y;
    qd_corner open = {middle_of(focus.min_x, focus.max_x), middle_of(focus.min_y, focus.max_y)};
    if (tree->cut_of != NULL) {
        open = tree->cut_of(boxes, task->place.region);
    }
    while (open.x < INFINITY || open.y < INFINITY) {
        job->cut.x =
            tree->cut_of == NULL && 2 * width < height && open.y < INFINITY ? INFINITY : open.x;
        job->cut.y =
            tree->cut_of == NULL && 2 * height < width && open.x < INFINITY ? INFINITY : open.y;
        job->quarters = try_cut(job->builder, boxes, job->cut);
        if (job->quarters.across_x <= most && job->quarters.across_y <= most) {
            return true;
        }
        open.x = job->quarters.across_x > most ? INFINITY : open.x;
        open.y = job->quarters.across_y > most ? INFINITY : open.y;
    }
    return false;
}

/* The bounds of the least corners that lie in a region. Halving would take dozens of levels to come
 * back from one far outlier; this gets there in one. */
static qd_box32 refocus(qd_subset boxes, qd_box32 region) {
    qd_box32 focus = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (uint32_t i = 0; i < boxes.count; i++) {
        const qd_box32 box = boxes.boxes[boxes.items[i]];
        if (box.min_x >= region.min_x) {
            focus.min_x = qd_min_f32(focus.min_x, box.min_x);
            focus.max_x = qd_max_f32(focus.max_x, box.min_x);
        }
        if (box.min_y >= region.min_y) {
            focus.min_y = qd_min_f32(focus.min_y, box.min_y);
            focus.max_y = qd_max_f32(focus.max_y, box.min_y);
        }
    }
    return focus;
}

/* In a given space, cuts stay on the lines that halving it gives, so that they hold still. Only a
 * long run of halvings that would each leave all the corners in one quarter is skipped. */
static qd_box32 skip_halvings(qd_box32 focus, qd_box32 corners) {
    if (!qd_box32_overlaps(focus, corners)) {
        return corners;
    }
    qd_box32 inner = focus;
    for (uint32_t skipped = 0;; skipped++) {
        const qd_corner cut = {middle_of(inner.min_x, inner.max_x),
                               middle_of(inner.min_y, inner.max_y)};
        const bool right = corners.min_x >= cut.x;
        const bool bottom = corners.min_y >= cut.y;
        if (cut.x >= inner.max_x || cut.y >= inner.max_y) {
            return corners;
        }
        if (right != (corners.max_x >= cut.x) || bottom != (corners.max_y >= cut.y)) {
            return skipped < LEAST_SKIPPED ? focus : inner;
        }
        inner = qd_quarter_of(inner, cut, (right ? 1U : 0) | (bottom ? 2U : 0));
    }
}

/* Memory. Nodes come from an arena, and a node's list lies within its parent's room. */

static uint64_t entries_after(const split *job) {
    const uint32_t *counts = job->quarters.counts;
    return (uint64_t)counts[0] + counts[1] + counts[2] + counts[3];
}

/* False if the task has no room for the boxes that go to several children, or if the arena is
 * full, which the build notices at its end. */
static bool reserve_children(builder *self, const qd_quad_task *task, split *job) {
    if (entries_after(job) > task->room) {
        return false;
    }
    if (self->free_nodes.begin == self->free_nodes.end) {
        const uint32_t begin = atomic_fetch_add(&self->shared->next_node, NODE_BATCH);
        self->free_nodes = (qd_range){begin, begin + NODE_BATCH};
    }
    job->first_child = self->free_nodes.begin;
    self->free_nodes.begin += 4;
    return self->free_nodes.end <= self->shared->tree->nodes.capacity;
}

static void fill_children(void *context, uint32_t lane) {
    const split *job = context;
    const qd_range quarters = job->builder->lanes == 1
                                  ? (qd_range){0, 4}
                                  : qd_lane_share(4, lane, qd_min_u32(job->builder->lanes, 4));
    job->builder->shared->tree->kernels->take_quarters(job->boxes, job->builder->sides, quarters,
                                                       job->slabs);
}

/* Shares the task's room among its children by their counts, and lists each one's boxes there. */
static void deal_boxes(const qd_quad_task *task, split *job, qd_quad_task children[4]) {
    const qd_quadtree *tree = job->builder->shared->tree;
    const uint64_t room_for_each = ((uint64_t)task->room << 16) / entries_after(job);
    for (uint32_t quarter = 0, begin = task->begin; quarter < 4; quarter++) {
        qd_quad_task *child = &children[quarter];
        child->begin = begin;
        child->room = (uint32_t)((child->count * room_for_each) >> 16);
        job->slabs[quarter] =
            (qd_slab){tree->entries.items + first_entry(tree, child), child->room};
        if (child->count == task->count) {
            const qd_box32 corners = refocus(job->boxes, child->place.region);
            child->focus = qd_build_has_space(job->builder->shared->input)
                               ? skip_halvings(child->focus, corners)
                               : corners;
        }
        begin += child->room;
    }
    qd_jobs_run(&tree->setup.jobs, fill_children, job, qd_min_u32(job->builder->lanes, 4));
}

/* Threads. All lanes split the few largest nodes together, and then each takes whole subtrees. */

static bool is_interrupted(build *shared, const qd_quad_task *task) {
    if (task->count > POLL_ABOVE && qd_interrupt_requested(&shared->tree->setup.interrupt)) {
        atomic_store(&shared->interrupted, true);
        return true;
    }
    return false;
}

static void make_parts(void *context, uint32_t lane) {
    (void)lane;
    builder self = {.shared = context, .lanes = 1};
    const qd_quadtree *tree = self.shared->tree;
    for (uint32_t part; (part = atomic_fetch_add(&self.shared->next_part, 1)) < tree->part_count;) {
        self.sides = tree->sides.items + tree->parts[part].begin + (size_t)part * SIDES_PADDING;
        make_subtree(&self, &tree->parts[part]);
    }
}

/* Splits parts until there are enough to keep the lanes evenly busy. */
static void make_top(build *shared) {
    qd_quadtree *tree = shared->tree;
    builder self = {.shared = shared, .lanes = shared->lanes, .sides = tree->sides.items};
    const uint32_t small = shared->count / qd_min_u32(shared->lanes * PARTS_PER_LANE, 32);
    for (uint32_t i = 0; i < tree->part_count && tree->part_count + 3 <= QD_QUADTREE_MOST_PARTS;) {
        qd_quad_task *part = &tree->parts[i];
        qd_quad_task children[4];
        if (part->count > small && make_node(&self, part, children)) {
            memmove(part + 4, part + 1, (tree->part_count - i - 1) * sizeof *part);
            memcpy(part, children, sizeof children);
            tree->part_count += 3;
        } else {
            i++;
        }
    }
}

static void fill_root(void *context, uint32_t lane) {
    build *shared = context;
    const qd_quadtree *tree = shared->tree;
    const qd_range share = qd_lane_share(shared->count, lane, shared->lanes);
    uint32_t *entries = tree->entries.items;
    for (uint32_t i = share.begin; i < share.end; i++) {
        entries[i] = i;
    }
    if (share.begin < share.end) {
        shared->lane_bounds[lane] =
            tree->kernels->bounds(tree->boxes + share.begin, share.end - share.begin);
    }
}

static void make_tree(build *shared) {
    qd_quadtree *tree = shared->tree;
    qd_jobs_run(&tree->setup.jobs, fill_root, shared, shared->lanes);
    tree->bounds = shared->lane_bounds[0];
    for (uint32_t lane = 1; lane < shared->lanes; lane++) {
        tree->bounds = qd_box32_union(tree->bounds, shared->lane_bounds[lane]);
    }
    const qd_box32 root = qd_build_has_space(shared->input) ? shared->input->space : tree->bounds;
    tree->bounds = qd_box32_union(tree->bounds, root);
    tree->parts[0] = (qd_quad_task){QD_QUAD_ROOT, root, 0, shared->count, tree->entries.count / 2};
    tree->part_count = 1;
    atomic_store(&shared->next_node, 4);
    atomic_store(&shared->next_part, 0);
    if (shared->lanes > 1) {
        make_top(shared);
    }
    qd_jobs_run(&tree->setup.jobs, make_parts, shared, shared->lanes);
}

qd_status qd_quadtree_build(void *self, const qd_build_input *input) {
    qd_quadtree *tree = self;
    qd_memory *memory = tree->setup.memory;
    build shared = {.tree = tree,
                    .input = input,
                    .count = input->count,
                    .leaf = (uint32_t)tree->setup.parameters[QD_TREE_LEAF],
                    .depth = (uint32_t)tree->setup.parameters[QD_TREE_DEPTH],
                    .lanes = qd_jobs_lanes_for(&tree->setup.jobs, input->count, BOXES_PER_LANE)};
    tree->kernels = qd_kernel_table_for(tree->setup.kernels);
    tree->boxes = input->boxes;
    const size_t room = (size_t)input->count * ENTRIES_PER_BOX + SPARE_ENTRIES;
    const size_t padding = (size_t)QD_QUADTREE_MOST_PARTS * SIDES_PADDING;
    if (!QD_ARRAY_RESIZE(memory, &tree->entries, 2 * room) ||
        !QD_ARRAY_RESERVE(memory, &tree->sides, room + padding)) {
        return QD_ERROR_MEMORY;
    }
    /* Leaves that have just been split are a quarter full, and many boxes are in two. */
    size_t nodes =
        (size_t)input->count * 10 / shared.leaf + (size_t)(shared.lanes + 4) * NODE_BATCH;
    do {
        if (!QD_ARRAY_RESERVE(memory, &tree->nodes, nodes)) {
            return QD_ERROR_MEMORY;
        }
        make_tree(&shared);
        nodes = (size_t)tree->nodes.capacity * 2;
    } while (atomic_load(&shared.next_node) > tree->nodes.capacity);
    return atomic_load(&shared.interrupted) ? QD_INTERRUPTED : QD_OK;
}
