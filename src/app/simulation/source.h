/* Where frames come from. A new kind of input fills in this table, and the rest of the program
 * plays it. Each entry does what the qd_side_ or qd_simulation_ function of its name says. */
#ifndef QD_APP_SIMULATION_SOURCE_H
#define QD_APP_SIMULATION_SOURCE_H

#include "app/simulation/simulation.h"

typedef struct qd_items {
    const void *items;
    uint32_t count;
    qd_bounds_fn *bounds;
} qd_items;

typedef struct qd_steps {
    uint64_t first, last;
} qd_steps;

struct qd_frame_source {
    /* One side's frame. */
    qd_items (*items)(const qd_side *side);
    qd_tag (*tag)(const qd_side *side, uint32_t item);
    bool (*find)(const qd_side *side, qd_tag tag, uint32_t *item);
    bool (*pick)(const qd_side *side, qd_vec2 point, double reach, uint32_t *item);
    qd_names (*names)(qd_side *side);
    qd_broad *(*broad)(const qd_side *side);
    qd_status (*set_broad)(qd_side *side, const char *algorithm, qd_error *error);
    qd_status (*build_broad)(qd_side *side, qd_error *error);

    /* The run of frames. */
    qd_status (*begin)(qd_simulation *simulation, qd_broad_def broad, qd_error *error);
    qd_status (*copy_first_side)(qd_simulation *simulation, qd_side *twin, qd_error *error);
    qd_status (*step)(qd_simulation *simulation, qd_error *error);
    qd_status (*approach)(qd_simulation *simulation, uint64_t target, qd_error *error);
    qd_status (*edit)(qd_simulation *simulation, qd_edit edit, qd_error *error);
    void (*name_step)(const qd_simulation *simulation, uint64_t step, qd_text *text);
    qd_steps (*reachable)(const qd_simulation *simulation);
    qd_steps (*recent)(const qd_simulation *simulation); /* places in the ring of costs */
    uint64_t (*slowest_step)(const qd_simulation *simulation);
};

extern const qd_frame_source qd_source_world, qd_source_box_list, qd_source_live;

#endif
