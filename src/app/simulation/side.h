/* One side of the view: a world, or a frame of a box list, with the broad phase that finds its
 * pairs and the figures from that. Its boxes are called items, numbered as the broad phase does. */
#ifndef QD_APP_SIMULATION_SIDE_H
#define QD_APP_SIMULATION_SIDE_H

#include "app/frame/frame.h"
#include "app/words/words.h"
#include "io/boxes/box_list.h"

/* How well the broad phase's structure fits the items as they are now. */
typedef enum qd_fit {
    QD_FIT_NONE,
    QD_FIT_AS_STEPPED, /* as the latest step made it, whose contacts have since nudged bodies */
    QD_FIT_EXACT
} qd_fit;

typedef struct qd_frame_source qd_frame_source;

typedef struct qd_side {
    const qd_frame_source *source;
    qd_world *world; /* NULL for a box list, which has the next three instead */
    const qd_box_frame *boxes;
    qd_broad *list_broad;
    uint64_t pairs_hash;
    bool prefers_game; /* its own cells and pairs to ours, where it has any */

    qd_broad_def def; /* its algorithm is `spec` */
    qd_spec spec;
    bool has_one_frame; /* so its boxes only seem to stand still, and are not to be cached */
    bool uses_fallback; /* another algorithm is doing the work for now */
    uint32_t defects;
    qd_fit fit;

    bool has_figures;
    qd_step_cost cost;
    qd_side_report report;

    bool is_verifying, has_verdict;
    qd_verdict verdict;
    qd_box faulty[QD_FAULTS_LISTED][2]; /* the boxes of each fault, when it was found */
    char verdict_text[QD_MESSAGE_SIZE];
} qd_side;

static inline bool qd_side_has_game(const qd_side *side) {
    return side->boxes != NULL && (side->boxes->cell_count > 0 || side->boxes->has_pairs);
}

static inline bool qd_side_is_game(const qd_side *side) {
    return side->prefers_game && qd_side_has_game(side);
}

/* `def->algorithm` is read here alone. Give the side a world or boxes next. */
qd_status qd_side_open(qd_side *side, const qd_frame_source *source, const qd_broad_def *def,
                       qd_error *error);
void qd_side_close(qd_side *side);

/* Takes over a world that has the side's broad phase, in place of any it had. */
void qd_side_adopt(qd_side *side, qd_world *world);
qd_status qd_side_show_boxes(qd_side *side, const qd_box_frame *boxes, qd_error *error);

qd_status qd_side_set_broad(qd_side *side, const qd_spec *spec, qd_error *error);
void qd_side_set_defects(qd_side *side, uint32_t defects);

/* Call when the items change other than by a step. */
void qd_side_forget(qd_side *side);

/* An unseen step is one of a replay that nobody will look at: it is not verified, and does not wait
 * for brute force. */
qd_status qd_side_step_world(qd_side *side, bool is_unseen, qd_error *error);
/* Builds the broad phase and times its search, with no step. */
qd_status qd_side_find_pairs(qd_side *side, qd_error *error);

/* NULL under the exact solver, which has none. */
qd_broad *qd_side_broad(const qd_side *side);
/* Builds the broad phase again, unless it fits at least this well. The motion does not change. */
qd_status qd_side_refit(qd_side *side, qd_fit fit, qd_error *error);

/* Whether there are figures or a verdict that no step has given, and finding them without one. */
bool qd_side_lacks_figures(const qd_side *side);
qd_status qd_side_find_figures(qd_side *side, qd_error *error);

uint32_t qd_side_item_count(const qd_side *side);
qd_box qd_side_item_box(const qd_side *side, uint32_t item);
/* Valid while the side is. */
qd_names qd_side_names(qd_side *side);

/* Stands for an item from step to step, which its number does not. */
typedef struct qd_tag {
    uint32_t id;   /* a body's, or a box's row */
    uint64_t name; /* a hash of a box's id, which outlasts its frame; 0 if its list has none */
} qd_tag;

qd_tag qd_side_tag(const qd_side *side, uint32_t item);
bool qd_side_find(const qd_side *side, qd_tag tag, uint32_t *item);

/* The item nearest to `point` within `reach`; of several under it, the smallest. */
bool qd_side_pick(const qd_side *side, qd_vec2 point, double reach, uint32_t *item);

#endif
