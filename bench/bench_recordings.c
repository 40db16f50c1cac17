/* What recording costs a game, and how fast a recording is read. */
#include "base/random.h"
#include "geom/survey.h"
#include "io/recordings/recording.h"
#include "support/bench.h"

#include <quadrille/record.h>

enum {
    BUDGET_MS = 400,
    FRAME_MS = 16,
    PIPED_FRAMES = 60
};

typedef struct game {
    qd_box *boxes;
    uint32_t count;
    qd_broad *broad;
    QD_ARRAY(qd_pair) pairs;
    qd_memory memory;
    uint32_t id_stride;
    qd_recorder *recorder;
} game;

static bool keep_pairs(void *user, const qd_pair *pairs, uint32_t count) {
    game *self = user;
    for (uint32_t i = 0; i < count; i++) {
        bench_check(QD_ARRAY_PUSH(&self->memory, &self->pairs, pairs[i]) ? QD_OK : QD_ERROR_MEMORY,
                    NULL);
    }
    return true;
}

static void find_pairs(void *user) {
    game *self = user;
    bench_check(qd_broad_build(self->broad, self->boxes, self->count, qd_bounds_in_array, NULL),
                NULL);
    bench_check(qd_broad_count_pairs(self->broad, NULL), NULL);
}

/* The dearest form: edges that need all of a double, and ids that are not the rows. There is about
 * one pair for every two boxes. */
static void begin(game *self, uint32_t count) {
    *self = (game){.boxes = bench_allocate(count, sizeof(qd_box)), .count = count, .id_stride = 7};
    qd_random random = {1};
    const double side = 16 * sqrt(count);
    for (uint32_t i = 0; i < count; i++) {
        const qd_vec2 centre = {qd_random_between(&random, 0, side),
                                qd_random_between(&random, 0, side)};
        self->boxes[i] = qd_box_around(centre, (qd_vec2){4, 4});
    }
    qd_broad_def def = qd_broad_def_default();
    def.algorithm = "quadtree:cache=off";
    bench_check(qd_broad_create(&def, &self->broad, NULL), NULL);
    find_pairs(self);
    bench_check(qd_broad_pairs(self->broad, keep_pairs, self, NULL), NULL);
}

static void end(game *self) {
    qd_broad_destroy(self->broad);
    QD_ARRAY_FREE(&self->memory, &self->pairs);
    free(self->boxes);
}

static void record(void *user) {
    const game *self = user;
    const uint64_t stride = self->id_stride;
    for (uint32_t i = 0; i < self->count; i++) {
        const qd_box box = self->boxes[i];
        qd_record_box(self->recorder, i * stride, box.min.x, box.min.y, box.max.x, box.max.y);
    }
    for (uint32_t i = 0; i < self->pairs.count; i++) {
        qd_record_pair(self->recorder, self->pairs.items[i].a * stride,
                       self->pairs.items[i].b * stride);
    }
    qd_record_frame(self->recorder, 1);
}

/* The far end of a pipe, which reads every frame. */
typedef struct reader {
    FILE *stream;
    pthread_t thread;
    uint32_t frames;
} reader;

static void *read_all(void *user) {
    reader *self = user;
    qd_recording *recording;
    qd_error error;
    bench_check(qd_recording_create("pipe", (qd_warnings){0}, NULL, &recording, &error), &error);
    for (const qd_box_frame *frame = NULL; self->frames == 0 || frame != NULL; self->frames++) {
        bench_check(qd_recording_read(recording, self->stream, &frame, &error), &error);
    }
    self->frames--;
    qd_recording_destroy(recording);
    return NULL;
}

static qd_recorder *record_to(int descriptor) {
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", descriptor);
    qd_recorder *recorder = qd_record_open(path);
    bench_check(recorder != NULL ? QD_OK : QD_ERROR_SYSTEM, NULL);
    return recorder;
}

