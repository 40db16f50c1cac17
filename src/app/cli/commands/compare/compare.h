/* The parts of `compare`: compare_trial.c measures one broad phase, compare_limit.c decides whether
 * it may run, compare_tune.c searches its parameters, and compare_report.c prints what they found.
 * compare_queries.c does the same for an index's queries. */
#ifndef QD_APP_CLI_COMMANDS_COMPARE_H
#define QD_APP_CLI_COMMANDS_COMPARE_H

#include "app/cli/fault.h"
#include "app/cli/frames.h"
#include "base/os/clock.h"

typedef struct qd_compare_settings {
    bool tune, queries;
    int64_t frames;
    double limit; /* seconds for one broad phase */
    const char *fault;
} qd_compare_settings;

typedef struct qd_contender {
    qd_spec spec;
    double skipped_ms; /* how long it would have taken; 0 if it ran */
    bool is_stopped;   /* it was ended after `skipped_ms`, and might never have ended by itself */
    double total_ms;   /* of its quickest pass through the frames */
    qd_timing ms;
    uint64_t tests, pairs; /* a frame, on average */
    uint64_t bytes;        /* the most that it held */
    uint64_t allocations;  /* after the first frame, if there are more */
    bool is_wrong;
    qd_fault_file fault;
} qd_contender;

typedef struct qd_comparison {
    qd_memory memory;
    qd_cli *cli;
    const qd_compare_settings *settings;
    qd_broad_def def;
    qd_cli_frames frames;
    uint32_t frame_count;
    QD_ARRAY(qd_truth *) truths; /* by frame; each is found when it is first needed */
    QD_ARRAY(double) samples;
    QD_ARRAY(qd_contender) contenders;
    bool has_written_fault;
} qd_comparison;

/* Gives the contender a `skipped_ms` if it is hopeless within the limit. */
qd_status qd_compare_screen(qd_comparison *comparison, qd_contender *contender, qd_error *error);

/* Runs a skipped one after all, if it gets through the frames in `most_ms`. */
qd_status qd_compare_reconsider(qd_comparison *comparison, qd_contender *contender, double most_ms,
                                qd_error *error);

/* The fastest that is right; NULL if none is. */
const qd_contender *qd_compare_best(const qd_comparison *comparison);

/* Measures and checks it, skipping it midway if it passes `limit_ms`. */
qd_status qd_compare_measure(qd_comparison *comparison, qd_contender *contender, double limit_ms,
                             qd_error *error);

/* Times it without checking, on `count` boxes from all through the frame. */
qd_status qd_compare_sample(qd_comparison *comparison, const qd_spec *spec,
                            const qd_box_frame *rows, uint32_t count, double *ms,
                            qd_broad_stats *stats, qd_error *error);

/* Times it without checking, on all the frames. Gives infinity if it was cut off at `most_ms`. */
qd_status qd_compare_total(qd_comparison *comparison, const qd_spec *spec, double most_ms,
                           double *ms, qd_error *error);

/* Adds it to the contenders, measured and checked, or skipped. */
qd_status qd_compare_enter(qd_comparison *comparison, const qd_spec *spec, qd_error *error);

/* Times a quick one again and keeps the better run, in case the machine was busy the first time. */
qd_status qd_compare_retime(qd_comparison *comparison, qd_contender *contender, qd_error *error);

/* Times it without checking, on as many frames as fit in a moment. */
qd_status qd_compare_glance(qd_comparison *comparison, const qd_spec *spec, double most_ms,
                            double *ms, qd_error *error);

/* Looks for better parameters for a contender, and enters them if there are any. */
qd_status qd_compare_tune(qd_comparison *comparison, uint32_t contender, qd_error *error);

qd_status qd_compare_report(const qd_comparison *comparison, qd_error *error);

/* Measures, checks and reports queries and moves, in place of pairs. */
qd_status qd_compare_queries(qd_comparison *comparison, const qd_spec *chosen, qd_error *error);

#endif
