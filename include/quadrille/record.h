/* Records a game's boxes, cells and pairs for `quadrille check` and `quadrille view`.
 *
 *     qd_recorder *recorder = qd_record_open("game.qdr");
 *     ...each frame:
 *         qd_record_box(recorder, id, min_x, min_y, max_x, max_y);     for each object
 *         qd_record_pair(recorder, id, other_id);                      for each pair that you found
 *         qd_record_frame(recorder, -1);
 *     qd_record_close(recorder);
 *
 * Copy this one file. It is C99 and C++, for POSIX and Windows, and has nothing to link (glibc
 * before 2.34 and the BSDs want -pthread). Define QD_RECORD_OFF, and every call does nothing.
 *
 * A thread of its own does the writing, so the game never waits for the reader and outlives it. If
 * the reader is slow or gone, whole frames are dropped and counted. Use a recorder from one thread
 * at a time. Every function accepts a NULL recorder. docs/formats.md has the format. */
#ifndef QUADRILLE_RECORD_H
#define QUADRILLE_RECORD_H

#include <stddef.h>
#include <stdint.h>

typedef struct qd_recorder qd_recorder;

/* `path` is a file, a named pipe, or "-" for standard output; what the game prints there then goes
 * to standard error. Gives NULL for a NULL path, and after saying on standard error why not. */
static inline qd_recorder *qd_record_open(const char *path);
/* Waits for the last frames for as long as the reader takes them, and gives up on one that has
 * stopped. Returns how many frames were dropped, and says so on standard error if any were. */
static inline uint64_t qd_record_close(qd_recorder *recorder);

/* An id is any number that no other box of the frame has, and stays with its object. */
static inline void qd_record_box(qd_recorder *recorder, uint64_t id, double min_x, double min_y,
                                 double max_x, double max_y);
/* These two hold for the frame's later boxes. A kind is up to 255 bytes of UTF-8, or NULL for none.
 * Two boxes are a pair only if each is on a layer in the other's mask; both start as all ones. */
static inline void qd_record_kind(qd_recorder *recorder, const char *kind);
static inline void qd_record_layers(qd_recorder *recorder, uint32_t layers, uint32_t mask);
/* A cell of your own partition: every node of a tree, with the root at depth 0, or a grid's
 * squares. */
static inline void qd_record_cell(qd_recorder *recorder, double min_x, double min_y, double max_x,
                                  double max_y, uint32_t depth);
/* Two boxes that you found to overlap. They may be recorded before or after it. */
static inline void qd_record_pair(qd_recorder *recorder, uint64_t a, uint64_t b);
/* Ends the frame. `ms` is your own time for it, or negative if you have none. */
static inline void qd_record_frame(qd_recorder *recorder, double ms);
/* How many frames have been dropped so far. */
static inline uint64_t qd_record_dropped(const qd_recorder *recorder);

#ifdef __has_include
#if __has_include(<quadrille/inspect.h>)
#include <quadrille/inspect.h>
#include <quadrille/world.h>
#define QD_RECORD_HAS_LIBRARY
/* With the library, each of these records a whole frame, and searches for its pairs again to do so.
 * Ids are those of the bodies, or the handles' slots. A world's pairs are its broad phase's, before
 * the bodies' layers apply, less those across a periodic edge. An index's boxes that are on no
 * layer are left out. */
static inline void qd_record_world(qd_recorder *recorder, qd_world *world);
static inline void qd_record_index(qd_recorder *recorder, qd_index *index, double ms);
#endif
#endif

/* A frame is dropped if more than this is waiting for the reader. */
#ifndef QD_RECORD_QUEUE_BYTES
#define QD_RECORD_QUEUE_BYTES (32 << 20)
#endif

/* ---- The rest is not for calling. ---- */

#ifdef QD_RECORD_OFF

