#include "io/boxes/box_frame.h"

#include "base/error.h"
#include "geom/box.h"

#include <string.h>

const char *qd_box_frame_id(const qd_box_frame *frame, uint32_t row, qd_number_text *spare) {
    if (frame->ids != NULL) {
        return frame->ids[row];
    }
    uint64_t number = frame->numbers != NULL ? frame->numbers[row] : row;
    char *digits = spare->text + sizeof spare->text - 1;
    *digits = '\0';
    do {
        *--digits = (char)('0' + number % 10);
        number /= 10;
    } while (number > 0);
    return digits;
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

bool qd_box_frame_is_pair(const qd_box_frame *frame, qd_pair pair, qd_touching touching) {
    const qd_box a = frame->boxes[pair.a];
    const qd_box b = frame->boxes[pair.b];
    const bool overlaps = touching == QD_TOUCHING_YES ? qd_box_overlaps(a, b)
                                                      : a.min.x < b.max.x && b.min.x < a.max.x &&
                                                            a.min.y < b.max.y && b.min.y < a.max.y;
    return overlaps && pair.a != pair.b && qd_box_frame_layers_meet(frame, pair);
}

typedef struct counter {
    const qd_box_frame *frame;
    qd_touching touching;
    uint64_t count;
} counter;

static bool count_pairs(void *user, const qd_pair *pairs, uint32_t count) {
    counter *self = user;
    for (uint32_t i = 0; i < count; i++) {
        self->count += qd_box_frame_is_pair(self->frame, pairs[i], self->touching);
    }
    return true;
}

qd_status qd_box_frame_count_pairs(const qd_box_frame *frame, qd_broad *broad, qd_touching touching,
                                   uint64_t *count, qd_error *error) {
    counter self = {frame, touching, 0};
    const bool takes_all = frame->layers == NULL && touching == QD_TOUCHING_YES;
    QD_TRY(takes_all ? qd_broad_count_pairs(broad, error)
                     : qd_broad_pairs(broad, count_pairs, &self, error));
    *count = takes_all ? qd_broad_get_stats(broad)->pairs : self.count;
    return QD_OK;
}

/* With no `block`, it only measures. */
typedef struct packer {
    char *block;
    size_t size;
} packer;

static void *pack(packer *self, const void *items, size_t size) {
    if (items == NULL) {
        return NULL;
    }
    const size_t at = (self->size + sizeof(double) - 1) / sizeof(double) * sizeof(double);
    self->size = at + size;
    return self->block != NULL ? memcpy(self->block + at, items, size) : NULL;
}

static const char *const *pack_texts(packer *self, const char *const *texts, uint32_t count) {
    const char **copies = pack(self, (const void *)texts, count * sizeof *texts);
    const char *copy = NULL;
    for (uint32_t i = 0; texts != NULL && i < count; i++) {
        if (i == 0 || texts[i] != texts[i - 1]) {
            const size_t size = strlen(texts[i]) + 1;
            copy = copies != NULL ? memcpy(self->block + self->size, texts[i], size) : NULL;
            self->size += size;
        }
        if (copies != NULL) {
            copies[i] = copy;
        }
    }
    return copies;
}

static qd_box_frame pack_frame(packer *self, qd_box_frame frame) {
    self->size = sizeof frame;
    frame.label = pack(self, frame.label, strlen(frame.label) + 1);
    frame.boxes = pack(self, frame.boxes, frame.count * sizeof *frame.boxes);
    frame.is_static = pack(self, frame.is_static, frame.count * sizeof *frame.is_static);
    frame.layers = pack(self, frame.layers, frame.count * sizeof *frame.layers);
    frame.cells = pack(self, frame.cells, frame.cell_count * sizeof *frame.cells);
    frame.pairs = pack(self, frame.pairs, frame.pair_count * sizeof *frame.pairs);
    frame.numbers = pack(self, frame.numbers, frame.count * sizeof *frame.numbers);
    frame.ids = pack_texts(self, frame.ids, frame.count);
    frame.kinds = pack_texts(self, frame.kinds, frame.count);
    return frame;
}

qd_box_frame *qd_box_frame_copy(qd_memory *memory, const qd_box_frame *frame) {
    packer self = {0};
    pack_frame(&self, *frame);
    qd_box_frame *copy = qd_reallocate(memory, NULL, self.size, 1);
    if (copy != NULL) {
        self.block = (char *)copy;
        *copy = pack_frame(&self, *frame);
    }
    return copy;
}
