/* A moving piece against a polyline, taken as one smooth wall and not as loose segments. */
#ifndef QD_PHYSICS_POLYLINE_CONTACT_H
#define QD_PHYSICS_POLYLINE_CONTACT_H

#include "physics/piece.h"

/* The deepest contact with the live part, if there is any. */
bool qd_polyline_contact(const qd_piece *piece, const qd_polyline *polyline, qd_contact *contact);

/* As qd_convex_sweep, for the first part of it that the piece runs into. */
bool qd_polyline_sweep(const qd_piece *piece, qd_vec2 travel, const qd_polyline *polyline,
                       double *fraction, qd_contact *contact);

#endif