/* clang-format off */
static inline qd_recorder *qd_record_open(const char *path) { (void)path; return NULL; }
static inline uint64_t qd_record_close(qd_recorder *recorder) { (void)recorder; return 0; }
static inline uint64_t qd_record_dropped(const qd_recorder *recorder) { (void)recorder; return 0; }
static inline void qd_record_box(qd_recorder *recorder, uint64_t id, double min_x, double min_y,
                                 double max_x, double max_y) {
    (void)recorder, (void)id, (void)min_x, (void)min_y, (void)max_x, (void)max_y;
}
static inline void qd_record_kind(qd_recorder *recorder, const char *kind) {
    (void)recorder, (void)kind;
}
static inline void qd_record_layers(qd_recorder *recorder, uint32_t layers, uint32_t mask) {
    (void)recorder, (void)layers, (void)mask;
}
static inline void qd_record_cell(qd_recorder *recorder, double min_x, double min_y, double max_x,
                                  double max_y, uint32_t depth) {
    (void)recorder, (void)min_x, (void)min_y, (void)max_x, (void)max_y, (void)depth;
}
static inline void qd_record_pair(qd_recorder *recorder, uint64_t a, uint64_t b) {
    (void)recorder, (void)a, (void)b;
}
static inline void qd_record_frame(qd_recorder *recorder, double ms) { (void)recorder, (void)ms; }
#ifdef QD_RECORD_HAS_LIBRARY
static inline void qd_record_world(qd_recorder *recorder, qd_world *world) {
    (void)recorder, (void)world;
}
static inline void qd_record_index(qd_recorder *recorder, qd_index *index, double ms) {
    (void)recorder, (void)index, (void)ms;
}
#endif
/* clang-format on */

#else

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    QD_REC_VERSION = 1,
    QD_REC_HEAD = 28, /* bytes before a frame's records */
    QD_REC_MOST_BYTES = 256 << 20,
    QD_REC_CHUNK = 1 << 16,
    QD_REC_NAP_MS = 2,
    QD_REC_PATIENCE = 1000, /* naps */
    QD_REC_NO_FILE = -1,
    QD_REC_NO_READER = -2
};

/* Whose turn it is with `sent`. The two threads share no lock, so neither can hold up the other. */
enum {
    QD_REC_GAME,
    QD_REC_WRITER,
    QD_REC_FAILED
};

typedef struct qd_rec_bytes {
    unsigned char *bytes;
    size_t size, capacity;
} qd_rec_bytes;

struct qd_recorder {
    qd_rec_bytes filling; /* whole frames that wait, and from `start` the one under way */
    size_t start;
    int is_spoilt; /* that one did not fit */
    uint64_t frames, dropped;
    qd_rec_bytes sent;
    int file;
    char *path;
    long turn, written, is_closing, has_one_owner; /* atomic */
};

static inline void qd_rec_write_all(qd_recorder *recorder);

#ifdef _MSC_VER
#include <intrin.h>
#pragma warning(push)
#pragma warning(disable : 4996) /* an error in a new project, for strerror and _open */
#define QD_REC_LOAD(place) _InterlockedOr((long *)(place), 0)
#define QD_REC_SWAP(place, value) _InterlockedExchange((place), (value))
#else
#define QD_REC_LOAD(place) __atomic_load_n((place), __ATOMIC_ACQUIRE)
#define QD_REC_SWAP(place, value) __atomic_exchange_n((place), (value), __ATOMIC_ACQ_REL)
#endif

#ifdef _WIN32

#include <io.h>
#include <process.h>
#include <sys/stat.h>

/* Declared here, since the names in windows.h clash with those of many games. */
#ifdef __cplusplus
extern "C" {
#endif
__declspec(dllimport) void __stdcall Sleep(unsigned long);
__declspec(dllimport) int __stdcall MultiByteToWideChar(unsigned, unsigned long, const char *, int,
                                                        wchar_t *, int);
#ifdef __cplusplus
}
#endif

#define QD_REC_OS(name) _##name

static inline void qd_rec_nap(void) {
    Sleep(QD_REC_NAP_MS);
}

