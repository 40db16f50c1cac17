/* What ISO C leaves out about files. A failure sets errno. */
#ifndef QD_BASE_OS_FILE_H
#define QD_BASE_OS_FILE_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct qd_file_facts {
    bool exists, is_regular;
    uint64_t size, device, number;
} qd_file_facts;

/* Follows symbolic links. */
qd_file_facts qd_file_at(const char *path);
qd_file_facts qd_file_of(FILE *stream);

static inline bool qd_file_is_same(qd_file_facts a, qd_file_facts b) {
    return a.exists && b.exists && a.device == b.device && a.number == b.number;
}

/* Whether anything has this name, even a link that leads nowhere. */
bool qd_file_exists(const char *path);
/* False if `path` is not a symbolic link. */
bool qd_file_read_link(const char *path, char link[PATH_MAX]);

/* Makes a file that is to replace `target`, with its permissions, and adds a unique ending to the
 * name in `temporary`. NULL also if `target` may not be written. */
FILE *qd_file_create_for(const char *target, char temporary[PATH_MAX]);
/* Puts the flushed file on the disk, and then in the place of `target`. */
bool qd_file_replace(FILE *stream, const char *temporary, const char *target);

#endif
