/* A thick path with a hierarchy of boxes over its segments, so that a query on a million of them
 * looks at a few dozen. It covers every point within its radius of the path.
 *
 * Progress counts vertices along the path: 0 is the first, and 2.5 is halfway from the third to the
 * fourth. Only the part between a start and an end progress is live, and every query sees that part
 * alone. Answers are those of testing each segment in turn; on a tie the earliest segment wins. */
#ifndef QUADRILLE_POLYLINE_H
#define QUADRILLE_POLYLINE_H

#include <quadrille/base.h>

typedef struct qd_polyline qd_polyline;

/* Copies the points, which may repeat. One point makes a disc, and none makes a polyline that no
 * query finds. All of it is live. Coordinates and the radius may be up to 1e60 in size.
 * `allocator` may be NULL. */
QD_API qd_status qd_polyline_create(const qd_vec2 *points, uint32_t count, double radius,
                                    const qd_allocator *allocator, qd_polyline **polyline,
                                    qd_error *error);
QD_API void qd_polyline_destroy(qd_polyline *polyline);

/* Every point, live or not. The polyline owns the result. */
QD_API const qd_vec2 *qd_polyline_points(const qd_polyline *polyline, uint32_t *count);
QD_API double qd_polyline_radius(const qd_polyline *polyline);

/* Takes constant time. Each is clamped to the path; a start after the end is refused. */
QD_API qd_status qd_polyline_set_progress(qd_polyline *polyline, double start, double end,
                                          qd_error *error);
QD_API void qd_polyline_get_progress(const qd_polyline *polyline, double *start, double *end);

/* The least box round the live part, radius included. False if there are no points. */
QD_API bool qd_polyline_bounds(const qd_polyline *polyline, qd_box *bounds);

/* Whether `point` is within the radius of the path. */
QD_API bool qd_polyline_contains(const qd_polyline *polyline, qd_vec2 point);

typedef struct qd_polyline_place {
    qd_vec2 point;   /* on the path itself */
    double distance; /* to that point; the radius is not taken off */
    double progress;
    uint32_t segment; /* joins this vertex to the next */
} qd_polyline_place;

/* False if there are no points, or `point` is not finite. */
QD_API bool qd_polyline_nearest(const qd_polyline *polyline, qd_vec2 point,
                                qd_polyline_place *nearest);

typedef struct qd_polyline_hit {
    double t;       /* 0 if the ray starts inside */
    qd_vec2 point;  /* origin + t * direction */
    qd_vec2 normal; /* of unit length, out of the surface; zero if the ray starts inside */
    uint32_t segment;
} qd_polyline_hit;

/* Finds the least t from 0 to `limit`, which may be INFINITY, at which origin + t * direction is
 * within the radius of the path. */
QD_API bool qd_polyline_cast_ray(const qd_polyline *polyline, qd_vec2 origin, qd_vec2 direction,
                                 double limit, qd_polyline_hit *hit);

/* Gets the live part of a segment. Returns false to stop early. */
typedef bool qd_segment_fn(void *user, uint32_t segment, qd_vec2 from, qd_vec2 to);

/* Reports each segment that comes within the radius of `box`, once, in order along the path. */
QD_API void qd_polyline_query_box(const qd_polyline *polyline, qd_box box, qd_segment_fn *report,
                                  void *user);

#endif
