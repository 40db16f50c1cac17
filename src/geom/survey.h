/* What a set of boxes is like, judged from a fixed sample, so that it costs the same for any count
 * and a few strays do not sway it. */
#ifndef QD_GEOM_SURVEY_H
#define QD_GEOM_SURVEY_H

#include "geom/box.h"

/* Half the perimeter: a size that a box with no area still has. */
static inline float qd_box32_girth(qd_box32 box) {
    return (box.max_x - box.min_x) + (box.max_y - box.min_y);
}

typedef struct qd_survey {
    qd_vec2 middle;     /* the median centre */
    qd_box core;        /* holds all but a sixteenth of the centres on each side */
    qd_vec2 usual_size; /* the median */
    qd_vec2 large_size; /* a sixteenth are larger */
    double spacing;     /* between neighbours, if evenly spread; at least a box's size; above 0 */
} qd_survey;

/* Of the items from `first` on. */
qd_survey qd_survey_of(const void *items, qd_box (*bounds)(const void *, uint32_t), uint32_t first,
                       uint32_t count);

/* The bounds of the centres of all but far strays. This reads every box. */
qd_box qd_survey_extent(const qd_box32 *boxes, uint32_t count);

/* A qd_bounds_fn each, for an array of qd_box and for one of qd_box32. */
qd_box qd_bounds_in_array(const void *boxes, uint32_t index);
qd_box qd_bounds_in_array32(const void *boxes, uint32_t index);

#endif
