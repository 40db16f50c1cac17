/* Checking a broad phase's pairs against brute force, after a build, in memory that does not grow
 * with the number of pairs. Everything here heeds the broad phase's interrupt. */
#ifndef QD_BROAD_INSPECT_VERIFY_H
#define QD_BROAD_INSPECT_VERIFY_H

#include "broad/inspect/inspect.h"

typedef enum qd_fault_kind {
    QD_FAULT_MISSED,
    QD_FAULT_EXTRA,
    QD_FAULT_REPEATED
} qd_fault_kind;

typedef struct qd_fault {
    qd_fault_kind kind;
    qd_pair pair;
} qd_fault;

enum {
    QD_FAULTS_LISTED = 256
};

typedef struct qd_verdict {
    bool is_right;
    uint64_t true_pairs;
    uint64_t missed, extra, repeated;
    uint64_t nonsense; /* a plugin's pairs of a box with itself, or with one that does not exist */
    bool is_partial;   /* the faults were too many to count them all */
    uint32_t fault_count;
    qd_fault faults[QD_FAULTS_LISTED]; /* the first ones */
} qd_verdict;

/* A wrong pair is not a failure of the call: see verdict->is_right. */
qd_status qd_broad_verify(qd_broad *broad, qd_verdict *verdict, qd_error *error);

/* One sentence: "missed 3 of 120 pairs, such as 4 and 17". */
void qd_verdict_describe(const qd_verdict *verdict, const qd_names *names, qd_text *text);

/* The same in two halves, to check many broad phases that hold the same boxes. */
typedef struct qd_truth qd_truth;

qd_status qd_truth_create(const qd_broad *broad, qd_truth **truth, qd_error *error);
void qd_truth_destroy(qd_truth *truth);
uint64_t qd_truth_pairs(const qd_truth *truth);
qd_status qd_truth_check(const qd_truth *truth, qd_broad *broad, qd_verdict *verdict,
                         qd_error *error);

typedef enum qd_shrink_outcome {
    QD_SHRUNK_MINIMAL,  /* without any one of the boxes, the pairs are right */
    QD_SHRUNK_PARTLY,   /* still wrong, but the search for fewer ran out of its budget */
    QD_SHRUNK_NOT_ALONE /* a new broad phase gets this frame right: earlier frames play a part */
} qd_shrink_outcome;

/* Finds a few of the boxes on which a new broad phase of the same kind still goes wrong. `items`
 * has room for qd_broad_count of them, and gets `count`, in order. */
qd_status qd_broad_shrink(const qd_broad *broad, uint32_t *items, uint32_t *count,
                          qd_shrink_outcome *outcome, qd_error *error);

#endif