/* A path that is not UTF-8 is in the game's code page. A named pipe is made by its reader. */
static inline int qd_rec_create(const char *path) {
    const int is_pipe = _strnicmp(path, "\\\\.\\pipe\\", 9) == 0;
    const int flags = _O_WRONLY | _O_NOINHERIT | (is_pipe ? 0 : _O_CREAT | _O_TRUNC);
    wchar_t wide[4096];
    const int file =
        MultiByteToWideChar(65001 /* UTF-8 */, 8 /* or fail */, path, -1, wide, 4096) > 0
            ? _wopen(wide, flags, _S_IREAD | _S_IWRITE)
            : _open(path, flags, _S_IREAD | _S_IWRITE);
    return file < 0 && is_pipe ? (int)QD_REC_NO_READER : file;
}

static inline void qd_rec_prepare(int file) {
    if (file >= 0) {
        (void)_setmode(file, _O_BINARY);
    }
}

static inline void qd_rec_thread(void *recorder) {
    qd_rec_write_all((qd_recorder *)recorder);
}

static inline int qd_rec_start(qd_recorder *recorder) {
    return _beginthread(qd_rec_thread, 0, recorder) != (uintptr_t)-1;
}

#else

#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#define QD_REC_OS(name) name

static inline void qd_rec_nap(void) {
    (void)poll(NULL, 0, QD_REC_NAP_MS);
}

static inline int qd_rec_create(const char *path) {
    const int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_NONBLOCK, 0666);
    if (file >= 0) {
        (void)fcntl(file, F_SETFL, 0);
    }
    return file < 0 && errno == ENXIO ? (int)QD_REC_NO_READER : file;
}

static inline void qd_rec_prepare(int file) {
    (void)fcntl(file, F_SETFD, FD_CLOEXEC);
#ifdef __linux__
    (void)fcntl(file, 1031 /* F_SETPIPE_SZ */, 1 << 20);
#endif
}

static inline void *qd_rec_thread(void *recorder) {
    qd_rec_write_all((qd_recorder *)recorder);
    return NULL;
}

/* The thread takes no signals, so a closed pipe is only an error. Strict ISO C hides the means to
 * that, and there SIGPIPE is ignored unless the game handles it. */
static inline int qd_rec_start(qd_recorder *recorder) {
    pthread_t thread;
    int failure;
#if defined(SIG_SETMASK) && !defined(__APPLE__)
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    failure = pthread_create(&thread, NULL, qd_rec_thread, recorder);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
#else /* also macOS, which sends SIGPIPE to any thread */
    void (*const before)(int) = signal(SIGPIPE, SIG_IGN);
    if (before != SIG_DFL) {
        signal(SIGPIPE, before);
    }
    failure = pthread_create(&thread, NULL, qd_rec_thread, recorder);
#endif
    errno = failure;
    return failure == 0 && (pthread_detach(thread), 1);
}

#endif

static inline void qd_rec_free(qd_recorder *recorder) {
    free(recorder->filling.bytes);
    free(recorder->sent.bytes);
    free(recorder->path);
    free(recorder);
}

static inline int qd_rec_write_sent(qd_recorder *recorder) {
    size_t done = 0;
    while (done < recorder->sent.size) {
        const size_t left = recorder->sent.size - done;
        const unsigned size = (unsigned)(left < QD_REC_CHUNK ? left : (size_t)QD_REC_CHUNK);
        const long count = QD_REC_OS(write)(recorder->file, recorder->sent.bytes + done, size);
        if (count > 0) {
            done += (size_t)count;
            (void)QD_REC_SWAP(&recorder->written, (long)done);
        } else if (count < 0 && (errno == EAGAIN || errno == EINTR)) {
            qd_rec_nap();
        } else {
            return 0;
        }
    }
    return 1;
}

