#include "cli/input.h"

qd_status qd_cli_input_open(qd_cli *cli, qd_input *input, qd_error *error) {
    *input = (qd_input){0};
    qd_broad_def broad;
    QD_TRY(qd_cli_broad_def(cli, &broad, error));
    qd_world_def host = qd_world_def_default();
    host.plugin = broad.plugin;
    host.jobs = broad.jobs;
    host.kernels = broad.kernels;
    return qd_input_open(cli->operand, &cli->input, &host, input, error);
}
