#include "app/cli/files_read.h"

#include "base/os/file.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef struct file_read {
    const struct file_read *next;
    qd_file_facts facts;
    bool is_scene;
} file_read;

/* It only grows, and lasts as long as the program, so it needs no lock. */
static _Atomic(const file_read *) files_read;

qd_status qd_cli_note_file_read(const char *path, bool is_scene, qd_error *error) {
    const qd_file_facts facts = strcmp(path, "-") == 0 ? qd_file_of(stdin) : qd_file_at(path);
    if (!facts.is_regular) {
        return QD_OK;
    }
    file_read *file = malloc(sizeof *file);
    if (file == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    *file = (file_read){files_read, facts, is_scene};
    while (!atomic_compare_exchange_weak(&files_read, &file->next, file)) {
    }
    return QD_OK;
}

qd_status qd_cli_check_output(const char *path, bool is_scene, qd_error *error) {
    if (path == NULL || strcmp(path, "-") == 0) {
        return QD_OK;
    }
    const qd_file_facts facts = qd_file_at(path);
    for (const file_read *file = files_read; file != NULL; file = file->next) {
        if (qd_file_is_same(file->facts, facts) && !(is_scene && file->is_scene)) {
            return QD_FAIL(error, QD_ERROR_ARGUMENT,
                           "%s: this is the input, or a file read with it, and would be lost; "
                           "write to another file",
                           path);
        }
    }
    return QD_OK;
}
