/* quadrille run */
#include "app/cli/commands/run.h"

#include "app/cli/fault.h"
#include "app/cli/frames.h"
#include "app/cli/terminal.h"
#include "app/os/program.h"
#include "base/random.h"
#include "io/scenes/dump.h"

#include <quadrille/events.h>

#include <inttypes.h>

enum {
    DEFAULT_STEPS = 600,
    MOST_TIMINGS = 1 << 16
};

enum {
    DUMP,
    SAVE,
    TRACE,
    SERIES,
    EVENTS,
    OUTPUT_COUNT
};

typedef struct runner {
    qd_memory memory;
    qd_cli *cli;
    const qd_run_settings *settings;
    qd_input input;
    qd_broad *broad; /* for a box list */
    qd_output outputs[OUTPUT_COUNT];
    QD_ARRAY(double) timings; /* a fair sample of them, in a long run */
    qd_random sampling;
    double slowest_ms;
    qd_run_result result;
} runner;

static qd_status count_step(runner *run, double ms, uint64_t tests, uint64_t pairs, uint64_t total,
                            qd_error *error) {
    run->result.steps++;
    run->result.tests += tests;
    run->result.pairs += pairs;
    run->slowest_ms = qd_max(run->slowest_ms, ms);
    qd_progress_show(run->input.name, run->result.steps, total);
    if (run->timings.count < MOST_TIMINGS) {
        return QD_ARRAY_PUSH(&run->memory, &run->timings, ms) ? QD_OK : QD_FAIL_MEMORY(error);
    }
    const uint64_t place = qd_random_bits(&run->sampling) % run->result.steps;
    if (place < MOST_TIMINGS) {
        run->timings.items[place] = ms;
    }
    return QD_OK;
}

static qd_status verify(runner *run, qd_broad *broad, const qd_names *names, const char *when,
                        qd_error *error) {
    qd_verdict verdict;
    QD_TRY(qd_broad_verify(broad, &verdict, error));
    if (verdict.is_right) {
        run->result.verified_steps++;
        return QD_OK;
    }
    run->cli->check_failed = true;
    qd_fault_file file = qd_fault_file_at(run->settings->fault);
    return qd_cli_report_fault(broad, &verdict, names, when, &file, error);
}

static qd_frame_place this_step(const runner *run) {
    qd_frame_place when;
    snprintf(when.text, sizeof when.text, "in step %" PRIu64, run->result.steps + 1);
    return when;
}

static qd_status verify_world(void *user, qd_world *world, qd_error *error) {
    return verify(user, qd_world_broad(world), &(qd_names){qd_dump_item_name, world},
                  this_step(user).text, error);
}

static qd_status write_step(runner *run, qd_world_stats *last_row, qd_error *error) {
    qd_world *world = run->input.world;
    if (run->outputs[TRACE].stream != NULL) {
        QD_TRY(qd_dump_boxes(world, run->outputs[TRACE].stream, error));
    }
    if (run->outputs[SERIES].stream != NULL) {
        char row[QD_MEASURE_TEXT_SIZE];
        qd_text text = qd_text_over(row, sizeof row);
        qd_measurements measured = qd_measurements_default();
        QD_TRY(qd_world_measure(world, last_row, &measured, error));
        qd_measure_series_row(&measured, &text);
        fputs(row, run->outputs[SERIES].stream);
        *last_row = *qd_world_get_stats(world);
    }
    QD_TRY(qd_output_check(&run->outputs[TRACE], error));
    return qd_output_check(&run->outputs[SERIES], error);
}

static qd_status step_world(runner *run, uint64_t total, qd_error *error) {
    qd_world *world = run->input.world;
    const qd_status status = qd_world_step(world, error);
    if (status != QD_OK) {
        qd_error_prefix(error, "%s: in step %" PRIu64 ", ", run->cli->operand,
                        run->result.steps + 1);
        return status;
    }
    /* The exact solver uses no broad phase, so that is checked on the boxes after its step. */
    if (run->settings->verify && qd_world_get_def(world)->solver == QD_SOLVER_EXACT) {
        QD_TRY(qd_broad_build(qd_world_broad(world), world, qd_world_item_count(world),
                              qd_world_item_box, error));
        QD_TRY(verify_world(run, world, error));
    }
    if (run->cli->plugin != NULL) {
        qd_cli_check_plugin(run->cli, qd_world_broad(world), this_step(run).text);
    }
    if (run->outputs[EVENTS].stream != NULL) {
        qd_dump_events(world, run->outputs[EVENTS].stream);
        QD_TRY(qd_output_check(&run->outputs[EVENTS], error));
    }
    double ms = 0;
    for (qd_phase phase = 0; phase < QD_PHASE_COUNT; phase++) {
        run->result.phase_ms[phase] += qd_world_phase_ms(world, phase);
        ms += qd_world_phase_ms(world, phase);
    }
    return count_step(run, ms, qd_world_get_stats(world)->tests, qd_world_get_stats(world)->pairs,
                      total, error);
}

