/* Checks the pairs that a game recorded, and looks for what its misses have in common. It gives
 * data; app/words/check.h has the sentences. */
#ifndef QD_APP_CHECK_CHECK_H
#define QD_APP_CHECK_CHECK_H

#include "io/boxes/box_frame.h"

typedef enum qd_check_kind {
    QD_CHECK_MISSED,
    QD_CHECK_EXTRA,
    QD_CHECK_REPEATED,
    QD_CHECK_PASSED, /* through each other, since the frame before */
    QD_CHECK_KINDS
} qd_check_kind;

/* What may be so of an overlapping pair. Of two that fit the misses as well, the first is named. */
typedef enum qd_trait {
    QD_TRAIT_TOUCHES,
    QD_TRAIT_CROSSES,
    QD_TRAIT_OUTSIDE,
    QD_TRAIT_STRADDLES,
    QD_TRAIT_NEW,
    QD_TRAIT_OVERFULL, /* a matter of degree, so it has a load and no bit */
    QD_TRAITS
} qd_trait;

enum {
    QD_PAST_UNKNOWN =
        1 << QD_TRAIT_OVERFULL, /* beside the traits' bits: there is no frame before */
    QD_TRAIT_SETS = 2 * QD_PAST_UNKNOWN,
    QD_MOST_LOAD = 64,  /* a greater one is tallied as this */
    QD_PLAINLY_FULL = 9 /* a load that is overfull with no other evidence */
};

/* Why an extra pair is none. */
typedef enum qd_extra_reason {
    QD_EXTRA_SELF,
    QD_EXTRA_LAYERS,
    QD_EXTRA_TOUCHES,
    QD_EXTRA_OLD, /* they overlapped a frame ago */
    QD_EXTRA_APART,
    QD_EXTRA_REASONS
} qd_extra_reason;

typedef struct qd_check_fault {
    qd_check_kind kind;
    qd_pair pair;           /* rows of the frame */
    uint32_t traits, load;  /* of a miss: a bit for each, and the boxes in a cell where they meet */
    qd_extra_reason reason; /* of an extra pair */
} qd_check_fault;

/* Sums over any number of frames. All zero is none. */
typedef struct qd_check_tally {
    uint64_t frames, frames_with_pairs, frames_with_cells, wrong_frames;
    uint64_t frames_cut_short; /* had too many long moves to try them all for QD_CHECK_PASSED */
    uint64_t true_pairs, listed_pairs;
    uint64_t faults[QD_CHECK_KINDS];
    uint64_t extras[QD_EXTRA_REASONS];
    uint64_t pairs[QD_TRAIT_SETS][QD_MOST_LOAD + 1][2]; /* the true ones: found, and missed */
} qd_check_tally;

typedef struct qd_checker qd_checker;

/* The true pairs are found with `def`. */
qd_status qd_checker_create(const qd_broad_def *def, qd_touching touching, qd_checker **checker,
                            qd_error *error);
void qd_checker_destroy(qd_checker *checker);

typedef void qd_check_fault_fn(void *user, const qd_check_fault *fault);

/* Adds the frame to `tally`, and reports each fault. It borrows the frame for the calls below,
 * which `report` may make. A frame that does not list its pairs can only have QD_CHECK_PASSED. */
qd_status qd_checker_run(qd_checker *checker, const qd_box_frame *frame, qd_check_tally *tally,
                         qd_check_fault_fn *report, void *user, qd_error *error);
/* Copies this as the frame before the next one that is run. NULL says that there is none. */
qd_status qd_checker_remember(qd_checker *checker, const qd_box_frame *frame, qd_error *error);

const qd_box_frame *qd_checker_frame(const qd_checker *checker);
/* That frame's cells, with `is_leaf` set, and a leaf's `load` the boxes that reach into it. */
const qd_cell *qd_checker_cells(const qd_checker *checker, uint32_t *count);
/* Writes up to `room` of the leaves that a box reaches into, and returns how many there are. */
uint32_t qd_checker_cells_of(const qd_checker *checker, uint32_t row, uint32_t *cells,
                             uint32_t room);

/* As few of the boxes and cells as show a fault. Each frame is NULL, or a block for qd_free. */
typedef struct qd_excerpt {
    qd_box_frame *before, *frame;
} qd_excerpt;

/* `trait` is that to be shown, or QD_TRAITS. Replaces what `excerpt` held. */
qd_status qd_checker_excerpt(const qd_checker *checker, const qd_check_fault *fault, qd_trait trait,
                             qd_memory *memory, qd_excerpt *excerpt, qd_error *error);
void qd_excerpt_free(qd_memory *memory, qd_excerpt *excerpt);

typedef struct qd_likely_cause {
    qd_trait trait;
    uint32_t load; /* for QD_TRAIT_OVERFULL, the least */
    /* Of the pairs that no earlier cause takes: those with the trait, and the others. */
    uint64_t pairs, missed, other_pairs, other_missed;
} qd_likely_cause;

/* The traits that tell the misses from the pairs that were found, the best first. Returns how many.
 */
uint32_t qd_likely_causes(const qd_check_tally *tally, qd_likely_cause causes[QD_TRAITS]);

#endif
