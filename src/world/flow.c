#include "world/flow.h"

#include "tiles/field.h"
#include "world/state.h"

#include <stdlib.h>

enum {
    ROWS_AT_A_TIME = 64,
    LEAST_BUDGET = 4096, /* a step, for all fields together */
    MOST_STEPS = 24      /* on a large map, the budget grows so that a field takes about so many */
};

/* Bodies share a field if they share this. */
typedef struct destination {
    uint32_t unit;
    qd_tile goal;
} destination;

static qd_vec2 in_tiles(qd_vec2 point, qd_vec2 tile_size) {
    return (qd_vec2){point.x / tile_size.x, point.y / tile_size.y};
}

static destination destination_of(const qd_world *world, const qd_body_slice *slice, uint32_t row) {
    const qd_vec2 tile_size = qd_tile_size(&world->def);
    const qd_vec2 half = in_tiles(slice->half[row], tile_size);
    const uint32_t unit = (uint32_t)qd_clamp(ceil(2 * qd_max(half.x, half.y)), 1, QD_MAX_MAP_SIDE);
    return (destination){
        unit, qd_field_place_unit(world->map, unit, in_tiles(slice->steer[row].to, tile_size))};
}

/* Past the rows that plainly share the first one's destination, as a crowd's mostly do. */
static uint32_t end_of_run(const qd_world *world, const qd_body_slice *slice, qd_range rows) {
    const qd_vec2 to = slice->steer[rows.begin].to, half = slice->half[rows.begin];
    const qd_vec2 most = qd_scale(qd_tile_size(&world->def), 0.5);
    const bool is_small = half.x <= most.x && half.y <= most.y;
    uint32_t row = rows.begin + 1;
    while (row < rows.end && slice->steer[row].to.x == to.x && slice->steer[row].to.y == to.y &&
           (is_small ? slice->half[row].x <= most.x && slice->half[row].y <= most.y
                     : slice->half[row].x == half.x && slice->half[row].y == half.y)) {
        row++;
    }
    return row;
}

static bool serves(const qd_flow_plan *plan, destination to) {
    return plan->unit == to.unit && qd_tile_equals(plan->goal, to.goal);
}

/* The destinations that get fields, in order of the lowest id that is bound for each. */
typedef struct demand {
    uint32_t count;
    destination places[QD_MAX_WORLD_FIELDS + 1]; /* the last is spare */
    uint32_t ids[QD_MAX_WORLD_FIELDS + 1];
} demand;

static void demand_add(demand *wanted, destination to, uint32_t id) {
    uint32_t at = 0;
    while (at < wanted->count && !(wanted->places[at].unit == to.unit &&
                                   qd_tile_equals(wanted->places[at].goal, to.goal))) {
        at++;
    }
    if (at < wanted->count && wanted->ids[at] < id) {
        return;
    }
    wanted->count += at == wanted->count && at < QD_MAX_WORLD_FIELDS;
    for (; at > 0 && wanted->ids[at - 1] > id; at--) {
        wanted->places[at] = wanted->places[at - 1];
        wanted->ids[at] = wanted->ids[at - 1];
    }
    wanted->places[at] = to;
    wanted->ids[at] = id;
}

static void find_demand(const qd_world *world, demand *wanted) {
    for (uint32_t i = 0; i < world->bodies.slice_count; i++) {
        const qd_body_slice *slice = &world->bodies.slices[i];
        for (uint32_t row = 0; slice->steer != NULL && row < slice->count;) {
            const destination to = destination_of(world, slice, row);
            uint32_t id = slice->id[row];
            const uint32_t end = end_of_run(world, slice, (qd_range){row, slice->count});
            for (; row < end; row++) {
                id = qd_min_u32(id, slice->id[row]);
            }
            demand_add(wanted, to, id);
        }
    }
}

/* Of the plans not taken that are for this unit, the one whose goal is nearest, within `reach`. */
static bool find_nearest(const qd_flow_plans *plans, const bool *is_taken, destination to,
                         int32_t reach, uint32_t *found) {
    bool is_found = false;
    for (uint32_t i = 0; i < QD_MAX_WORLD_FIELDS; i++) {
        const qd_flow_plan *plan = &plans->of[i];
        const int32_t distance = abs(plan->goal.x - to.goal.x) + abs(plan->goal.y - to.goal.y);
        if (!is_taken[i] && plan->unit == to.unit && distance <= reach) {
            reach = distance - 1;
            *found = i;
            is_found = true;
        }
    }
    return is_found;
}

/* A goal that stays keeps its field. A new one is taken to have moved from the nearest that nobody
 * wants any more, whose field serves until its own is made. The rest start with none. */
