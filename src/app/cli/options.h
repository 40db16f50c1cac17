/* Reading a command's options, and listing them. */
#ifndef QD_APP_CLI_OPTIONS_H
#define QD_APP_CLI_OPTIONS_H

#include "app/cli/command.h"

enum {
    QD_MAX_OPTIONS = 63
};

/* A command's own options, then the shared ones that it takes. */
typedef struct qd_option_list {
    const qd_option *options[QD_MAX_OPTIONS];
    int count, own_count;
} qd_option_list;

qd_option_list qd_options_of(const qd_command *command);

/* Fills `cli` and `settings` from argv[1] on, unless it comes to --help. */
qd_status qd_options_read(const qd_command *command, int argc, char **argv, qd_cli *cli,
                          void *settings, bool *wants_help, qd_error *error);

#endif
