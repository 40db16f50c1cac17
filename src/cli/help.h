/* What --help prints. */
#ifndef QD_CLI_HELP_H
#define QD_CLI_HELP_H

#include "cli/command.h"

void qd_help_program(const qd_command *const *commands);
void qd_help_command(const qd_command *command);

/* One row of a two-column list: the text is wrapped to fit a terminal. */
void qd_help_row(const char *label, const char *text);

#endif
