#include "io/scenes/dump.h"

#include "geom/box.h"
#include "io/boxes/box_list.h"
#include "io/text/csv.h"

#include <quadrille/events.h>

#include <inttypes.h>

/* Calls `write` for the first `count` items in order of id. */
static qd_status write_by_id(qd_world *world, uint32_t count,
                             void (*write)(const qd_world *, uint32_t, FILE *), FILE *stream,
                             qd_error *error) {
    qd_memory memory = {.allocator = qd_world_get_def(world)->allocator};
    uint32_t *items = qd_allocate(&memory, qd_world_item_count(world), sizeof *items);
    if (items == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    const qd_status status = qd_world_order_by_id(world, items, error);
    for (uint32_t i = 0; status == QD_OK && i < count; i++) {
        write(world, items[i], stream);
    }
    qd_free(&memory, items);
    return status;
}

static void write_body(const qd_world *world, uint32_t item, FILE *stream) {
    const qd_body_ref ref = qd_world_item(world, item);
    qd_body_info body;
    qd_world_get_body(world, qd_world_entity_of(world, item), &body);
    /* Edges are rounded where they are added to the position, and sizes should not be. */
    const bool is_plain = body.shape != NULL && ref.slice->geometry == NULL;
    const qd_vec2 size =
        is_plain ? qd_scale(ref.slice->half[ref.row], 2) : qd_box_size(body.bounds);
    const double inertia = ref.slice->inertia != NULL ? ref.slice->inertia[ref.row] : 0;
    const double numbers[] = {body.position.x, body.position.y, body.velocity.x, body.velocity.y,
                              body.mass,       size.x,          size.y,          body.angle,
                              body.spin,       inertia};
    fprintf(stream, "%u,", ref.slice->id[ref.row]);
    qd_csv_write_text(stream, body.shape != NULL ? body.shape->name : "polyline");
    qd_csv_write_numbers(stream, numbers, QD_COUNT_OF(numbers));
    putc('\n', stream);
}

qd_status qd_dump_state(qd_world *world, FILE *stream, qd_error *error) {
    fputs(QD_DUMP_HEADER "\n", stream);
    QD_TRY(qd_world_gather(world, error));
    return write_by_id(world, qd_world_body_count(world), write_body, stream, error);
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
    qd_dump_id_name(qd_world_id_of(world, item), text);
}

static void write_box(const qd_world *world, uint32_t item, FILE *stream) {
    qd_number_text id;
    qd_text text = qd_text_over(id.text, sizeof id.text);
    qd_dump_id_name(qd_world_id_of(world, item), &text);
    qd_box_list_write_row(stream, qd_number_exact((double)qd_world_get_stats(world)->steps).text,
                          id.text, qd_world_item_box(world, item),
                          qd_world_item(world, item).slice->role == QD_ROLE_STATIC);
}

qd_status qd_dump_boxes(qd_world *world, FILE *stream, qd_error *error) {
    QD_TRY(qd_world_gather(world, error));
    return write_by_id(world, qd_world_item_count(world), write_box, stream, error);
}

void qd_dump_events(const qd_world *world, FILE *stream) {
    static const char *const kinds[] = {
        [QD_EVENT_BEGIN] = "begin", [QD_EVENT_END] = "end", [QD_EVENT_HIT] = "hit"};
    uint32_t count;
    const qd_contact_event *events = qd_world_events(world, &count);
    for (uint32_t i = 0; i < count; i++) {
        const qd_contact_event *event = &events[i];
        fprintf(stream, "%" PRIu64 ",%s,%u,%" PRId64, qd_world_get_stats(world)->steps,
                kinds[event->kind], event->id_a,
                event->id_b != QD_EDGE_ID ? (int64_t)event->id_b : -1);
        const double numbers[] = {event->point.x, event->point.y, event->normal.x, event->normal.y,
                                  event->impulse};
        for (size_t j = 0; j < QD_COUNT_OF(numbers); j++) {
            putc(',', stream);
            fputs(qd_number_exact(numbers[j]).text, stream);
        }
        putc('\n', stream);
    }
}
