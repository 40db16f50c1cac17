/* Cuts a stream of bytes into frames. */
#include "io/recordings/recording.h"

#include "io/recordings/draft.h"
#include "io/text/file_name.h"
#include "io/text/json_scan.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

enum {
    READ_SIZE = 1 << 16
};

struct qd_recording {
    qd_memory memory;
    const char *name;
    qd_warnings warnings;
    bool is_binary, has_ended;
    QD_ARRAY(char) pending; /* of the frame under way */
    uint64_t offset, line;  /* where that starts */
    uint64_t frames, dropped;
    qd_draft draft;
    char chunk[READ_SIZE]; /* for qd_recording_read */
    qd_chars unread;
};

bool qd_recording_is_named(const char *path) {
    return qd_file_name_has_extension(path, ".jsonl") ||
           qd_file_name_has_extension(path, ".ndjson") || qd_file_name_has_extension(path, ".qdr");
}

bool qd_recording_is_text(const char *text) {
    return qd_json_find_member(qd_json_past_spaces(text), "boxes") != NULL;
}

qd_status qd_recording_create(const char *name, qd_warnings warnings, const qd_allocator *allocator,
                              qd_recording **recording, qd_error *error) {
    qd_recording *self = *recording = qd_object_allocate(allocator, sizeof *self);
    if (self == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    self->name = name;
    self->warnings = warnings;
    self->line = 1;
    self->draft.memory = &self->memory;
    return QD_OK;
}

void qd_recording_destroy(qd_recording *recording) {
    if (recording != NULL) {
        qd_draft_free(&recording->draft);
        QD_ARRAY_FREE(&recording->memory, &recording->pending);
        qd_object_free(recording);
    }
}

uint64_t qd_recording_dropped(const qd_recording *recording) {
    return recording->dropped;
}

/* `offset` is within the frame. */
static qd_status place(const qd_recording *self, size_t offset, qd_status status, qd_error *error) {
    if (status != QD_OK && self->is_binary) {
        qd_error_prefix(error, "%s: at offset %" PRIu64 ", ", self->name, self->offset + offset);
    } else if (status != QD_OK) {
        qd_error_prefix(error, "%s:%" PRIu64 ": ", self->name, self->line);
    }
    return status;
}

static qd_status take(qd_recording *self, qd_chars *bytes, size_t count, qd_error *error) {
    const size_t had = self->pending.count;
    if (!QD_ARRAY_RESIZE(&self->memory, &self->pending, had + count)) {
        return QD_FAIL_MEMORY(error);
    }
    memcpy(self->pending.items + had, bytes->begin, count);
    bytes->begin += count;
    return QD_OK;
}

/* Parses what is pending. A blank line gives no frame. */
static qd_status parse(qd_recording *self, const qd_box_frame **frame, bool *is_cut,
                       qd_error *error) {
    static const char mark[] = "\xef\xbb\xbf";
    qd_draft *draft = &self->draft;
    qd_chars text = {self->pending.items, self->pending.items + self->pending.count};
    if (!self->is_binary) {
        const bool has_mark = qd_chars_length(text) >= 3 && memcmp(text.begin, mark, 3) == 0;
        text = qd_chars_trimmed((qd_chars){text.begin + (has_mark ? 3 : 0), text.end});
    }
    const size_t size = qd_chars_length(text);
    if (size > 0) {
        const bool had_number = draft->has_number;
        const uint64_t expected = draft->number + 1;
        draft->has_number = true;
        draft->number = self->frames;
        size_t fault = 0;
        qd_status status = qd_draft_begin(draft, error);
        if (status == QD_OK) {
            status = self->is_binary ? qd_draft_parse_binary(draft, (const uint8_t *)text.begin,
                                                             size, &fault, error)
                                     : qd_draft_parse_json(draft, text.begin, size, is_cut, error);
        }
        QD_TRY(place(self, fault, status, error));
        const bool are_numbered = had_number && draft->has_number;
        draft->frame.follows = self->frames > 0 && (!are_numbered || draft->number == expected);
        if (self->is_binary && are_numbered && draft->number > expected) {
            self->dropped += draft->number - expected;
        }
        self->frames++;
        *frame = &draft->frame;
    }
    self->offset += self->pending.count;
    self->line++;
    self->pending.count = 0;
    return QD_OK;
}

/* Each takes some bytes, and says whether the frame is then whole. */
static qd_status feed_binary(qd_recording *self, qd_chars *bytes, bool *is_whole, qd_error *error) {
    size_t whole;
    QD_TRY(
        qd_binary_frame_size((uint8_t *)self->pending.items, self->pending.count, &whole, error));
    const size_t wanted = whole - self->pending.count;
    const size_t there = qd_chars_length(*bytes);
    QD_TRY(take(self, bytes, wanted < there ? wanted : there, error));
    QD_TRY(
        qd_binary_frame_size((uint8_t *)self->pending.items, self->pending.count, &whole, error));
    *is_whole = self->pending.count == whole;
    return QD_OK;
}

static qd_status feed_line(qd_recording *self, qd_chars *bytes, bool *is_whole, qd_error *error) {
    const char *end = memchr(bytes->begin, '\n', qd_chars_length(*bytes));
    const size_t count = (size_t)((end != NULL ? end + 1 : bytes->end) - bytes->begin);
    if (self->pending.count + count > QD_RECORDING_MAX_LINE_BYTES) {
        return QD_FAIL(error, QD_ERROR_LIMIT,
                       "the line is longer than %" PRIu64
                       " MB, the limit for a frame of JSON; record.h writes larger ones",
                       QD_RECORDING_MAX_LINE_BYTES / QD_MEGABYTE);
    }
    *is_whole = end != NULL;
    if (memchr(bytes->begin, '\0', count) != NULL) {
        return QD_FAIL(error, QD_ERROR_INPUT,
                       "this is neither JSON Lines in UTF-8 nor what record.h writes");
    }
    return take(self, bytes, count, error);
}

qd_status qd_recording_feed(qd_recording *recording, qd_chars *bytes, const qd_box_frame **frame,
                            qd_error *error) {
    *frame = NULL;
    while (*frame == NULL && bytes->begin != bytes->end) {
        if (recording->offset + recording->pending.count == 0) {
            recording->is_binary = *bytes->begin == QD_RECORDING_FIRST_BYTE;
        }
        bool is_whole = false;
        const qd_status status = recording->is_binary
                                     ? feed_binary(recording, bytes, &is_whole, error)
                                     : feed_line(recording, bytes, &is_whole, error);
        QD_TRY(place(recording, 0, status, error));
        bool is_cut;
        QD_TRY(is_whole ? parse(recording, frame, &is_cut, error) : QD_OK);
    }
    return QD_OK;
}

qd_status qd_recording_end(qd_recording *recording, const qd_box_frame **frame, qd_error *error) {
    *frame = NULL;
    if (recording->has_ended) {
        return QD_OK;
    }
    recording->has_ended = true;
    bool is_cut = recording->is_binary && recording->pending.count > 0;
    if (!recording->is_binary && recording->pending.count > 0) {
        const qd_status status = parse(recording, frame, &is_cut, error);
        QD_TRY(is_cut ? QD_OK : status);
    }
    if (is_cut) {
        qd_warn_at(recording->warnings, recording->name, 0,
                   "the recording is cut off in the frame at %s %" PRIu64
                   ", so it ends after %s whole frame%s",
                   recording->is_binary ? "offset" : "line",
                   recording->is_binary ? recording->offset : recording->line,
                   qd_number_grouped(recording->frames).text, recording->frames == 1 ? "" : "s");
    }
    if (recording->dropped > 0) {
        qd_warn_at(recording->warnings, recording->name, 0,
                   "the game dropped %s frame%s that could not be written in time",
                   qd_number_grouped(recording->dropped).text, recording->dropped == 1 ? "" : "s");
    }
    return QD_OK;
}

qd_status qd_recording_read(qd_recording *recording, FILE *stream, const qd_box_frame **frame,
                            qd_error *error) {
    QD_TRY(qd_recording_feed(recording, &recording->unread, frame, error));
    while (*frame == NULL) {
        const size_t count = stream != NULL ? fread(recording->chunk, 1, READ_SIZE, stream) : 0;
        if (stream != NULL && ferror(stream)) {
            return QD_FAIL(error, QD_ERROR_SYSTEM, "%s: cannot read it: %s", recording->name,
                           strerror(errno));
        }
        if (count == 0) {
            return qd_recording_end(recording, frame, error);
        }
        recording->unread = (qd_chars){recording->chunk, recording->chunk + count};
        QD_TRY(qd_recording_feed(recording, &recording->unread, frame, error));
    }
    return QD_OK;
}

static qd_status load_frames(qd_recording *self, FILE *stream, qd_box_list *list, qd_error *error) {
    for (;;) {
        const qd_box_frame *frame;
        QD_TRY(qd_recording_read(self, stream, &frame, error));
        if (frame == NULL) {
            return list->frame_count > 0
                       ? QD_OK
                       : qd_box_list_add(list, &(qd_box_frame){.label = "0"}, error);
        }
        if (list->memory.bytes > QD_BOX_LIST_MAX_BYTES) {
            return QD_FAIL(error, QD_ERROR_LIMIT,
                           "%s: its frames take more than %" PRIu64
                           " MB, the limit for holding them all; `check` takes any length",
                           self->name, QD_BOX_LIST_MAX_BYTES / QD_MEGABYTE);
        }
        QD_TRY(qd_box_list_add(list, frame, error));
    }
}

qd_status qd_recording_load(const qd_source *source, FILE *stream, qd_warnings warnings,
                            const qd_allocator *allocator, qd_box_list **list, qd_error *error) {
    *list = NULL;
    qd_recording *self;
    QD_TRY(qd_recording_create(source->name, warnings, allocator, &self, error));
    self->unread = (qd_chars){source->text, source->text + source->size};
    qd_box_list *made = qd_object_allocate(allocator, sizeof *made);
    const qd_status status = made != NULL ? load_frames(self, stream, made, error)
                                          : qd_error_from(error, QD_ERROR_MEMORY);
    qd_recording_destroy(self);
    if (status == QD_OK) {
        *list = made;
    } else {
        qd_box_list_destroy(made);
    }
    return status;
}
