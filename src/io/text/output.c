#include "io/text/output.h"

#include "base/os/clock.h"
#include "io/text/file_name.h"
#include "io/text/source.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MOST_LINKS = 40,
    NEW_FILE_MODE = 0666,
    PERMISSION_BITS = 0777
};

static qd_status fail(const qd_output *output, qd_error *error) {
    return QD_FAIL(error, QD_ERROR_SYSTEM, "%s: cannot write it: %s", output->path,
                   strerror(errno));
}

static bool join(char joined[PATH_MAX], const char *neighbour, const char *name) {
    errno = ENAMETOOLONG;
    return qd_file_name_beside(joined, PATH_MAX, neighbour, name);
}

/* Unlike realpath, this follows a link whose file does not exist yet. */
static bool find_target(qd_output *output) {
    char link[PATH_MAX];
    char next[PATH_MAX];
    if (!join(output->target, "", output->path)) {
        return false;
    }
    for (int followed = 0; followed < MOST_LINKS; followed++) {
        const ssize_t length = readlink(output->target, link, sizeof link - 1);
        if (length < 0) {
            return true;
        }
        link[length] = '\0';
        if (!join(next, output->target, link)) {
            return false;
        }
        memcpy(output->target, next, sizeof next);
    }
    errno = ELOOP;
    return false;
}

static int open_temporary(qd_output *output) {
    char name[64];
    snprintf(name, sizeof name, ".quadrille-%ld-%.0f.tmp", (long)getpid(), qd_clock_ms() * 1e6);
    if (!find_target(output) || !join(output->temporary, output->target, name)) {
        return -1;
    }
    return open(output->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, NEW_FILE_MODE);
}

static bool is_same_file(const struct stat *facts, FILE *stream) {
    struct stat other;
    return fstat(fileno(stream), &other) == 0 && other.st_dev == facts->st_dev &&
           other.st_ino == facts->st_ino;
}

bool qd_output_is_standard(const char *path) {
    struct stat facts;
    return strcmp(path, "-") == 0 || (stat(path, &facts) == 0 && is_same_file(&facts, stdout));
}

qd_status qd_output_open(qd_output *output, const char *path, qd_error *error) {
    *output = (qd_output){.path = path};
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    /* /dev/stdout may be a redirected file, which must not be replaced under the shell. */
    if (qd_output_is_standard(path)) {
        output->stream = stdout;
    } else if (exists && is_same_file(&old, stderr)) {
        output->stream = stderr;
    } else if ((exists && !S_ISREG(old.st_mode)) || path[0] == '\0') {
        output->stream = fopen(path, "wb");
    } else if (exists ? access(path, W_OK) == 0 : errno == ENOENT) {
        const int descriptor = open_temporary(output);
        if (descriptor >= 0 && exists) {
            (void)fchmod(descriptor, old.st_mode & PERMISSION_BITS);
        }
        output->stream = descriptor >= 0 ? fdopen(descriptor, "wb") : NULL;
    }
    return output->stream != NULL ? QD_OK : fail(output, error);
}

bool qd_output_is_same(const qd_output *a, const qd_output *b) {
    return a->stream != NULL && b->stream != NULL &&
           (a->stream == b->stream || (a->target[0] != '\0' && strcmp(a->target, b->target) == 0));
}

qd_status qd_output_check(const qd_output *output, qd_error *error) {
    return output->stream != NULL && ferror(output->stream) ? fail(output, error) : QD_OK;
}

static bool put_in_place(const qd_output *output) {
    return (fsync(fileno(output->stream)) == 0 || errno == EINVAL) &&
           rename(output->temporary, output->target) == 0;
}

qd_status qd_output_close(qd_output *output, qd_status status, qd_error *error) {
    if (output->stream == NULL) {
        return status;
    }
    const bool replaces = output->temporary[0] != '\0';
    if (status == QD_OK && (fflush(output->stream) != 0 || ferror(output->stream) ||
                            (replaces && !put_in_place(output)))) {
        status = fail(output, error);
    }
    if (output->stream != stdout && output->stream != stderr) {
        fclose(output->stream);
    }
    if (status != QD_OK && replaces) {
        unlink(output->temporary);
    }
    output->stream = NULL;
    return status;
}
