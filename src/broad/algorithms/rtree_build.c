/* Packing the R-tree from the top down, by sort-tile-recursive: a node's boxes are cut into columns
 * by their centres, and each column into tiles of equal count, which become its children. */
#include "broad/algorithms/rtree.h"

enum {
    /* Short of the width, so that the first changes split nothing. */
    LEAF_FILL = 14,
    BRANCH_FILL = 15,
    /* Long churn leaves about nine boxes in a leaf. Room for that spares a frame the copying. */
    BOXES_A_SPARE_NODE = 6,
    MOST_BUCKETS = 1024,
    LEAST_BUCKETS = 16,
    SMALL_BUCKET = 8,
    BOXES_A_LANE = 8192
};

typedef struct extent {
    float low[2], high[2];
} extent;

static extent extent_of(const qd_rtree_centre *centres, uint32_t count) {
    /* Two at a time, since each minimum waits for the one before. */
    extent even = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    extent odd = even;
    for (uint32_t i = 0; i < (count + 1) / 2; i++) {
        for (uint32_t axis = 0; axis < 2; axis++) {
            even.low[axis] = qd_min_f32(even.low[axis], centres[i].at[axis]);
            even.high[axis] = qd_max_f32(even.high[axis], centres[i].at[axis]);
            odd.low[axis] = qd_min_f32(odd.low[axis], centres[count - 1 - i].at[axis]);
            odd.high[axis] = qd_max_f32(odd.high[axis], centres[count - 1 - i].at[axis]);
        }
    }
    return (extent){{qd_min_f32(even.low[0], odd.low[0]), qd_min_f32(even.low[1], odd.low[1])},
                    {qd_max_f32(even.high[0], odd.high[0]), qd_max_f32(even.high[1], odd.high[1])}};
}

typedef struct bucketing {
    uint32_t axis;
    float low, scale;
} bucketing;

static uint32_t bucket_of(bucketing rule, const qd_rtree_centre *centre) {
    return (uint32_t)(int32_t)((centre->at[rule.axis] - rule.low) * rule.scale);
}

/* Sorts into `to` by buckets, until no run of more than `slack` is out of order. Spoils `from`. */
static void sort_roughly(qd_rtree_centre *from, qd_rtree_centre *to, uint32_t count, uint32_t axis,
                         const extent *all, uint32_t slack) {
    const uint32_t buckets = qd_min_u32(count / 2 + LEAST_BUCKETS, MOST_BUCKETS);
    const float low = all->low[axis];
    const float span = all->high[axis] - low;
    if (slack >= count || span < FLT_MIN * MOST_BUCKETS) {
        memcpy(to, from, count * sizeof *to);
        return;
    }
    const bucketing rule = {axis, low, ((float)buckets - 0.5F) / span};
    uint32_t next[MOST_BUCKETS];
    memset(next, 0, buckets * sizeof *next);
    for (uint32_t i = 0; i < count; i++) {
        next[bucket_of(rule, &from[i])]++;
    }
    uint32_t fullest = 0;
    for (uint32_t bucket = 0, begin = 0; bucket < buckets; bucket++) {
        const uint32_t size = next[bucket];
        fullest = qd_max_u32(fullest, size);
        next[bucket] = begin;
        begin += size;
    }
    for (uint32_t i = 0; i < count; i++) {
        to[next[bucket_of(rule, &from[i])]++] = from[i];
    }
    for (uint32_t bucket = 0, begin = 0; fullest > slack && bucket < buckets;
         begin = next[bucket++]) {
        const uint32_t size = next[bucket] - begin;
        if (size > slack) {
            const extent part = extent_of(to + begin, size);
            sort_roughly(to + begin, from + begin, size, axis, &part, slack);
            memcpy(to + begin, from + begin, size * sizeof *to);
        }
    }
}

static uint64_t capacity_at(uint32_t level) {
    return level == 0 ? LEAF_FILL : BRANCH_FILL * capacity_at(level - 1);
}

static uint32_t children_for(uint32_t count, uint32_t level) {
    return (uint32_t)((count - 1) / capacity_at(level - 1)) + 1;
}

static uint32_t size_of(qd_range range) {
    return range.end - range.begin;
}

