/* What a command does when a broad phase gets its pairs wrong. */
#ifndef QD_APP_CLI_FAULT_H
#define QD_APP_CLI_FAULT_H

#include "app/cli/command.h"
#include "app/words/words.h"
#include "base/os/system.h"

typedef struct qd_fault_file {
    char path[QD_PATH_SIZE];
    uint32_t boxes;
} qd_fault_file;

/* `path` may be NULL. */
qd_fault_file qd_fault_file_at(const char *path);

/* If it has no path, gives it one in the current folder that no file has, such as wrong-NAME.csv.
 */
void qd_fault_file_choose(qd_fault_file *file, const char *name, const char *extension);

/* Once the input is open, refuses a `path` that would spoil a file or the JSON. It may be NULL. */
qd_status qd_cli_check_fault_path(const qd_cli *cli, const char *path, qd_error *error);

/* The qd_option that gives that path, for a `const char *` at `field_offset`. */
#define QD_FAULT_OPTION(field_offset)                                                              \
    {                                                                                              \
        .name = "fault", .value = "F.csv",                                                         \
        .help = "where to write the few boxes that show a wrong pair (default: wrong-NAME.csv, "   \
                "in the current folder)",                                                          \
        .kind = QD_OPTION_TEXT, .offset = (field_offset)                                           \
    }

/* Says on standard error what went wrong `when` ("in step 12"), shrinks the frame to a few boxes
 * that still show it, and writes them as a box list. That goes to file->path, or, if that is empty,
 * to a new file in the current folder, which it then names. */
qd_status qd_cli_report_fault(const qd_broad *broad, const qd_verdict *verdict,
                              const qd_names *names, const char *when, qd_fault_file *file,
                              qd_error *error);

#endif
