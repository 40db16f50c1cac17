#include "io/scenes/scene_touches.h"

#include "base/number.h"
#include "io/scenes/scene_reader.h"

typedef struct touch_reader {
    qd_memory *memory;
    QD_ARRAY(qd_contact_event) touches;
} touch_reader;

static void read_touch(void *user, const qd_json *item) {
    touch_reader *reader = user;
    double numbers[7] = {0};
    qd_json_as_numbers(item, QD_ANY_NUMBER, numbers, QD_COUNT_OF(numbers));
    uint32_t wholes[3];
    for (size_t i = 0; i < QD_COUNT_OF(wholes); i++) {
        const qd_json place = qd_json_item(item, i);
        wholes[i] = (uint32_t)qd_json_as_count(&place, i < 2 ? UINT32_MAX : 1, 0);
    }
    const qd_contact_event touch = {.kind = QD_EVENT_END,
                                    .is_sensor = wholes[2] == 1,
                                    .id_a = wholes[0],
                                    .id_b = wholes[1],
                                    .point = {numbers[3], numbers[4]},
                                    .normal = {numbers[5], numbers[6]}};
    if (qd_json_status(item) == QD_OK && !QD_ARRAY_PUSH(reader->memory, &reader->touches, touch)) {
        qd_json_blame(item, QD_FAIL_MEMORY(item->document->error));
    }
}

void qd_scene_read_touches(qd_world *world, qd_memory *memory, const qd_json *state) {
    const qd_json list = qd_json_member(state, "touches");
    touch_reader reader = {.memory = memory};
    qd_json_each(&list, read_touch, &reader);
    if (qd_json_status(state) == QD_OK && reader.touches.count > 0) {
        qd_json_blame(&list, qd_world_set_touches(world, reader.touches.items, reader.touches.count,
                                                  state->document->error));
    }
    QD_ARRAY_FREE(memory, &reader.touches);
}

void qd_scene_write_touches(FILE *stream, const qd_world *world) {
    uint32_t count;
    const qd_contact_event *touches = qd_world_touches(world, &count);
    for (uint32_t i = 0; i < count; i++) {
        const qd_contact_event *touch = &touches[i];
        fprintf(stream, "%s\n      [%u, %u, %d, %s, %s, %s, %s]",
                i == 0 ? ",\n    \"touches\": [" : ",", touch->id_a, touch->id_b, touch->is_sensor,
                qd_number_exact(touch->point.x).text, qd_number_exact(touch->point.y).text,
                qd_number_exact(touch->normal.x).text, qd_number_exact(touch->normal.y).text);
    }
    fputs(count > 0 ? "\n    ]" : "", stream);
}
