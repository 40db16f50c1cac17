/* Gathers a box list's rows into frames, and writes rows. */
#include "io/boxes/box_list.h"

#include "base/random.h"
#include "geom/box.h"
#include "io/boxes/box_rows.h"

#include <string.h>

#define EMPTY_SLOT UINT32_MAX

/* A hash table of rows, keyed by each row's text. */
typedef struct row_table {
    qd_u32_array slots;
    const char *names;
    const uint32_t *starts;
} row_table;

static bool table_reset(qd_memory *memory, row_table *table, uint32_t rows) {
    size_t size = 4;
    while (size < (size_t)rows * 2) {
        size *= 2;
    }
    if (!QD_ARRAY_RESIZE(memory, &table->slots, size)) {
        return false;
    }
    memset(table->slots.items, 0xff, size * sizeof(uint32_t));
    return true;
}

/* The first row that was added with the same text, which is `row` itself if the text is new. */
static uint32_t table_add(row_table *table, uint32_t row) {
    const char *text = table->names + table->starts[row];
    uint64_t hash = 0;
    for (const char *letter = text; *letter != '\0'; letter++) {
        hash = qd_mix(hash + (unsigned char)*letter);
    }
    for (;; hash++) {
        uint32_t *slot = &table->slots.items[hash & (table->slots.count - 1)];
        if (*slot == EMPTY_SLOT) {
            return *slot = row;
        }
        if (strcmp(table->names + table->starts[*slot], text) == 0) {
            return *slot;
        }
    }
}

/* Sets each row's frame number, counting frames in order of first appearance. */
static bool number_frames(qd_box_list *list, const qd_box_rows *rows, uint32_t *frame_of) {
    const qd_u32_array *labels = &rows->frames;
    row_table table = {.names = rows->names.items, .starts = labels->items};
    uint32_t runs = 0;
    for (uint32_t row = 0; row < labels->count; row++) {
        runs += row == 0 || labels->items[row] != labels->items[row - 1];
    }
    if (!table_reset(&list->memory, &table, runs)) {
        return false;
    }
    for (uint32_t row = 0; row < labels->count; row++) {
        const bool continues = row > 0 && labels->items[row] == labels->items[row - 1];
        const uint32_t like = continues ? row - 1 : table_add(&table, row);
        frame_of[row] = like == row ? list->frame_count++ : frame_of[like];
    }
    QD_ARRAY_FREE(&list->memory, &table.slots);
    list->frame_count = qd_max_u32(1, list->frame_count);
    return true;
}

/* Copies the rows into the list frame by frame. `order` gets the row that each place holds. */
static bool fill_frames(qd_box_list *list, const qd_box_rows *rows, const uint32_t *frame_of,
                        uint32_t *order) {
    qd_memory *memory = &list->memory;
    list->frames = qd_allocate(memory, list->frame_count, sizeof *list->frames);
    list->boxes = qd_allocate(memory, rows->boxes.count, sizeof *list->boxes);
    list->is_static = qd_allocate(memory, rows->is_static.count, sizeof *list->is_static);
    list->ids = qd_allocate(memory, rows->ids.count, sizeof *list->ids);
    if (!list->frames || !list->boxes || !list->is_static || !list->ids) {
        return false;
    }
    for (uint32_t row = 0; row < rows->boxes.count; row++) {
        list->frames[frame_of[row]].count++;
    }
    for (uint32_t i = 0, first = 0; i < list->frame_count; i++) {
        const uint32_t count = list->frames[i].count;
        list->frames[i] = (qd_box_frame){"0", 0, list->boxes + first,
                                         rows->is_static.count > 0 ? list->is_static + first : NULL,
                                         rows->ids.count > 0 ? list->ids + first : NULL};
        first += count;
    }
    for (uint32_t row = 0; row < rows->boxes.count; row++) {
        qd_box_frame *frame = &list->frames[frame_of[row]];
        const ptrdiff_t place = frame->boxes - list->boxes + frame->count++;
        const qd_box box = rows->boxes.items[row];
        order[place] = row;
        list->boxes[place] = box;
        list->bounds = row == 0 ? box : qd_box_union(list->bounds, box);
        if (list->has_frames) {
            frame->label = rows->names.items + rows->frames.items[row];
        }
        if (frame->is_static != NULL) {
            list->is_static[place] = rows->is_static.items[row];
        }
        if (frame->ids != NULL) {
            list->ids[place] = rows->names.items + rows->ids.items[row];
        }
    }
    return true;
}

static qd_status check_ids(qd_box_list *list, const qd_box_rows *rows, const uint32_t *order,
                           const char *name, qd_error *error) {
    row_table table = {.names = rows->names.items, .starts = rows->ids.items};
    qd_status status = QD_OK;
    for (uint32_t i = 0; i < list->frame_count && status == QD_OK; i++) {
        const qd_box_frame *frame = &list->frames[i];
        status = table_reset(&list->memory, &table, frame->count) ? QD_OK : QD_FAIL_MEMORY(error);
        for (uint32_t place = 0; place < frame->count && status == QD_OK; place++, order++) {
            const uint32_t like = table_add(&table, *order);
            if (like != *order) {
                status = QD_FAIL_AT(error, name, rows->lines.items[*order],
                                    "the id \"%.60s\" is on line %u too; ids must differ within a "
                                    "frame%s",
                                    table.names + table.starts[like], rows->lines.items[like],
                                    list->has_frames ? "" : " (is a frame column missing?)");
            }
        }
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
        qd_free(&list->memory, list->frames);
        qd_free(&list->memory, list->boxes);
        qd_free(&list->memory, list->is_static);
        qd_free(&list->memory, (void *)list->ids);
        qd_free(&list->memory, list->names);
        qd_object_free(list);
    }
}

const char *qd_box_frame_id(const qd_box_frame *frame, uint32_t row, qd_number_text *spare) {
    if (frame->ids != NULL) {
        return frame->ids[row];
    }
    *spare = qd_number_exact(row);
    return spare->text;
}

bool qd_box_frame_find(const qd_box_frame *frame, const char *id, uint32_t *row) {
    for (*row = 0; *row < frame->count; ++*row) {
        qd_number_text spare;
        if (strcmp(qd_box_frame_id(frame, *row, &spare), id) == 0) {
            return true;
        }
    }
    return false;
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
