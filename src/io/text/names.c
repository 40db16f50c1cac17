#include "io/text/names.h"

#include "base/text.h"

#include <string.h>

int qd_names_find(const char *const *names, const char *name) {
    for (int i = 0; names[i] != NULL; i++) {
        if (strcmp(names[i], name) == 0) {
            return i;
        }
    }
    return -1;
}

const char *qd_names_nearest(const char *const *names, const char *name) {
    const char *nearest = names[0];
    for (; *names != NULL; names++) {
        if (qd_text_typo_distance(name, *names) < qd_text_typo_distance(name, nearest)) {
            nearest = *names;
        }
    }
    return nearest;
}

qd_status qd_names_choose(const char *const *names, const char *name, const char *what, int *index,
                          qd_error *error) {
    *index = qd_names_find(names, name);
    if (*index >= 0) {
        return QD_OK;
    }
    char buffer[QD_MESSAGE_SIZE];
    qd_text choices = qd_text_over(buffer, sizeof buffer);
    for (int i = 0; names[i] != NULL; i++) {
        qd_text_add(&choices, "%s%s",
                    i == 0                 ? ""
                    : names[i + 1] != NULL ? ", "
                                           : " and ",
                    names[i]);
    }
    return QD_FAIL(error, QD_ERROR_ARGUMENT,
                   "unknown %s \"%.60s\"; the nearest is \"%s\" (there are %s)", what, name,
                   qd_names_nearest(names, name), buffer);
}
