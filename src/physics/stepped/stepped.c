/* The stepped solver's memory and lanes. */
#include "physics/stepped/stepped.h"

#include "broad/packed.h"
#include "broad/registry.h"
#include "physics/stepped/drive.h"
#include "physics/stepped/steered.h"

enum {
    /* Room for contacts from the start, so that the chance peaks of a gas allocate nothing. */
    BODIES_PER_CONTACT = 16,
    SPARE_CONTACTS = 256
};

void qd_stepped_release(qd_stepped *stepped) {
    qd_memory *memory = stepped->memory;
    for (uint32_t i = 0; i < stepped->lanes.count; i++) {
        QD_ARRAY_FREE(memory, &stepped->lanes.items[i].contacts);
        QD_ARRAY_FREE(memory, &stepped->lanes.items[i].tally.impacts);
    }
    QD_ARRAY_FREE(memory, &stepped->lanes);
    QD_ARRAY_FREE(memory, &stepped->boxes);
    QD_ARRAY_FREE(memory, &stepped->touches);
    QD_ARRAY_FREE(memory, &stepped->parents);
    QD_ARRAY_FREE(memory, &stepped->chained);
    QD_ARRAY_FREE(memory, &stepped->starts);
    QD_ARRAY_FREE(memory, &stepped->steered);
    qd_algorithm_destroy(&qd_algorithm_grid, stepped->targets.grid);
    QD_ARRAY_FREE(memory, &stepped->targets.items);
    QD_ARRAY_FREE(memory, &stepped->targets.boxes);
    QD_ARRAY_FREE(memory, &stepped->targets.courses);
    QD_ARRAY_FREE(memory, &stepped->targets.bullets);
    qd_obstacles_release(&stepped->obstacles);
}

static bool reserve(qd_stepped *stepped) {
    qd_memory *memory = stepped->memory;
    const uint32_t count = stepped->bodies->count;
    const uint32_t lanes = qd_jobs_lanes_for(&stepped->jobs, QD_MAX_LANES, 1);
    while (stepped->lanes.count < lanes) {
        if (!QD_ARRAY_PUSH(memory, &stepped->lanes, (qd_stepped_lane){0})) {
            return false;
        }
    }
    const uint32_t contacts = count / BODIES_PER_CONTACT + SPARE_CONTACTS;
    for (uint32_t i = 0; i < lanes; i++) {
        const uint32_t share = qd_min_u32(contacts, 2 * contacts / lanes) + QD_SINK_BATCH;
        if (!QD_ARRAY_RESERVE(memory, &stepped->lanes.items[i].contacts, share)) {
            return false;
        }
    }
    if (stepped->touches.count < count) {
        if (!QD_ARRAY_RESIZE(memory, &stepped->touches, count)) {
            return false;
        }
        memset(stepped->touches.items, 0, count);
    }
    return QD_ARRAY_RESIZE(memory, &stepped->boxes, count) &&
           QD_ARRAY_RESERVE(memory, &stepped->parents, lanes > 1 ? count : 0) &&
           QD_ARRAY_RESERVE(memory, &stepped->chained, 2 * contacts);
}

qd_status qd_stepped_prepare(qd_stepped *stepped, qd_error *error) {
    const qd_bodies *bodies = stepped->bodies;
    if (!reserve(stepped) || !qd_starts_prepare(stepped) || !qd_steered_prepare(stepped)) {
        return QD_FAIL_MEMORY(error);
    }
    if (stepped->obstacles.version != bodies->static_version) {
        for (uint32_t item = 0; item < bodies->static_count; item++) {
            stepped->boxes.items[item] = qd_box_round(qd_bodies_box(bodies, item));
        }
    }
    return qd_obstacles_update(&stepped->obstacles, bodies, stepped->memory, stepped->kernels,
                               error);
}

qd_status qd_stepped_check_motion(qd_stepped *stepped, qd_error *error) {
    const qd_bodies *bodies = stepped->bodies;
    for (uint32_t i = 0; stepped->doubts_motion && i < bodies->slice_count; i++) {
        const qd_body_slice *slice = &bodies->slices[i];
        for (uint32_t row = 0; slice->role != QD_ROLE_STATIC && row < slice->count; row++) {
            if (!qd_vec2_is_finite(slice->position[row]) ||
                !qd_vec2_is_finite(slice->velocity[row])) {
                return qd_body_refuse_motion((qd_body_ref){slice, row}, error);
            }
        }
    }
    stepped->doubts_motion = false;
    return QD_OK;
}

qd_status qd_stepped_build(qd_stepped *stepped, qd_broad *broad, qd_error *error) {
    const qd_bodies *bodies = stepped->bodies;
    QD_TRY(qd_stepped_check_motion(stepped, error));
    const qd_packed_boxes packed = {.boxes = stepped->boxes.items,
                                    .count = bodies->count,
                                    .bounds = qd_bodies_box,
                                    .items = bodies,
                                    .static_count = bodies->static_count,
                                    .static_version = bodies->static_version,
                                    .space = bodies->space.size,
                                    .period = bodies->space.is_periodic ? bodies->space.size
                                                                        : (qd_vec2){0, 0}};
    return qd_broad_build_packed(broad, &packed, error);
}

static void swap_impacts(qd_tally *a, qd_tally *b) {
    const __typeof__(a->impacts) first = a->impacts;
    a->impacts = b->impacts;
    b->impacts = first;
}

void qd_stepped_run(qd_stepped *stepped, qd_task_fn *task, void *context, uint32_t lanes,
                    qd_tally *tally) {
    for (uint32_t i = 0; i < lanes; i++) {
        qd_tally *own = &stepped->lanes.items[i].tally;
        qd_tally_clear(own);
        own->impact_memory = tally->impact_memory;
        own->keeps_touches = tally->keeps_touches;
    }
    /* The first lane writes straight into the caller's list, which saves copying them there. */
    swap_impacts(&stepped->lanes.items[0].tally, tally);
    qd_jobs_run(&stepped->jobs, task, context, lanes);
    swap_impacts(&stepped->lanes.items[0].tally, tally);
    for (uint32_t i = 0; i < lanes; i++) {
        qd_tally_drain(&stepped->lanes.items[i].tally, tally);
    }
}
