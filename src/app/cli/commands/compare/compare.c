/* quadrille compare */
#include "app/cli/commands/compare/compare.h"

#include "app/os/process.h"

#include <errno.h>
#include <string.h>

enum {
    USUAL_STEPS = 30,
    LEAST_STEPS = 4,
    BOXES_KEPT = 4000000 /* over all the frames of a scene, unless --frames says otherwise */
};

static qd_status gather_frames(qd_comparison *self, qd_error *error) {
    /* The motion is the same under any broad phase, and the one asked for may be slow or wrong. */
    self->cli->input.broad = "auto";
    if (self->def.plugin != NULL && strcmp(self->cli->operand, "-") == 0 &&
        !qd_process_keep_input()) {
        return QD_FAIL(error, QD_ERROR_SYSTEM, "stdin: cannot keep a copy: %s", strerror(errno));
    }
    QD_TRY(qd_cli_frames_open(self->cli, &self->frames, error));
    int64_t wanted = self->settings->frames;
    if (self->frames.input.world != NULL) {
        const uint32_t fitting = BOXES_KEPT / qd_max_u32(1, self->frames.most_boxes);
        wanted = wanted > 0 ? wanted : qd_max_u32(LEAST_STEPS, qd_min_u32(USUAL_STEPS, fitting));
        QD_TRY(qd_cli_frames_simulate(&self->frames, (uint64_t)wanted - 1, true, error));
    }
    const uint32_t held = self->frames.list.count;
    self->frame_count = wanted > 0 && wanted < held ? (uint32_t)wanted : held;
    if (!QD_ARRAY_RESIZE(&self->memory, &self->truths, self->frame_count)) {
        return QD_FAIL_MEMORY(error);
    }
    memset(self->truths.items, 0, self->truths.count * sizeof *self->truths.items);
    return QD_OK;
}

/* A forecast may be wrong, and the winner may itself have passed the limit. So each that was
 * skipped gets as long as the winner took. */
static qd_status reconsider_skipped(qd_comparison *self, qd_error *error) {
    const qd_contender *best = qd_compare_best(self);
    for (uint32_t i = 0; best != NULL && i < self->contenders.count; i++) {
        QD_TRY(qd_compare_reconsider(self, &self->contenders.items[i], best->total_ms, error));
    }
    return QD_OK;
}

static qd_status compare_queries(qd_comparison *self, const qd_spec *chosen, qd_error *error) {
    if (self->settings->tune || self->settings->frames > 0 || self->def.plugin != NULL) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT,
                       "--queries times the built-in broad phases on the first frame, so it does "
                       "not go with --tune, --frames or --plugin");
    }
    self->cli->input.broad = "auto";
    QD_TRY(qd_cli_frames_open(self->cli, &self->frames, error));
    return qd_compare_queries(self, chosen, error);
}

static qd_status compare(qd_comparison *self, qd_error *error) {
    QD_TRY(qd_cli_broad_def(self->cli, &self->def, error));
    const qd_broad_plugin *plugin = self->def.plugin;
    const bool is_chosen = self->cli->input.broad != NULL;
    qd_spec chosen;
    QD_TRY(qd_spec_parse(self->cli->input.broad, plugin, &chosen, error));
    if (self->settings->queries) {
        return compare_queries(self, &chosen, error);
    }
    QD_TRY(gather_frames(self, error));
    QD_TRY(qd_cli_check_fault_path(self->cli, self->settings->fault, error));
    const uint32_t count = qd_spec_count(plugin);
    for (uint32_t i = 0; i < count; i++) {
        const qd_spec spec = i == chosen.index ? chosen : qd_spec_at(i, plugin);
        if (spec.algorithm->is_plugin || !qd_process_is_rerun()) {
            QD_TRY(qd_compare_enter(self, &spec, error));
        }
    }
    QD_TRY(reconsider_skipped(self, error));
    for (uint32_t i = 0; i < count && self->settings->tune; i++) {
        if (!is_chosen || i == chosen.index) {
            QD_TRY(qd_compare_tune(self, i, error));
        }
    }
    for (uint32_t i = 0; i < self->contenders.count; i++) {
        QD_TRY(qd_compare_retime(self, &self->contenders.items[i], error));
    }
    return qd_compare_report(self, error);
}

static qd_status run(qd_cli *cli, const void *settings, qd_error *error) {
    qd_comparison self = {.cli = cli, .settings = settings};
    const qd_status status = compare(&self, error);
    for (uint32_t i = 0; i < self.truths.count; i++) {
        qd_truth_destroy(self.truths.items[i]);
    }
    QD_ARRAY_FREE(&self.memory, &self.truths);
    QD_ARRAY_FREE(&self.memory, &self.samples);
    QD_ARRAY_FREE(&self.memory, &self.contenders);
    qd_cli_frames_close(&self.frames);
    return status;
}

static const qd_option options[] = {
    {.name = "tune",
     .help = "also sweep leaf size, depth and cell size, and list what beats the defaults; with "
             "--broad, tune only that one",
     .kind = QD_OPTION_FLAG,
     .offset = offsetof(qd_compare_settings, tune)},
    {.name = "queries",
     .help = "in place of pairs, time an index's box, ray and nearest queries and its moves",
     .kind = QD_OPTION_FLAG,
     .offset = offsetof(qd_compare_settings, queries)},
    {.name = "frames",
     .value = "N",
     .help = "how many frames (default: all of a box list, and up to 30 steps of a scene)",
     .kind = QD_OPTION_COUNT,
     .offset = offsetof(qd_compare_settings, frames),
     .least = 1,
     .most = 1000000},
    {.name = "limit",
     .value = "SECONDS",
     .help = "skip a broad phase that would take longer over all the frames (default: 10)",
     .kind = QD_OPTION_POSITIVE,
     .offset = offsetof(qd_compare_settings, limit)},
    QD_FAULT_OPTION(offsetof(qd_compare_settings, fault)),
    {0},
};

const qd_command qd_command_compare = {
    .name = "compare",
    .operand = "INPUT",
    .summary = "Run every broad phase on the same frames, and check each.",
    .description = "Shows each one's time, tests, memory and allocations, and whether its pairs\n"
                   "are right. --broad sets the parameters of one, and --plugin adds your own.\n"
                   "A wrong pair is shrunk to a minimal box list, and gives status 1.\n",
    .options = options,
    .shared = QD_OPTIONS_ANY_INPUT | QD_OPTIONS_BROAD | QD_OPTIONS_THREADS | QD_OPTIONS_JSON,
    .defaults = &(const qd_compare_settings){.limit = 10},
    .settings_size = sizeof(qd_compare_settings),
    .run = run,
};
