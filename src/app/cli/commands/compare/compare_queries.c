/* compare --queries: an index of one frame's boxes on each algorithm, timed and checked. */
#include "app/cli/commands/compare/compare.h"
#include "app/cli/terminal.h"
#include "base/random.h"
#include "geom/survey.h"

#include <string.h>

enum {
    CHECKED = 16, /* of each job */
    BETWEEN_CLOCKS = 16,
    MOST_A_BOX = 8, /* times that a job is done */
    NEAREST = 8,
    RAY_SPACINGS = 4
};

#define JOB_MS 60.0

typedef enum job {
    JOB_BOX,
    JOB_RAY,
    JOB_NEAREST,
    JOB_MOVE,
    JOB_COUNT
} job;

static const struct {
    const char *key, *heading, *words;
} JOBS[JOB_COUNT] = {
    {"box", "box", "box queries"},
    {"ray", "ray", "rays"},
    {"nearest", "8 nearest", "the nearest"},
    {"move", "move+box", "moves between queries"},
};

typedef struct result {
    qd_spec_text name;
    double microseconds[JOB_COUNT];
    bool is_wrong;
} result;

typedef struct trial {
    qd_index *index;
    qd_box *boxes;
    qd_handle *handles;
    uint32_t count;
    double spacing;
    qd_random random;
} trial;

/* Questions are asked beside a box, so that they fall where the boxes are. */
typedef struct question {
    qd_vec2 point, direction;
    qd_box area;
} question;

static question next_question(trial *self, job kind) {
    const uint32_t item = qd_random_below(&self->random, self->count);
    const double x = qd_random_between(&self->random, -1, 1);
    const qd_vec2 way =
        qd_scale((qd_vec2){x, qd_random_between(&self->random, -1, 1)}, self->spacing);
    const qd_box moved = qd_box_shifted(self->boxes[item], qd_scale(way, 0.25));
    if (kind == JOB_MOVE && qd_index_move(self->index, self->handles[item], moved, NULL) == QD_OK) {
        self->boxes[item] = moved;
    }
    const qd_vec2 beside = qd_add(self->boxes[item].min, way);
    const qd_vec2 point = qd_vec2_is_finite(beside) ? beside : self->boxes[item].min;
    return (question){point, way, qd_box_grown(qd_box_of_point(point), self->spacing / 2)};
}

static bool add_slot(void *sum, const qd_index_entry *entry) {
    *(double *)sum += entry->handle.slot + 1.0;
    return true;
}

/* One number that stands for the answer. */
static double ask_index(const trial *self, job kind, const question *asked) {
    qd_index_hit hits[NEAREST];
    if (kind == JOB_RAY) {
        return qd_index_cast_ray(self->index, asked->point, asked->direction, RAY_SPACINGS,
                                 QD_ALL_LAYERS, hits)
                   ? hits[0].distance
                   : RAY_SPACINGS;
    }
    if (kind == JOB_NEAREST) {
        const uint32_t count = qd_index_query_nearest(self->index, asked->point, INFINITY,
                                                      QD_ALL_LAYERS, hits, NEAREST);
        return count == qd_min_u32(NEAREST, self->count) ? hits[count - 1].distance : -1;
    }
    double sum = 0;
    qd_index_query_box(self->index, asked->area, QD_ALL_LAYERS, add_slot, &sum);
    return sum;
}

static bool is_right(const trial *self, job kind, const question *asked, double answer) {
    double expected = kind == JOB_RAY ? RAY_SPACINGS : 0;
    uint32_t nearer = 0, as_near = 0;
    for (uint32_t i = 0; i < self->count; i++) {
        const qd_box box = self->boxes[i];
        double t;
        if (kind == JOB_RAY) {
            expected = qd_box_ray(box, asked->point, asked->direction, expected, &t) ? t : expected;
        } else if (kind == JOB_NEAREST) {
            const double distance = sqrt(qd_box_distance_squared(box, asked->point));
            nearer += distance < answer;
            as_near += distance <= answer;
        } else if (qd_box_overlaps(box, asked->area)) {
            expected += self->handles[i].slot + 1.0;
        }
    }
    const uint32_t wanted = qd_min_u32(NEAREST, self->count);
    return kind == JOB_NEAREST ? nearer < wanted && wanted <= as_near : answer == expected;
}

static void measure(trial *self, job kind, result *found) {
    const double start = qd_clock_ms();
    uint64_t done = 0;
    do {
        for (uint32_t i = 0; i < BETWEEN_CLOCKS; i++, done++) {
            const question asked = next_question(self, kind);
            (void)ask_index(self, kind, &asked);
        }
    } while (qd_clock_ms() - start < JOB_MS && done < (uint64_t)MOST_A_BOX * self->count + 1000);
    found->microseconds[kind] = 1000 * (qd_clock_ms() - start) / (double)done;
    for (uint32_t i = 0; i < CHECKED; i++) {
        const question asked = next_question(self, kind);
        found->is_wrong |= !is_right(self, kind, &asked, ask_index(self, kind, &asked));
    }
}

