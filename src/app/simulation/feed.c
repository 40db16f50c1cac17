#include "app/simulation/feed.h"

#include "base/os/file.h"
#include "io/boxes/box_stream.h"
#include "io/recordings/recording.h"
#include "io/text/json_scan.h"

#include <errno.h>
#include <string.h>

enum {
    READ_SIZE = 1 << 18,
    WAIT_MS = 20,          /* for bytes, before it looks whether it is to stop */
    FOLLOW_MS = 4,         /* between looks at the end of a file */
    LONGEST_HEAD = 1 << 20 /* of a box list, down to its first row */
};

/* Past this, a list that is being played is taken to be a game's. */
#define MOST_LIST_PUT_BY (256 * QD_MEGABYTE)

typedef enum form {
    FORM_UNKNOWN,
    FORM_RECORDING,
    FORM_LIST,
    FORM_WHOLE,
    FORM_SPOILT /* the rest is read and thrown away, so that the game runs on */
} form;

struct qd_feed {
    qd_memory memory;
    qd_backlog backlog;
    qd_thread thread;
    bool has_thread;
    atomic_bool is_stopping;
    qd_feed_news told; /* guarded by the backlog's monitor, as is the next */
    bool has_whole;

    /* The thread's own, until it tells of the end. */
    const char *name;
    FILE *stream, *put_by;
    bool follows, is_encoded;
    uint64_t offset;
    form form;
    QD_ARRAY(char) head; /* while the form is unknown */
    qd_recording *recording;
    qd_box_stream list;
    char first_label[QD_NAME_SIZE];
    bool is_interleaved; /* the list has come back to its first frame */
    qd_feed_news news;
    char chunk[READ_SIZE];
};

bool qd_feed_suits(const char *path, bool follows) {
    const qd_file_facts facts = strcmp(path, "-") == 0 ? qd_file_of(stdin) : qd_file_at(path);
    return follows || facts.is_pipe;
}

static void note_trouble(void *user, const char *message) {
    qd_feed *self = user;
    if (self->news.trouble[0] == '\0') {
        qd_copy_utf8(self->news.trouble, sizeof self->news.trouble, message);
    }
}

static void drop_put_by(qd_feed *self) {
    if (self->put_by != NULL) {
        (void)fclose(self->put_by);
        self->put_by = NULL;
    }
}

static qd_status put_by(qd_feed *self, qd_chars bytes, qd_error *error) {
    const size_t count = qd_chars_length(bytes);
    if (self->put_by != NULL &&
        (self->offset > (self->form == FORM_LIST ? MOST_LIST_PUT_BY : QD_BOX_LIST_MAX_BYTES) ||
         fwrite(bytes.begin, 1, count, self->put_by) != count)) {
        drop_put_by(self);
    }
    return self->put_by != NULL || self->form != FORM_WHOLE
               ? QD_OK
               : QD_FAIL(error, QD_ERROR_LIMIT,
                         "%s: this is neither a recording nor a box list with a frame column, so "
                         "it cannot be played as it comes; open it as a file",
                         self->name);
}

/* `text` is whole lines. */
static form form_of_lines(const qd_feed *self, const char *text) {
    const char *start = qd_json_past_spaces(text);
    const char *second = strchr(start, '\n');
    if (second == NULL) {
        return FORM_UNKNOWN;
    }
    if (*start == '{') {
        return qd_recording_is_text(start) || (second[1] == '{' && start[1] == '"') ? FORM_RECORDING
               : second[1] == '\0'                                                  ? FORM_UNKNOWN
                                                                                    : FORM_WHOLE;
    }
    return qd_box_stream_suits(text, self->list.options) ? FORM_LIST
           : self->head.count > LONGEST_HEAD             ? FORM_WHOLE
                                                         : FORM_UNKNOWN;
}

