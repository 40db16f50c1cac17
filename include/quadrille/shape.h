/* A shape is a table of functions. Fill one in and your own convex shape collides with all others.
 *
 * The functions work in the shape's own frame, with the centre of mass at the origin. They may be
 * called from several threads at once, and must give the same answer each time. A body has from 1
 * to 1,024 values, and a world up to 61 shapes beside the circle and the box. */
#ifndef QUADRILLE_SHAPE_H
#define QUADRILLE_SHAPE_H

#include <quadrille/base.h>

/* The numbers that give one body its size and form. Their meaning is the shape's own. */
typedef struct qd_geometry {
    const double *values;
    uint32_t count;
} qd_geometry;

typedef struct qd_mass_data {
    double area;
    double inertia_per_mass; /* about the centre of mass */
} qd_mass_data;

typedef struct qd_shape {
    size_t struct_size;
    const char *name;
    bool rotates; /* if not, a body keeps the angle 0 */
    /* Refuses values that make no such shape, and may rewrite the rest into a standard form. The
     * other functions see only values that passed. It may say why in `error->message`. The
     * function may be NULL. */
    qd_status (*prepare)(double *values, uint32_t count, qd_error *error);
    /* The tight box, rounding included, after turning by the angle whose (cos, sin) is `turn`. */
    qd_box (*bounds)(qd_geometry geometry, qd_vec2 turn);
    qd_mass_data (*mass)(qd_geometry geometry);
    /* Points in order round the edge, rounding included. Returns how many it wrote. `capacity` is
     * QD_MAX_OUTLINE or more. */
    uint32_t (*outline)(qd_geometry geometry, qd_vec2 *points, uint32_t capacity);
    /* The shape is every point within `rounding` of a convex core, and `support` is the core's
     * farthest point along `direction`, which need not have length 1. */
    qd_vec2 (*support)(qd_geometry geometry, qd_vec2 direction);
    double (*rounding)(qd_geometry geometry);
} qd_shape;

enum {
    QD_MAX_OUTLINE = 64
};

/* The built-in shapes, which live as long as the program. Any thread. */

/* Values: the radius. */
QD_API const qd_shape *qd_shape_circle(void);
/* Values: width, height. Stays axis-aligned. */
QD_API const qd_shape *qd_shape_box(void);
/* Values: x, y of each corner in order, either way round; convex; at most QD_MAX_OUTLINE corners.
 * They are moved so that their centre of mass is the origin. Rotates. */
QD_API const qd_shape *qd_shape_polygon(void);

#endif
