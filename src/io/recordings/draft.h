/* A recorded frame while it is being read, in arrays that serve the next one too. */
#ifndef QD_IO_RECORDINGS_DRAFT_H
#define QD_IO_RECORDINGS_DRAFT_H

#include "base/error.h"
#include "geom/box.h"
#include "io/boxes/box_frame.h"
#include "io/boxes/id_table.h"

enum {
    QD_BINARY_HEAD_BYTES = 28,
    QD_MOST_DEPTH = 1000000 /* of a cell */
};

#define QD_EVERY_LAYER ((qd_filter){UINT32_MAX, UINT32_MAX})

/* Until the draft is settled, `text` may move, so a text is where it starts there. */
typedef union qd_draft_text {
    size_t start;
    const char *text;
} qd_draft_text;

typedef struct qd_draft {
    qd_memory *memory;
    qd_box_frame frame; /* the parsers set has_pairs, has_ms and ms */
    bool has_number;
    uint64_t number;
    QD_ARRAY(char) label;
    QD_ARRAY(char) text; /* starts with "" */
    QD_ARRAY(qd_box) boxes;
    QD_ARRAY(qd_draft_text) ids, kinds; /* `kinds` and `layers` stay empty until a box has some */
    QD_ARRAY(qd_filter) layers;
    QD_ARRAY(qd_cell) cells;
    QD_ARRAY(qd_pair) pairs;
    qd_id_table table;
    QD_ARRAY(char) rest; /* of a line of JSON, less the lists that have been read */
    QD_ARRAY(uint64_t) numbers, pair_numbers; /* the binary form's ids */
} qd_draft;

qd_status qd_draft_begin(qd_draft *draft, qd_error *error);
void qd_draft_free(qd_draft *draft);

/* NULL for the draft's number. */
qd_status qd_draft_set_label(qd_draft *draft, const char *label, qd_error *error);
/* Stores a text, and sets `start`. This and the next two return false if memory ran out. */
bool qd_draft_add_text(qd_draft *draft, const char *text, size_t length, size_t *start);

/* Of the latest box. */
bool qd_draft_describe_box(qd_draft *draft, size_t kind, qd_filter layers);

/* The box must be valid, and the caller adds its id. `kind` is a stored text. */
static inline bool qd_draft_add_box(qd_draft *draft, qd_box box, size_t kind, qd_filter layers) {
    const bool is_plain = kind == 0 && (layers.layers & layers.mask) == UINT32_MAX &&
                          draft->kinds.count + draft->layers.count == 0;
    return QD_ARRAY_PUSH(draft->memory, &draft->boxes, box) &&
           (is_plain || qd_draft_describe_box(draft, kind, layers));
}

qd_status qd_draft_add_cell(qd_draft *draft, qd_box box, uint32_t depth, qd_error *error);
qd_status qd_draft_add_pair(qd_draft *draft, uint32_t a, uint32_t b, qd_error *error);

/* Points the frame at the boxes and texts, of which no more may be added. */
void qd_draft_settle(qd_draft *draft);

/* With no `id`, it is a cell. */
qd_status qd_draft_refuse_box(const char *id, const qd_box *box, qd_error *error);
qd_status qd_draft_refuse_repeated(const char *id, qd_error *error);
qd_status qd_draft_refuse_unknown(const char *id, qd_error *error);

/* The parsers. Each fills and settles a draft that has been begun and given its number, if it is to
 * have one by default. Their errors name no file or line. */

/* `is_cut` tells a line that stops short from one that is wrong. */
qd_status qd_draft_parse_json(qd_draft *draft, const char *line, size_t size, bool *is_cut,
                              qd_error *error);
/* Checks as much of a frame's head as there is. `whole` is the frame's size once the head is all
 * there, and until then the head's. */
qd_status qd_binary_frame_size(const uint8_t *bytes, size_t size, size_t *whole, qd_error *error);
/* `fault` is the offset of the record that it failed at, or 0 for the frame as a whole. */
qd_status qd_draft_parse_binary(qd_draft *draft, const uint8_t *bytes, size_t size, size_t *fault,
                                qd_error *error);

#endif