static uint32_t nodes_for(uint32_t count, uint32_t level) {
    if (level == 0) {
        return 1;
    }
    const uint32_t children = children_for(count, level);
    const uint32_t larger = count % children;
    return 1 + (children - larger) * nodes_for(count / children, level - 1) +
           (larger > 0 ? larger * nodes_for(count / children + 1, level - 1) : 0);
}

/* Orders the centres so that each child's even share of them is a tile, as square as may be. */
static void cut_into_tiles(const qd_rtree *tree, qd_range range, uint32_t children) {
    qd_rtree_centre *centres = tree->centres.items + range.begin;
    qd_rtree_centre *spare = centres + tree->centres.count / 2;
    const uint32_t count = size_of(range);
    const uint32_t slack = qd_max_u32(SMALL_BUCKET, count / children / SMALL_BUCKET);
    const extent all = extent_of(centres, count);
    const double shape =
        ((double)all.high[0] - all.low[0] + FLT_MIN) / ((double)all.high[1] - all.low[1] + FLT_MIN);
    const uint32_t columns = (uint32_t)qd_clamp(sqrt(children * shape) + 0.5, 1, children);
    sort_roughly(centres, spare, count, 0, &all, columns > 1 ? slack : count);
    for (uint32_t column = 0; column < columns; column++) {
        const qd_range tiles = qd_lane_share(children, column, columns);
        const uint32_t begin = qd_lane_share(count, tiles.begin, children).begin;
        const uint32_t size = qd_lane_share(count, tiles.end, children).begin - begin;
        sort_roughly(spare + begin, centres + begin, size, 1, &all,
                     size_of(tiles) > 1 ? slack : size);
    }
}

/* Makes a branch, and returns how many children it has. Each subtree's nodes are numbered in a
 * block, so that threads need not agree on anything. */
static uint32_t divide(qd_rtree *tree, qd_rtree_task task, qd_rtree_task *children) {
    const uint32_t count = children_for(size_of(task.centres), task.level);
    cut_into_tiles(tree, task.centres, count);
    qd_rtree_clear(tree, task.node);
    for (uint32_t lane = 0, node = task.node + 1; lane < count; lane++) {
        const qd_range share = qd_lane_share(size_of(task.centres), lane, count);
        children[lane] =
            (qd_rtree_task){node,
                            task.level - 1,
                            {task.centres.begin + share.begin, task.centres.begin + share.end}};
        qd_rtree_attach(tree, task.node, task.level, lane, QD_NOWHERE, node);
        node += nodes_for(size_of(share), task.level - 1);
    }
    return count;
}

static void pack_leaf(qd_rtree *tree, const qd_box32 *boxes, qd_rtree_task task) {
    const qd_rtree_centre *centres = tree->centres.items + task.centres.begin;
    const uint32_t count = size_of(task.centres);
    qd_rtree_node *leaf = &tree->nodes[task.node];
    uint32_t *places = tree->places.items;
    qd_rtree_clear(tree, task.node);
    tree->links.items[task.node].used = (1U << count) - 1;
    for (uint32_t lane = 0; lane < count; lane++) {
        leaf->children[lane] = centres[lane].item;
        qd_rtree_set_box(leaf, lane, boxes[centres[lane].item]);
    }
    for (uint32_t lane = 0; lane < count; lane++) {
        places[centres[lane].item] = task.node * QD_RTREE_WIDTH + lane;
    }
}

static void pack(qd_rtree *tree, const qd_box32 *boxes, qd_rtree_task task) {
    if (task.level == 0) {
        pack_leaf(tree, boxes, task);
        return;
    }
    qd_rtree_task children[QD_RTREE_WIDTH];
    const uint32_t count = divide(tree, task, children);
    for (uint32_t lane = 0; lane < count; lane++) {
        if (task.level == 1 && lane + 1 < count) {
            qd_rtree_fetch(&tree->nodes[children[lane + 1].node]);
            const qd_range ahead = children[lane + 1].centres;
            for (uint32_t i = ahead.begin; i < ahead.end; i++) {
                __builtin_prefetch(&boxes[tree->centres.items[i].item]);
                __builtin_prefetch(&tree->places.items[tree->centres.items[i].item]);
            }
        }
        pack(tree, boxes, children[lane]);
        qd_rtree_set_box(&tree->nodes[task.node], lane, qd_rtree_bounds(tree, children[lane].node));
    }
}