static void write_headers(const runner *run) {
    if (run->outputs[EVENTS].stream != NULL) {
        fputs(QD_DUMP_EVENTS_HEADER, run->outputs[EVENTS].stream);
    }
    if (run->outputs[TRACE].stream != NULL) {
        qd_box_list_write_header(run->outputs[TRACE].stream, true);
    }
    if (run->outputs[SERIES].stream != NULL) {
        char header[QD_MEASURE_TEXT_SIZE];
        qd_text text = qd_text_over(header, sizeof header);
        qd_measure_series_header(&text);
        fputs(header, run->outputs[SERIES].stream);
    }
}

static qd_status save(const runner *run, FILE *stream, qd_error *error) {
    char shown[2 * QD_SCENE_NOTE_SIZE];
    qd_text text = qd_text_over(shown, sizeof shown);
    qd_text_add_visible(&text, run->input.note, true);
    return qd_scene_write(run->input.world, qd_is_terminal(stream) ? shown : run->input.note, false,
                          stream, error);
}

static qd_status run_world(runner *run, qd_error *error) {
    const qd_run_settings *settings = run->settings;
    qd_world *world = run->input.world;
    const uint64_t steps = settings->steps >= 0 ? (uint64_t)settings->steps : DEFAULT_STEPS;
    if (settings->warm_up > 0 && (uint64_t)settings->warm_up >= steps) {
        return QD_FAIL(error, QD_ERROR_ARGUMENT,
                       "--warm-up is part of the %" PRIu64 " steps, so it must be fewer", steps);
    }
    qd_cli_warn_of_idle_plugin(run->cli, qd_world_broad(world));
    qd_world_set_step_hook(world, settings->verify ? verify_world : NULL, run);
    qd_world_record_events(world, run->outputs[EVENTS].stream != NULL);
    run->result.energy_start = qd_world_energy(world);
    qd_world_stats warmed = *qd_world_get_stats(world);
    qd_world_stats last_row = *qd_world_get_stats(world);
    write_headers(run);
    while (run->result.steps < steps && !run->cli->check_failed) {
        QD_TRY(step_world(run, steps, error));
        if (run->result.steps == (uint64_t)settings->warm_up) {
            warmed = *qd_world_get_stats(world);
        }
        if (run->result.steps % (uint64_t)settings->every == 0) {
            QD_TRY(write_step(run, &last_row, error));
        }
    }
    qd_progress_clear();
    run->result.broad = qd_world_broad(world);
    if (run->outputs[DUMP].stream != NULL) {
        QD_TRY(qd_dump_state(world, run->outputs[DUMP].stream, error));
    }
    if (run->outputs[SAVE].stream != NULL) {
        QD_TRY(save(run, run->outputs[SAVE].stream, error));
    }
    run->result.measured = qd_measurements_default();
    return qd_world_measure(world, &warmed, &run->result.measured, error);
}

static qd_status run_boxes(runner *run, qd_error *error) {
    const qd_box_list *list = run->input.boxes;
    for (int i = 0; i < OUTPUT_COUNT; i++) {
        if (run->outputs[i].stream != NULL) {
            return QD_FAIL(
                error, QD_ERROR_ARGUMENT,
                "a box list has no motion to write, so --dump, --save, --events, --trace and "
                "--series need a scene or a map");
        }
    }
    qd_broad_def def;
    QD_TRY(qd_cli_broad_def(run->cli, &def, error));
    QD_TRY(qd_broad_create(&def, &run->broad, error));
    qd_cli_warn_of_idle_plugin(run->cli, run->broad);
    run->result.broad = run->broad;
    const int64_t wanted = run->settings->steps;
    const uint32_t steps =
        wanted >= 0 && wanted < list->frame_count ? (uint32_t)wanted : list->frame_count;
    for (uint32_t i = 0; i < steps && !run->cli->check_failed; i++) {
        qd_cli_frame frame = {.rows = list->frames[i]};
        qd_cli_warn_of_pile(run->input.name, &frame.rows);
        const double start = qd_clock_ms();
        QD_TRY(qd_cli_frame_build(&frame, run->broad, error));
        uint64_t pairs;
        QD_TRY(qd_box_frame_count_pairs(&frame.rows, run->broad, QD_TOUCHING_YES, &pairs, error));
        const uint64_t tests = qd_broad_get_stats(run->broad)->tests;
        QD_TRY(count_step(run, qd_clock_ms() - start, tests, pairs, steps, error));
        run->result.boxes = qd_max_u32(run->result.boxes, frame.rows.count);
        const qd_frame_place when = qd_cli_frame_place(&frame);
        if (run->settings->verify) {
            QD_TRY(verify(run, run->broad, &(qd_names){qd_cli_row_name, &frame.rows}, when.text,
                          error));
        }
        qd_cli_check_plugin(run->cli, run->broad, when.text);
    }
    qd_progress_clear();
    return QD_OK;
}

