#include "app/cli/files_read.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct file_read {
    const struct file_read *next;
    dev_t device;
    ino_t number;
    bool is_scene;
} file_read;

/* It only grows, and lasts as long as the program, so it needs no lock. */
static _Atomic(const file_read *) files_read;

qd_status qd_cli_note_file_read(const char *path, bool is_scene, qd_error *error) {
    struct stat facts;
    const int failed = strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &facts) : stat(path, &facts);
    if (failed != 0 || !S_ISREG(facts.st_mode)) {
        return QD_OK;
    }
    file_read *file = malloc(sizeof *file);
    if (file == NULL) {
        return QD_FAIL_MEMORY(error);
    }
    *file = (file_read){files_read, facts.st_dev, facts.st_ino, is_scene};
    while (!atomic_compare_exchange_weak(&files_read, &file->next, file)) {
    }
    return QD_OK;
}

qd_status qd_cli_check_output(const char *path, bool is_scene, qd_error *error) {
    struct stat facts;
    if (path == NULL || strcmp(path, "-") == 0 || stat(path, &facts) != 0) {
        return QD_OK;
    }
    for (const file_read *file = files_read; file != NULL; file = file->next) {
        if (file->device == facts.st_dev && file->number == facts.st_ino &&
            !(is_scene && file->is_scene)) {
            return QD_FAIL(error, QD_ERROR_ARGUMENT,
                           "%s: this is the input, or a file read with it, and would be lost; "
                           "write to another file",
                           path);
        }
    }
    return QD_OK;
}