/* Divides the top of the tree, and lists what is left for the lanes. */
static void plan(qd_rtree *tree, qd_rtree_task task) {
    if (task.level <= QD_RTREE_PART_LEVEL) {
        tree->tasks.items[tree->tasks.count++] = task;
    } else if (!qd_interrupt_requested(&tree->setup.interrupt)) {
        qd_rtree_task children[QD_RTREE_WIDTH];
        const uint32_t count = divide(tree, task, children);
        for (uint32_t lane = 0; lane < count; lane++) {
            plan(tree, children[lane]);
        }
    }
}

static qd_box32 fit_top(qd_rtree *tree, uint32_t at, uint32_t level) {
    qd_rtree_node *node = &tree->nodes[at];
    for (uint32_t lane = 0; level > QD_RTREE_PART_LEVEL && tree->links.items[at].used >> lane != 0;
         lane++) {
        qd_rtree_set_box(node, lane, fit_top(tree, node->children[lane], level - 1));
    }
    return qd_rtree_bounds(tree, at);
}

typedef struct packing {
    qd_rtree *tree;
    const qd_box32 *boxes;
    uint32_t lanes;
} packing;

static void pack_in_lane(void *context, uint32_t lane) {
    const packing *work = context;
    qd_rtree *tree = work->tree;
    const qd_range share = qd_lane_share(tree->tasks.count, lane, work->lanes);
    for (uint32_t i = share.begin; i < share.end && !qd_interrupt_requested(&tree->setup.interrupt);
         i++) {
        pack(tree, work->boxes, tree->tasks.items[i]);
    }
}

bool qd_rtree_reserve(qd_rtree *tree, uint32_t nodes) {
    qd_memory *memory = tree->setup.memory;
    qd_rtree_node *first =
        qd_lines_reserve(memory, &tree->lines, tree->links.count, nodes, sizeof *first);
    tree->nodes = first != NULL ? first : tree->nodes;
    return first != NULL && QD_ARRAY_RESERVE(memory, &tree->links, nodes);
}

static uint32_t list_centres(qd_rtree *tree, const qd_build_input *input) {
    qd_rtree_centre *centres = tree->centres.items;
    uint32_t count = 0;
    for (uint32_t item = 0; item < input->count; item++) {
        const qd_box32 box = input->boxes[item];
        if (!qd_is_nowhere(box)) {
            centres[count++] =
                (qd_rtree_centre){{box.min_x + box.max_x, box.min_y + box.max_y}, item};
        }
    }
    memset(tree->places.items, 0xFF, input->count * sizeof *tree->places.items);
    return count;
}

qd_status qd_rtree_build(void *self, const qd_build_input *input) {
    qd_rtree *tree = self;
    qd_memory *memory = tree->setup.memory;
    tree->kernels = qd_kernel_table_for(tree->setup.kernels);
    tree->links.count = tree->tasks.count = 0;
    if (!QD_ARRAY_RESIZE(memory, &tree->centres, 2 * (size_t)input->count) ||
        !QD_ARRAY_RESIZE(memory, &tree->places, input->count)) {
        return QD_ERROR_MEMORY;
    }
    const uint32_t count = list_centres(tree, input);
    for (tree->height = 0; capacity_at(tree->height) < count;) {
        tree->height++;
    }
    const uint32_t nodes = nodes_for(count, tree->height);
    if (!qd_rtree_reserve(tree, qd_max_u32(nodes, count / BOXES_A_SPARE_NODE)) ||
        !QD_ARRAY_RESERVE(memory, &tree->tasks,
                          2 * (count / capacity_at(QD_RTREE_PART_LEVEL)) + 2)) {
        return QD_ERROR_MEMORY;
    }
    tree->links.count = nodes;
    tree->root = 0;
    tree->links.items[0].place = tree->free_node = QD_RTREE_NONE;
    plan(tree, (qd_rtree_task){0, tree->height, {0, count}});
    packing work = {tree, input->boxes, qd_jobs_lanes_for(&tree->setup.jobs, count, BOXES_A_LANE)};
    qd_jobs_run(&tree->setup.jobs, pack_in_lane, &work, work.lanes);
    if (qd_interrupt_requested(&tree->setup.interrupt)) {
        return QD_INTERRUPTED;
    }
    fit_top(tree, 0, tree->height);
    return QD_OK;
}
