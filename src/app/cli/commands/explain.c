/* quadrille explain */
#include "app/cli/commands/explain.h"

#include "app/cli/frames.h"
#include "app/cli/terminal.h"
#include "base/os/file.h"
#include "base/random.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_STEPS = 1000000000,
    HEAVIER_FRAME = 2 /* times the tests */
};

/* Of a frame with too many pairs to go through, a sample with about this many is explained. */
static const double SAMPLE_PAIRS = 1e7;

/* One box from each run of `stride`. */
typedef struct sample {
    const qd_box *boxes;
    qd_names names;
    uint32_t stride;
} sample;

typedef struct explain_settings {
    const char *pair, *box, *frame;
    bool work;
} explain_settings;

typedef struct explainer {
    qd_cli *cli;
    const explain_settings *settings;
    qd_broad_def def;
    qd_cli_frames frames;
    uint32_t number; /* of the frame */
    qd_names names;
    sample sample; /* all zero if the whole frame is explained */
    qd_broad *broad;
    FILE *stream;
    json_t *result; /* with --json, what goes beside the text */
} explainer;

static qd_status choose_frame(explainer *self, qd_error *error) {
    const char *wanted = self->settings->frame;
    qd_cli_frames *frames = &self->frames;
    if (wanted == NULL) {
        return QD_OK;
    }
    if (frames->input.world != NULL) {
        double steps;
        if (!qd_number_parse(wanted, strlen(wanted), &steps) || !(steps >= 0) ||
            steps > MOST_STEPS || steps != floor(steps)) {
            return QD_FAIL(error, QD_ERROR_ARGUMENT,
                           "--frame is \"%s\", but for a scene it must be a number of steps",
                           wanted);
        }
        return qd_cli_frames_simulate(frames, (uint64_t)steps, false, error);
    }
    for (; self->number < frames->list.count; self->number++) {
        if (strcmp(frames->list.items[self->number].rows.label, wanted) == 0) {
            return QD_OK;
        }
    }
    return QD_FAIL(error, QD_ERROR_ARGUMENT, "%s has no frame \"%s\"; its frames go from %s to %s",
                   frames->input.name, wanted, frames->list.items[0].rows.label,
                   frames->list.items[frames->list.count - 1].rows.label);
}

static bool is_called(const explainer *self, uint32_t item, const char *id, size_t length) {
    char name[QD_MESSAGE_SIZE];
    qd_text text = qd_text_over(name, sizeof name);
    qd_word_item(&text, &self->names, item);
    return text.length == length && memcmp(name, id, length) == 0;
}

static qd_status find_box(const explainer *self, const char *id, size_t length, uint32_t *item,
                          qd_error *error) {
    for (; length > 0 && id[0] == ' '; length--) {
        id++;
    }
    const uint32_t count = qd_broad_count(self->broad);
    for (*item = 0; *item < count; ++*item) {
        if (is_called(self, *item, id, length)) {
            return QD_OK;
        }
    }
    char example[QD_MESSAGE_SIZE];
    qd_text text = qd_text_over(example, sizeof example);
    qd_text_add(&text, count > 0 ? "ids there look like " : "it has none");
    qd_word_items(&text, &self->names, (const uint32_t[]){0, count - 1}, qd_min_u32(count, 2));
    return QD_FAIL(error, QD_ERROR_ARGUMENT, "%s has no box \"%.*s\" %s; %s",
                   self->frames.input.name, (int)length, id,
                   qd_cli_frame_place(&self->frames.list.items[self->number]).text, example);
}

/* An id may have commas of its own, so each comma is tried. */
static qd_status find_pair(const explainer *self, qd_pair *pair, qd_error *error) {
    const char *ids = self->settings->pair;
    qd_status status =
        QD_FAIL(error, QD_ERROR_ARGUMENT, "--pair is \"%s\", but must be two ids, as in 3,17", ids);
    for (const char *comma = strchr(ids, ','); comma != NULL && status != QD_OK;
         comma = strchr(comma + 1, ',')) {
        status = find_box(self, ids, (size_t)(comma - ids), &pair->a, error);
        if (status == QD_OK) {
            status = find_box(self, comma + 1, strlen(comma + 1), &pair->b, error);
        }
    }
    return status;
}

static qd_status explain_pair(const explainer *self, qd_error *error) {
    qd_pair pair;
    QD_TRY(find_pair(self, &pair, error));
    char sentence[4 * QD_MESSAGE_SIZE];
    qd_text text = qd_text_over(sentence, sizeof sentence);
    QD_TRY(qd_pair_describe(self->broad, pair, &self->names, false, &text, error));
    if (!qd_box_frame_layers_meet(&self->frames.list.items[self->number].rows, pair)) {
        qd_text_add(&text, " Their layers and masks keep them from being a pair.");
    }
    fprintf(self->stream, "%s\n", sentence);
    return QD_OK;
}

