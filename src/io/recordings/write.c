/* Writes a frame as a line of JSON. */
#include "io/recordings/recording.h"

#include <jansson.h>

#include <string.h>

static void write_text(FILE *stream, const char *before, const char *text) {
    fputs(before, stream);
    const size_t length = strlen(text);
    if (length > 0 && length < 16 && strspn(text, "0123456789") == length &&
        (text[0] != '0' || length == 1)) {
        fputs(text, stream);
        return;
    }
    json_t *string = json_string_nocheck(text);
    json_dumpf(string, stream, JSON_ENCODE_ANY);
    json_decref(string);
}

static void write_box(FILE *stream, const char *before, qd_box box) {
    fprintf(stream, "%s%s, %s, %s, %s", before, qd_number_exact(box.min.x).text,
            qd_number_exact(box.min.y).text, qd_number_exact(box.max.x).text,
            qd_number_exact(box.max.y).text);
}

void qd_recording_write(FILE *stream, const qd_box_frame *frame) {
    qd_number_text spare;
    write_text(stream, "{\"frame\": ", frame->label);
    if (frame->has_ms) {
        fprintf(stream, ", \"ms\": %s", qd_number_exact(frame->ms).text);
    }
    fputs(", \"boxes\": [", stream);
    for (uint32_t row = 0; row < frame->count; row++) {
        write_text(stream, row > 0 ? ", [" : "[", qd_box_frame_id(frame, row, &spare));
        write_box(stream, ", ", frame->boxes[row]);
        if (frame->kinds != NULL || frame->layers != NULL) {
            write_text(stream, ", ", frame->kinds != NULL ? frame->kinds[row] : "");
        }
        if (frame->layers != NULL) {
            fprintf(stream, ", %u, %u", frame->layers[row].layers, frame->layers[row].mask);
        }
        putc(']', stream);
    }
    fputs(frame->cell_count > 0 ? "], \"cells\": [" : "", stream);
    for (uint32_t i = 0; i < frame->cell_count; i++) {
        write_box(stream, i > 0 ? ", [" : "[", frame->cells[i].box);
        fprintf(stream, ", %u]", frame->cells[i].depth);
    }
    fputs(frame->has_pairs ? "], \"pairs\": [" : "", stream);
    for (uint32_t i = 0; i < frame->pair_count; i++) {
        write_text(stream, i > 0 ? ", [" : "[", qd_box_frame_id(frame, frame->pairs[i].a, &spare));
        write_text(stream, ", ", qd_box_frame_id(frame, frame->pairs[i].b, &spare));
        putc(']', stream);
    }
    fputs("]}\n", stream);
}
