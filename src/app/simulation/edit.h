/* What the user can do to a world. An edit names bodies by id and depends on nothing but the
 * world's state, so doing it again at the same step has the same result. */
#ifndef QD_APP_SIMULATION_EDIT_H
#define QD_APP_SIMULATION_EDIT_H

#include "app/simulation/side.h"

typedef enum qd_edit_kind {
    QD_EDIT_SOLVER,     /* value: a qd_solver */
    QD_EDIT_SEARCH,     /* value: a qd_search */
    QD_EDIT_PATTERN,    /* value: a qd_pattern */
    QD_EDIT_DEFECTS,    /* value: a set of qd_defect */
    QD_EDIT_FREE_COUNT, /* value: how many free bodies to have */
    QD_EDIT_ADD,        /* value: QD_SHAPE_CIRCLE or QD_SHAPE_BOX; at, velocity, half */
    QD_EDIT_REMOVE,     /* value: an id */
    QD_EDIT_MOVE,       /* value: an id; at, velocity */
    QD_EDIT_VELOCITY,   /* value: an id; velocity */
    QD_EDIT_MASS,       /* value: an id; factor */
    QD_EDIT_SIZE,       /* value: an id; factor. The mass stays */
    QD_EDIT_HEAT,       /* factor: multiplies the temperature */
    QD_EDIT_WIDTH,      /* factor: multiplies the world's width, and each body's x */
    QD_EDIT_COST,       /* factor: the tiles' cost; at, to */
    QD_EDIT_PAINT,      /* value: 1 to block; at, to */
    QD_EDIT_LEAD /* at: where every steered body is to go. It is play, not work, so it is not undone
                  */
} qd_edit_kind;

typedef struct qd_edit {
    uint64_t step; /* it was made after this step and before the next */
    qd_edit_kind kind;
    uint32_t value;
    qd_vec2 at;
    union {
        qd_vec2 velocity, to;
    };
    union {
        double half, factor;
    };
    uint64_t stroke; /* shared by the edits of one drag, which are undone as one; or 0 */
    bool is_forced;  /* not asked for, so it is undone with the edit before it */
} qd_edit;

/* One that is refused changes nothing. One that runs out of memory may be partly done. */
qd_status qd_edit_apply(const qd_edit *edit, qd_side *side, qd_error *error);

/* It changes how the world runs, and not what is in it. */
static inline bool qd_edit_is_setting(const qd_edit *edit) {
    return edit->kind < QD_EDIT_FREE_COUNT;
}

static inline bool qd_edit_is_undone_with(const qd_edit *edit, const qd_edit *earlier) {
    return edit->is_forced || edit->kind == QD_EDIT_LEAD ||
           (edit->stroke != 0 && edit->stroke == earlier->stroke);
}

/* "moving body 4" */
void qd_edit_describe(const qd_edit *edit, qd_text *text);

/* The nearest tile of the world's map. */
qd_tile qd_tile_under(const qd_world *world, qd_vec2 point);

uint32_t qd_free_body_count(const qd_world *world);
/* Of some steered body, or NULL if there is none. */
const qd_steer *qd_first_steer(const qd_world *world);

#endif
