/* Top down, halving whichever of the four edges varies most among a node's boxes. Going by edges
 * rather than centres also parts large boxes from small, and lying from standing. */
#include "broad/algorithms/bvh.h"

#include "base/error.h"
#include "geom/survey.h"

enum {
    DEEPEST_BY_PLACE = 64, /* below this, nodes are halved by count, which bounds the depth */
    POLL_ABOVE = 1 << 15
};

/* The tree is rebuilt once its leaves have spread by this factor, on average. */
#define MOST_SPREAD 1.15F
/* No one leaf counts for more, so that a single stray does not force a rebuild. */
#define MOST_LEAF_SPREAD 8.0F

/* The least and the most of each edge. */
typedef struct edge_ranges {
    float least[4], most[4];
} edge_ranges;

static edge_ranges ranges_of(const qd_bvh_entry *entries, qd_range range) {
    edge_ranges ranges = {{INFINITY, INFINITY, INFINITY, INFINITY},
                          {-INFINITY, -INFINITY, -INFINITY, -INFINITY}};
    for (uint32_t i = range.begin; i < range.end; i++) {
#pragma GCC unroll 1 /* so that the four become one vector */
        for (uint32_t edge = 0; edge < 4; edge++) {
            ranges.least[edge] = qd_min_f32(ranges.least[edge], entries[i].edges[edge]);
            ranges.most[edge] = qd_max_f32(ranges.most[edge], entries[i].edges[edge]);
        }
    }
    return ranges;
}

static uint32_t widest_edge(const edge_ranges *ranges) {
    uint32_t widest = 0;
    for (uint32_t edge = 1; edge < 4; edge++) {
        if (ranges->most[edge] - ranges->least[edge] >
            ranges->most[widest] - ranges->least[widest]) {
            widest = edge;
        }
    }
    return widest;
}

/* Fills `to` from both ends, with no branch. Returns where the two sides meet. */
static uint32_t divide(const qd_bvh_entry *from, qd_bvh_entry *to, qd_range range, uint32_t edge,
                       float cut) {
    uint32_t low = range.begin;
    uint32_t high = range.end;
    for (uint32_t i = range.begin; i < range.end; i++) {
        const uint32_t is_low = from[i].edges[edge] < cut;
        to[low] = from[i];
        to[high - 1] = from[i];
        low += is_low;
        high -= 1 - is_low;
    }
    return low;
}

static void fill_leaf(const qd_bvh *tree, qd_bvh_node *leaf, const qd_bvh_entry *entries) {
    for (uint32_t i = leaf->boxes.begin; i < leaf->boxes.end; i++) {
        const float *edges = entries[i].edges;
        qd_edges_set(&tree->edges, i, (qd_box32){edges[0], edges[1], edges[2], edges[3]},
                     entries[i].item);
    }
    leaf->built_girth = qd_box32_girth(leaf->box);
}

static qd_status build_node(qd_bvh *tree, uint32_t at, qd_range range, uint32_t depth) {
    const size_t half = tree->entries.count / 2;
    const qd_bvh_entry *entries = tree->entries.items + depth % 2 * half;
    const edge_ranges ranges = ranges_of(entries, range);
    qd_bvh_node *node = &tree->nodes.items[at];
    *node = (qd_bvh_node){.box = {ranges.least[0], ranges.least[1], ranges.most[2], ranges.most[3]},
                          .boxes = range,
                          .depth = depth};
    const uint32_t count = range.end - range.begin;
    const uint32_t edge = widest_edge(&ranges);
    const float cut = 0.5F * (ranges.least[edge] + ranges.most[edge]);
    if (count <= tree->setup.parameters[QD_TREE_LEAF] || cut <= ranges.least[edge]) {
        fill_leaf(tree, node, entries);
        return QD_OK;
    }
    if (count > POLL_ABOVE && qd_interrupt_requested(&tree->setup.interrupt)) {
        return QD_INTERRUPTED;
    }
    uint32_t middle =
        divide(entries, tree->entries.items + (depth + 1) % 2 * half, range, edge, cut);
    middle = depth < DEEPEST_BY_PLACE ? middle : range.begin + count / 2;
    const uint32_t children = node->children = tree->nodes.count;
    if (!QD_ARRAY_RESIZE(tree->setup.memory, &tree->nodes, children + 2)) {
        return QD_ERROR_MEMORY;
    }
    QD_TRY(build_node(tree, children, (qd_range){range.begin, middle}, depth + 1));
    return build_node(tree, children + 1, (qd_range){middle, range.end}, depth + 1);
}

static qd_status rebuild(qd_bvh *tree, const qd_build_input *input) {
    qd_memory *memory = tree->setup.memory;
    /* Room for leaves that are half full, so that a steady step does not allocate. */
    const double nodes = 4.0 * input->count / qd_max(2, tree->setup.parameters[QD_TREE_LEAF]);
    if (!QD_ARRAY_RESIZE(memory, &tree->entries, 2 * (size_t)input->count) ||
        !qd_edges_reserve(memory, &tree->edges, input->count) ||
        !QD_ARRAY_RESERVE(memory, &tree->nodes, (size_t)nodes + 1)) {
        return QD_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < input->count; i++) {
        const qd_box32 box = input->boxes[i];
        tree->entries.items[i] = (qd_bvh_entry){{box.min_x, box.min_y, box.max_x, box.max_y}, i};
    }
    tree->refits = 0;
    tree->nodes.count = 1;
    return build_node(tree, 0, (qd_range){0, input->count}, 0);
}

static qd_box32 refit_leaf(const qd_bvh *tree, qd_range range, const qd_box32 *boxes) {
    const qd_edges edges = tree->edges;
    qd_box32 bounds = boxes[edges.items[range.begin]];
    for (uint32_t i = range.begin; i < range.end; i++) {
        const qd_box32 box = boxes[edges.items[i]];
        qd_edges_set(&edges, i, box, edges.items[i]);
        bounds = qd_box32_union(bounds, box);
    }
    return bounds;
}

/* False as soon as the leaves have spread too far. Leaves count by their boxes. */
static bool refit(qd_bvh *tree, const qd_build_input *input) {
    double excess = 0;
    for (uint32_t at = tree->nodes.count; at-- > 0;) {
        qd_bvh_node *node = &tree->nodes.items[at];
        if (node->children != 0) {
            const qd_bvh_node *children = &tree->nodes.items[node->children];
            node->box = qd_box32_union(children[0].box, children[1].box);
            continue;
        }
        node->box = refit_leaf(tree, node->boxes, input->boxes);
        const float spread = (qd_box32_girth(node->box) + FLT_MIN) / (node->built_girth + FLT_MIN);
        excess += (double)(node->boxes.end - node->boxes.begin) *
                  qd_clamp(spread - 1, 0, MOST_LEAF_SPREAD);
        if (excess > (MOST_SPREAD - 1) * (double)input->count) {
            return false;
        }
    }
    tree->refits++;
    return true;
}

qd_status qd_bvh_update(qd_bvh *tree, const qd_build_input *input) {
    tree->boxes = input->boxes;
    if (tree->nodes.count > 0 && tree->nodes.items[0].boxes.end == input->count &&
        refit(tree, input)) {
        return QD_OK;
    }
    const qd_status status = rebuild(tree, input);
    if (status != QD_OK) {
        tree->nodes.count = 0;
    }
    return status;
}
