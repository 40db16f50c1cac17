#include "broad/kernels/table.h"

#include <stdalign.h>

enum {
    EDGE_ARRAYS = 5,
    POLL_SHIFT = 20 /* the interrupt is polled every 2^20 tests */
};

const qd_kernel_table *qd_kernel_table_for(qd_kernels kernels) {
    switch (kernels) {
#if QD_X86
    case QD_KERNELS_AVX512:
        return &qd_kernels_avx512;
    case QD_KERNELS_AVX2:
        return &qd_kernels_avx2;
#endif
    default:
        return &qd_kernels_portable;
    }
}

bool qd_edges_reserve(qd_memory *memory, qd_edges *edges, uint32_t count) {
    if (count <= edges->capacity && edges->items != NULL) {
        return true;
    }
    const uint32_t capacity = qd_max_u32(count, edges->capacity + edges->capacity / 2);
    const size_t stride = (size_t)capacity + QD_WIDEST_VECTOR;
    float *block = qd_allocate(memory, stride, EDGE_ARRAYS * sizeof(float));
    if (block == NULL) {
        return false;
    }
    qd_free(memory, edges->min_x);
    void *items = block + 4 * stride;
    *edges =
        (qd_edges){block, block + stride, block + 2 * stride, block + 3 * stride, items, capacity};
    return true;
}

void qd_edges_free(qd_memory *memory, qd_edges *edges) {
    qd_free(memory, edges->min_x);
    *edges = (qd_edges){0};
}

uint32_t qd_edges_find(qd_kernels kernels, const qd_edges *edges, qd_range range, qd_box32 box,
                       uint32_t *found) {
    return qd_kernel_table_for(kernels)->find(edges, range, box, found);
}

bool qd_sink_count_tests(qd_sink *sink, uint64_t tests) {
    const uint64_t before = sink->tests;
    sink->tests += tests;
    return before >> POLL_SHIFT == sink->tests >> POLL_SHIFT || sink->flush(sink);
}

void qd_sink_show_tests(const qd_sink *sink, uint32_t item, const uint32_t *others,
                        uint32_t count) {
    if (sink->observer != NULL && sink->observer->tested != NULL && count > 0) {
        sink->observer->tested(sink->observer->user, item, others, count);
    }
}

static bool test_tile(qd_kernels kernels, qd_sink *sink, const qd_tile_test *test) {
    const bool same = test->first.items == test->second.items;
    const uint32_t count = test->second.capacity;
    for (uint32_t i = 0; sink->observer != NULL && i < test->first.capacity; i++) {
        const uint32_t skipped = same ? i + 1 : 0;
        qd_sink_show_tests(sink, test->first.items[i], test->second.items + skipped,
                           count - skipped);
    }
    const uint32_t tests = same ? count * (count - 1) / 2 : count * test->first.capacity;
    return qd_kernel_table_for(kernels)->test_tile(sink, test) && qd_sink_count_tests(sink, tests);
}

static qd_edges tile_at(const qd_edges *edges, uint32_t at, uint32_t end) {
    return (qd_edges){edges->min_x + at, edges->min_y + at, edges->max_x + at,
                      edges->max_y + at, edges->items + at, qd_min_u32(end - at, QD_TILE)};
}

static bool test_tile_against(qd_kernels kernels, qd_sink *sink, qd_edges first,
                              const qd_edges *edges, qd_range range) {
    for (uint32_t at = range.begin; at < range.end; at += QD_TILE) {
        const qd_tile_test test = {first, tile_at(edges, at, range.end), QD_OPEN_CORNER};
        if (!test_tile(kernels, sink, &test)) {
            return false;
        }
    }
    return true;
}

bool qd_test_one(qd_kernels kernels, qd_sink *sink, qd_box32 box, uint32_t item,
                 const qd_edges *edges, qd_range range) {
    const qd_edges one = {&box.min_x, &box.min_y, &box.max_x, &box.max_y, &item, 1};
    return test_tile_against(kernels, sink, one, edges, range);
}

bool qd_test_within(qd_kernels kernels, qd_sink *sink, const qd_edges *edges, qd_range range) {
    for (; range.begin < range.end; range.begin += QD_TILE) {
        const qd_edges first = tile_at(edges, range.begin, range.end);
        if (!test_tile_against(kernels, sink, first, edges, range)) {
            return false;
        }
    }
    return true;
}

typedef struct tile_store {
    alignas(QD_CACHE_LINE) float edges[4][QD_TILE];
    uint32_t items[QD_TILE];
} tile_store;

static qd_edges gather_tile(qd_kernels kernels, qd_subset cell, uint32_t at, tile_store *store) {
    const qd_subset part = qd_subset_part(cell, at, QD_TILE);
    const qd_edges tile = {store->edges[0], store->edges[1], store->edges[2],
                           store->edges[3], store->items,    part.count};
    qd_kernel_table_for(kernels)->gather(part, &tile);
    return tile;
}

bool qd_test_cell(qd_kernels kernels, qd_sink *sink, qd_subset cell, qd_corner corner) {
    tile_store stores[2];
    for (uint32_t i = 0; i + 1 < cell.count; i += QD_TILE) {
        const qd_edges first = gather_tile(kernels, cell, i, &stores[0]);
        for (uint32_t j = i; j < cell.count; j += QD_TILE) {
            const qd_edges second = j == i ? first : gather_tile(kernels, cell, j, &stores[1]);
            if (!test_tile(kernels, sink, &(qd_tile_test){first, second, corner})) {
                return false;
            }
        }
    }
    return true;
}
