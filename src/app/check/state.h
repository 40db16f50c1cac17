/* What the checker's files share. */
#ifndef QD_APP_CHECK_STATE_H
#define QD_APP_CHECK_STATE_H

#include "app/check/check.h"
#include "base/error.h"
#include "base/sort.h"
#include "io/boxes/id_table.h"

/* Where a box is among the game's cells. */
typedef struct qd_placing {
    uint32_t traits;
    uint32_t fullest; /* of its leaves; QD_NO_ROW if it has none */
} qd_placing;

struct qd_checker {
    qd_memory memory;
    qd_touching touching;
    qd_broad *boxes, *cell_boxes;

    const qd_box_frame *frame;
    qd_check_tally *tally;
    qd_check_fault_fn *report;
    void *user;
    qd_keyed_array listed; /* the game's pairs, sorted, and then room to sort them */
    uint32_t next_listed;

    QD_ARRAY(qd_cell) cells;
    QD_ARRAY(qd_placing) placings; /* by row; empty if there are no cells */

    qd_box_frame *before; /* may be NULL */
    bool has_past;        /* the frame follows it */
    qd_id_table ids_before;
    qd_u32_array rows_before; /* by row; QD_NO_ROW for a new box */
    QD_ARRAY(double) moves;   /* how far each of its rows had just moved */
    QD_ARRAY(qd_box) sweeps;
};

/* Searches that could take the square of the input give up after this many steps. */
static inline uint64_t qd_check_budget(uint64_t count) {
    return 256 * count + 1000000;
}

void qd_checker_report(qd_checker *checker, qd_check_fault fault);
/* Whether the game listed it. */
bool qd_checker_has_pair(const qd_checker *checker, qd_pair pair);

/* Fills `cells` and `placings`. */
qd_status qd_checker_place(qd_checker *checker, qd_error *error);
qd_status qd_checker_find_passing(qd_checker *checker, qd_error *error);

#endif
