/* The two brute-force algorithms: plain loops with no structure, as the baseline for the rest. */
#include "broad/registry.h"

enum {
    ROWS_IN_PART = 64,
    TESTS_BETWEEN_POLLS = 1 << 18,
    OBSERVED_RUN = 256
};

typedef struct brute {
    qd_algorithm_setup setup;
    qd_build_input input;
} brute;

static qd_status build(void *self, const qd_build_input *input) {
    ((brute *)self)->input = *input;
    return QD_OK;
}

static uint32_t part_count(const void *self) {
    return (((const brute *)self)->input.count + ROWS_IN_PART - 1) / ROWS_IN_PART;
}

static void observe_row(const qd_observer *observer, uint32_t row, qd_range columns) {
    uint32_t others[OBSERVED_RUN];
    while (columns.begin < columns.end) {
        uint32_t count = 0;
        while (count < OBSERVED_RUN && columns.begin < columns.end) {
            others[count++] = columns.begin++;
        }
        observer->tested(observer->user, row, others, count);
    }
}

static bool test_row(const qd_box32 *boxes, uint32_t row, qd_range columns, qd_sink *sink) {
    const qd_box32 box = boxes[row];
    for (uint32_t column = columns.begin; column < columns.end; column++) {
        if (qd_box32_overlaps(box, boxes[column]) && row < column &&
            !qd_sink_add(sink, row, column)) {
            return false;
        }
    }
    if (sink->observer != NULL && sink->observer->tested != NULL) {
        observe_row(sink->observer, row, columns);
    }
    const uint64_t polls = sink->tests / TESTS_BETWEEN_POLLS;
    sink->tests += columns.end - columns.begin;
    return sink->tests / TESTS_BETWEEN_POLLS == polls || sink->flush(sink);
}

static bool test_part(const brute *self, uint32_t part, bool both_ways, qd_sink *sink) {
    const qd_build_input *input = &self->input;
    const uint32_t end = qd_min_u32(input->count, (part + 1) * ROWS_IN_PART);
    for (uint32_t row = part * ROWS_IN_PART; row < end; row++) {
        if ((both_ways && !test_row(input->boxes, row, (qd_range){0, row}, sink)) ||
            !test_row(input->boxes, row, (qd_range){row + 1, input->count}, sink)) {
            return false;
        }
    }
    return true;
}

static bool test_ordered_pairs(void *self, uint32_t part, qd_sink *sink) {
    return test_part(self, part, true, sink);
}

static bool test_each_pair_once(void *self, uint32_t part, qd_sink *sink) {
    return test_part(self, part, false, sink);
}

const qd_algorithm qd_algorithm_exhaustive = {
    .info.name = "exhaustive",
    .info.summary = "brute force that tests every ordered pair, so each pair twice",
    .info.is_quadratic = true,
    .size = sizeof(brute),
    .build = build,
    .pairs = test_ordered_pairs,
    .part_count = part_count,
};

const qd_algorithm qd_algorithm_deduplicated = {
    .info.name = "deduplicated",
    .info.summary = "brute force that tests each pair once",
    .info.is_quadratic = true,
    .size = sizeof(brute),
    .build = build,
    .pairs = test_each_pair_once,
    .part_count = part_count,
};
