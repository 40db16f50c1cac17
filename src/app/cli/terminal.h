/* What commands show and write: progress, warnings, JSON and files. For the main thread. */
#ifndef QD_APP_CLI_TERMINAL_H
#define QD_APP_CLI_TERMINAL_H

#include "io/text/output.h"

#include <jansson.h>

/* Cheap enough to call every step. Once work has lasted a moment, draws a bar on standard error,
 * if that is a terminal. */
void qd_progress_show(const char *label, uint64_t done, uint64_t total);
/* Call before printing anything else. */
void qd_progress_clear(void);

/* For anything that holds the user's text: a terminal shows it all, and handles none of it. See
 * qd_text_add_visible. The first keeps line feeds; the second adds the only one. */
void qd_cli_print(FILE *stream, const char *text);
void qd_cli_print_line(FILE *stream, const char *format, ...) QD_PRINTF(2, 3);

/* One such line on standard error, after the program's name. */
void qd_cli_warn(const char *format, ...) QD_PRINTF(1, 2);

/* Prints and releases `result`. NULL, which a failed json_pack gives, is an error. */
qd_status qd_cli_print_json(json_t *result, qd_error *error);

/* As qd_output_open and qd_output_close. In between, a signal that ends the program, such as
 * Ctrl-C's, first removes the temporary file. A NULL `path` leaves the output closed. Opening
 * refuses a file that was read, as qd_cli_check_output does; a scene may be saved over a scene. */
qd_status qd_cli_output_open(qd_output *output, const char *path, qd_error *error);
qd_status qd_cli_output_open_scene(qd_output *output, const char *path, qd_error *error);
qd_status qd_cli_output_close(qd_output *output, qd_status status, qd_error *error);

#endif
