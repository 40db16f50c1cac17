/* The clock, cores and files of Linux and other POSIX systems. */
#include "base/compiler.h"
#include "base/os/cgroup.h"
#include "base/os/clock.h"
#include "base/os/cpu.h"
#include "base/os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
    NEW_FILE_MODE = 0666,
    PERMISSION_BITS = 0777
};

double qd_clock_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

uint32_t qd_cpu_cores(void) {
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
#ifdef __linux__
    cpu_set_t allowed;
    cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : cores;
#endif
    return cores > 1 ? qd_min_u32((uint32_t)cores, qd_cgroup_cores("")) : 1;
}

static qd_file_facts facts_of(const struct stat *file) {
    return (qd_file_facts){true,
                           S_ISREG(file->st_mode),
                           (uint64_t)file->st_size,
                           (uint64_t)file->st_dev,
                           file->st_ino,
                           S_ISFIFO(file->st_mode) || S_ISSOCK(file->st_mode)};
}

qd_file_facts qd_file_at(const char *path) {
    struct stat file;
    return stat(path, &file) == 0 ? facts_of(&file) : (qd_file_facts){0};
}

qd_file_facts qd_file_of(FILE *stream) {
    struct stat file;
    return fstat(fileno(stream), &file) == 0 ? facts_of(&file) : (qd_file_facts){0};
}

bool qd_file_exists(const char *path) {
    struct stat file;
    return lstat(path, &file) == 0;
}

bool qd_file_read_link(const char *path, char link[QD_PATH_SIZE]) {
    const ssize_t length = readlink(path, link, QD_PATH_SIZE - 1);
    link[length > 0 ? length : 0] = '\0';
    return length >= 0;
}

FILE *qd_file_open(const char *path, bool writes) {
    return fopen(path, writes ? "wb" : "rb");
}

void qd_file_remove(const char *path) {
    unlink(path);
}

FILE *qd_file_temporary(void) {
    return tmpfile();
}

void qd_text_stream_open(qd_text_stream *gathered) {
    gathered->text = NULL;
    gathered->stream = open_memstream(&gathered->text, &gathered->length);
}

char *qd_text_stream_close(qd_text_stream *gathered) {
    if (gathered->stream == NULL || fclose(gathered->stream) != 0) {
        free(gathered->text);
        return NULL;
    }
    return gathered->text;
}

FILE *qd_file_create_for(const char *target, char temporary[QD_PATH_SIZE]) {
    struct stat old;
    const bool exists = stat(target, &old) == 0;
    if (exists ? access(target, W_OK) != 0 : errno != ENOENT) {
        return NULL;
    }
    const size_t room = QD_PATH_SIZE - strlen(temporary);
    if ((size_t)snprintf(temporary + QD_PATH_SIZE - room, room, "-%ld-%.0f.tmp", (long)getpid(),
                         qd_clock_ms() * 1e6) >= room) {
        errno = ENAMETOOLONG;
        return NULL;
    }
    const int descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, NEW_FILE_MODE);
    if (descriptor >= 0 && exists) {
        (void)fchmod(descriptor, (mode_t)(old.st_mode & PERMISSION_BITS));
    }
    return descriptor >= 0 ? fdopen(descriptor, "wb") : NULL;
}

bool qd_file_replace(FILE *stream, const char *temporary, const char *target) {
#ifdef F_FULLFSYNC /* macOS's fsync stops at the drive's cache */
    (void)fcntl(fileno(stream), F_FULLFSYNC);
#endif
    return (fsync(fileno(stream)) == 0 || errno == EINVAL) && rename(temporary, target) == 0;
}

FILE *qd_file_open_at_once(const char *path) {
    const int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    FILE *stream = descriptor >= 0 ? fdopen(descriptor, "rb") : NULL;
    if (stream == NULL && descriptor >= 0) {
        close(descriptor);
    }
    return stream;
}

qd_arrival qd_file_read_some(FILE *stream, char *bytes, size_t room, int wait_ms, size_t *count) {
    *count = 0;
    struct pollfd wanted = {.fd = fileno(stream), .events = POLLIN};
    if (poll(&wanted, 1, wait_ms) <= 0) {
        return QD_ARRIVAL_OPEN;
    }
    const ssize_t got = read(wanted.fd, bytes, room);
    if (got < 0) {
        return errno == EINTR || errno == EAGAIN ? QD_ARRIVAL_OPEN : QD_ARRIVAL_FAILED;
    }
    *count = (size_t)got;
    return got > 0 ? QD_ARRIVAL_OPEN : QD_ARRIVAL_END;
}

bool qd_file_rewind(FILE *stream) {
    return lseek(fileno(stream), 0, SEEK_SET) == 0;
}
