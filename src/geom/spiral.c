#include "geom/spiral.h"

#include "base/error.h"
#include "base/memory.h"
#include "geom/box.h"
#include "geom/turn.h"

enum {
    WAVES_PER_TURN = 9 /* whole, so that the waves of neighbouring turns nest */
};

static const double WAVE_HEIGHT = 0.06; /* as a share of the distance from the middle */
static const double INNER_SHARE = 0.1;  /* of the way out, where it starts */

static qd_vec2 spiral_point(const qd_spiral *spiral, uint32_t index) {
    /* The square root spaces the points about evenly, though outer turns are longer. */
    const double inner = INNER_SHARE * INNER_SHARE;
    const double out = sqrt(inner + (1 - inner) * index / spiral->segments);
    const double angle = 2 * QD_PI * spiral->turns * (out - INNER_SHARE) / (1 - INNER_SHARE);
    const double wave = 1 + WAVE_HEIGHT * qd_turn_of(WAVES_PER_TURN * angle).y;
    const qd_vec2 offset = qd_scale(qd_turn_of(angle), out * wave / (1 + WAVE_HEIGHT) / 2);
    const qd_vec2 size = qd_box_size(spiral->box);
    return qd_add(qd_box_centre(spiral->box), (qd_vec2){offset.x * size.x, offset.y * size.y});
}

static qd_status check_spiral(const qd_spiral *spiral, qd_error *error) {
    if (spiral->segments < 1 || spiral->segments > QD_MAX_SPIRAL_SEGMENTS) {
        return QD_FAIL(error, QD_ERROR_LIMIT, "a spiral needs from 1 to %d segments, not %u",
                       QD_MAX_SPIRAL_SEGMENTS, spiral->segments);
    }
    if (!(spiral->turns > 0 && spiral->turns <= QD_MAX_SPIRAL_TURNS)) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT,
                       "a spiral needs more than 0 turns and at most %d, not %g",
                       QD_MAX_SPIRAL_TURNS, spiral->turns);
    }
    if (!qd_box_is_valid(spiral->box)) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT,
                       "a spiral's box must be finite, with no negative size");
    }
    return QD_OK;
}

qd_status qd_spiral_polyline(const qd_spiral *spiral, double radius, const qd_allocator *allocator,
                             qd_polyline **polyline, qd_error *error) {
    *polyline = NULL;
    QD_TRY(check_spiral(spiral, error));
    qd_memory memory = qd_memory_on(allocator);
    const uint32_t count = spiral->segments + 1;
    qd_vec2 *points = qd_reallocate(&memory, NULL, count, sizeof *points);
    if (points == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    for (uint32_t i = 0; i < count; i++) {
        points[i] = spiral_point(spiral, i);
    }
    const qd_status status = qd_polyline_create(points, count, radius, allocator, polyline, error);
    qd_free(&memory, points);
    return status;
}
