/* The INPUT that a command was given. */
#ifndef QD_CLI_INPUT_H
#define QD_CLI_INPUT_H

#include "cli/command.h"
#include "io/input.h"

/* Opens it with every shared option applied. Close it with qd_input_close. */
qd_status qd_cli_input_open(qd_cli *cli, qd_input *input, qd_error *error);

/* For a command that runs one broad phase: a check that passes then says nothing of the plugin. */
void qd_cli_warn_of_idle_plugin(const qd_cli *cli, const qd_broad *broad);

#endif
