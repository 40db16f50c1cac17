/* The summary of a run, as text and as JSON. */
#include "app/cli/commands/run.h"

#include "app/cli/terminal.h"
#include "base/number.h"
#include "io/choices.h"
#include "world/unstable.h"

#include <quadrille/inspect.h>

#include <inttypes.h>
#include <math.h>

enum {
    TIMELINE_WIDTH = 68,
    TIMELINE_ROWS = 40
};

static const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

static qd_number_text hash_text(const qd_world *world) {
    qd_number_text hash;
    snprintf(hash.text, sizeof hash.text, "%016" PRIx64, qd_world_hash(world));
    return hash;
}

static void print_speed(const qd_run_result *result, bool uses_broad_phase) {
    if (result->steps == 0) {
        return;
    }
    printf("A step took %.3g ms (median), %.3g at the 99th percentile and %.3g at most.\n",
           result->step_ms.median, result->step_ms.p99, result->step_ms.max);
    if (uses_broad_phase) {
        printf("In a mean step, %s made %s box tests and found %s pairs.\n",
               qd_spec_format(qd_broad_spec(result->broad)).text,
               qd_number_grouped(result->tests / result->steps).text,
               qd_number_grouped((result->pairs + result->steps / 2) / result->steps).text);
    }
}

static void print_agents(const qd_world *world) {
    const qd_agents_def *def = qd_world_get_agents_def(world);
    const qd_agents_stats *stats = qd_world_get_agents_stats(world);
    printf("\n%s agent%s (%s, %s) reached %s goal%s; %s had no path.\n",
           qd_number_grouped(stats->count).text, plural(stats->count),
           qd_searches.items[def->search].name, qd_patterns.items[def->pattern].name,
           qd_number_grouped(stats->arrived).text, plural(stats->arrived),
           qd_number_grouped(stats->unreachable).text);
    const uint32_t length = qd_agents_timeline_length(world);
    const uint32_t rows = length > 0 ? qd_min_u32(stats->count, TIMELINE_ROWS) : 0;
    for (uint32_t row = 0; row < rows; row++) {
        char letters[TIMELINE_WIDTH + 1];
        const uint32_t stride =
            qd_agents_timeline_text(world, row, length, TIMELINE_WIDTH, letters);
        if (row == 0) {
            printf("The last %u step%s, %u to a letter: S searching, P on its path, G at its goal, "
                   ". waiting.\n",
                   length, plural(length), stride);
        }
        printf("agent %-3u %s\n", row, letters);
    }
    if (rows > 0 && rows < stats->count) {
        printf("%s more are not shown.\n", qd_number_grouped(stats->count - rows).text);
    }
}

static void print_world(const qd_run_settings *settings, const qd_input *input,
                        const qd_run_result *result) {
    const qd_world *world = input->world;
    const qd_world_stats *stats = qd_world_get_stats(world);
    const uint32_t bodies = qd_world_body_count(world);
    qd_cli_print_line(stdout, "%s: %s bod%s, %s step%s of the %s solver, to time %.6g.",
                      input->name, qd_number_grouped(bodies).text, bodies == 1 ? "y" : "ies",
                      qd_number_grouped(result->steps).text, plural(result->steps),
                      qd_solver_names[qd_world_get_def(world)->solver], stats->time);
    if (input->note[0] != '\0') {
        qd_cli_print(stdout, input->note);
        putchar('\n');
    }
    putchar('\n');
    print_speed(result, qd_world_get_def(world)->solver == QD_SOLVER_STEPPED);
    printf("%s collision%s between bodies, and %s with the world's edge.\n",
           qd_number_grouped(stats->collisions).text, plural(stats->collisions),
           qd_number_grouped(stats->wall_collisions).text);
    if (result->energy_start != 0) {
        printf("The energy changed by %.2g of what it was.\n",
               (result->measured.energy - result->energy_start) / fabs(result->energy_start));
    }
    printf("State hash: %s\n\n", hash_text(world).text);

    char buffer[2 * QD_MEASURE_TEXT_SIZE];
    qd_text text = qd_text_over(buffer, sizeof buffer);
    qd_measure_describe(&result->measured, &text);
    if (settings->histogram || qd_world_get_def(world)->boundary == QD_BOUNDARY_PERIODIC) {
        qd_measure_describe_speeds(&result->measured, &text);
    }
    fputs(buffer, stdout);
    if (qd_world_get_agents_stats(world)->count > 0) {
        print_agents(world);
    }
}

