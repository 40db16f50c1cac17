#include "io/scenes/scene_handles.h"

#include "base/error.h"
#include "base/number.h"

enum {
    RUNS_IN_A_LINE = 8
};

static const char *const kind_names[QD_HANDLE_KIND_COUNT + 1] = {"walls", "bodies", "agents",
                                                                 "others", "destroyed"};

typedef struct reading {
    qd_memory *memory;
    qd_entity_array *list;
    uint32_t total;
} reading;

static void read_run(void *user, const qd_json *item) {
    reading *into = user;
    if (json_array_size(item->value) != 3) {
        qd_json_refuse_value(item, "[first index, last index, generation]");
    }
    uint32_t numbers[3];
    for (size_t i = 0; i < QD_COUNT_OF(numbers); i++) {
        const qd_json number = qd_json_item(item, i);
        numbers[i] = (uint32_t)qd_json_as_count(&number, QD_SCENE_MAX_HANDLES - 1, 0);
    }
    const uint32_t first = numbers[0];
    const uint32_t last = numbers[1];
    const uint32_t count = qd_max_u32(first, last) - qd_min_u32(first, last) + 1;
    into->total += count;
    if (into->total > QD_SCENE_MAX_HANDLES) {
        qd_json_refuse(item, "a scene holds up to %s handles",
                       qd_number_grouped(QD_SCENE_MAX_HANDLES).text);
    } else if (!QD_ARRAY_RESERVE(into->memory, into->list, into->list->count + count)) {
        qd_json_blame(item, QD_FAIL_MEMORY(item->document->error));
    }
    for (uint32_t i = 0; i < count && qd_json_status(item) == QD_OK; i++) {
        into->list->items[into->list->count++] =
            (qd_entity){first < last ? first + i : first - i, numbers[2]};
    }
}

void qd_scene_read_handles(qd_world *world, const qd_json *state) {
    const qd_json place = qd_json_member(state, "handles");
    if (!qd_json_check_keys(&place, kind_names)) {
        return;
    }
    qd_handles handles = {0};
    qd_memory memory = {.allocator = qd_world_get_def(world)->allocator};
    reading into = {.memory = &memory};
    for (int kind = 0; kind < QD_HANDLE_KIND_COUNT; kind++) {
        const qd_json runs = qd_json_member(&place, kind_names[kind]);
        into.list = &handles.of[kind];
        qd_json_each(&runs, read_run, &into);
    }
    if (qd_json_status(state) == QD_OK) {
        qd_json_blame(&place, qd_handles_restore(world, &handles, state->document->error));
    }
    qd_handles_release(&memory, &handles);
}

bool qd_handles_are_default(const qd_handles *handles) {
    uint32_t next = 0;
    for (int kind = 0; kind < QD_HANDLE_KIND_COUNT; kind++) {
        for (uint32_t i = 0; i < handles->of[kind].count; i++) {
            const qd_entity entity = handles->of[kind].items[i];
            if (kind >= QD_HANDLES_OTHERS || entity.index != next++ || entity.generation != 1) {
                return false;
            }
        }
    }
    return true;
}

/* No index repeats, so a run that steps by one never turns back. */
static bool is_beside(qd_entity a, qd_entity b) {
    return a.generation == b.generation && (a.index + 1 == b.index || b.index + 1 == a.index);
}

static void write_runs(FILE *stream, const qd_entity_array *list) {
    for (uint32_t i = 0, run = 0; i < list->count; i++, run++) {
        const qd_entity first = list->items[i];
        while (i + 1 < list->count && is_beside(list->items[i], list->items[i + 1])) {
            i++;
        }
        const char *gap = run % RUNS_IN_A_LINE == 0 ? ",\n        " : ", ";
        fprintf(stream, "%s[%u, %u, %u]", run == 0 ? "" : gap, first.index, list->items[i].index,
                first.generation);
    }
}

void qd_scene_write_handles(FILE *stream, const qd_handles *handles) {
    fputs(",\n    \"handles\": {", stream);
    const char *comma = "";
    for (int kind = 0; kind < QD_HANDLE_KIND_COUNT; kind++) {
        if (handles->of[kind].count > 0) {
            fprintf(stream, "%s\n      \"%s\": [", comma, kind_names[kind]);
            write_runs(stream, &handles->of[kind]);
            putc(']', stream);
            comma = ",";
        }
    }
    fputs("\n    }", stream);
}
