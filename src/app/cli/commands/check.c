/* quadrille check */
#include "app/words/check.h"

#include "app/cli/fault.h"
#include "app/cli/files_read.h"
#include "app/cli/frames.h"
#include "app/cli/terminal.h"
#include "base/os/file.h"
#include "io/recordings/recording.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct check_settings {
    qd_touching touching;
    int64_t shown;
    bool is_strict;
    const char *fault;
} check_settings;

/* The plainest fault so far of its sort. */
typedef struct example {
    qd_excerpt excerpt;
    uint32_t clutter;
} example;

typedef struct inspection {
    qd_cli *cli;
    const check_settings *settings;
    qd_memory memory;
    qd_source source;
    FILE *stream;
    qd_recording *recording;
    qd_checker *checker;
    qd_check_tally tally;
    example by_trait[QD_TRAITS], by_kind[QD_CHECK_KINDS];
    FILE *lists[QD_CHECK_KINDS]; /* of the JSON, in temporary files, since they may be endless */
    qd_status status;            /* of the work in take_fault */
    qd_error *error;
} inspection;

static void offer(inspection *self, example *best, const qd_check_fault *fault, qd_trait trait,
                  uint32_t clutter) {
    if (self->status == QD_OK && (best->excerpt.frame == NULL || clutter < best->clutter)) {
        best->clutter = clutter;
        self->status = qd_checker_excerpt(self->checker, fault, trait, &self->memory,
                                          &best->excerpt, self->error);
    }
}

/* The best example has no other trait, least of all one that would be named first. That of an
 * overfull cell is only just plainly full. */
static void offer_everywhere(inspection *self, const qd_check_fault *fault) {
    const uint32_t bits = fault->traits;
    uint32_t clutter = 0;
    for (qd_trait trait = 0; trait < QD_TRAIT_OVERFULL; trait++) {
        clutter = 2 * clutter + (bits >> trait & 1);
    }
    offer(self, &self->by_kind[fault->kind], fault, QD_TRAITS, clutter);
    for (qd_trait trait = 0; trait < QD_TRAIT_OVERFULL; trait++) {
        if (bits >> trait & 1) {
            offer(self, &self->by_trait[trait], fault, trait, clutter);
        }
    }
    if (fault->load > 0) {
        const uint32_t load = qd_min_u32(fault->load, QD_MOST_LOAD);
        const uint32_t misfit =
            load >= QD_PLAINLY_FULL ? clutter * QD_MOST_LOAD + load : UINT32_MAX - load;
        offer(self, &self->by_trait[QD_TRAIT_OVERFULL], fault, QD_TRAIT_OVERFULL, misfit);
    }
}

static void take_fault(void *user, const qd_check_fault *fault) {
    inspection *self = user;
    const qd_box_frame *frame = qd_checker_frame(self->checker);
    const uint64_t number = self->tally.faults[fault->kind];
    offer_everywhere(self, fault);
    if (self->cli->json) {
        qd_number_text spares[2];
        json_t *entry =
            json_pack("[sss]", frame->label, qd_box_frame_id(frame, fault->pair.a, &spares[0]),
                      qd_box_frame_id(frame, fault->pair.b, &spares[1]));
        fputs(number > 1 ? ", " : "", self->lists[fault->kind]);
        json_dumpf(entry, self->lists[fault->kind], 0);
        json_decref(entry);
    } else if (number <= (uint64_t)self->settings->shown) {
        char lines[4 * QD_MESSAGE_SIZE];
        qd_text text = qd_text_over(lines, sizeof lines);
        qd_text_add(&text, "In frame %.100s, ", frame->label);
        qd_check_fault_describe(self->checker, fault, &text);
        qd_text_add(&text, "\n\n");
        qd_cli_print(stdout, lines);
        fflush(stdout);
    }
}

static qd_status refuse_lists(qd_error *error) {
    return QD_FAIL(error, QD_ERROR_SYSTEM, "cannot keep the faults in a temporary file: %s",
                   strerror(errno));
}

