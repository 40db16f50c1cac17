/* What --help prints. */
#ifndef QD_APP_CLI_HELP_H
#define QD_APP_CLI_HELP_H

#include "app/cli/command.h"

void qd_help_program(const qd_command *const *commands);
void qd_help_command(const qd_command *command);
/* The same, for every command, as the source of a man page. */
void qd_help_man_page(const qd_command *const *commands);

/* One row of a two-column list: the text is wrapped to fit a terminal. */
void qd_help_row(const char *label, const char *text);

#endif
