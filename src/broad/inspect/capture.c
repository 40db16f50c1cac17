#include "base/random.h"
#include "broad/state.h"

struct qd_capture {
    qd_memory memory;
    qd_box *boxes; /* followed by their rounded copies */
    bool is_packed;
    qd_packed_boxes packed;
};

/* A version that means the same in any broad phase, whichever world the boxes are from. */
static uint64_t hash_of(const qd_box *boxes, uint32_t count) {
    uint64_t hash = count;
    for (uint32_t i = 0; i < count; i++) {
        hash = qd_mix_vec2(qd_mix_vec2(hash, boxes[i].min), boxes[i].max);
    }
    return hash;
}

qd_status qd_capture_create(const qd_broad *broad, const qd_allocator *allocator,
                            qd_capture **capture, qd_error *error) {
    *capture = NULL;
    qd_capture *made = qd_object_allocate(allocator, sizeof *made);
    if (made == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    const qd_packed_boxes *input = &broad->input;
    made->boxes = qd_allocate(&made->memory, input->count, sizeof(qd_box) + sizeof(qd_box32));
    if (made->boxes == NULL) {
        qd_capture_destroy(made);
        return QD_FAIL_MEMORY(error);
    }
    qd_box32 *rounded = (void *)(made->boxes + input->count);
    for (uint32_t item = 0; item < input->count; item++) {
        made->boxes[item] = qd_broad_box(broad, item);
        rounded[item] = qd_box_round(made->boxes[item]);
    }
    made->is_packed = broad->is_packed;
    made->packed = (qd_packed_boxes){
        rounded,       input->count,        qd_bounds_in_array,
        made->boxes,   input->static_count, hash_of(made->boxes, input->static_count),
        input->period, input->space};
    *capture = made;
    return QD_OK;
}

void qd_capture_destroy(qd_capture *capture) {
    if (capture != NULL) {
        qd_free(&capture->memory, capture->boxes);
        qd_object_free(capture);
    }
}

const qd_box *qd_capture_boxes(const qd_capture *capture, uint32_t *count) {
    *count = capture->packed.count;
    return capture->boxes;
}

qd_status qd_broad_build_captured(qd_broad *broad, const qd_capture *capture, qd_error *error) {
    return capture->is_packed ? qd_broad_build_packed(broad, &capture->packed, error)
                              : qd_broad_build(broad, capture->boxes, capture->packed.count,
                                               qd_bounds_in_array, error);
}
