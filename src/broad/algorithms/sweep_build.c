#include "broad/algorithms/sweep.h"

#include "base/random.h"

#include <string.h>

enum {
    BLOCK = 64,
    SAMPLES_A_LEAF = 16,
    BOXES_IN_PART = 2048,
    LEAST_LEAF_LOAD = 32
};

/* How many boxes of one leaf the scanline should cross at once. More cuts mean shorter lists, but
 * more boxes that span one, and those are tested on both sides. */
#define CROSSED_IN_LEAF 8
#define LEAST_LEAF_HEIGHT 8 /* in boxes */
/* So that chance does not flip the axis from step to step. */
#define CLEAR_ADVANTAGE 2

/* A number as a sort key: the bits, changed so that they rise as the number does. */
static uint32_t key_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    const uint32_t sign = (uint32_t)1 << 31;
    return (bits & sign) != 0 ? ~bits : bits | sign;
}

/* The chance that a line at one box's edge crosses another, judged from a sample. */
static double chance_of_crossing(const qd_sweep *sweep, const qd_build_input *input, bool on_y) {
    const uint32_t taken = qd_min_u32(input->count, (uint32_t)(2 * sqrt(input->count)));
    qd_keyed *sample = sweep->order.items;
    qd_random random = {0};
    for (uint32_t i = 0; i < taken; i++) {
        const qd_range share = qd_lane_share(input->count, i, taken);
        const qd_box32 box =
            input->boxes[share.begin + qd_random_below(&random, share.end - share.begin)];
        sample[i] =
            (qd_keyed){key_of(on_y ? box.min_y : box.min_x), key_of(on_y ? box.max_y : box.max_x)};
    }
    qd_sort_keyed(sample, sample + taken, taken);
    uint64_t crossings = 1;
    for (uint32_t i = 0; i < taken; i++) {
        for (uint32_t j = i + 1; j < taken && sample[j].key <= sample[i].value; j++) {
            crossings++;
        }
    }
    return (double)crossings / ((double)taken * taken);
}

/* Sweeps along the axis on which the scanline crosses fewer boxes at once. */
static void plan(qd_sweep *sweep, const qd_build_input *input) {
    const qd_vec2 crossed = {chance_of_crossing(sweep, input, false),
                             chance_of_crossing(sweep, input, true)};
    sweep->is_mirrored = crossed.y * CLEAR_ADVANTAGE < crossed.x;
    const double along = sweep->is_mirrored ? crossed.y : crossed.x;
    const double across = sweep->is_mirrored ? crossed.x : crossed.y;
    const double leaves =
        qd_min(qd_min(input->count * along / CROSSED_IN_LEAF, 1 / (across * LEAST_LEAF_HEIGHT)),
               (double)input->count / LEAST_LEAF_LOAD);
    for (sweep->levels = 0;
         sweep->levels < QD_SWEEP_MOST_LEVELS && (1U << sweep->levels) < leaves;) {
        sweep->levels++;
    }
}

/* The cuts are quantiles of a sample, so that leaves fill evenly wherever the boxes gather. */
static void place_cuts(qd_sweep *sweep, const qd_build_input *input) {
    const uint32_t leaves = 1U << sweep->levels;
    const uint32_t taken = qd_min_u32(input->count, leaves * SAMPLES_A_LEAF);
    qd_keyed *sample = sweep->order.items;
    for (uint32_t i = 0; i < taken; i++) {
        const uint32_t item = qd_lane_share(input->count, i, taken).begin;
        sample[i] = (qd_keyed){key_of(qd_sweep_mirror(sweep, input->boxes[item]).min_y), item};
    }
    qd_sort_keyed(sample, sample + taken, taken);
    for (uint32_t at = 0; at < 2 * leaves; at++) {
        sweep->nodes.items[at] = (qd_sweep_node){.clear_top = -INFINITY, .clear_bottom = INFINITY};
    }
    for (uint32_t row = 1; row < leaves; row *= 2) {
        for (uint32_t i = 0; i < row; i++) {
            const uint64_t item = sample[(2 * i + 1) * taken / (2 * row)].value;
            sweep->nodes.items[row + i].cut = qd_sweep_mirror(sweep, input->boxes[item]).min_y;
        }
    }
}

/* Finds each box's node: the lowest above both the leaf of its top edge and that of its bottom
 * edge. A block goes down together, a level at a time, so that no load waits for the last. */
static void choose_nodes(const qd_sweep *sweep, const float *cuts, const qd_box32 *boxes,
                         qd_range block) {
    float edges[2 * BLOCK];
    uint32_t leaves[2 * BLOCK];
    const size_t count = block.end - block.begin;
    for (size_t i = 0; i < count; i++) {
        const qd_box32 box = qd_sweep_mirror(sweep, boxes[block.begin + i]);
        edges[2 * i] = box.min_y;
        edges[2 * i + 1] = box.max_y;
        leaves[2 * i] = leaves[2 * i + 1] = 1;
        sweep->order.items[block.begin + i].key = key_of(box.min_x);
    }
    for (uint32_t level = 0; level < sweep->levels; level++) {
        for (size_t i = 0; i < 2 * count; i++) {
            leaves[i] = 2 * leaves[i] + (edges[i] >= cuts[leaves[i]]);
        }
    }
    for (size_t i = 0; i < count; i++) {
        const uint32_t differing = leaves[2 * i] ^ leaves[2 * i + 1];
        const uint32_t node = leaves[2 * i] >> (31 - __builtin_clz(2 * differing + 1));
        sweep->nodes.items[node].boxes.end++;
        sweep->order.items[block.begin + i].value = qd_pack(node, block.begin + (uint32_t)i);
    }
}

