/* Any bytes are refused with their place, or give valid frames that survive being written and read.
 */
#ifndef QD_TESTS_FUZZ_RECORDING_CHECKS_H
#define QD_TESTS_FUZZ_RECORDING_CHECKS_H

#include "fuzz/harness.h"
#include "geom/box.h"
#include "io/recordings/recording.h"

/* NULL if it is refused. */
static inline char *fuzz_rewritten(const char *bytes, size_t size, qd_error *error) {
    qd_box_list *list;
    if (qd_recording_load(&(qd_source){"r", bytes, size, NULL}, NULL, (qd_warnings){0}, NULL, &list,
                          error) != QD_OK) {
        fuzz_check(strncmp(error->message, "r:", 2) == 0, error->message);
        return NULL;
    }
    char *text;
    FILE *stream = open_memstream(&text, &size);
    for (const qd_box_frame *frame = list->frames; frame < list->frames + list->frame_count;
         frame++) {
        for (uint32_t row = 0; row < frame->count; row++) {
            fuzz_check(qd_box_is_valid(frame->boxes[row]), "a box is not valid");
        }
        qd_recording_write(stream, frame);
    }
    fclose(stream);
    qd_box_list_destroy(list);
    return text;
}

static inline void fuzz_recording(const char *bytes, size_t size) {
    qd_error error;
    char *first = fuzz_rewritten(size > 0 ? bytes : "", size, &error);
    if (first != NULL) {
        char *second = fuzz_rewritten(first, strlen(first), &error);
        fuzz_check(second != NULL, error.message);
        fuzz_check(strcmp(first, second) == 0, "the frames changed on being written and read");
        free(second);
    }
    free(first);
}

#endif