static json_t *finding_as_json(const explainer *self, const qd_finding *finding) {
    json_t *worst = json_array();
    for (uint32_t i = 0; i < finding->worst_count; i++) {
        char name[QD_MESSAGE_SIZE];
        qd_text text = qd_text_over(name, sizeof name);
        qd_word_item(&text, &self->names, finding->worst[i]);
        json_array_append_new(worst, json_string(name));
    }
    return json_pack("{s:s, s:f, s:b, s:o}", "cause", qd_cause_name(finding->cause), "share",
                     finding->share, "costly", finding->is_costly, "worst", worst);
}

static void add_to_json(const explainer *self, const qd_diagnosis *diagnosis) {
    json_t *findings = json_array();
    for (uint32_t i = 0; i < diagnosis->finding_count; i++) {
        json_array_append_new(findings, finding_as_json(self, &diagnosis->findings[i]));
    }
    json_object_update_new(self->result,
                           json_pack("{s:I, s:I, s:s, s:o}", "tests", (json_int_t)diagnosis->tests,
                                     "pairs", (json_int_t)diagnosis->pairs, "cause",
                                     qd_cause_name(diagnosis->cause), "findings", findings));
}

/* Goes on through the frames, which spoils the one that was being explained. */
static qd_status point_to_heavier_frame(const explainer *self, uint64_t tests, qd_error *error) {
    const qd_cli_frame *frames = self->frames.list.items;
    uint64_t most = HEAVIER_FRAME * tests;
    const char *label = NULL;
    for (uint32_t i = self->number + 1; i < self->frames.list.count; i++) {
        if (qd_cli_pairs_in_pile(&frames[i].rows) > 0) {
            fprintf(self->stream, "Frame %s has a great many more pairs; see it with --frame %s.\n",
                    frames[i].rows.label, frames[i].rows.label);
            return QD_OK;
        }
        QD_TRY(qd_cli_frame_build(&frames[i], self->broad, error));
        QD_TRY(qd_broad_count_pairs(self->broad, error));
        if (qd_broad_get_stats(self->broad)->tests > most) {
            most = qd_broad_get_stats(self->broad)->tests;
            label = frames[i].rows.label;
        }
    }
    if (label != NULL) {
        fprintf(self->stream, "Frame %s is the heaviest, with %s tests; see it with --frame %s.\n",
                label, qd_number_grouped(most).text, label);
    }
    return QD_OK;
}

/* The place in its run varies, since rows often repeat in a pattern. */
static uint32_t sampled_row(const sample *self, uint32_t item) {
    qd_random random = {item};
    return item * self->stride + (uint32_t)(qd_random_bits(&random) % self->stride);
}

static qd_box sampled_box(const void *items, uint32_t item) {
    const sample *self = items;
    return self->boxes[sampled_row(self, item)];
}

static void sampled_name(void *user, uint32_t item, qd_text *text) {
    const sample *self = user;
    qd_word_item(text, &self->names, sampled_row(self, item));
}

static qd_status thin_out_pile(explainer *self, qd_error *error) {
    const qd_box_frame *rows = &self->frames.list.items[self->number].rows;
    const double pairs = qd_cli_pairs_in_pile(rows);
    if (pairs == 0) {
        return QD_OK;
    }
    self->sample = (sample){rows->boxes, self->names, (uint32_t)sqrt(pairs / SAMPLE_PAIRS)};
    self->names = (qd_names){sampled_name, &self->sample};
    fprintf(self->stream,
            "About %.2g pairs overlap, too many to go through, so these figures are for one box in "
            "%u.\n",
            pairs, self->sample.stride);
    return qd_broad_build(self->broad, &self->sample, rows->count / self->sample.stride,
                          sampled_box, error);
}

static qd_status explain_frame(explainer *self, qd_error *error) {
    QD_TRY(thin_out_pile(self, error));
    qd_diagnosis diagnosis;
    QD_TRY(qd_broad_diagnose(self->broad, &diagnosis, error));
    char lines[8 * QD_MESSAGE_SIZE];
    qd_text text = qd_text_over(lines, sizeof lines);
    const qd_box_list *list = self->frames.input.boxes;
    qd_text_add(&text, "For %s", self->frames.input.name);
    if (list == NULL || list->has_frames) {
        qd_text_add(&text, ", %s", qd_cli_frame_place(&self->frames.list.items[self->number]).text);
    }
    qd_text_add(&text, ", ");
    qd_broad_describe(self->broad, &text);
    qd_text_add(&text, "\n");
    qd_diagnosis_describe(self->broad, &diagnosis, &self->names, &text);
    fputs(lines, self->stream);
    add_to_json(self, &diagnosis);
    QD_TRY(qd_explain_waste(self->broad, self->stream, error));
    return self->settings->frame == NULL && self->sample.stride == 0
               ? point_to_heavier_frame(self, diagnosis.tests, error)
               : QD_OK;
}