/* Leaves each node's range empty, at its start. */
static void count_and_sort(qd_sweep *sweep, const qd_build_input *input) {
    qd_sweep_node *nodes = sweep->nodes.items;
    qd_keyed *order = sweep->order.items;
    float cuts[QD_SWEEP_MOST_NODES / 2] = {0};
    for (uint32_t at = 0; at < sweep->nodes.count / 2; at++) {
        cuts[at] = nodes[at].cut;
    }
    for (uint32_t first = 0; first < input->count; first += BLOCK) {
        choose_nodes(sweep, cuts, input->boxes,
                     (qd_range){first, qd_min_u32(first + BLOCK, input->count)});
    }
    for (uint32_t at = 1, start = 0; at < sweep->nodes.count; at++) {
        const uint32_t load = nodes[at].boxes.end;
        nodes[at].boxes = (qd_range){start, start};
        start += load;
    }
    qd_sort_keyed(order, order + input->count, input->count);
}

static void file_items(qd_sweep *sweep) {
    qd_sweep_node *nodes = sweep->nodes.items;
    for (uint32_t part = 0; part < sweep->part_count; part++) {
        for (uint32_t at = 0; at < sweep->nodes.count; at++) {
            sweep->part_starts.items[part * sweep->nodes.count + at] = nodes[at].boxes.end;
        }
        const qd_range share = qd_lane_share(sweep->count, part, sweep->part_count);
        for (uint32_t rank = share.begin; rank < share.end; rank++) {
            const uint64_t value = sweep->order.items[rank].value;
            sweep->edges.items[nodes[qd_packed_high(value)].boxes.end++] = qd_packed_low(value);
        }
    }
}

static void fill_node(qd_sweep *sweep, qd_sweep_node *node, const qd_box32 *boxes) {
    const qd_edges edges = sweep->edges;
    qd_box32 bounds = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (uint32_t i = node->boxes.begin; i < node->boxes.end; i++) {
        const qd_box32 box = qd_sweep_mirror(sweep, boxes[edges.items[i]]);
        qd_edges_set(&edges, i, box, edges.items[i]);
        bounds = qd_box32_union(bounds, box);
        sweep->furthest.items[i] = bounds.max_x;
    }
    node->top = bounds.min_y;
    node->bottom = bounds.max_y;
    sweep->bounds = qd_box32_union(sweep->bounds, bounds);
}

static void pass_clearance_down(qd_sweep_node *nodes, size_t at) {
    qd_sweep_node *low = &nodes[2 * at];
    qd_sweep_node *high = &nodes[2 * at + 1];
    low->clear_top = nodes[at].clear_top;
    low->clear_bottom = qd_min_f32(nodes[at].clear_bottom, nodes[at].top);
    high->clear_top = qd_max_f32(nodes[at].clear_top, nodes[at].bottom);
    high->clear_bottom = nodes[at].clear_bottom;
}

qd_status qd_sweep_build(void *self, const qd_build_input *input) {
    qd_sweep *sweep = self;
    qd_memory *memory = sweep->setup.memory;
    sweep->count = input->count;
    sweep->part_count = qd_min_u32(input->count / BOXES_IN_PART + 1, QD_SWEEP_MOST_PARTS);
    /* Room for the deepest tree that this count allows, so that a change of plan allocates nothing.
     */
    const size_t most_nodes =
        qd_min_u32(QD_SWEEP_MOST_NODES, 4 * (input->count / LEAST_LEAF_LOAD + 1));
    if (!QD_ARRAY_RESERVE(memory, &sweep->nodes, most_nodes) ||
        !QD_ARRAY_RESERVE(memory, &sweep->part_starts, most_nodes * sweep->part_count) ||
        !QD_ARRAY_RESERVE(memory, &sweep->order, 2 * (size_t)input->count) ||
        !QD_ARRAY_RESERVE(memory, &sweep->furthest, input->count) ||
        !qd_edges_reserve(memory, &sweep->edges, input->count)) {
        return QD_ERROR_MEMORY;
    }
    plan(sweep, input);
    sweep->nodes.count = 2U << sweep->levels;
    place_cuts(sweep, input);
    count_and_sort(sweep, input);
    if (qd_interrupt_requested(&sweep->setup.interrupt)) {
        return QD_INTERRUPTED;
    }
    file_items(sweep);
    sweep->bounds = (qd_box32){INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (uint32_t at = 1; at < sweep->nodes.count; at++) {
        fill_node(sweep, &sweep->nodes.items[at], input->boxes);
        if (2 * at < sweep->nodes.count) {
            pass_clearance_down(sweep->nodes.items, at);
        }
    }
    return QD_OK;
}
