/* Boxes of many kinds, and plain answers about them, for the tests of this folder. */
#ifndef QD_TESTS_BROAD_BOXES_H
#define QD_TESTS_BROAD_BOXES_H

#include "base/random.h"
#include "broad/registry.h"
#include "geom/survey.h"
#include "support/test.h"

#include <stdio.h>
#include <string.h>

static inline qd_box box_at(double x, double y, double width, double height) {
    return (qd_box){{x, y}, {x + width, y + height}};
}

typedef enum layout {
    LAYOUT_EVEN,
    LAYOUT_LATTICE, /* whole numbers, so edges touch and lie on cuts; some are points */
    LAYOUT_CLUSTERED,
    LAYOUT_MIXED,
    LAYOUT_LONG,
    LAYOUT_COLUMN,
    LAYOUT_FAR,  /* all of it far from zero */
    LAYOUT_WILD, /* a few at any scale that a double has */
    LAYOUT_COUNT
} layout;

/* One of about `count` boxes. */
static inline qd_box random_box(qd_random *random, layout kind, uint32_t count) {
    const double side = 13 * sqrt(count);
    const double x = qd_random_between(random, 0, side);
    const double y = qd_random_between(random, 0, side);
    const double w = qd_random_between(random, 4, 8);
    const double h = qd_random_between(random, 4, 8);
    const uint32_t dice = qd_random_below(random, 60);
    switch (kind) {
    case LAYOUT_LATTICE:
        return box_at(floor(x / 8) - 16, floor(y / 8) - 16, dice % 3, dice / 3 % 3);
    case LAYOUT_CLUSTERED:
        return box_at(dice % 3 * 1e4 + x / 2, dice % 2 * 3e3 + y / 2, w, h);
    case LAYOUT_MIXED:
        return dice == 0 ? box_at(x, y, x, y) : box_at(x, y, w / dice * 4, h / dice * 4);
    case LAYOUT_LONG:
        return dice % 2 == 0 ? box_at(x, y, w * 20, 0.5) : box_at(x, y, 0.5, h * 20);
    case LAYOUT_COLUMN:
        return box_at(w, y * side / 13, w, h);
    case LAYOUT_FAR:
        return box_at(x + 1e12, y - 3e11, w, h);
    case LAYOUT_WILD: {
        const double scale = ldexp(1, (int)qd_random_below(random, 2000) - 1000);
        return dice < 3 ? box_at((w - 6) * scale, (h - 6) * scale, dice * scale, scale)
                        : box_at(x, y, w, h);
    }
    default:
        return box_at(x, y, w, h);
    }
}

static inline qd_box *random_boxes(uint64_t seed, layout kind, uint32_t count) {
    qd_random random = {seed};
    qd_box *boxes = calloc(count + 1, sizeof *boxes);
    assert_non_null(boxes);
    for (uint32_t i = 0; i < count; i++) {
        boxes[i] = random_box(&random, kind, count);
    }
    return boxes;
}

/* The same for any order; a missed, extra or repeated pair changes it. */
typedef struct tally {
    uint64_t count, sum;
} tally;

static inline void tally_add(tally *total, uint32_t a, uint32_t b) {
    total->count++;
    total->sum += qd_mix((uint64_t)qd_min_u32(a, b) << 32 | qd_max_u32(a, b));
}

#define assert_same_tally(found, expected)                                                         \
    do {                                                                                           \
        const tally found_ = (found);                                                              \
        const tally expected_ = (expected);                                                        \
        assert_int_equal(found_.count, expected_.count);                                           \
        assert_int_equal(found_.sum, expected_.sum);                                               \
    } while (0)

static inline bool tally_pairs(void *user, const qd_pair *pairs, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        assert_true(pairs[i].a < pairs[i].b);
        tally_add(user, pairs[i].a, pairs[i].b);
    }
    return true;
}

static inline bool tally_item(void *user, uint32_t item) {
    tally_add(user, item, item);
    return true;
}

static inline tally true_pairs(const qd_box *boxes, uint32_t count) {
    tally total = {0};
    for (uint32_t a = 0; a < count; a++) {
        for (uint32_t b = a + 1; b < count; b++) {
            if (qd_box_overlaps(boxes[a], boxes[b])) {
                tally_add(&total, a, b);
            }
        }
    }
    return total;
}

static inline tally found_pairs(qd_broad *broad) {
    tally total = {0};
    assert_ok(qd_broad_pairs(broad, tally_pairs, &total, NULL));
    return total;
}

static inline qd_broad *broad_of(const char *algorithm, const qd_broad_plugin *plugin) {
    qd_broad_def def = qd_broad_def_default();
    def.algorithm = algorithm;
    def.plugin = plugin;
    qd_broad *broad;
    assert_ok(qd_broad_create(&def, &broad, NULL));
    return broad;
}

static inline qd_broad *filled(qd_broad *broad, const qd_box *boxes, uint32_t count) {
    assert_ok(qd_broad_build(broad, boxes, count, qd_bounds_in_array, NULL));
    return broad;
}

/* An algorithm of the registry, with its leaves at `leaf` if it has any and that is not 0. */
static inline qd_spec_text spec_of(uint32_t algorithm, double leaf, qd_cache_mode cache) {
    qd_spec spec = qd_spec_at(algorithm, NULL);
    const int place = qd_spec_find(&spec, "leaf");
    if (place >= 0 && leaf > 0) {
        spec.parameters[place] = leaf;
    }
    spec.cache = cache;
    return qd_spec_format(&spec);
}

#define FOR_EACH_ALGORITHM(index) for (uint32_t index = 0; (index) < qd_spec_count(NULL); (index)++)

#endif
