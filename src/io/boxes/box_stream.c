/* Cuts the text at each change of frame, and reads each piece as a list under the same header. */
#include "io/boxes/box_stream.h"

#include <inttypes.h>
#include <string.h>

#define MOST_FRAME_BYTES (64 * QD_MEGABYTE)

/* Leaves `rows` at the first box. False if there is none, or no frame column. */
static bool find_first_row(const char *text, qd_box_options options, qd_box_columns *columns,
                           qd_csv_cursor *rows) {
    const qd_source source = {"", text, strlen(text), NULL};
    *rows = (qd_csv_cursor){
        .next = text, .line = 1, .separator = ',', .ignores_quotes = options.ignores_quotes};
    qd_error unused;
    if (qd_box_columns_find(&source, options.columns, columns, rows, &unused) != QD_OK ||
        columns->frame < 0) {
        return false;
    }
    qd_csv_row row;
    for (qd_csv_cursor next = *rows; qd_csv_next_row(&next, &row); *rows = next) {
        if (!qd_box_columns_skip(columns, &row)) {
            return true;
        }
    }
    return false;
}

bool qd_box_stream_suits(const char *text, qd_box_options options) {
    qd_box_columns columns;
    qd_csv_cursor rows;
    return find_first_row(text, options, &columns, &rows);
}

/* The columns' names move with the text, if they point into it. Finding the columns again, with
 * more of the text to go by, could choose another separator. */
static bool make_room(qd_box_stream *self, size_t size) {
    const uintptr_t before = (uintptr_t)self->text.items;
    if (!QD_ARRAY_RESERVE(self->memory, &self->text, size)) {
        return false;
    }
    for (int i = 0; self->has_columns && i < QD_BOX_NUMBERS; i++) {
        const uintptr_t offset = (uintptr_t)self->columns.names[i].text - before;
        if (offset < self->text.count) {
            self->columns.names[i].text = self->text.items + offset;
        }
    }
    return true;
}

qd_status qd_box_stream_add(qd_box_stream *stream, qd_chars bytes, qd_error *error) {
    const size_t had = stream->text.count;
    const size_t count = qd_chars_length(bytes);
    if (had + count > MOST_FRAME_BYTES) {
        return QD_FAIL(error, QD_ERROR_LIMIT,
                       "%s: a frame is longer than %" PRIu64 " MB, the limit for a live box list",
                       stream->name, MOST_FRAME_BYTES / QD_MEGABYTE);
    }
    if (memchr(bytes.begin, '\0', count) != NULL) {
        return QD_FAIL(error, QD_ERROR_INPUT, "%s: what follows is not text", stream->name);
    }
    if (!make_room(stream, had + count + 1)) {
        return QD_FAIL_MEMORY(error);
    }
    memcpy(stream->text.items + had, bytes.begin, count);
    stream->text.count += (uint32_t)count;
    stream->text.items[stream->text.count] = '\0';
    return QD_OK;
}

/* Reads it again below a blank line for each one that has gone, so that the message has its own. */
static void place_failure(const qd_box_stream *self, uint32_t end, qd_error *error) {
    const size_t size = end + (size_t)self->lines;
    char *text = size < QD_BOX_LIST_MAX_LINES ? qd_allocate(self->memory, size + 1, 1) : NULL;
    if (text != NULL) {
        memcpy(text, self->text.items, self->head);
        memset(text + self->head, '\n', (size_t)self->lines);
        memcpy(text + self->head + self->lines, self->text.items + self->head, end - self->head);
        qd_box_list *list;
        (void)qd_box_list_parse(&(qd_source){self->name, text, size, NULL}, self->options,
                                &self->memory->allocator, &list, error);
        qd_box_list_destroy(list);
        qd_free(self->memory, text);
    }
}

static qd_status cut_frame(qd_box_stream *self, uint32_t end, qd_error *error) {
    char *text = self->text.items;
    const char next = text[end];
    text[end] = '\0';
    const qd_source source = {self->name, text, end, NULL};
    const qd_status status =
        qd_box_list_parse(&source, self->options, &self->memory->allocator, &self->list, error);
    text[end] = next;
    if (status != QD_OK) {
        place_failure(self, end, error);
        return status;
    }
    self->list->frames[0].follows = self->frames++ > 0;
    self->lines += qd_source_line(&source, end) - qd_source_line(&source, self->head);
    memmove(text + self->head, text + end, self->text.count - end + 1);
    self->text.count -= end - self->head;
    self->scanned = self->head;
    self->length = 0;
    return QD_OK;
}

/* Whether `scanned` has come to the first row of another frame. */
static bool scan(qd_box_stream *self, bool has_ended) {
    const char *text = self->text.items;
    qd_csv_cursor cursor;
    if (!self->has_columns) {
        self->has_columns = find_first_row(text, self->options, &self->columns, &cursor);
        self->separator = cursor.separator;
        self->head = self->has_columns ? (uint32_t)(cursor.next - text) : 0;
        self->scanned = qd_max_u32(self->scanned, self->head);
    }
    cursor = (qd_csv_cursor){.next = text + self->scanned,
                             .separator = self->separator,
                             .ignores_quotes = self->options.ignores_quotes};
    qd_csv_row row;
    while (self->has_columns && qd_csv_next_row(&cursor, &row) &&
           (has_ended || *cursor.next != '\0' || (cursor.next[-1] == '\n' && !row.has_bad_quote))) {
        const qd_csv_cell label = qd_csv_cell_at(&row, self->columns.frame);
        const bool is_box = label.length > 0 && !qd_box_columns_skip(&self->columns, &row);
        if (is_box && self->length == 0) {
            self->label = (uint32_t)(label.text - text);
            self->length = label.length;
        } else if (is_box && (label.length != self->length ||
                              memcmp(label.text, text + self->label, label.length) != 0)) {
            return true;
        }
        self->scanned = (uint32_t)(cursor.next - text);
    }
    return false;
}

qd_status qd_box_stream_next(qd_box_stream *stream, bool has_ended, const qd_box_frame **frame,
                             qd_error *error) {
    qd_box_list_destroy(stream->list);
    stream->list = NULL;
    *frame = NULL;
    if (stream->text.count > 0 && (scan(stream, has_ended) || (has_ended && stream->length > 0))) {
        QD_TRY(cut_frame(stream, stream->scanned, error));
        *frame = stream->list->frames;
    }
    return QD_OK;
}

void qd_box_stream_clear(qd_box_stream *stream) {
    qd_box_list_destroy(stream->list);
    QD_ARRAY_FREE(stream->memory, &stream->text);
    *stream =
        (qd_box_stream){.memory = stream->memory, .name = stream->name, .options = stream->options};
}