/* Once the form is known, `bytes` becomes all that has come. */
static qd_status find_form(qd_feed *self, qd_chars *bytes, qd_error *error) {
    const size_t had = self->head.count;
    const size_t count = qd_chars_length(*bytes);
    if (!QD_ARRAY_RESERVE(&self->memory, &self->head, had + count + 1)) {
        return QD_FAIL_MEMORY(error);
    }
    char *text = self->head.items;
    memcpy(text + had, bytes->begin, count);
    self->head.count += (uint32_t)count;
    char *end = text + self->head.count;
    *end = '\0';
    text += strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    char *last = strrchr(text, '\n');
    if (*text == QD_RECORDING_FIRST_BYTE || qd_recording_is_named(self->name)) {
        self->form = FORM_RECORDING;
    } else if (self->is_encoded || text + strlen(text) < end ||
               (last == NULL && self->head.count > QD_RECORDING_MAX_LINE_BYTES)) {
        self->form = FORM_WHOLE;
    } else if (last != NULL) {
        const char next = last[1];
        last[1] = '\0';
        self->form = form_of_lines(self, text);
        last[1] = next;
    }
    *bytes = (qd_chars){text, end};
    if (self->form != FORM_RECORDING) {
        return QD_OK;
    }
    drop_put_by(self);
    self->news.is_recording = true;
    return qd_recording_create(self->name, (qd_warnings){note_trouble, self},
                               &self->memory.allocator, &self->recording, error);
}

static qd_status take_list_frames(qd_feed *self, bool has_ended, qd_error *error) {
    for (;;) {
        const qd_box_frame *frame;
        QD_TRY(qd_box_stream_next(&self->list, has_ended, &frame, error));
        if (frame == NULL) {
            return QD_OK;
        }
        if (!frame->follows) {
            qd_copy_utf8(self->first_label, sizeof self->first_label, frame->label);
        }
        self->is_interleaved |= frame->follows && strcmp(frame->label, self->first_label) == 0;
        QD_TRY(qd_backlog_add(&self->backlog, frame, error));
    }
}

static qd_status take(qd_feed *self, qd_chars bytes, qd_error *error) {
    self->news.has_bytes = true;
    QD_TRY(put_by(self, bytes, error));
    QD_TRY(self->form == FORM_UNKNOWN ? find_form(self, &bytes, error) : QD_OK);
    if (self->form == FORM_LIST) {
        QD_TRY(qd_box_stream_add(&self->list, bytes, error));
        return take_list_frames(self, false, error);
    }
    while (self->form == FORM_RECORDING && bytes.begin != bytes.end) {
        const qd_box_frame *frame;
        QD_TRY(qd_recording_feed(self->recording, &bytes, &frame, error));
        QD_TRY(frame != NULL ? qd_backlog_add(&self->backlog, frame, error) : QD_OK);
        self->news.dropped = qd_recording_dropped(self->recording);
    }
    return QD_OK;
}

static qd_status finish(qd_feed *self, qd_error *error) {
    if (self->form != FORM_RECORDING) {
        return self->form == FORM_LIST ? take_list_frames(self, true, error) : QD_OK;
    }
    const qd_box_frame *frame;
    QD_TRY(qd_recording_end(self->recording, &frame, error));
    return frame != NULL ? qd_backlog_add(&self->backlog, frame, error) : QD_OK;
}

static void forget_form(qd_feed *self) {
    qd_recording_destroy(self->recording);
    self->recording = NULL;
    qd_box_stream_clear(&self->list);
    QD_ARRAY_FREE(&self->memory, &self->head);
    self->head.count = 0;
    self->form = FORM_UNKNOWN;
}

/* A file that has shrunk is from another run of the game, whose frames come after these. */
static void await_growth(qd_feed *self) {
    qd_thread_sleep_ms(FOLLOW_MS);
    if (qd_file_of(self->stream).size < self->offset && qd_file_rewind(self->stream)) {
        forget_form(self);
        self->offset = 0;
        self->news = (qd_feed_news){0};
    }
}

