#include "io/text/output.h"

#include "base/os/file.h"
#include "io/text/file_name.h"
#include "io/text/source.h"

#include <errno.h>
#include <string.h>
#include <strings.h>

enum {
    MOST_LINKS = 40
};

static qd_status fail(const qd_output *output, qd_error *error) {
    return QD_FAIL(error, QD_ERROR_SYSTEM, "%s: cannot write it: %s", output->path,
                   strerror(errno));
}

static bool join(char joined[QD_PATH_SIZE], const char *neighbour, const char *name) {
    errno = ENAMETOOLONG;
    return qd_file_name_beside(joined, QD_PATH_SIZE, neighbour, name);
}

/* Unlike realpath, this follows a link whose file does not exist yet. */
static bool find_target(qd_output *output) {
    char link[QD_PATH_SIZE];
    char next[QD_PATH_SIZE];
    if (!join(output->target, "", output->path)) {
        return false;
    }
    for (int followed = 0; followed < MOST_LINKS; followed++) {
        if (!qd_file_read_link(output->target, link)) {
            return true;
        }
        if (!join(next, output->target, link)) {
            return false;
        }
        memcpy(output->target, next, sizeof next);
    }
    errno = ELOOP;
    return false;
}

bool qd_output_is_standard(const char *path) {
    return strcmp(path, "-") == 0 || qd_file_is_same(qd_file_at(path), qd_file_of(stdout));
}

qd_status qd_output_open(qd_output *output, const char *path, qd_error *error) {
    *output = (qd_output){.path = path};
    const qd_file_facts old = qd_file_at(path);
    /* /dev/stdout may be a redirected file, which must not be replaced under the shell. */
    if (qd_output_is_standard(path)) {
        output->stream = stdout;
    } else if (qd_file_is_same(old, qd_file_of(stderr))) {
        output->stream = stderr;
    } else if ((old.exists && !old.is_regular) || path[0] == '\0') {
        output->stream = qd_file_open(path, true);
    } else if (find_target(output) && join(output->temporary, output->target, ".quadrille")) {
        output->stream = qd_file_create_for(output->target, output->temporary);
    }
    return output->stream != NULL ? QD_OK : fail(output, error);
}

static qd_file_facts folder_of(const char *path) {
    char folder[QD_PATH_SIZE];
    return join(folder, path, ".") ? qd_file_at(folder) : (qd_file_facts){0};
}

/* Neither need exist yet. */
static bool is_same_place(const char *a, const char *b) {
    return qd_file_is_same(folder_of(a), folder_of(b)) &&
           (QD_HAS_WINDOWS_PATHS ? strcasecmp : strcmp)(qd_file_name_of(a), qd_file_name_of(b)) ==
               0;
}

bool qd_output_is_same(const qd_output *a, const qd_output *b) {
    return a->stream != NULL && b->stream != NULL &&
           (a->stream == b->stream ||
            (a->target[0] != '\0' && is_same_place(a->target, b->target)));
}

qd_status qd_output_check(const qd_output *output, qd_error *error) {
    return output->stream != NULL && ferror(output->stream) ? fail(output, error) : QD_OK;
}

qd_status qd_output_close(qd_output *output, qd_status status, qd_error *error) {
    if (output->stream == NULL) {
        return status;
    }
    const bool replaces = output->temporary[0] != '\0';
    if (status == QD_OK &&
        (fflush(output->stream) != 0 || ferror(output->stream) ||
         (replaces && !qd_file_replace(output->stream, output->temporary, output->target)))) {
        status = fail(output, error);
    }
    if (output->stream != stdout && output->stream != stderr) {
        fclose(output->stream);
    }
    if (status != QD_OK && replaces) {
        qd_file_remove(output->temporary);
    }
    output->stream = NULL;
    return status;
}
