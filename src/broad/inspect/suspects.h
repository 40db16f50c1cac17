/* The parts of a diagnosis. suspects.c finds what is unusual about the boxes; diagnose.c measures
 * what each such thing costs, by trying without it. */
#ifndef QD_BROAD_INSPECT_SUSPECTS_H
#define QD_BROAD_INSPECT_SUSPECTS_H

#include "geom/survey.h"

#include <quadrille/inspect.h>

typedef struct qd_suspect {
    uint64_t tests;    /* that it took part in */
    uint32_t overlaps; /* boxes that it overlaps */
    qd_cause cause;    /* of which it is suspected */
} qd_suspect;

typedef struct qd_suspects {
    qd_suspect *items;
    uint32_t count;
    qd_survey survey;
    double usual_side; /* of a box; the spacing, if boxes are points */
    qd_vec2 pile;      /* the mean centre of the pile, if there is one */
    uint64_t tests, pairs;
} qd_suspects;

/* `suspects->items` has a zeroed place for each item. */
qd_status qd_suspects_find(qd_broad *broad, qd_suspects *suspects);

#endif