/* Files are opened before the work, so that a bad path costs no time. */
static qd_status open_and_run(runner *run, qd_error *error) {
    const qd_run_settings *settings = run->settings;
    const char *const paths[] = {[DUMP] = settings->dump,
                                 [SAVE] = settings->save,
                                 [TRACE] = settings->trace,
                                 [SERIES] = settings->series,
                                 [EVENTS] = settings->events};
    QD_TRY(qd_cli_input_open(run->cli, &run->input, error));
    QD_TRY(qd_cli_check_fault_path(run->cli, settings->fault, error));
    for (int i = 0; i < OUTPUT_COUNT; i++) {
        QD_TRY(i == SAVE ? qd_cli_output_open_scene(&run->outputs[i], paths[i], error)
                         : qd_cli_output_open(&run->outputs[i], paths[i], error));
        if (run->cli->json && run->outputs[i].stream == stdout) {
            return QD_FAIL(error, QD_ERROR_ARGUMENT,
                           "--json has standard output to itself, so %s cannot be written",
                           paths[i]);
        }
        for (int j = 0; j < i; j++) {
            if (qd_output_is_same(&run->outputs[i], &run->outputs[j])) {
                return QD_FAIL(error, QD_ERROR_ARGUMENT,
                               "%s: two outputs would both go here; give each a file of its own",
                               paths[i]);
            }
        }
    }
    return run->input.world != NULL ? run_world(run, error) : run_boxes(run, error);
}

static qd_status run_command(qd_cli *cli, const void *settings, qd_error *error) {
    runner run = {.cli = cli, .settings = settings};
    qd_status status = open_and_run(&run, error);
    bool is_stdout_taken = false;
    for (int i = 0; i < OUTPUT_COUNT; i++) {
        is_stdout_taken |= run.outputs[i].stream == stdout;
        status = qd_cli_output_close(&run.outputs[i], status, error);
    }
    if (status == QD_OK && run.timings.count > 0) {
        run.result.step_ms = qd_timing_of(run.timings.items, run.timings.count);
        run.result.step_ms.max = run.slowest_ms;
    }
    if (status == QD_OK && cli->json) {
        status = qd_run_print_json(cli, settings, &run.input, &run.result, error);
    } else if (status == QD_OK && !is_stdout_taken) {
        qd_run_print(cli, settings, &run.input, &run.result);
    }
    QD_ARRAY_FREE(&run.memory, &run.timings);
    qd_broad_destroy(run.broad);
    qd_input_close(&run.input);
    return status;
}

#define SETTING(field) .offset = offsetof(qd_run_settings, field)

static const qd_option options[] = {
    {"steps", "N", "how many steps to take (default 600, or every frame of a box list)",
     QD_OPTION_COUNT, SETTING(steps), .most = QD_MAX_WHOLE_NUMBER},
    {"verify", NULL, "check each step's pairs against brute force, and stop at the first fault",
     QD_OPTION_FLAG, SETTING(verify)},
    QD_FAULT_OPTION(offsetof(qd_run_settings, fault)),
    {"dump", "F.csv", "write the final state of every body", QD_OPTION_TEXT, SETTING(dump)},
    {"save", "F.json", "write a scene that resumes this run bit for bit", QD_OPTION_TEXT,
     SETTING(save)},
    {"trace", "F.csv", "write every step's boxes, as a box list", QD_OPTION_TEXT, SETTING(trace)},
    {"series", "F.csv", "write every step's measurements", QD_OPTION_TEXT, SETTING(series)},
    {"events", "F.csv", "write every begin, end and hit", QD_OPTION_TEXT, SETTING(events)},
    {"every", "N", "write the trace and the series at every Nth step only", QD_OPTION_COUNT,
     SETTING(every), .least = 1, .most = QD_MAX_WHOLE_NUMBER},
    {"warm-up", "N", "leave the first N steps out of the collision rate and the pressure",
     QD_OPTION_COUNT, SETTING(warm_up), .most = QD_MAX_WHOLE_NUMBER},
    {"histogram", NULL, "print the speeds beside Rayleigh's law, as a periodic world does anyway",
     QD_OPTION_FLAG, SETTING(histogram)},
    {0}};

static const qd_run_settings defaults = {.steps = QD_NOT_GIVEN, .every = 1};

const qd_command qd_command_run = {
    .name = "run",
    .operand = "INPUT",
    .summary = "Simulate with no window and print a summary.",
    .description = "Simulates a scene or a map with no window, and prints a summary. A box list's\n"
                   "frames are played through the broad phase. A file named - is standard output,\n"
                   "and takes the summary's place.\n",
    .options = options,
    .shared = QD_OPTIONS_ANY_INPUT | QD_OPTIONS_BROAD | QD_OPTIONS_THREADS | QD_OPTIONS_JSON,
    .defaults = &defaults,
    .settings_size = sizeof defaults,
    .run = run_command,
};