/* Both are timed in each frame of a game that runs at 60 a second. */
static void run_recording(void) {
    for (uint32_t count = 10000; count <= 100000; count *= 10) {
        game self;
        begin(&self, count);
        int ends[2];
        bench_check(pipe(ends) == 0 ? QD_OK : QD_ERROR_SYSTEM, NULL);
        self.recorder = record_to(ends[1]);
        close(ends[1]);
        reader far = {.stream = fdopen(ends[0], "rb")};
        pthread_create(&far.thread, NULL, read_all, &far);
        double times[2][PIPED_FRAMES];
        const double first = qd_clock_ms();
        for (int frame = 0; frame < PIPED_FRAMES; frame++) {
            const double start = qd_clock_ms();
            find_pairs(&self);
            const double found = qd_clock_ms();
            record(&self);
            times[0][frame] = found - start;
            times[1][frame] = qd_clock_ms() - found;
            poll(NULL, 0, (int)qd_max(0, first + (frame + 1) * FRAME_MS - qd_clock_ms()));
        }
        const double played = qd_clock_ms();
        qd_record_close(self.recorder);
        pthread_join(far.thread, NULL);
        const double lag = qd_clock_ms() - played;
        fclose(far.stream);
        const double finding = qd_timing_of(times[0], PIPED_FRAMES).median;
        const double recording = qd_timing_of(times[1], PIPED_FRAMES).median;
        bench_row("%s | %s | %s | %s | %u of %d | %s", bench_count(count).text,
                  bench_figure(recording).text, bench_figure(finding).text,
                  bench_ratio(recording / finding).text, far.frames, PIPED_FRAMES,
                  bench_figure(lag).text);
        end(&self);
    }
}

typedef struct parsing {
    qd_recording *recording;
    qd_chars bytes;
    const qd_box_frame *frame;
} parsing;

static void parse(void *user) {
    parsing *self = user;
    qd_chars bytes = self->bytes;
    qd_error error;
    bench_check(qd_recording_feed(self->recording, &bytes, &self->frame, &error), &error);
}

static parsing begin_parsing(const char *bytes, size_t size) {
    parsing self = {.bytes = {bytes, bytes + size}};
    bench_check(qd_recording_create("frame", (qd_warnings){0}, NULL, &self.recording, NULL), NULL);
    parse(&self);
    return self;
}

static void time_reading(uint32_t count, bool is_json) {
    game self;
    begin(&self, count);
    FILE *file = tmpfile();
    bench_check(file != NULL ? QD_OK : QD_ERROR_SYSTEM, NULL);
    self.recorder = record_to(fileno(file));
    record(&self);
    qd_record_close(self.recorder);
    const size_t room = (size_t)count * 200;
    char *bytes = bench_allocate(room, 1);
    size_t size = fread(bytes, 1, room, file);
    fclose(file);
    parsing reading = begin_parsing(bytes, size);
    if (is_json) {
        FILE *text = fmemopen(bytes, room, "w");
        qd_recording_write(text, reading.frame);
        size = (size_t)ftell(text);
        fclose(text);
        qd_recording_destroy(reading.recording);
        reading = begin_parsing(bytes, size);
    }
    bench_row("%s | %s | %s | %s", is_json ? "JSON Lines" : "binary", bench_count(count).text,
              bench_figure((double)size / 1e6).text,
              bench_figure(bench_time(parse, &reading, BUDGET_MS).median).text);
    qd_recording_destroy(reading.recording);
    free(bytes);
    end(&self);
}

static void run_reading(void) {
    time_reading(5000, true);
    time_reading(100000, false);
}

int main(int argc, char **argv) {
    static const bench_table tables[] = {
        {"recordings-write",
         "boxes | record ms | quadtree ms | ratio | frames read | ms behind at the end",
         run_recording},
        {"recordings-read", "form | boxes | MB a frame | ms a frame", run_reading},
    };
    return bench_main(argc, argv, tables, QD_COUNT_OF(tables));
}