void qd_run_print(const qd_cli *cli, const qd_run_settings *settings, const qd_input *input,
                  const qd_run_result *result) {
    if (input->world != NULL) {
        print_world(settings, input, result);
    } else {
        qd_cli_print_line(stdout, "%s: %s frame%s of up to %s boxes.", input->name,
                          qd_number_grouped(result->steps).text, plural(result->steps),
                          qd_number_grouped(result->boxes).text);
        print_speed(result, true);
    }
    if (settings->verify) {
        printf("\n%s: the pairs matched brute force in %s of %s step%s.\n",
               cli->check_failed ? "Wrong" : "Verified",
               qd_number_grouped(result->verified_steps).text,
               qd_number_grouped(result->steps).text, plural(result->steps));
    }
}

/* JSON has no infinity. */
static json_t *number(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

static json_t *number_list(const double *values, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(list, number(values[i]));
    }
    return list;
}

static json_t *measurements_json(const qd_measurements *measured) {
    const qd_speed_histogram *speeds = &measured->speeds;
    return json_pack("{so so so so so so* so* s{so so so so}}", "momentum",
                     number_list((double[]){measured->momentum.x, measured->momentum.y}, 2),
                     "temperature", number(measured->temperature), "cover", number(measured->cover),
                     "collision_rate", number(measured->collision_rate), "mean_free_path",
                     number(measured->mean_free_path), "pressure_z",
                     measured->has_pressure ? number(measured->pressure_z) : NULL, "hard_disk_z",
                     measured->is_hard_disk_fluid ? number(measured->hard_disk_z) : NULL, "speeds",
                     "moment_ratio", number(speeds->moment_ratio), "bin_width",
                     number(speeds->bin_width), "share", number_list(speeds->share, QD_SPEED_BINS),
                     "rayleigh", number_list(speeds->rayleigh, QD_SPEED_BINS));
}

static json_t *world_json(const qd_world *world, const qd_run_result *result) {
    const qd_world_stats *stats = qd_world_get_stats(world);
    json_t *phase_ms = json_object();
    for (qd_phase i = 0; i < QD_PHASE_COUNT && result->steps > 0; i++) {
        json_object_set_new(phase_ms, qd_phase_name(i),
                            number(result->phase_ms[i] / (double)result->steps));
    }
    const qd_agents_stats *agents = qd_world_get_agents_stats(world);
    return json_pack(
        "{sI so ss ss so so sI sI s{sI sI sI sI} so sI so}", "total_steps",
        (json_int_t)stats->steps, "time", number(stats->time), "solver",
        qd_solver_names[qd_world_get_def(world)->solver], "state_hash", hash_text(world).text,
        "energy_start", number(result->energy_start), "energy_end", number(result->measured.energy),
        "collisions", (json_int_t)stats->collisions, "wall_collisions",
        (json_int_t)stats->wall_collisions, "agents", "count", (json_int_t)agents->count, "arrived",
        (json_int_t)agents->arrived, "unreachable", (json_int_t)agents->unreachable, "searches",
        (json_int_t)agents->searches, "size",
        number_list((double[]){qd_world_get_def(world)->size.x, qd_world_get_def(world)->size.y},
                    2),
        "bytes", (json_int_t)stats->bytes, "phase_ms", phase_ms);
}

qd_status qd_run_print_json(const qd_cli *cli, const qd_run_settings *settings,
                            const qd_input *input, const qd_run_result *result, qd_error *error) {
    const qd_world *world = input->world;
    json_t *summary = json_pack(
        "{sI sI ss s{sf sf sf} sI sI so*}", "bodies",
        (json_int_t)(world != NULL ? qd_world_body_count(world) : result->boxes), "steps",
        (json_int_t)result->steps, "broad", qd_spec_format(qd_broad_spec(result->broad)).text,
        "step_ms", "median", result->step_ms.median, "p99", result->step_ms.p99, "max",
        result->step_ms.max, "tests", (json_int_t)result->tests, "pairs", (json_int_t)result->pairs,
        "verified", settings->verify ? json_boolean(!cli->check_failed) : NULL);
    if (world != NULL &&
        (json_object_update_new(summary, world_json(world, result)) != 0 ||
         json_object_update_new(summary, measurements_json(&result->measured)) != 0)) {
        json_decref(summary);
        return QD_FAIL_MEMORY(error);
    }
    return qd_cli_print_json(summary, error);
}
