#include "physics/convex.h"

#include "base/compiler.h"

enum {
    MOST_ADVANCES = 40
};

/* Faces within this many radians of parallel meet flat. */
static const double FLAT_TILT = 1e-6;
/* A sweep that goes less deep than this share of its travel only grazes. */
static const double GRAZE = 1e-9;

/* The face or corner that looks along `normal`, from its least to its most along `tangent`. */
static void facing_side(const qd_convex *convex, qd_vec2 normal, qd_vec2 tangent, qd_vec2 ends[2]) {
    ends[0] = qd_convex_support(convex, qd_add_scaled(normal, tangent, -FLAT_TILT));
    ends[1] = qd_convex_support(convex, qd_add_scaled(normal, tangent, FLAT_TILT));
}

qd_vec2 qd_convex_extreme(const qd_convex *convex, qd_vec2 direction) {
    qd_vec2 ends[2];
    facing_side(convex, direction, qd_perpendicular(direction), ends);
    const qd_vec2 middle = qd_add_scaled(convex->position, qd_add(ends[0], ends[1]), 0.5);
    return qd_add_scaled(middle, direction, qd_convex_rounding(convex));
}

/* What the two facing sides share, from a's position: from `low` to `high` along the tangent. */
typedef struct shared_side {
    qd_vec2 base, tangent;
    double low, high;
} shared_side;

static shared_side shared_side_of(const qd_convex *a, const qd_convex *b, qd_vec2 offset,
                                  qd_vec2 normal, double depth) {
    const qd_vec2 tangent = qd_perpendicular(normal);
    qd_vec2 on_a[2];
    qd_vec2 on_b[2];
    facing_side(a, normal, tangent, on_a);
    facing_side(b, qd_negate(normal), tangent, on_b);
    const double low = qd_max(qd_dot(on_a[0], tangent), qd_dot(qd_add(on_b[0], offset), tangent));
    const double high = qd_min(qd_dot(on_a[1], tangent), qd_dot(qd_add(on_b[1], offset), tangent));
    const double surface =
        qd_max(qd_dot(on_a[0], normal), qd_dot(on_a[1], normal)) + qd_convex_rounding(a);
    return (shared_side){qd_scale(normal, surface - depth / 2), tangent, low, high};
}

void qd_convex_shared_side(const qd_convex *a, const qd_convex *b, qd_vec2 normal, double depth,
                           qd_vec2 ends[2]) {
    const shared_side side = shared_side_of(a, b, qd_sub(b->position, a->position), normal, depth);
    ends[0] = qd_add_scaled(side.base, side.tangent, side.low);
    ends[1] = qd_add_scaled(side.base, side.tangent, side.high);
}

/* The middle of it. Where a corner meets a face that is the corner; where two faces meet, an even
 * blow gives no spin. */
static qd_vec2 meeting_point(const qd_convex *a, const qd_convex *b, qd_vec2 offset, qd_vec2 normal,
                             double depth) {
    const shared_side side = shared_side_of(a, b, offset, normal, depth);
    return qd_add_scaled(side.base, side.tangent, (side.low + side.high) / 2);
}

bool qd_convex_contact(const qd_convex *a, const qd_convex *b, qd_contact *contact) {
    const double rounding = qd_convex_rounding(a) + qd_convex_rounding(b);
    const qd_vec2 offset = qd_sub(b->position, a->position);
    const qd_separation cores = qd_separation_of(a, b, offset, rounding);
    if (!(cores.gap < rounding)) {
        return false;
    }
    const double depth = rounding - cores.gap;
    const qd_vec2 point = qd_add(a->position, meeting_point(a, b, offset, cores.normal, depth));
    *contact = (qd_contact){cores.normal, point, depth};
    return true;
}

/* The gap is a convex function of the distance travelled, so Newton's method never oversteps. It
 * aims a hair inside b: a body that slides along a floor then never meets the next tile's side. */
bool qd_convex_sweep(const qd_convex *a, qd_vec2 travel, const qd_convex *b, double *fraction,
                     qd_contact *contact) {
    const double rounding = qd_convex_rounding(a) + qd_convex_rounding(b);
    const qd_vec2 start = qd_sub(b->position, a->position);
    const double length = qd_length(travel);
    const double position_rounding = 1e-14 * (qd_length(a->position) + qd_length(b->position));
    const double hair = GRAZE * length + position_rounding;
    double done = 0;
    for (uint32_t advance = 0;; advance++) {
        const qd_separation cores =
            qd_separation_of(a, b, qd_add_scaled(start, travel, -done), rounding + length);
        const double gap = cores.gap - rounding;
        const double closing = qd_dot(cores.normal, travel);
        if (!(closing > GRAZE * length) || gap > closing * (1 - done)) {
            return false;
        }
        if (gap <= -hair / 2 || advance == MOST_ADVANCES) {
            *fraction = qd_clamp(done + gap / closing, 0, 1);
            const double depth = advance == 0 ? -gap : 0;
            const qd_vec2 moved = qd_scale(travel, *fraction);
            const qd_vec2 point = meeting_point(a, b, qd_sub(start, moved), cores.normal, depth);
            *contact = (qd_contact){cores.normal, qd_add(qd_add(a->position, moved), point), depth};
            return true;
        }
        done += (gap + hair) / closing;
    }
}
