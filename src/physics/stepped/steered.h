/* Steered bodies among themselves. Against everything else they are ordinary free bodies. */
#ifndef QD_PHYSICS_STEPPED_STEERED_H
#define QD_PHYSICS_STEPPED_STEERED_H

#include "physics/stepped/stepped.h"

typedef struct qd_heading {
    qd_vec2 direction; /* of length 1, or zero to stand */
    /* Still to go. A body stops as it runs out, and of two in each other's way the one with less
     * goes first, so it should fall smoothly along the way. */
    double distance;
} qd_heading;

/* Writes a heading for each of the rows, from headings[0]. Any lanes may call it at once. */
typedef void qd_aim_fn(const void *user, const qd_body_slice *slice, qd_range rows,
                       qd_heading *headings);

/* Makes room for the steered bodies. False if memory ran out. */
bool qd_steered_prepare(qd_stepped *stepped);

/* Takes the contacts between steered bodies out of the lanes' lists. */
void qd_steered_take_contacts(qd_stepped *stepped);

/* Parts the bodies of those contacts, and sets every steered body's velocity for the next step. */
void qd_steered_resolve(qd_stepped *stepped, double dt, qd_aim_fn *aim, const void *user,
                        qd_tally *tally);

#endif
