/* The INPUT that a command was given. */
#ifndef QD_APP_CLI_INPUT_H
#define QD_APP_CLI_INPUT_H

#include "app/cli/command.h"
#include "io/input.h"

/* Opens it with every shared option applied. Close it with qd_input_close. */
qd_status qd_cli_input_open(qd_cli *cli, qd_input *input, qd_error *error);

/* For a command that runs one broad phase: a check that passes then says nothing of the plugin. */
void qd_cli_warn_of_idle_plugin(const qd_cli *cli, const qd_broad *broad);

/* For JSON that would hold an id or a frame of a list with a `non_utf8_line`. */
qd_status qd_cli_refuse_non_utf8(const qd_cli *cli, const qd_box_list *list, qd_error *error);

/* If no check has failed yet, fails this one for what a plugin got wrong `when` ("in step 12"), as
 * far as that shows without brute force. */
void qd_cli_check_plugin(qd_cli *cli, const qd_broad *broad, const char *when);

#endif
