#include "io/scenes/scene_fields.h"

#include "io/scenes/scene_reader.h"

#include <inttypes.h>

static qd_tile read_tile(const qd_json *plan, const char *key) {
    const qd_json place = qd_json_member(plan, key);
    if (place.value == NULL) {
        return QD_NO_TILE;
    }
    double numbers[2];
    qd_json_as_numbers(&place, QD_ANY_NUMBER, numbers, 2);
    const qd_json x = qd_json_item(&place, 0), y = qd_json_item(&place, 1);
    return (qd_tile){(int32_t)qd_json_as_count(&x, QD_MAX_MAP_SIDE, 0),
                     (int32_t)qd_json_as_count(&y, QD_MAX_MAP_SIDE, 0)};
}

static void read_plan(void *user, const qd_json *item) {
    static const char *const keys[] = {"unit", "goal", "finished", "pending", "work", NULL};
    qd_flow_plans *plans = user;
    if (plans->count == QD_MAX_WORLD_FIELDS) {
        qd_json_refuse(item, "a world keeps %d fields at most", QD_MAX_WORLD_FIELDS);
    } else if (qd_json_check_keys(item, keys)) {
        qd_json_require(item, "goal");
        qd_flow_plan *plan = &plans->of[plans->count++];
        plan->unit = (uint32_t)qd_json_count(item, "unit", QD_MAX_MAP_SIDE, 1);
        plan->goal = read_tile(item, "goal");
        plan->finished = read_tile(item, "finished");
        plan->pending = read_tile(item, "pending");
        plan->work = qd_json_count(item, "work", QD_MAX_WHOLE_NUMBER, 0);
    }
}

void qd_scene_read_fields(const qd_json *state, qd_flow_plans *plans) {
    const qd_json list = qd_json_member(state, "fields");
    qd_json_each(&list, read_plan, plans);
}

static void write_tile(FILE *stream, const char *key, qd_tile tile) {
    if (qd_is_tile(tile)) {
        fprintf(stream, ", \"%s\": [%d, %d]", key, tile.x, tile.y);
    }
}

void qd_scene_write_fields(FILE *stream, const qd_flow_plans *plans) {
    for (uint32_t i = 0; i < plans->count; i++) {
        const qd_flow_plan *plan = &plans->of[i];
        fprintf(stream, "%s\n      {\"unit\": %u", i == 0 ? ",\n    \"fields\": [" : ",",
                plan->unit);
        write_tile(stream, "goal", plan->goal);
        write_tile(stream, "finished", plan->finished);
        write_tile(stream, "pending", plan->pending);
        fprintf(stream, ", \"work\": %" PRIu64 "}", plan->work);
    }
    fputs(plans->count > 0 ? "\n    ]" : "", stream);
}
