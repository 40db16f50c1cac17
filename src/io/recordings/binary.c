/* A frame in the form that record.h writes. docs/formats.md has the layout. */
#include "base/text.h"
#include "io/recordings/draft.h"
#include "io/recordings/recording.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    VERSION = 1,
    VERSION_AT = 4,
    SIZE_AT = 8,
    NUMBER_AT = 12,
    MS_AT = 20
};

/* After the tag; a kind's text follows too. 0 is no record. */
static const uint8_t record_sizes[UINT8_MAX + 1] = {
    ['b'] = 20, ['B'] = 40, ['p'] = 8, ['P'] = 16, ['C'] = 36, ['K'] = 1, ['L'] = 8};

typedef struct parser {
    qd_draft *draft;
    size_t kind;
    qd_filter layers;
    qd_error *error;
} parser;

static inline uint32_t u32_at(const uint8_t *at) {
    return at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

static inline uint64_t u64_at(const uint8_t *at) {
    return u32_at(at) | (uint64_t)u32_at(at + 4) << 32;
}

static inline double f32_at(const uint8_t *at) {
    const union {
        uint32_t bits;
        float value;
    } number = {u32_at(at)};
    return number.value;
}

static inline double f64_at(const uint8_t *at) {
    const union {
        uint64_t bits;
        double value;
    } number = {u64_at(at)};
    return number.value;
}

static inline qd_box box_at(const uint8_t *at) {
    return (qd_box){{f64_at(at), f64_at(at + 8)}, {f64_at(at + 16), f64_at(at + 24)}};
}

qd_status qd_binary_frame_size(const uint8_t *bytes, size_t size, size_t *whole, qd_error *error) {
    static const uint8_t mark[] = {QD_RECORDING_FIRST_BYTE, 'Q', 'D', 'R'};
    *whole = QD_BINARY_HEAD_BYTES;
    if (size > 0 && memcmp(bytes, mark, size < sizeof mark ? size : sizeof mark) != 0) {
        return QD_FAIL(error, QD_ERROR_INPUT,
                       "no frame starts here; does something else write to the same place?");
    }
    if (size < QD_BINARY_HEAD_BYTES) {
        return QD_OK;
    }
    if (u32_at(bytes + VERSION_AT) != VERSION) {
        return QD_FAIL(error, QD_ERROR_INPUT,
                       "the recording is of version %u, and this Quadrille reads version %d",
                       u32_at(bytes + VERSION_AT), VERSION);
    }
    if (u32_at(bytes + SIZE_AT) > QD_RECORDING_MAX_BINARY_BYTES) {
        return QD_FAIL(error, QD_ERROR_LIMIT, "the frame is larger than %" PRIu64 " MB, the limit",
                       QD_RECORDING_MAX_BINARY_BYTES / QD_MEGABYTE);
    }
    *whole += u32_at(bytes + SIZE_AT);
    return QD_OK;
}

static qd_number_text id_of(uint64_t number) {
    qd_number_text id;
    snprintf(id.text, sizeof id.text, "%" PRIu64, number);
    return id;
}

static qd_status refuse_box(const parser *self, uint64_t number, qd_box box) {
    return qd_draft_refuse_box(id_of(number).text, &box, self->error);
}

static QD_ALWAYS_INLINE qd_status add_box(const parser *self, uint64_t number, qd_box box) {
    qd_draft *draft = self->draft;
    if (!qd_box_is_valid(box)) {
        return refuse_box(self, number, box);
    }
    return QD_ARRAY_PUSH(draft->memory, &draft->numbers, number) &&
                   qd_draft_add_box(draft, box, self->kind, self->layers)
               ? QD_OK
               : QD_FAIL_MEMORY(self->error);
}

/* Its boxes may be yet to come. */
static qd_status keep_pair(const parser *self, uint64_t a, uint64_t b) {
    qd_draft *draft = self->draft;
    return QD_ARRAY_PUSH(draft->memory, &draft->pair_numbers, a) &&
                   QD_ARRAY_PUSH(draft->memory, &draft->pair_numbers, b)
               ? QD_OK
               : QD_FAIL_MEMORY(self->error);
}

static qd_status set_kind(parser *self, const char *text, size_t length) {
    self->kind = 0;
    if (length > 0 && !qd_draft_add_text(self->draft, text, length, &self->kind)) {
        return QD_FAIL_MEMORY(self->error);
    }
    return qd_text_utf8_span(self->draft->text.items + self->kind) == length
               ? QD_OK
               : QD_FAIL(self->error, QD_ERROR_INPUT, "a kind is not text in UTF-8");
}

static qd_status read_record(parser *self, uint8_t tag, const uint8_t *at) {
    switch (tag) {
    case 'b': {
        const qd_box box = {{f32_at(at + 4), f32_at(at + 8)}, {f32_at(at + 12), f32_at(at + 16)}};
        return add_box(self, u32_at(at), box);
    }
    case 'B':
        return add_box(self, u64_at(at), box_at(at + 8));
    case 'p':
        return keep_pair(self, u32_at(at), u32_at(at + 4));
    case 'P':
        return keep_pair(self, u64_at(at), u64_at(at + 8));
    case 'C':
        return qd_draft_add_cell(self->draft, box_at(at), u32_at(at + 32), self->error);
    case 'K':
        return set_kind(self, (const char *)at + 1, at[0]);
    case 'L':
        self->layers = (qd_filter){u32_at(at), u32_at(at + 4)};
        return QD_OK;
    default:
        return QD_FAIL(self->error, QD_ERROR_INPUT, "no record starts with the byte %u", tag);
    }
}

/* The table's slots, keyed by number, which is several times as fast as by text. The golden ratio
 * spreads the evenly spaced ids of most games with hardly a clash. */
static inline uint32_t *slot_of(const qd_draft *draft, uint64_t number) {
    const qd_u32_array *slots = &draft->table.slots;
    for (uint64_t hash = (number * 0x9e3779b97f4a7c15U >> 32) * slots->count >> 32;; hash++) {
        uint32_t *slot = &slots->items[hash & (slots->count - 1)];
        if (*slot == QD_NO_ROW || draft->numbers.items[*slot] == number) {
            return slot;
        }
    }
}

static qd_status match_ids(qd_draft *draft, qd_error *error) {
    const uint32_t count = draft->numbers.count;
    bool are_rows = true;
    for (uint32_t row = 0; row < count && are_rows; row++) {
        are_rows = draft->numbers.items[row] == row;
    }
    if (!qd_id_table_reset(draft->memory, &draft->table,
                           &(qd_box_frame){.count = are_rows ? 0 : count})) {
        return QD_FAIL_MEMORY(error);
    }
    for (uint32_t row = 0; row < count && !are_rows; row++) {
        uint32_t *slot = slot_of(draft, draft->numbers.items[row]);
        if (*slot != QD_NO_ROW) {
            return qd_draft_refuse_repeated(id_of(draft->numbers.items[row]).text, error);
        }
        *slot = row;
    }
    uint32_t rows[2] = {0};
    for (uint32_t i = 0; i < draft->pair_numbers.count; i++) {
        const uint64_t number = draft->pair_numbers.items[i];
        rows[i % 2] = are_rows && number < count ? (uint32_t)number : *slot_of(draft, number);
        if (rows[i % 2] == QD_NO_ROW) {
            return qd_draft_refuse_unknown(id_of(number).text, error);
        }
        QD_TRY(i % 2 == 1 ? qd_draft_add_pair(draft, rows[0], rows[1], error) : QD_OK);
    }
    return QD_OK;
}

qd_status qd_draft_parse_binary(qd_draft *draft, const uint8_t *bytes, size_t size, size_t *fault,
                                qd_error *error) {
    const double ms = f64_at(bytes + MS_AT);
    draft->number = u64_at(bytes + NUMBER_AT);
    draft->frame.has_pairs = true;
    draft->frame.has_ms = ms >= 0 && isfinite(ms);
    draft->frame.ms = draft->frame.has_ms ? ms : 0;
    QD_TRY(qd_draft_set_label(draft, NULL, error));
    parser self = {draft, 0, QD_EVERY_LAYER, error};
    for (size_t at = QD_BINARY_HEAD_BYTES; at < size;) {
        *fault = at;
        const uint8_t tag = bytes[at++];
        const size_t length = record_sizes[tag] + (tag == 'K' && at < size ? bytes[at] : (size_t)0);
        if (length > size - at) {
            return QD_FAIL(error, QD_ERROR_INPUT, "a record runs past the end of its frame");
        }
        QD_TRY(read_record(&self, tag, bytes + at));
        at += length;
    }
    *fault = 0;
    qd_draft_settle(draft);
    return match_ids(draft, error);
}