static void *read_on(void *user) {
    qd_feed *self = user;
    for (bool is_over = false; !is_over && !atomic_load(&self->is_stopping);) {
        size_t count = 0;
        const qd_arrival arrival =
            qd_file_read_some(self->stream, self->chunk, READ_SIZE, WAIT_MS, &count);
        self->offset += count;
        qd_error error;
        qd_status status = QD_OK;
        if (arrival == QD_ARRIVAL_FAILED) {
            status = QD_FAIL(&error, QD_ERROR_SYSTEM, "%s: cannot read it: %s", self->name,
                             strerror(errno));
            is_over = true;
        } else if (count > 0) {
            status = take(self, (qd_chars){self->chunk, self->chunk + count}, &error);
        } else if (arrival == QD_ARRIVAL_END && self->follows) {
            await_growth(self);
        } else if (arrival == QD_ARRIVAL_END) {
            status = finish(self, &error);
            is_over = true;
        }
        if (status != QD_OK) {
            note_trouble(self, error.message);
            self->form = FORM_SPOILT;
        }
        self->news.has_ended = is_over || self->form == FORM_SPOILT;
        self->news.needs_whole =
            is_over && self->put_by != NULL && (self->list.frames == 0 || self->is_interleaved);
        qd_monitor_lock(&self->backlog.monitor);
        self->told = self->news;
        self->has_whole = is_over && self->put_by != NULL;
        qd_monitor_unlock(&self->backlog.monitor);
    }
    return NULL;
}

static qd_status start(qd_feed *self, const char *path, bool follows,
                       const qd_input_options *options, qd_error *error) {
    const bool is_standard = strcmp(path, "-") == 0;
    self->name = is_standard ? "stdin" : path;
    self->stream = is_standard ? stdin : qd_file_open_at_once(path);
    if (self->stream == NULL) {
        return QD_FAIL(error, QD_ERROR_SYSTEM, "%s: cannot open it: %s", path, strerror(errno));
    }
    QD_TRY(options->on_read != NULL ? options->on_read(path, false, error) : QD_OK);
    self->follows = follows && qd_file_of(self->stream).is_regular;
    self->put_by = self->follows ? NULL : qd_file_temporary();
    self->is_encoded = options->encoding != NULL;
    const bool ignores_quotes = options->quotes != NULL && strcmp(options->quotes, "none") == 0;
    self->list =
        (qd_box_stream){.memory = &self->memory,
                        .name = self->name,
                        .options = {.columns = options->columns, .ignores_quotes = ignores_quotes}};
    self->has_thread = qd_thread_start(&self->thread, read_on, self);
    return self->has_thread ? QD_OK
                            : QD_FAIL(error, QD_ERROR_SYSTEM,
                                      "%s: cannot start a thread to read it", self->name);
}

qd_status qd_feed_open(const char *path, bool follows, const qd_input_options *options,
                       const qd_allocator *allocator, size_t most_bytes, qd_feed **feed,
                       qd_error *error) {
    *feed = qd_object_allocate(allocator, sizeof **feed);
    if (*feed == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    (*feed)->list.memory = &(*feed)->memory;
    qd_backlog_init(&(*feed)->backlog, allocator, most_bytes);
    const qd_status status = start(*feed, path, follows, options, error);
    if (status != QD_OK) {
        qd_feed_close(*feed);
        *feed = NULL;
    }
    return status;
}

void qd_feed_close(qd_feed *feed) {
    if (feed == NULL) {
        return;
    }
    atomic_store(&feed->is_stopping, true);
    if (feed->has_thread) {
        qd_thread_join(feed->thread);
    }
    if (feed->stream != NULL) {
        qd_source_close(feed->stream);
    }
    drop_put_by(feed);
    forget_form(feed);
    qd_backlog_release(&feed->backlog);
    qd_object_free(feed);
}

qd_backlog *qd_feed_backlog(qd_feed *feed) {
    return &feed->backlog;
}

qd_feed_news qd_feed_news_of(qd_feed *feed) {
    qd_monitor_lock(&feed->backlog.monitor);
    qd_feed_news news = feed->told;
    qd_monitor_unlock(&feed->backlog.monitor);
    news.span = qd_backlog_span_of(&feed->backlog); /* second, so that an end has all its frames */
    return news;
}

FILE *qd_feed_whole(qd_feed *feed) {
    qd_monitor_lock(&feed->backlog.monitor);
    const bool has_whole = feed->has_whole;
    qd_monitor_unlock(&feed->backlog.monitor);
    return has_whole && fseek(feed->put_by, 0, SEEK_SET) == 0 ? feed->put_by : NULL;
}