static inline void qd_rec_write_all(qd_recorder *recorder) {
    while (recorder->file == QD_REC_NO_READER && !QD_REC_LOAD(&recorder->is_closing)) {
        qd_rec_nap();
        recorder->file = qd_rec_create(recorder->path);
    }
    qd_rec_prepare(recorder->file);
    while (!QD_REC_LOAD(&recorder->is_closing)) {
        if (QD_REC_LOAD(&recorder->turn) == QD_REC_WRITER) {
            const long turn = qd_rec_write_sent(recorder) ? QD_REC_GAME : QD_REC_FAILED;
            (void)QD_REC_SWAP(&recorder->turn, turn);
        } else {
            qd_rec_nap();
        }
    }
    if (recorder->file >= 0) {
        QD_REC_OS(close)(recorder->file);
    }
    if (QD_REC_SWAP(&recorder->has_one_owner, 1)) {
        qd_rec_free(recorder);
    }
}

/* Copies a number to or from the file's order, which is little-endian. Returns the end of `to`. */
static inline unsigned char *qd_rec_put(void *to, const void *from, size_t size) {
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    for (size_t i = 0; i < size; i++) {
        ((unsigned char *)to)[i] = ((const unsigned char *)from)[size - 1 - i];
    }
#else
    memcpy(to, from, size);
#endif
    return (unsigned char *)to + size;
}

static inline int qd_rec_grow(qd_recorder *recorder, size_t size) {
    qd_rec_bytes *filling = &recorder->filling;
    const size_t capacity = size + size / 2 + QD_REC_CHUNK;
    void *grown = recorder->is_spoilt || size - recorder->start > QD_REC_MOST_BYTES
                      ? NULL
                      : realloc(filling->bytes, capacity);
    if (grown == NULL) {
        recorder->is_spoilt = 1;
        return 0;
    }
    filling->bytes = (unsigned char *)grown;
    filling->capacity = capacity;
    return 1;
}

/* Starts a record, and gives the place for the `size` bytes after its tag, or NULL. */
static inline unsigned char *qd_rec_add(qd_recorder *recorder, char tag, size_t size) {
    if (recorder == NULL) {
        return NULL;
    }
    const size_t at = recorder->filling.size;
    if (at + 1 + size > recorder->filling.capacity && !qd_rec_grow(recorder, at + 1 + size)) {
        return NULL;
    }
    recorder->filling.size = at + 1 + size;
    recorder->filling.bytes[at] = (unsigned char)tag;
    return recorder->filling.bytes + at + 1;
}

/* How many of the frames in the first `size` bytes end after `written`. */
static inline uint64_t qd_rec_count_past(const unsigned char *bytes, size_t size, size_t written) {
    uint64_t count = 0;
    for (size_t end = 0; end<size; count += end> written) {
        uint32_t records;
        qd_rec_put(&records, bytes + end + 8, 4);
        end += (size_t)QD_REC_HEAD + records;
    }
    return count;
}

static inline uint64_t qd_rec_count_unwritten(const qd_recorder *recorder) {
    return qd_rec_count_past(recorder->filling.bytes, recorder->start, 0) +
           qd_rec_count_past(recorder->sent.bytes, recorder->sent.size,
                             (size_t)QD_REC_LOAD(&recorder->written));
}

/* Hands the whole frames to the writer, whose turn it must not be. */
static inline void qd_rec_send(qd_recorder *recorder) {
    const qd_rec_bytes spare = recorder->sent;
    recorder->sent = recorder->filling;
    recorder->sent.size = recorder->start;
    recorder->filling = spare;
    recorder->start = 0;
    (void)QD_REC_SWAP(&recorder->written, 0);
    (void)QD_REC_SWAP(&recorder->turn, QD_REC_WRITER);
}

/* Waits while the writer gets anywhere. Returns whether it is done. */
static inline int qd_rec_wait(qd_recorder *recorder) {
    long written = -1;
    for (int naps = 0; naps < QD_REC_PATIENCE && QD_REC_LOAD(&recorder->turn) == QD_REC_WRITER;) {
        const long before = written;
        qd_rec_nap();
        written = QD_REC_LOAD(&recorder->written);
        naps = written == before ? naps + 1 : 0;
    }
    return QD_REC_LOAD(&recorder->turn) == QD_REC_GAME;
}