static void assign(qd_flow_plans *plans, const demand *wanted) {
    static const int32_t reaches[] = {0, INT32_MAX};
    bool is_taken[QD_MAX_WORLD_FIELDS] = {false}, is_placed[QD_MAX_WORLD_FIELDS] = {false};
    for (size_t pass = 0; pass < QD_COUNT_OF(reaches); pass++) {
        for (uint32_t i = 0, at = 0; i < wanted->count; i++) {
            if (!is_placed[i] &&
                find_nearest(plans, is_taken, wanted->places[i], reaches[pass], &at)) {
                plans->of[at].goal = wanted->places[i].goal;
                is_taken[at] = is_placed[i] = true;
            }
        }
    }
    plans->count = 0;
    for (uint32_t at = 0, i = 0; at < QD_MAX_WORLD_FIELDS; at++) {
        while (i < wanted->count && is_placed[i]) {
            i++;
        }
        if (!is_taken[at] && i < wanted->count) {
            const destination to = wanted->places[i++];
            plans->of[at] = (qd_flow_plan){to.unit, to.goal, QD_NO_TILE, QD_NO_TILE, 0};
        } else if (!is_taken[at]) {
            plans->of[at] = (qd_flow_plan){.finished = QD_NO_TILE, .pending = QD_NO_TILE};
        }
        plans->count = plans->of[at].unit != 0 ? at + 1 : plans->count;
    }
}

static qd_status begin_field(qd_flow *flow, qd_tile goal, qd_error *error) {
    qd_field_def def = qd_field_def_default();
    def.goals = &goal;
    def.goal_count = 1;
    def.unit = flow->held.unit;
    def.smooth = def.nearest = true;
    flow->held.pending = QD_NO_TILE;
    flow->held.work = 0;
    return qd_field_begin(flow->field, &def, error);
}

/* Makes `flow` hold the finished field that the plan names, if there is one. */
static qd_status catch_up(qd_world *world, qd_flow *flow, const qd_flow_plan *plan,
                          qd_error *error) {
    if (flow->field == NULL) {
        const qd_allocator allocator = qd_memory_allocator(&world->memory);
        QD_TRY(qd_field_create(world->map, &allocator, &flow->field, error));
    }
    if (flow->revision != world->map->revision || flow->held.unit != plan->unit) {
        flow->held = (qd_flow_plan){plan->unit, QD_NO_TILE, QD_NO_TILE, QD_NO_TILE, 0};
        flow->revision = world->map->revision;
    }
    if (qd_is_tile(plan->finished) && !qd_tile_equals(flow->held.finished, plan->finished)) {
        QD_TRY(begin_field(flow, plan->finished, error));
        QD_TRY(qd_field_run(flow->field, QD_WHOLE_SEARCH, error));
        flow->held.finished = plan->finished;
    }
    return QD_OK;
}

/* Brings the pending field up to the plan's work, which may finish it. */
static qd_status work_on(qd_flow *flow, qd_flow_plan *plan, qd_error *error) {
    if (!qd_tile_equals(flow->held.pending, plan->pending) || flow->held.work > plan->work) {
        QD_TRY(begin_field(flow, plan->pending, error));
    }
    flow->held.pending = QD_NO_TILE; /* should this fail */
    QD_TRY(qd_field_run(flow->field, plan->work - flow->held.work, error));
    if (!qd_field_is_pending(flow->field)) {
        flow->held.finished = plan->finished = plan->pending;
        plan->pending = QD_NO_TILE;
        plan->work = 0;
    }
    flow->held.pending = plan->pending;
    flow->held.work = plan->work;
    return QD_OK;
}

/* A field under way is finished even if its goal has moved on, or none ever would be. */
static void share_budget(const qd_tilemap *map, qd_flow_plans *plans) {
    uint32_t pending = 0;
    for (qd_flow_plan *plan = plans->of; plan < plans->of + plans->count; plan++) {
        if (plan->unit != 0 && !qd_is_tile(plan->pending) &&
            !qd_tile_equals(plan->finished, plan->goal)) {
            plan->pending = plan->goal;
        }
        pending += plan->unit != 0 && qd_is_tile(plan->pending);
    }
    const uint32_t budget = qd_max_u32(LEAST_BUDGET, map->terrain.cell_count / MOST_STEPS);
    for (qd_flow_plan *plan = plans->of; pending > 0 && plan < plans->of + plans->count; plan++) {
        plan->work += plan->unit != 0 && qd_is_tile(plan->pending) ? budget / pending : 0;
    }
}

