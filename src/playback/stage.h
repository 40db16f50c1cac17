/* What is being played: one input, on one side or two in lockstep, with its past. It knows steps,
 * and nothing of the clock. */
#ifndef QD_PLAYBACK_STAGE_H
#define QD_PLAYBACK_STAGE_H

#include "io/input.h"
#include "playback/history.h"

enum {
    QD_COSTS_KEPT = QD_HISTORY_STEPS + 2 * QD_LONGEST_KEYFRAME_GAP + 1
};

typedef struct qd_stage {
    qd_memory memory;
    char name[QD_PATH_SIZE];        /* as it was opened */
    qd_input input;                 /* its world, if it had one, is now the first side's */
    char warnings[QD_MESSAGE_SIZE]; /* from reading it, as sentences; may be empty */
    qd_box bounds;                  /* what is worth fitting in the window */
    qd_side sides[QD_MAX_SIDES];
    uint32_t side_count;

    uint64_t step;     /* or the frame of a box list */
    bool is_mid_step;  /* a world's next step is begun; no edit until it is finished */
    bool is_spoilt;    /* an edit ran out of memory halfway: approach this step again to mend it */
    uint64_t revision; /* goes up when anything changes */
    uint64_t cast_revision;    /* goes up when the bodies may be others than they were */
    qd_history history;        /* of a world */
    qd_world_progress settled; /* at the latest edit: measurements are means since then */

    /* A ring, by step; for a box list, by `plays`. */
    qd_step_cost costs[QD_COSTS_KEPT];
    uint64_t plays;
    float *frame_ms;   /* of each frame of a box list, at best; 0 if not timed */
    uint64_t surveyed; /* frames timed so far in the search for the slowest */
} qd_stage;

typedef struct qd_stage_def {
    const char *name;
    const qd_input_options *options;
    qd_broad_def broad;
    size_t history_bytes;
} qd_stage_def;

qd_status qd_stage_open(const qd_stage_def *def, qd_stage **stage, qd_error *error);
void qd_stage_close(qd_stage *stage);

/* NULL for a box list. */
static inline qd_world *qd_stage_world(const qd_stage *stage) {
    return stage->sides[0].world;
}

uint64_t qd_stage_first_step(const qd_stage *stage);
uint64_t qd_stage_last_step(const qd_stage *stage);

/* One step on, with the edits that history has for it. A box list goes round. */
qd_status qd_stage_step(qd_stage *stage, qd_error *error);
/* One move toward `target`: a step, or a jump to a keyframe. */
qd_status qd_stage_approach(qd_stage *stage, uint64_t target, qd_error *error);

/* These two need a stage that is not mid-step. */
qd_status qd_stage_edit(qd_stage *stage, qd_edit edit, qd_error *error);
qd_status qd_stage_split(qd_stage *stage, const qd_spec *spec, qd_error *error);

void qd_stage_unsplit(qd_stage *stage);
/* Says why a box list takes no edits. */
qd_status qd_stage_refuse_edit(qd_error *error);

qd_status qd_stage_set_broad(qd_stage *stage, uint32_t side, const qd_spec *spec, qd_error *error);

/* "step 12", or "frame 340" as the box list calls it. */
void qd_stage_name_step(const qd_stage *stage, uint64_t step, qd_text *text);

/* Of the steps that have been timed. */
uint64_t qd_stage_slowest_step(const qd_stage *stage);
/* Whether every step that can be reached has been timed, and timing one more frame if not. */
bool qd_stage_is_surveyed(const qd_stage *stage);
qd_status qd_stage_survey(qd_stage *stage, qd_error *error);

/* Fills in the costs, their count and their timing. */
void qd_stage_recent_costs(const qd_stage *stage, qd_recent_steps *recent);

#endif
