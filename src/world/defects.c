/* The one place that switches the deliberate defects on and off. */
#include "broad/state.h"
#include "world/state.h"

void qd_broad_set_defects(qd_broad *broad, uint32_t defects) {
    broad->tests_corners_only = (defects & QD_DEFECT_CORNERS_ONLY) != 0;
}

void qd_world_set_defects(qd_world *world, uint32_t defects) {
    world->defects = defects;
    world->stepped.skips_separation = (defects & QD_DEFECT_NO_SEPARATION) != 0;
    qd_broad_set_defects(world->broad, defects);
}

uint32_t qd_world_get_defects(const qd_world *world) {
    return world->defects;
}
