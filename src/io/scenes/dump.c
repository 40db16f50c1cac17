#include "io/scenes/dump.h"

#include "io/boxes/box_list.h"
#include "io/text/csv.h"
#include "world/body.h"

static void dump_body(const qd_body_record *body, FILE *stream) {
    /* Edges are rounded where they are added to the position, and sizes should not be. */
    const bool is_plain = body->shape != NULL && body->general.values == NULL;
    const qd_vec2 size =
        is_plain
            ? (qd_vec2){body->plain[0] * (body->shape == qd_shape_circle() ? 2 : 1), body->plain[1]}
            : qd_box_size(body->bounds);
    const double numbers[] = {
        body->position.x, body->position.y, body->velocity.x, body->velocity.y, body->mass,
        size.x,           size.y,           body->angle,      body->spin,       body->inertia};
    fprintf(stream, "%u,", body->id);
    qd_csv_write_text(stream, body->shape != NULL ? body->shape->name : "polyline");
    qd_csv_write_numbers(stream, numbers, QD_COUNT_OF(numbers));
    putc('\n', stream);
}

qd_status qd_dump_state(qd_world *world, FILE *stream, qd_error *error) {
    qd_u32_array items = {0};
    const qd_status status = qd_world_items_by_id(world, &items, error);
    fputs(QD_DUMP_HEADER "\n", stream);
    for (uint32_t i = 0; status == QD_OK && i < items.count; i++) {
        const qd_body_record body = qd_world_record(world, items.items[i]);
        dump_body(&body, stream);
    }
    QD_ARRAY_FREE(&world->memory, &items);
    return status;
}

void qd_dump_id_name(uint32_t id, qd_text *text) {
    if (id >= QD_FIRST_AGENT_ID) {
        qd_text_add(text, "agent-%u", id - QD_FIRST_AGENT_ID);
    } else if (id >= QD_FIRST_WALL_ID) {
        qd_text_add(text, "wall-%u", id - QD_FIRST_WALL_ID);
    } else {
        qd_text_add(text, "%u", id);
    }
}

void qd_dump_item_name(void *world, uint32_t item, qd_text *text) {
    qd_dump_id_name(qd_bodies_id(&((const qd_world *)world)->bodies, item), text);
}

qd_status qd_dump_boxes(qd_world *world, FILE *stream, qd_error *error) {
    QD_TRY(qd_world_gather(world, error));
    const qd_bodies *bodies = &world->bodies;
    qd_keyed *order = qd_bodies_by_id(bodies, bodies->count, &world->memory);
    if (order == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    const qd_number_text frame = qd_number_exact((double)world->progress.steps);
    for (uint32_t i = 0; i < bodies->count; i++) {
        const uint32_t item = (uint32_t)order[i].value;
        qd_number_text id;
        qd_text text = qd_text_over(id.text, sizeof id.text);
        qd_dump_id_name((uint32_t)order[i].key, &text);
        qd_box_list_write_row(stream, frame.text, id.text, qd_bodies_box(bodies, item),
                              item < bodies->static_count);
    }
    qd_free(&world->memory, order);
    return QD_OK;
}
