/* Gathers a box list's rows into frames, and writes rows. */
#include "io/boxes/box_list.h"

#include "geom/box.h"
#include "io/boxes/box_rows.h"
#include "io/boxes/id_table.h"

#include <string.h>

static void add_to_bounds(qd_box_list *list, qd_box box) {
    list->bounds = list->has_boxes ? qd_box_union(list->bounds, box) : box;
    list->has_boxes = true;
}

/* Sets each row's frame number, counting frames in order of first appearance. */
static bool number_frames(qd_box_list *list, const qd_box_rows *rows, uint32_t *frame_of) {
    const qd_u32_array *labels = &rows->frames;
    const char **texts = qd_allocate(&list->memory, labels->count, sizeof *texts);
    uint32_t runs = 0;
    for (uint32_t row = 0; row < labels->count; row++) {
        runs += row == 0 || labels->items[row] != labels->items[row - 1];
    }
    qd_id_table table = {0};
    const bool fits =
        texts != NULL &&
        qd_id_table_reset(&list->memory, &table, &(qd_box_frame){.ids = texts, .count = runs});
    /* The table's rows are frames. */
    for (uint32_t row = 0; fits && row < labels->count; row++) {
        const bool continues = row > 0 && labels->items[row] == labels->items[row - 1];
        texts[list->frame_count] = rows->names.items + labels->items[row];
        frame_of[row] = continues ? frame_of[row - 1] : qd_id_table_add(&table, list->frame_count);
        list->frame_count += frame_of[row] == list->frame_count;
    }
    QD_ARRAY_FREE(&list->memory, &table.slots);
    qd_free(&list->memory, (void *)texts);
    list->frame_count = qd_max_u32(1, list->frame_count);
    return fits;
}

/* Copies the rows into the list frame by frame. `order` gets the row that each place holds. */
static bool fill_frames(qd_box_list *list, const qd_box_rows *rows, const uint32_t *frame_of,
                        uint32_t *order) {
    qd_memory *memory = &list->memory;
    list->frames = qd_allocate(memory, list->frame_count, sizeof *list->frames);
    list->boxes = qd_allocate(memory, rows->boxes.count, sizeof *list->boxes);
    list->is_static = qd_allocate(memory, rows->is_static.count, sizeof *list->is_static);
    list->ids = qd_allocate(memory, rows->ids.count, sizeof *list->ids);
    list->kinds = qd_allocate(memory, rows->kinds.count, sizeof *list->kinds);
    if (!list->frames || !list->boxes || !list->is_static || !list->ids || !list->kinds) {
        return false;
    }
    for (uint32_t row = 0; row < rows->boxes.count; row++) {
        list->frames[frame_of[row]].count++;
    }
    for (uint32_t i = 0, first = 0; i < list->frame_count; i++) {
        const uint32_t count = list->frames[i].count;
        list->frames[i] =
            (qd_box_frame){.label = "0",
                           .boxes = list->boxes + first,
                           .is_static = rows->is_static.count > 0 ? list->is_static + first : NULL,
                           .ids = rows->ids.count > 0 ? list->ids + first : NULL,
                           .kinds = rows->kinds.count > 0 ? list->kinds + first : NULL,
                           .follows = i > 0};
        first += count;
    }
    for (uint32_t row = 0; row < rows->boxes.count; row++) {
        qd_box_frame *frame = &list->frames[frame_of[row]];
        const ptrdiff_t place = frame->boxes - list->boxes + (ptrdiff_t)frame->count++;
        const qd_box box = rows->boxes.items[row];
        order[place] = row;
        list->boxes[place] = box;
        add_to_bounds(list, box);
        if (list->has_frames) {
            frame->label = rows->names.items + rows->frames.items[row];
        }
        if (frame->is_static != NULL) {
            list->is_static[place] = rows->is_static.items[row];
        }
        if (frame->ids != NULL) {
            list->ids[place] = rows->names.items + rows->ids.items[row];
        }
        if (frame->kinds != NULL) {
            list->kinds[place] = rows->names.items + rows->kinds.items[row];
        }
    }
    return true;
}

