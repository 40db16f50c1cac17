/* What is being played: one input, on one side or two in lockstep, with its past. It knows steps,
 * and nothing of the clock. */
#ifndef QD_APP_SIMULATION_SIMULATION_H
#define QD_APP_SIMULATION_SIMULATION_H

#include "app/simulation/feed.h"
#include "app/simulation/history.h"
#include "app/simulation/lesson.h"
#include "app/simulation/samples.h"
#include "io/input.h"

enum {
    QD_COSTS_KEPT = QD_HISTORY_STEPS + 2 * QD_LONGEST_KEYFRAME_GAP + 1
};

typedef struct qd_simulation {
    qd_memory memory;
    char name[QD_PATH_SIZE];        /* as it was opened */
    qd_input input;                 /* its world, if it had one, is now the first side's */
    char warnings[QD_MESSAGE_SIZE]; /* from reading it, as sentences; may be empty */
    qd_box bounds;                  /* what is worth fitting in the window */
    qd_scene_view view;             /* as the scene gives it */
    bool has_view;
    qd_lesson lesson;
    qd_side sides[QD_MAX_SIDES];
    uint32_t side_count;

    uint64_t step;      /* or the frame of a box list */
    bool is_mid_step;   /* a world's next step is begun; no edit until it is finished */
    bool needs_restore; /* an edit ran out of memory halfway: approach this step again to restore it
                         */
    uint64_t revision;  /* goes up when anything changes */
    uint64_t bodies_revision;     /* goes up when the bodies may be others than they were */
    qd_history history;           /* of a world */
    qd_world_stats stats_at_edit; /* the latest edit: measurements are means since then */
    bool records_collisions;      /* on the first side, from the next step */
    qd_samples samples;

    /* A ring, by step; for a box list, by `plays`. */
    qd_step_cost costs[QD_COSTS_KEPT];
    uint64_t plays;
    float *frame_ms;       /* of each frame of a box list, at best; 0 if not timed */
    uint64_t frames_timed; /* frames timed so far in the search for the slowest */

    bool has_game_times; /* a whole recording gives its own */

    bool has_bounds;   /* a live input has had a box */
    bool is_read_once; /* its name cannot be opened again */
    qd_feed *feed;     /* borrowed; NULL unless the frames are played as they arrive */
    qd_feed_news news; /* as last heard */
    bool is_live;      /* a step goes to the newest frame */
    uint64_t skipped;  /* frames that such steps have passed over */
} qd_simulation;

typedef struct qd_simulation_def {
    const char *name;
    const qd_input_options *options;
    qd_broad_def broad;
    size_t history_bytes;
    FILE *stream; /* either of these is read in place of `name` */
    qd_feed *feed;
} qd_simulation_def;

qd_status qd_simulation_open(const qd_simulation_def *def, qd_simulation **simulation,
                             qd_error *error);
void qd_simulation_close(qd_simulation *simulation);

/* NULL for a box list. */
static inline qd_world *qd_simulation_world(const qd_simulation *simulation) {
    return simulation->sides[0].world;
}

uint64_t qd_simulation_first_step(const qd_simulation *simulation);
uint64_t qd_simulation_last_step(const qd_simulation *simulation);

/* False while a live input has no newer frame. */
bool qd_simulation_can_step(const qd_simulation *simulation);
/* Of its feed. Shows the first frame, if that has just come. */
qd_status qd_simulation_take_news(qd_simulation *simulation, const qd_feed_news *news,
                                  qd_error *error);
/* A box list's frame, as a block for qd_free. NULL if it is not kept, or memory ran out. */
qd_box_frame *qd_simulation_copy_boxes(const qd_simulation *simulation, uint64_t step,
                                       qd_memory *memory);

/* One step on, with the edits that history has for it. A box list goes round. */
qd_status qd_simulation_step(qd_simulation *simulation, qd_error *error);
/* One move toward `target`: a step, or a jump to a keyframe. */
qd_status qd_simulation_approach(qd_simulation *simulation, uint64_t target, qd_error *error);

/* These two need a simulation that is not mid-step. */
qd_status qd_simulation_edit(qd_simulation *simulation, qd_edit edit, qd_error *error);
qd_status qd_simulation_split(qd_simulation *simulation, const qd_spec *spec, qd_error *error);

/* As qd_history_undo and qd_history_redo. Approach the step of `edit` next. */
qd_status qd_simulation_undo(qd_simulation *simulation, bool is_redo, qd_edit *edit,
                             qd_error *error);

void qd_simulation_unsplit(qd_simulation *simulation);
/* Says why a box list takes no edits. */
qd_status qd_simulation_refuse_edit(qd_error *error);

qd_status qd_simulation_set_broad(qd_simulation *simulation, uint32_t side, const qd_spec *spec,
                                  qd_error *error);

/* "step 12", or "frame 340" as the box list calls it. */
void qd_simulation_name_step(const qd_simulation *simulation, uint64_t step,
                             char name[QD_NAME_SIZE]);

/* Of the steps that have been timed. */
uint64_t qd_simulation_slowest_step(const qd_simulation *simulation);
/* Whether every step that can be reached has been timed, and timing one more frame if not. */
bool qd_simulation_is_timed(const qd_simulation *simulation);
qd_status qd_simulation_time_frame(qd_simulation *simulation, qd_error *error);

/* Fills in the costs, their count, their sums and their timing, from zero. */
void qd_simulation_recent_costs(const qd_simulation *simulation, qd_recent_steps *recent);

#endif
