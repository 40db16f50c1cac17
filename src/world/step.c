/* The systems, in step order. */
#include "base/os/clock.h"
#include "world/agents.h"
#include "world/exact_system.h"
#include "world/impacts.h"
#include "world/steering.h"

/* Charges the time since `*mark` to a phase. */
static void lap(qd_world *world, qd_phase phase, double *mark) {
    const double now = qd_clock_ms();
    world->phase_ms[phase] += now - *mark;
    *mark = now;
}

static qd_status begin_stepped(qd_world *world, double *mark, qd_error *error) {
    QD_TRY(qd_sorter_step(world, error));
    QD_TRY(qd_stepped_prepare(&world->stepped, error));
    lap(world, QD_PHASE_SORT, mark);
    QD_TRY(qd_agents_step(world, error));
    lap(world, QD_PHASE_AGENTS, mark);
    qd_stepped_drive(&world->stepped, world->def.dt);
    qd_stepped_move(&world->stepped, world->def.dt, &world->tally);
    world->is_mid_step = true;
    return QD_OK;
}

static qd_status step_stepped(qd_world *world, double *mark, qd_error *error) {
    qd_stepped *stepped = &world->stepped;
    if (world->is_mid_step) {
        QD_TRY(qd_stepped_prepare(stepped, error));
        qd_stepped_take_boxes(stepped);
    } else {
        QD_TRY(begin_stepped(world, mark, error));
    }
    QD_TRY(qd_stepped_finish_move(stepped, world->def.dt, &world->tally, error));
    lap(world, QD_PHASE_MOVE, mark);
    QD_TRY(qd_stepped_build(stepped, world->broad, error));
    lap(world, QD_PHASE_BUILD, mark);
    QD_TRY(qd_stepped_find_contacts(stepped, world->broad, error));
    lap(world, QD_PHASE_PAIRS, mark);
    const qd_broad_stats *found = qd_broad_get_stats(world->broad);
    world->stats.tests = found->tests;
    world->stats.pairs = found->pairs;
    if (world->hook != NULL) {
        qd_query_tree_outdate(&world->query_tree);
        QD_TRY(world->hook(world->hook_user, world, error));
        *mark = qd_clock_ms();
    }
    /* The last thing that can fail, so that a step which is tried again spends one budget. */
    QD_TRY(qd_flows_step(world, error));
    lap(world, QD_PHASE_AGENTS, mark);
    qd_stepped_resolve(stepped, &world->tally);
    qd_steering_step(world);
    lap(world, QD_PHASE_RESOLVE, mark);
    return QD_OK;
}

static qd_status step_exact(qd_world *world, double *mark, qd_error *error) {
    const qd_status status = qd_exact_system_step(world, error);
    world->stats.tests = world->stats.pairs = 0;
    lap(world, QD_PHASE_MOVE, mark);
    return status;
}

void qd_world_refresh_stats(qd_world *world) {
    world->stats.steps = world->progress.steps;
    world->stats.time = qd_world_time_at(world, world->progress.steps);
    world->stats.collisions = world->progress.collisions;
    world->stats.free_collisions = world->progress.free_collisions;
    world->stats.virial = world->progress.virial;
    world->stats.wall_collisions = world->progress.wall_collisions;
    world->stats.bytes = atomic_load(&world->memory.bytes) + qd_polylines_bytes(world);
    world->stats.allocations = atomic_load(&world->memory.allocations);
}

void qd_world_end_step(qd_world *world) {
    qd_world_progress *progress = &world->progress;
    progress->steps++;
    progress->collisions += world->tally.collisions;
    progress->free_collisions += world->tally.free_collisions;
    progress->wall_collisions += world->tally.wall_collisions;
    progress->virial += qd_sum_total(&world->tally.virial);
    world->is_mid_step = false;
    qd_contact_events_end_step(world);
    qd_polylines_step(world);
    qd_world_refresh_stats(world);
}

qd_status qd_world_step(qd_world *world, qd_error *error) {
    double mark = qd_clock_ms();
    QD_TRY(qd_world_gather(world, error));
    if (!world->is_mid_step) {
        memset(world->phase_ms, 0, sizeof world->phase_ms);
        qd_tally_clear(&world->tally);
        world->published = 0;
        world->collisions.count = world->impact_places.count = world->events.list.count = 0;
    }
    const qd_status status = world->def.solver == QD_SOLVER_EXACT
                                 ? step_exact(world, &mark, error)
                                 : step_stepped(world, &mark, error);
    qd_query_tree_outdate(&world->query_tree);
    qd_impacts_publish(world);
    if (status == QD_OK) {
        qd_world_end_step(world);
    }
    return status;
}

bool qd_world_is_mid_step(const qd_world *world) {
    return world->is_mid_step;
}

void qd_world_set_step_hook(qd_world *world, qd_step_hook_fn *hook, void *user) {
    world->hook = hook;
    world->hook_user = user;
}

qd_status qd_world_build_broad(qd_world *world, qd_error *error) {
    QD_TRY(qd_world_gather(world, error));
    QD_TRY(qd_stepped_prepare(&world->stepped, error));
    qd_stepped_take_boxes(&world->stepped);
    return qd_stepped_build(&world->stepped, world->broad, error);
}

const char *qd_phase_name(qd_phase phase) {
    static const char *const names[QD_PHASE_COUNT] = {"agents", "sort",  "move",
                                                      "build",  "pairs", "resolve"};
    return (uint32_t)phase < QD_PHASE_COUNT ? names[phase] : NULL;
}

double qd_world_phase_ms(const qd_world *world, qd_phase phase) {
    return (uint32_t)phase < QD_PHASE_COUNT ? world->phase_ms[phase] : 0;
}
