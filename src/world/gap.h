/* Distances and rays, for queries. A piece may be a point: a circle of no radius. */
#ifndef QD_WORLD_GAP_H
#define QD_WORLD_GAP_H

#include "geom/segment.h"
#include "physics/piece.h"

#include <quadrille/query.h>

qd_gap qd_piece_gap(const qd_piece *a, const qd_piece *b);

/* To the nearest live segment, or the deepest. Beyond `reach` the distance may be infinite. */
qd_gap qd_polyline_gap(const qd_piece *piece, const qd_polyline *polyline, double reach);

/* As qd_capsule_ray; a hit beyond t = 1 may be given as a miss. */
qd_capsule_hit qd_piece_ray(const qd_piece *piece, qd_vec2 origin, qd_vec2 travel);

#endif