static qd_status check_ids(qd_box_list *list, const qd_box_rows *rows, const uint32_t *order,
                           const char *name, qd_error *error) {
    qd_id_table table = {0};
    qd_status status = QD_OK;
    for (uint32_t i = 0; i < list->frame_count && status == QD_OK; i++) {
        const qd_box_frame *frame = &list->frames[i];
        status = qd_id_table_reset(&list->memory, &table, frame) ? QD_OK : QD_FAIL_MEMORY(error);
        for (uint32_t place = 0; place < frame->count && status == QD_OK; place++) {
            const uint32_t like = qd_id_table_add(&table, place);
            if (like != place) {
                status = QD_FAIL_AT(error, name, rows->lines.items[order[place]],
                                    "the id \"%.60s\" is on line %u too; ids must differ within a "
                                    "frame%s",
                                    frame->ids[like], rows->lines.items[order[like]],
                                    list->has_frames ? "" : " (is a frame column missing?)");
            }
        }
        order += frame->count;
    }
    QD_ARRAY_FREE(&list->memory, &table.slots);
    return status;
}

static qd_status gather(qd_box_list *list, qd_box_rows *rows, const char *name, qd_error *error) {
    list->non_utf8_line = rows->non_utf8_line;
    list->has_frames = rows->columns.frame >= 0;
    uint32_t *frame_of = qd_allocate(&list->memory, rows->boxes.count, 2 * sizeof *frame_of);
    if (frame_of == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    uint32_t *order = frame_of + rows->boxes.count;
    qd_status status = QD_OK;
    if (!number_frames(list, rows, frame_of) || !fill_frames(list, rows, frame_of, order)) {
        status = QD_FAIL_MEMORY(error);
    } else if (rows->ids.count > 0) {
        status = check_ids(list, rows, order, name, error);
    }
    qd_free(&list->memory, frame_of);
    list->names = rows->names.items;
    rows->names.items = NULL;
    return status;
}

qd_status qd_box_list_parse(const qd_source *source, qd_box_options options,
                            const qd_allocator *allocator, qd_box_list **list, qd_error *error) {
    *list = NULL;
    qd_box_list *made = qd_object_allocate(allocator, sizeof *made);
    if (made == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    qd_box_rows rows = {0};
    qd_status status = qd_box_rows_read(&made->memory, source, options, &rows, error);
    if (status == QD_OK) {
        status = gather(made, &rows, source->name, error);
    }
    qd_box_rows_free(&made->memory, &rows);
    if (status != QD_OK) {
        qd_box_list_destroy(made);
        return status;
    }
    if (options.columns == NULL &&
        strncmp(source->text, QD_DUMP_HEADER, strlen(QD_DUMP_HEADER)) == 0) {
        qd_warn_at(options.warnings, source->name, 0,
                   "this looks like a --dump, whose x,y are centres, but they are read as least "
                   "corners; rename them cx,cy, or use --trace");
    }
    *list = made;
    return QD_OK;
}

void qd_box_list_destroy(qd_box_list *list) {
    if (list != NULL) {
        while (list->copies.count > 0) {
            qd_free(&list->memory, list->copies.items[--list->copies.count]);
        }
        QD_ARRAY_FREE(&list->memory, &list->copies);
        qd_free(&list->memory, (void *)list->kinds);
        qd_free(&list->memory, list->frames);
        qd_free(&list->memory, list->boxes);
        qd_free(&list->memory, list->is_static);
        qd_free(&list->memory, (void *)list->ids);
        qd_free(&list->memory, list->names);
        qd_object_free(list);
    }
}

qd_status qd_box_list_add(qd_box_list *list, const qd_box_frame *frame, qd_error *error) {
    qd_memory *memory = &list->memory;
    const size_t count = (size_t)list->frame_count + 1;
    const bool has_room = QD_ARRAY_RESERVE(memory, &list->copies, count) &&
                          (count <= list->frame_capacity ||
                           qd_array_grow(memory, (void *)&list->frames, &list->frame_capacity,
                                         count, sizeof *list->frames));
    qd_box_frame *copy = has_room ? qd_box_frame_copy(memory, frame) : NULL;
    if (copy == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    list->copies.items[list->copies.count++] = copy;
    list->frames[list->frame_count++] = *copy;
    list->has_frames = true;
    for (uint32_t row = 0; row < frame->count; row++) {
        add_to_bounds(list, frame->boxes[row]);
    }
    return QD_OK;
}

void qd_box_list_write_header(FILE *stream, bool has_frames) {
    fprintf(stream, "%sid,min_x,min_y,max_x,max_y,static\n", has_frames ? "frame," : "");
}

void qd_box_list_write_row(FILE *stream, const char *frame, const char *id, qd_box box,
                           bool is_static) {
    if (frame != NULL) {
        qd_csv_write_first_text(stream, frame);
        putc(',', stream);
    }
    qd_csv_write_first_text(stream, id);
    const double numbers[] = {box.min.x, box.min.y, box.max.x, box.max.y, is_static};
    qd_csv_write_numbers(stream, numbers, QD_COUNT_OF(numbers));
    putc('\n', stream);
}
