/* One segment of a polyline as a convex shape. It is never a body, so it only needs to collide. */
#include "physics/convex.h"

static qd_vec2 segment_support(qd_geometry geometry, qd_vec2 direction) {
    const qd_vec2 from = {geometry.values[0], geometry.values[1]};
    const qd_vec2 to = {geometry.values[2], geometry.values[3]};
    return qd_dot(qd_sub(to, from), direction) > 0 ? to : from;
}

static double segment_rounding(qd_geometry geometry) {
    return geometry.values[4];
}

const qd_shape *qd_shape_segment(void) {
    static const qd_shape shape = {.struct_size = sizeof shape,
                                   .name = "segment",
                                   .support = segment_support,
                                   .rounding = segment_rounding};
    return &shape;
}