static qd_status prepare(inspection *self, qd_error *error) {
    qd_cli *cli = self->cli;
    qd_broad_def def;
    QD_TRY(qd_cli_broad_def(cli, &def, error));
    QD_TRY(qd_checker_create(&def, self->settings->touching, &self->checker, error));
    QD_TRY(qd_source_open(cli->operand, &self->source, &self->stream, error));
    QD_TRY(qd_cli_note_file_read(cli->operand, false, error));
    QD_TRY(qd_cli_check_fault_path(cli, self->settings->fault, error));
    for (qd_check_kind kind = 0; cli->json && kind < QD_CHECK_KINDS; kind++) {
        self->lists[kind] = qd_file_temporary();
        QD_TRY(self->lists[kind] != NULL ? QD_OK : refuse_lists(error));
    }
    return qd_recording_create(self->source.name, cli->input.warnings, NULL, &self->recording,
                               error);
}

static qd_status check_frames(inspection *self, qd_error *error) {
    for (;;) {
        const qd_box_frame *frame;
        QD_TRY(qd_recording_read(self->recording, self->stream, &frame, error));
        if (frame == NULL) {
            return QD_OK;
        }
        qd_cli_warn_of_pile(self->source.name, frame);
        QD_TRY(qd_checker_run(self->checker, frame, &self->tally, take_fault, self, error));
        QD_TRY(self->status);
        QD_TRY(qd_checker_remember(self->checker, frame, error));
    }
}

/* NULL if there is nothing to write. */
static const qd_excerpt *best_excerpt(const inspection *self) {
    qd_likely_cause causes[QD_TRAITS];
    if (qd_likely_causes(&self->tally, causes) > 0) {
        return &self->by_trait[causes[0].trait].excerpt;
    }
    for (qd_check_kind kind = 0; kind < QD_CHECK_KINDS; kind++) {
        if (self->tally.faults[kind] > 0 &&
            (self->cli->check_failed || self->settings->fault != NULL)) {
            return &self->by_kind[kind].excerpt;
        }
    }
    return NULL;
}

/* The wrong pairs are the news; a folder that cannot be written must not hide it. */
static qd_fault_file write_excerpt(const inspection *self) {
    const qd_excerpt *excerpt = best_excerpt(self);
    if (excerpt == NULL) {
        return qd_fault_file_at(NULL);
    }
    qd_fault_file file = qd_fault_file_at(self->settings->fault);
    qd_fault_file_choose(&file, "frame", ".jsonl");
    file.boxes = excerpt->frame->count;
    qd_output output = {0};
    qd_error failure;
    if (qd_cli_output_open(&output, file.path, &failure) == QD_OK) {
        if (excerpt->before != NULL) {
            qd_recording_write(output.stream, excerpt->before);
        }
        qd_recording_write(output.stream, excerpt->frame);
        if (qd_cli_output_close(&output, QD_OK, &failure) == QD_OK) {
            return file;
        }
    }
    qd_cli_warn("%s", failure.message);
    return qd_fault_file_at(NULL);
}

static void summarise(const inspection *self, const qd_fault_file *file, qd_text *text) {
    const qd_check_tally *tally = &self->tally;
    qd_text_add(text, "In ");
    qd_word_count(text, tally->frames, "frame", "frames");
    qd_text_add(text, ", the game ");
    qd_check_describe(tally, text);
    qd_text_add(text, ".\n");
    if (tally->frames_with_pairs > 0 && tally->frames_with_pairs < tally->frames) {
        qd_word_count(text, tally->frames - tally->frames_with_pairs, "frame has", "frames have");
        qd_text_add(text, " no list of pairs to check.\n");
    }
    qd_check_describe_causes(tally, text);
    if (file->path[0] != '\0') {
        qd_text_add(text, "Wrote the smallest frame that shows it, with ");
        qd_word_count(text, file->boxes, "box", "boxes");
        qd_text_add(text, ", to %s.\n", file->path);
    }
}

static qd_status print_json(const inspection *self, const qd_fault_file *file, const char *text,
                            qd_error *error) {
    for (qd_check_kind kind = 0; kind < QD_CHECK_KINDS; kind++) {
        QD_TRY(fflush(self->lists[kind]) == 0 && !ferror(self->lists[kind]) ? QD_OK
                                                                            : refuse_lists(error));
    }
    printf("{\"frames\": %" PRIu64 ", \"dropped\": %" PRIu64 ", \"pairs\": %" PRIu64,
           self->tally.frames, qd_recording_dropped(self->recording), self->tally.true_pairs);
    for (qd_check_kind kind = 0; kind < QD_CHECK_KINDS; kind++) {
        printf(", \"%s\": [", qd_check_kind_name(kind));
        rewind(self->lists[kind]);
        char chunk[BUFSIZ];
        for (size_t size = sizeof chunk; size == sizeof chunk;) {
            size = fread(chunk, 1, sizeof chunk, self->lists[kind]);
            fwrite(chunk, 1, size, stdout);
        }
        putchar(']');
    }
    json_t *names = json_array();
    qd_likely_cause causes[QD_TRAITS];
    for (uint32_t i = 0, count = qd_likely_causes(&self->tally, causes); i < count; i++) {
        json_array_append_new(names, json_string(qd_trait_name(causes[i].trait)));
    }
    json_t *rest = json_pack("{s:o, s:o?, s:o?}", "causes", names, "fault",
                             file->path[0] != '\0' ? json_string(file->path) : NULL, "text",
                             json_string(text));
    fputs(", ", stdout);
    json_dumpf(rest, stdout, JSON_EMBED);
    json_decref(rest);
    puts("}");
    return QD_OK;
}

