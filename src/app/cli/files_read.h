/* The files that this run has read, so that none of its outputs replaces one. Any thread. */
#ifndef QD_APP_CLI_FILES_READ_H
#define QD_APP_CLI_FILES_READ_H

#include "base/error.h"

/* Fits qd_file_read_fn. "-" is whatever file standard input comes from. */
qd_status qd_cli_note_file_read(const char *path, bool is_scene, qd_error *error);

/* Refuses a `path` that leads to such a file, by any name or link, unless both that and what is to
 * be written are scenes. Accepts NULL. qd_cli_output_open calls it; call it sooner to fail before
 * long work. */
qd_status qd_cli_check_output(const char *path, bool is_scene, qd_error *error);

#endif
