/* What the parts of `quadrille run` share. */
#ifndef QD_APP_CLI_COMMANDS_RUN_H
#define QD_APP_CLI_COMMANDS_RUN_H

#include "app/cli/input.h"
#include "app/words/measurements.h"
#include "base/array.h"
#include "base/os/clock.h"

typedef struct qd_run_settings {
    int64_t steps, warm_up, every;
    bool verify, histogram;
    const char *dump, *save, *trace, *series, *events, *fault;
} qd_run_settings;

/* What a run found, beside what its world holds. */
typedef struct qd_run_result {
    uint64_t steps, verified_steps;
    uint64_t tests, pairs; /* over all its steps */
    double phase_ms[QD_PHASE_COUNT];
    qd_timing step_ms;
    double energy_start;
    qd_measurements measured;
    const qd_broad *broad;
    uint32_t boxes; /* in a box list's largest frame */
} qd_run_result;

void qd_run_print(const qd_cli *cli, const qd_run_settings *settings, const qd_input *input,
                  const qd_run_result *result);
qd_status qd_run_print_json(const qd_cli *cli, const qd_run_settings *settings,
                            const qd_input *input, const qd_run_result *result, qd_error *error);

#endif
