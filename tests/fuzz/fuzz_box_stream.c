/* A live box list gives valid boxes, and the same ones however its bytes are cut into reads. */
#include "fuzz/harness.h"
#include "geom/box.h"
#include "io/boxes/box_stream.h"

static qd_status write_whole_frames(qd_box_stream *stream, bool has_ended, FILE *log,
                                    qd_error *error) {
    for (;;) {
        const qd_box_frame *frame;
        QD_TRY(qd_box_stream_next(stream, has_ended, &frame, error));
        if (frame == NULL) {
            return QD_OK;
        }
        for (uint32_t row = 0; row < frame->count; row++) {
            qd_number_text spare;
            fuzz_check(qd_box_is_valid(frame->boxes[row]), "a box is not valid");
            qd_box_list_write_row(log, frame->label, qd_box_frame_id(frame, row, &spare),
                                  frame->boxes[row], false);
        }
        fputs("next\n", log);
    }
}

/* The frames, and then any error. The first read is `first` bytes, and the others `step`. */
static char *streamed(const qd_source *source, qd_box_options options, size_t first, size_t step) {
    char *text;
    size_t size;
    FILE *log = open_memstream(&text, &size);
    qd_memory memory = {0};
    qd_box_stream stream = {&memory, source->name, options};
    qd_error error;
    qd_status status = QD_OK;
    for (size_t begin = 0, end = first; begin < source->size && status == QD_OK; end += step) {
        end = end < source->size ? end : source->size;
        status = qd_box_stream_add(&stream, (qd_chars){source->text + begin, source->text + end},
                                   &error);
        if (status == QD_OK) {
            status = write_whole_frames(&stream, end == source->size, log, &error);
        }
        begin = end;
    }
    if (status != QD_OK) {
        fuzz_check(strncmp(error.message, "b.csv:", strlen("b.csv:")) == 0, error.message);
        fputs(error.message, log);
    }
    qd_box_stream_clear(&stream);
    fuzz_check(memory.bytes == 0, "the stream keeps memory");
    fclose(log);
    return text;
}

/* A stream starts once some whole lines suit it. 0 if none do. */
static size_t first_read(const qd_source *source, qd_box_options options) {
    for (char *end = source->owned; (end = strchr(end, '\n')) != NULL;) {
        const char next = *++end;
        *end = '\0';
        const bool suits = qd_box_stream_suits(source->text, options);
        *end = next;
        if (suits) {
            return (size_t)(end - source->text);
        }
    }
    return 0;
}

static void try_with(const qd_source *source, qd_box_options options) {
    const size_t first = first_read(source, options);
    if (first > 0) {
        char *at_once = streamed(source, options, first, source->size);
        char *in_pieces = streamed(source, options, first, 1 + source->size % 7);
        fuzz_check(strcmp(at_once, in_pieces) == 0, "the frames depend on the size of the reads");
        free(at_once);
        free(in_pieces);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const qd_source source = fuzz_source("b.csv", data, size);
    try_with(&source, (qd_box_options){0});
    try_with(&source, (qd_box_options){.ignores_quotes = true});
    try_with(&source, (qd_box_options){.columns = "frame,x,y,w,h"});
    free(source.owned);
    return 0;
}