/* The frames before it are built too, since a cache or a tree may keep something of them. */
static qd_status prepare(explainer *self, qd_error *error) {
    QD_TRY(qd_cli_broad_def(self->cli, &self->def, error));
    QD_TRY(qd_cli_frames_open(self->cli, &self->frames, error));
    if (self->frames.input.world != NULL) {
        self->def.algorithm = qd_world_get_def(self->frames.input.world)->broad;
    }
    QD_TRY(qd_broad_create(&self->def, &self->broad, error));
    qd_cli_warn_of_idle_plugin(self->cli, self->broad);
    QD_TRY(choose_frame(self, error));
    for (uint32_t i = 0; i <= self->number; i++) {
        QD_TRY(qd_cli_frame_build(&self->frames.list.items[i], self->broad, error));
    }
    self->names = qd_cli_frame_names(&self->frames.list.items[self->number]);
    return QD_OK;
}

static qd_status explain(explainer *self, qd_error *error) {
    const explain_settings *settings = self->settings;
    QD_TRY(prepare(self, error));
    if (settings->box != NULL) {
        uint32_t item;
        QD_TRY(find_box(self, settings->box, strlen(settings->box), &item, error));
        QD_TRY(qd_explain_box(self->broad, item, &self->names, self->stream, error));
    }
    if (settings->pair != NULL) {
        QD_TRY(explain_pair(self, error));
    }
    if (settings->work) {
        return qd_explain_work(self->broad, self->stream, error);
    }
    return settings->box == NULL && settings->pair == NULL ? explain_frame(self, error) : QD_OK;
}

static qd_status print_json(const explainer *self, const char *text, qd_error *error) {
    const qd_box_list *list = self->frames.input.boxes;
    if (text[qd_text_utf8_span(text)] != '\0' && list != NULL && list->non_utf8_line > 0) {
        return qd_cli_refuse_non_utf8(self->cli, list, error);
    }
    json_object_set_new(self->result, "broad",
                        json_string(qd_spec_format(qd_broad_spec(self->broad)).text));
    const bool has_text = json_object_set_new(self->result, "text", json_string(text)) == 0;
    return qd_cli_print_json(has_text ? json_incref(self->result) : NULL, error);
}

static qd_status run(qd_cli *cli, const void *settings, qd_error *error) {
    qd_text_stream gathered;
    qd_text_stream_open(&gathered);
    explainer self = {
        .cli = cli, .settings = settings, .stream = gathered.stream, .result = json_object()};
    if (self.stream == NULL) {
        json_decref(self.result);
        return QD_FAIL_MEMORY(error);
    }
    qd_status status = explain(&self, error);
    char *text = qd_text_stream_close(&gathered);
    if (text == NULL) {
        status = QD_FAIL_MEMORY(error);
    } else if (!cli->json) {
        qd_cli_print(stdout, text);
    } else if (status == QD_OK) {
        status = print_json(&self, text, error);
    }
    json_decref(self.result);
    free(text);
    qd_broad_destroy(self.broad);
    qd_cli_frames_close(&self.frames);
    return status;
}

static const qd_option options[] = {
    {.name = "pair",
     .value = "A,B",
     .help = "say why the boxes with these two ids were or were not tested",
     .kind = QD_OPTION_TEXT,
     .offset = offsetof(explain_settings, pair)},
    {.name = "box",
     .value = "ID",
     .help = "say which cells hold this box, and what it was tested against",
     .kind = QD_OPTION_TEXT,
     .offset = offsetof(explain_settings, box)},
    {.name = "work",
     .help = "list the frame's work in order: split by split, or as the scanline moves",
     .kind = QD_OPTION_FLAG,
     .offset = offsetof(explain_settings, work)},
    {.name = "frame",
     .value = "N",
     .help = "which frame of a box list, or after how many steps of a scene (default: the first)",
     .kind = QD_OPTION_TEXT,
     .offset = offsetof(explain_settings, frame)},
    {0},
};

const qd_command qd_command_explain = {
    .name = "explain",
    .operand = "INPUT",
    .summary = "Say in words how space was split, and what makes it slow.",
    .description = "Reads the real structure of the broad phase on one frame. Names what causes\n"
                   "the tests, with figures and the worst boxes by id, and what to try.\n",
    .options = options,
    .shared = QD_OPTIONS_ANY_INPUT | QD_OPTIONS_BROAD | QD_OPTIONS_THREADS | QD_OPTIONS_JSON,
    .settings_size = sizeof(explain_settings),
    .run = run,
};
