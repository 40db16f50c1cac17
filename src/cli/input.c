#include "cli/input.h"

#include "broad/inspect/inspect.h"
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
    if (input->boxes != NULL && input->boxes->is_dump) {
        qd_cli_warn("%s looks like a --dump, whose x,y are centres, but they are read as least "
                    "corners; rename them cx,cy, or use --trace",
                    input->name);
    }
    return QD_OK;
}

void qd_cli_warn_of_idle_plugin(const qd_cli *cli, const qd_broad *broad) {
    if (cli->plugin != NULL && cli->plugin->name != NULL &&
        qd_broad_spec(broad)->algorithm != &qd_algorithm_plugin) {
        qd_cli_warn("the plugin is loaded but not used; add --broad %s", cli->plugin->name);
    }
}