static inline qd_recorder *qd_record_open(const char *path) {
    if (path == NULL) {
        return NULL;
    }
    const int is_standard = strcmp(path, "-") == 0;
    if (is_standard && QD_REC_OS(isatty)(1)) {
        fputs("Not recording to a terminal; add `| quadrille view -` or `> game.qdr`.\n", stderr);
        return NULL;
    }
    qd_recorder *recorder = (qd_recorder *)calloc(1, sizeof *recorder);
    char *copy = (char *)malloc(strlen(path) + 1);
    int file = QD_REC_NO_FILE;
    if (recorder != NULL && copy != NULL) {
        recorder->path = (char *)memcpy(copy, path, strlen(path) + 1);
        recorder->filling.size = QD_REC_HEAD;
        recorder->file = file = is_standard ? QD_REC_OS(dup)(1) : qd_rec_create(path);
    }
    if (file != QD_REC_NO_FILE && qd_rec_start(recorder)) {
        if (is_standard) {
            (void)QD_REC_OS(dup2)(2, 1);
        }
        return recorder;
    }
    fprintf(stderr, "Not recording to %s: %s.\n", path, strerror(errno));
    if (file >= 0) {
        QD_REC_OS(close)(file);
    }
    free(copy);
    free(recorder);
    return NULL;
}

static inline uint64_t qd_record_close(qd_recorder *recorder) {
    if (recorder == NULL) {
        return 0;
    }
    if (qd_rec_wait(recorder)) {
        qd_rec_send(recorder);
        (void)qd_rec_wait(recorder);
    }
    const uint64_t dropped = recorder->dropped + qd_rec_count_unwritten(recorder);
    if (dropped > 0) {
        fprintf(stderr, "Dropped %.0f of %.0f frames, which %s did not take in time.\n",
                (double)dropped, (double)recorder->frames,
                strcmp(recorder->path, "-") == 0 ? "standard output" : recorder->path);
    }
    const int is_stuck = QD_REC_LOAD(&recorder->turn) == QD_REC_WRITER;
    (void)QD_REC_SWAP(&recorder->is_closing, 1);
    while (!is_stuck && !QD_REC_LOAD(&recorder->has_one_owner)) {
        qd_rec_nap();
    }
    if (QD_REC_SWAP(&recorder->has_one_owner, 1)) {
        qd_rec_free(recorder);
    }
    return dropped;
}

static inline uint64_t qd_record_dropped(const qd_recorder *recorder) {
    if (recorder == NULL) {
        return 0;
    }
    const int has_failed = QD_REC_LOAD(&recorder->turn) == QD_REC_FAILED;
    return recorder->dropped + (has_failed ? qd_rec_count_unwritten(recorder) : 0);
}

static inline unsigned char *qd_rec_put_edges(unsigned char *at, double min_x, double min_y,
                                              double max_x, double max_y) {
    at = qd_rec_put(qd_rec_put(at, &min_x, 8), &min_y, 8);
    return qd_rec_put(qd_rec_put(at, &max_x, 8), &max_y, 8);
}

static inline void qd_record_box(qd_recorder *recorder, uint64_t id, double min_x, double min_y,
                                 double max_x, double max_y) {
    const uint32_t narrow = (uint32_t)id;
    const float edges[4] = {(float)min_x, (float)min_y, (float)max_x, (float)max_y};
    const int is_narrow = narrow == id && (double)edges[0] == min_x && (double)edges[1] == min_y &&
                          (double)edges[2] == max_x && (double)edges[3] == max_y;
    unsigned char *at = is_narrow ? qd_rec_add(recorder, 'b', 20) : qd_rec_add(recorder, 'B', 40);
    if (at != NULL && is_narrow) {
        at = qd_rec_put(qd_rec_put(qd_rec_put(at, &narrow, 4), &edges[0], 4), &edges[1], 4);
        qd_rec_put(qd_rec_put(at, &edges[2], 4), &edges[3], 4);
    } else if (at != NULL) {
        qd_rec_put_edges(qd_rec_put(at, &id, 8), min_x, min_y, max_x, max_y);
    }
}

