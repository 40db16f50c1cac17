/* A world as a source of frames: it is stepped and edited, and its history takes it back. */
#include "app/simulation/source.h"
#include "io/scenes/dump.h"

#include <inttypes.h>

enum {
    SHORTEST_JUMP = 16 /* steps; fewer are quicker to take than a keyframe is to restore */
};

static qd_items items(const qd_side *side) {
    return (qd_items){side->world, qd_world_item_count(side->world), qd_world_item_box};
}

static qd_tag tag_of(const qd_side *side, uint32_t item) {
    return (qd_tag){qd_world_id_of(side->world, item), 0};
}

static bool find(const qd_side *side, qd_tag tag, uint32_t *item) {
    return qd_world_find_id(side->world, tag.id, item);
}

static bool pick(const qd_side *side, qd_vec2 point, double reach, uint32_t *item) {
    return qd_world_pick(side->world, point, reach, item);
}

static qd_names names(qd_side *side) {
    return (qd_names){qd_dump_item_name, side->world};
}

static qd_broad *broad_of(const qd_side *side) {
    return qd_world_broad(side->world);
}

static qd_status set_broad(qd_side *side, const char *algorithm, qd_error *error) {
    return qd_world_set_broad(side->world, algorithm, error);
}

static qd_status build_broad(qd_side *side, qd_error *error) {
    return qd_world_build_broad(side->world, error);
}

static qd_status begin_world(qd_simulation *simulation, qd_broad_def broad, qd_error *error) {
    qd_world *world = simulation->input.world;
    broad.algorithm = qd_world_get_def(world)->broad;
    QD_TRY(qd_side_open(&simulation->sides[0], &qd_source_world, &broad, error));
    simulation->input.world = NULL;
    qd_side_adopt(&simulation->sides[0], world);
    simulation->step = qd_world_get_stats(world)->steps;
    simulation->bounds = (qd_box){{0, 0}, qd_world_get_def(world)->size};
    return qd_history_begin(&simulation->history, &simulation->sides[0], error);
}

static qd_status copy_first_side(qd_simulation *simulation, qd_side *twin, qd_error *error) {
    qd_snapshot *snapshot;
    QD_TRY(qd_snapshot_create(simulation->sides[0].world, &snapshot, error));
    qd_world *world;
    qd_status status = qd_snapshot_create_world(snapshot, &world, error);
    qd_snapshot_destroy(snapshot);
    status = status == QD_OK ? qd_world_set_broad(world, qd_spec_format(&twin->spec).text, error)
                             : status;
    status = status == QD_OK ? qd_world_gather(world, error) : status;
    if (status == QD_OK) {
        qd_side_adopt(twin, world);
    } else {
        qd_world_destroy(world);
    }
    return status;
}

static qd_status apply_to_sides(qd_simulation *simulation, const qd_edit *edit, qd_error *error) {
    simulation->revision++;
    simulation->bodies_revision +=
        edit->kind != QD_EDIT_MOVE && edit->kind != QD_EDIT_VELOCITY && edit->kind != QD_EDIT_LEAD;
    const qd_status status = qd_edit_apply(edit, &simulation->sides[0], error);
    simulation->needs_restore |= status == QD_ERROR_MEMORY;
    QD_TRY(status);
    simulation->stats_at_edit = *qd_world_get_stats(qd_simulation_world(simulation));
    /* They never shrink, so that the view holds still while the world is compressed. */
    simulation->bounds.max.x =
        qd_max(simulation->bounds.max.x, qd_world_get_def(qd_simulation_world(simulation))->size.x);
    if (simulation->side_count > 1 && qd_edit_apply(edit, &simulation->sides[1], NULL) != QD_OK) {
        qd_simulation_unsplit(simulation);
    }
    return QD_OK;
}

static qd_status redo_edits(qd_simulation *simulation, qd_error *error) {
    const qd_range edits = qd_history_edits_at(&simulation->history, simulation->step);
    for (uint32_t i = edits.begin; i < edits.end; i++) {
        QD_TRY(apply_to_sides(simulation, &simulation->history.edits.items[i], error));
    }
    return QD_OK;
}

/* `replay_end` is the step being sought, or 0. A replayed step keeps the cost that it had, so that
 * the slowest stays the slowest. */
