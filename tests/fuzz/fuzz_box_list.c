/* Any text is refused with its line, or gives valid boxes that survive being written and read. */
#include "fuzz/harness.h"
#include "geom/box.h"
#include "io/boxes/box_list.h"

static char *written(const qd_box_list *list) {
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    qd_box_list_write_header(stream, true);
    for (const qd_box_frame *frame = list->frames; frame < list->frames + list->frame_count;
         frame++) {
        for (uint32_t row = 0; row < frame->count; row++) {
            qd_number_text spare;
            fuzz_check(qd_box_is_valid(frame->boxes[row]), "a box is not valid");
            qd_box_list_write_row(stream, frame->label, qd_box_frame_id(frame, row, &spare),
                                  frame->boxes[row], frame->is_static && frame->is_static[row]);
        }
    }
    fclose(stream);
    return text;
}

static void try_with(const qd_source *source, qd_box_options options) {
    qd_box_list *list;
    qd_error error;
    if (qd_box_list_parse(source, options, NULL, &list, &error) != QD_OK) {
        fuzz_check(strncmp(error.message, "b.csv:", strlen("b.csv:")) == 0, error.message);
        return;
    }
    char *first = written(list);
    qd_box_list_destroy(list);
    const qd_source again = {"again.csv", first, strlen(first), NULL};
    fuzz_check(qd_box_list_parse(&again, (qd_box_options){0}, NULL, &list, &error) == QD_OK,
               error.message);
    char *second = written(list);
    fuzz_check(strcmp(first, second) == 0, "the list changed on being written and read");
    qd_box_list_destroy(list);
    free(first);
    free(second);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const qd_source source = fuzz_source("b.csv", data, size);
    try_with(&source, (qd_box_options){0});
    try_with(&source, (qd_box_options){.ignores_quotes = true});
    try_with(&source, (qd_box_options){.columns = "x,y,w,h"});
    free(source.owned);
    return 0;
}
