#include "fuzz/recording_checks.h"

/* The input is tried as it is, and as the records of one frame, since few mutations keep a frame's
 * size right. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char head[28] = "\034QDR\001";
    char *frame = malloc(sizeof head + size);
    fuzz_check(frame != NULL, "out of memory");
    memcpy(frame, head, sizeof head);
    for (int i = 0; i < 4; i++) {
        frame[8 + i] = (char)(size >> 8 * i);
    }
    qd_copy_items(frame + sizeof head, data, size, 1);
    fuzz_recording(frame, sizeof head + size);
    fuzz_recording((const char *)data, size);
    free(frame);
    return 0;
}