static inline void qd_record_kind(qd_recorder *recorder, const char *kind) {
    const char *text = kind != NULL ? kind : "";
    size_t length = strlen(text);
    while (length > 255 || (length > 0 && (text[length] & 0xc0) == 0x80)) {
        length--;
    }
    unsigned char *at = qd_rec_add(recorder, 'K', 1 + length);
    if (at != NULL) {
        at[0] = (unsigned char)length;
        memcpy(at + 1, text, length); /* NOLINT(bugprone-not-null-terminated-result) */
    }
}

static inline void qd_record_layers(qd_recorder *recorder, uint32_t layers, uint32_t mask) {
    unsigned char *at = qd_rec_add(recorder, 'L', 8);
    if (at != NULL) {
        qd_rec_put(qd_rec_put(at, &layers, 4), &mask, 4);
    }
}

static inline void qd_record_cell(qd_recorder *recorder, double min_x, double min_y, double max_x,
                                  double max_y, uint32_t depth) {
    unsigned char *at = qd_rec_add(recorder, 'C', 36);
    if (at != NULL) {
        qd_rec_put(qd_rec_put_edges(at, min_x, min_y, max_x, max_y), &depth, 4);
    }
}

static inline void qd_record_pair(qd_recorder *recorder, uint64_t a, uint64_t b) {
    const uint32_t narrow[2] = {(uint32_t)a, (uint32_t)b};
    const int is_narrow = narrow[0] == a && narrow[1] == b;
    unsigned char *at = is_narrow ? qd_rec_add(recorder, 'p', 8) : qd_rec_add(recorder, 'P', 16);
    if (at != NULL && is_narrow) {
        qd_rec_put(qd_rec_put(at, &narrow[0], 4), &narrow[1], 4);
    } else if (at != NULL) {
        qd_rec_put(qd_rec_put(at, &a, 8), &b, 8);
    }
}

static inline void qd_record_frame(qd_recorder *recorder, double ms) {
    if (recorder == NULL) {
        return;
    }
    qd_rec_bytes *filling = &recorder->filling;
    const long turn = QD_REC_LOAD(&recorder->turn);
    const int is_whole =
        !recorder->is_spoilt && filling->size - recorder->start <= QD_REC_MOST_BYTES &&
        (filling->size <= filling->capacity || qd_rec_grow(recorder, filling->size));
    if (is_whole && turn != QD_REC_FAILED &&
        (turn == QD_REC_GAME || recorder->start <= (size_t)(QD_RECORD_QUEUE_BYTES))) {
        static const unsigned char mark[4] = {0x1c, 'Q', 'D', 'R'};
        const uint32_t version = QD_REC_VERSION;
        const uint32_t size = (uint32_t)(filling->size - recorder->start - QD_REC_HEAD);
        unsigned char *at = (unsigned char *)memcpy(filling->bytes + recorder->start, mark, 4) + 4;
        at = qd_rec_put(qd_rec_put(at, &version, 4), &size, 4);
        qd_rec_put(qd_rec_put(at, &recorder->frames, 8), &ms, 8);
        recorder->start = filling->size;
    } else {
        recorder->dropped++;
    }
    if (turn == QD_REC_GAME) {
        qd_rec_send(recorder);
    }
    filling->size = recorder->start + QD_REC_HEAD;
    recorder->is_spoilt = 0;
    recorder->frames++;
}

#ifdef QD_RECORD_HAS_LIBRARY

typedef struct qd_rec_visit {
    qd_recorder *recorder;
    const qd_world *world;
    uint32_t layers, mask;
} qd_rec_visit;

static inline qd_box qd_rec_everywhere(void) {
    const qd_box box = {{-1.7976931348623157e308, -1.7976931348623157e308},
                        {1.7976931348623157e308, 1.7976931348623157e308}};
    return box;
}

static inline bool qd_rec_visit_cell(void *recorder, const qd_cell *cell) {
    const qd_box box = cell->box;
    if (cell->kind == QD_CELL_MAIN) {
        qd_record_cell((qd_recorder *)recorder, box.min.x, box.min.y, box.max.x, box.max.y,
                       cell->depth);
    }
    return true;
}

