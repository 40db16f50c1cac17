/* A world's recent past, in bounded memory: a keyframe now and then, and every edit since the
 * oldest. Any step in between is reached by restoring a keyframe and doing the rest again. */
#ifndef QD_APP_SIMULATION_HISTORY_H
#define QD_APP_SIMULATION_HISTORY_H

#include "app/simulation/edit.h"
#include "base/jobs.h"

#include <quadrille/snapshot.h>

enum {
    QD_HISTORY_STEPS = 3600,       /* it reaches back at least this far, if memory allows */
    QD_LONGEST_KEYFRAME_GAP = 900, /* and at most this much farther, twice over */
    QD_MOST_UNDO_KEYFRAMES = 64    /* older than that */
};

/* A keyframe is a snapshot taken just after a step, before the edits made at that step. */
typedef struct qd_history {
    qd_memory *memory;
    size_t most_bytes;
    QD_ARRAY(qd_snapshot *) keyframes; /* oldest first; never empty once begun */
    QD_ARRAY(qd_edit) edits;           /* likewise in order */
    QD_ARRAY(qd_edit) undone;          /* the next to be redone is last */
    uint32_t first_keyframe; /* those before it are kept only so that an edit can be undone */
    qd_snapshot *waypoint;   /* one more, near the end of the latest long replay; or NULL */
    bool has_dropped_edits;  /* so they do not lead from the start to here */
    uint64_t last_step;
    double keyframe_ms; /* what the latest took to make */
    double stepped_ms;  /* since then */
} qd_history;

/* Set the first two fields, and the rest to zero. */
qd_status qd_history_begin(qd_history *history, const qd_side *side, qd_error *error);
void qd_history_release(qd_history *history);

uint64_t qd_history_first_step(const qd_history *history);

/* Call after each step that goes past `last_step`. */
void qd_history_extend(qd_history *history, const qd_side *side);

/* Call after each step of a replay, before its edits. Whoever went back once is likely to again,
 * and this saves doing a long replay twice. */
void qd_history_pass(qd_history *history, const qd_side *side, uint64_t target);

/* Makes sure that the next qd_history_record has room. */
qd_status qd_history_reserve(qd_history *history, qd_error *error);
/* An edit in the past starts a new future: all that came after its step is forgotten, and so is
 * what could be redone. */
void qd_history_record(qd_history *history, const qd_edit *edit);

/* Undoing takes out the latest edit or stroke, and redoing puts it back. Both forget what came
 * after its start, and leave the world to be restored. `edit` tells what it was, and the step to go
 * to. */
qd_status qd_history_undo(qd_history *history, qd_edit *edit, qd_error *error);
qd_status qd_history_redo(qd_history *history, qd_edit *edit, qd_error *error);

/* The places in `edits` of those made at a step. */
qd_range qd_history_edits_at(const qd_history *history, uint64_t step);

/* The latest one before `step`, so that the step itself is done again and can be looked into;
 * failing that, the first. */
const qd_snapshot *qd_history_keyframe_for(const qd_history *history, uint64_t step);

static inline uint64_t qd_keyframe_step(const qd_snapshot *keyframe) {
    return qd_snapshot_get_stats(keyframe)->steps;
}

#endif