static qd_status step_worlds(qd_simulation *simulation, uint64_t replay_end, qd_error *error) {
    const bool is_replay =
        simulation->step < replay_end && simulation->step < simulation->history.last_step;
    const bool is_unseen = is_replay && simulation->step + 1 < replay_end;
    qd_world *world = qd_simulation_world(simulation);
    if (!simulation->is_mid_step) {
        qd_world_record_collisions(world, simulation->records_collisions);
        simulation->samples.virial = qd_world_get_stats(world)->virial;
    }
    simulation->revision++;
    simulation->is_mid_step = true;
    for (uint32_t i = 0; i < simulation->side_count; i++) {
        qd_side *side = &simulation->sides[i];
        const qd_status status = qd_world_get_stats(side->world)->steps == simulation->step
                                     ? qd_side_step_world(side, is_unseen, error)
                                     : QD_OK;
        if (status != QD_OK) {
            simulation->is_mid_step =
                i > 0 || qd_world_is_mid_step(side->world) || status == QD_INTERRUPTED;
            return status;
        }
    }
    simulation->is_mid_step = false;
    qd_samples_take(&simulation->samples, &simulation->memory, world,
                    simulation->step < simulation->history.last_step);
    simulation->step++;
    if (is_replay) {
        qd_history_pass(&simulation->history, &simulation->sides[0], replay_end);
    } else {
        simulation->costs[simulation->step % QD_COSTS_KEPT] = simulation->sides[0].cost;
    }
    if (simulation->step > simulation->history.last_step) {
        qd_history_extend(&simulation->history, &simulation->sides[0]);
    }
    return redo_edits(simulation, error);
}

static qd_status step_once(qd_simulation *simulation, qd_error *error) {
    return step_worlds(simulation, 0, error);
}

static qd_status restore(qd_simulation *simulation, const qd_snapshot *keyframe, qd_error *error) {
    simulation->revision++;
    simulation->bodies_revision++;
    for (uint32_t i = 0; i < simulation->side_count; i++) {
        qd_side *side = &simulation->sides[i];
        const qd_status status = qd_snapshot_restore(keyframe, side->world, error);
        simulation->needs_restore |= status == QD_OK; /* until every side is back */
        qd_side_set_defects(side, qd_world_get_defects(side->world));
        QD_TRY(qd_world_gather(side->world, error));
        QD_TRY(status);
    }
    simulation->step = qd_keyframe_step(keyframe);
    simulation->is_mid_step = simulation->needs_restore = false;
    if (simulation->stats_at_edit.steps > simulation->step) {
        simulation->stats_at_edit = *qd_world_get_stats(qd_simulation_world(simulation));
    }
    return redo_edits(simulation, error);
}

static qd_status approach(qd_simulation *simulation, uint64_t target, qd_error *error) {
    const qd_snapshot *keyframe = qd_history_keyframe_for(&simulation->history, target);
    if (target <= simulation->step ||
        qd_keyframe_step(keyframe) >= simulation->step + SHORTEST_JUMP) {
        return restore(simulation, keyframe, error);
    }
    return step_worlds(simulation, target, error);
}

static qd_status apply_and_record(qd_simulation *simulation, qd_edit edit, qd_error *error) {
    edit.step = simulation->step;
    QD_TRY(qd_history_reserve(&simulation->history, error));
    QD_TRY(apply_to_sides(simulation, &edit, error));
    qd_history_record(&simulation->history, &edit);
    return QD_OK;
}

static void name_step(const qd_simulation *simulation, uint64_t step, qd_text *text) {
    (void)simulation;
    qd_text_add(text, "step %" PRIu64, step);
}

static qd_steps reachable(const qd_simulation *simulation) {
    return (qd_steps){qd_history_first_step(&simulation->history), simulation->history.last_step};
}

static qd_steps recent(const qd_simulation *simulation) {
    const qd_steps all = reachable(simulation);
    const bool are_all_kept = all.last - all.first < QD_COSTS_KEPT;
    return (qd_steps){(are_all_kept ? all.first : all.last - QD_COSTS_KEPT) + 1, simulation->step};
}

/* The oldest step is left out: at the start it is slow only for being the first. */
static uint64_t slowest_step(const qd_simulation *simulation) {
    const uint64_t last = simulation->history.last_step;
    uint64_t slowest = last;
    double most = 0;
    for (uint64_t step = recent(simulation).first + 1; step <= last; step++) {
        const double ms = qd_step_cost_ms(&simulation->costs[step % QD_COSTS_KEPT]);
        slowest = ms > most ? step : slowest;
        most = qd_max(most, ms);
    }
    return slowest;
}

const qd_frame_source qd_source_world = {.items = items,
                                         .tag = tag_of,
                                         .find = find,
                                         .pick = pick,
                                         .names = names,
                                         .broad = broad_of,
                                         .set_broad = set_broad,
                                         .build_broad = build_broad,
                                         .begin = begin_world,
                                         .copy_first_side = copy_first_side,
                                         .step = step_once,
                                         .approach = approach,
                                         .edit = apply_and_record,
                                         .name_step = name_step,
                                         .reachable = reachable,
                                         .recent = recent,
                                         .slowest_step = slowest_step};
