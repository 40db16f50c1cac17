#include "app/os/leftovers.h"

#include "base/os/file.h"

#include <stdatomic.h>

enum {
    MOST_OUTPUTS = 8
};

/* A process has one set of signal handlers, so these are global. */
static _Atomic(const char *) temporary_files[MOST_OUTPUTS], last_text;

void qd_leftovers_swap_file(const char *dropped, const char *added) {
    for (int i = 0; i < MOST_OUTPUTS; i++) {
        if (temporary_files[i] == dropped) {
            temporary_files[i] = added;
            return;
        }
    }
}

const char *qd_leftovers_swap_text(const char *text) {
    return atomic_exchange(&last_text, text);
}

const char *qd_leftovers_remove(void) {
    for (int i = 0; i < MOST_OUTPUTS; i++) {
        const char *path = temporary_files[i];
        if (path != NULL) {
            qd_file_remove(path);
        }
    }
    return last_text;
}