static qd_status try_algorithm(qd_comparison *comparison, trial self, result *found,
                               qd_error *error) {
    memcpy(self.boxes, comparison->frames.list.items[0].rows.boxes, self.count * sizeof(qd_box));
    qd_broad_def def = comparison->def;
    def.algorithm = found->name.text;
    QD_TRY(qd_index_create(&def, &self.index, error));
    qd_status status =
        qd_index_add_many(self.index, self.boxes, NULL, self.count, self.handles, error);
    status = status == QD_OK ? qd_index_refresh(self.index, error) : status;
    for (job kind = 0; status == QD_OK && kind < JOB_COUNT; kind++) {
        qd_progress_show(found->name.text, kind, JOB_COUNT);
        measure(&self, kind, found);
    }
    qd_index_destroy(self.index);
    comparison->cli->check_failed |= found->is_wrong;
    return status;
}

/* NULL if none is right. */
static const char *fastest(const result *results, uint32_t count, job kind) {
    const result *best = NULL;
    for (const result *one = results; one < results + count; one++) {
        if (!one->is_wrong &&
            (best == NULL || one->microseconds[kind] < best->microseconds[kind])) {
            best = one;
        }
    }
    return best != NULL ? best->name.text : NULL;
}

static qd_status print_json(const result *results, uint32_t count, uint32_t boxes,
                            qd_error *error) {
    json_t *rows = json_array();
    json_t *best = json_object();
    for (const result *one = results; one < results + count; one++) {
        json_t *times = json_object();
        for (job kind = 0; kind < JOB_COUNT; kind++) {
            json_object_set_new(times, JOBS[kind].key, json_real(one->microseconds[kind]));
        }
        json_array_append_new(rows, json_pack("{s:s, s:o, s:b}", "broad", one->name.text, "us",
                                              times, "correct", !one->is_wrong));
    }
    for (job kind = 0; kind < JOB_COUNT; kind++) {
        json_object_set_new(best, JOBS[kind].key, json_pack("s?", fastest(results, count, kind)));
    }
    return qd_cli_print_json(
        json_pack("{s:I, s:o, s:o}", "boxes", (json_int_t)boxes, "results", rows, "best", best),
        error);
}

static void print_table(const char *name, const result *results, uint32_t count, uint32_t boxes) {
    qd_cli_print_line(stdout, "%s: an index of %s %s. Times are in microseconds a call.", name,
                      qd_number_grouped(boxes).text, boxes == 1 ? "box" : "boxes");
    int width = (int)strlen("broad phase");
    for (uint32_t i = 0; i < count; i++) {
        width = qd_max_i32(width, (int)strlen(results[i].name.text));
    }
    printf("\n%-*s", width, "broad phase");
    for (job kind = 0; kind < JOB_COUNT; kind++) {
        printf(" %10s", JOBS[kind].heading);
    }
    puts("  check");
    for (const result *one = results; one < results + count; one++) {
        printf("%-*s", width, one->name.text);
        for (job kind = 0; kind < JOB_COUNT; kind++) {
            printf(" %10.3f", one->microseconds[kind]);
        }
        puts(one->is_wrong ? "  WRONG" : "  right");
    }
    putchar('\n');
    for (job kind = 0; kind < JOB_COUNT; kind++) {
        const char *best = fastest(results, count, kind);
        printf("Fastest for %s: %s\n", JOBS[kind].words, best != NULL ? best : "none is right");
    }
}

qd_status qd_compare_queries(qd_comparison *comparison, const qd_spec *chosen, qd_error *error) {
    const char *name = comparison->frames.input.name;
    const qd_cli_frame *frame = comparison->frames.list.items;
    if (comparison->frames.list.count == 0 || frame->rows.count == 0) {
        return QD_FAIL(error, QD_ERROR_INPUT, "%s has no boxes in its first frame to query", name);
    }
    qd_memory *memory = &comparison->memory;
    const uint32_t boxes = frame->rows.count;
    const uint32_t count = qd_spec_count(NULL);
    const trial blank = {.boxes = qd_allocate(memory, boxes, sizeof(qd_box)),
                         .handles = qd_allocate(memory, boxes, sizeof(qd_handle)),
                         .count = boxes,
                         .spacing =
                             qd_survey_of(frame->rows.boxes, qd_bounds_in_array, 0, boxes).spacing};
    result *results = qd_allocate(memory, count, sizeof *results);
    qd_status status = blank.boxes != NULL && blank.handles != NULL && results != NULL
                           ? QD_OK
                           : QD_FAIL_MEMORY(error);
    for (uint32_t i = 0; status == QD_OK && i < count; i++) {
        const qd_spec spec = i == chosen->index ? *chosen : qd_spec_at(i, NULL);
        results[i].name = qd_spec_format(&spec);
        status = try_algorithm(comparison, blank, &results[i], error);
    }
    qd_progress_clear();
    if (status == QD_OK && comparison->cli->json) {
        status = print_json(results, count, boxes, error);
    } else if (status == QD_OK) {
        print_table(name, results, count, boxes);
    }
    qd_free(memory, blank.boxes);
    qd_free(memory, blank.handles);
    qd_free(memory, results);
    return status;
}
