/* The flow fields that steered bodies follow on a map.
 *
 * The world's state is only the plans: which fields there are, and how much work the next of each
 * has had. The fields follow from those and the map, and are made again wherever they differ, so a
 * restore or an edit of the map needs to do nothing here. */
#ifndef QD_WORLD_FLOW_H
#define QD_WORLD_FLOW_H

#include "physics/stepped/steered.h"
#include "world/unstable.h"

typedef struct qd_flow {
    qd_field *field;   /* NULL until it is needed */
    qd_flow_plan held; /* what that holds */
    uint64_t revision; /* of the map that it was made on */
} qd_flow;

typedef struct qd_flows {
    qd_flow_plans plans;
    qd_flow of[QD_MAX_WORLD_FIELDS];
} qd_flows;

void qd_flows_release(qd_flows *flows);

/* For plans that may come from anywhere. */
qd_status qd_flows_check(const qd_world *world, const qd_flow_plans *plans, qd_error *error);

/* Gives each goal of the gathered bodies a field, and spends a step's budget on them. If it fails,
 * the plans are as they were. */
qd_status qd_flows_step(qd_world *world, qd_error *error);

/* After that: replaces the straight heading of each of these rows that has a field. */
void qd_flows_aim(const qd_world *world, const qd_body_slice *slice, qd_range rows,
                  qd_heading *headings);

#endif