qd_status qd_flows_step(qd_world *world, qd_error *error) {
    qd_flows *flows = &world->flows;
    if (world->map == NULL || (world->bodies.steered_count == 0 && flows->plans.count == 0)) {
        return QD_OK;
    }
    demand wanted = {0};
    find_demand(world, &wanted);
    qd_flow_plans plans = flows->plans;
    assign(&plans, &wanted);
    share_budget(world->map, &plans);
    for (uint32_t i = 0; i < plans.count; i++) {
        qd_flow_plan *plan = &plans.of[i];
        if (plan->unit != 0) {
            QD_TRY(catch_up(world, &flows->of[i], plan, error));
            QD_TRY(qd_is_tile(plan->pending) ? work_on(&flows->of[i], plan, error) : QD_OK);
        }
    }
    flows->plans = plans;
    return QD_OK;
}

uint32_t qd_world_flow_of(const qd_world *world, qd_body_ref body) {
    const qd_flow_plans *plans = &world->flows.plans;
    const destination to = destination_of(world, body.slice, body.row);
    uint32_t index = 0;
    while (index < plans->count && !serves(&plans->of[index], to)) {
        index++;
    }
    return index;
}

static bool has_field(const qd_flow_plans *plans, uint32_t index) {
    return index < plans->count && plans->of[index].unit != 0 &&
           qd_is_tile(plans->of[index].finished);
}

/* For 1 to ROWS_AT_A_TIME rows. */
static void aim_by(const qd_field *field, qd_vec2 tile_size, const qd_body_slice *slice,
                   qd_range rows, qd_heading *headings) {
    const qd_vec2 per_unit = in_tiles((qd_vec2){1, 1}, tile_size);
    const uint32_t count = rows.end - rows.begin;
    qd_field_walker walkers[ROWS_AT_A_TIME];
    qd_field_way ways[ROWS_AT_A_TIME];
    uint32_t row = rows.begin;
    do {
        walkers[row - rows.begin] = (qd_field_walker){qd_multiply(slice->position[row], per_unit),
                                                      qd_multiply(slice->half[row], per_unit),
                                                      qd_multiply(slice->steer[row].to, per_unit)};
    } while (++row < rows.end);
    qd_field_find_ways(field, walkers, count, ways);
    for (uint32_t i = 0; i < count; i++) {
        const qd_vec2 direction = qd_multiply(ways[i].heading, tile_size);
        const double length = qd_length(direction);
        headings[i].direction = qd_scale(direction, length > 0 ? 1 / length : 0);
        headings[i].distance = qd_max(headings[i].distance, ways[i].cost * tile_size.x);
    }
}

void qd_flows_aim(const qd_world *world, const qd_body_slice *slice, qd_range rows,
                  qd_heading *headings) {
    const qd_flows *flows = &world->flows;
    for (uint32_t row = rows.begin, end; flows->plans.count > 0 && row < rows.end; row = end) {
        end = end_of_run(world, slice, (qd_range){row, qd_min_u32(row + ROWS_AT_A_TIME, rows.end)});
        const uint32_t index = qd_world_flow_of(world, (qd_body_ref){slice, row});
        if (has_field(&flows->plans, index)) {
            aim_by(flows->of[index].field, qd_tile_size(&world->def), slice, (qd_range){row, end},
                   headings + (row - rows.begin));
        }
    }
}

const qd_flow_plans *qd_world_flow_plans(const qd_world *world) {
    return &world->flows.plans;
}

qd_status qd_world_flow_field(qd_world *world, uint32_t index, const qd_field **field,
                              qd_error *error) {
    *field = NULL;
    if (has_field(&world->flows.plans, index)) {
        QD_TRY(catch_up(world, &world->flows.of[index], &world->flows.plans.of[index], error));
        *field = world->flows.of[index].field;
    }
    return QD_OK;
}

qd_status qd_flows_check(const qd_world *world, const qd_flow_plans *plans, qd_error *error) {
    if (plans->count > 0 && world->map == NULL) {
        return QD_FAIL(error, QD_ERROR_INPUT, "flow fields need a tile map");
    }
    for (const qd_flow_plan *plan = plans->of; plan < plans->of + plans->count; plan++) {
        const qd_tile tiles[] = {plan->goal, plan->finished, plan->pending};
        for (size_t i = 0; i < QD_COUNT_OF(tiles); i++) {
            if (i == 0 || !qd_tile_equals(tiles[i], QD_NO_TILE)) {
                QD_TRY(qd_tilemap_check_inside(world->map, tiles[i], "field's goal", error));
            }
        }
    }
    return QD_OK;
}

void qd_flows_release(qd_flows *flows) {
    for (uint32_t i = 0; i < QD_MAX_WORLD_FIELDS; i++) {
        qd_field_destroy(flows->of[i].field);
    }
}
