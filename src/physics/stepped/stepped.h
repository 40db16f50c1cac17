/* The stepped solver: moves every body by dt, then separates and bounces those that overlap. */
#ifndef QD_PHYSICS_STEPPED_STEPPED_H
#define QD_PHYSICS_STEPPED_STEPPED_H

#include "base/jobs.h"
#include "base/sort.h"
#include "physics/obstacles.h"

/* One thread's share of a step. */
typedef struct qd_stepped_lane {
    QD_ARRAY(qd_pair) contacts; /* a is free */
    qd_range steered_contacts;  /* between steered bodies: set aside, past the count of those */
    atomic_uint next_contact;   /* the first that no lane has taken to resolve */
    qd_range islands;           /* its part of `chained` */
    bool ran_out_of_memory;
    qd_tally tally;
    char padding[QD_CACHE_LINE];
} qd_stepped_lane;

/* The bodies that bullets may hit, by the ground that they cover in a step. */
typedef struct qd_targets {
    void *grid;
    qd_u32_array items;
    QD_ARRAY(qd_box32) boxes;  /* for each of those */
    QD_ARRAY(uint8_t) courses; /* for each item: see bullets.c */
    qd_keyed_array bullets;    /* in order of id, then as much scratch */
} qd_targets;

/* Set the first four fields, and the rest to zero. */
typedef struct qd_stepped {
    qd_memory *memory;
    const qd_bodies *bodies;
    qd_jobs jobs;
    qd_kernels kernels;

    bool skips_separation;
    bool keeps_touches;        /* as in qd_tally */
    atomic_bool doubts_motion; /* a position or velocity may not be finite */
    qd_obstacles obstacles;
    QD_ARRAY(qd_stepped_lane) lanes;
    QD_ARRAY(qd_box32) boxes;  /* for each item */
    QD_ARRAY(uint8_t) touches; /* for each item: in 0, 1 or more contacts. Zero between steps */
    qd_u32_array parents;      /* for each item, with several lanes: joins them into islands */
    qd_keyed_array chained;    /* the contacts whose order matters, then as much scratch */
    uint32_t chained_count;
    QD_ARRAY(qd_pose) starts; /* for each item, in a world with bullets or one-way walls */
    uint64_t starts_version;  /* of the bodies */
    qd_targets targets;
    QD_ARRAY(char) steered; /* see steered.c */
    bool is_move_unfinished;
} qd_stepped;

void qd_stepped_release(qd_stepped *stepped);

/* A step is these in order. One that fails has changed no body, and can be called again. */

/* Makes room for the bodies as they are now. */
qd_status qd_stepped_prepare(qd_stepped *stepped, qd_error *error);
/* Moves the kinematic bodies, and applies damping and half of each force. */
void qd_stepped_drive(qd_stepped *stepped, double dt);
/* Moves the free bodies but for bullets, and takes their boxes and the agents'. */
void qd_stepped_move(qd_stepped *stepped, double dt, qd_tally *tally);
/* Takes the boxes without moving anything, in place of the above, for a step that is resumed. */
void qd_stepped_take_boxes(qd_stepped *stepped);
/* Moves the bullets, and applies the other half of each force, unless that is done. */
qd_status qd_stepped_finish_move(qd_stepped *stepped, double dt, qd_tally *tally, qd_error *error);
/* These two refuse a body whose position or velocity is not finite. */
qd_status qd_stepped_check_motion(qd_stepped *stepped, qd_error *error);
qd_status qd_stepped_build(qd_stepped *stepped, qd_broad *broad, qd_error *error);
/* Keeps the pairs that truly touch. */
qd_status qd_stepped_find_contacts(qd_stepped *stepped, qd_broad *broad, qd_error *error);
/* Leaves the contacts between steered bodies for qd_steered_resolve. */
void qd_stepped_resolve(qd_stepped *stepped, qd_tally *tally);

/* Runs `task` on `lanes` lanes, then adds what they tallied to `tally`. */
void qd_stepped_run(qd_stepped *stepped, qd_task_fn *task, void *context, uint32_t lanes,
                    qd_tally *tally);

#endif