static inline bool qd_rec_visit_items(void *user, const qd_pair *pairs, uint32_t count) {
    const qd_rec_visit *visit = (const qd_rec_visit *)user;
    for (uint32_t i = 0; i < count; i++) {
        const qd_box a = qd_world_item_box(visit->world, pairs[i].a);
        const qd_box b = qd_world_item_box(visit->world, pairs[i].b);
        if (a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y) {
            qd_record_pair(visit->recorder, qd_world_id_of(visit->world, pairs[i].a),
                           qd_world_id_of(visit->world, pairs[i].b));
        }
    }
    return true;
}

static inline void qd_record_world(qd_recorder *recorder, qd_world *world) {
    if (recorder == NULL) {
        return;
    }
    qd_rec_visit visit = {recorder, world, 0, 0};
    const int is_built = qd_world_build_broad(world, NULL) == QD_OK;
    qd_broad *broad = qd_world_broad(world);
    const qd_body_slice *slice;
    for (uint32_t i = 0; is_built && (slice = qd_world_slice(world, i)) != NULL; i++) {
        /* Static bodies never pair with each other. */
        const int is_static = slice->first < qd_broad_static_count(broad);
        static const char *const roles[] = {"static", "free", "agent", "kinematic"};
        qd_record_kind(recorder, slice->role <= QD_ROLE_KINEMATIC ? roles[slice->role] : NULL);
        qd_record_layers(recorder, is_static ? 1 : 2, is_static ? 2 : 3);
        for (uint32_t row = 0; row < slice->count; row++) {
            const qd_box box = qd_world_item_box(world, slice->first + row);
            qd_record_box(recorder, slice->id[row], box.min.x, box.min.y, box.max.x, box.max.y);
        }
    }
    if (is_built && qd_broad_pairs(broad, qd_rec_visit_items, &visit, NULL) == QD_OK) {
        qd_broad_cells(broad, qd_rec_everywhere(), qd_rec_visit_cell, recorder);
    } else {
        recorder->is_spoilt = 1;
    }
    double ms = 0;
    for (int phase = 0; phase < QD_PHASE_COUNT; phase++) {
        ms += qd_world_phase_ms(world, (qd_phase)phase);
    }
    qd_record_frame(recorder, ms);
}

static inline bool qd_rec_visit_entry(void *user, const qd_index_entry *entry) {
    qd_rec_visit *visit = (qd_rec_visit *)user;
    if (entry->layers != visit->layers || entry->mask != visit->mask) {
        visit->layers = entry->layers;
        visit->mask = entry->mask;
        qd_record_layers(visit->recorder, entry->layers, entry->mask);
    }
    const qd_box box = entry->box;
    qd_record_box(visit->recorder, entry->handle.slot, box.min.x, box.min.y, box.max.x, box.max.y);
    return true;
}

static inline bool qd_rec_visit_entries(void *recorder, const qd_index_entry *a,
                                        const qd_index_entry *b) {
    qd_record_pair((qd_recorder *)recorder, a->handle.slot, b->handle.slot);
    return true;
}

static inline void qd_record_index(qd_recorder *recorder, qd_index *index, double ms) {
    if (recorder == NULL) {
        return;
    }
    qd_rec_visit visit = {recorder, NULL, QD_ALL_LAYERS, QD_ALL_LAYERS};
    if (qd_index_pairs(index, qd_rec_visit_entries, recorder, NULL) != QD_OK ||
        qd_index_cells(index, qd_rec_everywhere(), qd_rec_visit_cell, recorder, NULL) != QD_OK) {
        recorder->is_spoilt = 1;
    }
    qd_index_query_box(index, qd_rec_everywhere(), QD_ALL_LAYERS, qd_rec_visit_entry, &visit);
    qd_record_frame(recorder, ms);
}

#endif

#ifdef _MSC_VER
#pragma warning(pop)
#endif

#endif
#endif
