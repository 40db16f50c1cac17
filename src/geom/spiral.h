/* A long path from a few numbers: a wavy spiral that never crosses itself. */
#ifndef QD_GEOM_SPIRAL_H
#define QD_GEOM_SPIRAL_H

#include <quadrille/polyline.h>

enum {
    QD_MAX_SPIRAL_SEGMENTS = 16000000,
    QD_MAX_SPIRAL_TURNS = 10000
};

typedef struct qd_spiral {
    qd_box box; /* it winds from near the middle of this out to near its sides */
    double turns;
    uint32_t segments;
} qd_spiral;

/* The same points, to the last bit, on every processor. */
qd_status qd_spiral_polyline(const qd_spiral *spiral, double radius, const qd_allocator *allocator,
                             qd_polyline **polyline, qd_error *error);

#endif
