#include "cli/input.h"

#include "cli/terminal.h"

qd_status qd_cli_input_open(qd_cli *cli, qd_input *input, qd_error *error) {
    *input = (qd_input){0};
    qd_broad_def broad;
    QD_TRY(qd_cli_broad_def(cli, &broad, error));
    qd_world_def host = qd_world_def_default();
    host.plugin = broad.plugin;
    host.jobs = broad.jobs;
    host.kernels = broad.kernels;
    const qd_input_options *given = &cli->input;
    QD_TRY(qd_input_open(cli->operand, given, &host, input, error));
    if (input->boxes != NULL && (given->bodies >= 0 || given->agents >= 0 || given->seed >= 0 ||
                                 given->dt > 0 || given->solver != NULL)) {
        qd_cli_warn("%s is a box list, so --bodies, --agents, --seed, --dt and --solver do nothing",
                    input->name);
    }
    return QD_OK;
}