static qd_status check(inspection *self, qd_error *error) {
    QD_TRY(prepare(self, error));
    QD_TRY(check_frames(self, error));
    const qd_check_tally *tally = &self->tally;
    if (tally->frames == 0) {
        return QD_FAIL(error, QD_ERROR_INPUT, "%s: there is no whole frame to check",
                       self->source.name);
    }
    self->cli->check_failed = tally->wrong_frames > 0 ||
                              (self->settings->is_strict && tally->faults[QD_CHECK_PASSED] > 0);
    const qd_fault_file file = write_excerpt(self);
    char lines[8 * QD_MESSAGE_SIZE];
    qd_text text = qd_text_over(lines, sizeof lines);
    summarise(self, &file, &text);
    if (self->cli->json) {
        QD_TRY(print_json(self, &file, lines, error));
    } else {
        qd_cli_print(stdout, lines);
    }
    /* Or a game's test would pass with nothing checked. */
    return tally->frames_with_pairs > 0 ? QD_OK
                                        : QD_FAIL(error, QD_ERROR_INPUT,
                                                  "%s: no frame has \"pairs\", so there are none "
                                                  "to check; list those that the game found",
                                                  self->source.name);
}

static qd_status run(qd_cli *cli, const void *settings, qd_error *error) {
    inspection self = {.cli = cli, .settings = settings, .error = error};
    const qd_status status = check(&self, error);
    for (qd_trait trait = 0; trait < QD_TRAITS; trait++) {
        qd_excerpt_free(&self.memory, &self.by_trait[trait].excerpt);
    }
    for (qd_check_kind kind = 0; kind < QD_CHECK_KINDS; kind++) {
        qd_excerpt_free(&self.memory, &self.by_kind[kind].excerpt);
        if (self.lists[kind] != NULL) {
            fclose(self.lists[kind]);
        }
    }
    qd_recording_destroy(self.recording);
    qd_checker_destroy(self.checker);
    if (self.stream != NULL) {
        qd_source_close(self.stream);
    }
    return status;
}

static const qd_option options[] = {
    QD_TOUCHING_OPTION(offsetof(check_settings, touching)),
    {.name = "show",
     .value = "N",
     .help = "how many faults of each kind to describe (default: 3)",
     .kind = QD_OPTION_COUNT,
     .offset = offsetof(check_settings, shown),
     .most = QD_MAX_WHOLE_NUMBER},
    {.name = "strict",
     .help = "also give status 1 if two boxes passed through each other between frames",
     .kind = QD_OPTION_FLAG,
     .offset = offsetof(check_settings, is_strict)},
    {.name = "fault",
     .value = "F.jsonl",
     .help = "where to write the smallest frame that shows a fault (default: wrong-frame.jsonl, in "
             "the current folder)",
     .kind = QD_OPTION_TEXT,
     .offset = offsetof(check_settings, fault)},
    {0},
};

const qd_command qd_command_check = {
    .name = "check",
    .operand = "RECORDING",
    .summary = "Check the pairs that your game found, and name the likely bug.",
    .description =
        "Reads JSON Lines, or what quadrille/record.h writes; - is standard input.\n"
        "A missed, extra or repeated pair gives status 1. Each line is a frame, such as\n"
        "{\"boxes\": [[1, 0, 0, 8, 8], [2, 4, 4, 9, 9]], \"pairs\": [[1, 2]]}\n",
    .options = options,
    .shared = QD_OPTIONS_THREADS | QD_OPTIONS_JSON,
    .defaults = &(const check_settings){.shown = 3},
    .settings_size = sizeof(check_settings),
    .run = run,
};
