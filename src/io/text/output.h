/* Writing a file so that it is either complete or untouched. */
#ifndef QD_IO_TEXT_OUTPUT_H
#define QD_IO_TEXT_OUTPUT_H

#include "base/error.h"
#include "base/os/system.h"

#include <stdio.h>

/* All zero is closed. */
typedef struct qd_output {
    FILE *stream;                 /* write here; errors are found by qd_output_check and _close */
    const char *path;             /* as the user gave it; borrowed */
    char target[QD_PATH_SIZE];    /* the file to replace, past any symbolic links */
    char temporary[QD_PATH_SIZE]; /* empty for a device or a pipe, which is written directly */
} qd_output;

/* "-" is standard output. Commands use qd_cli_output_open, which also keeps the files that
 * were read, and tidies up after Ctrl-C. */
qd_status qd_output_open(qd_output *output, const char *path, qd_error *error);

/* Whether `path` is "-", or leads where standard output goes. */
bool qd_output_is_standard(const char *path);

/* Whether both are open, and one would overwrite or run into the other. */
bool qd_output_is_same(const qd_output *a, const qd_output *b);

/* Fails if a write has, so that long work can stop at a full disk. */
qd_status qd_output_check(const qd_output *output, qd_error *error);

/* Puts the file in place if `status`, the result of the writing, is QD_OK, and discards it
 * otherwise. Returns the first failure. Accepts a closed output. */
qd_status qd_output_close(qd_output *output, qd_status status, qd_error *error);

#endif
